"""Leaves that sail somewhere. They run until they arrive, and fail if the place is not known."""

from navalrogue.ai.catalogue import leaf
from navalrogue.ai.controls import tick_after
from navalrogue.ai.pathfinding import plan_path
from navalrogue.ai.steering import make_way
from navalrogue.ai.table import RUNNING, SUCCESS, Mark, Status
from navalrogue.kernels.jit import kernel
from navalrogue.kernels.random import mix
from navalrogue.kernels.vectors import direction, from_angle, length, scaled
from navalrogue.state import PATH_POINTS, TICKS_PER_S, Chart, Ship, World
from navalrogue.world.chart import can_sail_between, open_water_m
from navalrogue.world.lanes import lane_width_m

_REPLAN_S = 12.0
_DIRECT_M = 300.0  # nearer than this, a clear straight course beats any bend for the wind
_LEG_S = 25.0


@leaf("SteerTo")
def steer_to(world: World, chart: Chart, ship: Ship, point: complex, within_m: float = 15.0) -> Status:
    """Sails straight for the point, sheering off from land and ships ahead."""
    offset_m = point - ship.position_m
    if length(offset_m) <= within_m:
        return SUCCESS
    make_way(world, chart, ship, direction(offset_m), length(offset_m))
    return RUNNING


@kernel
def _keep_path(world: World, chart: Chart, ship: Ship, goal_m: complex) -> None:
    """Plan again when the goal has moved, the plan is old or used up, or a straight course has closed."""
    mind, here_m = ship.mind, ship.position_m
    moved = length(goal_m - mind.path_goal_m) > 2 * lane_width_m(world)
    if not (moved or world.tick >= mind.path_tick or mind.path_next == PATH_POINTS):
        return
    mind.path_goal_m = goal_m
    if length(goal_m - here_m) < _DIRECT_M and can_sail_between(world, chart, here_m, goal_m):
        mind.path_length, mind.path_next, mind.path_tick = 0, 0, world.tick + TICKS_PER_S
    else:
        plan_path(world, chart, ship, goal_m)
        mind.path_tick = tick_after(world.tick, _REPLAN_S)


@kernel
def _next_waypoint_m(world: World, chart: Chart, ship: Ship, goal_m: complex) -> complex:
    """Pass over a waypoint once it is reached, or once it is near and the one after is in the clear."""
    mind, here_m = ship.mind, ship.position_m
    if mind.path_next < mind.path_length:
        after_m = complex(mind.path_m[mind.path_next + 1]) if mind.path_next + 1 < mind.path_length else goal_m
        lanes_off = length(mind.path_m[mind.path_next] - here_m) / lane_width_m(world)
        mind.path_next += lanes_off < 0.7 or (lanes_off < 4 and can_sail_between(world, chart, here_m, after_m))
    return complex(mind.path_m[mind.path_next]) if mind.path_next < mind.path_length else goal_m


@leaf("RouteTo")
def route_to(world: World, chart: Chart, ship: Ship, point: complex, within_m: float = 15.0) -> Status:
    """Sails to the point by the quickest route round the islands in this wind."""
    if length(point - ship.position_m) <= within_m:
        return SUCCESS
    _keep_path(world, chart, ship, point)
    steer_to(world, chart, ship, _next_waypoint_m(world, chart, ship, point), 0.0)
    return RUNNING


@leaf("Patrol")
def patrol(world: World, chart: Chart, ship: Ship, mark: Mark, radius_m: float = 150.0) -> Status:
    """Sails for ever between points in open water round the ship's start."""
    bearing = from_angle(mix(world.level + 977 * ship.index + 31 * mark.kept) * 1e-3)
    run_m = open_water_m(world, chart, ship.home_m, bearing, radius_m, 2 * world.hull_radius_m)
    arrived = route_to(world, chart, ship, ship.home_m + scaled(bearing, run_m), 30.0) == SUCCESS
    if arrived or world.tick >= mark.timer:
        mark.kept += 1
        mark.timer = tick_after(world.tick, _LEG_S)
    return RUNNING


@leaf("Flee")
def flee(world: World, chart: Chart, ship: Ship, point: complex, until_m: float = 300.0) -> Status:
    """Sails away from the point until it is this far off."""
    offset_m = ship.position_m - point
    if length(offset_m) >= until_m:
        return SUCCESS
    make_way(world, chart, ship, direction(offset_m), until_m)
    return RUNNING
