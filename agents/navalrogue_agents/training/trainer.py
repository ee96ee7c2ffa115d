"""Runs PPO for a budget of steps or seconds, and keeps the run's folder up to date."""

import contextlib
import os
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from stable_baselines3.common.callbacks import BaseCallback, ConvertCallback
from stable_baselines3.common.logger import Logger, TensorBoardOutputFormat

from navalrogue.ai import load_tree
from navalrogue.errors import NavalRogueError, require, unknown
from navalrogue.senses.features import ALL_FEATURES, FEATURE_INDEX
from navalrogue_agents.training.enemies import EnemyVecEnv
from navalrogue_agents.training.fast import FastPolicy, FastPPO
from navalrogue_agents.training.imitation import GuidedPolicy, GuidedPPO
from navalrogue_agents.training.league import self_play_pool
from navalrogue_agents.training.planning import Choices, new_run, resumed_run
from navalrogue_agents.training.runs import CHECKPOINTS, LEARNER_FILE, Run, claim_folder
from navalrogue_agents.training.seeding import copy_actor
from navalrogue_agents.training.state import learner_arrays, restore_learner
from navalrogue_agents.training.symmetry import Symmetry
from navalrogue_agents.training.view import LearnerView
from navalrogue_envs.policies import POLICY_FILE, Description, Policy, load_policy
from navalrogue_envs.policies.storage import read_arrays, write_arrays
from navalrogue_envs.sb3 import NavalRogueVecEnv

CHECKPOINT_COUNT = 10  # in a budget, at the fewest
CHECKPOINT_S = 300.0  # at the longest
RECENT_EPISODES = 500
LOG_STEPS = 1 << 15  # between points of the TensorBoard curves


class Progress(NamedTuple):
    share: float  # of the budget
    steps: int
    steps_per_s: float
    win_rate: float | None  # of the latest training episodes


def _check_device(name: str) -> torch.device:
    try:
        return torch.zeros(1, device=name).add(1).cpu().to(name).device
    except (RuntimeError, AssertionError, ImportError) as error:
        raise NavalRogueError(f"cannot train on device {name!r}: {str(error).splitlines()[0]:.200}") from None


@contextlib.contextmanager
def learning_on(threads: int) -> Iterator[None]:
    before = torch.get_num_threads()
    torch.set_num_threads(threads)
    torch.set_flush_denormal(True)  # masked choices and idle units make them, and they are slow
    try:
        yield
    finally:
        torch.set_num_threads(before)
        torch.set_flush_denormal(False)


class Trainer:
    """Making one checks every choice and then claims the folder. `docs/training.md` describes the keywords."""

    def __init__(
        self,
        env: str | None = None,
        *,
        out: str | os.PathLike[str] | None = None,
        resume: str | os.PathLike[str] | None = None,
        device: str = "cpu",
        threads: int = 1,
        command: str | None = None,
        **keywords: Any,
    ) -> None:
        for keyword in keywords.keys() - Choices._fields:
            raise NavalRogueError(
                unknown("keyword", keyword, (*Choices._fields, "out", "resume", "device", "threads"))
            )
        require("tensorboard", "train")
        choices = Choices(**keywords)
        start = None if choices.start_from is None else load_policy(choices.start_from)
        if resume is None:
            self.run = new_run(env, choices, start)
        else:
            earlier, arrays = read_arrays(Path(resume) / LEARNER_FILE, "learner", Run)
            self.run = resumed_run(earlier, env, choices)
        self.run.commands.append(command or f"navalrogue_agents.train({env!r}, resume={resume!r}, **{keywords!r})")
        self.threads, self._counted_s = threads, 0.0
        self._earlier_folders = [] if resume is None else [Path(resume)]
        self.view = self._make_view(choices.reward if self.run.reward is None else self.run.reward)
        with learning_on(threads):  # the first weights depend on the number of threads
            self.model = self._make_model(_check_device(device))
        if resume is None:
            self.view.survey(self.run.seed, self.run.recipe.symmetric)
        else:
            restore_learner(self.model.policy, self.view, arrays)
        if start is not None:
            copy_actor(start, self.network, self.view)
        if self.run.imitate is not None:
            self.run.imitated = load_tree(self.run.imitate).name
        self._follow_schedule()
        in_place = resume is not None and (out is None or Path(out).resolve() == Path(resume).resolve())
        self.folder = Path(resume or "") if in_place else claim_folder(out, self.run.env)

    @property
    def network(self) -> FastPolicy:
        return self.model.policy

    def _make_view(self, reward: Any) -> LearnerView:
        run, recipe = self.run, self.run.recipe
        env = (EnemyVecEnv if run.seat == "enemy" else NavalRogueVecEnv)(
            run.env,
            recipe.num_envs,
            opponent=run.opponent,
            reward=reward,
            shaping_gamma=recipe.gamma,
            config=run.config,
            levels=run.levels if isinstance(run.levels, str) else range(*run.levels),
            frame_skip=recipe.frame_skip,
            threads=self.threads,
            expert=run.imitate,
        )
        return LearnerView(env, run.features, recipe.branches, run.curriculum, run.imitate is not None)

    def _make_model(self, device: torch.device) -> FastPPO:
        run, recipe = self.run, self.run.recipe
        guided = run.imitate is not None or run.seeded
        model = (GuidedPPO if guided else FastPPO)(
            "MlpPolicy",
            self.view,
            learning_rate=lambda _: recipe.learning_rate * (1 - run.budget.share_spent),
            batch_size=recipe.num_envs * recipe.n_steps // recipe.minibatches,
            policy_kwargs={
                "net_arch": [recipe.width] * recipe.depth,
                "masked": self.view.masked,
                "hidden": self.view.hidden,
                **({"branches": list(self.view.branches)} if guided else {}),
            },
            ent_coef=1.0 if guided else recipe.ent_coef,
            stats_window_size=RECENT_EPISODES,
            # World i is seeded with seed + i, so neighbouring seeds would share nearly all their levels.
            seed=int(np.random.SeedSequence([run.seed, run.steps]).generate_state(1)[0]),
            device=device,
            **recipe.model_dump(include={"n_steps", "n_epochs", "gamma", "gae_lambda", "clip_range"}),
        )
        model.num_timesteps = run.steps
        return model

    def _meet_past_selves(self) -> None:
        if self.run.self_play:
            pool = self_play_pool(self.run.opponent, *self._earlier_folders, self.folder)
            self.view.simulation.configure(opponent=pool)

    def policy(self) -> Policy:
        """The actor as it stands."""
        run = self.run
        description = Description(
            features={name: ALL_FEATURES[FEATURE_INDEX[name]].figure.scale for name in run.features},
            branches=self.view.branches,
            frame_skip=run.recipe.frame_skip,
            greedy=run.recipe.greedy,
            env=run.env,
            seat=run.seat,
            steps=run.steps,
            commands=run.commands,
            imitated=run.imitated,
        )
        return Policy(description, self.view.actor_arrays(self.network))

    def save(self) -> None:
        """The learner's file goes last: once it says that the run has finished, the policy must be final."""
        arrays = learner_arrays(self.model.policy, self.view)
        if not all(np.isfinite(array).all() for array in arrays.values()):
            raise NavalRogueError(
                f"training diverged; {self.folder} keeps its last checkpoint. Lower learning_rate"
            )
        policy = self.policy()
        policy.save(self.folder / CHECKPOINTS / f"{self.run.steps:012}.safetensors")
        policy.save(self.folder / POLICY_FILE)
        write_arrays(self.folder / LEARNER_FILE, "learner", self.run, arrays)
        self._saved_at = self.run.budget.model_copy()

    def _follow_schedule(self) -> None:
        run = self.run
        run.stage = max(run.stage, run.budget.share_spent)
        if isinstance(self.network, GuidedPolicy):
            self.network.follow_schedule(run.recipe, run.stage, run.seeded)
        if run.stage > run.recipe.practice:
            self.view.curriculum.finish()

    def _after_step(self, *_: Any) -> bool:
        """Whether to go on. It stops only as a rollout begins, so that every whole rollout is learned from."""
        run, budget, model = self.run, self.run.budget, self.model
        if model.rollout_buffer.pos:
            return True
        now_s, learned = time.monotonic(), model.num_timesteps - model.n_envs
        budget.steps_spent += learned - run.steps
        budget.seconds_spent += now_s - self._counted_s
        run.steps, self._counted_s = learned, now_s
        self._follow_schedule()
        if self._on_progress:
            wins = model.ep_success_buffer
            speed = budget.steps_spent / (budget.seconds_spent or 1)
            self._on_progress(
                Progress(budget.share_spent, run.steps, speed, sum(wins) / len(wins) if wins else None)
            )
        if budget.share_spent == 1:
            return False
        if (
            int(budget.share_spent * CHECKPOINT_COUNT) > int(self._saved_at.share_spent * CHECKPOINT_COUNT)
            or budget.seconds_spent - self._saved_at.seconds_spent > CHECKPOINT_S
        ):
            self.save()
            self._meet_past_selves()
        return True

    def learn(self, on_progress: Callable[[Progress], None] | None = None) -> Path:
        """Spend the budget, save, and return the folder. A KeyboardInterrupt is passed on after saving."""
        write_arrays(self.folder / LEARNER_FILE, "learner", self.run, learner_arrays(self.network, self.view))
        self._meet_past_selves()
        logger = Logger(None, [TensorBoardOutputFormat(str(self.folder / "tensorboard"))])
        self.model.set_logger(logger)
        self._on_progress, self._counted_s, self._saved_at = (
            on_progress,
            time.monotonic(),
            self.run.budget.model_copy(),
        )
        log_every = max(1, LOG_STEPS // (self.model.n_envs * self.model.n_steps))  # rollouts
        callbacks: list[BaseCallback] = [ConvertCallback(self._after_step)]
        if self.run.recipe.symmetric:
            callbacks.append(Symmetry(self.network, self.view.features, self.view.branches))
        try:
            with learning_on(self.threads):
                self.model.learn(1 << 62, callbacks, log_every, reset_num_timesteps=False)
            self.model.num_timesteps = self.run.steps  # without the step on which it stopped
            self.model.dump_logs()
        finally:
            with contextlib.closing(logger):
                self.save()
        return self.folder
