"""A person in an environment's own window."""

import re
import time
from pathlib import Path

import gymnasium as gym
import numpy as np
import pygame
import pytest
from gymnasium.utils.play import play

from driving import post_key
from expeditions import CONFIG
from navalrogue import ENVIRONMENTS, NavalRogueError
from navalrogue.kernels.records import named
from navalrogue.play.keys import keys_to_action
from navalrogue.play.stored.replays import load_replay
from navalrogue.play.viewer import KeyboardAgent, Viewer
from navalrogue.upgrades import WARES
from navalrogue_cli.main import main


def on_frames(monkeypatch, script):
    """Before the viewer's frame of each number, call what `script` gives for it."""
    frame, numbers = Viewer.frame, iter(range(10_000))

    def scripted(viewer, *arguments):
        script.get(next(numbers), lambda: None)()
        return frame(viewer, *arguments)

    monkeypatch.setattr(Viewer, "frame", scripted)


def close_window():
    pygame.event.post(pygame.Event(pygame.QUIT))


@pytest.mark.parametrize("name", ENVIRONMENTS)
def test_keys_become_the_actions_of_any_environment(name, home):
    with gym.make(f"NavalRogue/{name}-v0", render_mode="human", frame_skip=1) as env:
        keyboard = KeyboardAgent(env)
        env.reset(seed=0)
        assert not keyboard.act().any()
        for key in ("d", "w", "space", "q", "2"):
            post_key(key)
        action = keyboard.act()
        assert action[:5].tolist() == [2, 1, 1, 1, 3] and action in env.action_space
        env.step(action)
        assert keyboard.act()[:5].tolist() == [2, 1, 1, 1, 0]  # the anchor stays down, and a trade is made once
    assert not home.exists()


def test_keys_give_an_expeditions_further_orders():
    with gym.make("NavalRogue/Expedition-v0", render_mode="human", frame_skip=1, config=CONFIG) as env:
        keyboard = KeyboardAgent(env)
        env.reset(seed=0)
        for key in ("tab", "c", "f3"):
            post_key(key)
        assert keyboard.act()[5:].tolist() == [5, 5, 3]  # ice, and the mortar, which is the galleon's third
        assert not keyboard.act().any()
        assert all(action in env.action_space for action in list(keys_to_action(8).values())[::50])


def test_steps_are_shown_in_real_time_until_the_window_is_closed():
    with gym.make("NavalRogue/Duel-v0", render_mode="human") as env:
        keyboard = KeyboardAgent(env)
        env.reset(seed=0)
        started_s = time.perf_counter()
        for _ in range(3):
            env.step(keyboard.act())
        assert time.perf_counter() - started_s > 0.5
        close_window()
        env.step(keyboard.act())
        assert not keyboard.open
        env.step(keyboard.act())  # the environment goes on unseen


def test_the_agent_waits_for_a_campaigns_prize_to_be_chosen(monkeypatch):
    with gym.make("NavalRogue/Campaign-v0", render_mode="human", frame_skip=1) as env:
        keyboard = KeyboardAgent(env)
        env.reset(seed=0)
        world = named(env.unwrapped.simulation.batch.worlds)[0]
        world.afloat, world.awake = world.afloat & ~world.fleet, 1
        env.step(keyboard.act())
        ware = int(world.offers).bit_length() - 1
        on_frames(monkeypatch, {1: lambda: post_key("1"), 3: lambda: post_key(str((ware + 1) % 10))})
        env.step(keyboard.act())
        assert (world.run, world.ships[0].wares) == (1, 1 << ware) and WARES[ware].startswith("permanent")


def test_the_agent_needs_a_human_window():
    with pytest.raises(NavalRogueError, match='render_mode="human"'):
        KeyboardAgent(gym.make("NavalRogue/Duel-v0"))


def test_the_command_plays_episode_after_episode_and_writes_no_profile(monkeypatch, capsys, tmp_path, home):
    (config := tmp_path / "brief.toml").write_text("run.time_limit_s = 0.1")
    answers, wait_for_next = iter([lambda: post_key("return"), close_window]), KeyboardAgent.wait_for_next

    def answer(keyboard):
        next(answers)()
        post_key("a")
        return wait_for_next(keyboard)

    monkeypatch.setattr(KeyboardAgent, "wait_for_next", answer)
    with pytest.raises(SystemExit, match="0"):
        main(["play", "--env", "duel", "--level", "7", "--config", str(config), "--record", str(tmp_path / "mine")])
    assert capsys.readouterr().out.count("Level 7: timeout") == 2 and not home.exists()
    replay = load_replay(tmp_path / "mine-2.nrreplay")
    replay.seek(2)
    assert replay.frame["action"][0, :5].tolist() == [1, 0, 0, 0, 0]


def test_gymnasiums_play_takes_the_same_keys():
    actions = []

    def note(before, after, action, *_):
        actions.append(list(action))
        for key in (pygame.K_a, pygame.K_e):
            pygame.event.post(pygame.Event(pygame.KEYDOWN, key=key))
        if len(actions) == 3:
            close_window()

    env = gym.make("NavalRogue/Duel-v0", render_mode="rgb_array", frame_skip=1)
    play(env, noop=np.zeros(5, np.int64), callback=note, fps=1000)
    assert (actions[0], actions[-1]) == ([0, 0, 0, 0, 0], [1, 0, 0, 2, 0])
    reachable = {tuple(action) for action in keys_to_action().values()}
    assert len(reachable) == np.prod(env.action_space.nvec) - 1


def test_the_manuals_loop_runs(monkeypatch):
    text = (Path(__file__).parents[2] / "docs" / "playing.md").read_text(encoding="utf-8")
    on_frames(monkeypatch, {6: close_window})
    own_loop, gymnasiums = re.findall(r"```python\n(.*?)```", text, re.DOTALL)
    exec(own_loop, names := {})
    assert names["env"].unwrapped.state()["tick"] > 0 and not names["keyboard"].open
    close_window()
    exec(gymnasiums, names)
