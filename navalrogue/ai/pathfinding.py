"""A* over the lanes. A step costs its sailing time, so a route bends to keep the wind astern."""

from typing import Any

from navalrogue.kernels.bits import members
from navalrogue.kernels.jit import kernel
from navalrogue.kernels.vectors import dot, length, scaled
from navalrogue.state import NOBODY, PATH_POINTS, Chart, Ship, World
from navalrogue.world.lanes import (
    EAST,
    LANE_BITS,
    LANE_MASK,
    NORTH,
    can_pass,
    lane_centre_m,
    lane_stride,
    lane_width_m,
    open_lane_near,
)

_ONWARD, _HEAP, _STEP_MS, _TIME = range(4)  # rows of the chart's scratch; each search leaves the last blank
_SETTLED = -1
_BLANK = 1 << 62  # above any entry of the heap, which is an estimate in milliseconds above a lane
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
    heap: Any = chart.scratch[_HEAP]
    least, last, place = int(heap[0]), heap[size], 0
    heap[size] = _BLANK
    while 2 * place + 1 < size:  # The gap sinks to the bottom, which needs no branch that is hard to guess.
        child = 2 * place + 1 + (heap[2 * place + 2] < heap[2 * place + 1])
        heap[place], place = heap[child], child
    _push(chart, place, last)
    return least


@kernel
def passage_ms(world: World, ship: Ship, leg_m: complex) -> int:
    """Time for a straight leg, with sails furled when the wind is ahead."""
    distance_m = length(leg_m)
    made_good = max(ship.base_speed_mps, 0.1) * distance_m + max(dot(leg_m, world.wind_mps), 0.0)
    return int(1000 * distance_m * distance_m / made_good) if distance_m else 0


@kernel
def _step_m(world: World, east: int, north: int) -> complex:
    return scaled(complex(east, north), lane_width_m(world))


@kernel
def _expand(world: World, chart: Chart, ship: Ship, lane: int, start_m: complex, size: int) -> int:
    """Settle a lane and offer its neighbours to the heap, whose new size it returns."""
    stride, time_ms, lane_m = lane_stride(world), chart.scratch[_TIME, lane], lane_centre_m(world, lane)
    chart.scratch[_TIME, lane], better = _SETTLED, 0
    for way in range(9):
        east, north = way % 3 - 1, (way // 3 - 1) * stride
        known_ms = chart.scratch[_TIME, lane + east + north]
        is_quicker = (known_ms == 0) | (time_ms + chart.scratch[_STEP_MS, way] < known_ms)
        better |= int(is_quicker & can_pass(chart, lane, east, north)) << way
    for way in members(better):
        east, north = EAST[way], NORTH[way]
        other, other_ms = lane + east + north * stride, time_ms + chart.scratch[_STEP_MS, way]
        if size < stride * stride:
            chart.scratch[_TIME, other], chart.scratch[_ONWARD, other] = other_ms, lane
            estimate_ms = other_ms + passage_ms(world, ship, lane_m + _step_m(world, east, north) - start_m)
            _push(chart, size, (estimate_ms << LANE_BITS) | other)
            size += 1
    return size


@kernel
def _search(world: World, chart: Chart, ship: Ship, start: int, goal: int) -> bool:
    """Search from the goal back to the start, leaving in each lane the one to sail to next."""
    stride, start_m = lane_stride(world), lane_centre_m(world, start)
    for way in range(9):
        chart.scratch[_STEP_MS, way] = passage_ms(world, ship, -_step_m(world, EAST[way], NORTH[way]))
    chart.scratch[_TIME, goal], chart.scratch[_ONWARD, goal], chart.scratch[_HEAP, 0] = 1, goal, goal
    size, lane, lowest, highest = 1, NOBODY, goal, goal
    while size and lane != start:
        size -= 1
        lane = _pop(chart, size) & LANE_MASK
        if lane != start and chart.scratch[_TIME, lane] != _SETTLED:
            size = _expand(world, chart, ship, lane, start_m, size)
            lowest, highest = min(lowest, lane), max(highest, lane)
    for touched in range(lowest - stride - 1, highest + stride + 2):
        chart.scratch[_TIME, touched] = 0
    return lane == start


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
