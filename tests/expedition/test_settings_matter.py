"""Each setting of the expedition's systems, and each column of its tables, changes the game."""

import functools

import pytest

from game.test_settings import leaves
from navalrogue import NavalRogueError
from navalrogue.config import load_settings
from navalrogue.settings.systems import System
from navalrogue_envs.options import check_start
from navalrogue_envs.scenarios import default_settings
from navalrogue_envs.simulation import Simulation

BASE = load_settings(
    {
        "terrain": "perlin",
        "world": {"size_cells": 128},
        "ports": {"count": 3, "zone_m": 250},
        "ships": {"player": {"durability": 150}, "enemy": {"ball_damage": 4}},
        "run": {"start_gold": 900, "time_limit_s": 300},
        "keys": {"guards": 1, "return_s": 20},
        "sites": {"spacing_m": 80, "mines": 32, "whirlpools": 4, "mine_sight_m": 30},
        "surprises": {"power_up": 0.5, "ambush": 0.5},
        "director": {"lull_s": 10},
        "storm": {"start_s": 20, "end_s": 400},
        "night": {"day_s": 60},
        "allies": {"count": 1},
        "shots": {"bar": {"damage_type": "rigging"}},  # which classes can still resist once chain's is changed
        "abilities": {"mortar": {"duration_s": 1, "directions": 1}},
    },
    default_settings("Expedition"),
)
ROWS = {
    "classes": "frigate",
    "shots": "chain",
    "effects": "burning",
    "abilities": "mortar",
    "contracts": "delivery",
}
LEAVES = [
    *(leaf for name, section in BASE if isinstance(section, System) for leaf in leaves(section, (name,))),
    *(leaf for table, row in ROWS.items() for leaf in leaves(getattr(BASE, table)[row], (table, row))),
]
ELSEWHERE = {("biomes", name) for name in ("on", "chill_per_m", "beach_m")}  # in test_classes.py
NAMES = ["sloop", "beach", "fire", "salvage", ["round"], ["brace"], ["burning"], ["torn_sails"], {"iron": 0.9}]


def alterations(path, field, value):
    """BASE with the setting at each of some other values that contradict nothing."""
    limits = [getattr(limit, end) for limit in field.metadata for end in ("ge", "le") if hasattr(limit, end)]
    for other in [not value] if isinstance(value, bool) else [*limits, value + 1] if limits else NAMES:
        try:
            settings = load_settings(functools.reduce(lambda inner, key: {key: inner}, path[::-1], other), BASE)
        except NavalRogueError:
            continue
        if other != value:
            yield settings


@functools.cache
def game():
    return Simulation("Expedition", config=BASE, captain="admiral", opponent="privateer", frame_skip=100)


def play(settings, trial):
    """Yields the observations and the ships' durabilities of a run, unless there is no room for its level."""
    game().configure(config=settings)
    observations = game().new_observations()
    try:
        game().reset(check_start(trial, None, 1), observations)
    except NavalRogueError:
        return
    while not game().idle()[0]:
        game().play(observations)
        yield observations.tobytes(), game().state()["ships"]["max_durability"].tobytes()


@functools.cache
def as_usual(trial):
    return list(play(BASE, trial))


def test_the_same_settings_play_the_same_whatever_was_played_between():
    """Otherwise any setting would seem to change something."""
    usual = as_usual(0)
    assert usual != list(play(load_settings({"night": {"on": False}, "allies": {"count": 3}}, BASE), 1))
    assert list(play(BASE, 0)) == usual != []


@pytest.mark.parametrize(
    "leaf", [leaf for leaf in LEAVES if leaf[0] not in ELSEWHERE], ids=lambda leaf: ".".join(leaf[0])
)
def test_each_setting_changes_something(leaf):
    altered = list(alterations(*leaf))
    for trial in range(60):
        usual = as_usual(trial)
        if any(
            seen != plain for settings in altered for seen, plain in zip(play(settings, trial), usual, strict=False)
        ):
            return
    pytest.fail("it changed nothing")
