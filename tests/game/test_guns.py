"""Broadsides, the flight of balls, sinking and crates."""

import cmath
from types import SimpleNamespace

import numpy as np
import pytest

from navalrogue.rules.shot import MISS, meets_hull
from navalrogue.state import MAX_BALLS, EventKind, Outcome, Side
from scenes import CENTRE, Scene

SHIP = {"durability": 100.0, "base_speed_mps": 9.0, "reload_s": 4.0, "ball_damage": 4.0}
FIGURES = {
    "guns": {
        "muzzle_mps": 70.0,
        "muzzle_height_m": 2.0,
        "gravity_mps2": 10.0,
        "min_range_m": 60.0,
        "max_range_m": 190.0,
        "charge_s": 1.0,
        "range_spread": 0.0,
        "aim_spread_rad": 0.0,
    },
    "sailing": {"hull_length_m": 24.0, "hull_beam_m": 8.0, "hull_height_m": 5.0},
    "ships": {"player": SHIP, "enemy": SHIP},
    "loot": {"min_gold": 50, "max_gold": 52, "pickup_m": 20.0},
    "world": {"layer_m": 3.0},
}


def at_anchor(changes=(), **keywords):
    changes = dict(changes)
    config = {name: FIGURES.get(name, {}) | changes.get(name, {}) for name in FIGURES | changes}
    return Scene(config=config, **keywords).stop(0)


def splashes_m(scene):
    return np.sort([event.position_m - CENTRE for event in scene.run(seconds=4).events(EventKind.SPLASH)])


@pytest.mark.parametrize(("side", "sign"), [(Side.PORT, 1), (Side.STARBOARD, -1)])
@pytest.mark.parametrize(("hold_s", "range_m"), [(0.05, 66.5), (0.5, 125), (1, 190), (3, 190)])
def test_six_evenly_spaced_balls_fall_at_the_range_held(side, sign, hold_s, range_m):
    scene = at_anchor()
    assert not len(scene.order(0, guns=side).run(seconds=hold_s).balls)
    splashes = splashes_m(scene.order(0, guns=Side.NONE))
    assert splashes.real == pytest.approx([-7, -4.2, -1.4, 1.4, 4.2, 7], abs=1e-3)
    assert splashes.imag == pytest.approx([sign * (range_m + 4)] * 6, abs=0.05)


def test_a_ball_leaves_at_muzzle_speed_and_follows_a_parabola():
    scene = at_anchor().fire(0, Side.PORT, 1).run(19)
    ball = scene.balls[0]
    launch_climb_mps = ball.climb_mps + 10
    assert abs(complex(abs(ball.velocity_mps), launch_climb_mps)) == pytest.approx(70)
    assert ball.height_m == pytest.approx(2 + launch_climb_mps - 10 / 2)
    assert ball.position_m.imag == pytest.approx(644 + ball.velocity_mps.imag)


def test_balls_inherit_the_ships_velocity():
    scene = at_anchor().get_under_way(0).fire(0, Side.PORT, 1).run(seconds=2)
    assert scene.balls["velocity_mps"].real == pytest.approx([9] * 6)
    assert scene.balls["position_m"].real.mean() == pytest.approx(scene.player.position_m.real)


def test_arcs_vary_within_the_spread():
    ranges_m = splashes_m(at_anchor({"guns": {"range_spread": 0.05}}).fire(0, Side.PORT, 1)).imag - 4
    assert len(set(ranges_m)) == 6 and (abs(ranges_m - 190) <= 9.55).all()


def test_one_cooldown_serves_both_sides():
    for wait_ticks, volleys in ((77, 1), (78, 2)):  # a release comes two ticks after the wait
        scene = at_anchor().fire(0, Side.PORT).run(wait_ticks).fire(0, Side.STARBOARD)
        assert scene.run(seconds=2).player.tally.volleys == volleys


def test_holding_raises_the_arc_during_the_cooldown():
    scene = at_anchor().fire(0, Side.STARBOARD).order(0, guns=Side.PORT).run(seconds=0.5)
    assert (scene.see()["own.port_arc"], scene.see()["own.reload_s"]) == pytest.approx((0.5, 3.45))
    scene.run(seconds=3.45).order(0, guns=Side.NONE)
    assert splashes_m(scene).imag.max() == pytest.approx(194, abs=0.05)


def test_switching_sides_fires_the_side_that_was_held():
    scene = at_anchor().order(0, guns=Side.PORT).run(seconds=0.5).order(0, guns=Side.STARBOARD)
    assert splashes_m(scene).imag == pytest.approx([129] * 6, abs=0.05)


@pytest.mark.parametrize(
    ("offset_m", "heading", "durability"),
    [
        (125j, 1, 76),
        (125j, -1, 76),
        (125j, 1j, 92),
        (12 + 125j, 1, 88),
        (20 + 125j, 1, 100),
        (60j, 1, 100),
        (140j, 1, 100),
    ],
)
def test_only_balls_that_meet_the_hull_cost_durability(offset_m, heading, durability):
    scene = at_anchor()
    enemy = scene.place(1, CENTRE + offset_m, heading)
    scene.fire(0, Side.PORT, 0.5).run(seconds=3)
    assert (enemy.durability, scene.player.tally.damage_dealt) == (durability, 100 - durability)


def test_land_stops_balls_that_do_not_clear_it():
    for layer_m, durability in ((3.0, 100), (0.5, 76)):  # ten cubes, under an arc about 10 m high
        scene = at_anchor({"world": {"layer_m": layer_m}}, land=[(600, 730, 700, 740)])
        enemy = scene.place(1, CENTRE + 194j)
        scene.fire(0, Side.PORT, 1).run(seconds=4)
        assert enemy.durability == durability
        assert len(scene.events(EventKind.LAND_HIT)) == (6 if durability == 100 else 0)


@pytest.mark.parametrize("distance_m", range(30, 46, 3))
def test_the_fastest_ball_cannot_tunnel_through_the_thinnest_hull(distance_m):
    scene = at_anchor({"guns": {"muzzle_mps": 300.0}, "sailing": {"hull_beam_m": 2.0}})
    enemy = scene.place(1, CENTRE + distance_m * 1j)
    scene.fire(0, Side.PORT).run(seconds=1)
    assert enemy.durability == 76


def test_the_swept_ball_agrees_with_dense_sampling():
    generator, shares = np.random.default_rng(0), np.linspace(0, 1, 2001)
    world = SimpleNamespace(rules=SimpleNamespace(sailing=SimpleNamespace(**FIGURES["sailing"])))
    hits = 0
    for _ in range(600):
        start_m, step_m, ship_step_m = generator.uniform(-1, 1, (3, 2)) @ [1, 1j] * [16, 15, 3]
        height_m, rise_m, angle_rad = generator.uniform((0, -3, 0), (7, 3, 7))
        ship = SimpleNamespace(position_m=ship_step_m, step_m=ship_step_m, heading=cmath.rect(1, angle_rad))
        path_m, heights_m = (start_m + shares * (step_m - ship_step_m)) / ship.heading, height_m + shares * rise_m
        inside = (abs(path_m.real) <= 12) & (abs(path_m.imag) <= 4) & (heights_m >= 0) & (heights_m <= 5)
        share = meets_hull(world, ship, SimpleNamespace(position_m=start_m, height_m=height_m), step_m, rise_m)
        assert share == pytest.approx(shares[inside.argmax()] if inside.any() else MISS, abs=6e-4)
        hits += inside.any()
    assert 100 < hits < 500


def test_there_is_no_friendly_damage():
    scene = at_anchor(enemies=2)
    scene.place(1, CENTRE - 65j)
    friend = scene.place(2, CENTRE - 30j)
    scene.fire(1, Side.PORT).run(seconds=2)
    assert (friend.durability, scene.player.durability) == (100, 76)


@pytest.mark.parametrize("player_north", [True, False])
def test_two_fatal_broadsides_in_one_tick_are_a_draw(player_north):
    scene = at_anchor()
    scene.place(0, CENTRE, 1 if player_north else -1, durability=10)
    scene.place(1, CENTRE + (65j if player_north else -65j), -1 if player_north else 1, durability=10)
    scene.order(1, guns=Side.PORT).order(0, guns=Side.PORT).run()
    scene.order(1, guns=Side.NONE).order(0, guns=Side.NONE).run(seconds=2)
    assert scene.outcome == Outcome.DRAW


def test_a_sunk_enemy_leaves_a_crate_that_is_collected_once_by_sailing_over_it():
    scene = at_anchor(enemies=2)
    player, _ = scene.player, scene.place(1, CENTRE + 65j, durability=10)
    scene.fire(0, Side.PORT).run(seconds=2)
    assert (player.tally.sinkings, player.tally.damage_dealt, player.gold) == (1, 10, 0)
    assert scene.see()["crates.0.distance_m"] == pytest.approx(65) and not scene.see()["ships.0.known"]
    scene.place(2, CENTRE + 65j)
    assert scene.run(5).world.floating, "enemies leave crates alone"
    scene.place(2, 100 + 1200j), scene.place(0, CENTRE, 1j)
    assert scene.get_under_way(0).run(seconds=4.9).player.gold == 0
    assert 50 <= scene.run(seconds=5).player.gold <= 52
    assert player.tally.crates == 1 and not scene.see()["crates.0.known"]


def test_crates_hold_every_amount_from_the_least_to_the_most():
    scene = at_anchor(enemies=31)
    for index in range(1, 32):
        scene.sink(index)
    assert set(scene.run().world.crates["gold"][1:]) == {50, 51, 52}


def test_a_full_pool_of_balls_fires_no_more():
    quick = {"ships": {"enemy": {"reload_s": 0.2}}, "guns": {"balls": 7, "min_range_m": 190.0}}
    scene = at_anchor(quick, enemies=10)
    for tick in range(40):
        for index in range(1, 11):
            scene.order(index, guns=tick % 2)
        scene.run()
    assert scene.world.ball_count == MAX_BALLS
    assert not scene.world.crates["gold"].any() and not scene.world.crates["position_m"].any()
