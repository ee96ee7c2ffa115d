"""The light and the air between the lens and the finished picture.

Fog, rain and the barrier are banks: upright cylinders, or all that lies outside one. A pixel takes a bank's colour
by the length of its ray inside it. Storm clouds are curtains: upright sheets with a picture on them. Lamps light
the pixels whose points are near them.
"""

from typing import Annotated

from navalrogue.kernels.bits import Bits, bit
from navalrogue.kernels.jit import fast_kernel
from navalrogue.kernels.records import Array, Float32
from navalrogue.kernels.vectors import clamp
from navalrogue.render.canvas import NEAR_M, on_screen, seen_from
from navalrogue.render.colour import Rgb, blend
from navalrogue.render.lanes import LANES, Floats
from navalrogue.render.marks import channels
from navalrogue.render.sky import MAX_WIDTH
from navalrogue.render.stage import Stage, in_view
from navalrogue.settings.systems import MAX_CLOUDS

MAX_BANKS, MAX_CURTAINS, MAX_LAMPS = 2 * MAX_CLOUDS + 3, MAX_CLOUDS + 2, 48
FAR_M = 1e5
CLOUD_BASE_M = 36.0

_COLUMNS = MAX_WIDTH + LANES


class Vapour:
    """What a bank is made of."""

    top_m: float
    rounding: float  # 1 for a dome
    billows_m: float  # by which its top and its sides are uneven
    depth_m: float  # of it, that hides all
    skin: float  # the share that its surface hides
    grain_m: float  # the size of its pattern
    upright: float  # the pattern's height against its width
    falling_mps: float
    contrast: float
    dark: int
    light: int


class Bank:
    vapour: Vapour
    strength: float
    lens_m: complex  # from its centre
    first_row: int
    end_row: int
    enter_m: Annotated[Array[Float32], _COLUMNS]  # metres ahead, for each column
    leave_m: Annotated[Array[Float32], _COLUMNS]
    top_m: Annotated[Array[Float32], _COLUMNS]


class Curtain:
    picture: int  # in `storm_clouds`
    bottom_m: float
    height_m: float
    dark: int
    light: int
    ahead_m: Annotated[Array[Float32], _COLUMNS]
    along: Annotated[Array[Float32], _COLUMNS]  # the picture's column
    opacity: Annotated[Array[Float32], _COLUMNS]


class Lamp:
    seen_m: complex
    up_m: float
    reach_m: float
    colour: int
    strength: float
    first_row: int
    end_row: int


class Air:
    red: float  # the light, against that of a clear day
    green: float
    blue: float
    greyness: float
    lamplight: float  # how much lamps tell
    far_banks: Bits  # of rain, which fall from behind the curtains
    clear_m: float  # no bank comes nearer than this, so that the ship stays in plain view
    bank_count: int
    curtain_count: int
    lamp_count: int
    banks: Annotated[Array[Bank], MAX_BANKS]  # the farthest first
    curtains: Annotated[Array[Curtain], MAX_CURTAINS]
    lamps: Annotated[Array[Lamp], MAX_LAMPS]
    banks_over: Annotated[Array[Bits], _COLUMNS // LANES]  # each run of columns
    curtains_over: Annotated[Array[Bits], _COLUMNS // LANES]
    lamps_over: Annotated[Array[Bits], _COLUMNS // LANES]
    scratch: Annotated[Array[Float32], LANES]


@fast_kernel
def add_lamp(
    stage: Stage, air: Air, position_m: complex, up_m: float, reach_m: float, colour: int, strength: float
) -> None:
    lens, strength = stage.lens, strength * air.lamplight
    if air.lamp_count == MAX_LAMPS or strength < 0.02 or not in_view(lens, position_m, reach_m):
        return
    lamp, seen_m = air.lamps[air.lamp_count], seen_from(lens, position_m)
    lamp.seen_m, lamp.up_m, lamp.reach_m, lamp.colour, lamp.strength = seen_m, up_m, reach_m, colour, strength
    near_m, far_m = max(seen_m.real - reach_m, NEAR_M), seen_m.real + reach_m
    left, top, right, bottom = FAR_M, FAR_M, -FAR_M, -FAR_M
    for corner in range(4):
        ahead_m, side_m = near_m if corner & 1 else far_m, reach_m if corner & 2 else -reach_m
        spot = on_screen(lens, complex(ahead_m, seen_m.imag + side_m), max(up_m + side_m, 0.0))
        left = min(left, spot.real)
        top = min(top, spot.imag)
        right = max(right, spot.real)
        bottom = max(bottom, spot.imag)
    lamp.first_row, lamp.end_row = int(clamp(top, 0.0, FAR_M)), int(clamp(bottom + 1, 0.0, FAR_M))
    for run in range(int(clamp(left, 0.0, lens.width)) // LANES, int(clamp(right, 0.0, lens.width)) // LANES + 1):
        air.lamps_over[run] |= bit(air.lamp_count)
    air.lamp_count += 1


@fast_kernel
def daylit(air: Air, colour: Rgb) -> tuple[Rgb, Floats]:
    grey = 0.3 * colour[0] + 0.5 * colour[1] + 0.2 * colour[2]
    red, green, blue = blend(colour, (grey, grey, grey), air.greyness)
    return (red * air.red, green * air.green, blue * air.blue), grey


@fast_kernel
def in_this_light(air: Air, colour: int) -> int:
    """A colour that glows is left as it is."""
    red, green, blue = blend(daylit(air, channels(colour))[0], channels(colour), (colour >> 24) / 255)
    return min(int(red), 255) << 16 | min(int(green), 255) << 8 | min(int(blue), 255)
