"""Sea routes to ports and to the boss. A goal's field of distances is spread only as far as seats have needed."""

import math

from navalrogue.kernels.jit import kernel
from navalrogue.kernels.vectors import length
from navalrogue.state import DECISION_TICKS, NOBODY, Chart, Outcome, Route, World
from navalrogue.world.chart import can_sail_between
from navalrogue.world.lanes import OPEN, can_pass, lane_at, lane_centre_m, lane_stride, lane_width_m, open_lane_near

KEPT_FIELDS = 5  # in a world: enough for the boss and the ports that vie to be nearest
UNREACHED, AT_GOAL = 0, 1
STRAIGHT, DIAGONAL = 5, 7  # the cost of a step between lanes
_FARTHEST = 0xFFFF
_EXTENT = 0  # a lane of the border, in which a field keeps the distance up to which it is filled; 0 if blank
_STRAIGHTS, _DIAGONALS = 0, 1  # rows of the chart's scratch, whose entries are a cost above a lane
_LANE_BITS = 20
_LOOK_AHEAD_LANES = 6


@kernel
def forget_routes(chart: Chart) -> None:
    for field in range(chart.routes.shape[0]):
        chart.routes[field, _EXTENT] = 0


@kernel
def _queue_rim(chart: Chart, field: int, stride: int) -> int:
    """Queue the lanes at which a field leaves off, nearest first, and return how many there are."""
    extent, found, queued = int(chart.routes[field, _EXTENT]), 0, 0
    for lane in range(stride, stride * stride):
        chart.scratch[_DIAGONALS, found] = lane
        found += chart.routes[field, lane] > max(extent - DIAGONAL, UNREACHED)
    for cost in range(extent - DIAGONAL + 1, extent + 1):
        for place in range(found):
            lane = chart.scratch[_DIAGONALS, place]
            chart.scratch[_STRAIGHTS, queued] = cost << _LANE_BITS | lane
            queued += chart.routes[field, lane] == cost
    return queued


@kernel
def _offer(chart: Chart, field: int, queue: int, tail: int, lane: int, cost: int, is_open: bool) -> int:
    """Lower a lane's distance and queue it, if the cost does lower it. Arithmetic is quicker here than branches."""
    known = int(chart.routes[field, lane])
    lowers = is_open & (cost <= (known - 1) & _FARTHEST)
    chart.routes[field, lane] = known + (cost - known) * lowers
    chart.scratch[queue, tail] = cost << _LANE_BITS | lane
    return tail + lowers


@kernel
def _spread(chart: Chart, field: int, stride: int, straights: int, extent: int) -> None:
    """Dijkstra's search from the queued lanes, to a distance. A queue for each cost of step stays sorted."""
    lanes, scratch, diagonals, next_straight, next_diagonal = chart.lanes, chart.scratch, 0, 0, 0
    while next_straight < straights or next_diagonal < diagonals:
        scratch[_STRAIGHTS, straights] = scratch[_DIAGONALS, diagonals] = _FARTHEST + 1 << _LANE_BITS
        straight, diagonal = scratch[_STRAIGHTS, next_straight], scratch[_DIAGONALS, next_diagonal]
        next_straight, next_diagonal = next_straight + (straight <= diagonal), next_diagonal + (straight > diagonal)
        cost, lane = min(straight, diagonal) >> _LANE_BITS, min(straight, diagonal) & (1 << _LANE_BITS) - 1
        if cost != chart.routes[field, lane]:
            continue
        for step in (1, -1, stride, -stride):
            is_open = (lanes[lane + step] == OPEN) & (cost + STRAIGHT <= extent)
            straights = _offer(chart, field, _STRAIGHTS, straights, lane + step, cost + STRAIGHT, is_open)
        for east, north in ((1, stride), (-1, stride), (1, -stride), (-1, -stride)):
            is_open = can_pass(chart, lane, east, north) & (cost + DIAGONAL <= extent)
            diagonals = _offer(chart, field, _DIAGONALS, diagonals, lane + east + north, cost + DIAGONAL, is_open)
    chart.routes[field, _EXTENT] = extent


@kernel
def _start_field(chart: Chart, field: int, goal: int, stride: int) -> None:
    for lane in range(stride * stride):
        chart.routes[field, lane] = UNREACHED
    chart.routes[field, goal], chart.scratch[_STRAIGHTS, 0] = AT_GOAL, AT_GOAL << _LANE_BITS | goal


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
def _least_m(world: World, lane: int, goal: int) -> float:
    """The distance across an empty sea."""
    offset_m = lane_centre_m(world, goal) - lane_centre_m(world, lane)
    east_m, north_m = abs(offset_m.real), abs(offset_m.imag)
    return max(east_m, north_m) + (DIAGONAL / STRAIGHT - 1) * min(east_m, north_m)


@kernel
def _kept_field(chart: Chart, lane: int, goal: int, to_port: bool) -> int:
    """The boss, which moves, has the last to itself. A port's takes the place of a blank one, or else of the
    farthest port's. A field that is to be used for a new goal is blanked."""
    last, spare, farthest = chart.routes.shape[0] - 1, 0, 0
    for field in range(0 if to_port else last, last if to_port else last + 1):
        extent = chart.routes[field, _EXTENT]
        if extent and chart.routes[field, goal] == AT_GOAL:
            return field
        distance = (chart.routes[field, lane] or extent) if extent else _FARTHEST
        if distance > farthest:
            spare, farthest = field, distance
    chart.routes[spare, _EXTENT] = 0
    return spare


@kernel
def _field_for(world: World, chart: Chart, lane: int, goal: int, to_port: bool) -> int:
    """The field of a goal, spread far enough to hold the lane."""
    field, stride = _kept_field(chart, lane, goal, to_port), lane_stride(world)
    extent = int(chart.routes[field, _EXTENT])
    while not extent or (chart.routes[field, lane] == UNREACHED and extent < _FARTHEST):
        if not extent:
            _start_field(chart, field, goal, stride)
        queued = _queue_rim(chart, field, stride) if extent else 1
        least = int(_least_m(world, lane, goal) * world.scales.lanes_per_m * STRAIGHT)
        extent = min(max(extent, least) * 5 // 4 + 4 * STRAIGHT, _FARTHEST) if queued else _FARTHEST
        _spread(chart, field, stride, queued, extent)
    return field


@kernel
def _field_m(world: World, chart: Chart, field: int, lane: int) -> float:
    return chart.routes[field, lane] * lane_width_m(world) / STRAIGHT


@kernel
def sailing_distance_m(world: World, chart: Chart, start_m: complex, goal_m: complex, within_m: float) -> float:
    """To a port. Infinite, at no cost, if even an empty sea would make it more than `within_m`."""
    lane, goal = open_lane_near(world, chart, start_m), open_lane_near(world, chart, goal_m)
    if lane == NOBODY or goal == NOBODY:
        return length(goal_m - start_m)
    if _least_m(world, lane, goal) > within_m:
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
    """Bring `route` up to date. Sensing it between decisions does not plot it again."""
    decision = world.tick // DECISION_TICKS + 1
    is_fresh = decision == route.decision and world.tick % DECISION_TICKS and world.outcome == Outcome.NONE
    route.decision = decision
    start_lane, goal_lane = lane_at(world, start_m) + 1, lane_at(world, goal_m) + 1
    if (start_lane != route.start_lane and not is_fresh) or goal_lane != route.goal_lane:
        route.start_lane, route.goal_lane = start_lane, goal_lane
        _plot(world, chart, route, start_m, goal_m, to_port)
    if route.beyond_m == 0:
        route.waypoint_m = goal_m


@kernel
def route_length_m(route: Route, start_m: complex) -> float:
    return length(route.waypoint_m - start_m) + route.beyond_m
