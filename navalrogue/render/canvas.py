"""The lens, and the buffers that a frame is painted in.

The camera's frame is like a ship's: the real axis points ahead and the imaginary axis to the left. Depth
buffers hold nearness, the reciprocal of the distance ahead, which is linear across the screen.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from navalrogue.kernels.jit import fast_kernel
from navalrogue.kernels.vectors import relative
from navalrogue.render.lanes import LANES, store

Colours = NDArray[np.uint32]
Numbers = NDArray[np.float32]

NEAR_M = 2.0  # nothing nearer than this is drawn
MARGIN_ROWS = 2  # above and below the picture, for filters to read


class Lens:
    position_m: complex
    height_m: float
    facing: complex
    subject_m: complex  # what it is looking at, on the chart
    focal: float  # in pixels
    centre: float  # the column that is straight ahead
    horizon: float  # its row
    width: int  # a whole number of lanes
    height: int
    stride: int  # of the working buffers, from row to row
    time_s: float
    sunshine: float  # the share of the glitter on the sea that the weather leaves


class Canvas(NamedTuple):
    """Flat buffers. The mirror has half as many rows and columns, and `pixels` has no margins."""

    solids: Colours  # land and models; clear where the sea or the sky shows
    nearness: Numbers
    mirror: Colours  # their reflections and shadows in still water
    mirror_nearness: Numbers
    foam: Numbers
    pixels: Colours


class Strip(NamedTuple):
    """The columns that one call paints."""

    left: int
    right: int


def make_canvas(lens: Lens, width: int, height: int) -> Canvas:
    """Buffers for a picture of this size, which is noted in `lens`."""
    lens.width, lens.height, lens.centre = -(-width // LANES) * LANES, height, width / 2
    lens.stride = (lens.width + 31) // 32 * 32 + 16  # an odd count of cache lines, so a column stays in the cache
    size = int(lens.stride) * (height + 2 * MARGIN_ROWS + 4)
    return Canvas(
        np.zeros(size, np.uint32),
        np.zeros(size, np.float32),
        np.zeros(size // 4, np.uint32),
        np.zeros(size // 4, np.float32),
        np.zeros(size, np.float32),
        np.zeros(lens.width * height, np.uint32),
    )


@fast_kernel
def row_start(stride: int, row: int) -> int:
    return (row + MARGIN_ROWS) * stride


@fast_kernel
def seen_from(lens: Lens, point_m: complex) -> complex:
    return relative(point_m - lens.position_m, lens.facing)


@fast_kernel
def on_screen(lens: Lens, seen_m: complex, height_m: float) -> complex:
    """The column and row of a point that is ahead of the camera."""
    scale = lens.focal / seen_m.real
    return complex(lens.centre - seen_m.imag * scale, lens.horizon + (lens.height_m - height_m) * scale)


@fast_kernel
def sea_nearness(lens: Lens, row: int) -> float:
    """Zero above the horizon."""
    return max(row + 0.5 - lens.horizon, 0.0) / (lens.height_m * lens.focal)


@fast_kernel
def wipe(canvas: Canvas, lens: Lens, strip: Strip) -> None:
    """The sea starts in the depth buffer, so that it hides whatever is under it."""
    for row in range(lens.height):
        start, nearness = row_start(lens.stride, row), sea_nearness(lens, row)
        for index in range(start + strip.left, start + strip.right, LANES):
            store(canvas.solids, index, 0)
            store(canvas.nearness, index, nearness)
            if nearness:
                store(canvas.foam, index, 0.0)
    for row in range((lens.height + 1) // 2):
        start = row_start(lens.stride // 2, row)
        for index in range(start + strip.left // 2, start + strip.right // 2, LANES):
            store(canvas.mirror, index, 0)
            store(canvas.mirror_nearness, index, 0.0)


@fast_kernel
def strip_of(lens: Lens, number: int, strips: int) -> Strip:
    """Strips meet at whole cache lines of the mirror, so that threads share none."""
    lines = (lens.width + 31) // 32
    return Strip(lines * number // strips * 32, min(lines * (number + 1) // strips * 32, lens.width))
