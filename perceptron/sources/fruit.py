"""Hue and roundness of one fruit on a light background, as the lab measures them."""

import io
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import numpy as np
from PIL import Image, ImageOps
from scipy import ndimage

from perceptron.core.arrays import Flags, Floats
from perceptron.core.errors import InputError
from perceptron.core.progress import Progress

MAX_PIXELS = 60_000_000
_SUITED_SIZES = (360, 800)  # longer sides, in pixels, for which the octagon removes just the stalk
_SHRUNK_SIZE = 600
_SMALLEST_FRUIT = 0.004  # as a share of the picture
_HEIC = re.compile(rb"....ftyp(hei[cxms]|hev[cx]|m[is]f1)", re.DOTALL)
_FORMATS = ["JPEG", "PNG", "WEBP", "BMP", "GIF", "TIFF"]
_GREY = np.array([0.2989, 0.587, 0.114])
_NEIGHBOURS = ((0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1))  # clockwise
_ADVICE = "Photograph one fruit, whole, on white paper."


@dataclass(frozen=True)
class Fruit:
    hue: float
    roundness: float
    photo: Image.Image  # as measured
    mask: Flags
    others: int  # smaller fruits in the picture, which are left out

    @property
    def nbytes(self) -> int:
        return 5 * self.mask.size


def measure_fruit(photo: Path | str | bytes) -> tuple[float, float]:
    """(hue, roundness) of the largest fruit in an image file."""
    fruit = examine_fruit(photo)
    return fruit.hue, fruit.roundness


def examine_fruit(photo: Path | str | bytes, progress: Progress | None = None) -> Fruit:
    image = _open(photo, progress or Progress())
    rgb = np.asarray(image, np.float64)
    mask = _without_stalk(ndimage.binary_fill_holes(_foreground(rgb)))
    pieces, _ = ndimage.label(mask, np.ones((3, 3)))
    areas = np.bincount(pieces.ravel(), minlength=2)[1:]
    largest = pieces == areas.argmax() + 1
    if areas.max() < _SMALLEST_FRUIT * mask.size or _saturation(rgb[largest]).mean() < 0.08:
        raise InputError(f"No fruit was found in this picture. {_ADVICE}")
    if _rim(mask).mean() > 0.3:
        raise InputError(f"No fruit stands out from a light background in this picture. {_ADVICE}")
    return Fruit(
        float(_hue(rgb[largest]).mean()),
        float(4 * math.pi * areas.max() / _perimeter(largest) ** 2),
        image,
        largest,
        int((areas >= _SMALLEST_FRUIT * mask.size).sum()) - 1,
    )


def _open(photo: Path | str | bytes, progress: Progress) -> Image.Image:
    """Upright, of a size that suits the method, and on white where it is transparent."""
    try:
        with (
            io.BytesIO(photo) if isinstance(photo, bytes) else Path(photo).open("rb") as source,
            Image.open(_unless_heic(source), formats=_FORMATS) as file,
        ):
            if file.width * file.height > MAX_PIXELS:
                raise Image.DecompressionBombError
            longer = max(file.size)
            file.draft("RGB", (_SHRUNK_SIZE,) * 2)  # JPEG decodes straight to a smaller size.
            plain = file.mode == "RGB" and "transparency" not in file.info
            pixels = file.width * file.height
            progress.expect(0.05 + pixels / 30e6, (5 if plain else 13) * pixels + 25e6)
            small = _of_suited_size(file if plain else file.convert("RGBA"), longer)
            image = ImageOps.exif_transpose(small).convert("RGBA")
    except InputError:
        raise
    except Image.DecompressionBombError:
        raise InputError(
            f"The picture is over the limit of {MAX_PIXELS // 10**6} megapixels."
        ) from None
    except (OSError, ValueError, SyntaxError) as error:
        cause = (
            getattr(error, "strerror", None)
            or "it is not a whole JPEG, PNG, WebP, BMP, GIF or TIFF file"
        )
        raise InputError(f"The picture cannot be read: {cause}.") from None
    return Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB")


def _of_suited_size(image: Image.Image, longer: int) -> Image.Image:
    small, large = _SUITED_SIZES
    if small <= longer <= large:
        return image
    factor = (small if longer < small else _SHRUNK_SIZE) / max(image.size)
    size = (max(1, round(image.width * factor)), max(1, round(image.height * factor)))
    return image.resize(size, Image.Resampling.BILINEAR)


def _unless_heic(source: IO[bytes]) -> IO[bytes]:
    if _HEIC.match(source.read(12)):
        raise InputError(
            "This is a HEIC photo, as iPhones take them, which cannot be read. Export it as JPEG, "
            "or set the iPhone's Settings > Camera > Formats to Most Compatible."
        )
    return source


def _foreground(rgb: Floats) -> Flags:
    not_white = np.rint(rgb @ _GREY) <= 0.95 * 255
    if _rim(not_white).mean() < 0.2:
        return np.asarray(not_white)
    # A camera shows white paper as uneven grey, so there the fruit is what is coloured or dark.
    paper = np.median(_rim(rgb), axis=0)
    if paper @ _GREY < 140 or _saturation(paper) > 0.3:
        raise InputError(f"The background of this picture is not light. {_ADVICE}")
    balanced = rgb / paper
    return np.asarray((_saturation(balanced) > 0.2) | (balanced @ _GREY < 0.45))


def _rim(image: np.ndarray) -> np.ndarray:
    return np.concatenate([image[0], image[-1], image[:, 0], image[:, -1]])


def _without_stalk(mask: Flags) -> Flags:
    """Open with the 23 x 23 octagon, which is an 11 x 11 square widened six times by a plus."""
    core = ndimage.minimum_filter(ndimage.binary_erosion(mask, iterations=6, border_value=1), 11)
    return np.asarray(ndimage.binary_dilation(ndimage.maximum_filter(core, 11), iterations=6))


def _saturation(rgb: Floats) -> Floats:
    return np.asarray(np.ptp(rgb, axis=-1) / np.maximum(rgb.max(axis=-1), 1e-9))


def _hue(pixels: Floats) -> Floats:
    """HSV hue from 0 to 1. Pillow's own is rounded down to 8 bits, which is too coarse."""
    red, green, blue = pixels.T
    sixths = np.choose(pixels.argmax(axis=1), [green - blue, blue - red, red - green])
    return np.asarray(
        (sixths / np.maximum(np.ptp(pixels, axis=1), 1) + 2 * pixels.argmax(axis=1)) / 6 % 1
    )


def _perimeter(piece: Flags) -> float:
    """The length of the boundary's chain code, weighted by kind of step and less its turns."""
    steps = np.abs(_boundary_steps(np.pad(piece, 1)))
    diagonal = steps.all(axis=1)
    turns = (steps != np.roll(steps, 1, axis=0)).any(axis=1)
    return float(0.980 * (~diagonal).sum() + 1.406 * diagonal.sum() - 0.091 * turns.sum())


def _boundary_steps(piece: Flags) -> Sequence[tuple[int, int]]:
    """Walk clockwise round the piece from its first pixel, until the first step comes again."""
    row, column = np.argwhere(piece)[0].tolist()
    heading = 7
    walked: dict[tuple[int, int, int], tuple[int, int]] = {}
    while True:
        turns = ((heading + turn) % 8 for turn in range(-2, 6))
        heading = next(
            h for h in turns if piece[row + _NEIGHBOURS[h][0], column + _NEIGHBOURS[h][1]]
        )
        if (row, column, heading) in walked:
            return list(walked.values())
        down, right = walked[row, column, heading] = _NEIGHBOURS[heading]
        row, column = row + down, column + right
