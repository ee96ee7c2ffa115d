"""The parts of PPO between its matrix products. Arrays have a row for each sample.

`edges` holds the first choice of each action branch, and then the number of choices. A slope is a derivative of
the loss.
"""

import math

import numpy as np
from numpy.typing import NDArray

from navalrogue.kernels.jit import entry, kernel

Floats = NDArray[np.float32]
Integers = NDArray[np.int64]

MASK_PENALTY = 1e4  # taken from the logit of a forbidden choice
_NEGLIGIBLE_LOGIT = -60.0  # below which `exp` is slow, and its result of no account


@entry
def activate(units: Floats, bias: Floats) -> None:
    for row in range(units.shape[0]):
        for unit in range(units.shape[1]):
            units[row, unit] = max(units[row, unit] + bias[unit], np.float32(0))


@entry
def gate(slopes: Floats, units: Floats, bias_slopes: Floats) -> None:
    """Takes slopes back through `activate`."""
    for unit in range(len(bias_slopes)):
        bias_slopes[unit] = 0
    for row in range(units.shape[0]):
        for unit in range(units.shape[1]):
            slope = slopes[row, unit] * np.float32(units[row, unit] > 0)
            slopes[row, unit] = slope
            bias_slopes[unit] += slope


@kernel
def _softmax(logits: Floats, chances: Floats, row: int, first: int, end: int) -> None:
    top, total = logits[row, first], np.float32(0)
    for choice in range(first + 1, end):
        top = max(top, logits[row, choice])
    for choice in range(first, end):
        logit = logits[row, choice] - top
        chances[row, choice] = np.exp(logit) if logit > _NEGLIGIBLE_LOGIT else np.float32(0)
        total += chances[row, choice]
    shift = top + np.log(total)
    for choice in range(first, end):
        logits[row, choice] -= shift
        chances[row, choice] /= total


@entry
def softmax(logits: Floats, observations: Floats, masked: int, edges: Integers, chances: Floats) -> None:
    """Fills `chances`, and leaves their logarithms in `logits`. An observation ends with the last choices' mask."""
    choices, values = logits.shape[1] - masked, observations.shape[1] - masked
    for row in range(len(logits)):
        for place in range(masked):
            logits[row, choices + place] += (observations[row, values + place] - 1) * MASK_PENALTY
        for branch in range(len(edges) - 1):
            _softmax(logits, chances, row, edges[branch], edges[branch + 1])


@entry
def draw(
    log_chances: Floats, chances: Floats, edges: Integers, shares: Floats, actions: Integers, log_probs: Floats
) -> None:
    """In each branch, the choice that a uniform share falls in. Rounding never gives one that has no chance."""
    for row in range(len(chances)):
        log_probs[row] = 0
        for branch in range(len(edges) - 1):
            chosen, left = edges[branch], shares[row, branch]
            for choice in range(edges[branch], edges[branch + 1]):
                chosen = choice if (left >= 0) & (chances[row, choice] > 0) else chosen
                left -= chances[row, choice]
            actions[row, branch] = chosen - edges[branch]
            log_probs[row] += log_chances[row, chosen]


@entry
def standardise(values: Floats) -> None:
    mean = squares = 0.0
    for value in values:
        mean += value / len(values)
    for value in values:
        squares += (value - mean) ** 2
    spread = math.sqrt(squares / (len(values) - 1)) + 1e-8
    for row in range(len(values)):
        values[row] = (values[row] - mean) / spread


@entry
def differentiate_actor(
    log_chances: Floats,
    chances: Floats,
    edges: Integers,
    actions: Integers,
    old_log_probs: Floats,
    advantages: Floats,
    clip_range: float,
    surrogate_weight: float,
    entropy_weight: float,
    slopes: Floats,
) -> tuple[float, float, float, float]:
    """Fills the logits' slopes. Returns the surrogate loss, the entropy, the divergence and the share clipped."""
    rows, branches = len(chances), len(edges) - 1
    loss = entropy = divergence = clipped = 0.0
    spread = entropy_weight / rows
    for row in range(rows):
        log_ratio = -np.float64(old_log_probs[row])
        for branch in range(branches):
            log_ratio += log_chances[row, edges[branch] + int(actions[row, branch])]
        ratio = math.exp(log_ratio)
        gain, capped = advantages[row] * ratio, advantages[row] * min(max(ratio, 1 - clip_range), 1 + clip_range)
        pull = surrogate_weight / rows * gain * (gain <= capped)
        loss -= min(gain, capped)
        divergence += ratio - 1 - log_ratio
        clipped += abs(ratio - 1) > clip_range
        for branch in range(branches):
            own = 0.0
            for choice in range(edges[branch], edges[branch + 1]):
                own -= chances[row, choice] * log_chances[row, choice]
            for choice in range(edges[branch], edges[branch + 1]):
                slopes[row, choice] = chances[row, choice] * (pull + spread * (log_chances[row, choice] + own))
            slopes[row, edges[branch] + int(actions[row, branch])] -= pull
            entropy += own
    return loss / rows, entropy / rows, divergence / rows, clipped / rows


@entry
def add_imitation(
    log_chances: Floats, chances: Floats, edges: Integers, advice: Floats, weights: Floats, slopes: Floats
) -> float:
    """Adds the slopes of the weighted cross-entropy with each branch's advice, and returns that loss."""
    loss = 0.0
    for row in range(len(chances)):
        for branch in range(len(edges) - 1):
            advised, pull = edges[branch] + int(advice[row, branch]), weights[row, branch] / len(chances)
            for choice in range(edges[branch], edges[branch + 1]):
                slopes[row, choice] += chances[row, choice] * pull
            slopes[row, advised] -= pull
            loss -= pull * log_chances[row, advised]
    return loss


@entry
def adam(
    weights: Floats,
    slopes: Floats,
    means: Floats,
    squares: Floats,
    step: float,
    scale: float,
    rate: float,
    mean_decay: float,
    square_decay: float,
    epsilon: float,
) -> None:
    """Adam's `step`th step on flat arrays, with the slopes multiplied by `scale`."""
    stride, unbias = np.float32(rate / (1 - mean_decay**step)), np.float32((1 - square_decay**step) ** -0.5)
    mean_pace, square_pace = np.float32(1 - mean_decay), np.float32(1 - square_decay)
    for index in range(len(weights)):
        slope = slopes[index] * np.float32(scale)
        mean = means[index] + mean_pace * (slope - means[index])
        square = squares[index] + square_pace * (slope * slope - squares[index])
        means[index], squares[index] = mean, square
        weights[index] -= stride * mean / (np.sqrt(square) * unbias + np.float32(epsilon))


@entry
def select(observations: Floats, columns: Integers, centre: Floats, gain: Floats, chosen: Floats) -> None:
    """Writes these columns, centred and scaled, into the first of `chosen`."""
    for row in range(len(observations)):
        for place in range(len(columns)):
            chosen[row, place] = (observations[row, np.uintp(columns[place])] - centre[place]) * gain[place]
