"""Evaluation, the arena and tuning where the expedition's systems are on."""

import numpy as np
import pytest

from navalrogue import NavalRogueError
from navalrogue.layouts import LAYOUTS
from navalrogue_agents import RandomAgent, evaluate
from navalrogue_agents.arena import run_arena, to_csv, to_html
from navalrogue_agents.fingerprint import deciding_files
from navalrogue_agents.tuning import tune
from navalrogue_envs.achievements import ACHIEVEMENTS, EXPEDITION_ACHIEVEMENTS

SHORT = {"run": {"time_limit_s": 60}}
ALLIED = SHORT | {"allies": {"count": 2}}


class Counter:
    memoryless, rows = True, 0

    def act(self, obs, mask, episode_start):
        self.rows += len(obs)
        return np.zeros((len(obs), 8), int)


@pytest.mark.parametrize("layout", LAYOUTS, ids=lambda layout: layout.name)
def test_random_play_is_even_among_the_allowed_choices(layout):
    generator, starts = np.random.default_rng(0), np.cumsum([0, *layout.choices[:-1]])
    masks = generator.random((2, layout.mask_size)) < 0.5
    masks[:, starts] = True
    actions = RandomAgent().act(generator.random((8000, 4), np.float32), np.tile(masks, (4000, 1)))
    for first, mask in enumerate(masks):
        shares = np.bincount((actions[first::2] + starts).ravel(), minlength=len(mask)) / 4000
        even = mask / np.repeat(np.add.reduceat(mask, starts, dtype=int), layout.choices)
        assert shares == pytest.approx(even, abs=0.03) and not shares[~mask].any()


def test_results_hold_the_expeditions_achievements_and_statistics_only_there():
    deep, plain = (evaluate("random", env, 2, config=SHORT) for env in ("Expedition", "Voyage"))
    assert list(deep.summary["achievements"]) == list(deep.rows[0]["achievements"]) == list(EXPEDITION_ACHIEVEMENTS)
    assert list(plain.summary["achievements"]) == list(ACHIEVEMENTS)
    assert "keys" in deep.summary["statistics"] and "keys" not in plain.summary["statistics"]


def test_allies_are_sailed_by_one_agent_whoever_is_measured():
    result = evaluate("corsair", "Expedition", 1, config=ALLIED, ally=(ally := Counter()))
    assert ally.rows == 2 * result.rows[0]["steps"] and result.summary["ally"] == "Counter"
    standings = run_arena(["random", "corsair"], "Expedition", episodes=2, config=ALLIED)
    assert [row["ally"] for row in standings.summary["single_seat"]["Expedition"]] == ["admiral"] * 2
    assert "The allies are admiral." in to_html(standings) and "achievement.take_key" in to_csv(standings)
    with pytest.raises(NavalRogueError, match=r"set allies\.count"):
        evaluate("corsair", "Expedition", ally="admiral")
    with pytest.raises(NavalRogueError, match="favour one seat"):
        run_arena(["random", "corsair"], config=ALLIED)


def test_a_duel_with_abilities_credits_each_seat_with_its_own_deeds():
    standings = run_arena(["random", Counter()], "Duel", games=40, config=SHORT | {"roster": {"on": True}})
    earned = {row["agent"]: row["achievements"] for row in standings.summary["duel"]["ratings"]}
    deeds = EXPEDITION_ACHIEVEMENTS.keys() - ACHIEVEMENTS
    assert any(earned["random"][name] for name in deeds) and not any(earned["Counter"][name] for name in deeds)


def test_a_tree_is_tuned_on_expeditions_with_allies(tmp_path):
    keywords = {"generations": 1, "population": 4, "episodes": 2, "config": ALLIED, "ally": "corsair"}
    tree = tmp_path / "roamer.xml"
    tree.write_text('<root BTCPP_format="4"><BehaviorTree ID="a"><Patrol radius_m="150"/></BehaviorTree></root>')
    summary = tune(tree, "Expedition", out=tmp_path / "new.xml", **keywords).summary
    assert summary["env"] == "Expedition" and list(summary["ports"]) == ["Patrol.radius_m"]


def test_the_rules_hash_reads_the_expeditions_code_and_nothing_that_only_draws():
    names = {"/".join(path.parts[-2:]) for path in deciding_files(".py")}
    assert {"expedition/weather.py", "world/lagoon.py", "leaves/tactics.py", "navalrogue/packing.py"} <= names
    assert not any(name.startswith(("render/", "play/", "hud/")) for name in names)
