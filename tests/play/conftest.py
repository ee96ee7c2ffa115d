import pytest

from driving import Driver
from navalrogue.play.stage import PICTURES
from navalrogue_cli.play import open_game


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Where the game keeps its files, in place of the user's own folder."""
    monkeypatch.setenv("NAVALROGUE_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "none-such")
    monkeypatch.setitem(PICTURES, "Automatic", 0.125)
    return tmp_path / "home"


@pytest.fixture
def drive():
    """Takes an app, or none for the game on a small sea. What is still open after the test is closed."""
    apps = []

    def start(app=None, **options):
        small = {"world": {"size_cells": 128}, "ports": {"count": 2}}
        apps.append(app or open_game(**{"level": 200_001, "config": small} | options))
        return Driver(apps[-1])

    yield start
    for app in apps:
        if app.screens:
            app.close()
