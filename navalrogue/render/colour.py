"""Colours and light. A packed colour is 0xAARRGGBB with premultiplied alpha; an `Rgb` runs from 0 to 255."""

import cmath
from typing import Any

from navalrogue.kernels.jit import fast_kernel
from navalrogue.render.lanes import Floats, Ints, floor, gather, least, to_floats, to_ints

Rgb = tuple[Any, Any, Any]

OPAQUE = 0xFF000000
GLOWING = OPAQUE  # a puff or a stroke whose colour has this is its own light, which the night does not dim
SUN = cmath.rect(1.0, -2.6)  # the direction of the sun on the chart
SHADOW_LENGTH = 1.5  # for each metre of height


@fast_kernel
def lerp(start: Any, end: Any, share: Any) -> Any:
    return start + (end - start) * share


@fast_kernel
def blend(start: Rgb, end: Rgb, share: Any) -> Rgb:
    return lerp(start[0], end[0], share), lerp(start[1], end[1], share), lerp(start[2], end[2], share)


@fast_kernel
def dimmed(colour: Rgb, factor: Any) -> Rgb:
    return colour[0] * factor, colour[1] * factor, colour[2] * factor


@fast_kernel
def added(a: Rgb, b: Rgb) -> Rgb:
    return a[0] + b[0], a[1] + b[1], a[2] + b[2]


@fast_kernel
def unpack(colours: Ints) -> Rgb:
    return to_floats(colours >> 16 & 255), to_floats(colours >> 8 & 255), to_floats(colours & 255)


@fast_kernel
def opacity(colours: Ints) -> Floats:
    return to_floats(colours >> 24) * (1 / 255)


@fast_kernel
def pack(colour: Rgb) -> Ints:
    red, green, blue = least(colour[0], 255.0), least(colour[1], 255.0), least(colour[2], 255.0)
    return to_ints(red) << 16 | to_ints(green) << 8 | to_ints(blue) | OPAQUE


@fast_kernel
def faded(colour: Any, share: Any) -> Any:
    """All four channels of packed colours times `share` 256ths, two channels to a multiplication."""
    return ((colour & 0xFF00FF) * share >> 8 & 0xFF00FF) | ((colour >> 8 & 0xFF00FF) * share & 0xFF00FF00)


@fast_kernel
def mixed(start: int, end: int, share: float) -> int:
    weight = int(256 * share)
    return int(faded(start, 256 - weight) + faded(end, weight))


@fast_kernel
def average(a: Ints, b: Ints) -> Ints:
    return (a | b) - ((a ^ b) >> 1 & 0x7F7F7F7F)


@fast_kernel
def lit(colour: int, sunlight: float, gain: float) -> int:
    """An opaque colour under the cool light of the sky and a share of the warm light of the sun."""
    red = (colour >> 16 & 255) * gain * (0.71 + 0.41 * sunlight)
    green = (colour >> 8 & 255) * gain * (0.71 + 0.37 * sunlight)
    blue = (colour & 255) * gain * (0.78 + 0.21 * sunlight)
    return OPAQUE | min(int(red), 255) << 16 | min(int(green), 255) << 8 | min(int(blue), 255)


@fast_kernel
def _between(corners: tuple[Ints, Ints, Ints, Ints], shift: int, across: Floats, up: Floats) -> Floats:
    low = lerp(to_floats(corners[0] >> shift & 255), to_floats(corners[1] >> shift & 255), across)
    return lerp(low, lerp(to_floats(corners[2] >> shift & 255), to_floats(corners[3] >> shift & 255), across), up)


@fast_kernel
def texel(column: Floats, row: Floats, width: int, height: int) -> Ints:
    """The index in a texture that wraps round. Its sides are powers of two."""
    return (to_ints(floor(row)) & height - 1) * width + (to_ints(floor(column)) & width - 1)


@fast_kernel
def sample(texture: Any, column: Floats, row: Floats, width: int, height: int) -> tuple[Rgb, Floats]:
    """The colour and the alpha between four texels."""
    corners = (
        gather(texture, texel(column, row, width, height)),
        gather(texture, texel(column + 1.0, row, width, height)),
        gather(texture, texel(column, row + 1.0, width, height)),
        gather(texture, texel(column + 1.0, row + 1.0, width, height)),
    )
    across, up = column - floor(column), row - floor(row)
    colour = _between(corners, 16, across, up), _between(corners, 8, across, up), _between(corners, 0, across, up)
    return colour, _between(corners, 24, across, up) * (1 / 255)
