"""The Utility node, with scores worked out by hand."""

import pytest

from navalrogue.ai.table import Curve
from navalrogue.ai.utility import compensate, respond
from navalrogue.state import DECISION_TICKS
from scenes import CENTRE
from tree_files import status_of

WAIT = '<Sleep msec="1e6"/>'


def option(name, score, *inputs, node=WAIT):
    considers = "".join(f'<Consider input="{value}"/>' for value in inputs)
    return f'<Option name="{name}" score="{score}">{considers}{node}</Option>'


def scores(scene):
    nodes = enumerate(scene.batch.tree_of(0, 0).nodes)
    return {node.label: scene.batch.marks["score"][0, 0, index] for index, node in nodes if node.label}


@pytest.mark.parametrize(
    ("value", "zero_at", "one_at", "curve", "shape", "midpoint", "expected"),
    [
        (125, 100, 200, Curve.LINEAR, 2, 0.5, 0.25),
        (125, 200, 100, Curve.LINEAR, 2, 0.5, 0.75),
        (900, 100, 200, Curve.LINEAR, 2, 0.5, 1),
        (-5, 100, 200, Curve.LINEAR, 2, 0.5, 0),
        (3, 3, 3, Curve.LINEAR, 2, 0.5, 1),
        (2, 3, 3, Curve.LINEAR, 2, 0.5, 0),
        (5, 0, 10, Curve.POLYNOMIAL, 3, 0.5, 0.125),
        (2.5, 0, 10, Curve.POLYNOMIAL, 0.5, 0.5, 0.5),
        (0, 0, 10, Curve.POLYNOMIAL, -1, 0.5, 1),
        (3, 0, 10, Curve.LOGISTIC, 8, 0.3, 0.5),
        (7.5, 0, 10, Curve.LOGISTIC, 4, 0.5, 0.731059),  # 1 / (1 + 1/e)
        (0, 0, 10, Curve.LOGISTIC, 1e9, 0.5, 0),
    ],
)
def test_curves(value, zero_at, one_at, curve, shape, midpoint, expected):
    assert respond(value, zero_at, one_at, curve, shape, midpoint) == pytest.approx(expected, abs=1e-6)


def test_compensation_grows_with_the_number_of_considerations_and_keeps_the_ends():
    assert [compensate(0.5, count) for count in (1, 2, 4)] == [0.5, 0.625, 0.6875]
    assert (compensate(0, 5), compensate(1, 5)) == (0, 1)


def test_the_best_compensated_score_wins(stage):
    """Uncompensated, "two" would score 0.5 and lose."""
    options = option("one", 1, 0.7) + option("two", 2, 0.5, 0.5) + option("vetoed", 99, 1, 0) + option("bare", 0.6)
    scene = stage(f"<Utility>{options}</Utility>").run()
    assert scores(scene) == pytest.approx({"one": 0.7, "two": 2 * 0.625**2, "vetoed": 0, "bare": 0.6})
    assert [status_of(scene, name) for name in ("one", "two", "vetoed")] == ["inactive", "running", "inactive"]


def test_a_considerations_ports_reach_its_curve(stage):
    consider = '<Consider input="purse.gold" zero_at="20" one_at="120" curve="logistic" shape="4" midpoint="0.25"/>'
    scene = stage(f'<Utility><Option name="a" score="2">{consider}{WAIT}</Option></Utility>')
    scene.player.gold = 70
    assert scores(scene.run()) == pytest.approx({"a": 2 * 0.731059})


def test_the_best_target_wins_with_its_option(stage):
    consider = '<Consider input="target.durability" zero_at="40" one_at="0"/>'
    note = '<SetBlackboard output_key="distance" value="target.distance_m"/>'
    scene = stage(f'<Utility><Option name="a">{consider}{note}</Option></Utility>', enemies=3)
    for index, offset_m, durability in ((1, 100j, 30), (2, -200j, 10), (3, 300, 20)):
        scene.place(index, CENTRE + offset_m, durability=durability)
    assert scores(scene.run()) == {"a": 0.75}
    assert scene.player.mind.target == 2 and scene.batch.blackboard(0, 0)["distance"] == pytest.approx(200)


def test_it_chooses_again_only_at_the_interval(stage):
    scene = stage(f'<Utility interval_s="0.6">{option("a", 1)}{option("b", "purse.gold")}</Utility>').run(4)
    scene.player.gold = 2
    assert [status_of(scene.run(DECISION_TICKS), "b") for _ in range(3)] == ["inactive", "inactive", "running"]
    assert status_of(scene, "a") == "inactive"


def test_inertia_favours_the_running_option(stage):
    scene = stage(f'<Utility interval_s="0" inertia="0.25">{option("a", 100)}{option("b", "purse.gold")}</Utility>')
    for gold, expected in ((0, "inactive"), (124, "inactive"), (126, "running"), (81, "running"), (79, "inactive")):
        scene.player.gold = gold
        assert status_of(scene.run(DECISION_TICKS), "b") == expected


def test_a_failing_option_gives_way_at_once(stage):
    options = option("a", 1) + option("b", 3, node="<AlwaysFailure/>") + option("c", 2, node="<AlwaysSuccess/>")
    scene = stage(f"<Utility>{options}</Utility>").run()
    statuses = [status_of(scene, name) for name in ("Utility", "a", "b", "c")]
    assert statuses == ["success", "inactive", "failure", "success"]


def test_it_fails_when_no_option_is_left_with_a_score(stage):
    options = option("fails", 1, node="<AlwaysFailure/>") + option("zero", 0) + option("no foe", 1, "target.known")
    assert status_of(stage(f"<Utility>{options}</Utility>").run(), "Utility") == "failure"
