"""The "view" observation: the chase view in outline. It bakes nothing, so a new level costs it nothing."""

import math

import numpy as np
from numpy.typing import NDArray

from navalrogue.kernels.bits import members
from navalrogue.kernels.jit import entry, expedition_kernel, fast_kernel
from navalrogue.kernels.records import Array
from navalrogue.kernels.vectors import from_angle, length, scaled
from navalrogue.render.actors import Actor, draw_actor, pose
from navalrogue.render.canvas import (
    NEAR_M,
    Canvas,
    Lens,
    Numbers,
    Strip,
    on_screen,
    row_start,
    sea_nearness,
    seen_from,
)
from navalrogue.render.colour import blend, pack, unpack
from navalrogue.render.expedition.thumbnails import (
    BEARINGS,
    NEXT_KEY,
    SITE_COLOURS,
    WAY_TO_KEY,
    light_lamps,
    stain_ground,
)
from navalrogue.render.fleet import livery_of, trim
from navalrogue.render.ground import DEEP
from navalrogue.render.lanes import LANES, anywhere, centres, least, store, unit, where
from navalrogue.render.mesh import Kind, Models
from navalrogue.render.thumbnails import (
    POINTERS,
    PORT_COLOUR,
    SCENE_ROWS,
    SIZE,
    VIEW_M,
    WIND,
    Sitting,
    bearing_at,
    develop,
    draw_dot,
    sound,
)
from navalrogue.rules.expedition.sites import known_sites
from navalrogue.rules.gunnery import arc, range_m
from navalrogue.rules.sailing import port_sign
from navalrogue.senses.sightings import is_in_range
from navalrogue.state import PLAYER, Side, World
from navalrogue.world.tiles import Bytes

_FOCAL, _HORIZON = 44.0, 15.0
_ASTERN, _ALOFT, _SWING_RAD = 2.4, 1.75, 1.2  # the first two in hull lengths
_STRIDE = 1.05
_HAZE, _ZENITH = (196.0, 222.0, 240.0), (84.0, 156.0, 230.0)
_SHOT, _AIM, _WIND = 0x000000, 0x80FF80, 0xFFFFFF
_ZONE_DOTS = 24


@fast_kernel
def _place_lens(lens: Lens, world: World) -> None:
    ship, length_m = world.ships[PLAYER], world.rules.sailing.hull_length_m
    lens.facing = ship.heading * from_angle(_SWING_RAD * port_sign(ship.gun_side))
    lens.position_m, lens.height_m = ship.position_m - scaled(lens.facing, _ASTERN * length_m), _ALOFT * length_m
    lens.focal, lens.horizon, lens.subject_m = _FOCAL, _HORIZON, ship.position_m


@fast_kernel
def _draw_ground(canvas: Canvas, lens: Lens, world: World, shore: Bytes, column: int) -> None:
    """The rays of all lanes climb the picture together, each striding on until the ground reaches its row.

    Land astern of the ship is drawn flat, so that it hides nothing.
    """
    left = (lens.centre - column - centres()) * (1 / lens.focal)
    start, facing = scaled(lens.position_m, world.cells_per_m), scaled(lens.facing, world.cells_per_m)
    east, north = facing.real - left * facing.imag, facing.imag + left * facing.real
    ahead_m, flat_m = left * 0.0 + 1 / sea_nearness(lens, SCENE_ROWS), seen_from(lens, lens.subject_m).real
    for row in range(SCENE_ROWS - 1, -1, -1):
        slope, sea_m = (row + 0.5 - lens.horizon) / lens.focal, 1 / max(sea_nearness(lens, row), 1 / VIEW_M)
        while True:
            colour, layers = sound(world, shore, start.real + ahead_m * east, start.imag + ahead_m * north)
            ground_m = where(ahead_m > flat_m, layers * world.rules.terrain.layer_m, 0.0)
            short = (ground_m < lens.height_m - slope * ahead_m) & (ahead_m < sea_m - 0.01)
            if not anywhere(short):
                break
            ahead_m = where(short, least(ahead_m * _STRIDE, sea_m), ahead_m)
        colour = where(ahead_m < VIEW_M - 1, colour, DEEP)
        sky = blend(_HAZE, _ZENITH, unit(left * 0.0 - 4 * slope))
        haze = where(ahead_m < VIEW_M - 1, unit(ahead_m * (0.6 / VIEW_M) - 0.15), 1.0 if slope < 0 else 0.55)
        store(canvas.solids, row_start(lens.stride, row) + column, pack(blend(unpack(colour), sky, haze)))
        store(canvas.nearness, row_start(lens.stride, row) + column, 1.0 / ahead_m)


@fast_kernel
def _mark(canvas: Canvas, lens: Lens, position_m: complex, up_m: float, colour: int) -> None:
    seen_m = seen_from(lens, position_m)
    if seen_m.real > NEAR_M:
        draw_dot(canvas, lens, on_screen(lens, seen_m, up_m), 1, colour)


@fast_kernel
def _draw_sighted(canvas: Canvas, lens: Lens, world: World, models: Models, actor: Actor) -> None:
    lookout, strip = world.ships[PLAYER].lookout, Strip(0, SIZE)
    for index in members(lookout.ports):
        port = world.ports[index]
        for dot in range(_ZONE_DOTS):
            rim_m = port.berth_m + scaled(from_angle(math.tau * dot / _ZONE_DOTS), world.rules.ports.zone_m)
            _mark(canvas, lens, rim_m, 0.0, PORT_COLOUR)
        pose(actor, lens, Kind.LIGHTHOUSE.value, port.position_m, 0.0, port.facing)
        actor.scale, actor.reflects = 1.5, False
        draw_actor(canvas, lens, strip, models, actor)
    for index in members(lookout.crates & world.floating):
        pose(actor, lens, Kind.CRATE.value, world.crates[index].position_m, 0.0, 1 + 0j)
        actor.scale, actor.reflects = 2.5, False
        draw_actor(canvas, lens, strip, models, actor)
    for index in members((lookout.ships | 1 << PLAYER) & world.afloat):
        ship = world.ships[index]
        pose(actor, lens, livery_of(ship), ship.position_m, 0.0, ship.heading)
        trim(actor, world, ship, ship.heading)
        actor.reflects = False
        draw_actor(canvas, lens, strip, models, actor)


@fast_kernel
def _draw_gunfire(canvas: Canvas, lens: Lens, world: World) -> None:
    ship = world.ships[PLAYER]
    if ship.gun_side != Side.NONE:
        reach_m = port_sign(ship.gun_side) * range_m(world, ship, arc(world, ship))
        for along in range(-3, 4):
            _mark(canvas, lens, ship.position_m + ship.heading * complex(4.0 * along, reach_m), 0.0, _AIM)
    for index in range(world.ball_count):
        if is_in_range(world, ship, world.balls[index].position_m):
            _mark(canvas, lens, world.balls[index].position_m, world.balls[index].height_m, _SHOT)


@fast_kernel
def _point(canvas: Canvas, lens: Lens, bearing: complex, row: float, colour: int) -> None:
    column = SIZE / 2 - math.atan2(bearing.imag, bearing.real) * (SIZE - 2) / math.tau
    draw_dot(canvas, lens, complex(column, row), 2, colour)


@fast_kernel
def _point_out(canvas: Canvas, lens: Lens, features: Numbers, pointers: NDArray[np.int64], row: float) -> None:
    for pointer in range(len(pointers)):
        if features[pointers[pointer, 0]]:
            bearing = bearing_at(features, pointers[pointer, 0] + 1)
            _point(canvas, lens, bearing, row + 2 * (pointer // 3), pointers[pointer, 1])


@fast_kernel
def _draw_compass(canvas: Canvas, lens: Lens, features: Numbers) -> None:
    """Along the top, with the bow in the middle and the stern at both ends."""
    _point(canvas, lens, bearing_at(features, WIND), 1.0, _WIND)
    _point_out(canvas, lens, features, POINTERS, 3.0)


@expedition_kernel
def _draw_expedition(world: World, canvas: Canvas, lens: Lens, features: Numbers) -> None:
    """Its bearings share the compass. A far site would be less than a pixel of the ground, so each has a mark."""
    if not world.rules.extended:
        return
    _point_out(canvas, lens, features, BEARINGS, 7.0)
    if features[NEXT_KEY]:
        _point(canvas, lens, bearing_at(features, NEXT_KEY + 1), 1.0, WAY_TO_KEY)
    for index in members(known_sites(world, world.ships[PLAYER])):
        site = world.expedition.sites[index]
        if length(site.position_m - lens.position_m) < VIEW_M:
            _mark(canvas, lens, site.position_m, 0.0, SITE_COLOURS[site.kind])


@entry
def draw_views(
    first: int,
    end: int,
    lenses: Array[Lens],
    canvas: Canvas,
    actors: Array[Actor],
    sitting: Sitting,
    models: Models,
) -> int:
    lens = lenses[0]
    for place in range(first, end):
        index = sitting.chosen[place]
        world, features = sitting.worlds[index], sitting.features[index]
        _place_lens(lens, world)
        for column in range(0, SIZE, LANES):
            _draw_ground(canvas, lens, world, sitting.shores[index], column)
        stain_ground(world, canvas, lens, False)
        _draw_sighted(canvas, lens, world, models, actors[0])
        _draw_gunfire(canvas, lens, world)
        light_lamps(world, canvas, lens, features)
        _draw_expedition(world, canvas, lens, features)
        _draw_compass(canvas, lens, features)
        develop(canvas, lens, features, sitting.images[place])
    return 0
