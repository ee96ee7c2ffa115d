"""Fetches from memory what the next worlds' steps will read, while this one is played.

A few hundred worlds do not fit in a core's own cache, so without this much of a step is spent waiting.
"""

from navalrogue.ai.table import MARK_GROUP_BITS, Mark
from navalrogue.batch.loop import Waters, chart_of
from navalrogue.kernels.bits import bit, members
from navalrogue.kernels.jit import kernel
from navalrogue.kernels.records import dtype_of, offset_of, prefetch
from navalrogue.senses.outlook import PROBE_COUNT
from navalrogue.state import PLAYER, Ball, Mind, Rules, Ship, World
from navalrogue.world.trail import fetch_cells, fetch_sampled_cells

_HEAD_BYTES = offset_of(World, "ports") - offset_of(Rules, "sailing")
_SHIP_BYTES = offset_of(Ship, "mind") + offset_of(Mind, "path_m")
_BALL_BYTES = dtype_of(Ball).itemsize
_MARKS_BYTES = dtype_of(Mark).itemsize << MARK_GROUP_BITS


@kernel
def fetch_head(waters: Waters, index: int) -> None:
    """What says which other parts of the world will be needed."""
    world = waters.worlds[index]
    prefetch(world.rules.sailing, _HEAD_BYTES)
    prefetch(world.ships[PLAYER], _SHIP_BYTES)


@kernel
def fetch_ships(waters: Waters, index: int) -> None:
    world = waters.worlds[index]
    prefetch(world.balls[0], world.ball_count * _BALL_BYTES)
    for seat in members(world.ships[PLAYER].memo.vicinity):
        prefetch(world.ships[seat], 1)
    for seat in members(world.awake & ~bit(PLAYER)):
        prefetch(world.ships[seat], _SHIP_BYTES)
    fetch_sampled_cells(chart_of(waters, index))


@kernel
def fetch_rest(waters: Waters, index: int) -> None:
    """Once its ships have had time to arrive."""
    world = waters.worlds[index]
    for seat in members(world.awake):
        marks = waters.marks[index][seat]
        for group in members(world.ships[seat].mind.footprint):
            prefetch(marks[group << MARK_GROUP_BITS], _MARKS_BYTES)
    fetch_cells(chart_of(waters, index), 0, PROBE_COUNT)
