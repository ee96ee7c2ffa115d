import gymnasium as gym
import numpy as np
import pytest
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.policies import ActorCriticPolicy
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from agent_helpers import command
from navalrogue import ENVIRONMENTS, NavalRogueError
from navalrogue_agents import evaluate, train
from navalrogue_agents.training.fast import FastBuffer, FastPolicy
from navalrogue_agents.training.state import learner_arrays
from navalrogue_agents.training.trainer import Trainer
from navalrogue_cli import train as train_command
from navalrogue_envs import make_sb3
from navalrogue_envs.observation import action_space, observation_space
from navalrogue_envs.policies import load_policy

TINY = {"num_envs": 4, "n_steps": 8, "minibatches": 2}
TINY_OPTIONS = [word for name, value in TINY.items() for word in ("--set", f"{name}={value}")]


@pytest.fixture(autouse=True)
def _in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def arrays_of(trainer):
    return {name: array.tolist() for name, array in learner_arrays(trainer.model.policy, trainer.view).items()}


def test_a_short_run_learns_to_beat_corsair():
    run = train("Duel", steps=1_000_000)
    assert evaluate(run, episodes=200, levels="validation").win_rate > 0.9


def test_plain_ppo_trains_on_gym_make():
    model = PPO("MlpPolicy", gym.make("NavalRogue/Duel-v0"), n_steps=64, n_epochs=1, device="cpu")
    before = model.policy.parameters_to_vector()
    assert (model.learn(128).policy.parameters_to_vector() != before).any()


def test_the_fast_policy_computes_what_the_stock_one_does():
    fast = FastPolicy(observation_space(), action_space(), lambda _: 0.0)
    stock = ActorCriticPolicy(observation_space(), action_space(), lambda _: 0.0, activation_fn=torch.nn.ReLU)
    torch.manual_seed(0)
    for head in (fast.action_net, fast.value_net):
        torch.nn.init.normal_(head.weight, std=0.3)
    stock.load_state_dict(fast.state_dict())
    obs = torch.rand(1, *observation_space().shape).repeat(8000, 1)
    actions, _, log_probs = fast(obs)
    torch.testing.assert_close(fast.evaluate_actions(obs, actions), stock.evaluate_actions(obs, actions))
    torch.testing.assert_close(log_probs, stock.evaluate_actions(obs, actions)[1])
    for drawn, branch in zip(actions.T, stock.get_distribution(obs[:1]).distribution, strict=True):
        shares = drawn.bincount(minlength=branch.probs.shape[1]) / len(obs)
        torch.testing.assert_close(shares, branch.probs[0], atol=0.025, rtol=0)


def test_the_fast_buffer_gives_every_step_once_with_its_own_figures():
    model = PPO(FastPolicy, make_sb3("Duel", 4), n_steps=8, batch_size=8, rollout_buffer_class=FastBuffer).learn(32)
    fast, stock = (
        sorted(row for batch in get(model.rollout_buffer, 8) for row in torch.column_stack(batch).tolist())
        for get in (FastBuffer.get, FastBuffer.__base__.get)
    )
    assert fast == stock


@pytest.mark.parametrize("env", ENVIRONMENTS)
def test_the_saved_policy_chooses_as_the_learner_does(env):
    trainer = Trainer(
        env, steps=64, recipe=TINY | {"greedy": True, "gamma": 0.95}, config={"run": {"time_limit_s": 1}}
    )
    policy, simulation = load_policy(trainer.learn()), trainer.view.simulation
    assert simulation.task["gamma"] == trainer.model.gamma == 0.95
    chosen, _ = trainer.model.predict(trainer.view.reset(), deterministic=True)
    expected = policy.act(simulation.observe(), simulation.action_masks())
    trainer.view.step(chosen)
    assert (simulation.actions == expected).all()


def test_the_learner_makes_only_the_trades_that_the_mask_allows():
    view = (trainer := Trainer("Voyage", steps=1, recipe=TINY)).view
    obs = torch.tensor(view.reset()).repeat(100, 1)
    assert not trainer.model.policy(obs)[0][:, 4].any()
    obs[:, -view.masked + 3] = 1
    assert set(trainer.model.policy(obs)[0][:, 4].tolist()) == {0, 3}


def test_a_seed_fixes_the_run_and_no_run_is_overwritten():
    runs = [train("Duel", steps=64, seed=seed, recipe=TINY) for seed in (5, 5, 6)]
    assert [run.name for run in runs] == ["duel", "duel-2", "duel-3"]
    first, again, other = (load_policy(run).arrays["0.weight"].tolist() for run in runs)
    assert first == again != other
    with pytest.raises(NavalRogueError, match="in use"):
        train("Duel", out=runs[2], recipe=TINY)
    assert load_policy(runs[2]).arrays["0.weight"].tolist() == other


def test_a_run_keeps_checkpoints_and_tensorboard_logs():
    run = train("Duel", steps=640, recipe=TINY)
    steps = [load_policy(path).description.steps for path in sorted((run / "checkpoints").iterdir())]
    assert steps == list(range(64, 641, 64))
    assert EventAccumulator(str(run / "tensorboard")).Reload().Scalars("train/value_loss")[-1].step == 640


def test_a_budget_of_seconds_ends_the_run():
    trainer = Trainer("Duel", seconds=0.2, recipe=TINY)
    trainer.learn()
    assert trainer.run.budget.seconds_spent >= 0.2
    assert trainer.run.budget.steps is None


def test_resuming_restores_the_networks_the_optimiser_and_the_choices():
    first = Trainer("Duel", steps=64, recipe=TINY, opponent="admiral", config={"run": {"time_limit_s": 9}})
    run = first.learn()
    with pytest.raises(NavalRogueError, match="has finished"):
        Trainer(resume=run)
    with pytest.raises(NavalRogueError, match="other width"):
        Trainer(resume=run, steps=32, recipe={"width": 8})
    second = Trainer(resume=run, steps=32, out="further")
    assert arrays_of(second) == arrays_of(first)
    assert (second.run.opponent, second.view.simulation.settings.run.time_limit_s) == ("admiral", 9)
    assert [load_policy(folder).description.steps for folder in (second.learn(), run)] == [96, 64]
    assert arrays_of(second)["action_net.bias.step"] == 1.5 * arrays_of(first)["action_net.bias.step"]


def test_ctrl_c_saves_and_resume_finishes_the_budget(monkeypatch, capsys):
    def interrupt(progress):
        if progress.steps == 96:
            raise KeyboardInterrupt
        return ""

    with monkeypatch.context() as patch:
        patch.setattr(train_command, "_note", interrupt)
        assert command("train", "duel", "--steps", 1280, "--reward", "sparse,time=-1", *TINY_OPTIONS) == 130
    assert "--resume" in capsys.readouterr().out
    assert load_policy("runs/duel").description.steps == 96
    assert command("train", "--resume", "runs/duel") == 0
    description = load_policy("runs/duel").description
    assert (description.steps, description.commands[1:]) == (1280, ["navalrogue train --resume runs/duel"])
    weights = Trainer(resume="runs/duel", steps=1).run.reward
    assert {term: weight for term, weight in weights.items() if weight} == {"outcome": 1, "time": -1}


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ([], "name an environment"),
        (["Dule"], "did you mean 'Duel'"),
        (["Duel", "--steps", "0"], "steps"),
        (["Duel", "--seconds", "nan"], "seconds"),
        (["Duel", "--seed", "-1"], "seed"),
        (["Duel", "--threads", "0"], "threads"),
        (["Duel", "--reward", "shaped,glod=1"], "did you mean 'gold'"),
        (["Duel", "--reward", "gold=lots"], "gold must be a number"),
        (["Duel", "--opponent", "corsiar"], "did you mean 'corsair'"),
        (["Duel", "--config", "missing.toml"], "missing.toml"),
        (["Duel", "--device", "abacus"], "device 'abacus'"),
        (["Duel", "--set", "gama=1"], "did you mean 'gamma'"),
        (["Duel", "--set", "gamma=2"], "gamma"),
        (["Duel", "--set", "features=own.hul"], "did you mean 'own.hull'"),
        (["Duel", "--set", "minibatches=7"], "7 equal minibatches"),
        (["--resume", "nowhere"], "nowhere"),
    ],
)
def test_bad_input_is_named_and_leaves_no_folder(options, complaint, capsys, tmp_path):
    assert command("train", *options) == 1
    assert complaint in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_a_reward_function_must_be_given_again_to_resume():
    run = train("Duel", steps=32, recipe=TINY, reward=lambda terms, state: np.sign(terms["progress"]))
    with pytest.raises(NavalRogueError, match="reward function"):
        train(resume=run, steps=32)
