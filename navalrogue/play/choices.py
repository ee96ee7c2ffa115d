"""Turns the main menu's choices into the settings of a game."""

import secrets
from typing import Any

from navalrogue.config import Config, load_settings
from navalrogue.play.match import Setup
from navalrogue.play.stored.profile import Choices
from navalrogue.settings import Settings
from navalrogue.settings.hand_made import HandMade
from navalrogue.settings.terrain import GENERATORS

SIZES = {"Small": (176, 3), "Medium": None, "Large": (384, 8), "Vast": (512, 12)}  # cells and ports, or the default
TERRAINS = ("Usual", *GENERATORS)
DIFFICULTIES = {  # factors on the enemies' figures, and gold to start with
    "Calm": ({"ball_damage": 0.6, "reload_s": 1.25}, 100),
    "Normal": ({}, 0),
    "Savage": ({"ball_damage": 1.25, "durability": 1.3}, 0),
}
_RANDOM_LEVELS = 1_000_000
_NO_LIMIT_S = 86_400.0


def random_level() -> int:
    return secrets.randbelow(_RANDOM_LEVELS)


def unhurried() -> Settings:
    return load_settings({"run": {"time_limit_s": _NO_LIMIT_S}})


def _resized(base: Settings, cells: int, ports: int) -> dict[str, Any]:
    """On a larger sea the storm, and the time limit with it, come later in proportion."""
    changes: dict[str, Any] = {"world": {"size_cells": cells}, "ports": {"count": ports}}
    if base.storm.on and (stretch := cells / base.world.size_cells) > 1:
        times_s = base.storm.start_s, base.storm.end_s, base.run.time_limit_s
        start_s, end_s, limit_s = (time_s * min(stretch, _NO_LIMIT_S / max(times_s)) for time_s in times_s)
        changes |= {"storm": {"start_s": start_s, "end_s": end_s}, "run": {"time_limit_s": limit_s}}
    return changes


def voyage_settings(choices: Choices, upgrades: list[str], config: Config, defaults: Settings) -> dict[str, Any]:
    """The choices apply on top of `config`. A hand-made chart keeps its own size."""
    base = load_settings(config, defaults)
    if choices.terrain != TERRAINS[0]:
        base = load_settings({"terrain": choices.terrain}, base)
    if (size := SIZES.get(choices.size)) and not isinstance(base.terrain, HandMade):
        base = load_settings(_resized(base, *size), base)
    factors, gold = DIFFICULTIES.get(choices.difficulty, ({}, 0))
    changes: dict[str, Any] = {
        "ships": {
            role: {name: getattr(figures, name) * factor for name, factor in factors.items()}
            for role, figures in base.ships
            if role != "player"
        },
        "run": {"start_gold": base.run.start_gold + gold, "count": 1},
        "permanent_upgrades": [*base.permanent_upgrades, *upgrades],
    }
    if defaults.is_expedition:
        changes |= {
            "roster": {"player": choices.ship, "ally": choices.ally_ship},
            "allies": {"count": choices.allies},
        }
    return load_settings(changes, base).model_dump()


def new_setup(env: str, choices: Choices, config: dict[str, Any]) -> Setup:
    level = random_level() if choices.level is None else choices.level
    ally = choices.ally if config.get("allies", {}).get("count") else ""
    return Setup(
        env=env, level=level, seed=secrets.randbits(31), opponent=choices.opponent, ally=ally, config=config
    )
