import numpy as np
import pytest

from benchmarks.workload import clouds
from perceptron import InputError, Settings, run
from perceptron.analysis.studies import leave_one_out
from perceptron.core import dataset
from perceptron.core.progress import Progress
from perceptron.experiment.limits import MAX_SECONDS, expected_seconds
from perceptron.experiment.split import split_rows


@pytest.fixture
def blank():
    """A table of that shape, which takes next to no memory."""

    def blank(rows, inputs, classes):
        columns = tuple(dataset.Column(f"x{i}") for i in range(inputs))
        x, y = np.zeros((rows, inputs)), np.arange(rows) % classes
        return dataset.Dataset("blank", columns, x, y, tuple(map(str, range(classes))))

    return blank


def test_kernel_runs_of_many_minutes_are_refused(blank):
    kernel = Settings.preset("table", learner="kernel")
    with pytest.raises(InputError, match="300 times over"):
        leave_one_out(blank(300, 1000, 2), kernel, Progress())
    with pytest.raises(InputError, match="too big"):
        run(blank(25_000, 1000, 2), kernel)


def test_a_table_of_mnists_size_is_admitted(blank):
    data = blank(60_000, 784, 10)
    for settings in (
        Settings.preset("table"),
        Settings.preset("table", split="none"),
        Settings.preset("textbook", multiclass="rest", max_epochs=20),
    ):
        assert expected_seconds(split_rows(data, settings)) < MAX_SECONDS


@pytest.mark.parametrize("classes", [2, 3])
def test_the_pocket_is_judged_by_how_hard_the_rows_are(classes):
    settings = Settings(classes=(), split="none")
    easy, hard = (split_rows(clouds(150_000, 16, classes, apart), settings) for apart in (5, 0))
    assert expected_seconds(easy) < MAX_SECONDS < expected_seconds(hard)
