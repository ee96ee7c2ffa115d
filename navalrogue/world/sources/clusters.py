"""Clusters of open water, dug out of solid land until enough of it is water: a maze of channels.

A cluster is a winding string of pools. It starts at a random place inland and runs until it meets water, so all
the water is joined. Its other end is a blind alley unless it too meets water in time.
"""

import math

from navalrogue.kernels.jit import kernel
from navalrogue.kernels.random import Stream, draw_between, draw_direction, draw_word
from navalrogue.kernels.vectors import clamp, direction, dot, scaled, turned
from navalrogue.settings.terrain import Clusters
from navalrogue.world.sources.sketch import SEA, Sketch, dig, write_noise
from navalrogue.world.tiles import Bytes

_TILE_CELLS = 3
_STEP_TILES = 1.6  # from one pool to the next
_COAST_TILES, _COAST_DEPTH_TILES = 11.0, 5.0  # the wavelength of the outer coast, and about the depth of its bays
_TRIES = 40  # for a start with land all round it
_BASIN_POOLS = 5
_BEND_KEPT = 0.6  # from one pool to the next, which makes meanders
_LEAST_HEADWAY = 0.15  # along a cluster's first bearing, so that it cannot coil


@kernel
def cluster_tiles(size_cells: int) -> int:
    return size_cells // _TILE_CELLS


@kernel
def _lay_mainland(sketch: Sketch, seed: int, moat_tiles: float) -> int:
    """One island with rounded corners, in a moat at least so wide. Returns the tiles of land."""
    land, noise, tiles, count = sketch.land, sketch.layers[0], len(sketch.land), 0
    write_noise(noise, sketch, seed, _COAST_TILES)
    for row in range(tiles):
        north = min(row + 0.5, tiles - row - 0.5) - moat_tiles
        for column in range(tiles):
            east = min(column + 0.5, tiles - column - 0.5) - moat_tiles
            inland = east * north > (east + north) * _COAST_DEPTH_TILES * (0.35 + noise[row, column])
            land[row, column] = (east > 0) & (north > 0) & inland
            count += int(land[row, column])
    return count


@kernel
def _is_land(land: Bytes, place: complex) -> bool:
    last = len(land) - 1.0
    return bool(land[int(clamp(place.imag, 0.0, last)), int(clamp(place.real, 0.0, last))] != SEA)


@kernel
def _draw_start(land: Bytes, stream: Stream, clearance: float) -> complex:
    """A place that is far from water, or less and less far as tries fail."""
    place = 0j
    for tried in range(_TRIES):
        place = complex(draw_between(stream, 0.0, len(land)), draw_between(stream, 0.0, len(land)))
        spoke, is_inland = complex(clearance * (1 - tried / _TRIES), 0.0), _is_land(land, place)
        for _ in range(8 if is_inland else 0):
            is_inland &= _is_land(land, place + spoke) & _is_land(land, place + scaled(spoke, 0.5))
            spoke = turned(spoke, complex(math.sqrt(0.5), math.sqrt(0.5)))
        if is_inland:
            break
    return place


@kernel
def _trace(
    sketch: Sketch, stream: Stream, first: int, end: int, place: complex, bearing: complex, winding_rad: float
) -> int:
    """Note pools from number `first`, until one lies in water or they reach `end`. Returns the next number."""
    pools, heading, bend = sketch.layers[:2].reshape((2, sketch.land.size)), bearing, 0.0
    for pool in range(first, end):
        pools[0, pool], pools[1, pool] = place.real, place.imag
        if not _is_land(sketch.land, place):
            return pool + 1
        bend = _BEND_KEPT * bend + draw_between(stream, -winding_rad, winding_rad)
        veered = direction(turned(heading, complex(1.0, bend)))
        if dot(veered, bearing) > _LEAST_HEADWAY:
            heading = veered
        else:
            bend = -bend
        place += scaled(heading, _STEP_TILES)
    return end


@kernel
def _dig_cluster(sketch: Sketch, stream: Stream, clusters: Clusters, start: complex, tiles_per_cell: float) -> int:
    bearing, room = draw_direction(stream), sketch.land.size
    count = _trace(sketch, stream, 0, room, start, bearing, clusters.winding_rad)
    further = int(draw_between(stream, 0.0, clusters.length_cells) * tiles_per_cell / _STEP_TILES)
    count = _trace(sketch, stream, count, min(count + further, room), start, -bearing, clusters.winding_rad)
    pools, dug = sketch.layers[:2].reshape((2, room)), 0
    least, most = clusters.min_width_cells * tiles_per_cell / 2, clusters.max_width_cells * tiles_per_cell / 2
    for pool in range(count):
        dug += dig(sketch.land, complex(pools[0, pool], pools[1, pool]), draw_between(stream, least, most))
    return dug


@kernel
def _dig_basin(land: Bytes, stream: Stream, centre: complex, radius: float) -> int:
    dug = dig(land, centre, 0.8 * radius)
    for _ in range(_BASIN_POOLS):
        dug += dig(land, centre + scaled(draw_direction(stream), 0.6 * radius), 0.5 * radius)
    return dug


@kernel
def sketch_clusters(sketch: Sketch, stream: Stream, clusters: Clusters, size_cells: int) -> None:
    land, tiles_per_cell = sketch.land, len(sketch.land) / size_cells
    left = _lay_mainland(sketch, draw_word(stream), clusters.min_width_cells * tiles_per_cell)
    enough = (1 - clusters.coverage) * left
    basin_radius = min(clusters.basin_cells * tiles_per_cell, len(land) / 3) / 2
    for cluster in range(land.size):
        start = _draw_start(land, stream, 2 * clusters.max_width_cells * tiles_per_cell)
        left -= _dig_cluster(sketch, stream, clusters, start, tiles_per_cell)
        if cluster == 0 or draw_between(stream, 0.0, 1.0) < clusters.basin_share:
            left -= _dig_basin(land, stream, start, basin_radius)
        if left <= enough:
            break
