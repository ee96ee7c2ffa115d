"""The two passes that only an expedition takes.

They lie here, and not in `expedition/`, as an entry is cached under the source of its own folder.
"""

from navalrogue.kernels.bits import members
from navalrogue.kernels.jit import entry
from navalrogue.kernels.records import Array
from navalrogue.render.canvas import Canvas, Colours, strip_of
from navalrogue.render.expedition.air import Air
from navalrogue.render.expedition.curtains import hang_curtains
from navalrogue.render.expedition.gunfire import add_missiles, add_seen_events
from navalrogue.render.expedition.places import add_places
from navalrogue.render.expedition.ships import add_sighted_ships
from navalrogue.render.expedition.skies import add_heavens, add_rain, add_storm
from navalrogue.render.expedition.veils import paint_strip
from navalrogue.render.expedition.watch import Watch, keep_watch
from navalrogue.render.expedition.weather import raise_banks, set_light, weather_marks
from navalrogue.render.lanes import local
from navalrogue.render.mesh import Models
from navalrogue.render.props import add_crate
from navalrogue.render.stage import Stage
from navalrogue.state import World


@entry
def set_expedition(
    stages: Array[Stage],
    airs: Array[Air],
    watches: Array[Watch],
    worlds: Array[World],
    models: Models,
    clouds: Colours,
    seat: int,
    offset_s: float,
    brightness: float,
) -> None:
    """After `set_stage`."""
    stage, air, watch, world = stages[0], airs[0], watches[0], worlds[0]
    keep_watch(watch, world, seat, stage.lens.time_s)
    set_light(stage, air, world, watch, brightness)
    raise_banks(air, stage.lens, world, watch)
    hang_curtains(air, stage.lens, world, watch)
    add_heavens(stage, world, clouds, watch.darkness)
    add_sighted_ships(stage, air, world, watch, models)
    add_places(stage, air, world, watch, models)
    for index in members(world.floating):
        add_crate(stage, world, index, watch.crates[index])
    add_missiles(stage, world, watch, offset_s)
    add_seen_events(stage, air, world, watch)
    add_storm(stage, world, watch)
    add_rain(stage, world, watch)
    weather_marks(stage, air)


@entry
def paint_air(
    number: int, strips: int, stages: Array[Stage], airs: Array[Air], canvas: Canvas, clouds: Colours
) -> int:
    """Between `finish` and `draw_marks`."""
    lens = local(stages[0].lens)
    paint_strip(airs[0], lens, canvas, clouds, strip_of(lens, number, strips))
    return 0
