"""A match against the clock: ticks at the game's own rate, whatever the rate of frames."""

from collections.abc import Callable
from pathlib import Path

from navalrogue.actions import Actions
from navalrogue.config import load_settings
from navalrogue.errors import NavalRogueError
from navalrogue.play.keys import Deal, action_of
from navalrogue.play.match import Match
from navalrogue.play.playback import AFTERMATH_S
from navalrogue.play.stored.recorder import Recorder
from navalrogue.play.view import SeaView
from navalrogue.play.window import Window
from navalrogue.state import TICK_S, Outcome


class Run:
    """One level of a match, recorded. It is shown from the recorder's copy, which outlasts the level."""

    def __init__(self, match: Match, window: Window, record_to: Path | None = None) -> None:
        self.match, self._window, self._record_to = match, window, record_to
        self.recorder = Recorder(match.setup, match.batch)
        settings, cells = load_settings(match.setup.config), match.batch.cells[0].copy()
        self.view = SeaView(self.recorder.frame["world"], cells, settings, window.stage, window.sound.play)
        self.world = self.view.world
        self.offset_s = 0.0  # of the picture from the last tick

    @property
    def ended(self) -> bool:
        return bool(self.world.outcome != Outcome.NONE or self.match.batch.worlds["run"][0] != self.world.run)

    @property
    def seen_out(self) -> bool:
        return self.ended and self.offset_s > AFTERMATH_S

    def tick(self, action: Actions | None) -> None:
        """`action` has every branch, of which the match takes those that it has."""
        self.recorder.add(
            self.match.step(None if action is None else action[: len(self.match.batch.layout.branches)])
        )

    def trade(self, deal: Deal) -> None:
        """One tick with no order but a deal. The guns and the anchor stay as they are."""
        orders = self.view.ship.orders
        self.tick(action_of([], bool(orders.anchor), guns=orders.guns, **deal._asdict()))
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
