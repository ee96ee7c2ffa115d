"""What the arena reads from duels besides their results: the enemy seat's tally, and the tracks of a fight."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from navalrogue.state import Outcome
from navalrogue_envs.reports import STATISTICS
from navalrogue_envs.simulation import Simulation

_ENEMY = 1  # its ship's index in a duel


class EnemyTallies:
    def __init__(self, episodes: int) -> None:
        self.tallies = {name: np.zeros(episodes) for name in STATISTICS}

    def note_step(self, simulation: Simulation) -> None:
        """Tallies are read only at the end."""

    def note_ends(self, simulation: Simulation, worlds: NDArray[np.int64], fixtures: NDArray[np.int64]) -> None:
        tallies = simulation.batch.worlds["ships"]["tally"][worlds, _ENEMY]
        for name, column in self.tallies.items():
            column[fixtures] = tallies[name]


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


class Tracker:
    """Follows the first episode of one world. `fight` is there once that has ended."""

    fight: Fight

    def __init__(self, world: int) -> None:
        self._world, self._following = world, True
        self._steps: list[tuple[Any, Any]] = []

    def note_step(self, simulation: Simulation) -> None:
        if self._following:
            ships = simulation.batch.worlds["ships"][self._world % simulation.count, :2]
            self._steps.append((ships["position_m"].tolist(), ships["durability"].tolist()))

    def note_ends(self, simulation: Simulation, worlds: NDArray[np.int64], fixtures: NDArray[np.int64]) -> None:
        if self._following and (index := self._world % simulation.count) in worlds:
            self.note_step(simulation)
            self._following, world = False, simulation.batch.worlds[index]
            positions_m, durability = map(np.array, zip(*self._steps, strict=True))
            self.fight = Fight(
                level=int(world["level"]),
                outcome=Outcome(simulation.episodes["outcome"][index]),
                ticks=int(world["tick"]),
                land=np.asarray(simulation.batch.cells["shore_squared"][index] == 0),
                cell_m=simulation.settings.world.cell_m,
                wind_mps=complex(world["wind_mps"]),
                positions_m=positions_m,
                durability=durability,
            )
