"""The fast parts compute what stable-baselines3's own do."""

import copy

import numpy as np
import pytest
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.callbacks import ConvertCallback
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.vec_env import VecNormalize

from navalrogue import NavalRogueError
from navalrogue_agents import load_agent
from navalrogue_agents.training.fast import FastBuffer, FastPolicy, FastPPO
from navalrogue_agents.training.trainer import Trainer
from navalrogue_envs import make_sb3, with_actions

SMALL = {"n_steps": 8, "batch_size": 16, "device": "cpu", "seed": 0}


def collect(model):
    """One rollout, without the update that would follow."""
    model.set_logger(Logger(None, []))
    _, callback = model._setup_learn(1000)
    assert model.collect_rollouts(model.env, callback, model.rollout_buffer, model.n_steps)
    return model.rollout_buffer


def shake(policy):
    """So that choices are far from uniform, values are not zero, and the rollout is off the policy."""
    for parameter in policy.parameters():
        parameter.data += 0.08 * torch.randn_like(parameter)


def assert_same_update(fast, stock_train, stock):
    """Adam's first moment is a running mean of the clipped gradients, so it shows their size too."""
    for model, update in ((fast, fast.train), (stock, stock_train)):
        model.set_logger(Logger(None, []))
        torch.manual_seed(1)
        update()
    assert fast.logger.name_to_value.keys() >= {"train/value_loss", "train/approx_kl", "train/loss"}
    for name, figure in fast.logger.name_to_value.items():
        assert figure == pytest.approx(stock.logger.name_to_value[name], rel=2e-3, abs=1e-5), name
    for ours, theirs in zip(fast.policy.parameters(), stock.policy.parameters(), strict=True):
        torch.testing.assert_close(ours, theirs, atol=2e-5, rtol=0)
        state = fast.policy.optimizer.state[ours]
        expected = stock.policy.optimizer.state[theirs] or {name: 0 * value for name, value in state.items()}
        torch.testing.assert_close(state, expected, atol=1e-6, rtol=1e-3)


@pytest.mark.parametrize(
    "options",
    [
        {"n_epochs": 1, "batch_size": 64, "max_grad_norm": 1e9, "ent_coef": 0.1},
        {"n_epochs": 3, "ent_coef": 0.01, "vf_coef": 0.7},
        {"n_epochs": 2, "clip_range_vf": 0.002, "normalize_advantage": False},
        {"n_epochs": 9, "target_kl": 1e-3},
        {"n_epochs": 2, "net_arch": {"pi": [], "vf": [5, 9, 7]}},
    ],
    ids=str,
)
def test_an_update_gives_the_losses_gradients_and_weights_of_stock_ppo(options):
    options, envs = SMALL | options, make_sb3("Duel", 8)
    layers = {"net_arch": options.pop("net_arch", [24, 16]), "activation_fn": torch.nn.ReLU}
    fast, stock = (kind("MlpPolicy", envs, policy_kwargs=layers, **options) for kind in (FastPPO, PPO))
    stock.rollout_buffer = collect(fast)
    shake(fast.policy)
    stock.policy.load_state_dict(fast.policy.state_dict())
    assert_same_update(fast, stock.train, stock)
    assert 0 < fast.logger.name_to_value["train/clip_fraction"] < 1


@pytest.mark.parametrize(
    ("stage", "choices"),
    [(0.0, {}), (0.06, {}), (0.0, {"imitate": "none", "start_from": "duelist"})],
    ids=["warm-up", "fading", "waiting for the critic"],
)
def test_masks_and_imitation_give_the_update_that_autograd_does(stage, choices, tmp_path):
    recipe = {"num_envs": 8, "n_steps": 8, "minibatches": 2, "learning_rate": 3e-4}
    trainer = Trainer("Voyage", steps=1, recipe=recipe, out=tmp_path, **choices)
    fast, buffer = trainer.model, collect(trainer.model)
    fast.policy.follow_schedule(trainer.run.recipe, stage, trainer.run.seeded)
    if trainer.view.hidden:
        buffer.observations[::2, :, -trainer.view.masked - 1] = 1  # in a fight
    buffer.observations[::3, :, -2] = 1
    for parameter in fast.policy.parameters():
        parameter.data += 0.01 * torch.randn_like(parameter)
    stock = copy.copy(fast)
    stock.policy = copy.deepcopy(fast.policy)
    assert_same_update(fast, lambda: PPO.train(stock), stock)


def test_a_rollout_holds_what_stock_ppo_records_for_the_same_actions():
    fast, stock = (kind(FastPolicy, make_sb3("Duel", 4, max_episode_steps=3), **SMALL) for kind in (FastPPO, PPO))
    shake(fast.policy)
    stock.policy.load_state_dict(fast.policy.state_dict())
    ours = collect(fast)
    actions = iter(torch.tensor(ours.actions))
    stock.policy.forward = lambda obs: (action := next(actions), *stock.policy.evaluate_actions(obs, action)[:2])
    theirs = collect(stock)
    for name in ("observations", "rewards", "episode_starts", "values", "log_probs", "advantages", "returns"):
        np.testing.assert_allclose(getattr(ours, name), getattr(theirs, name), atol=1e-5, err_msg=name)
    assert [episode["l"] for episode in fast.ep_info_buffer] == [3] * 8
    assert fast.ep_success_buffer == stock.ep_success_buffer


def test_a_rollout_draws_each_choice_as_often_as_the_policy_says():
    model = FastPPO("MlpPolicy", make_sb3("Duel", 256), **SMALL | {"n_steps": 32})
    torch.nn.init.normal_(model.policy.action_net.bias)
    torch.nn.init.zeros_(model.policy.action_net.weight)
    drawn = torch.tensor(collect(model).actions).flatten(0, 1).long()
    for choices, logits in zip(drawn.T, model.policy.action_net.bias.split(model.policy.sizes), strict=True):
        shares = choices.bincount(minlength=len(logits)) / len(choices)
        torch.testing.assert_close(shares, logits.softmax(0), atol=0.02, rtol=0)


def test_it_works_with_wrappers_callbacks_and_saving(tmp_path):
    seen, envs = [], VecNormalize(make_sb3("Duel", 4))
    callback = ConvertCallback(
        lambda names, _: seen.append((names["n_steps"], len(names["infos"]))) or len(seen) < 10
    )
    model = FastPPO("MlpPolicy", envs, **SMALL).learn(1000, callback)
    assert seen == [(step % 8, 4) for step in range(10)]
    assert isinstance(model.rollout_buffer, FastBuffer)
    model.save(tmp_path / "model")
    loaded = FastPPO.load(tmp_path / "model", envs, device="cpu").learn(32)
    assert loaded.policy.optimizer.state[loaded.policy.action_net.bias]["step"] == 2 * 10 * 2
    assert (loaded.policy.parameters_to_vector() != model.policy.parameters_to_vector()).any()


def test_a_saved_model_is_an_agent_without_unpickling(tmp_path):
    envs = make_sb3("Duel", 16)
    model = FastPPO("MlpPolicy", envs, **SMALL)
    shake(model.policy)
    model.save(tmp_path / "model.zip")
    obs = envs.reset()
    assert (
        load_agent(tmp_path / "model.zip").act(obs).tolist() == model.predict(obs, deterministic=True)[0].tolist()
    )


class Mine(FastPolicy):
    pass


@pytest.mark.parametrize(
    ("policy", "keywords", "complaint"),
    [
        ("MlpPolicy", {"activation_fn": torch.nn.Tanh}, "needs ReLU"),
        ("MlpPolicy", {"optimizer_class": torch.optim.AdamW}, "plain Adam"),
        ("MlpPolicy", {"optimizer_kwargs": {"weight_decay": 0.1}}, "plain Adam"),
        (Mine, {}, "FastPolicy itself"),
        (PPO.policy_aliases["MlpPolicy"], {}, "FastPolicy itself"),
    ],
)
def test_what_it_would_get_wrong_is_refused(policy, keywords, complaint):
    with pytest.raises(NavalRogueError, match=complaint):
        FastPPO(policy, make_sb3("Duel", 2), policy_kwargs=keywords, **SMALL)


def test_other_kinds_of_action_are_refused():
    with pytest.raises(ValueError, match="MultiDiscrete"):
        FastPPO("MlpPolicy", with_actions(make_sb3("Duel", 2), "discrete"), **SMALL)
