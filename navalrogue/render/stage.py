"""The lists of what is in a frame. One thread fills them, and then every thread paints strips from them.

A list that is full takes no more.
"""

from typing import Annotated

from navalrogue.kernels.jit import fast_kernel
from navalrogue.kernels.records import Array
from navalrogue.kernels.vectors import clamp
from navalrogue.render.actors import Actor, pose, shows_in
from navalrogue.render.canvas import NEAR_M, Lens, Strip, on_screen, seen_from
from navalrogue.render.marks import Puff, Streak, Stroke
from navalrogue.render.raster import Point
from navalrogue.render.sea import Waves
from navalrogue.render.sky import Bearings
from navalrogue.render.tracks import Track
from navalrogue.settings import MAX_SHIPS

CAPACITY = 4096

_CLEAR_M = 14.0  # smoke thins to nothing this near the camera


class Stage:
    lens: Lens
    bearings: Bearings
    backdrop_bearings: Bearings
    waves: Waves
    tracks: Annotated[Array[Track], MAX_SHIPS]
    actor_count: int
    puff_count: int
    stroke_count: int
    streak_count: int
    actors: Annotated[Array[Actor], CAPACITY + 1]  # the last takes whatever there is no room for
    puffs: Annotated[Array[Puff], CAPACITY]
    strokes: Annotated[Array[Stroke], CAPACITY]
    streaks: Annotated[Array[Streak], CAPACITY]


@fast_kernel
def in_view(lens: Lens, position_m: complex, radius_m: float) -> bool:
    return shows_in(lens, Strip(0, lens.width), seen_from(lens, position_m), radius_m)


@fast_kernel
def point_at(lens: Lens, position_m: complex, up_m: float) -> Point:
    seen_m = seen_from(lens, position_m)
    return seen_m.real, seen_m.imag, up_m


@fast_kernel
def add_actor(stage: Stage, kind: int, position_m: complex, up_m: float, heading: complex) -> Actor:
    actor = stage.actors[stage.actor_count]
    stage.actor_count = min(stage.actor_count + 1, CAPACITY)
    pose(actor, stage.lens, kind, position_m, up_m, heading)
    return actor


@fast_kernel
def add_puff(
    stage: Stage, position_m: complex, up_m: float, radius_m: float, colour: int, opacity: float, hardness: float
) -> None:
    lens, seen_m = stage.lens, seen_from(stage.lens, position_m)
    opacity = min(opacity, 1.0) * clamp((seen_m.real - radius_m) / _CLEAR_M - 1, 0.0, 1.0)
    if stage.puff_count == CAPACITY or opacity < 0.01 or radius_m <= 0:
        return
    puff, radius = stage.puffs[stage.puff_count], radius_m * lens.focal / seen_m.real
    stage.puff_count += 1
    puff.centre, puff.radius = on_screen(lens, seen_m, up_m), max(radius, 1.4)
    puff.nearness, puff.colour, puff.hardness = 1 / (seen_m.real - radius_m), colour, hardness
    puff.opacity = opacity * min(radius, 1.0)


@fast_kernel
def add_stroke(stage: Stage, start: Point, end: Point, width_m: float, colour: int, opacity: float) -> None:
    """Strokes are short, so one that crosses the near plane is left out."""
    if stage.stroke_count == CAPACITY or min(start[0], end[0]) < 2 * NEAR_M or opacity < 0.01:
        return
    lens, stroke = stage.lens, stage.strokes[stage.stroke_count]
    stage.stroke_count += 1
    stroke.start = on_screen(lens, complex(start[0], start[1]), start[2])
    stroke.end = on_screen(lens, complex(end[0], end[1]), end[2])
    stroke.start_nearness, stroke.end_nearness = 1 / start[0], 1 / end[0]
    stroke.width, stroke.colour = 2 * width_m * lens.focal / (start[0] + end[0]), colour
    stroke.opacity = min(opacity, 1.0)


@fast_kernel
def add_streak(
    stage: Stage, start_m: complex, end_m: complex, radius_m: float, start_foam: float, end_foam: float
) -> None:
    if stage.streak_count < CAPACITY and min(start_foam, end_foam) >= 0 and start_foam + end_foam > 0.02:
        streak = stage.streaks[stage.streak_count]
        stage.streak_count += 1
        streak.start_m, streak.end_m = seen_from(stage.lens, start_m), seen_from(stage.lens, end_m)
        streak.radius_m, streak.start_foam, streak.end_foam = radius_m, start_foam, end_foam
