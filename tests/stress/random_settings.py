"""Seeded settings that are valid, and often at their limits. A new setting is covered as soon as it exists."""

import contextlib

from navalrogue import NavalRogueError
from navalrogue.config import load_settings
from navalrogue.packing import pack_rules
from navalrogue.settings import Section, Settings
from navalrogue.settings.names import marker_of, names_in
from navalrogue.settings.sections import Names, Shares
from navalrogue.settings.systems import System
from navalrogue.settings.terrain import GENERATORS
from navalrogue.upgrades import UPGRADES
from navalrogue_envs.scenarios import SCENARIOS, default_settings

_TABLES = ("effects", "shots", "abilities", "classes", "contracts")  # each before those that name its rows
# Ships that are rich, tough and close together reach the rules that a cautious voyage seldom does.
BUSY = {
    "ports": {"zone_m": 250.0, "spacing_m": 100.0},
    "enemies": {"spacing_m": 60.0, "patrol": True},
    "ships": {"player": {"durability": 2000.0, "ball_damage": 15.0}},
    "loot": {"pickup_m": 150.0},
    "run": {"start_gold": 900},
    "keys": {"zone_m": 400.0, "take_s": 2.0, "return_s": 10.0},
    "director": {"lull_s": 5.0},
    "sites": {"spacing_m": 80.0, "whirlpool_m": 40.0},
}


def some_of(chance, names):
    return [name for name in names if chance.random() < 0.5]


def _figure(chance, field, usual):
    low, high = (next(getattr(note, end) for note in field.metadata if hasattr(note, end)) for end in ("ge", "le"))
    near = min(max(usual * 2 ** chance.uniform(-2, 2), low), high)
    return field.annotation(chance.choice([low, high, chance.uniform(low, high), near, near]))


def _changes(chance, section, names, rate):
    """Each of a section's figures, switches and names is drawn afresh at this rate."""
    changes = {}
    for key, usual in section:
        field, marker = type(section).model_fields[key], marker_of(section, key)
        if isinstance(usual, Section):
            changes[key] = _changes(chance, usual, names, rate)
        elif chance.random() >= rate:
            continue
        elif isinstance(marker, Shares):
            changes[key] = {name: chance.choice([-3, 1, chance.random()]) for name in names[marker.table]}
        elif marker:
            rows = names[marker.table]
            changes[key] = some_of(chance, rows) if isinstance(marker, Names) else chance.choice(rows)
        else:
            changes[key] = not usual if field.annotation is bool else _figure(chance, field, usual)
    return changes


def random_settings(chance, env, extended) -> Settings:
    """With `extended`, the expedition's systems, its content and the terrain vary too."""
    settings, rate = default_settings(env), chance.choice([0.03, 0.1, 0.3, 0.6])

    def amend(changes):
        """Each is tried by itself, so that one contradiction does not cost the rest."""
        nonlocal settings
        with contextlib.suppress(NavalRogueError):
            amended = load_settings(changes, settings)
            pack_rules(SCENARIOS[env].mission, amended)
            settings = amended

    if extended:
        stock = default_settings("Expedition")
        for key in some_of(chance, [key for key, section in stock if isinstance(section, System)]):
            amend({key: getattr(stock, key)})
        amend({"allies": {"count": chance.choice([0, 0, 1, 4]), "carry_on": chance.random() < 0.5}})
    if chance.random() < 0.4:
        amend(BUSY)
    for table in _TABLES if settings.is_expedition else ():
        rows = dict(getattr(settings, table))
        rows |= {f"new_{number}": chance.choice(list(rows.values())) for number in range(chance.choice([0, 0, 3]))}
        for name, row in rows.items():
            if (changes := _changes(chance, row, names_in(settings), rate)) or name.startswith("new_"):
                amend({table: {name: dict(row) | changes}})
    for key, section in settings:
        is_played = isinstance(section, Section) and (extended or not isinstance(section, System))
        if is_played and (
            changes := _changes(chance, section, names_in(settings), rate / (1 + 2 * (key == "world")))
        ):
            amend({key: changes})
    if chance.random() < rate:
        keys = [row.key for row in UPGRADES]
        amend({"standard_upgrades": some_of(chance, keys), "permanent_upgrades": some_of(chance, keys)})
    if extended:
        amend({"terrain": chance.choice([*GENERATORS, list(GENERATORS), "tutorial"])})
    return settings
