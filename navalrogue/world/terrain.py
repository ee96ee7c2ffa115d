"""Terrain: Perlin noise less a falloff, as columns of cubes.

Noise is a function of a cell's place on the whole map, so chunks (bands of rows) join without seams. Inner
loops run along a row of float32, which lets them vectorise.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from navalrogue.kernels.jit import kernel
from navalrogue.kernels.random import mix
from navalrogue.settings import Terrain

Floats = NDArray[np.float32]

CHUNK_ROWS = 64
TABLE_ROWS = 8  # rows of working space that `fill_chunk` needs besides the chunk itself

_GRADIENTS = np.exp(2j * np.pi * (np.arange(16) + 0.5) / 16).round(6)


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
def _blend_lattice_row(
    values: Floats, slopes: Floats, xs: Floats, fades: Floats, seed: int, lattice_y: int
) -> None:
    """Noise along one lattice row, and the rate at which that row's gradients raise it northwards."""
    column, size = 0, len(xs)
    while column < size:
        lattice_x = int(xs[column])
        west, east = gradient(seed, lattice_x, lattice_y), gradient(seed, lattice_x + 1, lattice_y)
        while column < size and xs[column] < lattice_x + 1:
            x, weight = xs[column] - lattice_x, fades[column]
            values[column] = west.real * x + weight * (east.real * (x - 1) - west.real * x)
            slopes[column] = west.imag + weight * (east.imag - west.imag)
            column += 1


@kernel
def _add_row(noise: Floats, values: Floats, slopes: Floats, weight: float, rise: float) -> None:
    value_weight, slope_weight = np.float32(weight), np.float32(weight * rise)
    for column in range(len(noise)):
        noise[column] += value_weight * values[column] + slope_weight * slopes[column]


@kernel
def add_octave(
    chunk: Floats, tables: Floats, first_row: int, seed: int, frequency: float, amplitude: float
) -> None:
    origin = lattice_origin(seed)
    xs, fades = tables[4], tables[5]
    for column in range(len(xs)):
        xs[column] = origin.real + column * frequency
        fades[column] = fade(xs[column] - int(xs[column]))
    blended = -1  # the northernmost lattice row in the tables; even and odd rows take turns
    for row in range(len(chunk)):
        y = origin.imag + (first_row + row) * frequency
        north_weight = fade(y - int(y))
        for lattice_y in range(int(y), int(y) + 2):
            values, slopes = tables[lattice_y & 1], tables[2 + (lattice_y & 1)]
            if lattice_y > blended:
                _blend_lattice_row(values, slopes, xs, fades, seed, lattice_y)
                blended = lattice_y
            weight = north_weight if lattice_y > y else 1 - north_weight
            _add_row(chunk[row], values, slopes, amplitude * weight, y - lattice_y)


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
    tables, falls = floats[CHUNK_ROWS:], floats[CHUNK_ROWS + TABLE_ROWS - 1]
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
