"""What the commands that open a window share."""

import os
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

if TYPE_CHECKING:
    from navalrogue.play.app import App, Screen
    from navalrogue.settings import Settings

TITLE = "Naval Rogue"

Record = Annotated[
    Path | None, Option("--record", metavar="FILE", help="Save a replay of each run. A name in use gets a number.")
]
Speed = Annotated[float, Option("--speed", metavar="TIMES", help="Game seconds in a second, from 0.125 to 16.")]
OPPONENT = Option("--opponent", metavar="NAME", help="random, or a tree or policy by name or path.")
Terrain = Annotated[
    str | None, Option("--terrain", metavar="NAME", help="perlin, cellular, voronoi, clusters, or a chart file.")
]
Ship = Annotated[str | None, Option("--ship", metavar="CLASS", help="The player's ship, such as sloop.")]
Allies = Annotated[int | None, Option("--allies", metavar="N", help="Allied ships, from 0 to 4.")]
Ally = Annotated[
    str | None,
    Option(
        "--ally",
        metavar="NAME",
        help="Sails the allies, named as an opponent is. Alone, it brings one.  [default: admiral]",
    ),
]


def ally_count(allies: int | None, ally: str | None, config: Path | None) -> int | None:
    """What `--allies` comes to, if anything."""
    from navalrogue.config import read_config

    return 1 if allies is None and ally and "allies" not in map(str.lower, read_config(config)) else allies


def ally_for(settings: "Settings", ally: str | None) -> str:
    return (ally or "admiral") if settings.allies.count else ""


def settings_for(
    env: str, config: Path | None, terrain: str | None, ship: str | None, allies: int | None
) -> "Settings":
    """An environment's settings, amended by the file and then by the options."""
    from navalrogue.config import load_settings
    from navalrogue.errors import whole_number
    from navalrogue.settings.systems import MAX_ALLIES
    from navalrogue_envs.scenarios import default_settings, find_scenario

    changes: dict[str, Any] = {"terrain": terrain} if terrain else {}
    if ship:
        changes["roster"] = {"on": True, "player": ship}
    if allies is not None:
        changes["allies"] = {"count": whole_number("--allies", allies, 0, MAX_ALLIES)}
    return load_settings(changes, load_settings(config, default_settings(find_scenario(env).name)))


def require_window(extra: str = "play") -> None:
    from navalrogue.errors import require

    require("navalrogue.play.screens.title", extra)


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
