import pickle
import zipfile

import gymnasium as gym
import numpy as np
import pytest
import torch
from sb3_contrib import MaskablePPO, RecurrentPPO
from stable_baselines3 import A2C, PPO
from stable_baselines3.common.vec_env import VecNormalize

from agent_helpers import command
from navalrogue import NavalRogueError
from navalrogue_agents import evaluate, load_agent
from navalrogue_envs import make_sb3
from navalrogue_envs.policies import sb3_models
from navalrogue_envs.policies.sb3_models import load_sb3

SHORT = {"episodes": 4, "config": {"run": {"time_limit_s": 10}}}


def model_of(algorithm, policy="MlpPolicy", env=None, **policy_kwargs):
    policy_kwargs = {"ortho_init": False} | policy_kwargs
    return algorithm(policy, env or make_sb3("Duel", 1), policy_kwargs=policy_kwargs, seed=0, device="cpu")


def in_both_seats(agent):
    return [
        evaluate(agent, **SHORT).summaries.tolist(),
        evaluate("admiral", opponent=agent, **SHORT).summaries.tolist(),
    ]


@pytest.mark.parametrize(
    ("algorithm", "keywords"),
    [
        (PPO, {}),
        (A2C, {"net_arch": []}),
        (MaskablePPO, {"activation_fn": torch.nn.ReLU, "net_arch": {"pi": [8] * 6, "vf": [4]}}),
    ],
)
def test_a_plain_zip_plays_as_its_model_with_no_unpickling(algorithm, keywords, tmp_path, monkeypatch):
    (model := model_of(algorithm, **keywords)).save(path := tmp_path / "model.zip")
    monkeypatch.setattr("cloudpickle.loads", pytest.fail)
    random = np.random.default_rng(0)
    seen = random.uniform(-1, 1, (50, *model.observation_space.shape)).astype(np.float32)
    masks = random.random((50, model.action_space.nvec.sum())) < 0.7
    masks[:, np.cumsum(model.action_space.nvec) - 1] = True
    expected = model.predict(
        seen, deterministic=True, **{"action_masks": masks} if algorithm is MaskablePPO else {}
    )
    np.testing.assert_array_equal(load_agent(path).act(seen, masks), expected[0])
    assert in_both_seats(path) == in_both_seats(model)


@pytest.mark.parametrize(
    "arguments",
    [(RecurrentPPO, "MlpLstmPolicy", {"lstm_hidden_size": 8}), (PPO, "MlpPolicy", {"activation_fn": torch.nn.ELU})],
)
def test_any_other_zip_needs_the_flag(arguments, tmp_path, monkeypatch, capsys):
    (model := model_of(*arguments[:2], **arguments[2])).save(path := tmp_path / "model.zip")
    monkeypatch.setattr(sb3_models.command_line, "allow_pickle", False)
    with monkeypatch.context() as patch:
        patch.setattr("cloudpickle.loads", pytest.fail)
        assert command("evaluate", path, "--episodes", 1) == 1
        assert "--allow-pickle" in capsys.readouterr().err
    assert in_both_seats(load_sb3(path, allow_pickle=True)) == in_both_seats(model)
    assert command("--allow-pickle", "evaluate", "admiral", "--opponent", path, "--episodes", 1) == 0


def test_a_recurrent_opponent_keeps_a_memory_for_each_world():
    model = model_of(RecurrentPPO, "MlpLstmPolicy", lstm_hidden_size=8)
    alone, together = (evaluate("admiral", opponent=model, num_envs=count, **SHORT) for count in (1, 3))
    assert alone.summaries.tolist() == together.summaries.tolist()


def test_weights_that_hold_anything_else_are_refused(tmp_path):
    model_of(PPO).save(path := tmp_path / "model.zip")
    with zipfile.ZipFile(path) as source, zipfile.ZipFile(other := tmp_path / "other.zip", "w") as target:
        target.writestr("data", source.read("data"))
        target.writestr("policy.pth", pickle.dumps(tmp_path, protocol=2))
    (tmp_path / "cut.zip").write_bytes(path.read_bytes()[:999])
    for damaged in (other, tmp_path / "cut.zip"):
        with pytest.raises(NavalRogueError, match="not a whole stable-baselines3 model"):
            load_sb3(damaged)
    with pytest.raises(NavalRogueError, match="cannot read model"):
        load_sb3(tmp_path / "absent.zip")


def test_a_misfit_is_named(tmp_path):
    fewer = gym.Wrapper(gym.make("NavalRogue/Duel-v0"))
    fewer.action_space = gym.spaces.MultiDiscrete([3, 3])
    for env, complaint in (("CartPole-v1", r"shape \(4,\)"), (fewer, r"actions are MultiDiscrete\[3, 3\]")):
        (model := model_of(PPO, env=env)).save(path := tmp_path / "model.zip")
        for given in (model, path):
            with pytest.raises(NavalRogueError, match=complaint):
                gym.make("NavalRogue/Duel-v0", opponent=given)


def test_a_model_keeps_its_frame_skip_and_normaliser(tmp_path):
    model = model_of(A2C, env=VecNormalize(make_sb3("Duel", 2, frame_skip=8))).learn(20)
    agent, seen = load_agent(model), model.env.get_original_obs()
    assert agent.frame_skip == 8
    expected = model.predict(model.env.normalize_obs(seen), deterministic=True)[0]
    np.testing.assert_array_equal(agent.act(seen, None, np.ones(2, bool)), expected)
    model.save(tmp_path / "model.zip")
    with pytest.raises(NavalRogueError, match="VecNormalize"):
        load_sb3(tmp_path / "model.zip")
