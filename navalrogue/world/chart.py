"""Questions about the coastline, which every seat knows."""

import math

from navalrogue.kernels.hints import apart, prefetch_item, rarely
from navalrogue.kernels.jit import kernel
from navalrogue.kernels.records import flat
from navalrogue.kernels.vectors import clamp, direction, length, scaled
from navalrogue.state import Chart, World
from navalrogue.world.tiles import FARTHEST_SQUARED, MOST_LAYERS, SHORE_CELLS, TILE_CELLS, place_of

_CAUTION_CELLS = 0.3  # a ray strides this far short of the shore's distance: it can clip only a cell's corner


@kernel
def width_m(world: World) -> float:
    return world.rules.terrain.size_cells * world.rules.terrain.cell_m


@kernel
def on_map(world: World, point_m: complex) -> bool:
    return 0 <= point_m.real < width_m(world) and 0 <= point_m.imag < width_m(world)


@kernel
def nearest_index(position: float, size: int) -> int:
    """The row or column at a position given in rows or columns, or the nearest that there is."""
    return int(clamp(position, 0.0, size - 1.0))


@kernel
def cell_at(world: World, point_m: complex) -> tuple[int, int]:
    """Its row and column."""
    size, place = world.rules.terrain.size_cells, scaled(point_m, world.cells_per_m)
    return nearest_index(place.imag, size), nearest_index(place.real, size)


@kernel
def sounding(chart: Chart, row: int, column: int) -> int:
    """A cell's byte, as `world.tiles` describes."""
    return int(flat(chart.shore)[place_of(chart.shore.shape[1], row, column)])


@kernel
def fetch_tiles(world: World, chart: Chart, point_m: complex, offsets: tuple[int, ...]) -> None:
    """Start to fetch those that lie so many cells east and north of a point."""
    row, column = int(point_m.imag * world.cells_per_m), int(point_m.real * world.cells_per_m)
    for north in offsets:
        for east in offsets:
            first_row, first_column = (row + north) & -TILE_CELLS, (column + east) & -TILE_CELLS
            prefetch_item(chart.shore, place_of(chart.shore.shape[1], first_row, first_column))


@kernel
def cell_centre_m(world: World, row: int, column: int) -> complex:
    return scaled(complex(column + 0.5, row + 0.5), world.rules.terrain.cell_m)


@kernel
def blocks_ships(world: World, chart: Chart, row: int, column: int) -> bool:
    """Land does, and so does everything beyond the map."""
    size = world.rules.terrain.size_cells
    return not (0 <= row < size and 0 <= column < size) or sounding(chart, row, column) > FARTHEST_SQUARED


@kernel
def land_height_m(world: World, chart: Chart, point_m: complex) -> float:
    """The top of the column above the sea, or zero."""
    row, column = cell_at(world, point_m)
    layers, terrain = sounding(chart, row, column) - FARTHEST_SQUARED, world.rules.terrain
    if rarely(layers == MOST_LAYERS):
        layers = int(chart.cells[row, column].cubes) + 1 - terrain.water_height_cubes
    return max(layers, 0) * terrain.layer_m


@kernel
def _cells_to_shore(chart: Chart, size: int, place: complex, counts_edge: bool) -> float:
    """`place` is in cells."""
    row, column = nearest_index(place.imag, size), nearest_index(place.real, size)
    to_land = float(SHORE_CELLS[sounding(chart, row, column)])
    if not counts_edge:
        return to_land
    return clamp(min(min(row, column) + 1, size - max(row, column)), 0.0, to_land)


@kernel
def shore_m(world: World, chart: Chart, point_m: complex) -> float:
    """From the centre of the point's cell to that of the nearest land or cell off the map, up to 11 cells."""
    terrain = world.rules.terrain
    return _cells_to_shore(chart, terrain.size_cells, scaled(point_m, world.cells_per_m), True) * terrain.cell_m


@kernel
def sea_room_m(world: World, chart: Chart, point_m: complex) -> float:
    """Neither land nor the map's edge is nearer to the point than this, wherever in its cell it lies."""
    return shore_m(world, chart, point_m) - math.sqrt(2.0) * world.rules.terrain.cell_m


@kernel
def land_free_m(world: World, chart: Chart, point_m: complex) -> float:
    """The same for land alone."""
    terrain, place = world.rules.terrain, scaled(point_m, world.cells_per_m)
    return (_cells_to_shore(chart, terrain.size_cells, place, False) - math.sqrt(2.0)) * terrain.cell_m


@kernel
def open_water_m(
    world: World, chart: Chart, start_m: complex, course: complex, limit_m: float, berth_m: float
) -> float:
    """How far, up to the limit, a ray runs before `shore_m` falls to `berth_m`."""
    size, per_m = world.rules.terrain.size_cells, world.cells_per_m
    start, berth, limit = scaled(start_m, per_m), berth_m * per_m, limit_m * per_m
    run = 0.0  # in cells
    while run < limit and run < 2 * size:
        spare = _cells_to_shore(chart, size, start + scaled(course, run), berth > 0) - berth
        if spare <= 0:
            return run * world.rules.terrain.cell_m
        run += (spare if spare > 1 else 1.0) - _CAUTION_CELLS
    return limit_m


@kernel
@apart
def view_m(world: World, chart: Chart, start_m: complex, end_m: complex) -> float:
    """How far land lets one see towards a point; infinite if the point is in view.

    Only what the open water round each end leaves need be traced.
    """
    skip_m = max(land_free_m(world, chart, start_m), 0.0)
    gap_m = length(end_m - start_m) - skip_m - max(land_free_m(world, chart, end_m), 0.0)
    if gap_m <= 0:
        return math.inf
    course = direction(end_m - start_m)
    run_m = open_water_m(world, chart, start_m + scaled(course, skip_m), course, gap_m, 0.0)
    return math.inf if run_m >= gap_m else skip_m + run_m


@kernel
def is_in_view(world: World, chart: Chart, start_m: complex, end_m: complex) -> bool:
    return view_m(world, chart, start_m, end_m) == math.inf


@kernel
def safe_berth_m(world: World) -> float:
    """The `shore_m` above which a hull passes clear."""
    return world.hull_radius_m + world.rules.terrain.cell_m / 2


@kernel
def can_sail_between(world: World, chart: Chart, start_m: complex, end_m: complex) -> bool:
    """Whether a straight course keeps a hull off the shore, once it is a hull's radius under way."""
    course, radius_m = direction(end_m - start_m), world.hull_radius_m
    limit_m = length(end_m - start_m) - 2 * radius_m
    bow_m = start_m + scaled(course, radius_m)
    return open_water_m(world, chart, bow_m, course, limit_m, safe_berth_m(world)) >= limit_m
