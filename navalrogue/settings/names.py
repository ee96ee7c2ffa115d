"""The names by which settings refer to the rows of tables."""

from collections.abc import Iterator

from navalrogue.errors import unknown
from navalrogue.settings import Settings
from navalrogue.settings.content import Biome, Errand
from navalrogue.settings.sections import Name, Section

Place = tuple[str, ...]  # of a setting: its keys from the top


def names_in(settings: Settings) -> dict[str, list[str]]:
    """The rows of each table that a `Name` can refer to, in order."""
    return {
        "biome": [biome.name.lower() for biome in Biome],
        "errand": [errand.name.lower() for errand in Errand],
        "damage type": list(dict.fromkeys(shot.damage_type for shot in settings.shots.values())),
        "class": list(settings.classes),
        "shot": list(settings.shots),
        "effect": list(settings.effects),
        "ability": list(settings.abilities),
    }


def marker_of(section: Section, field: str) -> Name | None:
    return next((note for note in type(section).model_fields[field].metadata if isinstance(note, Name)), None)


def _sections(settings: Settings) -> Iterator[tuple[Place, Section]]:
    for key, value in settings:
        if isinstance(value, Section):
            yield (key,), value
        elif isinstance(value, dict):
            yield from (((key, name), row) for name, row in value.items())


def unknown_names(settings: Settings) -> Iterator[tuple[Place, str]]:
    """Each setting that names a row that is not there, with the complaint."""
    names = names_in(settings)
    for place, section in _sections(settings):
        for field, value in section:
            if isinstance(value, str | list | dict) and (marker := marker_of(section, field)):
                for name in [value] if isinstance(value, str) else value:
                    if name not in names[marker.table] and not (isinstance(value, dict) and not value[name]):
                        yield (*place, field), unknown(marker.table, name, names[marker.table])
