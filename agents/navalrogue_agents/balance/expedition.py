"""The balance of the expedition: the trees, the classes, and what each shot and ability is worth."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from navalrogue.config import Config, load_settings
from navalrogue.settings import Settings
from navalrogue.state import TICK_S
from navalrogue_agents.balance.checks import Check, first_levels, wins
from navalrogue_agents.evaluation import evaluate
from navalrogue_agents.results import Evaluation
from navalrogue_agents.statistics import estimate, resample_means
from navalrogue_envs.levels import Levels
from navalrogue_envs.reports import STEPS
from navalrogue_envs.scenarios import default_settings

Play = Callable[..., Evaluation]

_WINS = (0.10, 0.40)
_MOST_TIMEOUTS = 0.05
_SHORT_SHARE = 0.3  # of the levels, for rows that need less precision
_TREE_FRAME_SKIP = 100  # trees play the same at any, and a longer step writes fewer observations


def _shortfall(result: Evaluation, admiral: Evaluation) -> tuple[str, bool]:
    """Beside admiral's wins on the same levels, and whether the whole interval of the difference is below zero."""
    differences = result.won.astype(float) - admiral.won[: len(result.won)]
    change: Any = estimate("points", 100 * resample_means(differences, result.fixtures.levels, 0))
    low, high = change["points_ci"]
    return f"{result.win_rate:.1%}: {change['points']:+.1f} points ({low:+.1f} to {high:+.1f})", high < 0


def _is_in_band(result: Evaluation) -> bool:
    return _WINS[0] <= result.win_rate <= _WINS[1]


def _admiral(result: Evaluation) -> Iterator[Check]:
    timeouts, steps = result.summary["timeout_rate"], result.summaries[result.won, STEPS]
    yield Check("admiral", wins(result), "10% to 40%", _is_in_band(result))
    yield Check("admiral, timed out", f"{timeouts:.1%}", "under 5%", timeouts < _MOST_TIMEOUTS)
    yield Check("admiral, all four keys", f"{result.summary['achievements']['open_lagoon']:.1%}", "", None)
    minutes = float(np.median(steps)) * result.frame_skip * TICK_S / 60 if len(steps) else np.inf
    yield Check("admiral, victory at the median", f"{minutes:.1f} min", "", None)


def _achievements(results: Sequence[Evaluation]) -> Check:
    best = {
        name: max(result.summary["achievements"][name] for result in results)
        for name in results[0].summary["achievements"]
    }
    missed, rarest = [name for name, rate in best.items() if not rate], min(best, key=best.__getitem__)
    note = f"not {', '.join(missed)}" if missed else f"the rarest, {rarest}, in {best[rarest]:.1%}"
    return Check("Achievements reached", f"{len(best) - len(missed)} of {len(best)}; {note}", "all", not missed)


def _items(play: Play, settings: Settings, admiral: Evaluation) -> Iterator[Check]:
    vessel = settings.classes[settings.roster.player]
    for table, names in (("shots", vessel.shots), ("abilities", vessel.abilities)):
        withheld = getattr(settings.roster, f"withheld_{table}")
        for name in [name for name in names if name not in withheld]:
            measured, is_lower = _shortfall(play(roster={f"withheld_{table}": [*withheld, name]}), admiral)
            yield Check(f"admiral without {name}", measured, "lower", is_lower)


def check_expedition(
    count: int = 1000, levels: Levels = "test", config: Config = None, threads: int = 1
) -> Iterator[Check]:
    """The rows of the table as they are measured. Random, corsair and the other classes play fewer levels."""
    span, settings = first_levels(levels, count), load_settings(config, default_settings("Expedition"))
    few = span[: max(round(_SHORT_SHARE * count), 1)]

    def play(agent: str = "admiral", on: range = span, **changes: Any) -> Evaluation:
        keywords: dict[str, Any] = {} if agent == "random" else {"frame_skip": _TREE_FRAME_SKIP}
        changed = load_settings(changes, settings)
        return evaluate(agent, "Expedition", levels=on, config=changed, threads=threads, **keywords)

    admiral = play()
    yield from _admiral(admiral)
    others = {"privateer": play("privateer"), "corsair": play("corsair", few)}
    for name, result in others.items():
        measured, is_lower = _shortfall(result, admiral)
        yield Check(name, measured, "below admiral", is_lower)
    chance = play("random", few)
    yield Check("Random", wins(chance), "none", not chance.won.any())
    yield _achievements([admiral, *others.values(), chance])
    for name in [name for name in settings.classes if name != settings.roster.player]:
        result = play(on=few, roster={"player": name})
        yield Check(f"admiral in a {name}", wins(result), "10% to 40%", _is_in_band(result))
    yield from _items(play, settings, admiral)
