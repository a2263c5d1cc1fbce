"""How the inner loops are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

F = TypeVar("F", bound=Callable[..., Any])


def compiled(**options: Any) -> Callable[[F], F]:
    """Compile on first use, run without the GIL, and keep the machine code for the next start."""

    def decorate(function: F) -> F:
        shared: dict[str, Any] = {"nogil": True, "error_model": "numpy", **options}
        try:
            return cast(F, numba.njit(cache=True, **shared)(function))
        except RuntimeError:  # Numba found no writable folder, here or in the user's cache.
            return cast(F, numba.njit(**shared)(function))

    return decorate
