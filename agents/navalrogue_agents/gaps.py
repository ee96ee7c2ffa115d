"""The generalisation gap: a measure on what was trained on, less the same on what was held out."""

import math
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from navalrogue_agents.conditions import ALL
from navalrogue_agents.statistics import Floats, estimate, rate_interval, resample_means

if TYPE_CHECKING:
    from navalrogue_agents.results import Evaluation

MEASURES = ("win_rate", "score", "mean_reward")


def rate_gap(seen: NDArray[np.bool_], held_out: NDArray[np.bool_], levels: NDArray[np.int64]) -> dict[str, Any]:
    """By Newcombe's method for paired rates, whose interval stays honest at 0% and 100%, unlike a bootstrap's."""
    groups = np.unique(levels, return_inverse=True)[1]
    first, second = float(seen.mean()), float(held_out.mean())
    misfits = np.stack([np.bincount(groups, seen - first), np.bincount(groups, held_out - second)])
    (own, shared), (_, other) = misfits @ misfits.T
    # One discordant level is allowed for, or two sides that agree on every level would leave no doubt at all.
    kinship = (max(shared - 0.5, 0) if shared > 0 else shared) / math.sqrt(own * other) if own and other else 0.0
    first_low, first_high = rate_interval(seen, levels)
    second_low, second_high = rate_interval(held_out, levels)

    def reach(one: float, another: float) -> float:
        return math.sqrt(max(0.0, one**2 - 2 * kinship * one * another + another**2))

    gap = first - second
    return {
        "seen": first,
        "seen_ci": [first_low, first_high],
        "held_out": second,
        "held_out_ci": [second_low, second_high],
        "gap": gap,
        "gap_ci": [
            gap - reach(first - first_low, second_high - second),
            gap + reach(first_high - first, second - second_low),
        ],
    }


def _resampled(result: "Evaluation") -> dict[str, Floats]:
    """The seed fixes the levels that each resample draws, so both sides of a gap draw the same."""
    columns = np.column_stack([result.totals()["reward"], *result.earned().values()])
    means = resample_means(columns, result.fixtures.levels, result.seed)
    return {"score": np.expm1(np.log1p(100 * means[:, 1:]).mean(axis=1)), "mean_reward": means[:, 0]}


def measure_gaps(seen: "Evaluation") -> list[dict[str, Any]]:
    """A record for each factor that was held out, and for all of them together."""
    records, before = [], _resampled(seen)
    for factor, result in seen.held_out.items():
        changed = [name for name in seen.held_out if name != ALL] if factor == ALL else [factor]
        record = {
            "factor": factor,
            "trained_on": {name: seen.conditions[name] for name in changed},
            "hold_out": {name: result.conditions[name] for name in changed},
            "rules_hash": result.rules_hash,
            "win_rate": rate_gap(seen.won, result.won, seen.fixtures.levels),
        }
        for measure, after in _resampled(result).items():
            samples = {"seen": before[measure], "held_out": after, "gap": before[measure] - after}
            record[measure] = {key: value for pair in samples.items() for key, value in estimate(*pair).items()}
        records.append(record)
    return records
