"""The distance from every cell to the shore: an exact Euclidean transform, capped so that it fits a byte."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from navalrogue.kernels.jit import kernel
from navalrogue.state import Chart

Bytes = NDArray[np.uint8]

REACH_CELLS = 11


@kernel
def _least(a: Any, b: Any) -> Any:
    return a if a < b else b


@kernel
def _lower_to(target: Bytes, source: Bytes, extra: int) -> None:
    for column in range(len(target)):
        target[column] = _least(target[column], np.uint8(source[column] + extra))


@kernel
def _gaps_north_south(gaps: Bytes, heights: Bytes, water_height: int) -> None:
    """Cells to the nearest land in the same column. Beyond the map is land."""
    size, water = len(heights), np.uint8(water_height)
    for row in range(size):
        open_gap = np.uint8(_least(_least(row + 1, size - row), REACH_CELLS))
        gap, columns = gaps[row], heights[row]
        for column in range(size):
            gap[column] = open_gap if columns[column] < water else np.uint8(0)
    for row in range(1, size):
        _lower_to(gaps[row], gaps[row - 1], 1)
    for row in range(size - 2, -1, -1):
        _lower_to(gaps[row], gaps[row + 1], 1)


@kernel
def write_cells(chart: Chart, heights: Bytes, gaps: Bytes, padded: Bytes, water_height: int) -> None:
    """Store `heights` with their distances. `gaps` and `padded` (a row and its margins) are working space."""
    size = len(heights)
    _gaps_north_south(gaps, heights, water_height)
    for column in range(len(padded)):
        padded[column] = 0
    squares = padded[REACH_CELLS:]
    for row in range(size):
        nearest, columns = gaps[row], heights[row]
        for column in range(size):
            nearest[column] = squares[column] = nearest[column] * nearest[column]
        for shift in range(1 - REACH_CELLS, REACH_CELLS):
            _lower_to(nearest, padded[REACH_CELLS + shift :], shift * shift)
        for column in range(size):
            cell = chart.cells[row, column]
            cell.cubes = columns[column]
            cell.shore_squared = nearest[column]
