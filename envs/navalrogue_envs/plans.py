"""Checks a choice of levels, settings and opponents, and packs it for the kernel that draws episodes."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from navalrogue.ai import Tree
from navalrogue.batch.arrays import Batch
from navalrogue.batch.pilots import Pilot
from navalrogue.errors import NavalRogueError, is_number
from navalrogue.kernels.records import Records
from navalrogue_envs.episodes import MAX_OPPONENTS
from navalrogue_envs.opponents import load_opponent

_HEAVIEST = 1e300  # a whole pool of such weights has a finite sum


class Pool(NamedTuple):
    trees: tuple[Tree, ...]
    weights: tuple[float, ...]


def load_pool(opponent: Any) -> Pool:
    """From one opponent, a list of equally likely ones, or a mapping from each to its weight."""
    listed = opponent if isinstance(opponent, list | tuple | Mapping) else [opponent]
    weights = list(opponent.values()) if isinstance(opponent, Mapping) else [1.0] * len(listed)
    if not 1 <= len(listed) <= MAX_OPPONENTS:
        raise NavalRogueError(f"opponent: a pool holds 1 to {MAX_OPPONENTS} opponents, not {len(listed)}")
    if not all(is_number(weight, 0, _HEAVIEST) for weight in weights) or not any(weights):
        raise NavalRogueError(f"opponent: weights must be finite, not negative and not all zero, not {weights}")
    return Pool(tuple(map(load_opponent, listed)), tuple(map(float, weights)))


def require_in_step(trees: Iterable[Tree], frame_skip: int) -> None:
    """An actor with a memory is called for all worlds at once, so their decisions must fall together."""
    for tree in trees:
        if isinstance(tree, Pilot) and not tree.memoryless and frame_skip % tree.frame_skip:
            raise NavalRogueError(
                f"the opponent {tree.name} decides every {tree.frame_skip} ticks, so with several worlds "
                f"frame_skip must be a multiple of that, not {frame_skip}; or give it `memoryless = True`"
            )


def span_of(levels: range) -> tuple[int, int, int]:
    """The fields of a `Span`."""
    return levels.start, levels.step, len(levels)


def range_of(span: Any) -> range:
    start, step, count = span.tolist()
    return range(start, start + step * count, step)


def write_pool(plans: Records, worlds: Any, pool: Pool, batch: Batch) -> None:
    bounds = np.cumsum(pool.weights)
    plans["opponent_roots"][worlds, : len(bounds)] = [batch.plant(tree) for tree in pool.trees]
    plans["opponent_bounds"][worlds, : len(bounds)] = bounds / bounds[-1]
