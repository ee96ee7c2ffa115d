"""Sea routes to ports and to the boss. A goal's field of distances is filled when a seat first needs it."""

import math

from navalrogue.kernels.jit import kernel
from navalrogue.kernels.vectors import length
from navalrogue.state import NOBODY, Chart, Route, World
from navalrogue.world.chart import can_sail_between
from navalrogue.world.lanes import can_pass, lane_at, lane_centre_m, lane_stride, lane_width_m, open_lane_near

KEPT_FIELDS = 5  # in a world: enough for the boss and the ports that vie to be nearest
UNREACHED, AT_GOAL = 0, 1
STRAIGHT, DIAGONAL = 5, 7  # the cost of a step between lanes
_FARTHEST = 0xFFFF
_LOOK_AHEAD_LANES = 6


@kernel
def forget_routes(chart: Chart) -> None:
    for field in range(chart.routes.shape[0]):
        for lane in range(chart.routes.shape[1]):
            chart.routes[field, lane] = UNREACHED


@kernel
def _fill_field(chart: Chart, field: int, goal: int, stride: int) -> None:
    """Shortest distances, by a queue in which a lane waits at most once at a time."""
    queue, waiting, capacity = 0, 1, stride * stride
    for lane in range(capacity):
        chart.routes[field, lane] = UNREACHED
        chart.scratch[waiting, lane] = 0
    chart.routes[field, goal], chart.scratch[queue, 0] = AT_GOAL, goal
    head, tail = 0, 1
    while head != tail:
        lane = chart.scratch[queue, head]
        head = head + 1 if head + 1 < capacity else 0
        chart.scratch[waiting, lane] = 0
        for north in (0, stride, -stride):
            for east in range(-1, 2):
                other = lane + east + north
                cost = chart.routes[field, lane] + (DIAGONAL if east and north else STRAIGHT)
                known = chart.routes[field, other]
                if cost < (known or _FARTHEST) and can_pass(chart, lane, east, north):
                    chart.routes[field, other] = cost
                    if not chart.scratch[waiting, other]:
                        chart.scratch[waiting, other], chart.scratch[queue, tail] = 1, other
                        tail = tail + 1 if tail + 1 < capacity else 0


@kernel
def _downhill(chart: Chart, field: int, lane: int, stride: int) -> int:
    best = lane
    for north in (0, stride, -stride):
        for east in range(-1, 2):
            other = lane + east + north
            if chart.routes[field, other] < chart.routes[field, best] and can_pass(chart, lane, east, north):
                best = other if chart.routes[field, other] != UNREACHED else best
    return best


@kernel
def _field_for(world: World, chart: Chart, lane: int, goal: int, to_port: bool) -> int:
    """The field of a goal. The boss, which moves, has the last to itself. A port's takes the place of a blank
    one, or else of the farthest port's."""
    last, spare, farthest = chart.routes.shape[0] - 1, 0, 0
    for field in range(0 if to_port else last, last if to_port else last + 1):
        if chart.routes[field, goal] == AT_GOAL:
            return field
        distance = chart.routes[field, lane] or _FARTHEST
        if distance > farthest:
            spare, farthest = field, distance
    _fill_field(chart, spare, goal, lane_stride(world))
    return spare


@kernel
def _field_m(world: World, chart: Chart, field: int, lane: int) -> float:
    return chart.routes[field, lane] * lane_width_m(world) / STRAIGHT


@kernel
def sailing_distance_m(world: World, chart: Chart, start_m: complex, goal_m: complex, within_m: float) -> float:
    """To a port. Infinite, at no cost, if even an empty sea would make it more than `within_m`."""
    lane, goal = open_lane_near(world, chart, start_m), open_lane_near(world, chart, goal_m)
    if lane == NOBODY or goal == NOBODY:
        return length(goal_m - start_m)
    offset_m = lane_centre_m(world, goal) - lane_centre_m(world, lane)
    east_m, north_m = abs(offset_m.real), abs(offset_m.imag)
    if max(east_m, north_m) + (DIAGONAL / STRAIGHT - 1) * min(east_m, north_m) > within_m:
        return math.inf
    return _field_m(world, chart, _field_for(world, chart, lane, goal, True), lane)


@kernel
def _plot(world: World, chart: Chart, route: Route, start_m: complex, goal_m: complex, to_port: bool) -> None:
    route.beyond_m = 0.0
    if can_sail_between(world, chart, start_m, goal_m):
        return
    lane, goal = open_lane_near(world, chart, start_m), open_lane_near(world, chart, goal_m)
    if lane == NOBODY or goal == NOBODY:
        return
    field = _field_for(world, chart, lane, goal, to_port)
    for ahead in range(_LOOK_AHEAD_LANES):
        onward = _downhill(chart, field, lane, lane_stride(world))
        if ahead and not can_sail_between(world, chart, start_m, lane_centre_m(world, onward)):
            break
        lane = onward
    route.waypoint_m = lane_centre_m(world, lane)
    route.beyond_m = _field_m(world, chart, field, lane)


@kernel
def follow(world: World, chart: Chart, route: Route, start_m: complex, goal_m: complex, to_port: bool) -> None:
    """Bring `route` up to date."""
    start_lane, goal_lane = lane_at(world, start_m) + 1, lane_at(world, goal_m) + 1
    if start_lane != route.start_lane or goal_lane != route.goal_lane:
        route.start_lane, route.goal_lane = start_lane, goal_lane
        _plot(world, chart, route, start_m, goal_m, to_port)
    if route.beyond_m == 0:
        route.waypoint_m = goal_m


@kernel
def route_length_m(route: Route, start_m: complex) -> float:
    return length(route.waypoint_m - start_m) + route.beyond_m
