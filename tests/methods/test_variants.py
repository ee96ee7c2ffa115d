"""The action variants, the learners that need them, and the example that trains without stable-baselines3."""

import itertools
import runpy
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest
import torch
from gymnasium.utils.env_checker import check_env
from sb3_contrib import MaskablePPO, RecurrentPPO
from stable_baselines3 import DQN, SAC

from navalrogue import NavalRogueError
from navalrogue.actions import CHOICES
from navalrogue_agents import evaluate
from navalrogue_envs import make_sb3, with_actions
from navalrogue_envs.variants import VARIANTS

DUEL = "NavalRogue/Duel-v0"
EVERY_ACTION = np.array(list(itertools.product(*map(range, CHOICES))))
MAKERS = {
    "single": lambda: gym.make(DUEL),
    "vector": lambda: gym.make_vec(DUEL, 3),
    "sb3": lambda: make_sb3(DUEL, 3),
}


def test_discrete_actions_reach_every_helm_order_and_every_trade():
    variant = VARIANTS["discrete"]
    numbers = np.arange(variant.space().n)
    actions = variant.decode(numbers)
    assert len({tuple(action[:4]) for action in actions}) == 54 and set(actions[:, 4]) == set(range(CHOICES[4]))
    assert np.array_equal(variant.encode(actions), numbers)
    mask = np.ones(sum(CHOICES), bool)
    mask[-1] = False
    assert np.flatnonzero(~variant.mask(mask)).tolist() == [numbers[-1]]


def test_continuous_actions_reach_every_action_and_zero_does_nothing():
    variant = VARIANTS["continuous"]
    assert np.array_equal(variant.decode(variant.encode(EVERY_ACTION)), EVERY_ACTION)
    assert not variant.decode(np.zeros(15)).any()
    assert variant.decode([-0.4, 5, 0.3, 0.4, 0.5, 0.9, *[0] * 9]).tolist() == [1, 1, 0, 2, 2]


@pytest.mark.parametrize("kind", VARIANTS)
@pytest.mark.parametrize("maker", MAKERS)
def test_a_variant_plays_the_game_that_its_decoded_actions_do(maker, kind):
    plain, varied = MAKERS[maker](), with_actions(MAKERS[maker](), kind)
    for env in (plain, varied):
        if maker == "sb3":
            env.seed(1)
        env.reset(**{} if maker == "sb3" else {"seed": 1})
    for _ in range(40):
        action = varied.expert_action()
        assert all(map(varied.action_space.contains, action if maker == "sb3" else [action]))
        assert np.array_equal(varied.step(action)[0], plain.step(plain.unwrapped.expert_action())[0])
    if kind == "discrete":
        assert varied.action_masks().sum(axis=-1).max() == 54  # a duel has no port


@pytest.mark.filterwarnings("ignore:.*different from the unwrapped")
@pytest.mark.parametrize("kind", VARIANTS)
def test_gymnasiums_checker_passes(kind):
    check_env(with_actions(gym.make(DUEL), kind), skip_render_check=True)


@pytest.mark.parametrize(
    ("kind", "action"),
    [("discrete", -1), ("discrete", 65), ("discrete", 1.5), ("continuous", [0] * 5), ("continuous", [np.nan] * 15)],
)
def test_a_bad_action_is_refused(kind, action):
    (env := with_actions(gym.make(DUEL), kind)).reset()
    with pytest.raises(NavalRogueError, match=f"a {kind} action is"):
        env.step(action)


def test_a_wrong_kind_or_a_second_variant_is_refused():
    with pytest.raises(NavalRogueError, match="did you mean 'discrete'"):
        with_actions(gym.make(DUEL), "discreet")
    with pytest.raises(NavalRogueError, match="the game's own actions"):
        with_actions(with_actions(gym.make_vec(DUEL, 2), "discrete"), "continuous")


ON_POLICY = {"n_steps": 16, "batch_size": 64, "n_epochs": 1}
OFF_POLICY = {"buffer_size": 512, "learning_starts": 64, "batch_size": 32, "train_freq": 4}


@pytest.mark.parametrize(
    ("learner", "policy", "kind", "settings"),
    [
        (MaskablePPO, "MlpPolicy", None, ON_POLICY),
        (MaskablePPO, "MlpPolicy", "discrete", ON_POLICY),
        (RecurrentPPO, "MlpLstmPolicy", None, ON_POLICY),
        (DQN, "MlpPolicy", "discrete", OFF_POLICY),
        (SAC, "MlpPolicy", "continuous", OFF_POLICY),
    ],
)
def test_a_short_run_crosses_episodes_and_changes_the_weights(learner, policy, kind, settings):
    env = make_sb3(DUEL, 4, max_episode_steps=20)
    env = with_actions(env, kind) if kind else env
    model = learner(policy, env, seed=0, policy_kwargs={"net_arch": [16]}, **settings)
    before = torch.nn.utils.parameters_to_vector(model.policy.parameters()).clone()
    after = torch.nn.utils.parameters_to_vector(model.learn(192).policy.parameters())
    assert after.isfinite().all() and not after.equal(before)
    assert [episode["l"] for episode in model.ep_info_buffer] == [20] * 8
    if learner is MaskablePPO:
        taken = model.rollout_buffer.actions.astype(int)
        assert not (VARIANTS[kind].decode(taken) if kind else taken)[..., 4].any()  # every trade is masked


def test_the_example_learns():
    train = runpy.run_path(Path(__file__).parents[2] / "examples" / "ppo.py")["train"]
    before, after = (evaluate(train(steps), "Navigate", 200, levels="validation") for steps in (0, 200_000))
    assert after.win_rate > max(0.7, before.win_rate + 0.4)
