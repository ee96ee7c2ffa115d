import json
import subprocess
import sys
from pathlib import Path

import imageio_ffmpeg
import numpy as np
import pytest
from PIL import Image

from navalrogue import NavalRogueError
from navalrogue.batch.arrays import copy_of
from navalrogue.play.match import Setup
from navalrogue.play.stored.archive import write_archive
from navalrogue.play.stored.frames import STATUSES, kept_columns
from navalrogue.play.stored.recorder import Recorder
from navalrogue.play.stored.replays import load_replay
from navalrogue.state import Outcome
from navalrogue_agents import evaluate
from navalrogue_agents.matches import AgentMatch
from navalrogue_agents.recording import Recordings
from navalrogue_cli.main import main

KEPT_TICKS = (1, 37, 511, 512, 513, 590)


def run(*words):
    with pytest.raises(SystemExit) as ending:
        main(list(map(str, words)))
    return ending.value.code


@pytest.fixture(scope="module")
def duel(tmp_path_factory):
    """A replay's path and recorder, and at some ticks the frame, an enemy's statuses and its blackboard."""
    config = {"ships": {"player": {"ball_damage": 0.5}}, "run": {"time_limit_s": 30.0}}
    match = AgentMatch(Setup(env="Duel", level=200_003, agent="admiral", config=config))
    recorder, kept = Recorder(match.setup, match.batch), {}
    while not match.over:
        recorder.add(match.step(None))
        if (tick := int(match.batch.worlds["tick"][0])) in KEPT_TICKS:
            kept[tick] = copy_of(recorder.frame), match.batch.node_statuses(0, 1), match.batch.blackboard(0, 1)
    return recorder.save(tmp_path_factory.mktemp("replays") / "duel"), recorder, kept


def test_any_tick_comes_back_in_any_order_with_its_trees(duel):
    replay = load_replay(duel[0])
    assert replay.header.frames == 601
    for tick in (590, 1, 513, 512, 511, 37, 513):
        replay.seek(tick)
        frame, statuses, board = duel[2][tick]
        for name, column in kept_columns(frame).items():
            np.testing.assert_allclose(
                kept_columns(replay.frame)[name], column, rtol=1e-6, atol=1e-30, err_msg=name
            )
        mind = replay.frame["world"]["ships"]["mind"][0, 1]
        tree = replay.header.trees[str(mind["root"])]
        assert [STATUSES[code] for code in replay.frame["statuses"][0, 1, : len(tree.nodes)]] == statuses
        assert dict(zip(tree.keys, mind["board"], strict=False)) == board
    assert "running" in statuses and any(board.values())


def test_the_seed_settings_and_orders_in_a_replay_play_the_same_game(duel):
    replay = load_replay(duel[0])
    match = AgentMatch(replay.header.setup.model_copy(update={"agent": ""}))
    for tick in range(1, replay.header.frames):
        replay.seek(tick)
        match.step(replay.frame["action"][0, :5].astype(np.int64))
    played, recorded = match.batch.worlds["ships"], duel[1].frame["world"]["ships"]
    assert played["tally"]["volleys"][0, 0] > 0
    assert np.array_equal(played["position_m"], recorded["position_m"])
    assert np.array_equal(played["durability"], recorded["durability"])


def test_a_replay_never_replaces_a_file(duel, tmp_path):
    (taken := tmp_path / "fight.nrreplay").write_text("mine")
    assert duel[1].save(taken).name == "fight-2.nrreplay" and taken.read_text() == "mine"


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("world.ball_count/values", 999),
        ("world.ships.position_m/values", np.nan),
        ("world.ships.position_m/elements", 10_000),
        ("world.ships.position_m/elements", -1),
        ("world.tick/frame_steps", 5),
        ("world.ships.heading/shape", 32),
        ("statuses/values", 4),
    ],
)
def test_a_track_that_leaves_its_bounds_is_refused(duel, tmp_path, name, value):
    header, arrays = duel[1].contents()
    write_archive(path := tmp_path / "bad.nrreplay", header, arrays | {name: np.full_like(arrays[name], value)})
    with pytest.raises(NavalRogueError, match=f"is damaged: .*{name.partition('/')[0].removeprefix('world.')}"):
        load_replay(path)


@pytest.mark.parametrize("agent", ["random", "corsair"])
def test_evaluate_records_the_very_episodes_that_were_lost(agent, tmp_path):
    class Erratic:
        """It would not act the same twice."""

        name = "erratic"

        def act(self, obs, mask, episode_start):
            return np.random.default_rng().integers((3, 3, 1, 3, 1), size=(len(obs), 5))

    record = Recordings("losses", tmp_path, limit=3)
    config = {"ships": {"player": {"durability": 12.0}}}
    result = evaluate(
        Erratic() if agent == "random" else agent,
        "Duel",
        12,
        opponent="admiral",
        config=config,
        num_envs=2,
        record=record,
    )
    rows = {(row["level"], row["swap"]): row for row in result.rows}
    assert len(record.paths) == 3
    for replay in map(load_replay, record.paths):
        replay.seek(replay.header.frames)
        row, world = rows[replay.header.setup.level, replay.header.setup.swap], replay.frame["world"][0]
        assert Outcome(world["outcome"]).name.lower() == row["outcome"] != "victory"
        assert -(-world["tick"] // 4) == row["steps"]
        assert 12 - world["ships"]["durability"][1] == row["statistics"]["damage_dealt"]


def test_a_campaign_gives_a_replay_of_each_run(tmp_path):
    config = {"world": {"size_cells": 128}, "ports": {"count": 1}, "run": {"count": 3, "time_limit_s": 2.1}}
    evaluate("random", "Campaign", 1, config=config, record=(record := Recordings("all", tmp_path)))
    assert [load_replay(path).frame["world"]["run"][0] for path in record.paths] == [0, 1, 2]


def test_the_command_records_losses_without_pygame(tmp_path):
    script = "import sys; sys.modules['pygame'] = None; from navalrogue_cli.main import main; main()"
    words = "evaluate random --opponent admiral --episodes 6 --record losses --record-limit 1 --json"
    done = subprocess.run(
        [sys.executable, "-c", script, *words.split()], cwd=tmp_path, capture_output=True, check=True
    )
    (name,) = json.loads(done.stdout)[0]["replays"]
    assert load_replay(tmp_path / name).header.setup.agent == "random"


def test_a_replay_becomes_an_mp4_or_a_gif(duel, tmp_path):
    clip = ("--start", 10, "--end", 12, "--fps", 5, "--width", 160)
    assert run("replay", duel[0], "--out", tmp_path / "fight.MP4", *clip, "--speed", 2, "--tree", "--ship", 1) == 0
    assert imageio_ffmpeg.count_frames_and_secs(tmp_path / "fight.MP4")[0] == 5
    assert run("replay", duel[0], "--out", tmp_path / "fight.gif", *clip) == 0
    with Image.open(tmp_path / "fight.gif") as gif:
        first = np.array(gif.convert("RGB"))
        gif.seek(9)
        assert (gif.n_frames, gif.size) == (10, (160, 90)) and (np.array(gif.convert("RGB")) != first).any()


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        (("--out", "fight.avi"), "unknown video format '.avi'"),
        (("--start", 99), "must start before it ends"),
        (("--start", "nan"), "must start before it ends"),
        (("--ship", 2), "ship must be an integer from 0 to 1"),
        (("--speed", 0), "--speed must be from"),
        (("--out", "fight.gif", "--width", 3840), "choose a part"),
    ],
)
def test_a_bad_clip_is_refused(duel, capsys, words, complaint):
    assert run("replay", duel[0], *words) == 1
    assert complaint in capsys.readouterr().err


def test_the_manuals_example_reads_a_replay(tmp_path, monkeypatch, capsys):
    text = (Path(__file__).parents[2] / "docs" / "formats.md").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    exec(text.split("```python")[1].split("```")[0], {})
    assert capsys.readouterr().out.startswith("0 [100. 100.]")
