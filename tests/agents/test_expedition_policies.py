"""Policies, models, action variants and training, across the two layouts."""

import gymnasium as gym
import numpy as np
import pytest
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3 import PPO

from agent_helpers import linear_policy
from navalrogue import NavalRogueError
from navalrogue.layouts import EXPEDITION, STANDARD
from navalrogue.senses.features import FEATURE_INDEX
from navalrogue_agents import load_agent, train
from navalrogue_agents.training.trainer import Trainer
from navalrogue_envs import make_sb3, with_actions
from navalrogue_envs.policies import load_policy
from navalrogue_envs.variants import EXPEDITION_VARIANTS

TINY = {"num_envs": 4, "n_steps": 8, "minibatches": 2}
FEATURES, BRANCHES = len(STANDARD.features), len(STANDARD.branches)


@pytest.fixture(autouse=True)
def _in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def random_observations(rows=200):
    return np.random.default_rng(0).uniform(-1, 1, (rows, len(EXPEDITION.features))).astype(np.float32)


def test_a_standard_policy_chooses_the_same_in_an_expedition_and_gives_no_further_order():
    policy, obs = load_policy("duelist"), random_observations()
    actions = policy.act(obs, np.ones((len(obs), EXPEDITION.mask_size), bool))
    assert actions[:, :BRANCHES].tolist() == policy.act(obs[:, :FEATURES]).tolist()
    assert actions.shape[1] == len(EXPEDITION.branches) and not actions[:, BRANCHES:].any()
    with pytest.raises(NavalRogueError, match="mask must have shape"):
        policy.act(obs, np.ones((len(obs), STANDARD.mask_size), bool))


def test_an_expedition_policy_reads_zeros_elsewhere_and_keeps_to_the_mask():
    branches = {"ability": ["none", "brace"], "anchor": ["up", "down"]}
    policy = linear_policy({"kit.energy": 1, "own.hull": 1}, branches, [[0, 0], [1, 1], [0, 0], [-2, 1]], [0] * 4)
    obs, mask = np.zeros(len(EXPEDITION.features), np.float32), np.ones(EXPEDITION.mask_size, bool)
    obs[[FEATURE_INDEX["kit.energy"], FEATURE_INDEX["own.hull"]]] = 1
    assert policy.act(obs, mask).tolist() == [0, 0, 0, 0, 0, 0, 2, 0]
    mask[sum(EXPEDITION.choices[:6]) + 2] = False
    assert not policy.act(obs, mask).any()
    assert policy.act(obs[:FEATURES]).tolist() == [0, 0, 1, 0, 0]


def test_voyager_sails_an_expedition_as_player_ally_and_opponent():
    config = {"allies": {"count": 1}, "enemies": {"patrol": True}}
    env = gym.make("NavalRogue/Expedition-v0", ally="voyager", opponent="voyager", config=config, frame_skip=8)
    policy, obs = load_policy("voyager"), env.reset(seed=0)[0]
    start = env.unwrapped.state()["ships"]["position_m"].copy()
    for _ in range(20):
        obs = env.step(policy.act(obs, env.unwrapped.action_masks()))[0]
    world = env.unwrapped.state()
    seats = [0, 1, world["rules"]["ship_count"] - 1]
    assert (abs(world["ships"]["position_m"] - start)[seats] > 10).all()
    assert world["ships"]["tally"]["sailed_m"][seats].all()


@pytest.mark.parametrize("learner", [PPO, MaskablePPO])
@pytest.mark.parametrize("env", ["Duel", "Expedition"])
def test_a_model_and_its_file_play_alike_in_both_layouts(env, learner):
    model = learner("MlpPolicy", make_sb3(env, 2), seed=0, device="cpu")
    torch.nn.init.normal_(model.policy.action_net.weight)
    model.save("model.zip")
    for layout in (STANDARD, EXPEDITION):
        obs = random_observations()[:, : len(layout.features)]
        mask = np.random.default_rng(1).random((len(obs), layout.mask_size)) < 0.6
        mask[:, np.cumsum((0, *layout.choices[:-1]))] = True
        live, stored = (load_agent(one).act(obs, mask, np.ones(len(obs), bool)) for one in (model, "model.zip"))
        assert live.shape == (len(obs), len(layout.branches))
        assert live.tolist() == stored.tolist()


def test_the_variants_reach_every_order_of_an_expedition():
    discrete, continuous = EXPEDITION_VARIANTS["discrete"], EXPEDITION_VARIANTS["continuous"]
    numbers = np.arange(discrete.space().n)
    assert [len(set(column)) for column in discrete.decode(numbers).T] == list(EXPEDITION.choices)
    assert np.array_equal(discrete.encode(discrete.decode(numbers)), numbers)
    actions = np.random.default_rng(0).integers(EXPEDITION.choices, size=(500, len(EXPEDITION.choices)))
    assert np.array_equal(continuous.decode(continuous.encode(actions)), actions)
    for kind, variant in EXPEDITION_VARIANTS.items():
        env = with_actions(make_sb3("Expedition", 2), kind)
        env.reset()
        env.step(variant.encode(chosen := discrete.decode([53, numbers[-1]])))
        assert env.simulation.actions.tolist() == chosen.tolist()


def test_the_learner_sees_the_masks_of_the_branches_that_it_uses():
    view = Trainer("Expedition", steps=1, recipe=TINY | {"branches": ["guns", "ability"]}).view
    obs, first = view.reset(), sum(EXPEDITION.choices[:6])
    assert view.masked == len(EXPEDITION.branches["ability"])
    assert np.array_equal(obs[:, -view.masked :], view.simulation.action_masks()[:, first : first + view.masked])


def test_a_run_starts_from_a_policy_of_the_other_layout():
    obs, waiting = random_observations(), TINY | {"warm_up": 1, "greedy": True}
    there = load_policy(run := train("Expedition", steps=32, start_from="duelist", recipe=waiting))
    assert list(there.description.branches) == list(EXPEDITION.branches)
    back = load_policy(train("Duel", steps=32, start_from=run, recipe=waiting))
    assert there.act(obs).tolist() == back.act(obs).tolist() == load_policy("duelist").act(obs).tolist()
    assert load_policy(train(resume=run, steps=32)).description.steps == 64


def test_a_system_that_is_switched_on_brings_its_features_and_is_needed_to_resume():
    run = train("Duel", steps=32, recipe=TINY, config={"night": {"on": True}})
    assert "weather.darkness" in load_policy(run).description.features
    with pytest.raises(NavalRogueError, match="cannot resume: the environment has no"):
        train(resume=run, steps=32, config={"night": {"on": False}})


@pytest.mark.parametrize("recipe", [{"features": ["kit.*"]}, {"branches": ["ability"]}])
def test_what_only_an_expedition_has_is_refused_elsewhere(recipe):
    with pytest.raises(NavalRogueError, match="unknown"):
        Trainer("Voyage", recipe=recipe)
