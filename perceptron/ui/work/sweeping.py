"""Frees what departed visitors leave behind.

Their sessions hold reference cycles, and Streamlit's collection after every rerun is switched off.
"""

import gc
import threading
import time

_SECONDS_BETWEEN = 30


def start_sweeping() -> None:
    # A rerun makes thousands of short-lived objects; by default Python would pause for every 700.
    gc.set_threshold(20_000)
    threading.Thread(target=_sweep, daemon=True).start()


def _sweep() -> None:
    while True:
        time.sleep(_SECONDS_BETWEEN)
        gc.collect()
