"""Saved games and replays of an expedition."""

import shutil

import numpy as np
import pytest

from expeditions import CONTENT, eventful_expedition, orders
from navalrogue import NavalRogueError
from navalrogue.ai import load_tree
from navalrogue.chart_files import SHIPPED
from navalrogue.play.match import Setup
from navalrogue.play.stored.archive import write_archive
from navalrogue.play.stored.frames import kept_columns
from navalrogue.play.stored.replays import load_replay
from navalrogue.play.stored.saves import capture, read_save, resume, saved_columns
from navalrogue.state import DECISION_TICKS
from navalrogue_agents.matches import AgentMatch
from tree_files import write_tree

SYSTEMS = {
    "classes": "kits.vessel",
    "shot": "kits.shot kits.stock kits.shots",
    "effects": "kits.effects kits.effect_ticks kits.speed_change",
    "abilities": "kits.acting kits.spent kits.recharged_s kits.shield kits.energy shell_count shells.target_m",
    "biomes": "climate_key",
    "keys": "keys barred lagoon_m beacons.held_s",
    "sites": "sites_left sites_known sites.kind sites.twin rocks_m kits.deeds.wrecks",
    "morale": "kits.boldness",
    "storm": "eye_m eye_radius_m",
    "weather": "coming_wind_mps squalls_m fogs_m darkness",
    "business": "kits.refits kits.charter.gold kits.charter.due_tick offers.gold",
}


@pytest.fixture(scope="module")
def midway():
    match, recorder = eventful_expedition()
    return capture(match), recorder


def written(folder, header, arrays):
    write_archive(path := folder / "expedition.nrsave", header, arrays)
    return path


def test_every_system_comes_back(midway, tmp_path):
    header, arrays = midway[0]
    match = resume(read_save(written(tmp_path, header, arrays)), AgentMatch, [])
    again = capture(match)
    assert [name for name in arrays if not np.array_equal(arrays[name], again[1][name])] == []
    fields = [f"world.expedition.{name}" for names in SYSTEMS.values() for name in names.split()]
    assert [name for name in fields if not arrays[name].any()] == []
    assert again[0].setup == header.setup


def test_allies_keep_their_captain_and_added_rows_their_place(midway, tmp_path):
    match = resume(read_save(written(tmp_path, *midway[0])), AgentMatch, [])
    world, classes = match.batch.worlds[0], match.setup.config["classes"]
    allies = range(world["rules"]["ship_count"] - 2, world["rules"]["ship_count"])
    assert [match.batch.tree_of(0, ship).name for ship in (1, *allies)] == ["corsair", "privateer", "privateer"]
    assert list(classes)[world["expedition"]["kits"]["vessel"][0]] == "galleon"
    assert classes["galleon"]["resists"] == CONTENT["classes"]["galleon"]["resists"]


def test_a_continued_expedition_plays_on_as_the_original_does(tmp_path):
    """A tree starts from its root in a continued game, so all are given one that has no memory."""
    original = eventful_expedition()[0]
    while original.batch.worlds["tick"][0] % DECISION_TICKS:
        original.step(orders())
    twin = resume(read_save(written(tmp_path, *capture(original))), AgentMatch, [])
    circle = load_tree(write_tree(tmp_path, '<SetRudder side="port"/>'))
    for game in (original, twin):
        for root in list(game.batch.trees):
            game.replace_tree(root, circle)
        for tick in range(600):
            game.step(orders(rudder=1, guns=tick % 100 < 20, ability=1 + tick % 5))
    ours, theirs = (saved_columns(game.batch.worlds) for game in (original, twin))
    assert ours["expedition.kits.deeds.abilities_used"][0, 0] > 2
    assert [name for name in ours if not np.array_equal(ours[name], theirs[name])] == []


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("expedition.kits.vessel", 16),
        ("expedition.kits.shots", 255),
        ("expedition.kits.effects", 1 << 16),
        ("expedition.kits.nearest_sites", 61),
        ("expedition.kits.charter.mark", 32),
        ("expedition.kits.speed_change", 50),
        ("expedition.shell_count", 17),
        ("expedition.shells.ability", 8),
        ("expedition.sites.twin", 60),
        ("expedition.sites_left", 1 << 60),
        ("expedition.sites.position_m", -1),
        ("expedition.objective", 4),
        ("balls.shot", 8),
    ],
)
def test_an_index_out_of_range_is_refused(midway, tmp_path, name, value):
    header, arrays = midway[0]
    changed = arrays | {f"world.{name}": np.full_like(arrays[f"world.{name}"], value)}
    with pytest.raises(NavalRogueError, match=f"is damaged: {name} has a value"):
        read_save(written(tmp_path, header, changed))


def test_a_chart_is_kept_in_the_file_and_never_read_from_a_path_in_it(tmp_path):
    shutil.copy(SHIPPED["tutorial"], chart := tmp_path / "mine.txt")
    header, arrays = capture(AgentMatch(Setup(config={"terrain": str(chart)})))
    setup = header.setup.model_copy(update={"config": {**header.setup.config, "terrain": str(chart)}})
    with pytest.raises(NavalRogueError, match=r"is damaged: config\.terrain"):
        read_save(written(tmp_path, header.model_copy(update={"setup": setup}), arrays))
    chart.unlink()
    assert resume(read_save(written(tmp_path, header, arrays)), AgentMatch, []).setup == header.setup


def test_a_plain_voyage_stores_nothing_of_the_expedition():
    arrays = capture(
        AgentMatch(Setup(level=200_001, config={"world": {"size_cells": 128}, "ports": {"count": 2}}))
    )[1]
    assert [name for name in arrays if "expedition" in name] == []


def test_a_replay_ends_as_the_expedition_stood(midway, tmp_path):
    replay = load_replay(midway[1].save(tmp_path))
    replay.seek(replay.header.frames)
    for name, column in kept_columns(midway[1].frame).items():
        np.testing.assert_allclose(kept_columns(replay.frame)[name], column, rtol=1e-6, atol=1e-30, err_msg=name)
    assert replay.frame["world"]["expedition"]["keys"][0] == 1 and replay.frame["action"][0, 6]
    assert replay.header.setup.ally == "privateer"
