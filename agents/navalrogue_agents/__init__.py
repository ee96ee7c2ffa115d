"""Agents by name, their evaluation, and their training."""

from typing import TYPE_CHECKING, Any

from navalrogue.errors import require
from navalrogue_agents.agents import Actor, RandomAgent, load_agent
from navalrogue_agents.evaluation import evaluate
from navalrogue_agents.results import Evaluation

if TYPE_CHECKING:
    from pathlib import Path

__all__ = ["Actor", "Evaluation", "RandomAgent", "evaluate", "load_agent", "train"]


def train(env: str | None = None, **keywords: Any) -> "Path":
    """Train PPO and return the run's folder. It takes the keywords of `training.trainer.Trainer`."""
    folder: Path = require("navalrogue_agents.training.trainer", "train").Trainer(env, **keywords).learn()
    return folder
