"""Working space for drawing charts."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from navalrogue.world.shore import SPARE_ROWS, shore_stride
from navalrogue.world.terrain import CHUNK_ROWS, TABLE_ROWS


class Workshop(NamedTuple):
    floats: NDArray[np.float32]
    bytes: NDArray[np.uint8]


def make_workshop(size_cells: int) -> Workshop:
    floats = np.zeros((CHUNK_ROWS + TABLE_ROWS) * size_cells, np.float32)
    return Workshop(floats, np.zeros((2 * size_cells + SPARE_ROWS) * shore_stride(size_cells), np.uint8))
