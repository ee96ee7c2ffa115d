"""Plays the arena's games: a round robin in Duel, and each agent alone in the other environments."""

import dataclasses
import functools
import itertools
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from navalrogue.ai import Tree
from navalrogue.batch.threads import MAX_THREADS
from navalrogue.config import Config
from navalrogue.errors import NavalRogueError, unknown, whole_number
from navalrogue.state import DECISION_TICKS
from navalrogue_agents.agents import Agent, agent_name, load_agent, load_opponents
from navalrogue_agents.arena.legs import DUELS_PER_THREAD, join_legs, play_leg
from navalrogue_agents.arena.standings import Standings
from navalrogue_agents.conditions import Conditions, Factors, Split, load_conditions, split_conditions
from navalrogue_agents.evaluation import MAX_EPISODES, list_fixtures, play
from navalrogue_agents.jobs import Runner, open_runner
from navalrogue_agents.results import Evaluation, Fixtures, join_evaluations
from navalrogue_envs.levels import Levels
from navalrogue_envs.scenarios import find_scenario

DUEL = "Duel"
DEFAULT_ENVS = (DUEL, "Voyage", "Campaign")
MAX_AGENTS = 64
MAX_GAMES = 5_000_000  # in the whole round robin
_JOB_DUELS, _JOB_EPISODES = 2048, 128  # for each thread of a job on a cluster: a few seconds of play


class _Heat(NamedTuple):
    """What one agent plays under one set of conditions. Any stretch of its fixtures can be played apart."""

    note: str
    play: Callable[..., Any]
    fixtures: Fixtures
    job_size: int
    join: Callable[[list[Any]], Any]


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


def _legs(players: Mapping[str, Agent], seen: Conditions, games: int, common: dict[str, Any]) -> dict[Any, _Heat]:
    """By the agents in the player's seat and the enemy's."""
    fixtures = list_fixtures(find_scenario(DUEL), common["levels"], games // 2, common["seed"], both_sides=False)
    against = {name: seen._replace(opponents=load_opponents(player)) for name, player in players.items()}
    heats = {}
    for number, (first, second) in enumerate(itertools.permutations(players, 2)):
        keywords: dict[str, Any] = common | {"followed": number, "num_envs": DUELS_PER_THREAD * common["threads"]}
        if isinstance(players[first], Tree) and not getattr(players[second], "memoryless", False):
            # An opponent with a memory must decide in step with the worlds.
            keywords["frame_skip"] = getattr(players[second], "frame_skip", None) or DECISION_TICKS
        leg = functools.partial(play_leg, players[first], DUEL, against[second], **keywords)
        heats[first, second] = _Heat(f"{first} against {second}", leg, fixtures, _JOB_DUELS, join_legs)
    return heats


def _solos(
    players: Mapping[str, Agent], env: str, split: Split, episodes: int, common: dict[str, Any]
) -> dict[Any, _Heat]:
    """By the environment, the agent, and the factor that is held out or None."""
    fixtures = list_fixtures(find_scenario(env), common["levels"], episodes, common["seed"])
    return {
        (env, name, factor): _Heat(
            f"{name} in {env}" + f", {factor} held out" * bool(factor),
            functools.partial(play, player, env, conditions, **common),
            fixtures,
            _JOB_DUELS if env == DUEL else _JOB_EPISODES,
            join_evaluations,
        )
        for name, player in players.items()
        for factor, conditions in [(None, split.seen), *split.held_out.items()]
    }


def _play_heats(
    heats: Mapping[Any, _Heat], run: Runner, job_factor: int, show: Callable[[float, str], None]
) -> dict[Any, Any]:
    def jobs_of(heat: _Heat) -> Iterator[tuple[_Heat, Callable[..., Any]]]:
        size = heat.job_size * job_factor
        for first in range(0, len(heat.fixtures.levels), size):
            yield heat, functools.partial(heat.play, heat.fixtures.stretch(first, first + size))

    def show_within(done: int, total: int) -> None:
        show((len(results) + done / total) / len(jobs), jobs[len(results)][0].note)

    jobs, results = [job for heat in heats.values() for job in jobs_of(heat)], list[Any]()
    for result in run((job for _, job in jobs), show_within):
        show_within(1, 1)
        results.append(result)
    parts = iter(results)
    return {key: heat.join([next(parts) for _ in jobs_of(heat)]) for key, heat in heats.items()}


def run_arena(
    agents: Mapping[str, Any] | Iterable[Any],
    envs: str | Sequence[str] = DEFAULT_ENVS,
    *,
    games: int = 1000,
    episodes: int = 100,
    runs: Mapping[str, Sequence[str]] | None = None,
    opponent: Any = "corsair",
    ally: Any = None,
    levels: Levels = "test",
    config: Config = None,
    trained_on: Factors = None,
    hold_out: Factors = None,
    seed: int = 0,
    threads: int = 1,
    ray: str | None = None,
    on_progress: Callable[[float, str], None] | None = None,
) -> Standings:
    """Each pair plays `games` duels. In every other environment each agent plays `episodes` against `opponent`.

    With `hold_out` it plays those again under each held-out factor, and likewise `games` duels against `opponent`.
    `runs` names the agents that are training runs of one method. `ray` is the address of a cluster to play on.
    `on_progress` gets the share done, and a note.
    """
    named, runs = name_agents(agents), runs or {}
    envs = list(dict.fromkeys(find_scenario(env).name for env in ([envs] if isinstance(envs, str) else envs)))
    _check_entries(list(named), envs, games, runs)
    whole_number("episodes", episodes, 1, MAX_EPISODES)
    threads, opponents = whole_number("threads", threads, 1, MAX_THREADS), load_opponents(opponent)
    splits = {
        env: split_conditions(load_conditions(env, config, opponents, ally), trained_on, hold_out) for env in envs
    }
    if DUEL in envs and splits[DUEL].seen.settings.run.count != 1:
        raise NavalRogueError("a duel in the arena is one run: leave run.count at 1")
    if DUEL in envs and splits[DUEL].seen.ally:
        raise NavalRogueError("allies would favour one seat of a duel: leave allies.count at 0, or leave out Duel")
    players = {name: load_agent(agent, seed) for name, agent in named.items()}
    common = {"levels": levels, "seed": seed, "threads": threads}
    legs = _legs(players, splits[DUEL].seen, games, common) if DUEL in envs else {}
    heats, alone = dict(legs), [env for env in envs if env != DUEL or hold_out]
    for env in alone:
        heats |= _solos(players, env, splits[env], games if env == DUEL else episodes, common)
    with open_runner(ray, threads) as run:
        played = _play_heats(heats, run, MAX_EPISODES if ray is None else threads, on_progress or (lambda *_: None))

    def solo(env: str, name: str) -> Evaluation:
        seen: Evaluation = played[env, name, None]
        return dataclasses.replace(seen, held_out={key: played[env, name, key] for key in splits[env].held_out})

    solos = {env: {name: solo(env, name) for name in players} for env in alone}
    methods = {method: list(runs[method]) for method in runs}
    return Standings(list(players), {pair: played[pair] for pair in legs}, solos, methods)
