"""Wind, sails, rudder, anchor and collisions."""

import cmath
import math

import pytest

from navalrogue.state import Sails, Side
from scenes import CENTRE, Scene

SHIP = {"base_speed_mps": 9.0, "turn_radps": 0.4, "durability": 100.0}
SAILING = {
    "full_sail_turn_loss": 0.35,
    "sail_change_s": 2.0,
    "anchor_delay_s": 0.5,
    "anchor_stop_s": 1.0,
    "hull_length_m": 24.0,
    "hull_beam_m": 8.0,
}
RADIUS_M = math.hypot(12, 4)


def at_sea(sailing=(), **keywords):
    config = {"ships": {"player": SHIP, "enemy": SHIP}, "sailing": SAILING | dict(sailing)}
    return Scene(config=config, **keywords)


@pytest.mark.parametrize(
    ("wind", "sail", "speed_mps"),
    [(5, 1, 14), (-5, 1, 4), (5j, 1, 9), (3 + 4j, 0.5, 10.5), (5, 0, 9), (-5, 0, 9), (-12, 1, -3)],
)
@pytest.mark.parametrize("heading", [1, 0.6 + 0.8j])
@pytest.mark.parametrize("index", [0, 1])
def test_speed_is_base_plus_the_following_wind_times_sail(index, heading, wind, sail, speed_mps):
    scene = at_sea(wind=wind * heading)
    ship = scene.place(index, 300 + 300j, heading, sail=sail)
    scene.get_under_way(index).run(seconds=2)
    assert ship.speed_mps == pytest.approx(speed_mps)
    assert ship.position_m == pytest.approx(300 + 300j + 2 * speed_mps * heading)


@pytest.mark.parametrize(
    ("rudder", "sail", "angle_rad"),
    [
        (Side.PORT, 0, 0.8),
        (Side.STARBOARD, 0, -0.8),
        (Side.PORT, 1, 0.52),
        (Side.PORT, 0.5, 0.66),
        (Side.NONE, 0, 0),
    ],
)
def test_a_ship_turns_faster_with_furled_sails(rudder, sail, angle_rad):
    scene = at_sea()
    scene.player.sail = sail
    scene.order(0, rudder=rudder).run(seconds=2)
    assert scene.player.heading == pytest.approx(cmath.rect(1, angle_rad), abs=1e-9)


def test_sails_move_at_a_finite_rate_between_their_limits():
    scene = at_sea()
    for order, seconds, sail in [
        (Sails.LOWER, 0.5, 0.25),
        (Sails.HOLD, 1, 0.25),
        (Sails.LOWER, 3, 1),
        (Sails.FURL, 1, 0.5),
        (Sails.FURL, 2, 0),
    ]:
        assert scene.order(0, sails=order).run(seconds=seconds).player.sail == pytest.approx(sail)


def test_the_anchor_bites_after_its_delay_and_stops_the_ship_under_full_sail():
    scene = at_sea(wind=7)
    player = scene.place(0, CENTRE, sail=1)
    assert not scene.order(0, anchor=1).run(9).player.anchored and player.speed_mps == 16
    assert scene.run().player.anchored and 0 < player.speed_mps < 16
    resting_m = scene.run(seconds=1).player.position_m
    scene.order(0, rudder=Side.PORT).run(seconds=1)
    assert (player.position_m, player.speed_mps) == (resting_m, 0)
    assert cmath.phase(player.heading) == pytest.approx(0.26)
    assert scene.order(0, rudder=Side.NONE, anchor=0).run(9).player.speed_mps == 0
    assert scene.run(21).player.speed_mps == pytest.approx(9 + 7 * math.cos(0.26))


def test_an_anchor_order_that_is_taken_back_in_time_does_nothing():
    scene = at_sea()
    for anchor in (1, 0, 1, 0):
        assert scene.order(0, anchor=anchor).run(8).player.speed_mps == 9


@pytest.mark.parametrize(
    ("start_m", "heading", "stop_m"),
    [
        (CENTRE, 1, complex(700 - RADIUS_M, 640)),
        (50 + 640j, -1, complex(RADIUS_M, 640)),
        (640 + 50j, -1j, complex(640, RADIUS_M)),
        (640 + 1230j, 1j, complex(640, 1280 - RADIUS_M)),
    ],
)
def test_land_and_the_edge_stop_a_ship_unharmed_and_it_can_turn_away(start_m, heading, stop_m):
    scene = at_sea(land=[(700, 400, 710, 900)])
    player = scene.place(0, start_m, heading)
    scene.run(seconds=10)
    assert player.position_m == pytest.approx(stop_m) and player.aground and player.durability == 100
    scene.order(0, rudder=Side.PORT).run(seconds=7).order(0, rudder=Side.NONE).run(seconds=3)
    assert not player.aground and abs(player.position_m - stop_m) > 30


def test_a_ship_slides_along_a_coast_that_it_meets_at_an_angle():
    scene = at_sea(land=[(700, 400, 800, 900)])
    player = scene.place(0, complex(700 - RADIUS_M, 640), 0.6 + 0.8j)
    scene.run(seconds=5)
    assert player.position_m == pytest.approx(complex(700 - RADIUS_M, 640 + 5 * 9 * 0.8), abs=0.5)


def test_a_ship_works_itself_out_of_a_dead_end_three_cells_wide():
    scene = at_sea(land=[(600, 660, 730, 700), (600, 600, 730, 630), (700, 600, 730, 700)])
    player = scene.place(0, 645 + 645j)
    assert scene.run(seconds=8).player.aground
    scene.order(0, rudder=Side.PORT).run(seconds=math.pi / 0.4).order(0, rudder=Side.NONE).run(seconds=12)
    assert player.position_m.real < 600


def test_ships_that_meet_head_on_stop_evenly():
    scene = at_sea()
    enemy = scene.place(1, CENTRE + 100, -1)
    scene.get_under_way(1).run(seconds=10)
    assert scene.player.position_m == pytest.approx(CENTRE + 50 - RADIUS_M)
    assert enemy.position_m == pytest.approx(CENTRE + 50 + RADIUS_M)
    assert scene.player.durability == enemy.durability == 100


def test_ramming_does_not_move_a_ship_at_anchor_or_a_sleeping_boss():
    scene = at_sea(scenario="Voyage", enemies=0)
    flagship = scene.place(1, CENTRE + 100)
    scene.run(seconds=12)
    assert flagship.position_m == CENTRE + 100
    assert scene.player.position_m == pytest.approx(CENTRE + 100 - 2 * RADIUS_M)


def test_contact_damages_only_when_the_setting_says_so():
    scene = at_sea({"contact_damage_per_s": 10.0}, land=[(700, 400, 800, 900)])
    player = scene.place(0, complex(700 - RADIUS_M, 640))
    scene.run(seconds=2)
    assert (player.durability, player.tally.aground_s) == pytest.approx((80, 2))
