"""Times the pixel observations."""

import itertools
import time

import gymnasium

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
