"""Hangs the pictures of storm clouds: over each squall, round the calm, and over the whole sky in the rain."""

import math

from navalrogue.kernels.bits import bit
from navalrogue.kernels.jit import fast_kernel
from navalrogue.kernels.vectors import clamp, direction, dot, length, relative, scaled, squared, turned
from navalrogue.render.canvas import NEAR_M, Lens
from navalrogue.render.clouds import STORM_WIDTH
from navalrogue.render.colour import mixed
from navalrogue.render.expedition.air import CLOUD_BASE_M, Air, in_this_light
from navalrogue.render.expedition.watch import Watch
from navalrogue.render.expedition.weather import in_storm, rainfall, storm_strength
from navalrogue.render.lanes import LANES
from navalrogue.state import World

_WALL, _THUNDERHEAD = range(2)
_REPEATS = 5  # of the wall's picture round a circle
_OVERCAST_M = 2500.0
_HAZE = 0xA8BCD4


@fast_kernel
def _hang(air: Air, picture: int, bottom_m: float, height_m: float, colours: tuple[int, int], haze: float) -> None:
    curtain = air.curtains[air.curtain_count]
    air.curtain_count += 1
    curtain.picture, curtain.bottom_m, curtain.height_m = picture, bottom_m, height_m
    curtain.dark = in_this_light(air, mixed(colours[0], _HAZE, haze))
    curtain.light = in_this_light(air, mixed(colours[1], _HAZE, haze))


@fast_kernel
def _pin(air: Air, column: int, ahead_m: float, along: float, opacity: float) -> None:
    """One column of the curtain that was hung last. `along` is in widths of its picture."""
    curtain, opacity = air.curtains[air.curtain_count - 1], clamp(opacity, 0.0, 1.0) * (ahead_m > NEAR_M)
    curtain.ahead_m[column] = clamp(ahead_m, NEAR_M, 1e4)
    curtain.along[column] = along * STORM_WIDTH if opacity else 0.0
    curtain.opacity[column] = opacity
    air.curtains_over[column // LANES] |= bit(air.curtain_count - 1) if opacity else 0


@fast_kernel
def _ray(lens: Lens, column: int) -> complex:
    """On the chart, for each metre ahead."""
    return turned(lens.facing, complex(1.0, (lens.centre - column - 0.5) / lens.focal))


@fast_kernel
def _round_about(offset: complex, turn_rad: float) -> float:
    return _REPEATS * (math.atan2(offset.imag, offset.real) + turn_rad) / math.tau


@fast_kernel
def _across_calm(lens: Lens, watch: Watch, ray: complex) -> tuple[float, float]:
    """How far ahead a ray leaves the calm, and the share of its diameter that it crosses."""
    eye_m = relative(watch.eye_m - lens.position_m, direction(ray))
    half_m = math.sqrt(max(watch.eye_radius_m**2 - eye_m.imag**2, 0.0))
    return (eye_m.real + half_m) / length(ray), half_m / watch.eye_radius_m if eye_m.real + half_m > 0 else 0.0


@fast_kernel
def _hang_overcast(air: Air, lens: Lens, world: World, watch: Watch, rain: float) -> None:
    """From inside the storm, the sky is lighter towards the calm."""
    storm = in_storm(world, watch, lens)
    _hang(air, _WALL, -120.0, 0.5 * _OVERCAST_M, (0x3C4860, 0xB0B8CC), 0.4 - 0.4 * storm)
    for column in range(lens.width):
        ray = _ray(lens, column)
        gap = storm * _across_calm(lens, watch, ray)[1] if storm else 0.0
        _pin(air, column, _OVERCAST_M, 0.6 * _round_about(ray, 0.004 * lens.time_s), 1.4 * rain - 1.2 * gap)


@fast_kernel
def _hang_wall(air: Air, lens: Lens, watch: Watch, strength: float) -> None:
    _hang(
        air,
        _WALL,
        CLOUD_BASE_M,
        (70 + 0.2 * watch.eye_radius_m) * (0.4 + 0.6 * strength),
        (0x20283C, 0xA4ACC8),
        0.0,
    )
    for column in range(lens.width):
        ray = _ray(lens, column)
        ahead_m, crossed = _across_calm(lens, watch, ray)
        along = _round_about(lens.position_m + scaled(ray, ahead_m) - watch.eye_m, 0.003 * lens.time_s)
        _pin(air, column, ahead_m, along, strength * min(2 * crossed, 1.0) * min(ahead_m / 60 - 0.6, 1.0))


@fast_kernel
def _hang_thunderhead(air: Air, lens: Lens, centre_m: complex, radius_m: float) -> None:
    """It faces the lens, and fades as it comes overhead."""
    offset_m = centre_m - lens.position_m
    distance_m, width_m = length(offset_m), 3.3 * radius_m
    _hang(air, _THUNDERHEAD, 1.5 * CLOUD_BASE_M, width_m / 3.6, (0x3C4864, 0xD8DEF0), min(distance_m / 4000, 0.7))
    for column in range(lens.width):
        ray = _ray(lens, column)
        ahead_m = squared(offset_m) / max(dot(ray, offset_m), 1e-3)
        along = 0.5 - ahead_m * relative(ray, direction(offset_m)).imag / width_m
        _pin(air, column, ahead_m, along, 1.6 * distance_m / radius_m - 1 if 0 < along < 1 else 0.0)


@fast_kernel
def hang_curtains(air: Air, lens: Lens, world: World, watch: Watch) -> None:
    weather = world.rules.expedition.weather
    rain = rainfall(world, watch, lens)
    storm = storm_strength(world, lens.time_s)
    if rain > 0:
        _hang_overcast(air, lens, world, watch, rain)
    if storm > 0:
        _hang_wall(air, lens, watch, storm)
    for cloud in range(weather.squalls):
        _hang_thunderhead(air, lens, watch.squalls_m[cloud], weather.squall_m)
