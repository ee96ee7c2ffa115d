"""A chart's soundings: all that play needs of a cell in one byte, laid out so that nearby cells are near in memory.

At sea a sounding is the squared distance in cells to the nearest land, up to FARTHEST_SQUARED. On land it is that
much plus the layers above the sea, up to MOST_LAYERS. They lie in strips 64 cells wide, made of tiles of 8 by 8: a
tile is one line of the processor's cache, and 64 tiles are a page.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from navalrogue.kernels.jit import kernel

Bytes = NDArray[np.uint8]

TILE_CELLS, STRIP_CELLS = 8, 64
REACH_CELLS = 11
FARTHEST_SQUARED = REACH_CELLS * REACH_CELLS
MOST_LAYERS = 255 - FARTHEST_SQUARED

_SHORE_SQUARED = np.pad(np.arange(FARTHEST_SQUARED + 1, dtype=np.uint8), (0, MOST_LAYERS))
SHORE_CELLS = np.sqrt(_SHORE_SQUARED, dtype=np.float32)  # the distance for each sounding


def tiles_shape(size_cells: int) -> tuple[int, int]:
    """Strips, and the soundings in each."""
    return -(-size_cells // STRIP_CELLS), -(-size_cells // TILE_CELLS) * TILE_CELLS * STRIP_CELLS


@kernel
def place_of(strip: Any, row: Any, column: Any) -> Any:
    """Of a cell in `flat(soundings)`. `strip` is their `shape[1]`. The row and the column may be many at once."""
    in_strip = (row & 0xFFF8) * 64 + ((column & 56) + (row & 7)) * 8 + (column & 7)
    return (column >> 6 & 0x3FF) * strip + in_strip


def shore_squared(soundings: Bytes, size_cells: int) -> Bytes:
    """The squared distance to land of each [row, column]."""
    return np.asarray(
        _SHORE_SQUARED[soundings.take(place_of(soundings.shape[1], *np.ogrid[:size_cells, :size_cells]))]
    )
