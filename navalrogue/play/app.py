"""A stack of screens in a window, and the loop that runs the top one."""

from collections.abc import Callable
from pathlib import Path

import pygame

from navalrogue.play.controls import Input
from navalrogue.play.stored.profile import Preferences, Profile, ProfileStore
from navalrogue.play.ui.canvas import Canvas
from navalrogue.play.window import Window

_FADE_S = 0.28


class Screen:
    caption = ""  # follows the game's name in the title bar, where a screen reader finds it

    def __init__(self, app: "App") -> None:
        self.app = app

    def handle(self, event: Input) -> None:
        pass

    def update(self, seconds: float) -> None:
        pass

    def draw(self, canvas: Canvas) -> None:
        raise NotImplementedError

    def uncovered(self) -> None:
        """The screen above it has gone."""

    def leave(self) -> None:
        """It is taken off the stack, which closing the window also does."""


class App:
    def __init__(self, title: str, home: Path) -> None:
        self.home = home
        self.window = Window(title, Preferences())
        self.store = ProfileStore(home, self.window.notify)
        self.window.apply(self.profile.preferences)
        self.screens: list[Screen] = []
        self._fading: pygame.Surface | None = None
        self._fade_s = 0.0

    @property
    def profile(self) -> Profile:
        return self.store.profile

    def change(self, edit: Callable[[Profile], object]) -> None:
        self.store.change(edit)
        self.window.apply(self.profile.preferences)

    def prefer(self, name: str, value: object) -> None:
        self.change(lambda profile: setattr(profile.preferences, name, value))

    def _fade(self) -> None:
        self._fading, self._fade_s = self.window.canvas.surface.copy(), _FADE_S
        self.window.controls.forget()

    def push(self, screen: Screen) -> None:
        self._fade()
        self.screens.append(screen)

    def pop(self, count: int = 1) -> None:
        self._fade()
        for _ in range(count):
            self.screens.pop().leave()
        if self.screens:
            self.screens[-1].uncovered()

    def replace(self, screen: Screen) -> None:
        self.screens.pop().leave()
        self.push(screen)

    def quit(self) -> None:
        self.window.closing = True

    def frame(self, seconds: float) -> None:
        for event in self.window.inputs():
            if event.scancode == pygame.KSCAN_F11:
                self.prefer("fullscreen", not self.profile.preferences.fullscreen)
            elif self.screens:
                self.screens[-1].handle(event)
        if self.window.closing:
            return
        if self.screens:
            self.screens[-1].update(seconds)
        if not self.screens:
            return
        self.window.set_caption(self.screens[-1].caption)
        self.screens[-1].draw(self.window.canvas)
        self._fade_s -= seconds
        if self._fading and self._fade_s > 0:
            self._fading.set_alpha(round(255 * (self._fade_s / _FADE_S) ** 2))
            self.window.canvas.surface.blit(self._fading, (0, 0))
        self.window.show()

    def run(self) -> None:
        try:
            while self.screens and not self.window.closing:
                self.frame(self.window.wait())
        finally:
            self.close()

    def close(self) -> None:
        while self.screens:
            self.screens.pop().leave()
        self.store.flush()
        self.window.close()
