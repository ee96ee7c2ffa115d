"""The render modes of the environments."""

import copy
import os
import pickle
import subprocess
import sys

import gymnasium as gym
import numpy as np
import pytest

from navalrogue import NavalRogueError
from navalrogue_cli.bench_render import time_expedition_frames, time_pixel_steps, time_rgb_frames
from navalrogue_envs import make_sb3

DUEL = "NavalRogue/Duel-v0"
SMALL = {"render_mode": "rgb_array", "render_size": (160, 90)}


def test_rendering_does_not_change_the_game():
    def states(renders):
        env = gym.make(DUEL, captain="admiral", **SMALL)
        env.reset(seed=3)
        for _ in range(120):
            env.step([0] * 5)
            for _ in range(renders):
                env.render()
            yield env.unwrapped.state().tobytes(), env.unwrapped.simulation.batch.cells.tobytes()

    assert list(states(0)) == list(states(1)) == list(states(3))


def test_frames_need_no_display_and_no_pygame():
    script = f"""
import sys
sys.modules["pygame"] = None
import gymnasium, numpy
env = gymnasium.make("navalrogue:{DUEL}", render_mode="rgb_array")
env.reset(seed=0)
assert "navalrogue.render" not in sys.modules
frame = env.render()
assert frame.shape == (360, 640, 3) and frame.dtype == numpy.uint8
assert frame.mean() > 80 and len(numpy.unique(frame.reshape(-1, 3), axis=0)) > 1000
"""
    bare = {name: value for name, value in os.environ.items() if "SDL" not in name and "DISPLAY" not in name}
    subprocess.run([sys.executable, "-c", script], env=bare, check=True)


def test_a_frame_is_the_same_when_asked_twice_and_is_kept():
    env = gym.make(DUEL, **SMALL)
    env.reset(seed=0)
    first = env.render()
    kept = first.copy()
    assert (env.render() == first).all()
    env.step([1, 1, 0, 1, 0])
    assert (env.render() != first).any() and (first == kept).all()


def test_batches_render_each_world_as_a_single_environment_does():
    singles = [gym.make(DUEL, **SMALL) for _ in range(3)]
    for seed, env in enumerate(singles):
        env.reset(seed=seed)
    vector, sb3 = gym.make_vec(DUEL, 3, **SMALL), make_sb3(DUEL, 3, **SMALL)
    vector.reset(seed=0)
    sb3.seed(0)
    sb3.reset()
    expected = [env.render() for env in singles]
    assert np.array_equal(vector.render(), expected) and np.array_equal(sb3.get_images(), expected)
    assert sb3.render().shape == (180, 320, 3)


def test_each_world_of_a_batch_keeps_its_own_wakes():
    single, vector = gym.make(DUEL, **SMALL), gym.make_vec(DUEL, 2, **SMALL)
    single.reset(seed=0)
    vector.reset(seed=0)
    for _ in range(15):
        single.step([1, 1, 0, 0, 0])
        vector.step([[1, 1, 0, 0, 0]] * 2)
        assert (vector.render()[0] == single.render()).all()


def test_the_hull_gauge_is_as_long_as_the_hull_is_whole():
    env = gym.make(DUEL, render_mode="rgb_array", render_size=(161, 91))
    env.reset(seed=0)
    env.unwrapped.simulation.batch.worlds["ships"]["durability"] *= 0.25
    assert (env.render()[91 - 16] == (0x5C, 0xD6, 0x5C)).all(axis=1).nonzero()[0].tolist() == list(range(5, 17))


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_of_an_environment_draws_its_own_world(duplicate):
    env = gym.make(DUEL, observation="view", **SMALL)
    observation, _ = env.reset(seed=0)
    frame, twin = env.render(), duplicate(env)
    env.reset(seed=1)
    assert (twin.render() == frame).all() and (twin.unwrapped.observe() == observation).all()


def test_the_frame_rate_follows_the_frame_skip():
    whole, part = (gym.make(DUEL, frame_skip=ticks).metadata["render_fps"] for ticks in (2, 8))
    assert (whole, type(whole), part) == (10, int, 2.5)


@pytest.mark.parametrize("size", [640, (640,), (0, 360), (640, 1e9), "large"])
def test_a_bad_size_is_named(size):
    with pytest.raises(NavalRogueError, match="render_size"):
        gym.make(DUEL, render_size=size)


def test_the_benchmarks_run():
    assert time_pixel_steps("map", "Duel", num_envs=2, seconds=0.01) > 0
    assert time_rgb_frames("Duel", num_envs=2, calls=1) > 0
    median_ms, p99_ms = time_expedition_frames(levels=1, threads=1)
    assert 0 < median_ms <= p99_ms
