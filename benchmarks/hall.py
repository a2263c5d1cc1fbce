"""A lecture hall: latency with hundreds of visitors, and memory over 10,000 reruns."""

import asyncio
import random
import string
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from urllib.parse import urlencode

import numpy as np

from benchmarks.server import Server, behind_nginx, serving
from benchmarks.timing import Row
from benchmarks.visitor import Visitor, visiting
from perceptron import Settings, load, run
from perceptron.core.formatting import percent
from perceptron.sharing.lessons import lesson_files, read_lesson

SECONDS, ARRIVING_SECONDS = 40, 10
RERUNS, RERUNNERS = 10_000, 4
WITH_ETA = ("", "compare", "classify", "steps", "bayes", "alphabet")
PAGES = (*WITH_ETA, "check", "data", "lessons")


class Hall(NamedTuple):
    name: str
    visitors: int
    pause: float  # seconds from one of a visitor's actions to the next
    pages: tuple[str, ...]
    processes: int


HALLS = (
    Hall("on Train", 300, 3.0, ("",), processes=2),
    Hall("on Train", 300, 3.0, ("",), processes=1),
    Hall("on Train", 170, 3.0, ("",), processes=1),
    Hall("on every page", 200, 2.0, PAGES, processes=2),
)
LESSONS = [read_lesson(name) for name in lesson_files()]


@dataclass
class Log:
    seconds: list[tuple[str, float]] = field(default_factory=list)  # by page
    # Train's settings, and its test accuracy
    shown: list[tuple[dict[str, Any], str | None]] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)

    def wrong_numbers(self) -> int:
        letters = load("letters")
        return sum(
            percent(run(letters, Settings(**values)).test_accuracy) != text
            for values, text in self.shown
        )


async def _act(
    visitor: Visitor, chance: random.Random, values: dict[str, Any], pages: tuple[str, ...] = PAGES
) -> float:
    """One time in three, turn the page; otherwise try an eta that nobody has, or just rerun."""
    if "lesson=" in visitor.query:  # Back to the visitor's own experiment.
        return await visitor.open(chance.choice(pages), urlencode(values or {"seed": 0}))
    if len(pages) > 1 and chance.random() < 1 / 3:
        return await visitor.open(chance.choice(pages))
    if visitor.page == "lessons":
        lesson = chance.choice(LESSONS)
        part = chance.randrange(len(lesson.parts))
        page = lesson.parts[part].page.replace("train", "")
        return await visitor.open(page, urlencode(lesson.query(part)))
    if visitor.page not in WITH_ETA:
        return await visitor.open(visitor.page)
    values["eta"] = chance.uniform(0.01, 1)
    return await visitor.change("eta", double_value=values["eta"])


async def _student(server: Server, hall: Hall, seed: int, log: Log) -> None:
    chance = random.Random(seed)
    values: dict[str, Any] = {
        "classes": ",".join(chance.sample(string.ascii_uppercase, 2)),
        "seed": seed,
    }
    await asyncio.sleep(chance.uniform(0, ARRIVING_SECONDS))
    async with visiting(server) as visitor:
        for turn in range(int(SECONDS / hall.pause)):
            if turn:
                took = await _act(visitor, chance, values, hall.pages)
            else:
                took = await visitor.open(chance.choice(hall.pages), urlencode(values))
            log.seconds.append((visitor.page, took))
            if visitor.page == "" and "lesson=" not in visitor.query:
                log.shown.append((dict(values), visitor.figures.get("Test accuracy")))
            await asyncio.sleep(max(0, hall.pause - took))
        log.errors += visitor.errors


async def _warm_up(server: Server) -> None:
    """As a lecturer would before class: the loops compile on first use."""
    async with visiting(server) as visitor:
        for page in PAGES:
            await visitor.open(page)
        for lesson in LESSONS:
            for place, part in enumerate(lesson.parts):
                await visitor.open(part.page.replace("train", ""), urlencode(lesson.query(place)))


async def _lecture(front: Server, servers: Sequence[Server], hall: Hall) -> Row:
    log, cpu = Log(), sum(server.cpu_seconds for server in servers)
    await asyncio.gather(*(_student(front, hall, i, log) for i in range(hall.visitors)))
    cpu = (sum(server.cpu_seconds for server in servers) - cpu) / len(log.seconds)
    times = [took for _, took in log.seconds]
    by_page = {page: [took for name, took in log.seconds if name == page] for page in hall.pages}
    slowest = max(hall.pages, key=lambda page: np.percentile(by_page[page], 95))
    rest = [took for name, took in log.seconds if name != slowest]
    others = f", and the others {np.percentile(rest, 95) * 1000:.0f} ms" if rest else ""
    remark = (
        f"median {np.median(times) * 1000:.0f} ms; slowest page /{slowest}, with a p95 of "
        f"{np.percentile(by_page[slowest], 95) * 1000:.0f} ms{others}; {len(log.errors)} errors in "
        f"{len(times):,} reruns; {log.wrong_numbers()} of {len(log.shown):,} accuracies wrong; "
        f"{sum(server.megabytes for server in servers):.0f} MB; {cpu * 1000:.1f} ms of CPU a rerun"
    )
    how = "one process" if len(servers) == 1 else "two processes behind nginx"
    crowd = f"{hall.visitors} visitors {hall.name}, every {hall.pause:g} s; {how}"
    return Row("Lecture hall, p95", "page", crowd, float(np.percentile(times, 95)), remark=remark)


def _fresh_table(chance: random.Random) -> bytes:
    rows = np.random.default_rng(chance.getrandbits(32)).normal(
        size=(chance.choice((100, 2000, 20_000)), 6)
    )
    lines = (
        f"{a:.4f},{b:.4f},{c:.4f},{d:.4f},{e:.4f},{'yes' if a + f > 0 else 'no'}\n"
        for a, b, c, d, e, f in rows.tolist()
    )
    return "".join(lines).encode()


async def _soak(server: Server) -> Row:
    memory: list[float] = []
    times: list[float] = []
    errors: list[str] = []

    async def keep_busy(seed: int) -> None:
        chance = random.Random(seed)
        async with visiting(server) as visitor:
            while len(times) < RERUNS:
                times.append(await visitor.open("data", f"seed={chance.getrandbits(30)}"))
                if chance.random() < 0.5:
                    times.append(
                        await visitor.upload(
                            "table file", f"{len(times)}.csv", _fresh_table(chance)
                        )
                    )
                times.extend([await _act(visitor, chance, {}) for _ in range(12)])
                memory.append(server.megabytes)
            errors.extend(visitor.errors)

    await asyncio.gather(*map(keep_busy, range(RERUNNERS)))
    fifths = ", ".join(f"{part.max():.0f}" for part in np.array_split(np.array(memory), 5))
    remark = f"peak MB in each fifth: {fifths}; {len(errors)} errors"
    return Row(
        "Memory, median rerun",
        "page",
        f"{len(times):,} reruns, new settings and uploads",
        float(np.median(times)),
        remark=remark,
    )


def lecture(hall: Hall) -> Row:
    with ExitStack() as stack:
        servers = [stack.enter_context(serving()) for _ in range(hall.processes)]
        for server in servers:
            asyncio.run(_warm_up(server))
        front = servers[0]
        if hall.processes > 1:
            front = stack.enter_context(behind_nginx(servers[0], servers[1]))
        return asyncio.run(_lecture(front, servers, hall))


def rows() -> Iterator[Row]:
    return map(lecture, HALLS)


def memory_rows() -> Iterator[Row]:
    with serving(flags=["--server.enableXsrfProtection", "false"]) as server:
        yield asyncio.run(_soak(server))
