"""What the vector and stable-baselines3 environments offer besides stepping, with a row for each world."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from navalrogue.actions import Actions
from navalrogue.batch.arrays import copy_of
from navalrogue.errors import NavalRogueError
from navalrogue.kernels.records import Records
from navalrogue_envs.controls import Controls
from navalrogue_envs.options import check_worlds
from navalrogue_envs.simulation import Simulation
from navalrogue_envs.snapshots import Snapshot


def batch_metadata(simulation: Simulation) -> dict[str, Any]:
    return {"render_modes": ["rgb_array"], "render_fps": simulation.steps_per_s}


class BatchControls(Controls):
    def action_masks(self) -> NDArray[np.bool_]:
        return self.simulation.action_masks()

    def expert_action(self) -> Actions:
        return self.simulation.expert_actions()

    def state(self) -> Records:
        return copy_of(self.simulation.state())

    def observe(self) -> NDArray[Any]:
        return self.simulation.present(self.simulation.observe())

    def snapshot(self, worlds: Any = None) -> list[Snapshot]:
        return [self.simulation.snapshot(index) for index in check_worlds(worlds, self.simulation.count)]

    def restore(self, snapshots: Snapshot | Sequence[Snapshot], worlds: Any = None) -> None:
        """Put a snapshot in each of the chosen worlds, or the same one in all of them."""
        chosen = check_worlds(worlds, self.simulation.count)
        listed: Any = snapshots if isinstance(snapshots, list | tuple) else [snapshots] * len(chosen)
        if len(listed) != len(chosen):
            raise NavalRogueError(f"restore was given {len(listed)} snapshots for {len(chosen)} worlds")
        self.simulation.restore(chosen, listed)
