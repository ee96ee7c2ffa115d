"""The light and the air between the lens and the finished picture.

Fog, rain and the barrier are banks: upright cylinders, or all that lies outside one. A pixel takes a bank's colour
by the length of its ray inside it. Storm clouds are curtains: upright sheets with a picture on them. Lamps light
the pixels whose points are near them.
"""

from typing import Annotated

from navalrogue.kernels.bits import Bits, bit, members
from navalrogue.kernels.jit import fast_kernel
from navalrogue.kernels.records import Array, Float32
from navalrogue.kernels.vectors import clamp
from navalrogue.render.canvas import NEAR_M, Canvas, Colours, Lens, Strip, on_screen, row_start, seen_from
from navalrogue.render.clouds import HEIGHT, STORM_WIDTH
from navalrogue.render.colour import Rgb, added, blend, dimmed, lerp, pack, sample, unpack
from navalrogue.render.lanes import LANES, Floats, anywhere, centres, least, load, most, store, unit, wave, where
from navalrogue.render.marks import channels
from navalrogue.render.sky import MAX_WIDTH
from navalrogue.render.stage import Stage, in_view
from navalrogue.settings.systems import MAX_CLOUDS

MAX_BANKS, MAX_CURTAINS, MAX_LAMPS = 2 * MAX_CLOUDS + 3, MAX_CLOUDS + 2, 48
FAR_M = 1e5
CLOUD_BASE_M = 36.0

_COLUMNS = MAX_WIDTH + LANES
_NEAREST_PATTERN_M = 110.0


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
        left, top, right, bottom = (
            min(left, spot.real),
            min(top, spot.imag),
            max(right, spot.real),
            max(bottom, spot.imag),
        )
    lamp.first_row, lamp.end_row = int(clamp(top, 0.0, FAR_M)), int(clamp(bottom + 1, 0.0, FAR_M))
    for run in range(int(clamp(left, 0.0, lens.width)) // LANES, int(clamp(right, 0.0, lens.width)) // LANES + 1):
        air.lamps_over[run] |= bit(air.lamp_count)
    air.lamp_count += 1


@fast_kernel
def _greyed(air: Air, colour: Rgb) -> tuple[Rgb, Floats]:
    grey = 0.3 * colour[0] + 0.5 * colour[1] + 0.2 * colour[2]
    red, green, blue = blend(colour, (grey, grey, grey), air.greyness)
    return (red * air.red, green * air.green, blue * air.blue), grey


@fast_kernel
def in_this_light(air: Air, colour: int) -> int:
    """A colour that glows is left as it is."""
    red, green, blue = blend(_greyed(air, channels(colour))[0], channels(colour), (colour >> 24) / 255)
    return min(int(red), 255) << 16 | min(int(green), 255) << 8 | min(int(blue), 255)


@fast_kernel
def _pattern(bank: Bank, lens: Lens, left: Floats, ahead_m: Floats, up_m: Floats) -> Floats:
    """From about -1 to 1."""
    vapour, per_m = bank.vapour, 1 / bank.vapour.grain_m
    east = (bank.lens_m.real + ahead_m * (lens.facing.real - left * lens.facing.imag)) * per_m
    north = (bank.lens_m.imag + ahead_m * (lens.facing.imag + left * lens.facing.real)) * per_m
    up = (up_m + vapour.falling_mps * lens.time_s) * (per_m / vapour.upright)
    first, second = wave(0.8 * east + 0.3 * north + 0.45 * up), wave(0.85 * north - 0.4 * east - 0.6 * up)
    return 0.3 * (first + second) + 0.4 * wave(1.9 * east - 1.5 * north + 1.2 * up + 0.16 * first)


@fast_kernel
def _veil(air: Air, bank: Bank, lens: Lens, row: int, column: int, depth_m: Floats) -> tuple[Floats, Floats]:
    """The share of a pixel that the bank hides, and how light it is there."""
    vapour, slope = bank.vapour, (lens.horizon - row - 0.5) / lens.focal
    enter_m, leave_m = load(bank.enter_m, column), least(load(bank.leave_m, column), depth_m)
    if not anywhere(enter_m < leave_m):
        return depth_m * 0.0, depth_m * 0.0
    ahead_m = most(enter_m, _NEAREST_PATTERN_M)
    up_m, left = lens.height_m + slope * ahead_m, (lens.centre - column - centres()) * (1 / lens.focal)
    bulge = _pattern(bank, lens, left, ahead_m, up_m)
    roof_m = (load(bank.top_m, column) + vapour.billows_m * bulge - lens.height_m) * (
        1 / slope if abs(slope) > 1e-5 else 1e5
    )
    inside_m = least(leave_m, roof_m) - enter_m if slope > -1e-5 else leave_m - most(enter_m, roof_m)
    thick = unit((inside_m + vapour.billows_m * (bulge - 1.0)) * (1 / vapour.depth_m))
    skin = unit(8 / vapour.depth_m * least(inside_m, 2.0 * (enter_m - air.clear_m))) * (
        vapour.skin + 0.25 * vapour.skin * bulge
    )
    light = up_m * (0.7 / vapour.top_m) + vapour.contrast * bulge + 0.2
    return lerp(thick * thick * (3.0 - 2.0 * thick), 1.0, skin) * bank.strength, unit(light)


@fast_kernel
def _through(air: Air, banks: Bits, lens: Lens, row: int, column: int, depth_m: Floats, colour: Rgb) -> Rgb:
    for number in members(banks):
        bank = air.banks[number]
        share, light = _veil(air, bank, lens, row, column, depth_m)
        colour = blend(colour, blend(channels(bank.vapour.dark), channels(bank.vapour.light), light), share)
    return colour


@fast_kernel
def _behind(
    curtain: Curtain, lens: Lens, clouds: Colours, row: int, column: int, depth_m: Floats, colour: Rgb
) -> Rgb:
    ahead_m = load(curtain.ahead_m, column)
    up = (lens.height_m - curtain.bottom_m + (lens.horizon - row - 0.5) / lens.focal * ahead_m) * (
        HEIGHT / curtain.height_m
    )
    shows = (up > 0.0) & (up < HEIGHT - 1) & (ahead_m < depth_m)
    if not anywhere(shows):
        return colour
    painted, cover = sample(
        clouds, load(curtain.along, column), up + curtain.picture * HEIGHT, STORM_WIDTH, 2 * HEIGHT
    )
    tone = blend(channels(curtain.dark), channels(curtain.light), painted[0] / (255.0 * cover + 1.0))
    return blend(colour, tone, where(shows, cover * load(curtain.opacity, column), 0.0))


@fast_kernel
def clearness(air: Air, lens: Lens, spot: complex, nearness: float) -> float:
    """The share that the banks leave of a mark at this place in the picture."""
    row, column = int(clamp(spot.imag, 0.0, lens.height)), int(clamp(spot.real, 0.0, lens.width - 1))
    left = 1.0
    for index in members(air.banks_over[column // LANES]):
        depth_m = centres() * 0.0 + 1 / nearness
        store(air.scratch, 0, _veil(air, air.banks[index], lens, row, column // LANES * LANES, depth_m)[0])
        left *= 1 - air.scratch[column % LANES]
    return left


@fast_kernel
def _lamplight(lamp: Lamp, lens: Lens, row: int, column: int, depth_m: Floats) -> Floats:
    ahead_m = depth_m - lamp.seen_m.real
    left_m = (lens.centre - column - centres()) * (1 / lens.focal) * depth_m - lamp.seen_m.imag
    up_m = (lens.horizon - row - 0.5) / lens.focal * depth_m + (lens.height_m - lamp.up_m)
    near = most(1.0 - (ahead_m * ahead_m + left_m * left_m + up_m * up_m) * (1 / lamp.reach_m**2), 0.0)
    return near * near * near * (lamp.strength / 255)


@fast_kernel
def _paint_run(
    air: Air, lens: Lens, canvas: Canvas, clouds: Colours, row: int, column: int, over: tuple[Bits, Bits, Bits]
) -> None:
    index, (lamps, curtains, banks) = row * lens.width + column, over
    own = unpack(load(canvas.pixels, index))
    colour, grey = _greyed(air, own)
    if lamps | curtains | banks:
        depth_m = 1.0 / most(load(canvas.nearness, row_start(lens.stride, row) + column), 1 / FAR_M)
        for number in members(lamps):
            lamp = air.lamps[number]
            light = _lamplight(lamp, lens, row, column, depth_m) * (0.5 * (grey + own[0]) + 18.0)
            colour = added(colour, dimmed(channels(lamp.colour), light))
        colour = _through(air, banks & air.far_banks, lens, row, column, depth_m, colour)
        for number in members(curtains):
            colour = _behind(air.curtains[number], lens, clouds, row, column, depth_m, colour)
        colour = _through(air, banks & ~air.far_banks, lens, row, column, depth_m, colour)
    store(canvas.pixels, index, pack(colour))


@fast_kernel
def paint_strip(air: Air, lens: Lens, canvas: Canvas, clouds: Colours, strip: Strip) -> None:
    is_clear_day = abs(air.red - 1) + abs(air.blue - 1) + air.greyness < 0.004
    for row in range(lens.height):
        banks, lamps, curtains = 0, 0, -1 if row < lens.horizon or lens.height_m > CLOUD_BASE_M else 0
        for index in range(air.bank_count):
            banks |= int(air.banks[index].first_row <= row < air.banks[index].end_row) << index
        for index in range(air.lamp_count):
            lamps |= int(air.lamps[index].first_row <= row < air.lamps[index].end_row) << index
        for run in range(strip.left // LANES, strip.right // LANES):
            over = lamps & air.lamps_over[run], curtains & air.curtains_over[run], banks & air.banks_over[run]
            if over[0] | over[1] | over[2] or not is_clear_day:
                _paint_run(air, lens, canvas, clouds, row, run * LANES, over)
