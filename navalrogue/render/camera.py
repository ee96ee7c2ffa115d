"""Where the picture is taken from. The lens is shifted rather than tilted, so that upright things stay upright."""

import cmath
from typing import NamedTuple

from navalrogue.kernels.records import Records, named
from navalrogue.state import PLAYER, TICK_S

_SWING_RAD = 1.3


class Camera(NamedTuple):
    position_m: complex
    height_m: float
    facing: complex
    horizon: float = 0.3  # from the top, as a share of the picture's height
    zoom: float = 1.15  # the focal length, in picture heights


def ship_pose(world: Records, ship: int, offset_s: float = 0.0) -> tuple[complex, complex]:
    """The position and heading at which a ship is drawn. `world` is an array of one record."""
    record = named(world)[0]
    one = record.ships[ship]
    back_s = min(offset_s, 0.0) if record.awake >> ship & 1 else 0.0
    return (
        complex(one.position_m + one.step_m * (back_s / TICK_S)),
        complex(one.heading * cmath.rect(1.0, one.turning_radps * back_s)),
    )


def chase(
    world: Records, ship: int = PLAYER, offset_s: float = 0.0, swing: float = 0.0, heading: complex | None = None
) -> Camera:
    """Behind a ship. `swing` runs from -1, looking to starboard, to 1, looking to port.

    `heading` stands in for the ship's own, for a camera that follows turns smoothly.
    """
    position_m, ahead = ship_pose(world, ship, offset_s)
    facing = (heading / abs(heading) if heading else ahead) * cmath.rect(1.0, _SWING_RAD * swing)
    length_m = float(world["rules"]["sailing"]["hull_length_m"][0])
    return Camera(position_m - facing * 2.9 * length_m, 1.4 * length_m, facing)


def orbit(centre_m: complex, angle_rad: float, distance_m: float = 75.0, height_m: float = 26.0) -> Camera:
    """Looking at a point from the circle round it."""
    facing = cmath.rect(1.0, angle_rad)
    return Camera(centre_m - facing * distance_m, height_m, facing, horizon=0.36)
