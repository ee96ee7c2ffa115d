"""What the seat has sighted, and whatever else the rules change in steps, eased from frame to frame.

After a jump in time it all starts where the record has it, so any frame can be drawn first.
"""

import math
from typing import Annotated

from navalrogue.expedition_state import BEACONS, MAX_SITES
from navalrogue.kernels.bits import has
from navalrogue.kernels.jit import fast_kernel
from navalrogue.kernels.records import Array
from navalrogue.kernels.vectors import clamp, length, scaled
from navalrogue.rules.expedition.sites import known_sites
from navalrogue.rules.expedition.weather import is_veiled
from navalrogue.settings import MAX_SHIPS
from navalrogue.settings.systems import MAX_CLOUDS
from navalrogue.state import TICK_S, World

_FADE_S, _EASING_S, _LONGEST_GAP_S = 0.4, 1.0, 0.5
_JUMP_M = 100.0  # of a cloud that has come back on the other side of the map


class Watch:
    known: bool
    time_s: float
    seat: int
    ships: Annotated[Array[float], MAX_SHIPS]  # how much of each shows
    crates: Annotated[Array[float], MAX_SHIPS]
    sites: Annotated[Array[float], MAX_SITES]
    held_s: Annotated[Array[float], BEACONS]
    barrier: float
    darkness: float
    eye_m: complex
    eye_radius_m: float
    squalls_m: Annotated[Array[complex], MAX_CLOUDS]
    fogs_m: Annotated[Array[complex], MAX_CLOUDS]


@fast_kernel
def is_hidden(world: World, seat: int, point_m: complex, lit: bool) -> bool:
    """By distance, fog, night or the barrier."""
    return is_veiled(world, world.ships[seat].position_m, point_m, lit)


@fast_kernel
def _is_sighted(world: World, seat: int, index: int) -> bool:
    """The lookout forgets a ship as it sinks, but that is still seen to go down."""
    ship, own = world.ships[index], world.ships[seat]
    if not has(world.afloat, index):
        return not is_hidden(world, seat, ship.position_m, False)
    return has(own.lookout.ships, index) or (
        ship.team == own.team and not is_hidden(world, seat, ship.position_m, True)
    )


@fast_kernel
def _faded(shown: float, wanted: bool, step: float) -> float:
    return clamp(shown + (step if wanted else -step), 0.0, 1.0)


@fast_kernel
def _drifted(drawn_m: complex, true_m: complex, share: float) -> complex:
    return true_m if length(true_m - drawn_m) > _JUMP_M else true_m + scaled(drawn_m - true_m, 1 - share)


@fast_kernel
def keep_watch(watch: Watch, world: World, seat: int, time_s: float) -> None:
    expedition, gap_s = world.expedition, time_s - watch.time_s
    follows = watch.known and watch.seat == seat and -TICK_S <= gap_s <= _LONGEST_GAP_S
    step, share = (abs(gap_s) / _FADE_S, 1 - math.exp(-abs(gap_s) / _EASING_S)) if follows else (9.0, 1.0)
    watch.known, watch.seat, watch.time_s = True, seat, time_s
    for index in range(world.rules.ship_count):
        watch.ships[index] = _faded(watch.ships[index], _is_sighted(world, seat, index), step)
        watch.crates[index] = _faded(watch.crates[index], has(world.ships[seat].lookout.crates, index), step)
    for index in range(MAX_SITES):
        watch.sites[index] = _faded(watch.sites[index], has(known_sites(world, world.ships[seat]), index), step)
    for index in range(BEACONS):
        watch.held_s[index] += (expedition.beacons[index].held_s - watch.held_s[index]) * share
    for index in range(MAX_CLOUDS):
        watch.squalls_m[index] = _drifted(watch.squalls_m[index], expedition.squalls_m[index], share)
        watch.fogs_m[index] = _drifted(watch.fogs_m[index], expedition.fogs_m[index], share)
    watch.barrier = _faded(watch.barrier, expedition.barred, step / 8)
    watch.darkness += (expedition.darkness - watch.darkness) * share
    watch.eye_m = _drifted(watch.eye_m, expedition.eye_m, share)
    watch.eye_radius_m += (expedition.eye_radius_m - watch.eye_radius_m) * share
