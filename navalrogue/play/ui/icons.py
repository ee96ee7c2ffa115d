"""Icons as a few strokes in a square from -1 to 1, with y downward."""

import cmath
import functools
import itertools
import math
from typing import NamedTuple

import pygame

from navalrogue.play.ui.theme import Colour

_OVERSAMPLING = 4


class Stroke(NamedTuple):
    points: tuple[complex, ...]
    width: float = 0.0  # zero fills the shape
    erases: bool = False


def _line(width: float, *points: complex) -> Stroke:
    return Stroke(points, width)


def _shape(*points: complex) -> Stroke:
    return Stroke(points)


def _arc(centre: complex, radius: float, start: float = 0, end: float = 360) -> tuple[complex, ...]:
    """Angles are in degrees, clockwise from the right."""
    return tuple(centre + cmath.rect(radius, math.radians(start + (end - start) * n / 32)) for n in range(33))


def _cut(stroke: Stroke) -> Stroke:
    return stroke._replace(erases=True)


def _mirrored(*points: complex) -> Stroke:
    return _shape(*points, *(-point.conjugate() for point in reversed(points)))


def _rays(count: int, width: float, inner: float, outer: float) -> list[Stroke]:
    ways = (cmath.rect(1, math.tau * n / count) for n in range(count))
    return [_line(width, way * inner, way * outer) for way in ways]


def _cloud(lift: complex) -> list[Stroke]:
    puffs = ((-0.52 + 0.14j, 0.38), (-0.04 - 0.14j, 0.5), (0.52 + 0.12j, 0.4))
    base = (-0.52 + 0.1j, 0.52 + 0.1j, 0.52 + 0.52j, -0.52 + 0.52j)
    return [*(_shape(*_arc(at + lift, size)) for at, size in puffs), _shape(*(at + lift for at in base))]


_BOLT = (0.3 - 0.98j, -0.58 + 0.16j, -0.06 + 0.16j, -0.3 + 0.98j, 0.58 - 0.2j, 0.06 - 0.2j)

ICONS = {
    "disc": [_shape(*_arc(0, 0.96))],
    "ring": [_line(0.3, *_arc(0, 0.8))],
    "coin": [
        _shape(*_arc(0, 0.92)),
        _cut(_line(0.1, *_arc(0, 0.66))),
        _cut(_shape(-0.42j, 0.28, 0.42j, -0.28)),
    ],
    "anchor": [
        _line(0.16, *_arc(-0.68j, 0.2)),
        _line(0.19, -0.45j, 0.82j),
        _line(0.17, -0.38 - 0.24j, 0.38 - 0.24j),
        _line(0.19, *_arc(0.12j, 0.72, 15, 165)),
        _shape(0.9 + 0.5j, 0.8 - 0.02j, 0.42 + 0.36j),
        _shape(-0.9 + 0.5j, -0.8 - 0.02j, -0.42 + 0.36j),
    ],
    "sail": [
        _shape(0.08 - 0.95j, 0.5 - 0.45j, 0.74 + 0j, 0.82 + 0.42j, 0.08 + 0.42j),
        _shape(-0.1 - 0.65j, -0.1 + 0.42j, -0.8 + 0.42j),
        _mirrored(0.9 + 0.58j, 0.58 + 0.92j),
    ],
    "cannon": [
        _shape(*_arc(-0.48 + 0.08j, 0.38, 65, 245), 0.68 - 0.72j, 0.88 - 0.28j),
        _line(0.16, 0.66 - 0.76j, 0.9 - 0.24j),
        _cut(_shape(*_arc(-0.12 + 0.42j, 0.54))),
        _line(0.17, *_arc(-0.12 + 0.42j, 0.35)),
        _shape(*_arc(-0.12 + 0.42j, 0.12)),
    ],
    "shield": [_mirrored(-0.95j, 0.35 - 0.76j, 0.76 - 0.68j, 0.74 + 0.05j, 0.6 + 0.4j, 0.35 + 0.7j, 0.96j)],
    "wheel": [
        _line(0.17, *_arc(0, 0.58)),
        _shape(*_arc(0, 0.22)),
        *(_line(0.14, cmath.rect(0.9, n * math.pi / 4), cmath.rect(-0.9, n * math.pi / 4)) for n in range(4)),
    ],
    "drop": [_shape(-0.95j, *_arc(0.3j, 0.62, -30, 210)), _cut(_line(0.11, *_arc(0.3j, 0.38, 10, 80)))],
    "wind": [
        _line(0.16, -0.85 - 0.28j, *_arc(0.05 - 0.55j, 0.27, 90, -170)),
        _line(0.16, -0.85 + 0.08j, *_arc(0.62 - 0.17j, 0.25, 90, -120)),
        _line(0.16, -0.85 + 0.42j, *_arc(0.25 + 0.65j, 0.23, -90, 160)),
    ],
    "skull": [
        _shape(*_arc(-0.15j, 0.78)),
        _mirrored(0.44 + 0.3j, 0.42 + 0.9j),
        *(_cut(_shape(*_arc(side * 0.33 - 0.08j, 0.22))) for side in (-1, 1)),
        _cut(_shape(0.18j, 0.12 + 0.42j, -0.12 + 0.42j)),
        *(_cut(_line(0.08, side * 0.15 + 0.68j, side * 0.15 + 0.95j)) for side in (-1, 1)),
    ],
    "hammer": [
        _line(0.24, -0.7 + 0.75j, 0.3 - 0.25j),
        _shape(0.1 - 0.92j, 0.92 - 0.1j, 0.56 + 0.26j, -0.26 - 0.56j),
    ],
    "crate": [_shape(-0.9j, 0.9, 0.9j, -0.9)],
    "ship": [_mirrored(-0.98j, 0.64 + 0.76j, 0.4j)],
    "arrow": [_mirrored(-0.96j, 0.42 - 0.22j, 0.13 - 0.34j, 0.13 + 0.55j, 0.3 + 0.92j, 0.74j)],
    "ball": [_shape(*_arc(0, 0.72)), _cut(_line(0.12, *_arc(0, 0.46, 190, 260)))],
    "chain": [
        _line(0.16, -0.5 + 0.5j, 0.5 - 0.5j),
        *(_shape(*_arc(end * (0.52 - 0.52j), 0.42)) for end in (-1, 1)),
    ],
    "grape": [_shape(*_arc(at, 0.27)) for at in (0, *(cmath.rect(0.64, n * math.pi / 3) for n in range(6)))],
    "flame": [
        _shape(0.1 - 0.98j, 0.3 - 0.45j, *_arc(0.3j, 0.64, -25, 190), -0.42 - 0.42j, -0.24 - 0.12j, -0.18 - 0.6j),
        _cut(_shape(0.02 + 0.02j, *_arc(0.52j, 0.25, -20, 200))),
    ],
    "oars": [
        *(_line(0.13, side * 0.75 - 0.8j, side * -0.4 + 0.4j) for side in (-1, 1)),
        *(_line(0.4, side * -0.4 + 0.42j, side * -0.68 + 0.72j) for side in (-1, 1)),
    ],
    "burst": [_shape(*_arc(0, 0.24)), *_rays(8, 0.17, 0.5, 0.88)],
    "target": [_line(0.15, *_arc(0, 0.6)), _shape(*_arc(0, 0.18)), *_rays(4, 0.15, 0.45, 0.9)],
    "bolt": [_shape(*_BOLT)],
    "key": [
        _line(0.22, *_arc(-0.42 + 0.42j, 0.36)),
        _line(0.22, -0.14 + 0.14j, 0.76 - 0.76j),
        *(_line(0.2, at, at + 0.24 + 0.24j) for at in (0.28 - 0.28j, 0.6 - 0.6j)),
    ],
    "mine": [_shape(*_arc(0, 0.6)), *_rays(8, 0.18, 0.4, 0.86)],
    "whirlpool": [_line(0.18, *(cmath.rect(0.08 + n / 60, n * 0.26) for n in range(48)))],
    "wreck": [
        _shape(-0.9 - 0.1j, 0.7 + 0.5j, -0.55 + 0.5j),
        _line(0.16, -0.1 + 0.2j, 0.36 - 0.85j),
        _line(0.14, -0.14 - 0.66j, 0.62 - 0.32j),
        _line(0.14, -0.88 + 0.76j, 0.88 + 0.76j),
    ],
    "flag": [_line(0.18, -0.6 - 0.85j, -0.6 + 0.85j), _shape(-0.6 - 0.88j, 0.88 - 0.36j, -0.6 + 0.16j)],
    "scroll": [
        _mirrored(0.66 - 0.9j, 0.66 + 0.9j),
        *(_cut(_line(0.15, -0.34 + y * 1j, 0.34 + y * 1j)) for y in (-0.45, 0, 0.45)),
    ],
    "cloud": [*_cloud(-0.32j), *(_line(0.14, x + 0.46j, x - 0.16 + 0.86j) for x in (-0.36, 0.08, 0.52))],
    "storm": [*_cloud(-0.34j), _shape(*(at * 0.6 + 0.4j for at in _BOLT))],
    "fog": [_line(0.22, x - 0.62 + y * 1j, x + 0.62 + y * 1j) for x, y in ((-0.2, -0.5), (0.2, 0), (-0.1, 0.5))],
    "moon": [_shape(*_arc(0, 0.86)), _cut(_shape(*_arc(0.42 - 0.3j, 0.72)))],
    "pointer": [_mirrored(-0.95j, 0.62 - 0.05j, 0.2 - 0.05j, 0.2 + 0.85j)],
    "chevron": [_line(0.3, -0.3 - 0.62j, 0.32, -0.3 + 0.62j)],
    "check": [_line(0.3, -0.68 + 0.05j, -0.2 + 0.55j, 0.7 - 0.55j)],
    "cross": [_line(0.3, -0.55 - 0.55j, 0.55 + 0.55j), _line(0.3, -0.55 + 0.55j, 0.55 - 0.55j)],
    "play": [_shape(-0.55 - 0.75j, 0.78, -0.55 + 0.75j)],
    "pause": [_line(0.38, side * 0.38 - 0.55j, side * 0.38 + 0.55j) for side in (-1, 1)],
    "step": [_shape(-0.7 - 0.7j, 0.35, -0.7 + 0.7j), _line(0.26, 0.58 - 0.58j, 0.58 + 0.58j)],
    "plus": [_line(0.28, -0.6, 0.6), _line(0.28, -0.6j, 0.6j)],
    "minus": [_line(0.28, -0.6, 0.6)],
    "tree": [
        _line(0.15, -0.6 + 0.6j, -0.6j, 0.6 + 0.6j),
        *(_shape(*_arc(centre, 0.33)) for centre in (-0.6j, -0.6 + 0.58j, 0.6 + 0.58j)),
    ],
}


@functools.lru_cache(maxsize=1024)
def icon_picture(name: str, pixels: int, colour: Colour, turn_degrees: int) -> pygame.Surface:
    """Turned clockwise."""
    half = pixels * _OVERSAMPLING / 2
    large, blank = pygame.Surface((2 * half, 2 * half), pygame.SRCALPHA), (*colour[:3], 0)
    large.fill(blank)
    turn = cmath.rect(half, math.radians(turn_degrees))

    def placed(*points: complex) -> list[tuple[float, float]]:
        return [((point * turn).real + half, (point * turn).imag + half) for point in points]

    for points, width, erases in ICONS[name]:
        paint = blank if erases else colour
        if not width:
            pygame.draw.polygon(large, paint, placed(*points))
            continue
        for start, end in itertools.pairwise(points):
            across = cmath.rect(width / 2, cmath.phase(end - start)) * 1j
            pygame.draw.polygon(large, paint, placed(start + across, end + across, end - across, start - across))
        for joint in placed(*points):
            pygame.draw.circle(large, paint, joint, width * half / 2)
    return pygame.transform.smoothscale(large, (pixels, pixels))
