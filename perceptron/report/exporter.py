"""Turns charts into SVG and PNG files, in a process of its own.

The JavaScript engine that draws them reserves tens of gigabytes of addresses, aborts its process
where it cannot, and never gives its memory back. One such process serves everyone in turn, and
ends when it has been idle for a while.
"""

import json
import pickle
import subprocess
import sys
import threading
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any

_IDLE_SECONDS = 20


class Exporter:
    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._idle = threading.Timer(_IDLE_SECONDS, self.close)
        self._lock = threading.RLock()

    def draw(self, specs: Iterable[Mapping[str, Any]]) -> list[tuple[bytes, bytes]] | None:
        """Each Vega-Lite chart as SVG and as PNG. None if the engine cannot run here."""
        with self._lock:
            self._idle.cancel()
            try:
                return [self._ask(json.dumps(spec)) for spec in specs]
            except (OSError, EOFError, pickle.UnpicklingError):
                self.close()
                return None
            except BaseException:  # An answer left unread would go to the next visitor.
                self.close()
                raise
            finally:
                self._idle = threading.Timer(_IDLE_SECONDS, self.close)
                self._idle.daemon = True
                self._idle.start()

    def close(self) -> None:
        with self._lock:
            process, self._process = self._process, None
            if process:
                with suppress(OSError), process:
                    process.kill()

    def _ask(self, spec: str) -> tuple[bytes, bytes]:
        if self._process is None or self._process.poll() is not None:
            self.close()
            # Not multiprocessing, whose child would run the visitor's page again as its __main__.
            self._process = subprocess.Popen(
                [sys.executable, "-P", __file__],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
            )
        requests, answers = self._process.stdin, self._process.stdout
        assert requests
        assert answers
        pickle.dump(spec, requests)
        requests.flush()
        answer: tuple[bytes, bytes] | Exception = pickle.load(answers)
        if isinstance(answer, Exception):
            raise answer
        return answer


EXPORTER = Exporter()


@lru_cache(32)  # A class's packs have many charts in common.
def _drawn(spec: str) -> tuple[bytes, bytes] | ValueError:
    import vl_convert

    try:
        svg = vl_convert.vegalite_to_svg(spec)
        return svg.encode(), vl_convert.svg_to_png(svg, scale=2)
    except ValueError as fault_of_the_chart:
        return fault_of_the_chart


def _serve() -> None:
    with suppress(EOFError):  # The parent has ended.
        while True:
            pickle.dump(_drawn(pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
            sys.stdout.buffer.flush()


if __name__ == "__main__":
    _serve()
