"""Puts an expedition's rocks, beacons, guards, allies, sites and clouds on a chart.

Rocks and sites are Poisson-disc samples: darts thrown at the map, of which those too near another are refused.
"""

import numpy as np
from numpy.typing import NDArray

from navalrogue.expedition_state import BEACONS, SiteKind
from navalrogue.kernels.bits import bit, count, members
from navalrogue.kernels.jit import expedition_kernel, kernel
from navalrogue.kernels.random import draw_between, draw_direction, draw_word
from navalrogue.kernels.vectors import scaled
from navalrogue.state import PLAYER, Chart, World
from navalrogue.world.chart import cell_centre_m, is_in_view, sea_room_m, width_m
from navalrogue.world.climate import region_at
from navalrogue.world.marks import is_near_mark, is_near_marked_boss
from navalrogue.world.placement import ESCORT_RADII, are_apart, draw_cell, draw_spawn_m, has_room, is_free, put
from navalrogue.world.seating import first_guard

_ROCK_ROOM_CELLS = 5
_BEACON_DRAWS = 600
_DARTS = 30  # for each rock, site or ship beside another
_BEACON_SPACING = 0.2  # of the map's width


@kernel
def _is_lonely(world: World, point_m: complex) -> bool:
    """Whether a rock there is clear of the others, of the lagoon's moat and of a chart's marks."""
    systems, expedition = world.rules.expedition, world.expedition
    lonely = not expedition.barred or are_apart(expedition.lagoon_m, point_m, systems.keys.lagoon_m + 150)
    clear_m = (ESCORT_RADII + 4) * world.hull_radius_m
    lonely &= not (is_near_mark(world, point_m, clear_m) or is_near_marked_boss(world, point_m, clear_m))
    for rock in range(expedition.rock_count):
        lonely &= are_apart(expedition.rocks_m[rock], point_m, systems.sites.spacing_m)
    return lonely


@kernel
def _is_offshore(heights: NDArray[np.uint8], water: int, row: int, column: int) -> bool:
    """Whether there is room to sail past on every side."""
    if min(row, column) < _ROCK_ROOM_CELLS or max(row, column) >= len(heights) - _ROCK_ROOM_CELLS:
        return False
    for north in range(row - _ROCK_ROOM_CELLS, row + _ROCK_ROOM_CELLS + 1):
        for east in range(column - _ROCK_ROOM_CELLS, column + _ROCK_ROOM_CELLS + 1):
            if heights[north, east] >= water:
                return False
    return True


@expedition_kernel
def raise_rocks(world: World, heights: NDArray[np.uint8]) -> None:
    """Each is a column of land with sea on all sides."""
    expedition = world.expedition
    water = world.rules.terrain.water_height_cubes
    wanted = world.rules.expedition.sites.rocks
    expedition.rock_count = 0
    for _ in range(_DARTS * wanted):
        if expedition.rock_count == wanted:
            break
        row, column = draw_cell(world)
        if _is_offshore(heights, water, row, column) and _is_lonely(world, cell_centre_m(world, row, column)):
            heights[row, column] = water + (draw_word(world.layout) & 1)
            expedition.rocks_m[expedition.rock_count] = cell_centre_m(world, row, column)
            expedition.rock_count += 1


@kernel
def _place_near(world: World, chart: Chart, index: int, centre_m: complex, heading: complex) -> bool:
    """A ship in view of a point, a few hulls from it."""
    for _ in range(_DARTS):
        bearing = draw_direction(world.layout)
        point_m = centre_m + scaled(bearing, draw_between(world.layout, 3.2, 7.0) * world.hull_radius_m)
        fits = is_free(world, chart, point_m, world.rules.ship_count, 0.0)
        if fits and is_in_view(world, chart, centre_m, point_m):
            put(world.ships[index], point_m, heading)
            return True
    return False


@kernel
def _suits_beacon(world: World, chart: Chart, number: int, point_m: complex) -> bool:
    rules, spacing_m = world.rules, _BEACON_SPACING * width_m(world)
    fits = has_room(world, chart, point_m) and sea_room_m(world, chart, point_m) > 2 * world.hull_radius_m
    fits &= are_apart(
        world.ships[PLAYER].position_m, point_m, rules.enemies.spacing_m + rules.expedition.keys.zone_m
    )
    for other in range(BEACONS):
        other_m = world.expedition.beacons[other].position_m
        fits &= other_m == 0 or are_apart(other_m, point_m, spacing_m)
    return fits and region_at(world, point_m, 0.0) == number


@kernel
def _light_beacon(world: World, chart: Chart, number: int, point_m: complex) -> bool:
    """False if its guards have no room."""
    for guard in range(first_guard(world, number), first_guard(world, number + 1)):
        if not _place_near(world, chart, guard, point_m, draw_direction(world.layout)):
            return False
    world.expedition.beacons[number].position_m = point_m
    return True


@kernel
def _place_marked_beacon(world: World, chart: Chart, point_m: complex) -> bool:
    """As that of its biome, or else of the next that has none yet."""
    number = region_at(world, point_m, 0.0)
    while world.expedition.beacons[number].position_m != 0:
        number = (number + 1) % BEACONS
    return has_room(world, chart, point_m) and _light_beacon(world, chart, number, point_m)


@kernel
def _place_beacon(world: World, chart: Chart, number: int) -> bool:
    for _ in range(_BEACON_DRAWS):
        point_m = draw_spawn_m(world)
        if _suits_beacon(world, chart, number, point_m) and _light_beacon(world, chart, number, point_m):
            return True
    return False


@expedition_kernel
def lacks_beacons(world: World, chart: Chart) -> bool:
    """Place each beacon and its guards, and say if any had no room."""
    if not world.rules.expedition.keys.on:
        return False
    beacons, marks = world.expedition.beacons, world.rules.source.marks
    for number in range(BEACONS):
        beacons[number].position_m = 0j
    for mark in range(marks.beacon_count):
        if not _place_marked_beacon(world, chart, marks.beacons_m[mark]):
            return True
    for number in range(BEACONS):
        if beacons[number].position_m == 0 and not _place_beacon(world, chart, number):
            return True
    return False


@expedition_kernel
def lacks_allies(world: World, chart: Chart) -> bool:
    """Place the allies round the player, and say if any had no room."""
    player, ships = world.ships[PLAYER], world.rules.ship_count
    for index in range(ships - world.rules.expedition.allies.count, ships):
        if not _place_near(world, chart, index, player.position_m, player.heading):
            return True
    return False


@kernel
def _suits_site(world: World, chart: Chart, point_m: complex) -> bool:
    """Room to sail round it, and nothing that a ship must come to close by."""
    expedition, spacing_m = world.expedition, world.rules.expedition.sites.spacing_m
    if not has_room(world, chart, point_m) or sea_room_m(world, chart, point_m) < 3 * world.hull_radius_m:
        return False
    fits = is_free(world, chart, point_m, world.rules.ship_count, 100.0)
    for index in members(expedition.sites_left):
        fits &= are_apart(expedition.sites[index].position_m, point_m, spacing_m)
    for index in range(world.rules.ports.count):
        fits &= are_apart(world.ports[index].berth_m, point_m, world.rules.ports.zone_m + 50)
    for number in range(BEACONS if expedition.barred else 0):
        fits &= are_apart(expedition.beacons[number].position_m, point_m, world.rules.expedition.keys.zone_m + 50)
    return fits


@kernel
def _scatter(world: World, chart: Chart, kind: SiteKind, wanted: int) -> None:
    """A whirlpool's twin is the other of its pair, so those come first."""
    expedition = world.expedition
    end = count(expedition.sites_left) + wanted
    for _ in range(_DARTS * wanted):
        index = count(expedition.sites_left)
        if index == end:
            return
        point_m = draw_spawn_m(world)
        if _suits_site(world, chart, point_m):
            site = expedition.sites[index]
            site.position_m, site.kind, site.twin = point_m, kind.value, index ^ 1
            expedition.sites_left |= bit(index)


@expedition_kernel
def scatter_sites(world: World, chart: Chart) -> None:
    """And the clouds. A site that finds no room is left out."""
    systems, expedition = world.rules.expedition, world.expedition
    _scatter(world, chart, SiteKind.WHIRLPOOL, 2 * systems.sites.whirlpools)
    expedition.sites_left = bit(count(expedition.sites_left) & ~1) - 1
    _scatter(world, chart, SiteKind.GUIDE, systems.sites.guides)
    _scatter(world, chart, SiteKind.WRECK, systems.sites.wrecks)
    _scatter(world, chart, SiteKind.MINE, systems.sites.mines)
    for cloud in range(systems.weather.squalls):
        expedition.squalls_m[cloud] = draw_spawn_m(world)
    for cloud in range(systems.weather.fogs):
        expedition.fogs_m[cloud] = draw_spawn_m(world)
    expedition.coming_wind_mps = world.wind_mps if systems.weather.veer_rad else 0j


@expedition_kernel
def draw_climate(world: World) -> None:
    """It starts each attempt at an expedition's level, so it also takes the last attempt's ships off the map."""
    if world.rules.expedition.on:
        world.expedition.climate_key = draw_word(world.layout)
        for index in range(world.rules.ship_count):
            put(world.ships[index], 0j, 1 + 0j)
