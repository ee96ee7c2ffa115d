"""The arena, from Python and from the command line."""

import csv
import json
import re
import shutil
from html.parser import HTMLParser

import numpy as np
import pytest

from agent_helpers import chaser, command
from navalrogue import NavalRogueError
from navalrogue.ai import shipped_trees
from navalrogue_agents import evaluate
from navalrogue_agents.arena import run_arena, to_csv, to_html
from navalrogue_agents.fingerprint import essence

SHORT = {"run": {"time_limit_s": 60}}
ODD_NAME = '=1+1,"<script>alert(1)</script>{0}[red]&amp;'


class Idler:
    memoryless = True

    def act(self, obs, mask, episode_start):
        return np.zeros((len(obs), 5), int)


@pytest.fixture(scope="module")
def standings():
    agents = {"random": "random", "admiral": "admiral", "twin": "admiral", ODD_NAME: Idler()}
    runs = {"@trees": ["admiral", "twin"]}
    return run_arena(
        agents, ["Duel", "Skirmish"], games=60, episodes=8, runs=runs, config=SHORT, levels="validation"
    )


def pair(standings, agent, opponent):
    (found,) = (
        row for row in standings.summary["duel"]["pairs"] if (row["agent"], row["opponent"]) == (agent, opponent)
    )
    return found


def rated(standings):
    return {row["agent"]: row for row in standings.summary["duel"]["ratings"]}


def test_a_tree_is_rated_clear_of_random_play_and_level_with_its_twin(standings):
    rows = rated(standings)
    assert rows["admiral"]["rating_ci"][0] > rows["random"]["rating_ci"][1]
    assert standings.difference("admiral", "random")[0]["difference_ci"][0] > 0
    assert pair(standings, "admiral", "twin")["score"] == 0.5
    for lead in standings.difference("admiral", "twin"):
        assert lead["difference_ci"] == pytest.approx([0, 0], abs=1e-6)


def test_a_timeout_scores_as_a_draw_and_is_counted_apart():
    row = pair(run_arena([Idler(), Idler()], "Duel", games=6, config=SHORT), "Idler", "Idler (2)")
    assert (row["score"], row["timeouts"], row["draws"], row["wins"], row["losses"]) == (0.5, 6, 0, 0, 0)


def test_the_order_of_the_agents_changes_nothing():
    agents = {"policy": chaser(frame_skip=8), "random": "random", "corsair": "corsair"}
    forward, backward = (
        run_arena(dict(order(agents.items())), "Duel", games=12, config=SHORT) for order in (list, reversed)
    )
    for name, row in rated(forward).items():
        other = rated(backward)[name]
        assert row["rating_ci"] == pytest.approx(other["rating_ci"]) and row["wins"] == other["wins"]
        assert row["style"]["range_m"] == pytest.approx(other["style"]["range_m"])


def test_an_agent_with_a_memory_keeps_its_own_pace_in_both_seats():
    class Counter:
        frame_skip, calls = 8, 0

        def act(self, obs, mask, episode_start):
            self.calls += 1
            return np.zeros((len(obs), 5), int)

    run_arena([counter := Counter(), "corsair"], "Duel", games=4, config={"run": {"time_limit_s": 4}})
    assert counter.calls == 2 * 10


def test_evaluate_takes_random_as_an_opponent_by_name():
    alone, pooled = (evaluate("admiral", "Duel", 10, opponent=named) for named in ("random", {"random": 2}))
    assert alone.opponent == pooled.opponent == "random" and alone.win_rate == pooled.win_rate > 0.8


def test_style_counts_each_agent_in_both_seats(standings):
    rows = rated(standings)
    assert rows[ODD_NAME]["style"]["accuracy"] is None and rows[ODD_NAME]["style"]["volleys_per_min"] == 0
    assert rows["admiral"]["style"]["accuracy_ci"][0] > rows["random"]["style"]["accuracy_ci"][1]
    two = [row["style"] for row in rated(run_arena(["admiral", "corsair"], "Duel", games=20)).values()]
    assert two[0]["upwind_share"] + two[1]["upwind_share"] == pytest.approx(1, abs=0.01)
    assert two[0]["range_m"] == pytest.approx(two[1]["range_m"], rel=0.01)


def test_single_seat_results_are_those_of_evaluate(standings):
    alone = evaluate("admiral", "Skirmish", 8, config=SHORT, levels="validation").summary
    assert alone in standings.summary["single_seat"]["Skirmish"]


def test_a_method_is_judged_against_the_agents_outside_it(standings):
    (method,) = (row for row in standings.summary["methods"] if row["measure"] == "score_against_others")
    scores = [pair(standings, "admiral", other)["score"] for other in ("random", ODD_NAME)]
    assert method["iqm"] == pytest.approx(np.mean(scores))


def test_a_sample_fight_is_one_of_the_rated_games(standings):
    result, _, fight = standings.legs["admiral", "random"]
    (row,) = (row for row in result.rows if row["level"] == fight.level)
    assert (len(fight.positions_m), fight.outcome.name.lower()) == (row["steps"] + 1, row["outcome"])


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.texts = [], set(), []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes |= set(dict(attributes))

    def handle_data(self, text):
        self.texts.append(text)


def test_the_page_stands_alone_and_a_name_stays_text(standings):
    page = Page(html := to_html(standings, command=ODD_NAME))
    assert "script" not in page.tags and not {"src", "href"} & page.attributes and "url(" not in html
    assert ODD_NAME in page.texts and page.tags.count("figure") == 6
    assert all(digits in html for digits in standings.hashes().values())


def test_a_name_stays_text_in_the_csv(standings):
    rows = list(csv.DictReader(to_csv(standings).splitlines()))
    assert {row["agent"] for row in rows} == {"random", "admiral", "twin", f"'{ODD_NAME}", "'@trees"}
    ratings = {
        row["agent"]: float(row["value"]) for row in rows if (row["table"], row["measure"]) == ("ratings", "rating")
    }
    assert ratings["admiral"] == rated(standings)["admiral"]["rating"]
    assert {(row["env"], row["rules_hash"]) for row in rows} == set(standings.hashes().items())


def test_the_hash_follows_the_settings_and_nothing_about_the_agents():
    def digits(agent="corsair", env="Duel", **keywords):
        return evaluate(agent, env, 1, **keywords).summary["rules_hash"]

    assert re.fullmatch("[0-9a-f]{12}", digits()) and digits() == digits("random", seed=3, opponent="admiral")
    assert digits(config={"run": {"time_limit_s": 77}}) == digits(config={"run": {"time_limit_s": 77.0}})
    assert len({digits(), digits(config=SHORT), digits(env="Skirmish"), digits(max_episode_steps=9)}) == 4


def test_the_hash_reads_code_but_not_its_layout(tmp_path):
    def read(text):
        (path := tmp_path / "rule.py").write_bytes(text)
        return essence(path)

    plain = read(b"def f(x):\n    return x * 2\n")
    assert plain == read(b'import math\r\ndef f( x ):  # twice\r\n\t"""Doubles."""\r\n\treturn (x*2)\r\n')
    assert plain != read(b"def f(x):\n    return x * 3\n")
    assert read(b"def f(): g(0)") == (  # the same on every version of Python
        "Module(body=FunctionDef(name='f';args=arguments();"
        "body=Expr(value=Call(func=Name(id='g';ctx=Load());args=Constant(value=0)))))"
    )


@pytest.mark.parametrize(
    ("keywords", "complaint"),
    [
        ({"agents": ["admiral"]}, "2 to 64 agents"),
        ({"agents": ["admiral"] * 65}, "2 to 64 agents"),
        ({"agents": "admiral"}, "must be a list"),
        ({"agents": ["admiral", "admirl"]}, "did you mean 'admiral'"),
        ({"games": 7}, "must be even"),
        ({"agents": ["admiral"] * 10, "games": 1_000_000}, "limit"),
        ({"envs": ["Duell"]}, "did you mean 'Duel'"),
        ({"runs": {"ppo": ["admiral"]}}, "two or more"),
        ({"runs": {"ppo": ["admiral", "other"]}}, "unknown agent 'other'"),
    ],
)
def test_bad_input_is_refused_by_name(keywords, complaint):
    with pytest.raises(NavalRogueError, match=complaint):
        run_arena(**{"agents": ["admiral", "corsair"]} | keywords)


def test_the_command_writes_every_output(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "short.toml").write_text("[run]\ntime_limit_s = 20\n")
    for seed in range(2):
        shutil.copy(shipped_trees()["privateer"], f"run-{seed}.xml")
    words = [
        "arena",
        "corsair",
        "--runs",
        "mine=run-*.xml",
        "--games",
        4,
        "--episodes",
        2,
        "--config",
        "short.toml",
    ]
    assert command(*words, "--json", "--csv", "out/a.csv", "--report", "out/a.html") == 0
    summary = json.loads(capsys.readouterr().out)
    assert list(summary["single_seat"]) == ["Voyage", "Campaign"]
    assert summary["methods"][0]["runs"] == ["run-0.xml", "run-1.xml"]
    assert all(
        summary["rules_hash"] in (tmp_path / "out" / name).read_text("utf-8") for name in ("a.csv", "a.html")
    )
    assert command(*words, "--env", "Duel", "--compare", "corsair", "run-1.xml", "--achievements") == 0
    assert "corsair over run-1.xml" in capsys.readouterr().out
    assert command(*words, "--report", "out") == 1 and "cannot write" in capsys.readouterr().err


@pytest.mark.parametrize("option", ["--report", "--csv"])
def test_an_output_does_not_replace_an_agent_when_its_own_name_is_forgotten(option, tmp_path, capsys):
    tree = tmp_path / "mine.xml"
    tree.write_text("my work")
    assert command("arena", "corsair", "admiral", "--env", "Duel", "--games", "2", option, str(tree)) == 1
    assert tree.read_text() == "my work" and "mine.xml" in capsys.readouterr().err


@pytest.mark.parametrize("words", ["dataset", "arena corsair admiral --env Duel --games 2 --csv"])
def test_a_file_name_that_is_too_long_is_an_error_and_no_traceback(words, tmp_path, capsys):
    if words == "dataset":
        pytest.importorskip("minari")
    assert command(*words.split(), str(tmp_path / ("x" * 300))) == 1
    assert "xxx" in capsys.readouterr().err
