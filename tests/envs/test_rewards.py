"""Reward terms, presets, users' functions and achievements."""

import numpy as np
import pytest
from gymnasium.error import ResetNeeded

from navalrogue import NavalRogueError
from navalrogue.actions import BRANCHES
from navalrogue.state import Side
from navalrogue_envs import ACHIEVEMENTS, PRESETS, TERMS, crafter_score, decode, make_sb3
from playing import IDLE, finish, make, make_vec
from scenes import CENTRE, Scene

FIGURES = {
    "ships": {
        "player": {"durability": 200.0, "ball_damage": 5.0},
        "enemy": {"durability": 20.0, "ball_damage": 3.0},
    },
    "guns": {
        "min_range_m": 60.0,
        "max_range_m": 190.0,
        "charge_s": 1.0,
        "range_spread": 0.0,
        "aim_spread_rad": 0.0,
    },
    "loot": {"min_gold": 150, "max_gold": 150},
}


@pytest.mark.parametrize(
    ("term", "total"),
    [("damage_dealt", 0.1), ("damage_taken", 0.09), ("sinkings", 1), ("gold", 1.5), ("upgrades", 1), ("time", 0.5)],
)
def test_a_term_measures_what_it_names(term, total):
    scene = Scene(enemies=2, ports=[CENTRE], config=FIGURES, reward={term: -2}).stop(0)
    scene.place(1, CENTRE + 65j)
    scene.order(1, guns=Side.STARBOARD).order(0, guns=Side.PORT).run().order(1, guns=0).order(0, guns=0).run(39)
    scene.place(0, CENTRE + 55j)
    scene.run().order(0, trade=BRANCHES["trade"].index("standard_aerodynamics")).run(9)
    assert scene.reward == pytest.approx(-2 * total)


def test_grounding_is_in_seconds():
    scene = Scene(land=[(660, 600, 700, 700)], reward={"grounding": 1}).run(seconds=3)
    before = scene.reward
    assert scene.run(seconds=2).reward - before == pytest.approx(2)


def test_without_discounting_time_is_the_share_of_the_limit():
    scene = Scene(config={"run": {"time_limit_s": 10}}, reward={"time": 1}, shaping_gamma=1)
    assert scene.run(seconds=4).reward == pytest.approx(0.4)


@pytest.mark.parametrize("preset", PRESETS)
def test_the_last_info_holds_each_terms_priced_total(preset):
    env = make("Skirmish", captain="admiral", reward=preset)
    env.reset(seed=0)
    *steps, last = finish(env)
    totals = last[4]["reward_terms"]
    assert sum(totals.values()) == pytest.approx(sum(step[1] for step in (*steps, last)))
    assert tuple(totals) == TERMS and all(list(step[4]) == ["level"] for step in steps)
    assert totals["sinkings"] == PRESETS[preset].get("sinkings", 0) * last[4]["statistics"]["sinkings"]
    assert any(step[1] for step in steps) == (preset != "sparse")


@pytest.mark.parametrize("gamma", [0.99, 1])
@pytest.mark.parametrize(
    ("name", "limit_s"), [("Navigate", 900), ("Navigate", 10), ("Duel", 900), ("Campaign", 30)]
)
def test_guidance_is_potential_based(name, limit_s, gamma):
    """Discounted, its rewards add up to the last potential less the first. A terminal state has none."""

    def potential(observation):
        seen = decode(observation)
        goal = {"Navigate": "ports.0", "Duel": "ships.0", "Campaign": "boss"}[name]
        return seen["chart.share"] + seen[f"{goal}.known"] * 1000 / (1000 + seen[f"{goal}.distance_m"])

    keywords = {"reward": {"exploration": 1, "progress": 1}, "config": {"run": {"time_limit_s": limit_s}}}
    env = make(name, captain="admiral", shaping_gamma=gamma, **keywords)
    first, steps = potential(env.reset(seed=1)[0]), finish(env)
    last = potential(steps[-1][0]) * steps[-1][3]
    assert first > 0 and steps[-1][3] == (limit_s < 900)
    total = sum(gamma**number * step[1] for number, step in enumerate(steps))
    assert total == pytest.approx(gamma ** len(steps) * last - first, abs=1e-5)


def test_a_function_prices_the_terms_and_reads_the_state():
    def reward(terms, state):
        with pytest.raises(ValueError, match="read-only"):
            state["ships"]["gold"] = 1
        return 3 * terms["time"] + state["tick"]

    envs = make_vec("Duel", 2, reward=reward, max_episode_steps=2)
    envs.reset(seed=0)
    rewards = np.array([envs.step([IDLE] * 2)[1] for _ in range(4)])
    assert rewards == pytest.approx(np.array([[4.03] * 2, [8.03] * 2, [0] * 2, [4.03] * 2]))
    envs = make_sb3("Duel", 2, reward=reward, max_episode_steps=2)
    envs.reset()
    info = [envs.step([IDLE] * 2)[3][1] for _ in range(2)][-1]
    assert (info["episode"]["r"], info["reward_terms"]["time"]) == pytest.approx((12.06, 0.02))


@pytest.mark.parametrize("result", [1.0, [np.nan], [1, 2], None])
def test_a_function_must_return_a_finite_number_for_each_world(result):
    env = make("Duel", reward=lambda terms, state: result)
    env.reset()
    with pytest.raises(NavalRogueError, match="reward function"):
        env.step(IDLE)
    with pytest.raises(ResetNeeded):
        env.step(IDLE)


def test_crafters_score_by_hand():
    assert [crafter_score(rates) for rates in ([0, 0], [1, 1], [0, 0.99], [0.03, 0.08])] == pytest.approx(
        [0, 100, 9, 5]
    )


def test_every_achievement_can_be_earned_and_none_by_lying_at_anchor():
    config = {"ships": {"player": {"durability": 300}}, "run": {"start_gold": 600}}
    envs = make_vec("Campaign", 6, captain="admiral", frame_skip=400, config=config)
    envs.configure(config={"world": {"size_cells": 128}, "ports": {"zone_m": 200}}, worlds=[0, 1])
    envs.reset(seed=0)
    infos = [envs.step([IDLE] * 6)[4] for _ in range(400)]
    reports = [info["achievements"] for info in infos if "achievements" in info]
    assert [name for name in ACHIEVEMENTS if not any(report[name].any() for report in reports)] == []
    env = make("Duel", frame_skip=40)
    env.reset(seed=0)
    earned = finish(env, lambda _: [0, 0, 1, 0, 0])[-1][4]["achievements"]
    assert tuple(earned) == tuple(ACHIEVEMENTS) and not any(earned.values())
