"""Sighting ports, crates and the boss fleet, and remembering where the ship has been."""

import math

from navalrogue.kernels.bits import Bits, bit, count, has, members
from navalrogue.kernels.jit import kernel
from navalrogue.kernels.vectors import clamp, scaled, squared
from navalrogue.rules.events import report
from navalrogue.rules.expedition.lagoon import is_shut
from navalrogue.rules.trade import in_port, note_ports
from navalrogue.senses.sightings import can_see, watch_for_sites
from navalrogue.state import NOBODY, PLAYER, PORTS_SHOWN, SECTORS, Chart, EventKind, Mission, Ship, World
from navalrogue.world.chart import nearest_index, width_m
from navalrogue.world.generate import sector_centre_m
from navalrogue.world.routes import sailing_distance_m

EXPLORED_SIGHT = 0.6  # a sector is explored once its centre has been within this share of the sight
SEARCHED_M = 40.0  # how near a ship must come to where a foe was to know that it has gone
_AHEAD_M = 100.0  # the frontier is the sector nearest to a point this far ahead, which spares dithering


@kernel
def brief(world: World, ship: Ship) -> None:
    """What the player is told before sailing."""
    if world.rules.ports.known:
        ship.lookout.ports = bit(world.rules.ports.count) - 1
    if world.rules.mission == Mission.BOSS_FLEET:
        ship.lookout.boss_seen, ship.lookout.boss_m = True, world.ships[1 + world.rules.enemy_count].home_m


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
        anchorage_m = world.ships[1 + world.rules.enemy_count].home_m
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
                    distance_m = sailing_distance_m(
                        world, chart, ship.position_m, world.ports[index].berth_m, least_m
                    )
                if distance_m < least_m or (distance_m == least_m and index < nearest):
                    nearest, least_m = index, distance_m
        ship.lookout.nearest_ports[rank] = nearest
        left &= ~bit(nearest)


@kernel
def _columns_within(column: float, half_width: float) -> Bits:
    """The sectors of a row whose centres lie within `half_width` of a column, all measured in sectors."""
    first, end = (
        int(clamp(column - half_width + 1, 0.0, SECTORS)),
        int(clamp(column + half_width + 1, 0.0, SECTORS)),
    )
    return bit(end) - bit(first)


@kernel
def _chart_sectors(world: World, ship: Ship) -> int:
    """Mark what has just been explored, sum up the rest, and return how many sectors that is."""
    lookout, per_m = ship.lookout, SECTORS / width_m(world)
    place = scaled(ship.position_m, per_m) - (0.5 + 0.5j)  # sectors' centres are at whole numbers
    ahead, reach = (
        place + scaled(ship.heading, _AHEAD_M * per_m),
        EXPLORED_SIGHT * world.rules.sailing.sight_m * per_m,
    )
    westward = _columns_within(place.real - SECTORS, SECTORS)
    total, east, north, west, south, least = 0, 0, 0, 0, 0, 1e18
    for row in range(SECTORS):
        rise = row - place.imag
        if abs(rise) < reach:
            lookout.explored[row] |= _columns_within(place.real, math.sqrt(reach * reach - rise * rise))
        left, middle = world.sea_sectors[row] & ~lookout.explored[row], _columns_within(place.real, abs(rise))
        total += count(world.sea_sectors[row])
        east, west = east + count(left & ~middle & ~westward), west + count(left & ~middle & westward)
        north, south = north + count(left & middle) * (rise > 0), south + count(left & middle) * (rise <= 0)
        for column in members(left if (row - ahead.imag) * (row - ahead.imag) < least else 0):
            if squared(complex(column, row) - ahead) < least:
                lookout.frontier_m, least = (
                    sector_centre_m(world, row, column),
                    squared(complex(column, row) - ahead),
                )
    for quarter, sectors in enumerate((east, north, west, south)):
        lookout.unexplored[quarter] = sectors / (SECTORS * SECTORS)
    lookout.explored_share = 1 - (east + north + west + south) / total if total else 0.0
    return east + north + west + south


@kernel
def _explore(world: World, ship: Ship) -> None:
    lookout, place = ship.lookout, scaled(ship.position_m, SECTORS / width_m(world))
    sector = nearest_index(place.imag, SECTORS) * SECTORS + nearest_index(place.real, SECTORS)
    if lookout.sector and (
        sector + 1 == lookout.sector or squared(ship.position_m - lookout.charted_m) < _AHEAD_M * _AHEAD_M
    ):
        return
    lookout.sector, lookout.charted_m = sector + 1, ship.position_m
    lookout.explored[sector // SECTORS] |= bit(sector % SECTORS)
    left = _chart_sectors(world, ship)
    if lookout.explored_share > ship.tally.explored:
        ship.tally.explored = lookout.explored_share
    if not left:  # Whatever is still unfound was behind an island or has moved, so the search starts again.
        lookout.sector = 0
        for row in range(SECTORS):
            lookout.explored[row] = 0


@kernel
def unexplored_towards(ship: Ship, course: complex) -> float:
    """The share of the map that is unexplored sea, in the quarter centred on a direction."""
    quarters = ship.lookout.unexplored
    east_west, north_south = quarters[0 if course.real > 0 else 2], quarters[1 if course.imag > 0 else 3]
    return east_west * course.real * course.real + north_south * course.imag * course.imag


@kernel
def survey(world: World, chart: Chart, ship: Ship) -> None:
    """The slower watch, kept once a second. Ports and crates are of use only to the player's side."""
    _explore(world, ship)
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
