"""Mines, whirlpools, wrecks, pilots, and the surprises in crates."""

import pytest

from expedition_scenes import ARMED, Trial
from navalrogue.expedition_state import SiteKind
from navalrogue.state import EventKind
from scenes import CENTRE

SITES = {
    "sites": {"mines": 1, "mine_m": 16, "mine_damage": 15, "mine_sight_m": 100}
    | {"whirlpool_m": 22, "hail_m": 40, "wreck_gold": 70}
}


def test_a_mine_is_sighted_late_and_goes_off_once():
    scene = Trial(SITES).put_sites((SiteKind.MINE, CENTRE + 115))
    assert not scene.run(seconds=1).see()["sites.mines.0.known"]
    assert scene.run(seconds=1).see()["sites.mines.0.distance_m"] == pytest.approx(97)
    assert scene.run(seconds=8.8).lost(0) == 0
    assert scene.run(seconds=0.4).lost(0) == scene.run(seconds=4).lost(0) == 15
    assert not scene.see()["sites.mines.0.known"]


def test_enemies_know_every_mine_and_are_harmed_by_them_too():
    scene = Trial(SITES).put_sites(*((SiteKind.MINE, east_m + 1230j) for east_m in (900, 150, 400))).run(seconds=1)
    seen = scene.seen_by(1)
    assert (seen["sites.mines.0.distance_m"], seen["sites.mines.1.distance_m"]) == pytest.approx((50, 300))
    assert scene.get_under_way(1).run(seconds=5).lost(1) == 15


def test_a_whirlpool_carries_a_ship_to_its_twin_and_not_straight_back():
    twin_m = 200 + 200j
    scene = Trial(SITES).put_sites((SiteKind.WHIRLPOOL, CENTRE + 39), (SiteKind.WHIRLPOOL, twin_m))
    seen = scene.run(seconds=1).see()
    assert (seen["sites.whirlpool.distance_m"], seen["sites.twin.known"]) == pytest.approx((30, 0))
    assert scene.run(seconds=1).player.position_m == twin_m
    assert scene.run(seconds=5).player.position_m == pytest.approx(twin_m + 45)
    assert scene.see()["sites.twin.known"] and scene.kits[0].deeds.whirlpools == 1


def test_a_whirlpool_waits_while_a_ship_lies_at_its_twin():
    scene = Trial(SITES).put_sites((SiteKind.WHIRLPOOL, CENTRE), (SiteKind.WHIRLPOOL, 130 + 1230j)).stop(0)
    assert scene.run(seconds=3).player.position_m == CENTRE


def test_a_wreck_gives_gold_and_shot_to_the_players_side_alone():
    scene = Trial(SITES, ARMED).put_sites((SiteKind.WRECK, CENTRE + 66), (SiteKind.WRECK, 100 + 1230j))
    scene.kits[0].stock = 0
    assert scene.run(seconds=2).see()["sites.wreck.distance_m"] == pytest.approx(48)
    seen = scene.run(seconds=2).see()
    assert (seen["purse.gold"], seen["kit.stock_left"], seen["sites.wreck.known"]) == pytest.approx((70, 1, 0))
    assert scene.expedition.sites_left == 0b10


@pytest.mark.parametrize(("wreck_m", "marked"), [(140 + 640j, "sites.wreck"), (100 + 100j, "ports.0")])
def test_a_pilot_marks_the_nearest_thing_that_is_not_known(wreck_m, marked):
    scene = Trial(SITES, ports=[1200 + 1200j, 640 + 40j])
    scene.put_sites((SiteKind.GUIDE, CENTRE + 55), (SiteKind.WRECK, wreck_m))
    assert scene.run(seconds=1).see()["sites.guide.distance_m"] == pytest.approx(46)
    seen = scene.run(seconds=1).see()
    assert [name for name in ("sites.wreck", "ports.0", "sites.guide") if seen[f"{name}.known"]] == [marked]
    (event,) = scene.events(EventKind.GUIDE)
    assert seen[f"{marked}.distance_m"] == pytest.approx(abs(event.position_m - scene.player.position_m))


def open_crate(*changes):
    scene = Trial(*changes, enemies=2).stop(0)
    scene.place(1, CENTRE + 300)
    scene.sink(1).run(4).place(0, CENTRE + 300)
    return scene.run()


def test_a_crate_may_hold_a_power_up():
    effects = {"effects": {"tonic": {"duration_s": 3, "speed": 0.25, "damage_per_s": -0.5}}}
    scene = open_crate(effects, {"surprises": {"power_up": 1, "power_ups": ["tonic"]}})
    scene.player.durability = 50
    assert scene.get_under_way(0).run().player.speed_mps == 11.25 and scene.see()["kit.burning"] == -0.5
    assert scene.run(seconds=4).player.durability == pytest.approx(50 + 0.5 * 4 * 3, abs=0.41)
    assert scene.player.speed_mps == 9


def test_a_crate_may_be_bait_for_an_ambush():
    scene = open_crate({"surprises": {"ambush": 1, "ambushers": 2, "ambush_m": 220}}).run(15)
    seen = scene.see()
    assert [seen[f"ships.{rank}.distance_m"] for rank in range(3)] == pytest.approx([220, 220, 0])
    assert (seen["foes.0.nerve"], len(scene.events(EventKind.AMBUSH))) == (1, 2)
