"""Playing environments in tests, and comparing what they return."""

import gymnasium as gym
import numpy as np

from navalrogue.actions import CHOICES

IDLE = np.zeros(len(CHOICES), np.int64)


def make(name, **keywords):
    return gym.make(f"NavalRogue/{name}-v0", **keywords).unwrapped


def make_vec(name, num_envs, **keywords):
    return gym.make_vec(f"NavalRogue/{name}-v0", num_envs=num_envs, **keywords)


def random_actions(*shape, seed=0):
    """With the anchor mostly up, so that ships get about."""
    generator = np.random.default_rng(seed)
    actions = generator.integers(CHOICES, size=(*shape, len(CHOICES)))
    actions[..., 2] &= generator.random(shape) < 0.2
    return actions


def assert_same(first, second, place=""):
    """Exact equality of nested tuples, lists, dicts and arrays, with the dtypes of the arrays."""
    if isinstance(first, dict):
        assert first.keys() == second.keys(), place
        for key in first:
            assert_same(first[key], second[key], f"{place}.{key}")
    elif isinstance(first, tuple | list) or (isinstance(first, np.ndarray) and first.dtype == object):
        assert len(first) == len(second), place
        for index, (one, other) in enumerate(zip(first, second, strict=True)):
            assert_same(one, other, f"{place}[{index}]")
    else:
        assert getattr(first, "dtype", None) == getattr(second, "dtype", None), place
        assert np.array_equal(first, second), place


def finish(env, policy=lambda observation: IDLE):
    """Play a single environment's episode to its end, and return every step."""
    steps = [env.step(policy(env.observe()))]
    while not (steps[-1][2] or steps[-1][3]):
        steps.append(env.step(policy(steps[-1][0])))
    return steps
