"""The surface of the sea. Each wave and each pattern fades out before it is fine enough to shimmer."""

import cmath
import math
from typing import Annotated

import numpy as np

from navalrogue.kernels.jit import fast_kernel
from navalrogue.kernels.records import Array, Float32
from navalrogue.kernels.vectors import clamp, direction, relative, scaled
from navalrogue.render.canvas import Canvas, Lens, row_start, sea_nearness
from navalrogue.render.colour import Rgb, added, blend, dimmed, opacity, sample, texel, unpack
from navalrogue.render.lanes import Floats, anywhere, centres, gather, least, load, most, to_ints, unit, wave
from navalrogue.render.scenery import REACH, WINDOW, Scenery
from navalrogue.render.sky import SUN_SLOPE, SUNLIGHT, Bearings, haze_colour, haze_share

# Each wave's length in metres, its angle to the wind and its steepness.
_WAVES = (
    *((71.0, 0.3, 0.020), (41.0, -0.8, 0.022), (23.0, 1.1, 0.026), (13.7, -0.25, 0.030)),
    *((8.3, 1.9, 0.028), (5.3, -1.3, 0.030), (3.3, 0.55, 0.030), (2.1, -2.2, 0.024)),
)
_CYCLES_PER_M = np.array([cmath.rect(1 / length_m, angle_rad) for length_m, angle_rad, _ in _WAVES])
_LENGTHS_M, _, _STEEPNESS = np.array(_WAVES).T.copy()
_COUNT = len(_WAVES)
_SWELLS = 3  # the longest waves, which bend the others

_DEEP, _CREST = (10.0, 78.0, 146.0), (18.0, 116.0, 176.0)
_SHALLOW, _SHOAL = (20.0, 182.0, 184.0), (128.0, 228.0, 196.0)
_SHADED, _SKY, _FOAM = (8.0, 70.0, 108.0), (140.0, 192.0, 236.0), (246.0, 251.0, 252.0)


class Wave:
    """In the camera's frame."""

    ahead_per_m: Float32
    left_per_m: Float32
    phase: Float32
    tilt: Float32  # the greatest slope away from the camera
    lean: Float32  # and across its view


class Waves:
    each: Annotated[Array[Wave], _COUNT]


@fast_kernel
def raise_waves(waves: Waves, lens: Lens, wind_mps: complex) -> None:
    for index in range(_COUNT):
        cycles_per_m, one = _CYCLES_PER_M[index] * direction(wind_mps), waves.each[index]
        seen = relative(cycles_per_m, lens.facing)
        cycles = relative(lens.position_m, cycles_per_m).real - 0.7 * lens.time_s / math.sqrt(_LENGTHS_M[index])
        slope = scaled(direction(seen), _STEEPNESS[index])
        one.ahead_per_m, one.left_per_m, one.phase = seen.real, seen.imag, cycles - math.floor(cycles)
        one.tilt, one.lean = slope.real, slope.imag


@fast_kernel
def _surface(waves: Waves, ahead_m: float, left_m: Floats, pixel_m: float) -> tuple[Floats, Floats, Floats]:
    """Its slopes away from the camera and across the view, and the height of the swell from -1 to 1."""
    tilt = lean = swell = bend = left_m * 0.0
    for index in range(_COUNT):
        one, strength = waves.each[index], min(1.6 - pixel_m * (5.5 / _LENGTHS_M[index]), 1.0)
        if strength <= 0:
            break
        slope = strength * wave(left_m * one.left_per_m + (ahead_m * one.ahead_per_m + one.phase) + bend)
        tilt, lean, bend = tilt + slope * one.tilt, lean + slope * one.lean, 0.55 * bend + 0.17 * slope
        if index < _SWELLS:
            swell = swell + slope * (1 / _SWELLS)
    return tilt, lean, swell


@fast_kernel
def _with_foam(colour: Rgb, amount: Floats, east_m: Floats, north_m: Floats, time_s: float, pixel_m: float) -> Rgb:
    """Thin foam is a net, whose holes close as it thickens."""
    bend = wave(0.083 * east_m - 0.117 * north_m + 0.11 * time_s)
    first = wave(0.19 * east_m + 0.13 * north_m + 0.22 * bend)
    second = wave(0.29 * north_m - 0.15 * east_m + 0.2 * first - 0.09 * time_s)
    third = wave(0.41 * east_m - 0.07 * north_m + 0.25 * second + 0.3 * bend)
    detail = clamp(1.25 - 0.8 * pixel_m, 0.0, 1.0)
    holes = 0.3 + detail * (0.42 * abs(first + second + 0.7 * third) - 0.14)
    cover = unit((amount - holes) * (1.6 + detail * 1.6 / (0.12 + pixel_m)))
    return blend(colour, _FOAM, least(cover * (0.5 + 0.6 * amount) + 0.16 * amount, 0.96))


@fast_kernel
def _with_reflection(colour: Rgb, canvas: Canvas, lens: Lens, column: Floats, row: Floats, strength: float) -> Rgb:
    across = to_ints(least(most(0.5 * column, 0.0), 0.5 * lens.width - 1))
    down = to_ints(least(most(0.5 * row, 0.0), 0.5 * lens.height - 0.5))
    mirrored = gather(canvas.mirror, down * (lens.stride // 2) + across + row_start(lens.stride // 2, 0))
    if not anywhere(mirrored != 0):
        return colour
    red, green, blue = unpack(mirrored)
    tinted = 0.62 * red, 0.74 * green, 0.72 * blue
    return added(dimmed(colour, 1.0 - strength * opacity(mirrored)), dimmed(tinted, strength))


@fast_kernel
def sea_colour(
    canvas: Canvas, lens: Lens, bearings: Bearings, waves: Waves, scenery: Scenery, row: int, column: int
) -> Rgb:
    ahead_m, columns = 1 / max(sea_nearness(lens, row), 1e-5), centres() + column
    left_m, distance_m = (lens.centre - columns) * (ahead_m / lens.focal), load(bearings.slant, column) * ahead_m
    pixel_m = ahead_m * max(ahead_m / lens.height_m, 1.0) / lens.focal
    east_m = lens.position_m.real + ahead_m * lens.facing.real - left_m * lens.facing.imag
    north_m = lens.position_m.imag + ahead_m * lens.facing.imag + left_m * lens.facing.real
    tilt, lean, swell = _surface(waves, ahead_m, left_m, pixel_m)

    colour = blend(_DEEP, _CREST, unit(0.42 + 0.22 * swell - 2.6 * tilt))
    foam = most(
        load(canvas.foam, row_start(lens.stride, row) + column), 1.9 * (swell + 2.0 * abs(tilt + lean)) - 1.62
    )
    sunlit = tilt * 0.0 + 1.0
    x, y = (east_m + 9.0 * tilt) * (1 / scenery.cube_m) - 0.5, (north_m + 9.0 * lean) * (1 / scenery.cube_m) - 0.5
    in_reach = unit((REACH * scenery.cube_m - distance_m) * 0.004)
    if anywhere((gather(scenery.seabed, texel(x + 0.5, y + 0.5, WINDOW, WINDOW)) != 0) & (in_reach > 0.0)):
        shallow, surf, shade = dimmed(sample(scenery.seabed, x, y, WINDOW, WINDOW)[0], in_reach * (1 / 255))
        colour = blend(colour, _SHALLOW, unit(shallow * (1.25 - 2.0 * tilt)))
        colour = blend(colour, _SHOAL, shallow * surf * unit(0.9 - 3.0 * tilt))
        colour, sunlit = blend(colour, _SHADED, 0.45 * shade), 1.0 - shade
        breaker = wave(1.5 * surf - 0.17 * lens.time_s + 0.3 * swell) * clamp(1.2 - 0.3 * pixel_m, 0.0, 1.0)
        foam = most(foam, most(3.4 * surf - 2.1, surf * (0.1 + 0.62 * breaker)))

    haze, rising = haze_colour(bearings, column), lens.height_m / distance_m + 1.3 * tilt
    glancing = unit(1.0 - 1.9 * rising)
    colour = blend(
        colour, blend(_SKY, haze, 0.75 * load(bearings.glow, column)), 0.03 + 0.42 * glancing * glancing * glancing
    )
    wobble = lens.focal * 0.085 * min(1.0, 90 / ahead_m)
    strength = clamp(0.75 - ahead_m / 1000, 0.0, 0.52) * clamp(0.45 + ahead_m / 160, 0.0, 1.0)
    colour = _with_reflection(
        colour, canvas, lens, columns + wobble * (lean + 0.6 * tilt), row + 0.5 + wobble * tilt, strength
    )

    off_bearing = load(bearings.from_sun_rad, column) + 1.6 * lean
    off_slope = rising + 1.4 * tilt - 0.8 * SUN_SLOPE
    aim = unit(1.0 - 16.0 * off_bearing * off_bearing - 15.0 * off_slope * off_slope) * sunlit
    sparkle = unit((aim - 0.9) * 14.0) * unit(22.0 * abs(tilt) + 0.25)
    colour = blend(colour, SUNLIGHT, 0.24 * aim * aim + 0.72 * sparkle)
    if anywhere(foam > 0.02):
        colour = _with_foam(colour, most(foam, 0.0), east_m, north_m, lens.time_s, pixel_m)
    return blend(colour, haze, haze_share(distance_m))
