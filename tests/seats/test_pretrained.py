"""The shipped policies still fit the game, and play as the results page says, within the noise of a sample."""

from pathlib import Path

import pytest

import navalrogue_envs.policies
from navalrogue_agents import evaluate, load_agent

FILES = sorted((Path(navalrogue_envs.policies.__file__).parent / "pretrained").glob("*.safetensors"))


def test_they_are_small_and_say_how_they_were_trained():
    imitated = {path.stem: bool(load_agent(path.stem).description.imitated) for path in FILES}
    assert imitated == {"berserker": False, "duelist": False, "sniper": True, "voyager": True}
    assert all(load_agent(path.stem).description.commands[0].startswith("navalrogue train") for path in FILES)
    assert sum(path.stat().st_size for path in FILES) < 5e6


@pytest.mark.parametrize(("opponent", "least"), [("corsair", 0.94), ("admiral", 0.58)])
def test_duelist_beats_the_trees(opponent, least):
    assert evaluate("duelist", "Duel", 400, opponent=opponent, levels="validation").win_rate > least


def test_berserker_and_sniper_sink_corsair_from_the_enemy_seat_at_different_ranges():
    berserker, sniper = (
        evaluate("corsair", "Duel", 200, opponent=name, levels="validation").summary
        for name in ("berserker", "sniper")
    )
    assert berserker["loss_rate"] > 0.6 and sniper["loss_rate"] > 0.6
    assert berserker["style"]["range_m_ci"][1] < sniper["style"]["range_m_ci"][0]
