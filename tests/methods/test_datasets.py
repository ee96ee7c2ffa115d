"""Minari loads each dataset back, and its own recovered environment plays every episode the same."""

import json

import numpy as np
import pytest

from agent_helpers import chaser, command
from navalrogue import NavalRogueError
from navalrogue.play.match import Setup
from navalrogue.play.stored.recorder import Recorder
from navalrogue_agents import evaluate
from navalrogue_agents.datasets import dataset_from_agent, dataset_from_replays, from_agents
from navalrogue_agents.matches import AgentMatch
from navalrogue_agents.recording import Recordings

minari = pytest.importorskip("minari")

SHORT = {"run": {"time_limit_s": 40}}


@pytest.fixture(autouse=True)
def root(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path / "datasets"))
    return tmp_path / "datasets"


def replayed(dataset_id, cut_short=False):
    """The episodes, once each has been checked step by step."""
    dataset = minari.load_dataset(dataset_id)
    env, episodes = dataset.recover_environment(), list(dataset.iterate_episodes())
    for episode, start in zip(episodes, dataset.storage.get_episode_metadata(dataset.episode_indices), strict=True):
        observations, results = [env.reset(seed=start["seed"], options=start["options"])[0]], []
        for action, mask in zip(episode.actions, episode.infos["action_mask"][:-1], strict=True):
            assert np.array_equal(env.unwrapped.action_masks(), mask)
            observation, *result, _ = env.step(action)
            observations.append(observation)
            results.append(result)
        results[-1][-1] |= cut_short
        assert np.array_equal(observations, episode.observations)
        assert np.array_equal(np.transpose(results), [episode.rewards, episode.terminations, episode.truncations])
    return episodes


@pytest.mark.parametrize(
    ("agent", "env", "keywords"),
    [
        ("admiral", "Duel", {"opponent": {"corsair": 1, "privateer": 1}, "reward": "sparse"}),
        ("admiral", "Voyage", {"config": {"run": {"time_limit_s": 200}}}),
        ("admiral", "Campaign", {"config": {"run": {"time_limit_s": 4}}}),
        ("admiral", "Expedition", {"config": {"run": {"time_limit_s": 150}, "allies": {"count": 1}}}),
        (
            "random",
            "Expedition",
            {"config": SHORT | {"allies": {"count": 1}}, "opponent": "random", "ally": "random"},
        ),
        ("random", "Campaign", {"config": {"run": {"time_limit_s": 4}}}),
        (chaser(frame_skip=8), "Duel", {"config": SHORT, "levels": range(5, 7)}),
    ],
)
def test_an_agents_dataset_replays_exactly_and_is_the_play_that_evaluate_measures(
    agent, env, keywords, monkeypatch
):
    monkeypatch.setattr(from_agents, "_MOST_WORLDS", 2)  # so that the last wave is not full
    dataset_from_agent(agent, "group/mine-v0", env, 3, seed=4, **keywords)
    rows = evaluate(agent, env, 3, seed=4, **{"levels": "train"} | keywords).rows
    episodes = replayed("group/mine-v0")
    assert [len(episode) for episode in episodes] == [row["steps"] for row in rows]
    assert [episode.rewards.sum() for episode in episodes] == pytest.approx([row["reward"] for row in rows])


def test_replays_of_an_agent_give_the_dataset_that_the_agent_gives(capsys):
    evaluate("admiral", "Duel", 2, levels="train", record=Recordings("all", "replays"))
    assert command("dataset", "replays", "--id", "again-v0", "--json") == 0
    assert json.loads(capsys.readouterr().out)["episodes"] == 2
    assert command("dataset", "admiral", "--episodes", 2) == 0
    again, direct = (
        {episode.observations.tobytes() for episode in replayed(name)}
        for name in ("again-v0", "navalrogue/duel/admiral-v0")
    )
    assert again == direct and len(again) == 2


@pytest.mark.parametrize("agent", ["admiral", "random"])
def test_recorded_expeditions_with_allies_are_the_episodes_that_were_evaluated(agent):
    config = {"run": {"time_limit_s": 60}, "allies": {"count": 1}}
    (row,) = evaluate(
        agent, "Expedition", 1, config=config, ally="corsair", record=Recordings("all", "replays")
    ).rows
    dataset_from_replays("replays", "allied-v0")
    (episode,) = replayed("allied-v0")
    assert (len(episode), episode.rewards.sum()) == (row["steps"], pytest.approx(row["reward"]))


def test_the_command_takes_a_random_opponent_and_weights_for_the_reward():
    words = [
        "dataset",
        "admiral",
        "--episodes",
        2,
        "--opponent",
        "random",
        "--reward",
        "sinkings=3",
        "--id",
        "r-v0",
    ]
    assert command(*words) == 0
    assert [episode.rewards.sum() for episode in replayed("r-v0")] == [3, 3]


def record_orders(path, ticks=90, **setup):
    """Orders that change on any tick, as a keyboard's do."""
    match, random = AgentMatch(Setup(**{"env": "Duel", "level": 3, "seed": 1} | setup)), np.random.default_rng(0)
    recorder = Recorder(match.setup, match.batch)
    for _ in range(ticks):
        recorder.add(match.step(random.integers([3, 3, 1, 3, 1])))
    return recorder, recorder.save(path)


def test_a_replay_that_was_left_unfinished_is_kept_tick_by_tick(tmp_path):
    dataset_from_replays(record_orders(tmp_path / "one")[1], "keys-v0")
    assert [len(episode) for episode in replayed("keys-v0", cut_short=True)] == [90]


def test_replays_that_do_not_fit_are_refused_and_leave_nothing(tmp_path, root):
    recorder, first = record_orders(tmp_path / "one")
    with pytest.raises(NavalRogueError, match="one opponent"):
        dataset_from_replays([first, record_orders(tmp_path / "two", opponent="admiral")[1]], "mixed-v0")
    with pytest.raises(NavalRogueError, match="steps of 4 ticks"):
        dataset_from_replays(first, "coarse-v0", frame_skip=4)
    recorder.setup = recorder.setup.model_copy(update={"level": 4})
    with pytest.raises(NavalRogueError, match="does not play out as recorded"):
        dataset_from_replays([first, recorder.save(tmp_path / "three")], "stale-v0")
    assert not list(root.iterdir())


def test_a_dataset_is_never_overwritten_and_a_bad_id_is_named(root, capsys):
    assert command("dataset", "corsair", "--episodes", 2, "--id", "mine-v0") == 0
    assert command("dataset", "random", "--episodes", 1, "--id", "mine-v0") == 1
    assert "never overwritten" in capsys.readouterr().err and minari.load_dataset("mine-v0").total_episodes == 2
    for bad in ("mine", "../mine-v0", "/mine-v0"):
        assert command("dataset", "random", "--id", bad) == 1 and "NAME-vN" in capsys.readouterr().err
    assert list(minari.list_local_datasets()) == ["mine-v0"]
