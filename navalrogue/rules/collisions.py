"""Keeps hulls out of land, each other and the map's edge, by trimming each ship's step before any moves.

A ship keeps clear the circle that its hull turns in, so it can always turn away. It may close the whole gap
to land and half the gap to a ship. Nothing can then overlap or tunnel, and the order of ships is immaterial.
"""

import math

from navalrogue.kernels.bits import bit, members
from navalrogue.kernels.jit import kernel
from navalrogue.kernels.vectors import clamp, dot, length, scaled, squared
from navalrogue.rules.expedition.lagoon import barrier_offset_m
from navalrogue.state import DECISION_S, TICK_S, TICKS_PER_S, TOP_SPEED_MPS, Chart, Ship, World
from navalrogue.world.chart import blocks_ships, sea_room_m

_SLACK_M = 1e-9


@kernel
def find_neighbours(world: World, ship: Ship) -> None:
    """Sort the other ships by whether this one might see them, or touch them before the next decision."""
    reach_m = 2 * (world.hull_radius_m + TOP_SPEED_MPS * DECISION_S)
    sight_m, nearby, neighbours = world.rules.sailing.sight_m, 0, 0
    for index in members(world.afloat & ~bit(ship.index)):
        other = world.ships[index]
        distance_squared = squared(other.position_m - ship.position_m)
        nearby |= int(distance_squared <= sight_m * sight_m) << index
        if distance_squared < reach_m * reach_m:
            neighbours |= bit(index)
            other.neighbours |= bit(ship.index)  # it may be asleep, and wake before it next looks
    ship.nearby, ship.neighbours = nearby, neighbours


@kernel
def _slide(step_m: complex, offset_m: complex, clearance_m: float, share: float) -> complex:
    """The step, less whatever would close more than `share` of the gap to an obstacle at `offset_m`."""
    distance_m = length(offset_m)
    gap_m = distance_m - clearance_m
    excess_m = dot(step_m, offset_m) / distance_m - (share * gap_m if gap_m > 0 else 0.0)
    return step_m - scaled(offset_m, excess_m / distance_m) if excess_m > _SLACK_M else step_m


@kernel
def _slide_past_land(world: World, chart: Chart, ship: Ship, step_m: complex) -> tuple[complex, int]:
    """Also how many cells are within reach of the step. It measures the sea room as it goes."""
    cell_m, here_m, wanted_m = world.rules.terrain.cell_m, ship.position_m, abs(ship.speed_mps) * TICK_S
    reach_m = world.hull_radius_m + wanted_m
    look_m = reach_m + 0.2 * cell_m
    # Shifted by a whole number of cells so that truncation rounds down beyond the map's edge too.
    first = scaled(here_m - complex(look_m, look_m), world.cells_per_m) + (64 + 64j)
    last = scaled(here_m + complex(look_m, look_m), world.cells_per_m) + (64 + 64j)
    touching, least = 0, look_m * look_m
    for row in range(int(first.imag) - 64, int(last.imag) - 63):
        for column in range(int(first.real) - 64, int(last.real) - 63):
            if blocks_ships(world, chart, row, column):
                east_m = clamp(here_m.real, column * cell_m, (column + 1) * cell_m)
                offset_m = complex(east_m, clamp(here_m.imag, row * cell_m, (row + 1) * cell_m)) - here_m
                least = clamp(squared(offset_m), 0.0, least)
                if 0 < squared(offset_m) < reach_m * reach_m:
                    step_m, touching = _slide(step_m, offset_m, world.hull_radius_m, 1.0), touching + 1
    ship.sea_room_m = math.sqrt(least) - world.hull_radius_m
    return step_m, touching


@kernel
def _squeeze_through(world: World, chart: Chart, ship: Ship, near_land: bool, barrier_m: complex) -> None:
    """Slide along whatever is in the way; stop if sliding off one thing keeps running into another."""
    step_m = ship.step_m
    for _ in range(3):
        tried_m, obstacles = step_m, 0
        if near_land:
            step_m, obstacles = _slide_past_land(world, chart, ship, step_m)
        for index in members(ship.neighbours & world.afloat):
            step_m = _slide(step_m, world.ships[index].position_m - ship.position_m, 2 * world.hull_radius_m, 0.5)
            obstacles += 1
        if barrier_m != 0:
            step_m, obstacles = _slide(step_m, barrier_m, world.hull_radius_m, 1.0), obstacles + 1
        if step_m == tried_m or obstacles == 1:
            break
    else:
        step_m = 0j
    if step_m != ship.step_m:
        ship.aground, ship.step_m, ship.speed_mps = True, step_m, dot(step_m, ship.heading) * TICKS_PER_S


@kernel
def keep_clear(world: World, chart: Chart, ship: Ship) -> None:
    wanted_m = abs(ship.speed_mps) * TICK_S
    ship.aground, barrier_m = False, barrier_offset_m(world, ship, world.hull_radius_m + wanted_m)
    if ship.sea_room_m < wanted_m or ship.neighbours or barrier_m != 0:
        if ship.sea_room_m < wanted_m:
            ship.sea_room_m = sea_room_m(world, chart, ship.position_m) - world.hull_radius_m
        if wanted_m > 0:
            _squeeze_through(world, chart, ship, ship.sea_room_m < wanted_m, barrier_m)
    ship.sea_room_m -= wanted_m
