import csv
import io
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, settings

from perceptron import load
from perceptron.sources.tables import read_table

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def reference():
    """Other people's data, kept outside the project."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "reference"
    if not folder.is_dir():
        pytest.skip("the reference data is not in ../shared/reference")
    return folder


@pytest.fixture(scope="session")
def letters():
    return load("letters")


@pytest.fixture(scope="session")
def course_data(reference):
    return load(reference / "lab" / "Data.txt")


@pytest.fixture(scope="session")
def awkward_csv():
    """Names that a page, a chart, a spreadsheet or a program might take for something else."""
    random = np.random.default_rng(0)
    labels, kinds = ["=1+1", "<b>x</b>", "obuolys ž"], ["it's", "@a", 'say "b"']
    table = io.StringIO()
    writer = csv.writer(table)
    writer.writerow(["a.b[0]", "it's", "=2+2", "<i>y</i> class"])
    for row in range(90):
        big = "" if row % 11 == 5 else round(1000 * (row % 3 + random.normal()), 1)
        writer.writerow(
            [round(random.normal() - row % 3, 3), big, random.choice(kinds), labels[row % 3]]
        )
    return table.getvalue().encode()


@pytest.fixture(scope="session")
def awkward(awkward_csv):
    return read_table(awkward_csv, "<u>t</u>.csv").dataset
