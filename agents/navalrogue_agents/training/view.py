"""The environment as the learner sees it, and the way back from the learner to a policy file."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from stable_baselines3.common.vec_env.base_vec_env import VecEnvStepReturn, VecEnvWrapper

from navalrogue.senses.features import FEATURE_INDEX
from navalrogue_agents.training.curriculum import Curriculum
from navalrogue_agents.training.fast import FastPolicy
from navalrogue_agents.training.fast.kernels import select
from navalrogue_agents.training.imitation import in_fight
from navalrogue_agents.training.symmetry import feature_mirror
from navalrogue_envs.sb3 import NavalRogueVecEnv

_NEVER_MASKED = ("rudder", "sails", "anchor", "guns")  # these come first
_SURVEY_STEPS = 64
_LEAST_SPREAD = 0.2  # so that a feature that the survey hardly saw change is not magnified much


class LearnerView(VecEnvWrapper):
    """Chosen features, centred and scaled; then a tree's advice if `advised`; then the mask of masked branches."""

    def __init__(
        self,
        env: NavalRogueVecEnv,
        features: Sequence[str],
        branches: Sequence[str],
        curriculum: Mapping[str, float],
        advised: bool,
    ) -> None:
        self.simulation, self.features = env.simulation, list(features)
        layout = self.simulation.layout
        self.branches = {name: list(choices) for name, choices in layout.branches.items() if name in branches}
        owners = [name for name, choices in layout.branches.items() for _ in choices]
        self._mask_columns = np.flatnonzero([name in branches and name not in _NEVER_MASKED for name in owners])
        self.masked = len(self._mask_columns)
        self.hidden = len(self.branches) + 1 if advised else 0
        self.curriculum = Curriculum(self.simulation, curriculum)
        self.centre, self.gain = np.zeros(len(features), np.float32), np.ones(len(features), np.float32)
        self._action_masks = env.action_masks
        self._columns = np.array([FEATURE_INDEX[name] for name in features])
        self._places = np.array([list(layout.branches).index(name) for name in self.branches])
        self._actions = np.zeros((env.num_envs, len(layout.branches)), np.int64)
        limit, width = 2 / _LEAST_SPREAD, len(features) + self.hidden + self.masked
        self._choices = np.take(layout.choices, self._places)
        super().__init__(env, spaces.Box(-limit, limit, (width,)), spaces.MultiDiscrete(self._choices))

    def survey(self, seed: int, symmetric: bool) -> None:
        """Set each feature's centre and gain from a little random play."""
        random, seen = np.random.default_rng(seed), []
        self.venv.seed(seed)
        self.venv.reset()
        for _ in range(_SURVEY_STEPS):
            self.step_async(random.integers(self._choices, size=(self.num_envs, len(self._places))))
            seen.append(np.take(self.venv.step_wait()[0], self._columns, axis=1))  # type: ignore[arg-type]
        rows = np.concatenate(seen)
        if symmetric:
            rows = np.concatenate([rows, feature_mirror(self.features).reflect(rows)])
        self.centre[:] = rows.mean(axis=0, dtype=np.float64)
        self.gain[:] = 1 / np.maximum(rows.std(axis=0, dtype=np.float64), _LEAST_SPREAD)

    def _scaled(self, observations: Any) -> NDArray[np.float32]:
        """With zeros for the advice and the mask."""
        shown = np.zeros((len(observations), len(self.features) + self.hidden + self.masked), np.float32)
        select(observations, self._columns, self.centre, self.gain, shown)
        return shown

    def _shown(self, observations: Any) -> NDArray[np.float32]:
        shown, fighting = self._scaled(observations), len(self.features) + self.hidden - 1
        if self.hidden:
            shown[:, len(self.features) : fighting] = self.simulation.expert_actions()[:, self._places]
            shown[:, fighting] = in_fight(observations)
        if self.masked:
            shown[:, -self.masked :] = self._action_masks()[:, self._mask_columns]
        return shown

    def reset(self) -> NDArray[np.float32]:
        return self._shown(self.venv.reset())

    def step_async(self, actions: NDArray[Any]) -> None:
        self._actions[:, self._places] = actions
        self.venv.step_async(self._actions)

    def step_wait(self) -> VecEnvStepReturn:
        observations, rewards, dones, infos = self.venv.step_wait()
        for index in dones.nonzero()[0].tolist():
            infos[index]["terminal_observation"] = self._scaled(infos[index]["terminal_observation"][None])[0]
            self.curriculum.close_episode(index, infos[index])
        return self._shown(observations), rewards, dones, infos

    def actor_arrays(self, network: FastPolicy) -> dict[str, NDArray[Any]]:
        """The arrays of a policy file, with the centres and gains folded into the first layer."""
        arrays = {
            f"{depth}.{name}": parameter.numpy(force=True)
            for depth, layer in enumerate(network.actor_layers())
            for name, parameter in layer.named_parameters()
        }
        arrays["0.weight"] = arrays["0.weight"] * self.gain
        arrays["0.bias"] = arrays["0.bias"] - arrays["0.weight"] @ self.centre
        return arrays
