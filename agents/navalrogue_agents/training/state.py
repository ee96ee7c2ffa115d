"""The learner's networks, optimiser and feature scaling as named arrays, so that resuming unpickles nothing."""

from typing import Any

import torch
from numpy.typing import NDArray
from stable_baselines3.common.policies import BasePolicy

from navalrogue.errors import NavalRogueError
from navalrogue_agents.training.fast.network import adam_state
from navalrogue_agents.training.view import LearnerView
from navalrogue_envs.policies.storage import Arrays


def _tensors(network: BasePolicy, view: LearnerView) -> dict[str, torch.Tensor]:
    """The live ones."""
    tensors = {"centre": torch.from_numpy(view.centre), "gain": torch.from_numpy(view.gain)}
    for name, parameter in network.named_parameters():
        moments = adam_state(network.optimizer, parameter)
        tensors |= {name: parameter.data} | {f"{name}.{key}": moment for key, moment in moments.items()}
    return tensors


def learner_arrays(network: BasePolicy, view: LearnerView) -> dict[str, NDArray[Any]]:
    return {name: tensor.numpy(force=True) for name, tensor in _tensors(network, view).items()}


def restore_learner(network: BasePolicy, view: LearnerView, arrays: Arrays) -> None:
    for name, tensor in _tensors(network, view).items():
        saved = arrays[name].shape if name in arrays else None
        if saved != tuple(tensor.shape):
            raise NavalRogueError(f"cannot resume: the run's {name} has shape {saved}, not {tuple(tensor.shape)}")
        tensor.copy_(torch.tensor(arrays[name]))
