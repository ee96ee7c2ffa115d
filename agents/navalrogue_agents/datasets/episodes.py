"""Plays episodes side by side, keeping everything that an agent saw, did and earned."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from navalrogue_agents.results import Fixtures
from navalrogue_envs.episodes import TERMINATED
from navalrogue_envs.options import Start
from navalrogue_envs.simulation import Observations, Simulation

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


def play_wave(
    simulation: Simulation, fixtures: Fixtures, choose: Chooser, most_steps: int | None = None
) -> Iterator[Episode]:
    """An episode for each fixture. There may be fewer fixtures than worlds, except in the first wave."""
    count, observations = len(fixtures.levels), simulation.new_observations()
    seeds, levels, swaps = (part.tolist() for part in (fixtures.seeds, fixtures.levels, fixtures.swaps))
    simulation.reset(Start(np.arange(count), seeds, levels, swaps), observations)
    worlds, terminated = np.arange(count), np.zeros(count, np.bool_)
    seen = [(worlds, simulation.present(observations, worlds), simulation.action_masks()[worlds])]
    done: list[tuple[Any, ...]] = []
    while len(worlds) and len(done) != most_steps:
        choose(observations, len(done))
        simulation.play(observations)
        done.append((worlds, simulation.actions[worlds], simulation.rewards[worlds]))
        seen.append((worlds, simulation.present(observations, worlds), simulation.action_masks()[worlds]))
        terminated[worlds] = simulation.flags[worlds] == TERMINATED
        worlds = np.flatnonzero(~simulation.idle())
    (seen_by, sights, masks), (done_by, actions, rewards) = (
        map(np.concatenate, zip(*rows, strict=True)) for rows in (seen, done)
    )
    for world in range(count):
        looks, steps = seen_by == world, done_by == world
        options = {"level": levels[world], "swap": swaps[world]}
        yield Episode(
            seeds[world],
            options,
            sights[looks],
            masks[looks],
            actions[steps],
            rewards[steps],
            bool(terminated[world]),
        )
