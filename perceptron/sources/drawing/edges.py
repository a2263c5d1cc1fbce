"""Edge maps: how much of the ink's outline faces each way, in each part of the drawing.

They are measured on a picture of the ink, so the order and direction of strokes do not count,
and neither does going over a line twice.
"""

import numpy as np
from scipy import ndimage

from perceptron.core.arrays import Floats

PIXELS = 48
DIRECTIONS = 8
ZONES = 7  # along each side
EDGE_MEASURES = DIRECTIONS * ZONES * ZONES
PEN = 1.5  # pixels
REACH = 2.2  # standard deviations of the ink, from the picture's centre to its side
ROUNDNESS = 0.1  # Each axis borrows this much of the other's variance, so that an I stays thin.


def edge_maps(ink: Floats) -> Floats:
    """One map for each direction, all in one row."""
    down, across = np.gradient(_picture(ink))
    turns = np.arctan2(down, across) * DIRECTIONS / (2 * np.pi)
    apart = (turns - np.arange(DIRECTIONS)[:, None, None] + DIRECTIONS / 2) % DIRECTIONS
    edges = np.hypot(down, across) * (1 - np.abs(apart - DIRECTIONS / 2)).clip(0)
    zones_away = (np.arange(PIXELS) + 0.5) * ZONES / PIXELS - 0.5 - np.arange(ZONES)[:, None]
    pooling = np.exp(-2 * zones_away**2)
    maps = (pooling @ edges @ pooling.T).ravel()
    return np.asarray(np.sqrt(maps / maps.sum()))  # The root lets a short stroke count.


def _picture(ink: Floats) -> Floats:
    """Centred and stretched by the ink's moments, which a long tail sways less than its box."""
    covered = np.unique(np.rint(ink * PIXELS / 2) @ [1, 1j], return_index=True)[1]
    variance = ink[covered].var(axis=0)
    deviation = np.sqrt(variance + ROUNDNESS * variance[::-1])
    placed = (ink - ink[covered].mean(axis=0)) / (2 * REACH * deviation) + 0.5
    columns, rows = (placed * PIXELS).clip(1, PIXELS - 2).astype(int).T
    blank = np.ones((PIXELS, PIXELS), bool)
    blank[rows, columns] = False
    picture = np.exp(-0.5 * (ndimage.distance_transform_edt(blank) / PEN) ** 2)
    return np.asarray(ndimage.gaussian_filter(picture, 0.7))
