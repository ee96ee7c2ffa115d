"""Morale, and the director."""

import pytest

from expedition_scenes import ARMED, Trial
from navalrogue.ai import shipped_trees
from navalrogue.state import EventKind
from scenes import CENTRE

MORALE = {
    "morale": {"on": True, "hurt": 2, "pack": 0.3, "time": 0, "prey": 1}
    | {"flee_below": -1, "press_above": 0.5, "flee_s": 5, "call_s": 0}
}


@pytest.mark.parametrize(
    ("own", "fellows", "players", "has_shot", "boldness", "nerve"),
    [
        (100, 0, 100, True, 0, 0),
        (40, 0, 100, True, -1.2, -1),
        (40, 1, 100, True, -0.9, 0),
        (100, 2, 100, True, 0.6, 1),
        (100, 0, 40, True, 0.6, 1),
        (100, 0, 90, False, 0.6, 1),
    ],
)
def test_boldness_follows_both_hulls_the_pack_and_the_players_shot(
    own, fellows, players, has_shot, boldness, nerve
):
    scene = Trial(MORALE, ARMED, enemies=3).stop(0)
    scene.place(1, CENTRE + 200, durability=own)
    for fellow in range(fellows):
        scene.place(2 + fellow, CENTRE + 300 + 50j * fellow)
    scene.player.durability = players
    scene.kits[0].stock *= has_shot
    assert scene.run(seconds=1).seen_by(1)["kit.boldness"] == pytest.approx(boldness)
    assert scene.see()["foes.0.nerve"] == nerve


def test_enemies_grow_bolder_with_time():
    scene = Trial(MORALE, {"morale": {"time": 1}, "run": {"time_limit_s": 20}}).stop(0)
    scene.place(1, CENTRE + 200)
    assert [scene.run(seconds=seconds).see()["foes.0.nerve"] for seconds in (10, 1)] == [0, 1]


def test_one_that_has_fled_stands_for_three_times_as_long():
    scene = Trial(MORALE).stop(0)
    scene.place(1, CENTRE + 200, durability=10)
    assert [scene.run(seconds=1).see()["foes.0.nerve"] for _ in range(21)] == [-1] * 5 + [0] * 15 + [-1]


@pytest.mark.parametrize("tree", shipped_trees())
@pytest.mark.parametrize("on", [True, False])
def test_a_tree_flees_when_its_nerve_fails(tree, on):
    scene = Trial(MORALE, {"morale": {"on": on, "flee_s": 20}, "night": {"on": True}}, opponent=tree).stop(0)
    foe = scene.place(1, CENTRE + 120, heading=1j, durability=40)
    scene.run(seconds=20)
    assert (abs(foe.position_m - CENTRE) > 250) == on


@pytest.mark.parametrize(("players", "presses"), [(100, False), (40, True)])
def test_a_corsair_presses_a_weak_player_that_it_would_otherwise_leave_alone(players, presses):
    scene = Trial(MORALE, opponent="corsair").stop(0)
    foe, scene.player.durability = scene.place(1, CENTRE + 390, heading=-1), players
    scene.run(seconds=15)
    assert (abs(foe.position_m - CENTRE) < 300) == presses


@pytest.mark.parametrize("tree", shipped_trees())
@pytest.mark.parametrize("call_s", [0, 10])
def test_an_enemy_that_sights_the_player_calls_those_that_it_can_see(tree, call_s):
    scene = Trial(MORALE, {"morale": {"call_s": call_s}}, enemies=3, opponent=tree).stop(0)
    near, far = scene.place(2, CENTRE + 550, heading=-1), scene.place(3, CENTRE - 550)
    scene.run(seconds=2).place(1, CENTRE + 300, heading=1j)
    scene.run(seconds=10)
    assert (near.tally.sailed_m > 50, far.tally.sailed_m) == (call_s > 0, 0)


DIRECTOR = {"director": {"on": True, "lull_s": 10, "mercy_hull": 0.5, "hunt_s": 30}}


@pytest.mark.parametrize(("durability", "lull"), [(100, 0.8), (75, 0.4), (50, 0)])
def test_the_lull_grows_with_the_players_durability_and_ends_in_any_fight(durability, lull):
    scene = Trial(DIRECTOR).stop(0)
    scene.player.durability = durability
    assert scene.run(seconds=8).see()["storm.lull"] == pytest.approx(lull)
    scene.place(1, CENTRE + 300)
    assert scene.run(seconds=1).see()["storm.lull"] == 0


def test_a_reinforcement_comes_from_out_of_sight_and_finds_the_player():
    scene = Trial(DIRECTOR, opponent="corsair").stop(0)
    assert not scene.run(seconds=9).events(EventKind.REINFORCEMENT)
    (event,) = scene.run(seconds=1).events(EventKind.REINFORCEMENT)
    assert abs(event.position_m - CENTRE) == pytest.approx(440) and not scene.see()["ships.0.known"]
    assert 0 < scene.run(seconds=25).see()["ships.0.distance_m"] < 250
