"""Everything that strains memory, all at once, on a server with a budget of 1 GB."""

import asyncio
import io
import os
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Iterator

import numpy as np
import pandas as pd
from PIL import Image, ImageDraw

from benchmarks.server import Server, serving
from benchmarks.timing import Row
from benchmarks.visitor import Visitor, visiting

BUDGET_MB = 1024
_SECONDS_TO_LEAVE = 75  # for Streamlit to drop a session, and for the next sweep

Visit = Callable[[Visitor], Awaitable[object]]


def _table(rows: int, columns: int, seed: int, categories: int = 0) -> bytes:
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.normal(size=(rows, columns)).round(4)).add_prefix("x")
    if categories:
        frame["town"] = [f"town {i}" for i in random.integers(categories, size=rows)]
    frame["label"] = np.where(frame["x0"] > 0, "yes", "no")
    return frame.to_csv(index=False).encode()


def _photo() -> bytes:
    image, saved = Image.new("RGB", (8900, 6700), "white"), io.BytesIO()
    ImageDraw.Draw(image).ellipse((2500, 1400, 6400, 5300), "#b02010")
    image.save(saved, "PNG", compress_level=1)
    return saved.getvalue()


def _training_on(content: bytes) -> Visit:
    async def visit(visitor: Visitor) -> None:
        await visitor.open("data")
        await visitor.upload("table file", "table.csv", content)
        await visitor.open("")

    return visit


def _visits() -> dict[str, list[Visit]]:
    photo = _photo()

    async def photograph(visitor: Visitor) -> None:
        await visitor.open("classify", "data=fruit&classify_view=photo")
        await visitor.upload("photo", "apple.png", photo)

    def packing(seed: int) -> Visit:
        async def visit(visitor: Visitor) -> None:
            await visitor.open("", f"seed={seed}")
            await visitor.change("perceptron-results.zip", trigger_value=True)

        return visit

    def best(seed: int) -> Visit:
        return lambda visitor: visitor.open("", f"preset=best&seed={seed}")

    return {
        "44 MB uploads": [_training_on(_table(200_000, 29, seed)) for seed in range(5)],
        "a million rows": [_training_on(_table(1_000_000, 5, 0))],
        "500 categories": [_training_on(_table(190_000, 2, 0, categories=500))],
        "60 megapixels": [photograph],
        "`best`": list(map(best, range(60))),
        "packs": list(map(packing, range(40))),
    }


async def _storm(server: Server, visits: dict[str, list[Visit]]) -> Row:
    served: Counter[str] = Counter()
    faults, light, memory = list[str](), list[float](), [server.megabytes]

    async def attend(kind: str, visit: Visit) -> None:
        async with visiting(server, patience=900) as visitor:
            await visit(visitor)
            served[kind] += not visitor.errors
            faults.extend(error for error in visitor.errors if "own computer" not in error)

    async def keep_changing_eta() -> None:
        async with visiting(server) as visitor:
            await visitor.open("")
            for eta in np.random.default_rng(0).uniform(0.01, 1, 10**5):
                light.append(await visitor.change("eta", double_value=eta))
                await asyncio.sleep(0.5)

    async def watch() -> None:
        while True:
            memory.append(server.megabytes)
            await asyncio.sleep(0.03)

    beside = [asyncio.create_task(each) for each in (watch(), keep_changing_eta())]
    start = time.perf_counter()
    await asyncio.gather(*(attend(kind, each) for kind in visits for each in visits[kind]))
    seconds = time.perf_counter() - start
    for task in beside:
        task.cancel()
    await asyncio.sleep(_SECONDS_TO_LEAVE)
    counts = ", ".join(f"{served[kind]} of {len(visits[kind])} {kind}" for kind in visits)
    remark = (
        f"peak {max(memory):.0f} MB, and {server.megabytes:.0f} MB once all had left; in "
        f"{seconds:.0f} s it served {counts}, and refused the rest; {len(faults)} other errors"
    )
    crowd = f"a budget of {BUDGET_MB:,} MB, everything at once"
    return Row(
        "A new eta, p95",
        "page",
        crowd,
        float(np.percentile(light, 95)),
        remark=remark + "".join(faults[:1]),
    )


def rows() -> Iterator[Row]:
    visits, budget = _visits(), {"PERCEPTRON_MEMORY_MB": str(BUDGET_MB)}
    with serving(
        flags=["--server.enableXsrfProtection", "false"], env=os.environ | budget
    ) as server:
        yield asyncio.run(_storm(server, visits))
