"""A replay against the clock, for the window and for video."""

import math

from navalrogue.play.stage import Stage
from navalrogue.play.stored.replays import Replay
from navalrogue.play.view import Player, SeaView
from navalrogue.state import TICK_S

AFTERMATH_S = 2.5  # for which the sea goes on after the last tick


class Playback:
    def __init__(self, replay: Replay, stage: Stage, play: Player | None = None) -> None:
        self.replay = replay
        self.view = SeaView(replay.frame["world"], replay.cells, replay.header.settings(), stage, play)
        self.offset_s = 0.0

    @property
    def played_out(self) -> bool:
        return self.offset_s > AFTERMATH_S

    def jump(self, position: int) -> None:
        is_step = abs(position - self.replay.position) == 1
        self.replay.seek(position)
        self.offset_s = 0.0
        if is_step:
            self.view.update(TICK_S, 0.0)
        else:
            self.view.follow(self.view.followed)
            self.view.log.lines.clear()

    def advance(self, seconds: float) -> None:
        replay, before = self.replay, self.replay.position
        replay.seek(before + max(0, math.ceil((self.offset_s + seconds) / TICK_S)))
        self.offset_s += seconds - (replay.position - before) * TICK_S
        self.view.update(seconds, self.offset_s)
