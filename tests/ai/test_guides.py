"""Runs the pages on trees. Their Python is fenced as `py`, since it needs the files of the steps before."""

import json
import re
import sys
from pathlib import Path

from navalrogue.ai.catalogue import NODE_TYPES
from tree_files import document

DOCS = Path(__file__).parents[2] / "docs"


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", (DOCS / page).read_text("utf-8"), re.DOTALL | re.MULTILINE)


def test_the_guide_makes_a_better_captain(run):
    replaced, evaluations = [r'<BehaviorTree ID="Fight">.*?</BehaviorTree>', r"<Engage .*?/>"], []
    for language, text in blocks("captain.md"):
        if language == "xml":
            edited, count = re.subn(replaced.pop(0), text, Path("mine.xml").read_text(), flags=re.DOTALL)
            assert count == 1
            Path("mine.xml").write_text(edited)
        elif language == "py" and not Path("leaves.py").exists():
            Path("leaves.py").write_text(text)
        elif language == "py":
            exec(text, {})
        for line in text.splitlines() if language == "sh" else ():
            if " evaluate " in line:
                evaluations.append(json.loads(run(f"{line.removeprefix('navalrogue')} --json")))
            else:
                run(line.removeprefix("navalrogue"))
    del sys.modules["leaves"]
    mine, original = evaluations[0]
    assert mine["win_rate_ci"][0] > original["win_rate_ci"][1]
    assert len(evaluations) == 3 and Path("mine.svg").exists()


def test_the_reference_examples_run(run, monkeypatch):
    monkeypatch.setattr("navalrogue.ai.catalogue.LEAVES", [])  # so that the compiled leaf's example is forgotten
    for language, text in blocks("trees.md"):
        if language == "py":
            exec(text, {"__name__": __name__})
        else:
            Path("example.xml").write_text(text if text.startswith("<root") else document(text))
            assert run("tree show example.xml --after 2").startswith(("running", "success"))
    assert {"Policy", "IsRich"} <= set(NODE_TYPES)
