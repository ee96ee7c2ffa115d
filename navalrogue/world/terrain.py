"""Terrain: Perlin noise less a falloff, as columns of cubes.

Noise is a function of a cell's place on the whole map, so chunks (bands of rows) join without seams. Inner
loops run along a row of float32, which lets them vectorise.
"""

import math
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from navalrogue.kernels.jit import kernel
from navalrogue.kernels.random import mix
from navalrogue.kernels.records import Array, Float32, dtype_of, spare
from navalrogue.settings import Terrain

Floats = NDArray[np.float32]

CHUNK_ROWS = 64
# Rows of working space besides the chunk: two of values, two of slopes, these, and one that is the caller's own.
_XS, _FADES, _ENDS, SPARE_ROW = 4, 5, 6, 7
TABLE_ROWS = 8

_GRADIENTS = np.exp(2j * np.pi * (np.arange(16) + 0.5) / 16).round(6)
_GROUP = 8


class _Columns:
    """A group of them, worked out side by side."""

    values: Annotated[Array[Float32], _GROUP]
    slopes: Annotated[Array[Float32], _GROUP]


_GROUP_RECORD = dtype_of(_Columns)


@kernel
def fade(t: float) -> float:
    return t * t * t * (t * (6 * t - 15) + 10)


@kernel
def falloff(v: float, a: float, b: float) -> float:
    """0 at the centre of the map (v = 0) and 1 at its edge (v = 1)."""
    return 1 / (1 + math.pow((b - b * v) / v, a)) if v else 0.0  # v^a / (v^a + (b - bv)^a)


@kernel
def cubes(noise: Any, fall: Any, max_height: Any) -> Any:
    """A column's height, from float32 arguments."""
    height = (noise + np.float32(1)) * np.float32(0.5) - fall
    height = height if height > np.float32(0) else np.float32(0)
    height = height if height < np.float32(1) else np.float32(1)
    return np.int32(height * max_height + np.float32(1.5))


@kernel
def gradient(seed: int, lattice_x: int, lattice_y: int) -> complex:
    return complex(_GRADIENTS[mix(seed + lattice_x * 0x9E3779B1 + lattice_y * 0x85EBCA77) & 15])


@kernel
def lattice_origin(seed: int) -> complex:
    """Each octave's lattice is shifted: Perlin noise is zero on lattice points, which would line up."""
    return complex(mix(seed + 1) & 1023, mix(seed + 2) & 1023) * (1 / 1024)


@kernel
def _blend(west: complex, east: complex, x: float, weight: float) -> tuple[float, float]:
    """The noise between two lattice points of a row, and the rate at which they raise it northwards."""
    return west.real * x + weight * (east.real * (x - 1) - west.real * x), west.imag + weight * (
        east.imag - west.imag
    )


@kernel
def _blend_lattice_row(tables: Floats, seed: int, lattice_y: int) -> None:
    """A group of columns may reach into the next lattice cell, which then writes over that part."""
    values, slopes, xs, fades = tables[lattice_y & 1], tables[2 + (lattice_y & 1)], tables[_XS], tables[_FADES]
    first, size, group = 0, len(xs), spare(_GROUP_RECORD)
    for cell in range(size):
        lattice_x, end = int(xs[first]), int(tables[_ENDS, cell])
        west, east = gradient(seed, lattice_x, lattice_y), gradient(seed, lattice_x + 1, lattice_y)
        while first < end and first + _GROUP <= size:
            for place in range(_GROUP):
                x, weight = xs[first + place] - lattice_x, fades[first + place]
                group.values[place], group.slopes[place] = _blend(west, east, x, weight)
            for place in range(_GROUP):
                values[first + place] = group.values[place]
            for place in range(_GROUP):
                slopes[first + place] = group.slopes[place]
            first += _GROUP
        for column in range(first, end):
            values[column], slopes[column] = _blend(west, east, xs[column] - lattice_x, fades[column])
        first = end
        if end == size:
            break


@kernel
def _measure_columns(tables: Floats, origin: float, frequency: float) -> None:
    """Where each column lies on the lattice, and the column at which each lattice cell ends."""
    xs, fades, cell = tables[_XS], tables[_FADES], 0
    for column in range(len(xs)):
        xs[column] = origin + column * frequency
    for column in range(len(xs)):
        fades[column] = fade(xs[column] - np.float64(np.int32(xs[column])))
    for column in range(1, len(xs)):
        tables[_ENDS, cell] = column
        cell += np.int32(xs[column]) != np.int32(xs[column - 1])
    tables[_ENDS, cell] = len(xs)


@kernel
def _add_row(noise: Floats, tables: Floats, y: float, amplitude: float) -> None:
    """From the lattice rows to its south and north."""
    south, north_weight = int(y), fade(y - int(y))
    south_values, south_slopes = tables[south & 1], tables[2 + (south & 1)]
    north_values, north_slopes = tables[1 - (south & 1)], tables[3 - (south & 1)]
    below, above = amplitude * (1 - north_weight), amplitude * north_weight
    weights = (
        np.float32(below),
        np.float32(below * (y - south)),
        np.float32(above),
        np.float32(above * (y - (south + 1))),
    )
    for column in range(len(noise)):
        from_south = weights[0] * south_values[column] + weights[1] * south_slopes[column]
        from_north = weights[2] * north_values[column] + weights[3] * north_slopes[column]
        noise[column] = noise[column] + from_south + from_north


@kernel
def add_octave(
    chunk: Floats, tables: Floats, first_row: int, seed: int, frequency: float, amplitude: float
) -> None:
    origin = lattice_origin(seed)
    _measure_columns(tables, origin.real, frequency)
    blended = -1  # the northernmost lattice row in the tables; even and odd rows take turns
    for row in range(len(chunk)):
        y = origin.imag + (first_row + row) * frequency
        for lattice_y in range(max(int(y), blended + 1), int(y) + 2):
            _blend_lattice_row(tables, seed, lattice_y)
            blended = lattice_y
        _add_row(chunk[row], tables, y, amplitude)


@kernel
def fill_chunk(chunk: Floats, tables: Floats, first_row: int, seed: int, terrain: Terrain) -> None:
    """The sum of the octaves, with amplitudes that add up to 1."""
    for row in range(len(chunk)):
        for column in range(chunk.shape[1]):
            chunk[row, column] = 0
    total = 0.0
    for octave in range(terrain.octaves):
        total += math.pow(terrain.persistence, float(octave))
    frequency, amplitude = terrain.frequency, 1 / total
    for octave in range(terrain.octaves):
        add_octave(chunk, tables, first_row, mix(mix(seed + octave) + (seed >> 32)), frequency, amplitude)
        frequency *= terrain.lacunarity
        amplitude *= terrain.persistence


@kernel
def raise_terrain(heights: NDArray[np.uint8], floats: Floats, seed: int, terrain: Terrain) -> None:
    """Fill `heights` with cubes. `floats` is working space of CHUNK_ROWS + TABLE_ROWS rows as wide as it."""
    size = terrain.size_cells
    tables, falls = floats[CHUNK_ROWS:], floats[CHUNK_ROWS + SPARE_ROW]
    for column in range(size):
        falls[column] = falloff(abs(2 * column / size - 1), terrain.falloff_a, terrain.falloff_b)
    max_height = np.float32(terrain.max_height_cubes)
    for first_row in range(0, size, CHUNK_ROWS):
        chunk = floats[: CHUNK_ROWS if first_row + CHUNK_ROWS < size else size - first_row]
        fill_chunk(chunk, tables, first_row, seed, terrain)
        for row in range(len(chunk)):
            noise, columns, row_fall = chunk[row], heights[first_row + row], falls[first_row + row]
            for column in range(size):
                # The falloff rises with v, so that of the larger coordinate is the larger falloff.
                fall = falls[column] if falls[column] > row_fall else row_fall
                columns[column] = cubes(noise[column], fall, max_height)
