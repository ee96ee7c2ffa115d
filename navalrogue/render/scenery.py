"""The land round the camera as small cubes, with its light, trees and shallows.

It is baked a tile at a time as tiles come into view, into a window that wraps round. So the cost depends on
neither the size of the chart nor the distance sailed.
"""

import math
from typing import Annotated

import numpy as np

from navalrogue.kernels.jit import fast_kernel
from navalrogue.kernels.records import Array, Complex64, Float32, Int32
from navalrogue.kernels.vectors import clamp, from_angle, length, scaled
from navalrogue.render.actors import shows_in
from navalrogue.render.canvas import Lens, Strip, seen_from
from navalrogue.render.colour import SHADOW_LENGTH, SUN, lit, mixed
from navalrogue.render.ground import (
    COVERS,
    CRAG,
    ROCK,
    Cover,
    chance,
    cover_at,
    ground_colour,
    is_beach,
    is_crag,
    layers_at,
    noise,
    relief,
    shallowness,
    steepened,
)
from navalrogue.render.mesh import Kind
from navalrogue.state import Cell, World

WINDOW = 1024  # cubes along each side
TILE = 32
BLOCK = 8  # rays pass over a block in one step if its peak is hidden
REACH_TILES = 14
REACH = (REACH_TILES - 1) * TILE  # cubes to the limit of vision
SURF_CUBES = 4  # the seabed knows the distance to a shore this near

_TILES = WINDOW // TILE
_CUBE_M = 10 / 3
_MAX_PROPS = 64  # on a tile; no more are planted
_TOWN_M = 48.0
_SPARE_TILES = 2  # baked in each frame though out of view, so that turning costs little
_RAISED, _LIT = 1, 2


class Column:
    height_m: Float32  # zero at sea
    crown_m: Float32  # with whatever grows on it
    shadow_m: Float32  # it is in shadow up to this height
    colour: Int32
    top: Int32  # the lit colour of its top


class Prop:
    kind: Int32
    position_m: Complex64
    up_m: Float32
    heading: Complex64
    scale: Float32


class Tile:
    x: int
    y: int
    progress: int  # 0, _RAISED or _LIT
    peak_m: float
    prop_count: int
    props: Annotated[Array[Prop], _MAX_PROPS]


class Scenery:
    cube_m: float
    layer_m: float
    tiles: Annotated[Array[Tile], _TILES**2]
    peaks_m: Annotated[Array[Float32], (WINDOW // BLOCK) ** 2]
    seabed: Annotated[
        Array[Annotated[int, np.uint32]], WINDOW**2
    ]  # shallowness, surf and shade as red, green, blue
    columns: Annotated[Array[Column], WINDOW**2]


@fast_kernel
def wrapped(x: int, y: int, side: int) -> int:
    return (y & side - 1) * side + (x & side - 1)


@fast_kernel
def tile_at(scenery: Scenery, x: int, y: int) -> Tile:
    """Its slot in the window, emptied if another tile was there."""
    tile = scenery.tiles[wrapped(x, y, _TILES)]
    if tile.x != x or tile.y != y:
        tile.x, tile.y, tile.progress, tile.prop_count = x, y, 0, 0
    return tile


@fast_kernel
def _centre_m(scenery: Scenery, x: int, y: int) -> complex:
    return scaled(complex(x + 0.5, y + 0.5), scenery.cube_m)


@fast_kernel
def _to_port_m(world: World, point_m: complex) -> float:
    nearest_m = 1e9
    for index in range(world.rules.ports.count):
        nearest_m = min(nearest_m, length(world.ports[index].position_m - point_m))
    return nearest_m


@fast_kernel
def _is_local_maximum(seed: int, x: int, y: int, radius: float) -> bool:
    own, reach = chance(seed, x, y), int(radius)
    for north in range(-reach, reach + 1):
        for east in range(-reach, reach + 1):
            if east * east + north * north <= radius * radius and chance(seed, x + east, y + north) > own:
                return False
    return True


@fast_kernel
def _what_stands(world: World, x: int, y: int, layers: int, cover: Cover, port_m: float, inland: bool) -> int:
    """The kind of model on a column, or -1."""
    luck = chance(world.level + 3, x, y)
    if port_m < _TOWN_M:
        if inland and port_m > 11 and y % 4 == 0 and (x + y // 4 * 2) % 4 == 0 and luck < 0.85:
            return Kind.HOUSE.value if luck < 0.62 else Kind.TOWNHOUSE.value
        return -1
    if is_beach(world, layers):
        return Kind.PALM.value if luck < 0.4 and _is_local_maximum(world.level, x, y, 2) else -1
    if luck > cover.wooded or not _is_local_maximum(world.level, x, y, cover.spacing):
        return -1
    return int(cover.rarest_tree if luck < 0.025 else cover.rarer_tree if luck < 0.22 else cover.tree)


@fast_kernel
def _plant(scenery: Scenery, tile: Tile, kind: int, x: int, y: int) -> None:
    column, prop = scenery.columns[wrapped(x, y, WINDOW)], tile.props[tile.prop_count]
    tile.prop_count += 1
    prop.kind, prop.position_m, prop.up_m = kind, _centre_m(scenery, x, y), column.height_m
    turns = chance(4, x, y)
    prop.heading = from_angle(math.tau * (turns if kind == Kind.PALM else math.floor(4 * turns) / 4))
    prop.scale = 0.8 + 0.4 * chance(5, x, y)
    column.crown_m += 6 * prop.scale


@fast_kernel
def _raise_column(world: World, cells: Array[Cell], scenery: Scenery, tile: Tile, x: int, y: int) -> float:
    """The coast keeps to the chart's cells, but for a cube off each corner."""
    point_m, column = _centre_m(scenery, x, y), scenery.columns[wrapped(x, y, WINDOW)]
    smooth, land = relief(world, cells, point_m)
    scenery.seabed[wrapped(x, y, WINDOW)] = int(255 * shallowness(smooth)) << 16
    column.height_m = column.crown_m = 0.0
    cell = scaled(point_m, 1 / world.rules.terrain.cell_m)
    if land < (0.3 if layers_at(world, cells, math.floor(cell.imag), math.floor(cell.real)) > 0 else 0.56):
        return 0.0
    port_m, speckle = _to_port_m(world, point_m), chance(world.level + 6, x, y)
    if land < 0.6 and is_crag(world, point_m):
        spire = 24 * max(land - 0.4, 0.0) * (0.55 + 0.7 * speckle)  # in layers; the middle of a cell is most land
        column.height_m = column.crown_m = (0.15 + 0.5 * speckle + spire) * scenery.layer_m
        column.colour = mixed(CRAG, ROCK, 0.6 * speckle)
        return float(column.height_m)
    rough = (noise(world.level + 7, scaled(point_m, 1 / 9)) - 0.5) * min(0.45 * smooth, 2.6)
    layers = max(int(min(steepened(smooth) + rough + 0.75, max(2.0, port_m / 7 - 3))), 1) if land > 0.8 else 1
    cover = cover_at(world, point_m, smooth, 0.06 * (speckle - 0.5))
    column.height_m = column.crown_m = (layers - 0.5) * scenery.layer_m
    column.colour = ground_colour(world, point_m, layers, cover, speckle)
    kind = _what_stands(world, x, y, layers, COVERS[cover], port_m, land > 0.9)
    if kind >= 0 and tile.prop_count < _MAX_PROPS:
        _plant(scenery, tile, kind, x, y)
    return float(column.crown_m)


@fast_kernel
def _raise(world: World, cells: Array[Cell], scenery: Scenery, tile: Tile) -> None:
    tile.progress, tile.prop_count, tile.peak_m = _RAISED, 0, 0.0
    for block in range((TILE // BLOCK) ** 2):
        west, south = tile.x * TILE + block * BLOCK % TILE, tile.y * TILE + block * BLOCK // TILE * BLOCK
        peak_m = 0.0
        for cube in range(BLOCK * BLOCK):
            x, y = west + cube % BLOCK, south + cube // BLOCK
            tile.peak_m = max(tile.peak_m, _raise_column(world, cells, scenery, tile, x, y))
            peak_m = max(peak_m, float(scenery.columns[wrapped(x, y, WINDOW)].height_m))
        scenery.peaks_m[wrapped(west // BLOCK, south // BLOCK, WINDOW // BLOCK)] = peak_m


@fast_kernel
def _shadow_m(scenery: Scenery, x: int, y: int, peak_m: float) -> float:
    shadow_m, fall_m = 0.0, scenery.cube_m / SHADOW_LENGTH
    for step in range(1, TILE):
        if peak_m - step * fall_m <= shadow_m:
            break
        sunward = wrapped(math.floor(x + 0.5 + step * SUN.real), math.floor(y + 0.5 + step * SUN.imag), WINDOW)
        shadow_m = max(shadow_m, scenery.columns[sunward].crown_m - step * fall_m)
    return shadow_m


@fast_kernel
def _to_shore(scenery: Scenery, x: int, y: int) -> float:
    """In cubes, up to SURF_CUBES."""
    nearest = SURF_CUBES * SURF_CUBES
    for north in range(1 - SURF_CUBES, SURF_CUBES):
        for east in range(1 - SURF_CUBES, SURF_CUBES):
            if scenery.columns[wrapped(x + east, y + north, WINDOW)].height_m > 0:
                nearest = min(nearest, east * east + north * north)
    return math.sqrt(nearest)


@fast_kernel
def _light_top(scenery: Scenery, x: int, y: int) -> None:
    column, walls = scenery.columns[wrapped(x, y, WINDOW)], 0
    for near in range(9):
        walls += scenery.columns[wrapped(x + near % 3 - 1, y + near // 3 - 1, WINDOW)].crown_m > column.height_m
    sunlight = clamp(0.95 - 0.4 * (column.shadow_m - column.height_m), 0.1, 0.95)
    column.top = lit(column.colour, sunlight, 0.98 + 0.05 * chance(8, x, y) - 0.02 * walls) & 0xFFFFFF


@fast_kernel
def _light_column(world: World, scenery: Scenery, x: int, y: int, peak_m: float) -> None:
    """The water beyond the chart's edge is darker."""
    index, point_m = wrapped(x, y, WINDOW), _centre_m(scenery, x, y)
    column, half_m = scenery.columns[index], world.rules.terrain.size_cells * world.rules.terrain.cell_m / 2
    column.shadow_m = _shadow_m(scenery, x, y, peak_m)
    beyond = (max(abs(point_m.real - half_m), abs(point_m.imag - half_m)) - half_m) / scenery.cube_m
    shore = float(SURF_CUBES)
    if column.height_m > 0:
        shore = 0.0
        _light_top(scenery, x, y)
    elif peak_m > 0 and scenery.seabed[index] >> 16 > 40:
        shore = _to_shore(scenery, x, y)
    shade = clamp(max(0.25 * column.shadow_m, 0.4 * beyond), 0.0, 1.0)
    scenery.seabed[index] = (
        scenery.seabed[index] & 0xFF0000 | int(255 - 255 * shore / SURF_CUBES) << 8 | int(255 * shade)
    )


@fast_kernel
def _light(world: World, cells: Array[Cell], scenery: Scenery, tile: Tile) -> None:
    peak_m = 0.0
    for near in range(9):
        neighbour = tile_at(scenery, tile.x + near % 3 - 1, tile.y + near // 3 - 1)
        if not neighbour.progress:
            _raise(world, cells, scenery, neighbour)
        peak_m = max(peak_m, neighbour.peak_m)
    for cube in range(TILE * TILE):
        _light_column(world, scenery, tile.x * TILE + cube % TILE, tile.y * TILE + cube // TILE, peak_m)
    tile.progress = _LIT


@fast_kernel
def tile_in_view(scenery: Scenery, lens: Lens, tile: Tile) -> bool:
    tile_m = TILE * scenery.cube_m
    seen_m = seen_from(lens, scaled(complex(tile.x + 0.5, tile.y + 0.5), tile_m))
    return shows_in(lens, Strip(0, lens.width), seen_m, 0.85 * tile_m)


def _within_reach() -> list[tuple[int, int]]:
    steps = range(-REACH_TILES, REACH_TILES + 1)
    around = [(x, y) for x in steps for y in steps if math.hypot(x, y) <= REACH_TILES + 0.5]
    return sorted(around, key=lambda step: math.hypot(*step))


TILES_AROUND = np.array(_within_reach())  # from the camera's, nearest first


@fast_kernel
def tile_around(scenery: Scenery, lens: Lens, rank: int) -> Tile:
    place = scaled(lens.position_m, 1 / (TILE * scenery.cube_m))
    return tile_at(
        scenery, math.floor(place.real) + TILES_AROUND[rank, 0], math.floor(place.imag) + TILES_AROUND[rank, 1]
    )


@fast_kernel
def bake_view(world: World, cells: Array[Cell], scenery: Scenery, lens: Lens) -> None:
    cell_m, spare = world.rules.terrain.cell_m, _SPARE_TILES
    scenery.cube_m, scenery.layer_m = cell_m / math.floor(cell_m / _CUBE_M + 0.51), world.rules.terrain.layer_m
    for rank in range(len(TILES_AROUND)):
        tile = tile_around(scenery, lens, rank)
        if tile.progress != _LIT and (spare > 0 or tile_in_view(scenery, lens, tile)):
            _light(world, cells, scenery, tile)
            spare -= 1
