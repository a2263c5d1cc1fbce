"""The letter data's 16 attributes, measured on a drawing.

The data's own images and scaling were never published. The constants here are a reconstruction,
fitted so that Hershey fonts give the data's per-letter means.
"""

import numpy as np
from scipy import ndimage

from perceptron.core.arrays import Flags, Floats

HEIGHT, WIDEST = 32, 48  # pixels, before thickening
TRIMMED = 7  # percent of the ink at each side, so that a flourish does not set the box


def rasterize(ink: Floats) -> Flags:
    """The picture that the attributes are measured on, top row first."""
    low, high = np.percentile(ink, [TRIMMED, 100 - TRIMMED], axis=0)
    pixel = ((high - low) / (WIDEST, HEIGHT)).max()
    columns, rows = np.rint((ink.clip(low, high) - low) / (pixel or 1)).astype(int).T
    raster = np.zeros((rows.max() + 3, columns.max() + 3), bool)
    raster[rows + 1, columns + 1] = True  # Ink lies closer than pixels do, so lines are unbroken.
    return np.asarray(ndimage.binary_dilation(raster))


def measure_attributes(raster: Flags) -> tuple[int, ...]:
    """Whole numbers from 0 to 15, in the data's column order."""
    on = raster[::-1]  # the data's y points upward
    height, width = on.shape
    rows, columns = np.nonzero(on)
    u, v = (columns - (width - 1) / 2) / width, (rows - (height - 1) / 2) / height
    a, b = u - u.mean(), v - v.mean()
    padded = np.pad(on, 1)
    x_edge, y_edge = ~padded[rows + 1, columns], ~padded[rows, columns + 1]
    raw_scale_offset = [
        (width, 0.1707, -1.92),  # x-box and y-box: a drawing has no place on a page, so its
        (height, 0.5876, -12.67),  # size stands in
        (width, 0.1634, -0.57),  # width
        (height, 0.4885, -11.01),  # high
        (len(rows), 0.01042, -0.59),  # onpix
        (u.mean(), 29.70, 7.38),  # x-bar
        (v.mean(), 37.16, 7.13),  # y-bar
        ((a * a).mean(), 113.1, -3.81),  # x2bar
        ((b * b).mean(), 135.8, -7.41),  # y2bar
        ((a * b).mean(), 122.7, 6.77),  # xybar
        ((a * a * b).mean(), 450.4, 6.06),  # x2ybr
        ((a * b * b).mean(), 505.2, 8.00),  # xy2br
        (x_edge.sum() / height, 3.778, -4.08),  # x-ege
        (v[x_edge].sum() / height, 21.16, 8.08),  # xegvy
        (y_edge.sum() / width, 4.968, -5.19),  # y-ege
        (u[y_edge].sum() / width, 23.28, 7.70),  # yegvx
    ]
    raw, scale, offset = np.array(raw_scale_offset).T
    return tuple(np.rint(scale * raw + offset).clip(0, 15).astype(int).tolist())
