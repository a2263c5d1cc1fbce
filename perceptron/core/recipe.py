"""The options of generated data."""

from dataclasses import dataclass

from perceptron.core.options import Options, Real, Whole, option


@dataclass(frozen=True)
class Recipe(Options):
    points: int = option(100, Whole(4, 100_000), "Points", "How many points to make.")
    noise: float = option(
        0.08, Real(2, zero_allowed=True), "Noise", "The deviation of a random push to each point."
    )
    gap: float = option(
        0.2, Real(1, zero_allowed=True), "Gap", "For separable: the empty band between the classes."
    )
    data_seed: int = option(0, Whole(0, 2**32 - 1), "Data seed", "Another seed, other points.")
