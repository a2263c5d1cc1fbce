import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from perceptron import InputError, Settings, run
from perceptron.core.progress import CancelledError
from perceptron.ui.work.jobs import Jobs


def keep_waiting(seconds, done):
    pass


def test_visitors_who_ask_the_same_share_one_computation():
    jobs, runs, everyone_waits = Jobs(10**6), [], threading.Event()
    waiting = set()

    def wait(*_):
        waiting.add(threading.get_ident())
        if len(waiting) == 4:
            everyone_waits.set()

    def work(_):
        runs.append(everyone_waits.wait(30))
        return "answer"

    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda _: jobs.get("key", work, wait), range(4)))
    assert (answers, jobs.get("key", work, wait), runs) == (["answer"] * 4, "answer", [True])


def test_a_run_that_nobody_waits_for_stops_and_is_not_cached(letters):
    jobs, ended = Jobs(10**9), []
    over = threading.Event()

    def work(progress):
        try:
            return run(
                letters, Settings(keep="best", classes=(), patience=0, max_epochs=5000), progress
            )
        except CancelledError:
            ended.append("cancelled")
            raise
        finally:
            over.set()

    def leave(_, done):
        if done > 0:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        jobs.get("key", work, leave)
    assert over.wait(30)
    assert ended == ["cancelled"]
    assert jobs.get("key", lambda _: "afresh", keep_waiting) == "afresh"


def test_an_error_reaches_the_visitor_and_is_not_cached():
    jobs = Jobs(10**6)
    with pytest.raises(InputError):
        jobs.get("key", lambda _: Settings(eta=0), keep_waiting)
    assert not jobs.cache


def test_the_cache_is_bounded_by_size():
    jobs = Jobs(10**6)
    for key in range(50):
        jobs.get(key, lambda _: np.zeros(10_000), keep_waiting)
    assert len(jobs.get("huge", lambda _: np.zeros(10**6), keep_waiting)) == 10**6
    assert 0 < sum(value.nbytes for value in jobs.cache.values()) <= 10**6


def test_a_jobs_own_timeout_reaches_its_visitor():
    def work(_):
        raise TimeoutError("its own")

    def give_up_late(seconds, _):
        assert seconds < 5

    with pytest.raises(TimeoutError, match="its own"):
        Jobs(10**6).get("key", work, give_up_late)
