"""Random choices that depend only on the observation and a seed, so that batching never changes an episode."""

import functools
import math

import numpy as np
from numpy.typing import NDArray


@functools.lru_cache(maxsize=64)
def _multipliers(seed: int, count: int) -> NDArray[np.uint64]:
    return np.random.default_rng(seed).integers(1 << 64, size=count, dtype=np.uint64) | np.uint64(1)


def draw_shares(observations: NDArray[np.float32], seed: int, count: int) -> NDArray[np.float64]:
    """`count` rows of numbers in [0, 1), with a column for each observation: its hash, mixed as in SplitMix64.

    An observation holds the time left, so no two steps of a run draw the same numbers.
    """
    words = np.ascontiguousarray(observations, np.float32).view(np.uint32)
    words = words.reshape(len(words), math.prod(words.shape[1:]))  # of an image too
    multipliers = _multipliers(seed, count + words.shape[1])
    mixed = multipliers[:count, None] + words @ multipliers[count:]
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        mixed = (mixed ^ mixed >> np.uint64(shift)) * np.uint64(factor)
    return np.asarray((mixed >> np.uint64(11)) * 2.0**-53)
