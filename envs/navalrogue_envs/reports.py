"""What the last `info` of an episode says, for one world or in the batched form of vector environments."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from navalrogue.kernels.jit import entry
from navalrogue.kernels.records import Array, Records, as_doubles, fields_of
from navalrogue.state import Outcome, Tally
from navalrogue_envs.achievements import ACHIEVEMENTS
from navalrogue_envs.episodes import ENDED, Episode
from navalrogue_envs.rewards import TERMS

STATISTICS = tuple(fields_of(Tally))
COLUMNS = (*TERMS, *STATISTICS, "runs_won", "steps", "reward")  # of a `Summary`, flattened
OUTCOMES = np.array([None, *(outcome.name.lower() for outcome in Outcome if outcome != Outcome.NONE)], object)

_TERMS, _STATISTICS = slice(len(TERMS)), slice(len(TERMS), len(TERMS) + len(STATISTICS))
RUNS_WON, STEPS, REWARD = range(len(COLUMNS) - 3, len(COLUMNS))
_EARNED_BY = np.array([len(TERMS) + COLUMNS[len(TERMS) :].index(row.statistic) for row in ACHIEVEMENTS.values()])
_LEAST = np.array([row.least for row in ACHIEVEMENTS.values()])


_MASK_KEYS = {names: [f"_{name}" for name in names] for names in (TERMS, STATISTICS, tuple(ACHIEVEMENTS))}
_GROUPS = dict(zip(("reward_terms", "statistics", "achievements"), _MASK_KEYS.items(), strict=True))
_KEYS = ("outcome", "is_success", "runs_won", *_GROUPS)
_MASKS = [f"_{key}" for key in _KEYS]


def reports(summaries: NDArray[np.float64], outcomes: NDArray[np.int64]) -> list[dict[str, Any]]:
    """A report in plain Python values for each row."""
    rows = zip(summaries.tolist(), (summaries[:, _EARNED_BY] >= _LEAST).tolist(), outcomes.tolist(), strict=True)
    return [
        {
            "outcome": OUTCOMES[outcome],
            "is_success": outcome == Outcome.VICTORY,
            "runs_won": int(summary[RUNS_WON]),
            "reward_terms": dict(zip(TERMS, summary[_TERMS], strict=True)),
            "statistics": dict(zip(STATISTICS, summary[_STATISTICS], strict=True)),
            "achievements": dict(zip(ACHIEVEMENTS, earned, strict=True)),
        }
        for summary, earned, outcome in rows
    ]


@entry
def _spread(
    episodes: Array[Episode],
    flags: NDArray[np.uint8],
    figures: NDArray[np.float64],
    marks: NDArray[np.bool_],
    counts: NDArray[np.int64],
) -> None:
    """Fill the columns of the worlds that have just ended. The last rows of `marks` say won, and ended."""
    for index in range(len(flags)):
        if flags[index] & ENDED:
            episode, summary = episodes[index], as_doubles(episodes[index].summary)
            for column in range(len(summary)):
                figures[column, index] = summary[column]
            for row in range(len(_LEAST)):
                marks[row, index] = summary[_EARNED_BY[row]] >= _LEAST[row]
            marks[len(_LEAST), index], marks[len(_LEAST) + 1, index] = episode.outcome == Outcome.VICTORY, True
            counts[0, index], counts[1, index] = episode.outcome, episode.summary.runs_won


def batched_report(episodes: Records, flags: NDArray[np.uint8]) -> dict[str, Any]:
    """The same with an array for each value, and beside each key the `_key` that marks the worlds that ended."""
    count = len(flags)
    figures, marks = np.zeros((len(COLUMNS), count)), np.zeros((len(ACHIEVEMENTS) + 2, count), np.bool_)
    counts = np.zeros((2, count), np.int64)
    _spread(episodes, flags, figures, marks, counts)
    *earned, won, ended = marks
    report: dict[str, Any] = dict.fromkeys(_MASKS, ended)
    report.update(outcome=OUTCOMES[counts[0]], is_success=won, runs_won=counts[1])
    parts: Any = (figures[_TERMS], figures[_STATISTICS], earned)
    for (key, (names, masks)), rows in zip(_GROUPS.items(), parts, strict=True):
        report[key] = group = dict.fromkeys(masks, ended)
        group.update(zip(names, rows, strict=False))
    return report
