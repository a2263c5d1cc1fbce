"""Points in a plane, made from a seed. They lie within about 1 of the origin."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from perceptron.core.arrays import Floats, Ints
from perceptron.core.dataset import Column, Dataset
from perceptron.core.random import Random
from perceptron.core.recipe import Recipe

Points = tuple[Floats, Ints]
_DECIMALS = 3  # as many as a student would type


def _separable(recipe: Recipe, random: Random) -> Points:
    """The same points for every gap, pushed apart from a random line."""
    angle, offset = random.uniform(0, 2 * np.pi), random.uniform(-0.2, 0.2)
    y, (along, away) = _in_turn(recipe, 2), random.uniform(0, 1, (recipe.points, 2)).T
    away[:2] = 0  # One point of each class touches the gap.
    across = offset + (1 - 2 * y) * (recipe.gap / 2 + 0.001 + away * (0.9 - recipe.gap / 2))
    return _turned(np.column_stack([across, 2 * along - 1]), angle), y


def _blobs(recipe: Recipe, random: Random) -> Points:
    y = _in_turn(recipe, 3)
    centres = _turned(np.array([[0.6, 0.0]]), random.uniform(0, 2 * np.pi) + 2 * np.pi * y / 3)
    return centres + random.normal(0, 0.15, centres.shape), y


def _quadrants(recipe: Recipe, random: Random) -> Points:
    corners = np.array([[1, 1], [-1, 1], [-1, -1], [1, -1]])[_in_turn(recipe, 4)]
    return corners * random.uniform(0.1, 1, corners.shape), _in_turn(recipe, 2)


def _circles(recipe: Recipe, random: Random) -> Points:
    y = _in_turn(recipe, 2)
    return _turned(np.outer(0.4 + 0.55 * y, [1, 0]), random.uniform(0, 2 * np.pi, len(y))), y


def _moons(recipe: Recipe, random: Random) -> Points:
    y = _in_turn(recipe, 2)
    upper = _turned(np.array([[0.75, 0.0]]), random.uniform(0, np.pi, len(y))) - [0.375, 0.1875]
    return upper * (1 - 2 * y[:, None]), y


def _spirals(recipe: Recipe, random: Random) -> Points:
    y, far = _in_turn(recipe, 2), np.sqrt(random.uniform(0.02, 1, recipe.points))
    return _turned(np.outer(far, [1, 0]), 2.5 * np.pi * far + np.pi * y), y


def _in_turn(recipe: Recipe, classes: int) -> Ints:
    return np.arange(recipe.points) % classes


def _turned(x: Floats, angle: Floats | float) -> Floats:
    turned = (x[:, 0] + 1j * x[:, 1]) * np.exp(1j * angle)
    return np.column_stack([turned.real, turned.imag])


class Shape(NamedTuple):
    title: str
    make: Callable[[Recipe, Random], Points]
    usual: Recipe


SHAPES = {
    "separable": Shape("Separable points", _separable, Recipe(points=40, noise=0)),
    "blobs": Shape("Three blobs", _blobs, Recipe(points=90)),
    "quadrants": Shape("Quadrants (XOR)", _quadrants, Recipe(noise=0)),
    "circles": Shape("Circles", _circles, Recipe()),
    "moons": Shape("Moons", _moons, Recipe()),
    "spirals": Shape("Spirals", _spirals, Recipe(points=200, noise=0.03)),
}


def generate(name: str, recipe: Recipe) -> Dataset:
    shape, noise, order = (Random([recipe.data_seed, part]) for part in range(3))
    x, y = SHAPES[name].make(recipe, shape)
    x = (x + noise.normal(0, recipe.noise, x.shape)).round(_DECIMALS) + 0.0
    rows = order.permutation(len(y))
    return Dataset(
        name,
        (Column("x1"), Column("x2")),
        x[rows],
        y[rows],
        ("1", "-1") if y.max() == 1 else ("1", "2", "3"),
        label="class",
        preset="playground",
        credit="Points made from a seed, and labelled as made.",
        recipe=tuple(changes(name, recipe).items()),
    )


def changes(name: str, recipe: Recipe) -> dict[str, str]:
    """Where it differs from the shape's usual one, as text."""
    usual = SHAPES[name].usual.to_text()
    return {key: text for key, text in recipe.to_text().items() if text != usual[key]}
