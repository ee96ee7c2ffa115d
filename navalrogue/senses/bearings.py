"""Points a feature at a place."""

from typing import Any

from navalrogue.kernels.jit import kernel
from navalrogue.kernels.vectors import direction, length, relative
from navalrogue.state import Chart, Route, Ship, World
from navalrogue.world.routes import follow, route_length_m


@kernel
def point_at(bearing: Any, ship: Ship, point_m: complex) -> None:
    offset_m = relative(point_m - ship.position_m, ship.heading)
    towards = direction(offset_m)
    bearing.known, bearing.distance_m = 1.0, length(offset_m)
    bearing.ahead, bearing.port = towards.real, towards.imag


@kernel
def point_along(
    world: World, chart: Chart, ship: Ship, route: Route, goal_m: complex, to_port: bool, bearing: Any
) -> None:
    """Along the sea route, which it brings up to date."""
    follow(world, chart, route, ship.position_m, goal_m, to_port)
    point_at(bearing, ship, route.waypoint_m)
    bearing.distance_m = route_length_m(route, ship.position_m)
