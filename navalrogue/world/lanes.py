"""The coarse grid on which playability is checked and routes are found.

A lane is a square block of sea, `channel_cells` wide. Lanes that share a side make a channel in which a hull
can turn. They are numbered along rows, inside a closed border that spares searches any test of bounds.
"""

import numpy as np

from navalrogue.kernels.jit import kernel
from navalrogue.kernels.vectors import scaled, squared
from navalrogue.state import NOBODY, Chart, World
from navalrogue.world.chart import nearest_index, sounding
from navalrogue.world.tiles import FARTHEST_SQUARED

CLOSED, OPEN, BARRED, _UNVISITED = 0, 1, 2, 3  # a barred lane opens with the lagoon

LANE_BITS = 20  # searches queue a lane in these, beneath what they sort by
LANE_MASK = (1 << LANE_BITS) - 1
EAST, NORTH = np.tile((-1, 0, 1), 3), np.repeat((-1, 0, 1), 3)  # of the nine ways from a lane
STILL = 4  # the way that goes nowhere


@kernel
def lanes_across(size_cells: int, channel_cells: int) -> int:
    return size_cells // channel_cells + 2


@kernel
def lane_stride(world: World) -> int:
    return world.scales.lane_stride


@kernel
def lane_width_m(world: World) -> float:
    return world.rules.terrain.channel_cells * world.rules.terrain.cell_m


@kernel
def _measure_lanes(world: World) -> None:
    world.scales.lane_stride = lanes_across(world.rules.terrain.size_cells, world.rules.terrain.channel_cells)
    world.scales.lanes_per_m = 1 / lane_width_m(world)


@kernel
def lane_centre_m(world: World, lane: int) -> complex:
    row = int((lane + 0.5) * (1 / lane_stride(world)))  # quicker than a division of integers
    return scaled(complex(lane - row * lane_stride(world) - 0.5, row - 0.5), lane_width_m(world))


@kernel
def lane_at(world: World, point_m: complex) -> int:
    """The lane under a point, open or not; never one of the border."""
    stride, place = lane_stride(world), scaled(point_m, world.scales.lanes_per_m)
    return (nearest_index(place.imag, stride - 2) + 1) * stride + nearest_index(place.real, stride - 2) + 1


@kernel
def open_lane_near(world: World, chart: Chart, point_m: complex) -> int:
    """The open lane under the point, else the nearest of the eight around that, else NOBODY."""
    middle, stride = lane_at(world, point_m), lane_stride(world)
    if chart.lanes[middle] == OPEN:
        return middle
    nearest, least = NOBODY, 1e18
    for row_start in range(middle - stride, middle + 2 * stride, stride):
        for lane in range(row_start - 1, row_start + 2):
            if chart.lanes[lane] == OPEN and squared(lane_centre_m(world, lane) - point_m) < least:
                nearest, least = lane, squared(lane_centre_m(world, lane) - point_m)
    return nearest


@kernel
def can_pass(chart: Chart, lane: int, east: int, north: int) -> bool:
    """Whether a ship can step to a neighbour without cutting a corner. `north` is in strides."""
    return chart.lanes[lane + east + north] & chart.lanes[lane + east] & chart.lanes[lane + north] & OPEN != 0


@kernel
def _is_all_sea(chart: Chart, first_row: int, first_column: int, width: int) -> bool:
    half = width // 2
    middle = sounding(chart, first_row + half, first_column + half)
    if middle > min(2 * half * half, FARTHEST_SQUARED):
        return middle <= FARTHEST_SQUARED
    for row in range(first_row, first_row + width):
        for column in range(first_column, first_column + width):
            if sounding(chart, row, column) > FARTHEST_SQUARED:
                return False
    return True


@kernel
def _flood(chart: Chart, start: int, stride: int, old: int, new: int) -> int:
    """Relabel the body of water round `start`, a row's run at a time, and return its size."""
    lanes, pending, top, size = chart.lanes, 0, 1, 0
    chart.scratch[pending, 0] = start
    while top:
        top -= 1
        lane = chart.scratch[pending, top]
        if lanes[lane] != old:
            continue
        while lanes[lane - 1] == old:
            lane -= 1
        first = lane
        while lanes[lane] == old:
            lanes[lane] = new
            for other in (lane - stride, lane + stride):
                if lanes[other] == old and (lane == first or lanes[other - 1] != old):
                    chart.scratch[pending, top] = other
                    top += 1
            lane += 1
        size += lane - first
    return size


@kernel
def keep_largest_sea(chart: Chart, stride: int, sea: int, rest: int) -> bool:
    """Of the lanes labelled `sea`, open the largest body and label the others `rest`. False if there are none."""
    for lane in range(stride * stride if sea != _UNVISITED else 0):
        chart.lanes[lane] = _UNVISITED if chart.lanes[lane] == sea else chart.lanes[lane]
    largest, largest_size = NOBODY, 0
    for lane in range(stride * stride):
        if chart.lanes[lane] == _UNVISITED:
            size, smaller = _flood(chart, lane, stride, _UNVISITED, OPEN), lane
            if size > largest_size:
                smaller, largest, largest_size = largest, lane, size
            if smaller != NOBODY:
                _flood(chart, smaller, stride, OPEN, rest)
    return largest != NOBODY


@kernel
def mark_lanes(world: World, chart: Chart) -> bool:
    """Open the lanes of the largest body of water. False if there is none."""
    _measure_lanes(world)
    stride, width = lane_stride(world), world.rules.terrain.channel_cells
    for lane in range(stride * stride):
        chart.lanes[lane] = CLOSED
    for row in range(stride - 2):
        for column in range(stride - 2):
            if _is_all_sea(chart, row * width, column * width, width):
                chart.lanes[(row + 1) * stride + column + 1] = _UNVISITED
    return keep_largest_sea(chart, stride, _UNVISITED, CLOSED)
