"""Questions about the coastline, which every seat knows."""

import math

from navalrogue.kernels.jit import kernel
from navalrogue.kernels.vectors import direction, length, scaled
from navalrogue.state import Cell, Chart, World

_SHORTEST_STRIDE_CELLS = 0.4


@kernel
def width_m(world: World) -> float:
    return world.rules.terrain.size_cells * world.rules.terrain.cell_m


@kernel
def on_map(world: World, point_m: complex) -> bool:
    return 0 <= point_m.real < width_m(world) and 0 <= point_m.imag < width_m(world)


@kernel
def nearest_index(position: float, size: int) -> int:
    """The row or column at a position given in rows or columns, or the nearest that there is."""
    position = position if position > 0.0 else 0.0
    return int(position if position < size - 1.0 else size - 1.0)


@kernel
def cell_at(world: World, chart: Chart, point_m: complex) -> Cell:
    size, place = world.rules.terrain.size_cells, scaled(point_m, world.cells_per_m)
    return chart.cells[nearest_index(place.imag, size), nearest_index(place.real, size)]


@kernel
def cell_centre_m(world: World, row: int, column: int) -> complex:
    return scaled(complex(column + 0.5, row + 0.5), world.rules.terrain.cell_m)


@kernel
def blocks_ships(world: World, chart: Chart, row: int, column: int) -> bool:
    """Land does, and so does everything beyond the map."""
    size = world.rules.terrain.size_cells
    return not (0 <= row < size and 0 <= column < size) or chart.cells[row, column].shore_squared == 0


@kernel
def land_height_m(world: World, chart: Chart, point_m: complex) -> float:
    """The top of the column above the sea: zero or less where there is sea."""
    terrain = world.rules.terrain
    return (cell_at(world, chart, point_m).cubes + 1.0 - terrain.water_height_cubes) * terrain.layer_m


@kernel
def shore_m(world: World, chart: Chart, point_m: complex) -> float:
    """From the centre of the point's cell to that of the nearest land or edge cell, up to 11 cells."""
    return math.sqrt(float(cell_at(world, chart, point_m).shore_squared)) * world.rules.terrain.cell_m


@kernel
def sea_room_m(world: World, chart: Chart, point_m: complex) -> float:
    """No land is nearer to the point than this, wherever in their cells the two lie."""
    return shore_m(world, chart, point_m) - math.sqrt(2.0) * world.rules.terrain.cell_m


@kernel
def open_water_m(
    world: World, chart: Chart, start_m: complex, course: complex, limit_m: float, berth_m: float
) -> float:
    """How far, up to the limit, a ray runs before `shore_m` falls to `berth_m`."""
    cell_m = world.rules.terrain.cell_m
    run_m = 0.0
    while run_m < limit_m and run_m < 2 * width_m(world):
        spare_m = shore_m(world, chart, start_m + scaled(course, run_m)) - berth_m
        if spare_m <= 0:
            return run_m
        stride_m = spare_m - cell_m
        run_m += stride_m if stride_m > _SHORTEST_STRIDE_CELLS * cell_m else _SHORTEST_STRIDE_CELLS * cell_m
    return limit_m


@kernel
def is_open_between(world: World, chart: Chart, start_m: complex, end_m: complex, berth_m: float) -> bool:
    distance_m = length(end_m - start_m)
    return open_water_m(world, chart, start_m, direction(end_m - start_m), distance_m, berth_m) >= distance_m


@kernel
def can_sail_between(world: World, chart: Chart, start_m: complex, end_m: complex) -> bool:
    """Whether a straight course keeps a hull off the shore, once it is a hull's radius under way."""
    course, radius_m = direction(end_m - start_m), world.hull_radius_m
    limit_m = length(end_m - start_m) - 2 * radius_m
    berth_m = radius_m + world.rules.terrain.cell_m / 2
    return open_water_m(world, chart, start_m + scaled(course, radius_m), course, limit_m, berth_m) >= limit_m
