"""Imitation, curricula, and starting from a policy's weights."""

import numpy as np
import pytest
import torch

from agent_helpers import chaser, command
from navalrogue.actions import BRANCHES
from navalrogue.senses.features import FEATURE_COUNT, FEATURE_INDEX
from navalrogue.state import Mission
from navalrogue_agents import evaluate, train
from navalrogue_agents.training.imitation import in_fight
from navalrogue_agents.training.trainer import Trainer
from navalrogue_envs.policies import load_policy

TINY = {"num_envs": 4, "n_steps": 8, "minibatches": 2}
TINY_OPTIONS = [word for name, value in TINY.items() for word in ("--set", f"{name}={value}")]


@pytest.fixture(autouse=True)
def _in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def missions(trainer):
    return trainer.view.simulation.state()["rules"]["mission"].tolist()


def test_imitation_alone_learns_to_reach_port():
    recipe = {"warm_up": 1, "num_envs": 32, "frame_skip": 8}
    run = train("Navigate", steps=40_000, imitate="admiral", reward={"outcome": -1}, recipe=recipe)
    assert evaluate(run, "Navigate", episodes=50, levels="validation").win_rate > 0.7
    assert load_policy(run).description.imitated == "admiral"


def test_the_networks_do_not_see_the_advice():
    trainer = Trainer("Voyage", steps=1, recipe=TINY)
    view, obs = trainer.view, torch.tensor(trainer.view.reset())
    advice = obs[:, len(view.features) : -view.masked]
    assert advice[:, :-1].tolist() == view.simulation.expert_actions().tolist()
    before = trainer.network(obs, deterministic=True)
    advice += 1
    torch.testing.assert_close(trainer.network(obs, deterministic=True), before, atol=0, rtol=0)


@pytest.mark.parametrize(
    ("seen", "expected"),
    [
        ({}, False),
        ({"ships.0.known": 1}, True),
        ({"ships.0.known": 1, "ships.0.ally": 1}, False),
        ({"ships.0.known": 1, "ships.0.boss": 0.5}, False),
        ({"ships.0.known": 1, "ships.0.boss": 0.5, "chart.roused": 1}, True),
    ],
)
def test_a_fight_needs_a_foe_in_sight_that_is_not_passive(seen, expected):
    observations = np.zeros((1, FEATURE_COUNT), np.float32)
    observations[0, [FEATURE_INDEX[name] for name in seen]] = list(seen.values())
    assert in_fight(observations).tolist() == [expected]


@pytest.mark.parametrize(
    ("stage", "calm", "fight"), [(0.1, 1, 1), (0.2, 0.5, 0.5), (0.4, 0.5, 0.25), (0.9, 0.5, 0)]
)
def test_imitation_fades_from_fights_but_not_from_trade(stage, calm, fight):
    recipe = TINY | {"warm_up": 0.2, "fade": 0.4, "imitation": 0.5, "ent_coef": 0}
    trainer = Trainer("Voyage", steps=1, recipe=recipe)
    network, obs = trainer.network, torch.tensor(trainer.view.reset()[:2])
    network.follow_schedule(trainer.run.recipe, stage, seeded=False)
    torch.nn.init.zeros_(network.action_net.weight)  # so every allowed choice is as likely as any other
    obs[:, -trainer.view.masked :], obs[:, -trainer.view.masked - 1] = 1, torch.tensor([0, 1])
    sailing, trading = np.log(3 * 3 * 2 * 3), np.log(len(BRANCHES["trade"]))
    bonus = network.evaluate_actions(obs, torch.zeros(2, len(BRANCHES)))[2]
    assert bonus.tolist() == pytest.approx([-calm * (sailing + trading), -fight * sailing - calm * trading])


def test_a_curriculum_shares_out_the_worlds_and_then_ends():
    curriculum, recipe = {"bossfleet": 0.5, "Duel": 0.25}, TINY | {"practice": 0.5}
    trainer = Trainer("Navigate", steps=64, curriculum=curriculum, recipe=recipe)
    assert missions(trainer) == [Mission.BOSS_FLEET, Mission.BOSS_FLEET, Mission.DUEL, Mission.NAVIGATE]
    run = trainer.learn()
    for later in (trainer, Trainer(resume=run, steps=32)):
        later.view.reset()
        assert missions(later) == [Mission.NAVIGATE] * 4


def test_practice_stays_out_of_the_win_rate():
    recipe = TINY | {"frame_skip": 1200, "practice": 1}
    counts = []
    for curriculum in ({}, {"Duel": 1}):
        trainer = Trainer("Navigate", steps=32, curriculum=curriculum, recipe=recipe)
        trainer.learn()
        counts.append(len(trainer.model.ep_success_buffer))
    assert counts[0] > counts[1] == 0


def test_a_run_started_from_a_policy_plays_as_it_does_until_the_critic_is_warm():
    first = train("Duel", steps=320, imitate="corsair", recipe=TINY | {"width": 16, "frame_skip": 6})
    trainer = Trainer("Voyage", steps=64, start_from=first, recipe=TINY | {"warm_up": 1, "greedy": True})
    before, after = load_policy(first), load_policy(trainer.learn())
    obs = np.random.default_rng(0).random((200, FEATURE_COUNT), np.float32)
    assert after.act(obs).tolist() == before.act(obs).tolist()
    assert len(np.unique(before.act(obs), axis=0)) > 1
    assert trainer.network.value_net.weight.any()
    description = after.description
    assert (description.frame_skip, description.imitated, len(description.commands)) == (6, "admiral", 2)
    further = load_policy(train(resume=trainer.folder, steps=64))
    assert further.arrays["2.bias"].tolist() != after.arrays["2.bias"].tolist()


def test_the_default_voyage_imitates_admiral_unless_told_not_to():
    assert command("train", "Voyage", "--steps", 32, *TINY_OPTIONS) == 0
    assert (
        command("train", "Voyage", "--steps", 32, "--imitate", "none", "--curriculum", "none", *TINY_OPTIONS) == 0
    )
    assert [load_policy(run).description.imitated for run in ("runs/voyage", "runs/voyage-2")] == ["admiral", ""]
    assert Trainer(resume="runs/voyage-2", steps=1).run.curriculum == {}


def test_voyager_wins_most_voyages_and_records_its_schooling():
    description = load_policy("voyager").description
    assert (description.env, description.imitated) == ("Voyage", "admiral")
    assert description.commands[0].startswith("navalrogue train Voyage --imitate admiral")
    assert evaluate("voyager", "Voyage", episodes=40, levels="validation").win_rate > 0.65


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        (["Duel", "--imitate", "admirl"], "did you mean 'admiral'"),
        (["Voyage", "--curriculum", "BosFleet=0.5"], "did you mean 'BossFleet'"),
        (["Voyage", "--curriculum", "BossFleet"], "NAME=VALUE"),
        (["Voyage", "--curriculum", "BossFleet=half"], "to numbers"),
        (["Voyage", "--curriculum", "BossFleet=nan"], "shares"),
        (["Voyage", "--curriculum", "BossFleet=0.6,Duel=0.6"], "more than 1"),
        (["Duel", "--start-from", "nowhere"], "nowhere"),
        (["Duel", "--start-from", "linear.safetensors"], "hidden layers"),
        (["Duel", "--start-from", "first", "--set", "width=8"], "width 64"),
        (["--resume", "first", "--start-from", "first"], "not both"),
    ],
)
def test_bad_input_is_named_and_leaves_no_folder(options, complaint, capsys, tmp_path):
    chaser().save("linear.safetensors")
    train("Duel", steps=1, recipe=TINY, out="first")
    assert command("train", *options) == 1
    assert complaint in capsys.readouterr().err
    assert not (tmp_path / "runs").exists()
