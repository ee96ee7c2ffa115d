"""The pages of the manual, and the blocks of code on them."""

import itertools
import re
import threading
from pathlib import Path

import pygame

from navalrogue.play.screens.loading import THREAD_NAME

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]


def page_name(page):
    return page.relative_to(ROOT).as_posix()


def blocks(page, language=r"\w*"):
    """A match for each fenced block, whose first group is the code."""
    return re.finditer(rf"^ *```{language}\n(.*?)^ *```$", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


def prose(page):
    text = page.read_text("utf-8")
    for block in blocks(page):
        text = text.replace(block[0], "")
    return text


def close_windows_soon(monkeypatch):
    """Some examples play until the window is closed. Closing it while it loads would end this process."""
    polls, get = itertools.count(1), pygame.event.get

    def events():
        is_loading = any(thread.name == THREAD_NAME for thread in threading.enumerate())
        return get() if is_loading or next(polls) % 10 else [pygame.Event(pygame.QUIT)]

    monkeypatch.setattr(pygame.event, "get", events)
