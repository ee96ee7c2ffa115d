"""The last passes, a strip to each thread: smoothed solids over the sea and the sky, and then soft marks."""

from navalrogue.kernels.jit import entry, fast_kernel
from navalrogue.kernels.records import Array
from navalrogue.render.canvas import Canvas, Colours, Lens, row_start, strip_of
from navalrogue.render.colour import OPAQUE, added, average, blend, dimmed, opacity, pack, unpack
from navalrogue.render.lanes import (
    LANES,
    Floats,
    Ints,
    anywhere,
    load,
    local,
    most,
    store,
    stretch,
    to_floats,
    to_ints,
    unit,
    where,
)
from navalrogue.render.marks import draw_puff, draw_stroke
from navalrogue.render.scenery import REACH, Scenery
from navalrogue.render.sea import Waves, sea_colour, with_foam
from navalrogue.render.sky import haze_colour, haze_share, sky_colour
from navalrogue.render.stage import Stage

_EDGE_CONTRAST = 14.0


@fast_kernel
def _contrast(a: Ints, b: Ints) -> Floats:
    """Green stands in for brightness, and alpha marks an outline against the sea or the sky."""
    return abs(to_floats(a >> 8 & 255) - to_floats(b >> 8 & 255)) + abs(to_floats(a >> 24) - to_floats(b >> 24))


@fast_kernel
def _smoothed(canvas: Canvas, lens: Lens, index: int) -> Ints:
    """Blurs along edges and not across them, which takes the steps out of an outline and leaves it sharp."""
    solids, stride = canvas.solids, lens.stride
    here, left, right = load(solids, index), load(solids, index - 1), load(solids, index + 1)
    above, below = load(solids, index - stride), load(solids, index + stride)
    if not anywhere((left | right | above | below) != 0):
        return here
    sideways, upright = average(left, right), average(above, below)
    over = average(above, average(load(solids, index - stride - 1), load(solids, index - stride + 1)))
    under = average(below, average(load(solids, index + stride - 1), load(solids, index + stride + 1)))
    level, steep = _contrast(over, under), _contrast(left, right)
    along = where(level > steep, sideways, upright)
    return where(most(level, steep) > _EDGE_CONTRAST, average(here, along), here)


@fast_kernel
def _nearest_around(canvas: Canvas, lens: Lens, index: int) -> Floats:
    sideways = most(load(canvas.nearness, index - 1), load(canvas.nearness, index + 1))
    upright = most(load(canvas.nearness, index - lens.stride), load(canvas.nearness, index + lens.stride))
    return most(most(sideways, upright), most(load(canvas.nearness, index), 1e-5))


@fast_kernel
def _backdrop(
    stage: Stage, lens: Lens, waves: Waves, scenery: Scenery, canvas: Canvas, clouds: Colours, row: int, column: int
) -> Ints:
    """The sky or the sea at every second pixel, with foam in place of alpha. Both are smooth along a row."""
    if row + 0.5 < lens.horizon:
        return pack(sky_colour(lens, stage.backdrop_bearings, clouds, row, column)) ^ OPAQUE
    colour, foam = sea_colour(canvas, lens, stage.backdrop_bearings, waves, scenery, row, column)
    return pack(colour) ^ OPAQUE | to_ints(255.0 * unit(foam)) << 24


@fast_kernel
def _compose(
    stage: Stage, lens: Lens, reach_m: float, canvas: Canvas, backdrop: Ints, row: int, column: int
) -> Ints:
    index = row_start(lens.stride, row) + column
    if row + 0.5 > lens.horizon:
        foam = most(opacity(backdrop), load(canvas.foam, index))
        if anywhere(foam > 0.01):
            backdrop = pack(with_foam(unpack(backdrop), foam, lens, row, column))
    solids = _smoothed(canvas, lens, index)
    if not anywhere(solids != 0):
        return backdrop | OPAQUE
    distance_m = load(stage.bearings.slant, column) / _nearest_around(canvas, lens, index)
    cover, in_reach = opacity(solids), unit((reach_m - distance_m) * 0.004)
    hazy = blend(unpack(solids), dimmed(haze_colour(stage.bearings, column), cover), haze_share(distance_m))
    return pack(added(dimmed(hazy, in_reach), dimmed(unpack(backdrop), 1.0 - cover * in_reach)))


@entry
def finish(
    number: int,
    strips: int,
    line: Colours,
    stages: Array[Stage],
    sceneries: Array[Scenery],
    canvas: Canvas,
    clouds: Colours,
) -> int:
    """`line` is working space for one row of the backdrop."""
    stage, scenery, lens, waves = stages[0], sceneries[0], local(stages[0].lens), local(stages[0].waves)
    strip = strip_of(lens, number, strips)
    for row in range(lens.height):
        for column in range(strip.left // 2, strip.right // 2 + 1, LANES):
            store(line, column, _backdrop(stage, lens, waves, scenery, canvas, clouds, row, column))
        for column in range(strip.left, strip.right, LANES):
            left, right = stretch(load(line, column // 2))
            pixels = _compose(stage, lens, REACH * scenery.cube_m, canvas, average(left, right), row, column)
            store(canvas.pixels, row * lens.width + column, pixels)
    return 0


@entry
def draw_marks(number: int, strips: int, stages: Array[Stage], canvas: Canvas) -> int:
    stage, lens = stages[0], local(stages[0].lens)
    strip = strip_of(lens, number, strips)
    for index in range(stage.stroke_count):
        draw_stroke(canvas, lens, strip, stage.strokes[index])
    for index in range(stage.puff_count):
        draw_puff(canvas, lens, strip, stage.puffs[index])
    return 0
