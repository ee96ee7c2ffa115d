"""The four keys, their guards, and the barrier round the boss."""

import gymnasium
import numpy as np
import pytest

from expedition_scenes import ARMED, KEYS, Trial
from navalrogue.state import EventKind, Outcome, Side
from scenes import CENTRE
from tree_files import write_tree

BEACONS_M = (CENTRE + 300, 200 + 200j, 200 + 640j, 1000 + 150j)
LAGOON_M = 640 + 1000j


def quest(*changes, **keywords):
    """With the flagship, which is the last ship, at the centre of the lagoon."""
    scene = Trial(KEYS, {"boss": {"escorts": 0}}, *changes, scenario="Voyage", enemies=0, **keywords)
    scene.expedition.lagoon_m, scene.expedition.objective = LAGOON_M, 0
    scene.expedition.beacons["position_m"] = BEACONS_M
    scene.place(len(scene.ships) - 1, LAGOON_M)
    return scene.stop(0)


def take(scene, *numbers):
    for number in numbers:
        scene.place(0, BEACONS_M[number])
        scene.run(seconds=5)
    return scene


def test_arrows_point_to_the_beacons_that_are_left():
    seen = take(quest(), 2).see()
    assert (seen["keys.left"], seen["keys.beacons.rainforest.known"]) == (3, 0)
    assert [seen[f"keys.beacons.ashland.{name}"] for name in ("ahead", "port", "distance_m")] == pytest.approx(
        [1, 0, 740]
    )
    assert (seen["keys.beacons.forest.port"], seen["keys.beacons.forest.distance_m"]) == pytest.approx((-1, 440))


@pytest.mark.parametrize(("distance_m", "held"), [(69, 0.8), (71, 0)])
def test_a_key_is_taken_by_staying_close(distance_m, held):
    scene = quest(reward={"keys": 3})
    scene.place(0, BEACONS_M[0] - distance_m)
    seen = scene.run(seconds=4).see()
    assert (seen["keys.held"], seen["keys.in_zone"], seen["keys.left"]) == pytest.approx((held, float(held > 0), 4))
    assert (scene.run(seconds=1).expedition.keys, scene.reward) == ((1, 3) if held else (0, 0))


def test_the_count_runs_back_while_no_ship_is_there():
    scene = quest()
    scene.place(0, BEACONS_M[3])
    scene.run(seconds=4).place(0, CENTRE)
    assert scene.run(seconds=3).see()["keys.held"] == pytest.approx(1 / 5)


def test_the_next_beacon_is_the_first_of_the_shortest_round_and_not_the_nearest():
    scene = quest()
    scene.expedition.beacons[0].position_m = 900 + 800j
    assert take(scene, 3).expedition.objective == 1  # 802 + 440 + 718 + 328 m, against 658 + 922 + 440 + 569
    assert scene.see()["keys.next.distance_m"] == pytest.approx(801.6, abs=0.1)


@pytest.mark.parametrize("taken", [False, True])
def test_a_guard_returns_until_its_beacon_is_taken(taken):
    scene = quest({"keys": {"guards": 1}})
    scene.place(1, BEACONS_M[0] + 100j).hit_tick = 0
    scene.sink(1).run()
    if taken:
        take(scene, 0)
    assert not scene.run(20 * 20 - scene.world.tick).world.afloat & 2
    assert bool(scene.run(seconds=1).world.afloat & 2) == len(scene.events(EventKind.GUARD_RETURNED)) == (not taken)
    assert taken or (scene.ships[1].durability, scene.see()["ships.0.known"]) == (100, 1)


def test_a_guard_that_returns_starts_its_tree_afresh(tmp_path):
    once = write_tree(tmp_path, '<RunOnce><SetBlackboard output_key="post" value="7"/></RunOnce>')
    scene = quest({"keys": {"guards": 1}}, opponent=once)
    scene.place(1, BEACONS_M[0] + 100j).hit_tick = 0
    assert scene.run(4).batch.blackboard(0, 1) == {"post": 7}
    assert len(scene.sink(1).run(seconds=22).events(EventKind.GUARD_RETURNED)) == 1
    assert scene.batch.blackboard(0, 1) == {"post": 7}


def test_no_ship_ball_shell_or_glance_crosses_the_barrier():
    scene = take(quest(ARMED), 0, 1, 2)
    scene.place(0, LAGOON_M - 170j, heading=1)
    seen = scene.run(4).fire(0, Side.PORT, hold_s=0.8).run(seconds=3).see()
    assert (seen["ships.0.known"], seen["boss.known"], scene.lost(1), scene.world.roused) == (0, 0, 0, False)
    assert len(scene.events(EventKind.LAND_HIT)) == 6 and "mortar" not in scene.allowed("ability")
    assert (seen["keys.barrier.distance_m"], seen["keys.barrier.port"]) == pytest.approx((20, 1))
    scene.place(0, LAGOON_M - 170j, heading=1j)
    scene.get_under_way(0).run(seconds=5)
    assert abs(scene.player.position_m - LAGOON_M) == pytest.approx(150 + scene.world.hull_radius_m)


def test_the_fourth_key_opens_the_lagoon_and_its_fleet_is_the_victory():
    scene = take(quest(), 3, 0, 2, 1)
    assert len(scene.events(EventKind.LAGOON_OPEN)) == 1
    seen = scene.see()
    assert (seen["keys.left"], seen["keys.barrier.known"], seen["boss.known"]) == (0, 0, 1)
    scene.place(0, LAGOON_M - 170j, heading=1j)
    scene.get_under_way(0).run(seconds=10)
    assert scene.player.position_m == pytest.approx(LAGOON_M - 80j) and scene.see()["ships.0.boss"] == 1
    assert scene.sink(1).run().outcome == Outcome.VICTORY


def test_an_agent_is_told_that_a_guard_that_returns_starts_an_episode():
    starts = []

    class Guard:
        def act(self, obs, mask, episode_start):
            starts.append(bool(episode_start[0]))
            return np.zeros((len(obs), 8), int)

    config = {"keys": {"return_s": 10}, "enemies": {"per_port": 0, "patrol": True}}
    env = gymnasium.make("NavalRogue/Expedition-v0", opponent=Guard(), config=config)
    env.reset(seed=0)
    world, idle = env.simulation.batch.worlds[0], np.zeros(8, int)
    for step in range(8):
        if step == 3:  # the guard sinks, and is due back at once
            world["afloat"] &= ~2
            world["awake"] &= ~2
        env.step(idle)
    assert world["afloat"] & 2 and starts[:3] == [True, False, False] and starts[5:8] == [True, False, False]
