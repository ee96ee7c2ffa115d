"""Sighting ports, crates and the boss fleet, and remembering where the ship has been."""

from navalrogue.kernels.bits import bit, count, has, members
from navalrogue.kernels.jit import kernel
from navalrogue.kernels.vectors import scaled, squared
from navalrogue.rules.events import report
from navalrogue.rules.trade import in_port
from navalrogue.state import NOBODY, PLAYER, PORTS_SHOWN, SECTORS, Chart, EventKind, Mission, Ship, World
from navalrogue.world.chart import is_open_between, nearest_index, width_m
from navalrogue.world.generate import sector_centre_m
from navalrogue.world.routes import sailing_distance_m

EXPLORED_SIGHT = 0.6  # a sector is explored once its centre has been within this share of the sight
SEARCHED_M = 40.0  # how near a ship must come to where a foe was to know that it has gone
_AHEAD_M = 100.0  # the frontier is the sector nearest to a point this far ahead, which spares dithering


@kernel
def can_see(world: World, chart: Chart, ship: Ship, point_m: complex) -> bool:
    sight_m = world.rules.sailing.sight_m
    in_range = squared(point_m - ship.position_m) <= sight_m * sight_m
    return in_range and is_open_between(world, chart, ship.position_m, point_m, 0.0)


@kernel
def brief(world: World, ship: Ship) -> None:
    """What the player is told before sailing."""
    if world.rules.ports.known:
        ship.lookout.ports = bit(world.rules.ports.count) - 1
    if world.rules.mission == Mission.BOSS_FLEET:
        ship.lookout.boss_seen, ship.lookout.boss_m = True, world.ships[1 + world.rules.enemy_count].home_m


@kernel
def watch_for_boss(world: World, ship: Ship) -> None:
    """Look for the fleet where it was last seen, then at its anchorage, then anywhere."""
    lookout, sighted = ship.lookout, ship.lookout.ships & world.fleet & ~world.teams[ship.team]
    for index in members(sighted):
        if not ship.tally.bosses_sighted:
            report(world, EventKind.BOSS_SIGHTED, ship.index, world.ships[index].position_m, 0.0, 0.0)
        ship.tally.bosses_sighted = 1
        lookout.boss_seen, lookout.boss_m = True, world.ships[index].position_m
        return
    if lookout.boss_seen and squared(lookout.boss_m - ship.position_m) < SEARCHED_M * SEARCHED_M:
        anchorage_m = world.ships[1 + world.rules.enemy_count].home_m
        lookout.boss_seen, lookout.boss_m = lookout.boss_m != anchorage_m, anchorage_m


@kernel
def _sight_ports(world: World, chart: Chart, ship: Ship) -> None:
    for index in range(world.rules.ports.count):
        berth_m = world.ports[index].berth_m
        if not has(ship.lookout.ports, index) and can_see(world, chart, ship, berth_m):
            ship.lookout.ports |= bit(index)
            ship.tally.ports_sighted += 1
            report(world, EventKind.PORT_SIGHTED, ship.index, berth_m, 0.0, index)


@kernel
def _rank_ports(world: World, chart: Chart, ship: Ship) -> None:
    left = ship.lookout.ports
    for rank in range(PORTS_SHOWN):
        nearest, least_m = NOBODY, 1e18
        for index in members(left):
            distance_m = 0.0
            if left != bit(index):
                distance_m = sailing_distance_m(world, chart, index, ship.position_m, world.ports[index].berth_m)
            if distance_m < least_m:
                nearest, least_m = index, distance_m
        if nearest != NOBODY:
            ship.lookout.nearest_ports[rank] = nearest
            left &= ~bit(nearest)


@kernel
def _quarter(offset_m: complex) -> int:
    """0 for east, then north, west and south."""
    if abs(offset_m.real) > abs(offset_m.imag):
        return 0 if offset_m.real > 0 else 2
    return 1 if offset_m.imag > 0 else 3


@kernel
def _chart_sectors(world: World, ship: Ship, sector: int) -> int:
    """Mark what has just been explored, sum up the rest, and return how many sectors that is."""
    lookout, reach_m = ship.lookout, EXPLORED_SIGHT * world.rules.sailing.sight_m
    ahead_m = scaled(ship.heading, _AHEAD_M)
    total, left, least = 0, 0, 1e18
    lookout.explored[sector // SECTORS] |= bit(sector % SECTORS)
    for quarter in range(4):
        lookout.unexplored[quarter] = 0.0
    for row in range(SECTORS):
        total += count(world.sea_sectors[row])
        for column in members(world.sea_sectors[row] & ~lookout.explored[row]):
            offset_m = sector_centre_m(world, row, column) - ship.position_m
            if squared(offset_m) <= reach_m * reach_m:
                lookout.explored[row] |= bit(column)
                continue
            left += 1
            lookout.unexplored[_quarter(offset_m)] += 1 / (SECTORS * SECTORS)
            if squared(offset_m - ahead_m) < least:
                lookout.frontier_m, least = ship.position_m + offset_m, squared(offset_m - ahead_m)
    lookout.explored_share = 1 - left / total if total else 0.0
    return left


@kernel
def _explore(world: World, ship: Ship) -> None:
    lookout, place = ship.lookout, scaled(ship.position_m, SECTORS / width_m(world))
    sector = nearest_index(place.imag, SECTORS) * SECTORS + nearest_index(place.real, SECTORS)
    if sector + 1 == lookout.sector:
        return
    lookout.sector = sector + 1
    left = _chart_sectors(world, ship, sector)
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
    if ship.team != PLAYER:
        return
    _sight_ports(world, chart, ship)
    _rank_ports(world, chart, ship)
    ship.tally.port_s += in_port(world, ship)
    ship.lookout.crates = 0
    for index in members(world.floating):
        ship.lookout.crates |= int(can_see(world, chart, ship, world.crates[index].position_m)) << index


@kernel
def nearest_crate(world: World, ship: Ship, besides: int) -> int:
    nearest, least = NOBODY, 1e18
    for index in members(ship.lookout.crates & world.floating):
        distance_squared = squared(world.crates[index].position_m - ship.position_m)
        if index != besides and distance_squared < least:
            nearest, least = index, distance_squared
    return nearest
