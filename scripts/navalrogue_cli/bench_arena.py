"""Times the arena, evaluation, tuning and datasets, on one thread, once the compiled code is loaded."""

import tempfile
import time
from pathlib import Path

from navalrogue.ai import shipped_trees
from navalrogue_agents import evaluate
from navalrogue_agents.arena import run_arena, to_html
from navalrogue_agents.datasets import dataset_from_agent
from navalrogue_agents.tuning import tune

ARENA_TARGET_S = 30.0


def time_arena(games: int = 1000) -> float:
    """Seconds for a round robin of six agents, from the first game to the finished page."""
    agents = ["random", *shipped_trees(), "duelist", "berserker"]
    run_arena(["random", "corsair"], "Duel", games=2)
    started_s = time.perf_counter()
    to_html(run_arena(agents, "Duel", games=games, levels="validation"))
    return time.perf_counter() - started_s


def time_evaluate(agent: str = "admiral", env: str = "Duel", episodes: int = 1000) -> float:
    """Episodes a second, with the summary."""
    evaluate(agent, env, 1, max_episode_steps=1)
    started_s = time.perf_counter()
    played: int = evaluate(agent, env, episodes, levels="validation").summary["episodes"]
    return played / (time.perf_counter() - started_s)


def time_tune(episodes: int = 100, generations: int = 2) -> float:
    """Episodes a second, in a search whose candidates play `episodes` each. It needs the extra `tune`."""
    evaluate("privateer", episodes=1)
    with tempfile.TemporaryDirectory() as folder:
        started_s, out = time.perf_counter(), Path(folder) / "tuned.xml"
        played: int = tune("privateer", out=out, generations=generations, episodes=episodes).summary["episodes"]
        return played / (time.perf_counter() - started_s)


def time_dataset(env: str = "Duel", episodes: int = 100) -> float:
    """Steps of `admiral` played and written in a second. It needs the extra `dataset`."""
    with tempfile.TemporaryDirectory() as folder:
        dataset_from_agent("admiral", "warm-v0", env, 1, root=folder, max_episode_steps=1)
        started_s = time.perf_counter()
        steps = int(dataset_from_agent("admiral", "timed-v0", env, episodes, root=folder).total_steps)
        return steps / (time.perf_counter() - started_s)
