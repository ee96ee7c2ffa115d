"""A policy's arithmetic. Each row is summed alone and in a fixed order, so batching never changes a choice."""

import math

import numpy as np
from numpy.typing import NDArray

from navalrogue.kernels.jit import entry, kernel
from navalrogue.kernels.records import Array

Floats = NDArray[np.float32]
Integers = NDArray[np.int64]

_TOGETHER = 4  # inputs added in one pass over the outputs


class Output:
    """One of a policy's outputs. Those of a branch lie together."""

    branch: int  # its place in an action
    choice: int
    mask_column: int
    branch_end: int  # the output after its branch's last


def scratch_for(inputs: int) -> tuple[Integers, Floats]:
    return np.empty(inputs + _TOGETHER, np.int64), np.empty(inputs + _TOGETHER, np.float32)


@kernel
def _gather(inputs: Floats, columns: Integers, rectify: bool, places: Integers, values: Floats) -> int:
    """Lists the inputs that are not zero, which are often under half, and pads the list with zeros."""
    count = 0
    for place in range(len(columns)):
        value = inputs[columns[place]]
        places[count], values[count] = place, value
        count += (value > 0) | ((value < 0) & (not rectify))
    for spare in range(count, count + _TOGETHER):
        places[spare], values[spare] = 0, 0
    return count


@kernel
def _weigh(weight: Floats, bias: Floats, places: Integers, values: Floats, count: int, outputs: Floats) -> None:
    for unit in range(len(outputs)):
        outputs[unit] = bias[unit]
    for at in range(0, count, _TOGETHER):
        a, b, c, d = weight[places[at]], weight[places[at + 1]], weight[places[at + 2]], weight[places[at + 3]]
        by_a, by_b, by_c, by_d = values[at], values[at + 1], values[at + 2], values[at + 3]
        for unit in range(len(outputs)):
            outputs[unit] += (a[unit] * by_a + b[unit] * by_b) + (c[unit] * by_c + d[unit] * by_d)


@entry
def apply_layer(
    inputs: Floats,
    columns: Integers,
    weight: Floats,
    bias: Floats,
    rectify: bool,
    places: Integers,
    values: Floats,
    outputs: Floats,
) -> None:
    """`weight` has a row for each of the `columns` of the inputs. With `rectify`, those pass through a ReLU."""
    for row in range(len(inputs)):
        _weigh(weight, bias, places, values, _gather(inputs[row], columns, rectify, places, values), outputs[row])


@kernel
def _likeliest(logits: Floats, first: int, end: int) -> int:
    best = first
    for output in range(first + 1, end):
        best = output if logits[output] > logits[best] else best
    return best


@kernel
def _drawn(logits: Floats, first: int, end: int, share: float) -> int:
    """An output that has no chance is never drawn."""
    top, total, chosen = logits[_likeliest(logits, first, end)], 0.0, first
    for output in range(first, end):
        total += math.exp(logits[output] - top) if logits[output] > -np.inf else 0.0
        logits[output] = total
    for output in range(first, end - 1):
        chosen += logits[output] <= share * logits[end - 1]
    return chosen


@entry
def choose(
    logits: Floats, outputs: Array[Output], masks: NDArray[np.bool_], shares: NDArray[np.float64], actions: Integers
) -> None:
    """Empty `masks` allow all, and empty `shares` take the likeliest. It skips branches that actions lack."""
    for row in range(len(logits)):
        first = 0
        while first < len(outputs):
            branch, end = outputs[first].branch, outputs[first].branch_end
            if branch < actions.shape[1]:
                for output in range(first, end if len(masks) else first):
                    logits[row, output] = (
                        logits[row, output] if masks[row, outputs[output].mask_column] else -np.inf
                    )
                if len(shares):
                    actions[row, branch] = outputs[_drawn(logits[row], first, end, shares[branch, row])].choice
                else:
                    actions[row, branch] = outputs[_likeliest(logits[row], first, end)].choice
            first = end
