"""Made-up drawings: stroke templates of the capitals, distorted as hands and mice distort them."""

from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.random import Generator
from scipy import ndimage

from perceptron.core.arrays import Flags, Floats
from perceptron.sources.drawing.ink import resample

TEMPLATES = Path(__file__).with_name("templates.txt")  # Its header explains the notation.
STEP = 0.02  # between the points of a stroke; a letter is 1 high


@dataclass(frozen=True)
class Stroke:
    points: Floats
    smooth: Flags  # whether the pen curves through each point, or turns there
    optional: bool


@dataclass(frozen=True)
class Template:
    letter: str
    strokes: tuple[Stroke, ...]


def load_templates() -> list[Template]:
    lines = TEMPLATES.read_text(encoding="utf-8").splitlines()
    return [
        Template(line[0], tuple(map(_parse_stroke, line[1:].split("|"))))
        for line in lines
        if line[:1].isalpha()
    ]


def _parse_stroke(text: str) -> Stroke:
    words = text.replace("?", "").split()
    points = np.array([word.lstrip("~").split(",") for word in words], float) / 10
    return Stroke(points, np.array([word[0] == "~" for word in words]), "?" in text)


def draw(template: Template, random: Generator) -> list[Floats]:
    """One drawing of the template, by a writer who may be anything from neat to careless."""
    mess = random.uniform(0.2, 1.5)
    lines: list[Floats] = []
    for stroke in template.strokes:
        if stroke.optional and random.random() < 0.5:
            continue
        line = _trace(stroke, mess, random)
        if lines and random.random() < 0.04 * mess:  # The pen was not lifted in between.
            line = resample(np.concatenate([lines.pop(), line]), STEP)
        lines.append(line)
    ends = np.cumsum([len(line) for line in lines])[:-1]
    return np.split(_warp(np.concatenate(lines), mess, random), ends)


def _trace(stroke: Stroke, mess: float, random: Generator) -> Floats:
    """One stroke, a little out of place, too long or too short, rounded, hooked and shaky."""
    points = stroke.points + random.normal(0, 0.02 * mess, stroke.points.shape)
    points += random.normal(0, 0.025 * mess, 2)
    for end, inner in ((0, 1), (-1, -2)):
        points[end] += (points[end] - points[inner]) * random.normal(0, 0.08 * mess)
    angular = random.random() < 0.06  # drawn click by click
    line = points if angular else _curve(points, stroke.smooth)
    for _ in ("end", "start"):
        if random.random() < 0.15 * mess:
            line = np.vstack([line, line[-1] + random.normal(0, 0.07, 2)])
        line = line[::-1]
    line = resample(line, STEP)
    line = ndimage.gaussian_filter1d(line, 0.1 + random.exponential(mess), axis=0, mode="nearest")
    shake = ndimage.gaussian_filter1d(random.normal(size=line.shape), 3, axis=0)
    return np.asarray(line + shake * random.uniform(0, 0.035 * mess))


def _curve(points: Floats, smooth: Flags) -> Floats:
    """A cubic between each two points, heading along the chord of their neighbours if smooth."""
    chords = np.gradient(points, axis=0)
    headings = chords / np.linalg.norm(chords, axis=1, keepdims=True)
    t = np.linspace(0, 1, 12)[:, None]
    pieces = []
    for i, (start, end) in enumerate(pairwise(points)):
        chord = end - start
        bends = (headings[i : i + 2] * np.hypot(*chord) * 1.1 - chord) * smooth[i : i + 2, None]
        # At a corner or an end, go on bending as at the piece's other point: an arc.
        leaving, arriving = np.where(smooth[i : i + 2, None], bends, -0.6 * bends[::-1])
        pieces.append(start + t * chord + t * (1 - t) * ((1 - t) * leaving - t * arriving))
    return np.concatenate(pieces)


def _warp(points: Floats, mess: float, random: Generator) -> Floats:
    """The whole letter: bent by a few slow waves, then stretched, slanted and turned."""
    waves = np.sin(points @ random.normal(0, 3, (2, 6)) + random.uniform(0, 2 * np.pi, 6))
    points = points + waves @ random.normal(0, 0.025 * mess, (6, 2))
    width, slant = np.exp(random.normal(0, 0.25)), random.normal(-0.06, 0.17)
    turn = random.normal(-0.02, 0.08 * mess)
    rotation = np.array([[np.cos(turn), np.sin(turn)], [-np.sin(turn), np.cos(turn)]])
    return np.asarray(points @ np.array([[width, 0], [slant, 1]]) @ rotation)
