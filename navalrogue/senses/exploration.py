"""Remembers which sectors of the sea a ship has explored, and finds the nearest that it has not."""

import math

from navalrogue.kernels.bits import Bits, bit, count, members
from navalrogue.kernels.jit import kernel
from navalrogue.kernels.records import Array
from navalrogue.kernels.vectors import clamp, scaled, squared
from navalrogue.state import SECTORS, Ship, World
from navalrogue.world.chart import nearest_index, width_m
from navalrogue.world.generate import sector_centre_m

EXPLORED_SIGHT = 0.6  # a sector is explored once its centre has been within this share of the sight
_AHEAD_M = 100.0  # the frontier is the sector nearest to a point this far ahead, which spares dithering


@kernel
def _columns_within(column: float, half_width: float) -> Bits:
    """The sectors of a row whose centres lie within `half_width` of a column, all measured in sectors."""
    first = int(clamp(column - half_width + 1, 0.0, SECTORS))
    end = int(clamp(column + half_width + 1, 0.0, SECTORS))
    return bit(end) - bit(first)


@kernel
def _chart_sectors(world: World, ship: Ship) -> int:
    """Mark what has just been explored, sum up the rest, and return how many sectors that is."""
    lookout, per_m = ship.lookout, SECTORS / width_m(world)
    place = scaled(ship.position_m, per_m) - (0.5 + 0.5j)  # sectors' centres are at whole numbers
    ahead = place + scaled(ship.heading, _AHEAD_M * per_m)
    reach = EXPLORED_SIGHT * world.rules.sailing.sight_m * per_m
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
                lookout.frontier_m = sector_centre_m(world, row, column)
                least = squared(complex(column, row) - ahead)
    for quarter, sectors in enumerate((east, north, west, south)):
        lookout.unexplored[quarter] = sectors / (SECTORS * SECTORS)
    lookout.explored_share = 1 - (east + north + west + south) / total if total else 0.0
    return east + north + west + south


@kernel
def explore(world: World, ship: Ship) -> None:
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
def share_unexplored(ship: Ship, sides: Array[float]) -> None:
    """The share of the map that is unexplored sea in the quarter ahead, to port, astern and to starboard."""
    quarters, east, north = ship.lookout.unexplored, ship.heading.real, ship.heading.imag
    east_west, north_south = 0 if east > 0 else 2, 1 if north > 0 else 3
    for side in range(4):
        sides[side] = (
            quarters[east_west + side & 3] * east * east + quarters[north_south + side & 3] * north * north
        )
