"""The names, icons and descriptions of the rows of the expedition's tables. All come from a row's own figures,
so one that a user's settings add has them too."""

from typing import Any, NamedTuple

from navalrogue.expedition_state import Business
from navalrogue.play.ui import theme
from navalrogue.settings import Settings
from navalrogue.settings.content import Ability, Effect, ShotType, Vessel

REFIT_LOOKS = {  # icon, and what the setting of the same name does
    Business.QUICK_LOADERS: ("cannon", "The guns' cooldown is {:.0%} shorter"),
    Business.DEEP_MAGAZINE: ("grape", "The hold takes {:.0%} more shot"),
    Business.HARDY_CREW: ("bolt", "Energy returns {:.0%} faster"),
}
_SHOT_ICONS = {"rigging": "chain", "crew": "grape", "fire": "flame"}  # by damage type


class Entry(NamedTuple):
    title: str
    icon: str
    row: Any  # its settings
    colour: theme.Colour = theme.CREAM


def title_of(name: str) -> str:
    return name.replace("_", " ").capitalize()


def _ability_icon(ability: Ability) -> str:
    for figure, icon in (
        (ability.blast_m, "target"),
        (ability.directions, "burst"),
        (ability.repairs, "hammer"),
        (ability.absorbs, "shield"),
    ):
        if figure:
            return icon
    return "oars"


def _effect_entry(name: str, effect: Effect) -> Entry:
    icon = "cannon" if effect.reload else "sail"
    if effect.damage_per_s:
        icon = "flame" if effect.damage_per_s > 0 else "hammer"
    helps = effect.speed + effect.turning - effect.reload - effect.damage_per_s > 0
    return Entry(title_of(name), icon, effect, theme.GREEN if helps else theme.AMBER)


def _changes(*shares: tuple[str, float]) -> list[str]:
    return [f"{what} {share:+.0%}".replace("-", "\N{MINUS SIGN}") for what, share in shares if share]


def _effect_text(name: str, effect: Effect) -> str:
    conditions = (
        (effect.raking, "from bow or stern"),
        (effect.within_m < 10_000, f"within {effect.within_m:g} m"),
        (effect.below_hull < 1, f"below {effect.below_hull:.0%} hull"),
        (effect.needs, f"on {' or '.join(map(title_of, effect.needs)).lower()}"),
    )
    words = _changes(("damage", effect.bonus))
    if effect.duration_s:
        lasting = _changes(("speed", effect.speed), ("turning", effect.turning), ("cooldown", effect.reload))
        detail = f" ({', '.join(lasting)})" * bool(lasting)
        words.append(f"{title_of(name).lower()} for {effect.duration_s:g} s{detail}")
    return " ".join([" and ".join(words), *(text for holds, text in conditions if holds)])


def ability_text(ability: Ability) -> str:
    parts = (
        (ability.blast_m, f"lobs a shell at the nearest foe, with a blast of {ability.blast_m:g} m"),
        (ability.directions, f"fires in {ability.directions} directions at once"),
        (ability.repairs, f"mends {ability.repairs:.0%} of the hull"),
        (ability.absorbs, f"absorbs damage up to {ability.absorbs:.0%} of the hull"),
        (ability.speed, "stops the ship" if ability.speed == -1 else "".join(_changes(("speed", ability.speed)))),
        (ability.evades, "shot misses you"),
        (ability.silences, "silences the guns"),
        (ability.fragile, "a hit ends it"),
    )
    lasting = f"for {ability.duration_s:g} s: " * bool(ability.duration_s)
    return (lasting + ", ".join(text for figure, text in parts if figure)).capitalize()


def ability_terms(ability: Ability) -> str:
    charges, calm = f"{ability.charges} charges, " * (ability.charges > 1), " of calm" * ability.calm_recovery
    return f"{ability.energy:g} energy, {charges}{ability.cooldown_s:g} s{calm}"


def shot_terms(shot: ShotType) -> str:
    return f"{shot.stock} volleys" if shot.stock else "No limit"


class Glossary:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._tables = {
            "classes": [Entry(title_of(name), "ship", row) for name, row in settings.classes.items()],
            "shots": [
                Entry(title_of(name), _SHOT_ICONS.get(row.damage_type, "ball"), row)
                for name, row in settings.shots.items()
            ],
            "effects": [_effect_entry(name, row) for name, row in settings.effects.items()],
            "abilities": [
                Entry(title_of(name), _ability_icon(row), row) for name, row in settings.abilities.items()
            ],
            "contracts": [Entry(title_of(name), "scroll", row) for name, row in settings.contracts.items()],
        }

    def entry(self, table: str, row: float) -> Entry:
        """Any number gives some entry, as an event in a file may hold any."""
        entries = self._tables[table]
        return entries[int(row) % len(entries)]

    def carried(self, vessel: Vessel, table: str) -> list[Entry]:
        """The "shots" or "abilities" of a class in the player's hands, in the order of their table."""
        names = set(getattr(vessel, table)) - set(getattr(self.settings.roster, f"withheld_{table}"))
        return [self.entry(table, row) for row, name in enumerate(getattr(self.settings, table)) if name in names]

    def shot_text(self, shot: ShotType) -> str:
        effects = (_effect_text(name, self.settings.effects[name]) for name in shot.effects)
        parts = [*_changes(("damage", shot.damage - 1), ("range", shot.reach - 1)), *filter(None, effects)]
        return "; ".join(parts).capitalize() or "Plain shot"

    def shots_against(self, vessel: Vessel, weak: bool) -> str:
        """The shot that a class is weak to, or else resists, as a list in words."""
        shares = {name: vessel.resists.get(shot.damage_type, 0) for name, shot in self.settings.shots.items()}
        names = [name for name, share in shares.items() if (share < 0 if weak else share > 0)]
        return ", ".join(map(title_of, names)).lower()
