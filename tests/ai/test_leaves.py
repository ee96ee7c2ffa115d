"""A small scene for each leaf."""

import random
from enum import IntEnum
from typing import Any

import numpy as np
import pytest

from navalrogue.actions import check_actions
from navalrogue.ai.catalogue import LEAVES
from navalrogue.ai.interpreter import decide
from navalrogue.ai.pathfinding import passage_ms, plan_path
from navalrogue.ai.table import Brain, Desk, Key
from navalrogue.kernels.records import named, zeros
from navalrogue.state import DECISION_TICKS, Role, Side
from navalrogue.upgrades import WARES
from scenes import CENTRE, Scene
from tree_files import status_of, write_tree

ISLAND = (760, 500, 820, 780)  # across the player's bow
GUNS = {"guns": {"min_range_m": 60, "max_range_m": 190, "charge_s": 1.0}}


def result(scene):
    return scene.batch.node_statuses(0, 0)[0]


def finish(scene, seconds):
    """Play until the tree stops running, and say how it did."""
    for _ in range(seconds * 5):
        if result(scene.run(DECISION_TICKS)) != "running":
            break
    return result(scene)


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ('<Check value="2" above="1" below="3"/>', "success"),
        ('<Check value="1" above="1"/>', "failure"),
        ('<Check value="own.hull" below="1"/>', "failure"),
        ('<Check value="target.distance_m" above="99" below="101"/>', "success"),
        ('<Is value="target.known"/>', "success"),
        ('<Is value="own.anchored"/>', "failure"),
        ('<IsNear point="target" within_m="101"/>', "success"),
        ('<IsNear point="target" within_m="99"/>', "failure"),
        ('<IsNear point="boss" within_m="1e9"/>', "failure"),
        ('<IsClear point="300;640"/>', "success"),
        ('<IsClear point="1000;640"/>', "failure"),
        ('<RouteTo point="crate"/>', "failure"),
        ('<CanAfford item="repair"/>', "failure"),
        ("<KeepStation/>", "failure"),
    ],
)
def test_conditions(stage, body, expected):
    scene = stage(body, land=[ISLAND])
    scene.place(1, CENTRE + 100j)
    assert result(scene.run()) == expected


@pytest.mark.parametrize("leaf", ["PickTarget", "Engage", "Fire", "Dodge", "TakeWind", "Flank"])
def test_fighting_fails_with_no_foe_in_sight(stage, leaf):
    assert result(stage(f"<{leaf}/>").run()) == "failure"


def test_orders_reach_the_ship(stage):
    orders = '<SetRudder side="starboard"/><SetSails level="0.5"/><SetAnchor down="true"/><HoldGuns side="port"/>'
    ship = stage(f"<Sequence>{orders}</Sequence>").run(seconds=3).player
    assert ship.heading.imag < 0 and ship.anchored and ship.gun_side == Side.PORT
    assert ship.sail == pytest.approx(0.5, abs=0.1)


@pytest.mark.parametrize(("wind", "sail"), [(5, 1), (-5, 0)])
def test_trim_sails(stage, wind, sail):
    scene = stage("<TrimSails/>", wind=wind)
    scene.player.sail = 0.5
    assert scene.run(seconds=3).player.sail == sail


def test_steer_to_arrives(stage):
    scene = stage('<SteerTo point="500;800" within_m="20"/>')
    assert finish(scene, 60) == "success" and abs(scene.player.position_m - (500 + 800j)) < 25


def test_route_to_rounds_a_bay_without_touching_it(stage):
    scene = stage('<RouteTo point="1000;640"/>', land=[ISLAND, (560, 780, 820, 820), (560, 460, 820, 500)])
    assert finish(scene, 180) == "success" and abs(scene.player.position_m - (1000 + 640j)) < 20
    assert scene.player.tally.aground_s == 0


def test_route_to_is_quicker_before_the_wind_than_against_it(stage):
    scenes = [stage('<RouteTo point="1000;640"/>', land=[ISLAND], wind=wind) for wind in (7, 0, -7)]
    assert [finish(scene, 120) for scene in scenes] == ["success"] * 3
    fair, calm, foul = (scene.world.tick for scene in scenes)
    assert fair < 0.8 * calm and foul < 1.1 * calm  # furled sails ignore a head wind


def test_patrol_keeps_moving_near_the_start(stage):
    scene = stage('<Patrol radius_m="120"/>')
    farthest_m = max(abs(scene.run(seconds=2).player.position_m - CENTRE) for _ in range(40))
    assert 60 < farthest_m < 180 and scene.player.tally.sailed_m > 400


def test_flee(stage):
    scene = stage('<Flee point="target" until_m="200"/>')
    foe = scene.place(1, CENTRE + 100)
    assert finish(scene, 60) == "success" and abs(scene.player.position_m - foe.position_m) >= 200


def test_pursuit_ends_where_the_foe_was_last_seen(stage):
    scene = stage('<RouteTo point="lost_foe" within_m="60"/>')
    scene.place(1, CENTRE + 250j)
    assert result(scene.run(DECISION_TICKS)) == "failure"
    scene.place(1, 60 + 60j)
    assert finish(scene, 60) == "success" and abs(scene.player.position_m - (CENTRE + 250j)) < 65


def test_looting(stage):
    scene = stage('<RouteTo point="crate" within_m="0"/>')
    scene.world.floating, scene.world.crates[2].position_m, scene.world.crates[2].gold = 1 << 2, CENTRE + 150j, 70
    assert scene.run(seconds=40).player.tally.gold_collected == 70


def test_exploring(stage):
    scene = stage('<RouteTo point="frontier"/>').run(seconds=2)
    before = scene.player.tally.explored
    assert scene.run(seconds=60).player.tally.explored > before + 0.1


@pytest.mark.parametrize(("prefer", "target"), [("nearest", 1), ("weakest", 2)])
def test_pick_target(stage, prefer, target):
    scene = stage(f'<PickTarget prefer="{prefer}"/>', enemies=2)
    scene.place(1, CENTRE + 100j)
    scene.place(2, CENTRE - 200j, durability=1)
    assert scene.run().player.mind.target == target


def test_engage_brings_a_broadside_to_bear(stage):
    scene = stage('<Engage distance_m="130"/>', config=GUNS)
    foe = scene.place(1, CENTRE + 300)
    offset_m = (foe.position_m - scene.run(seconds=40).player.position_m) / scene.player.heading
    assert abs(offset_m) < 190 and abs(offset_m.real) < 0.4 * abs(offset_m)


@pytest.mark.parametrize("side", [1j, -1j])
def test_fire_leads_a_moving_target(stage, side):
    scene = stage('<Fire tolerance_m="4"/>', config=GUNS)
    scene.place(1, CENTRE + 120 + 130 * side, heading=-1)
    assert finish(scene.get_under_way(1), 15) == "success"
    assert scene.run(seconds=3).player.tally.balls_hit >= 3


def test_dodge_slips_a_volley(stage):
    def damage(body):
        scene = stage(body, opponent=fire, config=GUNS)
        scene.place(1, CENTRE + 170j)
        return scene.get_under_way(1).run(seconds=4.5).player.tally.damage_taken

    fire = stage("<Fire/>").batch.tree_of(0, 0)
    assert damage('<Dodge aim_cost="0"/>') < damage("<AlwaysSuccess/>")


@pytest.mark.parametrize("wind", [5j, -5j])
def test_take_wind_closes_from_windward(stage, wind):
    scene = stage('<TakeWind distance_m="150"/>', wind=wind)
    foe = scene.place(1, CENTRE + 350)
    assert finish(scene, 60) == "success"
    assert ((foe.position_m - scene.player.position_m) / wind * abs(wind)).real > 50


def test_flank_opens_an_angle_from_an_ally(tmp_path):
    def angle(body):
        scene = Scene(enemies=2, opponent=write_tree(tmp_path, body))
        scene.place(1, CENTRE + 150).mind.in_command = False
        flanker = scene.place(2, CENTRE + 350 + 40j, heading=-1)
        scene.stop(0).stop(1).run(seconds=20)
        return np.angle(flanker.position_m - CENTRE)

    assert angle('<Flank distance_m="150"/>') > angle('<RouteTo point="target" within_m="150"/>') + 0.3


def test_keep_station_follows_the_flagship(tmp_path):
    scene = Scene(enemies=2, opponent=write_tree(tmp_path, '<KeepStation abeam_m="70" astern_m="30"/>'))
    flagship = scene.place(1, 200 + 150j, role=Role.FLAGSHIP)
    escort = scene.place(2, 170 + 270j)
    scene.stop(0).get_under_way(1).run(seconds=50)
    offset_m = escort.position_m - flagship.position_m
    assert flagship.tally.sailed_m > 200 and offset_m.imag == pytest.approx(70, abs=15) and abs(offset_m) < 130


def test_doze_rests_until_a_foe_comes_in_sight(tmp_path):
    scene = Scene(opponent=write_tree(tmp_path, "<Doze/>")).run(seconds=5)
    dozer = scene.ships[1]
    assert dozer.anchored and not scene.world.awake >> 1 & 1
    scene.place(0, dozer.position_m - 200j)
    assert scene.run(seconds=2).world.awake >> 1 & 1


@pytest.mark.parametrize(("berth_m", "expected"), [(CENTRE, "success"), (CENTRE + 500, "failure")])
def test_buy_needs_a_port(stage, berth_m, expected):
    item = next(iter(WARES))
    scene = stage(f'<Sequence><CanAfford item="{item}"/><Buy item="{item}"/></Sequence>', ports=[berth_m])
    scene.player.gold = 5000
    scene.run()
    assert (status_of(scene, "CanAfford"), status_of(scene, "Buy")) == ("success", expected)
    assert scene.player.wares == (expected == "success")


def test_the_classic_leaves_idle_chase_and_fight():
    scene, modes = Scene(opponent="corsair", config=GUNS).stop(0), []
    for distance_m in (380, 300, 380, 470, 100):
        scene.place(1, CENTRE + distance_m * 1j)
        scene.run(seconds=0.2).place(1, CENTRE + distance_m * 1j).lookout.foe_seen = False
        board = scene.run(seconds=2.4).batch.blackboard(0, 1)
        modes.append(max(value for key, value in board.items() if key.endswith("mode")))
    assert modes == [0, 1, 1, 0, 2]
    assert scene.run(seconds=20).player.tally.damage_taken > 0


def _extreme(port, draw):
    numbers = ("0", "-1", "1e-30", "1e9", "-1e9", "100")
    if port.kind is Key:
        return draw.choice(("{a}", "{b}"))
    if port.kind in (complex, Any):
        return draw.choice((f"{draw.choice(numbers)};{draw.choice(numbers)}", "here", "{a}", "790;640"))
    if issubclass(port.kind, IntEnum):
        return draw.choice(list(port.kind)).name
    return draw.choice((*numbers, "{a}") if port.kind is float else ("0", "1", "{a}"))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("leaf", LEAVES, ids=lambda leaf: leaf.name)
def test_extreme_ports_give_valid_orders_within_every_array(stage, tmp_path, leaf):
    """Run uncompiled, where an index out of range or a division by zero raises."""
    draw, uses = random.Random(0), []
    for _ in range(15 if leaf.ports else 1):
        ports = " ".join(f'{port.name}="{_extreme(port, draw)}"' for port in leaf.ports)
        uses += [f'<SetBlackboard output_key="a" value="{draw.choice(("0", "1e9;-1e9", "-1e9"))}"/>']
        uses += [f"<{leaf.name} {ports}/>"]
    scene = stage(f"<Service>{''.join(uses)}<AlwaysSuccess/></Service>", enemies=3, land=[ISLAND], wind=4j)
    for index, offset_m in ((1, 100j), (2, -60j), (3, -200)):
        scene.place(index, CENTRE + offset_m)
    scene.ships[2].team, scene.ships[2].role, scene.world.teams = 0, Role.FLAGSHIP, (0b0101, 0b1010)
    scene.fire(1, Side.STARBOARD, hold_s=0.35)
    chart, table = scene.batch.chart(0), scene.batch.tree_of(0, 0).table
    brain = Brain(
        named(table), named(scene.batch.marks[0, 0]), *scene.batch.statuses[0, 0], named(zeros(Desk, 1))[0]
    )
    assert decide(scene.world, chart._replace(cells=named(chart.cells)), scene.player, brain)
    check_actions(scene.player.orders.tolist(), (8,))
    assert np.isfinite(scene.player.mind.board).all()


def test_a_route_takes_the_quicker_way_for_the_wind():
    """At 5 m/s in a wind of 10, 30 m take 2 s downwind, and 6 s across it or into it with sails furled."""
    scene = Scene(wind=10j, config={"ships": {"player": {"base_speed_mps": 5}}})
    assert [passage_ms(scene.world, scene.player, leg_m) for leg_m in (30j, 30 + 0j, -30j)] == [2000, 6000, 6000]

    def seconds_along(plan, goal_m):
        """To sail, in that wind, the path that is planned for the wind of `plan`."""
        chart = plan.batch.chart(0)
        plan_path(plan.world, chart._replace(cells=named(chart.cells)), plan.player, goal_m)
        points_m = [CENTRE, *plan.player.mind.path_m[: plan.player.mind.path_length]]
        return sum(passage_ms(scene.world, scene.player, leg_m) for leg_m in np.diff(points_m)) / 1000

    land = [(480, 700, 810, 730), (780, 420, 810, 730)]  # a bay, open to the south-west
    windy, calm = (
        Scene(wind=wind, land=land, config={"ships": {"player": {"base_speed_mps": 5}}}) for wind in (10j, 0)
    )
    goals_m = [900 + 400j, 900 + 520j, 900 + 640j, 900 + 760j, 800 + 850j]
    assert sum(seconds_along(windy, goal_m) for goal_m in goals_m) < sum(
        seconds_along(calm, goal_m) for goal_m in goals_m
    )
