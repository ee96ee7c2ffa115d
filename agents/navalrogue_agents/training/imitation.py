"""Learning from a tree on the states that the learner itself reaches (DAgger), inside PPO's own update.

The tree's advice rides in the observation, where the networks do not see it, so it needs no buffer of its own.
"""

from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np
import torch
from numpy.typing import NDArray
from stable_baselines3.common.policies import BasePolicy
from torch import Tensor

from navalrogue.senses.features import FEATURE_INDEX
from navalrogue_agents.training.fast import FastPolicy, FastPPO
from navalrogue_agents.training.fast.kernels import Floats, add_imitation, differentiate_actor
from navalrogue_agents.training.fast.ppo import ActorScores, Minibatch
from navalrogue_agents.training.recipes import Recipe

_DEALINGS = ("trade", "business")  # the branches in which a tree advises during fights too
_KNOWN, _ALLY, _BOSS, _ROUSED = (
    FEATURE_INDEX[name] for name in ("ships.0.known", "ships.0.ally", "ships.0.boss", "chart.roused")
)


def in_fight(observations: NDArray[np.float32]) -> NDArray[np.bool_]:
    """A passive boss fleet is no fight: left to a discounted reward, a learner attacks it before it is ready."""
    hostile = observations[:, _KNOWN] > observations[:, _ALLY]
    fighting: NDArray[np.bool_] = hostile & ((observations[:, _BOSS] == 0) | (observations[:, _ROUSED] > 0))
    return fighting


class GuidedPolicy(FastPolicy):
    """Gives PPO its whole bonus, for entropy and for agreeing with the tree, as the entropy: use `ent_coef=1`.

    Its hidden values, if it has any, are the tree's choice in each branch and then `in_fight`.
    """

    def __init__(self, *arguments: Any, branches: Sequence[str], **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        self.advised, self.warming_up = self.hidden > 0, True
        self.fades: Tensor
        self.register_buffer("fades", torch.tensor([float(name not in _DEALINGS) for name in branches]), False)
        self.entropy_weight, self.calm_weight, self.fight_weight = 0.0, 1.0, 1.0

    def follow_schedule(self, recipe: Recipe, stage: float, seeded: bool) -> None:
        """Imitation alone while warming up. Then it fades from fights, and goes on elsewhere and in trade.

        Imitation would undo what a seeded actor knows of fighting, so that one waits, and fights unadvised.
        """
        self.warming_up = stage < recipe.warm_up
        if self.warming_up:
            self.calm_weight = self.fight_weight = float(not seeded)
        else:
            self.entropy_weight, self.calm_weight = recipe.ent_coef, recipe.imitation
            self.fight_weight = (
                recipe.imitation * max(0.0, 1 - (stage - recipe.warm_up) / recipe.fade) * (not seeded)
            )

    def advice(self, obs: Tensor) -> tuple[Tensor, Tensor]:
        """The tree's choice in each branch, and the weight of agreeing with it."""
        tail = obs[:, self.features_dim : self.features_dim + self.hidden]
        return tail[:, :-1], self.calm_weight + (self.fight_weight - self.calm_weight) * tail[:, -1:] * self.fades

    def _agreement(self, obs: Tensor, log_probs: Tensor) -> Tensor:
        advice, weights = self.advice(obs)
        return torch.sum(weights.T * log_probs.gather(0, advice.T.long() + self.firsts), 0)

    def evaluate_actions(self, obs: Any, actions: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        values, log_probs = self._heads(obs)
        bonus = self._agreement(obs, log_probs) if self.advised else values.new_zeros(len(obs))
        if self.warming_up:
            return values, self._log_prob(log_probs.detach(), actions), bonus
        entropy = -(log_probs.exp() * log_probs).sum(0)
        return values, self._log_prob(log_probs, actions), bonus + self.entropy_weight * entropy


class GuidedPPO(FastPPO):
    """Gives `FastPPO` the loss that the stock PPO gets from a `GuidedPolicy`."""

    policy_aliases: ClassVar[dict[str, type[BasePolicy]]] = {"MlpPolicy": GuidedPolicy}
    policy: GuidedPolicy

    def _actor_learns(self) -> bool:
        return self.policy.advised or not self.policy.warming_up

    def _differentiate_actor(
        self, batch: Minibatch, log_chances: Floats, chances: Floats, clip_range: float, slopes: Floats
    ) -> ActorScores:
        policy = self.policy
        heads = log_chances, chances, policy.edges
        samples = batch.actions, batch.old_log_probs, batch.advantages
        weights = (0.0, 0.0) if policy.warming_up else (1.0, policy.entropy_weight)
        scores = ActorScores(*differentiate_actor(*heads, *samples, clip_range, *weights, slopes))
        bonus = weights[1] * scores.entropy
        if policy.advised:
            advice, advice_weights = policy.advice(torch.from_numpy(batch.observations))
            bonus -= add_imitation(*heads, advice.numpy(), advice_weights.numpy(), slopes)
        return scores._replace(entropy=bonus)
