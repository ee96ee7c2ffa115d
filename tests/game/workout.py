"""Plays varied games, for `test_compilation.py` to run under numba's checking modes."""

import sys

import numpy as np

from navalrogue import ENVIRONMENTS
from navalrogue.upgrades import UPGRADES
from playing import make_vec, random_actions

TREES = ["corsair", "privateer", "admiral"]
KEYS = [upgrade.key for upgrade in UPGRADES]
ROLES = ("player", "enemy", "escort", "flagship")
CONFIGS = (
    {},
    {"world": {"size_cells": 64}, "run": {"start_gold": 3000}},
    {"world": {"size_cells": 131, "channel_cells": 4, "octaves": 8, "lacunarity": 4, "frequency": 0.05}},
    {  # the most, and the fastest
        "world": {"size_cells": 97, "water_height_cubes": 38},
        "ports": {"count": 12, "spacing_m": 0, "known": True},
        "enemies": {"per_port": 2, "extra": 0, "spacing_m": 0, "patrol": True},
        "boss": {"escorts": 6, "distance_m": 0, "near_miss_m": 200},
        "wind": {"min_mps": 20, "max_mps": 20},
        "sailing": {"sight_m": 1500, "anchor_delay_s": 0, "contact_damage_per_s": 5},
        "guns": {"balls": 8, "muzzle_mps": 300, "max_range_m": 1000, "gravity_mps2": 1, "charge_s": 0.05},
        "ships": {role: {"base_speed_mps": 25, "turn_radps": 0.65, "reload_s": 0.2} for role in ROLES},
        "upgrades": {key: {"gain": 1} for key in KEYS},
        "standard_upgrades": KEYS,
        "permanent_upgrades": KEYS,
    },
    {  # the least
        "world": {"size_cells": 129, "cell_m": 5},
        "wind": {"min_mps": 0, "max_mps": 0},
        "sailing": {"hull_length_m": 4, "hull_beam_m": 2, "sight_m": 50},
        "guns": {"balls": 1, "min_range_m": 10, "max_range_m": 10},
        "ships": {"enemy": {"base_speed_mps": 0, "durability": 1}},
        "boss": {"escorts": 0},
    },
    {  # the largest
        "world": {"size_cells": 1024, "cell_m": 40, "channel_cells": 9, "frequency": 0.01},
        "sailing": {"hull_length_m": 80, "hull_beam_m": 40},
        "ports": {"known": True},
    },
)


CROWDED_EXPEDITION = {
    "world": {"size_cells": 160},
    "keys": {"guards": 3, "take_s": 1, "zone_m": 400, "return_s": 10},
    "sites": {"rocks": 48, "mines": 32, "whirlpools": 4, "wrecks": 10, "guides": 10, "spacing_m": 80},
    "surprises": {"power_up": 1, "ambush": 1, "ambushers": 3},
    "director": {"lull_s": 5},
    "storm": {"start_s": 0, "end_s": 200},
    "weather": {"squalls": 3, "fogs": 3},
    "allies": {"count": 4},
    "roster": {"energy_per_s": 1000},
    "abilities": {"mortar": {"cooldown_s": 0.2}, "all_round_volley": {"cooldown_s": 0.2, "directions": 16}},
    "enemies": {"spacing_m": 50},
}


def work_out(name, config, captain, seed):
    """Every game is played by the expedition's kernels, which hold the others, so that one compile serves."""
    worlds = 1 if config is CONFIGS[-1] else 4
    envs = make_vec(name, worlds, config=config, opponent=TREES, captain=captain, frame_skip=50)
    envs.configure(config={"night": {"on": True}})
    envs.configure(config={})
    envs.reset(seed=seed)
    envs.action_space.seed(seed)
    for sailing in random_actions(4 if worlds == 1 else 50, worlds):
        actions = envs.action_space.sample()
        actions[:, : sailing.shape[1]] = sailing
        assert np.isfinite(envs.step(actions)[1]).all()
        assert np.isfinite(envs.simulation.state()["ships"]["position_m"]).all()


def thorough():
    for name in ENVIRONMENTS:
        for number, config in enumerate(({}, CROWDED_EXPEDITION) if name == "Expedition" else CONFIGS):
            for captain in (None, TREES[number % 3]):
                work_out(name, config, captain, number)


SMALL_VOYAGE = {
    "world": {"size_cells": 64},
    "ports": {"count": 1, "known": True, "zone_m": 400},
    "enemies": {"spacing_m": 40, "extra": 10},  # a set of more than eight ships does not fit a byte
    "boss": {"escorts": 1},
    "run": {"start_gold": 100},
}


def brief(name):
    """Observations of a small, busy game."""
    config = CROWDED_EXPEDITION if name == "Expedition" else SMALL_VOYAGE
    envs = make_vec(name, 1, config=config, captain="admiral", frame_skip=20)
    envs.reset(seed=0)
    return np.array([envs.step(np.zeros(envs.action_space.shape, int))[0] for _ in range(16)])


if __name__ == "__main__":
    np.save(sys.argv[2], brief(sys.argv[1])) if sys.argv[1:] else thorough()
