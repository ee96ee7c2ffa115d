"""Fills in a seat's outlook, a part at a time so that a tree pays only for what it reads."""

from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from navalrogue.kernels.bits import Bits, count, has
from navalrogue.kernels.hints import apart, rarely
from navalrogue.kernels.jit import kernel
from navalrogue.kernels.records import Array, Int32, as_floats, clear, dtype_of, flat, spare
from navalrogue.kernels.vectors import clamp, direction, dot, lesser, relative, scaled
from navalrogue.rules.gunnery import arc, range_m, reload_left_s
from navalrogue.rules.sailing import anchor_ordered, port_sign, velocity_mps
from navalrogue.rules.trade import can_afford, can_afford_ware, in_port
from navalrogue.senses.bearings import point_along, point_at
from navalrogue.senses.expedition import sense_expedition
from navalrogue.senses.exploration import share_unexplored
from navalrogue.senses.features import (
    ALL_FEATURE_COUNT,
    ALL_FEATURES,
    CRATES_SHOWN,
    FEATURE_COUNT,
    FEATURE_INDEX,
    PROBES,
    Contact,
    Land,
    Outlook,
    Own,
    Purse,
    Shot,
)
from navalrogue.senses.survey import knows_of_boss, nearest_crate
from navalrogue.senses.threat import incoming_volley, is_threatened
from navalrogue.state import (
    NOBODY,
    PLAYER,
    PORTS_SHOWN,
    TICK_S,
    Chart,
    Mission,
    Role,
    Ship,
    Side,
    Trade,
    World,
)
from navalrogue.upgrades import UPGRADES, WARE_COUNT
from navalrogue.world.tiles import FARTHEST_SQUARED, place_of

OWN, PURSE, LAND, SHIPS, SHOT, LANDMARKS, EXPEDITION, BERTH = (1 << part for part in range(8))
EVERYTHING = 2 * BERTH - 1

_PROBES_M = np.array([metres * np.exp(1j * np.radians(degrees)) for metres, degrees in ((0, 0), *PROBES)]).round(3)
_PROBE_AHEAD_M, _PROBE_PORT_M = _PROBES_M.real.astype(np.float32), _PROBES_M.imag.astype(np.float32)
PROBE_COUNT = len(_PROBES_M)
_IS_PORT, _IS_STARBOARD = np.eye(len(Side))[[Side.PORT, Side.STARBOARD]]  # quicker than a branch
_UPGRADE_COUNT = len(UPGRADES)
_PER_UNIT = np.array([1 / feature.figure.scale for feature in ALL_FEATURES], np.float32)
_LOWEST = np.array([feature.figure.low for feature in ALL_FEATURES], np.float32)


class _Probed:
    soundings: Annotated[Array[Int32], PROBE_COUNT]


_PROBED = dtype_of(_Probed)


def part_of(feature_name: str) -> Bits:
    parts = {"own": OWN, "purse": PURSE, "land": LAND, "ships": SHIPS, "shot": SHOT}
    if feature_name in ("purse.in_port", "purse.choosing"):
        return BERTH
    is_standard = FEATURE_INDEX[feature_name] < FEATURE_COUNT
    return parts.get(feature_name.partition(".")[0], LANDMARKS if is_standard else EXPEDITION)


@kernel
def _own(world: World, ship: Ship, own: Own) -> None:
    raised, wind_mps = arc(world, ship), relative(world.wind_mps, ship.heading)
    own.hull, own.durability = ship.durability / ship.max_durability, ship.durability
    own.speed_mps, own.turning_radps, own.sail = ship.speed_mps, ship.turning_radps, ship.sail
    own.anchored, own.anchor_ordered, own.aground = ship.anchored, anchor_ordered(ship), ship.aground
    own.reload_s, own.range_m = reload_left_s(world, ship), range_m(world, ship, raised)
    own.port_arc, own.starboard_arc = raised * _IS_PORT[ship.gun_side], raised * _IS_STARBOARD[ship.gun_side]
    own.unhurt_s = clamp((world.tick - ship.hit_tick) * TICK_S, 0.0, 30.0)
    own.wind_ahead_mps, own.wind_port_mps = wind_mps.real, wind_mps.imag
    own.time_left, own.runs_left = 1 - world.tick / world.last_tick, world.rules.run.count - 1 - world.run
    own.duelling = world.rules.mission == Mission.DUEL
    own.navigating = world.rules.mission == Mission.NAVIGATE
    own.voyaging = ship.team == PLAYER and world.rules.mission != Mission.DUEL
    own.has_ports = world.rules.ports.count > 0
    own.patrols, own.boss = world.rules.enemies.patrol, has(world.fleet, ship.index)


@kernel
def _spell_out(bits: Bits, figures: Array[float]) -> None:
    for index in range(len(figures)):
        figures[index] = np.int32(bits) & 1 << index != 0


@kernel
def _purse(world: World, ship: Ship, purse: Purse) -> None:
    offers, can_upgrade = world.offers if ship.index == PLAYER else 0, False
    purse.gold, purse.can_repair = ship.gold, can_afford(world, ship, Trade.REPAIR.value)
    _spell_out(ship.wares, purse.owned)
    for ware in range(WARE_COUNT if ship.gold >= world.scales.cheapest_gold else 0):
        can_upgrade |= can_afford_ware(world, ship, ware)
    purse.can_upgrade = can_upgrade
    _spell_out(offers >> _UPGRADE_COUNT, purse.offered)


@kernel
def _whole_cells(position: Any, last: Any) -> Any:
    return np.int32(lesser(position if position > np.float32(0) else np.float32(0), last))


@kernel
@apart
def _cast_probes(world: World, chart: Chart, ship: Ship, land: Land) -> None:
    """Find each probe's cell and its distance to the map's edge, in a loop of 32-bit numbers that vectorises."""
    place, heading = scaled(ship.position_m, world.cells_per_m), scaled(ship.heading, world.cells_per_m)
    east, north = np.float32(place.real), np.float32(place.imag)
    cos, sin = np.float32(heading.real), np.float32(heading.imag)
    last, soundings = np.float32(world.rules.terrain.size_cells - 1), as_floats(land)
    strip = np.int32(np.float32(chart.shore.shape[1]))  # by way of a float, or LLVM would keep it in 64 bits
    for probe in range(PROBE_COUNT):
        column = _whole_cells(east + cos * _PROBE_AHEAD_M[probe] - sin * _PROBE_PORT_M[probe], last)
        row = _whole_cells(north + sin * _PROBE_AHEAD_M[probe] + cos * _PROBE_PORT_M[probe], last)
        nearer, farther = np.float32(lesser(row, column)), np.float32(column if row < column else row)
        soundings[probe] = lesser(nearer, last - farther) + np.float32(1)
        chart.probed[probe] = place_of(strip, row, column)


@kernel
def _read_probes(world: World, chart: Chart, land: Land) -> None:
    """`shore_m` at every probe. Their cells have been on their way from memory while the rest was sensed."""
    probed, soundings, cell_m = spare(_PROBED), as_floats(land), np.float32(world.rules.terrain.cell_m)
    for probe in range(PROBE_COUNT):
        probed.soundings[probe] = flat(chart.shore)[chart.probed[probe]]
    for probe in range(PROBE_COUNT):
        squared = np.float32(probed.soundings[probe])
        to_land = np.sqrt(squared if squared <= np.float32(FARTHEST_SQUARED) else np.float32(0))
        soundings[probe] = lesser(soundings[probe], to_land) * cell_m


@kernel
def _contact(world: World, ship: Ship, other: Ship, contact: Contact) -> None:
    point_at(contact, ship, other.position_m)
    heading = relative(other.heading, ship.heading)
    contact.heading_ahead, contact.heading_port = heading.real, heading.imag
    contact.speed_mps, contact.turning_radps = other.speed_mps, other.turning_radps
    contact.drift_mps = dot(velocity_mps(other), ship.heading) - ship.speed_mps
    contact.upwind = dot(direction(ship.position_m - other.position_m), direction(world.wind_mps))
    contact.durability, contact.reload_s = other.durability, reload_left_s(world, other)
    contact.arc = arc(world, other) * port_sign(other.gun_side)
    contact.ally = other.team == ship.team
    contact.boss = 1.0 if other.role == Role.FLAGSHIP else 0.5 if other.role == Role.ESCORT else 0.0


@kernel
def _contacts(world: World, ship: Ship, contacts: Array[Contact]) -> None:
    clear(contacts)
    for rank in range(ship.lookout.contact_count):
        if has(world.afloat, ship.lookout.contacts[rank]):
            _contact(world, ship, world.ships[ship.lookout.contacts[rank]], contacts[rank])


@kernel
@apart
def _shot(world: World, ship: Ship, shot: Shot) -> None:
    volley = incoming_volley(world, ship)
    if volley.balls:
        offset_m = relative(volley.position_m - ship.position_m, ship.heading)
        splash_m = offset_m + scaled(relative(volley.velocity_mps, ship.heading), volley.fall_s)
        shot.balls, shot.fall_s = volley.balls, volley.fall_s
        shot.ahead_m, shot.port_m = offset_m.real, offset_m.imag
        shot.splash_ahead_m, shot.splash_port_m = splash_m.real, splash_m.imag


@kernel
def _goals(world: World, chart: Chart, ship: Ship, outlook: Outlook) -> None:
    lookout, crate = ship.lookout, NOBODY
    clear(outlook.crates)
    for rank in range(CRATES_SHOWN if rarely(lookout.crates) else 0):
        crate = nearest_crate(world, ship, crate)
        if crate != NOBODY:
            point_at(outlook.crates[rank], ship, world.crates[crate].position_m)
    clear(outlook.ports)
    for rank in range(min(PORTS_SHOWN, count(lookout.ports))):
        berth_m = world.ports[lookout.nearest_ports[rank]].berth_m
        point_along(world, chart, ship, lookout.port_routes[rank], berth_m, True, outlook.ports[rank])
    clear(outlook.boss)
    if knows_of_boss(ship):
        point_along(world, chart, ship, lookout.boss_route, lookout.boss_m, False, outlook.boss)
        outlook.boss.known = 0.5 if lookout.rumoured else 1.0


@kernel
def _memory(world: World, ship: Ship, outlook: Outlook) -> None:
    lookout, lost = ship.lookout, outlook.lost_foe
    clear(lost)
    if lookout.foe_seen and not lookout.foe_count:
        point_at(lost, ship, lookout.foe_m)
        course_mps = relative(lookout.foe_velocity_mps, ship.heading)
        lost.age_s = (world.tick - lookout.foe_tick) * TICK_S
        lost.course_ahead_mps, lost.course_port_mps = course_mps.real, course_mps.imag
    point_at(outlook.home, ship, ship.home_m)
    clear(outlook.frontier)
    if lookout.frontier_m != 0:
        point_at(outlook.frontier, ship, lookout.frontier_m)
    outlook.chart.share, outlook.chart.roused = lookout.explored_share, world.roused
    share_unexplored(ship, outlook.chart.unexplored)


@kernel
def sense(world: World, chart: Chart, ship: Ship, outlook: Outlook, parts: Bits) -> None:
    if parts & LAND:
        _cast_probes(world, chart, ship, outlook.land)
    if parts & OWN:
        _own(world, ship, outlook.own)
    if parts & BERTH:
        outlook.purse.in_port = in_port(world, ship)
        outlook.purse.choosing = ship.index == PLAYER and world.offers != 0
    if parts & PURSE:
        _purse(world, ship, outlook.purse)
    if parts & SHIPS:
        _contacts(world, ship, outlook.ships)
    if parts & SHOT:
        clear(outlook.shot)
        if rarely(is_threatened(world, ship)):
            _shot(world, ship, outlook.shot)
    if parts & LANDMARKS:
        _goals(world, chart, ship, outlook)
        _memory(world, ship, outlook)
    if parts & EXPEDITION:
        sense_expedition(world, chart, ship, outlook)
    if parts & LAND:
        _read_probes(world, chart, outlook.land)


@kernel
def _normalise(outlook: Outlook, observation: NDArray[np.float32], first: int, end: int) -> None:
    figures = as_floats(outlook)
    for index in range(first, end):
        value = figures[index] * _PER_UNIT[index]
        value = value if value > _LOWEST[index] else _LOWEST[index]
        observation[index] = value if value < np.float32(1) else np.float32(1)


@kernel
def normalise(outlook: Outlook, observation: NDArray[np.float32]) -> None:
    """Scale and clip each feature to its declared bounds. The observation may be standard, or an expedition's."""
    _normalise(outlook, observation, 0, FEATURE_COUNT)
    if len(observation) > FEATURE_COUNT:
        _normalise(outlook, observation, FEATURE_COUNT, ALL_FEATURE_COUNT)
