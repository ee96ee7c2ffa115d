"""Many worlds behind the `VecEnv` interface of stable-baselines3."""

import time
from typing import Any

import gymnasium
import numpy as np
from stable_baselines3.common.monitor import Monitor
from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices, VecEnvStepReturn

from navalrogue.errors import NavalRogueError
from navalrogue_envs.batched import BatchControls
from navalrogue_envs.episodes import ENDED, TRUNCATED
from navalrogue_envs.observation import action_space, observation_space
from navalrogue_envs.options import check_start
from navalrogue_envs.reports import REWARD, STEPS, reports
from navalrogue_envs.simulation import Observations, Simulation
from navalrogue_envs.single import NavalRogueEnv, check_render_mode

_ROW_FOR_EACH_WORLD = ("action_masks", "expert_action", "state", "observe", "snapshot")


class NavalRogueVecEnv(BatchControls, VecEnv):
    """Only the infos of worlds that have just finished are filled. They include `episode`, as a Monitor's do."""

    def __init__(self, env_id: str, num_envs: int, render_mode: str | None = None, **keywords: Any) -> None:
        self.render_mode = check_render_mode(render_mode, NavalRogueEnv.metadata["render_modes"])
        self.simulation = Simulation(env_id, num_envs, **keywords)
        super().__init__(self.simulation.count, observation_space(), action_space())
        self._actions: Any = None
        self._started_s = time.monotonic()

    def reset(self) -> Observations:
        names = {name for options in self._options for name in options}
        options = {
            name: [one.get(name, False if name == "swap" else None) for one in self._options] for name in names
        }
        seeds, observations = self._seeds, self.simulation.new_observations()
        self._reset_seeds()
        self._reset_options()
        if "reset_mask" in options:
            raise NavalRogueError("reset_mask is for gym.make_vec: stable-baselines3 resets every world")
        self.simulation.reset(check_start(seeds, options, self.num_envs), observations)
        self.reset_infos = [{"level": level} for level in self.simulation.levels.tolist()]
        return observations

    def step_async(self, actions: Any) -> None:
        self._actions = actions

    def step_wait(self) -> VecEnvStepReturn:
        simulation, observations = self.simulation, self.simulation.new_observations()
        any_ended = simulation.step(self._actions, observations) & ENDED
        dones = (simulation.flags & ENDED) != 0
        infos: list[dict[str, Any]] = [{} for _ in range(self.num_envs)]
        if any_ended:
            self._finish(dones.nonzero()[0], observations, infos)
        return observations, simulation.rewards.astype(np.float32), dones, infos

    def _finish(self, worlds: Any, observations: Observations, infos: list[dict[str, Any]]) -> None:
        simulation, levels = self.simulation, self.simulation.levels
        summaries, outcomes = simulation.summaries(worlds)
        elapsed_s = round(time.monotonic() - self._started_s, 6)
        for index, summary, report in zip(worlds.tolist(), summaries, reports(summaries, outcomes), strict=True):
            infos[index] = report | {
                "level": int(levels[index]),
                "episode": {"r": float(summary[REWARD]), "l": int(summary[STEPS]), "t": elapsed_s},
                "terminal_observation": observations[index].copy(),
                "TimeLimit.truncated": int(simulation.flags[index]) == TRUNCATED,
            }
        simulation.restart(worlds, observations)
        for index in worlds.tolist():
            self.reset_infos[index] = {"level": int(levels[index])}

    def close(self) -> None:
        """There is nothing to release."""

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [getattr(self, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        raise NavalRogueError(f"the worlds have no attribute {attr_name!r} to set: use configure")

    def env_method(
        self, method_name: str, *method_args: Any, indices: VecEnvIndices = None, **method_kwargs: Any
    ) -> Any:
        worlds = list(self._get_indices(indices))
        method = getattr(self, method_name)
        if method_name in _ROW_FOR_EACH_WORLD:
            rows = method(*method_args, **method_kwargs)
            return rows if indices is None else [rows[index] for index in worlds]
        if method_name in ("configure", "restore"):
            return [method(*method_args, worlds=worlds, **method_kwargs)] * len(worlds)
        if method_name in ("node_statuses", "blackboard"):
            return [method(*method_args, world=index, **method_kwargs) for index in worlds]
        raise AttributeError(f"the worlds have no method {method_name!r}")

    def env_is_wrapped(
        self, wrapper_class: type[gymnasium.Wrapper[Any, Any, Any, Any]], indices: VecEnvIndices = None
    ) -> list[bool]:
        return [wrapper_class is Monitor for _ in self._get_indices(indices)]
