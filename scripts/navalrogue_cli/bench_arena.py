"""Times a six-agent round robin."""

import time
from collections.abc import Sequence
from typing import Any

from navalrogue.ai import shipped_trees
from navalrogue_agents.arena import run_arena, to_html
from navalrogue_cli.bench_seats import untrained_policy

ARENA_TARGET_S = 30.0


def time_arena(agents: Sequence[Any] | None = None, games: int = 1000) -> float:
    """Seconds on one thread, from the first game to the finished page.

    By default `random`, the three trees and two untrained policies, whose games are longer than good agents' are.
    """
    agents = agents or ["random", *shipped_trees(), untrained_policy(), untrained_policy()]
    run_arena(["random", "corsair"], "Duel", games=2)  # loads the compiled code
    started_s = time.perf_counter()
    to_html(run_arena(agents, "Duel", games=games, levels="validation"))
    return time.perf_counter() - started_s
