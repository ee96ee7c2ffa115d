"""Many worlds behind Gymnasium's `VectorEnv` interface, in any of its autoreset modes."""

from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from navalrogue.errors import NavalRogueError, unknown
from navalrogue_envs.batched import BatchControls, batch_metadata
from navalrogue_envs.episodes import ENDED, Observations
from navalrogue_envs.observation import action_space, observation_space
from navalrogue_envs.options import check_start
from navalrogue_envs.reports import Flags
from navalrogue_envs.screens import RENDER_SIZE, Frame, Screen
from navalrogue_envs.simulation import Simulation

Info = dict[str, Any]

_MODES = {name: mode for mode in AutoresetMode for name in (mode.value, mode.name.lower())}


class NavalRogueVectorEnv(BatchControls, VectorEnv[NDArray[Any], Any, Any]):
    def __init__(
        self,
        scenario: str,
        num_envs: int = 1,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        render_mode: str | None = None,
        render_size: Any = RENDER_SIZE,
        **keywords: Any,
    ) -> None:
        if not isinstance(autoreset_mode, AutoresetMode):
            if str(autoreset_mode) not in _MODES:
                raise NavalRogueError(unknown("autoreset_mode", autoreset_mode, _MODES))
            autoreset_mode = _MODES[autoreset_mode]
        self.autoreset_mode = autoreset_mode
        self.simulation = Simulation(scenario, num_envs, **keywords)
        self.metadata = batch_metadata(self.simulation) | {"autoreset_mode": autoreset_mode}
        self.render_mode = render_mode
        self._screen = Screen(self.simulation, render_mode, self.metadata["render_modes"], render_size)
        self.simulation.task["restarts"] = self._restarts = autoreset_mode is AutoresetMode.NEXT_STEP
        self.num_envs = self.simulation.count
        self._everyone, self._nobody = np.ones(self.num_envs, np.bool_), np.zeros(self.num_envs, np.bool_)
        self.single_observation_space = observation_space(self.simulation.observation, self.simulation.layout)
        self.single_action_space = action_space(self.simulation.layout)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def _levels(self, mask: Flags) -> Info:
        return {"level": self.simulation.levels * mask, "_level": mask}

    def reset(self, *, seed: Any = None, options: Info | None = None) -> tuple[NDArray[Any], Info]:
        start = check_start(seed, options, self.num_envs)
        everyone = len(start.worlds) == self.num_envs
        observations = self.simulation.new_observations() if everyone else self.simulation.observe()
        self.simulation.reset(start, observations)
        super().reset(seed=start.seeds[0])
        return self.simulation.present(observations), self._levels(np.isin(np.arange(self.num_envs), start.worlds))

    def step(self, actions: Any) -> tuple[NDArray[Any], NDArray[np.float64], Flags, Flags, Info]:
        simulation, observations = self.simulation, self.simulation.new_observations()
        if not self._restarts and (idle := simulation.idle()).any():
            raise ResetNeeded(
                f"world {idle.argmax()} has no episode in progress: reset it, with options['reset_mask']"
            )
        any_ended = simulation.step(actions, observations) & ENDED
        if any_ended:
            terminated, truncated, info = simulation.reporter.batched(simulation.episodes, simulation.flags)
        else:
            terminated, truncated, info = self._nobody.copy(), self._nobody.copy(), {}
        if any_ended and self.autoreset_mode is AutoresetMode.SAME_STEP:
            info = self._final_info(info, observations, info["_outcome"])
            simulation.restart(info["_final_obs"], observations)
        info["level"], info["_level"] = simulation.levels.copy(), self._everyone.copy()
        return simulation.present(observations), simulation.rewards.copy(), terminated, truncated, info

    def render(self) -> tuple[Frame, ...] | None:
        return None if self.render_mode is None else tuple(self._screen.frames())

    def _final_info(self, report: Info, observations: Observations, ended: Flags) -> Info:
        final = np.full(self.num_envs, None, object)
        worlds = np.flatnonzero(ended)
        for index, observation in zip(worlds, self.simulation.present(observations, worlds), strict=True):
            final[index] = observation
        return {
            "final_obs": final,
            "_final_obs": ended,
            "final_info": report | self._levels(ended),
            "_final_info": ended,
        }
