"""RLlib's PPO, with a native vector environment in each of its runners. It learns to make port in `Navigate`.

Run it with `python examples/rllib_ppo.py [ADDRESS]`, where the address is that of a Ray cluster, by default `auto`.
"""

import sys
from typing import Any

import numpy as np
import ray
import torch
from numpy.typing import NDArray
from ray.rllib.algorithms.ppo import PPOConfig
from ray.rllib.core.rl_module.default_model_config import DefaultModelConfig

from navalrogue_agents import evaluate

RUNNERS, WORLDS = 2, 64  # worlds in each runner
FRAME_SKIP = 20  # RLlib spends far longer on a step than the game does, so a step is a whole second


class Captain:
    """A trained module as an agent that `evaluate` and the arena take."""

    frame_skip, memoryless = FRAME_SKIP, True

    def __init__(self, module: Any) -> None:
        self.module = module

    def act(self, obs: NDArray[np.float32], mask: Any, episode_start: Any) -> Any:
        with torch.no_grad():
            logits = self.module.forward_inference({"obs": torch.as_tensor(obs)})["action_dist_inputs"]
        branches = logits.split(self.module.action_space.nvec.tolist(), dim=1)
        return torch.stack([branch.argmax(dim=1) for branch in branches], dim=1).numpy()


def train(iterations: int = 40, seed: int = 0) -> Any:
    """Returns the algorithm, whose runners live until its `stop`."""
    config = (
        PPOConfig()
        # The part before the colon makes each runner import navalrogue. `env_config` holds keywords of `gym.make`.
        .environment(
            "navalrogue:NavalRogue/Navigate-v0", env_config={"frame_skip": FRAME_SKIP, "shaping_gamma": 0.9}
        )
        .env_runners(
            num_env_runners=RUNNERS, num_envs_per_env_runner=WORLDS, gym_env_vectorize_mode="vector_entry_point"
        )
        .training(
            train_batch_size_per_learner=2048, minibatch_size=512, num_epochs=3, lr=2e-3, gamma=0.9, lambda_=0.8
        )
        .rl_module(model_config=DefaultModelConfig(fcnet_hiddens=[64, 64], vf_share_layers=False))
        .debugging(seed=seed)
    )
    algorithm = config.build_algo()
    for _ in range(iterations):
        sampled = algorithm.train()["env_runners"]
        steps, mean_return = sampled["num_env_steps_sampled_lifetime"], sampled.get("episode_return_mean", np.nan)
        print(f"{steps:,.0f} steps, mean return {mean_return:.2f}")
    return algorithm


if __name__ == "__main__":
    ray.init(sys.argv[1] if sys.argv[1:] else "auto")
    result = evaluate(Captain(train().get_module()), "Navigate")
    print(f"It makes port on {result.win_rate:.0%} of {len(result.outcomes):,} test levels.")
