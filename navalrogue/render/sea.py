"""The surface of the sea. Each wave and each pattern fades out before it is fine enough to shimmer."""

import cmath
import math
from typing import Annotated, NamedTuple

import numpy as np

from navalrogue.kernels.jit import fast_kernel
from navalrogue.kernels.records import Array, Float32
from navalrogue.kernels.vectors import clamp, direction, relative, scaled
from navalrogue.render.canvas import Canvas, Lens, row_start
from navalrogue.render.colour import Rgb, added, average, blend, dimmed, opacity, sample, texel, unpack
from navalrogue.render.lanes import Floats, Ints, anywhere, centres, gather, least, load, most, to_ints, unit, wave
from navalrogue.render.scenery import REACH, WINDOW, Scenery
from navalrogue.render.sky import SUN_SLOPE, Bearings, haze_colour, haze_share

# Each wave's length in metres, its angle to the wind, its steepness, and how far the swell bends it.
_WAVES = (
    *((71.0, 0.3, 0.020, 0), (41.0, -0.8, 0.022, 0), (23.0, 1.1, 0.026, 0.6), (13.7, -0.25, 0.030, -0.7)),
    *((8.9, 1.9, 0.030, 0.6), (6.3, -1.3, 0.030, -0.7), (4.3, 0.55, 0.030, 0.9), (2.9, -2.3, 0.024, -0.9)),
    (1.7, 1.2, 0.018, 1.3),
)
_CYCLES_PER_M = np.array([cmath.rect(1 / length_m, angle_rad) for length_m, angle_rad, *_ in _WAVES])
_LENGTHS_M, _, _STEEPNESS, _BENDING = np.array(_WAVES).T.copy()
_BLUR_PER_M = 4.5 / _LENGTHS_M  # the share of a wave that is lost for each metre that a pixel spans
_COUNT = len(_WAVES)
_SWELLS = 3  # the longest waves, which bend the others

_DEEP, _CREST = (12.0, 84.0, 150.0), (22.0, 128.0, 186.0)
_SHALLOW, _SHOAL = (22.0, 190.0, 190.0), (128.0, 228.0, 196.0)
_GLITTER = (255.0, 238.0, 186.0)
_SHADED, _SKY, _FOAM = (8.0, 70.0, 108.0), (146.0, 198.0, 240.0), (246.0, 251.0, 252.0)


class Wave:
    """In the camera's frame."""

    ahead_per_m: Float32
    left_per_m: Float32
    phase: Float32
    tilt: Float32  # the greatest slope away from the camera
    lean: Float32  # and across its view


class Waves:
    each: Annotated[Array[Wave], _COUNT]


class Spot(NamedTuple):
    """The water under a run of pixels."""

    row: int
    column: int
    ahead_m: float
    pixel_m: float  # the most that a pixel spans
    distance_m: Floats
    east_m: Floats
    north_m: Floats
    tilt: Floats
    lean: Floats
    swell: Floats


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
        one, strength = waves.each[index], min(1.6 - pixel_m * _BLUR_PER_M[index], 1.0)
        if strength <= 0:
            break
        slope = strength * wave(
            left_m * one.left_per_m + (ahead_m * one.ahead_per_m + one.phase) + bend * _BENDING[index]
        )
        tilt, lean = tilt + slope * one.tilt, lean + slope * one.lean
        if index < _SWELLS:
            swell = swell + slope * (1 / _SWELLS)
        if index == 1 or index == 3:
            bend = swell + 0.12 * (index - 1) * slope
    return tilt, lean, swell


@fast_kernel
def _on_chart(lens: Lens, row: int, columns: Floats) -> tuple[float, float, Floats, Floats, Floats]:
    """Metres ahead, the most that a pixel spans, and metres to the left, east and north."""
    pixel_across_m = lens.height_m / max(row + 0.5 - lens.horizon, 0.1)
    ahead_m, left_m = pixel_across_m * lens.focal, (lens.centre - columns) * pixel_across_m
    east_m = lens.position_m.real + ahead_m * lens.facing.real - left_m * lens.facing.imag
    north_m = lens.position_m.imag + ahead_m * lens.facing.imag + left_m * lens.facing.real
    return ahead_m, pixel_across_m * max(ahead_m / lens.height_m, 1.0), left_m, east_m, north_m


@fast_kernel
def with_foam(colour: Rgb, amount: Floats, lens: Lens, row: int, column: int) -> Rgb:
    """Thin foam is a net, whose holes close as it thickens."""
    _, pixel_m, _, east_m, north_m = _on_chart(lens, row, centres() + column)
    bend = wave(0.083 * east_m - 0.117 * north_m + 0.11 * lens.time_s)
    first = wave(0.19 * east_m + 0.13 * north_m + 0.22 * bend)
    second = wave(0.29 * north_m - 0.15 * east_m + 0.13 * first - 0.09 * lens.time_s)
    third = wave(0.41 * east_m - 0.07 * north_m + 0.12 * second + 0.2 * bend)
    detail = clamp(1.25 - 0.8 * pixel_m, 0.0, 1.0)
    holes = 0.3 + detail * (0.36 * abs(first + second + 0.45 * third) - 0.12)
    cover = unit((amount - holes) * (1.6 + detail * 1.6 / (0.12 + pixel_m)))
    return blend(colour, _FOAM, least(cover * (0.5 + 0.6 * amount) + 0.16 * amount, 0.96))


@fast_kernel
def _mirrored(canvas: Canvas, lens: Lens, column: Floats, row: Floats) -> Ints:
    across = to_ints(least(most(0.5 * column, 0.0), 0.5 * lens.width - 1))
    down = to_ints(least(most(0.5 * row, 0.0), 0.5 * lens.height - 0.5))
    return gather(canvas.mirror, down * (lens.stride // 2) + across + row_start(lens.stride // 2, 0))


@fast_kernel
def _with_reflection(colour: Rgb, canvas: Canvas, lens: Lens, spot: Spot) -> Rgb:
    """Two looks into the mirror, each thrown aside by the waves."""
    strength = clamp(0.75 - spot.ahead_m / 1000, 0.0, 0.5) * min(0.4 + spot.ahead_m / 200, 1.0)
    if strength == 0:
        return colour
    wobble = lens.focal * 0.1 * min(1.0, 90 / spot.ahead_m)
    column = 2.0 * (centres() + spot.column) + wobble * (spot.lean + spot.tilt)
    row = spot.row + wobble * 1.4 * spot.tilt
    mirrored = _mirrored(canvas, lens, column, row)
    if not anywhere(mirrored != 0):
        return colour
    mirrored = average(mirrored, _mirrored(canvas, lens, column + 1.0, row + 1.0))
    red, green, blue = unpack(mirrored)
    tinted = 0.62 * red, 0.76 * green, 0.8 * blue
    return added(dimmed(colour, 1.0 - strength * opacity(mirrored)), dimmed(tinted, strength))


@fast_kernel
def _water(lens: Lens, scenery: Scenery, spot: Spot) -> tuple[Rgb, Floats, Floats]:
    """Its own colour, its foam, and its share of sunlight."""
    tilt, per_m = spot.tilt, 1 / scenery.cube_m
    colour = blend(_DEEP, _CREST, unit(0.42 + 0.2 * spot.swell - 2.8 * tilt))
    whitecaps = 1.9 * (spot.swell + 2.0 * abs(tilt + spot.lean)) - 1.6
    x, y = (spot.east_m + 9.0 * tilt) * per_m - 0.5, (spot.north_m + 9.0 * spot.lean) * per_m - 0.5
    in_reach = unit((REACH * scenery.cube_m - spot.distance_m) * 0.004)
    if not anywhere((gather(scenery.seabed, texel(x + 0.5, y + 0.5, WINDOW, WINDOW)) != 0) & (in_reach > 0.0)):
        return colour, whitecaps, tilt * 0.0 + 1.0
    shallow, surf, shade = dimmed(sample(scenery.seabed, x, y, WINDOW, WINDOW)[0], in_reach * (1 / 255))
    colour = blend(colour, _SHALLOW, unit(shallow * (1.2 - 2.5 * tilt)))
    colour = blend(colour, _SHOAL, shallow * unit(surf + 1.5 * shallow - 1.1) * unit(0.85 - 3.0 * tilt))
    breaker = wave(1.5 * surf - 0.17 * lens.time_s + 0.3 * spot.swell) * clamp(1.2 - 0.3 * spot.pixel_m, 0.0, 1.0)
    foam = most(whitecaps - shallow, most(3.4 * surf - 1.85, surf * (0.15 + 0.7 * breaker)))
    return blend(colour, _SHADED, 0.45 * shade), foam, 1.0 - shade


@fast_kernel
def _with_sky(colour: Rgb, lens: Lens, bearings: Bearings, spot: Spot, sunlit: Floats) -> Rgb:
    """The sky shows most where the water is seen at a glance, and the sun where a wave faces it."""
    glow, rising = load(bearings.glow, spot.column), lens.height_m / spot.distance_m + 1.3 * spot.tilt
    glancing, sheen = unit(1.0 - 1.8 * rising), unit(-16.0 * spot.tilt - 0.55)
    sky = blend(_SKY, haze_colour(bearings, spot.column), 0.9 * glow * glow)
    colour = blend(colour, sky, 0.02 + 0.42 * glancing * glancing * glancing + sheen * (0.09 + 0.12 * glow))
    off_bearing = load(bearings.from_sun_rad, spot.column) + 2.2 * spot.lean
    off_slope = rising + 2.0 * spot.tilt - 0.7 * SUN_SLOPE
    aim = unit(1.0 - 12.0 * off_bearing * off_bearing - 12.0 * off_slope * off_slope) * sunlit
    sparkle = unit((aim - 0.84) * 12.0) * unit(30.0 * abs(spot.tilt) - 0.35)
    path = unit(1.0 - 5.0 * abs(off_bearing)) * unit(1.0 - 3.0 * rising) * sunlit
    return blend(colour, _GLITTER, least(0.14 * aim * aim + 0.8 * sparkle + path * path * (0.7 + sheen), 0.95))


@fast_kernel
def sea_colour(
    canvas: Canvas, lens: Lens, bearings: Bearings, waves: Waves, scenery: Scenery, row: int, column: int
) -> tuple[Rgb, Floats]:
    """With its surf and whitecaps. `column` and `bearings` count every second pixel."""
    ahead_m, pixel_m, left_m, east_m, north_m = _on_chart(lens, row, 2.0 * (centres() + column) - 0.5)
    tilt, lean, swell = _surface(waves, ahead_m, left_m, pixel_m)
    spot = Spot(
        row, column, ahead_m, pixel_m, load(bearings.slant, column) * ahead_m, east_m, north_m, tilt, lean, swell
    )
    colour, foam, sunlit = _water(lens, scenery, spot)
    colour = _with_reflection(_with_sky(colour, lens, bearings, spot, sunlit * lens.sunshine), canvas, lens, spot)
    return blend(colour, haze_colour(bearings, column), haze_share(1.3 * spot.distance_m)), foam
