"""Minari datasets, from any agent or from replays."""

from navalrogue_agents.datasets.from_agents import dataset_from_agent
from navalrogue_agents.datasets.from_replays import dataset_from_replays

__all__ = ["dataset_from_agent", "dataset_from_replays"]
