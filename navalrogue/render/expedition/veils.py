"""Paints the air over the finished picture: the light of the hour, lamplight, banks and curtains."""

from typing import NamedTuple

from navalrogue.kernels.bits import Bits, members
from navalrogue.kernels.jit import fast_kernel
from navalrogue.kernels.vectors import clamp
from navalrogue.render.canvas import Canvas, Colours, Lens, Strip, row_start
from navalrogue.render.clouds import HEIGHT, STORM_WIDTH
from navalrogue.render.colour import Rgb, added, blend, dimmed, lerp, pack, sample, unpack
from navalrogue.render.expedition.air import CLOUD_BASE_M, FAR_M, Air, Bank, Curtain, Lamp, daylit
from navalrogue.render.lanes import LANES, Floats, anywhere, centres, least, load, most, store, unit, wave, where
from navalrogue.render.marks import channels

_NEAREST_PATTERN_M = 110.0
_SAME_DEPTH = 0.03  # a run of pixels shares the air of the one above it, if it is within this share as near


class Film(NamedTuple):
    """What lies between the lens and a run of pixels."""

    clear: Floats  # the share of them that it leaves
    colour: Rgb  # that it adds


@fast_kernel
def _coated(film: Film, colour: Rgb, share: Floats) -> Film:
    return Film(film.clear - film.clear * share, blend(film.colour, colour, share))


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
    pierced = unit(4 / vapour.depth_m * least(inside_m, 3.0 * (enter_m - air.clear_m)))
    skin = pierced * pierced * (3.0 - 2.0 * pierced) * (vapour.skin + 0.25 * vapour.skin * bulge)
    light = up_m * (0.7 / vapour.top_m) + vapour.contrast * bulge + 0.2
    return lerp(thick * thick * (3.0 - 2.0 * thick), 1.0, skin) * bank.strength, unit(light)


@fast_kernel
def _through(air: Air, banks: Bits, lens: Lens, row: int, column: int, depth_m: Floats, film: Film) -> Film:
    for number in members(banks):
        bank = air.banks[number]
        share, light = _veil(air, bank, lens, row, column, depth_m)
        film = _coated(film, blend(channels(bank.vapour.dark), channels(bank.vapour.light), light), share)
    return film


@fast_kernel
def _behind(
    curtain: Curtain, lens: Lens, clouds: Colours, row: int, column: int, depth_m: Floats, film: Film
) -> Film:
    ahead_m = load(curtain.ahead_m, column)
    up = (lens.height_m - curtain.bottom_m + (lens.horizon - row - 0.5) / lens.focal * ahead_m) * (
        HEIGHT / curtain.height_m
    )
    shows = (up > 0.0) & (up < HEIGHT - 1) & (ahead_m < depth_m)
    if not anywhere(shows):
        return film
    painted, cover = sample(
        clouds, load(curtain.along, column), up + curtain.picture * HEIGHT, STORM_WIDTH, 2 * HEIGHT
    )
    tone = blend(channels(curtain.dark), channels(curtain.light), painted[0] / (255.0 * cover + 1.0))
    return _coated(film, tone, where(shows, cover * load(curtain.opacity, column), 0.0))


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
def _air_at(
    air: Air, lens: Lens, clouds: Colours, row: int, column: int, nearness: Floats, over: tuple[Bits, Bits, Bits]
) -> tuple[Rgb, Film]:
    """The lamplight on a run of pixels, and the film over it."""
    (lamps, curtains, banks), depth_m, none = over, 1.0 / most(nearness, 1 / FAR_M), nearness * 0.0
    light = none, none, none
    for number in members(lamps):
        lamp = air.lamps[number]
        light = added(light, dimmed(channels(lamp.colour), _lamplight(lamp, lens, row, column, depth_m)))
    film = _through(air, banks & air.far_banks, lens, row, column, depth_m, Film(none + 1.0, (none, none, none)))
    for number in members(curtains):
        film = _behind(air.curtains[number], lens, clouds, row, column, depth_m, film)
    return light, _through(air, banks & ~air.far_banks, lens, row, column, depth_m, film)


@fast_kernel
def _paint_pair(
    air: Air, lens: Lens, canvas: Canvas, clouds: Colours, top: int, column: int, over: tuple[Bits, Bits, Bits]
) -> None:
    """A run of pixels, and the one below it."""
    last = centres() * 0.0 - 1.0
    light, film = (last, last, last), Film(last, (last, last, last))
    for row in range(top, min(top + 2, lens.height)):
        nearness = load(canvas.nearness, row_start(lens.stride, row) + column)
        if anywhere(abs(nearness - last) > _SAME_DEPTH * nearness):
            (light, film), last = _air_at(air, lens, clouds, row, column, nearness, over), nearness
        own = unpack(load(canvas.pixels, row * lens.width + column))
        colour, grey = daylit(air, own)
        colour = added(colour, dimmed(light, 0.5 * (grey + own[0]) + 18.0))
        store(canvas.pixels, row * lens.width + column, pack(added(dimmed(colour, film.clear), film.colour)))


@fast_kernel
def paint_strip(air: Air, lens: Lens, canvas: Canvas, clouds: Colours, strip: Strip) -> None:
    is_clear_day = abs(air.red - 1) + abs(air.blue - 1) + air.greyness < 0.004
    for top in range(0, lens.height, 2):
        banks, lamps, curtains = 0, 0, -1 if top < lens.horizon or lens.height_m > CLOUD_BASE_M else 0
        for index in range(air.bank_count):
            banks |= int(air.banks[index].first_row <= top + 1 <= air.banks[index].end_row) << index
        for index in range(air.lamp_count):
            lamps |= int(air.lamps[index].first_row <= top + 1 <= air.lamps[index].end_row) << index
        for run in range(strip.left // LANES, strip.right // LANES):
            over = lamps & air.lamps_over[run], curtains & air.curtains_over[run], banks & air.banks_over[run]
            if over[0] | over[1] | over[2]:
                _paint_pair(air, lens, canvas, clouds, top, run * LANES, over)
            elif not is_clear_day:
                for row in range(top, min(top + 2, lens.height)):
                    index = row * lens.width + run * LANES
                    store(canvas.pixels, index, pack(daylit(air, unpack(load(canvas.pixels, index)))[0]))
