"""What an evaluation found: a row for each episode, and rates with their intervals."""

import dataclasses
import functools
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from navalrogue.layouts import Layout
from navalrogue.state import TICK_S, Outcome
from navalrogue_agents.gaps import measure_gaps
from navalrogue_agents.statistics import rate_interval
from navalrogue_agents.style import Totals, measure_style
from navalrogue_envs.achievements import crafter_score
from navalrogue_envs.reports import COLUMNS, REPORTERS, REWARD, RUNS_WON, STEPS

_RATES = {"win": Outcome.VICTORY, "loss": Outcome.SUNK, "draw": Outcome.DRAW, "timeout": Outcome.TIMEOUT}
_PLAYED = ("agent", "env", "opponent", "ally", "levels", "seed", "frame_skip", "version", "rules_hash")


class Fixtures(NamedTuple):
    """What `reset` is given for each episode."""

    levels: NDArray[np.int64]
    swaps: NDArray[np.bool_]
    seeds: NDArray[np.int64]

    def stretch(self, first: int, end: int) -> "Fixtures":
        return Fixtures._make(part[first:end] for part in self)


@dataclass(frozen=True, eq=False)
class Evaluation:
    agent: str
    env: str
    opponent: str
    ally: str | None
    levels: str
    seed: int
    frame_skip: int
    version: str
    rules_hash: str
    balls: int = field(repr=False)  # in a volley
    layout: Layout = field(repr=False)
    fixtures: Fixtures = field(repr=False)
    summaries: NDArray[np.float64] = field(repr=False)  # a row of `reports.COLUMNS` for each episode
    outcomes: NDArray[np.int64] = field(repr=False)
    conditions: dict[str, str] = field(repr=False)  # the terrain, wind and opponent, in words
    held_out: dict[str, "Evaluation"] = field(default_factory=dict, repr=False)  # the same fixtures, by factor

    @property
    def won(self) -> NDArray[np.bool_]:
        return np.asarray(self.outcomes == Outcome.VICTORY.value)

    @property
    def win_rate(self) -> float:
        return float(self.won.mean())

    def totals(self, tallies: Totals | None = None) -> Totals:
        """Each figure by name, for each episode. Another ship's `tallies` stand in for the agent's."""
        figures = dict(zip(COLUMNS, self.summaries.T, strict=True))  # a statistic displaces a term of its name
        figures |= tallies or {}
        seconds = figures["steps"] * self.frame_skip * TICK_S
        return figures | {"seconds": seconds, "balls_fired": figures["volleys"] * self.balls}

    def earned(self, totals: Totals | None = None) -> dict[str, NDArray[np.bool_]]:
        """Each achievement, for each episode. Other episodes' `totals` stand in for these."""
        figures = totals or self.totals()
        return {
            name: figures[row.statistic] >= row.least for name, row in REPORTERS[self.layout].achievements.items()
        }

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
        achievements = {name: float(earned.mean()) for name, earned in self.earned().items()}
        return summary | {
            "mean_steps": means[STEPS],
            "mean_seconds": means[STEPS] * self.frame_skip * TICK_S,
            "mean_reward": means[REWARD],
            "mean_runs_won": means[RUNS_WON],
            "score": crafter_score(achievements.values()),
            "achievements": achievements,
            "style": measure_style(figures, self.fixtures.levels),
            "statistics": {name: float(figures[name].mean()) for name in REPORTERS[self.layout].statistics},
            "generalisation": measure_gaps(self) if self.held_out else [],
        }

    @functools.cached_property
    def rows(self) -> list[dict[str, Any]]:
        """For each episode, the level, side and seed that replay it, its length and reward, and its last `info`."""
        columns = (*self.fixtures, self.summaries[:, STEPS].astype(np.int64), self.summaries[:, REWARD])
        heads = zip(*(column.tolist() for column in columns), strict=True)
        return [
            dict(zip(("level", "swap", "seed", "steps", "reward"), head, strict=True)) | report
            for head, report in zip(
                heads, REPORTERS[self.layout].reports(self.summaries, self.outcomes), strict=True
            )
        ]


def join_evaluations(parts: Sequence[Evaluation]) -> Evaluation:
    """Of stretches of one list of fixtures, in order."""
    return dataclasses.replace(
        parts[0],
        fixtures=Fixtures._make(map(np.concatenate, zip(*(part.fixtures for part in parts), strict=True))),
        summaries=np.concatenate([part.summaries for part in parts]),
        outcomes=np.concatenate([part.outcomes for part in parts]),
    )
