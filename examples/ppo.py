"""PPO in plain PyTorch, on Gymnasium's vector interface. It learns to make port in `Navigate`.

Run it with `python examples/ppo.py`.
"""

import gymnasium as gym
import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.distributions import Categorical

from navalrogue_agents import evaluate
from navalrogue_envs import FEATURE_NAMES

WORLDS, HORIZON, EPOCHS, MINIBATCHES = 256, 16, 2, 4
GAMMA, LAMBDA, CLIP, LEARNING_RATE, ENTROPY_BONUS = 0.98, 0.9, 0.2, 3e-3, 0.003
PARTS = ("own.speed", "own.turning", "own.sail", "own.aground", "own.wind", "land.", "ports.")
FEATURES = [index for index, name in enumerate(FEATURE_NAMES) if name.startswith(PARTS)]


def network(outputs: int) -> nn.Module:
    return nn.Sequential(
        nn.Linear(len(FEATURES), 64), nn.ReLU(), nn.Linear(64, 64), nn.ReLU(), nn.Linear(64, outputs)
    )


def as_actions(choices: Tensor) -> NDArray[np.int64]:
    """The agent works the rudder and the sails. The anchor, guns and trade stay at zero."""
    return np.pad(choices.numpy(), ((0, 0), (0, 3)))


class Agent(nn.Module):
    frame_skip = 20  # a decision each second, so that random play gets somewhere

    def __init__(self) -> None:
        super().__init__()
        self.actor, self.critic = network(2 * 3), network(1)

    def policy(self, inputs: Tensor) -> Categorical:
        return Categorical(logits=self.actor(inputs).unflatten(-1, (2, 3)), validate_args=False)

    @torch.no_grad()
    def act(self, obs: NDArray[np.float32], mask: object, episode_start: object) -> NDArray[np.int64]:
        """All that `evaluate` and the arena need."""
        return as_actions(self.policy(torch.from_numpy(obs[:, FEATURES])).logits.argmax(-1))


@torch.no_grad()
def advantages_of(values: Tensor, rewards: Tensor, terminated: Tensor, ended: Tensor) -> Tensor:
    """The step that ends an episode returns its last observation, so a timeout bootstraps from the next value."""
    advantages = rewards + GAMMA * values[1:] * ~terminated - values[:-1]
    for step in reversed(range(HORIZON - 1)):
        advantages[step] += GAMMA * LAMBDA * advantages[step + 1] * ~ended[step]
    return advantages


def update(agent: Agent, optimiser: torch.optim.Optimizer, *samples: Tensor) -> None:
    for _ in range(EPOCHS):
        for rows in torch.randperm(len(samples[0])).chunk(MINIBATCHES):
            inputs, choices, old_log_probs, advantages, returns = (part[rows] for part in samples)
            policy, advantages = agent.policy(inputs), (advantages - advantages.mean()) / (advantages.std() + 1e-8)
            ratios = (policy.log_prob(choices).sum(-1) - old_log_probs).exp()
            gain = torch.min(ratios * advantages, ratios.clamp(1 - CLIP, 1 + CLIP) * advantages).mean()
            value_loss = (agent.critic(inputs)[:, 0] - returns).square().mean()
            optimiser.zero_grad()
            (value_loss / 2 - gain - ENTROPY_BONUS * policy.entropy().sum(-1).mean()).backward()
            optimiser.step()


def train(steps: int = 500_000, seed: int = 0) -> Agent:
    torch.manual_seed(seed)
    agent = Agent()
    optimiser = torch.optim.Adam(agent.parameters(), LEARNING_RATE)
    envs = gym.make_vec(
        "navalrogue:NavalRogue/Navigate-v0", WORLDS, frame_skip=agent.frame_skip, shaping_gamma=GAMMA
    )
    inputs, ended = torch.from_numpy(envs.reset(seed=seed)[0][:, FEATURES]), np.zeros(WORLDS, bool)
    for _ in range(steps // (WORLDS * HORIZON)):
        rollout = []
        with torch.no_grad():
            for _ in range(HORIZON):
                played, policy = ~ended, agent.policy(inputs)  # the step after an ending only resets its world
                choices = policy.sample()
                obs, rewards, terminated, truncated, _ = envs.step(as_actions(choices))
                ended = terminated | truncated
                results = map(torch.from_numpy, (rewards.astype(np.float32), terminated, ended, played))
                rollout.append((inputs, choices, policy.log_prob(choices).sum(-1), *results))
                inputs = torch.from_numpy(obs[:, FEATURES])
            seen, chosen, log_probs, *outcomes, valid = map(torch.stack, zip(*rollout, strict=True))
            values = agent.critic(torch.cat([seen, inputs[None]]))[..., 0]
        advantages = advantages_of(values, *outcomes)
        samples = (seen, chosen, log_probs, advantages, advantages + values[:-1])
        update(agent, optimiser, *(part[valid] for part in samples))
    return agent


if __name__ == "__main__":
    torch.set_num_threads(1)
    for name, agent in (("Untrained", train(steps=0)), ("Trained", train())):
        print(f"{name}, it makes port on {evaluate(agent, 'Navigate').win_rate:.1%} of 1,000 test levels.")
