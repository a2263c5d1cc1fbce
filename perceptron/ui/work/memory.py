"""The server's one memory budget."""

import ctypes
import os
import sys
from contextlib import suppress
from pathlib import Path

import psutil

from perceptron.core.errors import BusyError, InputError

MB = 2**20
_AT_REST = 300 * MB  # Python, Streamlit and the compiled loops
_EXPORTER = 200 * MB
_KEPT_FREE = 0.12  # of the budget, for pages and light work
_ELSEWHERE = (
    "Perceptron Lab also runs on your own computer: in a copy of the project, run "
    '"pip install ." and then "perceptron".'
)


def find_budget() -> int:
    """PERCEPTRON_MEMORY_MB, or else the container's limit, or three quarters of the machine's."""
    if given := os.environ.get("PERCEPTRON_MEMORY_MB", "").strip():
        if not given.isdecimal() or int(given) < 500:
            raise InputError(
                f"PERCEPTRON_MEMORY_MB must be a whole number from 500, not {given!r}."
            )
        return int(given) * MB
    limits = [psutil.virtual_memory().total * 3 // 4]
    for file in _container_limits():
        with suppress(OSError, ValueError):  # Without a limit, the file is absent or says "max".
            limits.append(int(file.read_text()))
    return int(min(limits))


def _container_limits() -> list[Path]:
    """Of this process's control groups and their parents, in both of Linux's layouts."""
    listing, root, files = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup"), []
    for line in listing.read_text().splitlines() if listing.exists() else ():
        _, kind, path = line.split(":", 2)
        group = Path(path.lstrip("/"))
        name = {"": "memory.max", "memory": "memory.limit_in_bytes"}.get(kind)
        files += [root / kind / each / name for each in (group, *group.parents) if name]
    return files


def _childrens_bytes() -> int:
    with suppress(psutil.NoSuchProcess):  # It has just ended.
        return sum(child.memory_info().rss for child in psutil.Process().children())
    return 0


def exporter_bytes_to_come() -> int:
    """Charts are exported by the server's one child process, which may be running already."""
    return max(0, _EXPORTER - _childrens_bytes())


class Memory:
    def __init__(self, budget: int) -> None:
        self.budget, self._process = budget, psutil.Process()
        self._usable = budget * (1 - _KEPT_FREE)

    @property
    def free(self) -> float:
        return float(self._usable - self._process.memory_info().rss - _childrens_bytes())

    def check_could_fit(self, nbytes: float) -> None:
        if nbytes > self._usable - _AT_REST:
            raise InputError(
                f"This needs about {nbytes / MB:,.0f} MB of memory, and this server can spare "
                f"{(self._usable - _AT_REST) / MB:,.0f} MB at most. {_ELSEWHERE}"
            )

    def check_fits_now(self, nbytes: float) -> None:
        self.check_could_fit(nbytes)
        if nbytes > (free := self.free):
            raise BusyError(
                f"This needs about {nbytes / MB:,.0f} MB of memory, and this server has "
                f"{max(free, 0) / MB:,.0f} MB free just now. Try again later. {_ELSEWHERE}"
            )


def hand_back() -> None:
    """Returns the allocator's spare pages to the system."""
    if sys.platform == "linux":
        with suppress(AttributeError):  # Only glibc has it.
            ctypes.CDLL(None).malloc_trim(0)
