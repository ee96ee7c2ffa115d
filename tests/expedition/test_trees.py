"""The expedition's leaves and places, and that a tree knows only what its seat senses."""

import pytest

from expedition_scenes import ABEAM, ARMED, KEYS, Trial
from navalrogue.ai import shipped_trees
from navalrogue.expedition_state import SiteKind
from navalrogue.state import DECISION_TICKS, Side
from scenes import CENTRE
from tree_files import status_of, write_tree


def test_leaves_load_use_and_do_business_by_name(tmp_path):
    leaves = '<OnExpedition/><Load shot="fire"/><Use ability="brace"/><DoBusiness order="hardy_crew"/>'
    body = f"<Sequence>{leaves}</Sequence>"
    rich = {"business": {"refits": True, "refit_gold": 10}, "run": {"start_gold": 10}}
    scene = Trial(ARMED, rich, captain=write_tree(tmp_path, body), ports=[CENTRE]).run()
    assert [scene.see()[f"kit.{name}"] for name in ("loaded.fire", "speed_change", "refits.hardy_crew")] == [
        1,
        -1,
        1,
    ]
    assert status_of(scene.run(DECISION_TICKS), "Use") == "failure"


@pytest.mark.parametrize("leaf", ["OnExpedition", "ChooseShot", "UseAbilities", "FollowNerve", 'Load shot="round"'])
def test_the_leaves_fail_with_every_system_off(leaf, tmp_path):
    scene = Trial(captain=write_tree(tmp_path, f"<{leaf}/>")).alongside().run(DECISION_TICKS)
    assert status_of(scene, leaf.split()[0]) == "failure"


@pytest.mark.parametrize(
    ("resists", "foe_m", "loaded"),
    [
        ({}, ABEAM, "round"),  # 1, against 0.8 for grape, 0.4 for chain and 0.8 * 2 / 3 for fire
        ({"crew": -0.5}, ABEAM, "grape"),
        ({"crew": -0.5}, CENTRE + 100j, "round"),  # grape carries 95 m
        ({"iron": 0.5, "crew": 0.5}, ABEAM, "fire"),
        ({"rigging": -2}, ABEAM, "chain"),
    ],
)
def test_choose_shot_weighs_resistance_effects_and_reach(resists, foe_m, loaded, tmp_path):
    tree = write_tree(tmp_path, '<ChooseShot thrift="0.2" hindrance="0"/>')
    scene = Trial(ARMED, {"classes": {"frigate": {"resists": resists}}}, captain=tree)
    scene.place(1, foe_m)
    assert scene.run(8).see()[f"kit.loaded.{loaded}"]


def test_use_abilities_parries_a_volley_and_mends_once_the_foe_has_gone(tmp_path):
    tree = write_tree(tmp_path, '<Sequence><SetAnchor down="true"/><UseAbilities/></Sequence>')
    scene = Trial(ARMED, {"roster": {"withheld_abilities": ["all_round_volley", "mortar"]}}, captain=tree)
    scene.alongside().player.durability = 50
    scene.run(seconds=1).fire(1, Side.STARBOARD).run(seconds=3)
    assert (scene.kits[0].deeds.balls_evaded, scene.player.durability) == (6, 50)
    scene.place(1, 100 + 1230j)
    assert scene.run(seconds=12).player.durability == pytest.approx(70)


@pytest.mark.parametrize("place", ["wreck", "guide", "whirlpool", "beacon", "eye"])
def test_a_place_is_where_the_observation_says(place, tmp_path):
    tree = write_tree(tmp_path, f'<SetBlackboard output_key="there" value="{place}"/>')
    scene = Trial(KEYS, {"storm": {"on": True}}, scenario="Voyage", enemies=0, captain=tree)
    scene.expedition.lagoon_m = 100 + 100j
    kinds = (SiteKind.WHIRLPOOL, SiteKind.WHIRLPOOL, SiteKind.WRECK, SiteKind.GUIDE)
    scene.put_sites(*((kind, CENTRE + 100j + 50 * rank) for rank, kind in enumerate(kinds))).run(seconds=2)
    feature = {"beacon": "keys.next", "eye": "storm.eye"}.get(place, f"sites.{place}")
    distance_m = abs(scene.batch.blackboard(0, 0)["there"] - scene.player.position_m)
    assert distance_m == pytest.approx(scene.see()[f"{feature}.distance_m"], abs=0.01) and distance_m > 0


@pytest.mark.parametrize("sight_m", [0, 130])
def test_a_tree_steers_round_a_mine_only_if_it_has_sighted_it(sight_m, tmp_path):
    tree = write_tree(tmp_path, '<SteerTo point="1000;640"/>')
    scene = Trial({"sites": {"mines": 1, "mine_sight_m": sight_m}}, captain=tree)
    assert scene.put_sites((SiteKind.MINE, CENTRE + 150)).run(seconds=30).kits[0].deeds.mines == (not sight_m)


def orders(tree, change):
    """The player's, through a fight with ship 1, while ship 2 lies near but in fog."""
    weather = {"weather": {"fogs": 1, "fog_m": 30, "fog_sight": 0.1}, "sites": {"mine_sight_m": 0}}
    scene = Trial(ARMED, weather, enemies=2, captain=tree)
    scene.expedition.fogs_m[0] = scene.place(2, CENTRE - 200j).position_m
    scene.place(1, CENTRE + 60 + 120j)
    change(scene)
    return [scene.run(DECISION_TICKS).player.mind.orders.tolist() for _ in range(40)]


def change_the_unseen(scene):
    scene.place(2, CENTRE + 20 - 190j, durability=1)
    scene.put_sites((SiteKind.WRECK, 100 + 100j), (SiteKind.MINE, CENTRE + 110))
    foe = scene.kits[1]
    foe.energy, foe.stock, foe.spent, foe.abilities = 0, 0, 1, 0


def change_the_seen(scene):
    scene.world.rules.expedition.classes[0].resists[1] = -3


@pytest.mark.parametrize("tree", shipped_trees())
def test_decisions_follow_what_is_sensed_and_nothing_else(tree):
    plain = orders(tree, lambda scene: None)
    assert orders(tree, change_the_unseen) == plain != orders(tree, change_the_seen)
