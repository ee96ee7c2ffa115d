"""Many worlds behind the `VecEnv` interface of stable-baselines3."""

import time
from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray
from stable_baselines3.common.monitor import Monitor
from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices, VecEnvStepReturn

from navalrogue.errors import NavalRogueError
from navalrogue_envs.batched import BatchControls, batch_metadata
from navalrogue_envs.episodes import ENDED, TRUNCATED, Observations
from navalrogue_envs.observation import action_space, observation_space
from navalrogue_envs.options import check_start
from navalrogue_envs.reports import REWARD, STEPS
from navalrogue_envs.screens import RENDER_SIZE, Frame, Screen
from navalrogue_envs.simulation import Simulation
from navalrogue_envs.snapshots import Snapshot

_ROW_FOR_EACH_WORLD = ("action_masks", "expert_action", "state", "observe", "snapshot")


class NavalRogueVecEnv(BatchControls, VecEnv):
    """Only the infos of worlds that have just finished are filled. They include `episode`, as a Monitor's do."""

    def __init__(
        self,
        env_id: str,
        num_envs: int,
        render_mode: str | None = None,
        render_size: Any = RENDER_SIZE,
        **keywords: Any,
    ) -> None:
        self.simulation, self.render_mode = Simulation(env_id, num_envs, **keywords), render_mode
        super().__init__(
            self.simulation.count,
            observation_space(self.simulation.observation, self.simulation.layout),
            action_space(self.simulation.layout),
        )
        self.metadata = batch_metadata(self.simulation)
        self._screen = Screen(self.simulation, render_mode, self.metadata["render_modes"], render_size)
        self._actions: Any = None
        self._started_s = time.monotonic()

    def reset(self) -> NDArray[Any]:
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
        return self.simulation.present(observations)

    def step_async(self, actions: Any) -> None:
        self._actions = actions

    def step_wait(self) -> VecEnvStepReturn:
        simulation, observations = self.simulation, self.simulation.new_observations()
        any_ended = simulation.step(self._actions, observations) & ENDED
        dones = (simulation.flags & ENDED) != 0
        infos: list[dict[str, Any]] = [{} for _ in range(self.num_envs)]
        if any_ended:
            self._finish(dones.nonzero()[0], observations, infos)
        return simulation.present(observations), simulation.rewards.astype(np.float32), dones, infos

    def _finish(self, worlds: Any, observations: Observations, infos: list[dict[str, Any]]) -> None:
        simulation, levels = self.simulation, self.simulation.levels
        summaries, outcomes = simulation.summaries(worlds)
        elapsed_s = round(time.monotonic() - self._started_s, 6)
        ends = zip(
            summaries,
            simulation.reporter.reports(summaries, outcomes),
            simulation.present(observations, worlds),
            strict=True,
        )
        for index, (summary, report, observation) in zip(worlds.tolist(), ends, strict=True):
            infos[index] = report | {
                "level": int(levels[index]),
                "episode": {"r": float(summary[REWARD]), "l": int(summary[STEPS]), "t": elapsed_s},
                "terminal_observation": observation,
                "TimeLimit.truncated": int(simulation.flags[index]) == TRUNCATED,
            }
        simulation.restart(worlds, observations)
        for index in worlds.tolist():
            self.reset_infos[index] = {"level": int(levels[index])}

    def restore(self, snapshots: Snapshot | Sequence[Snapshot], worlds: Any = None) -> None:
        listed = snapshots if isinstance(snapshots, list | tuple) else [snapshots]
        if any(isinstance(snapshot, Snapshot) and snapshot.ended for snapshot in listed):
            raise NavalRogueError("a snapshot's episode has ended, and a VecEnv's worlds are always in play")
        super().restore(snapshots, worlds)

    def get_images(self) -> list[Frame]:
        return self._screen.frames()

    def close(self) -> None:
        self._screen.close()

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
