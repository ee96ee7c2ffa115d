"""PPO with its rollouts and gradient steps written out for small ReLU networks on a CPU."""

import math
from typing import Any, ClassVar, NamedTuple

import numpy as np
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.buffers import RolloutBuffer
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.policies import BasePolicy
from stable_baselines3.common.torch_layers import FlattenExtractor
from stable_baselines3.common.utils import explained_variance
from stable_baselines3.common.vec_env import VecEnv
from torch import nn

from navalrogue.batch.threads import limit_blas
from navalrogue.errors import NavalRogueError
from navalrogue_agents.training.fast.kernels import (
    Floats,
    Integers,
    differentiate_actor,
    draw,
    softmax,
    standardise,
)
from navalrogue_agents.training.fast.network import LearningNetwork, Network
from navalrogue_agents.training.fast.policy import FastBuffer, FastPolicy, WithoutTail


class Minibatch(NamedTuple):
    observations: Floats
    actions: Integers
    old_values: Floats
    old_log_probs: Floats
    advantages: Floats
    returns: Floats


class ActorScores(NamedTuple):
    loss: float
    entropy: float
    divergence: float
    share_clipped: float


class FastPPO(PPO):
    """Takes PPO's arguments, and gives its losses and updates. On any device but the CPU it is the stock PPO.

    "MlpPolicy" means `FastPolicy`, and the buffer is a `FastBuffer` unless another is given.
    """

    policy_aliases: ClassVar[dict[str, type[BasePolicy]]] = {"MlpPolicy": FastPolicy}
    policy: FastPolicy

    def _setup_model(self) -> None:
        self.rollout_buffer_class = self.rollout_buffer_class or FastBuffer
        super()._setup_model()
        policy, adam = self.policy, self.policy.optimizer.defaults
        needs = {
            "FastPolicy itself": type(policy) is self.policy_aliases["MlpPolicy"],
            "observations that are vectors": len(self.observation_space.shape or ()) == 1,
            "the default features extractor": type(policy.features_extractor) in (FlattenExtractor, WithoutTail),
            "ReLU": policy.activation_fn is nn.ReLU,
            "plain Adam": type(policy.optimizer) is torch.optim.Adam
            and not any(adam[option] for option in ("weight_decay", "amsgrad", "maximize")),
        }
        for need, met in needs.items():
            if not met:
                raise NavalRogueError(f"{type(self).__name__} needs {need}: use stable-baselines3's own PPO")

    def _chances(self, actor: Network, observations: Floats) -> tuple[Floats, Floats]:
        """Of each choice: their logarithms, and themselves."""
        logits = actor.forward(observations)
        chances = np.empty_like(logits)
        softmax(logits, observations, self.policy.masked, self.policy.edges, chances)
        return logits, chances

    def collect_rollouts(
        self, env: VecEnv, callback: BaseCallback, rollout_buffer: RolloutBuffer, n_rollout_steps: int
    ) -> bool:
        if self.device.type != "cpu":
            return super().collect_rollouts(env, callback, rollout_buffer, n_rollout_steps)
        with limit_blas(torch.get_num_threads()):
            return self._collect(env, callback, rollout_buffer, n_rollout_steps)

    def _collect(self, env: VecEnv, callback: BaseCallback, rollout_buffer: RolloutBuffer, steps: int) -> bool:
        """Callbacks read its locals, so they have the names that they have in stable-baselines3."""
        rollout_buffer.reset()
        callback.on_rollout_start()
        actor, critic = Network(self.policy.actor_layers()), Network(self.policy.critic_layers())
        for n_steps, shares in enumerate(torch.rand(steps, env.num_envs, len(self.policy.sizes)).numpy()):  # noqa: B007
            obs = np.asarray(self._last_obs, np.float32)
            actions, log_probs = np.empty(shares.shape, np.int64), torch.empty(len(obs))
            draw(*self._chances(actor, obs), self.policy.edges, shares, actions, log_probs.numpy())
            values = torch.from_numpy(critic.forward(obs))
            new_obs, rewards, dones, infos = env.step(actions)
            self.num_timesteps += env.num_envs
            callback.update_locals(locals())
            if not callback.on_step():
                return False
            if ended := dones.nonzero()[0].tolist():
                self._close_episodes(critic, ended, rewards, infos)
            rollout_buffer.add(obs, actions, rewards, self._last_episode_starts, values, log_probs)  # type: ignore[arg-type]
            self._last_obs, self._last_episode_starts = new_obs, dones  # type: ignore[assignment]
        values = torch.from_numpy(critic.forward(np.asarray(new_obs, np.float32)))
        rollout_buffer.compute_returns_and_advantage(values, dones)
        callback.update_locals(locals())
        callback.on_rollout_end()
        return True

    def _close_episodes(self, critic: Network, ended: list[int], rewards: Floats, infos: list[Any]) -> None:
        """Counts them, and adds the value of what was left to the last reward of those that ran out of time."""
        self._update_info_buffer([infos[row] for row in ended], np.ones(len(ended), np.bool_))
        lasts = {
            row: infos[row].get("terminal_observation") for row in ended if infos[row].get("TimeLimit.truncated")
        }
        if cut := [row for row, last in lasts.items() if last is not None]:
            rewards[cut] += self.gamma * critic.forward(np.array([lasts[row] for row in cut], np.float32))[:, 0]

    def _differentiate_actor(
        self, batch: Minibatch, log_chances: Floats, chances: Floats, clip_range: float, slopes: Floats
    ) -> ActorScores:
        samples = (self.policy.edges, batch.actions, batch.old_log_probs, batch.advantages)
        return ActorScores(
            *differentiate_actor(log_chances, chances, *samples, clip_range, 1.0, float(self.ent_coef), slopes)
        )

    def _differentiate_critic(self, batch: Minibatch, values: Floats) -> tuple[float, Floats]:
        """The value loss, and the slopes of the values."""
        weight: Any = np.float32(2 * self.vf_coef / len(values))
        if self.clip_range_vf is not None:
            limit = self.clip_range_vf(self._current_progress_remaining)  # type: ignore[operator]
            changes = values - batch.old_values
            values, weight = batch.old_values + changes.clip(-limit, limit), weight * (abs(changes) <= limit)
        errors = values - batch.returns
        return float(errors @ errors) / len(errors), errors * weight

    def _actor_learns(self) -> bool:
        return True

    def _run_epoch(
        self, actor: LearningNetwork, critic: LearningNetwork, clip_range: float
    ) -> tuple[list[Any], bool]:
        """The actor's scores and the value loss on each minibatch, and whether the divergence allows more."""
        scores, learners = [], (actor, critic) if self._actor_learns() else (critic,)
        for samples in self.rollout_buffer.get(self.batch_size):
            batch = Minibatch(samples.observations.float().numpy(), *(column.numpy() for column in samples[1:]))
            if self.normalize_advantage and len(batch.advantages) > 1:
                standardise(batch.advantages)
            log_chances, chances = self._chances(actor, batch.observations)
            slopes = np.empty_like(chances)
            score = self._differentiate_actor(batch, log_chances, chances, clip_range, slopes)
            actor.backward(slopes)
            value_loss, slopes = self._differentiate_critic(batch, critic.forward(batch.observations)[:, 0])
            critic.backward(slopes[:, None])
            scores.append((*score, value_loss))
            if self.target_kl is not None and score.divergence > 1.5 * self.target_kl:
                return scores, False
            norm = math.sqrt(sum(float(network.gradient @ network.gradient) for network in learners))
            for network in learners:
                network.descend(min(1.0, self.max_grad_norm / (norm + 1e-6)))
        return scores, True

    def train(self) -> None:
        if self.device.type != "cpu":
            super().train()
            return
        policy, buffer, scores = self.policy, self.rollout_buffer, []
        self._update_learning_rate(policy.optimizer)
        clip_range = float(self.clip_range(self._current_progress_remaining))  # type: ignore[operator]
        actor = LearningNetwork(policy.actor_layers(), policy.optimizer)
        critic = LearningNetwork(policy.critic_layers(), policy.optimizer)
        with limit_blas(torch.get_num_threads()):
            for _ in range(self.n_epochs):
                latest, going_on = self._run_epoch(actor, critic, clip_range)
                scores += latest
                self._n_updates += 1
                if not going_on:
                    break
        loss, entropy, _, share_clipped, value_loss = np.mean(scores, axis=0).tolist()
        figures = {
            "policy_gradient_loss": loss,
            "entropy_loss": -entropy,
            "value_loss": value_loss,
            "loss": float(np.dot(scores[-1], (1, -self.ent_coef, 0, 0, self.vf_coef))),
            "approx_kl": ActorScores(*np.mean(latest, axis=0)[:-1]).divergence,
            "clip_fraction": share_clipped,
            "clip_range": clip_range,
            "explained_variance": explained_variance(buffer.values.ravel(), buffer.returns.ravel()),
        }
        for name, figure in figures.items():
            self.logger.record(f"train/{name}", figure)
        self.logger.record("train/n_updates", self._n_updates, exclude="tensorboard")
