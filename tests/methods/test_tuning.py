"""Tuning a tree, and the file that it writes."""

import json
import re

import pytest

from agent_helpers import command
from navalrogue import NavalRogueError
from navalrogue.ai import load_tree
from navalrogue.batch.arrays import Batch
from navalrogue_agents import evaluate
from navalrogue_agents.evaluation import play
from navalrogue_agents.tuning import list_knobs, search, tune
from navalrogue_agents.tuning.candidates import Candidates
from navalrogue_agents.tuning.knobs import choose_knobs, find_knobs
from navalrogue_agents.tuning.source import Source

QUICK = {"generations": 2, "population": 4, "episodes": 4}
FIGHT = """<BehaviorTree ID="Fight">
    <!-- Not <Engage distance_m="1"/>: café -->
    <Service>
      <Fire name="a > b" tolerance_m = '1.5'/>
      <Fallback><Action ID="Engage" distance_m="130"/><Patrol radius_m="150"/><Sleep msec="900"/></Fallback>
    </Service>
  </BehaviorTree>"""
TREE = f"""<?xml version="1.0" encoding="UTF-8"?>
<root BTCPP_format="4" main_tree_to_execute="top">
  <include path="voyage.xml"/>
  <BehaviorTree ID="top"><SubTree ID="Captain"/></BehaviorTree>
  {FIGHT}
</root>
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.xml").write_text(TREE, "utf-8")
    return tmp_path


def values(tree):
    return {knob.name: knob.value for knob in list_knobs(tree)}


def test_a_tuned_tree_beats_its_original_and_never_saw_the_test_levels(monkeypatch):
    played = []

    def watched(*arguments, **keywords):
        played.append((result := play(*arguments, **keywords)).fixtures.levels)
        return result

    monkeypatch.setattr(search, "play", watched)
    ports = {"Fire.tolerance_m": (0.5, 20)}
    path, summary = tune("mine.xml", ports=ports, opponent="mine.xml", generations=4, population=6, episodes=12)
    assert evaluate(path, "Duel", 200, opponent="mine.xml").summary["win_rate_ci"][0] > 0.5
    assert values(path) == values("mine.xml") | {"Fire.tolerance_m": summary["ports"]["Fire.tolerance_m"]["after"]}
    assert summary["episodes"] == sum(map(len, played))
    generations = [{tuple(levels) for levels in played[first : first + 6]} for first in range(2, 26, 6)]
    assert [len(shared) for shared in generations] == [1] * 4 and len(set.union(*generations)) == 4
    assert all(levels.min() >= 200_000 for levels in played[:26])
    assert all(levels.min() >= 100_000 and levels.max() < 200_000 for levels in played[26:])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "iso-8859-1"])
def test_only_numbers_and_a_remark_change_however_the_file_was_saved(encoding, folder):
    text = TREE.replace("\n", "\r\n").replace("UTF-8", encoding.removesuffix("-sig"))
    (folder / "odd--name.xml").write_bytes(text.encode(encoding))
    path, summary = tune("odd--name.xml", out="elsewhere/new.xml", **QUICK)
    new, remarks = re.subn("<!-- Tuned.*-->\r\n", "", path.read_bytes().decode(encoding))
    assert remarks == 1 and re.sub(r"[\d.]+", "", new) == re.sub(r"[\d.]+", "", text)
    assert '<Engage distance_m="1"/>' in new and "Sleep.msec" in summary["without_effect"]
    assert values(path) == values("mine.xml") | {name: port["after"] for name, port in summary["ports"].items()}


def test_a_patched_candidate_has_the_table_of_its_text(folder):
    source = Source(load_tree("admiral"))
    knobs = choose_knobs(find_knobs(source), ["Engage.*", "Consider#2.*", "voyage:Check#3.*"])
    candidates, values = Candidates(source, knobs, folder / "draft.xml"), {knob: knob.at(0.37) for knob in knobs}
    tables = [
        tree.table for tree in (candidates.patched(values), candidates.written(values), candidates.patched({}))
    ]
    assert (tables[0] == tables[1]).all() and not (tables[0] == tables[2]).all()


def test_a_batch_keeps_apart_candidates_that_differ_only_in_their_tables(folder):
    source = Source(load_tree("admiral"))
    knobs = choose_knobs(find_knobs(source), ["Engage.*"])
    candidates, batch = Candidates(source, knobs, folder / "draft.xml"), Batch(1)
    trees = [candidates.patched({knob: knob.at(share) for knob in knobs}) for share in (0.2, 0.8, 0.2)]
    low, high, low_again = map(batch.plant, trees)
    assert low == low_again != high


def test_includes_that_would_not_resolve_are_brought_into_the_file(folder):
    (folder / "fight.xml").write_text(f'<root BTCPP_format="4">{FIGHT}</root>', "utf-8")
    (folder / "split.xml").write_text(TREE.replace(FIGHT, '<include path="fight.xml"/>'), "utf-8")
    path, _ = tune("split.xml", out="away/new.xml", ports={"fight:Engage.turn_lead": (0.2, 1)}, **QUICK)
    new, old = load_tree(path), load_tree("split.xml")
    assert len(new.files) == 1 and [node.type for node in new.nodes] == [node.type for node in old.nodes]
    assert [file.name for file in path.parent.iterdir()] == ["new.xml"]


def test_the_command_repeats_itself_and_never_overwrites(folder, capsys):
    words = [
        "tune",
        "mine.xml",
        "--generations",
        2,
        "--episodes",
        4,
        "--port",
        "Fire.*",
        "--port",
        "Fire.tolerance_m=5:9",
    ]
    assert command(*words, "--reward", "aggressive", "--json") == 0
    ports = json.loads(capsys.readouterr().out)["ports"]
    assert ports["Fire.tolerance_m"]["range"] == [5, 9] and "Engage.distance_m" not in ports
    assert command(*words, "--reward", "aggressive") == 0
    assert (folder / "mine-tuned.xml").read_bytes() == (folder / "mine-tuned-2.xml").read_bytes()
    assert command(*words, "--out", "mine.xml") == 1 and "never overwrites" in capsys.readouterr().err
    assert (folder / "mine.xml").read_text("utf-8") == TREE
    assert command("tune", "mine.xml", "--list") == 0 and "65 to 260" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("keywords", "complaint"),
    [
        ({"ports": ["Engage.distance"]}, "did you mean 'Engage.distance_m'"),
        ({"ports": {"Fire.*": (3, 1)}}, "low number and a higher"),
        ({"ports": {"Fire.*": ["x"]}}, "low number and a higher"),
        ({"ports": ["Sleep.msec"]}, "none of the chosen ports"),
        ({"reward": "agressive"}, "did you mean 'aggressive'"),
        ({"levels": "test"}, "takes no levels"),
        ({"out": "new.txt"}, "must end in .xml"),
    ],
)
def test_bad_input_is_refused_and_writes_nothing(keywords, complaint, folder):
    with pytest.raises(NavalRogueError, match=complaint):
        tune("mine.xml", **QUICK | keywords)
    assert [file.name for file in folder.iterdir()] == ["mine.xml"]
