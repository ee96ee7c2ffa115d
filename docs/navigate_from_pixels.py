"""Trains stable-baselines3's CnnPolicy on Navigate from "map" pixels, and compares it with random actions.

python docs/navigate_from_pixels.py [SEED]
"""

import sys
import time
from collections.abc import Callable
from typing import Any

import gymnasium as gym
import numpy as np
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from torch import nn

from navalrogue_envs import make_sb3

ENV = "navalrogue:NavalRogue/Navigate-v0"
KEYWORDS: dict[str, Any] = {"observation": "map", "frame_skip": 20}
REWARD = {"progress": 20, "victory": 22}  # arriving gives up the potential, which is just under 20 by then
STEPS, LEVELS = 100_000, 500


class SmallCnn(BaseFeaturesExtractor):
    def __init__(self, space: gym.Space[Any]) -> None:
        super().__init__(space, features_dim=64)
        convolutions = nn.Conv2d(3, 8, 4, stride=4), nn.ReLU(), nn.Conv2d(8, 16, 4, stride=2), nn.ReLU()
        self.layers = nn.Sequential(*convolutions, nn.Flatten(), nn.Linear(16 * 7 * 7, 64), nn.ReLU())

    def forward(self, images: torch.Tensor) -> Any:
        return self.layers(images)


def share_reaching_port(act: Callable[[Any], Any]) -> float:
    """Over one episode on each of the first test levels."""
    envs = gym.make_vec(ENV, LEVELS, levels="test", **KEYWORDS)
    images, _ = envs.reset(seed=0, options={"level": range(LEVELS)})
    sailing, arrived = np.ones(LEVELS, bool), 0
    while sailing.any():
        images, _, terminated, truncated, _ = envs.step(act(images))
        arrived += int((sailing & terminated).sum())
        sailing &= ~(terminated | truncated)
    return arrived / LEVELS


def main(seed: int) -> None:
    torch.set_num_threads(1)
    started_s = time.process_time()
    model = PPO(
        "CnnPolicy",
        make_sb3(ENV, num_envs=32, reward=REWARD, shaping_gamma=1, **KEYWORDS),
        n_steps=32,
        batch_size=128,
        n_epochs=2,
        gamma=0.9,
        gae_lambda=0.8,
        learning_rate=1e-3,
        policy_kwargs={"features_extractor_class": SmallCnn},
        seed=seed,
    ).learn(STEPS)
    print(f"{STEPS:,} steps in {time.process_time() - started_s:.0f} CPU seconds")
    rng, choices = np.random.default_rng(seed), gym.make(ENV).action_space.nvec  # type: ignore[attr-defined]
    print(f"random: {share_reaching_port(lambda _: rng.integers(choices, size=(LEVELS, len(choices)))):.1%}")
    print(f"CnnPolicy: {share_reaching_port(lambda images: model.predict(images)[0]):.1%}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 0)
