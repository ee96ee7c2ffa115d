"""Repair, prices and what each upgrade does."""

import cmath

import pytest

from navalrogue.actions import BRANCHES
from navalrogue.state import EventKind, Sails, Side
from scenes import CENTRE, Scene

PRICES = {
    "reinforced_hull": (100, 300),
    "steering_speed": (80, 240),
    "sail_pulley_oil": (60, 180),
    "smooth_cannons": (120, 360),
    "aerodynamics": (90, 270),
}


def in_port(gold, gold_per_point=1.0):
    config = {
        "run": {"start_gold": gold},
        "ports": {"zone_m": 70.0, "repair_gold_per_point": gold_per_point},
        "ships": {"player": {"durability": 100.0, "base_speed_mps": 8.0, "turn_radps": 0.4}},
        "sailing": {"sail_change_s": 2.0},
        "guns": {"max_range_m": 200.0, "range_spread": 0.0, "aim_spread_rad": 0.0},
        "upgrades": {key: {"gain": 0.25} for key in PRICES},
    }
    return Scene(ports=[100 + 100j, CENTRE], config=config).stop(0)


def buy(scene, trade):
    return scene.order(0, trade=BRANCHES["trade"].index(trade)).run().player


@pytest.mark.parametrize("key", PRICES)
@pytest.mark.parametrize("tier", ["standard", "permanent"])
def test_an_upgrade_costs_its_price_and_is_bought_once(tier, key):
    price, ware = PRICES[key][tier == "permanent"], f"{tier}_{key}"
    scene = in_port(price - 1)
    assert (buy(scene, ware).gold, scene.player.wares) == (price - 1, 0)
    scene.player.gold = price
    assert buy(scene, ware).gold == 0
    assert [name for name, value in scene.see().items() if ".owned." in name and value] == [f"purse.owned.{ware}"]
    scene.player.gold = 1000
    assert buy(scene, ware).gold == 1000


@pytest.mark.parametrize(("distance_m", "bought"), [(69.9, True), (70.1, False)])
def test_trading_needs_the_ship_inside_the_zone(distance_m, bought):
    scene = in_port(500)
    scene.place(0, CENTRE + distance_m * (0.6 + 0.8j), durability=50)
    assert (buy(scene, "repair").durability == 100) == bool(buy(scene, "standard_aerodynamics").wares) == bought
    assert scene.see()["purse.in_port"] == bought


@pytest.mark.parametrize(
    ("gold_per_point", "damage", "price"), [(1.0, 36, 36), (2.0, 36, 72), (0.5, 5, 3), (1.1, 10, 11), (0.0, 9, 0)]
)
def test_repair_restores_everything_for_a_price_in_proportion_and_can_be_repeated(gold_per_point, damage, price):
    scene = in_port(200, gold_per_point)
    for repairs in (1, 2):
        scene.player.durability -= damage
        assert (buy(scene, "repair").durability, scene.player.gold) == (100, 200 - repairs * price)
    assert (buy(scene, "repair").gold, scene.player.tally.repairs) == (200 - 2 * price, 2)


def test_a_repair_that_cannot_be_paid_for_does_nothing():
    scene = in_port(35)
    scene.player.durability = 64
    assert (buy(scene, "repair").durability, scene.player.gold) == (64, 35)


def measure(scene):
    """What the ship can do, in the order of PRICES."""
    player = scene.player
    scene.fire(0, Side.PORT, 10).run(seconds=5)
    range_m = scene.events(EventKind.SPLASH)[0].position_m.imag - 640 - scene.settings.sailing.hull_beam_m / 2
    turn_rad = cmath.phase(scene.order(0, rudder=Side.PORT).run(seconds=1).player.heading)
    scene.get_under_way(0).order(0, sails=Sails.LOWER).run(seconds=1)
    return [player.durability, turn_rad, player.sail, range_m, player.speed_mps]


@pytest.mark.parametrize("key", PRICES)
@pytest.mark.parametrize(
    ("tiers", "factor"), [(["standard"], 1.25), (["permanent"], 1.25), (["standard", "permanent"], 1.5)]
)
def test_an_upgrade_improves_only_what_it_names_at_once_and_tiers_stack(key, tiers, factor):
    scene = in_port(1000)
    for tier in tiers:
        buy(scene, f"{tier}_{key}")
    expected = [
        base * (factor if name == key else 1) for name, base in zip(PRICES, (100, 0.4, 0.5, 200, 8), strict=True)
    ]
    assert measure(scene) == pytest.approx(expected, rel=1e-3)


def test_smooth_cannons_make_balls_faster():
    plain, smooth = in_port(0), in_port(120)
    buy(smooth, "standard_smooth_cannons")
    speeds = [abs(scene.fire(0, Side.PORT).balls[0].velocity_mps) for scene in (plain, smooth)]
    assert speeds[1] / speeds[0] == pytest.approx(1.25**0.5, rel=0.01)


def test_a_stronger_hull_leaves_the_damage_as_it_was():
    scene = in_port(100)
    scene.player.durability = 60
    assert (buy(scene, "standard_reinforced_hull").durability, scene.player.max_durability) == (85, 125)


def test_repair_costs_more_with_a_foe_in_sight():
    config = {"run": {"start_gold": 100}, "ports": {"repair_gold_per_point": 0.5, "blockade_factor": 3}}
    scene = Scene(ports=[CENTRE], config=config).stop(0)
    scene.place(1, CENTRE + 300j)
    scene.run().player.durability -= 20
    assert buy(scene, "repair").gold == 70
    scene.place(1, CENTRE + 500j)
    scene.run().player.durability -= 20
    assert buy(scene, "repair").gold == 60
