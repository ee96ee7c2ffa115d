import gymnasium as gym
import numpy as np
import pytest
from scipy.stats import binomtest

from agent_helpers import chaser
from navalrogue import ENVIRONMENTS, NavalRogueError
from navalrogue.actions import MASK_SIZE
from navalrogue.ai import shipped_trees
from navalrogue_agents import evaluate, load_agent
from navalrogue_agents.statistics import rate_interval

SHORT = {"run": {"time_limit_s": 2}}


def drift(obs, mask, episode_start):
    return np.zeros((len(obs), 5), int)


class Counter:
    """Counts the episodes that start in each row."""

    def __init__(self):
        self.starts = 0

    def act(self, obs, mask, episode_start):
        self.starts = self.starts + episode_start
        return drift(obs, mask, episode_start)


@pytest.mark.parametrize("agent", ["random", "admiral", chaser()])
def test_batch_size_and_threads_change_nothing(agent):
    one = evaluate(agent, episodes=10, num_envs=1).rows
    assert len({row["reward"] for row in one}) > 5
    assert evaluate(agent, episodes=10, num_envs=4, threads=2).rows == one
    assert evaluate(agent, episodes=14).rows[:10] == one
    assert evaluate(agent, episodes=10, seed=1).rows != one


def test_a_row_replays_in_a_gymnasium_environment():
    policy = chaser(frame_skip=8)
    row, env = evaluate(policy, episodes=4, seed=3).rows[-1], gym.make("NavalRogue/Duel-v0", frame_skip=8).unwrapped
    obs, _ = env.reset(seed=row["seed"], options={"level": row["level"], "swap": row["swap"]})
    info, rewards = {}, []
    while "outcome" not in info:
        obs, reward, _, _, info = env.step(policy.act(obs, env.action_masks()))
        rewards.append(reward)
    assert (len(rewards), info["outcome"], info["statistics"]) == (row["steps"], row["outcome"], row["statistics"])
    assert sum(rewards) == pytest.approx(row["reward"])


def test_a_duel_plays_each_test_level_from_both_sides():
    rows = evaluate(drift, episodes=4, config=SHORT).rows
    assert [(row["level"], row["swap"]) for row in rows] == [(0, False), (0, True), (1, False), (1, True)]


@pytest.mark.parametrize("env", ENVIRONMENTS)
def test_every_level_of_a_range_is_played_to_its_end(env):
    result = evaluate("random", env, levels=range(100_000, 100_030, 10), config=SHORT, num_envs=2)
    assert sorted({row["level"] for row in result.rows}) == [100_000, 100_010, 100_020]
    assert result.summary["episodes"] == (6 if env == "Duel" else 3)
    assert result.summary["timeout_rate"] == 1
    assert result.summary["mean_seconds"] == pytest.approx(10 if env == "Campaign" else 2)


def test_the_summary_agrees_with_the_rows():
    result = evaluate("corsair", episodes=40)
    outcomes = [row["outcome"] for row in result.rows]
    for rate, outcome in {"win": "victory", "loss": "sunk", "draw": "draw", "timeout": "timeout"}.items():
        assert result.summary[f"{rate}_rate"] == outcomes.count(outcome) / 40
    assert result.summary["achievements"]["victory"] == result.win_rate > 0
    assert result.summary["statistics"]["volleys"] == np.mean([row["statistics"]["volleys"] for row in result.rows])


@pytest.mark.parametrize("wins", [0, 7, 20])
def test_intervals_are_wilsons_and_repeating_a_level_does_not_narrow_them(wins):
    won, levels = np.arange(20) < wins, np.arange(20)
    expected = pytest.approx(tuple(binomtest(wins, 20).proportion_ci(method="wilson")))
    assert rate_interval(won, levels) == expected
    assert rate_interval(won.repeat(5), levels.repeat(5)) == expected


def test_an_agent_with_a_memory_keeps_its_rows_and_learns_of_each_start():
    evaluate(counter := Counter(), episodes=7, num_envs=3, config=SHORT)
    assert counter.starts.tolist() == [3, 2, 2]


def test_results_name_a_pools_weights():
    result = evaluate(drift, episodes=2, config=SHORT, opponent={"admiral": 3, "corsair": 0.5})
    assert result.opponent == "admiral=3, corsair=0.5"


def test_the_random_agent_takes_images():
    images = np.random.default_rng(0).integers(256, size=(9, 64, 64, 3), dtype=np.uint8)
    actions = load_agent("random").act(images, np.ones((9, MASK_SIZE), bool))
    assert actions.shape == (9, 5) and len(np.unique(actions, axis=0)) > 5


def test_every_way_to_name_an_agent(tmp_path, monkeypatch):
    chaser().save(tmp_path / "run" / "policy.safetensors")
    (tmp_path / "crew.py").write_text(
        "from agent_helpers import chaser\nready = chaser()\n"
        "def act(obs, mask, episode_start): return ready.act(obs, mask)\n"
        "class Captain:\n    act = staticmethod(act)\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    expected = evaluate(chaser(), episodes=2).rows
    for name in ("crew:chaser", "crew:ready", "crew:act", "crew:Captain", tmp_path / "run"):
        assert evaluate(name, episodes=2).rows == expected
    assert load_agent(str(shipped_trees()["admiral"])).nodes == load_agent("admiral").nodes


@pytest.mark.parametrize(
    ("agent", "keywords", "complaint"),
    [
        ("admirel", {}, "did you mean 'admiral'"),
        ("", {}, "unknown agent"),
        ("no_such_module:act", {}, "cannot import agent"),
        ("math:pi", {}, r"needs act\(obs, mask, episode_start\)"),
        (lambda obs: 0, {}, r"needs act\(obs, mask, episode_start\)"),
        (lambda obs, mask, start: [0] * 5, {}, "must have shape"),
        (lambda obs, mask, start: np.full((len(obs), 5), 7), {}, "rudder"),
        (chaser(frame_skip=8), {"frame_skip": 4}, "frame_skip 8, not 4"),
        ("random", {"episodes": 0}, "episodes"),
        ("random", {"episodes": 10**9}, "episodes"),
        ("random", {"render_mode": "human"}, "takes no render_mode"),
        ("random", {"seed": -1}, "seed"),
        ("random", {"oponent": "admiral"}, "did you mean 'opponent'"),
    ],
)
def test_bad_input_is_named(agent, keywords, complaint):
    with pytest.raises(NavalRogueError, match=complaint):
        evaluate(agent, **{"episodes": 2} | keywords)
