"""Sets the light for the hour and the weather, and raises the banks of fog and rain."""

import math

import numpy as np

from navalrogue.kernels.bits import bit
from navalrogue.kernels.jit import fast_kernel
from navalrogue.kernels.records import Array, assign, dtype_of, for_kernels
from navalrogue.kernels.vectors import clamp, length, squared
from navalrogue.render.canvas import Lens, on_screen, seen_from
from navalrogue.render.colour import GLOWING, lerp
from navalrogue.render.expedition.air import FAR_M, Air, Bank, Vapour, in_this_light
from navalrogue.render.expedition.veils import clearness
from navalrogue.render.expedition.watch import Watch
from navalrogue.render.lanes import LANES, anywhere, centres, least, most, root, store
from navalrogue.render.stage import Stage
from navalrogue.rules.expedition.weather import day_share, nearest_cloud_m
from navalrogue.state import World

_FOG, _RAIN, _DOWNPOUR, _BARRIER = range(4)
_VAPOURS = for_kernels(
    np.array(
        [
            (62, 0.6, 14, 250, 0.0, 240, 0.35, -0.6, 0.25, 0xC2CCD4, 0xF2F5F6),
            (84, 0.0, 3, 1000, 0.42, 60, 14.0, 60.0, 0.45, 0x4C5C76, 0x6C7C94),
            (70, 0.0, 3, 1000, 0.45, 60, 14.0, 80.0, 0.45, 0x2A364C, 0x44526C),
            (58, 0.55, 3, 110, 0.45, 42, 7.0, -50.0, 0.4, GLOWING | 0x5030A0, GLOWING | 0xCCA0F0),
        ],
        dtype_of(Vapour),
    )
)
_WHOLE, _BEFORE, _BEYOND = range(3)  # the inside of a circle, and the parts of a ray that lie outside it
_GATHERING_S = 45.0  # the storm builds for this long before it closes in
_EDGE_M = 50.0  # over which the light changes on the way into weather


@fast_kernel
def storm_strength(world: World, time_s: float) -> float:
    storm = world.rules.expedition.storm
    return clamp(1 + (time_s - storm.start_s) / _GATHERING_S, 0.0, 1.0) if storm.on else 0.0


@fast_kernel
def _under(centres_m: Array[complex], count: int, radius_m: float, point_m: complex) -> float:
    within_m = radius_m - length(nearest_cloud_m(centres_m, count, point_m))
    return clamp(0.5 + within_m / _EDGE_M, 0.0, 1.0) if count else 0.0


@fast_kernel
def in_storm(world: World, watch: Watch, lens: Lens) -> float:
    beyond_m = length(lens.subject_m - watch.eye_m) - watch.eye_radius_m
    return storm_strength(world, lens.time_s) * clamp(0.5 + beyond_m / _EDGE_M, 0.0, 1.0)


@fast_kernel
def rainfall(world: World, watch: Watch, lens: Lens) -> float:
    """On the subject of the picture, up to 1 in the storm."""
    weather = world.rules.expedition.weather
    return max(
        0.7 * _under(watch.squalls_m, weather.squalls, weather.squall_m, lens.subject_m),
        in_storm(world, watch, lens),
    )


@fast_kernel
def _mist(world: World, watch: Watch, lens: Lens) -> float:
    weather = world.rules.expedition.weather
    return _under(watch.fogs_m, weather.fogs, weather.fog_m, lens.subject_m)


@fast_kernel
def twilight(world: World) -> float:
    return clamp(1 - 1.7 * abs(math.cos(math.tau * day_share(world))), 0.0, 1.0)


@fast_kernel
def set_light(stage: Stage, air: Air, world: World, watch: Watch, brightness: float) -> None:
    """Evening is golden, and the night is blue: the sun's place is the moon's."""
    lens, night = stage.lens, clamp(1.15 * watch.darkness, 0.0, 1.0)
    rain, mist = rainfall(world, watch, lens), _mist(world, watch, lens)
    evening = twilight(world) * (1 - max(rain, mist))
    moonlight, gloom = lerp(0.2, 0.62, brightness), 1 - rain * lerp(0.55, 0.1, brightness) * (1 - 0.6 * night)
    air.red = gloom * lerp(1 + 0.17 * evening, 0.62 * moonlight, night) * (1 - 0.14 * rain)
    air.green = gloom * lerp(1 - 0.07 * evening, 0.84 * moonlight, night)
    air.blue = gloom * lerp(1 - 0.22 * evening, 1.3 * moonlight, night) * (1 + 0.14 * rain)
    air.greyness = max(max(0.45 * night, 0.45 * rain), max(0.5 * mist, 0.15 * evening))
    air.lamplight = clamp(1.2 * night + 0.3 * evening + 0.4 * rain, 0.0, 1.0)
    air.clear_m = 0.5 * seen_from(lens, lens.subject_m).real
    air.bank_count = 0
    air.curtain_count = 0
    air.lamp_count = 0
    lens.sunshine = 1 - clamp(1.5 * rain + mist, 0.0, 1.0)
    for column in range(lens.width + 2 * LANES):
        for glow in (stage.bearings.glow, stage.backdrop_bearings.glow):
            glow[column] = lerp(glow[column], 1.0, 0.75 * evening) * (1 - night * night) * lens.sunshine
    for run in range(lens.width // LANES + 1):
        air.banks_over[run] = air.curtains_over[run] = air.lamps_over[run] = 0


@fast_kernel
def _trace(air: Air, bank: Bank, lens: Lens, seen_m: complex, radius_m: float, part: int) -> bool:
    """Find where each column's ray is inside the bank, and say if any is."""
    shows, outside_m2 = False, squared(seen_m) - radius_m * radius_m
    for column in range(0, lens.width, LANES):
        left = (lens.centre - column - centres()) * (1 / lens.focal)
        per_square = 1.0 / (1.0 + left * left)
        middle_m = (seen_m.real + left * seen_m.imag) * per_square
        half_m = root(most(middle_m * middle_m - outside_m2 * per_square, 0.0))
        enter_m, leave_m, top_m = middle_m - half_m, middle_m + half_m, left * 0.0 + bank.vapour.top_m
        if part == _BEFORE:
            enter_m, leave_m = left * 0.0, enter_m
        elif part == _BEYOND:
            enter_m, leave_m = leave_m, left * 0.0 + FAR_M
        else:
            rounding = bank.vapour.rounding * (1 - clamp(-3 * outside_m2 / radius_m**2, 0.0, 1.0))
            top_m *= lerp(1.0, least(half_m / (radius_m * root(per_square)), 1.0), rounding)
        enter_m = most(enter_m, air.clear_m)
        store(bank.enter_m, column, enter_m)
        store(bank.leave_m, column, leave_m)
        store(bank.top_m, column, top_m)
        if anywhere(enter_m < leave_m):
            air.banks_over[column // LANES] |= bit(air.bank_count)
            shows = True
    return shows


@fast_kernel
def _next_bank(air: Air, kind: int, strength: float) -> Bank:
    bank = air.banks[air.bank_count]
    assign(bank.vapour, _VAPOURS[kind])
    bank.vapour.dark = in_this_light(air, bank.vapour.dark)
    bank.vapour.light = in_this_light(air, bank.vapour.light)
    bank.strength = strength
    return bank


@fast_kernel
def _raise(air: Air, bank: Bank, lens: Lens, centre_m: complex, radius_m: float, part: int) -> None:
    seen_m, vapour = seen_from(lens, centre_m), bank.vapour
    if bank.strength > 0 and _trace(air, bank, lens, seen_m, radius_m, part):
        near_m = FAR_M
        for column in range(lens.width):
            near_m = min(near_m, bank.enter_m[column]) if bank.enter_m[column] < bank.leave_m[column] else near_m
        top = min(on_screen(lens, complex(near_m), vapour.top_m + vapour.billows_m).imag, lens.horizon)
        bottom = max(on_screen(lens, complex(near_m), 0.0).imag, lens.horizon)
        bank.first_row, bank.end_row = int(clamp(top, 0.0, FAR_M)), int(clamp(bottom + 1, 0.0, FAR_M))
        bank.lens_m = lens.position_m - centre_m
        air.bank_count += 1


@fast_kernel
def raise_banks(air: Air, lens: Lens, world: World, watch: Watch) -> None:
    """Fog hides whatever is beyond it, so it comes last."""
    weather, storm = world.rules.expedition.weather, storm_strength(world, lens.time_s)
    for part in (_BEYOND, _BEFORE):
        _raise(air, _next_bank(air, _DOWNPOUR, storm), lens, watch.eye_m, watch.eye_radius_m, part)
    for cloud in range(weather.squalls):
        _raise(air, _next_bank(air, _RAIN, 1.0), lens, watch.squalls_m[cloud], weather.squall_m, _WHOLE)
    air.far_banks, lagoon_m = bit(air.bank_count) - 1, world.rules.expedition.keys.lagoon_m
    _raise(air, _next_bank(air, _BARRIER, watch.barrier), lens, world.expedition.lagoon_m, lagoon_m, _WHOLE)
    for cloud in range(weather.fogs):
        bank, within_m = _next_bank(air, _FOG, 1.0), weather.fog_m - length(watch.fogs_m[cloud] - lens.subject_m)
        bank.vapour.depth_m = 1.7 * weather.fog_sight * world.rules.sailing.sight_m
        bank.vapour.top_m += 140 * clamp(within_m / _EDGE_M + 0.3, 0.0, 1.0)
        _raise(air, bank, lens, watch.fogs_m[cloud], weather.fog_m + 2 * bank.vapour.billows_m, _WHOLE)


@fast_kernel
def weather_marks(stage: Stage, air: Air) -> None:
    """Puffs and strokes are drawn after the air, so each is lit and veiled here, at its own distance."""
    for index in range(stage.puff_count):
        puff = stage.puffs[index]
        puff.opacity *= clearness(air, stage.lens, puff.centre, puff.nearness)
        puff.colour = in_this_light(air, puff.colour)
    for index in range(stage.stroke_count):
        stroke = stage.strokes[index]
        stroke.opacity *= clearness(air, stage.lens, 0.5 * (stroke.start + stroke.end), stroke.end_nearness)
        stroke.colour = in_this_light(air, stroke.colour)
