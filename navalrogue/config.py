"""Reads settings from a mapping or a TOML file."""

import os
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel, ValidationError

from navalrogue.errors import NavalRogueError, read_limited
from navalrogue.settings import Settings
from navalrogue.settings.lines import line_of
from navalrogue.settings.names import Place, unknown_names

Config = Mapping[str, Any] | Settings | str | os.PathLike[str] | None

MAX_FILE_BYTES = 1 << 18
_FAULTS_SHOWN = 8
_SPACINGS = (("ports", "spacing_m"), ("enemies", "spacing_m"), ("boss", "distance_m"))


def read_config(config: Config) -> Mapping[str, Any]:
    """The nested mapping that `config` stands for, not yet validated."""
    if config is None or isinstance(config, Mapping):
        return config or {}
    if isinstance(config, Settings):
        return config.model_dump()
    if not isinstance(config, str | os.PathLike):
        raise NavalRogueError(f"config must be a mapping or the path of a TOML file, not {config!r}")
    try:
        return tomllib.loads(_read_text(config))
    except NavalRogueError:
        raise
    except (ValueError, RecursionError) as error:
        raise NavalRogueError(f"settings file {config} is not valid UTF-8 TOML: {error}") from None


def _read_text(path: str | os.PathLike[str]) -> str:
    return read_limited(Path(path), "settings file", MAX_FILE_BYTES).decode("utf-8-sig")


def load_settings(config: Config = None, defaults: Settings | None = None) -> Settings:
    """`defaults` with the changes in `config`. On a smaller map, spacings left alone shrink in proportion."""
    defaults = defaults or Settings()
    changes = vars(config) if isinstance(config, Settings) else read_config(config)
    settings = _validate(_merge(defaults.model_dump(), changes), config)
    scale = _width_m(settings) / _width_m(defaults)
    if scale >= 1:
        return settings
    shrunk = defaults.model_dump()
    for section, key in _SPACINGS:
        shrunk[section][key] *= scale
    return _validate(_merge(shrunk, changes), config)


def _width_m(settings: Settings) -> float:
    return settings.world.size_cells * settings.world.cell_m


def _merge(base: dict[str, Any], changes: Mapping[str, Any], depth: int = 3) -> dict[str, Any]:
    """Names match in any letter case. A section given as a model is opened, or it would not be validated."""
    merged, spellings = dict(base), dict[str, str]()
    for spelling, given in changes.items():
        key, value = str(spelling).lower(), vars(given) if isinstance(given, BaseModel) else given
        if spellings.setdefault(key, spelling) != spelling:
            raise NavalRogueError(f"config: {spellings[key]!r} and {spelling!r} name the same setting")
        if isinstance(value, Mapping) and depth:
            merged[key] = _merge(base[key] if isinstance(base.get(key), dict) else {}, value, depth - 1)
        else:
            merged[key] = value.item() if isinstance(value, np.generic) else value
    return merged


def _validate(values: dict[str, Any], config: Config) -> Settings:
    try:
        settings = Settings.model_validate(values)
        faults = list(unknown_names(settings))
    except ValidationError as error:
        faults = [(tuple(map(str, fault["loc"])), _complaint(fault)) for fault in error.errors()]
    if faults:
        raise NavalRogueError("\n".join(_describe(config, *fault) for fault in faults[:_FAULTS_SHOWN]))
    return settings


def _complaint(fault: Any) -> str:
    if fault["type"] == "value_error":
        return str(fault["ctx"]["error"])
    if fault["type"] == "too_long":
        return f"the table is limited to {fault['ctx']['max_length']} rows, those that come with the game included"
    is_table = fault["type"] in ("model_type", "dict_type")
    return (
        f"{'input should be a table of settings' if is_table else fault['msg'].lower()}, not {fault['input']!r:.80}"
    )


def _describe(config: Config, place: Place, complaint: str) -> str:
    place = tuple(key for key in place if key != "[key]")
    described = f"{'.'.join(['config', *place])}: {complaint}"
    if not isinstance(config, str | os.PathLike):
        return described
    stray = re.match(r"unknown setting '(.*?)'", complaint)
    line = line_of(_read_text(config), (*place, stray[1]) if stray else place)
    return f"settings file {config}{f', line {line}' if line else ''}: {described}"
