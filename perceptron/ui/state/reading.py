"""A visitor's tables. Each is read once, through the server's queue."""

from dataclasses import dataclass, field, replace
from typing import Any

from perceptron.core.dataset import Dataset
from perceptron.core.errors import BusyError, InputError
from perceptron.core.progress import Progress
from perceptron.sharing.files import File
from perceptron.sharing.own_table import OwnTable, Refusal
from perceptron.sources.tables import read_test
from perceptron.ui.work.compute import compute
from perceptron.ui.work.memory import MB, exporter_bytes_to_come

_LARGE_TABLE = 20 * MB


def read(own: OwnTable) -> OwnTable:
    if own.data is not None or own.refusal:
        return own
    key = (own.file.reference, tuple(own.options.items()), own.edits)

    def work(progress: Progress) -> OwnTable:
        found = own.read(progress)
        if found.data is not None:
            _leave_room(found.data, progress)
        return found

    try:
        return compute("Reading the file", key, work, keep=False)
    except InputError as error:  # The queue is full, or the server's memory.
        return replace(own, refusal=Refusal.of(error))


def _leave_room(data: Dataset, progress: Progress) -> None:
    """A table stays for as long as its visitor, so a large one must not keep others from packs."""
    if data.x.nbytes > _LARGE_TABLE:
        progress.expect(nbytes=exporter_bytes_to_come())


@dataclass
class Tables:
    """The last that were read, and what is too large for the shared cache and was made of them."""

    own: OwnTable | None = None
    tested: tuple[Dataset, File, Dataset | Refusal] | None = None
    held: dict[str, tuple[Any, Any]] = field(default_factory=dict)

    def take(self, own: OwnTable) -> OwnTable:
        if own is not self.own:
            self.let_go()  # Two tables need not be in memory at once.
            self.own = own = read(own)
        return own

    def let_go(self) -> None:
        if self.own:
            self.own, self.tested, self.held = None, None, {}

    def with_test(self, data: Dataset, file: File) -> Dataset | Refusal:
        if self.tested and self.tested[:2] == (data, file):
            return self.tested[2]
        self.tested = None

        def work(progress: Progress) -> Dataset:
            both = read_test(file.content, file.name, data, progress)
            _ = both.digest  # Hashing a large table is part of the work.
            _leave_room(both, progress)
            return both

        found: Dataset | Refusal
        try:
            found = compute(
                "Reading the test file", (data.digest, file.reference), work, keep=False
            )
        except BusyError:
            raise
        except InputError as error:
            found = Refusal.of(error)
        self.tested = data, file, found
        return found
