"""The distance from every cell to the shore: an exact Euclidean transform, capped so that it fits a byte."""

import numpy as np
from numpy.typing import NDArray

from navalrogue.kernels.jit import kernel
from navalrogue.kernels.vectors import lesser
from navalrogue.state import Chart

Bytes = NDArray[np.uint8]

REACH_CELLS = 11
_BAND_ROWS = 16
SPARE_ROWS = _BAND_ROWS + 2


@kernel
def _lower_to(target: Bytes, source: Bytes, extra: int) -> None:
    for column in range(len(target)):
        target[column] = lesser(target[column], np.uint8(source[column] + extra))


@kernel
def _square_gaps_north_south(gaps: Bytes, heights: Bytes, water_height: int) -> None:
    """Squared cells to the nearest land in the same column. The margin after each row is open sea."""
    size, water, reach = len(heights), np.uint8(water_height), np.uint8(REACH_CELLS)
    for row in range(size):
        gap, columns = gaps[row], heights[row]
        for column in range(len(gap)):
            gap[column] = reach
        for column in range(size):
            gap[column] = reach if columns[column] < water else np.uint8(0)
    for row in range(1, size):
        _lower_to(gaps[row], gaps[row - 1], 1)
    for row in range(size - 2, -1, -1):
        _lower_to(gaps[row], gaps[row + 1], 1)
    for row in range(size):
        gap = gaps[row]
        for column in range(len(gap)):
            gap[column] *= gap[column]


@kernel
def shore_stride(size: int) -> int:
    """A row with its margin, in whole vectors."""
    return (size + REACH_CELLS + 31) & ~31


@kernel
def write_cells(chart: Chart, heights: Bytes, space: Bytes, water_height: int) -> None:
    """Store `heights` with their distances. `space` is SPARE_ROWS more rows than theirs, of `shore_stride`."""
    size = len(heights)
    stride = shore_stride(size)
    gaps_end = (size + 2) * stride
    for place in range(stride):
        space[place] = space[gaps_end - stride + place] = REACH_CELLS * REACH_CELLS
    _square_gaps_north_south(space[stride : gaps_end - stride].reshape((size, stride)), heights, water_height)
    for first_row in range(0, size, _BAND_ROWS):
        rows = lesser(_BAND_ROWS, size - first_row)
        nearest = space[gaps_end : gaps_end + rows * stride]
        for place in range(len(nearest)):
            nearest[place] = REACH_CELLS * REACH_CELLS
        for shift in range(1 - REACH_CELLS, REACH_CELLS):
            _lower_to(nearest, space[(first_row + 1) * stride + shift :], shift * shift)
        for row in range(rows):
            columns, squares = heights[first_row + row], nearest[row * stride :]
            for column in range(size):
                cell = chart.cells[first_row + row, column]
                cell.cubes, cell.shore_squared = columns[column], squares[column]
