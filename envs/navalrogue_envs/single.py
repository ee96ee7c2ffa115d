"""One world behind Gymnasium's `Env` interface."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from navalrogue.actions import Actions, as_integers
from navalrogue.batch.arrays import copy_of
from navalrogue.errors import require
from navalrogue.state import DECISION_TICKS, TICKS_PER_S
from navalrogue_envs.controls import Controls
from navalrogue_envs.episodes import ENDED, TERMINATED, TRUNCATED
from navalrogue_envs.observation import action_space, observation_space
from navalrogue_envs.options import check_start
from navalrogue_envs.screens import RENDER_SIZE, Screen
from navalrogue_envs.simulation import Simulation
from navalrogue_envs.snapshots import Snapshot


class NavalRogueEnv(Controls, gymnasium.Env[NDArray[Any], Actions]):
    metadata: dict[str, Any] = {"render_modes": ["human", "rgb_array"], "render_fps": TICKS_PER_S // DECISION_TICKS}  # noqa: RUF012

    def __init__(
        self, scenario: str, render_mode: str | None = None, render_size: Any = RENDER_SIZE, **keywords: Any
    ) -> None:
        self.simulation = Simulation(scenario, **keywords)
        self.metadata = self.metadata | {"render_fps": self.simulation.steps_per_s}
        self.render_mode = render_mode
        self._screen = Screen(self.simulation, render_mode, self.metadata["render_modes"], render_size)
        self.observation_space = observation_space(self.simulation.observation, self.simulation.layout)
        self.action_space, self._shape = action_space(self.simulation.layout), self.simulation.actions.shape[1:]
        self._observations = self.simulation.new_observations()
        self._level: int | None = None  # while an episode is in progress

    def _read_level(self) -> dict[str, Any]:
        level = self.simulation.levels.item()
        self._level = None if self.simulation.idle()[0] else level
        return {"level": level}

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[NDArray[Any], dict[str, Any]]:
        start, observations = check_start(seed, options, 1), self.simulation.new_observations()
        self.simulation.reset(start, observations)
        super().reset(seed=start.seeds[0])
        if self.render_mode == "human":
            self._screen.show(0)
        return self.simulation.present(observations)[0], self._read_level()

    def step(self, action: Any) -> tuple[NDArray[Any], float, bool, bool, dict[str, Any]]:
        simulation = self.simulation
        if self._level is None:
            raise ResetNeeded("there is no episode in progress: call reset")
        simulation.actions[0] = as_integers(action, self._shape)
        flags = simulation.play(self._observations)
        is_vector = simulation.observation == "vector"
        observation = self._observations[0].copy() if is_vector else simulation.present(self._observations)[0]
        if self.render_mode == "human":
            self._screen.show(1)
        if not flags:
            return observation, simulation.rewards.item(), False, False, {"level": self._level}
        info = self._read_level()
        if flags & ENDED:
            info |= simulation.reporter.reports(*simulation.summaries([0]))[0]
        return observation, simulation.rewards.item(), bool(flags & TERMINATED), bool(flags & TRUNCATED), info

    def render(self) -> Any:
        """A frame in the mode "rgb_array". In the mode "human", each reset and step has shown its own."""
        return self._screen.frame(0) if self.render_mode == "rgb_array" else None

    def close(self) -> None:
        self._screen.close()

    @property
    def viewer(self) -> Any:
        """The window of the mode "human", once it has shown something."""
        return self._screen.viewer

    def get_keys_to_action(self) -> Any:
        """For `gymnasium.utils.play`."""
        return require("navalrogue.play.keys", "play").keys_to_action(len(self.simulation.layout.branches))

    def action_masks(self) -> NDArray[np.bool_]:
        """One flag for each choice of each branch, end to end: whether it would do anything."""
        mask: NDArray[np.bool_] = self.simulation.action_masks()[0]
        return mask

    def expert_action(self) -> Actions:
        """What the `expert` tree would do now. Asking does not change the game."""
        action: Actions = self.simulation.expert_actions()[0]
        return action

    def state(self) -> np.void:
        """A copy of the whole world's record, hidden ships included."""
        state: np.void = copy_of(self.simulation.state())[0]
        return state

    def snapshot(self) -> Snapshot:
        return self.simulation.snapshot(0)

    def restore(self, snapshot: Snapshot) -> None:
        self.simulation.restore([0], [snapshot])
        self._read_level()

    def observe(self) -> NDArray[Any]:
        """The observation as it stands, after `restore` for instance."""
        observation: NDArray[Any] = self.simulation.present(self.simulation.observe())[0]
        return observation
