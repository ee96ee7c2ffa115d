"""A round robin of any agents, with ratings, intervals and a report."""

from navalrogue_agents.arena.report import to_html
from navalrogue_agents.arena.sheet import to_csv
from navalrogue_agents.arena.standings import Standings
from navalrogue_agents.arena.tournament import run_arena

__all__ = ["Standings", "run_arena", "to_csv", "to_html"]
