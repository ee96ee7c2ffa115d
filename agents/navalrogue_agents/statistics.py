"""Intervals and estimates. In an array of samples, row 0 is what was measured and the others are resamples."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

Z_95 = 1.959963984540054
RESAMPLES = 1000
MEAN_RATING = 1000.0
POINTS_PER_LOG_ODDS = 400 / math.log(10)  # Elo's scale: 400 points are odds of ten to one


def rate_interval(happened: NDArray[Any], levels: NDArray[np.int64]) -> tuple[float, float]:
    """Wilson's 95% interval. Episodes on one level count for less, as far as their results go together."""
    rate, groups = float(happened.mean()), np.unique(levels, return_inverse=True)[1]
    count = float(groups.max() + 1)  # when all agree, nothing shows that a level's episodes are independent
    if 0 < rate < 1:
        variance = float(np.square(np.bincount(groups, happened - rate)).sum()) / len(happened) ** 2
        count = rate * (1 - rate) / max(variance, rate * (1 - rate) / len(happened))
    pull = Z_95**2 / count
    centre, reach = rate + pull / 2, math.sqrt(pull * rate * (1 - rate) + pull**2 / 4)
    low, high = (centre - reach) / (1 + pull), (centre + reach) / (1 + pull)
    return max(0.0, min(low, rate)), min(1.0, max(high, rate))


def resample_means(values: Floats, levels: NDArray[np.int64], seed: int) -> Floats:
    """Samples of the mean of `values`, which has a row for each game. The games of a level stay together."""
    groups = np.unique(levels, return_inverse=True)[1]
    count, generator = int(groups.max()) + 1, np.random.default_rng(seed)
    sums, games = np.zeros((count, values[0].size)), np.bincount(groups)
    np.add.at(sums, groups, values.reshape(len(values), -1))
    samples = np.empty((1 + RESAMPLES, sums.shape[1]))
    for row in range(len(samples)):
        weights = np.bincount(generator.integers(count, size=count), minlength=count) if row else np.ones(count)
        samples[row] = weights @ sums / (weights @ games)
    return samples.reshape(-1, *values.shape[1:])


def bradley_terry(points: Floats) -> Floats:
    """Ratings from `points[..., i, j]`, what i scored against j, by Newton's method on the likelihood.

    Each pair is given one more game, drawn, which keeps the rating of an agent that never scores finite.
    """
    count = points.shape[-1]
    points = (points + 0.5) * (1 - np.eye(count))
    games, strengths = points + points.swapaxes(-1, -2), np.zeros(points.shape[:-1])
    for _ in range(200):
        expected = 1 / (1 + np.exp(strengths[..., None, :] - strengths[..., :, None]))
        weights = games * expected * (1 - expected)
        curvature = np.eye(count) * weights.sum(axis=-1, keepdims=True) - weights + 1  # the 1 holds the mean still
        step = np.linalg.solve(curvature, (points - games * expected).sum(axis=-1, keepdims=True))[..., 0]
        strengths += step / np.maximum(1, np.abs(step).max(axis=-1, keepdims=True))
        if np.abs(step).max() < 1e-9:
            break
    return MEAN_RATING + POINTS_PER_LOG_ODDS * strengths


def interquartile_mean(runs: Floats) -> Floats:
    """Along the last axis, the mean without the lowest and highest quarters, each rounded down to whole runs."""
    cut = runs.shape[-1] // 4
    return np.asarray(np.sort(runs)[..., cut : runs.shape[-1] - cut].mean(axis=-1))


def resample_runs(samples: Floats, seed: int) -> Floats:
    """Samples of the interquartile mean of the columns, which are drawn again for each resample of the levels."""
    drawn = np.random.default_rng([seed, 1]).integers(samples.shape[1], size=samples.shape)
    drawn[0] = np.arange(samples.shape[1])
    return interquartile_mean(np.take_along_axis(samples, drawn, axis=1))


def estimate(name: str, samples: Floats) -> dict[str, float | list[float]]:
    """The measured value and its 95% percentile interval, under the keys that results use."""
    return {name: float(samples[0]), f"{name}_ci": np.quantile(samples[1:], [0.025, 0.975]).tolist()}
