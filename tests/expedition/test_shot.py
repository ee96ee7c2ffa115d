"""Kinds of shot, their stock and their effects."""

import pytest

from expedition_scenes import ABEAM, ARMED, Trial
from navalrogue.state import EventKind, Side
from scenes import CENTRE

QUICK = {"ships": {"player": {"reload_s": 0.5}}}


def test_limited_shot_runs_out_and_the_guns_go_back_to_round():
    scene = Trial(ARMED, QUICK).alongside().act(shot="chain")
    assert [scene.see()[f"kit.{name}"] for name in ("loaded.chain", "loaded.round", "stock.chain")] == [1, 0, 2]
    assert (scene.broadside().lost(1), scene.see()["kit.stock.chain"]) == (12, 1)
    assert (scene.broadside().lost(1), scene.see()["kit.stock_left"]) == (24, 6 / 8)
    assert scene.allowed("shot") == ["round", "grape", "fire"] and scene.see()["kit.loaded.round"]
    assert scene.act(shot="chain").broadside().lost(1) == 48
    assert scene.kits[0].deeds.special_hits == 12


def test_withheld_shot_is_kept_from_the_players_side_alone_and_without_any_the_guns_are_silent():
    scene = Trial(ARMED, QUICK, {"roster": {"withheld_shots": ["round", "grape", "fire"]}}).alongside()
    assert scene.allowed("shot") == ["chain"] and scene.seen_by(1)["kit.loaded.round"]
    assert scene.broadside().broadside().broadside().lost(1) == 24
    assert (scene.player.tally.volleys, scene.allowed("shot")) == (2, [])


def test_shot_of_half_the_reach_falls_half_as_far():
    scene = Trial(ARMED).stop(0).act(shot="grape").fire(0, Side.PORT, hold_s=1).run(seconds=3)
    assert scene.see()["kit.reach_m"] == pytest.approx(95)
    assert [splash.position_m.imag - 640 for splash in scene.events(EventKind.SPLASH)] == pytest.approx(
        [4 + 95] * 6, abs=0.5
    )


def test_chain_tears_the_sails_for_a_time():
    scene = Trial(ARMED).alongside().act(shot="chain").broadside().get_under_way(1).order(1, rudder=Side.PORT)
    foe, seen = scene.ships[1], scene.run(seconds=4).see()
    assert (foe.speed_mps, foe.turning_radps) == pytest.approx((4.5, 0.75 * 0.45))
    assert (seen["foes.0.speed_change"], seen["foes.0.turn_change"]) == (-0.5, -0.25)
    assert scene.seen_by(1)["kit.speed_change"] == -0.5
    assert scene.run(seconds=1.2).see()["foes.0.speed_change"] == 0 and foe.speed_mps == 9
    assert len(scene.events(EventKind.EFFECT)) == scene.kits[0].deeds.effects_caused == 1, "six hits, one effect"


def test_grape_slows_the_reloading():
    scene = Trial(ARMED).alongside().act(shot="grape").fire(0, Side.PORT, hold_s=0.6).run(seconds=2)
    assert scene.see()["foes.0.reload_change"] == 1
    assert scene.fire(1, Side.PORT).ships[1].loaded_tick - (scene.world.tick - 1) == 8 * 20


def test_fire_burns_on_and_what_it_sinks_counts_for_the_gunner():
    scene = Trial(ARMED, enemies=2).alongside().act(shot="fire").broadside()
    assert scene.see()["foes.0.burning"] == 0.5
    assert scene.run(seconds=6).lost(1) == pytest.approx(0.5 * 4 * 4, abs=0.41)  # within a decision's worth
    assert scene.player.tally.damage_dealt == pytest.approx(scene.lost(1))
    scene.ships[1].durability = 5
    assert scene.broadside().run(seconds=4).player.tally.sinkings == 1


def test_the_rain_of_a_squall_puts_a_fire_out():
    scene = Trial(ARMED, {"weather": {"squalls": 1, "squall_m": 20}}).alongside()
    scene.expedition.squalls_m[0] = ABEAM
    assert scene.act(shot="fire").broadside().run(seconds=5).lost(1) < 1
    assert len(scene.events(EventKind.EFFECT))


@pytest.mark.parametrize(
    ("condition", "heading", "bonus_balls"),
    [
        ({}, 1, 6),
        ({"within_m": 66}, 1, 6),
        ({"within_m": 64}, 1, 0),
        ({"below_hull": 0.9}, 1, 3),  # the first three leave 88
        ({"needs": ["torn_sails"]}, 1, 0),
        ({"chance": 0}, 1, 0),
        ({"raking": True}, 1, 0),
        ({"raking": True}, 1j, 2),  # only two balls meet a hull that is end on
    ],
)
def test_a_conditional_effect_adds_damage_where_it_is_met(condition, heading, bonus_balls):
    content = {"effects": {"extra": {"bonus": 0.5} | condition}, "shots": {"round": {"effects": ["extra"]}}}
    scene = Trial(ARMED, content).alongside(heading).broadside()
    assert scene.lost(1) == pytest.approx(4 * (6 if heading == 1 else 2) + 2 * bonus_balls)


def test_one_shot_can_set_up_another():
    content = {
        "effects": {"extra": {"bonus": 1, "needs": ["torn_sails"]}},
        "shots": {"round": {"effects": ["extra"]}},
    }
    scene = Trial(ARMED, QUICK, content).alongside().act(shot="chain").broadside().act(shot="round").broadside()
    assert scene.lost(1) == 12 + 48


def test_a_class_that_is_proof_against_a_shot_is_spared_its_lasting_effect():
    scene = Trial(ARMED, {"classes": {"frigate": {"resists": {"rigging": 1}}}}).alongside()
    assert scene.act(shot="chain").broadside().player.tally.balls_hit == 6
    assert not scene.kits[1].effects


def test_a_ball_keeps_its_kind_when_the_guns_are_loaded_with_another():
    scene = Trial(ARMED).alongside().act(shot="chain").fire(0, Side.PORT).act(shot="round").run(seconds=1)
    assert scene.lost(1) == 12 and scene.player.position_m == CENTRE
