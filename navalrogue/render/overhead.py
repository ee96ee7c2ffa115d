"""The "map" observation: the sea from above, with the player's ship in the middle and its bow up."""

import numpy as np
from numpy.typing import NDArray

from navalrogue.kernels.bits import members
from navalrogue.kernels.jit import entry, expedition_kernel, fast_kernel
from navalrogue.kernels.records import Array
from navalrogue.kernels.vectors import direction, length, relative, scaled
from navalrogue.render.canvas import Canvas, Lens, Numbers, row_start
from navalrogue.render.colour import average
from navalrogue.render.expedition.thumbnails import (
    BEARING_SCALES_M,
    BEARINGS,
    ERRAND,
    NEXT_KEY,
    WAY_TO_KEY,
    light_lamps,
    stain_ground,
)
from navalrogue.render.fleet import livery_of
from navalrogue.render.lanes import LANES, centres, load, store, where
from navalrogue.render.thumbnails import (
    CENTRE,
    CRATE_COLOUR,
    PIXEL_M,
    POINTER_SCALES_M,
    POINTERS,
    PORT_COLOUR,
    SCENE_ROWS,
    SIZE,
    WIND,
    Sitting,
    bearing_at,
    develop,
    draw_dot,
    sound,
)
from navalrogue.rules.gunnery import arc, range_m
from navalrogue.rules.sailing import port_sign
from navalrogue.senses.features import FEATURE_INDEX
from navalrogue.senses.sightings import is_in_range
from navalrogue.state import PLAYER, Ship, Side, World
from navalrogue.world.tiles import Bytes

_RIM = SCENE_ROWS / 2 - 1.5
_HULLS = (0xFFFFFF, 0xFF2818, 0xC050FF, 0x700018)  # by livery
_BOW, _SHOT, _AIM, _WIND = 0xFFC0A0, 0x000000, 0x80FF80, 0x80FFFF
_NUDGE = 0.01 + 0.01j  # the player's bow lies on a pixel's corner, where rounding would make it flicker
_WAY_TO_PORT = FEATURE_INDEX["ports.0.known"]


@fast_kernel
def _from_centre(offset: complex) -> complex:
    """The place on the picture that is so many pixels ahead and to port."""
    return CENTRE + _NUDGE - complex(offset.imag, offset.real)


@fast_kernel
def _place(ship: Ship, point_m: complex) -> complex:
    return _from_centre(scaled(relative(point_m - ship.position_m, ship.heading), 1 / PIXEL_M))


@fast_kernel
def _draw_ground(canvas: Canvas, lens: Lens, world: World, shore: Bytes) -> None:
    ship = world.ships[PLAYER]
    middle, ahead = scaled(ship.position_m, world.cells_per_m), scaled(ship.heading, PIXEL_M * world.cells_per_m)
    for row in range(SCENE_ROWS):
        abeam = middle + scaled(ahead, CENTRE.imag - row - 0.5)
        for column in range(0, SIZE, LANES):
            to_port = (CENTRE.real - column) - centres()
            colour, _ = sound(world, shore, abeam.real - to_port * ahead.imag, abeam.imag + to_port * ahead.real)
            store(canvas.solids, row_start(lens.stride, row) + column, colour)


@fast_kernel
def _draw_zone(canvas: Canvas, lens: Lens, centre: complex, radius: float) -> None:
    for row in range(max(int(centre.imag - radius), 0), min(int(centre.imag + radius) + 1, SCENE_ROWS)):
        for column in range(0, SIZE, LANES):
            index = row_start(lens.stride, row) + column
            across = centres() + (column - centre.real)
            down = row + 0.5 - centre.imag
            under = load(canvas.solids, index)
            inside = across * across < radius * radius - down * down
            store(canvas.solids, index, where(inside, average(under, PORT_COLOUR), under))


@fast_kernel
def _draw_rim(
    canvas: Canvas, lens: Lens, features: Numbers, pointers: NDArray[np.int64], scales_m: NDArray[np.float64]
) -> None:
    """A dot for whatever lies beyond it."""
    for pointer in range(len(pointers)):
        if features[pointers[pointer, 0] + 3] * scales_m[pointer] > _RIM * PIXEL_M:
            rim = scaled(bearing_at(features, pointers[pointer, 0] + 1), _RIM)
            draw_dot(canvas, lens, _from_centre(rim), 3, pointers[pointer, 1])


@fast_kernel
def _draw_way(canvas: Canvas, lens: Lens, features: Numbers, way: int, colour: int) -> None:
    for step in range(2, 9 if features[way] else 0):
        draw_dot(canvas, lens, _from_centre(scaled(bearing_at(features, way + 1), 3.0 * step)), 2, colour)


@expedition_kernel
def _draw_expedition(world: World, canvas: Canvas, lens: Lens, features: Numbers) -> None:
    if not world.rules.extended:
        return
    _draw_rim(canvas, lens, features, BEARINGS, BEARING_SCALES_M)
    _draw_way(canvas, lens, features, NEXT_KEY, WAY_TO_KEY)
    charter = world.expedition.kits[PLAYER].charter
    if charter.gold:
        draw_dot(canvas, lens, _place(world.ships[PLAYER], charter.goal_m), 3, ERRAND)


@fast_kernel
def _draw_pointers(canvas: Canvas, lens: Lens, features: Numbers) -> None:
    """The rim, a line along the way to port, and one down the wind."""
    _draw_rim(canvas, lens, features, POINTERS, POINTER_SCALES_M)
    _draw_way(canvas, lens, features, _WAY_TO_PORT, PORT_COLOUR)
    wind = bearing_at(features, WIND)
    for step in range(4, 4 + int(8 * length(wind))):
        draw_dot(canvas, lens, _from_centre(scaled(direction(wind), step)), 1, _WIND)


@fast_kernel
def _draw_ship(canvas: Canvas, lens: Lens, world: World, ship: Ship) -> None:
    """It is drawn larger than life, so that its heading can be read."""
    player = world.ships[PLAYER]
    half_m = scaled(ship.heading, max(world.rules.sailing.hull_length_m / 2, 2 * PIXEL_M))
    for step in range(-2, 3):
        draw_dot(
            canvas, lens, _place(player, ship.position_m + scaled(half_m, step / 2)), 2, _HULLS[livery_of(ship)]
        )
    draw_dot(canvas, lens, _place(player, ship.position_m + scaled(half_m, 1.5)), 1, _BOW)


@fast_kernel
def _draw_sighted(canvas: Canvas, lens: Lens, world: World) -> None:
    ship = world.ships[PLAYER]
    for index in members(ship.lookout.crates & world.floating):
        draw_dot(canvas, lens, _place(ship, world.crates[index].position_m), 2, CRATE_COLOUR)
    for index in members((ship.lookout.ships | 1 << PLAYER) & world.afloat):
        _draw_ship(canvas, lens, world, world.ships[index])
    if ship.gun_side != Side.NONE:
        reach = port_sign(ship.gun_side) * range_m(world, ship, arc(world, ship)) / PIXEL_M
        for along in range(-2, 3):
            draw_dot(canvas, lens, _from_centre(complex(along, reach)), 1, _AIM)
    for index in range(world.ball_count):
        if is_in_range(world, ship, world.balls[index].position_m):
            draw_dot(canvas, lens, _place(ship, world.balls[index].position_m), 1, _SHOT)


@entry
def draw_maps(first: int, end: int, lenses: Array[Lens], canvas: Canvas, sitting: Sitting) -> int:
    lens = lenses[0]
    for place in range(first, end):
        index = sitting.chosen[place]
        world, features = sitting.worlds[index], sitting.features[index]
        _draw_ground(canvas, lens, world, sitting.shores[index])
        lens.position_m, lens.facing = world.ships[PLAYER].position_m, world.ships[PLAYER].heading
        stain_ground(world, canvas, lens, True)
        for port in members(world.ships[PLAYER].lookout.ports):
            _draw_zone(
                canvas,
                lens,
                _place(world.ships[PLAYER], world.ports[port].berth_m),
                world.rules.ports.zone_m / PIXEL_M,
            )
        _draw_expedition(world, canvas, lens, features)
        _draw_pointers(canvas, lens, features)
        _draw_sighted(canvas, lens, world)
        light_lamps(world, canvas, lens, features)
        develop(canvas, lens, features, sitting.images[place])
    return 0
