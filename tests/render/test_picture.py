"""What the full picture shows, in small scenes."""

import numpy as np
import pytest

from navalrogue import NavalRogueError
from navalrogue.batch.arrays import copy_of
from navalrogue.kernels.records import zeros
from navalrogue.render import DRAWN_FIELDS, Camera, Renderer, chart_picture, chase, orbit, ship_pose, to_rgb
from navalrogue.state import NOBODY, TICK_S, Cell, EventKind, Side, World
from navalrogue_envs.options import check_start
from navalrogue_envs.simulation import Simulation
from scenes import CENTRE, Scene

SIZE = 480, 270


def picture(scene, camera=None, size=SIZE, threads=1, **keywords):
    world = scene.batch.worlds
    pixels = Renderer(*size, threads).draw(world, scene.batch.cells[0], camera or chase(world), **keywords)
    return to_rgb(pixels).astype(int)


def changed(before, after):
    return np.abs(after - before).max(axis=2) > 24


def reds(image):
    return (image[..., 0] > 120) & (image[..., 0] > 1.6 * image[..., 1]) & (image[..., 0] > 1.6 * image[..., 2])


@pytest.fixture(scope="module")
def fight():
    """A boss fight among islands and ports, with shot in the air and the player's guns held."""
    simulation = Simulation("BossFleet", captain="admiral", frame_skip=1, config={"ports": {"count": 2}})
    observations, world = simulation.new_observations(), simulation.batch.worlds
    simulation.reset(check_start(0, {"level": 100_003}, 1), observations)
    while not (world["ball_count"][0] and world["event_count"][0] > 40 and world["ships"]["gun_side"][0, 0]):
        assert not simulation.play(observations)
    return simulation


@pytest.mark.parametrize("size", [SIZE, (333, 77), (1, 1), (17, 400)])
def test_threads_draw_the_same_picture_at_any_size(fight, size):
    alone = picture(fight, size=size)
    assert alone.shape == (size[1], size[0], 3)
    assert (picture(fight, size=size, threads=3) == alone).all()


def test_the_drawn_fields_and_the_heights_are_all_that_is_read(fight):
    world, cells = zeros(World, 1), zeros(Cell, fight.batch.cells[0].shape)
    cells["cubes"] = fight.batch.cells[0]["cubes"]
    for path in DRAWN_FIELDS:
        source, target = fight.batch.worlds, world
        for name in path.split("."):
            source, target = source[name], target[name]
        target[...] = source
    for swing in (-1, 0, 1):
        rebuilt = Renderer(*SIZE).draw(world, cells, chase(world, 0, -0.02, swing), -0.02)
        assert (to_rgb(rebuilt) == picture(fight, chase(fight.batch.worlds, 0, -0.02, swing), offset_s=-0.02)).all()


def test_a_used_renderer_draws_another_level_as_a_new_one_does(fight):
    scene, renderer = Scene(land=[(700, 500, 800, 800)]), Renderer(*SIZE)
    renderer.draw(fight.batch.worlds, fight.batch.cells[0], chase(fight.batch.worlds))
    pixels = renderer.draw(scene.batch.worlds, scene.batch.cells[0], chase(scene.batch.worlds))
    assert (to_rgb(pixels) == picture(scene)).all()


def test_scenery_is_right_after_its_window_has_wrapped_round():
    simulation = Simulation("Voyage", config={"world": {"size_cells": 1024}})
    simulation.reset(check_start(0, {"level": 100_000}, 1), simulation.new_observations())
    world, cells, renderer = simulation.batch.worlds, simulation.batch.cells[0], Renderer(*SIZE)
    for east_m in (3000, 5000, 6413):
        pixels = renderer.draw(world, cells, camera := Camera(east_m + 5000j, 60.0, 1j))
    assert (to_rgb(pixels) == picture(simulation, camera)).all()


def test_colours_are_split_into_red_green_and_blue():
    pixels = np.arange(0xFF102030, 0xFF102030 + 42, dtype=np.uint32).reshape(2, 21)[:, ::-2]
    assert to_rgb(pixels).tolist() == [[[0x10, 0x20, int(pixel) & 255] for pixel in row] for row in pixels]


def test_a_point_projects_where_the_lens_puts_it():
    scene, renderer = Scene(), Renderer(400, 200)
    renderer.draw(scene.batch.worlds, scene.batch.cells[0], Camera(CENTRE, 30.0, 1j, horizon=0.25, zoom=1.0))
    assert renderer.project(CENTRE + 10 + 100j, 5.0) == pytest.approx((200 + 20, 50 + 50, 100))
    assert renderer.project(CENTRE - 10j, 0.0) is None


def test_a_ship_is_drawn_between_its_last_two_places():
    scene = Scene().order(0, rudder=Side.PORT).run(5)
    before = complex(scene.player.position_m), complex(scene.player.heading)
    scene.run()
    assert ship_pose(scene.batch.worlds, 0, -TICK_S) == pytest.approx(before)
    assert ship_pose(scene.batch.worlds, 0, 3.0) == (scene.player.position_m, scene.player.heading)


@pytest.mark.parametrize("ahead_m", [50, 100, 200, 350])
def test_full_sails_do_not_hide_a_ship_dead_ahead(ahead_m):
    def showing(own_place_m):
        scene = Scene(wind=6)
        camera = chase(scene.batch.worlds)
        scene.place(0, own_place_m, sail=1.0)
        before = picture(scene, camera, (960, 540))
        scene.place(1, CENTRE + ahead_m, sail=1.0)
        return changed(before, picture(scene, camera, (960, 540))).sum()

    assert showing(CENTRE) > 0.7 * showing(CENTRE - 300) > 0


def test_a_ship_far_beyond_sight_is_not_drawn():
    scene = Scene(config={"sailing": {"sight_m": 200}})
    empty = picture(scene)
    scene.place(1, CENTRE + 280, sail=1.0)
    assert (picture(scene) == empty).all()
    scene.place(1, CENTRE + 190, sail=1.0)
    assert changed(empty, picture(scene)).sum() > 100


def test_the_near_plane_cuts_a_ship_rather_than_dropping_it():
    """From the foot of the mainmast, the planks of the deck run from behind the camera."""
    image = picture(Scene(), Camera(CENTRE - 1 + 1.5j, 4.6, 1 + 0j, horizon=0.2, zoom=0.5))
    foreground = image[110:125, 220:260]
    assert (foreground[..., 0] > foreground[..., 2]).mean() > 0.9


def test_the_camera_rises_over_a_hill_and_keeps_the_ship_on_its_row():
    def row_and_timber(land):
        scene, renderer = Scene(land=land), Renderer(*SIZE)
        image = to_rgb(renderer.draw(scene.batch.worlds, scene.batch.cells[0], chase(scene.batch.worlds)))
        _, row, _ = renderer.project(CENTRE, 0.0)
        deck_column, deck_row, _ = renderer.project(CENTRE - 8, 6.2)
        return row, image[int(deck_row), int(deck_column)].astype(int)

    (open_row, _), (row, (red, green, blue)) = row_and_timber([]), row_and_timber([(500, 500, 600, 800)])
    assert row == pytest.approx(open_row) and red > green > blue


def test_the_landing_zone_is_where_the_volley_falls():
    scene = Scene().order(0, guns=Side.PORT).run(seconds=0.5)
    camera, renderer = Camera(CENTRE - 40j, 120.0, 1j, horizon=-0.2), Renderer(*SIZE)
    aimed = to_rgb(renderer.draw(scene.batch.worlds, scene.batch.cells[0], camera)).astype(int)
    rows, columns = changed(picture(scene, camera, followed=NOBODY), aimed).nonzero()
    scene.order(0, guns=Side.NONE).run(seconds=3)
    column, row, _ = renderer.project(np.mean([event.position_m for event in scene.events(EventKind.SPLASH)]), 0.0)
    ring = abs(rows - row) < 2
    assert columns[ring].min() < column - 8 and column + 8 < columns[ring].max() < column + 40


def test_a_sunk_ship_goes_down_while_the_clock_runs_on():
    scene = Scene()
    scene.place(1, CENTRE + 80, sail=1.0, hit_tick=0)
    scene.sink(1).run()
    camera = Camera(CENTRE + 20, 20.0, 1 + 0j)
    sails = [reds(picture(scene, camera, offset_s=later_s)).sum() for later_s in (1.0, 4.0, 9.0)]
    assert sails[0] > sails[1] > 100 > sails[2]


def test_distant_land_does_not_shimmer():
    """As the camera creeps, a pixel that shimmers goes to and fro; one that is filtered changes steadily."""
    simulation = Simulation("Voyage")
    simulation.reset(check_start(0, {"level": 100_001}, 1), simulation.new_observations())
    world, cells, renderer = simulation.batch.worlds, simulation.batch.cells[0], Renderer(640, 360)
    frames = [
        to_rgb(renderer.draw(world, cells, Camera(1280 + (200 + 0.2 * step) * 1j, 31.0, 1j), step / 60)).astype(int)
        for step in range(8)
    ]
    far_row = int(renderer.project(1280 + 450j, 0.0)[1])
    steps = np.diff(frames, axis=0)[:, 80:far_row, :, 1]
    assert (frames[0][..., 1] > frames[0][..., 2]).mean() > 0.01
    assert (steps[1:] * steps[:-1] < -(16**2)).mean() < 1e-3


def test_the_chart_picture_has_north_up():
    scene = Scene(land=[(0, 1000, 300, 1280)])
    image = to_rgb(chart_picture(scene.batch.worlds, scene.batch.cells[0])).astype(int)
    land = image[..., 2] < image[..., 1] + 15
    assert image.shape == (128, 128, 3) and land[:28, :30].all() and land.sum() == 28 * 30


@pytest.mark.parametrize(
    "config",
    [
        {"world": {"cell_m": 40.0, "size_cells": 64, "layer_m": 20.0}, "sailing": {"hull_length_m": 80.0}},
        {"world": {"cell_m": 5.0, "layer_m": 0.5}, "sailing": {"hull_length_m": 4.0, "hull_beam_m": 2.0}},
        {"wind": {"min_mps": 0.0, "max_mps": 0.0}},
    ],
)
def test_the_ship_shows_under_extreme_settings(config):
    simulation = Simulation("Duel", config=config)
    simulation.reset(check_start(0, {"level": 100_000}, 1), simulation.new_observations())
    camera = chase(simulation.batch.worlds)
    afloat = picture(simulation, camera)
    simulation.batch.worlds["afloat"] = 0
    assert 0.01 < changed(afloat, picture(simulation, camera)).mean() < 0.2


def test_a_record_that_overruns_its_pools_is_refused(fight):
    world = copy_of(fight.batch.worlds)
    world["ball_count"] = 10**6
    with pytest.raises(NavalRogueError, match="ball_count"):
        Renderer(8, 8).draw(world, fight.batch.cells[0], chase(world))


@pytest.mark.parametrize(
    ("draw", "complaint"),
    [
        (lambda world, cells: Renderer(0, 10), "width"),
        (lambda world, cells: Renderer(10, 100_000), "height"),
        (lambda world, cells: Renderer(8, 8).draw(world, cells[:64], chase(world)), "cells"),
        (lambda world, cells: Renderer(8, 8).draw(world, cells, orbit(complex("nan"), 0.0)), "camera"),
        (lambda world, cells: Renderer(8, 8).draw(world, cells, chase(world), float("inf")), "offset_s"),
        (lambda world, cells: Renderer(8, 8).draw(world, cells, chase(world), followed=32), "followed"),
    ],
)
def test_bad_input_is_named(fight, draw, complaint):
    with pytest.raises(NavalRogueError, match=complaint):
        draw(fight.batch.worlds, fight.batch.cells[0])
