"""Each way for a run to end, and campaigns of several runs."""

import pytest

from navalrogue.actions import BRANCHES
from navalrogue.state import Side
from navalrogue.upgrades import UPGRADES
from navalrogue_envs import decode
from navalrogue_envs.episodes import TERMINATED, TRUNCATED
from playing import IDLE, finish, make
from scenes import CENTRE, Scene

KEYS = [upgrade.key for upgrade in UPGRADES]


def report(scene):
    return scene.simulation.reporter.reports(*scene.simulation.summaries([0]))[0]


def sinking(scene, *ships):
    """A scene's ports stand in the open sea, where the next run of a campaign could not put them."""
    scene.world.rules.ports.count = 0
    for index in ships:
        scene.sink(index)
    return scene.run()


@pytest.mark.parametrize("on_the_last_tick", [False, True])
@pytest.mark.parametrize(
    ("sunk", "outcome", "reward"), [([1], "victory", 1), ([0], "sunk", -1), ([0, 1], "draw", 0)]
)
def test_sinking_terminates(sunk, outcome, reward, on_the_last_tick):
    scene = Scene("Duel", reward="sparse", config={"run": {"time_limit_s": 1}}).run(19 if on_the_last_tick else 3)
    assert sinking(scene, *sunk).simulation.flags[0] == TERMINATED
    assert (report(scene)["outcome"], report(scene)["is_success"], scene.reward) == (outcome, reward == 1, reward)


def test_idling_in_port_is_truncated_on_time():
    scene = Scene("Voyage", ports=[CENTRE], reward="sparse", config={"run": {"time_limit_s": 3}}).stop(0)
    assert not scene.run(59).simulation.flags[0] and scene.run().simulation.flags[0] == TRUNCATED
    assert (report(scene)["outcome"], scene.reward, scene.see()["own.time_left"]) == ("timeout", -1, 0)


def test_navigate_is_won_by_entering_a_ports_zone():
    env = make("Navigate", captain="admiral", config={"run": {"time_limit_s": 900}})
    env.reset(seed=0)
    *_, before, last = finish(env)
    assert (decode(before[0])["purse.in_port"], decode(last[0])["purse.in_port"]) == (0, 1)
    assert last[4]["outcome"] == "victory" and last[4]["achievements"]["make_port"]


def test_a_skirmish_needs_every_enemy_sunk():
    scene = Scene(enemies=3)
    assert not sinking(scene, 1, 3).simulation.flags[0]
    assert report(sinking(scene, 2))["outcome"] == "victory"


def test_boss_fleet_draws_its_standard_upgrades_with_the_level():
    env = make("BossFleet")
    drawn = [(env.reset(options={"level": level % 20}), env.state()["ships"][0]["wares"])[1] for level in range(40)]
    assert drawn[:20] == drawn[20:] and len(set(drawn)) > 8 and max(drawn) < 1 << len(KEYS)


def campaign(**config):
    """Later runs are on the same open sea, with no ports."""
    return Scene("Campaign", enemies=0, ports=[CENTRE], config={"boss": {"escorts": 0}} | config, reward="sparse")


def having(scene, group):
    prefix = f"purse.{group}."
    return [name.removeprefix(prefix) for name, value in scene.see().items() if name.startswith(prefix) and value]


def trade(scene, ware):
    return scene.order(0, trade=BRANCHES["trade"].index(ware)).run()


def test_defeat_loses_gold_and_standard_upgrades_and_keeps_permanent_ones():
    scene = campaign()
    scene.player.gold = 1000
    trade(trade(scene, "standard_aerodynamics"), "permanent_reinforced_hull")
    seen = sinking(scene, 0).see()
    assert not scene.simulation.flags[0] & (TERMINATED | TRUNCATED)
    assert (seen["purse.gold"], seen["own.hull"], seen["own.runs_left"]) == pytest.approx((0, 1, 3))
    assert having(scene, "owned") == ["permanent_reinforced_hull"]
    assert scene.player.durability > scene.settings.ships.player.durability


@pytest.mark.parametrize(("owned", "choices"), [(0, 3), (2, 3), (3, 2), (4, 1)])
def test_victory_offers_three_permanent_upgrades_not_yet_owned_for_one_step(owned, choices):
    scene = sinking(campaign(permanent_upgrades=KEYS[:owned]), 1)
    offered, mask = having(scene, "offered"), scene.simulation.action_masks()[0, -len(BRANCHES["trade"]) :]
    assert len(offered) == choices and not {*offered} & {*KEYS[:owned]} and scene.see()["purse.choosing"]
    allowed = [name for name, flag in zip(BRANCHES["trade"], mask, strict=True) if flag]
    assert allowed == ["none", *(f"permanent_{key}" for key in offered)]
    trade(scene, f"permanent_{offered[-1]}")
    assert having(scene, "owned") == [f"permanent_{key}" for key in (*KEYS[:owned], offered[-1])]
    assert (scene.world.run, scene.player.gold, scene.see()["purse.choosing"], scene.reward) == (1, 0, 0, 1)


def test_with_nothing_left_to_offer_there_is_no_step_of_choice():
    assert sinking(campaign(permanent_upgrades=KEYS), 1).world.run == 1


def test_a_choice_that_was_not_offered_gets_nothing():
    scene = sinking(campaign(run={"start_gold": 1000}), 1)
    trade(scene, f"permanent_{next(key for key in KEYS if key not in having(scene, 'offered'))}")
    assert scene.world.run == 1 and having(scene, "owned") == []


def test_a_campaign_reports_its_last_outcome_beside_the_runs_won_and_sums_its_statistics():
    scene = campaign()
    for won in (True, False, True, True, False):
        sinking(scene.fire(0, Side.PORT), int(won)).run(int(won))
    last = report(scene)
    assert scene.simulation.flags[0] == TERMINATED and scene.reward == 3 - 2
    assert (last["outcome"], last["runs_won"], last["statistics"]["volleys"]) == ("sunk", 3, 5)


@pytest.mark.parametrize(
    ("levels", "first", "split"), [("test", 99_999, range(100_000)), ("train", 5, range(100_000))]
)
def test_a_campaigns_five_levels_are_fresh_and_in_the_split_of_the_first(levels, first, split):
    env = make("Campaign", levels=levels, config={"run": {"time_limit_s": 0.4}})
    env.reset(options={"level": first})
    steps = finish(env)
    played = {first, *(step[4]["level"] for step in steps)}
    assert len(steps) == 10 and len(played) == 5 and all(level in split for level in played)
    env.reset(options={"level": first})
    assert [env.step(IDLE)[4]["level"] for _ in steps] == [step[4]["level"] for step in steps]
