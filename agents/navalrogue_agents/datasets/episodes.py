"""Plays episodes side by side, keeping everything that an agent saw, did and earned."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from navalrogue_agents.matches import captains_orders
from navalrogue_agents.results import Fixtures
from navalrogue_envs.episodes import TERMINATED, Observations
from navalrogue_envs.options import Start
from navalrogue_envs.simulation import Simulation

# Puts the next actions in `simulation.actions`, given the observations and the number of steps so far.
Chooser = Callable[[Observations, int], None]


class Episode(NamedTuple):
    """Observations and masks have one row more than the episode has steps."""

    seed: int
    options: dict[str, Any]
    observations: NDArray[Any]
    masks: NDArray[np.bool_]
    actions: NDArray[np.int64]
    rewards: NDArray[np.float64]
    terminated: bool  # or else it was truncated


def _by_world(steps: list[tuple[Any, ...]]) -> Iterator[list[NDArray[Any]]]:
    """Each step has the worlds that took it, and then arrays with a row for each of them. It empties the list."""
    worlds, *columns = map(np.concatenate, zip(*steps, strict=True))
    steps.clear()
    for rows in np.split(np.argsort(worlds, kind="stable"), np.bincount(worlds).cumsum()[:-1]):
        yield [column[rows] for column in columns]


def play_wave(
    simulation: Simulation, fixtures: Fixtures, choose: Chooser | None, most_steps: int | None = None
) -> Iterator[Episode]:
    """An episode for each fixture. There may be fewer fixtures than worlds, except in the first wave.

    With nothing to choose them, the actions are those that the simulation's captain takes.
    """
    count, observations = len(fixtures.levels), simulation.new_observations()
    seeds, levels, swaps = (part.tolist() for part in (fixtures.seeds, fixtures.levels, fixtures.swaps))
    simulation.reset(Start(np.arange(count), seeds, levels, swaps), observations)
    worlds, terminated = np.arange(count), np.zeros(count, np.bool_)
    seen = [(worlds, simulation.present(observations, worlds), simulation.action_masks()[worlds])]
    done: list[tuple[Any, ...]] = []
    while len(worlds) and len(done) != most_steps:
        if choose:
            choose(observations, len(done))
        simulation.play(observations)
        given = simulation.actions if choose else captains_orders(simulation)
        done.append((worlds, given[worlds], simulation.rewards[worlds]))
        seen.append((worlds, simulation.present(observations, worlds), simulation.action_masks()[worlds]))
        terminated[worlds] = simulation.flags[worlds] == TERMINATED
        worlds = np.flatnonzero(~simulation.idle())
    episodes = zip(_by_world(seen), _by_world(done), strict=True)
    for world, ((sights, masks), (actions, rewards)) in enumerate(episodes):
        options = {"level": levels[world], "swap": swaps[world]}
        yield Episode(seeds[world], options, sights, masks, actions, rewards, bool(terminated[world]))
