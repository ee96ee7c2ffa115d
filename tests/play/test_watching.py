import shutil

import numpy as np
import pygame
import pytest

from driving import post_key
from navalrogue import NavalRogueError
from navalrogue.ai import shipped_trees
from navalrogue.play.hud.debugger import board_lines, rows_of, score_of
from navalrogue.play.match import Setup
from navalrogue.play.stored.frames import Outline, OutlineNode
from navalrogue.play.stored.replays import load_replay
from navalrogue.play.video import Clip
from navalrogue_agents import RandomAgent, evaluate
from navalrogue_agents.matches import AgentMatch
from navalrogue_cli.replay import open_replay
from navalrogue_cli.watch import open_watch
from tree_files import write_tree


def test_pause_step_speed_and_the_followed_ship(drive):
    watch = drive(open_watch("admiral", "Duel")).press("p")
    assert watch.wait(1).world.tick == 0
    assert watch.press("period", "period").world.tick == 2
    assert abs(watch.press("equals", "space").wait(1).world.tick - 42) <= 1
    assert [watch.press("tab").screen.view.followed for _ in range(2)] == [1, 0]
    assert watch.press("n").world.level == 1
    pygame.event.post(pygame.Event(pygame.QUIT))
    watch.app.run()


@pytest.mark.parametrize("agent", ["admiral", "random"])
def test_a_person_takes_the_helm_and_hands_it_back(drive, agent):
    watch = drive(open_watch(agent, "Duel")).press("h")
    heading = watch.ship.heading
    assert watch.wait(1).ship.heading == pytest.approx(heading)
    assert (watch.hold("d", 0.5).ship.heading / heading).imag < -0.1
    heading = watch.ship.heading
    assert watch.press("h").wait(3).ship.heading != pytest.approx(heading)


def test_a_policy_acts_at_its_own_frame_skip_and_plays_as_it_does_in_evaluate():
    agent = RandomAgent()
    agent.frame_skip = 6
    row = evaluate(agent, "Duel", 1).rows[0]
    match, steps = AgentMatch(Setup(env="Duel", level=row["level"], seed=row["seed"]), agent), 0
    while not match.over:
        match.step(None)
        steps += 1
    assert -(-steps // 6) == row["steps"]
    assert match.batch.worlds["ships"]["tally"]["sailed_m"][0, 0] == row["statistics"]["sailed_m"]


def test_a_saved_tree_is_reloaded_and_a_broken_one_is_reported(drive, tmp_path):
    path = tmp_path / "mine.xml"
    shutil.copy(shipped_trees()["admiral"], path)
    watch = drive(open_watch(str(path), "Duel")).wait(0.5)
    path.write_text('<root BTCPP_format="4"><BehaviorTree ID="t">\n<Dance/></BehaviorTree></root>')
    assert "line 2" in watch.wait(0.5).notices and watch.screen.match.batch.tree_of(0, 0).nodes[1:]
    path.write_text('<root BTCPP_format="4"><BehaviorTree ID="t"><Doze/></BehaviorTree></root>')
    assert watch.wait(2).notices == "Reloaded mine" and watch.ship.anchored
    assert watch.screen.outline(watch.ship.mind.root).nodes[0].type == "Doze"
    assert watch.press("n").wait(2).ship.anchored  # the next level has it too


def test_the_debugger_folds_what_was_not_ticked():
    nodes = [OutlineNode(depth=depth, type="Node", label="", ports="") for depth in (0, 1, 2, 2, 1, 2)]
    outline = Outline(name="t", nodes=nodes, keys=["mode", "Idle#1/wait", "Fight#4/aim"])
    rows = rows_of(outline, [1, 0, 0, 0, 1, 3], fold=True)
    assert rows == [(0, "running", 0), (1, "inactive", 2), (4, "running", 0), (5, "failure", 0)]
    assert len(rows_of(outline, [1, 0, 0, 0, 1, 3], fold=False)) == 6
    assert board_lines(outline, [2, 5, 30 + 40j], {0, 4, 5}) == [("mode", "2"), ("Fight", ""), ("aim", "30, 40")]


def test_the_debugger_shows_the_scores_of_a_utilitys_options(drive, tmp_path):
    options = (f'<Option score="{score}"><Sleep msec="9000"/></Option>' for score in (0.25, 0.75))
    watch = drive(open_watch(str(write_tree(tmp_path, f"<Utility>{''.join(options)}</Utility>")), "Duel")).wait(0.5)
    outline = watch.screen.outline(watch.ship.mind.root)
    rows = rows_of(outline, watch.screen.records["statuses"][0, 0], fold=False)
    assert [score_of(outline, row, watch.screen.scores()) for row in rows] == ["", "0.25", "", "0.75", ""]


def test_an_expedition_with_allies_is_watched_and_replayed(drive, tmp_path):
    options = {"ship": "Sloop", "ally": "random", "terrain": "voronoi", "record": tmp_path / "seen"}
    watch = drive(open_watch("admiral", opponent="random", **options)).wait(2)
    assert watch.world.rules.ally_count == 1 and watch.world.expedition.barred
    for _ in range(watch.world.rules.ship_count):
        watch.press("tab")
    assert watch.press("h").press("z").wait(0.1).world.expedition.kits[0].acting
    watch.app.close()
    replay = load_replay(tmp_path / "seen.nrreplay")
    player = drive(open_replay(replay, Clip(tree=True))).press("end")
    assert replay.header.setup.ally == "random" and replay.frame["world"]["expedition"]["kits"]["acting"][0, 0]
    assert (
        player.screen.view.glossary.entry("classes", player.screen.view.world.expedition.kits[0].vessel).title
        == "Sloop"
    )


def test_a_campaign_goes_from_run_to_run_and_waits_for_a_persons_prize(drive, tmp_path):
    (config := tmp_path / "small.toml").write_text("[world]\nsize_cells = 128\n[ports]\ncount = 1")
    watch = drive(open_watch("admiral", "Campaign", config=config))
    assert watch.sink(watch.world.fleet).wait(0.3).screen.view.world.run == 1 and watch.ship.wares
    watch.press("h").sink(watch.world.fleet)
    offers, wares = int(watch.world.offers), watch.ship.wares
    assert watch.world.run == 1
    watch.press(str(offers.bit_length() % 10)).wait(0.2)
    assert watch.screen.view.world.run == 2 and watch.ship.wares == wares | 1 << offers.bit_length() - 1


def test_a_recorded_watch_can_be_scrubbed(drive, tmp_path):
    watch = drive(open_watch("admiral", "Duel", speed=4, record=tmp_path / "seen")).wait(3)
    watch.app.close()
    replay = load_replay(tmp_path / "seen.nrreplay")
    player, world = drive(open_replay(replay, Clip(start_s=1, tree=True))), replay.frame["world"]
    assert world["tick"] == 20
    assert player.press("right").settle() and world["tick"] == 120
    assert player.press("comma") and world["tick"] == 119
    track = player.screen._track()
    player.mouse(pygame.MOUSEBUTTONDOWN, track.center, button=1).mouse(
        pygame.MOUSEMOTION, (0, 0), buttons=(1, 0, 0)
    )
    assert player.settle() and world["tick"] == 0
    assert player.press("end") and np.array_equal(world["tick"], [replay.header.frames - 1])
    post_key("escape")
    player.app.run()


@pytest.mark.parametrize(
    ("keywords", "complaint"),
    [({"agent": "admirl"}, "did you mean 'admiral'"), ({"env": "Dual"}, "'Duel'"), ({"level": -1}, "--level")],
)
def test_bad_arguments_are_refused_before_a_window_opens(keywords, complaint):
    with pytest.raises(NavalRogueError, match=complaint):
        open_watch(**{"agent": "admiral"} | keywords)
