"""Fetches from memory what the next worlds' steps will read, while this one is played.

A few hundred worlds do not fit in a core's own cache. Each of these finds its way by what an earlier one fetched,
and they are called at different points of a step, as a core can have only a couple of dozen fetches under way.
"""

from navalrogue.ai.table import MARK_GROUP_BITS, Mark
from navalrogue.batch.waters import Waters, chart_of
from navalrogue.expedition_state import Charter, Expedition, Kit, Site, Systems
from navalrogue.kernels.bits import Bits, bit, members
from navalrogue.kernels.hints import prefetch, prefetch_item
from navalrogue.kernels.jit import expedition_kernel, kernel
from navalrogue.kernels.records import dtype_of, offset_of
from navalrogue.rules.vicinity import plotted_m
from navalrogue.senses.outlook import PROBE_COUNT
from navalrogue.settings.content import Ability, ShotType
from navalrogue.state import (
    DECISION_TICKS,
    PLAYER,
    TICKS_PER_S,
    Ball,
    Memo,
    Mind,
    Plot,
    Port,
    Rules,
    Ship,
    World,
)
from navalrogue.world.chart import fetch_tiles

_INNERMOST_PROBES = 8  # whose tiles nearly all lie under later ones
_PLOT_BYTES = 16 * 8  # for the usual number of ships
_HEAD_BYTES = offset_of(World, "plot") + offset_of(Plot, "east_m") - offset_of(Rules, "sailing") + _PLOT_BYTES
_SHIP_BYTES = offset_of(Ship, "memo") + offset_of(Memo, "shoals") + 16  # four shoals
_LOG_BYTES = offset_of(Ship, "mind") + offset_of(Mind, "path_m") - offset_of(Ship, "tally")
_PORTS_BYTES = 4 * dtype_of(Port).itemsize
_BALL_BYTES = dtype_of(Ball).itemsize
_MARKS_BYTES = dtype_of(Mark).itemsize << MARK_GROUP_BITS
_SYSTEMS_BYTES, _EXPEDITION_BYTES = offset_of(Systems, "classes"), offset_of(Expedition, "sites")
_KIT_BYTES, _SHOT_BYTES = offset_of(Kit, "deeds") + 8, dtype_of(ShotType).itemsize
_SITES_BYTES, _CHARTER_BYTES = 32 * dtype_of(Site).itemsize, dtype_of(Charter).itemsize
_ABILITY_BYTES = offset_of(Ability, "duration_s")


@kernel
def deciding_ships(world: World) -> Bits:
    """Those whose trees will be ticked, more or less."""
    return world.awake if world.ships[PLAYER].mind.in_command else world.awake & ~bit(PLAYER)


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
def _fetch_ship(ship: Ship) -> None:
    prefetch(ship, _SHIP_BYTES)
    prefetch(ship.tally, _LOG_BYTES)


@kernel
def fetch_head(waters: Waters, index: int) -> None:
    if index < len(waters.worlds):
        world = waters.worlds[index]
        prefetch(world.rules.sailing, _HEAD_BYTES)


@kernel
def fetch_player(waters: Waters, index: int) -> None:
    if index < len(waters.worlds):
        _fetch_ship(waters.worlds[index].ships[PLAYER])
        _fetch_kits(waters.worlds[index])


@kernel
def fetch_soundings(waters: Waters, index: int) -> None:
    if index < len(waters.worlds):
        world, chart = waters.worlds[index], chart_of(waters, index)
        for probe in range(_INNERMOST_PROBES, PROBE_COUNT):
            prefetch_item(chart.shore, chart.probed[probe])
        prefetch(world.plot.north_m, _PLOT_BYTES)
        prefetch(world.plot.covers_m, _PLOT_BYTES)


@kernel
def _fetch_mind(waters: Waters, index: int, seat: int) -> None:
    mind, marks = waters.worlds[index].ships[seat].mind, waters.marks[index][seat]
    prefetch(waters.statuses[index][seat], 2 * len(marks))
    prefetch(mind.board, 1)
    for group in members(mind.footprint):
        prefetch(marks[group << MARK_GROUP_BITS], _MARKS_BYTES)


@kernel
def fetch_rest(waters: Waters, index: int) -> None:
    if index < len(waters.worlds):
        world, chart = waters.worlds[index], chart_of(waters, index)
        prefetch(world.balls[0], world.ball_count * _BALL_BYTES)
        prefetch(world.ports, _PORTS_BYTES)
        _fetch_systems(world)
        for seat in members(deciding_ships(world)):
            if seat == PLAYER:
                fetch_tiles(world, chart, world.ships[PLAYER].position_m, (-8, 0, 8))
            else:
                _fetch_ship(world.ships[seat])
                fetch_tiles(world, chart, plotted_m(world, seat), (-4, 4))
            _fetch_mind(waters, index, seat)
        _fetch_content(world)
