"""Settings from mappings and files: what is accepted, what is refused, and that each one matters."""

import functools

import numpy as np
import pytest

from navalrogue import NavalRogueError
from navalrogue.config import MAX_FILE_BYTES, load_settings
from navalrogue.packing import pack_rules
from navalrogue.settings import Section, Settings
from navalrogue.settings.systems import System
from navalrogue.state import Mission
from playing import IDLE, make, random_actions

TOML = '# Stürme\npermanent_upgrades = ["aerodynamics"]\n[wind]\nmax_mps = 12\n[ships.enemy]\nreload_s = 2.5\n'
MAPPING = {"permanent_upgrades": ["aerodynamics"], "wind": {"max_mps": 12}, "ships": {"enemy": {"reload_s": 2.5}}}


@pytest.mark.parametrize(
    "text",
    [
        TOML,
        "\ufeff" + TOML,
        TOML.replace("\n", "  \r\n\r\n\t"),
        TOML.replace("wind", "Wind").replace("reload_s", "RELOAD_S").rstrip(),
    ],
)
def test_a_file_as_people_save_it_equals_the_mapping(text, tmp_path):
    (path := tmp_path / "my game.toml").write_bytes(text.encode())
    assert load_settings(path) == make("Voyage", config=str(path)).settings == load_settings(MAPPING) != Settings()


def test_a_change_leaves_its_neighbours_and_the_scenarios_figures_alone():
    plain, changed = make("Skirmish").settings, make("Skirmish", config=MAPPING).settings
    assert changed.ships.enemy.durability == plain.ships.enemy.durability != plain.ships.player.durability
    assert changed.world == plain.world != Settings().world
    assert make("Skirmish", config=changed).settings == changed


def test_spacings_shrink_with_the_map_unless_they_are_given():
    plain = Settings()
    small = load_settings({"world": {"size_cells": plain.world.size_cells // 2}, "ports": {"spacing_m": 333}})
    assert (small.enemies.spacing_m, small.ports.spacing_m) == (plain.enemies.spacing_m / 2, 333)


@pytest.mark.parametrize(
    ("config", "match"),
    [
        ({"wnid": {}}, "did you mean 'wind'"),
        ({"wind": {"max_mph": 3}}, "config.wind: .* did you mean 'max_mps'"),
        ({"ships": {"enemy": {"durabilty": 3}}}, "config.ships.enemy: .* did you mean 'durability'"),
        ({"upgrades": {"aerodynamics": {"gian": 1}}}, "did you mean 'gain'"),
        ({"permanent_upgrades": ["aerodynamic"]}, "did you mean 'aerodynamics'"),
        ({"permanent_upgrades": "aerodynamics"}, "must be a list"),
        ({"wind": {}, "Wind": {}}, "same setting"),
        ({"wind": 3}, "config.wind: input should be a table"),
        ({"wind": {"max_mps": np.nan}}, "wind.max_mps"),
        ({"wind": {"max_mps": "7"}}, "wind.max_mps"),
        ({"wind": {"max_mps": True}}, "wind.max_mps"),
        ({"wind": {"min_mps": 9, "max_mps": 8}}, "wind.min_mps is above"),
        ({"world": {"size_cells": 63}}, "size_cells: .* 64"),
        ({"world": {"size_cells": 1025}}, "size_cells: .* 1024"),
        ({"world": {"size_cells": 100.5}}, "size_cells"),
        ({"guns": {"muzzle_mps": 20}}, "muzzle_mps"),
        ({"sailing": {"hull_length_m": 80}}, "channel_cells"),
        ({"enemies": {"extra": 31}}, "the limit is 32"),
        (3, "mapping or the path"),
        ("absent.toml", "cannot read settings file absent.toml"),
    ],
)
def test_a_bad_setting_is_named(config, match):
    with pytest.raises(NavalRogueError, match=match):
        make("Voyage", config=config)


@pytest.mark.parametrize(
    ("contents", "match"),
    [
        pytest.param(b"[wind]\nmax_mps = 7,5\n", "line 2", id="syntax"),
        pytest.param(TOML.encode("utf-16"), "UTF-8", id="encoding"),
        pytest.param(b"a = " + b"[" * 9000, "not valid", id="nesting"),
        pytest.param(b"a = " + b"9" * 9000, "not valid", id="digits"),
        pytest.param(b"#" * (MAX_FILE_BYTES + 1), "limit", id="size"),
    ],
)
def test_a_bad_file_is_named(contents, match, tmp_path):
    (path := tmp_path / "game.toml").write_bytes(contents)
    with pytest.raises(NavalRogueError, match=f"game.toml.*{match}"):
        load_settings(path)


BASE = load_settings(
    {
        "world": {"size_cells": 96},
        "ports": {"count": 2, "zone_m": 300, "spacing_m": 550},
        "enemies": {"per_port": 1},
        "ships": {"player": {"durability": 290, "ball_damage": 15}},
        "run": {"time_limit_s": 400, "start_gold": 900},
    }
)


# Tested likewise in terrain/test_generators.py and expedition/test_settings_matter.py.
ELSEWHERE = {"terrain", "cellular", "voronoi", "regions", "clusters", "relief"} | {
    name for name, section in BASE if isinstance(section, System | dict)
}


def leaves(section, path=()):
    for name, field in type(section).model_fields.items():
        value = getattr(section, name)
        yield from leaves(value, (*path, name)) if isinstance(value, Section) else [((*path, name), field, value)]


def altered(path, field, value):
    """BASE with the setting at the first of some other values that contradicts nothing."""
    limits = [getattr(limit, end) for limit in field.metadata for end in ("ge", "le") if hasattr(limit, end)]
    for other in [*limits, value + 1] if limits else [not value if isinstance(value, bool) else ["aerodynamics"]]:
        try:
            settings = load_settings(functools.reduce(lambda inner, key: {key: inner}, path[::-1], other), BASE)
            pack_rules(Mission.VOYAGE, settings)
        except NavalRogueError:
            continue
        if other != value:
            return settings
    raise AssertionError(path)


def play(settings, trial):
    """All that a player sees of a short game: by turns at random, by a tree, and in a duel."""
    name, captain = [("Voyage", None), ("Voyage", "corsair"), ("Duel", None)][trial % 3]
    env = make(name, config=settings, captain=captain, frame_skip=100 if captain else 9)
    try:
        seen = [env.reset(seed=trial)[0].tolist()]
    except NavalRogueError as error:
        return str(error)
    for action in random_actions(80, seed=trial):
        observation, _, terminated, truncated, _ = env.step(IDLE if captain else action)
        seen += observation.tolist(), env.simulation.state()["ships"]["gold"][0, 0]
        if terminated or truncated:
            break
    return seen


@functools.cache
def as_usual(trial):
    return play(BASE, trial)


@pytest.mark.parametrize(
    "leaf", [leaf for leaf in leaves(BASE) if leaf[0][0] not in ELSEWHERE], ids=lambda leaf: ".".join(leaf[0])
)
def test_each_setting_changes_something(leaf):
    settings = altered(*leaf)
    assert any(play(settings, trial) != as_usual(trial) for trial in range(150))
