"""Sighting other ships, and the sleep of ships that have nothing to see."""

import math

from navalrogue.kernels.bits import Bits, bit, has, members
from navalrogue.kernels.hints import rarely
from navalrogue.kernels.jit import kernel
from navalrogue.kernels.vectors import dot, length, squared
from navalrogue.rules.expedition.kits import is_busy
from navalrogue.rules.expedition.weather import is_veiled
from navalrogue.rules.gunnery import nearest_foe
from navalrogue.rules.sailing import velocity_mps
from navalrogue.rules.vicinity import find_neighbours, plot_ships, plotted_m
from navalrogue.senses.survey import SEARCHED_M, survey, watch_for_boss
from navalrogue.state import (
    DECISION_S,
    DECISION_TICKS,
    MAX_CONTACTS,
    NOBODY,
    TICKS_PER_S,
    Chart,
    Outcome,
    Ship,
    World,
)
from navalrogue.world.chart import view_m
from navalrogue.world.cover import find_cover_m, is_covered


@kernel
def _sees(world: World, chart: Chart, ship: Ship, index: int) -> bool:
    """Of a ship within the range of sight."""
    here_m, there_m, covers_m = ship.position_m, plotted_m(world, index), world.plot.covers_m
    if is_covered(world, covers_m[index], here_m, there_m) or is_veiled(world, here_m, there_m, False):
        return False
    seen_m = view_m(world, chart, here_m, there_m)
    if seen_m < math.inf:
        covers_m[index] = find_cover_m(world, chart, here_m, there_m, seen_m)
    return seen_m == math.inf


@kernel
def _exchange_sightings(world: World, chart: Chart, ship: Ship, looked: Bits) -> None:
    """Sight is mutual, so each pair is traced once. A sleeper that is shown a foe wakes."""
    for index in members((ship.nearby | ship.lookout.ships) & world.afloat & ~looked):
        other = world.ships[index]
        if has(ship.nearby, index) and _sees(world, chart, ship, index):
            ship.lookout.ships |= bit(index)
            other.lookout.ships |= bit(ship.index)
            if not has(world.teams[ship.team], index):
                world.awake |= bit(index) if not has(world.fleet, index) else world.fleet * world.roused
        elif has(ship.lookout.ships | world.awake, index):
            ship.lookout.ships &= ~bit(index)
            other.lookout.ships &= ~bit(ship.index)
    world.awake &= world.afloat


@kernel
def in_sight(world: World, ship: Ship) -> Bits:
    """The ships of the boss fleet signal what they see to each other."""
    seen = ship.lookout.ships
    for index in members(world.fleet & world.afloat if has(world.fleet, ship.index) else 0):
        seen |= world.ships[index].lookout.ships | bit(index)
    return seen & world.afloat & ~bit(ship.index)


@kernel
def _add_contacts(world: World, ship: Ship, ships: Bits) -> None:
    lookout = ship.lookout
    while ships and lookout.contact_count < MAX_CONTACTS:
        nearest, least = NOBODY, 1e18
        for index in members(ships):
            distance_squared = squared(world.ships[index].position_m - ship.position_m)
            if distance_squared < least:
                nearest, least = index, distance_squared
        ships &= ~bit(nearest)
        lookout.contacts[lookout.contact_count] = nearest
        lookout.contact_count += 1


@kernel
def _list_contacts(world: World, ship: Ship) -> None:
    lookout, seen, allies = ship.lookout, in_sight(world, ship), world.teams[ship.team]
    lookout.contact_count = 0
    _add_contacts(world, ship, seen & ~allies)
    lookout.foe_count = lookout.contact_count
    _add_contacts(world, ship, seen & allies)
    if lookout.foe_count:
        foe = nearest_foe(world, ship)
        lookout.foe_seen, lookout.foe_tick = True, world.tick
        lookout.foe_m, lookout.foe_velocity_mps = foe.position_m, velocity_mps(foe)
        ship.tally.engaged_s += DECISION_S
        ship.tally.upwind_s += DECISION_S * (dot(foe.position_m - ship.position_m, world.wind_mps) > 0)
        ship.tally.range_ms += DECISION_S * length(foe.position_m - ship.position_m)
    elif (
        lookout.ships & ~world.afloat & ~allies
        or squared(lookout.foe_m - ship.position_m) < SEARCHED_M * SEARCHED_M
    ):
        lookout.foe_seen = False  # it was seen to sink, or is not where it was
    lookout.ships &= world.afloat


@kernel
def _trace_fire(world: World, ship: Ship) -> None:
    """Shot from a foe that is out of sight, at this ship or its fleet, shows where the foe is."""
    for index in members(world.fleet if has(world.fleet, ship.index) else bit(ship.index)):
        victim = world.ships[index]
        if rarely(victim.shot_tick >= world.tick - DECISION_TICKS) and has(world.afloat, victim.hit_by):
            lookout = ship.lookout
            lookout.foe_seen, lookout.foe_tick = True, world.tick
            lookout.foe_m, lookout.foe_velocity_mps = world.ships[victim.hit_by].position_m, 0j
            ship.mind.dozing = False


@kernel
def _can_sleep(ship: Ship) -> bool:
    at_rest = ship.anchored and ship.orders.anchor != 0 and ship.speed_mps == 0 and ship.way == 0
    return ship.mind.in_command and at_rest and not ship.lookout.foe_count


@kernel
def look_around(world: World, chart: Chart) -> None:
    """Bring every waking seat's knowledge up to date, ahead of a decision."""
    plot_ships(world)
    looked = 0
    for index in members(world.awake):
        looked |= bit(index)
        find_neighbours(world, world.ships[index])
        _exchange_sightings(world, chart, world.ships[index], looked)
    for index in members(world.awake):
        ship = world.ships[index]
        _list_contacts(world, ship)
        if not ship.lookout.foe_count:
            _trace_fire(world, ship)
        if rarely(ship.mind.dozing) and _can_sleep(ship) and not is_busy(world, ship):
            world.awake &= ~bit(index)
            ship.turning_radps, ship.step_m = 0.0, 0j
        else:
            watch_for_boss(world, ship)
            if world.tick % TICKS_PER_S == 0 or world.outcome != Outcome.NONE:
                survey(world, chart, ship)
