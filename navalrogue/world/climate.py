"""Biomes. Heat comes from latitude and height, and moisture from noise; the nearest preset on that plane wins."""

import numpy as np
from numpy.typing import NDArray

from navalrogue.kernels.jit import entry, kernel
from navalrogue.kernels.records import Array
from navalrogue.kernels.vectors import dot, scaled, squared
from navalrogue.settings.content import Biome
from navalrogue.state import Chart, World
from navalrogue.world.chart import cell_at, cell_centre_m, land_height_m, sounding, width_m
from navalrogue.world.terrain import fade, gradient, lattice_origin
from navalrogue.world.tiles import SHORE_CELLS

# Heat + moisture * 1j, in the order of `Biome`: the Whittaker plane's four corners.
PRESETS = np.array([0.25 + 0.25j, 0.3 + 0.75j, 0.75 + 0.75j, 0.7 + 0.25j])

_BEACH_CELLS, _OCEAN_CELLS = 4.5, 10.5  # from the shore


@kernel
def _noise(seed: int, place: complex) -> float:
    """Perlin noise at one point."""
    place += lattice_origin(seed)
    west, south, total = int(place.real), int(place.imag), 0.0
    for corner in range(4):
        x, y = west + (corner & 1), south + (corner >> 1)
        offset = place - complex(x, y)
        total += fade(1 - abs(offset.real)) * fade(1 - abs(offset.imag)) * dot(gradient(seed, x, y), offset)
    return total


@kernel
def climate_at(world: World, point_m: complex, height_m: float) -> complex:
    """Heat + moisture * 1j, each from about 0 to 1, at a point on the map."""
    biomes, place = world.rules.expedition.biomes, scaled(point_m, 1 / width_m(world))
    moisture = 0.5 + _noise(world.expedition.climate_key, scaled(place, biomes.moisture_cycles))
    return complex(1 - place.imag - biomes.chill_per_m * height_m, moisture)


@kernel
def region_at(world: World, point_m: complex, height_m: float) -> int:
    """One of the first four biomes; the ocean if there are none."""
    if not world.rules.expedition.biomes.on:
        return Biome.OCEAN.value
    climate, nearest = climate_at(world, point_m, height_m), 0
    for biome in range(1, len(PRESETS)):
        nearest = biome if squared(PRESETS[biome] - climate) < squared(PRESETS[nearest] - climate) else nearest
    return nearest


@kernel
def biome_at(world: World, chart: Chart, point_m: complex) -> int:
    """Of the ground there."""
    height_m = land_height_m(world, chart, point_m)
    if height_m <= world.rules.expedition.biomes.beach_m:
        return Biome.BEACH.value if height_m > 0 else Biome.OCEAN.value
    return region_at(world, point_m, height_m)


@kernel
def waters_at(world: World, chart: Chart, point_m: complex) -> int:
    """The biome whose ships sail at a point of the sea: the beach's close in, and the ocean's far from land."""
    row, column = cell_at(world, point_m)
    cells = SHORE_CELLS[sounding(chart, row, column)]
    if cells > _OCEAN_CELLS or not world.rules.expedition.biomes.on:
        return Biome.OCEAN.value
    return Biome.BEACH.value if cells < _BEACH_CELLS else region_at(world, point_m, 0.0)


@entry
def map_biomes(worlds: Array[World], chart: Chart, biomes: NDArray[np.uint8]) -> None:
    """Write `biome_at` for each cell of the first world."""
    for row in range(len(biomes)):
        for column in range(len(biomes)):
            biomes[row, column] = biome_at(worlds[0], chart, cell_centre_m(worlds[0], row, column))
