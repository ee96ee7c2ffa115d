"""What the last `info` of an episode says, for one world or in the batched form of vector environments."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from navalrogue.kernels.records import fields_of
from navalrogue.state import Outcome, Tally
from navalrogue_envs.achievements import ACHIEVEMENTS
from navalrogue_envs.rewards import TERMS

STATISTICS = tuple(fields_of(Tally))
COLUMNS = (*TERMS, *STATISTICS, "runs_won", "steps", "reward")  # of a `Summary`, flattened
OUTCOMES = np.array([None, *(outcome.name.lower() for outcome in Outcome if outcome != Outcome.NONE)], object)

_TERMS, _STATISTICS = slice(len(TERMS)), slice(len(TERMS), len(TERMS) + len(STATISTICS))
RUNS_WON, STEPS, REWARD = range(len(COLUMNS) - 3, len(COLUMNS))
_EARNED_BY = np.array([len(TERMS) + COLUMNS[len(TERMS) :].index(row.statistic) for row in ACHIEVEMENTS.values()])
_LEAST = np.array([row.least for row in ACHIEVEMENTS.values()])


def _report(summary: Any, earned: Any, outcome: Any, won: Any, runs_won: Any) -> dict[str, Any]:
    return {
        "outcome": outcome,
        "is_success": won,
        "runs_won": runs_won,
        "reward_terms": dict(zip(TERMS, summary[_TERMS], strict=True)),
        "statistics": dict(zip(STATISTICS, summary[_STATISTICS], strict=True)),
        "achievements": dict(zip(ACHIEVEMENTS, earned, strict=True)),
    }


def _earned(summaries: NDArray[np.float64]) -> NDArray[np.bool_]:
    return summaries[:, _EARNED_BY] >= _LEAST


def reports(summaries: NDArray[np.float64], outcomes: NDArray[np.int64]) -> list[dict[str, Any]]:
    """A report in plain Python values for each row."""
    rows = zip(summaries.tolist(), _earned(summaries).tolist(), outcomes.tolist(), strict=True)
    return [
        _report(summary, earned, OUTCOMES[outcome], outcome == Outcome.VICTORY, int(summary[RUNS_WON]))
        for summary, earned, outcome in rows
    ]


_MASK_KEYS: dict[tuple[str, ...], list[str]] = {}


def with_masks(info: dict[str, Any], mask: NDArray[np.bool_]) -> dict[str, Any]:
    """Add the `_key` beside each key that tells a vector environment's user which worlds it is set for."""
    keys = tuple(info)
    if keys not in _MASK_KEYS:
        _MASK_KEYS[keys] = [f"_{key}" for key in keys]
    return info | dict.fromkeys(_MASK_KEYS[keys], mask)


def batched_report(
    summaries: NDArray[np.float64], outcomes: NDArray[np.int64], ended: NDArray[np.bool_]
) -> dict[str, Any]:
    """The rows belong to the worlds that `ended` marks. The other worlds get zeros."""
    worlds, count = np.flatnonzero(ended), len(ended)
    summary, earned = np.zeros((len(COLUMNS), count)), np.zeros((len(ACHIEVEMENTS), count), np.bool_)
    outcome = np.zeros(count, np.int64)
    summary[:, worlds], earned[:, worlds], outcome[worlds] = summaries.T, _earned(summaries).T, outcomes
    report = _report(
        summary,
        earned,
        OUTCOMES[outcome],
        outcome == Outcome.VICTORY.value,
        summary[RUNS_WON].astype(np.int64),
    )
    return with_masks(
        {key: with_masks(value, ended) if isinstance(value, dict) else value for key, value in report.items()},
        ended,
    )
