import io
import json
import os
import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

from agent_helpers import chaser, command
from navalrogue import ENVIRONMENTS, NavalRogueError
from navalrogue.files import write_atomically
from navalrogue_cli import chart
from navalrogue_cli.options import parse_levels, parse_opponent
from navalrogue_envs.options import check_start
from navalrogue_envs.simulation import Simulation

ROOT = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def _in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run_without(modules, *words):
    script = f"import sys; sys.modules.update(dict.fromkeys({modules})); import navalrogue_cli.__main__"
    return subprocess.run([sys.executable, "-c", script, *words], capture_output=True, text=True)


def test_help_loads_nothing_heavy():
    result = run_without(["navalrogue", "gymnasium", "numpy", "numba", "torch", "pygame"], "--help")
    assert (result.returncode, result.stderr) == (0, "")
    assert "evaluate" in result.stdout


def test_without_torch_a_policy_plays_and_train_names_the_extra():
    chaser(env="Skirmish").save("run/policy.safetensors")
    played = run_without(["torch"], "evaluate", "run", "--episodes", "1", "--json")
    assert json.loads(played.stdout)[0]["env"] == "Skirmish"
    refused = run_without(["torch"], "train", "Duel")
    assert refused.returncode == 1
    assert re.fullmatch(r"Error: torch is missing: .*\[train\].*", refused.stderr.strip())


def test_json_is_only_json_even_if_the_agent_prints(capsys, monkeypatch):
    monkeypatch.setattr(sys, "path", [entry for entry in sys.path if entry])
    Path("noisy.py").write_text("def act(obs, mask, start):\n    print('ahoy')\n    return [[0] * 5] * len(obs)")
    assert command("evaluate", "noisy:act", "corsair", "--levels", "100000:100003", "--json") == 0
    results = json.loads(capsys.readouterr().out)
    assert [(one["agent"], one["episodes"]) for one in results] == [("noisy:act", 6), ("corsair", 6)]
    assert results[0]["win_rate_ci"][0] == results[0]["win_rate"] == 0


def test_names_are_never_markup(capsys):
    chaser().save("[red]a/policy.safetensors")
    assert command("evaluate", "[red]a", "--episodes", 2, "--achievements") == 0
    assert capsys.readouterr().out.count("[red]a") == 2
    assert command("evaluate", "[/b]") == 1
    assert "unknown agent '[/b]'" in capsys.readouterr().err


@pytest.mark.parametrize("env", ENVIRONMENTS[:2])
def test_map_writes_a_png(env):
    assert command("map", "--env", env, "--level", 3) == 0
    with Image.open(f"{env.lower()}-3.png") as image:
        assert image.format == "PNG"
    assert command("map", "--out", "chart.jpg") == 1


def test_the_chart_is_north_up_with_the_player_where_it_starts():
    simulation = Simulation("Voyage")
    simulation.reset(check_start(0, {"level": 100_007}, 1), simulation.new_observations())
    image, terrain = chart.draw_chart(simulation.batch, 0, "A voyage"), simulation.settings.world

    def colour(cell):
        share = cell / terrain.size_cells
        return image.getpixel(
            (chart.BORDER_PX + share.real * chart.MAP_PX, chart.BORDER_PX + (1 - share.imag) * chart.MAP_PX)
        )

    assert colour(simulation.state()["ships"]["position_m"][0, 0] / terrain.cell_m) == (255, 255, 255)
    heights = simulation.batch.cells["cubes"][0].astype(int) - terrain.water_height_cubes
    cells = [
        (row, column) for row in range(9, 250, 7) for column in range(9, 250, 7) if abs(heights[row, column]) > 2
    ]
    colours = [colour(complex(column + 0.5, row + 0.5)) for row, column in cells]
    agreeing = [
        (blue > green) == (heights[cell] < 0) for cell, (_, green, blue) in zip(cells, colours, strict=True)
    ]
    assert sum(agreeing) > 0.9 * len(cells)


def test_a_failed_write_keeps_the_old_file(tmp_path, monkeypatch):
    def fill_disk(descriptor):
        raise OSError(28, "No space left on device")

    write_atomically("log.txt", "old")
    monkeypatch.setattr(os, "fsync", fill_disk)
    with pytest.raises(NavalRogueError, match=r"log\.txt: No space"):
        write_atomically("log.txt", "new")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_only_a_file_is_ever_replaced():
    os.mkfifo("pipe")
    Path("loop").symlink_to("loop")
    Path("file").touch()
    for name, complaint in (
        ("pipe", "not a file"),
        ("loop", "loop"),
        (".", "not a file"),
        ("file/x", "a file has"),
    ):
        with pytest.raises(NavalRogueError, match=complaint):
            write_atomically(name, "new")
    assert Path("pipe").is_fifo() and len(list(Path().iterdir())) == 3


@pytest.mark.parametrize(
    "line",
    [
        "tree check LONG",
        "tree copy admiral LONG.xml",
        "tree palette --out LONG",
        "--plugin LONG.py tree check admiral",
        "evaluate admiral --levels 0:" + "9" * 5000,
    ],
    ids=lambda line: line[:20],
)
def test_words_that_are_too_long_get_a_message(line, capsys):
    assert command(*line.replace("LONG", "x" * 300).split()) == 1
    assert capsys.readouterr().err.startswith("Error: ")


def test_a_name_outside_the_terminals_encoding_is_escaped(monkeypatch):
    tree = '<root><BehaviorTree><Doze name="\u932d"/></BehaviorTree></root>'
    Path("mine.xml").write_text(tree, "utf-8")
    monkeypatch.setattr(sys, "stdout", terminal := io.TextIOWrapper(io.BytesIO(), "cp1252", write_through=True))
    assert command("tree", "show", "mine.xml") == 0
    assert rb'Doze "\u932d"' in terminal.buffer.getvalue()


def test_an_opponent_is_found_in_the_working_directory_and_a_plugin_spoils_no_json(capsys, monkeypatch):
    monkeypatch.setattr(sys, "path", [entry for entry in sys.path if entry])
    Path("rival.py").write_text("def act(obs, mask, start):\n    return [[0] * 5] * len(obs)")
    Path("loud.py").write_text("print('ahoy')")
    line = "--plugin loud.py evaluate corsair --opponent rival:act --episodes 1 --json"
    assert command(*line.split()) == 0
    assert json.loads(capsys.readouterr().out)[0]["opponent"] == "rival:act"


def test_a_bad_folder_for_replays_is_refused_before_any_play(capsys, monkeypatch):
    monkeypatch.setattr("navalrogue_agents.evaluate", pytest.fail)
    Path("file").touch()
    assert command("evaluate", "corsair", "--record", "all", "--record-to", "file") == 1
    assert "a file has that name" in capsys.readouterr().err


def test_pools_and_ranges_as_people_write_them():
    assert parse_opponent("admiral=1, corsair=.5,admiral=2") == {"admiral": 3, "corsair": 0.5}
    assert parse_levels("200_000:200_100") == range(200_000, 200_100)
    assert command("tree", "show", "corsair", "--after", 1, "--opponent", "admiral=3,corsair=1") == 0


def test_make_installs_again_only_when_the_project_or_the_extra_changes(tmp_path, monkeypatch):
    def create(folder, **_):
        make["PYTHON"].parent.mkdir(parents=True)
        make["PYTHON"].touch()

    Path("make.py").write_bytes((ROOT / "make.py").read_bytes())
    make, calls = runpy.run_path("make.py"), []
    monkeypatch.setattr("venv.create", create)
    monkeypatch.setattr("subprocess.call", lambda words, cwd: calls.append(words[1:]))
    for project, target in (("a", "play"), ("a", "play"), ("a", "demo"), ("a", "demo"), ("b", "demo")):
        Path("pyproject.toml").write_text(project)
        make["main"](target)
    installs = [(words[-1], make["TORCH"] in words) for words in calls if "pip" in words]
    assert installs == [(".[play]", False), (".[train]", True), (".[train]", True)]
    monkeypatch.setattr(sys, "version_info", (3, 10, 4))
    with pytest.raises(SystemExit, match=r"3\.11 or newer.*3\.10\.4"):
        make["main"]("demo")
