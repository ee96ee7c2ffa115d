"""Checks the seeds, options and world indices that callers pass."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from navalrogue.errors import NavalRogueError, unknown, whole_number
from navalrogue.state import LAST_LEVEL, NOBODY

_OPTIONS = ("level", "swap", "reset_mask")


class Start(NamedTuple):
    """A checked reset, with an entry for each world in `worlds`."""

    worlds: NDArray[np.int64]
    seeds: list[int | None]
    levels: list[int]  # NOBODY to draw one
    swaps: list[bool]


def _each(name: str, given: Any, count: int) -> list[Any]:
    """One value for all the worlds, or a sequence with one for each."""
    given = given.tolist() if isinstance(given, np.ndarray | np.generic) else given
    if not isinstance(given, list | tuple | range):
        return [given] * count
    if len(given) != count:
        raise NavalRogueError(f"{name} has {len(given)} entries for {count} worlds")
    return list(given)


def _flag(name: str, value: Any) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise NavalRogueError(f"{name} must be True or False, not {value!r}")
    return bool(value)


def check_start(seed: Any, options: Any, count: int) -> Start:
    """As in Gymnasium's vector environments, an integer seed gives world i the seed `seed + i`."""
    if not isinstance(options := {} if options is None else options, Mapping):
        raise NavalRogueError(f"options must be a mapping, not {options!r:.80}")
    for name in options:
        if name not in _OPTIONS:
            raise NavalRogueError(unknown("option", name, _OPTIONS))
    seed = seed.tolist() if isinstance(seed, np.ndarray) else seed
    if seed is not None and not isinstance(seed, list | tuple | range):
        seed = range(first := whole_number("seed", seed, 0), first + count)
    seeds = [None if one is None else whole_number("seed", one, 0) for one in _each("seed", seed, count)]
    levels = [
        NOBODY if one is None else whole_number("level", one, 0, LAST_LEVEL)
        for one in _each("level", options.get("level"), count)
    ]
    swaps = [_flag("swap", one) for one in _each("swap", options.get("swap", False), count)]
    mask = [_flag("reset_mask", one) for one in _each("reset_mask", options.get("reset_mask", True), count)]
    worlds = np.flatnonzero(mask)
    if not len(worlds):
        raise NavalRogueError("reset_mask must choose at least one world")
    return Start(worlds, [seeds[i] for i in worlds], [levels[i] for i in worlds], [swaps[i] for i in worlds])


def check_worlds(worlds: Any, count: int) -> list[int]:
    """The indices that None (all), an index, a sequence of them or a boolean mask stands for."""
    if worlds is None:
        return list(range(count))
    try:
        chosen = np.atleast_1d(worlds)
    except ValueError:
        raise NavalRogueError(f"worlds must be an index, a list of them or a mask, not {worlds!r:.80}") from None
    if chosen.dtype == bool and chosen.shape == (count,):
        chosen = np.flatnonzero(chosen)
    return [whole_number("a world's index", index, 0, count - 1) for index in chosen.tolist()]
