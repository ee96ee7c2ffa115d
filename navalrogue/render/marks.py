"""Soft shapes: puffs and strokes over the finished picture, and streaks of foam for the sea to pattern."""

import math

from navalrogue.kernels.jit import fast_kernel
from navalrogue.kernels.vectors import scaled, squared
from navalrogue.render.actors import shows_in
from navalrogue.render.canvas import NEAR_M, Canvas, Lens, Strip, on_screen, row_start, sea_nearness
from navalrogue.render.colour import Rgb, blend, lerp, pack, unpack
from navalrogue.render.lanes import LANES, Floats, centres, least, load, most, store, unit, where


class Puff:
    """A ball of smoke, spray, fire or iron. Places and sizes are in pixels."""

    centre: complex
    radius: float
    nearness: float
    colour: int
    opacity: float
    hardness: float  # 0 for a glow; 1 for a shaded ball with a sharp edge


class Stroke:
    start: complex
    end: complex
    start_nearness: float
    end_nearness: float
    width: float
    colour: int
    opacity: float


class Streak:
    """In the camera's frame."""

    start_m: complex
    end_m: complex
    radius_m: float
    start_foam: float
    end_foam: float


@fast_kernel
def channels(colour: int) -> Rgb:
    return float(colour >> 16 & 255), float(colour >> 8 & 255), float(colour & 255)


@fast_kernel
def _rows(lens: Lens, top: float, bottom: float) -> range:
    return range(max(math.floor(top), 0), min(math.ceil(bottom), lens.height))


@fast_kernel
def _columns(strip: Strip, left: float, right: float) -> range:
    return range(max(math.floor(left), strip.left) // LANES * LANES, min(math.ceil(right), strip.right), LANES)


@fast_kernel
def _cover(canvas: Canvas, lens: Lens, row: int, column: int, colour: Rgb, share: Floats, nearness: Floats) -> None:
    shows, index = load(canvas.nearness, row_start(lens.stride, row) + column) < nearness, row * lens.width + column
    store(canvas.pixels, index, pack(blend(unpack(load(canvas.pixels, index)), colour, where(shows, share, 0.0))))


@fast_kernel
def draw_puff(canvas: Canvas, lens: Lens, strip: Strip, puff: Puff) -> None:
    centre, radius, hardness, colour = puff.centre, puff.radius, puff.hardness, channels(puff.colour)
    if centre.real + radius < strip.left or centre.real - radius > strip.right:
        return
    shadow, sharpness = (0.7 * colour[0], 0.71 * colour[1], 0.8 * colour[2]), 1 + hardness * hardness * 0.5 * radius
    for row in _rows(lens, centre.imag - radius, centre.imag + radius):
        down = (row + 0.5 - centre.imag) / radius
        half = radius * math.sqrt(max(1 - down * down, 0.0))
        for column in _columns(strip, centre.real - half, centre.real + half):
            across = (centres() + (column - centre.real)) * (1 / radius)
            inside = 1.0 - across * across - down * down
            edge, shade = unit(inside * sharpness), unit(0.5 + 0.45 * down + 0.25 * across - 0.3 * inside)
            tone = blend(colour, shadow, shade * min(2 * hardness, 1.0))
            _cover(canvas, lens, row, column, tone, edge * edge * puff.opacity, puff.nearness)


@fast_kernel
def draw_stroke(canvas: Canvas, lens: Lens, strip: Strip, stroke: Stroke) -> None:
    """A line thinner than a pixel is drawn a pixel wide, and fainter."""
    start, run, reach = stroke.start, stroke.end - stroke.start, max(stroke.width, 1.0) / 2 + 0.6
    left, right = min(start.real, stroke.end.real) - reach, max(start.real, stroke.end.real) + reach
    if right < strip.left or left > strip.right or squared(run) < 1e-6:
        return
    size, colour = math.sqrt(squared(run)), channels(stroke.colour)
    course, strength = scaled(run, 1 / size), stroke.opacity * min(stroke.width, 1.0)
    rise = course.imag if abs(course.imag) > 1e-4 else 1e-4
    for row in _rows(lens, min(start.imag, stroke.end.imag) - reach, max(start.imag, stroke.end.imag) + reach):
        down = row + 0.5 - start.imag
        middle, half = start.real + down * course.real / rise, reach / abs(rise)
        for column in _columns(strip, max(middle - half, left), min(middle + half, right)):
            across = centres() + (column - start.real)
            along, aside = across * course.real + down * course.imag, across * course.imag - down * course.real
            share = unit(reach - abs(aside)) * unit(least(along, size - along) + 0.5) * strength
            nearness = lerp(stroke.start_nearness, stroke.end_nearness, along * (1 / size))
            _cover(canvas, lens, row, column, colour, share, nearness)


@fast_kernel
def draw_streak(canvas: Canvas, lens: Lens, strip: Strip, streak: Streak) -> None:
    start_m, run_m, radius_m = streak.start_m, streak.end_m - streak.start_m, streak.radius_m
    middle_m = start_m + scaled(run_m, 0.5)
    reach_m = complex(abs(run_m.real) / 2 + radius_m, abs(run_m.imag) / 2 + radius_m)
    if not shows_in(lens, strip, middle_m, reach_m.real + reach_m.imag):
        return
    top = on_screen(lens, complex(max(middle_m.real + reach_m.real, NEAR_M), 0.0), 0.0).imag
    bottom = on_screen(lens, complex(max(middle_m.real - reach_m.real, NEAR_M), 0.0), 0.0).imag
    towards = scaled(run_m, 1 / (squared(run_m) + 1e-6))
    for row in _rows(lens, top, bottom):
        nearness = max(sea_nearness(lens, row), 1e-5)
        scale, ahead_m = lens.focal * nearness, 1 / nearness - start_m.real
        centre = lens.centre - middle_m.imag * scale
        for column in _columns(strip, centre - reach_m.imag * scale, centre + reach_m.imag * scale):
            left_m = (lens.centre - column - centres()) * (1 / scale) - start_m.imag
            along = unit(ahead_m * towards.real + left_m * towards.imag)
            off_ahead_m, off_left_m = ahead_m - along * run_m.real, left_m - along * run_m.imag
            inside = 1.0 - (off_ahead_m * off_ahead_m + off_left_m * off_left_m) * (1 / (radius_m * radius_m))
            index = row_start(lens.stride, row) + column
            foam = inside * lerp(streak.start_foam, streak.end_foam, along)
            store(canvas.foam, index, most(load(canvas.foam, index), foam))
