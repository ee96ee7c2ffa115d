"""The program that `bench_peers` runs in a Python that has PufferLib 3.0. It imports nothing of navalrogue.

For each line that it reads, it works for a turn and answers with the number of steps that it made.
"""

import itertools
import os
import sys
import time
from collections.abc import Callable
from functools import partial

import numpy as np

_TURN_S = 0.25
_WARM_UP_S = 2.0  # MOBA finds and keeps routes as it plays, and is slower until it has them
_ACTION_ROWS = 509


def _game(name: str, worlds: int) -> Callable[[], int]:
    """Random actions, drawn ahead of time. The games reset themselves."""
    from pufferlib.ocean import env_creator

    env = env_creator(name)(num_envs=worlds)
    env.reset(seed=0)
    space = env.single_action_space
    choices = space.nvec if space.shape else space.n
    shape = (_ACTION_ROWS, env.num_agents, *space.shape)
    actions = itertools.cycle(np.random.default_rng(0).integers(choices, size=shape, dtype=np.int32))

    def step() -> int:
        env.step(next(actions))
        return int(env.num_agents)

    return step


def _trainer() -> Callable[[], int]:
    """Its default network without the LSTM, on its Breakout: one epoch of Adam over 256 worlds by 64 steps."""
    from pufferlib import pufferl

    name = "puffer_breakout"
    options = pufferl.load_config(name) | {"rnn_name": None}
    options["vec"] |= {"backend": "Serial", "num_envs": 1}
    options["env"]["num_envs"] = 256
    options["train"] |= {"optimizer": "adam", "learning_rate": 3e-4, "minibatch_size": 4096, "use_rnn": False}
    options["train"] |= {"env": name, "device": "cpu", "checkpoint_interval": sys.maxsize}
    env = pufferl.load_env(name, options)
    trainer = pufferl.PuffeRL(options["train"], env, pufferl.load_policy(options, env))
    trainer.utilization.stop()
    trainer.print_dashboard = lambda: None

    def learn() -> int:
        trainer.evaluate()
        trainer.train()
        return int(trainer.config["batch_size"])

    return learn


WORK: dict[str, Callable[[], Callable[[], int]]] = {
    "nmmo3": partial(_game, "puffer_nmmo3", 1),  # 1,024 agents
    "moba": partial(_game, "puffer_moba", 128),  # five agents in each
    "trainer": _trainer,
}


def _keep_at(work: Callable[[], int], seconds: float) -> int:
    steps, end_s = 0, time.perf_counter() + seconds
    while time.perf_counter() < end_s:
        steps += work()
    return steps


if __name__ == "__main__":
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # PufferLib prints, from C too
    work = WORK[sys.argv.pop()]()  # and reads the command line
    print(_keep_at(work, _WARM_UP_S), file=answers, flush=True)
    for _ in sys.stdin:
        print(_keep_at(work, _TURN_S), file=answers, flush=True)
