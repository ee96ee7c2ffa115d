"""Learning from a tree on the states that the learner itself reaches (DAgger), inside PPO's own update.

The tree's advice rides in the observation, where the networks do not see it, so it needs no buffer of its own.
"""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from navalrogue.senses.features import FEATURE_INDEX
from navalrogue_agents.training.fast import FastPolicy
from navalrogue_agents.training.recipes import Recipe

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

    def __init__(self, *arguments: Any, hidden: int = 0, **keywords: Any) -> None:
        super().__init__(*arguments, hidden=hidden, **keywords)
        self.advised, self.warming_up = hidden > 0, True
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

    def _agreement(self, obs: Tensor, log_probs: Tensor) -> Tensor:
        *advice, fighting = obs[:, self.features_dim : self.features_dim + len(self.sizes) + 1].T
        weights = (self.calm_weight + (self.fight_weight - self.calm_weight) * fighting).repeat(len(advice), 1)
        if self.masked:
            weights[-1] = self.calm_weight
        return torch.sum(weights * log_probs.gather(0, torch.stack(advice).long() + self.firsts), 0)

    def evaluate_actions(self, obs: Any, actions: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        values, log_probs = self._heads(obs)
        bonus = self._agreement(obs, log_probs) if self.advised else values.new_zeros(len(obs))
        if self.warming_up:
            return values, self._log_prob(log_probs.detach(), actions), bonus
        entropy = -(log_probs.exp() * log_probs).sum(0)
        return values, self._log_prob(log_probs, actions), bonus + self.entropy_weight * entropy
