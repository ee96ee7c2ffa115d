"""Flat triangles with a depth test, clipped at the near plane."""

import math
from typing import NamedTuple

from navalrogue.kernels.jit import fast_kernel
from navalrogue.render.canvas import NEAR_M, Canvas, Colours, Lens, Numbers, Strip, row_start
from navalrogue.render.colour import lerp
from navalrogue.render.lanes import LANES, centres, least, load, store, where

Point = tuple[float, float, float]  # metres ahead of the camera, to its left, and above the sea
Corner = tuple[float, float, float]  # column, row and nearness

_OVERLAP = 1e-4  # closes the cracks that rounding would leave between neighbours


class Layer(NamedTuple):
    """A pair of buffers, and how points map to them."""

    colours: Colours
    nearness: Numbers
    strip: Strip
    stride: int
    height: int
    vanishing: complex  # the column and row that are straight ahead
    focal: float
    eye_m: float
    mirrored: bool  # it takes only what lies beyond the surface of the sea
    priority: float  # multiplies nearness


@fast_kernel
def solid_layer(canvas: Canvas, lens: Lens, strip: Strip) -> Layer:
    vanishing = complex(lens.centre, lens.horizon)
    return Layer(
        canvas.solids,
        canvas.nearness,
        strip,
        lens.stride,
        lens.height,
        vanishing,
        lens.focal,
        lens.height_m,
        False,
        1.0,
    )


@fast_kernel
def mirror_layer(canvas: Canvas, lens: Lens, strip: Strip, priority: float) -> Layer:
    half = Strip(strip.left // 2, strip.right // 2)
    stride, height, vanishing = lens.stride // 2, (lens.height + 1) // 2, complex(lens.centre / 2, lens.horizon / 2)
    return Layer(
        canvas.mirror,
        canvas.mirror_nearness,
        half,
        stride,
        height,
        vanishing,
        lens.focal / 2,
        lens.height_m,
        True,
        priority,
    )


@fast_kernel
def _fill(layer: Layer, a: Corner, b: Corner, c: Corner, colour: int) -> None:
    top = max(math.ceil(min(a[1], min(b[1], c[1])) - 0.5), 0)
    bottom = min(math.ceil(max(a[1], max(b[1], c[1])) - 0.5), layer.height)
    left = max(math.ceil(min(a[0], min(b[0], c[0])) - 0.5), layer.strip.left)
    right = min(math.ceil(max(a[0], max(b[0], c[0])) - 0.5), layer.strip.right)
    area = (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
    if top >= bottom or left >= right or abs(area) < 1e-3:
        return
    for first in range(left // LANES * LANES, right, LANES):
        across = (centres() + (first - a[0])) * (1 / area)
        for row in range(top, bottom):
            down = (row + 0.5 - a[1]) / area
            towards_b = across * (c[1] - a[1]) - down * (c[0] - a[0])
            towards_c = down * (b[0] - a[0]) - across * (b[1] - a[1])
            nearness = a[2] + towards_b * (b[2] - a[2]) + towards_c * (c[2] - a[2])
            index = row_start(layer.stride, row) + first
            before = load(layer.nearness, index)
            shows = (least(least(towards_b, towards_c), 1.0 - towards_b - towards_c) > -_OVERLAP) & (
                nearness > before
            )
            if layer.mirrored:
                shows &= nearness * (layer.eye_m * layer.focal) < row + 1 - layer.vanishing.imag
            store(layer.nearness, index, where(shows, nearness, before))
            store(layer.colours, index, where(shows, colour, load(layer.colours, index)))


@fast_kernel
def _corner(layer: Layer, point: Point) -> Corner:
    nearness = 1 / point[0]
    column = layer.vanishing.real - point[1] * layer.focal * nearness
    row = layer.vanishing.imag + (layer.eye_m - point[2]) * layer.focal * nearness
    return column, row, nearness * layer.priority


@fast_kernel
def _at_near_plane(ahead: Point, behind: Point) -> Point:
    share = (NEAR_M - ahead[0]) / (behind[0] - ahead[0])
    return NEAR_M, lerp(ahead[1], behind[1], share), lerp(ahead[2], behind[2], share)


@fast_kernel
def _draw_in_front(layer: Layer, a: Point, b: Point, c: Point, d: Point, colour: int) -> None:
    first, third = _corner(layer, a), _corner(layer, c)
    _fill(layer, first, _corner(layer, b), third, colour)
    _fill(layer, first, third, _corner(layer, d), colour)


@fast_kernel
def _draw_clipped(layer: Layer, a: Point, b: Point, c: Point, colour: int) -> None:
    if a[0] < b[0]:
        a, b = b, a
    if b[0] < c[0]:
        b, c = c, b
    if a[0] < b[0]:
        a, b = b, a
    if c[0] >= NEAR_M:
        _draw_in_front(layer, a, b, c, c, colour)
    elif b[0] >= NEAR_M:
        _draw_in_front(layer, a, b, _at_near_plane(b, c), _at_near_plane(a, c), colour)
    elif a[0] >= NEAR_M:
        _draw_in_front(layer, a, _at_near_plane(a, b), _at_near_plane(a, c), a, colour)


@fast_kernel
def draw_quad(layer: Layer, a: Point, b: Point, c: Point, d: Point, colour: int) -> None:
    if min(min(a[0], b[0]), min(c[0], d[0])) >= NEAR_M:
        _draw_in_front(layer, a, b, c, d, colour)
    else:
        _draw_clipped(layer, a, b, c, colour)
        _draw_clipped(layer, a, c, d, colour)
