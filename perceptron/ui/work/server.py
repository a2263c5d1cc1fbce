"""What is set up once for the whole server."""

import gc
import sys
import threading
import time

import pyarrow as pa
from streamlit import config

from perceptron.ui.work.jobs import Jobs
from perceptron.ui.work.memory import MB, Memory, find_budget
from perceptron.ui.work.visitors import drop_expired_sessions

JOBS = Jobs(Memory(find_budget()))
_SWEEP_SECONDS = 5
_GROWTH = min(JOBS.memory.budget // 16, 256 * MB)  # since the last sweep, which calls for another


def start() -> None:
    # A rerun makes thousands of short-lived objects; by default Python would pause for every 700.
    gc.set_threshold(20_000)
    gc.freeze()  # Collections then pass over the imported modules.
    pa.set_memory_pool(pa.system_memory_pool())  # Arrow's own keeps what it has once used.
    # Streamlit takes an upload whole before we see it, so several must fit at once.
    largest = min(config.get_option("server.maxUploadSize"), JOBS.memory.budget // MB // 20)
    config.set_option("server.maxUploadSize", largest)
    if sys.platform == "linux":  # Each visitor takes four file handles, of a usual 1,024.
        import resource

        resource.setrlimit(
            resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2
        )
    threading.Thread(target=_sweep, daemon=True).start()


def _sweep() -> None:
    """A sweep pauses every page for a moment, so it waits for a reason."""
    free, patience = JOBS.memory.free, config.get_option("server.disconnectedSessionTTL")
    while True:
        time.sleep(_SWEEP_SECONDS)
        drop_expired_sessions()
        departed = JOBS.visitors.release_departed(patience)
        if departed or JOBS.drop_orphans() or free - JOBS.memory.free > _GROWTH:
            JOBS.sweep()
            free = JOBS.memory.free
