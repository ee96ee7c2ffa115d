"""How an agent fights, whatever the result. Each figure is a ratio of two totals over all its episodes."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from navalrogue_agents.statistics import Z_95

Totals = Mapping[str, NDArray[np.float64]]


def ratio_estimate(above: NDArray[np.float64], below: NDArray[np.float64], levels: NDArray[np.int64]) -> Any:
    """The ratio of the sums and its 95% interval over levels, by the delta method. None where there is none."""
    total, groups = float(below.sum()), np.unique(levels, return_inverse=True)[1]
    if not total:
        return None, None
    ratio, count = float(above.sum()) / total, int(groups.max()) + 1
    if count == 1:
        return ratio, None
    misfits = np.bincount(groups, above - ratio * below)
    reach = Z_95 * float(np.sqrt(np.square(misfits).sum() * count / (count - 1))) / total
    return ratio, [max(0.0, ratio - reach), ratio + reach]


def measure_style(totals: Totals, levels: NDArray[np.int64]) -> dict[str, Any]:
    """`totals` has each episode's tally by name, with its `seconds` and `balls_fired`."""
    style = {}
    for name, above, below in (
        ("accuracy", totals["balls_hit"], totals["balls_fired"]),
        ("range_m", totals["range_ms"], totals["engaged_s"]),
        ("upwind_share", totals["upwind_s"], totals["engaged_s"]),
        ("volleys_per_min", 60 * totals["volleys"], totals["seconds"]),
        ("stuck_share", totals["stuck_s"], totals["seconds"]),
    ):
        style[name], style[f"{name}_ci"] = ratio_estimate(above, below, levels)
    return style
