"""The last pass, strip by strip: smooths the solids, lays them over the sea and the sky, and adds soft marks."""

from navalrogue.kernels.jit import entry, fast_kernel
from navalrogue.kernels.records import Array
from navalrogue.render.canvas import Canvas, Colours, Lens, row_start, strip_of
from navalrogue.render.colour import added, average, blend, dimmed, opacity, pack, unpack
from navalrogue.render.lanes import LANES, Floats, Ints, anywhere, load, most, store, to_floats, unit, where
from navalrogue.render.marks import draw_puff, draw_stroke
from navalrogue.render.scenery import REACH, Scenery
from navalrogue.render.sea import sea_colour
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
def _compose(stage: Stage, scenery: Scenery, canvas: Canvas, clouds: Colours, row: int, column: int) -> Ints:
    lens, index = stage.lens, row_start(stage.lens.stride, row) + column
    solids = _smoothed(canvas, lens, index)
    colour, cover = unpack(solids), opacity(solids)
    if anywhere(solids != 0):
        distance_m = load(stage.bearings.slant, column) / _nearest_around(canvas, lens, index)
        in_reach = unit((REACH * scenery.cube_m - distance_m) * 0.004)
        colour = blend(colour, dimmed(haze_colour(stage.bearings, column), cover), haze_share(distance_m))
        colour, cover = dimmed(colour, in_reach), cover * in_reach
    if not anywhere(cover < 0.97):
        return pack(colour)
    if row + 0.5 < lens.horizon:
        behind = sky_colour(lens, stage.bearings, clouds, row, column)
    else:
        behind = sea_colour(canvas, lens, stage.bearings, stage.waves, scenery, row, column)
    return pack(added(colour, dimmed(behind, 1.0 - cover)))


@entry
def finish(
    first: int,
    step: int,
    strips: int,
    stages: Array[Stage],
    sceneries: Array[Scenery],
    canvas: Canvas,
    clouds: Colours,
) -> int:
    stage, lens = stages[0], stages[0].lens
    for number in range(first, strips, step):
        strip = strip_of(lens, number, strips)
        for row in range(lens.height):
            for column in range(strip.left, strip.right, LANES):
                store(
                    canvas.pixels,
                    row * lens.width + column,
                    _compose(stage, sceneries[0], canvas, clouds, row, column),
                )
        for index in range(stage.stroke_count):
            draw_stroke(canvas, lens, strip, stage.strokes[index])
        for index in range(stage.puff_count):
            draw_puff(canvas, lens, strip, stage.puffs[index])
    return 0
