"""A curriculum: some of a run's worlds play other environments, until late in its budget."""

from collections.abc import Mapping
from typing import Any

from navalrogue.batch.arrays import raw
from navalrogue_envs.scenarios import default_settings, find_scenario
from navalrogue_envs.simulation import Simulation


class Curriculum:
    """`shares` holds each other environment's share of the worlds. They play with their default settings."""

    def __init__(self, simulation: Simulation, shares: Mapping[str, float]) -> None:
        self._simulation, self._count = simulation, 0
        for name, share in shares.items():
            rules = simulation.batch.adopt(find_scenario(name).mission, default_settings(name))
            first, self._count = self._count, min(self._count + round(share * simulation.count), simulation.count)
            raw(simulation.plans["rules"])[first : self._count] = raw(rules)[0]
        self._practising = set(range(self._count))

    def finish(self) -> None:
        """Every world plays the run's own environment from its next episode."""
        if self._count:
            self._simulation.configure(config={})
            self._count = 0

    def close_episode(self, world: int, info: dict[str, Any]) -> None:
        """Keeps practice out of the run's win rate and returns."""
        if world in self._practising:
            del info["episode"], info["is_success"]
            if world >= self._count:
                self._practising.remove(world)
