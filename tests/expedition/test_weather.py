"""Shifting wind, squalls, fog, night and the closing storm."""

import numpy as np
import pytest

from expedition_scenes import Trial
from navalrogue.state import EventKind, Outcome
from scenes import CENTRE

SQUALL = {"weather": {"squalls": 1, "squall_m": 200, "gust": 1, "strain_per_s": 2}}


def test_the_wind_shifts_by_degrees_to_one_that_is_seen_coming():
    scene = Trial({"weather": {"veer_rad": 1, "shift_s": 40}, "wind": {"min_mps": 3, "max_mps": 6}}, wind=5).stop(0)
    scene.expedition.coming_wind_mps = 5
    assert scene.run(seconds=39).world.wind_mps == 5
    seen = scene.run(seconds=1).see()
    coming_mps = complex(seen["weather.coming_ahead_mps"], seen["weather.coming_port_mps"])
    assert 0 < abs(np.angle(coming_mps)) <= 1 and 3 <= abs(coming_mps) <= 6
    assert scene.world.wind_mps == pytest.approx(5 + (coming_mps - 5) / 8)
    assert scene.run(seconds=39).world.wind_mps == pytest.approx(coming_mps, abs=0.05)


@pytest.mark.parametrize(("sail", "speed_mps", "lost"), [(1, 19, 6), (0.75, 16.5, 3), (0.5, 14, 0), (0, 9, 0)])
def test_a_squall_drives_a_ship_harder_and_strains_it_above_half_sail(sail, speed_mps, lost):
    scene = Trial(SQUALL, wind=5)
    scene.expedition.squalls_m[0], scene.player.sail = CENTRE, sail
    seen = scene.run(seconds=3).see()
    assert (scene.player.speed_mps, scene.lost(0), seen["weather.gust"]) == pytest.approx((speed_mps, lost, 1))


def test_clouds_drift_downwind_and_come_round_again():
    scene = Trial(SQUALL, {"weather": {"fogs": 1, "fog_m": 100}}, wind=5j).stop(0)
    scene.expedition.squalls_m[0], scene.expedition.fogs_m[0] = CENTRE - 400j, 640 + 1370j
    seen = scene.run(seconds=10).see()
    assert (seen["weather.squall.distance_m"], seen["weather.squall.port"]) == pytest.approx((160, -1))
    assert scene.expedition.fogs_m[0] == pytest.approx(640 - 90j)
    assert (seen["weather.fog.distance_m"], seen["weather.gust"]) == pytest.approx((630, 0))


@pytest.mark.parametrize(
    ("fog_m", "distance_m", "sighted"), [(0, 99, True), (0, 101, False), (300, 300, False), (150, 300, True)]
)
def test_fog_shortens_sight_into_and_out_of_it(fog_m, distance_m, sighted):
    scene = Trial({"weather": {"fogs": 1, "fog_m": 50, "fog_sight": 0.25}}).stop(0)
    scene.expedition.fogs_m[0] = CENTRE + fog_m
    scene.place(1, CENTRE + distance_m)
    assert scene.run(4).see()["ships.0.known"] == scene.seen_by(1)["ships.0.known"] == sighted
    assert scene.see()["weather.sight"] == (0 if fog_m else 0.75)


def test_night_hides_ships_but_not_the_lanterns_of_a_port():
    scene = Trial({"night": {"on": True, "day_s": 20, "sight": 0.5}}, ports=[100 + 100j]).stop(0)
    scene.place(1, CENTRE + 210)
    assert (scene.run(seconds=4).see()["weather.darkness"], scene.see()["ships.0.known"]) == (0, 1)
    scene.run(seconds=5).world.ports[0].berth_m = CENTRE - 390
    seen = scene.run(seconds=1).see()
    assert [seen[name] for name in ("weather.darkness", "weather.sight", "ships.0.known")] == [1, 0.5, 0]
    assert seen["ports.0.known"] and scene.run(seconds=8).see()["ships.0.known"]


STORM = {"storm": {"on": True, "start_s": 10, "end_s": 20, "eye_m": 200, "damage_per_s": 3}}


def test_the_storm_closes_from_the_corners_to_its_eye_and_harms_those_it_overtakes():
    scene, corner_m = Trial(STORM).stop(0), 640 * 2**0.5
    scene.place(1, CENTRE + 100)
    scene.place(0, CENTRE - 450)
    assert (scene.run(seconds=10).see()["storm.closed"], scene.events(EventKind.STORM_CLOSING)) == (0, [])
    seen = scene.run(seconds=5).see()  # it moved on the last tick before 15 s
    assert (seen["storm.closed"], seen["storm.eye.ahead"], scene.lost(0)) == pytest.approx((0.5, 1, 0))
    assert seen["storm.calm_m"] == pytest.approx(corner_m + 0.495 * (200 - corner_m) - 450)
    assert scene.run(seconds=10).see()["storm.calm_m"] == pytest.approx(-250)
    assert (scene.lost(0), scene.lost(1)) == (9 * 3, 0), "the edge passed at 16.5 s"
    assert len(scene.events(EventKind.STORM_CLOSING)) == 1 and scene.run(seconds=30).outcome == Outcome.SUNK


def test_the_storm_closes_upon_the_boss():
    scene = Trial(STORM, {"boss": {"escorts": 0}}, scenario="Voyage", enemies=0).stop(0).run(seconds=21)
    assert scene.expedition.eye_m == pytest.approx(scene.ships[1].home_m)
    assert scene.lost(1) == 0 < scene.lost(0)
