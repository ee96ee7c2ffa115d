"""Restocking, refits and contracts."""

import pytest

from expedition_scenes import ARMED, Trial
from navalrogue.settings.stock import CONTRACTS
from navalrogue.state import EventKind, Side
from scenes import CENTRE

PORTS = [CENTRE, CENTRE - 500]
REFITS = {"refits": True, "refit_gold": 100, "quick_loaders": 0.25, "deep_magazine": 0.5, "hardy_crew": 2}


def test_restocking_costs_what_is_missing_and_needs_a_port_and_the_gold():
    scene = Trial(ARMED, ports=PORTS).stop(0)
    scene.kits[0].stock[1:3], scene.player.gold = (0, 3), 10
    assert scene.act(business="restock").allowed("business") == [] and not scene.see()["kit.can_restock"]
    scene.place(0, CENTRE + 71, gold=12)
    assert scene.act(business="restock").allowed("business") == [] and scene.see()["kit.can_restock"]
    scene.place(0, CENTRE + 69)
    assert scene.run().allowed("business") == ["restock"]
    assert scene.act(business="restock").player.gold == 12 - 2 * 3 - 5
    assert (scene.see()["kit.stock_left"], scene.allowed("business")) == (1, [])


def test_each_refit_is_bought_once_and_does_what_it_says():
    scene = Trial(ARMED, {"business": REFITS, "run": {"start_gold": 500}}, ports=PORTS).stop(0).run()
    assert scene.allowed("business") == ["quick_loaders", "deep_magazine", "hardy_crew"]
    scene.act(business="quick_loaders").act(business="quick_loaders").act(business="hardy_crew")
    assert (scene.player.gold, scene.allowed("business")) == (300, ["deep_magazine"])
    assert (scene.see()["kit.refits.hardy_crew"], scene.see()["kit.refits.deep_magazine"]) == (1, 0)
    assert scene.act(ability="oar_burst").run(39).kits[0].energy == pytest.approx(80 + 2 * 3)
    assert scene.fire(0, Side.PORT).player.loaded_tick - (scene.world.tick - 1) == 3 * 20
    assert scene.act(business="deep_magazine").act(business="restock").kits[0].stock[1:4].tolist() == [3, 6, 3]


def signed(errand):
    terms = {"gold": 50, "gold_per_km": 100, "time_s": 10}
    contracts = {name: terms | {"weight": float(name == errand)} for name in CONTRACTS}
    scene = Trial({"business": {"contracts": True}, "contracts": contracts}, enemies=2, ports=PORTS).stop(0)
    assert scene.run(seconds=1).allowed("business") == ["contract"]
    offer = scene.see()["contract.offer_gold"], scene.see()["contract.offer.distance_m"]
    seen = scene.act(business="contract").see()
    assert (seen["contract.gold"], seen["contract.goal.distance_m"]) == offer
    assert offer[0] == pytest.approx(50 + offer[1] / 10, abs=1) and seen[f"contract.errand.{errand}"]
    assert scene.run(seconds=1).allowed("business") == [], "one at a time"
    return scene, scene.kits[0].charter, round(offer[0])


@pytest.mark.parametrize(("errand", "reach_m"), [("delivery", 70), ("salvage", 40)])
def test_a_contract_pays_at_its_goal(errand, reach_m):
    scene, charter, gold = signed(errand)
    assert errand != "delivery" or (charter.goal_m, gold) == (PORTS[1], 100)
    inward = (CENTRE - charter.goal_m) / abs(CENTRE - charter.goal_m)
    scene.place(0, charter.goal_m + (reach_m + 1) * inward)
    assert scene.run(seconds=1).player.gold == 0
    scene.place(0, charter.goal_m + (reach_m - 1) * inward)
    assert scene.run(seconds=3).player.gold == gold and not scene.see()["contract.goal.known"]


@pytest.mark.parametrize("by_player", [True, False])
def test_a_bounty_follows_its_ship_and_pays_only_for_a_hand_in_the_sinking(by_player):
    scene, charter, gold = signed("bounty")
    scene.place(charter.mark, CENTRE + 65j, durability=20)
    assert scene.run(seconds=1).see()["contract.goal.distance_m"] == pytest.approx(65)
    (scene.broadside() if by_player else scene.sink(charter.mark)).run(seconds=2)
    assert (scene.player.gold, charter.gold) == (gold * by_player, 0)


def test_a_contract_lapses():
    scene, *_ = signed("delivery")
    assert scene.run(seconds=4).see()["contract.left_s"] == pytest.approx(5, abs=0.1)
    scene.run(seconds=6).place(0, PORTS[1])
    assert scene.run(seconds=2).player.gold == 0
    assert [event.amount for event in scene.events(EventKind.CONTRACT_ENDED)] == [0]
