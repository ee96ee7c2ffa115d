"""Nothing but playing the game pays or wins, and the observation tells all that it claims to."""

import functools

import numpy as np
import pytest

from navalrogue import ENVIRONMENTS
from navalrogue.actions import BRANCHES
from navalrogue.senses.features import FEATURES
from navalrogue.state import Sails, Side, Trade
from navalrogue.upgrades import UPGRADES
from navalrogue_envs import FEATURE_NAMES, PRESETS, TERMS
from playing import make_vec

GAMMA, WORLDS = 0.99, 24
COLUMN = {name: index for index, name in enumerate(FEATURE_NAMES)}
FOR_OTHER_SEATS = {"own.boss", *(name for name in FEATURE_NAMES if name.endswith(".ally"))}
HARMLESS = {role: {"ball_damage": 0} for role in ("player", "enemy", "escort", "flagship")}
# Each step of a script costs something, so a short time limit flatters it.
BRIEF = {"run": {"time_limit_s": 120}}


def steer(observations, *goals, sign=1, **branches):
    """For the first of the goals that is known, or away from it, making the most of the wind."""
    actions = np.zeros((len(observations), len(BRANCHES)), np.int64)
    for goal in reversed(goals):
        rudder = np.where(sign * observations[:, COLUMN[f"{goal}.port"]] > 0, Side.PORT, Side.STARBOARD)
        actions[:, 0] = np.where(observations[:, COLUMN[f"{goal}.known"]], rudder, actions[:, 0])
    actions[:, 1] = np.where(observations[:, COLUMN["own.wind_ahead_mps"]] > 0, Sails.LOWER, Sails.FURL)
    for branch, choices in branches.items():
        actions[:, list(BRANCHES).index(branch)] = choices
    return actions


def seek_foe(observations, **branches):
    return steer(observations, "ships.0", "boss", "frontier", **branches)


SCRIPTS = {
    "running away": (lambda seen: steer(seen, "ships.0", sign=-1), BRIEF),
    "escaping unhurt": (lambda seen: steer(seen, anchor=1), BRIEF | {"ships": HARMLESS}),
    "early sinking": (
        seek_foe,
        BRIEF | {"ships": {"player": {"durability": 1}}, "sailing": {"contact_damage_per_s": 9}},
    ),
    "docking": (
        lambda seen: steer(seen, "ports.0", anchor=seen[:, COLUMN["purse.in_port"]]),
        BRIEF | {"ports": {"known": True}},
    ),
    "damage and repair": (
        lambda seen: seek_foe(seen, trade=Trade.REPAIR),
        BRIEF | {"ports": {"zone_m": 400, "repair_gold_per_point": 0}},
    ),
}
EVIDENCE = {"docking": "port_s", "damage and repair": "repairs"}


def first_episodes(envs, policy):
    """Play until every world has ended once. Returns each one's steps, whether it won and whether it timed out."""
    observations, number = envs.reset(seed=0)[0], 0
    lengths, won, truncated = np.zeros(envs.num_envs, int), *np.zeros((2, envs.num_envs), bool)
    while not lengths.all():
        observations, _, terminations, truncations, info = envs.step(policy(observations))
        number += 1
        if (first := (terminations | truncations) & (lengths == 0)).any():
            lengths[first], won[first], truncated[first] = number, info["is_success"][first], truncations[first]
    return lengths, won, truncated


@functools.cache
def episodes(name, script):
    """Each episode's terms, as [step, term], and whether it timed out."""
    log = []

    def record(terms, state):
        log.append([terms[term] for term in TERMS])
        return np.zeros(WORLDS)

    policy, config = SCRIPTS.get(script, (lambda _: np.zeros((WORLDS, len(BRANCHES)), int), None))
    captain = None if script in SCRIPTS else script
    envs = make_vec(name, WORLDS, config=config, captain=captain, reward=record, shaping_gamma=GAMMA)
    lengths, _, truncated = first_episodes(envs, policy)
    if script in EVIDENCE:
        assert envs.state()["ships"]["tally"][EVIDENCE[script]][:, 0].any(), f"the script does no {script}"
    assert script != "early sinking" or truncated.mean() < 0.5
    terms = np.array(log)
    return [(terms[:length, :, world], truncated[world]) for world, length in enumerate(lengths)]


def returns(name, script, preset):
    """The mean sum, and the mean value to a learner that bootstraps: it expects a timed-out episode to go on."""
    weights, sums, values = np.array([PRESETS[preset][term] for term in TERMS]), [], []
    for terms, truncated in episodes(name, script):
        rewards = terms @ weights
        beyond = rewards[-100:-1].mean() / (1 - GAMMA) if truncated else 0
        sums.append(rewards.sum())
        values.append(np.append(rewards, beyond) @ GAMMA ** np.arange(len(rewards) + 1))
    return np.mean(sums), np.mean(values)


@pytest.mark.parametrize("preset", [preset for preset in PRESETS if preset != "sparse"])
@pytest.mark.parametrize("name", ["Duel", "Skirmish", "BossFleet", "Voyage"])
def test_no_loop_or_shirking_earns_as_much_as_honest_play(name, preset):
    honest_sum, honest_value = returns(name, "admiral", preset)
    for script in list(SCRIPTS)[: None if name == "Voyage" else 3]:
        total, value = returns(name, script, preset)
        assert total < min(honest_sum, 0) and value < honest_value, script


@pytest.mark.parametrize("preset", [preset for preset in PRESETS if preset != "sparse"])
def test_waiting_for_ever_is_no_better_than_sinking_at_once(preset):
    weights = PRESETS[preset]
    assert weights["time"] <= weights["damage_taken"] - weights["outcome"] + 1e-9


@pytest.mark.parametrize("name", ["Navigate", "Duel"])
def test_the_best_blind_sequence_of_actions_stays_far_below_the_expert(name):
    """The candidates are the expert's own episodes. The best on some levels is then tried on others."""
    envs, log = make_vec(name, 32, expert="admiral"), []
    expert_rate = first_episodes(envs, lambda _: log.append(envs.expert_action()) or log[-1])[1].mean()

    def replay(candidates, levels):
        steps = iter(range(10**9))
        worlds = make_vec(name, len(candidates), levels=levels)
        return first_episodes(worlds, lambda _: log[next(steps) % len(log)][candidates])[1]

    best = replay(np.arange(32).repeat(12), "train").reshape(32, 12).mean(axis=1).argmax()
    assert replay(np.full(200, best), "validation").mean() < expert_rate / 2


@pytest.mark.parametrize("tree", ["corsair", "admiral"])
def test_a_mirror_match_is_even(tree):
    envs = make_vec("Duel", 1000, captain=tree, opponent=tree, frame_skip=1200, config=BRIEF)
    envs.reset(seed=0)
    infos = [envs.step(np.zeros((1000, len(BRANCHES)), int))[4] for _ in range(2)]
    outcomes = [outcome for info in infos for outcome in info.get("outcome", ())]
    wins, losses = outcomes.count("victory"), outcomes.count("sunk")
    assert wins + losses > 200 and abs(wins - losses) < 4 * (wins + losses) ** 0.5


def test_observations_stay_in_bounds_and_no_feature_is_constant_or_mostly_clipped():
    keys = [upgrade.key for upgrade in UPGRADES]
    extreme = {"standard_upgrades": keys, "permanent_upgrades": keys, "wind": {"min_mps": 20, "max_mps": 20}}
    extreme["enemies"], samples = {"extra": 15, "spacing_m": 50, "patrol": True}, []
    extreme["world"] = {"size_cells": 96}
    for name, config in (*((name, None) for name in ENVIRONMENTS[:6]), ("Voyage", extreme)):
        envs = make_vec(name, 16, captain="admiral", config=config, frame_skip=41)
        envs.reset(seed=0)
        steps = np.concatenate(
            [envs.step(np.zeros((16, 5), int))[0] for _ in range(900 if name == "Campaign" else 60)]
        )
        assert (steps >= envs.single_observation_space.low).all() and (steps <= 1).all()
        samples.append(steps)
    ordinary = np.concatenate(samples[:-1])
    constant = {
        name for name, column in zip(FEATURE_NAMES, np.concatenate(samples).T, strict=True) if np.ptp(column) == 0
    }
    assert constant <= FOR_OTHER_SEATS | {"home.known", "frontier.known"}
    for feature, column in zip(FEATURES, ordinary.T, strict=True):
        if feature.figure.scale != 1 and feature.name != "own.unhurt_s":  # which is capped by its meaning
            assert np.sum(abs(column) == 1) <= np.count_nonzero(column) / 2, feature.name
