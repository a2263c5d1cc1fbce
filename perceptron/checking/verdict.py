"""What a check found."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from perceptron.checking.runs import Run
from perceptron.checking.slips import SLIPS
from perceptron.core.arrays import Floats

RIGHT, WRONG, UNCLEAR = "right", "wrong", "unclear"
UNREADABLE = "unreadable"  # only in a class's table


class Step(NamedTuple):
    """One row's right arithmetic."""

    epoch: int | None  # from 1; not known where the rows came in no known order
    row: int  # in the table, from 1
    inputs: Floats  # with the bias input
    target: float
    before: Floats
    total: float
    error: float  # target minus output
    after: Floats
    eta: float  # for a step of eta × error × x
    theirs: Floats | None = None  # the student's weights after it, where they differ
    halved: bool = False  # their step is eta·t·x, so their own eta is twice this one

    @property
    def place(self) -> str:
        return f"epoch {self.epoch:,}, row {self.row:,}" if self.epoch else f"row {self.row:,}"


class Convention(NamedTuple):
    name: str
    sentence: str


@dataclass(frozen=True, eq=False, repr=False)
class Verdict:
    verdict: str
    summary: str
    finished: bool = False
    kind: str = "weights"  # what was checked: weights, accuracy or bayes
    sets: int = 0  # how many sets of weights, or figures, were read
    evidence: int = 0  # how many different ones were reproduced
    printed_after: str = ""
    conventions: tuple[Convention, ...] = ()
    slips: tuple[str, ...] = ()
    suspected: tuple[str, ...] = ()  # slips that would print the same, but are not proved
    wrong_line: int | None = None
    step: Step | None = None  # the first wrong one
    run: Run | None = None
    eta: float | None = None
    print_line: str = ""  # what to add to the program, where the verdict is unclear
    language: str = ""
    roles: dict[int, str] = field(default_factory=dict)  # how each line was read, by its number
    signature: str = ""  # the same for printouts with the same numbers
    link: dict[str, str] = field(default_factory=dict)  # the query that reproduces the run

    def __repr__(self) -> str:
        departures = (f"- {each.sentence}" for each in self.conventions)
        return "\n".join([f"{self.verdict}: {self.summary}", *departures])

    @property
    def nbytes(self) -> int:
        return 10_000 + 200 * len(self.roles) + (3 * self.run.weights.nbytes if self.run else 0)

    def to_dict(self) -> dict[str, Any]:
        """Plain values for JSON."""
        step = self.step and {
            name: value.tolist() if hasattr(value, "tolist") else value
            for name, value in self.step._asdict().items()
        }
        return {
            "verdict": self.verdict,
            "finished": self.finished,
            "conventions": [each.name for each in self.conventions],
            "slips": list(self.slips),
            "suspected": list(self.suspected),
            "summary": self.summary,
            "departures": [each.sentence for each in self.conventions],
            "fixes": [SLIPS[name]._asdict() for name in self.slips],
            "checked": self.kind,
            "sets": self.sets,
            "printed_after": self.printed_after,
            "eta": self.eta,
            "start": None if self.run is None else self.run.weights[0].tolist(),
            "first_wrong_line": self.wrong_line,
            "first_wrong_step": step,
            "print_line": self.print_line,
            "link": dict(self.link),
        }
