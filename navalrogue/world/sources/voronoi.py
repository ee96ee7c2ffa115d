"""Voronoi cells, each with noise settings of its own, and straits along some of their seams.

Sites are kept in units of the mean distance between them. Each claims only the tiles near it, so the cost is
linear in the area.
"""

import numpy as np

from navalrogue.kernels.jit import kernel
from navalrogue.kernels.random import WORD, Stream, draw_between, draw_word, mix
from navalrogue.settings.terrain import Region, Regions, Voronoi
from navalrogue.world.sources.sketch import Sketch, blur, dig, fill, flood_border, span, write_noise
from navalrogue.world.terrain import Floats

_MIN_ACROSS = 5
_TILES = 10  # from one site to the next
_SAMPLES = 4  # the same while relaxing, which needs only the centroids
_REACH = 1.25  # of a site's claim along each axis; it starts this near to all of its square
_FINE_WAVELENGTH = 0.4

# The columns of the table of sites. The four settings are also the layers into which they are painted.
_LEVEL, _BROAD, _FINE, _STEEPNESS, _EAST, _NORTH, _SUM_EAST, _SUM_NORTH, _COUNT, _COLUMNS = range(10)
_OWNERS, _SITES, _SPARE = 4, 5, 6  # further layers


@kernel
def voronoi_tiles(size_cells: int, voronoi: Voronoi) -> int:
    return _TILES * max(int(size_cells / voronoi.region_cells + 0.5), _MIN_ACROSS)


@kernel
def claim(owners: Floats, nearest: Floats, sites: Floats, per_site: int) -> None:
    """Give each tile the index of its nearest site."""
    fill(nearest, 1e9)
    fill(owners, 0.0)
    for site in range(len(sites)):
        east, north = sites[site, _EAST] * np.float32(per_site), sites[site, _NORTH] * np.float32(per_site)
        first_row, end_row = span(north, _REACH * per_site, len(owners))
        first, end = span(east, _REACH * per_site, len(owners))
        index, start = np.float32(site), np.float32(first + 0.5) - east
        for row in range(first_row, end_row):
            up, least, owner = np.float32(row + 0.5) - north, nearest[row, first:end], owners[row, first:end]
            for column in range(end - first):
                across = start + np.float32(np.int32(column))
                square, before, holder = across * across + up * up, least[column], owner[column]
                owner[column] = index if square < before else holder
                least[column] = square if square < before else before


@kernel
def relax(owners: Floats, nearest: Floats, sites: Floats, per_site: int) -> None:
    """One round of Lloyd's relaxation: each site moves to the centroid of its cell."""
    claim(owners, nearest, sites, per_site)
    for site in range(len(sites)):
        sites[site, _SUM_EAST] = sites[site, _SUM_NORTH] = sites[site, _COUNT] = 0
    for row in range(len(owners)):
        for column in range(len(owners)):
            site = int(owners[row, column])
            sites[site, _SUM_EAST] += np.float32(column + 0.5)
            sites[site, _SUM_NORTH] += np.float32(row + 0.5)
            sites[site, _COUNT] += np.float32(1)
    for site in range(len(sites)):
        if sites[site, _COUNT]:
            sites[site, _EAST] = sites[site, _SUM_EAST] / (sites[site, _COUNT] * np.float32(per_site))
            sites[site, _NORTH] = sites[site, _SUM_NORTH] / (sites[site, _COUNT] * np.float32(per_site))


@kernel
def _draw_cells(sketch: Sketch, sites: Floats, stream: Stream, relaxations: int) -> None:
    """Place a site at random in each square of a staggered grid, relax them, and fill the layer of owners."""
    across, layers = len(sketch.land) // _TILES, sketch.layers
    for site in range(len(sites)):
        sites[site, _EAST] = site % across + draw_between(stream, -0.25, 0.75) + site // across % 2 / 2
        sites[site, _NORTH] = site // across + draw_between(stream, 0.0, 1.0)
    samples = across * _SAMPLES
    coarse = layers.reshape(layers.size)[: 2 * samples * samples].reshape((2, samples, samples))
    for _ in range(relaxations):
        relax(coarse[0], coarse[1], sites, _SAMPLES)
    claim(layers[_OWNERS], layers[_SPARE], sites, _TILES)


@kernel
def _settle(site: Floats, region: Region) -> None:
    site[_LEVEL], site[_BROAD], site[_FINE] = region.level, region.broad_noise, region.fine_noise
    site[_STEEPNESS] = region.steepness


@kernel
def _draw_regions(sites: Floats, owners: Floats, stream: Stream, regions: Regions) -> None:
    """A cell that touches the edge of the map is sea."""
    wet, dry = regions.sea.weight + regions.skerries.weight, regions.lowland.weight + regions.highland.weight
    for site in range(len(sites)):
        lot = draw_between(stream, 0.0, wet + dry)
        if lot < wet:
            _settle(sites[site], regions.sea if lot < regions.sea.weight else regions.skerries)
        else:
            _settle(sites[site], regions.lowland if lot < wet + regions.lowland.weight else regions.highland)
    last = len(owners) - 1
    for place in range(last + 1):
        for owner in (owners[0, place], owners[last, place], owners[place, 0], owners[place, last]):
            _settle(sites[int(owner)], regions.sea)


@kernel
def _blend_regions(sketch: Sketch, sites: Floats, passes: int) -> None:
    layers = sketch.layers
    for row in range(len(sketch.land)):
        for column in range(len(sketch.land)):
            site = int(layers[_OWNERS, row, column])
            layers[_LEVEL, row, column], layers[_BROAD, row, column] = sites[site, _LEVEL], sites[site, _BROAD]
            layers[_FINE, row, column], sketch.steepness[row, column] = sites[site, _FINE], sites[site, _STEEPNESS]
    for _ in range(passes):
        for setting in range(_STEEPNESS):
            blur(layers[setting], layers[_SPARE])
        blur(sketch.steepness, layers[_SPARE])


@kernel
def _raise_land(sketch: Sketch, stream: Stream) -> None:
    layers = sketch.layers
    broad, fine = layers[_STEEPNESS], layers[_SPARE]
    write_noise(broad, sketch, draw_word(stream), _TILES)
    write_noise(fine, sketch, draw_word(stream), _FINE_WAVELENGTH * _TILES)
    for row in range(len(broad)):
        for column in range(len(broad)):
            noise = (
                layers[_BROAD, row, column] * broad[row, column] + layers[_FINE, row, column] * fine[row, column]
            )
            sketch.land[row, column] = layers[_LEVEL, row, column] + noise > 0


@kernel
def _cut_straits(sketch: Sketch, sites: Floats, seed: int, share: float, radius: float) -> None:
    """Between two cells that are mostly land."""
    owners = sketch.layers[_OWNERS]
    for row in range(len(owners) - 1):
        for column in range(len(owners) - 1):
            own, east = owners[row, column], owners[row, column + 1]
            other = east if east != own else owners[row + 1, column]
            if other == own or sites[int(own), _LEVEL] <= 0 or sites[int(other), _LEVEL] <= 0:
                continue
            if mix(mix(seed + int(min(own, other))) + int(max(own, other))) < share * (WORD + 1):
                dig(sketch.land, complex(column + 1, row + 1), radius)


@kernel
def sketch_voronoi(sketch: Sketch, stream: Stream, voronoi: Voronoi, regions: Regions, size_cells: int) -> None:
    count = sketch.land.size // (_TILES * _TILES)
    sites = sketch.layers[_SITES].reshape(sketch.land.size)[: count * _COLUMNS].reshape((count, _COLUMNS))
    _draw_cells(sketch, sites, stream, voronoi.relaxations)
    _draw_regions(sites, sketch.layers[_OWNERS], stream, regions)
    _blend_regions(sketch, sites, voronoi.blend_passes)
    _raise_land(sketch, stream)
    radius = voronoi.strait_cells / 2 * len(sketch.land) / size_cells
    _cut_straits(sketch, sites, draw_word(stream), voronoi.strait_share, radius)
    flood_border(sketch.land)
