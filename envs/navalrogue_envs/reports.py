"""What the last `info` of an episode says, for one world or in the batched form of vector environments."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from navalrogue.batch.arrays import raw
from navalrogue.expedition_state import Deeds
from navalrogue.kernels.jit import entry
from navalrogue.kernels.records import Array, Records, as_doubles, fields_of
from navalrogue.layouts import EXPEDITION, STANDARD
from navalrogue.state import Outcome, Tally
from navalrogue_envs.achievements import ACHIEVEMENTS, EXPEDITION_ACHIEVEMENTS, Achievement
from navalrogue_envs.episodes import ENDED, TERMINATED, TRUNCATED, Episode
from navalrogue_envs.rewards import TERMS

Flags = NDArray[np.bool_]

STATISTICS = tuple(fields_of(Tally))
DEEDS = tuple(fields_of(Deeds))
COLUMNS = (*TERMS, *STATISTICS, *DEEDS, "runs_won", "steps", "reward")  # of a `Summary`, flattened
OUTCOMES = np.array([None, *(outcome.name.lower() for outcome in Outcome if outcome != Outcome.NONE)], object)
RUNS_WON, STEPS, REWARD = range(len(COLUMNS) - 3, len(COLUMNS))

_EARNED = 4  # the first row of achievements among a report's marks
_TERMS = slice(len(TERMS))
_GROUPS = ("reward_terms", "statistics", "achievements")
_MASKS = [f"_{key}" for key in ("outcome", "is_success", "runs_won", *_GROUPS)]


@entry
def _spread(
    episodes: Array[Episode],
    flags: NDArray[np.uint8],
    earned_by: NDArray[np.int64],
    least: NDArray[np.float64],
    figures: NDArray[np.float64],
    marks: NDArray[np.bool_],
    counts: NDArray[np.int64],
) -> None:
    """Fill the columns of the worlds that have just ended."""
    for index in range(len(flags)):
        if flags[index] & ENDED:
            episode, summary = episodes[index], as_doubles(episodes[index].summary)
            for column in range(len(figures)):
                figures[column, index] = summary[column]
            for row in range(len(least)):
                marks[_EARNED + row, index] = summary[earned_by[row]] >= least[row]
            marks[0, index], marks[1, index] = flags[index] == TERMINATED, flags[index] == TRUNCATED
            marks[2, index], marks[3, index] = episode.outcome == Outcome.VICTORY, True
            counts[0, index], counts[1, index] = episode.outcome, episode.summary.runs_won


def summaries_of(episodes: Records, rows: Any) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
    """The rows of `COLUMNS`, and the outcomes, that `Reporter.reports` takes."""
    summaries = raw(episodes["summary"])[rows]
    return summaries.view(np.float64).reshape(len(summaries), -1), episodes["outcome"][rows]


class Reporter:
    """Reports one kind of environment's statistics and achievements."""

    def __init__(self, statistics: tuple[str, ...], achievements: dict[str, Achievement]) -> None:
        self.statistics, self.achievements = statistics, achievements
        self._statistics = slice(len(TERMS), len(TERMS) + len(statistics))
        self._earned_by = np.array([COLUMNS.index(row.statistic, len(TERMS)) for row in achievements.values()])
        self._least = np.array([row.least for row in achievements.values()], np.float64)
        self._names = [
            (names, [f"_{name}" for name in names]) for names in (TERMS, statistics, tuple(achievements))
        ]

    def earned(self, summaries: NDArray[np.float64]) -> NDArray[np.bool_]:
        """A column for each achievement."""
        return np.asarray(summaries[:, self._earned_by] >= self._least)

    def reports(self, summaries: NDArray[np.float64], outcomes: NDArray[np.int64]) -> list[dict[str, Any]]:
        """A report in plain Python values for each row."""
        rows = zip(summaries.tolist(), self.earned(summaries).tolist(), outcomes.tolist(), strict=True)
        return [
            {
                "outcome": OUTCOMES[outcome],
                "is_success": outcome == Outcome.VICTORY,
                "runs_won": int(summary[RUNS_WON]),
                "reward_terms": dict(zip(TERMS, summary[_TERMS], strict=True)),
                "statistics": dict(zip(self.statistics, summary[self._statistics], strict=True)),
                "achievements": dict(zip(self.achievements, earned, strict=True)),
            }
            for summary, earned, outcome in rows
        ]

    def batched(self, episodes: Records, flags: NDArray[np.uint8]) -> tuple[Flags, Flags, dict[str, Any]]:
        """Which worlds have terminated and which are truncated, and their report with an array for each value.

        Beside each key is the `_key` that marks the worlds that ended.
        """
        count = len(flags)
        figures, counts = np.zeros((self._statistics.stop, count)), np.zeros((2, count), np.int64)
        marks = np.zeros((_EARNED + len(self._least), count), np.bool_)
        _spread(episodes, flags, self._earned_by, self._least, figures, marks, counts)
        terminated, truncated, won, ended, *earned = marks
        report: dict[str, Any] = dict.fromkeys(_MASKS, ended)
        report.update(outcome=OUTCOMES[counts[0]], is_success=won, runs_won=counts[1])
        parts: Any = (figures[_TERMS], figures[self._statistics], earned)
        for key, (names, masks), rows in zip(_GROUPS, self._names, parts, strict=True):
            report[key] = group = dict.fromkeys(masks, ended)
            group.update(zip(names, rows, strict=False))
        return terminated, truncated, report


REPORTERS = {
    STANDARD: Reporter(STATISTICS, ACHIEVEMENTS),
    EXPEDITION: Reporter((*STATISTICS, *DEEDS), EXPEDITION_ACHIEVEMENTS),
}
