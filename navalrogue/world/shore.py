"""The distance from every cell to the shore: an exact Euclidean transform, capped so that it fits a byte."""

import numpy as np

from navalrogue.kernels.jit import entry, kernel
from navalrogue.kernels.records import flat
from navalrogue.kernels.vectors import lesser
from navalrogue.state import Chart
from navalrogue.world.tiles import FARTHEST_SQUARED, MOST_LAYERS, REACH_CELLS, TILE_CELLS, Bytes, place_of

_BAND_ROWS = 16
SPARE_ROWS = _BAND_ROWS + 2


@kernel
def _lower_to(target: Bytes, source: Bytes) -> None:
    for column in range(len(target)):
        target[column] = lesser(target[column], np.uint8(source[column] + 1))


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
        _lower_to(gaps[row], gaps[row - 1])
    for row in range(size - 2, -1, -1):
        _lower_to(gaps[row], gaps[row + 1])
    for row in range(size):
        gap = gaps[row]
        for column in range(len(gap)):
            gap[column] *= gap[column]


@kernel
def _sweep_east_west(nearest: Bytes, gaps: Bytes) -> None:
    """`gaps` starts REACH_CELLS before the first place."""
    for place in range(len(nearest)):
        least = gaps[place + REACH_CELLS]
        for shift in range(1, REACH_CELLS):
            either = lesser(gaps[place + REACH_CELLS - shift], gaps[place + REACH_CELLS + shift])
            least = lesser(least, np.uint8(either + shift * shift))
        nearest[place] = least


@kernel
def shore_stride(size: int) -> int:
    """A row with its margin, in whole vectors."""
    return (size + REACH_CELLS + 31) & ~31


@kernel
def _write_row(chart: Chart, row: int, heights: Bytes, squares: Bytes, water_height: int) -> None:
    water, most = np.uint8(water_height), np.uint8(MOST_LAYERS - 1)
    for column in range(len(heights)):
        chart.cells[row, column].cubes = heights[column]
    for column in range(len(heights)):
        above = np.uint8(heights[column] - lesser(heights[column], water))
        squares[column] = squares[column] or np.uint8(lesser(above, most) + FARTHEST_SQUARED + 1)
    runs, tiles = squares.view(np.uint64), flat(chart.shore).view(np.uint64)  # of a tile's eight cells in a row
    for run in range((len(heights) + TILE_CELLS - 1) // TILE_CELLS):
        tiles[place_of(chart.shore.shape[1], row, run * TILE_CELLS) >> 3] = runs[run]


@kernel
def write_cells(chart: Chart, heights: Bytes, space: Bytes, water_height: int) -> None:
    """Store `heights` with their distances. `space` is SPARE_ROWS more rows than theirs, of `shore_stride`."""
    size = len(heights)
    stride = shore_stride(size)
    gaps_end = (size + 2) * stride
    for place in range(stride):
        space[place] = space[gaps_end - stride + place] = FARTHEST_SQUARED
    _square_gaps_north_south(space[stride : gaps_end - stride].reshape((size, stride)), heights, water_height)
    for first_row in range(0, size, _BAND_ROWS):
        rows = lesser(_BAND_ROWS, size - first_row)
        nearest = space[gaps_end : gaps_end + rows * stride]
        _sweep_east_west(nearest, space[(first_row + 1) * stride - REACH_CELLS :])
        for row in range(rows):
            _write_row(
                chart,
                first_row + row,
                heights[first_row + row],
                nearest[row * stride : (row + 1) * stride],
                water_height,
            )


@entry
def lay_chart(chart: Chart, heights: Bytes, space: Bytes, water_height: int) -> None:
    """`write_cells` for Python."""
    write_cells(chart, heights, space, water_height)
