import copy
import dataclasses
import pickle
import subprocess
import sys

import numpy as np
import pytest

from agent_helpers import chaser, command, linear_policy
from navalrogue import ENVIRONMENTS, NavalRogueError
from navalrogue.ai import load_tree, register_helm
from navalrogue.play.match import Setup
from navalrogue.play.stored.archive import write_archive
from navalrogue.play.stored.saves import capture, read_save, resume
from navalrogue_agents import evaluate
from navalrogue_agents.matches import AgentMatch
from navalrogue_cli.bench_seats import time_policy_opponent
from navalrogue_envs import decode, parallel_env
from navalrogue_envs.policies import policy as policy_module
from playing import IDLE, make, make_vec


def turner(side):
    return linear_policy({"own.hull": 1}, {"rudder": [side]}, [[0]], [0])


def play(env, steps):
    return [env.step(np.zeros(env.action_space.shape, int))[0].tolist() for _ in range(steps)]


class Spy:
    def __init__(self, **attributes):
        self.calls = []
        vars(self).update(attributes)

    def act(self, obs, mask, episode_start):
        self.calls.append((obs.copy(), episode_start.copy()))
        return np.zeros((len(obs), 5), int)


@pytest.mark.parametrize(("own_ticks", "step_ticks"), [(4, 4), (8, 4), (4, 12), (1, 4), (6, 4), (7, 3)])
def test_a_policy_decides_at_its_own_frame_skip(own_ticks, step_ticks):
    """Against the same policy giving its orders from outside, a tick at a time."""
    policy = chaser(frame_skip=own_ticks)
    inside, outside = make("Duel", opponent=policy, frame_skip=step_ticks), parallel_env("Duel", frame_skip=1)
    inside.reset(seed=5)
    seen, _ = outside.reset(seed=5)
    for tick in range(360):
        if tick % own_ticks == 0:
            orders = policy.act(seen["enemy_0"])
        seen = outside.step({"player_0": IDLE, "enemy_0": orders})[0]
        if (tick + 1) % step_ticks == 0:
            np.testing.assert_array_equal(inside.step(IDLE)[0], seen["player_0"])
    assert inside.simulation.state()["ships"]["tally"]["volleys"][0, 1] > 0


@pytest.mark.parametrize("name", ENVIRONMENTS)
def test_a_batch_plays_as_its_worlds_do_alone(name):
    pool = {chaser(): 2, chaser(frame_skip=6): 2, "privateer": 1}
    envs, env = make_vec(name, 6, opponent=pool, threads=2), make(name, opponent=pool)
    envs.reset(seed=0)
    together = np.array([envs.step(np.zeros(envs.action_space.shape, int))[0] for _ in range(25)])
    for world in range(6):
        env.reset(seed=world)
        assert play(env, 25) == together[:, world].tolist()


def test_a_pool_draws_trees_and_policies_by_weight():
    envs = make_vec("Duel", 400, opponent={turner("port"): 1, turner("starboard"): 3, "corsair": 0})
    envs.reset(seed=0)
    envs.step(np.tile(IDLE, (400, 1)))
    counts = np.bincount(envs.state()["ships"]["orders"]["rudder"][:, 1])
    assert counts[0] == 0 and 70 < counts[1] < 130


def test_pilots_and_python_leaves_share_a_batch(tmp_path):
    register_helm("HardToStarboard", turner("starboard"))
    (path := tmp_path / "leaf.xml").write_text(
        '<root BTCPP_format="4"><BehaviorTree ID="a"><HardToStarboard/></BehaviorTree></root>'
    )
    envs = make_vec("Duel", 16, opponent=[load_tree(path), turner("port")])
    envs.reset(seed=0)
    envs.step(np.tile(IDLE, (16, 1)))
    assert set(envs.state()["ships"]["orders"]["rudder"][:, 1]) == {1, 2}


def test_enemies_lie_at_anchor_until_they_sight_the_player():
    env = make("Voyage", opponent=turner("port"), config={"sailing": {"sight_m": 100}})
    env.reset(seed=0)
    play(env, 10)
    ships = env.simulation.batch.worlds["ships"][0]
    assert not ships["tally"]["sailed_m"][1:].any()
    ships["position_m"][0], ships["sea_room_m"][0] = ships["position_m"][3] + 30, 0
    play(env, 20)
    assert np.flatnonzero(ships["tally"]["sailed_m"]).tolist() == [0, 3]


def test_an_actor_with_a_memory_keeps_its_rows():
    envs = make_vec("Skirmish", 2, opponent=(spy := Spy()), max_episode_steps=2)
    envs.reset(seed=0)
    for _ in range(4):
        envs.step(np.tile(IDLE, (2, 1)))
    assert [starts.tolist() for _, starts in spy.calls] == [[True] * 6, [False] * 6, [True] * 6]
    assert (decode(spy.calls[0][0])["own.patrols"] == 1).all()
    with pytest.raises(NavalRogueError, match="every 8 ticks"):
        make_vec("Duel", 2, opponent=Spy(frame_skip=8))


def test_copies_and_snapshots_go_on_alike():
    env = make("Duel", opponent=chaser(frame_skip=6))
    env.reset(seed=1)
    play(env, 20)
    saved, copies = pickle.dumps(env.snapshot()), [copy.deepcopy(env), pickle.loads(pickle.dumps(env))]
    expected, stranger = play(env, 40), make("Duel")
    for _ in range(3):
        stranger.restore(pickle.loads(saved))
    assert [play(other, 40) for other in (*copies, stranger)] == [expected] * 3
    assert len(stranger.simulation.batch.trees) == 2


def test_a_policy_is_found_by_name_file_or_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(policy_module, "PRETRAINED", tmp_path)
    for name in ("policy", "hunter"):
        chaser().save(tmp_path / f"{name}.safetensors")
    names = [chaser(), "hunter", tmp_path, str(tmp_path / "hunter.safetensors")]
    results = [evaluate(agent, episodes=4, opponent=agent).summaries.tolist() for agent in names]
    assert results == [results[0]] * 4
    assert command("evaluate", "hunter", "--opponent", "hunter=1,corsair=1", "--episodes", 2) == 0
    with pytest.raises(NavalRogueError, match="did you mean 'hunter'"):
        make("Duel", opponent="huntr")


def test_a_saved_game_finds_its_policy_again(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    chaser(frame_skip=6).save("foe.safetensors")
    match = AgentMatch(Setup(env="Duel", opponent="foe.safetensors"))
    for _ in range(51):
        match.step(IDLE)
    write_archive(tmp_path / "game.nrsave", *capture(match))
    monkeypatch.chdir(tmp_path.parent)
    resumed = resume(read_save(tmp_path / "game.nrsave"), AgentMatch, ())
    for _ in range(100):
        match.step(IDLE), resumed.step(IDLE)
    assert resumed.batch.worlds["ships"]["position_m"][0, 1] == match.batch.worlds["ships"]["position_m"][0, 1]


@pytest.mark.parametrize(
    ("opponent", "complaint"),
    [("os:getcwd", "unknown opponent"), (3, "needs act"), (Spy(frame_skip=0), "frame_skip")],
)
def test_a_bad_opponent_is_named(opponent, complaint):
    with pytest.raises(NavalRogueError, match=complaint):
        make("Duel", opponent=opponent)


def test_a_bad_action_names_the_opponent():
    env = make("Duel", opponent=Spy(act=lambda obs, mask, start: np.array([[7, 0, 0, 0, 0]])))
    env.reset(seed=0)
    with pytest.raises(NavalRogueError, match=r"opponent Spy.*rudder"):
        env.step(IDLE)


def test_a_policy_opponent_needs_no_torch(tmp_path):
    chaser().save(path := tmp_path / "foe.safetensors")
    script = (
        "import sys, gymnasium, navalrogue; env = gymnasium.make('NavalRogue/Duel-v0', opponent=sys.argv[1]);"
        "env.reset(); env.step([0] * 5); assert 'torch' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script, path], check=True)


def test_the_benchmark_runs():
    assert time_policy_opponent(worlds=2, steps=8).steps_per_s > 0


def test_a_pool_takes_agents_whose_equality_is_an_array():
    @dataclasses.dataclass
    class Steady:
        action: np.ndarray

        def act(self, obs, mask, episode_start):
            return np.tile(self.action, (len(obs), 1))

    envs = make_vec("Duel", 16, opponent=[Steady(np.array([side, 0, 0, 0, 0])) for side in (1, 2)])
    envs.reset(seed=0)
    envs.step(np.zeros((16, 5), int))
    assert set(envs.unwrapped.state()["ships"]["orders"]["rudder"][:, 1]) == {1, 2}
