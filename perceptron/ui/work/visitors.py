"""Who has left. Streamlit's own references can keep a session for good, so we empty it."""

import threading
import time
from collections.abc import Callable
from weakref import WeakMethod

from streamlit import runtime


class Visitors:
    def __init__(self, is_connected: Callable[[str], bool]) -> None:
        self._is_connected = is_connected
        self._known: dict[str, tuple[float, WeakMethod[Callable[[], bool]]]] = {}
        self._lock = threading.Lock()

    def seen(self, session: str, release: Callable[[], bool]) -> None:
        with self._lock:
            self._known[session] = time.monotonic(), WeakMethod(release)

    def release_departed(self, after_seconds: float) -> bool:
        """Whether any had brought something. A lost connection may come back, hence the wait."""
        now, departed = time.monotonic(), []
        with self._lock:
            for session, (last, release) in list(self._known.items()):
                if self._is_connected(session):
                    self._known[session] = now, release
                elif now - last >= after_seconds:
                    departed.append(self._known.pop(session)[1]())
        return sum(release() for release in departed if release) > 0


def is_connected(session: str) -> bool:
    return not runtime.exists() or runtime.get_instance().is_active_session(session)


def drop_expired_sessions() -> None:
    """Streamlit does so only when it next looks at them."""
    if runtime.exists() and (manager := getattr(runtime.get_instance(), "_session_mgr", None)):
        manager.list_sessions()
