"""Times the environments through each interface, in turns with CartPole-v1 so that both meet the same machine."""

import itertools
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from typing import Any, NamedTuple

import gymnasium
import numpy as np

from navalrogue.actions import CHOICES
from navalrogue_envs import make_sb3
from navalrogue_envs.scenarios import find_scenario

_TURNS = 8
_CARTPOLE_STEPS = 10_000  # in each turn
_ACTION_ROWS = 509  # drawn ahead of time, so that drawing is not timed

_FIRST_STEP = """
import time; started_s = time.perf_counter()
import gymnasium, navalrogue
env = gymnasium.make("NavalRogue/Voyage-v0"); env.reset(seed=0); env.step(env.action_space.sample())
print(time.perf_counter() - started_s)
"""
_MEMORY = """
import gymnasium, navalrogue, psutil
envs = gymnasium.make_vec("NavalRogue/Voyage-v0", 4096); envs.reset(seed=0)
for _ in range(100): envs.step(envs.action_space.sample())
print(psutil.Process().memory_info().rss / 1e9)
"""


class Rate(NamedTuple):
    steps_per_s: float
    times_cartpole: float


def _single_stepper(env_id: str) -> Callable[[int], None]:
    env = gymnasium.make(env_id)
    env.action_space.seed(0)
    samples = [env.action_space.sample() for _ in range(_ACTION_ROWS)]
    actions = itertools.cycle([action if np.ndim(action) else int(action) for action in samples])
    env.reset(seed=0)

    def run(steps: int) -> None:
        for _ in range(steps):
            if any(env.step(next(actions))[2:4]):
                env.reset()

    return run


def _batch_stepper(envs: Any) -> Callable[[int], None]:
    actions = itertools.cycle(
        np.random.default_rng(0).integers(CHOICES, size=(_ACTION_ROWS, envs.num_envs, len(CHOICES)))
    )

    def run(steps: int) -> None:
        for _ in range(steps):
            envs.step(next(actions))

    return run


def _race(run: Callable[[int], None], steps: int, worlds: int) -> Rate:
    cartpole, spent_s = _single_stepper("CartPole-v1"), [0.0, 0.0]
    for _ in range(_TURNS):
        for lane, (stepper, count) in enumerate(((run, steps // _TURNS), (cartpole, _CARTPOLE_STEPS))):
            started_s = time.perf_counter()
            stepper(count)
            spent_s[lane] += time.perf_counter() - started_s
    rate = steps // _TURNS * _TURNS * worlds / spent_s[0]
    return Rate(rate, rate / (_TURNS * _CARTPOLE_STEPS / spent_s[1]))


def time_single(env: str, steps: int) -> Rate:
    return _race(_single_stepper(find_scenario(env).env_id), steps, 1)


def time_batch(env: str, worlds: int, steps: int, sb3: bool = False, **keywords: Any) -> Rate:
    """Random actions, with the drawing of every level after the first. `steps` is for each world."""
    env_id = find_scenario(env).env_id

    def make(count: int, **more: Any) -> Any:
        envs: Any = (make_sb3 if sb3 else gymnasium.make_vec)(env_id, count, **keywords, **more)
        if sb3:
            envs.seed(0)
        envs.reset(**({} if sb3 else {"seed": 0}))
        return envs

    _batch_stepper(make(2, max_episode_steps=1))(3)  # loads every kernel
    return _race(_batch_stepper(make(worlds)), steps, worlds)


def time_snapshots(count: int = 2000) -> float:
    """Pairs of a snapshot and a restore in a second."""
    env: Any = gymnasium.make("NavalRogue/Voyage-v0").unwrapped
    env.reset(seed=0)
    started_s = time.perf_counter()
    for _ in range(count):
        env.restore(env.snapshot())
    return count / (time.perf_counter() - started_s)


def _figure_from(program: str, **environment: str) -> float:
    return float(subprocess.check_output([sys.executable, "-c", program], env=os.environ | environment))


def time_first_steps() -> tuple[float, float]:
    """Seconds from the first import to the first step, with an empty compile cache and then with a full one."""
    with tempfile.TemporaryDirectory() as cache:
        return _figure_from(_FIRST_STEP, NUMBA_CACHE_DIR=cache), _figure_from(_FIRST_STEP, NUMBA_CACHE_DIR=cache)


def measure_memory_gb() -> float:
    """The whole process, with 4,096 voyages under way."""
    return _figure_from(_MEMORY)
