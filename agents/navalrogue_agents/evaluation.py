"""Plays a fixed list of episodes, each to its end."""

import dataclasses
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np
from numpy.typing import NDArray

from navalrogue.actions import check_actions
from navalrogue.ai import Tree
from navalrogue.batch.threads import MAX_THREADS, limit_blas
from navalrogue.config import Config
from navalrogue.errors import NavalRogueError, whole_number
from navalrogue.state import Mission
from navalrogue_agents.agents import Actor, Agent, agent_name, load_agent
from navalrogue_agents.conditions import Conditions, Factors, load_conditions, split_conditions
from navalrogue_agents.fingerprint import VERSION, rules_hash
from navalrogue_agents.jobs import Progress
from navalrogue_agents.results import Evaluation, Fixtures
from navalrogue_envs.episodes import ENDED, Observations
from navalrogue_envs.levels import Levels, level_range
from navalrogue_envs.options import Start
from navalrogue_envs.reports import COLUMNS
from navalrogue_envs.scenarios import Scenario, find_scenario
from navalrogue_envs.simulation import MAX_WORLDS, Simulation

if TYPE_CHECKING:
    from navalrogue_agents.recording import Recordings

DEFAULT_EPISODES = 1000
MAX_EPISODES = 1_000_000
MAX_SEED = 2**31 - 1
WORLDS_PER_THREAD = 256


class Watcher(Protocol):
    """Looks on as an evaluation plays. World i starts with fixture i."""

    def note_step(self, simulation: Simulation) -> None:
        """Before each step, with its actions in place."""

    def note_ends(self, simulation: Simulation, worlds: NDArray[np.int64], fixtures: NDArray[np.int64]) -> None:
        """When these worlds have finished these fixtures, before they take others."""


def list_fixtures(
    scenario: Scenario, levels: Levels, episodes: int | None, seed: int, both_sides: bool = True
) -> Fixtures:
    """The levels in order, from both sides in a duel, and round again if there are more episodes than that."""
    span, sides = level_range(levels), 2 if both_sides and scenario.mission == Mission.DUEL else 1
    if episodes is None:
        episodes = DEFAULT_EPISODES if isinstance(levels, str) else len(span) * sides
    order = np.arange(whole_number("episodes", episodes, 1, MAX_EPISODES))
    return Fixtures(
        levels=span.start + span.step * (order // sides % len(span)),
        swaps=order % sides == 1,
        seeds=whole_number("seed", seed, 0, MAX_SEED) * MAX_EPISODES + order,
    )


def seat_keywords(agent: Agent, keywords: dict[str, Any]) -> dict[str, Any]:
    """The keywords of a `Simulation` that this agent plays in."""
    if "captain" in keywords:
        raise NavalRogueError("evaluate takes no captain: give the tree as the agent")
    for keyword in keywords.keys() & {"render_mode", "render_size"}:
        raise NavalRogueError(f"evaluate takes no {keyword}: to see its episodes, record them")
    if isinstance(agent, Tree):
        return keywords | {"captain": agent}
    own = getattr(agent, "frame_skip", None)
    if own is not None and keywords.get("frame_skip", own) != own:
        raise NavalRogueError(f"the agent plays with frame_skip {own}, not {keywords['frame_skip']!r}")
    return keywords if own is None else keywords | {"frame_skip": own}


def give_actions(
    simulation: Simulation, actor: Actor, observations: Observations, fresh: NDArray[np.bool_]
) -> None:
    rows = np.flatnonzero(~simulation.idle()) if getattr(actor, "memoryless", False) else np.arange(len(fresh))
    actions = actor.act(simulation.present(observations, rows), simulation.action_masks()[rows], fresh[rows])
    simulation.actions[rows] = check_actions(actions, (len(rows), simulation.actions.shape[1]))


def play_fixtures(
    simulation: Simulation,
    agent: Agent,
    fixtures: Fixtures,
    on_progress: Progress,
    watchers: Sequence[Watcher] = (),
) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
    """Each fixture's summary and outcome. A world that finishes takes the next, or idles if none is left."""
    total, observations = len(fixtures.levels), simulation.new_observations()
    summaries, outcomes = np.zeros((total, len(COLUMNS))), np.zeros(total, np.int64)
    playing, free = np.zeros(simulation.count, np.int64), np.arange(simulation.count)
    started = finished = 0
    while finished < total:
        fresh = np.zeros(simulation.count, np.bool_)
        if len(worlds := free[: total - started]):
            playing[worlds] = due = np.arange(started, started + len(worlds))
            seeds, levels, swaps = (
                part[due].tolist() for part in (fixtures.seeds, fixtures.levels, fixtures.swaps)
            )
            simulation.reset(Start(worlds, seeds, levels, swaps), observations)
            fresh[worlds], started = True, started + len(worlds)
        while True:
            if not isinstance(agent, Tree):
                give_actions(simulation, agent, observations, fresh)
                fresh[:] = False
            for watcher in watchers:
                watcher.note_step(simulation)
            if simulation.play(observations) & ENDED:
                break
        free = np.flatnonzero(simulation.flags & ENDED)
        summaries[playing[free]], outcomes[playing[free]] = simulation.summaries(free)
        for watcher in watchers:
            watcher.note_ends(simulation, free, playing[free])
        finished += len(free)
        if on_progress:
            on_progress(finished, total)
    return summaries, outcomes


def _in_words(levels: Levels) -> str:
    return levels if isinstance(levels, str) else f"{levels.start}:{levels.stop}:{levels.step}".removesuffix(":1")


def play(
    agent: Agent,
    env: str,
    conditions: Conditions,
    fixtures: Fixtures,
    *,
    levels: Levels,
    seed: int,
    name: str = "",
    num_envs: int | None = None,
    threads: int = 1,
    on_progress: Progress = None,
    record: "Recordings | None" = None,
    watchers: Sequence[Watcher] = (),
    **keywords: Any,
) -> Evaluation:
    """`evaluate` with everything loaded and listed. It opens no file, so it can run on another machine."""
    if num_envs is None:
        num_envs = WORLDS_PER_THREAD * whole_number("threads", threads, 1, MAX_THREADS)
    count = min(whole_number("num_envs", num_envs, 1, MAX_WORLDS), len(fixtures.levels))
    alike = conditions.keywords() | {"levels": levels}
    simulation = Simulation(env, count, threads=threads, **seat_keywords(agent, keywords | alike))
    with limit_blas():
        watchers = [*watchers, record] if record else watchers
        summaries, outcomes = play_fixtures(simulation, agent, fixtures, on_progress, watchers)
    result = Evaluation(
        agent=name or agent_name(agent),
        env=env,
        opponent=conditions.opponents.name,
        ally=conditions.ally.name if conditions.ally else None,
        levels=_in_words(levels),
        seed=int(seed),
        frame_skip=int(simulation.task["frame_skip"][0]),
        version=VERSION,
        rules_hash=rules_hash(simulation),
        balls=simulation.settings.guns.balls,
        layout=simulation.layout,
        fixtures=fixtures,
        summaries=summaries,
        outcomes=outcomes,
        conditions=conditions.described(),
    )
    if record:
        record.write(result, agent, alike)
    return result


def evaluate(
    agent: Any,
    env: str = "Duel",
    episodes: int | None = None,
    *,
    opponent: Any = "corsair",
    ally: Any = None,
    config: Config = None,
    trained_on: Factors = None,
    hold_out: Factors = None,
    levels: Levels = "test",
    seed: int = 0,
    on_progress: Progress = None,
    record: "Recordings | None" = None,
    watchers: Sequence[Watcher] = (),
    both_sides: bool = True,
    **keywords: Any,
) -> Evaluation:
    """Play `episodes`: by default 1,000 of a split, or all of a range. Other keywords go to the environment.

    They are played again for each factor in `hold_out`, unwatched and unrecorded, and for all of those together.
    `num_envs` and `threads` change only the speed. `on_progress` gets the episodes finished, and their total.
    """
    scenario = find_scenario(env)
    fixtures = list_fixtures(scenario, levels, episodes, seed, both_sides)
    player = load_agent(agent, seed)
    seen, held_out = split_conditions(load_conditions(scenario.name, config, opponent, ally), trained_on, hold_out)
    keywords |= {"levels": levels, "seed": seed, "name": agent_name(agent)}

    def play_side(side: int, conditions: Conditions, **onlookers: Any) -> Evaluation:
        def show(done: int, total: int) -> None:
            if on_progress:
                on_progress(side * total + done, (1 + len(held_out)) * total)

        return play(player, scenario.name, conditions, fixtures, on_progress=show, **keywords, **onlookers)

    result = play_side(0, seen, record=record, watchers=watchers)
    others = {factor: play_side(side, held_out[factor]) for side, factor in enumerate(held_out, 1)}
    return dataclasses.replace(result, held_out=others)
