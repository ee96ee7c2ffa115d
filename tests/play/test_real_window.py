"""`navalrogue play` in a process of its own, on an X server with no sound device, driven by real key events.

Only what a player could see or find is checked: the title bar, the picture, and the files on disk.
"""

import json
import os
import shutil
import subprocess
import sys
import time

import numpy as np
import pytest
from PIL import ImageGrab

from navalrogue.kernels.records import named
from navalrogue.play.match import Setup
from navalrogue.play.stored.profile import ProfileStore
from navalrogue.play.stored.saves import list_saves
from navalrogue.rules.trade import in_port
from navalrogue.state import TICKS_PER_S, Outcome
from navalrogue.upgrades import WARES
from navalrogue_agents.matches import AgentMatch

pytestmark = pytest.mark.skipif(
    not (shutil.which("Xvfb") and shutil.which("xdotool")), reason="needs Xvfb and xdotool"
)

PATIENCE_S = 400  # the renderer may have to compile
LEVELS = range(200_000, 202_000)
NO_ORDERS, PORT_GUNS = np.zeros(5, np.int64), np.array([0, 0, 0, 1, 0])


@pytest.fixture(scope="module")
def display():
    ours, theirs = os.pipe()
    command = ["Xvfb", "-displayfd", str(theirs), "-screen", "0", "1280x720x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, pass_fds=[theirs], stderr=subprocess.DEVNULL) as server:
        os.close(theirs)
        with os.fdopen(ours) as number:
            yield f":{number.readline().strip()}"
        server.terminate()


class Game:
    def __init__(self, display, folder, config, *words):
        (path := folder / "settings.toml").write_text("\n".join(toml_lines(config)))
        self.environment = os.environ | {"DISPLAY": display, "SDL_VIDEODRIVER": "x11"}
        command = [sys.executable, "-m", "navalrogue_cli", "play", "--config", path, *map(str, words)]
        self.process = subprocess.Popen(command, env=self.environment, stdout=subprocess.PIPE, text=True)

    def xdotool(self, *words):
        return subprocess.run(
            ["xdotool", *words], env=self.environment, capture_output=True, text=True
        ).stdout.strip()

    def on_window(self, command, *words):
        return self.xdotool(command, self.xdotool("search", "--pid", str(self.process.pid)), *words)

    def until(self, caption, pressing=None):
        deadline = time.monotonic() + PATIENCE_S
        while not self.on_window("getwindowname").endswith(caption):
            assert self.process.poll() is None and time.monotonic() < deadline, f"never reached {caption}"
            self.xdotool("key", pressing) if pressing else time.sleep(0.1)
        return self

    def focus(self):
        self.on_window("windowsize", "640", "360")
        self.on_window("windowmove", "0", "0")
        self.on_window("windowfocus")
        return self

    def press(self, *keys):
        self.xdotool("key", "--delay", "30", *keys)
        return self

    def colours(self):
        picture = ImageGrab.grab((0, 0, 640, 360), xdisplay=self.environment["DISPLAY"])
        return len(picture.getcolors(1 << 20))

    def exit_status(self):
        return self.process.wait(PATIENCE_S)


def toml_lines(config, prefix=""):
    for key, value in config.items():
        if isinstance(value, dict):
            yield from toml_lines(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key} = {json.dumps(value)}"


@pytest.fixture
def launch(display, tmp_path):
    games = []

    def start(config, *words):
        games.append(Game(display, tmp_path, config, *words))
        return games[-1]

    yield start
    for game in games:
        game.process.kill()
        game.process.communicate()


def saved_ship(home):
    (saved,), _ = list_saves(home / "saves")
    return named(saved.world)[0].ships[0]


def level_through_a_port_to_a_wreck(config):
    """Left alone, the ship soon enters a port's zone, stays there for some seconds, and runs aground."""
    match = AgentMatch(Setup(config=config))
    world = named(match.batch.worlds)[0]
    for level in LEVELS:
        match.restart(level)
        docked = []
        while not match.over and len(docked) < 8:
            docked.append(in_port(world, world.ships[0]))
            for _ in range(TICKS_PER_S):
                match.step(NO_ORDERS)
        if world.outcome == Outcome.SUNK and len(docked) > 6 and all(docked[2:]):
            return level
    pytest.fail("no such level")


def test_sail_fire_buy_sink_and_start_again_with_the_permanent_upgrade(launch, home):
    config = {
        "world": {"size_cells": 96},
        "ports": {"count": 2, "zone_m": 150.0, "spacing_m": 100.0},
        "enemies": {"per_port": 0},
        "sailing": {"contact_damage_per_s": 100.0},
        "ships": {"player": {"durability": 1.0, "base_speed_mps": 25.0}},
        "run": {"start_gold": 1000},
    }
    game = launch(config, "--level", level_through_a_port_to_a_wreck(config))
    game.until("Main menu").focus().press("Return").until("At sea")
    game.xdotool("keydown", "q", "sleep", "0.4", "keyup", "q", "sleep", "0.8")
    game.until("In port", pressing="f")
    game.press("Return").until("Upgrades").press("Down", "Down", "Right", "Return", "Escape").until("In port")
    ship = saved_ship(home)
    assert ship.tally.sailed_m > 0 and ship.tally.volleys == 1 and ship.gold < 1000
    assert game.colours() > 1000
    game.press("Escape").until("Sunk")
    assert list_saves(home / "saves") == ([], [])
    game.press("Return").until("At sea").press("Escape").until("Paused")
    ship = saved_ship(home)
    assert (ship.wares, ship.gold) == (1 << WARES.index("permanent_sail_pulley_oil"), 1000)
    game.press("Down", "Down", "Down", "Return").until("Main menu").press("Escape", "Return")
    assert game.exit_status() == 0


def level_with_the_flagship_abeam(config):
    """The level, and a range at which one volley to port sinks the flagship."""
    match = AgentMatch(Setup(config=config))
    world = named(match.batch.worlds)[0]
    for level in LEVELS:
        match.restart(level)
        offset_m = (world.ships[1].position_m - world.ships[0].position_m) / world.ships[0].heading
        if abs(offset_m.real) < 6 and 40 < offset_m.imag < 300:
            guns = config["guns"] | dict.fromkeys(("min_range_m", "max_range_m"), float(offset_m.imag))
            trial = AgentMatch(Setup(level=level, config=config | {"guns": guns}))
            for tick in range(6 * TICKS_PER_S):
                trial.step(NO_ORDERS if tick else PORT_GUNS)
            if trial.over:
                return level, guns
    pytest.fail("no such level")


def test_sink_the_boss_and_choose_a_prize(launch, home):
    config = {
        "world": {"size_cells": 64},
        "ports": {"count": 0},
        "enemies": {"spacing_m": 0.0},
        "boss": {"escorts": 0, "distance_m": 60.0},
        "guns": {"muzzle_mps": 150.0, "range_spread": 0.0, "aim_spread_rad": 0.0},
        "ships": {"player": {"base_speed_mps": 0.0}, "flagship": {"durability": 1.0}},
    }
    level, guns = level_with_the_flagship_abeam(config)
    game = launch(config | {"guns": guns}, "--level", level).until("Main menu").focus().press("Return")
    game.until("At sea").press("q").until("Choose a prize")
    assert ProfileStore(home, pytest.fail).profile.upgrades == []
    game.press("Right", "Return").until("Victory")
    profile = ProfileStore(home, pytest.fail).profile
    assert len(profile.upgrades) == profile.records.victories == 1
    game.press("F11", "Escape").until("Main menu")
    assert ProfileStore(home, pytest.fail).profile.preferences.fullscreen
    game.process.terminate()  # which SDL delivers as it does the window's close button
    assert game.exit_status() == 0


def test_with_no_display_the_command_says_so():
    hidden = ("DISPLAY", "VIDEODRIVER", "RUNTIME_DIR")
    bare = {name: value for name, value in os.environ.items() if not name.endswith(hidden)}
    done = subprocess.run(
        [sys.executable, "-m", "navalrogue_cli", "play"], env=bare, capture_output=True, timeout=PATIENCE_S
    )
    assert done.returncode == 1 and b"no display" in done.stderr
