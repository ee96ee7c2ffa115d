"""Keeps a learner's networks alike to port and to starboard, as the game is.

Left free, a learner often comes to circle one way and fire one broadside, and never gets better than that.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from stable_baselines3.common.callbacks import BaseCallback

from navalrogue_agents.training.fast import FastPolicy
from navalrogue_agents.training.mirror import changes_sign, mirror_choice, mirror_feature


class Mirror(NamedTuple):
    """In the mirror, each value is its partner's times its sign."""

    partners: NDArray[np.int64]
    signs: NDArray[np.float32]

    def reflect(self, rows: NDArray[np.float32]) -> NDArray[np.float32]:
        return rows[..., self.partners] * self.signs


def _unsigned(partners: Sequence[int]) -> Mirror:
    return Mirror(np.array(partners), np.ones(len(partners), np.float32))


def feature_mirror(features: Sequence[str]) -> Mirror:
    partners = [features.index(mirror_feature(name)) for name in features]
    return Mirror(np.array(partners), np.where(list(map(changes_sign, features)), -1, 1).astype(np.float32))


def choice_mirror(branches: Mapping[str, Sequence[str]]) -> Mirror:
    outputs = [(branch, choice) for branch, choices in branches.items() for choice in choices]
    return _unsigned([outputs.index((branch, mirror_choice(choice))) for branch, choice in outputs])


class Symmetry(BaseCallback):
    """Pairs each hidden unit with another, which does for the mirrored state what the first does for the state."""

    def __init__(self, network: FastPolicy, features: Sequence[str], branches: Mapping[str, Sequence[str]]) -> None:
        super().__init__()
        self._ties: list[tuple[torch.Tensor, torch.Tensor, torch.Tensor]] = []
        for layers, last in (
            (network.actor_layers(), choice_mirror(branches)),
            (network.critic_layers(), _unsigned([0])),
        ):
            hidden = [_unsigned(range(layer.out_features)[::-1]) for layer in layers[:-1]]
            for layer, inputs, outputs in zip(
                layers, [feature_mirror(features), *hidden], [*hidden, last], strict=True
            ):
                self._tie(
                    layer.weight, outputs.partners[:, None] * layer.in_features + inputs.partners, inputs.signs
                )
                self._tie(layer.bias, outputs.partners, outputs.signs)

    def _tie(self, parameter: torch.Tensor, partners: NDArray[np.int64], signs: NDArray[np.float32]) -> None:
        places, factors = (torch.as_tensor(array, device=parameter.device) for array in (partners, signs))
        self._ties.append((parameter, places, factors))

    def _on_step(self) -> bool:
        return True

    def _on_rollout_start(self) -> None:
        """Gives each weight and its partner their mean."""
        for parameter, partners, signs in self._ties:
            parameter.data.lerp_(parameter.data.take(partners) * signs, 0.5)
