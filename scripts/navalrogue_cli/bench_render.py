"""Times the pixel observations and the renderer."""

import itertools
import time
from typing import Any

import gymnasium
import numpy as np

from navalrogue.state import PLAYER
from navalrogue_envs.scenarios import find_scenario


def time_pixel_steps(observation: str, env: str = "Voyage", num_envs: int = 64, seconds: float = 2.0) -> float:
    """Steps a second on one thread through `gym.make_vec`, with random actions and with resets included.

    Episodes are cut at 500 steps, so that even a short timing holds its share of resets.
    """
    envs = gymnasium.make_vec(find_scenario(env).env_id, num_envs, observation=observation, max_episode_steps=500)
    envs.action_space.seed(0)
    actions = itertools.cycle([envs.action_space.sample() for _ in range(64)])
    envs.reset(seed=0)
    envs.step(next(actions))
    steps, started_s = 0, time.perf_counter()
    envs.reset(seed=0)
    while (elapsed_s := time.perf_counter() - started_s) < seconds:
        envs.step(next(actions))
        steps += num_envs
    return steps / elapsed_s


def time_rgb_frames(env: str = "Voyage", num_envs: int = 4, calls: int = 20) -> float:
    """Milliseconds for each 640x360 frame of a vector environment's `render`, on one thread, after its first."""
    envs = gymnasium.make_vec(find_scenario(env).env_id, num_envs, render_mode="rgb_array")
    envs.action_space.seed(0)
    envs.reset(seed=0)
    envs.render()
    started_s = time.perf_counter()
    for _ in range(calls):
        envs.step(envs.action_space.sample())
        envs.render()
    return 1000 * (time.perf_counter() - started_s) / calls / num_envs


def time_expedition_frames(levels: int = 8, threads: int = 2) -> tuple[float, float]:
    """The median and the 99th percentile, in milliseconds, of 1280x720 pictures of expeditions' fights.

    `admiral` sails each level. Every 50th step with a foe in sight is drawn once untimed, as the scenery on the
    way was never baked, and once timed.
    """
    from navalrogue.render import Renderer, chase

    env: Any = gymnasium.make(find_scenario("Expedition").env_id, captain="admiral").unwrapped
    batch, renderer, times_s = env.simulation.batch, Renderer(1280, 720, threads), []
    for seed in range(levels):
        env.reset(seed=seed)
        steps, idle = itertools.count(), np.zeros(env.action_space.shape, int)
        while not any(env.step(idle)[2:4]):
            if batch.worlds["ships"]["lookout"]["foe_count"][0, PLAYER] and next(steps) % 50 == 0:
                scene = batch.worlds, batch.cells[0], chase(batch.worlds)
                renderer.draw(*scene)
                started_s = time.perf_counter()
                renderer.draw(*scene)
                times_s.append(time.perf_counter() - started_s)
    median_ms, p99_ms = 1000 * np.percentile(times_s, [50, 99])
    return float(median_ms), float(p99_ms)
