"""Perceptron Lab's core: load data, run an experiment, read the result."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from perceptron.core.errors import InputError
from perceptron.core.settings import Settings

if TYPE_CHECKING:
    from perceptron.checking.checker import check
    from perceptron.handwriting import read_drawing
    from perceptron.library import run
    from perceptron.sources.fruit import measure_fruit
    from perceptron.sources.loading import load

__version__ = "1.0.0"
__all__ = ["InputError", "Settings", "check", "load", "measure_fruit", "read_drawing", "run"]

# Imported on first use, so that `perceptron --help` does not wait for NumPy and Numba.
_HOMES = {
    "check": "checking.checker",
    "load": "sources.loading",
    "measure_fruit": "sources.fruit",
    "read_drawing": "handwriting",
    "run": "library",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'perceptron' has no attribute {name!r}")
    return getattr(import_module(f"perceptron.{_HOMES[name]}"), name)
