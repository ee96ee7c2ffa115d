"""Plane geometry. Points, velocities and directions are complex numbers.

On the chart the real axis points east and the imaginary axis north, from the south-west corner. In a ship's
frame the real axis points ahead and the imaginary axis to port. A direction has length 1, and multiplying by
one turns a vector anticlockwise.
"""

import math
from typing import Any

from navalrogue.kernels.jit import kernel

TO_PORT = 1j


@kernel
def dot(a: complex, b: complex) -> float:
    return a.real * b.real + a.imag * b.imag


@kernel
def squared(vector: complex) -> float:
    return vector.real * vector.real + vector.imag * vector.imag


@kernel
def length(vector: complex) -> float:
    return math.sqrt(vector.real * vector.real + vector.imag * vector.imag)


@kernel
def scaled(vector: complex, factor: float) -> complex:
    """`vector * factor`, in half the multiplications."""
    return complex(vector.real * factor, vector.imag * factor)


@kernel
def direction(vector: complex) -> complex:
    """The unit vector along `vector`; east if it has no length."""
    size = length(vector)
    return scaled(vector, 1.0 / size) if size > 0.0 else 1 + 0j


@kernel
def relative(vector: complex, heading: complex) -> complex:
    """A chart vector in the frame of a ship with this heading."""
    return complex(dot(vector, heading), vector.imag * heading.real - vector.real * heading.imag)


@kernel
def turned(vector: complex, turn: complex) -> complex:
    return vector * turn


@kernel
def from_angle(angle_rad: float) -> complex:
    return complex(math.cos(angle_rad), math.sin(angle_rad))


@kernel
def small_turn(angle_rad: float) -> complex:
    """`from_angle` by its series, good to 1e-12 within the 0.1 rad that a ship can turn in a tick."""
    square = angle_rad * angle_rad
    cosine = (1 - square * (1 / 2)) + square * square * (1 / 24 - square * (1 / 720))
    sine = angle_rad * ((1 - square * (1 / 6)) + square * square * (1 / 120 - square * (1 / 5040)))
    return complex(cosine, sine)


@kernel
def lesser(a: Any, b: Any) -> Any:
    """`min` as a plain comparison, for loops over bytes or float32 that must vectorise."""
    return a if a < b else b


@kernel
def clamp(value: float, low: float, high: float) -> float:
    value = value if value > low else low
    return value if value < high else high


@kernel
def either_way(positive: bool, negative: bool) -> float:
    """1, -1 or 0."""
    return 1.0 * (int(positive) - int(negative))
