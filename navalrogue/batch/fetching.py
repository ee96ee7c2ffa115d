"""Fetches from memory what the next worlds' steps will read, while this one is played.

A few hundred worlds do not fit in a core's own cache. Each of these finds its way by what an earlier one fetched,
and they are called at different points of a step, as a core can have only a couple of dozen fetches under way.
"""

from navalrogue.ai.table import MARK_GROUP_BITS, Mark
from navalrogue.batch.waters import Waters, chart_of
from navalrogue.expedition_state import Charter, Expedition, Kit, Site, Systems
from navalrogue.kernels.bits import bit, members
from navalrogue.kernels.jit import expedition_kernel, kernel
from navalrogue.kernels.records import dtype_of, offset_of, prefetch
from navalrogue.senses.outlook import PROBE_COUNT
from navalrogue.settings.content import Ability, ShotType
from navalrogue.state import DECISION_TICKS, PLAYER, TICKS_PER_S, Ball, Mind, Rules, Ship, World
from navalrogue.world.trail import fetch_cells, fetch_sampled_cells

_HEAD_BYTES = offset_of(World, "ports") - offset_of(Rules, "sailing")
_SHIP_BYTES = offset_of(Ship, "mind") + offset_of(Mind, "path_m")
_BALL_BYTES = dtype_of(Ball).itemsize
_MARKS_BYTES = dtype_of(Mark).itemsize << MARK_GROUP_BITS
_SYSTEMS_BYTES, _EXPEDITION_BYTES = offset_of(Systems, "classes"), offset_of(Expedition, "sites")
_KIT_BYTES, _SHOT_BYTES = offset_of(Kit, "deeds") + 8, dtype_of(ShotType).itemsize
_SITES_BYTES, _CHARTER_BYTES = 32 * dtype_of(Site).itemsize, dtype_of(Charter).itemsize
_ABILITY_BYTES = offset_of(Ability, "duration_s")


@expedition_kernel
def _fetch_systems(world: World) -> None:
    prefetch(world.rules.expedition, _SYSTEMS_BYTES)
    prefetch(world.expedition, _EXPEDITION_BYTES)


@expedition_kernel
def _fetch_kits(world: World) -> None:
    for seat in members(world.awake):
        prefetch(world.expedition.kits[seat], _KIT_BYTES)
    prefetch(world.rules.expedition.shots[0], world.rules.expedition.shot_count * _SHOT_BYTES)


@expedition_kernel
def _fetch_content(world: World) -> None:
    for seat in members(world.awake):
        prefetch(world.rules.expedition.classes[world.expedition.kits[seat].vessel], 65)
    for row in members(world.expedition.kits[PLAYER].abilities):
        prefetch(world.rules.expedition.abilities[row], _ABILITY_BYTES)
    if (world.tick + DECISION_TICKS) % TICKS_PER_S == 0:  # for what is done once a second
        prefetch(world.expedition.sites[0], _SITES_BYTES)
        prefetch(world.expedition.offers[0], world.rules.ports.count * _CHARTER_BYTES)
        prefetch(world.rules.expedition.contracts[0], 65)


@kernel
def fetch_head(waters: Waters, index: int) -> None:
    if index < len(waters.worlds):
        prefetch(waters.worlds[index].rules.sailing, _HEAD_BYTES)


@kernel
def fetch_player(waters: Waters, index: int) -> None:
    if index < len(waters.worlds):
        prefetch(waters.worlds[index].ships[PLAYER], _SHIP_BYTES)
        _fetch_systems(waters.worlds[index])


@kernel
def fetch_others(waters: Waters, index: int) -> None:
    if index < len(waters.worlds):
        world = waters.worlds[index]
        prefetch(world.balls[0], world.ball_count * _BALL_BYTES)
        for seat in members(world.ships[PLAYER].memo.vicinity & ~world.awake):
            prefetch(world.ships[seat], 1)
            prefetch(world.ships[seat].lookout, 1)
        for seat in members(world.awake & ~bit(PLAYER)):
            prefetch(world.ships[seat], _SHIP_BYTES)
        fetch_sampled_cells(chart_of(waters, index))


@kernel
def fetch_probed_cells(waters: Waters, index: int) -> None:
    if index < len(waters.worlds):
        fetch_cells(chart_of(waters, index), 0, PROBE_COUNT)
        _fetch_kits(waters.worlds[index])


@kernel
def fetch_marks(waters: Waters, index: int) -> None:
    if index < len(waters.worlds):
        world = waters.worlds[index]
        for seat in members(world.awake):
            marks = waters.marks[index][seat]
            for group in members(world.ships[seat].mind.footprint):
                prefetch(marks[group << MARK_GROUP_BITS], _MARKS_BYTES)
        _fetch_content(world)
