"""Each generator against its definition, and the choice between them."""

import itertools

import numpy as np
import pytest
from scipy import ndimage, spatial

from navalrogue import NavalRogueError
from navalrogue.config import load_settings
from navalrogue.kernels.random import Stream
from navalrogue.kernels.records import named, zeros
from navalrogue.settings import Section, Settings
from navalrogue.settings.terrain import GENERATORS, Cellular, Clusters
from navalrogue.world.sources import cellular, clusters, lakes, voronoi
from navalrogue.world.sources.sketch import lay_out, sketch_floats
from playing import make, make_vec
from references import open_lanes

BARE = {"ports": {"count": 0}, "enemies": {"extra": 1}}


def sketch_of(tiles):
    return lay_out(np.zeros(2 * tiles * tiles, np.uint8), np.zeros(sketch_floats(tiles), np.float32), tiles)


def stream_of(key):
    stream = named(zeros(Stream, 1))[0]
    stream.key = key
    return stream


def heights(terrain, count=1, **config):
    """Layers above the sea, 1 or more on land, of the first levels."""
    envs = make_vec("Voyage", count, config={"terrain": terrain, **config})
    envs.reset(options={"level": range(200_000, 200_000 + count)})
    return envs.simulation.batch.cells["cubes"].astype(int) + 1 - envs.settings.world.water_height_cubes


def coast(land):
    return land & ~ndimage.binary_erosion(land, border_value=1)


@pytest.mark.parametrize("threshold", [1, 4, 5])
def test_a_tile_follows_the_majority_of_its_eight_neighbours_and_a_tie_leaves_it(threshold):
    land = np.pad(np.random.default_rng(threshold).random((14, 14)) > 0.1 * threshold, 1).astype(np.uint8)
    water_round = ndimage.convolve(1 - land, [[1, 1, 1], [1, 0, 1], [1, 1, 1]])
    expected = np.pad(np.where(water_round == threshold, land, water_round < threshold)[1:-1, 1:-1], 1)
    cellular.smooth(land, np.zeros_like(land), threshold)
    assert (land == expected).all() and 0 < land.sum() < 14 * 14


def test_the_automaton_starts_from_45_percent_water_and_makes_6_to_10_passes(monkeypatch):
    passes, shares = [], []
    monkeypatch.setattr(cellular, "open_lakes", lambda sketch: None)
    monkeypatch.setattr(cellular, "smooth", lambda land, spare, threshold: passes[-1].append(threshold))
    for key in range(40):
        passes.append([])
        cellular.sketch_cellular(sketch := sketch_of(16), stream_of(key), Cellular(erosion_passes=0))
        shares.append(1 - sketch.land[1:-1, 1:-1].mean())
    assert np.mean(shares) == pytest.approx(0.45, abs=0.02)
    assert {tuple(made) for made in passes} == {(4,) * count for count in range(6, 11)}


def test_a_lake_is_joined_to_the_sea_where_the_land_is_thinnest():
    sketch = sketch_of(9)
    sketch.land[1:-1, 1:-1] = 1
    sketch.land[4, 4:6] = 0
    lakes.open_lakes(sketch)
    assert np.argwhere(sketch.land[1:-1, 1:-1] == 0).tolist() == [[3, 3], [3, 4], [3, 5], [3, 6]]


def test_every_lake_is_joined():
    for seed in range(5):
        sketch = sketch_of(24)
        sketch.land[1:-1, 1:-1] = np.random.default_rng(seed).random((22, 22)) > 0.3
        assert ndimage.label(sketch.land == 0)[1] > 10
        lakes.open_lakes(sketch)
        assert ndimage.label(sketch.land == 0)[1] == 1


def test_tiles_go_to_the_nearest_site_and_relaxing_moves_each_site_to_its_centroid():
    squares = np.array(list(itertools.product(range(4), repeat=2)))
    places = squares + np.random.default_rng(0).uniform(0.1, 0.9, squares.shape)
    sites, (owners, nearest) = np.zeros((16, 9), np.float32), np.zeros((2, 20, 20), np.float32)
    sites[:, [voronoi._NORTH, voronoi._EAST]] = places
    voronoi.relax(owners, nearest, sites, 5)
    centres = (np.indices((20, 20)).reshape(2, -1).T + 0.5) / 5
    expected = spatial.KDTree(places).query(centres)[1]
    assert (owners.ravel() == expected).all()
    centroids = [centres[expected == site].mean(axis=0) for site in range(16)]
    assert sites[:, [voronoi._NORTH, voronoi._EAST]] == pytest.approx(np.array(centroids), abs=1e-5)


def test_voronoi_cells_that_touch_the_border_are_sea():
    solid = {name: {"weight": 0} for name in ("sea", "skerries", "lowland")} | {"highland": {"level": 2}}
    land = heights("voronoi", 8, regions=solid, voronoi={"strait_share": 0, "region_cells": 32}, **BARE) > 0
    assert land[:, 64:-64, 64:-64].all() and 0.4 < land.mean() < 0.65
    assert land[:, 8:-8, 8:-8].sum() > 0.999 * land.sum()


@pytest.mark.parametrize("coverage", [0.3, 0.7])
def test_clusters_are_dug_until_the_coverage_is_reached_and_all_their_water_is_joined(coverage):
    untouched, sketch = sketch_of(60), sketch_of(60)
    mainland = clusters._lay_mainland(untouched, 1, 3.0)
    clusters.sketch_clusters(sketch, stream_of(1), Clusters(coverage=coverage, min_width_cells=9), 180)
    assert 1 - sketch.land.sum() / mainland == pytest.approx(coverage + 0.03, abs=0.06)
    assert ndimage.label(sketch.land == 0)[1] == 1


@pytest.mark.parametrize("terrain", GENERATORS[1:])
def test_a_chart_has_one_sea_with_beaches_hills_and_no_land_at_its_edge(terrain):
    layers = heights(terrain, 40)
    land = layers > 0
    assert 0.2 < land.mean() < 0.5 and land[:, 1:-1, 1:-1].sum() == land.sum()
    all_sea = ~land[:, :255, :255].reshape(-1, 85, 3, 85, 3).any(axis=(2, 4))
    assert sum(open_lanes(chart, 3).sum() for chart in land) > 0.98 * all_sea.sum()
    assert np.mean(layers[np.array([coast(chart) for chart in land])] <= 2) > 0.95
    assert np.median(layers.max(axis=(1, 2))) >= 10 and abs(np.diff(layers)).max() <= 6


def test_the_generators_differ_in_sea_room_and_in_length_of_coast():
    def measure(terrain):
        land = heights(terrain, 6) > 0
        inner = [ndimage.distance_transform_edt(~chart)[~chart].mean() for chart in land]
        return np.mean(inner), np.mean([coast(chart).sum() for chart in land])

    rooms, coasts = zip(*map(measure, ("clusters", "cellular", "voronoi")), strict=True)
    assert 1.3 * rooms[0] < rooms[1] < rooms[2] / 1.3 and coasts[0] > 1.3 * max(coasts[1:])


def test_a_level_of_a_list_is_that_level_of_one_of_its_generators_and_each_has_its_share():
    small = {"world": {"size_cells": 96}}
    mixed = heights(["Clusters", "perlin", "voronoi", "cellular"], 200, **small)
    matches = np.array([(mixed == heights(name, 200, **small)).all(axis=(1, 2)) for name in GENERATORS])
    assert (matches.sum(axis=0) == 1).all() and (matches.sum(axis=1) > 30).all()


def test_each_world_can_have_its_own_terrain_whatever_was_drawn_before():
    choices = [*GENERATORS, "tutorial"]
    envs = make_vec("Navigate", len(choices))
    for world, terrain in enumerate(choices):
        envs.configure(config={"terrain": terrain}, worlds=world)
    envs.reset(options={"level": 7})
    for cells, terrain in zip(envs.simulation.batch.cells, choices, strict=True):
        (alone := make("Navigate", config={"terrain": terrain})).reset(options={"level": 7})
        size = alone.settings.world.size_cells
        assert (cells[:size, :size] == alone.simulation.batch.cells[0]).all()


def test_only_other_terrain_than_perlin_takes_the_larger_compile():
    assert not make("Voyage", config={"terrain": "Perlin"}).simulation.batch.capacity.extended
    assert make("Voyage", config={"terrain": "voronoi"}).simulation.batch.capacity.extended


def figures(section, path):
    for name, value in section:
        if isinstance(value, Section):
            yield from figures(value, (*path, name))
        else:
            yield (*path, name), type(section).model_fields[name].metadata


SECTIONS = ("cellular", "voronoi", "regions", "clusters", "relief")
FIGURES = dict(leaf for name in SECTIONS for leaf in figures(getattr(Settings(), name), (name,)))
PARTNERS = {"min_passes": "max_passes", "min_width_cells": "max_width_cells"}


@pytest.mark.parametrize("path", FIGURES, ids=".".join)
def test_each_figure_changes_the_chart_and_its_limits_are_safe(path):
    terrain = {"relief": path[1], "regions": "voronoi"}.get(path[0], path[0])
    terrain = {"rows": ["......", ".#^#..", ".###..", "......"]} if terrain == "chart" else terrain
    env, charts = make("Skirmish", config={"terrain": terrain, "world": {"size_cells": 176}}), set()
    for limit in (FIGURES[path][0].ge, FIGURES[path][1].le):
        partners = [other for pair in PARTNERS.items() if path[-1] in pair for other in pair]
        changes = dict.fromkeys([path[-1], *partners], limit)
        for key in path[-2::-1]:
            changes = {key: changes}
        try:
            env.simulation.configure(config=changes)
            env.reset(options={"level": 1})
        except NavalRogueError as error:
            assert "had room for" in str(error)
        charts.add(env.simulation.batch.cells.tobytes())
    assert len(charts) == 2


@pytest.mark.parametrize(
    ("config", "match"),
    [
        ({"terrain": "celular"}, "config.terrain: unknown terrain 'celular'; did you mean 'cellular'"),
        ({"terrain": ["perlin", "tutorial"]}, "config.terrain: .* A chart cannot be part of a list"),
        ({"terrain": []}, "must be a generator, a list of generators or a chart file"),
        ({"terrain": 3}, "must be a generator"),
        ({"cellular": {"min_passes": 11}}, "min_passes is above"),
        ({"clusters": {"max_width_cells": 6}}, "min_width_cells is above"),
        ({"regions": {name: {"weight": 0} for name, _ in Settings().regions}}, "weights .* all zero"),
        ({"relief": {"voronoi": {"slope": 1}}}, "config.relief.voronoi: .* did you mean 'slope_cubes'"),
    ],
)
def test_a_bad_choice_is_named(config, match):
    with pytest.raises(NavalRogueError, match=match):
        load_settings(config)
