"""Puts the rest of the world on the stage: trees and towns, ports, crates, the chart's edge and the wind."""

import math

from navalrogue.kernels.jit import fast_kernel
from navalrogue.kernels.vectors import TO_PORT, clamp, direction, dot, from_angle, length, scaled
from navalrogue.render.actors import Actor
from navalrogue.render.colour import GLOWING
from navalrogue.render.fleet import visibility
from navalrogue.render.ground import chance
from navalrogue.render.mesh import Kind
from navalrogue.render.models import LANTERN_M
from navalrogue.render.scenery import REACH, TILES_AROUND, Scenery, tile_around, tile_in_view
from navalrogue.render.stage import CAPACITY, Stage, add_actor, add_puff, add_streak, add_stroke, in_view, point_at
from navalrogue.state import TICK_S, Port, World

_TREES_M = 950.0  # trees have dwindled to nothing by this distance
_MOST_ACTORS = CAPACITY - 256  # trees leave room for what is added after them
_BUOYS_M, _BUOY_SPACING_M = 750.0, 40.0
_ZONE_DASHES = 40
_GUST_SPACING_M, _GUST_S, _GUST_STEPS = 55.0, 4.5, 12
_GOLD, _WHITE = GLOWING | 0xFFDC64, 0xFFFFFF


@fast_kernel
def add_trees(stage: Stage, scenery: Scenery) -> None:
    lens = stage.lens
    for rank in range(len(TILES_AROUND)):
        tile = tile_around(scenery, lens, rank)
        for index in range(tile.prop_count if tile_in_view(scenery, lens, tile) else 0):
            prop = tile.props[index]
            distance_m = length(prop.position_m - lens.position_m)
            if distance_m < _TREES_M and stage.actor_count < _MOST_ACTORS and in_view(lens, prop.position_m, 14.0):
                actor = add_actor(stage, prop.kind, prop.position_m, prop.up_m, prop.heading)
                actor.scale = prop.scale * min((_TREES_M - distance_m) / 200, 1.0)
                actor.reflects = distance_m < 350
                if prop.kind == Kind.PALM:
                    actor.heel = from_angle(0.035 * math.sin(1.4 * lens.time_s + 40 * prop.scale))


@fast_kernel
def _add_gulls(stage: Stage, centre_m: complex) -> None:
    time_s = stage.lens.time_s
    for gull in range(5):
        outward = from_angle((0.16 + 0.03 * gull) * time_s + 1.7 * gull)
        place_m = centre_m + scaled(outward, 22.0 + 7 * gull)
        up_m = 33 + 2.5 * gull + 2 * math.sin(0.5 * time_s + gull)
        flap_m, across = 0.5 * math.sin(6 * time_s + 2 * gull), stage.lens.facing * TO_PORT
        for side in (-1.0, 1.0):
            elbow = point_at(stage.lens, place_m + scaled(across, side), up_m + 0.5 + 0.5 * flap_m)
            tip = point_at(stage.lens, place_m + scaled(across, 2.2 * side), up_m + 0.2 + 1.4 * flap_m)
            add_stroke(stage, point_at(stage.lens, place_m, up_m), elbow, 0.35, _WHITE, 1.0)
            add_stroke(stage, elbow, tip, 0.25, _WHITE, 1.0)


@fast_kernel
def add_dashes(stage: Stage, centre_m: complex, radius_m: float, colour: int, opacity: float) -> None:
    """A ring on the water, round a zone."""
    lens = stage.lens
    for dash in range(_ZONE_DASHES):
        spoke_m = scaled(from_angle(math.tau * dash / _ZONE_DASHES + 0.03 * lens.time_s), radius_m)
        start, end = centre_m + spoke_m, centre_m + spoke_m * from_angle(3.4 / _ZONE_DASHES)
        add_stroke(stage, point_at(lens, start, 0.3), point_at(lens, end, 0.3), 0.45, colour, opacity)


@fast_kernel
def _add_port(stage: Stage, world: World, port: Port) -> None:
    """Its zone is a ring of golden dashes."""
    lens = stage.lens
    add_actor(stage, Kind.LIGHTHOUSE.value, port.position_m, 0.0, port.facing)
    add_actor(stage, Kind.PIER.value, port.position_m + scaled(port.facing, 4.0), 0.0, port.facing)
    add_puff(
        stage, port.position_m, LANTERN_M, 6.5, GLOWING | 0xFFF2B0, 0.55 + 0.2 * math.sin(2 * lens.time_s), 0.0
    )
    _add_gulls(stage, port.position_m)
    add_dashes(stage, port.berth_m, world.rules.ports.zone_m, _GOLD, 0.8 * visibility(world, stage, port.berth_m))


@fast_kernel
def add_ports(stage: Stage, world: World, scenery: Scenery) -> None:
    for index in range(world.rules.ports.count):
        port = world.ports[index]
        in_reach = length(port.position_m - stage.lens.position_m) < REACH * scenery.cube_m
        if in_reach and in_view(stage.lens, port.berth_m, world.rules.ports.zone_m + 100):
            _add_port(stage, world, port)


@fast_kernel
def add_floating(stage: Stage, kind: int, position_m: complex, opacity: float) -> Actor:
    sway_s = stage.lens.time_s + 0.37 * (position_m.real + position_m.imag)
    actor = add_actor(stage, kind, position_m, 0.25 * math.sin(1.7 * sway_s), from_angle(0.15 * sway_s))
    actor.heel, actor.opacity = from_angle(0.13 * math.sin(1.3 * sway_s)), opacity
    add_streak(stage, position_m, position_m, 4.0, 0.8 * opacity, 0.8 * opacity)
    return actor


@fast_kernel
def add_beam(stage: Stage, position_m: complex, up_m: float, size: float, colour: int, opacity: float) -> None:
    """A shaft of light that fades as it rises."""
    for step in range(6):
        low = point_at(stage.lens, position_m, up_m + 3 * size * step)
        add_stroke(
            stage,
            low,
            (low[0], low[1], low[2] + 3 * size),
            1.1 * math.sqrt(size),
            colour,
            opacity * (0.55 - 0.09 * step),
        )


@fast_kernel
def add_crate(stage: Stage, world: World, index: int, opacity: float) -> None:
    position_m, sunk_s = world.crates[index].position_m, stage.lens.time_s - world.ships[index].hit_tick * TICK_S
    opacity *= visibility(world, stage, position_m) * clamp(sunk_s - 1, 0.0, 1.0)
    if opacity > 0:
        add_floating(stage, Kind.CRATE.value, position_m, opacity)
        add_puff(stage, position_m, 3.0, 6.0, _GOLD, opacity * (0.4 + 0.15 * math.sin(4 * stage.lens.time_s)), 0.0)
        add_beam(stage, position_m, 4.0, 1.0, _GOLD, opacity)


@fast_kernel
def add_boundary(stage: Stage, world: World) -> None:
    """Buoys along the four sides of the chart, joined by a boom."""
    lens, side_m = stage.lens, world.rules.terrain.size_cells * world.rules.terrain.cell_m
    count, corner_m, course = math.ceil(side_m / _BUOY_SPACING_M), 0j, 1 + 0j
    spacing_m = side_m / count
    for _ in range(4):
        abreast_m = dot(lens.position_m - corner_m, course)
        for buoy in range(
            max(int((abreast_m - _BUOYS_M) / spacing_m), 0), min(int((abreast_m + _BUOYS_M) / spacing_m), count)
        ):
            position_m = corner_m + scaled(course, buoy * spacing_m)
            opacity = clamp((_BUOYS_M - length(position_m - lens.position_m)) / 150, 0.0, 1.0)
            if opacity > 0 and in_view(lens, position_m, spacing_m):
                add_floating(stage, Kind.BUOY.value, position_m, opacity)
                for link in range(8):
                    start = point_at(lens, position_m + scaled(course, spacing_m * link / 8), 0.4)
                    end = point_at(lens, position_m + scaled(course, spacing_m * (link + 1) / 8), 0.4)
                    add_stroke(stage, start, end, 0.5, _WHITE if link % 2 else 0xE04030, opacity)
        corner_m, course = corner_m + scaled(course, side_m), course * TO_PORT


@fast_kernel
def _add_gust(stage: Stage, wind_mps: complex, x: int, y: int) -> None:
    lens, cycles = stage.lens, stage.lens.time_s / _GUST_S + chance(0, x, y) + 1
    age, downwind = cycles - int(cycles), direction(wind_mps)
    start_m = scaled(complex(x + chance(int(cycles), x, y), y + chance(int(cycles), y, x)), _GUST_SPACING_M)
    nearby = clamp(2 - length(start_m - lens.subject_m) / _GUST_SPACING_M, 0.0, 1.0)
    opacity, last = 0.5 * nearby * math.sin(math.pi * age), (0.0, 0.0, 0.0)
    for step in range(_GUST_STEPS + 1):
        run_m = length(wind_mps) * (2 * (age - 0.5) * _GUST_S + 0.3 * step)
        curl = from_angle(0.16 * run_m + x)
        point = point_at(
            lens, start_m + downwind * complex(run_m, 1.2 * curl.real), 5 + 9 * chance(1, x, y) + curl.imag
        )
        taper = math.sin(math.pi * (step - 0.5) / _GUST_STEPS) * clamp(point[0] / 25 - 1, 0.0, 1.0)
        add_stroke(stage, last, point, 0.2, _WHITE, opacity * taper)
        last = point


@fast_kernel
def add_wind(stage: Stage, world: World) -> None:
    """Gusts rise at fixed places on the chart, and are drawn near the ship."""
    place = scaled(stage.lens.subject_m, 1 / _GUST_SPACING_M)
    for near in range(25):
        _add_gust(
            stage, world.wind_mps, math.floor(place.real) + near % 5 - 2, math.floor(place.imag) + near // 5 - 2
        )
