"""Ships that sail with the player: under trees, under policies, and as PettingZoo's agents."""

import numpy as np
import pytest
from pettingzoo.test import parallel_api_test

from expedition_scenes import ARMED, Trial
from navalrogue import NavalRogueError
from navalrogue.ai import shipped_trees
from navalrogue.state import Outcome
from navalrogue_envs import decode, parallel_env
from playing import make, make_vec
from scenes import CENTRE

ONE = {"allies": {"count": 1}}


@pytest.mark.parametrize("tree", shipped_trees())
def test_an_ally_keeps_with_its_leader_and_out_of_its_way(tree):
    scene = Trial(ONE, ally=tree, opponent="corsair")
    scene.place(0, 100 + 300j)
    ally, gaps_m = scene.place(2, 200 + 300j, heading=-1), []
    for _ in range(100):
        gaps_m.append(abs(scene.run(seconds=1).player.position_m - ally.position_m))
    assert scene.player.tally.stuck_s < 1 and max(gaps_m) < 150 and ally.position_m.real > 850
    assert scene.seen_by(2)["leader.distance_m"] == pytest.approx(gaps_m[-1])


@pytest.mark.parametrize("tree", ["privateer", "admiral"])
def test_an_ally_fights_and_leaves_the_crate_to_its_leader(tree):
    scene = Trial(ONE, ARMED, enemies=2, ally=tree, opponent="corsair").stop(0)
    scene.place(1, CENTRE + 300, durability=20).mind.in_command = False
    ally = scene.place(3, CENTRE + 60j, gold=50)
    scene.run(seconds=90)
    assert (ally.tally.sinkings, ally.gold, scene.world.floating) == (1, 50, 0b10)
    assert abs(ally.position_m - CENTRE) < 110


class Circler:
    memoryless = True

    def __init__(self):
        self.seen = []

    def act(self, obs, mask, episode_start):
        self.seen.append(decode(obs))
        return np.tile([1, 0, 0, 0, 0, 2, 0, 0], (len(obs), 1))


def test_a_policy_sails_every_ally_with_the_expeditions_observations_and_actions():
    policy = Circler()
    envs = make_vec("Expedition", 3, ally=policy, config={"allies": {"count": 4}})
    envs.reset(seed=0)
    for _ in range(3):
        envs.step(np.zeros((3, 8), int))
    seen = policy.seen[-1]
    assert seen["leader.known"].tolist() == seen["kit.loaded.chain"].tolist() == [1] * 12
    assert (seen["own.turning_radps"] > 0).all()


def test_a_policy_of_the_earlier_environments_can_be_an_ally():
    env = make("Expedition", ally="duelist", config=ONE, frame_skip=40)
    env.reset(seed=0)
    env.step([0] * 8)
    world = env.state()
    assert world["ships"]["tally"]["sailed_m"][world["rules"]["ship_count"] - 1] > 0


@pytest.mark.parametrize(("carry_on", "outcome"), [(False, Outcome.SUNK), (True, Outcome.NONE)])
def test_allies_carry_on_without_the_player_only_if_told_to(carry_on, outcome):
    scene = Trial({"allies": {"count": 2, "carry_on": carry_on}}).sink(0).run(4)
    assert scene.outcome == outcome
    assert (scene.seen_by(2)["leader.known"], scene.seen_by(3)["leader.distance_m"]) == pytest.approx((0, 100))
    assert scene.sink(2).sink(3).run().outcome == Outcome.SUNK


def test_there_are_at_most_four_allies():
    with pytest.raises(NavalRogueError, match=r"allies\.count: .* 4"):
        make("Expedition", config={"allies": {"count": 5}})


def test_the_allied_seats_pass_pettingzoos_test():
    parallel_api_test(parallel_env("Expedition", frame_skip=40, config={"run": {"time_limit_s": 120}}), 100)


def test_each_allied_agent_has_its_own_ship_and_all_are_paid_for_a_key():
    config = {"allies": {"count": 4}, "keys": {"take_s": 1}}
    env = parallel_env("Expedition", frame_skip=20, config=config, reward={"keys": 1})
    env.reset(seed=0)
    assert env.agents == [f"player_{number}" for number in range(5)]
    world = env.simulation.batch.worlds[0]
    world["expedition"]["beacons"]["position_m"][0] = world["ships"]["position_m"][world["rules"]["ship_count"] - 1]
    actions = {agent: np.array([0, 0, 0, 0, 0, 2 * (agent == "player_3"), 0, 0]) for agent in env.agents}
    observations, rewards, *_ = env.step(actions)
    assert [decode(seen)["kit.loaded.chain"] for seen in observations.values()] == [0, 0, 0, 1, 0]
    assert list(rewards.values()) == [1] * 5
