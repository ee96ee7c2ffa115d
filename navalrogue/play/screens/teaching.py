"""The tutorial: a person at the helm, with one lesson at a time."""

import cmath
from collections.abc import Callable
from pathlib import Path

import numpy as np
from pygame import FRect

from navalrogue.kernels.records import named, zeros
from navalrogue.play.app import App
from navalrogue.play.hud.hints import with_keys
from navalrogue.play.hud.quest import draw_bearing
from navalrogue.play.keys import action_of
from navalrogue.play.match import Match
from navalrogue.play.screens.menus import Interlude, draw_heading
from navalrogue.play.screens.sailing import Sailing
from navalrogue.play.tutorial import LESSONS
from navalrogue.play.ui import theme
from navalrogue.play.ui.canvas import Canvas
from navalrogue.play.ui.menu import Item, stack
from navalrogue.state import Field, Route
from navalrogue.world.routes import follow, route_length_m

_TICKED_S = 1.0  # for which a lesson that is done stays in view
_WHAT_NEXT = (
    ("skull", "A voyage", "Sink ships, buy upgrades, then find the boss fleet and sink it."),
    ("key", "An expedition", "A barrier guards the fleet. The keys of all four beacons open it."),
    ("storm", "Its weather", "Furl in a squall, mind fog and night, and keep ahead of the closing storm."),
    ("coin", "What you keep", "Permanent upgrades are yours for good, even if you sink."),
)


class Teaching(Sailing):
    again_label = "Try again"

    def __init__(self, app: App, match: Match, again: Callable[[], None], record_to: Path | None) -> None:
        super().__init__(app, match, None, again, record_to)
        self.run.tick(action_of([], anchor=True))  # so that the first lessons can be read in peace
        self.run.view.aim = "Learn the ropes"
        self.number = 0  # of the lesson
        self._done_s: float | None = None  # since it was done
        batch = match.batch
        routes, fields = np.zeros_like(batch.routes[0]), named(zeros(Field, batch.fields.shape[1]))
        self._chart = batch.chart(0)._replace(routes=routes, fields=fields)
        self._route = named(zeros(Route, 1))[0]

    def course_m(self, goal_m: complex) -> complex:
        """The way to steer for a goal round the land, as long as the whole route."""
        here_m = self.run.view.ship.position_m
        follow(self.run.world, self._chart, self._route, here_m, goal_m, False)
        return cmath.rect(route_length_m(self._route, here_m), cmath.phase(self._route.waypoint_m - here_m))

    def advise(self, seconds: float) -> None:
        if self._done_s is not None:
            self._done_s += seconds
        elif LESSONS[self.number].done(self.run.world, self.run.view.ship):
            self._done_s = 0.0
            self.app.window.sound.play("accept")
        if (self._done_s or 0) < _TICKED_S:
            return
        if self.number + 1 < len(LESSONS):
            self.number, self._done_s = self.number + 1, None
        else:
            self.app.window.sound.play("victory")
            self.app.push(Taught(self.app, self.run))

    def draw_advice(self, canvas: Canvas) -> None:
        lesson, controls, view = LESSONS[self.number], self.app.window.controls, self.run.view
        text = with_keys(lesson.on_a_pad if controls.using_pad and lesson.on_a_pad else lesson.text, controls)
        card = FRect(0, 0, max(round(canvas.prompt_width(text)) + 48, 440), 84)
        card.midtop = canvas.rect.centerx, 114
        canvas.panel(card, theme.GLASS, theme.BRASS_EDGE, 14)
        is_done, y = self._done_s is not None, card.y + 25
        canvas.text(f"{self.number + 1} of {len(LESSONS)}", (card.x + 22, y), theme.CAPTION, theme.MUTED)
        canvas.text(
            lesson.title, (card.centerx, y), theme.HEADING, theme.GREEN if is_done else theme.BRASS, "center"
        )
        canvas.prompt(text, (card.centerx, card.y + 59))
        if is_done:
            canvas.icon("check", (card.right - 32, y), 22, theme.GREEN)
        elif lesson.goal_m:
            offset_m = self.course_m(lesson.goal_m(view.world))
            draw_bearing(canvas, (card.right - 76, y), offset_m, view.ship.heading, theme.BRASS)


class Taught(Interlude):
    caption = "Tutorial done"

    def back(self) -> None:
        self.app.pop(2)

    def items(self) -> list[Item]:
        sheet = self.sheet(680, 440)
        return stack([Item("Main menu", self.back, centred=True)], sheet.centerx - 110, sheet.bottom - 72, 220, 48)

    def draw(self, canvas: Canvas) -> None:
        self.draw_frozen(canvas)
        draw_heading(canvas, sheet := self.sheet(680, 440), "You are ready to sail")
        for place, (icon, title, text) in enumerate(_WHAT_NEXT):
            y = sheet.y + 124 + 62 * place
            canvas.icon(icon, (sheet.x + 52, y), 30, theme.BRASS)
            canvas.text(title, (sheet.x + 88, y - 11), theme.STRONG)
            canvas.text(text, (sheet.x + 88, y + 11), theme.BODY, theme.MUTED)
        self.draw_rows(canvas, self.items())
