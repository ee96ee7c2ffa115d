"""The four beacons, their guards, and the opening of the lagoon."""

import itertools
import math

import numpy as np

from navalrogue.expedition_state import ALL_KEYS, BEACONS
from navalrogue.kernels.bits import bit, has, members
from navalrogue.kernels.jit import kernel
from navalrogue.kernels.vectors import length, squared
from navalrogue.rules.events import report
from navalrogue.rules.expedition.kits import kit_of, leader_of
from navalrogue.rules.expedition.reinforcements import has_berth, relaunch
from navalrogue.rules.expedition.storm import is_in_storm
from navalrogue.rules.sailing import to_ticks
from navalrogue.state import PLAYER, Chart, EventKind, World
from navalrogue.world.lagoon import unbar_lanes
from navalrogue.world.seating import first_guard

_ORDERS = np.array(list(itertools.permutations(range(BEACONS))))


@kernel
def _open_lagoon(world: World, chart: Chart) -> None:
    world.expedition.barred = False
    unbar_lanes(world, chart)
    report(world, EventKind.LAGOON_OPEN, PLAYER, world.expedition.lagoon_m, 0.0, 0.0)
    for index in members(world.teams[PLAYER]):
        lookout = world.ships[index].lookout
        lookout.boss_seen, lookout.rumoured, lookout.boss_m = True, False, world.expedition.lagoon_m
        lookout.boss_route.start_lane = 0


@kernel
def _take_key(world: World, chart: Chart, number: int, taker: int) -> None:
    world.expedition.keys |= bit(number)
    report(world, EventKind.KEY_TAKEN, taker, world.expedition.beacons[number].position_m, 0.0, number)
    for index in members(world.teams[PLAYER] & world.afloat):
        kit_of(world, world.ships[index]).deeds.keys += 1
    choose_objective(world)
    if world.expedition.keys == ALL_KEYS:
        _open_lagoon(world, chart)


@kernel
def _hold(world: World, chart: Chart, number: int) -> None:
    keys, beacon = world.rules.expedition.keys, world.expedition.beacons[number]
    for index in members(world.teams[PLAYER] & world.afloat):
        if squared(world.ships[index].position_m - beacon.position_m) <= keys.zone_m * keys.zone_m:
            beacon.held_s += 1
            if index == leader_of(world).index:
                world.expedition.objective = number
            if beacon.held_s >= keys.take_s:
                _take_key(world, chart, number, index)
            return
    beacon.held_s = max(beacon.held_s - 1, 0.0)


@kernel
def _recall_guards(world: World, number: int) -> None:
    keys = world.rules.expedition.keys
    for index in range(first_guard(world, number), first_guard(world, number + 1)):
        guard = world.ships[index]
        is_due = not has(world.afloat, index) and world.tick >= guard.hit_tick + to_ticks(keys.return_s)
        if is_due and has_berth(world, guard.home_m) and not is_in_storm(world, guard.home_m):
            relaunch(world, guard, guard.home_m, guard.heading)
            report(world, EventKind.GUARD_RETURNED, index, guard.home_m, 0.0, number)


@kernel
def _round_m(world: World, order: int) -> float:
    """From the leader to the lagoon, by way of the beacons that are left, in straight lines."""
    expedition, here_m, total_m = world.expedition, leader_of(world).position_m, 0.0
    for stop in range(BEACONS):
        if not has(expedition.keys, _ORDERS[order, stop]):
            beacon_m = expedition.beacons[_ORDERS[order, stop]].position_m
            here_m, total_m = beacon_m, total_m + length(beacon_m - here_m)
    return total_m + length(expedition.lagoon_m - here_m)


@kernel
def choose_objective(world: World) -> None:
    """The first beacon of the shortest round. It is not chosen afresh as ships move, since a sea route that leads
    away from it would then have them turn back and forth."""
    least_m = math.inf
    for order in range(len(_ORDERS)):
        if not has(world.expedition.keys, _ORDERS[order, 0]) and _round_m(world, order) < least_m:
            world.expedition.objective, least_m = _ORDERS[order, 0], _round_m(world, order)


@kernel
def tend_beacons(world: World, chart: Chart) -> None:
    """Once a second."""
    for number in members(ALL_KEYS & ~world.expedition.keys):
        _recall_guards(world, number)
        _hold(world, chart, number)
