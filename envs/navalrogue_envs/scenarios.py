"""The environments: each is a mission, and the settings that it changes."""

import functools
from typing import Any, NamedTuple

from navalrogue.config import load_settings
from navalrogue.errors import NavalRogueError, unknown
from navalrogue.settings import Settings
from navalrogue.state import Mission


class Scenario(NamedTuple):
    name: str
    mission: Mission
    changes: dict[str, Any]

    @property
    def env_id(self) -> str:
        return f"NavalRogue/{self.name}-v0"


_OPEN_WATER = {"water_height_cubes": 38}  # a few islands to fight round
_EXPEDITION = {
    "terrain": ["perlin", "cellular", "voronoi", "clusters"],
    "enemies": {"per_port": 1},
    "boss": {"distance_m": 700, "escorts": 3},
    "ships": {"enemy": {"durability": 36}, "escort": {"durability": 110}, "flagship": {"durability": 260}},
    "ports": {"repair_gold_per_point": 1},
    "loot": {"min_gold": 60, "max_gold": 120},
    "run": {"time_limit_s": 1800},
    **{system: {"on": True} for system in ("roster", "biomes", "keys", "morale", "director", "storm", "night")},
    "sites": {"rocks": 24, "mines": 14, "whirlpools": 2, "wrecks": 4, "guides": 3},
    "surprises": {"power_up": 0.3, "ambush": 0.06},
    "weather": {"veer_rad": 0.9, "squalls": 2, "fogs": 2},
    "business": {"contracts": True, "refits": True},
}

SCENARIOS = {
    scenario.name: scenario
    for scenario in (
        Scenario(
            "Navigate",
            Mission.NAVIGATE,
            {
                "world": {"size_cells": 128},
                "ports": {"count": 2, "spacing_m": 400, "known": True},
                "enemies": {"per_port": 0},
                "run": {"time_limit_s": 150},
            },
        ),
        Scenario(
            "Duel",
            Mission.DUEL,
            {
                "world": {"size_cells": 80, "water_height_cubes": 42},
                "ports": {"count": 0},
                "run": {"time_limit_s": 120},
            },
        ),
        Scenario(
            "Skirmish",
            Mission.SKIRMISH,
            {
                "world": {"size_cells": 96, **_OPEN_WATER},
                "ports": {"count": 0},
                "enemies": {"extra": 3, "spacing_m": 250, "patrol": True},
                "ships": {"enemy": {"ball_damage": 4}},
                "run": {"time_limit_s": 300},
            },
        ),
        Scenario(
            "BossFleet",
            Mission.BOSS_FLEET,
            {
                "world": {"size_cells": 128, **_OPEN_WATER},
                "ports": {"count": 0},
                "enemies": {"spacing_m": 200},
                "boss": {"distance_m": 300},
                "run": {"time_limit_s": 420},
            },
        ),
        Scenario("Voyage", Mission.VOYAGE, {}),
        Scenario("Campaign", Mission.VOYAGE, {"run": {"count": 5}}),
        Scenario("Expedition", Mission.VOYAGE, _EXPEDITION),
    )
}


def bare_name(name: str) -> str:
    return str(name).lower().removeprefix("navalrogue:").removeprefix("navalrogue/").removesuffix("-v0")


def find_scenario(name: str) -> Scenario:
    """By name, in any letter case, or by Gymnasium id."""
    for scenario in SCENARIOS.values():
        if scenario.name.lower() == bare_name(name):
            return scenario
    raise NavalRogueError(unknown("environment", name, SCENARIOS))


@functools.cache
def default_settings(name: str) -> Settings:
    return load_settings(SCENARIOS[name].changes)
