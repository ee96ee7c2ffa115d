"""Each command in the manual runs as it is written, but for its budget, beside stand-ins for the reader's files."""

import itertools
import re
import shlex
import shutil
import tomllib
from pathlib import Path

import pytest
import typer

from manual import PAGES, ROOT, blocks, close_windows_soon, prose
from navalrogue import ENVIRONMENTS
from navalrogue.ai import load_tree
from navalrogue.play.stage import PICTURES
from navalrogue_agents import evaluate
from navalrogue_agents.recording import Recordings
from navalrogue_cli.main import app
from navalrogue_envs.policies import pretrained_policies

BUDGET = {"episodes": 2, "games": 2, "generations": 1, "steps": 1, "seconds": None, "fps": 1, "width": 160}
TOO_BIG = {"bench", "balance", "--ray"}  # these are only parsed here, and have tests of their own
STAND_INS = {"expedition": "voyager", "duel": "duelist", "voyage": "voyager", "raider": "berserker"}


def shell_lines(pages):
    scripts = (block[1].replace("\\\n", " ") for page in pages for block in blocks(page, "sh"))
    return [
        words for script in scripts for line in script.splitlines() if (words := shlex.split(line, comments=True))
    ]


def commands(pages, without=frozenset()):
    found = (words[1:] for words in shell_lines(pages) if words[0] == "navalrogue" and without.isdisjoint(words))
    unique = dict.fromkeys(map(tuple, found))
    return pytest.mark.parametrize("words", unique, ids=lambda words: " ".join(words)[:70])


def run(words, wrap):
    """The real command line, with each command's function passed through `wrap`."""
    top = typer.main.get_command(app)
    for command in (nodes := [top]):
        nodes += getattr(command, "commands", {}).values()
        command.callback = command.callback and wrap(command.callback)
    assert not top.main(list(words), "navalrogue", standalone_mode=False, obj=shlex.join(words))


def briefly(function):
    return lambda **given: function(**given | {name: BUDGET[name] for name in BUDGET.keys() & given.keys()})


def stand_in_for(name):
    """Make the file that the reader is taken to have, if `name` is one."""
    path = Path(name)
    if run_name := re.match(r"runs/([a-z]+)", name):
        path = path if path.suffix else path / "policy.safetensors"
        path.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(pretrained_policies()[STAND_INS[run_name[1]]], path)
    elif path.suffix == ".xml":
        shutil.copy(load_tree("privateer").files[0], path)
    elif path.suffix == ".nrreplay" or name == "replays/":
        minute = {"run": {"time_limit_s": 60}}
        evaluate("admiral", "Voyage", 1, config=minute, record=(made := Recordings("all", "replays")))
        made.paths[0].rename(path if path.suffix else path / "one.nrreplay")


@commands(PAGES)
def test_a_command_parses(words):
    run(words, lambda function: lambda **given: None)


@commands([page for page in PAGES if page.stem != "captain"], TOO_BIG)  # ai/test_guides.py follows that page
def test_a_command_runs(words, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("NAVALROGUE_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path / "datasets"))
    monkeypatch.setitem(PICTURES, "Automatic", 0.125)
    close_windows_soon(monkeypatch)
    for before, word in itertools.pairwise(words):
        if before not in ("--out", "--record") and words[:2] != ("tree", "copy"):
            for name in {word.rpartition("=")[2].replace("*", number) for number in "12"}:
                stand_in_for(name)
    run(words, (lambda function: function) if "replays/" in words else briefly)  # a replay takes no budget


def test_the_scripts_and_extras_that_the_manual_names_exist():
    text = "".join(page.read_text("utf-8") for page in PAGES)
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["optional-dependencies"]
    assert set(",".join(re.findall(r"pip install '\.\[(.*?)\]'", text)).split(",")) <= set(extras)
    assert not [script for script in re.findall(r"python3? (\S+\.py)", text) if not (ROOT / script).exists()]


def test_the_options_that_the_manual_names_exist():
    options = {"--help"}
    for command in (nodes := [typer.main.get_command(app)]):
        nodes += getattr(command, "commands", {}).values()
        options |= {name for parameter in command.params for name in parameter.opts + parameter.secondary_opts}
    spans = [span for page in PAGES for span in re.findall(r"`((?:navalrogue |--)[^`]*)`", prose(page))]
    assert set(re.findall(r"--[a-z-]+", " ".join(spans))) <= options


def test_help_names_every_environment(capsys):
    run(["train", "--help"], briefly)
    printed = capsys.readouterr().out
    assert all(name in printed for name in ENVIRONMENTS)
