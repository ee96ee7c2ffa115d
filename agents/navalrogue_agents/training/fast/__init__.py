"""Faster parts for stable-baselines3's PPO on `MultiDiscrete` actions. They compute what the stock parts do."""

from navalrogue_agents.training.fast.policy import FastBuffer, FastPolicy
from navalrogue_agents.training.fast.ppo import FastPPO

__all__ = ["FastBuffer", "FastPPO", "FastPolicy"]
