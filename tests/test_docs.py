"""The manual's examples run, and its generated tables are current."""

import itertools
import re
import runpy
import textwrap
from pathlib import Path

import pygame
import pytest

from navalrogue.settings import Section, Settings

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
PYTHON = re.compile(r"^ *```python\n(.*?)^ *```", re.DOTALL | re.MULTILINE)


def pages_with(text):
    pages = [page for page in PAGES if text in page.read_text("utf-8")]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.relative_to(ROOT).as_posix())


def close_windows_soon(monkeypatch):
    """Some examples play until the window is closed."""
    polls, get = itertools.count(1), pygame.event.get
    monkeypatch.setattr(pygame.event, "get", lambda: get() if next(polls) % 10 else [pygame.Event(pygame.QUIT)])


@pages_with("```python\n")
def test_the_examples_run(page, tmp_path, monkeypatch):
    """A page's blocks run in order, in one namespace, in an empty folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    close_windows_soon(monkeypatch)
    text, namespace = page.read_text("utf-8"), {"__name__": "__main__"}
    for block in PYTHON.finditer(text):
        lines_above = "\n" * text.count("\n", 0, block.start(1))  # so that a traceback points into the page
        exec(compile(lines_above + textwrap.dedent(block[1]), page, "exec", dont_inherit=True), namespace)


@pages_with("<!-- table:")
def test_the_generated_tables_are_current(page):
    text, refreshed = page.read_text("utf-8"), runpy.run_path(ROOT / "docs" / "generate.py")["refreshed"]
    assert text == refreshed(text), "run: python docs/generate.py"


def test_every_section_of_the_settings_has_its_table():
    text = "".join(page.read_text("utf-8") for page in PAGES)
    sections = {name for name, section in Settings() if isinstance(section, Section)}
    assert set(re.findall(r"<!-- table: settings (\w+)", text)) == sections
