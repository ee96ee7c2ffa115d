"""Rewrites the tables of the manual that come from the code's declarations: `python docs/generate.py`."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sized
from enum import EnumType
from pathlib import Path
from typing import Any

from navalrogue.actions import ALL_BRANCHES, BRANCHES
from navalrogue.ai import compiler, reader
from navalrogue.ai.catalogue import NODE_TYPES, PortType
from navalrogue.ai.palette import default_text
from navalrogue.ai.table import Key, Kind
from navalrogue.senses.features import ALL_FEATURES, FEATURES
from navalrogue.settings import Section, Settings
from navalrogue.settings.content import Vessel
from navalrogue.state import BOARD_KEYS
from navalrogue.upgrades import UPGRADES
from navalrogue_envs import ACHIEVEMENTS, EXPEDITION_ACHIEVEMENTS, PRESETS, TERMS
from navalrogue_envs.scenarios import SCENARIOS

DOCS = Path(__file__).parent
_GENERATED = re.compile(r"(<!-- table: (\w+) ?(\w*) -->\n).*?(<!-- end -->)", re.DOTALL)


def _cell(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key} {_cell(share)}" for key, share in value.items())
    if isinstance(value, list):
        return ", ".join(value) or "none"
    return (
        str(value).lower() if isinstance(value, bool) else f"{value:g}" if isinstance(value, float) else str(value)
    )


def _table(header: Iterable[str], rows: Iterable[Iterable[Any]]) -> str:
    titles = list(header)
    return "".join(f"| {' | '.join(map(_cell, row))} |\n" for row in (titles, ["---"] * len(titles), *rows))


def _standard_or_appended(part: str, rows: Iterable[Any], standard: Sized) -> list[Any]:
    return list(rows)[len(standard) :] if part == "expedition" else list(rows)[: len(standard)]


def _limits(field: Any) -> str:
    return " to ".join(_cell(getattr(it, end)) for it in field.metadata for end in ("ge", "le") if hasattr(it, end))


def _flatten(changes: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in changes.items():
        yield from (
            _flatten(value, f"{prefix}{key}.") if isinstance(value, Mapping) else [(f"`{prefix}{key}`", value)]
        )


def settings(name: str) -> str:
    """A section's settings. A section made of like sections has a column of defaults for each."""
    section = getattr(Settings(), name) if name else Settings()
    parts = {f"`{key}`": part for key, part in section if name and isinstance(part, Section)} or {
        "Default": section
    }
    first = next(iter(parts.values()))
    rows = [
        (f"`{key}`", *(getattr(part, key) for part in parts.values()), _limits(field), field.description)
        for key, field in type(first).model_fields.items()
        if not isinstance(getattr(first, key), Section | dict)
    ]
    return _table(("Setting", *parts, "Limits", "Meaning"), rows)


def columns(name: str) -> str:
    """What a row of one of the expedition's tables may hold."""
    blank = type(next(iter(getattr(Settings(), name).values())))()
    fields = type(blank).model_fields.items()
    rows = [(f"`{key}`", getattr(blank, key), _limits(field), field.description) for key, field in fields]
    return _table(("Key", "Default", "Limits", "Meaning"), rows)


def content(name: str) -> str:
    """The rows of that table, each with the keys in which it differs from a blank one."""
    rows = [
        (f"`{key}`", "; ".join(f"`{it}` {_cell(value)}" for it, value in row if value != getattr(type(row)(), it)))
        for key, row in getattr(Settings(), name).items()
    ]
    return _table(("Name", "Figures"), rows)


def classes(_: str) -> str:
    rows = Settings().classes
    return _table(
        ("Class", *map("`{}`".format, Vessel.model_fields)),
        [(f"`{key}`", *dict(row).values()) for key, row in rows.items()],
    )


def scenario(name: str) -> str:
    return _table(("Setting", "Value"), _flatten(SCENARIOS[name].changes))


def actions(part: str) -> str:
    rows = [
        (index, f"`{branch}`", ", ".join(f"{number} `{choice}`" for number, choice in enumerate(choices)))
        for index, (branch, choices) in _standard_or_appended(part, enumerate(ALL_BRANCHES.items()), BRANCHES)
    ]
    return _table(("Index", "Branch", "Choices"), rows)


def features(part: str) -> str:
    rows = [
        (index, f"`{name}`", f"{figure.low:g} to 1", figure.scale, figure.meaning)
        for index, (name, figure) in _standard_or_appended(part, enumerate(ALL_FEATURES), FEATURES)
    ]
    return _table(("Index", "Feature", "Bounds", "Scale", "Meaning"), rows)


def presets(_: str) -> str:
    rows = [(f"`{term}`", *(weights.get(term, 0) for weights in PRESETS.values())) for term in TERMS]
    return _table(("Term", *(f"`{name}`" for name in PRESETS)), rows)


def achievements(part: str) -> str:
    rows = _standard_or_appended(part, EXPEDITION_ACHIEVEMENTS.items(), ACHIEVEMENTS)
    return _table(("Achievement", "Earned by"), [(f"`{name}`", row.description) for name, row in rows])


def upgrades(_: str) -> str:
    return _table(("Upgrade", "Name", "Effect"), [(row.title, f"`{row.key}`", row.effect) for row in UPGRADES])


def _port(port: PortType) -> str:
    name, default = f"{{{port.name}}}" if port.kind is Key else port.name, default_text(port)
    choices = ", ".join(port.kind.__members__).lower() if isinstance(port.kind, EnumType) else ""
    note = (
        "repair, or such as standard_aerodynamics"
        if port.name == "item"
        else "a point"
        if port.kind is complex
        else choices
    )
    return f"`{name}{'' if default is None else f'={default}'}`" + (f" ({note})" if note else "")


def nodes(category: str) -> str:
    rows = [
        (f"`{node.name}`", ", ".join(map(_port, node.ports)), node.description)
        for node in NODE_TYPES.values()
        if node.category == category and node.kind != Kind.PYTHON
    ]
    return _table(("Node", "Ports", "Behaviour"), rows)


def tree_limits(_: str) -> str:
    limits = {
        "Nodes, with subtrees in place": compiler.MAX_NODES,
        "Depth, with subtrees in place": reader.MAX_DEPTH,
        "Blackboard keys, those of subtrees included": BOARD_KEYS,
        "Files": reader.MAX_FILES,
        "Bytes in all the files": reader.MAX_BYTES,
        "Trees and includes in all the files": reader.MAX_SECTIONS,
        "Elements in a file": reader.MAX_ELEMENTS,
        "Attributes of an element": reader.MAX_ATTRIBUTES,
        "Characters in a name or a port's value": reader.MAX_WORD,
    }
    return _table(("Of", "At most"), [(name, f"{limit:,}") for name, limit in limits.items()])


_KINDS = (
    *(settings, columns, content, classes, scenario, actions, features),
    *(presets, achievements, upgrades, nodes, tree_limits),
)
_TABLES: dict[str, Callable[[str], str]] = {table.__name__: table for table in _KINDS}


def refreshed(page: str) -> str:
    """The page with a fresh table between each `<!-- table: KIND NAME -->` and its `<!-- end -->`."""
    return _GENERATED.sub(lambda found: f"{found[1]}\n{_TABLES[found[2]](found[3])}\n{found[4]}", page)


if __name__ == "__main__":
    for path in DOCS.rglob("*.md"):
        path.write_text(refreshed(path.read_text("utf-8")), "utf-8", newline="\n")
