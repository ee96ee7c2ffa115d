"""The enemy seat as a `VecEnv`: a row for each enemy ship of each world, against an agent in the player's seat."""

import time
from typing import Any

import numpy as np
from numpy.typing import NDArray
from stable_baselines3.common.vec_env.base_vec_env import VecEnvStepReturn

from navalrogue_envs.crews import Crews
from navalrogue_envs.episodes import ENDED, TRUNCATED, Observations
from navalrogue_envs.options import check_start
from navalrogue_envs.sb3 import NavalRogueVecEnv


class EnemyVecEnv(NavalRogueVecEnv):
    """A ship that has sunk waits for its world's end in a blank episode that earns nothing and is not reported."""

    def __init__(self, env_id: str, worlds: int, **keywords: Any) -> None:
        super().__init__(env_id, worlds, **Crews.check_keywords(keywords, ()))
        self.crews = Crews(self.simulation, "enemy")
        self.num_envs = self.crews.rows

    def action_masks(self) -> NDArray[np.bool_]:
        return self.crews.masks.copy()

    def reset(self) -> Observations:
        count, observations = self.simulation.count, self.crews.new_observations()
        self.crews.reset(check_start(self._seeds[:count], None, count), observations)
        self._reset_seeds()
        return observations

    def step_wait(self) -> VecEnvStepReturn:
        crews, observations = self.crews, self.crews.new_observations()
        infos: list[dict[str, Any]] = [{} for _ in range(self.num_envs)]
        any_ended = crews.step(self._actions, observations)
        over = self.simulation.flags & ENDED != 0
        dones = (crews.flags != 0) | over.repeat(crews.ships)
        if any_ended:
            self._report(np.flatnonzero(crews.flags), infos)
        for row in np.flatnonzero(dones).tolist():
            infos[row]["terminal_observation"], observations[row] = observations[row].copy(), 0
        if over.any():
            crews.restart(np.flatnonzero(over), observations)
        return observations, crews.rewards.astype(np.float32), dones, infos

    def _report(self, rows: NDArray[np.int64], infos: list[dict[str, Any]]) -> None:
        summaries, elapsed_s = self.crews.episodes["summary"], time.monotonic() - self._started_s
        for row, report in zip(rows.tolist(), self.crews.reports(rows), strict=True):
            infos[row] = report | {
                "episode": {
                    "r": float(summaries["reward"][row]),
                    "l": int(summaries["steps"][row]),
                    "t": elapsed_s,
                },
                "TimeLimit.truncated": int(self.crews.flags[row]) == TRUNCATED,
            }
