"""Starts a learner's actor from a policy's weights."""

from typing import Any

import numpy as np
import torch

from navalrogue.errors import NavalRogueError
from navalrogue.senses.features import ALL_FEATURES, FEATURE_INDEX
from navalrogue_agents.training.fast import FastPolicy
from navalrogue_agents.training.view import LearnerView
from navalrogue_envs.policies import Policy

_UNUSED_LOGIT = -4.0  # the new choices of a branch start rare, and choice 0 is the one that the policy made


def shape_of(policy: Policy) -> dict[str, Any]:
    """The learner settings that a policy's layers fix."""
    if (activation := policy.description.activation) != "relu":
        raise NavalRogueError(f"cannot start from a policy that uses {activation}: the learner uses relu")
    widths = [len(policy.arrays[f"{depth}.bias"]) for depth in range(len(policy.arrays) // 2 - 1)]
    if len(set(widths)) != 1:
        raise NavalRogueError(f"cannot start from a policy with hidden layers {widths}: they must be of one width")
    return {"width": widths[0], "depth": len(widths)}


def _first_layer(policy: Policy, view: LearnerView) -> tuple[Any, Any]:
    """Undoes `LearnerView.actor_arrays`. Features that the policy does not read start with no weight."""
    weight = np.zeros((len(policy.arrays["0.bias"]), len(view.features)), np.float32)
    for column, (name, scale) in zip(policy.arrays["0.weight"].T, policy.description.features.items(), strict=True):
        if name in view.features:
            weight[:, view.features.index(name)] = column * ALL_FEATURES[FEATURE_INDEX[name]].figure.scale / scale
    return weight / view.gain, policy.arrays["0.bias"] + weight @ view.centre


def _last_layer(policy: Policy, view: LearnerView, weight: Any, bias: Any) -> tuple[Any, Any]:
    known, wanted = (
        [(branch, choice) for branch, choices in branches.items() for choice in choices]
        for branches in (policy.description.branches, view.branches)
    )
    new_weight = np.zeros((len(wanted), weight.shape[1]), np.float32)
    new_bias = np.array([_UNUSED_LOGIT * (choice != view.branches[branch][0]) for branch, choice in wanted])
    for row, output in enumerate(known):
        if output in wanted:
            new_weight[wanted.index(output)], new_bias[wanted.index(output)] = weight[row], bias[row]
    return new_weight, new_bias


def copy_actor(policy: Policy, network: FastPolicy, view: LearnerView) -> None:
    """The network must have the policy's shape. Features and branches that the view lacks are left out."""
    layers = network.actor_layers()
    arrays = [(policy.arrays[f"{depth}.weight"], policy.arrays[f"{depth}.bias"]) for depth in range(len(layers))]
    arrays[0], arrays[-1] = _first_layer(policy, view), _last_layer(policy, view, *arrays[-1])
    for layer, (weight, bias) in zip(layers, arrays, strict=True):
        layer.weight.data.copy_(torch.tensor(weight))
        layer.bias.data.copy_(torch.tensor(bias))
