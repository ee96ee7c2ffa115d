"""The window, with its input, sound and notices."""

import sys
import time

import pygame
from pygame import FRect

from navalrogue.play.controls import Controls, Input
from navalrogue.play.sound import Sound
from navalrogue.play.stage import Stage
from navalrogue.play.stored.profile import Preferences
from navalrogue.play.ui import theme
from navalrogue.play.ui.canvas import HEIGHT, WIDTH, Canvas
from navalrogue.play.ui.icons import icon_picture

FRAMES_PER_S = 60
_LONGEST_FRAME_S = 0.5  # after a longer stall the game goes on from where it was, rather than leaping
_NOTICE_S = 9.0
_NOTICE_WIDTH = 620


class Window:
    def __init__(self, title: str, preferences: Preferences) -> None:
        pygame.display.init()
        self._window = pygame.Window(title, (WIDTH, HEIGHT), resizable=True)
        self._window.minimum_size = (WIDTH // 2, HEIGHT // 2)
        self._window.set_icon(icon_picture("anchor", 64, theme.BRASS, 0))
        pygame.key.set_repeat(350, 60)
        pygame.key.stop_text_input()  # or holding a key would open the system's menu of accents
        self.canvas = Canvas(self._window.get_surface())
        self.controls, self.sound, self.stage = Controls(preferences), Sound(preferences), Stage()
        self.closing = False
        self._title, self._caption = title, ""
        self.notices: dict[str, float] = {}  # and for how much longer each is shown
        self._fullscreen = False
        self._due_s = self._shown_s = time.perf_counter()
        self.apply(preferences)

    def apply(self, preferences: Preferences) -> None:
        self.controls.preferences, self.stage.picture = preferences, preferences.picture
        self.stage.brightness = preferences.brightness
        self.sound.adjust(preferences)
        if preferences.fullscreen != self._fullscreen:
            self._fullscreen = preferences.fullscreen
            if self._fullscreen:
                self._window.set_fullscreen(desktop=True)
            else:
                self._window.set_windowed()

    def set_caption(self, caption: str) -> None:
        if caption != self._caption:
            self._caption, self._window.title = caption, f"{self._title} - {caption}"

    def notify(self, message: str) -> None:
        self.notices[message] = _NOTICE_S

    def inputs(self) -> list[Input]:
        """Everything since the last call. Losing the focus counts as the command "away"."""
        inputs = []
        for event in pygame.event.get():
            self.closing |= event.type in (pygame.QUIT, pygame.WINDOWCLOSE)
            if event.type == pygame.WINDOWFOCUSLOST:
                inputs.append(Input("away"))
            if meaning := self.controls.read(event, self.canvas.scale, self.canvas.rect.w):
                inputs.append(meaning)
        self.canvas = Canvas(self._window.get_surface())
        return inputs

    def show(self) -> None:
        top = 20.0
        for message, left_s in list(self.notices.items())[:3]:
            self.canvas.opacity = min(left_s * 2, (_NOTICE_S - left_s) * 5, 1)
            width, height = self.canvas.measure(message, theme.BODY, _NOTICE_WIDTH)
            rect = FRect(0, 0, width + 40, height + 24).move_to(midtop=(self.canvas.rect.centerx, top))
            self.canvas.panel(rect, theme.SLATE, theme.BRASS_EDGE)
            self.canvas.text(message, (rect.x + 20, rect.centery), room=_NOTICE_WIDTH, wrap=True)
            top = rect.bottom + 8
        self.canvas.opacity = 1
        self.stage.note_frame(time.perf_counter() - self._shown_s, self.canvas.surface.height)
        self._window.flip()

    def wait(self) -> float:
        """Sleep until the next frame is due, and return the seconds since the last."""
        self._due_s = max(self._due_s + 1 / FRAMES_PER_S, time.perf_counter())
        time.sleep(max(0, self._due_s - time.perf_counter()))
        before_s, self._shown_s = self._shown_s, time.perf_counter()
        seconds = min(self._shown_s - before_s, _LONGEST_FRAME_S)
        for message in list(self.notices)[:3]:
            self.notices[message] -= seconds
            if self.notices[message] <= 0:
                del self.notices[message]
        return seconds

    def close(self) -> None:
        for message, left_s in self.notices.items():
            if left_s == _NOTICE_S:  # it was never seen
                print(message, file=sys.stderr)
        self.sound.close()
        self._window.destroy()
        pygame.event.clear()  # or the next window would take this one's loss of focus for its own
