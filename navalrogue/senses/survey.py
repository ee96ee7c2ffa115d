"""Sighting ports, crates and the boss fleet."""

import math

from navalrogue.kernels.bits import bit, count, has, members
from navalrogue.kernels.hints import apart
from navalrogue.kernels.jit import kernel
from navalrogue.kernels.vectors import squared
from navalrogue.rules.events import report
from navalrogue.rules.expedition.lagoon import is_shut
from navalrogue.rules.trade import in_port, note_ports
from navalrogue.senses.exploration import explore
from navalrogue.senses.sightings import can_see, watch_for_sites
from navalrogue.state import NOBODY, PLAYER, PORTS_SHOWN, Chart, EventKind, Mission, Ship, World
from navalrogue.world.routes import sailing_distance_m
from navalrogue.world.seating import flagship_of

SEARCHED_M = 40.0  # how near a ship must come to where a foe was to know that it has gone


@kernel
def brief(world: World, ship: Ship) -> None:
    """What the player is told before sailing."""
    if world.rules.ports.known:
        ship.lookout.ports = bit(world.rules.ports.count) - 1
    if world.rules.mission == Mission.BOSS_FLEET:
        ship.lookout.boss_seen, ship.lookout.boss_m = True, flagship_of(world).home_m


@kernel
def knows_of_boss(ship: Ship) -> bool:
    return ship.lookout.boss_seen or ship.lookout.rumoured


@kernel
def _call_at_port(world: World, ship: Ship) -> None:
    ship.tally.port_s += 1
    if world.fleet and not knows_of_boss(ship) and not world.roused and not is_shut(world):
        ship.lookout.rumoured, ship.lookout.boss_m = True, world.rumour_m
        report(world, EventKind.RUMOUR, ship.index, world.rumour_m, 0.0, 0.0)


@kernel
def watch_for_boss(world: World, ship: Ship) -> None:
    """Look for the fleet where it was rumoured or last seen, then at its anchorage, then anywhere."""
    lookout, sighted = ship.lookout, ship.lookout.ships & world.fleet & ~world.teams[ship.team]
    for index in members(sighted):
        if not ship.tally.bosses_sighted:
            report(world, EventKind.BOSS_SIGHTED, ship.index, world.ships[index].position_m, 0.0, 0.0)
        ship.tally.bosses_sighted = 1
        lookout.boss_seen, lookout.rumoured, lookout.boss_m = True, False, world.ships[index].position_m
        return
    if knows_of_boss(ship) and squared(lookout.boss_m - ship.position_m) < SEARCHED_M * SEARCHED_M:
        anchorage_m = flagship_of(world).home_m
        if lookout.boss_m == anchorage_m:
            lookout.boss_seen = lookout.rumoured = False
        lookout.boss_m = anchorage_m


@kernel
def _sight_ports(world: World, chart: Chart, ship: Ship) -> None:
    for index in range(world.rules.ports.count):
        berth_m = world.ports[index].berth_m
        if not has(ship.lookout.ports, index) and can_see(world, chart, ship, berth_m, True):
            ship.lookout.ports |= bit(index)
            ship.tally.ports_sighted += 1
            report(world, EventKind.PORT_SIGHTED, ship.index, berth_m, 0.0, index)


@kernel
def _rank_ports(world: World, chart: Chart, ship: Ship) -> None:
    """The port that held a rank is measured first, so that most others can be ruled out without a route."""
    left = ship.lookout.ports
    for rank in range(min(PORTS_SHOWN, count(left))):
        holder = bit(ship.lookout.nearest_ports[rank]) & left
        nearest, least_m = NOBODY, math.inf
        for ports in (holder, left & ~holder):
            for index in members(ports):
                distance_m = 0.0
                if left != bit(index):
                    berth_m = world.ports[index].berth_m
                    distance_m = sailing_distance_m(world, chart, ship.position_m, berth_m, least_m)
                if distance_m < least_m or (distance_m == least_m and index < nearest):
                    nearest, least_m = index, distance_m
        ship.lookout.nearest_ports[rank] = nearest
        left &= ~bit(nearest)


@kernel
@apart
def survey(world: World, chart: Chart, ship: Ship) -> None:
    """The slower watch, kept once a second. Ports and crates are of use only to the player's side."""
    explore(world, ship)
    watch_for_sites(world, chart, ship)
    if ship.team != PLAYER:
        return
    _sight_ports(world, chart, ship)
    _rank_ports(world, chart, ship)
    note_ports(world, ship)
    if in_port(world, ship):
        _call_at_port(world, ship)
    ship.lookout.crates = 0
    for index in members(world.floating):
        ship.lookout.crates |= int(can_see(world, chart, ship, world.crates[index].position_m, False)) << index


@kernel
def nearest_crate(world: World, ship: Ship, besides: int) -> int:
    nearest, least = NOBODY, 1e18
    for index in members(ship.lookout.crates & world.floating):
        distance_squared = squared(world.crates[index].position_m - ship.position_m)
        if index != besides and distance_squared < least:
            nearest, least = index, distance_squared
    return nearest
