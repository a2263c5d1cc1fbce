"""A lecture hall on one server: latency with 60 visitors, and memory over 10,000 reruns."""

import asyncio
import random
import string
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from benchmarks.server import Server, serving
from benchmarks.timing import Row
from benchmarks.visitor import Visitor, visiting
from perceptron import Settings, load, run
from perceptron.core.formatting import percent

VISITORS, PAUSE, SECONDS = 60, 2.0, 40
RERUNS, RERUNNERS = 10_000, 4
WITH_ETA = ("", "compare", "classify", "steps", "bayes", "alphabet")
PAGES = (*WITH_ETA, "check", "data", "lessons")


@dataclass
class Log:
    seconds: list[tuple[str, float]] = field(default_factory=list)  # by page
    shown: list[tuple[dict[str, Any], str | None]] = field(
        default_factory=list
    )  # settings, test accuracy
    errors: list[str] = field(default_factory=list)

    def wrong_numbers(self) -> int:
        letters = load("letters")
        return sum(
            percent(run(letters, Settings(**values)).test_accuracy) != text
            for values, text in self.shown
        )


async def _act(visitor: Visitor, chance: random.Random, values: dict[str, Any]) -> float:
    """One time in three, turn the page; otherwise try an eta that nobody has, or just rerun."""
    if chance.random() < 1 / 3:
        return await visitor.open(chance.choice(PAGES))
    if visitor.page not in WITH_ETA:
        return await visitor.open(visitor.page)
    values["eta"] = chance.uniform(0.01, 1)
    return await visitor.change("eta", double_value=values["eta"])


async def _student(server: Server, seed: int, log: Log) -> None:
    chance = random.Random(seed)
    values: dict[str, Any] = {
        "classes": ",".join(chance.sample(string.ascii_uppercase, 2)),
        "seed": seed,
    }
    await asyncio.sleep(chance.uniform(0, PAUSE))
    async with visiting(server) as visitor:
        query = "&".join(f"{name}={value}" for name, value in values.items())
        for turn in range(int(SECONDS / PAUSE)):
            took = await (
                _act(visitor, chance, values) if turn else visitor.open(chance.choice(PAGES), query)
            )
            log.seconds.append((visitor.page, took))
            if visitor.page == "":
                log.shown.append((dict(values), visitor.figures.get("Test accuracy")))
            await asyncio.sleep(max(0, PAUSE - took))
        log.errors += visitor.errors


async def _run_best(server: Server, times: list[float]) -> None:
    """Back to back, with a new seed each time, until cancelled."""
    async with visiting(server) as visitor:
        await visitor.open("", "preset=best")
        while True:
            times.append(await visitor.change("seed", double_value=len(times) + 1))


async def _warm_up(server: Server) -> None:
    async with visiting(server) as visitor:
        for page in PAGES:
            await visitor.open(page)


async def _lecture(server: Server, with_best: bool) -> Row:
    log, best_times = Log(), list[float]()
    best = asyncio.create_task(_run_best(server, best_times)) if with_best else None
    cpu = server.cpu_seconds
    await asyncio.gather(
        *(_student(server, VISITORS * with_best + i, log) for i in range(VISITORS))
    )
    cpu = (server.cpu_seconds - cpu) / len(log.seconds)
    if best:
        best.cancel()
    times = [took for _, took in log.seconds]
    slowest = max(
        PAGES, key=lambda page: np.median([took for name, took in log.seconds if name == page])
    )
    others = np.percentile([took for name, took in log.seconds if name != slowest], 95)
    remark = (
        f"median {np.median(times) * 1000:.0f} ms, "
        f"slowest page /{slowest}, p95 of the others {others * 1000:.0f} ms; "
        f"{len(log.errors)} errors in "
        f"{len(times):,} reruns; {log.wrong_numbers()} of {len(log.shown)} "
        f"accuracies wrong; {server.megabytes:.0f} MB; "
        + (
            f"each `best` took {np.median(best_times):.1f} s"
            if best
            else f"{cpu * 1000:.0f} ms of CPU a rerun"
        )
    )
    crowd = f"{VISITORS} visitors" + ", and one running `best`" * with_best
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


def rows() -> Iterator[Row]:
    with serving() as server:
        asyncio.run(_warm_up(server))
        yield asyncio.run(_lecture(server, with_best=False))
        yield asyncio.run(_lecture(server, with_best=True))


def memory_rows() -> Iterator[Row]:
    with serving(flags=["--server.enableXsrfProtection", "false"]) as server:
        yield asyncio.run(_soak(server))
