"""Progress, while another thread compiles or loads."""

import math
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait

from pygame import FRect

from navalrogue.errors import NavalRogueError
from navalrogue.kernels.records import Records
from navalrogue.play.app import App, Screen
from navalrogue.play.match import Match
from navalrogue.play.stage import Stage
from navalrogue.play.ui import theme
from navalrogue.play.ui.canvas import Canvas

Step = tuple[str, Callable[[], object]]

THREAD_NAME = "navalrogue-loading"
_SLOW_S = 4.0  # only compiling takes this long
_COMPILE_S = 20.0
_PATIENCE_S = 0.04


class Progress:
    """Runs steps in order. The thread does not keep the program alive, so a window can close at once."""

    def __init__(self, steps: Sequence[Step]) -> None:
        self.result: Future[None] = Future()
        self._steps, self._current = steps, 0
        self._elapsed_s = self._share = self._creep = 0.0
        threading.Thread(target=self._work, name=THREAD_NAME, daemon=True).start()

    def _work(self) -> None:
        try:
            for number, (_, step) in enumerate(self._steps):
                self._current, self._creep = number, 0.0
                step()
        except BaseException as error:
            self.result.set_exception(error)
        else:
            self.result.set_result(None)

    def wait(self) -> bool:
        """Whether it is done. Waiting a moment leaves the interpreter to the thread that is working."""
        return bool(wait([self.result], _PATIENCE_S).done)

    def draw(self, canvas: Canvas, seconds: float) -> None:
        """A step's length is not known, so within one the bar only nears its end."""
        self._elapsed_s += seconds
        self._creep += (1 - self._creep) * seconds / _COMPILE_S
        self._share += ((self._current + self._creep) / len(self._steps) - self._share) * min(1, 8 * seconds)
        x, y = canvas.rect.center
        canvas.surface.fill(theme.INK)
        canvas.icon("wheel", (x, y - 96), 76, theme.BRASS, 4 * round(self._elapsed_s * 12) % 45)
        canvas.text("Naval Rogue", (x, y - 14), theme.BANNER, anchor="center")
        canvas.bar(FRect(x - 190, y + 42, 380, 6), self._share, theme.BRASS, theme.EDGE)
        label = f"{self._steps[self._current][0]}  ·  {self._current + 1} of {len(self._steps)}"
        canvas.text(label, (x, y + 74), theme.STRONG, theme.MUTED, "center")
        if self._elapsed_s > _SLOW_S:
            note = f"The first start compiles the game for this machine. {math.floor(self._elapsed_s)} s so far."
            canvas.text(note, (x, y + 104), theme.SMALL, theme.FAINT, "center")


def drawing_step(stage: Stage, scene: Callable[[], tuple[Records, Records]]) -> Step:
    return "Raising the islands", lambda: stage.warm_up(*scene())


class Loading(Screen):
    """Gives way to the screen that `then` makes. A failure goes back to the screen below, if there is one."""

    caption = "Loading"

    def __init__(self, app: App, steps: Sequence[Step], then: Callable[[], Screen]) -> None:
        super().__init__(app)
        self._progress, self._then, self._seconds = Progress(steps), then, 0.0

    def update(self, seconds: float) -> None:
        self._seconds = seconds
        if not self._progress.wait():
            return
        try:
            self._progress.result.result()
            self.app.replace(self._then())
            self.app.window.sound.start()
        except NavalRogueError as error:
            if len(self.app.screens) == 1:
                raise
            self.app.window.notify(str(error))
            self.app.pop()

    def draw(self, canvas: Canvas) -> None:
        self._progress.draw(canvas, self._seconds)


def launching(app: App, launch: Callable[[], Match], then: Callable[[Match], Screen]) -> Loading:
    made: list[Match] = []
    steps = [
        ("Charting the sea", lambda: made.append(launch())),
        drawing_step(app.window.stage, lambda: (made[0].batch.worlds, made[0].batch.cells[0])),
    ]
    return Loading(app, steps, lambda: then(made[0]))
