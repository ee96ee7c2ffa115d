"""What an evaluation found: a row for each episode, and rates with their intervals."""

import functools
import math
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from navalrogue.state import TICK_S, Outcome
from navalrogue_agents.style import Z_95, Totals, measure_style
from navalrogue_envs.achievements import ACHIEVEMENTS, crafter_score
from navalrogue_envs.reports import COLUMNS, REWARD, RUNS_WON, STATISTICS, STEPS, reports

_RATES = {"win": Outcome.VICTORY, "loss": Outcome.SUNK, "draw": Outcome.DRAW, "timeout": Outcome.TIMEOUT}
_PLAYED = ("agent", "env", "opponent", "levels", "seed", "frame_skip", "version", "rules_hash")


class Fixtures(NamedTuple):
    """What `reset` is given for each episode."""

    levels: NDArray[np.int64]
    swaps: NDArray[np.bool_]
    seeds: NDArray[np.int64]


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


@dataclass(frozen=True, eq=False)
class Evaluation:
    agent: str
    env: str
    opponent: str
    levels: str
    seed: int
    frame_skip: int
    version: str
    rules_hash: str
    balls: int = field(repr=False)  # in a volley
    fixtures: Fixtures = field(repr=False)
    summaries: NDArray[np.float64] = field(repr=False)  # a row of `reports.COLUMNS` for each episode
    outcomes: NDArray[np.int64] = field(repr=False)

    @property
    def win_rate(self) -> float:
        return float(np.mean(self.outcomes == Outcome.VICTORY.value))

    def totals(self, tallies: Totals | None = None) -> Totals:
        """Each figure by name, for each episode. Another ship's `tallies` stand in for the agent's."""
        figures = dict(zip(COLUMNS, self.summaries.T, strict=True))  # a statistic displaces a term of its name
        figures |= tallies or {}
        seconds = figures["steps"] * self.frame_skip * TICK_S
        return figures | {"seconds": seconds, "balls_fired": figures["volleys"] * self.balls}

    @functools.cached_property
    def summary(self) -> dict[str, Any]:
        """In plain values, as `navalrogue evaluate --json` prints it."""
        count, means = len(self.outcomes), self.summaries.mean(axis=0).tolist()
        summary = {name: getattr(self, name) for name in _PLAYED}
        summary["episodes"] = count
        for name, outcome in _RATES.items():
            happened = self.outcomes == outcome.value
            summary[f"{name}_rate"] = float(happened.mean())
            summary[f"{name}_rate_ci"] = list(rate_interval(happened, self.fixtures.levels))
        figures = self.totals()
        achievements = {
            name: float(np.mean(figures[row.statistic] >= row.least)) for name, row in ACHIEVEMENTS.items()
        }
        return summary | {
            "mean_steps": means[STEPS],
            "mean_seconds": means[STEPS] * self.frame_skip * TICK_S,
            "mean_reward": means[REWARD],
            "mean_runs_won": means[RUNS_WON],
            "score": crafter_score(achievements.values()),
            "achievements": achievements,
            "style": measure_style(figures, self.fixtures.levels),
            "statistics": {name: float(figures[name].mean()) for name in STATISTICS},
        }

    @functools.cached_property
    def rows(self) -> list[dict[str, Any]]:
        """For each episode, the level, side and seed that replay it, its length and reward, and its last `info`."""
        columns = (*self.fixtures, self.summaries[:, STEPS].astype(np.int64), self.summaries[:, REWARD])
        heads = zip(*(column.tolist() for column in columns), strict=True)
        return [
            dict(zip(("level", "swap", "seed", "steps", "reward"), head, strict=True)) | report
            for head, report in zip(heads, reports(self.summaries, self.outcomes), strict=True)
        ]
