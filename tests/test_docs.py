"""The manual's Python runs, its links lead somewhere, and its generated tables are current."""

import re
import runpy
import textwrap

import pytest

from manual import PAGES, ROOT, blocks, close_windows_soon, page_name, prose
from navalrogue.settings import Section, Settings


def pages_with(text):
    return pytest.mark.parametrize(
        "page", [page for page in PAGES if text in page.read_text("utf-8")], ids=page_name
    )


@pages_with("```python\n")
def test_the_examples_run(page, tmp_path, monkeypatch):
    """A page's blocks run in order, in one namespace, in an empty folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    close_windows_soon(monkeypatch)
    namespace = {"__name__": "__main__"}
    for block in blocks(page, "python"):
        lines_above = "\n" * block.string.count("\n", 0, block.start(1))  # so that a traceback points into the page
        exec(compile(lines_above + textwrap.dedent(block[1]), page, "exec", dont_inherit=True), namespace)


@pytest.mark.parametrize("page", PAGES, ids=page_name)
def test_no_example_is_of_a_kind_that_no_test_runs(page):
    """test_doc_commands.py runs `sh`, and ai/test_guides.py the pages on trees."""
    tested = {"python", "sh", "text", "mermaid"} | ({"py", "xml"} if page.stem in ("captain", "trees") else set())
    assert {block[0].split()[0].removeprefix("```") for block in blocks(page)} <= tested
    assert not re.findall(r"\n\n {4}\S.*", prose(page)), "fence these"


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    """The file and the anchor of each link within the project."""
    found = re.findall(r"\]\((?!https://)([^)#]*)#?([^)]*)\)", prose(page))
    return [((page.parent / path).resolve() if path else page, anchor) for path, anchor in found]


@pytest.mark.parametrize("page", PAGES, ids=page_name)
def test_the_links_lead_somewhere(page):
    assert not [
        (to, anchor) for to, anchor in links(page) if not to.exists() or (anchor and anchor not in anchors(to))
    ]


def test_the_readme_leads_to_every_page_and_a_page_to_every_picture():
    assert set(PAGES[1:]) <= {to for to, _ in links(ROOT / "README.md")}
    assert set((ROOT / "docs" / "images").iterdir()) <= {to for page in PAGES for to, _ in links(page)}


@pages_with("<!-- table:")
def test_the_generated_tables_are_current(page):
    text, refreshed = page.read_text("utf-8"), runpy.run_path(ROOT / "docs" / "generate.py")["refreshed"]
    assert text == refreshed(text), "run: python docs/generate.py"


def test_every_section_of_the_settings_has_its_table():
    text = "".join(page.read_text("utf-8") for page in PAGES)
    sections = {name for name, section in Settings() if isinstance(section, Section)}
    assert set(re.findall(r"<!-- table: settings (\w+)", text)) == sections
