"""Reads settings from a mapping or a TOML file."""

import os
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel, ValidationError

from navalrogue.chart_files import SHIPPED, ChartFile, read_chart
from navalrogue.errors import NavalRogueError, read_limited, unknown
from navalrogue.settings import Settings
from navalrogue.settings.content import TABLES
from navalrogue.settings.hand_made import ENEMY, MAX_CELLS, PORT, ChartFault, HandMade
from navalrogue.settings.lines import line_of
from navalrogue.settings.names import Place, unknown_names
from navalrogue.settings.terrain import GENERATORS

Config = Mapping[str, Any] | Settings | str | os.PathLike[str] | None

MAX_FILE_BYTES = 1 << 18
_FAULTS_SHOWN = 8
# The parser's work grows with the square of a key's parts, and Python will not print so long a number.
_OUTLANDISH = re.compile(
    r"""(?:^|[{,\[])[ \t]*(?:(?:[\w-]+|"(?:[^"\\\n]|\\.)*"|'[^'\n]*')[ \t]*\.[ \t]*){32}|\b0[xob]\w{1000}""",
    re.MULTILINE,
)
_LAGOON_SHARE, _LEAST_LAGOON_M = 0.22, 150.0  # of a small map's width, the most that the radius takes
_WIDEST = {"size_cells": MAX_CELLS}  # any chart fits it
_SPACINGS = (("ports", "spacing_m"), ("enemies", "spacing_m"), ("boss", "distance_m"))


def read_config(config: Config) -> Mapping[str, Any]:
    """The nested mapping that `config` stands for, not yet validated. A file's chart is found from that file."""
    if config is None or isinstance(config, Mapping):
        return config or {}
    if isinstance(config, Settings):
        return config.model_dump()
    if not isinstance(config, str | os.PathLike):
        raise NavalRogueError(f"config must be a mapping or the path of a TOML file, not {config!r}")
    try:
        if found := _OUTLANDISH.search(text := _read_text(config)):
            line = text.count("\n", 0, found.start()) + 1
            raise NavalRogueError(
                f"settings file {config}, line {line}: a key is limited to 32 parts, and a number to 1,000 digits"
            )
        values = tomllib.loads(text)
    except NavalRogueError:
        raise
    except (ValueError, RecursionError) as error:
        raise NavalRogueError(f"settings file {config} is not valid UTF-8 TOML: {error}") from None
    for key, value in values.items():
        if key.lower() == "terrain" and isinstance(value, str) and Path(value).suffix:
            values[key] = str(Path(config).parent / value)
    return values


def _read_text(path: str | os.PathLike[str]) -> str:
    return read_limited(Path(path), "settings file", MAX_FILE_BYTES).decode("utf-8-sig")


def load_settings(config: Config = None, defaults: Settings | None = None) -> Settings:
    """`defaults` with the changes in `config`.

    A new chart gives the map its size, and as many ports and enemies as it marks. On a smaller map, spacings shrink
    in proportion, and the lagoon if it must. None of this touches a setting that `config` gives.
    """
    defaults = defaults or Settings()
    changes = _merge({}, vars(config) if isinstance(config, Settings) else read_config(config))
    base, file = defaults.model_dump(), None
    if path := _chart_path(changes.get("terrain"), config):
        file = read_chart(path)
        changes["terrain"] = file.chart
    _keep_stored_order(base, changes)
    if "terrain" in changes:
        base["terrain"] = terrain = _validate({"terrain": changes.pop("terrain"), "world": _WIDEST}, config).terrain
        if isinstance(terrain, HandMade) and terrain != defaults.terrain:
            _suit_chart(base, terrain)
    settings = _validate(_merge(base, changes), config)
    if (scale := _width_m(settings) / _width_m(defaults)) < 1:
        for section, key in _SPACINGS:
            base[section][key] *= scale
        if settings.keys.on:
            widest_m = max(_LAGOON_SHARE * _width_m(settings), _LEAST_LAGOON_M)
            base["keys"]["lagoon_m"] = min(defaults.keys.lagoon_m, widest_m)
        settings = _validate(_merge(base, changes), config)
    if file:
        _check_marks(settings, file)
    return settings


def _keep_stored_order(base: dict[str, Any], changes: dict[str, Any]) -> None:
    """Stored settings spell out every table from its start, and a saved game refers to their rows by place.

    So those keep their order, and the rows that a later release brings go last.
    """
    tables = [(base[table], changes.get(table)) for table in TABLES]
    if all(isinstance(given, dict) and list(given)[:3] == list(usual)[:3] for usual, given in tables):
        for table in TABLES:
            base[table] = {name: {} for name in changes[table]} | base[table]


def _chart_path(terrain: Any, config: Config) -> Path | None:
    """The file that the setting names, if it names one."""
    if isinstance(terrain, os.PathLike):
        return Path(terrain)
    if not isinstance(terrain, str) or terrain.lower() in GENERATORS:
        return None
    if terrain.lower() in SHIPPED:
        return SHIPPED[terrain.lower()]
    if not Path(terrain).suffix:
        complaint = f"{unknown('terrain', terrain, [*GENERATORS, *SHIPPED])} Or give a .txt or .png chart file."
        raise NavalRogueError(_describe(config, ("terrain",), complaint))
    return Path(terrain)


def _suit_chart(values: dict[str, Any], chart: HandMade) -> None:
    """An environment that has no ports, or no enemies, leaves their marks out."""
    ports, enemies = values["ports"], values["enemies"]
    values["world"]["size_cells"] = chart.size_cells
    if chart.count(ENEMY) and enemies["per_port"] * ports["count"] + enemies["extra"]:
        enemies.update(per_port=0, extra=chart.count(ENEMY))
    if chart.count(PORT) and ports["count"]:
        ports["count"] = chart.count(PORT)


def _check_marks(settings: Settings, file: ChartFile) -> None:
    """Now, while their places in the file are known."""
    from navalrogue.world.sources.survey import survey  # so that other settings load without the compiler

    try:
        survey(settings)
    except ChartFault as fault:
        raise file.explain(fault) from None


def _width_m(settings: Settings) -> float:
    return settings.world.size_cells * settings.world.cell_m


def _merge(base: dict[str, Any], changes: Mapping[str, Any], depth: int = 3) -> dict[str, Any]:
    """Names match in any letter case. A section given as a model is opened, or it would not be validated."""
    merged, spellings = dict(base), dict[str, str]()
    for spelling, given in changes.items():
        key, value = str(spelling).lower(), vars(given) if isinstance(given, BaseModel) else given
        if spellings.setdefault(key, spelling) != spelling:
            raise NavalRogueError(f"config: {spellings[key]!r:.80} and {spelling!r:.80} name the same setting")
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
    described = f"{'.'.join(['config', *place]):.200}: {complaint}"
    if not isinstance(config, str | os.PathLike):
        return described
    stray = re.match(r"unknown setting '(.*?)'", complaint)
    line = line_of(_read_text(config), (*place, stray[1]) if stray else place)
    return f"settings file {config}{f', line {line}' if line else ''}: {described}"
