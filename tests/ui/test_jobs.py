import threading
import time
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import psutil
import pytest

from perceptron import InputError, Settings, load, run
from perceptron.analysis.studies import pair_accuracies, sweep_eta
from perceptron.core.caching import cached_property
from perceptron.core.errors import BusyError
from perceptron.core.progress import CancelledError, Progress
from perceptron.learners.table import LEARNERS
from perceptron.sharing.files import File
from perceptron.sharing.own_table import OwnTable
from perceptron.ui.state import reading
from perceptron.ui.state.state import State
from perceptron.ui.work import jobs as jobs_module
from perceptron.ui.work import turns
from perceptron.ui.work.jobs import Jobs
from perceptron.ui.work.memory import MB, Memory, find_budget
from perceptron.ui.work.turns import taking_turn
from perceptron.ui.work.visitors import Visitors


@pytest.fixture
def jobs():
    return Jobs(Memory(64_000 * MB))


def keep_waiting(status):
    pass


def heavy(then, seconds=5, nbytes=0):
    def work(progress):
        progress.expect(seconds, nbytes)
        return then()

    return work


def test_visitors_who_ask_the_same_share_one_computation(jobs):
    runs, waiting, everyone_waits = [], set(), threading.Event()

    def wait(_):
        waiting.add(threading.get_ident())
        if len(waiting) == 4:
            everyone_waits.set()

    work = heavy(lambda: runs.append(everyone_waits.wait(30)) or "answer")
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda _: jobs.get("key", work, wait), range(4)))
    assert (answers, jobs.get("key", work, wait), runs) == (["answer"] * 4, "answer", [True])


def test_heavy_work_is_served_in_order_and_light_work_passes_it(jobs, monkeypatch):
    monkeypatch.setattr(jobs_module, "MOST_QUEUED", 4)
    release, served, places = threading.Event(), [], {}

    def visit(number, queued):
        def note(status):
            if status.seconds:
                places.setdefault(number, status.ahead)
                queued.set()

        jobs.get(number, heavy(lambda: release.wait(30) and served.append(number)), note)

    with ThreadPoolExecutor(4) as pool:
        for number in range(4):
            pool.submit(visit, number, queued := threading.Event())
            assert queued.wait(30)
        with pytest.raises(BusyError, match="4 others are waiting"):
            jobs.get("one more", heavy(list), keep_waiting)
        assert jobs.get("light", heavy(threading.get_ident, 0.001), None) == threading.get_ident()
        assert jobs.get("short", heavy(lambda: "done", 0.1), keep_waiting) == "done"
        assert not served
        release.set()
    assert served == [0, 1, 2, 3]
    assert places == {0: 0, 1: 1, 2: 2, 3: 3}


def test_what_cannot_fit_is_refused_with_the_reason():
    used = psutil.Process().memory_info().rss
    jobs = Jobs(Memory(used + 2000 * MB))
    assert jobs.get("fits", heavy(lambda: "done", nbytes=500 * MB), keep_waiting) == "done"
    with pytest.raises(InputError, match=r"100,000 MB .* at most.*your own computer"):
        jobs.get("never", heavy(list, nbytes=100_000 * MB), None)
    nbytes, held = jobs.memory.free - 200 * MB, np.ones(50 * MB)
    with pytest.raises(BusyError, match="free just now"):
        jobs.get("later", heavy(list, nbytes=nbytes), keep_waiting)
    del held
    assert jobs.get("later", heavy(lambda: "done", nbytes=nbytes), keep_waiting) == "done"


def test_the_budget_can_be_set(monkeypatch):
    assert 0 < find_budget() < psutil.virtual_memory().total
    monkeypatch.setenv("PERCEPTRON_MEMORY_MB", "1024")
    assert find_budget() == 2**30
    monkeypatch.setenv("PERCEPTRON_MEMORY_MB", "1 GB")
    with pytest.raises(InputError, match="whole number"):
        find_budget()


@pytest.mark.parametrize("learner", LEARNERS)
@pytest.mark.parametrize(("rows", "inputs", "classes"), [(8000, 60, 2), (12_000, 8, 20)])
def test_a_run_takes_no_more_memory_than_it_expects(learner, rows, inputs, classes):
    y = np.arange(rows) % classes
    data = load((np.random.default_rng(0).normal(y[:, None], size=(rows, inputs)), y))
    settings = Settings.preset("table", learner=learner, max_epochs=2)
    expected = []
    run(data, settings, Progress(admit=lambda _, nbytes: expected.append(nbytes)))
    tracemalloc.start()
    try:
        assert run(data, settings).bayes_score.rows
        assert tracemalloc.get_traced_memory()[1] < expected[0] + 8 * MB
    finally:
        tracemalloc.stop()


def test_a_run_that_nobody_waits_for_stops_and_is_not_cached(letters, jobs):
    cancelled = threading.Event()
    settings = Settings(keep="best", classes=(), patience=0, max_epochs=5000)

    def work(progress):
        try:
            return run(letters, settings, progress)
        except CancelledError:
            if progress.done:
                cancelled.set()
            raise

    def leave(status):
        if status.done > 0:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        jobs.get("key", work, leave)
    assert cancelled.wait(30)
    assert jobs.get("key", lambda _: "afresh", keep_waiting) == "afresh"


def test_an_error_reaches_the_visitor_and_is_not_cached(jobs):
    with pytest.raises(InputError):
        jobs.get("key", heavy(lambda: Settings(eta=0)), keep_waiting)
    assert not jobs.cache


def test_the_cache_is_bounded_by_size():
    jobs = Jobs(Memory(16 * 10**6))
    for key in range(50):
        jobs.get(key, lambda _: np.zeros(10_000), keep_waiting)
    assert len(jobs.get("huge", lambda _: np.zeros(10**6), keep_waiting)) == 10**6
    assert 0 < sum(value.nbytes for value in jobs.cache.values()) <= 10**6


def test_a_visitors_results_leave_with_them(jobs):
    visitor = threading.Event()
    jobs.get("private", lambda _: "their data", keep_waiting, visitor)
    jobs.get("shared", lambda _: "the letters", keep_waiting)
    jobs.sweep()
    assert len(jobs.cache) == 2
    del visitor
    jobs.sweep()
    assert list(jobs.cache) == ["shared"]


def test_only_a_visitor_who_stays_away_is_released():
    connected, here, gone = {"here", "gone"}, State(), State()
    visitors = Visitors(connected.__contains__)
    for session, state in (("here", here), ("gone", gone)):
        state.files.add(File("mine.csv", b"1,2"))
        visitors.seen(session, state.release)
    connected.remove("gone")
    assert not visitors.release_departed(after_seconds=60)
    assert visitors.release_departed(after_seconds=0)
    assert (len(here.files), len(gone.files)) == (1, 0)


def test_a_large_table_is_taken_only_if_there_is_still_room_for_a_pack(monkeypatch):
    own = OwnTable(File("mine.csv", b"x,label\n1,a\n2,b\n"), {})
    monkeypatch.setattr(Memory, "free", 100 * MB)
    monkeypatch.setattr(reading, "exporter_bytes_to_come", lambda: 200 * MB)
    assert reading.read(own).data is not None
    monkeypatch.setattr(reading, "_LARGE_TABLE", 0)
    assert reading.read(own).refusal.passing


def test_a_jobs_own_timeout_reaches_its_visitor(jobs):
    def fail():
        raise TimeoutError("its own")

    def give_up_late(status):
        assert status.seconds < 5

    with pytest.raises(TimeoutError, match="its own"):
        jobs.get("key", heavy(fail), give_up_late)


def test_one_objects_slow_property_holds_up_no_other():
    class Table:
        def __init__(self, other=None):
            self.other = other

        @cached_property
        def digest(self):
            with ThreadPoolExecutor(1) as pool:
                return self.other and pool.submit(lambda: self.other.digest or "done").result(10)

    assert Table(Table()).digest == "done"


@pytest.mark.parametrize("learner", LEARNERS)
def test_settings_that_a_learner_does_not_read_change_nothing(learner):
    odd = {"bayes": "categorical", "units": 3, "gamma": 2, "margin": 0.3, "step": "target"}
    odd |= {"zero": "mistake", "init": "normal", "bias": "no", "expand": "product", "eta": 0.01}
    odd |= {"multiclass": "rest", "kernel": "rbf", "metric": "plain", "components": 2}
    data, settings = load("iris"), Settings.preset("table", learner=learner, **odd)
    shared = run(data, settings.effective).with_settings(settings)
    assert shared.to_dict() == run(data, settings).to_dict()
    assert (settings.effective.bayes == "gaussian") == (learner != "naive-bayes")


@pytest.mark.parametrize("eta", [0.01, 1])
def test_the_usual_work_on_the_letters_never_waits_behind_heavy_work(letters, jobs, eta):
    def thread_of(work, settings, *more):
        def named(progress):
            work(letters, settings, *more, progress)
            return threading.current_thread().name

        return jobs.get((work, settings), named, keep_waiting)

    assert thread_of(run, Settings(eta=eta)) == threading.current_thread().name
    assert thread_of(run, Settings(eta=eta, classes=())).startswith("short")
    assert thread_of(pair_accuracies, Settings(eta=eta, classes=()), None).startswith("short")
    assert thread_of(sweep_eta, Settings(eta=eta)).startswith("short")
    assert thread_of(run, Settings.preset("best")).startswith("heavy")


def test_pages_keep_their_turns_in_a_rush_but_pass_one_that_is_stuck(monkeypatch):
    drawing, at_once, clock = set(), [], SimpleNamespace(monotonic=lambda: 0)
    monkeypatch.setattr(turns, "time", clock)
    monkeypatch.setattr(turns, "_LONGEST_TURN", 0.01)

    def draw(number):
        with taking_turn():
            drawing.add(number)
            time.sleep(0.002)
            at_once.append(len(drawing))
            drawing.remove(number)

    with ThreadPoolExecutor(50) as pool:
        list(pool.map(draw, range(50)))  # The last waits ten times as long as a turn may take.
        assert at_once == [1] * 50
        with taking_turn():
            clock.monotonic = lambda: 1
            pool.submit(draw, 0).result(30)
