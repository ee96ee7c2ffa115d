"""What the single, vector and stable-baselines3 environments offer besides stepping."""

from typing import Any

from navalrogue.config import Config
from navalrogue.errors import whole_number
from navalrogue.settings import Settings
from navalrogue_envs.levels import Levels
from navalrogue_envs.simulation import Simulation


class Controls:
    simulation: Simulation

    @property
    def settings(self) -> Settings:
        """Those that the environment was made with."""
        return self.simulation.settings

    def configure(
        self, *, levels: Levels | None = None, config: Config = None, opponent: Any = None, worlds: Any = None
    ) -> None:
        """Change what the chosen worlds, or all, play from their next episode. `config` amends `settings`."""
        self.simulation.configure(levels=levels, config=config, opponent=opponent, worlds=worlds)

    def _seat(self, ship: int, world: int) -> tuple[int, int]:
        self.simulation.require_whole()
        world = whole_number("world", world, 0, self.simulation.count - 1)
        return world, whole_number("ship", ship, 0, int(self.simulation.state()["rules"]["ship_count"][world]) - 1)

    def node_statuses(self, ship: int = 1, world: int = 0) -> list[str]:
        """For each node of a ship's tree, depth first: "success", "failure", "running" or "inactive"."""
        return self.simulation.batch.node_statuses(*self._seat(ship, world))

    def blackboard(self, ship: int = 1, world: int = 0) -> dict[str, float | complex]:
        return self.simulation.batch.blackboard(*self._seat(ship, world))
