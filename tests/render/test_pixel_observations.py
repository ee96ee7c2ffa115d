"""The "map" and "view" observations."""

import os
import subprocess
import sys

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AutoresetMode

from navalrogue.state import Side
from navalrogue_envs import make_sb3
from scenes import CENTRE, Scene

NAVIGATE = "NavalRogue/Navigate-v0"
RED, YELLOW = (255, 40, 24), (255, 224, 32)

both = pytest.mark.parametrize("observation", ["map", "view"])


def image_of(scene):
    return scene.run(20).simulation.present(scene.observations)[0]


def middle_of(image, colour):
    """Its row and column, among the rows above the gauges."""
    return np.argwhere((image[:58] == colour).all(axis=2)).mean(axis=0) + 0.5


@both
def test_gymnasium_accepts_it(observation):
    check_env(gym.make(NAVIGATE, observation=observation).unwrapped, skip_render_check=True)


@both
@pytest.mark.parametrize("mode", [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP])
def test_a_batch_sees_what_single_environments_see_across_episode_ends(observation, mode):
    keywords = {"observation": observation, "max_episode_steps": 4}
    native = gym.make_vec(NAVIGATE, 3, autoreset_mode=mode, threads=2, **keywords)
    stock = gym.vector.SyncVectorEnv([lambda: gym.make(NAVIGATE, **keywords)] * 3, autoreset_mode=mode)
    assert (native.reset(seed=5)[0] == stock.reset(seed=5)[0]).all()
    for _ in range(10):
        actions = stock.action_space.sample()
        (ours, *_, our_info), (theirs, *_, their_info) = native.step(actions), stock.step(actions)
        assert (ours == theirs).all()
        assert np.array_equal(list(our_info.get("final_obs", [])), list(their_info.get("final_obs", [])))


def test_stable_baselines_gets_the_last_picture_of_an_episode():
    single, batch = (
        make(NAVIGATE, observation="map", max_episode_steps=1)
        for make in (gym.make, lambda *a, **k: make_sb3(*a, 1, **k))
    )
    single.reset(seed=2)
    batch.seed(2)
    batch.reset()
    first_of_next, _, _, infos = batch.step(np.ones((1, 5), int))
    assert (infos[0]["terminal_observation"] == single.step([1] * 5)[0]).all()
    assert (first_of_next[0] == single.reset()[0]).all()


def test_the_map_turns_with_the_ship():
    """Heading north, a foe 140 m to the west is 20 pixels to the left."""
    scene = Scene(observation="map").stop(0)
    scene.place(0, CENTRE, heading=1j)
    scene.place(1, CENTRE - 140)
    assert middle_of(image_of(scene), RED) == pytest.approx((29, 12), abs=0.6)


def test_the_map_points_along_the_sea_route_rather_than_at_the_port():
    land, port = [(700, 300, 760, 700)], [1100 + 640j]
    scene = Scene(land=land, ports=port, observation="map").stop(0)
    scene.player.lookout.ports = 1
    row, column = middle_of(image_of(scene), YELLOW)
    assert row < 29 and column < 27


def test_the_view_shows_a_foe_abeam_once_the_guns_are_held():
    scene = Scene(observation="view").stop(0)
    scene.place(1, CENTRE + 90j, heading=1j, sail=1.0)

    def sails():
        red, green, _ = np.moveaxis(image_of(scene)[12:58].astype(int), 2, 0)
        return (red > 2.5 * green).sum()

    assert middle_of(image_of(scene), RED)[1] == pytest.approx(16.5, abs=0.6)
    assert sails() == 0
    scene.order(0, guns=Side.PORT)
    assert sails() > 10


@both
def test_a_ship_behind_land_is_not_shown(observation):
    def image(foe_m):
        scene = Scene(land=[(700, 600, 710, 680)], observation=observation).stop(0)
        scene.batch.lay_chart(0, np.minimum(scene.batch.cells["cubes"][0], scene.settings.world.water_height_cubes))
        scene.place(1, foe_m, sail=1.0)
        return image_of(scene)

    assert (image(CENTRE + 150) == image(100 + 100j)).all()
    assert (image(CENTRE + 50) != image(100 + 100j)).any()


@both
@pytest.mark.parametrize(("ahead_m", "is_shown"), [(90, True), (110, False)])
def test_shot_is_shown_only_within_the_range_of_sight(observation, ahead_m, is_shown):
    scene = Scene(observation=observation, config={"sailing": {"sight_m": 100}}).stop(0)
    scene.place(1, 100 + 100j)
    calm, ball = image_of(scene), scene.world.balls[0]
    ball.position_m, ball.height_m, scene.world.ball_count = CENTRE + ahead_m + 30j, 10, 1
    assert (scene.simulation.present(scene.observations)[0] != calm).any() == is_shown


@both
def test_the_hull_gauge_is_as_long_as_the_hull_is_whole(observation):
    scene = Scene(observation=observation)
    scene.player.durability = scene.player.max_durability * 4.5 / 16
    assert image_of(scene)[58, :16, 1].tolist() == [255] * 4 + [127] + [0] * 11


@both
def test_plain_python_draws_the_same_within_rounding(observation, tmp_path):
    """Uncompiled, lanes are numpy arrays, whose every index is checked."""
    keywords = {"observation": observation, "config": {"world": {"size_cells": 64}, "ports": {"count": 1}}}
    script = f"""
import sys, gymnasium, numpy
numpy.save(sys.argv[1], gymnasium.make("navalrogue:NavalRogue/Duel-v0", **{keywords}).reset(seed=1)[0])
"""
    path = tmp_path / "plain.npy"
    subprocess.run([sys.executable, "-c", script, path], env=os.environ | {"NUMBA_DISABLE_JIT": "1"}, check=True)
    compiled = gym.make("NavalRogue/Duel-v0", **keywords).reset(seed=1)[0]
    assert (abs(np.load(path).astype(int) - compiled) > 2).mean() < 0.005


def test_the_players_bow_keeps_its_pixel_as_the_ship_turns():
    scene = Scene(observation="map").order(0, rudder=Side.PORT)
    assert len({tuple(middle_of(image_of(scene), (255, 192, 160))) for _ in range(12)}) == 1
