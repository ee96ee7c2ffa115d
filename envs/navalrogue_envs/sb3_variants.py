"""An action variant over a stable-baselines3 `VecEnv`."""

from typing import Any

import numpy as np
from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvObs, VecEnvStepReturn, VecEnvWrapper

from navalrogue_envs.variants import Variant


class VecVariant(VecEnvWrapper):
    def __init__(self, venv: VecEnv, variant: Variant) -> None:
        super().__init__(venv, action_space=variant.space())
        self.variant = variant

    def reset(self) -> VecEnvObs:
        return self.venv.reset()

    def step_async(self, actions: Any) -> None:
        self.venv.step_async(self.variant.decode(actions))

    def step_wait(self) -> VecEnvStepReturn:
        return self.venv.step_wait()

    def env_method(self, method_name: str, *method_args: Any, **method_kwargs: Any) -> Any:
        rows = self.venv.env_method(method_name, *method_args, **method_kwargs)
        translate: Any = {"action_masks": self.variant.mask, "expert_action": self.variant.encode}.get(method_name)
        return translate(np.asarray(rows)) if translate else rows

    def action_masks(self) -> Any:
        return self.env_method("action_masks")

    def expert_action(self) -> Any:
        return self.env_method("expert_action")
