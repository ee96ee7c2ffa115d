"""What the picture and the pixel observations show of an expedition, and what they hide."""

import numpy as np
import pytest

from navalrogue import NavalRogueError
from navalrogue.batch.arrays import copy_of
from navalrogue.expedition_state import Nerve, SiteKind
from navalrogue.kernels.records import named, zeros
from navalrogue.render import BIOME_COLOURS, DRAWN_FIELDS, Camera, Renderer, chart_picture, chase, to_rgb
from navalrogue.settings.content import Biome, Errand
from navalrogue.settings.stock import ABILITIES, CLASSES, EFFECTS, SHOTS
from navalrogue.state import Cell, EventKind, World
from navalrogue.world.climate import region_at
from navalrogue_envs.options import check_start
from navalrogue_envs.simulation import Simulation
from scenes import CENTRE, Scene

SIZE = 320, 180
FOE = CENTRE + 90j
NORTH = Camera(CENTRE + 15j, 30.0, 1j, subject_m=75 + 0j)  # with the player's ship behind it, and `FOE` in view
AWAY = -5000 - 5000j

RENDERER = Renderer(*SIZE)


def sea(observation="vector", **config):
    """Both ships at anchor, and in sight of each other."""
    scene = Scene(
        wind=4, observation=observation, config={"roster": {"on": True}, "sailing": {"sight_m": 400}} | config
    )
    scene.stop(0).place(1, FOE, sail=1.0)
    scene.world.expedition.fogs_m[:] = scene.world.expedition.squalls_m[:] = AWAY
    return scene.run(20)


def picture(scene, camera=NORTH, **keywords):
    """A frame of another time comes first, so that nothing is eased from the last picture."""
    world, cells = scene.batch.worlds, scene.batch.cells[0]
    RENDERER.draw(world, cells, camera, 100.0)
    return to_rgb(RENDERER.draw(world, cells, camera, **keywords)).astype(int)


def changed(before, after):
    return np.abs(after - before).max(axis=2) > 24


def near(point_m, up_m=0.0, reach=30):
    """The pixels round a point of the last picture."""
    column, row, _ = RENDERER.project(point_m, up_m)
    rows, columns = np.indices(SIZE[::-1])
    return np.hypot(rows - row, columns - column) < reach


def all_differ(pictures, least):
    return all(changed(one, other).sum() > least for n, one in enumerate(pictures) for other in pictures[:n])


def put_site(scene, kind, position_m):
    expedition = scene.world.expedition
    expedition.sites[0].kind, expedition.sites[0].position_m, expedition.sites_left = kind, position_m, 1


def put_beacon(scene, number, position_m):
    expedition, keys = scene.world.expedition, scene.world.rules.expedition.keys
    keys.on, keys.zone_m, keys.take_s, keys.lagoon_m, expedition.keys = True, 40, 10, 150, 15 ^ 1 << number
    expedition.beacons["position_m"], expedition.beacons[number].position_m = AWAY, position_m
    expedition.objective, expedition.lagoon_m = number, AWAY


@pytest.fixture(scope="module")
def expedition():
    """At night, with a foe in sight and shot in the air."""
    config = {"night": {"day_s": 10}, "storm": {"start_s": 0, "end_s": 2000}, "allies": {"count": 1}}
    simulation = Simulation("Expedition", captain="admiral", config=config)
    observations, world = simulation.new_observations(), named(simulation.batch.worlds)[0]
    simulation.reset(check_start(0, {"level": 100_001}, 1), observations)
    while not (world.ball_count and world.expedition.darkness > 0.5 and world.ships[0].lookout.foe_count):
        assert not simulation.play(observations)
    return simulation


def test_the_drawn_fields_are_all_that_is_read_on_any_number_of_threads(expedition):
    world, cells = zeros(World, 1), zeros(Cell, expedition.batch.cells[0].shape)
    cells["cubes"] = expedition.batch.cells[0]["cubes"]
    for path in DRAWN_FIELDS:
        source, target = expedition.batch.worlds, world
        for name in path.split("."):
            source, target = source[name], target[name]
        target[...] = source
    before = expedition.batch.worlds.tobytes()
    for swing in (-1, 0, 1):
        rebuilt = Renderer(*SIZE, threads=3).draw(world, cells, chase(world, swing=swing))
        assert (to_rgb(rebuilt) == picture(expedition, chase(world, swing=swing))).all()
    assert expedition.batch.worlds.tobytes() == before


def test_each_biome_has_its_own_colour_on_the_chart(expedition):
    world, cells = named(expedition.batch.worlds)[0], expedition.batch.cells[0]
    chart, terrain = to_rgb(chart_picture(expedition.batch.worlds, cells))[::-1].astype(int), world.rules.terrain
    heights_m = (cells["cubes"] + 1.0 - terrain.water_height_cubes) * terrain.layer_m
    colours = {biome: [] for biome in range(4)}
    for row, column in np.argwhere(heights_m > world.rules.expedition.biomes.beach_m + terrain.layer_m)[::9]:
        point_m = complex(column + 0.5, row + 0.5) * terrain.cell_m
        colours[region_at(world, point_m, heights_m[row, column])].append(chart[row, column])
    ash, forest, jungle, desert = (np.median(colours[biome], axis=0) for biome in range(4))
    assert ash.max() < 110 and np.ptp(ash) < 25
    assert desert[0] > desert[1] > desert[2]
    assert jungle[1] - jungle[0] > forest[1] - forest[0] + 20 > 40


def test_a_rock_is_grey_where_an_islet_is_sand():
    scene = sea()
    scene.batch.cells[0]["cubes"][72, 60] = scene.settings.world.water_height_cubes
    scene.world.level += 1
    islet = picture(scene)
    scene.world.expedition.rocks_m[0], scene.world.expedition.rock_count = 605 + 725j, 1
    rock, middle = picture(scene), near(605 + 725j, 1.5, 3)
    assert islet[middle, 0].mean() > islet[middle, 2].mean() + 30 and np.ptp(rock[middle].mean(axis=0)) < 20


def test_every_class_looks_different_and_so_do_those_that_are_added():
    scene, pictures = sea(classes={"galleon": {"hull": 1.5}, "carrack": {"hull": 1.5}}), []
    for row in range(len(CLASSES) + 2):
        scene.world.expedition.kits[1].vessel = row
        pictures.append(picture(scene))
    assert all_differ(pictures, 100)


def test_an_ally_looks_like_neither_the_player_nor_a_foe():
    scene = sea()
    foe = picture(scene)
    scene.ships[1].team = 0
    ally = picture(scene)
    scene.place(1, CENTRE)
    scene.place(0, FOE, sail=1.0)
    assert all_differ([foe, ally, picture(scene)], 50)


def test_each_effect_ability_and_nerve_has_its_own_sign_on_the_ship():
    scene = sea()
    kit, pictures = scene.world.expedition.kits[1], [picture(scene)]
    states = [
        *(
            (1 << list(EFFECTS).index(name), False, 0, 0)
            for name in ("burning", "torn_sails", "short_handed", "second_wind")
        ),
        *((0, True, list(ABILITIES).index(name), 0) for name in ("oar_burst", "brace", "field_repair")),
        *((0, False, 0, nerve) for nerve in (Nerve.FLEEING, Nerve.PRESSING)),
    ]
    for kit.effects, kit.acting, kit.ability, kit.nerve in states:
        pictures.append(picture(scene))
        assert not changed(pictures[0], pictures[-1])[~near(FOE, 8, 75)].any()
    assert all_differ(pictures, 15)


def test_each_kind_of_shot_looks_different():
    scene, pictures = sea(), []
    ball, scene.world.ball_count = scene.world.balls[0], 1
    ball.position_m, ball.height_m, ball.velocity_mps, ball.flown_s = CENTRE + 55j, 20, 70, 1
    for ball.shot in range(len(SHOTS)):
        pictures.append(picture(scene))
    assert all_differ(pictures, 20)


def test_a_shell_bursts_inside_the_ring_that_marked_it():
    scene = sea(
        abilities={"mortar": {"blast_m": 20, "flight_s": 2}}, classes={"frigate": {"abilities": ["mortar"]}}
    )
    calm = picture(scene.order(0, ability=1 + list(ABILITIES).index("mortar")).run(20))
    scene.world.expedition.shell_count = 0
    marked, scene.world.expedition.shell_count = changed(calm, picture(scene)), 1
    assert marked[near(FOE - 20, 0, 3)].any() and marked[near(FOE + 20, 0, 3)].any()
    assert not marked[near(FOE + 30, 0, 3)].any()
    burst = picture(scene.run(30))
    scene.events(EventKind.SHELL_BURST)[0].kind = 0
    assert changed(burst, picture(scene))[near(FOE, 8)].mean() > 0.2


@pytest.mark.parametrize("biome", range(4))
def test_a_beacon_shows_its_biome_its_progress_and_its_taking(biome):
    scene = sea()
    scene.place(1, 100 + 100j)
    put_beacon(scene, biome, FOE)
    colour = [BIOME_COLOURS[biome] >> shift & 255 for shift in (16, 8, 0)]

    def lit(point_m):
        return (np.abs(picture(scene) - colour).max(axis=2) < 60)[near(point_m, 0, 12)].sum()

    untouched = lit(FOE + 30 - 26j), lit(FOE - 30 - 26j)
    scene.world.expedition.beacons[biome].held_s = 5
    assert lit(FOE + 30 - 26j) > untouched[0] + 8 and lit(FOE - 30 - 26j) == untouched[1]
    scene.world.expedition.keys = 15
    assert lit(FOE + 30 - 26j) == 0


def test_the_barrier_stands_until_it_lifts():
    scene = sea()
    put_beacon(scene, 0, AWAY)
    scene.world.expedition.lagoon_m, open_sea = CENTRE + 300j, picture(scene)
    scene.world.expedition.barred = True
    red, green, blue = picture(scene)[near(CENTRE + 300j, 10, 8)].mean(axis=0)
    assert blue > red > green + 20
    scene.world.expedition.barred = False
    assert (picture(scene) == open_sea).all()


def test_sites_show_once_they_are_known_and_not_before():
    scene = sea()
    pictures = [picture(scene)]
    for kind in SiteKind:
        put_site(scene, kind, FOE - 35)
        scene.world.expedition.sites_known = 0
        assert (picture(scene) == pictures[0]).all()
        scene.world.expedition.sites_known = 1
        pictures.append(picture(scene))
    assert all_differ(pictures, 100)


def test_salvage_floats_at_the_goal_of_the_contract():
    scene = sea()
    charter, before = scene.world.expedition.kits[0].charter, picture(scene)
    charter.contract = scene.world.rules.expedition.contracts["errand"].tolist().index(Errand.SALVAGE)
    charter.goal_m, charter.gold = FOE - 35, 50
    assert changed(before, picture(scene))[near(FOE - 35, 1, 5)].mean() > 0.7


@pytest.mark.parametrize("veil", ["fog", "night"])
def test_a_ship_and_a_crate_that_the_rules_hide_are_not_drawn(veil):
    def showing(ahead_m):
        night = {"on": veil == "night", "day_s": 86_400, "sight": 0.3}
        scene = sea(enemies={"extra": 2}, night=night, weather={"fogs": 1, "fog_m": 300, "fog_sight": 0.3})
        scene.world.tick += 864_000
        scene.world.last_tick += 864_000
        scene.world.expedition.fogs_m[0] = CENTRE if veil == "fog" else AWAY
        scene.place(1, CENTRE + ahead_m * 1j - 15)
        scene.world.floating, scene.world.crates[2].position_m = 4, CENTRE + ahead_m * 1j + 15
        with_ship = picture(scene.run(40))
        scene.place(1, 100 + 100j)
        with_crate, scene.world.floating = picture(scene), 0
        return (with_ship != with_crate).any(), (with_crate != picture(scene)).any()

    assert showing(100) == (True, True) and showing(140) == (False, False)


def test_the_seat_that_is_followed_decides_what_is_shown():
    scene = sea()
    scene.player.lookout.ships = 0
    assert changed(picture(scene), picture(scene, followed=1))[near(FOE, 8, 10)].mean() > 0.3


def test_night_is_dark_but_for_lanterns_and_brightness_lifts_it():
    scene = sea()
    day = picture(scene)
    assert (picture(scene, brightness=0) == day).all()
    scene.world.expedition.darkness = 1
    dark, usual, bright = (picture(scene, brightness=share) for share in (0, 0.5, 1))
    assert dark.mean() + 8 < usual.mean() < bright.mean() - 8 < 0.7 * day.mean()
    assert dark[near(FOE - 11, 8, 6), 0].max() > 220
    with pytest.raises(NavalRogueError, match="brightness"):
        picture(scene, brightness=2)


def test_fog_hides_the_coast_beyond_it_and_leaves_the_ship_clear():
    def images(land):
        scene = Scene(land=land, config={"weather": {"fogs": 1, "fog_m": 400, "fog_sight": 0.3}})
        for scene.world.expedition.fogs_m[0] in (AWAY, CENTRE + 100):
            yield picture(scene, chase(scene.batch.worlds))

    (clear, foggy), (clear_coast, foggy_coast) = images([]), images([(950, 300, 1050, 1000)])
    assert changed(clear, clear_coast).mean() > 0.02 and not changed(foggy, foggy_coast).any()
    hull = near(CENTRE - 10, 3, 6)
    assert abs(foggy[hull].mean() - clear[hull].mean()) < 20


def test_a_squall_is_a_cloud_from_afar_and_gloom_from_within():
    scene = sea(weather={"squalls": 1, "squall_m": 200})
    clear, scene.world.expedition.squalls_m[0] = picture(scene), CENTRE + 800j
    afar, cloud = changed(clear, picture(scene)), near(CENTRE + 800j, 110, 8)
    assert afar[cloud].mean() > 0.9 and not afar[100:].any()
    scene.world.expedition.squalls_m[0] = FOE
    assert picture(scene).mean() < 0.8 * clear.mean()


def test_the_storm_is_a_wall_from_the_calm_and_dark_from_within():
    scene = sea(storm={"on": True, "start_s": 100, "end_s": 200})
    expedition = scene.world.expedition
    expedition.eye_m, expedition.eye_radius_m = CENTRE, 400
    before, scene.world.tick = picture(scene), 2000
    walled = picture(scene)
    assert walled[20:55].mean() < 0.6 * before[20:55].mean() and abs(walled[120:].mean() - before[120:].mean()) < 6
    expedition.eye_m = CENTRE - 600j
    assert picture(scene)[120:].mean() < 0.85 * before[120:].mean()


@pytest.mark.parametrize("field", ["shell_count", "rock_count"])
def test_a_record_that_overruns_its_pools_is_refused(expedition, field):
    world = copy_of(expedition.batch.worlds)
    world["expedition"][field] = 10**6
    with pytest.raises(NavalRogueError, match=field):
        RENDERER.draw(world, expedition.batch.cells[0], chase(world))


both = pytest.mark.parametrize("observation", ["map", "view"])


def observed(scene):
    return scene.simulation.present(scene.observations)[0].astype(int)


@both
def test_an_agent_sees_a_mine_only_once_it_is_sighted(observation):
    scene = sea(observation, sites={"mine_sight_m": 80})
    empty = observed(scene)
    put_site(scene, SiteKind.MINE, CENTRE + 100)
    assert (observed(scene) == empty).all()
    scene.world.expedition.sites_known = 1
    rows, columns = changed(empty, observed(scene)).nonzero()
    assert rows.mean() == pytest.approx(14.2 if observation == "map" else 26.4, abs=1)
    assert columns.mean() == pytest.approx(31.5, abs=0.3)


@both
def test_an_agent_is_pointed_to_a_beacon_and_sees_the_barrier_and_the_storm(observation):
    scene = sea(observation, storm={"on": True, "start_s": 0, "end_s": 80_000})
    put_beacon(scene, Biome.DESERT, CENTRE - 500j)
    scene.world.expedition.barred = True
    image = observed(scene.run(4))
    rows, columns = (image == (0xFF, 0xD8, 0x4A)).all(axis=2).nonzero()
    assert columns.mean() == pytest.approx(59 if observation == "map" else 47, abs=1) and np.ptp(rows) < 3
    ahead = np.s_[2:6, 25:28] if observation == "map" else np.s_[20:22, 25:28]
    scene.world.expedition.lagoon_m = CENTRE + 300
    assert (observed(scene)[ahead][..., 0] > image[ahead][..., 0] + 40).all()
    scene.world.expedition.lagoon_m, scene.world.expedition.eye_radius_m = AWAY, 100
    assert (observed(scene)[ahead][..., 2] < image[ahead][..., 2] - 40).all()


@both
def test_an_agent_reads_its_shot_from_the_lamps(observation):
    scene = sea(observation, shots={"chain": {"stock": 8}})
    before = observed(scene)
    after = observed(scene.order(0, shot=2).run(4))
    assert before[4, 0].tolist() == [127, 96, 32]
    assert (before[18:22:2, 0, 0].tolist(), after[18:22:2, 0, 0].tolist()) == ([255, 0], [0, 255])
