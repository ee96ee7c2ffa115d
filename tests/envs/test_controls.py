"""Snapshots, copies, the expert, masks and frame skip."""

import copy
import pickle

import gymnasium as gym
import numpy as np
import pytest

from navalrogue.actions import BRANCHES
from navalrogue.state import Side
from navalrogue_envs import decode
from playing import IDLE, assert_same, finish, make, make_vec, random_actions
from scenes import CENTRE, Scene


def under_fire(name="Skirmish", **keywords):
    env = gym.make(f"NavalRogue/{name}-v0", opponent="admiral", **keywords)
    env.reset(seed=4)
    while not env.unwrapped.state()["ball_count"]:
        env.step(env.unwrapped.expert_action())
    return env


def future(env):
    """Some steps, then the start of the next episode."""
    return [env.step(action) for action in random_actions(40)], env.unwrapped.expert_action(), env.reset()


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env, 5))])
def test_a_copy_with_shot_in_the_air_continues_alike_and_shares_nothing(duplicate):
    env = under_fire()
    twin, before = duplicate(env), env.unwrapped.state()
    expected = future(twin)
    assert env.unwrapped.state() == before
    assert_same(future(env), expected)


def test_a_vector_env_can_be_copied():
    envs = make_vec("Duel", 3, threads=2, max_episode_steps=30)
    envs.reset(seed=0)
    assert_same(future_of(copy.deepcopy(envs)), future_of(envs))


def future_of(envs):
    return [envs.step(actions) for actions in random_actions(40, envs.num_envs)]


@pytest.mark.parametrize("name", ["Skirmish", "BossFleet", "Voyage"])
def test_a_snapshot_can_be_restored_again_and_again(name):
    env = under_fire(name)
    saved, observation = env.unwrapped.snapshot(), env.unwrapped.observe()
    expected = future(env)
    for _ in range(2):
        env.unwrapped.restore(saved)
        assert_same(env.unwrapped.observe(), observation)
        assert_same(future(env), expected)


def test_a_snapshot_carries_its_settings_and_trees_to_another_environment():
    env, other = under_fire(config={"world": {"size_cells": 131}}), make("Skirmish", opponent="privateer")
    other.restore(pickle.loads(pickle.dumps(env.unwrapped.snapshot())))
    assert_same(future(other)[:2], future(env)[:2])


@pytest.mark.parametrize(
    ("taken", "restored"), [("admiral", None), (None, "admiral"), ("corsair", "admiral"), ("admiral", "admiral")]
)
def test_a_restored_ship_is_sailed_as_its_new_environment_sails_it(taken, restored):
    source, env, twin = (make("Duel", captain=captain) for captain in (taken, restored, restored))
    source.reset(seed=3), twin.reset(seed=3)
    env.restore(source.snapshot())
    assert_same(future(env)[0], future(twin)[0])


def test_one_snapshot_fans_out_over_the_chosen_worlds():
    env, envs = under_fire(), make_vec("Skirmish", 3)
    untouched = envs.reset(seed=0)[0][0]
    envs.restore(env.unwrapped.snapshot(), worlds=[1, 2])
    assert_same(envs.observe()[0], untouched)
    saved = tuple(envs.snapshot())
    for action in random_actions(30):
        assert (envs.step([action] * 3)[0][1:] == env.step(action)[0]).all()
    envs.restore(saved)
    assert_same(envs.observe()[0], untouched)


@pytest.mark.parametrize("keywords", [{}, {"expert": "privateer"}])
def test_asking_the_expert_changes_nothing(keywords):
    asked, left_alone = make("Voyage", **keywords), make("Voyage")
    asked.reset(seed=6), left_alone.reset(seed=6)
    for number, action in enumerate(random_actions(400)):
        advice = asked.expert_action()
        before = asked.state()
        assert_same(asked.expert_action(), advice)
        assert asked.state() == before
        action = advice if number % 50 < 40 else action
        assert_same(asked.step(action), left_alone.step(action))


@pytest.mark.parametrize("name", ["Navigate", "Duel", "BossFleet", "Voyage"])
@pytest.mark.parametrize("tree", ["corsair", "admiral"])
def test_following_the_expert_is_the_same_as_seating_it(name, tree):
    config = {"run": {"time_limit_s": 150, "start_gold": 500}}
    follower, seated = make(name, expert=tree, config=config), make(name, captain=tree, config=config)
    follower.reset(seed=2), seated.reset(seed=2)
    assert_same(finish(follower, lambda _: follower.expert_action()), finish(seated))


def test_a_step_of_four_ticks_is_four_steps_of_one():
    coarse, fine = make("Duel"), make("Duel", frame_skip=1)
    coarse.reset(seed=0), fine.reset(seed=0)
    for action in random_actions(100):
        assert_same(coarse.step(action)[0], [fine.step(action)[0] for _ in range(4)][-1])
    assert coarse.state()["ships"][1]["tally"]["volleys"]


def test_trees_decide_as_often_whatever_the_frame_skip():
    results = []
    for frame_skip in (1, 4, 7, 1200):
        env = make("Duel", captain="admiral", frame_skip=frame_skip)
        env.reset(seed=0)
        results.append((finish(env)[-1][4]["statistics"], env.state()["tick"]))
    assert results == results[:1] * 4 and results[0][0]["balls_hit"]


def test_only_trades_that_would_do_nothing_are_masked():
    def allowed():
        mask = scene.simulation.action_masks()[0]
        assert mask[:11].all()
        return [trade for trade, flag in zip(BRANCHES["trade"], mask[11:], strict=True) if flag]

    config = {"run": {"start_gold": 80}, "standard_upgrades": ["sail_pulley_oil"]}
    scene = Scene(ports=[CENTRE], config=config | {"ports": {"repair_gold_per_point": 1.0}})
    assert allowed() == ["none", "standard_steering_speed"]
    scene.player.durability -= 10
    assert allowed() == ["none", "repair", "standard_steering_speed"]
    scene.place(0, CENTRE + 450)
    assert allowed() == ["none"]


def test_the_decoder_names_one_observation_or_a_batch():
    scene = Scene(wind=3 + 4j, config={"ships": {"enemy": {"durability": 40.0}}})
    scene.place(1, CENTRE - 120 + 160j, heading=-1j)
    scene.place(0, CENTRE, heading=1j)
    seen = scene.stop(0).order(0, guns=Side.STARBOARD).run().see()
    expected = {
        "own.wind_ahead_mps": 4,
        "own.wind_port_mps": -3,
        "ships.0.distance_m": 200,
        "ships.0.ahead": 0.8,
        "ships.0.port": 0.6,
        "ships.0.heading_ahead": -1,
        "ships.0.durability": 40,
        "ships.1.known": 0,
    }
    assert {name: seen[name] for name in expected} == pytest.approx(expected, abs=1e-3)
    assert decode(np.stack([scene.observations[0]] * 3))["ships.0.distance_m"] == pytest.approx([200] * 3)


def test_state_shows_a_critic_what_the_seat_cannot_see():
    env = make("Voyage")
    observation, state = env.reset(seed=0)[0], env.state()
    assert not decode(observation)["boss.known"] and state["fleet"]
    state["ships"]["gold"][0] = 999
    assert not decode(env.step(IDLE)[0])["purse.gold"]
