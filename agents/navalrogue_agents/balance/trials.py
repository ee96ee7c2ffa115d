"""Measurements that an evaluation's totals cannot give: when things first happen, and what an upgrade does."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from navalrogue.actions import BRANCHES
from navalrogue.config import Config, load_settings
from navalrogue.settings import Settings
from navalrogue.state import PLAYER, TICK_S, TICKS_PER_S, EventKind
from navalrogue.upgrades import Stat, Upgrade
from navalrogue_envs.options import check_start
from navalrogue_envs.simulation import Simulation

_AT_ONCE = 250  # worlds


def time_milestones(levels: range, config: Config) -> tuple[float, float]:
    """Median seconds for admiral to its first shot fired or taken, and to the price of a permanent upgrade."""
    fights_s, prices_s = [], []
    for first in range(0, len(levels), _AT_ONCE):
        some = levels[first : first + _AT_ONCE]
        game = Simulation("Voyage", len(some), captain="admiral", config=config, frame_skip=TICKS_PER_S)
        price = min(ware["permanent_gold"] for ware in game.settings.upgrades.model_dump().values())
        observations, times_s = game.new_observations(), np.full((2, len(some)), np.inf)
        game.reset(check_start(first, {"level": some}, len(some)), observations)
        worlds = game.state()
        tally = worlds["ships"]["tally"][:, PLAYER]
        while (np.isinf(times_s) & ~game.idle()).any():
            game.play(observations)
            reached = [tally["volleys"] + tally["damage_taken"] > 0, tally["gold_collected"] >= price]
            times_s = np.minimum(times_s, np.where(reached, worlds["tick"] * TICK_S, np.inf))
        fights_s.append(times_s[0])
        prices_s.append(times_s[1])
    return float(np.median(np.concatenate(fights_s))), float(np.median(np.concatenate(prices_s)))


def _sea_trial(settings: Settings, *legs: tuple[Mapping[str, str], int]) -> Any:
    """The world after a lone ship on an empty, windless sea has held each order for so many ticks."""
    empty = {"world": {"size_cells": 256, "water_height_cubes": 252}, "wind": {"min_mps": 0, "max_mps": 0}}
    lone = {"ports": {"count": 0}, "enemies": {"extra": 0}, "boss": {"distance_m": 1100}}
    game = Simulation("Voyage", config=load_settings(empty | lone, settings), frame_skip=1)
    observations = game.new_observations()
    game.reset(check_start(0, {"level": 0}, 1), observations)
    for orders, ticks in legs:
        action = [[choices.index(orders.get(branch, choices[0])) for branch, choices in BRANCHES.items()]]
        for _ in range(ticks):
            game.step(action, observations)
    return game.state()[0]


def measure_stat(upgrade: Upgrade, settings: Settings) -> tuple[float, str]:
    """What the upgrade names, as a sea trial finds it, and its unit."""
    if upgrade.stat == Stat.GUN_RANGE:
        world = _sea_trial(
            settings, ({"anchor": "down"}, 60), ({"anchor": "down", "guns": "port"}, 40), ({"anchor": "down"}, 200)
        )
        splashes_m = world["events"]["position_m"][world["events"]["kind"] == EventKind.SPLASH.value]
        return float(np.abs(splashes_m - world["ships"][PLAYER]["position_m"]).mean()), "m of range"
    start = _sea_trial(settings)["ships"][PLAYER]
    ship = _sea_trial(
        settings, ({"sails": "lower"} if upgrade.stat == Stat.SAIL_HANDLING else {"rudder": "port"}, TICKS_PER_S)
    )["ships"][PLAYER]
    figures = {
        Stat.DURABILITY: (ship["durability"], "durability"),
        Stat.TURNING: (np.angle(ship["heading"] / start["heading"], deg=True), "degrees a second"),
        Stat.SAIL_HANDLING: (100 * ship["sail"], "% of sail a second"),
        Stat.SPEED: (ship["tally"]["sailed_m"], "m a second"),
    }
    return float(figures[upgrade.stat][0]), figures[upgrade.stat][1]
