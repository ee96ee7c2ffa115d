"""The limits of the readers, and the care that the writers take."""

import errno
import json
import os
import shutil
import struct
import zlib
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from navalrogue import NavalRogueError
from navalrogue.ai import load_tree
from navalrogue.chart_files import read_chart
from navalrogue.config import load_settings
from navalrogue.files import write_atomically
from navalrogue.play.stored import replays
from navalrogue.play.stored.archive import read_archive, write_archive
from navalrogue.play.stored.profile import read_profile
from navalrogue.play.stored.saves import SaveHeader, read_save
from navalrogue.upgrades import WARES
from navalrogue_agents.datasets import dataset_from_agent
from navalrogue_envs.policies import Description, load_policy
from navalrogue_envs.policies.storage import write_arrays

FIXTURES = Path(__file__).parent.parent / "fixtures"


@pytest.mark.parametrize(
    "line",
    ["a." * 100_000 + "a = 1", "[" + '"a" . ' * 40 + "a]", "x = {" + "a." * 40 + "a = 1}", "x = 0x" + "f" * 9000],
    ids=["key", "table", "inline table", "number"],
)
def test_a_key_or_a_number_of_absurd_length_is_refused_unparsed(tmp_path, line):
    (path := tmp_path / "settings.toml").write_text(f"\n{line}")
    with pytest.raises(NavalRogueError, match="line 2: a key is limited"):
        load_settings(path)


def test_the_rows_of_a_chart_are_not_taken_for_a_key(tmp_path):
    (path := tmp_path / "settings.toml").write_text(f"terrain.rows = {json.dumps(['.' * 64] * 63 + ['.#' * 32])}")
    assert load_settings(path).world.size_cells == 256


@pytest.mark.parametrize("read", [load_tree, load_settings, load_policy, read_chart])
@pytest.mark.parametrize("name", ["a\0.xml", "x" * 5000 + ".xml"], ids=["null", "long"])
def test_a_name_that_no_file_can_have_is_refused(read, name):
    with pytest.raises(NavalRogueError):
        read(name)


def test_a_picture_cannot_hide_its_size_in_a_second_header(tmp_path):
    good = (FIXTURES / "chart.png").read_bytes()
    body = b"IHDR" + struct.pack(">II", 60_000, 60_000) + good[24:29]
    (path := tmp_path / "chart.png").write_bytes(
        good[:33] + good[8:12] + body + zlib.crc32(body).to_bytes(4) + good[33:]
    )
    try:  # Recent Pillow ignores a second header. Older Pillow obeys it.
        assert read_chart(path).chart == read_chart(FIXTURES / "chart.png").chart
    except NavalRogueError as error:
        assert "too large: 60,000 by 60,000" in str(error)


def test_a_profile_that_could_not_be_written_back_is_refused(tmp_path):
    text = (FIXTURES / "profile.json").read_text().replace("{", f'{{"later": {"[" * 300}{"]" * 300},', 1)
    (path := tmp_path / "profile.json").write_text(text)
    with pytest.raises(NavalRogueError, match="damaged"):
        read_profile(path)


@pytest.mark.parametrize(
    ("widths", "scale", "complaint"),
    [([20_000], 1.0, "20,000 units"), ([1] * 200, 1.0, "256 arrays"), ([2], 1e-300, "scale")],
)
def test_a_policy_that_is_too_wide_too_deep_or_overflows_is_refused(tmp_path, widths, scale, complaint):
    arrays = {}
    for layer, (inputs, outputs) in enumerate(zip([1, *widths], [*widths, 1], strict=True)):
        arrays |= {f"{layer}.weight": np.ones((outputs, inputs)), f"{layer}.bias": np.ones(outputs)}
    description = Description(features={"own.hull": scale}, branches={"rudder": ["port"]})
    write_arrays(path := tmp_path / "policy.safetensors", "policy", description, arrays)
    with pytest.raises(NavalRogueError, match=complaint):
        load_policy(path)


def test_a_replay_with_too_many_changes_is_refused(monkeypatch):
    monkeypatch.setattr(replays, "MAX_CHANGES", 100)
    with pytest.raises(NavalRogueError, match="limit of 100 changes"):
        replays.load_replay(FIXTURES / "expedition.nrreplay")


def test_a_ball_that_struck_land_below_the_waterline_can_be_saved(tmp_path):
    header, arrays = read_archive(FIXTURES / "voyage.nrsave", SaveHeader)
    sunken = {name: np.full_like(arrays[name], -30) for name in ("world.balls.height_m", "world.events.height_m")}
    write_archive(path := tmp_path / "voyage.nrsave", header, arrays | sunken)
    assert read_save(path).world["events"]["height_m"].min() == -30


def test_wares_keep_their_names_when_the_release_has_other_upgrades(tmp_path):
    header, arrays = read_archive(FIXTURES / "voyage.nrsave", SaveHeader)
    config = {**header.setup.config, "upgrades": {"figurehead": {}, "aerodynamics": {}, "reinforced_hull": {}}}
    header = header.model_copy(update={"setup": header.setup.model_copy(update={"config": config})})
    wares = np.full_like(arrays["world.ships.wares"], 0b100_011)
    write_archive(path := tmp_path / "voyage.nrsave", header, arrays | {"world.ships.wares": wares})
    expected = 1 << WARES.index("standard_aerodynamics") | 1 << WARES.index("permanent_reinforced_hull")
    assert read_save(path).world["ships"]["wares"][0, 0] == expected


def test_a_write_waits_for_a_reader_that_holds_the_file(tmp_path, monkeypatch):
    """As on Windows."""
    replace, refusals = Path.replace, [PermissionError(13, "Access is denied")] * 2

    def reluctantly(draft, target):
        if refusals:
            raise refusals.pop()
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", reluctantly)
    write_atomically(tmp_path / "file", "new")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["new"]


def test_a_dataset_stops_short_of_a_full_disk_and_leaves_nothing(tmp_path, monkeypatch):
    room = iter([1 << 30, 1 << 30, 1 << 20])
    monkeypatch.setattr(shutil, "disk_usage", lambda folder: SimpleNamespace(free=next(room)))
    with pytest.raises(NavalRogueError, match=os.strerror(errno.ENOSPC)):
        dataset_from_agent("admiral", "duel-v0", episodes=3, root=tmp_path)
    assert not any(tmp_path.iterdir())
