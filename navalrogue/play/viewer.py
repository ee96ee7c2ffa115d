"""The window of `render_mode="human"`, and an agent that reads a person's keys in it."""

from typing import Any

import numpy as np
import pygame

from navalrogue.actions import Actions
from navalrogue.batch.arrays import raw
from navalrogue.errors import NavalRogueError
from navalrogue.kernels.records import Records, zeros
from navalrogue.play.controls import Input
from navalrogue.play.hud.gauges import draw_outcome
from navalrogue.play.hud.trading import TradeKeys
from navalrogue.play.keys import action_of
from navalrogue.play.screens.loading import Progress, drawing_step
from navalrogue.play.stored.profile import Preferences
from navalrogue.play.view import SeaView
from navalrogue.play.window import Window
from navalrogue.rules.trade import can_trade
from navalrogue.settings import Settings
from navalrogue.state import PLAYER, Outcome, World

_MOST_BEHIND_S = 0.25  # a slow machine catches up by leaving steps undrawn
_FARTHEST_BACK_S = 0.5  # that ships are drawn from their place at the end of a long step


class Viewer:
    """Shows each step in real time. Once its window has been closed it shows nothing, and takes no time."""

    def __init__(self, title: str, settings: Settings | None = None) -> None:
        self.window, self._settings = Window(title, Preferences()), settings or Settings()
        self.open = True
        self.trades: TradeKeys | None = None  # while a person has the helm
        self.view: SeaView | None = None
        self._world = zeros(World, 1)
        self._offset_s = 0.0

    def show(self, world: Records, cells: Records, seconds: float) -> None:
        """`seconds` is the game time since the last call, and zero after a reset."""
        if not self.open:
            return
        shown = self._world
        goes_on = seconds and world["run"] == shown["run"] and world["level"] == shown["level"]
        is_new = self.view is None or not goes_on or world["tick"] < shown["tick"]
        raw(shown)[:] = raw(world)
        if is_new:
            self._open_level(cells)
            self._offset_s = 0.0
            self.frame()
            return
        self._offset_s = min(self._offset_s, _MOST_BEHIND_S) - seconds
        while self.open and self._offset_s < 0:
            self.frame()

    def _open_level(self, cells: Records) -> None:
        window, cells = self.window, cells.copy()
        if self.view is None:
            progress = Progress([drawing_step(window.stage, lambda: (self._world, cells))])
            while not progress.wait():
                self.poll()
                if not self.open:
                    return
                progress.draw(window.canvas, window.wait())
                window.show()
            progress.result.result()
            window.sound.start()
        self.view = SeaView(self._world, cells, self._settings, window.stage, window.sound.play)

    def poll(self) -> list[Input]:
        """Act on what has been pressed, and return it."""
        window = self.window
        events = window.inputs() if self.open else []
        for event in events:
            window.closing |= event.scancode == pygame.KSCAN_ESCAPE
            if event.scancode == pygame.KSCAN_F11:
                preferences = window.controls.preferences
                window.apply(preferences.model_copy(update={"fullscreen": not preferences.fullscreen}))
            elif self.trades and not (self.view and self.view.click_slot(event)):
                self.trades.handle(event, window.controls)
        if window.closing:
            self.close()
        return events

    def frame(self, prompt: str = "") -> list[Input]:
        """Draw one frame, and return what was pressed."""
        window, view, seconds, events = self.window, self.view, self.window.wait(), self.poll()
        if not (self.open and view):
            return []
        self._offset_s += seconds
        offset_s = self._offset_s if view.world.outcome != Outcome.NONE else min(self._offset_s, 0.0)
        offset_s = max(offset_s, -_FARTHEST_BACK_S)
        view.controls = window.controls if self.trades else None
        view.update(seconds, offset_s)
        view.draw(window.canvas, offset_s)
        draw_outcome(window.canvas, view.world)
        if self.trades:
            self.trades.draw(window.canvas, view.world)
        if prompt:
            window.canvas.pill(prompt, (window.canvas.rect.centerx, window.canvas.rect.h - 48 - view.floor))
        window.show()
        return events

    def close(self) -> None:
        if self.open:
            self.open = False
            self.window.close()


class KeyboardAgent:
    """A person's keys, mouse and gamepad as the actions of an environment that has `render_mode="human"`."""

    def __init__(self, env: Any, preferences: Preferences | None = None) -> None:
        if env.render_mode != "human":
            raise NavalRogueError(f'a KeyboardAgent needs render_mode="human", not {env.render_mode!r}')
        self._env, self._preferences = env.unwrapped, preferences
        self._latest: Viewer | None = None  # which the environment forgets when it is closed

    @property
    def open(self) -> bool:
        """False once the window has been closed."""
        viewer = self._env.viewer or self._latest
        return viewer is None or bool(viewer.open)

    def _viewer(self) -> tuple[Viewer, TradeKeys]:
        viewer: Viewer | None = self._env.viewer
        if viewer is None:
            raise NavalRogueError("reset the environment before asking a KeyboardAgent to act")
        self._latest = viewer
        if viewer.trades is None:
            viewer.trades = TradeKeys()
            if self._preferences and viewer.open:
                viewer.window.apply(self._preferences)
        return viewer, viewer.trades

    def act(self, observation: Any = None, mask: Any = None, episode_start: Any = None) -> Actions:
        """One action, or one row if `episode_start` is a batch. It waits for a campaign's prize to be chosen."""
        viewer, trades = self._viewer()
        viewer.poll()
        action = action_of([], False)
        if viewer.view:
            world = viewer.view.world
            while viewer.open and world.offers and not can_trade(world, world.ships[PLAYER], trades.pending.trade):
                viewer.frame()
            action = viewer.window.controls.take_action(world, trades.take())
        action = action[: len(self._env.simulation.layout.branches)]
        return action[None] if np.ndim(episode_start) == 1 else action

    def wait_for_next(self) -> bool:
        """Show the end of an episode until the person asks for another. False if they close the window."""
        viewer, _ = self._viewer()
        controls = viewer.window.controls
        while viewer.open:
            events = viewer.frame(f"`{controls.label('accept')}` Next episode      `Esc` Quit")
            if any(event.menu == "accept" and event.command != "anchor" for event in events):
                break
        controls.forget()
        return viewer.open
