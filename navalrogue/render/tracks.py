"""Where each ship has lately been: all that one frame takes from those before.

After a jump in time or place, a track is redrawn straight astern, so any frame can be drawn first.
"""

from typing import Annotated

from navalrogue.kernels.bits import has
from navalrogue.kernels.jit import fast_kernel
from navalrogue.kernels.records import Array
from navalrogue.kernels.vectors import direction, from_angle, length, scaled
from navalrogue.state import TICK_S, Ship, World

FIXES = 32
FIX_S = 0.25

_EASING_S = 0.6
_LONGEST_GAP_S = 2.0
_FASTEST_MPS = 80.0


class Fix:
    position_m: complex
    heading: complex
    speed_mps: float


class Track:
    known: bool
    time_s: float
    now: Fix
    turning_radps: float  # eased, as the rudder is not
    fixes: Annotated[Array[Fix], FIXES]  # the one for time t is at `t // FIX_S % FIXES`


@fast_kernel
def drawn_pose(world: World, index: int, offset_s: float) -> tuple[complex, complex]:
    """A ship's position and heading, part of the way back through the last tick."""
    ship, back_s = world.ships[index], max(min(offset_s, 0.0), -TICK_S) if has(world.awake, index) else 0.0
    return ship.position_m + scaled(ship.step_m, back_s / TICK_S), ship.heading * from_angle(
        ship.turning_radps * back_s
    )


@fast_kernel
def fix_number(time_s: float) -> int:
    return int(time_s / FIX_S + FIXES) - FIXES


@fast_kernel
def _restart(
    track: Track, ship: Ship, position_m: complex, heading: complex, speed_mps: float, time_s: float
) -> None:
    track.known, track.time_s, track.turning_radps = True, time_s - FIXES * FIX_S, ship.turning_radps
    track.now.position_m, track.now.heading = position_m - scaled(heading, speed_mps * FIXES * FIX_S), heading


@fast_kernel
def follow(track: Track, world: World, index: int, offset_s: float, time_s: float) -> None:
    ship, now = world.ships[index], track.now
    position_m, heading = drawn_pose(world, index, offset_s)
    moving = has(world.awake, index) and offset_s <= TICK_S
    speed_mps, gap_s = length(ship.step_m) / TICK_S if moving else 0.0, time_s - track.time_s
    jumped = length(position_m - now.position_m) > _FASTEST_MPS * (abs(gap_s) + TICK_S)
    if not track.known or jumped or not -TICK_S <= gap_s <= _LONGEST_GAP_S:
        _restart(track, ship, position_m, heading, speed_mps, time_s)
        gap_s = time_s - track.time_s
    for number in range(fix_number(track.time_s) + 1, fix_number(time_s) + 1):
        fix, share = track.fixes[number % FIXES], (number * FIX_S - track.time_s) / gap_s
        fix.position_m = now.position_m + scaled(position_m - now.position_m, share)
        fix.heading, fix.speed_mps = direction(now.heading + scaled(heading - now.heading, share)), speed_mps
    turning_radps = ship.turning_radps if moving else 0.0
    track.turning_radps += (turning_radps - track.turning_radps) * abs(gap_s) / (abs(gap_s) + _EASING_S)
    track.time_s, now.position_m, now.heading, now.speed_mps = time_s, position_m, heading, speed_mps
