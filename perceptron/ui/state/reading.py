"""A visitor's tables are read through the server's queue."""

from dataclasses import replace

from perceptron.core.dataset import Dataset
from perceptron.core.errors import InputError
from perceptron.core.progress import Progress
from perceptron.sharing.files import File
from perceptron.sharing.own_table import OwnTable, Refusal
from perceptron.sources.tables import read_test
from perceptron.ui.work.compute import compute


def read(own: OwnTable) -> OwnTable:
    if own.data is not None or own.refusal:
        return own
    key = (own.file.reference, tuple(own.options.items()), own.edits)
    try:
        return compute("Reading the file", key, own.read, keep=False)
    except InputError as error:  # The queue is full.
        return replace(own, refusal=Refusal.of(error))


def with_test(data: Dataset, file: File) -> Dataset | Refusal:
    def work(progress: Progress) -> Dataset:
        both = read_test(file.content, file.name, data, progress)
        _ = both.digest
        return both

    try:
        return compute("Reading the test file", (data.digest, file.reference), work, keep=False)
    except InputError as error:
        return Refusal.of(error)
