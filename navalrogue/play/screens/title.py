"""The main menu, over a voyage that a tree is sailing."""

import cmath
import math
from functools import partial

import pygame
from pygame import FRect, Surface

from navalrogue.errors import NavalRogueError
from navalrogue.kernels.records import named
from navalrogue.play.app import App, Screen
from navalrogue.play.choices import DIFFICULTIES, SIZES, random_level
from navalrogue.play.controls import Input
from navalrogue.play.match import Match, Setup
from navalrogue.play.screens.fitting import FittingOut
from navalrogue.play.screens.loading import launching
from navalrogue.play.screens.menus import UPGRADE_ICONS, MenuScreen, draw_ornament
from navalrogue.play.screens.settings import SettingsScreen
from navalrogue.play.screens.starts import Options, Starts
from navalrogue.play.stored.saves import list_saves
from navalrogue.play.ui import theme
from navalrogue.play.ui.canvas import Canvas
from navalrogue.play.ui.menu import Item, side_by_side, stack
from navalrogue.play.voyage import discard
from navalrogue.render import orbit, ship_pose
from navalrogue.state import LAST_LEVEL, PLAYER, TICK_S
from navalrogue.upgrades import UPGRADES

_LEFT, _WIDTH, _REMOVE_WIDTH = 64, 400, 88
_DIGITS = {getattr(pygame, f"KSCAN_{pad}{digit}"): digit for digit in "0123456789" for pad in ("", "KP_")}


def open_title(app: App, options: Options, first: str = "") -> Screen:
    """`first` is where to go on to at once: "voyage", "expedition", "fitting out" or "tutorial"."""

    def title(demo: Match) -> Title:
        return Title(Starts(app, options), demo, first)

    return launching(app, lambda: options.launch(Setup(level=random_level(), agent="admiral")), title)


class Title(MenuScreen):
    caption = "Main menu"

    def __init__(self, starts: Starts, demo: Match, first: str) -> None:
        super().__init__(starts.app)
        self._starts, self.choices, self._demo = starts, starts.choices, demo
        self._first = {
            "voyage": starts.new_voyage,
            "expedition": starts.new_expedition,
            "fitting out": self._fit_out,
            "tutorial": starts.teach,
        }.get(first)
        self._offset_s, self._angle_rad = 0.0, cmath.phase(demo.batch.worlds["ships"]["heading"][0, PLAYER]) + 0.9
        self._reported: set[str] = set()
        self.uncovered()

    def uncovered(self) -> None:
        self.app.store.refresh()
        self.saves, faults = list_saves(self.app.home / "saves")
        for fault in set(faults) - self._reported:
            self.app.window.notify(fault)
        self._reported.update(faults)
        self.menu.focus, self._removing = 0, False

    def back(self) -> None:
        self.menu.focus = len(self.items()) - 1

    def _step_level(self, step: int) -> None:
        level = (-1 if self.choices.level is None else self.choices.level) + step
        self._starts.choose("level", None if level < 0 else min(level, LAST_LEVEL))

    def _saved_items(self, row: FRect) -> list[Item]:
        saved = self.saves[0]
        world, kind = named(saved.world)[0], saved.header.setup.env
        facts = f"{kind:.20}, level {world.level}, {theme.clock(world.tick * TICK_S)} at sea"
        go_on = Item(
            "Continue", partial(self._starts.go_on, saved), note=f"{facts}, {world.ships[PLAYER].gold} gold."
        )
        if len(self.saves) > 1:
            go_on.note += f" {'X' if self.app.window.controls.using_pad else 'Delete'} removes it."
            go_on.value, go_on.adjust = f"Level {world.level}", self._turn_saves
        remove = Item("Sure?" if self._removing else "Remove", self._remove, note=f"{facts}.", centred=True)
        go_on.rect = row.move_to(w=row.w - _REMOVE_WIDTH - 4)
        remove.rect = FRect(row.right - _REMOVE_WIDTH, row.y, _REMOVE_WIDTH, row.h)
        return [go_on, remove]

    def _turn_saves(self, step: int) -> None:
        self.saves = self.saves[step:] + self.saves[:step]

    def _remove(self) -> None:
        if not self._removing:
            self._removing = True
            return
        try:
            discard(self.app, self.saves[0])
        except NavalRogueError as error:
            self.app.window.notify(str(error))
        self.uncovered()

    def items(self) -> list[Item]:
        starts, level = self._starts, "Random" if self.choices.level is None else str(self.choices.level)
        games = [
            Item("New voyage", starts.new_voyage, note="Sink ships, refit in port, and hunt down the boss fleet."),
            Item(
                "New expedition",
                self._fit_out,
                note="Choose a ship and allies, and take four keys before the storm.",
            ),
        ]
        short = [
            Item("Quick duel", starts.duel, note="One ship against its equal, with nothing at stake."),
            Item("Tutorial", starts.teach, note="Learn to sail, fight and trade in a few minutes."),
        ]
        choosers = [
            Item(
                "Level", value=level, adjust=self._step_level, note="Type a number. A level is always the same sea."
            ),
            starts.chooser("World", "size", list(SIZES), "A larger sea has more ports and more enemies."),
            starts.chooser("Terrain", "terrain", starts.terrains()),
            starts.chooser("Difficulty", "difficulty", list(DIFFICULTIES)),
            starts.chooser("Opponent", "opponent", starts.captains("opponent")),
        ]
        ends = [Item("Settings", self._settings), Item("Quit", self.app.quit)]
        stack(games, _LEFT, self.app.window.canvas.rect.centery - 150 + 24 * bool(self.saves), _WIDTH, 48)
        side_by_side(short, games[-1].rect.move(0, 48))
        stack(choosers, _LEFT, short[-1].rect.bottom + 18, _WIDTH, 40)
        side_by_side(ends, FRect(_LEFT, choosers[-1].rect.bottom + 18, _WIDTH, 40))
        saved = self._saved_items(games[0].rect.move(0, -48)) if self.saves else []
        return saved + games + short + choosers + ends

    def handle(self, event: Input) -> None:
        digit, erase = _DIGITS.get(event.scancode), event.scancode == pygame.KSCAN_BACKSPACE
        if (digit or erase) and self.menu.focused(self.items()).label == "Level":
            typed = "" if self.choices.level is None else str(self.choices.level)
            typed = typed + digit if digit else typed[:-1]
            if int(typed or 0) <= LAST_LEVEL:
                self._starts.choose("level", int(typed) if typed else None)
        elif self.saves and self.menu.focus < 2 and (event.scancode == pygame.KSCAN_DELETE or event.button == "X"):
            self.menu.focus = 1  # which the arrows cannot reach while they turn the saves
            self._remove()
        else:
            super().handle(event)
        self._removing &= self.menu.focus == 1

    def _frosted_sea(self) -> Surface:
        self._draw_sea(canvas := Canvas(self.app.window.canvas.surface.copy()))
        return canvas.frosted()

    def _settings(self) -> None:
        self.app.push(SettingsScreen(self.app, self._frosted_sea()))

    def _fit_out(self) -> None:
        self.app.push(FittingOut(self._starts, self._frosted_sea()))

    def update(self, seconds: float) -> None:
        if first := self._first:
            self._first = None
            first()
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
        if self._first:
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
