"""Runs the programs in `programs/whole/`. Each reads the lab's table and prints in its own way."""

import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np

PROGRAMS = Path(__file__).parent / "programs" / "whole"
SLIPS = {
    "template.m": ("zero-one-outputs", "wrong-input"),
    "history.m": ("stale-errors", "flipped-sign"),
    "with_numpy.py": ("bias-not-in-sum", "eta-forgotten"),
    "plain.py": ("skipped-row", "bias-not-updated"),
    "table.c": ("bias-after-loop", "flipped-sign"),
    "Lab.java": ("zero-one-outputs", "bias-not-updated"),
}
_TOOLS = {".m": "octave-cli", ".py": sys.executable, ".c": "gcc", ".java": "javac"}


def is_installed(name):
    return bool(shutil.which(_TOOLS[Path(name).suffix]))


def printouts(name, table, jobs, folder):
    """A job is a seed and a slip, which is empty for a right run."""
    source, data = PROGRAMS / name, folder / "Data.txt"
    np.savetxt(data, table, "%.17g", ",")
    tool = _TOOLS[source.suffix]
    command = [tool, *(["--norc", "--no-history"] if source.suffix == ".m" else []), source]
    if source.suffix == ".c":
        subprocess.run([*command, "-o", folder / "lab"], check=True)
        command = [folder / "lab"]
    elif source.suffix == ".java":
        subprocess.run([*command, "-d", folder], check=True)
        command = ["java", "-cp", folder, source.stem]
    return [
        subprocess.check_output([*command, data, str(seed), slip], text=True) for seed, slip in jobs
    ]
