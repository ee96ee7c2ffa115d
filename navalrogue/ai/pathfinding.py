"""A* over the lanes. A step costs its sailing time, so a route bends to keep the wind astern."""

from navalrogue.kernels.jit import kernel
from navalrogue.kernels.vectors import dot, length, scaled
from navalrogue.state import NOBODY, PATH_POINTS, Chart, Ship, World
from navalrogue.world.lanes import can_pass, lane_centre_m, lane_stride, lane_width_m, open_lane_near

_TIME, _ONWARD, _HEAP = 0, 1, 2  # rows of the chart's scratch
_LANE_BITS = 20  # a heap entry is an estimate in milliseconds, above a lane
_LANES_PER_POINT = 2


@kernel
def _push(chart: Chart, size: int, entry: int) -> None:
    place = size
    while place and chart.scratch[_HEAP, (place - 1) >> 1] > entry:
        chart.scratch[_HEAP, place] = chart.scratch[_HEAP, (place - 1) >> 1]
        place = (place - 1) >> 1
    chart.scratch[_HEAP, place] = entry


@kernel
def _pop(chart: Chart, size: int) -> int:
    """The least entry of a heap that holds `size` afterwards."""
    least, last, place = chart.scratch[_HEAP, 0], chart.scratch[_HEAP, size], 0
    while 2 * place + 1 < size:
        child = 2 * place + 1
        child += child + 1 < size and chart.scratch[_HEAP, child + 1] < chart.scratch[_HEAP, child]
        if chart.scratch[_HEAP, child] >= last:
            break
        chart.scratch[_HEAP, place], place = chart.scratch[_HEAP, child], child
    chart.scratch[_HEAP, place] = last
    return least


@kernel
def passage_ms(world: World, ship: Ship, leg_m: complex) -> int:
    """Time for a straight leg, with sails furled when the wind is ahead."""
    distance_m = length(leg_m)
    made_good = max(ship.base_speed_mps, 0.1) * distance_m + max(dot(leg_m, world.wind_mps), 0.0)
    return int(1000 * distance_m * distance_m / made_good) if distance_m else 0


@kernel
def _search(world: World, chart: Chart, ship: Ship, start: int, goal: int) -> bool:
    """Search from the goal back to the start, leaving in each lane the one to sail to next."""
    stride, start_m, size = lane_stride(world), lane_centre_m(world, start), 1
    for lane in range(stride * stride):
        chart.scratch[_TIME, lane] = 0
    chart.scratch[_TIME, goal], chart.scratch[_ONWARD, goal], chart.scratch[_HEAP, 0] = 1, goal, goal
    while size:
        size -= 1
        lane = _pop(chart, size) & ((1 << _LANE_BITS) - 1)
        if lane == start:
            return True
        time_ms, lane_m = chart.scratch[_TIME, lane], lane_centre_m(world, lane)
        if time_ms < 0:
            continue
        chart.scratch[_TIME, lane] = -1  # settled
        for north in range(-1, 2):
            for east in range(-1, 2):
                other = lane + east + north * stride
                known_ms = chart.scratch[_TIME, other]
                if known_ms < 0 or size == stride * stride or not can_pass(chart, lane, east, north * stride):
                    continue
                step_m = scaled(complex(east, north), lane_width_m(world))
                other_ms = time_ms + passage_ms(world, ship, -step_m)
                if known_ms == 0 or other_ms < known_ms:
                    chart.scratch[_TIME, other], chart.scratch[_ONWARD, other] = other_ms, lane
                    estimate_ms = other_ms + passage_ms(world, ship, lane_m + step_m - start_m)
                    _push(chart, size, (estimate_ms << _LANE_BITS) | other)
                    size += 1
    return False


@kernel
def plan_path(world: World, chart: Chart, ship: Ship, goal_m: complex) -> None:
    """Put the first stretch of the route in the ship's mind; none if there is no route."""
    mind = ship.mind
    mind.path_length = mind.path_next = 0
    lane, goal = open_lane_near(world, chart, ship.position_m), open_lane_near(world, chart, goal_m)
    if lane == NOBODY or goal == NOBODY or not _search(world, chart, ship, lane, goal):
        return
    while lane != goal and mind.path_length < PATH_POINTS:
        for _ in range(_LANES_PER_POINT if mind.path_length > 1 else 1):
            lane = chart.scratch[_ONWARD, lane]
        mind.path_m[mind.path_length] = lane_centre_m(world, lane)
        mind.path_length += 1
