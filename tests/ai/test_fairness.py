"""A tree knows only what its seat senses."""

import numpy as np
import pytest

from navalrogue.ai import shipped_trees
from navalrogue.state import DECISION_TICKS
from scenes import CENTRE, Scene

WALL = (500, 400, 900, 460)  # south of the fight


def orders(tree, seat, change):
    """Ship `seat`'s through a fight between ships 0 and 1, with 2 behind an island and 3 too far to see."""
    scene = Scene(enemies=3, wind=3 + 4j, land=[WALL], ports=[100 + 100j], captain=tree, opponent=tree)
    scene.place(1, CENTRE + 60 + 120j, heading=1)
    scene.get_under_way(1)
    for index, position_m in ((2, 700 + 330j), (3, 60 + 1220j)):
        scene.place(index, position_m).mind.in_command = False
        scene.stop(index)
    change(scene, scene.ships[1 - seat])
    return [scene.run(DECISION_TICKS).ships[seat].orders.tolist() for _ in range(40)]


def change_the_unseen(scene, foe):
    scene.place(2, 640 + 350j, heading=1j, durability=1)
    scene.place(3, 1220 + 60j, heading=-1, durability=2)
    scene.world.ports[0].berth_m = 100 + 200j
    scene.world.floating, scene.world.crates[4].position_m = 1 << 4, 1200 + 100j
    foe.gold, foe.tally.damage_dealt = 1, 50


@pytest.mark.parametrize("seat", [0, 1])
@pytest.mark.parametrize("tree", shipped_trees())
def test_decisions_follow_what_is_seen_and_nothing_else(tree, seat):
    plain = orders(tree, seat, lambda scene, foe: None)
    assert orders(tree, seat, change_the_unseen) == plain
    assert orders(tree, seat, lambda scene, foe: scene.place(foe.index, foe.position_m - 70)) != plain


@pytest.mark.parametrize("tree", shipped_trees())
def test_a_tree_cannot_read_its_foes_orders_or_the_dice(tree):
    scene, noise = Scene("Duel", expert=tree, opponent="admiral", frame_skip=4), np.random.default_rng(0)
    scene.place(1, CENTRE + 60 + 120j)
    for _ in range(60):
        saved, action = scene.simulation.snapshot(0), scene.simulation.expert_actions()
        foe = scene.ships[1]
        foe.orders.rudder, foe.orders.sails, foe.orders.guns = noise.integers(3, size=3)
        foe.mind.board, scene.world.play.key = noise.random(len(foe.mind.board)), noise.integers(1 << 60)
        assert (scene.simulation.expert_actions() == action).all()
        scene.simulation.restore([0], [saved])
        scene.simulation.step(action, scene.observations)


@pytest.mark.parametrize("tree", shipped_trees())
def test_the_frame_skip_does_not_change_a_game_between_trees(tree):
    games = []
    for frame_skip in (1, 4, 7, 28):
        scene = Scene("Duel", captain=tree, opponent=tree, frame_skip=frame_skip, wind=5j)
        scene.place(1, CENTRE + 60 + 120j)
        scene.run(280 // frame_skip)
        games.append([(scene.world.tick, ship.position_m, ship.durability) for ship in scene.ships])
    assert games[0] == games[1] == games[2] == games[3]
