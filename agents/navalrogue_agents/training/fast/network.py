"""A torch ReLU network, run and trained in numpy on torch's own memory.

For networks this small, autograd and the optimiser spend longer in Python than the matrix products take.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import nn

from navalrogue_agents.training.fast.kernels import Floats, activate, adam, gate


def adam_state(optimiser: torch.optim.Optimizer, parameter: torch.Tensor) -> dict[str, torch.Tensor]:
    """Adam makes it on its first step, so it is made here if Adam has taken none."""
    state: dict[str, torch.Tensor] = optimiser.state[parameter]
    if not state:
        state["step"] = parameter.new_zeros(())
        state["exp_avg"], state["exp_avg_sq"] = torch.zeros_like(parameter), torch.zeros_like(parameter)
    return state


class Network:
    """Make it afresh for each spell of work, as torch may replace the arrays that it views."""

    def __init__(self, layers: Sequence[nn.Linear]) -> None:
        self._weights = [layer.weight.detach().numpy() for layer in layers]
        self._biases = [layer.bias.detach().numpy() for layer in layers]

    def forward(self, observations: Floats) -> Floats:
        """It reads as many of the first columns as it has inputs."""
        self._inputs = [observations[:, : self._weights[0].shape[1]]]
        for weight, bias in zip(self._weights[:-1], self._biases, strict=False):
            self._inputs.append(self._inputs[-1] @ weight.T)
            activate(self._inputs[-1], bias)
        outputs: Floats = self._inputs[-1] @ self._weights[-1].T
        outputs += self._biases[-1]
        return outputs


class LearningNetwork(Network):
    def __init__(self, layers: Sequence[nn.Linear], optimiser: torch.optim.Optimizer) -> None:
        super().__init__(layers)
        self._group = optimiser.param_groups[0]
        parameters = [parameter for layer in layers for parameter in (layer.weight, layer.bias)]
        self.gradient = np.zeros(sum(parameter.numel() for parameter in parameters), np.float32)
        parts = np.split(self.gradient, np.cumsum([parameter.numel() for parameter in parameters[:-1]]))
        self._slopes = [part.reshape(parameter.shape) for part, parameter in zip(parts, parameters, strict=True)]
        self._rows: list[tuple[Any, ...]] = []
        for parameter, part in zip(parameters, parts, strict=True):
            state = adam_state(optimiser, parameter)
            tensors = (state["step"], parameter.detach(), state["exp_avg"], state["exp_avg_sq"])
            step, weights, means, squares = (tensor.view(-1).numpy() for tensor in tensors)
            self._rows.append((step, weights, part, means, squares))

    def backward(self, slopes: Floats) -> None:
        """Fills `gradient`, from the slopes of the last `forward`'s outputs."""
        np.dot(np.ones(len(slopes), np.float32), slopes, out=self._slopes[-1])
        for depth in reversed(range(len(self._weights))):
            np.matmul(slopes.T, self._inputs[depth], out=self._slopes[2 * depth])
            if depth:
                slopes = np.dot(slopes, self._weights[depth])
                gate(slopes, self._inputs[depth], self._slopes[2 * depth - 1])

    def descend(self, scale: float) -> None:
        """A step of Adam, with the gradient multiplied by `scale`."""
        settings = (scale, float(self._group["lr"]), *self._group["betas"], self._group["eps"])
        for step, weights, slopes, means, squares in self._rows:
            step[0] = count = float(step[0]) + 1
            adam(weights, slopes, means, squares, count, *settings)
