"""A replay, with a timeline to scrub."""

from functools import partial
from pathlib import Path

import pygame
from pygame import FRect

from navalrogue.play.app import App
from navalrogue.play.controls import Input
from navalrogue.play.playback import Playback
from navalrogue.play.screens.observing import Observing, Tool
from navalrogue.play.stored.frames import Outline
from navalrogue.play.stored.replays import Replay
from navalrogue.play.ui import theme
from navalrogue.play.ui.canvas import Canvas
from navalrogue.state import TICK_S, TICKS_PER_S

_SKIP_S = 5


class Replaying(Observing):
    caption = "Replay"

    def __init__(self, app: App, replay: Replay, speed: float = 1.0) -> None:
        super().__init__(app, speed, "hidden")
        self.playback = Playback(replay, app.window.stage, app.window.sound.play)
        self.replay, self.view, self.records = replay, self.playback.view, replay.frame
        self._last = replay.header.frames - 1
        self._scrubbing = False

    def step(self, ticks: int = 1) -> None:
        self.paused = True
        self.playback.jump(self.replay.position + ticks)

    def outline(self, root: int) -> Outline | None:
        return self.replay.header.trees.get(str(root))

    def toggle_pause(self) -> None:
        if self.paused and self.replay.position == self._last:
            self.playback.jump(0)
        super().toggle_pause()

    def tools(self) -> list[Tool]:
        pause, *others = super().tools()
        return [
            pause,
            Tool("step", "Back", pygame.KSCAN_COMMA, "Back", partial(self.step, -1), degrees=180),
            *others,
        ]

    def _timeline(self) -> FRect:
        return self.toolbar().move(0, -40).move_to(h=34)

    def _track(self) -> FRect:
        return self._timeline().inflate(-128, -28)

    def handle(self, event: Input) -> None:
        track = self._track()
        if event.pointer and not event.wheel:
            pressed = event.click and self._timeline().collidepoint(event.pointer)
            self._scrubbing = pressed or (self._scrubbing and event.dragging)
        if event.pointer and self._scrubbing:
            self.playback.jump(round((event.pointer[0] - track.x) / track.w * self._last))
        elif event.menu in ("left", "right"):
            self.playback.jump(self.replay.position + _SKIP_S * TICKS_PER_S * (1 if event.menu == "right" else -1))
        elif event.scancode in (pygame.KSCAN_HOME, pygame.KSCAN_END):
            self.playback.jump(self._last * (event.scancode == pygame.KSCAN_END))
        else:
            super().handle(event)

    def update(self, seconds: float) -> None:
        if not self.paused:
            self.playback.advance(seconds * self.speed)
            self.paused = self.playback.played_out

    def draw(self, canvas: Canvas) -> None:
        setup, line, track = self.replay.header.setup, self._timeline(), self._track()
        self.draw_scene(canvas, self.playback.offset_s, Path(setup.agent).stem or "You", setup)
        share = self.replay.position / max(self._last, 1)
        canvas.panel(line)
        canvas.bar(track, share, theme.BRASS)
        canvas.icon("disc", (track.x + share * track.w, track.centery), 15)
        canvas.text(theme.clock(self.replay.position * TICK_S), (line.x + 16, line.centery - 1), theme.SMALL_STRONG)
        length = theme.clock(self._last * TICK_S)
        canvas.text(length, (line.right - 16, line.centery - 1), theme.SMALL_STRONG, theme.MUTED, "midright")
