"""One leg of a pair's duels, with the enemy seat's tally and the tracks of one fight besides the results."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from navalrogue.state import Outcome
from navalrogue_agents.agents import Agent
from navalrogue_agents.conditions import Conditions
from navalrogue_agents.evaluation import play
from navalrogue_agents.results import Evaluation, Fixtures, join_evaluations
from navalrogue_agents.style import Totals
from navalrogue_envs.reports import DEEDS, STATISTICS
from navalrogue_envs.simulation import Simulation

DUELS_PER_THREAD = 512  # a leg of the default length is one wave, so no world waits twice for the slowest game

_ENEMY = 1  # its ship's index in a duel


class _EnemyTallies:
    def __init__(self, episodes: int) -> None:
        self.tallies = {name: np.zeros(episodes) for name in (*STATISTICS, *DEEDS)}

    def note_step(self, simulation: Simulation) -> None:
        """Tallies are read only at the end."""

    def note_ends(self, simulation: Simulation, worlds: NDArray[np.int64], fixtures: NDArray[np.int64]) -> None:
        tallies = simulation.batch.worlds["ships"]["tally"][worlds, _ENEMY]
        deeds = simulation.batch.worlds["expedition"]["kits"]["deeds"][worlds, _ENEMY]
        for name in simulation.reporter.statistics:
            self.tallies[name][fixtures] = (deeds if name in DEEDS else tallies)[name]


class Fight(NamedTuple):
    """One duel as it was played. The tracks have a row for each step, and a column for each seat."""

    level: int
    outcome: Outcome  # for the first seat
    ticks: int
    land: NDArray[np.bool_]  # [row from the south, column from the west]
    cell_m: float
    wind_mps: complex
    positions_m: NDArray[np.complex128]
    durability: NDArray[np.float64]


class _Tracker:
    """Follows the first episode of one world. `fight` is there once that has ended."""

    fight: Fight

    def __init__(self, world: int) -> None:
        self._world, self._following = world, True
        self._steps: list[tuple[Any, Any]] = []

    def note_step(self, simulation: Simulation) -> None:
        if self._following:
            ships = simulation.batch.worlds["ships"][self._world, :2]
            self._steps.append((ships["position_m"].tolist(), ships["durability"].tolist()))

    def note_ends(self, simulation: Simulation, worlds: NDArray[np.int64], fixtures: NDArray[np.int64]) -> None:
        if self._following and (index := self._world) in worlds:
            self.note_step(simulation)
            self._following, world = False, simulation.batch.worlds[index]
            positions_m, durability = map(np.array, zip(*self._steps, strict=True))
            self.fight = Fight(
                level=int(world["level"]),
                outcome=Outcome(simulation.episodes["outcome"][index]),
                ticks=int(world["tick"]),
                land=np.asarray(simulation.batch.shore_squared(index) == 0),
                cell_m=simulation.settings.world.cell_m,
                wind_mps=complex(world["wind_mps"]),
                positions_m=positions_m,
                durability=durability,
            )


class Leg(NamedTuple):
    """One game on each level, with one agent in the player's seat and the other in the enemy's."""

    result: Evaluation
    enemy_tallies: Totals
    sample: Fight


def play_leg(
    agent: Agent, env: str, conditions: Conditions, fixtures: Fixtures, followed: int, **keywords: Any
) -> Leg:
    """`followed` picks the sample among the games of the first wave."""
    games = len(fixtures.levels)
    enemy, tracker = _EnemyTallies(games), _Tracker(followed % min(games, DUELS_PER_THREAD))
    result = play(agent, env, conditions, fixtures, watchers=[enemy, tracker], **keywords)
    return Leg(result, enemy.tallies, tracker.fight)


def join_legs(parts: Sequence[Leg]) -> Leg:
    tallies = {
        name: np.concatenate([part.enemy_tallies[name] for part in parts]) for name in parts[0].enemy_tallies
    }
    return Leg(join_evaluations([part.result for part in parts]), tallies, parts[0].sample)
