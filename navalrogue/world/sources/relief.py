"""Turns a sketch into columns of cubes: beaches, slopes and hills inland of a rough coast, and a shelf off it.

Everything follows from one smooth field, the cells inland of the coast, which is negative at sea.
"""

from typing import Any

import numpy as np

from navalrogue.kernels.jit import kernel
from navalrogue.kernels.random import mix
from navalrogue.kernels.vectors import clamp, lesser
from navalrogue.settings.terrain import Relief
from navalrogue.state import Chart
from navalrogue.world.chart import sounding
from navalrogue.world.shore import write_cells
from navalrogue.world.sources.sketch import LAND, Sketch, blur, fill, write_noise
from navalrogue.world.terrain import CHUNK_ROWS, SPARE_ROW, Floats, add_octave
from navalrogue.world.tiles import SHORE_CELLS, Bytes

_FIRM_TILES = 0.2  # smoothing leaves the coast this far from a tile's centre
_OFFING_CUBES = 7.0  # the least depth of the sea at the map's edge
_DEEPEST_CUBES = 24.0
_HILL_WAVELENGTHS = 3.0
_DETAIL_ROWS = CHUNK_ROWS - 2  # one band of fine noise is mirrored up the map, which the eye cannot see
_RIPPLE, _RIPPLE_AMPLITUDE = 2.3, 0.45  # the frequency and amplitude of the second octave of the detail


@kernel
def _greater(a: Any, b: Any) -> Any:
    return a if a > b else b


@kernel
def _add_distances(inland: Floats, chart: Chart, targets: Bytes, space: Bytes, sign: float) -> None:
    """To the edge of the nearest target, in tiles. The chart's cells are borrowed for the transform."""
    write_cells(chart, targets, space, LAND)
    for row in range(len(inland)):
        for column in range(len(inland)):
            distance = SHORE_CELLS[sounding(chart, row, column)] - np.float32(0.5)
            inland[row, column] += np.float32(sign) * _greater(distance, np.float32(0))


@kernel
def _measure_inland(inland: Floats, sketch: Sketch, chart: Chart, space: Bytes) -> None:
    """In tiles. An islet or a channel that smoothing would lose keeps the width of its tile."""
    land = sketch.land
    for row in range(len(land)):
        for column in range(len(land)):
            sketch.spare[row, column] = LAND - land[row, column]
    fill(inland, 0.0)
    _add_distances(inland, chart, sketch.spare, space, 1.0)
    _add_distances(inland, chart, land, space, -1.0)
    blur(inland, sketch.layers[1])
    firm = np.float32(_FIRM_TILES)
    for row in range(len(land)):
        for column in range(len(land)):
            side = np.float32(1) if land[row, column] else np.float32(-1)
            smooth = side * inland[row, column]
            inland[row, column] = side * (_greater(smooth, firm) if smooth > np.float32(0) else np.float32(0.5))


@kernel
def _shape_hills(inland: Floats, sketch: Sketch, seed: int, relief: Relief, tile_cells: float) -> None:
    """Turn tiles into cells, and stretch those beyond the first tile inland or offshore by broad noise."""
    noise, steepness, one = sketch.layers[1], sketch.steepness, np.float32(1)
    write_noise(noise, sketch, seed, _HILL_WAVELENGTHS * relief.detail_cells / tile_cells)
    scale = np.float32(tile_cells)
    hilliness = np.float32(1.5 * relief.hilliness)
    coast = np.float32(0.5 * tile_cells)
    for row in range(len(inland)):
        for column in range(len(inland)):
            cells = inland[row, column] * scale
            near = lesser(_greater(cells, -coast), coast)
            stretch = _greater(one + hilliness * noise[row, column], np.float32(0.3))
            inland[row, column] = near + (cells - near) * stretch * (steepness[row, column] if cells > 0 else one)


@kernel
def _deepen_offing(inland: Floats, offing_cells: float) -> None:
    last = len(inland) - 1
    for place in range(last + 1):
        for row, column in ((0, place), (last, place), (place, 0), (place, last)):
            if inland[row, column] < 0:
                inland[row, column] = min(inland[row, column], -offing_cells)


@kernel
def _widen(target: Floats, source: Floats, places: Floats) -> None:
    """Interpolate a row of tiles at each of `places`, which stop short of the last tile."""
    for column in range(len(target)):
        tile = np.int32(places[column])
        target[column] = source[tile] + (places[column] - np.float32(tile)) * (source[tile + 1] - source[tile])


@kernel
def _raise_row(
    columns: Bytes,
    south: Floats,
    north: Floats,
    share: float,
    detail: Floats,
    relief: Relief,
    rough: float,
    water: int,
) -> None:
    weight, roughness, sea_level = np.float32(share), np.float32(rough), np.float32(water)
    beach = np.float32(relief.beach_cells)
    slope = np.float32(relief.slope_cubes)
    peak = np.float32(relief.peak_cubes)
    shelf, knolls = np.float32(relief.shelf_cubes), np.float32(0.4 * relief.hilliness)
    zero, one = np.float32(0), np.float32(1)
    for column in range(len(columns)):
        noise = detail[column]
        cells = south[column] + weight * (north[column] - south[column]) + roughness * noise
        climb = _greater(cells - beach, zero) * slope if cells > zero else -cells * shelf
        limit = peak if cells > zero else np.float32(_DEEPEST_CUBES)
        cubes = climb * limit / (climb + limit) * (one + knolls * noise)
        cubes = lesser(sea_level + cubes, np.float32(255)) if cells > zero else sea_level - np.float32(0.01) - cubes
        columns[column] = np.int32(_greater(cubes, one))


@kernel
def sculpt(
    heights: Bytes,
    sketch: Sketch,
    chart: Chart,
    space: Bytes,
    floats: Floats,
    seed: int,
    relief: Relief,
    water: int,
) -> None:
    """The sea is below `water`. `space` is as for `write_cells`, and `floats` as for `raise_terrain`."""
    size, tiles = len(heights), len(sketch.land)
    inland = sketch.layers[0]
    _measure_inland(inland, sketch, chart, space)
    _shape_hills(inland, sketch, mix(seed), relief, size / tiles)
    _deepen_offing(inland, _OFFING_CUBES / relief.shelf_cubes * (1 - tiles / size))
    tables, places = floats[CHUNK_ROWS:], floats[CHUNK_ROWS + SPARE_ROW]
    for column in range(size):
        places[column] = clamp((column + 0.5) * tiles / size - 0.5, 0.0, tiles - 1.001)
    rough = relief.roughness_cells * min(size / tiles - 1, 2.0) / 2  # a sketch as fine as the map is kept exactly
    detail = floats[:_DETAIL_ROWS]
    widened = floats[_DETAIL_ROWS:CHUNK_ROWS]  # even and odd rows of tiles take turns
    fill(detail, 0.0)
    add_octave(detail, tables, 0, mix(seed + 1), 1 / relief.detail_cells, 1.0)
    add_octave(detail, tables, 0, mix(seed + 2), _RIPPLE / relief.detail_cells, _RIPPLE_AMPLITUDE)
    last_widened = -1
    for row in range(size):
        tile = int(places[row])
        while last_widened <= tile:
            last_widened += 1
            _widen(widened[last_widened & 1], inland[last_widened], places)
        noise = detail[abs(row % (2 * _DETAIL_ROWS - 2) - (_DETAIL_ROWS - 1))]
        south, north = widened[tile & 1], widened[1 - (tile & 1)]
        _raise_row(heights[row], south, north, places[row] - tile, noise, relief, rough, water)
