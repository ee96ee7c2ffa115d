"""What the commands that open a window share."""

import os
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

if TYPE_CHECKING:
    from navalrogue.play.app import App, Screen

TITLE = "Naval Rogue"

Record = Annotated[
    Path | None, Option("--record", metavar="FILE", help="Save a replay of each run. A name in use gets a number.")
]
Speed = Annotated[float, Option("--speed", metavar="TIMES", help="Game seconds in a second, from 0.125 to 16.")]


def require_window() -> None:
    from navalrogue.errors import require

    require("navalrogue.play.screens.title", "play")


def check_speed(speed: float) -> None:
    from navalrogue.errors import NavalRogueError
    from navalrogue.play.screens.observing import SPEEDS

    if not SPEEDS[0] <= speed <= SPEEDS[-1]:
        raise NavalRogueError(f"--speed must be from {SPEEDS[0]:g} to {SPEEDS[-1]:g}, not {speed}")


def require_display() -> None:
    """With no display SDL would draw to nowhere, in a window that could never be closed."""
    import pygame

    from navalrogue.errors import NavalRogueError

    try:
        pygame.display.init()
    except pygame.error as error:
        raise NavalRogueError(f"cannot open a window: {error}") from None
    if pygame.display.get_driver() in ("offscreen", "dummy") and not os.environ.get("SDL_VIDEODRIVER"):
        raise NavalRogueError("there is no display to open a window on; `navalrogue replay --out` needs none")


def open_window(first_screen: "Callable[[App], Screen]") -> "App":
    from navalrogue.play.app import App
    from navalrogue.play.stored.profile import home_folder

    require_display()
    app = App(TITLE, home_folder())
    app.push(first_screen(app))
    return app


def finish() -> None:
    """If the window was closed during a compile, which cannot be stopped, exit without waiting for it."""
    from navalrogue.play.screens.loading import THREAD_NAME

    for thread in threading.enumerate():
        if thread.name == THREAD_NAME:
            thread.join(0.5)
            if thread.is_alive():
                sys.stdout.flush()
                os._exit(0)
