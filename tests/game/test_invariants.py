"""What must hold at every step, whatever the ships do."""

import numpy as np
import pytest

from navalrogue.state import MAX_SHIPS
from playing import make_vec, random_actions

CROWDED = {
    "world": {"size_cells": 96},
    "ports": {"count": 4, "zone_m": 200, "repair_gold_per_point": 0},
    "enemies": {"per_port": 4, "spacing_m": 40, "patrol": True},
    "ships": {"player": {"durability": 3000, "ball_damage": 40}},
    "loot": {"pickup_m": 120},
    "run": {"start_gold": 200},
}
GALE = CROWDED | {
    "wind": {"min_mps": 20, "max_mps": 20},
    "ships": {role: {"base_speed_mps": 25, "durability": 900} for role in ("player", "enemy")},
    "sailing": {"anchor_delay_s": 0, "anchor_stop_s": 0.05},
    "upgrades": {"aerodynamics": {"gain": 1}},
    "standard_upgrades": ["aerodynamics"],
    "permanent_upgrades": ["aerodynamics"],
}


def bits(sets, count):
    return (sets[:, None] >> np.arange(count) & 1).astype(bool)


def gaps_to_land_m(positions_m, land, cell_m):
    """From each of [world, ship] to the nearest land or edge within two cells. `land` has a margin of that."""
    around, places = np.arange(-2, 3), positions_m[..., None, None] / cell_m
    rows, columns = places.imag.astype(int) + around[:, None], places.real.astype(int) + around
    north = np.maximum(abs(places.imag - rows - 0.5) - 0.5, 0)
    east = np.maximum(abs(places.real - columns - 0.5) - 0.5, 0)
    is_land = land[np.arange(len(land))[:, None, None, None], rows + 2, columns + 2]
    return np.where(is_land, np.hypot(north, east) * cell_m, np.inf).min(axis=(2, 3))


@pytest.mark.parametrize(("config", "opponent"), [(CROWDED, "corsair"), (GALE, "admiral")])
def test_hulls_stay_clear_and_gold_and_damage_are_accounted_for(config, opponent):
    envs = make_vec("Voyage", 12, config=config, opponent=opponent, frame_skip=7)
    envs.reset(seed=0)
    worlds, cells = envs.simulation.state(), envs.simulation.batch.cells
    count, prices = worlds["rules"]["ship_count"][0], worlds["rules"]["wares"]["gold"][0]
    ships, player, radius_m = worlds["ships"][:, :count], worlds["ships"][:, 0], worlds["hull_radius_m"][0]
    start_wares, least_m = player["wares"].copy(), np.full(2, np.inf)
    for actions in np.repeat(random_actions(100, 12), 4, axis=0):
        envs.step(actions)
        afloat, positions_m = bits(worlds["afloat"], count), ships["position_m"]
        land = np.pad(
            cells["cubes"] >= envs.settings.world.water_height_cubes, ((0, 0), (2, 2), (2, 2)), constant_values=True
        )
        pairs = afloat[:, :, None] & afloat[:, None, :] & ~np.eye(count, dtype=bool)
        apart_m = abs(positions_m[:, :, None] - positions_m[:, None, :])[pairs].min()
        least_m = np.minimum(
            least_m, [gaps_to_land_m(positions_m, land, envs.settings.world.cell_m).min(), apart_m / 2]
        )
        spent = bits(player["wares"] & ~start_wares, len(prices)) @ prices
        collected = (worlds["crates"]["gold"] * ~bits(worlds["floating"], MAX_SHIPS)).sum(axis=1)
        assert (player["gold"] == 200 + collected - spent).all() and (player["gold"] >= 0).all()
        assert ((ships["durability"] > 0) == afloat).all() and (
            ships["durability"] <= ships["max_durability"]
        ).all()
        assert ships["tally"]["damage_dealt"].sum(axis=1) == pytest.approx(
            ships["tally"]["damage_taken"].sum(axis=1)
        )
        assert abs(abs(ships["heading"]) - 1).max() < 1e-9
    assert least_m == pytest.approx([radius_m] * 2, abs=1e-5), "hulls touch land and each other, and no more"
    assert spent.any() and (collected.any() or config is GALE)


@pytest.mark.parametrize("config", [CROWDED, GALE])
def test_skipping_the_tests_of_a_ball_in_free_flight_changes_nothing(config):
    lazy, thorough = (make_vec("Voyage", 8, config=config, captain="corsair", frame_skip=1) for _ in range(2))
    lazy.reset(seed=0), thorough.reset(seed=0)
    for actions in random_actions(1200, 8):
        thorough.simulation.batch.worlds["balls"]["free_ticks"] = 0
        assert (lazy.step(actions)[0] == thorough.step(actions)[0]).all()
    assert (lazy.state()["events"] == thorough.state()["events"]).all()
    assert lazy.state()["ships"]["tally"]["balls_hit"].sum() > 50
