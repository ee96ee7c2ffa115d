import numpy as np
import pytest

from agent_helpers import chaser, command
from navalrogue import NavalRogueError
from navalrogue_agents import evaluate, train
from navalrogue_agents.training.enemies import EnemyVecEnv
from navalrogue_agents.training.league import self_play_pool
from navalrogue_agents.training.trainer import Trainer
from navalrogue_envs import parallel_env
from navalrogue_envs.policies import load_policy

TINY = {"num_envs": 4, "n_steps": 8, "minibatches": 2}
TINY_OPTIONS = [word for name, value in TINY.items() for word in ("--set", f"{name}={value}")]


@pytest.fixture(autouse=True)
def _in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_each_row_is_the_ship_that_pettingzoo_shows():
    policy, config = chaser(), {"run": {"time_limit_s": 30}}
    envs, env = EnemyVecEnv("Skirmish", 2, opponent=policy, config=config), parallel_env("Skirmish", config=config)
    envs.seed(10)
    rows, (seen, _) = envs.reset(), env.reset(seed=11)
    for simulation, world in ((envs.simulation, 1), (env.simulation, 0)):
        simulation.batch.worlds["holed"][world] = 1 << 2
    while env.agents:
        rows, rewards, dones, infos = envs.step(policy.act(rows))
        seen, paid, terminated, truncated, _ = env.step({agent: policy.act(seen[agent]) for agent in env.agents})
        for row, agent in enumerate(env.possible_agents[1:], 3):
            if agent in seen:
                assert infos[row].get("terminal_observation", rows[row]).tolist() == seen[agent].tolist()
                assert (rewards[row], dones[row]) == (
                    np.float32(paid[agent]),
                    terminated[agent] or truncated[agent],
                )
            else:
                assert rewards[row] == 0 and "episode" not in infos[row]
    assert dones[3:].all() and rows[3:].any(axis=1).all()


def test_the_enemy_learns_to_beat_corsair():
    run = train("Duel", seat="enemy", steps=800_000)
    assert load_policy(run).description.seat == "enemy"
    assert np.mean(evaluate("corsair", episodes=200, opponent=run, levels="validation").outcomes == 2) > 0.6


@pytest.mark.parametrize("env", ["Skirmish", "BossFleet", "Voyage"])
def test_the_enemy_seat_trains_and_resumes(env):
    assert command("train", env, "--seat", "enemy", "--steps", 300, "--out", "run", *TINY_OPTIONS) == 0
    assert command("train", "--resume", "run", "--steps", 1, "--opponent", "run") == 0
    assert load_policy("run").description.seat == "enemy"


@pytest.mark.parametrize(
    ("env", "seat", "complaint"),
    [("Navigate", "enemy", "no enemies"), ("Campaign", "enemy", "use Voyage"), ("Duel", "boss", "seat")],
)
def test_a_seat_that_cannot_train_is_refused(env, seat, complaint, tmp_path):
    with pytest.raises(NavalRogueError, match=complaint):
        train(env, seat=seat, recipe=TINY)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("choice", [{"imitate": "admiral"}, {"curriculum": {"Duel": 0.5}}])
def test_the_enemy_has_no_schooling(choice):
    with pytest.raises(NavalRogueError, match="enemy seat cannot"):
        train("Skirmish", seat="enemy", **choice)


@pytest.mark.parametrize(("seat", "ship"), [("player", 1), ("enemy", 0)])
def test_self_play_meets_past_policies_and_trees(seat, ship):
    config = {"run": {"time_limit_s": 2}}
    trainer = Trainer("Duel", seat=seat, self_play=True, steps=640, recipe=TINY, config=config, out="run")
    met, batch = set(), trainer.view.simulation.batch
    trainer.learn(lambda _: met.update(batch.tree_of(world, ship).name for world in range(4)))
    assert "corsair" in met and len([name for name in met if "checkpoints" in name]) > 2
    assert Trainer(resume="run", steps=1).run.self_play


def test_the_pool_holds_the_latest_checkpoint_and_spreads_over_the_rest(tmp_path):
    (folder := tmp_path / "checkpoints").mkdir()
    assert self_play_pool("corsair", tmp_path) == {"corsair": 1}
    for steps in range(1, 9):
        (folder / f"{steps}.safetensors").touch()
    past = {str((folder / f"{steps}.safetensors").resolve()): 1 for steps in (8, 6, 4, 2)}
    assert self_play_pool({"corsair": 1, "admiral": 3}, tmp_path) == {"corsair": 1, "admiral": 3} | past
