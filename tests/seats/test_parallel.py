import copy

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.error import ResetNeeded

from agent_helpers import chaser
from navalrogue import NavalRogueError
from navalrogue_agents import evaluate
from navalrogue_envs import decode, parallel_env
from playing import IDLE

checks = pytest.importorskip("pettingzoo.test")

BATTLES = ["Duel", "Skirmish", "BossFleet", "TeamBattle"]
SHORT = {"run": {"time_limit_s": 60}, "ships": {"player": {"durability": 8}, "enemy": {"durability": 8}}}


def episode(env, seed, **options):
    """Every step of a whole episode in which each ship chases."""
    (seen, _), policy, steps = env.reset(seed=seed, options=options), chaser(), []
    while env.agents:
        steps.append(env.step({agent: policy.act(seen[agent]) for agent in env.agents}))
        seen = steps[-1][0]
        assert env.state_space.contains(env.state())
    return steps


def sink(env, *agents):
    """What the next step returns, after the observations."""
    world = env.simulation.batch.worlds[0]
    for ship in map(env.possible_agents.index, agents):
        world["ships"]["durability"][ship] = 0
        world["holed"] |= 1 << ship
    return env.step(dict.fromkeys(env.agents, IDLE))[1:]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", BATTLES)
def test_pettingzoos_own_tests_pass(name):
    checks.parallel_api_test(parallel_env(name, config=SHORT), num_cycles=301)
    checks.parallel_seed_test(lambda: parallel_env(name, config=SHORT), num_cycles=100)


@pytest.mark.parametrize("name", BATTLES)
def test_a_seed_fixes_a_whole_episode(name):
    used, new = parallel_env(name, config=SHORT), parallel_env(f"NavalRogue/{name}-v0", config=SHORT)
    other, steps = episode(used, 1), episode(used, 2)
    np.testing.assert_equal(steps, episode(new, 2))
    assert other[0][0]["player_0"].tolist() != steps[0][0]["player_0"].tolist()
    finished = [agent for *_, infos in steps for agent, info in infos.items() if "outcome" in info]
    assert sorted(finished) == sorted(used.possible_agents)


@pytest.mark.parametrize("name", BATTLES[:3])
def test_the_player_has_the_episode_that_gymnasium_gives(name):
    steps = episode(parallel_env(name, config=SHORT), 3)
    env = gym.make(f"NavalRogue/{name}-v0", config=SHORT, opponent=chaser())
    seen, _ = env.reset(seed=3)
    for step in steps:
        seen, *rest, info = env.step(chaser().act(seen))
        np.testing.assert_equal([seen, *rest], [part["player_0"] for part in step[:4]])
    assert info.items() <= steps[-1][4]["player_0"].items() and "outcome" in info


def test_a_duel_looks_and_pays_the_same_from_either_seat():
    env, policy, sides = (
        parallel_env(config={"guns": {"range_spread": 0, "aim_spread_rad": 0}}),
        chaser(greedy=True),
        [],
    )
    for swap, agent in ((False, "player_0"), (True, "enemy_0")):
        (seen, _), rows = env.reset(seed=0, options={"level": 7, "swap": swap}), []
        for step in range(100):
            actions = {name: policy.act(seen[name]) * [1, 1, 1, step % 5 > 0, 1] for name in env.agents}
            seen, rewards, *_ = env.step(actions)
            rows.append([*seen[agent], rewards[agent]])
        sides.append(rows)
    np.testing.assert_allclose(*sides, atol=1e-6)


def test_a_team_fights_on_until_its_last_ship_sinks():
    env = parallel_env("TeamBattle", reward="sparse")
    seen, _ = env.reset(seed=0)
    assert [decode(seen[agent])["ships.0.ally"] for agent in env.agents] == [0] * 6
    rewards, terminated, _, infos = sink(env, "player_0", "enemy_1")
    assert {agent: reward for agent, reward in rewards.items() if reward} == {"player_0": -1, "enemy_1": -1}
    assert env.agents == ["enemy_0", "enemy_2", "player_1", "player_2"]
    rewards, terminated, _, infos = sink(env, "player_1", "player_2")
    assert rewards == {"enemy_0": 1, "enemy_2": 1, "player_1": -1, "player_2": -1}
    assert all(terminated.values()) and infos["enemy_0"]["outcome"] == "victory"
    with pytest.raises(ResetNeeded):
        env.step({})


def test_both_sides_sinking_is_a_draw_and_a_timeout_truncates():
    env = parallel_env(reward="sparse", max_episode_steps=1)
    env.reset(seed=0)
    rewards, _, _, infos = sink(env, "player_0", "enemy_0")
    assert [(rewards[agent], infos[agent]["outcome"]) for agent in rewards] == [(0, "draw")] * 2
    env.reset(seed=0)
    _, terminated, truncated, _ = sink(env)
    assert all(truncated.values()) and not any(terminated.values())


def test_a_team_battle_is_even():
    result = evaluate("privateer", episodes=200, opponent="privateer", config={"enemies": {"duel_ships": 3}})
    wins, losses = (np.count_nonzero(result.outcomes == outcome) for outcome in (1, 2))
    assert wins + losses > 100 and abs(wins - losses) < 3 * np.sqrt(wins + losses)


def test_a_copy_goes_on_alike():
    env = parallel_env("Skirmish")
    env.reset(seed=0)
    np.testing.assert_equal(*(sink(one, "enemy_0") for one in (copy.deepcopy(env), env)))


@pytest.mark.parametrize(
    ("actions", "complaint"),
    [
        ({"player_0": IDLE}, "enemy_0"),
        ({"player_0": IDLE, "enemy_0": IDLE, "enemy": IDLE}, "unknown agent"),
        ({"player_0": IDLE, "enemy_0": IDLE + 9}, "rudder"),
        ([IDLE, IDLE], "map each agent"),
    ],
)
def test_bad_actions_change_nothing(actions, complaint):
    env = parallel_env()
    env.reset(seed=0)
    twin = copy.deepcopy(env)
    with pytest.raises(NavalRogueError, match=complaint):
        env.step(actions)
    np.testing.assert_equal(sink(env), sink(twin))


@pytest.mark.parametrize(
    "keywords", [{"env_id": "Voyage"}, {"opponent": "corsair"}, {"reward": len}, {"observation": "map"}]
)
def test_what_cannot_apply_is_refused(keywords):
    with pytest.raises(NavalRogueError, match=r"each ship is an agent|multi-agent"):
        parallel_env(**keywords)
