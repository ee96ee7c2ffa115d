import gzip

import numpy as np
import pytest

from navalrogue import NavalRogueError
from navalrogue.kernels.records import named, zeros
from navalrogue.play.match import Setup
from navalrogue.play.stored import archive
from navalrogue.play.stored.limits import limits_under
from navalrogue.play.stored.saves import Slot, capture, list_saves, read_save, resume, saved_columns
from navalrogue.state import World
from navalrogue_agents.matches import AgentMatch

SMALL = {"world": {"size_cells": 128}, "ports": {"count": 2}}
TURN_AND_AIM = np.array([1, 1, 0, 2, 0])


@pytest.fixture(scope="module")
def fight():
    """A saved game's header and arrays, with shot in the air."""
    match = AgentMatch(Setup(level=200_001, agent="admiral", opponent="privateer", config=SMALL))
    while not match.batch.worlds["ball_count"][0]:
        assert not match.over
        match.step(None)
    return capture(match)


def written(folder, header, arrays):
    archive.write_archive(path := folder / "voyage.nrsave", header, arrays)
    return path


def test_every_field_comes_back(fight, tmp_path):
    header, arrays = capture(resume(read_save(written(tmp_path, *fight)), AgentMatch, []))
    assert header.setup == fight[0].setup.model_copy(update={"agent": ""})
    assert [name for name in arrays if not np.array_equal(arrays[name], fight[1][name])] == []


def test_a_continued_voyage_plays_on_as_the_original_does(tmp_path):
    match = AgentMatch(Setup(level=200_002, config=SMALL | {"enemies": {"per_port": 0}}))
    for tick in range(130):
        match.step(TURN_AND_AIM * (tick % 100 < 20))
    twin = resume(read_save(written(tmp_path, *capture(match))), AgentMatch, [])
    for tick in range(200):
        for game in (match, twin):
            game.step(TURN_AND_AIM * (tick % 100 < 20))
    ours, theirs = (saved_columns(game.batch.worlds) for game in (match, twin))
    assert ours["ships.tally.volleys"][0, 0] > 2
    assert [name for name in ours if not np.array_equal(ours[name], theirs[name])] == []


def test_upgrades_bought_on_another_voyage_come_aboard(fight, tmp_path):
    saved = read_save(written(tmp_path, *fight))
    before, after = (
        named(resume(saved, AgentMatch, keys).batch.worlds)[0].ships[0] for keys in ([], ["aerodynamics"])
    )
    assert after.base_speed_mps > before.base_speed_mps


def test_fields_and_settings_that_another_release_adds_or_lacks_do_no_harm(fight, tmp_path):
    header, arrays = fight
    config = {key: value for key, value in header.setup.config.items() if key != "loot"} | {"kraken": {"arms": 8}}
    header = header.model_copy(update={"setup": header.setup.model_copy(update={"config": config})})
    arrays = {name: array for name, array in arrays.items() if "tally" not in name} | {"world.tide": np.ones(1)}
    arrays["world.balls.height_m"] = arrays["world.balls.height_m"][:, :64]
    match = resume(read_save(written(tmp_path, header, arrays)), AgentMatch, [])
    assert match.batch.worlds["tick"][0] == arrays["world.tick"][0] > 0


def test_every_saved_whole_number_has_limits():
    """After adding one to the state, give it limits in `stored/limits.py`, or name it in `saves._REBUILT`."""
    world = zeros(World, 1)
    world["rules"]["expedition"]["on"] = True
    whole = {name for name, column in saved_columns(world).items() if column.dtype.kind != "f"}
    assert {name for name in whole - set(limits_under(world["rules"][0])) if not name.endswith("_tick")} == set()


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("world.ball_count", 100_000),
        ("world.afloat", -1),
        ("world.awake", 1 << 20),
        ("world.balls.shooter", 31),
        ("world.ships.role", 4),
        ("world.ships.hit_by", -2),
        ("world.ships.lookout.contacts", 200),
        ("world.ships.lookout.nearest_ports", 2),
        ("world.ships.position_m", np.nan),
        ("world.ships.position_m", 1e7),
        ("world.ships.base_speed_mps", 1e8),
        ("world.ships.tally.sailed_m", np.inf),
        ("world.ships.heading", 0),
        ("lanes", 1),
    ],
)
def test_a_value_that_a_kernel_could_not_take_is_refused(fight, tmp_path, name, value):
    header, arrays = fight
    with pytest.raises(NavalRogueError, match=rf"voyage.nrsave is damaged: .*{name.rpartition('.')[2]}"):
        read_save(written(tmp_path, header, arrays | {name: np.full_like(arrays[name], value)}))


@pytest.mark.parametrize("name", ["world.ships.gold", "cells.cubes", "lanes"])
@pytest.mark.parametrize("change", [np.ravel, lambda array: array.repeat(2, -1), lambda array: array + 0.5])
def test_an_array_of_the_wrong_shape_or_type_is_refused(fight, tmp_path, name, change):
    with pytest.raises(NavalRogueError, match="damaged"):
        read_save(written(tmp_path, fight[0], fight[1] | {name: change(fight[1][name])}))


def test_a_file_that_is_cut_short_or_has_a_byte_changed_is_refused(fight, tmp_path):
    path = written(tmp_path, *fight)
    good = path.read_bytes()
    for place in np.linspace(20, len(good) - 1, 25, dtype=int):
        for bad in (good[:place], good[:place] + bytes([good[place] ^ 0xFF]) + good[place + 1 :]):
            path.write_bytes(bad)
            with pytest.raises(NavalRogueError, match="is damaged"):
                read_save(path)


def test_a_file_that_unpacks_past_the_limit_is_refused(tmp_path):
    (path := tmp_path / "huge.nrsave").write_bytes(gzip.compress(bytes(1 << 25), 1))
    with pytest.raises(NavalRogueError, match="more than the limit"):
        read_save(path)


def test_damaged_and_newer_files_are_reported_and_left_alone(fight, tmp_path, monkeypatch):
    Slot(tmp_path / "good.nrsave").write(*fight)
    (tmp_path / "bad.nrsave").write_text("not a game")
    with monkeypatch.context() as later:
        later.setattr(archive, "VERSION", 2)
        newer = written(tmp_path, *fight).read_bytes()
    games, faults = list_saves(tmp_path)
    assert [game.path.name for game in games] == ["good.nrsave"]
    assert sorted(("newer release" in fault, "is damaged" in fault) for fault in faults) == [
        (False, True),
        (True, False),
    ]
    assert (tmp_path / "voyage.nrsave").read_bytes() == newer and (
        tmp_path / "bad.nrsave"
    ).read_text() == "not a game"


def test_one_copy_at_a_time_holds_a_voyage(fight, tmp_path):
    first = Slot.new(tmp_path)
    first.write(*fight)
    with pytest.raises(NavalRogueError, match="another copy"):
        Slot(first.path).write(*fight)
    first.release()
    Slot(first.path).claim()
