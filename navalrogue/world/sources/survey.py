"""Surveys a hand-made chart: raises its heights, which all its levels share, and checks and locates its marks."""

import cmath
import functools
import hashlib
import itertools
import math
from typing import Any, NamedTuple

import numpy as np

from navalrogue.kernels.jit import entry
from navalrogue.kernels.records import Array, Records, named, zeros
from navalrogue.settings import Settings
from navalrogue.settings.hand_made import (
    BEACON,
    BOSS,
    ENEMY,
    PLAYER,
    PORT,
    SYMBOLS,
    ChartFault,
    HandMade,
    find_marks,
)
from navalrogue.settings.terrain import Relief, Terrain
from navalrogue.source_state import Marks
from navalrogue.state import SCRATCH_ROWS, Cell, Chart, Field, World
from navalrogue.world.chart import blocks_ships, cell_centre_m, open_water_m, safe_berth_m, sea_room_m, width_m
from navalrogue.world.lagoon import BANK_CELLS, basin_m
from navalrogue.world.lanes import lanes_across, mark_lanes
from navalrogue.world.placement import ESCORT_RADII, has_room, lay_port
from navalrogue.world.shore import write_cells
from navalrogue.world.sources.choice import raise_sketch
from navalrogue.world.sources.sketch import blur, lay_out
from navalrogue.world.terrain import Floats
from navalrogue.world.tiles import Bytes, tiles_shape
from navalrogue.world.workshop import Workshop, make_workshops

PORT_REACH_CELLS = 13  # from a port's mark to the coast

_BLEND_CELLS = 4  # over which one kind of ground turns into another
_HEADINGS = [cmath.rect(1, math.tau * point / 32) for point in range(32)]
_CUT_OFF = "is cut off from the open sea: no channel of world.channel_cells leads to the largest body of water"


class Survey(NamedTuple):
    key: int  # a hash of the heights; never zero
    heights: Bytes
    marks: Records  # one `Marks`


class _Mark(NamedTuple):
    symbol: str
    row: int
    column: int
    point_m: complex

    def fault(self, complaint: str) -> ChartFault:
        return ChartFault(self.row, self.column, f"the {SYMBOLS[self.symbol].name} mark {complaint}")


@entry
def _raise(worlds: Array[World], chart: Chart, workshop: Workshop, heights: Bytes, ground: Floats) -> bool:
    """`ground` is each tile's steepness, and negative for water. False if no lane is open."""
    world, tiles = worlds[0], len(ground)
    sketch = lay_out(workshop.sketch_bytes, workshop.sketch_floats, tiles)
    for row in range(tiles):
        for column in range(tiles):
            sketch.land[row, column], sketch.steepness[row, column] = (
                ground[row, column] >= 0,
                abs(ground[row, column]),
            )
    for _ in range(1 + _BLEND_CELLS * tiles // len(heights)):
        blur(sketch.steepness, sketch.layers[0])
    raise_sketch(world, chart, workshop, heights, sketch, world.rules.source.relief.chart)
    write_cells(chart, heights, workshop.bytes, world.rules.terrain.water_height_cubes)
    return mark_lanes(world, chart)


def survey(settings: Settings) -> Survey:
    """Of settings whose terrain is hand-made. Raises `ChartFault` for a mark that cannot be where it is."""
    assert isinstance(settings.terrain, HandMade)
    hull_radius_m = math.hypot(settings.sailing.hull_length_m, settings.sailing.hull_beam_m) / 2
    lagoon_m = settings.keys.lagoon_m * settings.keys.on
    return _survey(tuple(settings.terrain.rows), settings.world, settings.relief.chart, hull_radius_m, lagoon_m)


@functools.lru_cache(32)
def _survey(
    rows: tuple[str, ...], terrain: Terrain, relief: Relief, hull_radius_m: float, lagoon_m: float
) -> Survey:
    worlds, size = zeros(World, 1), terrain.size_cells
    worlds["rules"]["terrain"] = tuple(vars(terrain).values())
    worlds["rules"]["source"]["relief"]["chart"] = tuple(vars(relief).values())
    worlds["rules"]["expedition"]["keys"]["lagoon_m"] = lagoon_m
    worlds["cells_per_m"], worlds["hull_radius_m"] = 1 / terrain.cell_m, hull_radius_m
    lanes, cells = lanes_across(size, terrain.channel_cells) ** 2, zeros(Cell, (size, size))
    grids: tuple[Any, ...] = (
        np.zeros(tiles_shape(size), np.uint8),
        np.zeros(lanes, np.uint8),
        np.zeros((0, 0), np.uint16),
        zeros(Field, 0),
        np.zeros(0, np.int32),
        np.zeros((SCRATCH_ROWS, lanes), np.int64),
    )
    ground, marks = _lay_square(rows, size * terrain.cell_m)
    heights = np.zeros((size, size), np.uint8)
    if not _raise(worlds, Chart(cells, *grids), make_workshops(1, size, {})[0], heights, ground):
        raise ChartFault(0, 0, "the chart has no sea that is wide enough to sail")
    world, chart = named(worlds)[0], Chart(named(cells), *grids)
    _check_afloat(world, chart, [mark for mark in marks if mark.symbol != PORT])
    _check_lagoon(world, marks)
    key = int.from_bytes(hashlib.blake2b(heights.tobytes(), digest_size=7).digest()) + 1
    return Survey(key, heights, _pack(world, chart, marks, size / len(ground)))


def _lay_square(rows: tuple[str, ...], width_m: float) -> tuple[Floats, list[_Mark]]:
    """The ground and the marks of a chart that is centred in a square of sea."""
    side, steepness = max(len(rows), len(rows[0])), np.zeros(128, np.float32)
    north, west = (side - len(rows)) // 2, (side - len(rows[0])) // 2
    for key, symbol in SYMBOLS.items():
        steepness[ord(key)] = -1 if symbol.steepness is None else symbol.steepness
    ground, codes = np.full((side, side), -1, np.float32), np.frombuffer("".join(rows).encode(), np.uint8)
    ground[::-1][north : north + len(rows), west : west + len(rows[0])] = steepness[codes].reshape(len(rows), -1)
    marks = [
        _Mark(symbol, row, column, complex(west + column + 0.5, side - north - row - 0.5) * width_m / side)
        for symbol in (PLAYER, BOSS, ENEMY, BEACON, PORT)
        for row, column in find_marks(rows, symbol)
    ]
    return ground, marks


def _check_afloat(world: World, chart: Chart, marks: list[_Mark]) -> None:
    radius_m, ring_m = world.hull_radius_m, ESCORT_RADII * world.hull_radius_m
    for mark in marks:
        needed_m = {BEACON: 2 * radius_m, BOSS: ring_m + radius_m}.get(mark.symbol, radius_m)
        ring = [mark.point_m + ring_m * share * way for way in _HEADINGS for share in (0.5, 1)] * (
            mark.symbol == BOSS
        )
        least_m = radius_m if ring else needed_m
        if any(sea_room_m(world, chart, point_m) <= least_m for point_m in [mark.point_m, *ring]):
            clear_m = needed_m + math.sqrt(2) * world.rules.terrain.cell_m
            raise mark.fault(f"is too near land or the chart's edge: it needs {clear_m:.0f} m of water all round")
        if not all(has_room(world, chart, point_m) for point_m in [mark.point_m, *ring]):
            raise mark.fault(_CUT_OFF)
    for first, second in itertools.combinations([mark for mark in marks if mark.symbol != BEACON], 2):
        apart_m = 3 * radius_m + ring_m * (BOSS in (first.symbol, second.symbol))
        if abs(first.point_m - second.point_m) < apart_m:
            other = SYMBOLS[first.symbol].name
            raise second.fault(f"is too near the {other} mark: their ships need {apart_m:.0f} m between them")


def _check_lagoon(world: World, marks: list[_Mark]) -> None:
    """The lagoon is dug round the boss, and would swallow whatever else is there."""
    boss = next((mark for mark in marks if mark.symbol == BOSS), None)
    if boss is None or not world.rules.expedition.keys.lagoon_m:
        return
    for mark in marks:
        needed_m = basin_m(world) + (mark.symbol == PORT) * BANK_CELLS * world.rules.terrain.cell_m
        if mark is not boss and abs(mark.point_m - boss.point_m) < needed_m:
            raise mark.fault(f"is in the boss's lagoon: it must be {needed_m:.0f} m from the boss mark")


def _find_port(world: World, chart: Chart, mark: _Mark, tile_cells: float) -> tuple[complex, complex]:
    """The position and facing of the nearest coast cell that has a berth, on the nearest stretch of coast."""
    cell_m = world.rules.terrain.cell_m
    rows, columns = (
        range(max(middle - PORT_REACH_CELLS, 0), min(middle + PORT_REACH_CELLS + 1, len(chart.cells)))
        for middle in (int(mark.point_m.imag / cell_m), int(mark.point_m.real / cell_m))
    )
    coast = sorted(
        (abs(cell_centre_m(world, row, column) - mark.point_m) / cell_m, row, column, east, north)
        for row, column, (east, north) in itertools.product(rows, columns, ((1, 0), (0, 1), (-1, 0), (0, -1)))
        if blocks_ships(world, chart, row, column) and not blocks_ships(world, chart, row + north, column + east)
    )
    if not coast:
        raise mark.fault(f"is more than {PORT_REACH_CELLS} cells from any coast")
    port = world.ports[0]
    for cells, row, column, east, north in coast:
        port.facing = complex(east, north)
        if cells <= coast[0][0] + tile_cells + 2 and lay_port(world, chart, port, row, column):
            return port.position_m, port.facing
    raise mark.fault(f"has no berth: the water off it is too narrow, or {_CUT_OFF}")


def _pack(world: World, chart: Chart, marks: list[_Mark], tile_cells: float) -> Records:
    packed = zeros(Marks, 1)
    record, berth_m = named(packed)[0], safe_berth_m(world)
    for mark in marks:
        if mark.symbol == PLAYER:
            record.player_m = mark.point_m
            runs_m = [open_water_m(world, chart, mark.point_m, way, width_m(world), berth_m) for way in _HEADINGS]
            record.heading = _HEADINGS[int(np.argmax(runs_m))]
        elif mark.symbol == BOSS:
            record.boss_m = mark.point_m
        elif mark.symbol == ENEMY:
            record.enemies_m[record.enemy_count] = mark.point_m
            record.enemy_count += 1
        elif mark.symbol == BEACON:
            record.beacons_m[record.beacon_count] = mark.point_m
            record.beacon_count += 1
        else:
            place = record.port_count
            record.ports_m[place], record.facings[place] = _find_port(world, chart, mark, tile_cells)
            record.port_count += 1
    return packed
