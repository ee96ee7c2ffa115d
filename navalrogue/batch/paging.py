"""Touches the pages that a block of worlds will read, well before `batch.fetching` asks for their lines.

The pages of many worlds outgrow the processor's table of addresses. A fetch from one that is missing holds the core
up, but several in a row cost little more than one.
"""

from navalrogue.batch.fetching import deciding_ships
from navalrogue.batch.waters import Waters, chart_of
from navalrogue.kernels.bits import members
from navalrogue.kernels.hints import apart, prefetch, prefetch_item
from navalrogue.kernels.jit import expedition_kernel, kernel
from navalrogue.kernels.records import dtype_of, offset_of
from navalrogue.rules.vicinity import plotted_m
from navalrogue.senses.features import PROBES
from navalrogue.state import PLAYER, Ball, Mind, World
from navalrogue.world.chart import fetch_tiles

BLOCK_WORLDS = 16
_FEW_WORLDS = 384  # whose pages mostly stay in the table

_OUTERMOST_PROBES = tuple(1 + PROBES.index(probe) for probe in ((200, 0), (130, 90), (130, -90), (70, -135)))
_SIGNPOST_BYTES = offset_of(World, "plot") - offset_of(World, "teams")
_MIND_BYTES = offset_of(Mind, "path_goal_m")
_NO_BALL = (offset_of(World, "ships") - offset_of(World, "balls")) // dtype_of(Ball).itemsize  # on the main page


@expedition_kernel
def _touch_systems(world: World) -> None:
    prefetch(world.rules.expedition, 1)
    prefetch(world.rules.expedition.abilities, 1)
    prefetch(world.expedition, 1)
    for seat in members(world.awake):
        prefetch(world.expedition.kits[seat], 1)


@kernel
def _touch_ships(waters: Waters, index: int) -> None:
    world = waters.worlds[index]
    for seat in members(deciding_ships(world)):
        prefetch(world.ships[seat], 1)
        prefetch(waters.marks[index][seat], 1)
        prefetch(waters.statuses[index][seat], 1)
        prefetch(world.ships[seat].mind, _MIND_BYTES)
        fetch_tiles(world, chart_of(waters, index), plotted_m(world, seat), (0,))
    _touch_systems(world)


@kernel
def _block(waters: Waters, first: int) -> range:
    return range(first, min(first + BLOCK_WORLDS, len(waters.worlds)))


@kernel
@apart
def touch_pages(waters: Waters, first: int) -> None:
    """At the start of a block: the main pages of the one after next, and the other pages of the next."""
    if len(waters.worlds) <= _FEW_WORLDS:
        return
    worlds, following, later = waters.worlds, first + BLOCK_WORLDS, first + 2 * BLOCK_WORLDS
    for index in _block(waters, later):
        prefetch(worlds[index].teams, 1)
    for probe in _OUTERMOST_PROBES:
        for index in _block(waters, following):
            prefetch_item(waters.shores[index], waters.probed[index][probe])
    for index in _block(waters, following):
        prefetch_item(worlds[index].balls, 0 if worlds[index].ball_count else _NO_BALL)
    for index in _block(waters, later):
        prefetch(worlds[index].teams, _SIGNPOST_BYTES)
        prefetch(worlds[index].ships[PLAYER].mind, 16)
        prefetch(waters.probed[index], 4 * waters.probed.shape[1])
    for index in _block(waters, following):
        _touch_ships(waters, index)
