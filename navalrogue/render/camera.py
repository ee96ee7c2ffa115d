"""Where the picture is taken from. The lens is shifted rather than tilted, so that upright things stay upright."""

import cmath
from typing import NamedTuple

from navalrogue.errors import whole_number
from navalrogue.kernels.jit import entry
from navalrogue.kernels.records import Array, Records
from navalrogue.render.tracks import drawn_pose
from navalrogue.settings import MAX_SHIPS
from navalrogue.state import PLAYER, World

_SWING_RAD = 1.2
_ASTERN, _ASIDE, _ALOFT = 2.7, 0.62, 1.28  # in hull lengths


class Camera(NamedTuple):
    position_m: complex
    height_m: float
    facing: complex
    horizon: float = 0.3  # from the top, as a share of the picture's height
    zoom: float = 1.0  # the focal length, in picture heights
    subject_m: complex = 60 + 0j  # what it must keep in sight: metres ahead and to the left


@entry
def _pose(worlds: Array[World], ship: int, offset_s: float) -> tuple[complex, complex]:
    return drawn_pose(worlds[0], ship, offset_s)


def ship_pose(world: Records, ship: int, offset_s: float = 0.0) -> tuple[complex, complex]:
    """The position and heading at which a ship is drawn. `world` is an array of one record."""
    position_m, heading = _pose(world, whole_number("ship", ship, 0, MAX_SHIPS - 1), float(offset_s))
    return complex(position_m), complex(heading)


def chase(
    world: Records, ship: int = PLAYER, offset_s: float = 0.0, swing: float = 0.0, heading: complex | None = None
) -> Camera:
    """Over a ship's quarter, so that its sails do not hide what is dead ahead.

    `swing` runs from -1, looking to starboard, to 1, looking to port. `heading` stands in for the ship's own,
    for a camera that follows turns smoothly.
    """
    position_m, ahead = ship_pose(world, ship, offset_s)
    facing = (heading / abs(heading) if heading else ahead) * cmath.rect(1.0, _SWING_RAD * swing)
    length_m = float(world["rules"]["sailing"]["hull_length_m"][0])
    subject_m = complex(_ASTERN, _ASIDE * (1 - abs(swing) - 1.2 * swing)) * length_m
    return Camera(position_m - facing * subject_m, _ALOFT * length_m, facing, subject_m=subject_m)


def orbit(centre_m: complex, angle_rad: float, distance_m: float = 70.0, height_m: float = 22.0) -> Camera:
    """Looking at a point from the circle round it."""
    facing = cmath.rect(1.0, angle_rad)
    return Camera(centre_m - facing * distance_m, height_m, facing, 0.4, subject_m=complex(distance_m))
