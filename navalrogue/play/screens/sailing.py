"""A person at the helm."""

from collections.abc import Callable
from pathlib import Path

from pygame import FRect

from navalrogue.actions import ALL_BRANCHES, Actions
from navalrogue.play.app import App, Screen
from navalrogue.play.controls import Input
from navalrogue.play.hud.chart import MINIMAP_RADIUS
from navalrogue.play.hud.gauges import MARGIN
from navalrogue.play.hud.hints import Hints
from navalrogue.play.keys import Deal
from navalrogue.play.match import Match
from navalrogue.play.run import Run
from navalrogue.play.screens.endings import Ending, Spoils
from navalrogue.play.screens.pause import ChartScreen, Pause
from navalrogue.play.screens.port import Port
from navalrogue.play.ui import theme
from navalrogue.play.ui.canvas import Canvas
from navalrogue.play.voyage import Voyage
from navalrogue.rules.expedition.abilities import can_use
from navalrogue.rules.trade import in_port
from navalrogue.state import Outcome

_AUTOSAVE_S = 20.0
_ABILITY = list(ALL_BRANCHES).index("ability")


class Sailing(Screen):
    """`voyage` is None where nothing is kept. `again` starts another game of the same kind."""

    caption = "At sea"
    again_label = ""  # if not by the environment

    def __init__(
        self, app: App, match: Match, voyage: Voyage | None, again: Callable[[], None], record_to: Path | None
    ) -> None:
        super().__init__(app)
        self.run, self.voyage, self._again = Run(match, app.window, record_to), voyage, again
        self.hints, self.run.view.controls = Hints(), app.window.controls
        self._unsaved_s, self._end_noted = 0.0, False
        self._buttons: dict[str, FRect] = {}  # by the command that a click gives

    def _can_dock(self) -> bool:
        return not self.run.ended and bool(in_port(self.run.world, self.run.view.ship))

    def handle(self, event: Input) -> None:
        command = event.command
        if event.click and event.pointer:
            command = next((name for name, rect in self._buttons.items() if rect.collidepoint(event.pointer)), "")
        if self.run.ended or self.run.view.click_slot(event):
            return
        if command in ("pause", "away"):
            self.app.push(Pause(self.app, self.run, self.voyage))
        elif command == "chart":
            self.app.push(ChartScreen(self.app, self.run))
        elif command == "trade" and self._can_dock():
            self.app.push(Port(self.app, self.run, self.voyage))

    def _orders(self) -> Actions:
        world, window = self.run.world, self.app.window
        action = window.controls.take_action(world, Deal())
        if action[_ABILITY] and not can_use(world, self.run.view.ship, int(action[_ABILITY]) - 1):
            window.sound.play("refuse")
        return action

    def update(self, seconds: float) -> None:
        run = self.run
        run.advance(seconds, self._orders)
        if run.ended:
            self._end()
            return
        if self.voyage:
            self._unsaved_s += seconds
            if self._unsaved_s > _AUTOSAVE_S:
                self._unsaved_s = 0
                self.voyage.save(wait=False)
        self.advise(seconds)

    def advise(self, seconds: float) -> None:
        run, profile = self.run, self.app.profile
        if profile.preferences.hints and (
            learned := self.hints.update(run.world, run.view.ship, profile.hints_learned, seconds)
        ):
            self.app.store.change(lambda profile: profile.hints_learned.append(learned), at_once=False)

    def _end(self) -> None:
        world = self.run.world
        choosing = self.voyage and world.offers
        if not self._end_noted:
            self._end_noted = True
            self.app.window.sound.play("victory" if world.outcome == Outcome.VICTORY else "defeat")
            if self.voyage:
                self.voyage.save() if choosing else self.voyage.finish(world)
        if self.run.seen_out:
            env = self.run.match.setup.env
            label = self.again_label or ("Duel again" if env == "Duel" else f"New {env.lower()}")
            ending = Ending(self.app, self.run, self.voyage, label, self._again)
            self.app.push(Spoils(self.app, self.run, self.voyage, ending) if self.voyage and choosing else ending)

    def draw(self, canvas: Canvas) -> None:
        controls = self.app.window.controls
        self.run.view.draw(canvas, self.run.offset_s)
        side = 2 * MINIMAP_RADIUS
        pause = FRect(canvas.rect.w - MARGIN - side - 40, MARGIN, 32, 32)
        self._buttons = {"pause": pause, "chart": FRect(canvas.rect.w - MARGIN - side, MARGIN, side, side)}
        if self.run.ended:
            return
        canvas.panel(pause, radius=16)
        canvas.icon("pause", pause.center, 14, theme.MUTED)
        if self._can_dock():
            prompt = f"`{controls.label('trade')}` Enter port"
            self._buttons["trade"] = canvas.pill(
                prompt, (canvas.rect.centerx, canvas.rect.h - 48 - self.run.view.floor)
            )
        self.draw_advice(canvas)

    def draw_advice(self, canvas: Canvas) -> None:
        if self.app.profile.preferences.hints:
            self.hints.draw(canvas, self.app.window.controls)

    def leave(self) -> None:
        if self.voyage:
            self.voyage.close()
        self.run.close()
