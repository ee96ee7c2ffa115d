"""Draws the land: one ray for each column of pixels walks the cubes from near to far.

Faces share their end pixels by exact coverage, so terraces that are thinner than a pixel do not shimmer.
"""

import math
from typing import NamedTuple

from navalrogue.kernels.jit import fast_kernel
from navalrogue.kernels.vectors import clamp, length, scaled
from navalrogue.render.canvas import NEAR_M, Canvas, Lens, row_start
from navalrogue.render.colour import OPAQUE, SUN, faded, lit, mixed
from navalrogue.render.ground import ROCK, chance
from navalrogue.render.scenery import BLOCK, REACH, TILE, WINDOW, Column, Scenery, wrapped

_NUDGE_M = 1e-4  # carries a ray over the boundary that it has reached
_MIRROR_M = 700.0  # land farther off has no reflection
_EARTH = 0x9A7B58


class Wall(NamedTuple):
    """Where a ray meets the side of a column."""

    distance_m: float
    sunlight: float
    along: float  # from one upright edge to the other, 0 to 1
    seed: int


@fast_kernel
def _fill(
    canvas: Canvas,
    lens: Lens,
    pixel_column: int,
    rows: tuple[float, float],
    colour: int,
    dimming: float,
    nearness: tuple[float, float],
) -> None:
    """Between two rows, losing `dimming` of its light with each row down."""
    top, bottom = int(256 * max(rows[0], 0.0)), int(256 * rows[1])
    if top >= bottom:
        return
    first, step = top >> 8, (nearness[1] - nearness[0]) / max(rows[1] - rows[0], 1.0)
    index = row_start(lens.stride, first) + pixel_column
    light, loss = int(65536 * (1 - dimming * max(first - rows[0], 0.0))), int(65536 * dimming)
    near = nearness[0] + step * max(first - rows[0], 0.0)
    for row in range(first, (bottom + 255) >> 8):
        shade, cover = faded(colour, light >> 8) | OPAQUE, min(bottom, (row + 1) << 8) - max(top, row << 8)
        canvas.solids[index] = shade if cover == 256 else canvas.solids[index] + faded(shade, cover)
        canvas.nearness[index] = near
        index, light, near = index + lens.stride, light - loss, near + step


@fast_kernel
def _draw_wall(
    canvas: Canvas, lens: Lens, scenery: Scenery, pixel_column: int, column: Column, wall: Wall, bottom: float
) -> None:
    """Cube by cube from the top. Detail fades out as it nears the size of a pixel."""
    scale, nearness = lens.focal / wall.distance_m, 1 / wall.distance_m
    cube_rows = scenery.layer_m * scale
    detail = clamp(0.16 * cube_rows - 0.25, 0.0, 1.0)
    bevel = 1 - 0.1 * detail * max(1 - 7 * min(wall.along, 1 - wall.along), 0.0)
    facing = 0.45 + (wall.sunlight - 0.45) * (0.4 + 0.6 * detail)
    top = lens.horizon + (lens.height_m - column.height_m) * scale
    up_m = float(column.height_m)
    colour = int(column.colour)
    while top < bottom:
        sunlight = facing * clamp(0.75 + 0.3 * (up_m - column.shadow_m), 0.2, 1.0)
        speckle = chance(wall.seed, int(up_m), 0)
        shade = lit(colour, sunlight, bevel * (0.92 + detail * (0.05 + 0.12 * speckle)))
        rows = top, min(top + cube_rows, bottom)
        _fill(canvas, lens, pixel_column, rows, shade, 0.26 * detail / cube_rows, (nearness, nearness))
        top, up_m = top + cube_rows, up_m - scenery.layer_m
        colour = mixed(column.colour, ROCK if speckle > 0.5 else _EARTH, 0.7)


@fast_kernel
def _reflect_wall(canvas: Canvas, lens: Lens, pixel_column: int, column: Column, wall: Wall, foot_m: float) -> None:
    scale, colour = lens.focal / wall.distance_m, lit(column.colour, wall.sunlight, 0.9)
    first = max(int(0.5 * (lens.horizon + (lens.height_m + foot_m) * scale)), 0)
    end = int(0.5 * min(lens.horizon + (lens.height_m + column.height_m) * scale + 1, lens.height + 1.0))
    for row in range(first, end):
        index = row_start(lens.stride // 2, row) + pixel_column // 2
        if canvas.mirror_nearness[index] == 0:
            canvas.mirror[index], canvas.mirror_nearness[index] = colour, 1 / wall.distance_m


@fast_kernel
def _exit_m(start: float, per_cube_m: float, cube: int, size: int) -> float:
    """How far ahead a ray leaves the run of `size` cubes that holds `cube`, along one axis."""
    return ((cube & -size) + (size if per_cube_m > 0 else 0) - start) * per_cube_m


@fast_kernel
def _wall(ray: complex, place: complex, distance_m: float, eastwards: bool) -> Wall:
    x, y = math.floor(place.real), math.floor(place.imag)
    if eastwards:
        sunward, along = -SUN.real if ray.real > 0 else SUN.real, place.imag - y
    else:
        sunward, along = -SUN.imag if ray.imag > 0 else SUN.imag, place.real - x
    return Wall(distance_m, 0.5 + 0.4 * sunward, along, wrapped(x, y, WINDOW))


@fast_kernel
def draw_land(canvas: Canvas, lens: Lens, scenery: Scenery, pixel_column: int) -> None:
    start = scaled(lens.position_m, 1 / scenery.cube_m)
    ray = scaled(lens.facing * complex(1.0, (lens.centre - pixel_column - 0.5) / lens.focal), 1 / scenery.cube_m)
    east_m = 1 / ray.real if abs(ray.real) > 1e-9 else 1e9
    north_m = 1 / ray.imag if abs(ray.imag) > 1e-9 else 1e9
    limit_m, block_m = REACH / length(ray), 1.5 * BLOCK / length(ray)
    near_m, skyline, last_m, eastwards = NEAR_M, float(lens.height), 0.0, False
    while near_m < limit_m and skyline > 0:
        place = start + scaled(ray, near_m)
        x, y = math.floor(place.real), math.floor(place.imag)
        peak_m, below = scenery.peaks_m[wrapped(x // BLOCK, y // BLOCK, WINDOW // BLOCK)], skyline - lens.horizon
        hidden = peak_m == 0 or (lens.height_m - peak_m) * lens.focal >= below * (
            near_m + block_m if below > 0 else near_m
        )
        size = (
            1
            if not hidden
            else BLOCK
            if scenery.tiles[wrapped(x // TILE, y // TILE, WINDOW // TILE)].peak_m
            else TILE
        )
        east_exit_m, north_exit_m = _exit_m(start.real, east_m, x, size), _exit_m(start.imag, north_m, y, size)
        far_m = max(min(east_exit_m, north_exit_m), near_m) + _NUDGE_M
        column = scenery.columns[wrapped(x, y, WINDOW)]
        height_m = 0.0 if hidden else float(column.height_m)
        if height_m > 0:
            drop = (lens.height_m - height_m) * lens.focal
            near_row, far_row = lens.horizon + drop / near_m, lens.horizon + drop / far_m
            if height_m > last_m:
                wall = _wall(ray, place, near_m, eastwards)
                if near_row < skyline:
                    foot = min(skyline, lens.horizon + lens.height_m * lens.focal / near_m)
                    _draw_wall(canvas, lens, scenery, pixel_column, column, wall, foot)
                    skyline = near_row
                if pixel_column % 2 == 0 and near_m < _MIRROR_M:
                    _reflect_wall(canvas, lens, pixel_column, column, wall, last_m)
            if far_row < min(skyline, near_row):
                rows = far_row, min(skyline, near_row)
                nearness = 1 / far_m, (rows[1] - lens.horizon) / drop
                _fill(canvas, lens, pixel_column, rows, column.top, 0.0, nearness)
                skyline = far_row
        near_m, last_m, eastwards = far_m, height_m, east_exit_m < north_exit_m
