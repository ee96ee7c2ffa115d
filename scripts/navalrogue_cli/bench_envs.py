"""The environments through each interface, as lanes for `race`, and the times that they take to start."""

import itertools
import os
import statistics
import subprocess
import sys
import tempfile
import time
from typing import Any, NamedTuple

import gymnasium
import numpy as np

from navalrogue_cli.bench_peers import Lane, race
from navalrogue_envs import make_sb3, parallel_env
from navalrogue_envs.scenarios import find_scenario

TURNS = 8
_CARTPOLE_STEPS = 10_000  # in each turn
_ACTION_ROWS = 509  # drawn ahead of time, so that drawing is not timed
_MOST_ACTIONS = 1 << 19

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


def single_lane(env_id: str, steps: int) -> Lane:
    """Random actions through `gym.make`, with resets."""
    env = gymnasium.make(env_id)
    env.action_space.seed(0)
    samples = [env.action_space.sample() for _ in range(_ACTION_ROWS)]
    actions = itertools.cycle([action if np.ndim(action) else int(action) for action in samples])
    env.reset(seed=0)

    def turn() -> int:
        for _ in range(steps):
            if any(env.step(next(actions))[2:4]):
                env.reset()
        return steps

    return turn


def cartpole_lane() -> Lane:
    return single_lane("CartPole-v1", _CARTPOLE_STEPS)


def batch_lane(env: str, worlds: int, steps: int, sb3: bool = False, **keywords: Any) -> Lane:
    """Random actions, with the drawing of every level after the first. A turn is `steps` for each world."""

    def make_lane(count: int, **more: Any) -> Lane:
        envs: Any = (make_sb3 if sb3 else gymnasium.make_vec)(find_scenario(env).env_id, count, **keywords, **more)
        if sb3:
            envs.seed(0)
        envs.reset(**({} if sb3 else {"seed": 0}))
        choices = envs.unwrapped.simulation.layout.choices
        rows = max(min(_ACTION_ROWS, _MOST_ACTIONS // count), 1) | 1
        actions = itertools.cycle(np.random.default_rng(0).integers(choices, size=(rows, count, len(choices))))

        def turn() -> int:
            for _ in range(3 if more else steps):
                envs.step(next(actions))
            return steps * count

        return turn

    make_lane(2, max_episode_steps=1)()  # loads every kernel
    return make_lane(worlds)


def parallel_lane(env: str, steps: int, **keywords: Any) -> Lane:
    """Random actions through PettingZoo, counting agents' steps."""
    game, chance = parallel_env(env, **keywords), np.random.default_rng(0)
    choices = game.simulation.layout.choices
    actions = itertools.cycle(chance.integers(choices, size=(_ACTION_ROWS, len(choices))))
    game.reset(seed=0)
    game.step({agent: next(actions) for agent in game.agents})

    def turn() -> int:
        made = 0
        for _ in range(steps):
            made += len(game.step({agent: next(actions) for agent in game.agents})[0])
            if not game.agents:
                game.reset()
        return made

    return turn


def snapshot_lane(worlds: int, times: int) -> Lane:
    """Counts a world's snapshot and its restoring as one."""
    envs: Any = gymnasium.make_vec("NavalRogue/Voyage-v0", worlds).unwrapped
    envs.reset(seed=0)

    def turn() -> int:
        for _ in range(times):
            envs.restore(envs.snapshot())
        return worlds * times

    return turn


def drawing_lane(worlds: int, config: Any) -> Lane:
    """Resets of Voyage, counting the cells drawn."""
    envs: Any = gymnasium.make_vec("NavalRogue/Voyage-v0", worlds, config=config)
    envs.reset(seed=0)
    return lambda: len(envs.reset()[0]) * int(envs.unwrapped.settings.world.size_cells) ** 2


def time_batch(env: str, worlds: int, steps: int, **keywords: Any) -> Rate:
    """`steps` is for each world, over all the turns."""
    rate, cartpole = race(batch_lane(env, worlds, steps // TURNS, **keywords), cartpole_lane(), turns=TURNS)
    return Rate(rate, rate / cartpole)


def _figure_from(program: str, **environment: str) -> float:
    return float(subprocess.check_output([sys.executable, "-c", program], env=os.environ | environment))


def time_first_steps() -> tuple[float, float]:
    """Seconds from the first import to the first step, with an empty compile cache and then with a full one."""
    with tempfile.TemporaryDirectory() as cache:
        cold_s, *warm_s = (_figure_from(_FIRST_STEP, NUMBA_CACHE_DIR=cache) for _ in range(4))
    return cold_s, statistics.median(warm_s)


def time_help() -> float:
    """The middle of five runs of `navalrogue --help`."""
    times_s = []
    for _ in range(5):
        started_s = time.perf_counter()
        subprocess.run([sys.executable, "-m", "navalrogue_cli", "--help"], check=True, stdout=subprocess.DEVNULL)
        times_s.append(time.perf_counter() - started_s)
    return statistics.median(times_s)


def measure_memory_gb() -> float:
    """The whole process, with 4,096 voyages under way, once the game is compiled."""
    _figure_from(_FIRST_STEP)
    return _figure_from(_MEMORY)
