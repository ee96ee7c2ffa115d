"""Level numbers, and their split into test, validation and training levels."""

from navalrogue.errors import NavalRogueError, unknown
from navalrogue.state import LAST_LEVEL

SPLITS = {
    "train": range(200_000, LAST_LEVEL + 1),
    "validation": range(100_000, 200_000),
    "test": range(100_000),
}

Levels = str | range


def level_range(levels: Levels) -> range:
    if isinstance(levels, str):
        if levels not in SPLITS:
            raise NavalRogueError(f"{unknown('levels', levels, SPLITS)} Or give a range.")
        return SPLITS[levels]
    if not isinstance(levels, range):
        raise NavalRogueError(f"levels must be 'train', 'validation', 'test' or a range, not {levels!r:.80}")
    if not levels or not all(0 <= level <= LAST_LEVEL for level in (levels[0], levels[-1])):
        raise NavalRogueError(f"levels must hold at least one level, all from 0 to {LAST_LEVEL}, not {levels!r}")
    return levels if levels[0] != levels[-1] else range(levels[0], levels[0] + 1)


def range_around(level: int, preferred: range) -> range:
    """Where a campaign that starts on `level` takes its other levels from."""
    return next(levels for levels in (preferred, *SPLITS.values()) if level in levels)
