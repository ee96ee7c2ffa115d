"""Ship classes, and the biomes that they are at home in."""

import numpy as np
import pytest

from expedition_scenes import ARMED, Trial
from navalrogue.kernels.records import named
from navalrogue.settings.content import Biome
from navalrogue.settings.stock import CLASSES
from navalrogue.state import EventKind, Side
from navalrogue.world.climate import biome_at, waters_at
from playing import make, make_vec
from scenes import CENTRE


def frigate(**figures):
    return {"classes": {"frigate": figures}}


def test_a_class_multiplies_the_figures_of_a_ships_role():
    scene = Trial(ARMED, frigate(hull=0.5, speed=2, turning=0.5, reload=1.5, reach=1.25))
    scene.place(1, CENTRE + 200j)
    scene.run(seconds=1)
    assert scene.player.position_m == pytest.approx(CENTRE + 18)
    seen = scene.order(0, rudder=Side.PORT).fire(0, Side.STARBOARD).see()
    assert (seen["own.durability"], seen["own.turning_radps"]) == pytest.approx((50, 0.225))
    assert scene.player.loaded_tick - (scene.world.tick - 1) == 6 * 20
    for whose in ("kit", "foes.0"):
        assert (seen[f"{whose}.base_speed_mps"], seen[f"{whose}.reach_m"]) == pytest.approx((18, 237.5))
    assert (seen["ships.0.durability"], seen["foes.0.hull"]) == (50, 1)


def test_each_balls_damage_is_drawn_from_the_range_of_its_class():
    scene = Trial(ARMED, frigate(min_damage=0.5, max_damage=2, hull=10, reload=0.1)).alongside()
    for _ in range(12):
        scene.broadside()
    damages = [hit.amount for hit in scene.events(EventKind.HIT)]
    assert len(damages) == 72 and 2 <= min(damages) < 2.5 and 7.5 < max(damages) <= 8
    assert np.mean(damages) == pytest.approx(5, abs=0.6) and scene.see()["kit.ball_damage"] == 5


@pytest.mark.parametrize(("share", "lost"), [(0.25, 18), (1, 0), (-0.5, 36)])
def test_a_class_resists_one_type_of_damage_and_not_another(share, lost):
    scene = Trial(ARMED, frigate(resists={"iron": share}, reload=0.1)).alongside().broadside()
    assert scene.lost(1) == pytest.approx(lost)
    assert (scene.see()["foes.0.resists.round"], scene.see()["foes.0.resists.chain"]) == (share, 0)
    assert scene.act(shot="chain").broadside().lost(1) == pytest.approx(lost + 12)


@pytest.mark.parametrize("name", CLASSES)
def test_the_player_may_sail_any_class(name):
    scene, row = Trial({"roster": {"on": True, "player": name}}).run(), CLASSES[name]
    assert scene.player.max_durability == pytest.approx(100 * row.hull)
    assert scene.allowed("shot") == row.shots
    assert [
        key.rpartition(".")[2] for key, left in scene.see().items() if ".charges." in key and left
    ] == row.abilities


def test_there_is_one_class_to_a_biome_and_enemies_sail_that_of_their_waters():
    homes = [Biome[row.home.upper()] for row in CLASSES.values()]
    assert sorted(homes) == list(Biome)
    envs = make_vec("Expedition", 12, config={"keys": {"guards": 1}, "enemies": {"per_port": 1}})
    envs.reset(seed=0)
    met = set()
    for index, world in enumerate(named(envs.simulation.batch.worlds)):
        sailed = [homes[kit.vessel] for kit in world.expedition.kits[1:10]]
        chart = envs.simulation.batch.chart(index)._replace(cells=named(envs.simulation.batch.cells[index]))
        assert sailed[:5] == [waters_at(world, chart, ship.position_m) for ship in world.ships[1:6]]
        assert sailed[5:] == list(Biome)[:4], "the guards"
        met.update(sailed)
    assert met == set(Biome)


def test_a_ship_senses_whose_waters_it_is_in():
    scene = Trial({"biomes": {"on": True}}, land=[(0, 0, 1280, 100), (0, 1180, 60, 1280)]).stop(0)

    def waters(point_m):
        scene.place(0, point_m)
        return [
            name.rpartition(".")[2] for name, is_so in scene.run().see().items() if ".waters." in name and is_so
        ]

    assert (waters(640 + 130j), waters(CENTRE)) == (["beach"], ["ocean"])
    assert waters(640 + 175j) in (["rainforest"], ["desert"]), "the south is hot"
    assert waters(30 + 1105j) in (["ashland"], ["forest"])


@pytest.mark.parametrize(
    ("biomes", "expected"),
    [
        ({"chill_per_m": 0}, (Biome.RAINFOREST, Biome.DESERT)),
        ({"chill_per_m": 0.1}, (Biome.ASHLAND, Biome.FOREST)),
        ({"beach_m": 100}, (Biome.BEACH,)),
    ],
)
def test_high_ground_in_the_south_is_cold_by_its_height_unless_it_counts_as_beach(biomes, expected):
    scene = Trial({"biomes": {"on": True} | biomes}, land=[(0, 0, 1280, 100)])
    chart = scene.batch.chart(0)._replace(cells=named(scene.batch.cells[0]))
    assert biome_at(scene.world, chart, 640 + 50j) in expected


def test_both_duellists_sail_the_players_class():
    env = make("Duel", config={"roster": {"on": True, "player": "bombard", "enemy_energy": 0.1}})
    env.reset(seed=0)
    kits = env.state()["expedition"]["kits"]
    assert kits[0] == kits[1] and kits[0]["vessel"] == list(CLASSES).index("bombard")
