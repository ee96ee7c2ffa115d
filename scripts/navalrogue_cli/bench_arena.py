"""Times a six-agent round robin."""

import time

from navalrogue.ai import shipped_trees
from navalrogue_agents.arena import run_arena, to_html

ARENA_TARGET_S = 30.0


def time_arena(games: int = 1000) -> float:
    """Seconds on one thread, from the first game to the finished page."""
    agents = ["random", *shipped_trees(), "duelist", "berserker"]
    run_arena(["random", "corsair"], "Duel", games=2)  # loads the compiled code
    started_s = time.perf_counter()
    to_html(run_arena(agents, "Duel", games=games, levels="validation"))
    return time.perf_counter() - started_s
