"""How the inner loops are compiled, by Numba, and kept on disk for the next start."""

# Numba's cache classes have no type hints.
# mypy: disable-error-code="no-untyped-call"

import hashlib
import inspect
import pickle
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache
from numba.core.runtime.nrt import rtsys
from numba.core.serialize import dumps
from numba.extending import register_jitable

F = TypeVar("F", bound=Callable[..., Any])

# With no reference counts (_nrt), a loop cannot make arrays, but passing one costs nothing.
_OPTIONS = {"error_model": "numpy", "_nrt": False}


def _digest(*files: Path) -> str:
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:10]


_SOURCES = _digest(*sorted(Path(__file__).parent.glob("*.py")))


class _Cache(FunctionCache):
    """The cache only saves time, so a full disk or a damaged file just means compiling again.

    Damaged machine code would crash the process, so each entry carries a checksum.
    """

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        # Numba would first load its whole compiler, which is a third of a short command's time.
        rtsys.initialize(target_context)
        try:
            key = self._index_key(sig, target_context.codegen())
            if (entry := self._cache_file.load(key)) is None:
                return None
            code, checksum = entry
            if checksum == _checksum(sig, code):
                return self._impl.rebuild(target_context, pickle.loads(code))
        except Exception:  # Unpickling damaged bytes can raise anything.
            with suppress(OSError):
                self.flush()
        return None

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(Exception):
            if self._impl.check_cachable(data):
                self._impl.locator.ensure_cache_path()
                code = dumps(self._impl.reduce(data))
                key = self._index_key(sig, data.codegen)
                self._cache_file.save(key, (code, _checksum(sig, code)))


def _checksum(signature: Any, code: bytes) -> bytes:
    """With the signature, as a save that was cut off can leave the index naming another's code."""
    return hashlib.sha256(str(signature).encode() + code).digest()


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
        loop: Any = numba.njit(**shared)(function)
        with suppress(RuntimeError):  # Numba found no writable folder, here or in the user's cache.
            loop._cache = _Cache(function)  # what cache=True does, with Numba's own class
        return cast(F, loop)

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
