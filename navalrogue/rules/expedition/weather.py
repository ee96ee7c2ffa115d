"""Shifting wind, squalls, fog and night."""

import math

from navalrogue.kernels.jit import expedition_kernel, kernel
from navalrogue.kernels.random import draw_between
from navalrogue.kernels.records import Array
from navalrogue.kernels.vectors import clamp, direction, from_angle, scaled, squared, turned
from navalrogue.rules.damage import hurt
from navalrogue.rules.events import report
from navalrogue.rules.expedition.kits import kit_of
from navalrogue.rules.expedition.lagoon import is_barred
from navalrogue.state import NOBODY, PLAYER, TICK_S, TICKS_PER_S, EventKind, Ship, World
from navalrogue.world.chart import width_m

SAFE_SAIL = 0.5  # in a squall
_SETTLE_S = 8.0  # in which the wind makes most of a shift
_SQUALL_PACE, _FOG_PACE = 0.8, 0.4  # as shares of the wind


@kernel
def nearest_cloud_m(centres_m: Array[complex], count: int, point_m: complex) -> complex:
    """The offset of the nearest centre, of one or more."""
    offset_m = centres_m[0] - point_m
    for cloud in range(1, count):
        if squared(centres_m[cloud] - point_m) < squared(offset_m):
            offset_m = centres_m[cloud] - point_m
    return offset_m


@kernel
def _is_under(centres_m: Array[complex], count: int, radius_m: float, point_m: complex) -> bool:
    return count > 0 and squared(nearest_cloud_m(centres_m, count, point_m)) < radius_m * radius_m


@kernel
def is_in_fog(world: World, point_m: complex) -> bool:
    weather = world.rules.expedition.weather
    return _is_under(world.expedition.fogs_m, weather.fogs, weather.fog_m, point_m)


@kernel
def sight_share(world: World, foggy: bool, lit: bool) -> float:
    """What is left of the range of sight. Fog and night do not add up: the worse of the two counts."""
    systems = world.rules.expedition
    by_night = 1.0 if lit else 1 - world.expedition.darkness * (1 - systems.night.sight)
    return min(by_night, systems.weather.fog_sight) if foggy else by_night


@expedition_kernel
def is_veiled(world: World, start_m: complex, end_m: complex, lit: bool) -> bool:
    """Whether fog, night or the barrier hides two points from each other. One that is `lit` has lanterns."""
    foggy = is_in_fog(world, start_m) or is_in_fog(world, end_m)
    sight_m = world.rules.sailing.sight_m * sight_share(world, foggy, lit)
    return squared(end_m - start_m) > sight_m * sight_m or is_barred(world, start_m) != is_barred(world, end_m)


@kernel
def day_share(world: World) -> float:
    """0 at noon, 0.5 at midnight."""
    night = world.rules.expedition.night
    return world.tick * TICK_S / night.day_s % 1.0 if night.on else 0.0


@kernel
def _shift_wind(world: World) -> None:
    weather, wind, expedition = world.rules.expedition.weather, world.rules.wind, world.expedition
    if (world.tick + 1) // TICKS_PER_S % int(weather.shift_s) == 0:
        veer = from_angle(draw_between(world.play, -weather.veer_rad, weather.veer_rad))
        strength_mps = draw_between(world.play, wind.min_mps, wind.max_mps)
        expedition.coming_wind_mps = scaled(turned(direction(expedition.coming_wind_mps), veer), strength_mps)
        report(world, EventKind.WIND_SHIFT, PLAYER, world.ships[PLAYER].position_m, 0.0, 0.0)
    world.wind_mps += scaled(expedition.coming_wind_mps - world.wind_mps, 1 / _SETTLE_S)


@kernel
def _drift(world: World, centres_m: Array[complex], count: int, radius_m: float, pace: float) -> None:
    """A cloud that has left the map comes back on the other side."""
    span_m = width_m(world) + 2 * radius_m
    for cloud in range(count):
        place_m = centres_m[cloud] + scaled(world.wind_mps, pace) + complex(radius_m, radius_m)
        centres_m[cloud] = complex(place_m.real % span_m - radius_m, place_m.imag % span_m - radius_m)


@kernel
def blow(world: World) -> None:
    """Once a second."""
    weather, expedition = world.rules.expedition.weather, world.expedition
    if weather.veer_rad:
        _shift_wind(world)
    _drift(world, expedition.squalls_m, weather.squalls, weather.squall_m, _SQUALL_PACE)
    _drift(world, expedition.fogs_m, weather.fogs, weather.fog_m, _FOG_PACE)
    expedition.darkness = clamp(-2 * math.cos(2 * math.pi * day_share(world)), 0.0, 1.0)


@kernel
def weather_squall(world: World, ship: Ship) -> None:
    """Once a second."""
    weather, kit = world.rules.expedition.weather, kit_of(world, ship)
    inside = _is_under(world.expedition.squalls_m, weather.squalls, weather.squall_m, ship.position_m)
    kit.gust = weather.gust * inside
    kit.deeds.squall_s += inside
    if inside and ship.sail > SAFE_SAIL and weather.strain_per_s:
        hurt(world, ship, weather.strain_per_s * (ship.sail - SAFE_SAIL) / (1 - SAFE_SAIL), NOBODY)
