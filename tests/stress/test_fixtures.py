"""Files that release 0.1.0 wrote or read. Every later release must open them, so they are never made again.

A new version of a format gets a new fixture beside the old.
"""

import json
import shutil
import tomllib
from pathlib import Path

import minari
import numpy as np
import pytest
import safetensors.numpy

from navalrogue.ai import load_tree
from navalrogue.chart_files import read_chart
from navalrogue.kernels.bits import members
from navalrogue.kernels.records import named
from navalrogue.play.stored.archive import read_archive
from navalrogue.play.stored.frames import ReplayHeader, kept_columns
from navalrogue.play.stored.profile import read_profile
from navalrogue.play.stored.replays import load_replay
from navalrogue.play.stored.saves import SaveHeader, read_save, resume
from navalrogue.settings import stock
from navalrogue.upgrades import WARES
from navalrogue_agents import train
from navalrogue_agents.matches import AgentMatch
from navalrogue_envs import simulation
from navalrogue_envs.policies import load_policy
from playing import IDLE, make

FIXTURES = Path(__file__).parent.parent / "fixtures"


def assert_within(part, whole, place=""):
    """Whatever has been added since, all that the file says still holds."""
    if not isinstance(part, dict):
        assert part == whole, place
    for key, value in part.items() if isinstance(part, dict) else ():
        assert_within(value, whole[key], f"{place}.{key}")


def test_the_profile():
    stored = json.loads((path := FIXTURES / "profile.json").read_text())
    profile = read_profile(path)
    assert_within(stored, profile.model_dump() | {"format": "navalrogue profile", "version": 1})
    assert not any(part.model_extra for part in (profile, profile.preferences, profile.choices, profile.records))
    assert profile.upgrades == ["reinforced_hull", "smooth_cannons"]


def continued(name):
    """The match, once it has been seen that no field or setting was passed over."""
    saved, arrays = read_save(FIXTURES / name), read_archive(FIXTURES / name, SaveHeader)[1]
    assert {f"world.{field}" for field in saved.fields} == {name for name in arrays if name.startswith("world.")}
    match = resume(saved, AgentMatch, [])
    assert_within(saved.header.setup.config, match.setup.config)
    assert (match.batch.cells["cubes"][0] == arrays["cells.cubes"]).all()
    return match, named(match.batch.worlds)[0]


def sail_on(match, world):
    tick = int(world.tick)
    for _ in range(100):
        match.step(np.zeros(len(match.batch.layout.branches), np.int64))
    assert world.tick == tick + 100


def test_the_saved_voyage():
    match, world = continued("voyage.nrsave")
    ship = world.ships[0]
    assert (world.level, world.tick, ship.gold, world.ball_count) == (200_001, 1013, 94, 6)
    assert [WARES[ware] for ware in members(ship.wares)] == ["standard_steering_speed", "permanent_aerodynamics"]
    sail_on(match, world)


def check_expedition(world, config):
    """Rows are held by their place in a table, so these names show that no table has shifted."""
    kit = world.expedition.kits[0]
    assert (world.tick, world.ships[0].gold, world.expedition.keys) == (177, 930, 1)
    assert (list(config["classes"])[kit.vessel], list(config["shots"])[kit.shot]) == ("galleon", "ice")
    assert "frozen" in [list(config["effects"])[row] for row in members(kit.effects)]
    assert list(config["abilities"])[kit.ability] == "brace" and kit.charter.gold


def test_the_saved_expedition():
    match, world = continued("expedition.nrsave")
    check_expedition(world, match.setup.config)
    sail_on(match, world)


def test_rows_keep_their_places_when_a_later_release_has_more(monkeypatch):
    for table in (stock.CLASSES, stock.SHOTS, stock.EFFECTS):
        monkeypatch.setitem(table, "later", next(iter(table.values())))
    monkeypatch.setattr(simulation, "default_settings", simulation.default_settings.__wrapped__)
    match, world = continued("expedition.nrsave")
    for config in (
        match.setup.config,
        load_replay(FIXTURES / "expedition.nrreplay").header.settings().model_dump(),
    ):
        assert list(config["shots"])[-2:] == ["ice", "later"]
        check_expedition(world, config)


def test_the_replay():
    replay, arrays = load_replay(path := FIXTURES / "expedition.nrreplay"), read_archive(path, ReplayHeader)[1]
    assert {name.partition("/")[0] for name in arrays if "/" in name} <= kept_columns(replay.frame).keys()
    for position in range(replay.header.frames):
        replay.seek(position)
        assert replay.frame["world"]["tick"][0] == position
    check_expedition(named(replay.frame["world"])[0], replay.header.settings().model_dump())


def test_the_policy():
    """Its choices are worked out here from the arrays, for an observation of zeros."""
    policy, env = load_policy(FIXTURES / "run"), make("Duel")
    arrays = safetensors.numpy.load_file(FIXTURES / "run" / "policy.safetensors")
    logits = arrays["1.weight"] @ np.maximum(arrays["0.bias"], 0) + arrays["1.bias"]
    action = policy.act(np.zeros_like(env.reset(seed=0)[0]))
    assert action[[0, 1, 3]].tolist() == logits.reshape(3, 3).argmax(1).tolist()
    assert (policy.description.env, policy.description.steps) == ("Duel", 256)


def test_the_run(tmp_path):
    folder = train(resume=shutil.copytree(FIXTURES / "run", tmp_path / "run"), steps=64)
    assert load_policy(folder).description.steps == 256 + 64


@pytest.mark.filterwarnings("ignore:.*navalrogue")  # Minari's, that another release wrote it
def test_the_dataset():
    dataset = minari.MinariDataset(FIXTURES / "duel-v0" / "data")
    (episode,), env = dataset.iterate_episodes(), dataset.recover_environment()
    assert len(episode) == 10 and episode.truncations[-1] and episode.infos["action_mask"].any()
    assert env.unwrapped.settings.run.time_limit_s == 2


def test_the_settings():
    env = make("Voyage", config=(path := FIXTURES / "settings.toml"))
    assert_within(tomllib.loads(path.read_text()), env.settings.model_dump())
    env.reset(seed=0)


@pytest.mark.parametrize("name", ["chart.txt", "chart.png"])
def test_the_charts(name):
    chart, env = read_chart(FIXTURES / name).chart, make("Voyage", config={"terrain": FIXTURES / name})
    assert [chart.count(symbol) for symbol in "@PEB*"] == [1] * 5 and all(map(chart.count, ".#:^"))
    env.reset(seed=0)
    assert env.state()["ships"]["position_m"].ravel()[0] == pytest.approx(220 + 860j, abs=10)


def test_the_tree():
    tree = load_tree(FIXTURES / "tree.xml")
    assert (len(tree.nodes), tree.keys) == (14, ("post",))
    env = make("Duel", captain=tree)
    env.reset(seed=0)
    for _ in range(150):
        env.step(IDLE)
    assert env.state()["ships"]["tally"]["volleys"].ravel()[0] > 0
