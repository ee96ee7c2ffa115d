"""Finds room on a chart, always in the one body of water that `mark_lanes` opened, and puts the ports there."""

from navalrogue.kernels.jit import expedition_kernel, kernel
from navalrogue.kernels.random import draw_below, draw_between
from navalrogue.kernels.vectors import scaled, squared
from navalrogue.state import Chart, Port, Ship, World
from navalrogue.world import marks
from navalrogue.world.chart import blocks_ships, cell_centre_m, is_in_view, on_map, sea_room_m, width_m
from navalrogue.world.lanes import OPEN, lane_at

DRAWS = 2000
ESCORT_RADII = 6  # an escort lies this many hull radii from the flagship


@kernel
def draw_cell(world: World) -> tuple[int, int]:
    size = world.rules.terrain.size_cells
    return draw_below(world.layout, size), draw_below(world.layout, size)


@kernel
def spawn_weight(world: World, point_m: complex) -> float:
    """1 - (d/R)^2, with d from the centre of the map and R half its diagonal."""
    centre_m = complex(width_m(world) / 2, width_m(world) / 2)
    return 1 - squared(point_m - centre_m) / squared(centre_m)


@kernel
def draw_spawn_m(world: World) -> complex:
    while True:
        row, column = draw_cell(world)
        point_m = cell_centre_m(world, row, column)
        if draw_between(world.layout, 0.0, 1.0) < spawn_weight(world, point_m):
            return point_m


@kernel
def _seaward(world: World, chart: Chart, row: int, column: int) -> complex:
    """The direction of a sea cell beside a coast cell; zero for any other cell."""
    facing = 0j
    if blocks_ships(world, chart, row, column):
        side = draw_below(world.layout, 4)
        north, east = (0, 1, 0, -1)[side], (1, 0, -1, 0)[side]
        if not blocks_ships(world, chart, row + north, column + east):
            facing = complex(east, north)
    return facing


@kernel
def lay_port(world: World, chart: Chart, port: Port, row: int, column: int) -> bool:
    """On a coast cell, the way that it already faces. False if it has no berth there."""
    port.position_m = cell_centre_m(world, row, column)
    shore_m = port.position_m + scaled(port.facing, world.rules.terrain.cell_m)
    port.berth_m = shore_m + scaled(port.facing, 3 * world.hull_radius_m)
    return has_room(world, chart, port.berth_m) and is_in_view(world, chart, shore_m, port.berth_m)


@expedition_kernel
def _place_marked_port(world: World, chart: Chart, index: int) -> bool:
    place = scaled(world.rules.source.marks.ports_m[index], world.cells_per_m)
    port, row, column = world.ports[index], int(place.imag), int(place.real)
    port.facing = world.rules.source.marks.facings[index]
    return blocks_ships(world, chart, row, column) and lay_port(world, chart, port, row, column)


@kernel
def _place_port(world: World, chart: Chart, index: int) -> bool:
    rules, port = world.rules, world.ports[index]
    if index < marks.marked_ports(world):
        return _place_marked_port(world, chart, index)
    for _ in range(10 * DRAWS):
        row, column = draw_cell(world)
        port.facing = _seaward(world, chart, row, column)
        if port.facing == 0:
            continue
        fits = lay_port(world, chart, port, row, column)
        for other in range(index):
            fits &= are_apart(world.ports[other].position_m, port.position_m, rules.ports.spacing_m)
        if fits:
            return True
    return False


@kernel
def place_ports(world: World, chart: Chart) -> bool:
    for index in range(world.rules.ports.count):  # noqa: SIM110
        if not _place_port(world, chart, index):
            return False
    return True


@kernel
def are_apart(a_m: complex, b_m: complex, distance_m: float) -> bool:
    return squared(a_m - b_m) >= distance_m * distance_m


@kernel
def has_room(world: World, chart: Chart, point_m: complex) -> bool:
    in_lane = on_map(world, point_m) and chart.lanes[lane_at(world, point_m)] == OPEN
    return in_lane and sea_room_m(world, chart, point_m) > world.hull_radius_m


@kernel
def is_free(world: World, chart: Chart, point_m: complex, placed: int, spacing_m: float) -> bool:
    """Whether a ship fits, well away from the first `placed` ships."""
    free = has_room(world, chart, point_m)
    for index in range(placed):
        free &= are_apart(world.ships[index].position_m, point_m, max(spacing_m, 3 * world.hull_radius_m))
    return free


@kernel
def put(ship: Ship, position_m: complex, heading: complex) -> None:
    ship.position_m = ship.home_m = position_m
    ship.heading = heading
