"""Land that certainly hides two points from each other, and goes on doing so as they move a little.

Cover is the centre of a square of four land cells. A line that passes close to it runs over land for longer than a
ray can stride, so the ray need not be traced.
"""

from navalrogue.kernels.hints import apart
from navalrogue.kernels.jit import kernel
from navalrogue.kernels.vectors import direction, relative, scaled, squared
from navalrogue.state import Chart, World
from navalrogue.world.chart import cell_at, sounding
from navalrogue.world.tiles import FARTHEST_SQUARED

_CLOSE_CELLS = 0.75  # then 1.3 cells of the line lie within the square, and a ray strides 1.12 at most into land
_TRIES = 4


@kernel
def is_covered(world: World, cover_m: complex, start_m: complex, end_m: complex) -> bool:
    """For two points at sea. Zero is no cover."""
    line_m, close_m = end_m - start_m, _CLOSE_CELLS * world.rules.terrain.cell_m
    place = relative(cover_m - start_m, line_m)  # in metres, times the line's length
    is_between = (place.real > 0) & (place.real < squared(line_m))
    return is_between & (place.imag * place.imag < close_m * close_m * squared(line_m)) & (cover_m != 0)


@kernel
@apart
def find_cover_m(world: World, chart: Chart, start_m: complex, end_m: complex, view_m: float) -> complex:
    """Just beyond where a ray from `start_m` met land; zero if the land is too thin there."""
    cell_m, course = world.rules.terrain.cell_m, direction(end_m - start_m)
    for cells in range(1, _TRIES + 1):
        row, column = cell_at(
            world, start_m + scaled(course, view_m + cells * cell_m) - complex(cell_m, cell_m) * 0.5
        )
        if max(row, column) + 1 == world.rules.terrain.size_cells:
            break
        south = min(sounding(chart, row, column), sounding(chart, row, column + 1))
        if min(south, sounding(chart, row + 1, column), sounding(chart, row + 1, column + 1)) > FARTHEST_SQUARED:
            return scaled(complex(column + 1, row + 1), cell_m)
    return 0j
