"""Draws a level: wind, terrain, lanes, ports, then ships, again and again until everything has room."""

import math
from enum import IntEnum

from navalrogue.errors import NavalRogueError
from navalrogue.kernels.jit import kernel
from navalrogue.kernels.random import draw_between, draw_direction, draw_key, mix
from navalrogue.kernels.vectors import scaled
from navalrogue.state import BOSS_MISSIONS, SECTORS, Chart, Mission, World
from navalrogue.world import landmarks, placement, ships
from navalrogue.world.chart import width_m
from navalrogue.world.lagoon import bar_lanes, dig_lagoon
from navalrogue.world.lanes import OPEN, lane_at, mark_lanes
from navalrogue.world.routes import forget_routes
from navalrogue.world.shore import write_cells
from navalrogue.world.sources.choice import raise_other_terrain
from navalrogue.world.terrain import CHUNK_ROWS, TABLE_ROWS, raise_terrain
from navalrogue.world.workshop import Workshop


class Fault(IntEnum):
    """What a chart had no room for."""

    NONE = 0
    SEA = 1
    PORTS = 2
    PLAYER = 3
    ENEMIES = 4
    FLEET = 5
    DUEL = 6
    BEACONS = 7
    ALLIES = 8


_SETTINGS_AT_FAULT = {
    Fault.SEA: "open sea: see world.water_height_cubes and world.channel_cells",
    Fault.PORTS: "the ports: see ports.count, ports.spacing_m, world.size_cells and world.water_height_cubes",
    Fault.PLAYER: "the player: see ports.spacing_m, ports.zone_m, world.size_cells and world.water_height_cubes",
    Fault.ENEMIES: "the enemies: see enemies.per_port, enemies.extra, enemies.spacing_m and world.size_cells",
    Fault.FLEET: "the boss fleet: see boss.distance_m, boss.escorts, enemies.spacing_m and world.size_cells",
    Fault.DUEL: "a duel: see enemies.duel_distance_m, world.size_cells and world.water_height_cubes",
    Fault.BEACONS: "a beacon in each biome: see keys.guards, keys.lagoon_m, enemies.spacing_m and world.size_cells",
    Fault.ALLIES: "the allies: see allies.count and world.water_height_cubes",
}


def unplayable(level: int, fault: int) -> NavalRogueError:
    lack = _SETTINGS_AT_FAULT[Fault(fault)]
    return NavalRogueError(f"no chart drawn for level {level} had room for {lack}, or the choice of terrain")


@kernel
def _draw_chart(world: World, chart: Chart, workshop: Workshop) -> None:
    terrain, size = world.rules.terrain, world.rules.terrain.size_cells
    area, rows = size * size, CHUNK_ROWS + TABLE_ROWS
    heights = workshop.bytes[:area].reshape((size, size))
    if not raise_other_terrain(world, chart, workshop, heights):
        floats = workshop.floats[: rows * size].reshape((rows, size))
        raise_terrain(heights, floats, draw_key(world.layout), terrain)
    landmarks.draw_climate(world)
    dig_lagoon(world, heights)
    landmarks.raise_rocks(world, heights)
    write_cells(chart, heights, workshop.bytes[area:], terrain.water_height_cubes)


@kernel
def _populate(world: World, chart: Chart, swap: bool) -> Fault:
    if not mark_lanes(world, chart) or bar_lanes(world, chart):
        return Fault.SEA
    if not placement.place_ports(world, chart):
        return Fault.PORTS
    if world.rules.mission == Mission.DUEL:
        placed = ships.place_marked_duellists(world, swap) or ships.place_duellists(world, chart, swap)
        return Fault.NONE if placed else Fault.DUEL
    if not ships.place_player(world, chart):
        return Fault.PLAYER
    if not ships.place_enemies(world, chart):
        return Fault.ENEMIES
    if has_boss(world) and not (ships.moor_at_anchorage(world) or ships.place_fleet(world, chart)):
        return Fault.FLEET
    if landmarks.lacks_beacons(world, chart):
        return Fault.BEACONS
    return Fault.ALLIES if landmarks.lacks_allies(world, chart) else Fault.NONE


@kernel
def has_boss(world: World) -> bool:
    return world.rules.mission == BOSS_MISSIONS[0] or world.rules.mission == BOSS_MISSIONS[1]


@kernel
def sector_centre_m(world: World, row: int, column: int) -> complex:
    return scaled(complex(column + 0.5, row + 0.5), width_m(world) / SECTORS)


@kernel
def _mark_sea_sectors(world: World, chart: Chart) -> None:
    for row in range(SECTORS):
        for column in range(SECTORS):
            if chart.lanes[lane_at(world, sector_centre_m(world, row, column))] == OPEN:
                world.sea_sectors[row] |= 1 << column


@kernel
def draw_level(world: World, chart: Chart, workshop: Workshop, swap: bool) -> Fault:
    """Lay out `world.level` in a world that is blank but for its level and rules."""
    rules = world.rules
    world.layout.key = ((mix(world.level + 1) >> 1) << 32) | mix(world.level)
    world.cells_per_m = 1 / rules.terrain.cell_m
    world.hull_radius_m = math.hypot(rules.sailing.hull_length_m, rules.sailing.hull_beam_m) / 2
    strength_mps = draw_between(world.layout, rules.wind.min_mps, rules.wind.max_mps)
    world.wind_mps = scaled(draw_direction(world.layout), strength_mps)
    fault = Fault.NONE
    for _ in range(rules.terrain.attempts):
        _draw_chart(world, chart, workshop)
        fault = _populate(world, chart, swap)
        if fault == Fault.NONE:
            break
    landmarks.scatter_sites(world, chart)
    _mark_sea_sectors(world, chart)
    forget_routes(chart)
    return fault
