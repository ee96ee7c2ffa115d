"""Sea routes to ports and to the boss. A goal's field of distances is spread only as far as seats have needed."""

import math

from navalrogue.kernels.hints import apart, inlined, prefetch_item, rarely
from navalrogue.kernels.jit import kernel
from navalrogue.kernels.vectors import length
from navalrogue.state import DECISION_TICKS, NOBODY, Chart, Outcome, Route, World
from navalrogue.world.chart import can_sail_between
from navalrogue.world.lanes import (
    EAST,
    LANE_BITS,
    LANE_MASK,
    NORTH,
    OPEN,
    STILL,
    can_pass,
    lane_at,
    lane_centre_m,
    lane_stride,
    lane_width_m,
    open_lane_near,
)

KEPT_FIELDS = 5  # in a world: enough for the boss and the ports that vie to be nearest
UNREACHED, AT_GOAL = 0, 1
STRAIGHT, DIAGONAL = 5, 7  # the cost of a step between lanes
_FARTHEST = 0xFFFF
_STRAIGHTS, _DIAGONALS = 0, 1  # rows of the chart's scratch, whose entries are a cost, a way and a lane
_NO_ENTRY, _WAY_BITS, _WAY_MASK = 1 << 62, 4, 0b1111
_EVERY_WAY, _DIAGONAL_WAYS = STILL, (0, 2, 6, 8)
_LOOK_AHEAD_LANES, _FETCHED_ROWS = 6, 5


@kernel
def forget_routes(chart: Chart) -> None:
    for field in range(chart.routes.shape[0]):
        chart.fields[field].extent = 0


@kernel
def _entry(cost: int, way: int, lane: int) -> int:
    return (cost << _WAY_BITS | way) << LANE_BITS | lane


@kernel
def _queue_rim(chart: Chart, field: int, stride: int) -> int:
    """Queue the lanes at which a field leaves off, nearest first, and return how many there are."""
    extent, found, queued = int(chart.fields[field].extent), 0, 0
    row, rows = chart.fields[field].goal // stride, extent // STRAIGHT + 1
    for lane in range(max(row - rows, 1) * stride, min(row + rows, stride - 1) * stride):
        chart.scratch[_DIAGONALS, found] = lane
        found += chart.routes[field, lane] > max(extent - DIAGONAL, UNREACHED)
    for cost in range(extent - DIAGONAL + 1, extent + 1):
        for place in range(found):
            lane = chart.scratch[_DIAGONALS, place]
            chart.scratch[_STRAIGHTS, queued] = _entry(cost, _EVERY_WAY, lane)
            queued += chart.routes[field, lane] == cost
    return queued


@kernel
def _offer(chart: Chart, field: int, queue: int, tail: int, lane: int, cost: int, way: int, is_open: bool) -> int:
    """Lower a lane's distance and queue it, if the cost does lower it. Arithmetic is quicker here than branches."""
    known = int(chart.routes[field, lane])
    lowers = is_open & (cost <= (known - 1) & _FARTHEST)
    chart.routes[field, lane] = cost if lowers else known
    chart.scratch[queue, tail] = _entry(cost, way, lane)
    return tail + lowers


@kernel
def _rounds_corner(chart: Chart, lane: int, east: int, north: int, stride: int) -> bool:
    """Whether a straight step to a lane has just passed land on either side."""
    abeam, before = north + east * stride, lane - east - north * stride
    to_one_side = (chart.lanes[before + abeam] != OPEN) & (chart.lanes[lane + abeam] == OPEN)
    to_the_other = (chart.lanes[before - abeam] != OPEN) & (chart.lanes[lane - abeam] == OPEN)
    return (east * north == 0) & (to_one_side | to_the_other)


@kernel
@inlined
def _go_on(
    chart: Chart, field: int, lane: int, cost: int, way: int, stride: int, extent: int, tails: tuple[int, int]
) -> tuple[int, int]:
    """Offer the step that goes the same way, and the two straight ones that a diagonal is made of."""
    (straights, diagonals), east, north = tails, EAST[way], NORTH[way]
    for step, part in ((east, STILL + east), (north * stride, STILL + 3 * north)):
        is_open = (chart.lanes[lane + step] == OPEN) & (cost + STRAIGHT <= extent)
        straights = _offer(chart, field, _STRAIGHTS, straights, lane + step, cost + STRAIGHT, part, is_open)
    is_open = can_pass(chart, lane, east, north * stride) & (cost + DIAGONAL <= extent)
    beyond = lane + east + north * stride
    return straights, _offer(chart, field, _DIAGONALS, diagonals, beyond, cost + DIAGONAL, way, is_open)


@kernel
@apart
def _spread(chart: Chart, field: int, stride: int, straights: int, extent: int) -> None:
    """Dijkstra's search from the queued lanes, to a distance. A queue for each cost of step stays sorted.

    Some shortest route takes its diagonals first and turns only round land, so no other turn is tried.
    """
    scratch, tails, next_straight, next_diagonal = chart.scratch, (straights, 0), 0, 0
    while next_straight < tails[_STRAIGHTS] or next_diagonal < tails[_DIAGONALS]:
        scratch[_STRAIGHTS, tails[_STRAIGHTS]] = scratch[_DIAGONALS, tails[_DIAGONALS]] = _NO_ENTRY
        straight, diagonal = scratch[_STRAIGHTS, next_straight], scratch[_DIAGONALS, next_diagonal]
        next_straight, next_diagonal = next_straight + (straight <= diagonal), next_diagonal + (straight > diagonal)
        entry = min(straight, diagonal)
        cost, way, lane = entry >> (LANE_BITS + _WAY_BITS), (entry >> LANE_BITS) & _WAY_MASK, entry & LANE_MASK
        if cost != chart.routes[field, lane]:
            continue
        if rarely((way == _EVERY_WAY) | _rounds_corner(chart, lane, EAST[way], NORTH[way], stride)):
            for turn in _DIAGONAL_WAYS:
                tails = _go_on(chart, field, lane, cost, turn, stride, extent, tails)
        else:
            tails = _go_on(chart, field, lane, cost, way, stride, extent, tails)
    chart.fields[field].extent = extent


@kernel
def _start_field(chart: Chart, field: int, goal: int, stride: int) -> None:
    for lane in range(stride * stride):
        chart.routes[field, lane] = UNREACHED
    chart.routes[field, goal], chart.scratch[_STRAIGHTS, 0] = AT_GOAL, _entry(AT_GOAL, _EVERY_WAY, goal)
    chart.fields[field].goal = goal


@kernel
def _downhill(chart: Chart, field: int, lane: int, stride: int) -> int:
    best, least = lane, (int(chart.routes[field, lane]) - 1) & _FARTHEST
    for north in (0, stride, -stride):
        for east in range(-1, 2):
            other = lane + east + north
            distance = (int(chart.routes[field, other]) - 1) & _FARTHEST  # so that UNREACHED is the farthest
            is_lower = (distance < least) & can_pass(chart, lane, east, north)
            best, least = other if is_lower else best, distance if is_lower else least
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
    first, end = (0, last) if to_port else (last, last + 1)
    for field in range(first, end):
        if chart.fields[field].extent and chart.fields[field].goal == goal:
            return field
    for field in range(first, end):
        extent = chart.fields[field].extent
        distance = (chart.routes[field, lane] or extent) if extent else _FARTHEST
        if distance > farthest:
            spare, farthest = field, distance
    chart.fields[spare].extent = 0
    return spare


@kernel
def _field_for(world: World, chart: Chart, lane: int, goal: int, to_port: bool) -> int:
    """The field of a goal, spread far enough to hold the lane."""
    field, stride = _kept_field(chart, lane, goal, to_port), lane_stride(world)
    extent = int(chart.fields[field].extent)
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
def _fetch_lanes(world: World, chart: Chart, route: Route) -> None:
    """Those that a plot will need, and their distances in any field of the goal."""
    lane, stride = route.start_lane - 1, lane_stride(world)
    prefetch_item(chart.lanes, route.goal_lane - 1)
    for row in range(-_FETCHED_ROWS, _FETCHED_ROWS + 1):
        prefetch_item(chart.lanes, lane + row * stride)
    for field in range(chart.routes.shape[0]):
        if chart.fields[field].goal == route.goal_lane - 1:
            for row in range(-_FETCHED_ROWS, _FETCHED_ROWS + 1):
                prefetch_item(chart.routes[field], lane + row * stride)


@kernel
@apart
def _plot(world: World, chart: Chart, route: Route, start_m: complex, goal_m: complex, to_port: bool) -> None:
    route.beyond_m = 0.0
    _fetch_lanes(world, chart, route)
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
    if rarely((start_lane != route.start_lane and not is_fresh) or goal_lane != route.goal_lane):
        route.start_lane, route.goal_lane = start_lane, goal_lane
        _plot(world, chart, route, start_m, goal_m, to_port)
    if route.beyond_m == 0:
        route.waypoint_m = goal_m


@kernel
def route_length_m(route: Route, start_m: complex) -> float:
    return length(route.waypoint_m - start_m) + route.beyond_m
