"""Levels, seeds and curricula."""

import numpy as np
import pytest

from navalrogue_envs.levels import SPLITS
from playing import IDLE, assert_same, finish, make, make_vec, random_actions


def test_the_splits_are_where_the_manual_says():
    assert (SPLITS["test"], SPLITS["validation"]) == (range(100_000), range(100_000, 200_000))
    assert SPLITS["train"].start == 200_000
    assert make_vec("Duel", 30).reset(seed=0)[1]["level"].min() >= 200_000


@pytest.mark.parametrize("levels", ["test", "validation", range(3, 30, 9), range(9, 0, -4), range(5, 6, 10**30)])
def test_levels_come_from_the_range_at_reset_and_at_autoreset(levels):
    envs = make_vec("Duel", 20, levels=levels, max_episode_steps=1, autoreset_mode="same_step")
    drawn = {*envs.reset(seed=0)[1]["level"].tolist(), *envs.step([IDLE] * 20)[4]["level"].tolist()}
    allowed = SPLITS.get(levels, levels)
    assert all(level in allowed for level in drawn) and len(drawn) >= min(38, len(allowed))


def test_a_level_fixes_the_layout_and_a_seed_the_play():
    envs = make_vec("Voyage", 3)
    _, info = envs.reset(seed=0, options={"level": [11, 11, 12]})
    state, cells = envs.state(), envs.simulation.batch.cells
    assert info["level"].tolist() == [11, 11, 12]
    for layout in (state["wind_mps"], state["ships"]["position_m"], state["ports"], cells):
        assert np.array_equal(layout[0], layout[1]) and not np.array_equal(layout[0], layout[2])
    assert state["play"][0] != state["play"][1]


@pytest.mark.parametrize("seed", [0, 2**64 - 1, np.uint32(7)])
def test_a_seed_fixes_the_levels_of_later_resets(seed):
    def levels(env):
        return [env.reset(seed=seed)[1]["level"], *(env.reset()[1]["level"] for _ in range(3))]

    env = make("Duel")
    assert levels(env) == levels(env) == levels(make("Duel")) and len(set(levels(env))) == 4


def test_unseeded_environments_differ():
    assert len({make("Duel").reset()[1]["level"] for _ in range(3)}) == 3


def test_a_list_of_seeds_may_leave_a_world_to_its_stream():
    envs, single = make_vec("Duel", 2), make("Duel")
    first = envs.reset(seed=[8, 3])[1]["level"]
    assert first[1] == single.reset(seed=3)[1]["level"]
    assert envs.reset(seed=[8, None])[1]["level"].tolist() == [first[0], single.reset()[1]["level"]]


def test_no_test_chart_is_a_training_chart_on_the_smallest_map():
    envs = make_vec("Duel", 500, config={"world": {"size_cells": 64}})

    def charts(first):
        envs.reset(options={"level": range(first, first + 500)})
        return {hash(cubes.tobytes()) for cubes in envs.simulation.batch.cells["cubes"]}

    test, train = charts(0) | charts(500), set().union(*map(charts, range(200_000, 205_000, 500)))
    assert (len(test), len(train), len(test & train)) == (1000, 5000, 0)


def test_a_used_environment_resets_to_the_same_run_as_a_new_one():
    used, new = (make("Voyage", captain="admiral", config={"run": {"time_limit_s": 400}}) for _ in range(2))
    lavish = {
        "world": {"size_cells": 300},
        "ports": {"zone_m": 400},
        "run": {"start_gold": 900, "time_limit_s": 9000},
    }
    used.configure(config=lavish, opponent="admiral")
    used.reset(seed=1)
    while not ((state := used.state())["ships"][0]["wares"] and state["ball_count"]):
        if used.step(IDLE)[2]:
            used.reset()
    used.configure(config={}, opponent="corsair")
    assert_same(used.reset(seed=2), new.reset(seed=2))
    assert_same(finish(used), finish(new))
    assert used.state() == new.state()


def test_configure_changes_only_the_chosen_worlds_and_only_from_their_next_episode():
    changed, plain = (make_vec("Skirmish", 3, max_episode_steps=60, threads=2) for _ in range(2))
    larger = {"world": {"size_cells": 201}, "enemies": {"extra": 9}, "ports": {"count": 2}}
    alone = make("Skirmish", config=larger, levels="test", opponent="admiral", max_episode_steps=60)
    changed.reset(seed=0), plain.reset(seed=0), alone.reset(seed=1)
    for number, actions in enumerate(random_actions(120, 3)):
        if number == 20:
            changed.configure(config=larger, levels="test", opponent="admiral", worlds=[False, True, False])
        ours, theirs = changed.step(actions)[0], plain.step(actions)[0]
        assert_same(ours[[0, 2]], theirs[[0, 2]])
        expected = theirs[1] if number < 60 else (alone.step(actions[1]) if number > 60 else alone.reset())[0]
        assert_same(ours[1], expected)
    assert changed.state()["rules"]["terrain"]["size_cells"][1] == 201 and changed.state()["level"][1] < 100_000


@pytest.mark.parametrize(
    ("pool", "share"),
    [({"corsair": 3, "privateer": 0, "admiral": 1}, 0.25), (["corsair", "admiral"], 0.5)],
)
def test_opponents_are_drawn_from_a_pool_by_weight(pool, share):
    envs = make_vec("Duel", 400, opponent=pool)
    envs.reset(seed=0)
    names = [envs.simulation.batch.tree_of(world, 1).name for world in range(400)]
    assert set(names) == {"corsair", "admiral"}
    assert names.count("admiral") / 400 == pytest.approx(share, abs=0.08)


def test_swap_exchanges_the_ships_of_a_duel():
    envs = make_vec("Duel", 2)
    envs.reset(options={"level": 3, "swap": [False, True]})
    for field in ("position_m", "heading"):
        plain, swapped = envs.state()["ships"][field][:, :2].tolist()
        assert plain == swapped[::-1] != swapped
