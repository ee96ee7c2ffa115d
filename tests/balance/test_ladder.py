"""The shipped trees play at different strengths, and the checks of balance can tell when the game is not."""

import pytest

from navalrogue.config import load_settings
from navalrogue.upgrades import UPGRADES
from navalrogue_agents import evaluate
from navalrogue_agents.balance import check_balance, check_expedition
from navalrogue_agents.balance.trials import measure_stat


@pytest.mark.parametrize(("tree", "below"), [("privateer", "corsair"), ("admiral", "privateer")])
def test_each_rung_beats_the_one_below(tree, below):
    summary = evaluate(tree, "Duel", 400, opponent=below, levels="validation").summary
    assert summary["win_rate_ci"][0] > 0.7
    assert summary["timeout_rate"] < 0.1
    assert summary["statistics"]["stuck_s"] < 0.005 * summary["mean_seconds"]


@pytest.mark.parametrize("tree", ["corsair", "privateer", "admiral"])
def test_each_tree_plays_a_campaign_and_keeps_its_prizes(tree):
    feeble = {"ships": {role: {"durability": 8, "ball_damage": 0} for role in ("enemy", "escort", "flagship")}}
    rows = evaluate(tree, "Campaign", 3, levels="validation", config=feeble).rows
    assert all(row["runs_won"] >= 3 for row in rows)
    assert all(row["achievements"]["upgrade"] and row["achievements"]["sink_flagship"] for row in rows)


@pytest.mark.parametrize("upgrade", UPGRADES, ids=lambda upgrade: upgrade.key)
def test_a_sea_trial_finds_each_upgrades_gain(upgrade):
    plain, _ = measure_stat(upgrade, load_settings())
    better, _ = measure_stat(upgrade, load_settings({"standard_upgrades": [upgrade.key]}))
    assert better / plain == pytest.approx(1 + upgrade.gain, abs=0.02)


def test_the_table_marks_what_bad_settings_break():
    config = {"run": {"time_limit_s": 60}, "upgrades": {"aerodynamics": {"gain": 0}}}
    met = {check.name: check.met for check in check_balance(4, "validation", config)}
    assert met["Idle"] and met["Steering Speed"]
    assert (met["admiral"], met["Victory, median"], met["Aerodynamics"]) == (False, False, False)


def test_the_expeditions_table_finds_what_admiral_needs_and_what_it_does_not():
    """Only its round shot does any harm, and the run is a fight with the flagship."""
    config = {
        "world": {"size_cells": 64},
        "terrain": "perlin",
        "ports": {"count": 0},
        "keys": {"on": False},
        "boss": {"escorts": 0},
        "run": {"time_limit_s": 120},
        "ships": {"flagship": {"durability": 10, "ball_damage": 0}},
        "classes": {"frigate": {"shots": ["round"], "abilities": ["brace"]}},
    }
    checks = {check.name: check for check in check_expedition(20, "validation", config)}
    assert checks["admiral without round"].met and checks["admiral without round"].measured.startswith("0.0%")
    assert not checks["admiral without brace"].met
    assert not checks["Achievements reached"].met and "take_key" in checks["Achievements reached"].measured
