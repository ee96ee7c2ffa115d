"""The agent called `random`."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from navalrogue.actions import Actions
from navalrogue.errors import whole_number
from navalrogue.layouts import LAYOUTS
from navalrogue_envs.policies.chance import draw_shares

_BRANCH_STARTS = {layout.mask_size: np.cumsum([0, *layout.choices[:-1]]) for layout in LAYOUTS}


class RandomAgent:
    """Picks evenly among the choices that the mask allows."""

    name = "random"
    memoryless = comparable = True

    def __init__(self, seed: int = 0) -> None:
        self.seed = whole_number("seed", seed, 0)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, RandomAgent) and self.seed == other.seed

    def __hash__(self) -> int:
        return self.seed

    def act(self, obs: NDArray[np.float32], mask: NDArray[np.bool_], episode_start: Any = None) -> Actions:
        starts = _BRANCH_STARTS[mask.shape[1]]
        counts = np.add.reduceat(mask, starts, axis=1, dtype=np.int64)
        before = counts.cumsum().reshape(counts.shape) - counts  # allowed choices, in all the rows so far
        chosen = before + (draw_shares(obs, self.seed, len(starts)).T * counts).astype(np.int64)
        actions: Actions = np.flatnonzero(mask)[chosen] % mask.shape[1] - starts
        return actions
