"""Plays the arena's games: a round robin in Duel, and each agent alone in the other environments."""

import collections
import itertools
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from navalrogue.ai import Tree
from navalrogue.batch.threads import MAX_THREADS
from navalrogue.config import Config, load_settings
from navalrogue.errors import NavalRogueError, unknown, whole_number
from navalrogue.state import DECISION_TICKS
from navalrogue_agents.agents import agent_name, load_agent
from navalrogue_agents.arena.standings import Leg, Standings
from navalrogue_agents.arena.watchers import EnemyTallies, Tracker
from navalrogue_agents.evaluation import MAX_EPISODES, evaluate
from navalrogue_agents.results import Evaluation
from navalrogue_envs.levels import Levels
from navalrogue_envs.scenarios import default_settings, find_scenario

DUEL = "Duel"
DEFAULT_ENVS = (DUEL, "Voyage", "Campaign")
MAX_AGENTS = 64
MAX_GAMES = 5_000_000  # in the whole round robin
_DUELS_PER_THREAD = 512  # a leg of the default length is one wave, so no world waits twice for the slowest game


def name_agents(agents: Mapping[str, Any] | Iterable[Any]) -> dict[str, Any]:
    """Agents by name. Those that share one are numbered: `admiral`, `admiral (2)`."""
    if isinstance(agents, Mapping):
        return {str(name): agent for name, agent in agents.items()}
    if isinstance(agents, str | os.PathLike) or not isinstance(agents, Iterable):
        raise NavalRogueError(f"agents must be a list, or a mapping from names to agents, not {agents!r:.80}")
    named: dict[str, Any] = {}
    for agent in itertools.islice(agents, MAX_AGENTS + 1):
        name = agent_name(agent)
        names = itertools.chain([name], (f"{name} ({number})" for number in itertools.count(2)))
        named[next(name for name in names if name not in named)] = agent
    return named


def _check_entries(names: list[str], envs: list[str], games: int, runs: Mapping[str, Sequence[str]]) -> None:
    least = 2 if DUEL in envs else 1
    if not least <= len(names) <= MAX_AGENTS:
        raise NavalRogueError(f"this arena takes {least} to {MAX_AGENTS} agents")
    if not envs:
        raise NavalRogueError("envs must name at least one environment")
    if whole_number("games", games, 2, MAX_EPISODES) % 2:
        raise NavalRogueError(f"games must be even, as each level is played from both sides, not {games}")
    if games * len(names) * (len(names) - 1) // 2 > MAX_GAMES:
        raise NavalRogueError(
            f"{len(names)} agents at {games:,} games a pair pass the limit of {MAX_GAMES:,} games"
        )
    for method, members in runs.items():
        if isinstance(members, str) or len(members) < 2 or len(set(members)) < len(members):
            raise NavalRogueError(f"the runs of {method!r} must be two or more different agents, not {members!r}")
        for member in members:
            if member not in names:
                raise NavalRogueError(f"among the runs of {method!r}: {unknown('agent', member, names)}")


def run_arena(
    agents: Mapping[str, Any] | Iterable[Any],
    envs: str | Sequence[str] = DEFAULT_ENVS,
    *,
    games: int = 1000,
    episodes: int = 100,
    runs: Mapping[str, Sequence[str]] | None = None,
    opponent: Any = "corsair",
    levels: Levels = "test",
    config: Config = None,
    seed: int = 0,
    threads: int = 1,
    on_progress: Callable[[float, str], None] | None = None,
) -> Standings:
    """Each pair plays `games` duels. In every other environment each agent plays `episodes` against `opponent`.

    `runs` names the agents that are training runs of one method. `on_progress` gets the share done, and a note.
    """
    named, runs = name_agents(agents), runs or {}
    envs = list(dict.fromkeys(find_scenario(env).name for env in ([envs] if isinstance(envs, str) else envs)))
    _check_entries(list(named), envs, games, runs)
    whole_number("episodes", episodes, 1, MAX_EPISODES)
    settings = {env: load_settings(config, default_settings(env)) for env in envs}
    if DUEL in envs and settings[DUEL].run.count != 1:
        raise NavalRogueError("a duel in the arena is one run: leave run.count at 1")
    players = {name: load_agent(agent, seed) for name, agent in named.items()}
    pairs = list(itertools.permutations(players, 2)) if DUEL in envs else []
    alone = [(env, name) for env in envs if env != DUEL for name in players]
    finished, jobs = itertools.count(), len(pairs) + len(alone)

    def play(name: str, env: str, count: int, note: str, **keywords: Any) -> Evaluation:
        before, show = next(finished), on_progress or (lambda *_: None)
        keywords |= {"levels": levels, "config": settings[env], "seed": seed, "threads": threads}
        return evaluate(
            players[name],
            env,
            count,
            on_progress=lambda done, of: show((before + done / of) / jobs, note),
            **keywords,
        )

    legs, num_envs = {}, _DUELS_PER_THREAD * whole_number("threads", threads, 1, MAX_THREADS)
    for number, (first, second) in enumerate(pairs):
        enemy, tracker = EnemyTallies(games // 2), Tracker(number)
        seats: dict[str, Any] = {"opponent": players[second], "watchers": [enemy, tracker], "both_sides": False}
        if isinstance(players[first], Tree) and not getattr(players[second], "memoryless", False):
            seats["frame_skip"] = getattr(players[second], "frame_skip", None) or DECISION_TICKS  # to keep in step
        result = play(first, DUEL, games // 2, f"{first} against {second}", num_envs=num_envs, **seats)
        legs[first, second] = Leg(result, enemy.tallies, tracker.fight)
    solos: dict[str, dict[str, Evaluation]] = collections.defaultdict(dict)
    for env, name in alone:
        solos[env][name] = play(name, env, episodes, f"{name} in {env}", opponent=opponent)
    return Standings(list(players), legs, dict(solos), {method: list(runs[method]) for method in runs})
