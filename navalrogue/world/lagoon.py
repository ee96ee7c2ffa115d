"""The boss's lagoon: a round basin cut into any terrain, whose lanes are barred until the keys are taken."""

import numpy as np
from numpy.typing import NDArray

from navalrogue.kernels.jit import expedition_kernel, kernel
from navalrogue.kernels.random import draw_between
from navalrogue.kernels.vectors import length
from navalrogue.state import Chart, World
from navalrogue.world.chart import cell_centre_m, nearest_index, width_m
from navalrogue.world.lanes import BARRED, OPEN, keep_largest_sea, lane_at, lane_centre_m, lane_stride, lane_width_m
from navalrogue.world.routes import forget_routes

_MOAT_LANES = 3  # of open water round the barrier
_BANK_CELLS = 8  # over which the land rises again
_BANK_CUBES = 1.5  # for each of those cells


@kernel
def _basin_m(world: World) -> float:
    return world.rules.expedition.keys.lagoon_m + _MOAT_LANES * lane_width_m(world)


@expedition_kernel
def dig_lagoon(world: World, heights: NDArray[np.uint8]) -> None:
    if not world.rules.expedition.keys.on:
        return
    terrain, margin_m = world.rules.terrain, min(_basin_m(world), width_m(world) / 2)
    east_m = draw_between(world.layout, margin_m, width_m(world) - margin_m)
    centre_m = complex(east_m, draw_between(world.layout, margin_m, width_m(world) - margin_m))
    world.expedition.lagoon_m, world.expedition.barred = centre_m, True
    reach, size = _basin_m(world) * world.cells_per_m + _BANK_CELLS, terrain.size_cells
    place = centre_m * world.cells_per_m
    for row in range(nearest_index(place.imag - reach, size), nearest_index(place.imag + reach, size) + 1):
        for column in range(nearest_index(place.real - reach, size), nearest_index(place.real + reach, size) + 1):
            beyond = (length(cell_centre_m(world, row, column) - centre_m) - _basin_m(world)) * world.cells_per_m
            if beyond < _BANK_CELLS:
                highest = terrain.water_height_cubes - 1 + _BANK_CUBES * max(beyond, -4.0)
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
