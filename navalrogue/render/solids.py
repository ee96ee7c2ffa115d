"""The second pass, a strip at a time: land and models, their reflections, and where the foam lies."""

from navalrogue.kernels.jit import entry
from navalrogue.kernels.records import Array
from navalrogue.render.actors import draw_actor
from navalrogue.render.canvas import Canvas, strip_of, wipe
from navalrogue.render.lanes import local
from navalrogue.render.marks import draw_streak
from navalrogue.render.mesh import Models
from navalrogue.render.scenery import Scenery
from navalrogue.render.stage import Stage
from navalrogue.render.terrain import draw_land


@entry
def paint_solids(
    number: int,
    strips: int,
    stages: Array[Stage],
    sceneries: Array[Scenery],
    canvas: Canvas,
    models: Models,
) -> int:
    stage, lens = stages[0], local(stages[0].lens)
    strip = strip_of(lens, number, strips)
    wipe(canvas, lens, strip)
    for column in range(strip.left, strip.right):
        draw_land(canvas, lens, sceneries[0], column)
    for index in range(stage.actor_count):
        draw_actor(canvas, lens, strip, models, stage.actors[index])
    for index in range(stage.streak_count):
        draw_streak(canvas, lens, strip, stage.streaks[index])
    return 0
