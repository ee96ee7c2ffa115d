"""Working space for drawing charts, and the heights of the hand-made charts that a batch may play."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from navalrogue.world.shore import SPARE_ROWS, shore_stride
from navalrogue.world.sources.sketch import sketch_floats
from navalrogue.world.terrain import CHUNK_ROWS, TABLE_ROWS, Floats
from navalrogue.world.tiles import Bytes


class Workshop(NamedTuple):
    floats: Floats
    bytes: Bytes
    sketch_floats: Floats
    sketch_bytes: Bytes
    shelf: NDArray[np.int64]  # for each hand-made chart, its key and where in `shelved` it starts
    shelved: Bytes


def make_workshops(count: int, size_cells: int, charts: Mapping[int, Bytes]) -> list[Workshop]:
    """They share the heights of `charts`, which are given by key."""
    starts = np.cumsum([0, *(heights.size for heights in charts.values())])
    shelf = np.array(list(zip(charts, starts[:-1].tolist(), strict=True)), np.int64).reshape(-1, 2)
    shelved = np.concatenate([np.zeros(0, np.uint8), *(heights.ravel() for heights in charts.values())])
    return [
        Workshop(
            np.zeros((CHUNK_ROWS + TABLE_ROWS) * size_cells, np.float32),
            np.zeros((2 * size_cells + SPARE_ROWS) * shore_stride(size_cells), np.uint8),
            np.empty(sketch_floats(size_cells), np.float32),
            np.empty(2 * size_cells * size_cells, np.uint8),
            shelf,
            shelved,
        )
        for _ in range(count)
    ]
