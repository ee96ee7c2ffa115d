"""Levels of every terrain are playable, by a flood fill that uses nothing of the engine's but the heights."""

import numpy as np
import pytest
from scipy import ndimage

from navalrogue.kernels.bits import members
from navalrogue.settings.terrain import GENERATORS
from playing import make_vec


def bodies_of(blocks):
    return ndimage.label(blocks)[0]


def check_levels(envs):
    """Whatever a ship must reach is in the player's body of water; beyond the barrier, only once that is down."""
    settings, worlds = envs.settings, envs.simulation.state()
    width, block_m = settings.world.channel_cells, settings.world.channel_cells * settings.world.cell_m
    blocks = settings.world.size_cells // width
    land = envs.simulation.batch.cells["cubes"] >= settings.world.water_height_cubes
    rows = np.logical_or.reduce([land[:, offset : blocks * width : width] for offset in range(width)])
    seas = ~np.logical_or.reduce([rows[:, :, offset : blocks * width : width] for offset in range(width)])
    centres_m = (np.arange(blocks) + 0.5) * block_m

    def under(bodies, points_m):
        return bodies[(points_m.imag // block_m).astype(int), (points_m.real // block_m).astype(int)]

    for sea, world in zip(seas, worlds, strict=True):
        ships_m, afloat, fleet = world["ships"]["position_m"], int(world["afloat"]), int(world["fleet"])
        goals_m = [ships_m[list(members(afloat & ~fleet))], world["ports"]["berth_m"][: settings.ports.count]]
        if settings.keys.on:
            lagoon_m, beacons_m = world["expedition"]["lagoon_m"], world["expedition"]["beacons"]["position_m"]
            squares = (centres_m - lagoon_m.real) ** 2 + (centres_m[:, None] - lagoon_m.imag) ** 2
            outside = under(
                bodies_of(sea & (squares > settings.keys.lagoon_m**2)), np.hstack([*goals_m, beacons_m])
            )
            assert outside[0] and (outside == outside[0]).all() and len(set(beacons_m)) == 4, world["level"]
            assert (abs(ships_m[list(members(fleet))] - lagoon_m) < settings.keys.lagoon_m).all() and fleet
        found = under(bodies_of(sea), np.hstack([*goals_m, ships_m[list(members(fleet))]]))
        assert found[0] and (found == found[0]).all(), world["level"]


@pytest.mark.parametrize("terrain", GENERATORS)
def test_two_thousand_expeditions_are_playable_with_all_four_keys(terrain):
    envs = make_vec("Expedition", 50, config={"terrain": terrain})
    assert envs.settings.keys.on
    for first in range(200_000, 202_000, 50):
        envs.reset(options={"level": range(first, first + 50)})
        check_levels(envs)


@pytest.mark.parametrize("terrain", [*GENERATORS[1:], "tutorial"])
@pytest.mark.parametrize("name", ["Navigate", "Duel", "Skirmish", "BossFleet", "Voyage", "Campaign", "Expedition"])
def test_every_environment_is_playable_on_every_terrain(name, terrain):
    envs = make_vec(name, 100, config={"terrain": terrain})
    envs.reset(seed=0)
    check_levels(envs)


@pytest.mark.parametrize("size", [64, 65, 127, 1024])
@pytest.mark.parametrize("terrain", GENERATORS)
@pytest.mark.parametrize("name", ["Voyage", "Expedition"])
def test_a_map_of_any_size_is_playable(name, terrain, size):
    envs = make_vec(name, 2 if size > 256 else 30, config={"terrain": terrain, "world": {"size_cells": size}})
    envs.reset(seed=0)
    check_levels(envs)


def test_the_check_notices_a_beacon_that_is_walled_in():
    envs = make_vec("Expedition", 1)
    envs.reset(seed=0)
    place = envs.simulation.state()["expedition"]["beacons"]["position_m"][0, 3] / envs.settings.world.cell_m
    rows, columns = np.indices(envs.simulation.batch.cells.shape[1:])
    envs.simulation.batch.cells["cubes"][0, abs(abs(columns + 1j * rows - place) - 5) < 1] = 255
    with pytest.raises(AssertionError):
        check_levels(envs)
