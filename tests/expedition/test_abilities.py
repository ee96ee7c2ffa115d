"""Abilities, with their energy, charges and cooldowns."""

import numpy as np
import pytest

from expedition_scenes import ABEAM, ARMED, Trial
from navalrogue.actions import ALL_BRANCHES
from navalrogue.state import EventKind, Side
from scenes import CENTRE

MORTAR, ALL_ROUND = (ALL_BRANCHES["ability"].index(name) for name in ("mortar", "all_round_volley"))


def test_an_oar_burst_adds_speed_for_its_duration():
    scene = Trial(ARMED).act(ability="oar_burst").run(19)
    seen = scene.see()
    assert (seen["kit.speed_change"], seen["kit.evading"], seen["kit.acting_s"]) == pytest.approx((0.5, 1, 1))
    assert scene.allowed("ability") == [], "one at a time"
    assert scene.run(seconds=2).player.position_m == pytest.approx(CENTRE + 2 * 13.5 + 9)


def test_shot_misses_during_an_oar_burst_and_not_after():
    scene = Trial(ARMED).alongside().act(ability="oar_burst").broadside(1).run(seconds=4)
    assert (scene.lost(0), scene.kits[0].deeds.balls_evaded, len(scene.events(EventKind.SPLASH))) == (0, 6, 6)
    assert scene.broadside(1).lost(0) == 12


def test_charges_come_back_one_at_a_time():
    scene = Trial(ARMED).act(ability="oar_burst").run(39).act(ability="oar_burst").run(39)
    assert "oar_burst" not in scene.allowed("ability")
    assert scene.act(ability="oar_burst").kits[0].deeds.abilities_used == 2
    charges = [scene.run(ticks).see()["kit.charges.oar_burst"] for ticks in (115, 4, 196, 4)]  # 9.8, 10, 19.8, 20 s
    assert charges == pytest.approx([0, 1, 1, 2])


def test_energy_is_spent_and_regained_and_its_lack_masks_an_ability():
    scene = Trial(ARMED).stop(0).act(ability="oar_burst").run(39).act(ability="oar_burst").run(39)
    scene.player.durability = 50
    assert scene.see()["kit.energy"] == pytest.approx((100 - 40 + 4) / 100)
    assert "field_repair" not in scene.run(seconds=5.8).allowed("ability")
    assert scene.see()["kit.charges.field_repair"] == 0
    assert "field_repair" in scene.run(seconds=0.4).allowed("ability")


def test_enemies_have_a_share_of_the_energy():
    scene = Trial(ARMED, {"roster": {"enemy_energy": 0.5}}).order(1, ability=1).run(seconds=4)
    assert scene.kits[1].energy == pytest.approx(50 - 20 + 2)
    assert scene.seen_by(1)["kit.energy"] == pytest.approx(32 / 50)


def test_a_brace_stops_the_ship_and_absorbs_so_much():
    scene = Trial(ARMED).alongside().get_under_way(0).act(ability="brace")
    assert scene.see()["kit.shield"] == pytest.approx(10)
    assert (scene.broadside(1).lost(0), scene.kits[0].deeds.damage_absorbed) == (2, 10)
    assert scene.player.position_m == CENTRE and scene.run(seconds=1.2).player.speed_mps == 9


def test_a_brace_recovers_only_out_of_combat():
    scene = Trial(ARMED).alongside().act(ability="brace").run(seconds=8)
    assert "brace" not in scene.allowed("ability")
    scene.place(1, 100 + 1230j)
    assert "brace" not in scene.run(seconds=4.5).allowed("ability")
    assert "brace" in scene.run(seconds=1).allowed("ability")


def test_a_field_repair_takes_time_and_the_gun_crews():
    scene = Trial(ARMED).stop(0)
    assert "field_repair" not in scene.run(4).allowed("ability"), "there is nothing to mend"
    scene.player.durability = 50
    assert scene.act(ability="field_repair").run(99).player.durability == pytest.approx(60)
    assert not scene.fire(0, Side.PORT).world.ball_count
    assert scene.run(seconds=8).player.durability == pytest.approx(70)
    assert scene.fire(0, Side.PORT).world.ball_count == 6


def test_a_hit_ends_a_field_repair():
    scene = Trial(ARMED).alongside()
    scene.player.durability = 50
    scene.act(ability="field_repair").run(23).broadside(1).run(seconds=10)
    assert scene.player.durability == pytest.approx(50 + 2 * 2 - 12, abs=0.41)


def test_an_all_round_volley_fires_eight_ways_at_the_nearest_foes_range():
    scene = Trial(ARMED, enemies=3).stop(0)
    for index, offset_m in ((1, 100), (2, -100j), (3, 100 * np.exp(0.875j * np.pi))):
        scene.place(index, CENTRE + offset_m, heading=offset_m * 1j if index > 1 else 1)
    scene.run(4).act(ability="all_round_volley")
    ways = np.round(np.angle(scene.balls["velocity_mps"], deg=True)) % 360
    assert sorted(ways) == [way for way in range(0, 360, 45) for _ in range(2)]
    scene.run(seconds=3)
    assert [scene.lost(index) for index in (1, 2, 3)] == [8, 8, 0], "the last lies between two ways"
    assert scene.player.loaded_tick == 0


def test_a_ship_senses_those_balls_of_an_all_round_volley_that_are_coming_its_way():
    scene = Trial(ARMED).alongside().order(1, ability=ALL_ROUND).run(4)
    seen = scene.see()
    assert seen["shot.balls"] == pytest.approx(2)
    assert (seen["shot.splash_ahead_m"], seen["shot.splash_port_m"]) == pytest.approx((0, -4), abs=0.5)


def test_a_shell_harms_every_foe_in_its_blast_where_the_nearest_was_heading():
    scene = Trial(ARMED, enemies=3).stop(0)
    for index, offset_m in ((1, 250j), (2, 18 + 278j), (3, 50 + 250j)):
        scene.place(index, CENTRE + offset_m, heading=1)
    scene.get_under_way(1).run(4).act(ability="mortar").stop(1)
    assert scene.expedition.shells[0].target_m == pytest.approx(CENTRE + 1.8 + 18 + 250j)
    assert scene.run(38).lost(1) == 0
    assert [scene.run().lost(index) for index in (1, 2, 3)] == [12, 12, 0]


@pytest.mark.parametrize(("distance_m", "allowed"), [(284, True), (286, False)])
def test_a_shell_needs_a_foe_in_its_range(distance_m, allowed):
    scene = Trial(ARMED).stop(0)
    scene.place(1, CENTRE + distance_m)
    assert ("mortar" in scene.run(4).allowed("ability")) == allowed
    assert scene.act(ability="mortar").expedition.shell_count == allowed


@pytest.mark.parametrize(("answer", "lost"), [("none", 6), ("oar_burst", 0), ("brace", 0)])
def test_a_shell_is_seen_coming_and_can_be_parried(answer, lost):
    scene = Trial(ARMED).alongside().order(1, ability=MORTAR).run(20)
    seen = scene.see()
    assert [seen[f"shell.{name}"] for name in ("known", "distance_m", "fall_s", "blast_m")] == [1, 0, 1, 30]
    assert scene.act(ability=answer).run(seconds=2).lost(0) == lost and scene.ships[1].position_m == ABEAM


def test_a_withheld_ability_is_kept_from_the_players_side_alone():
    scene = Trial(ARMED, {"roster": {"withheld_abilities": ["brace"]}}).alongside()
    assert scene.allowed("ability") == ["oar_burst", "all_round_volley", "mortar"]
    assert not scene.act(ability="brace").kits[0].acting and scene.seen_by(1)["kit.charges.brace"]
