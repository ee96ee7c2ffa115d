"""Each row of the balance table: what is measured, and the target that it is held to."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from navalrogue.ai import shipped_trees
from navalrogue.config import Config, load_settings, read_config
from navalrogue.errors import NavalRogueError, whole_number
from navalrogue.state import TICK_S, Outcome
from navalrogue.upgrades import UPGRADES
from navalrogue_agents.balance.trials import measure_stat, time_milestones
from navalrogue_agents.evaluation import evaluate
from navalrogue_agents.results import Evaluation
from navalrogue_envs.levels import Levels, level_range
from navalrogue_envs.reports import STEPS

_HERE = Path(__file__).parent
_WIN_RANGES = {"corsair": (0.05, 0.30), "admiral": (0.45, 0.75)}
_CHEATS = {"standoff": "Sniping the boss", "camper": "Camping in port", "lurer": "Luring ships aground"}
_MOST_STUCK = 0.005


class Check(NamedTuple):
    name: str
    measured: str
    target: str
    met: bool | None  # None where there is no target


def first_levels(levels: Levels, count: int) -> range:
    span = level_range(levels)[: whole_number("count", count, 1)]
    if len(span) < count:
        raise NavalRogueError(f"levels holds only {len(span)} of the {count} levels asked for")
    return span


def wins(result: Evaluation) -> str:
    low, high = result.summary["win_rate_ci"]
    return f"{result.win_rate:.1%} ({100 * low:.1f}-{100 * high:.1f})"


def _stuck(result: Evaluation) -> float:
    return float(result.summary["statistics"]["stuck_s"] / result.summary["mean_seconds"])


def _ladder(duel: Any) -> Iterator[Check]:
    names, worst_stuck = list(shipped_trees()), 0.0
    for rung, name in enumerate(names):
        for opponent in names[max(rung - 1, 0) : rung + 1]:
            result = duel(name, opponent=opponent)
            rates, worst_stuck = result.summary, max(worst_stuck, _stuck(result))
            rest = "{loss_rate:.1%} lost, {draw_rate:.1%} drawn, {timeout_rate:.1%} timed out".format_map(rates)
            if opponent == name:
                decided = rates["win_rate"] + rates["loss_rate"]
                met = abs(rates["win_rate"] - rates["loss_rate"]) <= 2.58 * (decided / rates["episodes"]) ** 0.5
                target = "even"
            else:
                met, target = rates["win_rate"] >= 0.7, "70% won"
            yield Check(
                f"Duel, {name} against {opponent}",
                f"{wins(result)}; {rest}",
                f"{target}, under 10% timed out",
                met and rates["timeout_rate"] < 0.1,
            )
    yield Check("Duel, share of time stuck", f"{worst_stuck:.2%} at most", "under 0.5%", worst_stuck < _MOST_STUCK)


def _trees(voyage: Any, honest: dict[str, Evaluation], config: Config) -> Iterator[Check]:
    for name, agent in (
        ("Random", "random"),
        ("Idle", _HERE / "idler.xml"),
        ("Circle and fire", _HERE / "circler.xml"),
    ):
        result = voyage(agent)
        yield Check(name, wins(result), "under 1%", result.win_rate < 0.01)
    for name, result in honest.items():
        low, high = _WIN_RANGES.get(name, (0, 0))
        yield Check(
            name,
            wins(result),
            f"{low:.0%} to {high:.0%}" if high else "",
            low <= result.win_rate <= high if high else None,
        )
    equipped = load_settings({"permanent_upgrades": [upgrade.key for upgrade in UPGRADES]}, load_settings(config))
    for name, plain in honest.items():
        result = voyage(name, config=equipped)
        yield Check(
            f"{name}, all permanent upgrades",
            wins(result),
            "15 points more",
            result.win_rate >= plain.win_rate + 0.15,
        )
    worst_stuck = max(map(_stuck, honest.values()))
    yield Check("Share of time stuck", f"{worst_stuck:.2%} at most", "under 0.5%", worst_stuck < _MOST_STUCK)


def _shortcuts(voyage: Any, admiral: Evaluation) -> Iterator[Check]:
    result = voyage(_HERE / "straight.xml")
    yield Check(
        "Going straight for the boss",
        wins(result),
        "15 points below admiral",
        result.win_rate <= admiral.win_rate - 0.15,
    )
    for tree, name in _CHEATS.items():
        result = voyage(_HERE / f"{tree}.xml")
        yield Check(name, wins(result), "no better than admiral", result.win_rate <= admiral.win_rate)


def _pace(admiral: Evaluation, levels: range, config: Config) -> Iterator[Check]:
    fight_s, price_s = time_milestones(levels, config)
    yield Check("First shot, median", f"{fight_s:.0f} s", "within 60 s", fight_s <= 60)
    yield Check("Gold for a permanent upgrade, median", f"{price_s / 60:.1f} min", "within 8 min", price_s <= 480)
    steps = admiral.summaries[admiral.outcomes == Outcome.VICTORY.value, STEPS]
    victory_min = float(np.median(steps)) * admiral.frame_skip * TICK_S / 60 if len(steps) else np.inf
    yield Check("Victory, median", f"{victory_min:.1f} min", "8 to 20 min", 8 <= victory_min <= 20)


def _upgrades(config: Config) -> Iterator[Check]:
    settings = load_settings(config)
    for upgrade in UPGRADES:
        plain, unit = measure_stat(upgrade, settings)
        better, _ = measure_stat(upgrade, load_settings({"standard_upgrades": [upgrade.key]}, settings))
        yield Check(upgrade.title, f"{plain:.1f} to {better:.1f} {unit}", "more", better > plain)


def check_balance(
    count: int = 1000, levels: Levels = "test", config: Config = None, threads: int = 1
) -> Iterator[Check]:
    """The rows of the table as they are measured, on the first `count` levels. Duels are played from both sides."""
    span, config = first_levels(levels, count), read_config(config)
    voyage = partial(evaluate, env="Voyage", levels=span, config=config, threads=threads)
    yield from _ladder(partial(voyage, env="Duel"))
    honest = {name: voyage(name) for name in shipped_trees()}
    yield from _trees(voyage, honest, config)
    yield from _shortcuts(voyage, honest["admiral"])
    yield from _pace(honest["admiral"], span, config)
    yield from _upgrades(config)
