"""Lets a compiled loop decide at each call whether other Python threads may run beside it.

A thread that lets go of the GIL waits 5 ms or more to get it back from a busy one. So a small run,
whose calls take microseconds, keeps it. Such loops are compiled with `nogil=False`.
"""

from typing import Any

from numba.core import types

from perceptron.learners.compiling import inner

_BRIEF = 5 * 10**6  # multiplications: a millisecond or two
_save_thread: Any = types.ExternalFunction("PyEval_SaveThread", types.intp())
_restore_thread: Any = types.ExternalFunction("PyEval_RestoreThread", types.void(types.intp))


@inner
def release_gil_if_long(products: int) -> int:
    return _save_thread() if products > _BRIEF else 0


@inner
def regain_gil(released: int) -> None:
    if released:
        _restore_thread(released)
