"""What the arena's games show: ratings, the pairwise table, style, paired differences and interquartile means."""

import functools
import itertools
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from navalrogue.errors import NavalRogueError, unknown
from navalrogue.state import Outcome
from navalrogue_agents.arena.legs import Leg
from navalrogue_agents.results import Evaluation
from navalrogue_agents.statistics import (
    Floats,
    bradley_terry,
    estimate,
    rate_interval,
    resample_means,
    resample_runs,
)
from navalrogue_agents.style import measure_style

Summary = dict[str, Any]

_COUNTED = {"wins": Outcome.VICTORY, "losses": Outcome.SUNK, "draws": Outcome.DRAW, "timeouts": Outcome.TIMEOUT}
_FROM_THE_OTHER_SEAT = np.array([Outcome.NONE, Outcome.SUNK, Outcome.VICTORY, Outcome.DRAW, Outcome.TIMEOUT])
_POINTS = np.array([0.0, 1.0, 0.0, 0.5, 0.5])  # by Outcome


def _record(outcomes: NDArray[np.int64], levels: NDArray[np.int64]) -> Summary:
    points = _POINTS[outcomes]
    counts = {name: int(np.sum(outcomes == outcome.value)) for name, outcome in _COUNTED.items()}
    score = {"score": float(points.mean()), "score_ci": list(rate_interval(points, levels))}
    return score | {"games": len(outcomes)} | counts


@dataclass(frozen=True, eq=False)
class Standings:
    agents: list[str]
    legs: dict[tuple[str, str], Leg] = field(repr=False)  # by the agents in the player's seat and the enemy's
    solos: dict[str, dict[str, Evaluation]] = field(repr=False)  # by environment and agent
    runs: dict[str, list[str]]

    @property
    def _first(self) -> Evaluation:
        """Of the legs if there are any, which all have its fixtures."""
        solos = (result for results in self.solos.values() for result in results.values())
        return next(itertools.chain((leg.result for leg in self.legs.values()), solos))

    def _outcomes(self, agent: str, opponent: str) -> NDArray[np.int64]:
        """For `agent`: the games in the player's seat, then those in the enemy's."""
        home, away = self.legs[agent, opponent].result, self.legs[opponent, agent].result
        return np.concatenate([home.outcomes, _FROM_THE_OTHER_SEAT[away.outcomes]])

    def _levels(self, games: int) -> NDArray[np.int64]:
        return np.resize(self._first.fixtures.levels, games)

    @functools.cached_property
    def _scores(self) -> Floats:
        """[sample, agent, opponent]. A resample draws levels, each with all the games that were played on it."""
        levels, count = self._first.fixtures.levels, len(self.agents)
        points = np.zeros((len(levels), count, count))
        for (row, agent), (column, opponent) in itertools.permutations(enumerate(self.agents), 2):
            points[:, row, column] = _POINTS[self._outcomes(agent, opponent)].reshape(2, -1).mean(axis=0)
        return resample_means(points, levels, self._first.seed)

    @functools.cached_property
    def _measures(self) -> dict[tuple[str, str], Floats]:
        """[sample, agent], by environment and name. In a row, every agent is measured on the same levels."""
        measures = {}
        if self.legs:
            measures["Duel", "rating"] = bradley_terry(self._scores * 2 * len(self._first.outcomes))
        for env, results in self.solos.items():
            first = results[self.agents[0]]
            won = np.stack([result.won for result in results.values()], axis=1)
            runs_won = np.stack([result.totals()["runs_won"] for result in results.values()], axis=1)
            measures[env, "win_rate"] = resample_means(won.astype(np.float64), first.fixtures.levels, first.seed)
            if (runs_won != won).any():
                measures[env, "mean_runs_won"] = resample_means(runs_won, first.fixtures.levels, first.seed)
        return measures

    def difference(self, agent: str, other: str) -> list[Summary]:
        """By how much `agent` leads `other` in each measure, with an interval that pairs them level by level."""
        for name in (agent, other):
            if name not in self.agents:
                raise NavalRogueError(unknown("agent", name, self.agents))
        first, second = self.agents.index(agent), self.agents.index(other)
        return [
            {"env": env, "measure": measure, "agent": agent, "other": other}
            | estimate("difference", samples[:, first] - samples[:, second])
            for (env, measure), samples in self._measures.items()
        ]

    def _method(self, name: str) -> list[Summary]:
        inside = np.isin(np.arange(len(self.agents)), [self.agents.index(run) for run in self.runs[name]])
        measures = dict(self._measures)
        if self.legs and not inside.all():
            measures["Duel", "score_against_others"] = self._scores[:, :, ~inside].mean(axis=2)
        return [
            {"env": env, "measure": measure, "method": name, "runs": self.runs[name]}
            | estimate("iqm", resample_runs(samples[:, inside], self._first.seed))
            for (env, measure), samples in measures.items()
        ]

    def _duellist(self, agent: str) -> Summary:
        opponents = [name for name in self.agents if name != agent]
        outcomes = np.concatenate([self._outcomes(agent, opponent) for opponent in opponents])
        levels, away = self._levels(len(outcomes)), [self.legs[opponent, agent] for opponent in opponents]
        at_home = [self.legs[agent, opponent].result.totals() for opponent in opponents]
        seats = at_home + [leg.result.totals(leg.enemy_tallies) for leg in away]
        totals = {name: np.concatenate([seat[name] for seat in seats]) for name in seats[0]}
        totals["runs_won"] = (outcomes == Outcome.VICTORY.value).astype(np.float64)
        earned = {name: float(games.mean()) for name, games in self._first.earned(totals).items()}
        return (
            {"agent": agent}
            | estimate("rating", self._measures["Duel", "rating"][:, self.agents.index(agent)])
            | _record(outcomes, levels)
            | {"style": measure_style(totals, levels), "achievements": earned}
        )

    def ranking(self) -> list[str]:
        """The best first: by rating or, without duels, by win rate in the first environment."""
        figures = next(iter(self._measures.values()))[0]
        return [self.agents[index] for index in np.argsort(-figures.round(6), kind="stable")]

    def hashes(self) -> dict[str, str]:
        """Of the rules and settings, by environment."""
        duel = {"Duel": self._first.rules_hash} if self.legs else {}
        return duel | {env: results[self.agents[0]].rules_hash for env, results in self.solos.items()}

    def _duel(self) -> Summary:
        ranking, games = self.ranking(), 2 * len(self._first.outcomes)
        return {
            "rules_hash": self._first.rules_hash,
            "games_per_pair": games,
            "ratings": [self._duellist(agent) for agent in ranking],
            "pairs": [
                {"agent": agent, "opponent": other} | _record(self._outcomes(agent, other), self._levels(games))
                for agent, other in itertools.permutations(ranking, 2)
            ],
        }

    @functools.cached_property
    def summary(self) -> Summary:
        """In plain values, as `navalrogue arena --json` prints it."""
        ranking, first = self.ranking(), self._first
        return {
            "format": 1,
            **{name: getattr(first, name) for name in ("version", "rules_hash", "levels", "seed")},
            "agents": ranking,
            "duel": self._duel() if self.legs else None,
            "single_seat": {
                env: [results[agent].summary | {"agent": agent} for agent in ranking]
                for env, results in self.solos.items()
            },
            "differences": [row for pair in itertools.combinations(ranking, 2) for row in self.difference(*pair)],
            "methods": [row for name in self.runs for row in self._method(name)],
        }
