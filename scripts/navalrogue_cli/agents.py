"""Agents as a command line names them."""

import sys
from collections.abc import Sequence

from navalrogue.errors import NavalRogueError
from navalrogue_agents.agents import Agent, load_agent
from navalrogue_envs.policies import Policy


def look_in_working_directory(*names: str) -> None:
    """So that `module:callable` is found there, as it would be under `python`."""
    if any(":" in name for name in names) and "" not in sys.path:
        sys.path.append("")


def load_agents(names: Sequence[str], seed: int, opponent: str = "") -> list[Agent]:
    look_in_working_directory(*names, opponent)
    return [load_agent(name, seed) for name in names]


def trained_env(agents: Sequence[Agent]) -> str:
    """The environment that the policies among `agents` were trained on, or Duel if there are none."""
    envs = {agent.description.env for agent in agents if isinstance(agent, Policy)} - {""}
    if len(envs) > 1:
        raise NavalRogueError(f"the policies were trained on {' and '.join(sorted(envs))}: choose with --env")
    return envs.pop() if envs else "Duel"
