"""What the chart's cells look like: their smoothed relief, their biomes and their colours."""

import math

import numpy as np

from navalrogue.kernels.jit import entry, fast_kernel
from navalrogue.kernels.random import mix
from navalrogue.kernels.records import Array, dtype_of, for_kernels
from navalrogue.kernels.vectors import clamp, scaled, squared
from navalrogue.render.canvas import Colours
from navalrogue.render.colour import OPAQUE, lerp, lit, mixed
from navalrogue.render.mesh import Kind
from navalrogue.state import Cell, World
from navalrogue.world.climate import PRESETS, climate_at, region_at

SAND, ROCK, CRAG = 0xF3D9A0, 0xA0999A, 0x6C666E
DEEP, SHALLOW = 0x0F5A9C, 0x2CC6BC

_CLEAR_LAYERS = 7.0  # the seabed shows through this much water
_TRUE_LAYERS = 3.5  # hills are drawn steeper above this, which is over the flight of shot


class Cover:
    """What a biome's land is like."""

    light: int  # the ground is patched with two colours
    dark: int
    rock: int
    accent: int  # of one cube in many
    tree: Kind
    rarer_tree: Kind
    rarest_tree: Kind
    spacing: float  # the least cubes between trees
    wooded: float  # the share of those places that have one


_BY_THE_RULES = [  # in the order of `Biome`
    (0x6A6468, 0x3E3A42, 0x2E2A32, 0xFF6A24, Kind.DEAD_TREE, Kind.DEAD_TREE, Kind.DEAD_TREE, 3, 0.8),
    (0x86AC62, 0x4F8452, 0xA4A6B0, 0xC9C878, Kind.PINE, Kind.PINE, Kind.MAPLE, 2.3, 1.0),
    (0x62D24E, 0x1FA052, 0x4F8A62, 0xF0709A, Kind.JUNGLE_TREE, Kind.PALM, Kind.OAK, 2, 0.72),
    (0xF0C070, 0xDC9C54, 0xC4693E, 0xB5B060, Kind.CACTUS, Kind.CACTUS, Kind.DEAD_TREE, 4, 0.9),
]
_FOR_SHOW = [  # where the rules have no biomes
    (0xA2CA5A, 0x66A44E, ROCK, 0, Kind.OAK, Kind.PINE, Kind.MAPLE, 2, 0.62),
    (0x86C85C, 0x449A52, ROCK, 0, Kind.JUNGLE_TREE, Kind.OAK, Kind.MAPLE, 2, 0.62),
    (0xE0CB88, 0xC9AE74, ROCK, 0, Kind.CACTUS, Kind.PALM, Kind.MAPLE, 4, 0.62),
    (0x87807E, 0x67636C, ROCK, 0, Kind.DEAD_TREE, Kind.MAPLE, Kind.MAPLE, 3, 0.62),
]
_SHOWN_CLIMATES = np.array([0.38 + 0.5j, 0.72 + 0.72j, 0.97 + 0.08j, 0.02 + 0.12j])  # heat + moisture * 1j
COVERS = for_kernels(np.array(_BY_THE_RULES + _FOR_SHOW, dtype_of(Cover)))
_BORDER = (
    0.02  # a biome's colour fades out as its squared distance on the Whittaker plane exceeds the least by this
)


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
def cover_at(world: World, point_m: complex, layers: float, blur: float) -> int:
    """The nearest preset to the heat, which falls to the north and uphill, and the moisture."""
    if world.rules.expedition.biomes.on:
        return region_at(world, point_m, layers * world.rules.terrain.layer_m + 200 * blur)
    latitude = point_m.imag / (world.rules.terrain.size_cells * world.rules.terrain.cell_m)
    heat = 0.95 - 0.65 * latitude - 0.015 * layers + blur
    moisture = 0.08 + 0.9 * noise(world.level, scaled(point_m, 1 / 420)) + blur
    nearest, least = 0, 9.0
    for index in range(len(_SHOWN_CLIMATES)):
        gap = abs(heat - _SHOWN_CLIMATES[index].real) + abs(moisture - _SHOWN_CLIMATES[index].imag)
        if gap < least:
            nearest, least = index, gap
    return len(PRESETS) + nearest


@fast_kernel
def is_beach(world: World, layers: float) -> bool:
    biomes = world.rules.expedition.biomes
    return layers * world.rules.terrain.layer_m <= biomes.beach_m if biomes.on else layers < 1.5


@fast_kernel
def is_crag(world: World, point_m: complex) -> bool:
    """Whether the land there is a rock in the sea."""
    for rock in range(world.expedition.rock_count):
        if squared(world.expedition.rocks_m[rock] - point_m) < world.rules.terrain.cell_m**2:
            return True
    return False


@fast_kernel
def _colour_of(cover: Cover, rocky: bool, darkness: float) -> int:
    return int(cover.rock) if rocky else mixed(cover.light, cover.dark, darkness)


@fast_kernel
def _blended(climate: complex, nearest: int, rocky: bool, darkness: float) -> int:
    """The colours of biomes run into each other at their borders."""
    colour, total, least = 0, 0.0, squared(PRESETS[nearest] - climate)
    for biome in range(len(PRESETS)):
        weight = 1 - (squared(PRESETS[biome] - climate) - least) / _BORDER
        if weight > 0:
            total += weight
            colour = mixed(colour, _colour_of(COVERS[biome], rocky, darkness), weight / total)
    return colour


@fast_kernel
def ground_colour(world: World, point_m: complex, layers: float, cover: int, speckle: float) -> int:
    darkness = 0.55 * noise(world.level + 1, scaled(point_m, 1 / 24)) + 0.45 * speckle
    rocky = 0.6 * layers + 14 * noise(world.level + 2, scaled(point_m, 1 / 13)) + 4 * speckle > 17.5
    if not world.rules.expedition.biomes.on:
        return SAND if is_beach(world, layers) else _colour_of(COVERS[cover], rocky, darkness)
    if is_beach(world, layers):
        return mixed(SAND, COVERS[cover].light, 0.15)
    if speckle > 0.975:
        return int(COVERS[cover].accent)
    return _blended(climate_at(world, point_m, layers * world.rules.terrain.layer_m), cover, rocky, darkness)


@entry
def paint_chart(worlds: Array[World], cells: Array[Cell], pixels: Colours) -> None:
    world, size = worlds[0], len(pixels)
    for row in range(size):
        for column in range(size):
            layers = layers_at(world, cells, row, column)
            colour = OPAQUE | mixed(DEEP, SHALLOW, shallowness(layers))
            if layers > 0:
                point_m = scaled(complex(column + 0.5, row + 0.5), world.rules.terrain.cell_m)
                ground = ground_colour(world, point_m, layers, cover_at(world, point_m, layers, 0.0), 0.5)
                ground = CRAG if is_crag(world, point_m) else ground
                rise = layers - layers_at(world, cells, row - 1, column - 1)
                colour = lit(ground, clamp(0.7 + 0.15 * rise, 0.0, 1.0), 1.0)
            pixels[size - 1 - row, column] = colour
