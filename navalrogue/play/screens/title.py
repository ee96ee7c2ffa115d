"""The main menu, over a voyage that a tree is sailing."""

import cmath
import math
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import pygame
from pygame import FRect

from navalrogue.ai import shipped_trees
from navalrogue.config import Config
from navalrogue.kernels.records import named
from navalrogue.play.app import App, Screen
from navalrogue.play.controls import Input
from navalrogue.play.match import LAST_LEVEL, Launcher, Match, Setup
from navalrogue.play.screens.loading import launching
from navalrogue.play.screens.menus import UPGRADE_ICONS, MenuScreen, draw_ornament
from navalrogue.play.screens.sailing import Sailing
from navalrogue.play.screens.settings import SettingsScreen
from navalrogue.play.stored.saves import SavedGame, Slot, list_saves, read_save, resume
from navalrogue.play.ui import theme
from navalrogue.play.ui.canvas import Canvas
from navalrogue.play.ui.menu import Item, next_of, stack
from navalrogue.play.voyage import DIFFICULTIES, SIZES, Voyage, new_setup, random_level, voyage_settings
from navalrogue.render import orbit, ship_pose
from navalrogue.state import PLAYER, TICK_S
from navalrogue.upgrades import UPGRADES

_LEFT, _WIDTH = 64, 400
_DIGITS = {getattr(pygame, f"KSCAN_{pad}{digit}"): digit for digit in "0123456789" for pad in ("", "KP_")}
_NOTES = {
    "Calm": "Enemies hit softly and reload slowly, and you start with gold.",
    "Normal": "The enemies that the agents meet.",
    "Savage": "Enemies hit harder and take longer to sink.",
    "corsair": "Chases, turns its broadside and fires.",
    "privateer": "Leads its shots, rounds islands and retreats when hurt.",
    "admiral": "Dodges, takes the wind and fights as a fleet.",
}


class Options(NamedTuple):
    """From the command line."""

    launch: Launcher
    policies: Sequence[str] = ()  # opponents to offer besides the shipped trees
    level: int | None = None
    opponent: str | None = None
    config: Config = None
    record_to: Path | None = None


def open_title(app: App, options: Options, set_sail: bool) -> Screen:
    def title(demo: Match) -> Title:
        return Title(app, options, demo, set_sail)

    return launching(app, lambda: options.launch(Setup(level=random_level(), agent="admiral")), title)


class Title(MenuScreen):
    caption = "Main menu"

    def __init__(self, app: App, options: Options, demo: Match, set_sail: bool) -> None:
        super().__init__(app)
        self._options, self._demo, self._set_sail = options, demo, set_sail
        self._opponents = list(
            dict.fromkeys([*shipped_trees(), *options.policies, *filter(None, [options.opponent])])
        )
        self.choices = app.profile.choices.model_copy()
        if options.level is not None:
            self.choices.level = options.level
        if options.opponent or self.choices.opponent not in self._opponents:
            self.choices.opponent = options.opponent or self._opponents[0]
        self._offset_s, self._angle_rad = 0.0, cmath.phase(demo.batch.worlds["ships"]["heading"][0, PLAYER]) + 0.9
        self._reported: set[str] = set()
        self.uncovered()

    def uncovered(self) -> None:
        self.app.store.refresh()
        self.saves, faults = list_saves(self.app.home / "saves")
        for fault in set(faults) - self._reported:
            self.app.window.notify(fault)
        self._reported.update(faults)
        self.menu.focus = 0

    def back(self) -> None:
        self.menu.focus = len(self.items()) - 1

    def _choose(self, name: str, value: object) -> None:
        setattr(self.choices, name, value)
        self.app.change(lambda profile: setattr(profile.choices, name, value))

    def _chooser(self, label: str, name: str, choices: list[str], note: str = "") -> Item:
        value = getattr(self.choices, name)
        return Item(
            label,
            value=Path(value).stem,
            adjust=lambda step: self._choose(name, next_of(choices, value, step)),
            note=note or _NOTES.get(value, ""),
        )

    def _step_level(self, step: int) -> None:
        level = (-1 if self.choices.level is None else self.choices.level) + step
        self._choose("level", None if level < 0 else min(level, LAST_LEVEL))

    def _continue_item(self) -> Item:
        saved = self.saves[0]
        world = named(saved.world)[0]
        note = f"Level {world.level}, {theme.clock(world.tick * TICK_S)} at sea, {world.ships[PLAYER].gold} gold."
        item = Item("Continue", partial(self._continue, saved), note=note)
        if len(self.saves) > 1:
            item.value, item.adjust = f"Level {world.level}", self._turn_saves
        return item

    def _turn_saves(self, step: int) -> None:
        self.saves = self.saves[step:] + self.saves[:step]

    def items(self) -> list[Item]:
        level = "Random" if self.choices.level is None else str(self.choices.level)
        learned = "It learned to fight by reinforcement." * (self.choices.opponent in self._options.policies)
        starts = [
            *([self._continue_item()] if self.saves else []),
            Item("New voyage", self.new_voyage, note="Sink ships, refit in port, and hunt down the boss fleet."),
            Item("Quick duel", self._duel, note="One ship against its equal, with nothing at stake."),
        ]
        choosers = [
            Item(
                "Level", value=level, adjust=self._step_level, note="Type a number. A level is always the same sea."
            ),
            self._chooser("World", "size", list(SIZES), "A larger sea has more ports and more enemies."),
            self._chooser("Difficulty", "difficulty", list(DIFFICULTIES)),
            self._chooser("Opponent", "opponent", self._opponents, learned),
        ]
        ends = [Item("Settings", self._settings), Item("Quit", self.app.quit)]
        top = self.app.window.canvas.rect.centery - 80 - 24 * len(starts)
        stack(starts, _LEFT, top, _WIDTH, 48)
        stack(choosers, _LEFT, starts[-1].rect.bottom + 20, _WIDTH, 40)
        return starts + choosers + stack(ends, _LEFT, choosers[-1].rect.bottom + 20, _WIDTH)

    def handle(self, event: Input) -> None:
        digit, erase = _DIGITS.get(event.scancode), event.scancode == pygame.KSCAN_BACKSPACE
        if (digit or erase) and self.menu.focused(self.items()).label == "Level":
            typed = "" if self.choices.level is None else str(self.choices.level)
            typed = typed + digit if digit else typed[:-1]
            if int(typed or 0) <= LAST_LEVEL:
                self._choose("level", int(typed) if typed else None)
        else:
            super().handle(event)

    def _settings(self) -> None:
        self._draw_sea(self.app.window.canvas)
        backdrop = self.app.window.canvas.frosted()
        self.draw(self.app.window.canvas)
        self.app.push(SettingsScreen(self.app, backdrop))

    def new_voyage(self) -> None:
        self.app.store.refresh()

        def launch() -> Match:
            config = voyage_settings(self.choices, self.app.profile.upgrades, self._options.config)
            return self._options.launch(new_setup("Voyage", self.choices, config))

        def sail(match: Match) -> Sailing:
            voyage = Voyage(self.app, match, Slot.new(self.app.home / "saves"))
            return Sailing(self.app, match, voyage, self.new_voyage, self._options.record_to)

        self.app.push(launching(self.app, launch, sail))

    def _continue(self, saved: SavedGame) -> None:
        slot = Slot(saved.path)

        def launch() -> Match:
            slot.claim()
            try:
                latest = read_save(slot.path)  # another copy of the game may have sailed on since it was listed
                return resume(latest, self._options.launch, self.app.profile.upgrades)
            except BaseException:
                slot.release()
                raise

        def sail(match: Match) -> Sailing:
            voyage = Voyage(self.app, match, slot)
            return Sailing(self.app, match, voyage, self.new_voyage, self._options.record_to)

        self.app.store.refresh()
        self.app.push(launching(self.app, launch, sail))

    def _duel(self) -> None:
        setup = new_setup("Duel", self.choices, {"run": {"victory_offers": 0}})
        sail = partial(Sailing, self.app, voyage=None, again=self._duel, record_to=self._options.record_to)
        self.app.push(launching(self.app, partial(self._options.launch, setup), sail))

    def update(self, seconds: float) -> None:
        if self._set_sail:
            self._set_sail = False
            self.new_voyage()
            return
        self._offset_s += seconds
        self._angle_rad += 0.05 * seconds
        while self._offset_s > 0:
            if self._demo.over:
                self._demo.restart(self._demo.setup.level)
            self._demo.step(None)
            self._offset_s -= TICK_S

    def _draw_sea(self, canvas: Canvas) -> None:
        batch = self._demo.batch
        aside_m = cmath.rect(19, self._angle_rad + math.pi / 2)  # keeps the ship clear of the menu
        camera = orbit(ship_pose(batch.worlds, PLAYER, self._offset_s)[0] + aside_m, self._angle_rad)
        self.app.window.stage.draw(canvas, batch.worlds, batch.cells[0], camera, self._offset_s)

    def draw(self, canvas: Canvas) -> None:
        if self._set_sail:
            canvas.surface.fill(theme.INK)
            return
        self._draw_sea(canvas)
        canvas.shade(FRect(0, 0, 800, canvas.rect.h), 225, 225, 235, 255, 190, 0, 0, 0)
        items, middle = self.items(), _LEFT + _WIDTH / 2
        top = items[0].rect.y
        canvas.text("Naval Rogue", (middle, top - 112), theme.LOGO, anchor="center")
        draw_ornament(canvas, middle, top - 70, _WIDTH / 2)
        canvas.text("One ship. One life. A sea of islands.", (middle, top - 44), theme.PROSE, theme.BRASS, "center")
        self.draw_rows(canvas, items)
        note = self.menu.focused(items).note
        canvas.text(note, (middle, items[-1].rect.bottom + 28), theme.SMALL, theme.MUTED, "center")
        self._draw_career(canvas)

    def _draw_career(self, canvas: Canvas) -> None:
        profile = self.app.profile
        records = profile.records
        if not (records.voyages or profile.upgrades):
            return
        card = FRect(0, 0, 372, 128).move_to(bottomright=(canvas.rect.w - 24, canvas.rect.h - 24))
        canvas.panel(card)
        best = theme.clock(records.fastest_victory_s) if records.fastest_victory_s else "—"
        figures = {
            "Voyages": records.voyages,
            "Victories": records.victories,
            "Sunk": records.ships_sunk,
            "Fastest": best,
        }
        for place, (label, figure) in enumerate(figures.items()):
            x = card.x + 54 + 88 * place
            canvas.text(str(figure), (x, card.y + 28), theme.FIGURE, anchor="center")
            canvas.text(label, (x, card.y + 52), theme.CAPTION, theme.MUTED, "center")
        canvas.rule(card.x + 20, card.right - 20, card.y + 74)
        canvas.text("Yours for good", (card.x + 22, card.y + 101), theme.CAPTION, theme.MUTED)
        for place, row in enumerate(reversed(UPGRADES)):
            colour = theme.BRASS if row.key in profile.upgrades else (*theme.FAINT, 130)
            canvas.icon(UPGRADE_ICONS[row.stat], (card.right - 34 - 38 * place, card.y + 101), 24, colour)
