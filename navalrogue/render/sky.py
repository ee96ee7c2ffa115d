"""The sky, the sun and the haze."""

import math
from typing import Annotated

from navalrogue.kernels.jit import fast_kernel
from navalrogue.kernels.records import Array, Float32
from navalrogue.kernels.vectors import relative
from navalrogue.render.canvas import Colours, Lens
from navalrogue.render.clouds import HEIGHT, TEXELS_PER_RAD, WIDTH
from navalrogue.render.colour import SUN, Rgb, added, blend, dimmed, sample, texel
from navalrogue.render.lanes import LANES, Floats, anywhere, gather, load, most, unit

MAX_WIDTH = 8192
SUN_SLOPE = 0.2  # its height in the sky, as a tangent
_HALO = (255.0, 243.0, 205.0)

_COOL_HAZE, _WARM_HAZE = (204.0, 228.0, 244.0), (255.0, 213.0, 160.0)
_ZENITH, _PALE_ZENITH = (62.0, 140.0, 226.0), (128.0, 180.0, 228.0)
DRIFT_RADPS = 0.0012


class Bearings:
    """Of each column of pixels, or of every second one."""

    from_sun_rad: Annotated[Array[Float32], MAX_WIDTH + 2 * LANES]
    glow: Annotated[Array[Float32], MAX_WIDTH + 2 * LANES]  # 1 under the sun
    slant: Annotated[Array[Float32], MAX_WIDTH + 2 * LANES]  # the distance along its ray for each metre ahead


@fast_kernel
def take_bearings(bearings: Bearings, lens: Lens, step: int) -> None:
    for column in range(lens.width // step + 2 * LANES):
        left = (lens.centre - step * column - 0.5) / lens.focal
        ray = relative(lens.facing * complex(1.0, left), SUN)
        angle_rad = math.atan2(ray.imag, ray.real)
        bearings.from_sun_rad[column], bearings.slant[column] = angle_rad, math.sqrt(1 + left * left)
        bearings.glow[column] = 0.62 / (1 + 4 * angle_rad * angle_rad) + 0.19 * (1 + math.cos(angle_rad))


@fast_kernel
def haze_colour(bearings: Bearings, column: int) -> Rgb:
    return blend(_COOL_HAZE, _WARM_HAZE, load(bearings.glow, column))


@fast_kernel
def haze_share(distance_m: Floats) -> Floats:
    beyond_m = most(distance_m - 100.0, 0.0)
    return beyond_m / (beyond_m + 1150.0)


@fast_kernel
def sky_colour(lens: Lens, bearings: Bearings, clouds: Colours, row: int, column: int) -> Rgb:
    slope = max(lens.horizon - row - 0.5, 0.0) / lens.focal
    from_sun_rad, glow = load(bearings.from_sun_rad, column), load(bearings.glow, column)
    thickness = 1.0 / (1.0 + slope * (4.0 - 2.5 * glow + 26.0 * slope))
    colour = blend(blend(_ZENITH, _PALE_ZENITH, glow), haze_colour(bearings, column), thickness)
    aside = from_sun_rad * load(bearings.slant, column) * load(bearings.slant, column)  # keeps the disc round
    off_sun = aside * aside + (slope - SUN_SLOPE) * (slope - SUN_SLOPE)
    colour = blend(colour, _HALO, 0.95 / (1.0 + 75.0 * off_sun) * min(12.0 * slope, 1.0))
    colour = blend(colour, (255.0, 255.0, 244.0), unit((0.001 - off_sun) * 7000.0))
    around = (DRIFT_RADPS * lens.time_s - from_sun_rad) * TEXELS_PER_RAD
    up = glow * 0.0 + min(slope * TEXELS_PER_RAD, HEIGHT - 2.0)
    if anywhere(gather(clouds, texel(around + 0.5, up + 0.5, WIDTH, HEIGHT)) != 0):
        cloud, cover = sample(clouds, around, up, WIDTH, HEIGHT)
        warmed = cloud[0] * (1.0 + 0.1 * glow), cloud[1], cloud[2] * (1.0 - 0.08 * glow)
        colour = added(dimmed(colour, 1.0 - cover), warmed)
    return colour
