"""The boss's lagoon: a round basin cut into any terrain, whose lanes are barred until the keys are taken."""

import numpy as np
from numpy.typing import NDArray

from navalrogue.kernels.jit import expedition_kernel, kernel
from navalrogue.kernels.random import draw_between, draw_direction
from navalrogue.kernels.vectors import clamp, direction, dot, length, scaled, turned
from navalrogue.state import Chart, World
from navalrogue.world.chart import nearest_index, width_m
from navalrogue.world.lanes import BARRED, OPEN, keep_largest_sea, lane_at, lane_centre_m, lane_stride, lane_width_m
from navalrogue.world.marks import is_near_mark, marked_boss_m, marked_player_m
from navalrogue.world.routes import forget_routes

_MOAT_LANES = 3  # of open water round the barrier
BANK_CELLS = 14  # beyond the basin, within which land may be cut back
_BAY_CELLS = 6.0  # of those, the most that are flooded
_BANK_CURVE = 0.2  # the bank rises a cube for each cell, and this many times their square
_DEPTH_CUBES = 6.0
_SITINGS = 200


@kernel
def basin_m(world: World) -> float:
    return world.rules.expedition.keys.lagoon_m + _MOAT_LANES * lane_width_m(world)


@kernel
def _land_within(world: World, heights: NDArray[np.uint8], centre_m: complex) -> int:
    """Among points in the basin, a quarter of its radius apart."""
    land, size = 0, len(heights)
    for north in range(-4, 5):
        for east in range(-4, 5):
            place = scaled(centre_m + scaled(complex(east, north), basin_m(world) / 4), world.cells_per_m)
            cubes = heights[nearest_index(place.imag, size), nearest_index(place.real, size)]
            land += int(east * east + north * north <= 16 and cubes >= world.rules.terrain.water_height_cubes)
    return land


@kernel
def _draw_centre_m(world: World) -> complex:
    """On a small map the moat gives way to the edge, which leaves room for the rest of the level."""
    barrier_m = world.rules.expedition.keys.lagoon_m
    margin_m = min(clamp(width_m(world) / 4, barrier_m, basin_m(world)), width_m(world) / 2)
    east_m = draw_between(world.layout, margin_m, width_m(world) - margin_m)
    return complex(east_m, draw_between(world.layout, margin_m, width_m(world) - margin_m))


@kernel
def _choose_centre_m(world: World, heights: NDArray[np.uint8]) -> complex:
    """On a hand-made chart: the boss's mark, or else a place clear of the marks that costs little of its land."""
    if marked_boss_m(world) != 0:
        return marked_boss_m(world)
    best_m, least, player_m = _draw_centre_m(world), 1 << 30, marked_player_m(world)
    for _ in range(_SITINGS if world.rules.source.chart_key else 0):
        centre_m = _draw_centre_m(world)
        fits = not is_near_mark(world, centre_m, basin_m(world) + BANK_CELLS * world.rules.terrain.cell_m)
        if fits and (player_m == 0 or length(player_m - centre_m) >= world.rules.boss.distance_m):
            land = _land_within(world, heights, centre_m)
            best_m, least = centre_m if land < least else best_m, min(land, least)
    return best_m


@kernel
def _bay_cells(bearing: complex, twist: complex) -> float:
    """How far the shore lies outside the basin, so that it is no circle."""
    squared = turned(bearing, bearing)
    third = turned(squared, bearing)
    return _BAY_CELLS * (2 + dot(third, twist) + dot(turned(turned(squared, squared), third), twist)) / 4


@expedition_kernel
def dig_lagoon(world: World, heights: NDArray[np.uint8]) -> None:
    if not world.rules.expedition.keys.on:
        return
    centre_m, twist = _choose_centre_m(world, heights), draw_direction(world.layout)
    world.expedition.lagoon_m, world.expedition.barred = centre_m, True
    radius, place, size = basin_m(world) * world.cells_per_m, scaled(centre_m, world.cells_per_m), len(heights)
    reach, shallows = radius + BANK_CELLS, world.rules.terrain.water_height_cubes - 1
    for row in range(nearest_index(place.imag - reach, size), nearest_index(place.imag + reach, size) + 1):
        for column in range(nearest_index(place.real - reach, size), nearest_index(place.real + reach, size) + 1):
            offset = complex(column + 0.5, row + 0.5) - place
            beyond = length(offset) - radius
            if beyond < BANK_CELLS and heights[row, column] > shallows - _DEPTH_CUBES:
                beyond -= _bay_cells(direction(offset), twist) if beyond > -_DEPTH_CUBES else 0.0
                highest = shallows + max(beyond + _BANK_CURVE * max(beyond, 0.0) ** 2, -_DEPTH_CUBES)
                heights[row, column] = min(int(heights[row, column]), max(int(highest), 1))


@expedition_kernel
def bar_lanes(world: World, chart: Chart) -> bool:
    """Those of the lagoon, and any that only it leads to. True if that fails, as it is not in the open sea."""
    if not world.expedition.barred:
        return False
    centre_m, stride = world.expedition.lagoon_m, lane_stride(world)
    if chart.lanes[lane_at(world, centre_m)] != OPEN:
        return True
    radius_m = world.rules.expedition.keys.lagoon_m + world.hull_radius_m + 0.75 * lane_width_m(world)
    corner_m = complex(radius_m, radius_m)
    first, last = lane_at(world, centre_m - corner_m), lane_at(world, centre_m + corner_m)
    for row_start in range(first, last + 1, stride):
        for lane in range(row_start, row_start + (last - first) % stride + 1):
            if chart.lanes[lane] == OPEN and length(lane_centre_m(world, lane) - centre_m) < radius_m:
                chart.lanes[lane] = BARRED
    return not keep_largest_sea(chart, stride, OPEN, BARRED)


@kernel
def unbar_lanes(world: World, chart: Chart) -> None:
    for lane in range(lane_stride(world) ** 2):
        chart.lanes[lane] = OPEN if chart.lanes[lane] == BARRED else chart.lanes[lane]
    forget_routes(chart)
