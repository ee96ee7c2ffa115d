"""Reads settings from a mapping or a TOML file, and packs them into the record that kernels read."""

import os
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel, ValidationError

from navalrogue.errors import NavalRogueError, read_limited
from navalrogue.kernels.records import Records, zeros
from navalrogue.settings import MAX_SHIPS, Settings
from navalrogue.state import BOSS_MISSIONS, Mission, Role, Rules
from navalrogue.upgrades import UPGRADES, WARES

Config = Mapping[str, Any] | Settings | str | os.PathLike[str] | None

MAX_FILE_BYTES = 1 << 18
_SPACINGS = (("ports", "spacing_m"), ("enemies", "spacing_m"), ("boss", "distance_m"))


def read_config(config: Config) -> Mapping[str, Any]:
    """The nested mapping that `config` stands for, not yet validated."""
    if config is None or isinstance(config, Mapping):
        return config or {}
    if isinstance(config, Settings):
        return config.model_dump()
    if not isinstance(config, str | os.PathLike):
        raise NavalRogueError(f"config must be a mapping or the path of a TOML file, not {config!r}")
    contents = read_limited(Path(config), "settings file", MAX_FILE_BYTES)
    try:
        return tomllib.loads(contents.decode("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise NavalRogueError(f"settings file {config} is not valid UTF-8 TOML: {error}") from None


def load_settings(config: Config = None, defaults: Settings | None = None) -> Settings:
    """`defaults` with the changes in `config`. On a smaller map, spacings left alone shrink in proportion."""
    defaults = defaults or Settings()
    changes = vars(config) if isinstance(config, Settings) else read_config(config)
    settings = _validate(_merge(defaults.model_dump(), changes))
    scale = _width_m(settings) / _width_m(defaults)
    if scale >= 1:
        return settings
    shrunk = defaults.model_dump()
    for section, key in _SPACINGS:
        shrunk[section][key] *= scale
    return _validate(_merge(shrunk, changes))


def _width_m(settings: Settings) -> float:
    return settings.world.size_cells * settings.world.cell_m


def _merge(base: dict[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """Names match in any letter case. A section given as a model is opened, or it would not be validated."""
    merged, spellings = dict(base), dict[str, str]()
    for spelling, given in changes.items():
        key, value = str(spelling).lower(), vars(given) if isinstance(given, BaseModel) else given
        if spellings.setdefault(key, spelling) != spelling:
            raise NavalRogueError(f"config: {spellings[key]!r} and {spelling!r} name the same setting")
        if isinstance(value, Mapping) and isinstance(base.get(key), dict):
            merged[key] = _merge(base[key], value)
        else:
            merged[key] = value.item() if isinstance(value, np.generic) else value
    return merged


def _validate(values: dict[str, Any]) -> Settings:
    try:
        return Settings.model_validate(values)
    except ValidationError as error:
        raise NavalRogueError("\n".join(map(_describe, error.errors()))) from None


def _describe(fault: Any) -> str:
    place = ".".join(["config", *map(str, fault["loc"])])
    if fault["type"] == "value_error":
        return f"{place}: {fault['ctx']['error']}"
    complaint = "input should be a table of settings" if fault["type"] == "model_type" else fault["msg"].lower()
    return f"{place}: {complaint}, not {fault['input']!r:.80}"


def enemy_count(mission: Mission, settings: Settings) -> int:
    """Enemies outside the boss fleet."""
    if mission == Mission.DUEL:
        return settings.enemies.duel_ships
    return settings.enemies.per_port * settings.ports.count + settings.enemies.extra


def ally_count(mission: Mission, settings: Settings) -> int:
    return settings.enemies.duel_ships - 1 if mission == Mission.DUEL else 0


def ship_count(mission: Mission, settings: Settings) -> int:
    fleet = (1 + settings.boss.escorts) * (mission in BOSS_MISSIONS)
    return 1 + enemy_count(mission, settings) + fleet + ally_count(mission, settings)


def _refuse_impossible(mission: Mission, settings: Settings) -> None:
    ships = ship_count(mission, settings)
    if ships > MAX_SHIPS:
        raise NavalRogueError(
            f"config: ports.count, enemies.per_port, enemies.extra and boss.escorts make {ships} ships; "
            f"the limit is {MAX_SHIPS}"
        )
    if mission == Mission.NAVIGATE and not settings.ports.count:
        raise NavalRogueError("config.ports.count: there must be a port to navigate to")
    if mission == Mission.SKIRMISH and ships == 1:
        raise NavalRogueError("config.enemies.extra: a skirmish needs an enemy")


def pack_rules(mission: Mission, settings: Settings) -> Records:
    """One `Rules` record, in an array of length one."""
    _refuse_impossible(mission, settings)
    rules = zeros(Rules, 1)
    values = settings.model_dump()
    rules["mission"] = mission
    rules["enemy_count"] = enemy_count(mission, settings)
    rules["ally_count"] = ally_count(mission, settings)
    rules["ship_count"] = ship_count(mission, settings)
    rules["terrain"] = tuple(values["world"].values())
    for section in ("wind", "sailing", "guns", "ports", "enemies", "boss", "loot", "run"):
        rules[section] = tuple(values[section].values())
    rules["classes"][0] = [tuple(values["ships"][role.name.lower()].values()) for role in Role]
    for tier in ("standard", "permanent"):
        for row in UPGRADES:
            ware, price = WARES.index(f"{tier}_{row.key}"), values["upgrades"][row.key]
            rules["wares"][0, ware] = (row.stat, price[f"{tier}_gold"], price["gain"])
            rules["start_wares"] |= (row.key in values[f"{tier}_upgrades"]) << ware
    return rules
