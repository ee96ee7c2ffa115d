"""The environments keep the contracts of Gymnasium's single and vector interfaces."""

import copy
import functools
import multiprocessing
import subprocess
import sys

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AsyncVectorEnv, AutoresetMode, SyncVectorEnv
from gymnasium.wrappers import vector as wrappers

from navalrogue import ENVIRONMENTS
from navalrogue_envs.scenarios import SCENARIOS
from playing import IDLE, assert_same, make, make_vec, random_actions

# One hit sinks a ship, so that episodes end both ways and at different steps.
BRIEF_DUEL = {"run": {"time_limit_s": 14}, "ships": {"player": {"durability": 1}}}
BRIEF_CAMPAIGN = {"run": {"time_limit_s": 2, "count": 3}}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ENVIRONMENTS)
def test_gymnasiums_checker_has_no_complaint(name):
    check_env(make(name))


def test_every_scenario_is_registered_and_the_first_six_share_their_spaces():
    assert tuple(SCENARIOS) == ENVIRONMENTS
    first, *others, expedition = map(make, ENVIRONMENTS)
    assert first.action_space.nvec.tolist() == [3, 3, 2, 3, 12]
    assert expedition.action_space.nvec.tolist() == [3, 3, 2, 3, 12, 9, 9, 6]
    for env in others:
        assert (env.observation_space, env.action_space) == (first.observation_space, first.action_space)


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize(("name", "config"), [("Duel", BRIEF_DUEL), ("Campaign", BRIEF_CAMPAIGN)])
def test_the_native_vector_env_equals_sync_vector_env(name, config, mode):
    native = make_vec(name, 4, config=config, autoreset_mode=mode)
    sync = SyncVectorEnv([lambda: make(name, config=config)] * 4, autoreset_mode=mode)
    assert native.metadata["autoreset_mode"] is mode
    assert (native.observation_space, native.action_space) == (sync.observation_space, sync.action_space)
    assert_same(native.reset(seed=5), sync.reset(seed=5))
    endings = np.zeros(2, int)
    for actions in random_actions(300 if name == "Duel" else 70, 4):
        step = native.step(actions)
        assert_same(step, sync.step(actions))
        endings += step[2].sum(), step[3].sum()
        if mode == AutoresetMode.DISABLED and (ended := step[2] | step[3]).any():
            assert_same(native.reset(options={"reset_mask": ended}), sync.reset(options={"reset_mask": ended}))
    assert endings[1] and (endings[0] or name == "Campaign")


def test_batch_size_and_threads_change_nothing():
    envs = [make_vec("Skirmish", count, threads=threads) for count, threads in ((7, 1), (7, 3), (7, 16), (2, 1))]
    for env in envs:
        env.configure(config={"run": {"time_limit_s": 20}})
        env.reset(seed=3)
    for actions in random_actions(130, 7):
        steps = [env.step(actions[: env.num_envs]) for env in envs]
        assert_same(steps[0], steps[1])
        assert_same(steps[0], steps[2])
        assert_same([part[:2] for part in steps[0][:4]], steps[3][:4])
    for env in envs[1:]:
        assert (env.state() == envs[0].state()[: env.num_envs]).all()


@pytest.mark.parametrize("context", multiprocessing.get_all_start_methods())
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_worker_process_finds_the_id_and_plays_the_same_game(context):
    here = make_vec("Duel", 2, threads=2)  # so that a fork inherits a pool of threads
    first = here.reset(seed=1)[0]
    worker = AsyncVectorEnv([functools.partial(gym.make, "navalrogue:NavalRogue/Duel-v0")], context=context)
    try:
        assert_same(worker.reset(seed=1)[0][0], first[0])
        for actions in random_actions(100, 2):
            assert_same(worker.step(actions[:1])[0][0], here.step(actions)[0][0])
        assert worker.call("state")[0] == here.state()[0]
    finally:
        worker.close()


def test_importing_the_game_imports_nothing_heavy():
    code = "import sys, navalrogue; print([name for name in ('numba', 'pygame', 'torch') if name in sys.modules])"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout.strip() == "[]"


@pytest.mark.parametrize("mode", [None, AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP])
def test_what_was_returned_never_changes(mode):
    config = {"run": {"time_limit_s": 1}}
    env = make_vec("Duel", 3, config=config, autoreset_mode=mode) if mode else make("Duel", config=config)
    kept = [env.reset(seed=0)]
    copies = copy.deepcopy(kept)
    for actions in random_actions(16, 3):
        step = env.step(actions if mode else actions[0])
        kept.append((step, env.action_masks(), env.expert_action(), env.state(), env.observe()))
        copies.append(copy.deepcopy(kept[-1]))
        if not mode and step[3]:
            env.reset()
    assert_same(kept, copies)


def test_stepping_without_an_episode_asks_for_a_reset():
    single, vector = make("Duel", config={"run": {"time_limit_s": 0.2}}), make_vec("Duel", 2)
    for early in (lambda: single.step(IDLE), single.snapshot, single.expert_action, single.action_masks):
        with pytest.raises(ResetNeeded):
            early()
    with pytest.raises(ResetNeeded):
        vector.step([IDLE] * 2)
    with pytest.raises(ResetNeeded):
        vector.reset(options={"reset_mask": np.array([True, False])})
    single.reset()
    assert single.step(IDLE)[3]
    with pytest.raises(ResetNeeded):
        single.step(IDLE)


def test_with_autoreset_disabled_an_ended_world_must_be_reset():
    envs = make_vec("Duel", 2, autoreset_mode="disabled", max_episode_steps=1)
    envs.reset(seed=0)
    assert envs.step([IDLE] * 2)[3].all()
    options = {"reset_mask": np.array([True, False])}
    envs.reset(options=options)
    assert list(options) == ["reset_mask"]
    with pytest.raises(ResetNeeded, match="world 1"):
        envs.step([IDLE] * 2)


@pytest.mark.filterwarnings("error")
def test_gymnasiums_vector_wrappers_work_on_top():
    envs = wrappers.RecordEpisodeStatistics(make_vec("Duel", 3, max_episode_steps=5))
    for wrapper in (wrappers.FlattenObservation, wrappers.NormalizeObservation, wrappers.NormalizeReward):
        envs = wrapper(envs)
    envs = wrappers.DictInfoToList(wrappers.ClipReward(envs, -5, 5))
    envs.reset(seed=0)
    finished = [info for actions in random_actions(11, 3) for info in envs.step(actions)[4] if "episode" in info]
    assert len(finished) == 6
    for info in finished:
        assert (info["episode"]["l"], info["outcome"]) == (5, "timeout")
        assert info["episode"]["r"] == pytest.approx(sum(info["reward_terms"].values()))
