"""Random streams that live in a record. No product leaves 63 bits, so Python and numba agree exactly."""

import math

from navalrogue.kernels.bits import Bits, count, nth_member
from navalrogue.kernels.jit import kernel
from navalrogue.kernels.vectors import from_angle

WORD = 0xFFFFFFFF


class Stream:
    key: int
    draws: int


@kernel
def mix(value: int) -> int:
    """A one-to-one hash of the low 32 bits."""
    value &= WORD
    value = ((value ^ (value >> 16)) * 0x21F0AAAD) & WORD
    value = ((value ^ (value >> 15)) * 0x735A2D97) & WORD
    return value ^ (value >> 15)


@kernel
def draw_word(stream: Stream) -> int:
    stream.draws += 1
    return mix(mix(mix(stream.draws) ^ stream.key) + (stream.key >> 32))


@kernel
def draw_key(stream: Stream) -> int:
    """The key of a new, independent stream."""
    return ((draw_word(stream) >> 1) << 32) | draw_word(stream)


@kernel
def draw_below(stream: Stream, limit: int) -> int:
    key = draw_key(stream)
    return key % limit if limit & limit - 1 else key & limit - 1  # the same, but far quicker


@kernel
def draw_between(stream: Stream, low: float, high: float) -> float:
    return low + (high - low) * (draw_word(stream) / (WORD + 1.0))


@kernel
def draw_direction(stream: Stream) -> complex:
    return from_angle(draw_between(stream, 0.0, 2 * math.pi))


@kernel
def draw_member(stream: Stream, bits: Bits) -> int:
    """One index from a set that is not empty."""
    return nth_member(bits, draw_below(stream, count(bits)))
