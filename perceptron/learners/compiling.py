"""How the inner loops are compiled, by Numba, and kept on disk for the next start."""

import hashlib
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.extending import register_jitable

F = TypeVar("F", bound=Callable[..., Any])

# With no reference counts (_nrt), a loop cannot make arrays, but passing one costs nothing.
_OPTIONS = {"error_model": "numpy", "_nrt": False}


def _digest(*files: Path) -> str:
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:10]


_SOURCES = _digest(*sorted(Path(__file__).parent.glob("*.py")))


def compiled(**options: Any) -> Callable[[F], F]:
    """A loop that Python calls. It is compiled on first use, and runs without the GIL."""

    def decorate(function: F) -> F:
        # Numba files machine code under the function's name, and notices edits only in its own
        # file. So the name also stands for this package's source, and for any rule it is given.
        given = inspect.getclosurevars(function).nonlocals.values()
        files = [Path(inspect.getfile(each)) for each in given]
        parts = [function.__name__, *(each.__name__ for each in given), _SOURCES, _digest(*files)]
        function.__qualname__ = "_".join(parts)
        shared: dict[str, Any] = {"nogil": True, **_OPTIONS, **options}
        try:
            return cast(F, numba.njit(cache=True, **shared)(function))
        except RuntimeError:  # Numba found no writable folder, here or in the user's cache.
            return cast(F, numba.njit(**shared)(function))

    return decorate


def inner(function: F, **options: Any) -> F:
    """Plain Python that a compiled loop may call. It becomes part of that loop's machine code."""
    return register_jitable(forceinline=True, **_OPTIONS, **options)(function)


def in_any_order(function: F) -> F:
    """As `inner`, but its additions may be regrouped, so that many are done at once."""
    return inner(function, fastmath={"reassoc", "contract"})


def fused(function: F) -> F:
    """As `inner`, but a multiplication and an addition may share one rounding, which is faster."""
    return inner(function, fastmath={"contract"})
