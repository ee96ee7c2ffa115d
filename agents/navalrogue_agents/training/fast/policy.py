"""A policy and a rollout buffer that make stable-baselines3's PPO faster on `MultiDiscrete` actions."""

from collections.abc import Generator
from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from stable_baselines3.common.buffers import RolloutBuffer
from stable_baselines3.common.policies import ActorCriticPolicy
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from stable_baselines3.common.type_aliases import RolloutBufferSamples
from torch import Tensor, nn

from navalrogue_agents.training.fast.kernels import MASK_PENALTY


class WithoutTail(BaseFeaturesExtractor):
    def __init__(self, observation_space: spaces.Box, hidden: int) -> None:
        super().__init__(observation_space, observation_space.shape[0] - hidden)

    def forward(self, observations: Tensor) -> Tensor:
        return observations[:, : self.features_dim]


class FastPolicy(ActorCriticPolicy):
    """`MlpPolicy` with ReLU and fused Adam, and with its heads computed without `torch.distributions`.

    With `masked=n`, an observation's last n values are 1 or 0, and allow or forbid the last n choices.
    The networks see neither those nor the `hidden` values before them.
    """

    def __init__(self, *arguments: Any, masked: int = 0, hidden: int = 0, **keywords: Any) -> None:
        defaults: dict[str, Any] = {"activation_fn": nn.ReLU, "optimizer_kwargs": {"eps": 1e-5, "fused": True}}
        if tail := masked + hidden:
            defaults |= {"features_extractor_class": WithoutTail, "features_extractor_kwargs": {"hidden": tail}}
        super().__init__(*arguments, **defaults | keywords)
        if not isinstance(self.action_space, spaces.MultiDiscrete) or not self.share_features_extractor:
            raise ValueError("FastPolicy needs a MultiDiscrete action space and a shared features extractor")
        nn.init.zeros_(self.value_net.weight)  # a random critic's noise would drown small rewards
        self.masked, self.sizes = masked, self.action_space.nvec.tolist()
        self.hidden, self.edges = hidden, np.cumsum([0, *self.sizes], dtype=np.int64)
        self.firsts: Tensor
        self.register_buffer("firsts", torch.tensor(self.edges[:-1, None]), False)

    def _get_constructor_parameters(self) -> dict[str, Any]:
        return super()._get_constructor_parameters() | {"masked": self.masked, "hidden": self.hidden}

    def actor_layers(self) -> list[nn.Linear]:
        return [part for part in (*self.mlp_extractor.policy_net, self.action_net) if type(part) is nn.Linear]

    def critic_layers(self) -> list[nn.Linear]:
        return [part for part in (*self.mlp_extractor.value_net, self.value_net) if type(part) is nn.Linear]

    def _heads(self, obs: Any) -> tuple[Tensor, Tensor]:
        """Values, and log probabilities with a row for each choice: torch is slow along a short last axis."""
        actor, critic = self.mlp_extractor(self.extract_features(obs))
        head: Any = self.action_net
        logits = torch.addmm(head.bias[:, None], head.weight, actor.T)
        if self.masked:
            logits[-self.masked :] += (obs[:, -self.masked :].T - 1) * MASK_PENALTY
        return self.value_net(critic), torch.cat(
            [branch.log_softmax(0) for branch in torch.split(logits, self.sizes)]
        )

    def _log_prob(self, log_probs: Tensor, actions: Tensor) -> Tensor:
        return log_probs.gather(0, actions.T.long() + self.firsts).sum(0)

    def forward(self, obs: Tensor, deterministic: bool = False) -> tuple[Tensor, Tensor, Tensor]:
        values, log_probs = self._heads(obs)
        gumbel = 0 if deterministic else -torch.rand_like(log_probs).clamp_(min=1e-12).log_().neg_().log_()
        actions = torch.stack([branch.max(0).indices for branch in torch.split(log_probs + gumbel, self.sizes)], 1)
        return actions, values, self._log_prob(log_probs, actions)

    def evaluate_actions(self, obs: Any, actions: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        values, log_probs = self._heads(obs)
        return values, self._log_prob(log_probs, actions), -(log_probs.exp() * log_probs).sum(0)

    def _predict(self, observation: Any, deterministic: bool = False) -> Tensor:
        return self.forward(observation, deterministic)[0]


class FastBuffer(RolloutBuffer):
    """Draws minibatches straight from the rollout, with no transposed copy of it and one copy of each row."""

    def get(self, batch_size: int | None = None) -> Generator[RolloutBufferSamples, None, None]:
        arrays = (self.observations, self.actions, self.values, self.log_probs, self.advantages, self.returns)
        columns = [torch.as_tensor(array, device=self.device).flatten(0, 1) for array in arrays]
        order = torch.randperm(len(columns[0]), device=self.device)
        for rows in torch.split(order, batch_size or len(order)):
            yield RolloutBufferSamples(*(column.index_select(0, rows) for column in columns))
