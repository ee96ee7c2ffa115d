"""What must hold throughout an expedition, and each system on its own in other environments."""

import copy

import numpy as np
import pytest

from expedition_scenes import KEYS, merged, with_full_tables
from game.test_invariants import bits, gaps_to_land_m
from navalrogue.actions import ALL_CHOICES
from navalrogue.batch.seats import describe_seats
from navalrogue.expedition_state import Business
from navalrogue.state import MAX_EVENTS, PLAYER, EventKind
from navalrogue_envs import EXPEDITION_FEATURE_NAMES, FEATURE_NAMES
from navalrogue_envs.observation import observation_space
from navalrogue_envs.options import check_start
from navalrogue_envs.simulation import Simulation
from playing import assert_same, make

BUSY = merged(
    with_full_tables(),
    {
        "world": {"size_cells": 160},
        "ports": {"zone_m": 200, "repair_gold_per_point": 0},
        "ships": {"player": {"durability": 600, "ball_damage": 8}},
        "run": {"start_gold": 700, "time_limit_s": 700},
        "keys": {"guards": 1, "zone_m": 150, "take_s": 4, "return_s": 10},
        "sites": {"mines": 20, "whirlpools": 4, "whirlpool_m": 40, "spacing_m": 80},
        "surprises": {"power_up": 0.5, "ambush": 0.3},
        "director": {"lull_s": 10},
        "storm": {"start_s": 100, "end_s": 700},
        "night": {"day_s": 100},
        "allies": {"count": 2},
        "shots": {name: {"gold": 0} for name in ("chain", "grape", "fire")} | {"round": {"stock": 15}},
        "roster": {"enemy_energy": 1},
    },
)


def started(name, count, **keywords):
    game = Simulation(name, count, **keywords)
    game.reset(check_start(0, None, count), observations := game.new_observations())
    return game, observations


def random_actions(steps, worlds):
    generator = np.random.default_rng(0)
    actions = generator.integers(ALL_CHOICES, size=(steps, worlds, len(ALL_CHOICES)))
    actions[..., 2] &= generator.random((steps, worlds)) < 0.1
    return actions


def events_since(worlds, counts):
    """Marks the places in each world's ring that have been written since."""
    fresh = worlds["event_count"] - counts
    assert (fresh <= MAX_EVENTS).all()
    return (np.arange(MAX_EVENTS) - counts[:, None]) % MAX_EVENTS < fresh[:, None]


def gold_moved(worlds, fresh):
    """To the player, by what the events say."""
    events, rules = worlds["events"], worlds["rules"][0]
    kind, amount = np.where(fresh & (events["ship"] == PLAYER), events["kind"], 0), events["amount"]
    gained = amount * np.isin(kind, [EventKind.LOOT, EventKind.WRECK, EventKind.CONTRACT_ENDED])
    wares = rules["wares"]["gold"][np.where(kind == EventKind.UPGRADE, amount, 0).astype(int)]
    refits = (kind == EventKind.BUSINESS) & (amount >= Business.QUICK_LOADERS)
    spent = wares * (kind == EventKind.UPGRADE) + refits * rules["expedition"]["business"]["refit_gold"]
    return (gained - spent).sum(axis=1)


@pytest.fixture(scope="module")
def watched():
    """Plays with admiral for the allies, and by turns admiral and chance for the player. Returns every seat's
    least and greatest observation, and the least room that any hull had."""
    lowest, highest, room_m = np.inf, -np.inf, np.full(3, np.inf)
    for captain in ("admiral", None):
        game, observations = started(
            "Expedition", 8, config=BUSY, captain=captain, ally="admiral", opponent="privateer", frame_skip=12
        )
        worlds = game.state()
        count, radius_m = worlds["rules"]["ship_count"][0], worlds["hull_radius_m"][0]
        ships, expedition = worlds["ships"][:, :count], worlds["expedition"]
        land = np.pad(
            game.batch.cells["cubes"] >= game.settings.world.water_height_cubes,
            ((0, 0), (2, 2), (2, 2)),
            constant_values=True,
        )
        gold = ships["gold"][:, PLAYER].astype(float)
        for actions in np.repeat(random_actions(200 if captain else 80, 8), 4, axis=0):
            counts = worlds["event_count"].copy()
            game.step(actions, observations)
            gold += gold_moved(worlds, events_since(worlds, counts))
            assert (ships["gold"][:, PLAYER] == gold).all() and (ships["gold"] >= 0).all()
            afloat, positions_m, kits = bits(worlds["afloat"], count), ships["position_m"], expedition["kits"]
            assert ((ships["durability"] > 0) & (ships["durability"] <= ships["max_durability"] + 1e-9))[
                afloat
            ].all()
            assert (kits["stock"] >= 0).all() and (kits["energy"] >= 0).all()
            pairs = afloat[:, :, None] & afloat[:, None, :] & ~np.eye(count, dtype=bool)
            outside = afloat & ~bits(worlds["fleet"], count) & expedition["barred"][:, None]
            beyond_m = abs(positions_m - expedition["lagoon_m"][:, None]) - game.settings.keys.lagoon_m
            gaps_m = (
                gaps_to_land_m(positions_m, land, game.settings.world.cell_m)[afloat],
                abs(positions_m[:, :, None] - positions_m[:, None, :])[pairs] / 2,
                beyond_m[outside],
            )
            room_m = np.minimum(room_m, [gap_m.min(initial=np.inf) - radius_m for gap_m in gaps_m])
            seen = describe_seats(game.batch, *np.nonzero(bits(worlds["awake"], count)))[1]
            lowest, highest = np.minimum(lowest, seen.min(axis=0)), np.maximum(highest, seen.max(axis=0))
    return lowest, highest, room_m, observation_space("vector", game.layout)


def test_gold_is_accounted_for_and_no_hull_enters_land_another_or_the_barrier(watched):
    assert (watched[2] > -1e-5).all() and (watched[2] < 1e-3).all(), "each is touched, and no more"


def test_every_feature_stays_in_its_bounds_and_each_appended_one_varies(watched):
    lowest, highest, _, space = watched
    assert lowest.astype(np.float32) in space and highest.astype(np.float32) in space
    constant = {name for name, varies in zip(EXPEDITION_FEATURE_NAMES, lowest < highest, strict=True) if not varies}
    say_that_a_system_is_on = {"storm.eye.known", "weather.fog.known", "weather.squall.known"}
    assert constant - set(FEATURE_NAMES) == say_that_a_system_is_on


def test_a_snapshot_and_a_copy_play_on_as_the_original_does():
    env, other = (make("Expedition", config=BUSY, captain="admiral", frame_skip=20) for _ in range(2))
    env.reset(seed=1)
    assert any(env.step([0] * 8) and env.state()["expedition"]["shell_count"] for _ in range(500))
    saved, twin, keys = env.snapshot(), copy.deepcopy(env), env.state()["expedition"]["keys"]
    other.reset(seed=2)
    other.restore(saved)
    runs = [[game.step([0] * 8)[:4] for _ in range(300)] for game in (env, twin, other)]
    assert_same(runs[0], runs[1])
    assert_same(runs[0], runs[2])
    assert env.state()["expedition"]["keys"] != keys


ALONE = {
    "roster": {"on": True},
    "biomes": {"on": True},
    "sites": {"mines": 8, "whirlpools": 1, "wrecks": 3, "guides": 2, "rocks": 4},
    "weather": {"veer_rad": 1, "squalls": 1, "fogs": 1},
    "storm": {"on": True, "start_s": 0, "end_s": 900},
    "night": {"on": True, "day_s": 20},
    "morale": {"on": True},
    "surprises": {"power_up": 1, "ambush": 0.5},
    "director": {"on": True},
    "business": {"contracts": True, "refits": True},
    "allies": {"count": 1},
}
SHOWN_BY = {
    "roster": "kit.energy",
    "biomes": "sites.waters.ocean",
    "sites": "sites.wreck.distance_m",
    "weather": "weather.coming_ahead_mps",
    "storm": "storm.closed",
    "night": "weather.darkness",
    "morale": "foes.0.nerve",
    "surprises": "kit.speed_change",
    "director": "storm.lull",
    "business": "contract.gold",
    "allies": "ships.0.ally",
    "keys": "keys.left",
}


@pytest.mark.parametrize(
    ("name", "system"), [*(("Duel", system) for system in list(ALONE)[:6]), *(("Voyage", it) for it in SHOWN_BY)]
)
def test_one_system_alone_shows_in_its_own_features_and_admiral_still_wins(name, system):
    config = KEYS if system == "keys" else {system: ALONE[system]}
    config = merged(
        config, {"ships": {"player": {"durability": 400}}} if name == "Voyage" else {"terrain": "voronoi"}
    )
    game, observations = started(
        name, 4, config=config, captain="admiral", frame_skip=100 if name == "Voyage" else 20
    )
    seen = [observations]
    while not game.idle().all():
        seen.append(seen[-1].copy())
        game.play(seen[-1])
    varies = dict(zip(EXPEDITION_FEATURE_NAMES, np.ptp(np.concatenate(seen), axis=0) > 0, strict=True))
    implied = {system, "biomes"} if system == "keys" else {system, "surprises"} if system == "roster" else {system}
    implied |= {"morale"} if system in ("surprises", "director") else set()  # reinforcements press
    assert varies[SHOWN_BY[system]] and {key for key, feature in SHOWN_BY.items() if varies[feature]} <= implied
    assert game.episodes["summary"]["runs_won"].any()
