"""Times `navalrogue train` on Duel: beside stock stable-baselines3 and PufferLib, and to a win rate."""

import os
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from stable_baselines3 import PPO
from stable_baselines3.common.logger import Logger

from navalrogue_agents import evaluate
from navalrogue_agents.training.runs import CHECKPOINTS
from navalrogue_agents.training.trainer import Trainer, learning_on
from navalrogue_cli.bench_peers import Lane, puffer, race
from navalrogue_envs.policies import load_policy

TARGET_TIMES_STOCK = 2.5
TARGET_WIN_RATE, TARGET_LEARNING_S = 0.9, 30.0
# As `bench_puffer` trains: one epoch over 256 worlds by 64 steps, in minibatches of 4,096.
LIKE_PUFFER = {"num_envs": 256, "n_steps": 64, "minibatches": 4, "n_epochs": 1}


class Rates(NamedTuple):
    """In trained steps a second, on one thread."""

    ours: float
    theirs: float


def _our_lane(folder: str, recipe: Mapping[str, Any], steps: int) -> Lane:
    """Each turn is a whole budget, with its game, its logs and its ten checkpoints."""
    trainer = Trainer("Duel", steps=steps, recipe=recipe, out=Path(folder) / "run")

    def turn() -> int:
        trainer.run.budget.steps_spent = 0
        trainer.learn()
        return trainer.run.budget.steps_spent

    turn()
    return turn


def _stock_lane(folder: str, recipe: Mapping[str, Any], steps: int) -> Lane:
    """`PPO("MlpPolicy")` with the run's own worlds, features, layers and settings. It logs and saves nothing."""
    ours = Trainer("Duel", recipe=recipe, out=Path(folder) / "stock").model
    same = ("n_steps", "batch_size", "n_epochs", "gamma", "gae_lambda", "clip_range", "ent_coef", "device", "env")
    model = PPO(
        "MlpPolicy",
        learning_rate=ours.lr_schedule(1),
        policy_kwargs={"net_arch": ours.policy.net_arch, "activation_fn": ours.policy.activation_fn},
        **{name: getattr(ours, name) for name in same},
    )
    model.set_logger(Logger(None, []))

    def turn() -> int:
        before = model.num_timesteps
        with learning_on(1):
            model.learn(steps, reset_num_timesteps=False)
        return model.num_timesteps - before

    turn()
    return turn


def time_beside_stock(recipe: Mapping[str, Any] | None = None, steps: int = 400_000, turns: int = 3) -> Rates:
    """With the default recipe, or with these changes to it. `steps` is for each of our turns."""
    with tempfile.TemporaryDirectory() as folder:
        lanes = _our_lane(folder, recipe or {}, steps), _stock_lane(folder, recipe or {}, steps // 4)
        return Rates(*race(*lanes, turns=turns))


def time_beside_puffer(python: str | os.PathLike[str], steps: int = 400_000, turns: int = 3) -> Rates:
    """The batches and the epochs are equal. Our network has 17,162 weights to its 15,748, and a costlier game."""
    with tempfile.TemporaryDirectory() as folder, puffer(python, "trainer") as peer:
        return Rates(
            *race(_our_lane(folder, LIKE_PUFFER, steps), lambda: sum(peer() for _ in range(6)), turns=turns)
        )


class Learning(NamedTuple):
    win_rate: float  # of the finished policy
    seconds_to_target: float | None  # until the first checkpoint from which all reach the target


def time_learning(seed: int = 0, seconds: float = TARGET_LEARNING_S, episodes: int = 1000) -> Learning:
    """`navalrogue train Duel --seconds 30`, with each checkpoint playing `corsair` on validation levels."""
    times_s = {}
    with tempfile.TemporaryDirectory() as folder:
        trainer = Trainer("Duel", seconds=seconds, seed=seed, out=folder)
        trainer.learn(lambda progress: times_s.update({progress.steps: trainer.run.budget.seconds_spent}))
        policies = [load_policy(path) for path in sorted((trainer.folder / CHECKPOINTS).iterdir())]
    rates = [evaluate(policy, "Duel", episodes, levels="validation").win_rate for policy in policies]
    reached = (policy for index, policy in enumerate(policies) if min(rates[index:]) >= TARGET_WIN_RATE)
    return Learning(rates[-1], next((times_s[policy.description.steps] for policy in reached), None))
