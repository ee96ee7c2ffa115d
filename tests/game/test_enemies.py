"""Sight, the classic enemy and the boss fleet."""

import pytest

from navalrogue.ai.leaves.classic import CHASE_MODE, FIGHT_MODE, IDLE_MODE, next_mode
from navalrogue.state import EventKind, Outcome, Side
from playing import make_vec
from scenes import CENTRE, Scene

FIGURES = {
    "sailing": {"sight_m": 400.0},
    "guns": {"min_range_m": 60.0, "max_range_m": 190.0, "charge_s": 1.0, "range_spread": 0.0},
    "boss": {"escorts": 2, "near_miss_m": 40.0},
    "ships": {"player": {"durability": 1000.0}},
}
WALL = (700, 400, 730, 900)


def at_anchor(*arguments, **keywords):
    return Scene(*arguments, config=FIGURES, **keywords).stop(0)


@pytest.mark.parametrize(("offset_m", "seen"), [(-399, True), (-401, False), (200, False), (200j, True)])
def test_ships_and_ports_are_sighted_within_range_unless_land_is_between(offset_m, seen):
    scene = at_anchor(land=[WALL], ports=[CENTRE + offset_m])
    scene.place(1, CENTRE + offset_m)
    scene.run(seconds=1)
    assert scene.see()["ships.0.known"] == scene.see()["ports.0.known"] == seen


def test_ports_and_the_boss_are_remembered_but_ships_and_crates_are_not():
    scene = at_anchor("Voyage", enemies=2, ports=[CENTRE + 100])
    assert not scene.run().see()["boss.known"]
    scene.place(1, CENTRE + 200j), scene.place(2, CENTRE - 100), scene.place(3, CENTRE + 300)
    scene.sink(2)
    things = ("ports.0", "boss", "ships.0", "crates.0")
    assert [scene.run(seconds=1).see()[f"{thing}.known"] for thing in things] == [1, 1, 1, 1]
    scene.place(0, 100 + 100j)
    assert [scene.run(seconds=1).see()[f"{thing}.known"] for thing in things] == [1, 1, 0, 0]


def test_a_port_tells_roughly_where_the_boss_lies():
    scene = Scene("Voyage", enemies=0, ports=[100 + 100j], config={"boss": {"rumour_m": 150.0}}).stop(0)
    assert not scene.run(seconds=1).see()["boss.known"]
    scene.place(0, 100 + 100j)
    assert scene.run(seconds=1).see()["boss.known"] == 0.5 and not scene.player.tally.bosses_sighted
    envs = make_vec("Voyage", 50, config={"boss": {"rumour_m": 150.0}})
    envs.reset(seed=0)
    flagships = envs.state()["ships"][:, 1 + envs.state()["rules"]["enemy_count"][0]]
    assert 75 < abs(envs.state()["rumour_m"] - flagships["position_m"]).max() <= 150


def test_a_hit_from_out_of_sight_shows_where_the_gunner_is():
    scene = Scene(config=FIGURES | {"sailing": {"sight_m": 50.0}}).stop(0)
    scene.place(1, CENTRE - 125j)
    assert not scene.fire(1, Side.PORT, 0.5).run(seconds=1).see()["lost_foe.known"]
    seen = scene.run(seconds=2).see()
    assert (seen["ships.0.known"], seen["lost_foe.distance_m"], seen["lost_foe.port"]) == pytest.approx(
        (0, 125, -1)
    )


def test_what_is_out_of_sight_leaves_no_trace_in_the_observation():
    first, second = (at_anchor("Voyage", land=[WALL], ports=[port_m]) for port_m in (900 + 640j, 50 + 50j))
    second.place(1, CENTRE + 150, 1j), second.place(2, 1200 + 100j)
    assert first.run(seconds=2).see() == second.run(seconds=2).see()


@pytest.mark.parametrize(
    ("mode", "distance_m", "then"),
    [
        (IDLE_MODE, 351, IDLE_MODE),
        (IDLE_MODE, 349, CHASE_MODE),
        (IDLE_MODE, 139, FIGHT_MODE),
        (CHASE_MODE, 139, FIGHT_MODE),
        (CHASE_MODE, 449, CHASE_MODE),
        (CHASE_MODE, 451, IDLE_MODE),
        (FIGHT_MODE, 141, CHASE_MODE),
        (FIGHT_MODE, 451, IDLE_MODE),
    ],
)
def test_the_mode_follows_the_distance(mode, distance_m, then):
    assert next_mode(mode, distance_m, 140, 350, 450) == then


def test_an_idle_corsair_lies_at_anchor_unless_set_to_patrol():
    for patrol in (False, True):
        scene = Scene(opponent="corsair", config={"enemies": {"patrol": patrol}}).stop(0)
        enemy = scene.place(1, 200 + 1100j)
        assert (scene.run(seconds=20).ships[1].position_m != 200 + 1100j) == patrol != enemy.anchored


def test_a_corsair_weighs_anchor_steers_at_its_target_and_anchors_when_it_escapes():
    scene = at_anchor(opponent="corsair")
    enemy = scene.place(1, CENTRE + 300j)
    scene.run(seconds=10)
    bearing = (CENTRE - enemy.position_m) / enemy.heading
    assert not enemy.anchored and bearing.real / abs(bearing) > 0.99 and not enemy.tally.volleys
    scene.place(0, 1200 + 50j)
    assert scene.run(seconds=60).ships[1].anchored and enemy.speed_mps == 0


@pytest.mark.parametrize(("wind", "sail"), [(-6j, 1), (6j, 0)])
def test_a_corsairs_sails_follow_the_wind(wind, sail):
    scene = at_anchor(opponent="corsair", wind=wind)
    enemy = scene.place(1, CENTRE + 300j, -1j, sail=0.5)
    scene.run(seconds=4)
    assert enemy.sail == pytest.approx(sail, abs=0.11)


@pytest.mark.parametrize(("heading", "side"), [(0.3 - 1j, Side.STARBOARD), (-0.3 - 1j, Side.PORT)])
def test_a_corsair_turns_its_nearer_broadside_and_fires_only_when_abeam(heading, side):
    scene = at_anchor(opponent="corsair")
    enemy = scene.place(1, CENTRE + 110j, heading)
    while not enemy.tally.volleys and scene.world.tick < 400:
        scene.run()
    bearing = (CENTRE - enemy.position_m) / enemy.heading
    assert [event.amount for event in scene.events(EventKind.VOLLEY)] == [side]
    assert abs(bearing.real) / abs(bearing) < 0.3


def test_a_corsair_steers_off_land():
    scene = at_anchor(opponent="corsair", land=[(650, 760, 800, 830)])
    enemy = scene.place(1, CENTRE + 300j, -1j)
    scene.run(seconds=16)
    assert abs(enemy.position_m.real - 640) > 15 and not enemy.tally.aground_s


def fleet_scene(flagship_m):
    scene = at_anchor("Voyage", enemies=0, opponent="corsair")
    for index, offset_m in enumerate((flagship_m, 250 + 100j, -250 + 100j), 1):
        scene.place(index, CENTRE + offset_m)
    return scene


@pytest.mark.parametrize(("flagship_m", "roused"), [(125j, True), (165j, True), (175j, False)])
def test_the_fleet_is_passive_until_a_hit_or_near_miss_rouses_all_of_it(flagship_m, roused):
    scene = fleet_scene(flagship_m).run(seconds=10)
    assert all(ship.position_m == ship.home_m and not ship.tally.volleys for ship in scene.ships[1:])
    scene.fire(0, Side.PORT, 0.5).run(seconds=8)  # the balls fall 129 m off
    assert [ship.position_m != ship.home_m for ship in scene.ships[1:]] == [roused] * 3


def test_victory_needs_the_whole_fleet_and_no_other_ship():
    scene = at_anchor("Voyage", enemies=1)
    for index, outcome in ((2, Outcome.NONE), (3, Outcome.NONE), (4, Outcome.VICTORY)):
        assert scene.sink(index).run().outcome == outcome
