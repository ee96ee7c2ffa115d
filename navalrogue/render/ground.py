"""What the chart's cells look like: their smoothed relief, their biomes and their colours."""

import math

import numpy as np

from navalrogue.kernels.jit import entry, fast_kernel
from navalrogue.kernels.random import mix
from navalrogue.kernels.records import Array, dtype_of, for_kernels
from navalrogue.kernels.vectors import clamp, scaled
from navalrogue.render.canvas import Colours
from navalrogue.render.colour import OPAQUE, lerp, lit, mixed
from navalrogue.render.mesh import Kind
from navalrogue.state import Cell, World

SAND, ROCK = 0xF3D9A0, 0xA0999A
DEEP, SHALLOW = 0x0F5A9C, 0x2CC6BC

_CLEAR_LAYERS = 7.0  # the seabed shows through this much water
_TRUE_LAYERS = 3.5  # hills are drawn steeper above this, which is over the flight of shot


class Biome:
    """A preset on the Whittaker plane."""

    heat: float
    moisture: float
    light: int  # the ground is patched with two colours
    dark: int
    tree: Kind
    rarer_tree: Kind
    spacing: int  # the least cubes between trees


_PRESETS = [
    (0.38, 0.50, 0xA2CA5A, 0x66A44E, Kind.OAK, Kind.PINE, 2),  # forest
    (0.72, 0.72, 0x86C85C, 0x449A52, Kind.JUNGLE_TREE, Kind.OAK, 2),  # rainforest
    (0.97, 0.08, 0xE0CB88, 0xC9AE74, Kind.CACTUS, Kind.PALM, 4),  # desert
    (0.02, 0.12, 0x87807E, 0x67636C, Kind.DEAD_TREE, Kind.MAPLE, 3),  # ashland
]
BIOMES = for_kernels(np.array(_PRESETS, dtype_of(Biome)))


@fast_kernel
def chance(seed: int, a: int, b: int) -> float:
    """A fixed number from 0 to 1 for any three integers. Drawing has no other randomness."""
    return mix(seed * 0x632BE5 + a * 0x9E3779B1 + b * 0x85EBCA77) / 2**32


@fast_kernel
def noise(seed: int, place: complex) -> float:
    x, y = math.floor(place.real), math.floor(place.imag)
    east, north = place.real - x, place.imag - y
    south = lerp(chance(seed, x, y), chance(seed, x + 1, y), east)
    return float(lerp(south, lerp(chance(seed, x, y + 1), chance(seed, x + 1, y + 1), east), north))


@fast_kernel
def layers_at(world: World, cells: Array[Cell], row: int, column: int) -> int:
    """Above the sea: 1 or more on land. Beyond the chart is deep water."""
    terrain = world.rules.terrain
    if 0 <= row < terrain.size_cells and 0 <= column < terrain.size_cells:
        return int(cells[row, column].cubes) + 1 - terrain.water_height_cubes
    return -int(_CLEAR_LAYERS)


@fast_kernel
def _spline(offset: float) -> tuple[float, float, float]:
    return 0.5 * (1 - offset) * (1 - offset), 0.5 + offset * (1 - offset), 0.5 * offset * offset


@fast_kernel
def relief(world: World, cells: Array[Cell], point_m: complex) -> tuple[float, float]:
    """The layers above the sea, and the share of land, smoothed over the nine nearest cells."""
    place = scaled(point_m, 1 / world.rules.terrain.cell_m)
    column, row = math.floor(place.real), math.floor(place.imag)
    east, north = _spline(place.real - column), _spline(place.imag - row)
    layers = land = 0.0
    for up in range(3):
        for across in range(3):
            here = layers_at(world, cells, row + up - 1, column + across - 1)
            layers += east[across] * north[up] * here
            land += east[across] * north[up] * (here > 0)
    return layers, land


@fast_kernel
def steepened(layers: float) -> float:
    return layers + 0.8 * max(layers - _TRUE_LAYERS, 0.0)


@fast_kernel
def shallowness(layers: float) -> float:
    share = clamp(1 + (layers - 0.5) / _CLEAR_LAYERS, 0.0, 1.0)
    return share * share


@fast_kernel
def biome_at(world: World, point_m: complex, layers: float, blur: float) -> int:
    """The nearest preset to the heat, which falls to the north and uphill, and the moisture."""
    latitude = point_m.imag / (world.rules.terrain.size_cells * world.rules.terrain.cell_m)
    heat = 0.95 - 0.65 * latitude - 0.015 * layers + blur
    moisture = 0.08 + 0.9 * noise(world.level, scaled(point_m, 1 / 420)) + blur
    nearest, least = 0, 9.0
    for index in range(len(BIOMES)):
        gap = abs(heat - BIOMES[index].heat) + abs(moisture - BIOMES[index].moisture)
        if gap < least:
            nearest, least = index, gap
    return nearest


@fast_kernel
def ground_colour(world: World, point_m: complex, layers: float, biome: int, speckle: float) -> int:
    patches = noise(world.level + 1, scaled(point_m, 1 / 24))
    if layers < 1.5:
        return SAND
    if 0.6 * layers + 14 * noise(world.level + 2, scaled(point_m, 1 / 13)) + 4 * speckle > 17.5:
        return ROCK
    return mixed(BIOMES[biome].light, BIOMES[biome].dark, 0.55 * patches + 0.45 * speckle)


@entry
def paint_chart(worlds: Array[World], cells: Array[Cell], pixels: Colours) -> None:
    world, size = worlds[0], len(pixels)
    for row in range(size):
        for column in range(size):
            layers = layers_at(world, cells, row, column)
            colour = OPAQUE | mixed(DEEP, SHALLOW, shallowness(layers))
            if layers > 0:
                point_m = scaled(complex(column + 0.5, row + 0.5), world.rules.terrain.cell_m)
                ground = ground_colour(world, point_m, layers, biome_at(world, point_m, layers, 0.0), 0.5)
                rise = layers - layers_at(world, cells, row - 1, column - 1)
                colour = lit(ground, clamp(0.7 + 0.15 * rise, 0.0, 1.0), 1.0)
            pixels[size - 1 - row, column] = colour
