"""Bad input raises an error that names it before anything changes, and good input in any form is read alike."""

import pickle

import numpy as np
import pytest
from gymnasium.error import ResetNeeded

from navalrogue import NavalRogueError
from navalrogue.settings import Settings, Terrain
from navalrogue_envs import crafter_score, decode, make_sb3, snapshots
from navalrogue_envs.stepping import advance, begin
from playing import IDLE, assert_same, make, make_vec, random_actions


def refuses(envs, match, call):
    """`call` is refused for each of a pair's first, which then goes on as the second does."""
    env, twin = envs
    with pytest.raises(NavalRogueError, match=match):
        call(env)
    assert np.all(env.state() == twin.state())
    action = np.zeros(env.action_space.shape, int)
    assert_same((env.step(action), env.reset()), (twin.step(action), twin.reset()))


def pair(maker, *arguments, **keywords):
    envs = [maker(*arguments, **keywords) for _ in range(2)]
    for env in envs:
        env.reset(seed=0)
    return envs


@pytest.mark.parametrize(
    ("action", "match"),
    [
        (np.array([3, 0, 0, 0, 0]), "rudder"),
        ([0, -1, 0, 0, 0], "sails"),
        (np.array([0, 0, 256, 0, 0]), "anchor"),
        ([0, 0, 0, 0.5, 0], "guns"),
        ([0, 0, 0, 0, np.nan], "trade"),
        ([0, 0, 0, 0, np.inf], "trade"),
        (np.array([0, 0, 0, 0, 2**63], np.uint64), "trade"),
        ([0, 0, 0, 0, 10**30], "integers"),
        (1, "shape"),
        ([IDLE], "shape"),
        ([0, 0, [0], 0, 0], "integers"),
        ("00000", "integers"),
        (None, "integers"),
    ],
)
def test_a_bad_action(action, match):
    refuses(pair(make, "Duel"), match, lambda env: env.step(action))


def test_a_bad_action_in_one_threads_share_stops_every_world():
    actions = random_actions(4)
    actions[3, 4] = 12
    refuses(pair(make_vec, "Duel", 4, threads=2), "trade in row 3", lambda envs: envs.step(actions))
    refuses(pair(make_vec, "Duel", 5), "shape", lambda envs: envs.step(IDLE))


@pytest.mark.parametrize(
    ("keywords", "match"),
    [
        ({"seed": -1}, "seed"),
        ({"seed": 1.5}, "seed"),
        ({"seed": "1"}, "seed"),
        ({"seed": [1, 2, 3]}, "seed has 3 entries"),
        ({"seed": [1, -2]}, "seed"),
        ({"seed": 1, "options": {"levle": 1}}, "did you mean 'level'"),
        ({"seed": 1, "options": {"level": [0, 2**31]}}, "level"),
        ({"options": {"level": -1}}, "level"),
        ({"options": {"swap": "yes"}}, "swap"),
        ({"seed": 1, "options": {"swap": True}}, "swap is for Duel"),
        ({"options": {"reset_mask": [0, 1]}}, "reset_mask"),
        ({"options": {"reset_mask": [False, False]}}, "reset_mask"),
        ({"options": 3}, "options"),
    ],
)
def test_a_bad_reset(keywords, match):
    refuses(pair(make_vec, "Skirmish", 2), match, lambda envs: envs.reset(**keywords))


@pytest.mark.parametrize(
    ("keywords", "match"),
    [
        ({"levels": "test", "opponent": "admirel"}, "admiral"),
        ({"levels": "test", "config": {"wind": {"gust": 1}}}, "gust"),
        ({"config": {"wind": {"min_mps": 0}}, "levels": "tset"}, "did you mean 'test'"),
        ({"levels": "test", "worlds": [0, 2]}, "index"),
        ({"levels": "test", "worlds": [True]}, "index"),
        ({"levels": "test", "worlds": [0, [1]]}, "worlds"),
    ],
)
def test_a_bad_configure(keywords, match):
    refuses(pair(make_vec, "Duel", 2), match, lambda envs: envs.configure(**keywords))


def test_a_bad_restore():
    duel, skirmish = (pair(make, name)[0].snapshot() for name in ("Duel", "Skirmish"))
    for given, match in (([duel, skirmish], "Skirmish"), ([duel] * 3, "3 snapshots"), (b"", "bytes")):
        refuses(pair(make_vec, "Duel", 2), match, lambda envs, given=given: envs.restore(given))


def test_a_snapshot_shows_nothing_that_could_be_edited():
    saved = pair(make, "Duel")[0].snapshot()
    assert [name for name in dir(saved) if name[0] != "_"] == ["ended", "level", "scenario", "write"]
    with pytest.raises(AttributeError):
        saved.scenario = "Voyage"


def test_another_version_does_not_unpickle_a_snapshot_or_an_environment(monkeypatch):
    env = pair(make, "Duel")[0]
    pickles = pickle.dumps(env), pickle.dumps(env.snapshot())
    monkeypatch.setattr(snapshots, "edition", lambda: "99.0")
    for pickled in pickles:
        with pytest.raises(NavalRogueError, match=r"cannot play in 99\.0"):
            pickle.loads(pickled)


def test_a_vec_env_refuses_a_snapshot_that_has_ended():
    env, envs = make("Duel", config={"run": {"time_limit_s": 0.1}}), make_sb3("Duel", 2)
    env.reset(seed=0)
    envs.restore(env.snapshot())
    env.step(IDLE)
    with pytest.raises(NavalRogueError, match="has ended"):
        envs.restore(env.snapshot(), worlds=1)


def test_a_seed_in_an_array_of_no_dimensions_is_one_seed():
    assert_same(make_vec("Duel", 2).reset(seed=np.array(3)), make_vec("Duel", 2).reset(seed=3))


def test_a_tree_has_no_status_before_a_reset():
    with pytest.raises(ResetNeeded):
        make("Duel").node_statuses()


@pytest.mark.parametrize("rates", [[], [3, 8], [np.nan], {"victory": 0.5}])
def test_a_score_takes_only_rates(rates):
    with pytest.raises(NavalRogueError, match="from 0 to 1"):
        crafter_score(rates)


@pytest.mark.parametrize(
    ("keywords", "match"),
    [
        ({"oponent": "corsair"}, "did you mean 'opponent'"),
        ({"count": 2}, "count"),
        ({"opponent": None}, "opponent"),
        ({"opponent": []}, "opponent"),
        ({"opponent": {"corsair": 0}}, "weights"),
        ({"opponent": {"corsair": 2, "admiral": -1}}, "weights"),
        ({"opponent": {"corsair": np.nan}}, "weights"),
        ({"expert": "nobody"}, "nobody"),
        ({"expert": "corsair", "captain": "corsair"}, "not both"),
        ({"levels": None}, "levels"),
        ({"levels": range(0)}, "levels"),
        ({"levels": range(-1, 5)}, "levels"),
        ({"levels": range(10**30)}, "levels"),
        ({"levels": [1, 2]}, "levels"),
        ({"reward": "shapd"}, "did you mean 'shaped'"),
        ({"reward": {"sinking": 1}}, "did you mean 'sinkings'"),
        ({"reward": {"gold": np.inf}}, "gold"),
        ({"reward": {"gold": 1e300}}, "gold"),
        ({"reward": {"gold": 10**400}}, "gold"),
        ({"reward": lambda terms: 0}, "takes .terms, state."),
        ({"opponent": {"corsair": 10**400}}, "weights"),
        ({"config": {"world": Terrain().model_copy(update={"size_cells": 2})}}, "size_cells"),
        ({"config": Settings().model_copy(update={"wnd": {}})}, "did you mean 'wind'"),
        ({"reward": 1}, "reward"),
        ({"shaping_gamma": 0}, "shaping_gamma"),
        ({"shaping_gamma": np.nan}, "shaping_gamma"),
        ({"frame_skip": 0}, "frame_skip"),
        ({"max_episode_steps": 0}, "max_episode_steps"),
        ({"threads": 0}, "threads"),
        ({"observation": "sonar"}, "sonar"),
        ({"render_mode": "oils"}, "oils"),
        ({"autoreset_mode": "never"}, "never"),
        ({"num_envs": 0}, "num_envs"),
        ({"num_envs": 10**9}, "num_envs"),
    ],
)
def test_a_bad_keyword(keywords, match):
    with pytest.raises(NavalRogueError, match=match):
        make_vec("Duel", **{"num_envs": 2} | keywords)


def test_a_bad_name_or_observation():
    with pytest.raises(NavalRogueError, match="did you mean 'Duel'"):
        make_sb3("Dual")
    with pytest.raises(NavalRogueError, match="shape"):
        decode(np.zeros(3))


def test_after_a_level_with_no_room_the_environment_can_be_put_right():
    env = make("Skirmish")
    env.reset(seed=0)
    env.configure(config={"enemies": {"spacing_m": 5000}, "world": {"attempts": 2}})
    with pytest.raises(NavalRogueError, match=r"enemies\.spacing_m"):
        env.reset()
    with pytest.raises(ResetNeeded):
        env.step(IDLE)
    env.configure(config={})
    assert_same(env.reset(seed=1), make("Skirmish").reset(seed=1))


def read_only(actions):
    actions = actions.copy()
    actions.flags.writeable = False
    return actions


FORMS = (
    np.ndarray.tolist,
    read_only,
    np.asfortranarray,
    lambda actions: np.repeat(actions, 2, axis=-1)[..., ::2],
    *(lambda actions, dtype=dtype: actions.astype(dtype) for dtype in ("u1", "i2", ">i4", "u8", "f4")),
)


@pytest.mark.parametrize("shape", [(), (3,)])
def test_every_form_of_an_action_is_read_alike(shape):
    plain, odd = pair(make_vec, "Duel", *shape) if shape else pair(make, "Duel")
    for form, actions in zip(FORMS, random_actions(len(FORMS), *shape), strict=True):
        assert_same(plain.step(actions), odd.step(form(actions)))


def test_no_input_causes_a_second_compile():
    make_vec("Duel", 1).reset(seed=0)
    compiled = advance.signatures, begin.signatures  # an earlier test may have added an expedition's
    envs = make_vec("Campaign", 3, threads=2, opponent=["admiral", "privateer"], reward="sparse", frame_skip=3)
    envs.configure(config={"world": {"size_cells": 259}, "wind": {"max_mps": np.float32(9)}}, worlds=np.uint8(1))
    envs.reset(seed=np.arange(3, dtype=np.uint8), options={"level": np.array([1, 2, 3], np.int16)})
    for form in FORMS:
        envs.step(form(envs.expert_action()))
    envs.restore(envs.snapshot())
    for protocol in (4, 5):
        pickle.loads(pickle.dumps(envs, protocol)).step(random_actions(3))
    assert (advance.signatures, begin.signatures) == compiled
