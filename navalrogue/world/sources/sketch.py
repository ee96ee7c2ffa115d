"""The coarse grid on which a source of terrain draws, and the tools that the sources share."""

import math
from typing import NamedTuple

import numpy as np

from navalrogue.kernels.jit import kernel
from navalrogue.kernels.vectors import clamp
from navalrogue.world.terrain import TABLE_ROWS, Floats, add_octave
from navalrogue.world.tiles import Bytes

SEA, LAND = 0, 1
LAYERS = 7


class Sketch(NamedTuple):
    """Square grids of tiles that span the map, with rows from the south. There are no more tiles than cells."""

    land: Bytes  # SEA or LAND
    steepness: Floats  # multiplies the slope of the land
    spare: Bytes
    layers: Floats  # [LAYERS, row, column] of working space
    tables: Floats  # for `add_octave`


@kernel
def sketch_floats(tiles: int) -> int:
    return (1 + LAYERS) * tiles * tiles + TABLE_ROWS * tiles


@kernel
def lay_out(bytes_: Bytes, floats: Floats, tiles: int) -> Sketch:
    """A sketch of even steepness, in two bytes a tile and `sketch_floats`."""
    area = tiles * tiles
    for place in range(area):
        floats[place] = 1
    return Sketch(
        bytes_[:area].reshape((tiles, tiles)),
        floats[:area].reshape((tiles, tiles)),
        bytes_[area : 2 * area].reshape((tiles, tiles)),
        floats[area : (1 + LAYERS) * area].reshape((LAYERS, tiles, tiles)),
        floats[(1 + LAYERS) * area : sketch_floats(tiles)].reshape((TABLE_ROWS, tiles)),
    )


@kernel
def fill(grid: Floats, value: float) -> None:
    for row in range(len(grid)):
        for column in range(grid.shape[1]):
            grid[row, column] = value


@kernel
def write_noise(grid: Floats, sketch: Sketch, seed: int, wavelength_tiles: float) -> None:
    """One octave of Perlin noise, within 0.71 of zero."""
    fill(grid, 0.0)
    add_octave(grid, sketch.tables, 0, seed, 1 / wavelength_tiles, 1.0)


@kernel
def _average(target: Floats, before: Floats, middle: Floats, after: Floats) -> None:
    for place in range(len(target)):
        target[place] = np.float32(0.25) * (before[place] + after[place]) + np.float32(0.5) * middle[place]


@kernel
def blur(grid: Floats, spare: Floats) -> None:
    """Weights of 1, 2, 1 along each axis."""
    last = len(grid) - 1
    source, target = grid.reshape(grid.size), spare.reshape(grid.size)
    _average(target[1 : grid.size - 1], source, source[1:], source[2:])
    for row in range(last + 1):
        spare[row, 0], spare[row, last] = grid[row, 0], grid[row, last]
    for row in range(last + 1):
        _average(grid[row], spare[row - 1 if row else 0], spare[row], spare[row + 1 if row < last else last])


@kernel
def span(middle: float, reach: float, tiles: int) -> tuple[int, int]:
    """The first, and one past the last, of the rows or columns whose centres are within reach of `middle`."""
    return int(clamp(middle - reach + 0.5, 0.0, tiles)), int(clamp(middle + reach + 0.5, 0.0, tiles))


@kernel
def dig(land: Bytes, centre: complex, radius: float) -> int:
    """Flood a disc, given in tiles, and count the tiles that were land."""
    dug = 0
    first_row, end_row = span(centre.imag, radius, len(land))
    for row in range(first_row, end_row):
        north = row + 0.5 - centre.imag
        column, end = span(centre.real, math.sqrt(max(radius * radius - north * north, 0.0)), len(land))
        while column < end:
            dug += int(land[row, column])
            land[row, column] = SEA
            column += 1
    return dug


@kernel
def flood_border(land: Bytes) -> None:
    last = len(land) - 1
    for place in range(last + 1):
        land[0, place] = land[last, place] = land[place, 0] = land[place, last] = SEA
