"""Agents as a command line names them, and their results as it prints them."""

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

from navalrogue.errors import NavalRogueError
from navalrogue_agents.agents import Agent, load_agent
from navalrogue_cli.terminal import out, print_table
from navalrogue_envs.policies import Policy

if TYPE_CHECKING:
    from navalrogue_agents.arena.tables import Table


def look_in_working_directory(*names: str) -> None:
    """So that `module:callable` is found there, as it would be under `python`."""
    if any(":" in name for name in names) and "" not in sys.path:
        sys.path.append("")


def load_agents(names: Sequence[str], seed: int, *opponents: str) -> list[Agent]:
    look_in_working_directory(*names, *opponents)
    return [load_agent(name, seed) for name in names]


def trained_env(agents: Sequence[Agent]) -> str:
    """The environment that the policies among `agents` were trained on, or Duel if there are none."""
    envs = {agent.description.env for agent in agents if isinstance(agent, Policy)} - {""}
    if len(envs) > 1:
        raise NavalRogueError(f"the policies were trained on {' and '.join(sorted(envs))}: choose with --env")
    return envs.pop() if envs else "Duel"


def print_results(table: "Table") -> None:
    out.print(table.title, style="bold")
    out.print(table.note, style="dim")
    print_table(table.headings, [["\n".join(filter(None, (c.text, c.detail))) for c in row] for row in table.rows])
