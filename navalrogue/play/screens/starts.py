"""The choices that the menus share, and the starting of each kind of game from them."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from navalrogue.ai import shipped_trees
from navalrogue.config import Config, load_settings
from navalrogue.play import tutorial
from navalrogue.play.app import App
from navalrogue.play.choices import TERRAINS, new_setup, unhurried, voyage_settings
from navalrogue.play.match import Launcher, Match
from navalrogue.play.screens.loading import launching
from navalrogue.play.screens.sailing import Sailing
from navalrogue.play.screens.teaching import Teaching
from navalrogue.play.stored.saves import SavedGame, Slot, read_save, resume
from navalrogue.play.ui.menu import Item, next_of
from navalrogue.play.voyage import Voyage
from navalrogue.settings import Settings

_NOTES = {
    "Calm": "Enemies hit softly and reload slowly, and you start with gold.",
    "Normal": "The enemies that the agents meet.",
    "Savage": "Enemies hit harder and take longer to sink.",
    "corsair": "Chases, turns its broadside and fires.",
    "privateer": "Leads its shots, rounds islands and retreats when hurt.",
    "admiral": "Dodges, takes the wind and fights as a fleet.",
    "random": "Gives orders at random.",
    "Usual": "Perlin islands on a voyage, and any of the four on an expedition.",
    "perlin": "Many islands, in open sea.",
    "cellular": "Low, ragged land round wide sounds.",
    "voronoi": "Large islands, parted by straits.",
    "clusters": "A maze of channels.",
}


class Options(NamedTuple):
    """From the command line."""

    launch: Launcher
    expedition: Settings  # the environment's
    policies: Sequence[str] = ()  # captains to offer besides the shipped trees
    presets: Mapping[str, Any] = {}  # fields of `Choices`
    config: Config = None
    record_to: Path | None = None


def _stem(name: str) -> str:
    return Path(name).stem


class Starts:
    def __init__(self, app: App, options: Options) -> None:
        self.app, self._options = app, options
        self.expedition = load_settings(options.config, options.expedition)
        self.choices = app.profile.choices.model_copy(update=self._configured() | dict(options.presets))
        classes = list(self.expedition.classes)
        offered = {"ship": classes, "ally_ship": classes, "terrain": self.terrains()}
        for name, values in (offered | {seat: self.captains(seat) for seat in ("opponent", "ally")}).items():
            if getattr(self.choices, name) not in values:
                setattr(self.choices, name, values[0])

    def _configured(self) -> dict[str, Any]:
        """What the settings file itself says of the choices, which is where they then start."""

        def choices_in(settings: Settings) -> dict[str, Any]:
            return {
                "ship": settings.roster.player,
                "ally_ship": settings.roster.ally,
                "allies": settings.allies.count,
            }

        usual = choices_in(self._options.expedition)
        given = {name: value for name, value in choices_in(self.expedition).items() if value != usual[name]}
        return given | (
            {"terrain": TERRAINS[0]} if self.expedition.terrain != self._options.expedition.terrain else {}
        )

    def _with_preset(self, name: str, values: Sequence[str]) -> list[str]:
        return list(dict.fromkeys([*values, self._options.presets.get(name, values[0])]))

    def captains(self, seat: str) -> list[str]:
        return self._with_preset(seat, [*shipped_trees(), *self._options.policies, "random"])

    def terrains(self) -> list[str]:
        return self._with_preset("terrain", TERRAINS)

    def choose(self, name: str, value: object) -> None:
        setattr(self.choices, name, value)
        self.app.change(lambda profile: setattr(profile.choices, name, value))

    def chooser(
        self, label: str, name: str, values: Sequence[Any], note: str = "", shown: Callable[[Any], str] = _stem
    ) -> Item:
        value = getattr(self.choices, name)
        learned = "It learned to fight by reinforcement." * (value in self._options.policies)
        return Item(
            label,
            value=shown(value),
            adjust=lambda step: self.choose(name, next_of(values, value, step)),
            note=note or _NOTES.get(value, learned),
        )

    def _sail(self, launch: Callable[[], Match], slot: Slot) -> None:
        def sail(match: Match) -> Sailing:
            again = self.new_expedition if match.setup.env == "Expedition" else self.new_voyage
            return Sailing(self.app, match, Voyage(self.app, match, slot), again, self._options.record_to)

        self.app.store.refresh()
        self.app.push(launching(self.app, launch, sail))

    def _new(self, env: str, defaults: Settings) -> None:
        def launch() -> Match:
            config = voyage_settings(self.choices, self.app.profile.upgrades, self._options.config, defaults)
            return self._options.launch(new_setup(env, self.choices, config))

        self._sail(launch, Slot.new(self.app.home / "saves"))

    def new_voyage(self) -> None:
        self._new("Voyage", unhurried())

    def new_expedition(self) -> None:
        self._new("Expedition", self._options.expedition)

    def go_on(self, saved: SavedGame) -> None:
        slot = Slot(saved.path)

        def launch() -> Match:
            slot.claim()
            try:
                latest = read_save(slot.path)  # another copy of the game may have sailed on since it was listed
                return resume(latest, self._options.launch, self.app.profile.upgrades)
            except BaseException:
                slot.release()
                raise

        self._sail(launch, slot)

    def duel(self) -> None:
        setup = new_setup("Duel", self.choices, {"run": {"victory_offers": 0}})
        sail = partial(Sailing, self.app, voyage=None, again=self.duel, record_to=self._options.record_to)
        self.app.push(launching(self.app, partial(self._options.launch, setup), sail))

    def teach(self) -> None:
        sail = partial(Teaching, self.app, again=self.teach, record_to=self._options.record_to)
        self.app.push(launching(self.app, partial(self._options.launch, tutorial.SETUP), sail))
