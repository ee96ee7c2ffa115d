"""The two entries that every environment runs on: `begin` draws runs, and `advance` plays and observes them."""

import numpy as np
from numpy.typing import NDArray

from navalrogue.batch import fetching
from navalrogue.batch.loop import Launch, play, start_run
from navalrogue.batch.paging import BLOCK_WORLDS, touch_pages
from navalrogue.batch.waters import Waters, chart_of
from navalrogue.kernels.hints import apart, prefetch, prefetch_item, rarely
from navalrogue.kernels.jit import entry, expedition_kernel, kernel
from navalrogue.kernels.parcels import Parcel, unpack
from navalrogue.kernels.random import draw_below, draw_between, draw_key
from navalrogue.kernels.records import Array, as_doubles, assign, clear, dtype_of, offset_of, spare
from navalrogue.rules.expedition.kits import kit_of
from navalrogue.senses.features import Outlook
from navalrogue.senses.outlook import EVERYTHING, normalise, sense
from navalrogue.state import NOBODY, PLAYER, Chart, Outcome, Ship, World
from navalrogue.upgrades import PERMANENT_WARES
from navalrogue.world.generate import Fault
from navalrogue.world.workshop import Workshop
from navalrogue_envs.episodes import (
    RUN_DUE,
    TERMINATED,
    TRUNCATED,
    UNPLAYABLE,
    WAITING,
    Episode,
    Phase,
    Plan,
    Step,
    Summary,
    Task,
)
from navalrogue_envs.rewards import Terms, measure, take_stock

Share = Parcel[tuple[Waters, Step, Workshop, Array[Plan]]]  # what one thread works with

_EPISODE_HEAD_BYTES = offset_of(Episode, "summary") + offset_of(Summary, "career")
_RUNS_WON = offset_of(Summary, "runs_won") // 8
_TERMS = dtype_of(Terms)


@kernel
def _first_launch(episode: Episode, plan: Plan, task: Task) -> Launch:
    """It draws as many numbers whether or not the level is forced, so later episodes are the same."""
    level = plan.levels.start + plan.levels.step * draw_below(episode.stream, plan.levels.count)
    if episode.first_level == NOBODY:
        episode.first_level = level
        assign(episode.levels, plan.levels)
    clear(episode.summary)
    share, opponent = draw_between(episode.stream, 0.0, 1.0), 0
    while plan.opponent_bounds[opponent] <= share:
        opponent += 1
    player_root = task.player_root if task.advises or task.player_in_command else NOBODY
    drawn_root = plan.opponent_roots[opponent]
    return Launch(
        episode.first_level,
        draw_key(episode.stream),
        episode.swap,
        0,
        0,
        drawn_root if task.pool_sails_player else player_root,
        task.player_in_command,
        NOBODY if task.pool_sails_player else drawn_root,
        task.ally_root,
    )


@kernel
def _next_launch(episode: Episode, world: World, task: Task) -> Launch:
    """The first level fixes the later ones, which are spread evenly over the range that it came from."""
    levels, run, player = episode.levels, world.run + 1, world.ships[PLAYER]
    place = (episode.first_level - levels.start) // levels.step + run * (levels.count // world.rules.run.count or 1)
    return Launch(
        levels.start + levels.step * (place % levels.count),
        draw_key(episode.stream),
        episode.swap,
        run,
        player.wares & PERMANENT_WARES,
        player.mind.root,
        player.mind.in_command,
        world.ships[1].mind.root,
        task.ally_root,
    )


@entry
def begin(share: Share, first: int, end: int) -> int:
    """Draw a run for each world that is due one."""
    (waters, step, workshop, plans), flags = unpack(share), 0
    for index in range(first, end):
        episode = step.episodes[index]
        if episode.phase == Phase.DUE:
            launch, rules = _first_launch(episode, plans[index], step.task[0]), plans[index].rules
        elif episode.phase == Phase.NEXT_RUN_DUE:
            launch, rules = _next_launch(episode, waters.worlds[index], step.task[0]), waters.worlds[index].rules
        else:
            continue
        fault = start_run(waters, index, workshop, rules, launch)
        step.levels[index] = launch.level
        episode.fault, episode.run_over, episode.outcome = fault.value, False, Outcome.NONE
        episode.phase = Phase.FRESH if fault == Fault.NONE else Phase.IDLE
        flags |= 0 if fault == Fault.NONE else UNPLAYABLE
    return flags


@kernel
def _add_up(totals: NDArray[np.float64], figures: NDArray[np.float64]) -> None:
    for field in range(len(totals)):
        totals[field] += figures[field]


@expedition_kernel
def _add_deeds(world: World, ship: Ship, summary: Summary) -> None:
    _add_up(as_doubles(summary.deeds), as_doubles(kit_of(world, ship).deeds))


@kernel
@apart
def add_run(world: World, ship: Ship, summary: Summary) -> None:
    career, tally = summary.career, ship.tally
    best_volley, explored = max(career.best_volley, tally.best_volley), max(career.explored, tally.explored)
    _add_up(as_doubles(career), as_doubles(tally))
    _add_deeds(world, ship, summary)
    career.best_volley, career.explored = best_volley, explored


@kernel
def _judge(episode: Episode, world: World, task: Task) -> int:
    """Close the step. After a victory that is not the last run, one more step makes the choice."""
    episode.summary.steps += 1
    ended, flags = world.outcome != Outcome.NONE, 0
    episode.summary.runs_won += world.outcome == Outcome.VICTORY and not episode.run_over
    if ended and world.run + 1 == world.rules.run.count:
        episode.outcome, flags = world.outcome, TRUNCATED if world.outcome == Outcome.TIMEOUT else TERMINATED
    elif episode.summary.steps >= task.max_steps:
        episode.outcome, flags = Outcome.TIMEOUT, TRUNCATED
    elif ended and (episode.run_over or not world.offers):
        flags = RUN_DUE
    episode.run_over = ended
    episode.phase = Phase.NEXT_RUN_DUE if flags == RUN_DUE else Phase.IDLE if flags else Phase.READY
    if rarely(flags):
        add_run(world, world.ships[PLAYER], episode.summary)
    return flags


@kernel
def price(episode: Episode, world: World, ship: Ship, outlook: Outlook, task: Task, flags: int) -> float:
    """Potentials are zero in a terminal state. A truncated one keeps them, as learners bootstrap from it."""
    stock, priced = spare(_TERMS), spare(_TERMS)
    take_stock(world, ship, outlook, stock)
    if rarely(flags & (TERMINATED | RUN_DUE)):
        stock.exploration = stock.progress = 0.0
    measure(episode.stock, stock, task.gamma, task.frame_skip / world.last_tick, episode.terms)
    assign(episode.stock, stock)
    reward, values = 0.0, as_doubles(priced)
    for term in range(len(values)):
        values[term] = as_doubles(episode.terms)[term] * as_doubles(task.weights)[term]
    _add_up(as_doubles(episode.summary.priced), values)
    for term in range(len(values)):
        reward += values[term]
    episode.summary.reward += reward
    return reward


@kernel
def _open_step(world: World, step: Step, index: int) -> int:
    episode, task = step.episodes[index], step.task[0]
    step.rewards[index], step.flags[index] = 0.0, 0
    if episode.phase == Phase.READY:
        episode.phase, world.ticks_due = Phase.STEPPING, task.frame_skip
        if not world.ships[PLAYER].mind.in_command:
            assign(world.ships[PLAYER].orders, step.orders[index])
    elif episode.phase == Phase.IDLE and task.restarts:
        episode.phase, episode.first_level, episode.swap = Phase.DUE, NOBODY, False
        return RUN_DUE
    return 0


@kernel
def _close(world: World, outlook: Outlook, step: Step, index: int) -> int:
    episode, ship = step.episodes[index], world.ships[PLAYER]
    if episode.phase == Phase.STEPPING:
        flags = _judge(episode, world, step.task[0])
        step.rewards[index], step.flags[index] = price(episode, world, ship, outlook, step.task[0], flags), flags
        return flags
    if episode.phase == Phase.FRESH:
        take_stock(world, ship, outlook, episode.stock)
        if world.run:  # as they were when the last run ended
            episode.stock.exploration = episode.stock.progress = 0.0
    episode.phase = Phase.READY
    return 0


@kernel
def _fetch_episode(step: Step, index: int) -> None:
    if index < len(step.episodes):
        prefetch(step.episodes[index], _EPISODE_HEAD_BYTES)
        counts = as_doubles(step.episodes[index].summary)[_RUNS_WON:]
        prefetch(counts, 8 * len(counts))


@kernel
def _advance(
    waters: Waters, step: Step, index: int, chart: Chart, observation: NDArray[np.float32], new_step: bool
) -> int:
    world, outlook = waters.worlds[index], waters.desk[0].outlook
    flags = _open_step(world, step, index) if new_step else 0
    phase = step.episodes[index].phase
    if rarely(phase != Phase.STEPPING) and phase != Phase.FRESH and phase != Phase.ADVISING:
        return flags
    if rarely(not play(waters, index, chart, phase == Phase.ADVISING)):
        return WAITING
    prefetch(observation, 4 * len(observation))
    fetching.fetch_head(waters, index + 2)
    sense(world, chart, world.ships[PLAYER], outlook, EVERYTHING)
    _fetch_episode(step, index + 1)
    fetching.fetch_rest(waters, index + 1)
    flags = _close(world, outlook, step, index)
    normalise(outlook, observation)
    return flags


@kernel
def _advance_all(
    waters: Waters, step: Step, first: int, end: int, observations: NDArray[np.float32], new_step: bool
) -> int:
    flags = 0
    for index in range(first, end):
        if new_step and index % BLOCK_WORLDS == 0:
            touch_pages(waters, index)
            for ahead in range(index + BLOCK_WORLDS, index + 2 * BLOCK_WORLDS, 8):  # another core last had these
                prefetch_item(step.orders, ahead)
                prefetch_item(step.rewards, ahead)
        flags |= _advance(waters, step, index, chart_of(waters, index), observations[index], new_step)
    return flags


@entry
def advance(share: Share, first: int, end: int, observations: NDArray[np.float32], new_step: bool) -> int:
    """Play each world's step, or go on with whatever is unfinished, and observe those that finish."""
    waters, step, _, _ = unpack(share)
    return _advance_all(waters, step, first, end, observations, new_step)
