"""A match against the clock: ticks at the game's own rate, whatever the rate of frames."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from navalrogue.actions import Actions
from navalrogue.errors import NavalRogueError
from navalrogue.play.match import Match
from navalrogue.play.playback import AFTERMATH_S
from navalrogue.play.stored.recorder import Recorder
from navalrogue.play.view import SeaView
from navalrogue.play.window import Window
from navalrogue.state import TICK_S, Outcome, Sails, Side


class Run:
    """One level of a match, recorded. It is shown from the recorder's copy, which outlasts the level."""

    def __init__(self, match: Match, window: Window, record_to: Path | None = None) -> None:
        self.match, self._window, self._record_to = match, window, record_to
        self.recorder = Recorder(match.setup, match.batch)
        self.view = SeaView(
            self.recorder.frame["world"], match.batch.cells[0].copy(), window.stage, window.sound.play
        )
        self.world = self.view.world
        self.offset_s = 0.0  # of the picture from the last tick

    @property
    def ended(self) -> bool:
        return bool(self.world.outcome != Outcome.NONE or self.match.batch.worlds["run"][0] != self.world.run)

    @property
    def seen_out(self) -> bool:
        return self.ended and self.offset_s > AFTERMATH_S

    def tick(self, action: Actions | None) -> None:
        self.recorder.add(self.match.step(action))

    def trade(self, order: int) -> None:
        """One tick with no order but a trade. The guns and the anchor stay as they are."""
        orders = self.view.ship.orders
        self.tick(np.array([Side.NONE, Sails.HOLD, orders.anchor, orders.guns, order], np.int64))
        self.view.update(0, self.offset_s)

    def advance(self, seconds: float, orders: Callable[[], Actions | None]) -> None:
        self.offset_s += seconds
        while self.offset_s > 0 and not self.ended:
            self.tick(orders())
            self.offset_s -= TICK_S
        self.view.update(seconds, self.offset_s)

    def save_replay(self, path: Path) -> None:
        try:
            self._window.notify(f"Replay saved as {self.recorder.save(path)}")
        except NavalRogueError as error:
            self._window.notify(f"The replay is not saved: {error}")

    def close(self) -> None:
        if self._record_to and self.world.tick:
            self.save_replay(self._record_to)
        self._record_to = None
