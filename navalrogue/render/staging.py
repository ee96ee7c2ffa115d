"""The first pass of a frame, on one thread: places the lens, and lists what it sees."""

import math

from navalrogue.kernels.bits import has, members
from navalrogue.kernels.jit import entry, fast_kernel
from navalrogue.kernels.records import Array
from navalrogue.kernels.vectors import scaled
from navalrogue.render.camera import Camera
from navalrogue.render.canvas import Lens
from navalrogue.render.effects import add_aim, add_events, add_shot
from navalrogue.render.fleet import add_ships
from navalrogue.render.ground import relief, steepened
from navalrogue.render.mesh import Models
from navalrogue.render.props import add_boundary, add_crate, add_ports, add_trees, add_wind
from navalrogue.render.scenery import Scenery, bake_view
from navalrogue.render.sea import raise_waves
from navalrogue.render.sky import take_bearings
from navalrogue.render.stage import Stage
from navalrogue.render.tracks import follow
from navalrogue.state import NOBODY, TICK_S, Cell, Outcome, World

_TREETOPS_M = 11.0
_DECK_M = 8.0


@fast_kernel
def _clear_height_m(world: World, cells: Array[Cell], camera: Camera, subject_m: complex) -> float:
    """The least height from which the hills on the way do not hide the subject."""
    height_m = camera.height_m
    for step in range(-1, 8):
        share = step / 10
        layers, _ = relief(world, cells, camera.position_m + scaled(subject_m - camera.position_m, share))
        ground_m = steepened(layers) * world.rules.terrain.layer_m + _TREETOPS_M * (1 - share)
        height_m = max(height_m, (ground_m - _DECK_M * share) / (1 - share))
    return height_m


@fast_kernel
def _place_lens(lens: Lens, world: World, cells: Array[Cell], camera: Camera) -> None:
    """A camera that must rise over a hill widens and shifts its view, to keep its subject on the same row."""
    lens.position_m, lens.facing = camera.position_m, camera.facing
    lens.subject_m = camera.position_m + camera.facing * camera.subject_m
    lens.height_m, focal = _clear_height_m(world, cells, camera, lens.subject_m), camera.zoom * lens.height
    lens.focal = focal * math.sqrt(camera.height_m / lens.height_m)
    sinking = (lens.height_m * lens.focal - camera.height_m * focal) / camera.subject_m.real
    lens.horizon = camera.horizon * lens.height - sinking


@entry
def bake(
    stages: Array[Stage], sceneries: Array[Scenery], worlds: Array[World], cells: Array[Cell], camera: Camera
) -> None:
    _place_lens(stages[0].lens, worlds[0], cells, camera)
    bake_view(worlds[0], cells, sceneries[0], stages[0].lens)


@entry
def set_stage(
    stages: Array[Stage],
    sceneries: Array[Scenery],
    worlds: Array[World],
    models: Models,
    offset_s: float,
    followed: int,
) -> None:
    """An expedition's ships, crates and shot are left to `set_expedition`, which knows what has been sighted."""
    stage, scenery, world = stages[0], sceneries[0], worlds[0]
    stage.lens.time_s, stage.lens.sunshine = world.tick * TICK_S + offset_s, 1.0
    stage.actor_count = stage.puff_count = stage.stroke_count = stage.streak_count = 0
    take_bearings(stage.bearings, stage.lens, 1)
    take_bearings(stage.backdrop_bearings, stage.lens, 2)
    raise_waves(stage.waves, stage.lens, world.wind_mps)
    for index in range(world.rules.ship_count):
        follow(stage.tracks[index], world, index, offset_s, stage.lens.time_s)
    if not world.rules.extended:
        add_ships(stage, world, models)
    if followed != NOBODY and has(world.afloat, followed) and world.outcome == Outcome.NONE:
        add_aim(stage, world, followed, offset_s)
    add_ports(stage, world, scenery)
    if not world.rules.extended:
        for index in members(world.floating):
            add_crate(stage, world, index, 1.0)
        add_shot(stage, world, offset_s)
        add_events(stage, world)
    add_wind(stage, world)
    add_boundary(stage, world)
    add_trees(stage, scenery)
