"""Level generation, against the formulas and against plain references."""

import itertools
import math

import numpy as np
import pytest
from scipy import ndimage
from scipy.sparse import csgraph, lil_array

from navalrogue import NavalRogueError
from navalrogue.kernels.records import named
from navalrogue.senses.features import PROBES
from navalrogue.settings import Terrain
from navalrogue.state import Chart
from navalrogue.world import terrain
from navalrogue.world.chart import land_height_m, view_m
from navalrogue.world.cover import find_cover_m, is_covered
from navalrogue.world.lanes import BARRED, OPEN, can_pass
from navalrogue.world.routes import AT_GOAL, DIAGONAL, STRAIGHT, UNREACHED
from navalrogue_envs import decode
from playing import make, make_vec
from references import open_lanes, shore_squared
from scenes import CENTRE, Scene


def test_fade_by_hand():
    assert [terrain.fade(t) for t in (0, 0.25, 0.5, 1)] == [0, 0.103515625, 0.5, 1]


def test_falloff_by_hand():
    a, b = Terrain().falloff_a, Terrain().falloff_b
    expected = [0, 1 / 217, 1 / 9, 1 / 2, 1]
    assert [terrain.falloff(v, a, b) for v in (0, 0.5, 0.75, 6 / 7, 1)] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("noise", "fall", "cubes"),
    [(0, 0, 21), (0.5, 0.25, 21), (0.13, 0, 24), (0.12, 0, 23), (-0.5, 0.9, 1), (1.4, 0, 41)],
)
def test_column_height_by_hand(noise, fall, cubes):
    assert terrain.cubes(*np.float32([noise, fall, 40])) == cubes


def perlin(seed, x, y):
    def smooth(t):
        return 6 * t**5 - 15 * t**4 + 10 * t**3

    total = 0.0
    for corner_x, corner_y in itertools.product((int(x), int(x) + 1), (int(y), int(y) + 1)):
        gradient, dx, dy = terrain.gradient(seed, corner_x, corner_y), x - corner_x, y - corner_y
        total += smooth(1 - abs(dx)) * smooth(1 - abs(dy)) * (gradient.real * dx + gradient.imag * dy)
    return total


def test_terrain_is_textbook_perlin_noise_less_the_falloff_with_no_seam_between_chunks(monkeypatch):
    size, seed, origins, find_origin = 67, 12345, {}, terrain.lattice_origin
    monkeypatch.setattr(terrain, "lattice_origin", lambda seed: origins.setdefault(seed, find_origin(seed)))
    settings = Terrain(
        size_cells=size, octaves=3, frequency=0.11, lacunarity=3, persistence=0.5, max_height_cubes=200
    )
    heights = np.zeros((size, size), np.uint8)
    terrain.raise_terrain(
        heights, np.zeros((terrain.CHUNK_ROWS + terrain.TABLE_ROWS, size), np.float32), seed, settings
    )
    for row, column in itertools.product((0, 9, 30, 31, 55, 60, 63, 64), range(size)):
        noise = 0.0
        for octave_seed, frequency, amplitude in zip(
            origins, (0.11, 0.33, 0.99), (4 / 7, 2 / 7, 1 / 7), strict=True
        ):
            point = origins[octave_seed] + frequency * complex(column, row)
            noise += amplitude * perlin(octave_seed, point.real, point.imag)
        v = max(abs(2 * column / size - 1), abs(2 * row / size - 1))
        height = min(max((noise + 1) / 2 - v**3 / (v**3 + (6 - 6 * v) ** 3), 0), 1)
        assert abs(int(heights[row, column]) - (height * 200 + 1)) <= 0.501


@pytest.mark.parametrize(("size", "channel"), [(64, 3), (101, 4), (256, 3), (193, 9)])
def test_shore_distances_and_lanes_equal_the_references(size, channel):
    envs = make_vec(
        "Duel", 8, config={"world": {"size_cells": size, "channel_cells": channel, "water_height_cubes": 37}}
    )
    envs.reset(seed=0)
    for index, lanes in enumerate(envs.simulation.batch.lanes):
        land = envs.simulation.batch.cells["cubes"][index] >= 37
        assert (envs.simulation.batch.shore_squared(index) == shore_squared(land)).all()
        assert (lanes == np.pad(open_lanes(land, channel), 1).ravel()).all()


def test_the_probes_sound_the_distance_to_land_or_the_edge_on_a_map_smaller_than_its_arrays():
    envs = make_vec("Skirmish", 40, config={"world": {"size_cells": 90, "cell_m": 10.0}})
    envs.configure(config={"world": {"size_cells": 120}}, worlds=0)
    seen, players = decode(envs.reset(seed=0)[0][1:]), envs.state()["ships"][1:, 0]
    lands = [envs.simulation.batch.shore_squared(index) == 0 for index in range(1, 40)]
    shores = np.sqrt([shore_squared(np.pad(land, 1, constant_values=True))[1:-1, 1:-1] * 1.0 for land in lands])
    for metres, degrees in PROBES:
        places = (players["position_m"] + players["heading"] * metres * np.exp(1j * np.radians(degrees))) / 10
        rows, columns = np.clip([places.imag, places.real], 0, 89).astype(int)
        soundings_m = seen[f"land.probe_m.{metres}_{degrees % 360}"]
        assert soundings_m == pytest.approx(10 * shores[range(39), rows, columns], abs=1e-3)


def test_land_blocks_sight_as_dense_sampling_says_but_for_grazed_corners():
    crowd = {"enemies": {"extra": 31, "spacing_m": 0}, "world": {"water_height_cubes": 35}}
    envs = make_vec("Skirmish", 60, config=crowd)
    envs.reset(seed=0)
    ships, cell_m, shares = envs.state()["ships"], envs.settings.world.cell_m, np.linspace(0, 1, 1000)
    offsets_m = ships["position_m"][:, 1:] - ships["position_m"][:, :1]
    places = (ships["position_m"][:, :1, None] + offsets_m[..., None] * shares) / cell_m
    land = envs.simulation.batch.cells["cubes"] >= envs.settings.world.water_height_cubes
    crossed = land[np.arange(60)[:, None, None], places.imag.astype(int), places.real.astype(int)]
    crossed_m, in_range = crossed.mean(axis=2) * abs(offsets_m), abs(offsets_m) <= envs.settings.sailing.sight_m
    seen = (ships["lookout"]["ships"][:, :1] >> np.arange(1, 32) & 1).astype(bool)
    clear, blocked = in_range & (crossed_m == 0), in_range & (crossed_m > 2 * cell_m)
    assert seen[clear].mean() > 0.99 and not seen[blocked | ~in_range].any() and blocked.sum() > 100


@pytest.mark.parametrize(("name", "steps"), [("Navigate", 0), ("Navigate", 300), ("Expedition", 200)])
def test_route_fields_equal_dijkstras_as_far_as_they_have_spread(name, steps):
    """Over open lanes alone, so none may cut across the barred lagoon."""
    config = {"ports": {"spacing_m": 600}} if name == "Navigate" else {}
    envs = make_vec(name, 12, captain="admiral" if steps else None, config=config)
    envs.reset(seed=0)
    for _ in range(steps):
        envs.step(envs.action_space.low)
    batch, reached = envs.simulation.batch, 0
    for lanes, routes, fields in zip(batch.lanes == OPEN, batch.routes, batch.fields, strict=True):
        graph = lane_graph(lanes)
        for route, (goal, extent) in zip(routes, fields, strict=False):
            distances = csgraph.dijkstra(graph, directed=False, indices=goal) + AT_GOAL
            assert not extent or (route == np.where(distances > extent, UNREACHED, distances)).all()
            reached += (route > 0).sum() if extent else 0
    assert reached > 10_000


def lane_graph(is_open):
    stride, lanes = math.isqrt(len(is_open)), np.flatnonzero(is_open)
    graph = lil_array((len(is_open), len(is_open)))
    for east, north in ((1, 0), (-1, stride), (0, stride), (1, stride)):
        starts = lanes[is_open[lanes + east] & is_open[lanes + north] & is_open[lanes + east + north]]
        graph[starts, starts + east + north] = DIAGONAL if east and north else STRAIGHT
    return graph


def test_the_route_to_a_port_leads_round_the_land():
    scene = Scene(land=[(720, 0, 750, 900)], ports=[840 + 640j])
    scene.player.lookout.ports = 1
    seen = scene.stop(0).run().see()
    taut_m = abs(720 + 900j - CENTRE) + 30 + abs(840 + 640j - (750 + 900j))
    assert taut_m < seen["ports.0.distance_m"] < 1.2 * taut_m and seen["ports.0.port"] > 0.9


def distances(points):
    gaps = abs(points[:, :, None] - points[:, None, :])
    return gaps[:, *np.triu_indices(points.shape[1], 1)]


def check_levels(envs):
    """A safe start, with every ship and port in one body of water. Returns each chart's share of land."""
    settings, worlds, shares = envs.settings, envs.simulation.state(), []
    cell_m, width, rules = settings.world.cell_m, settings.world.channel_cells, worlds["rules"][0]
    ships_m, ports = (
        worlds["ships"]["position_m"][:, : rules["ship_count"]],
        worlds["ports"][:, : settings.ports.count],
    )
    assert (distances(ports["position_m"]) >= settings.ports.spacing_m).all()
    assert (distances(ships_m) > math.hypot(settings.sailing.hull_length_m, settings.sailing.hull_beam_m)).all()
    if envs.simulation.scenario.name != "Duel":
        assert (distances(ships_m[:, : 1 + rules["enemy_count"]]) >= settings.enemies.spacing_m).all()
    if worlds["fleet"][0]:
        assert (abs(ships_m[:, 1 + rules["enemy_count"]] - ships_m[:, 0]) >= settings.boss.distance_m).all()
    winds_mps = abs(worlds["wind_mps"])
    assert (settings.wind.min_mps <= winds_mps).all() and (winds_mps <= settings.wind.max_mps).all()

    def under(points_m, metres):
        return np.stack([points_m.imag // metres, points_m.real // metres], 1).astype(int)

    afloat = under(np.hstack([ships_m, ports["berth_m"]]), cell_m * width)
    coasts, seas = under(ports["position_m"], cell_m), under(ports["position_m"] + cell_m * ports["facing"], cell_m)
    lands = envs.simulation.batch.cells["cubes"] >= settings.world.water_height_cubes
    assert np.isin(ports["facing"], [1, -1, 1j, -1j]).all()
    for land, blocks, coast, sea in zip(lands, afloat, coasts, seas, strict=True):
        assert open_lanes(land, width)[*blocks].all() and land[*coast].all() and not land[*sea].any()
        shares.append(np.count_nonzero(land) / land.size)
    return shares


def test_ten_thousand_voyages_are_playable_and_their_charts_are_archipelagos():
    envs, shares = make_vec("Voyage", 100), []
    for first in range(200_000, 210_000, 100):
        envs.reset(options={"level": range(first, first + 100)})
        shares += check_levels(envs)
    assert 0.15 < np.median(shares) < 0.25
    assert ndimage.label(envs.simulation.batch.shore_squared(0) == 0)[1] >= 10
    assert envs.state()["rules"]["enemy_count"][0] == 2 * envs.settings.ports.count


@pytest.mark.parametrize("name", ["Navigate", "Duel", "Skirmish", "BossFleet"])
def test_the_short_environments_are_playable(name):
    envs = make_vec(name, 500)
    envs.reset(seed=0)
    check_levels(envs)


@pytest.mark.parametrize("size", [64, 65, 127, 1024])
def test_a_voyage_is_playable_on_a_map_of_any_size(size):
    envs = make_vec("Voyage", 2 if size > 256 else 100, config={"world": {"size_cells": size}})
    envs.reset(seed=0)
    check_levels(envs)


def test_enemies_are_drawn_with_weight_one_less_the_squared_distance_and_face_any_way():
    sea = {"world": {"size_cells": 256, "water_height_cubes": 252}, "enemies": {"extra": 31, "spacing_m": 0}}
    envs = make_vec("Skirmish", 200, config=sea)
    envs.reset(seed=0)
    enemies, half_m = envs.state()["ships"][:, 1:], 128 * envs.settings.world.cell_m
    squares = abs(enemies["position_m"] / half_m - (1 + 1j)) ** 2 / 2
    # Over a square, s = (d/R)^2 has mean 1/3 and mean square 7/45, so its weighted mean is (1/3 - 7/45) / (2/3).
    assert squares.mean() == pytest.approx(4 / 15, abs=0.015)
    assert abs(enemies["heading"].mean()) < 0.04 and abs((enemies["heading"] ** 2).mean()) < 0.04


def test_duellists_are_equal_mirror_images_across_the_wind():
    envs = make_vec("Duel", 50)
    envs.reset(seed=0)
    ships, winds = envs.state()["ships"][:, :2], envs.state()["wind_mps"]
    downwind = (winds / abs(winds))[:, None]
    line_m, headings = np.diff(ships["position_m"] / downwind), ships["heading"] / downwind
    assert line_m.real == pytest.approx(0, abs=1e-9) and abs(line_m) == pytest.approx(
        envs.settings.enemies.duel_distance_m
    )
    assert headings[:, 0] == pytest.approx(headings[:, 1].conjugate())
    for field in ("durability", "speed_mps", "anchored", "turn_radps", "role"):
        assert (ships[field][:, 0] == ships[field][:, 1]).all()


@pytest.mark.parametrize(
    ("config", "setting"),
    [
        ({"world": {"water_height_cubes": 252}}, "world.water_height_cubes"),
        ({"world": {"water_height_cubes": 2, "falloff_b": 50}}, "world.water_height_cubes"),
        ({"ports": {"spacing_m": 9000}}, "ports.spacing_m"),
        ({"enemies": {"spacing_m": 9000}}, "enemies.spacing_m"),
        ({"boss": {"distance_m": 9000}}, "boss.distance_m"),
    ],
)
def test_settings_with_no_playable_level_are_named(config, setting):
    with pytest.raises(NavalRogueError, match=setting):
        make("Voyage", config=config).reset(seed=0)


def test_no_route_steps_into_the_barred_lagoon_even_by_a_corner():
    lanes = np.array([[OPEN, BARRED], [BARRED, BARRED]]).ravel()
    assert not can_pass(Chart(None, None, lanes, None, None, None, None), 0, 1, 2)


def test_land_that_counts_as_cover_always_stops_the_ray():
    envs, chance, covered = make_vec("Voyage", 1), np.random.default_rng(0), 0
    envs.reset(seed=0)
    world, chart = named(envs.simulation.batch.worlds)[0], envs.simulation.batch.chart(0)
    rows, columns = np.nonzero(envs.simulation.batch.shore_squared(0))
    sea_m = 10 * (columns + 1j * rows + chance.random(len(rows)) + 1j * chance.random(len(rows)))
    for start_m in chance.choice(sea_m, 150):
        ends_m = chance.choice(sea_m[abs(sea_m - start_m) < 400], 60)
        seen_m = view_m(world, chart, start_m, ends_m[0])
        cover_m = find_cover_m(world, chart, start_m, ends_m[0], seen_m) if seen_m < math.inf else 0j
        for end_m in (end_m for end_m in ends_m if is_covered(world, cover_m, start_m, end_m)):
            covered += 1
            assert view_m(world, chart, start_m, end_m) < math.inf > view_m(world, chart, end_m, start_m)
    assert covered > 50


def test_a_cliff_too_high_for_a_sounding_keeps_its_height():
    scene = Scene()
    cubes = scene.batch.cells["cubes"][0].copy()
    cubes[5, :3] = 100, 233, 255  # the sea lies below 100
    scene.batch.lay_chart(0, cubes)
    chart = scene.batch.chart(0)._replace(cells=named(scene.batch.cells[0]))
    heights_m = [land_height_m(scene.world, chart, east_m + 55j) for east_m in (5, 15, 25, 35)]
    assert heights_m == [layers * scene.settings.world.layer_m for layers in (1, 134, 156, 0)]
