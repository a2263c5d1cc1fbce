"""Data and settings in, a result out."""

from perceptron.core.dataset import Dataset
from perceptron.core.progress import Progress
from perceptron.core.settings import Settings
from perceptron.experiment.limits import check_workload
from perceptron.experiment.memory import expected_bytes
from perceptron.experiment.result import Result
from perceptron.experiment.split import split_rows
from perceptron.learners.fitting import fit


def run(
    data: Dataset, settings: Settings | None = None, progress: Progress | None = None
) -> Result:
    """Train and score. Without settings, the data's own preset applies."""
    problem = split_rows(data, settings or Settings.preset(data.preset))
    seconds = check_workload(problem)
    if progress:
        progress.expect(seconds, expected_bytes(problem))
    return Result(data, problem, *fit(problem.task(progress)))
