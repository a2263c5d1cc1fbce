"""Draws nine apples and four pears, measures them, and writes data/fruit.csv.

python -m scripts.draw_fruit [FOLDER_FOR_THE_PICTURES]
"""

import io
import sys
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from perceptron import measure_fruit
from perceptron.core.paths import DATA_FOLDER

SIZE = 360
CRIMSON, RED, YELLOW, GREEN, BROWN = (
    (185, 25, 45),
    (210, 50, 30),
    (230, 200, 60),
    (140, 175, 50),
    (185, 125, 45),
)

# Label, the colours on the left and right, how much taller than wide, how much the top narrows,
# and the reach of the shadow.
FRUIT = [
    ("apple", (190, 20, 60), GREEN, 0.86, 0.00, 95),
    ("apple", YELLOW, YELLOW, 0.98, -0.08, 96),
    ("apple", (205, 30, 45), RED, 1.00, -0.10, 101),
    ("apple", CRIMSON, YELLOW, 0.90, 0.00, 100),
    ("apple", (200, 25, 55), RED, 0.93, 0.05, 99),
    ("apple", RED, YELLOW, 0.95, 0.00, 102),
    ("apple", (175, 20, 70), YELLOW, 0.92, -0.12, 103),
    ("apple", GREEN, YELLOW, 0.96, -0.04, 97),
    ("apple", (170, 15, 75), GREEN, 1.02, 0.00, 104),
    ("pear", GREEN, YELLOW, 1.35, 0.34, 101),
    ("pear", GREEN, GREEN, 1.55, 0.55, 101),
    ("pear", BROWN, BROWN, 1.65, 0.58, 101),
    ("pear", BROWN, YELLOW, 1.26, 0.32, 100),
]


def draw(
    label: str, left: tuple[int, ...], right: tuple[int, ...], tall: float, taper: float, shade: int
) -> bytes:
    """One fruit on white, as a PNG."""
    angle = np.linspace(0, 2 * np.pi, 360)
    from_top = np.minimum(angle, 2 * np.pi - angle)
    dimples = 0.2 * np.exp(-((from_top / 0.25) ** 2)) + 0.1 * np.exp(
        -(((np.pi - from_top) / 0.25) ** 2)
    )
    up = np.cos(angle) * (1 - dimples * (label == "apple"))
    across = np.sin(angle) * (1 - taper / (1 + np.exp(-5 * up))) / tall
    x, y = SIZE / 2 + 125 * across, SIZE / 2 + 10 - 125 * up

    outline = Image.new("L", (SIZE, SIZE))
    ImageDraw.Draw(outline).polygon(list(zip(x, y, strict=True)), fill=255)
    blend = np.clip((np.arange(SIZE) - x.min()) / np.ptp(x), 0, 1)[:, None]
    skin = np.tile((1 - blend) * left + blend * right, (SIZE, 1, 1)).astype(np.uint8)
    picture = Image.new("RGB", (SIZE, SIZE), "white")
    ImageDraw.Draw(picture).line(
        [(x[0], y[0] + 5), (x[0] + 12, y[0] - 40)], fill=(90, 60, 30), width=7
    )
    # A shadow, because a photo's mask takes one in too, and it lowers the roundness.
    shadow = (SIZE / 2 - shade / tall, y.max() - 24, SIZE / 2 + shade / tall, y.max() + 22)
    ImageDraw.Draw(picture).ellipse(shadow, fill=(232, 224, 216))
    picture.paste(Image.fromarray(skin), mask=outline)
    file = io.BytesIO()
    picture.save(file, "PNG")
    return file.getvalue()


def table() -> str:
    measured = ((measure_fruit(draw(*fruit)), fruit[0]) for fruit in FRUIT)
    rows = [f"{hue:.5f},{roundness:.5f},{label}" for (hue, roundness), label in measured]
    return "\n".join(["hue,roundness,fruit", *rows, ""])


if __name__ == "__main__":
    (DATA_FOLDER / "fruit.csv").write_bytes(table().encode())
    for folder in map(Path, sys.argv[1:2]):
        folder.mkdir(parents=True, exist_ok=True)
        for number, fruit in enumerate(FRUIT, 1):
            (folder / f"{fruit[0]}_{number:02}.png").write_bytes(draw(*fruit))
