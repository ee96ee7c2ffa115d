"""What the hour and the weather put on the stage: the moon and stars, rain, lightning and rough water."""

import math

from navalrogue.kernels.jit import fast_kernel
from navalrogue.kernels.vectors import clamp, dot, from_angle, length, relative, scaled
from navalrogue.render.canvas import Colours
from navalrogue.render.clouds import HEIGHT, TEXELS_PER_RAD, WIDTH
from navalrogue.render.colour import GLOWING, SUN
from navalrogue.render.expedition.watch import Watch
from navalrogue.render.expedition.weather import rainfall, storm_strength, twilight
from navalrogue.render.ground import chance
from navalrogue.render.sky import DRIFT_RADPS, SUN_SLOPE
from navalrogue.render.stage import Stage, add_puff, add_streak, add_stroke, in_view, point_at
from navalrogue.state import World

_STARS, _DROPS = 900, 420
_HEAVENS_M = 2e4
_DROP = 0x60C8D8EC  # it glows a little, so that it shows at night
_FALL_S, _BOLT_S = 0.7, 3.7
_BREAKERS_M, _BREAKER_SPACING_M = 520.0, 34.0


@fast_kernel
def _add_body(
    stage: Stage, bearing: complex, slope: float, radius_rad: float, colour: int, opacity: float, hardness: float
) -> None:
    """It keeps its place in the sky's picture, in which rows are slopes ahead."""
    lens, ahead = stage.lens, dot(bearing, stage.lens.facing)
    if ahead > 0.3:
        position_m, up_m = lens.position_m + scaled(bearing, _HEAVENS_M / ahead), lens.height_m + slope * _HEAVENS_M
        add_puff(stage, position_m, up_m, radius_rad * _HEAVENS_M, GLOWING | colour, opacity, hardness)


@fast_kernel
def add_heavens(stage: Stage, world: World, clouds: Colours, darkness: float) -> None:
    """The stars drift with the clouds, in the gaps between them. Both fade where the sky is overcast."""
    clear = stage.lens.sunshine * (1 - storm_strength(world, stage.lens.time_s))
    night, sunset = clear * clamp(1.6 * darkness - 0.6, 0.0, 1.0), clear * twilight(world) * (1 - darkness)
    _add_body(stage, SUN, SUN_SLOPE, 0.07, 0xFFF6D8, 1.2 * sunset, 0.05)
    for star in range(_STARS if night else 0):
        column, row, size = int(WIDTH * chance(9, star, 0)), int(HEIGHT * chance(9, star, 1)), chance(9, star, 2)
        bearing = SUN * from_angle(DRIFT_RADPS * stage.lens.time_s - column / TEXELS_PER_RAD)
        twinkle = 0.85 + 0.15 * math.sin(3 * stage.lens.time_s + star)
        opacity = (
            night * twinkle * (0.35 + size) * min(row / 70, 1.0) * (1 - (clouds[row * WIDTH + column] >> 24) / 90)
        )
        _add_body(stage, bearing, row / TEXELS_PER_RAD, 0.0012 + 0.0018 * size**4, 0xEEF2FF, opacity, 0.0)
    _add_body(stage, SUN, SUN_SLOPE, 0.13, 0xA8C0F0, 0.3 * night, 0.0)
    _add_body(stage, SUN, SUN_SLOPE, 0.034, 0xF8FAF0, night, 0.6)


@fast_kernel
def add_rain(stage: Stage, world: World, watch: Watch) -> None:
    lens, rain = stage.lens, rainfall(world, watch, stage.lens)
    slant = 0.05 * relative(world.wind_mps, lens.facing).imag * (1 + rain)
    for drop in range(int(_DROPS * rain)):
        cycles = lens.time_s / _FALL_S + chance(10, drop, 0) + 1
        age, fall = cycles - int(cycles), int(cycles)
        ahead_m = 14 + 45 * chance(11, drop, fall)
        up_m = lens.height_m + ahead_m * (lens.horizon - lens.height * (1.2 * age - 0.15)) / lens.focal
        left_m = ahead_m * ((chance(12, drop, fall) - 0.5) * 1.2 * lens.width / lens.focal + slant * (age - 0.5))
        start, end = (ahead_m, left_m, up_m), (ahead_m, left_m + 2.2 * slant, up_m - 2.2)
        add_stroke(stage, start, end, 0.045, _DROP, 0.42)


@fast_kernel
def _add_bolt(stage: Stage, foot_m: complex, seed: int, opacity: float) -> None:
    last = point_at(stage.lens, foot_m, 0.0)
    for step in range(1, 13):
        point = last[0], last[1] + 22 * (chance(seed, step, 1) - 0.5), 12.0 * step
        add_stroke(stage, last, point, 0.012 * point[0], GLOWING | 0x9CA8FF, 0.25 * opacity)
        add_stroke(stage, last, point, 0.003 * point[0], GLOWING | 0xFFFFFF, opacity * min(4 - step / 3.2, 1.0))
        last = point


@fast_kernel
def add_storm(stage: Stage, world: World, watch: Watch) -> None:
    """Lightning on the storm's wall, and breaking seas in it that begin where it does."""
    lens, strength = stage.lens, storm_strength(world, stage.lens.time_s)
    if strength == 0:
        return
    for bolt in range(5):
        cycles = lens.time_s / _BOLT_S + chance(13, bolt, 0) + 1
        seed = 5 * int(cycles) + bolt
        foot_m = watch.eye_m + scaled(from_angle(math.tau * chance(14, seed, 0)), watch.eye_radius_m - 5)
        _add_bolt(stage, foot_m, seed, strength * (1 - 11 * (cycles - int(cycles))))
    reach, place = int(_BREAKERS_M / _BREAKER_SPACING_M), scaled(lens.position_m, 1 / _BREAKER_SPACING_M)
    crest_m = scaled(world.wind_mps * 1j, 7 / max(length(world.wind_mps), 1.0))
    for x in range(math.floor(place.real) - reach, math.floor(place.real) + reach):
        for y in range(math.floor(place.imag) - reach, math.floor(place.imag) + reach):
            cycles = lens.time_s / 4 + chance(15, x, y) + 1
            age, spot = cycles - int(cycles), complex(x + chance(int(cycles), x, y), y + chance(int(cycles), y, x))
            middle_m = scaled(spot, _BREAKER_SPACING_M) + scaled(world.wind_mps, 3 * age)
            if length(middle_m - watch.eye_m) > watch.eye_radius_m and in_view(lens, middle_m, 14.0):
                foam = 0.8 * strength * math.sin(math.pi * age)
                add_streak(stage, middle_m - crest_m, middle_m + crest_m, 3.5 + 2 * age, foam, foam)
