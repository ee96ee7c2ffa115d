"""Packs settings into the record that kernels read."""

from collections.abc import Iterator, Mapping
from typing import Any

from navalrogue.errors import NavalRogueError
from navalrogue.expedition_state import BEACONS, RESERVES
from navalrogue.kernels.records import Records, zeros
from navalrogue.settings import MAX_SHIPS, Section, Settings
from navalrogue.settings.content import MAX_SHOTS, TABLES
from navalrogue.settings.hand_made import HandMade
from navalrogue.settings.names import marker_of, names_in
from navalrogue.settings.sections import Names, Shares
from navalrogue.settings.systems import System
from navalrogue.settings.terrain import GENERATORS
from navalrogue.state import BOSS_MISSIONS, Mission, Role, Rules
from navalrogue.upgrades import UPGRADES, WARES
from navalrogue.world.sources.survey import survey


def _guard_count(settings: Settings) -> int:
    return BEACONS * settings.keys.guards * settings.keys.on


def _reserve_count(settings: Settings) -> int:
    return RESERVES * (settings.director.on or settings.surprises.ambush > 0)


def enemy_count(mission: Mission, settings: Settings) -> int:
    """Enemies outside the boss fleet."""
    if mission == Mission.DUEL:
        return settings.enemies.duel_ships
    roaming = settings.enemies.per_port * settings.ports.count + settings.enemies.extra
    return roaming + _guard_count(settings) + _reserve_count(settings)


def ally_count(mission: Mission, settings: Settings) -> int:
    return settings.enemies.duel_ships - 1 if mission == Mission.DUEL else settings.allies.count


def ship_count(mission: Mission, settings: Settings) -> int:
    fleet = (1 + settings.boss.escorts) * (mission in BOSS_MISSIONS)
    return 1 + enemy_count(mission, settings) + fleet + ally_count(mission, settings)


def _complaints(mission: Mission, settings: Settings) -> Iterator[str]:
    ships, duel = ship_count(mission, settings), mission == Mission.DUEL
    if ships > MAX_SHIPS:
        further = ", keys.guards, allies.count, the director's reserves" * settings.is_expedition
        yield (
            f"config: ports.count, enemies.per_port, enemies.extra{further} and boss.escorts make {ships} ships; "
            f"the limit is {MAX_SHIPS}"
        )
    if mission == Mission.NAVIGATE and not settings.ports.count:
        yield "config.ports.count: there must be a port to navigate to"
    if mission == Mission.SKIRMISH and enemy_count(mission, settings) == _reserve_count(settings):
        yield "config.enemies.extra: a skirmish needs an enemy"
    if settings.keys.on and mission != Mission.VOYAGE:
        yield "config.keys.on: the keys are for Voyage, Campaign and Expedition"
    if duel and (settings.allies.count or _reserve_count(settings)):
        yield "config: a duel has no allies.count, director.on or surprises.ambush; see enemies.duel_ships"


def _row(section: Section, names: Mapping[str, list[str]]) -> tuple[Any, ...]:
    def packed(field: str, value: Any) -> Any:
        if isinstance(value, Section):
            return _row(value, names)
        if not (marker := marker_of(section, field)):
            return value
        rows = names[marker.table]
        if isinstance(marker, Shares):
            return [value.get(name, 0.0) for name in rows] + [0.0] * (MAX_SHOTS - len(rows))
        return sum(1 << rows.index(name) for name in value) if isinstance(marker, Names) else rows.index(value)

    return tuple(packed(field, value) for field, value in section)


def _pack_systems(record: Any, settings: Settings) -> None:
    names = names_in(settings)
    record["on"], record["class_count"], record["shot_count"] = True, len(settings.classes), len(settings.shots)
    record["guard_count"], record["reserve_count"] = _guard_count(settings), _reserve_count(settings)
    for key, section in settings:
        if isinstance(section, System):
            record[key] = _row(section, names)
    for table in TABLES:
        for index, row in enumerate(getattr(settings, table).values()):
            record[table][0, index] = _row(row, names)


def _pack_source(record: Any, settings: Settings) -> None:
    for section in ("cellular", "voronoi", "regions", "clusters", "relief"):
        record[section] = _row(getattr(settings, section), {})
    if isinstance(settings.terrain, HandMade):
        record["chart_key"], _, record["marks"] = survey(settings)
    else:
        record["generators"] = sum(1 << GENERATORS.index(name) for name in settings.terrain)


def pack_rules(mission: Mission, settings: Settings) -> Records:
    """One `Rules` record, in an array of length one."""
    for complaint in _complaints(mission, settings):
        raise NavalRogueError(complaint)
    rules = zeros(Rules, 1)
    rules["mission"] = mission
    rules["extended"] = settings.is_expedition or settings.terrain != ["perlin"]
    rules["enemy_count"] = enemy_count(mission, settings)
    rules["ally_count"] = ally_count(mission, settings)
    rules["ship_count"] = ship_count(mission, settings)
    rules["terrain"] = _row(settings.world, {})
    _pack_source(rules["source"], settings)
    for section in ("wind", "sailing", "guns", "ports", "enemies", "boss", "loot", "run"):
        rules[section] = _row(getattr(settings, section), {})
    rules["classes"][0] = [_row(getattr(settings.ships, role.name.lower()), {}) for role in Role]
    for tier in ("standard", "permanent"):
        for row in UPGRADES:
            ware, price = WARES.index(f"{tier}_{row.key}"), getattr(settings.upgrades, row.key)
            rules["wares"][0, ware] = (row.stat, getattr(price, f"{tier}_gold"), price.gain)
            rules["start_wares"] |= (row.key in getattr(settings, f"{tier}_upgrades")) << ware
    if settings.is_expedition:
        _pack_systems(rules["expedition"], settings)
    return rules
