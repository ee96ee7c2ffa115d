"""What watching an agent and watching a replay have in common: pace, the followed ship and the debugger."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import pygame
from pygame import FRect

from navalrogue.kernels.bits import members
from navalrogue.kernels.records import Records
from navalrogue.play.app import App, Screen
from navalrogue.play.controls import Input, key_label
from navalrogue.play.hud.debugger import Debugger
from navalrogue.play.hud.gauges import GAUGES_WIDTH, MARGIN, draw_outcome
from navalrogue.play.match import Setup
from navalrogue.play.stored.frames import Outline
from navalrogue.play.ui import theme
from navalrogue.play.ui.canvas import Canvas
from navalrogue.play.view import SeaView
from navalrogue.state import PLAYER, Role

SPEEDS = (0.125, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0)
_TOOL_WIDTH = 66
_SCROLL_KEYS = {pygame.KSCAN_PAGEUP: -12, pygame.KSCAN_PAGEDOWN: 12}


class Tool(NamedTuple):
    icon: str
    label: str
    scancode: int
    button: str  # of a gamepad
    act: Callable[[], object]
    lit: bool = False
    degrees: float = 0


class Observing(Screen):
    view: SeaView
    records: Records  # an array of one `Frame`

    def __init__(self, app: App, speed: float, debugger: str) -> None:
        super().__init__(app)
        self.paused, self.speed, self.debugger = False, speed, Debugger(debugger)
        self._hovered = (-1.0, -1.0)

    def step(self) -> None:
        raise NotImplementedError

    def outline(self, root: int) -> Outline | None:
        raise NotImplementedError

    def scores(self) -> list[float]:
        """Those that the nodes of the followed ship's tree last had in a Utility, if they are known."""
        return []

    def toggle_pause(self) -> None:
        self.paused = not self.paused

    def _change_speed(self, way: int) -> None:
        beyond = [speed for speed in SPEEDS[::way] if (speed - self.speed) * way > 0]
        self.speed = beyond[0] if beyond else self.speed

    def _next_ship(self) -> None:
        ships = list(members(self.view.world.afloat | 1 << PLAYER))
        self.view.follow(next((index for index in ships if index > self.view.followed), PLAYER))

    def tools(self) -> list[Tool]:
        pause = ("play", "Play") if self.paused else ("pause", "Pause")
        return [
            Tool(*pause, pygame.KSCAN_P, "Start", self.toggle_pause, self.paused),
            Tool("step", "Step", pygame.KSCAN_PERIOD, "A", self.step),
            Tool("minus", "Slower", pygame.KSCAN_MINUS, "LB", partial(self._change_speed, -1)),
            Tool("plus", "Faster", pygame.KSCAN_EQUALS, "RB", partial(self._change_speed, 1)),
            Tool("ship", "Ship", pygame.KSCAN_TAB, "X", self._next_ship),
            Tool("tree", "Tree", pygame.KSCAN_T, "Y", self.debugger.next_mode, self.debugger.shown),
        ]

    def toolbar(self) -> FRect:
        canvas = self.app.window.canvas.rect
        left, right = MARGIN + GAUGES_WIDTH + 12, canvas.w - 140
        return FRect(0, 0, 790, 64).move_to(midbottom=((left + right) / 2, canvas.h - MARGIN))

    def _tool_rects(self) -> list[tuple[Tool, FRect]]:
        bar = self.toolbar()
        return [
            (tool, FRect(bar.x + 6 + place * _TOOL_WIDTH, bar.y + 6, _TOOL_WIDTH - 2, bar.h - 12))
            for place, tool in enumerate(self.tools())
        ]

    def use_tool(self, event: Input) -> bool:
        self._hovered = event.pointer or self._hovered
        for tool, rect in self._tool_rects():
            clicked = event.click and rect.collidepoint(self._hovered)
            if clicked or event.scancode == tool.scancode or (event.button and event.button == tool.button):
                self.app.window.controls.forget()
                tool.act()
                return True
        return False

    def handle(self, event: Input) -> None:
        if self.use_tool(event):
            return
        if event.scancode == pygame.KSCAN_SPACE:
            self.toggle_pause()
        elif event.menu == "back":
            self.app.pop()
        elif event.wheel or event.scancode in _SCROLL_KEYS or event.menu in ("up", "down"):
            rows = {"up": -3, "down": 3}.get(event.menu, 0)
            self.debugger.scroll(rows - 3 * event.wheel + _SCROLL_KEYS.get(event.scancode, 0))

    def draw_scene(self, canvas: Canvas, offset_s: float, captain: str, setup: Setup) -> None:
        view, ship = self.view, self.view.ship
        view.lift = self.toolbar().h + 8
        view.draw(canvas, offset_s, crowded=self.debugger.shown)
        codes = self.records["statuses"][0, view.followed].tolist()
        self.debugger.draw(canvas, tree := self.outline(int(ship.mind.root)), codes, ship, self.scores())
        draw_outcome(canvas, view.world)
        bar, on_pad = self.toolbar(), self.app.window.controls.using_pad
        canvas.panel(bar)
        for tool, rect in self._tool_rects():
            if tool.lit or rect.collidepoint(self._hovered):
                canvas.panel(rect, theme.LIT_TILE if tool.lit else theme.TILE, theme.CLEAR, 7)
            key = tool.button if on_pad else key_label(tool.scancode) if tool.scancode > 0 else ""
            width = 20 + (canvas.keycap_width(key) if key else -4)
            canvas.icon(tool.icon, (rect.centerx - width / 2 + 8, rect.y + 17), 16, theme.CREAM, tool.degrees)
            if key:
                canvas.keycap(key, (rect.centerx - width / 2 + 20, rect.y + 17), theme.EDGE, theme.CREAM)
            canvas.text(tool.label, (rect.centerx, rect.bottom - 11), theme.SMALL, theme.MUTED, "center")
        role = (
            "ally" if ship.team == PLAYER else "rival" if ship.role == Role.PLAYER else Role(ship.role).name.lower()
        )
        sailor = (setup.ally or (tree.name if tree else "")) if ship.team == PLAYER else setup.opponent
        name = captain if view.followed == PLAYER else f"{Path(sailor).stem}, {role} {view.followed}"
        canvas.text(name, (bar.right - 16, bar.y + 22), theme.STRONG, anchor="midright", room=230)
        pace = f"level {view.world.level}  ·  tick {view.world.tick}  ·  {self.speed:g}\N{MULTIPLICATION SIGN}"
        canvas.text(pace, (bar.right - 16, bar.y + 44), theme.SMALL, theme.MUTED, "midright")
