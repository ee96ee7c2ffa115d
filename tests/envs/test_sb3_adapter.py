"""`make_sb3` behaves as stable-baselines3's own vector environment does."""

import gymnasium as gym
import numpy as np
import pytest
from sb3_contrib import MaskablePPO
from stable_baselines3 import PPO
from stable_baselines3.common.env_checker import check_env
from stable_baselines3.common.evaluation import evaluate_policy
from stable_baselines3.common.monitor import Monitor
from stable_baselines3.common.vec_env import DummyVecEnv, VecFrameStack, VecMonitor, VecNormalize

from navalrogue import ENVIRONMENTS, NavalRogueError
from navalrogue_envs import make_sb3
from playing import assert_same, make, random_actions

DUEL = "NavalRogue/Duel-v0"
BRIEF = {"run": {"time_limit_s": 14}, "ships": {"player": {"durability": 1}}}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ENVIRONMENTS)
def test_the_checker_has_no_complaint(name):
    check_env(gym.make(f"NavalRogue/{name}-v0"))


def test_it_equals_dummy_vec_env_across_episode_ends():
    native, dummy = make_sb3(DUEL, 4, config=BRIEF), DummyVecEnv([lambda: Monitor(make("Duel", config=BRIEF))] * 4)
    native.seed(5), dummy.seed(5)
    assert_same(native.reset(), dummy.reset())
    truncations = set()
    for actions in random_actions(300, 4):
        (*arrays, infos), (*expected, expected_infos) = native.step(actions), dummy.step(actions)
        assert_same(arrays, expected)
        assert native.reset_infos == dummy.reset_infos
        for done, info, wanted in zip(arrays[2], infos, expected_infos, strict=True):
            if done:
                episode, monitored = info.pop("episode"), wanted.pop("episode")
                assert (episode["r"], episode["l"]) == pytest.approx((monitored["r"], monitored["l"]), abs=1e-5)
                truncations.add(info["TimeLimit.truncated"])
            assert_same(info, wanted if done else {})
    assert truncations == {True, False}


def test_it_returns_fresh_arrays():
    envs = make_sb3(DUEL, 2, max_episode_steps=2)
    arrays = [envs.reset(), *(array for actions in random_actions(3, 2) for array in envs.step(actions)[:3])]
    assert not any(np.shares_memory(one, other) for at, one in enumerate(arrays) for other in arrays[:at])


def test_seeds_and_options_apply_to_the_next_reset_only():
    envs = make_sb3(DUEL, 3)
    envs.seed(1)
    envs.set_options([{"level": 7}, {"level": 7, "swap": True}, {}])
    envs.reset()
    levels, positions = [info["level"] for info in envs.reset_infos], envs.state()["ships"]["position_m"]
    assert levels[:2] == [7, 7] and levels[2] >= 200_000
    assert positions[0, :2].tolist() == positions[1, 1::-1].tolist()
    envs.reset()
    assert not {info["level"] for info in envs.reset_infos} & set(levels)
    envs.set_options({"reset_mask": True})
    with pytest.raises(NavalRogueError, match="reset_mask"):
        envs.reset()


def test_methods_and_attributes_reach_the_chosen_worlds():
    envs = make_sb3(DUEL, 3)
    envs.env_method("configure", levels=range(4, 5), indices=[1])
    envs.reset()
    assert [info["level"] == 4 for info in envs.reset_infos] == [False, True, False]
    envs.env_method("restore", envs.env_method("snapshot", indices=1)[0], indices=2)
    assert [state["level"] == 4 for state in envs.env_method("state")] == [False, True, True]
    assert envs.has_attr("action_masks") and not envs.has_attr("rigging")
    with pytest.raises(AttributeError):
        envs.env_method("rigging")
    with pytest.raises(NavalRogueError, match="configure"):
        envs.set_attr("levels", "test")


@pytest.mark.filterwarnings("ignore:The environment is already wrapped")
def test_ppo_learns_and_is_evaluated_through_the_usual_wrappers():
    envs = VecFrameStack(VecNormalize(VecMonitor(make_sb3(DUEL, 4, max_episode_steps=6))), 2)
    model = PPO("MlpPolicy", envs, n_steps=16, n_epochs=1, seed=0, device="cpu").learn(64)
    assert [episode["l"] for episode in model.ep_info_buffer] == [6] * 8
    assert list(model.ep_success_buffer) == [False] * 8
    assert evaluate_policy(model, envs, 4, return_episode_rewards=True)[1] == [6] * 4


def test_plain_ppo_takes_one_environment():
    env = gym.make(DUEL, config={"run": {"time_limit_s": 4}})
    model = PPO("MlpPolicy", env, n_steps=64, n_epochs=1, seed=0, device="cpu").learn(64)
    assert [episode["l"] for episode in model.ep_info_buffer] == [20] * 3


def test_maskable_ppo_never_tries_to_trade_at_sea():
    envs = VecNormalize(make_sb3(DUEL, 4))
    model = MaskablePPO("MlpPolicy", envs, n_steps=16, n_epochs=1, seed=0, device="cpu").learn(64)
    actions = model.rollout_buffer.actions.reshape(-1, 5)
    assert actions[:, :4].any(axis=0).all() and not actions[:, 4].any()
