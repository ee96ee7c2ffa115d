"""Holding out terrain, wind and opponents, and the gap that is reported."""

import csv
import json
import shutil

import numpy as np
import pytest

from agent_helpers import command
from navalrogue import NavalRogueError
from navalrogue.ai import shipped_trees
from navalrogue_agents import evaluate
from navalrogue_agents.arena import run_arena, to_csv, to_html
from navalrogue_agents.gaps import rate_gap

SHORT = {"run": {"time_limit_s": 60}}
GALE = {"wind": {"min_mps": 10, "max_mps": 14}}


def gaps(summary):
    return {gap["factor"]: gap for gap in summary["generalisation"]}


def test_each_side_is_the_plain_evaluation_of_its_conditions():
    result = evaluate("privateer", "Duel", 40, config=SHORT, hold_out={"opponent": "admiral", "wind": (10, 14)})
    sides = [(result, {}, "corsair"), (result.held_out["wind"], GALE, "corsair")]
    sides += [(result.held_out["opponent"], {}, "admiral"), (result.held_out["all"], GALE, "admiral")]
    for side, config, opponent in sides:
        assert side.rows == evaluate("privateer", "Duel", 40, config=SHORT | config, opponent=opponent).rows
    found, stronger = gaps(result.summary), result.held_out["opponent"].summary
    assert list(found) == ["wind", "opponent", "all"]
    assert found["all"]["hold_out"] == {"wind": "10 to 14 m/s", "opponent": "admiral"}
    assert found["wind"]["rules_hash"] != found["opponent"]["rules_hash"] == result.rules_hash
    for measure in ("win_rate", "score", "mean_reward"):
        figures = found["opponent"][measure]
        assert figures["gap"] == pytest.approx(result.summary[measure] - stronger[measure])
        assert figures["gap_ci"][0] < figures["gap"] < figures["gap_ci"][1]
    assert found["opponent"]["win_rate"]["gap_ci"][0] > 0


def test_a_copy_of_the_opponent_shows_no_gap(tmp_path):
    copy = shutil.copy(shipped_trees()["privateer"], tmp_path)
    result = evaluate("privateer", "Duel", 40, opponent="privateer", hold_out={"opponent": copy})
    (gap,) = result.summary["generalisation"]
    assert gap["mean_reward"]["gap_ci"] == [0, 0] and gap["mean_reward"]["seen_ci"][0] < gap["mean_reward"]["seen"]
    assert gap["win_rate"]["gap_ci"][0] < gap["win_rate"]["gap"] == 0 < gap["win_rate"]["gap_ci"][1]


def test_what_is_held_out_leaves_the_pool_under_any_spelling_of_its_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(shipped_trees()["privateer"], "mine.xml")
    pool = {"corsair": 3, "admiral": 1, "mine.xml": 1}
    result = evaluate("corsair", "Duel", 2, opponent=pool, hold_out={"opponent": tmp_path / "mine.xml"})
    assert result.opponent == "corsair=3, admiral=1"


def test_held_out_terrain_leaves_the_expeditions_four():
    result = evaluate("corsair", "Expedition", 2, config=SHORT, hold_out={"terrain": ["Clusters", "voronoi"]})
    (gap,) = result.summary["generalisation"]
    assert (gap["trained_on"], gap["hold_out"]) == (
        {"terrain": "perlin, cellular"},
        {"terrain": "voronoi, clusters"},
    )
    for side, terrain in ((result, ["perlin", "cellular"]), (result.held_out["terrain"], ["voronoi", "clusters"])):
        assert side.rows == evaluate("corsair", "Expedition", 2, config=SHORT | {"terrain": terrain}).rows


@pytest.mark.parametrize("terrains", [("tutorial", "cellular"), ("cellular", "tutorial")])
def test_a_chart_changes_the_size_of_its_own_side_only(terrains):
    trained_on, hold_out = ({"terrain": terrain} for terrain in terrains)
    result = evaluate("corsair", "Voyage", 1, config=SHORT, trained_on=trained_on, hold_out=hold_out)
    for side, config in ((result, trained_on), (result.held_out["terrain"], hold_out)):
        assert side.rules_hash == evaluate("corsair", "Voyage", 1, config=SHORT | config).rules_hash


@pytest.mark.parametrize(("seen", "held_out"), [(0.5, 0.3), (0.97, 0.9), (0.04, 0.0), (0.6, 0.58)])
def test_the_interval_of_a_gap_covers_the_truth(seen, held_out):
    """A level is played twice, and in most episodes its difficulty decides both sides alike."""
    generator, levels, covered = np.random.default_rng(0), np.arange(100) // 2, 0
    for _ in range(400):
        luck = np.where(generator.random((2, 100)) < 0.8, generator.random(50)[levels], generator.random((2, 100)))
        low, high = rate_gap(luck[0] < seen, luck[1] < held_out, levels)["gap_ci"]
        covered += low <= seen - held_out <= high
    assert covered / 400 > 0.93


def test_pairing_makes_a_small_gap_clear():
    levels = np.arange(200)
    gap = rate_gap(levels < 110, levels < 100, levels)
    assert gap["gap_ci"][0] > 0 and gap["held_out_ci"][1] > gap["seen"]


def test_the_arena_reports_the_gaps_of_evaluate_in_every_form():
    keywords = {"config": SHORT, "trained_on": {"wind": (2, 5)}, "hold_out": {"wind": 12}}
    standings = run_arena(["corsair", "admiral"], ["Duel", "Skirmish"], games=8, episodes=4, **keywords)
    for env, episodes in (("Duel", 8), ("Skirmish", 4)):
        alone = evaluate("admiral", env, episodes, **keywords).summary
        assert alone in standings.summary["single_seat"][env]
    light = run_arena(
        ["corsair", "admiral"], "Duel", games=8, config=SHORT | {"wind": {"min_mps": 2, "max_mps": 5}}
    )
    assert standings.summary["duel"] == light.summary["duel"]
    page = to_html(standings)
    assert page.count("Trained on: wind 2 to 5 m/s. Held out: wind 12 m/s.") == 2 and "admiral, wind" in page
    rows = {tuple(row[:5]): row[5:8] for row in csv.reader(to_csv(standings).splitlines())}
    reward = gaps(alone)["wind"]["mean_reward"]
    figures = rows["generalisation", "Skirmish", "admiral", "wind", "mean_reward.gap"]
    assert list(map(float, figures)) == [reward["gap"], *reward["gap_ci"]]


@pytest.mark.parametrize("words", ["evaluate admiral --episodes 4", "arena corsair admiral --env Duel --games 4"])
def test_the_commands_hold_out(words, capsys):
    words = [*words.split(), "--hold-out", "Wind = 9:12", "--hold-out", "opponent=admiral,random"]
    words += ["--hold-out", "terrain=cellular, voronoi"]
    assert command(*words, "--trained-on", "opponent=corsair=2,privateer=1", "--json") == 0
    printed = json.loads(capsys.readouterr().out)
    whole = gaps((printed if isinstance(printed, list) else printed["single_seat"]["Duel"])[0])["all"]
    assert whole["trained_on"] == {"terrain": "perlin", "wind": "4 to 7 m/s", "opponent": "corsair=2, privateer=1"}
    assert whole["hold_out"] == {
        "terrain": "cellular, voronoi",
        "wind": "9 to 12 m/s",
        "opponent": "admiral, random",
    }
    assert command(*words) == 0 and "Generalisation in Duel" in capsys.readouterr().out
    assert command(*words, "--hold-out", "wind=1") == 1 and "twice" in capsys.readouterr().err


@pytest.mark.parametrize("bad", ["wind", "wind=strong", "opponent="])
def test_an_option_without_its_values_is_refused(bad, capsys):
    assert command("evaluate", "admiral", "--hold-out", bad) == 1 and "takes such as" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("keywords", "complaint"),
    [
        ({"hold_out": "wind"}, "must map"),
        ({"hold_out": {"opponents": "admiral"}}, "did you mean 'opponent'"),
        ({"hold_out": {"opponent": "admirl"}}, "did you mean 'admiral'"),
        ({"hold_out": {"opponent": []}}, "a pool holds"),
        ({"hold_out": {"opponent": "corsair"}}, r"opponent \(corsair\) overlaps"),
        ({"hold_out": {"opponent": "admiral"}, "trained_on": {"opponent": ["corsair", "admiral"]}}, "overlaps"),
        ({"hold_out": {"wind": (6, 9)}}, r"\(6 to 9 m/s\) overlaps .* \(4 to 7 m/s\)"),
        ({"hold_out": {"terrain": "perlin"}}, r"terrain \(perlin\) overlaps"),
        ({"hold_out": {"terrain": "tutorial"}, "trained_on": {"terrain": "tutorial"}}, "chart tutorial"),
        ({"hold_out": {"terrain": "voronoy"}}, "did you mean 'voronoi'"),
        ({"hold_out": {"wind": 5}}, "overlaps"),
        ({"hold_out": {"wind": (12, 9)}}, "min_mps"),
        ({"hold_out": {"wind": 99}}, "less than or equal to 20"),
        ({"hold_out": {"wind": "strong"}}, "strength in m/s"),
    ],
)
def test_bad_input_is_refused_before_any_play(keywords, complaint):
    with pytest.raises(NavalRogueError, match=complaint):
        evaluate("admiral", on_progress=lambda *_: pytest.fail("it played"), **keywords)
