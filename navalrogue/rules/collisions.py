"""Keeps hulls out of land, each other and the map's edge, by trimming each ship's step before any moves.

A ship keeps clear the circle that its hull turns in, so it can always turn away. It may close the whole gap
to land and half the gap to a ship. Nothing can then overlap or tunnel, and the order of ships is immaterial.
"""

from navalrogue.kernels.bits import members
from navalrogue.kernels.hints import apart, inlined, rarely
from navalrogue.kernels.jit import kernel
from navalrogue.kernels.vectors import clamp, dot, length, scaled, squared
from navalrogue.rules.expedition.lagoon import barrier_offset_m
from navalrogue.rules.sailing import present_top_speed_mps
from navalrogue.state import DECISION_S, DECISION_TICKS, MAX_SHOALS, TICK_S, TICKS_PER_S, Chart, Ship, World
from navalrogue.world.chart import blocks_ships, sea_room_m

_SLACK_M = 1e-9
_SHOAL_MARGIN = 0.3  # of a cell
_ROUNDING_M = 0.02  # more than a float32 is out by, anywhere on the largest map


@kernel
def _slide(step_m: complex, offset_m: complex, clearance_m: float, share: float) -> complex:
    """The step, less whatever would close more than `share` of the gap to an obstacle at `offset_m`."""
    distance_m = length(offset_m)
    gap_m = distance_m - clearance_m
    excess_m = dot(step_m, offset_m) / distance_m - (share * gap_m if gap_m > 0 else 0.0)
    return step_m - scaled(offset_m, excess_m / distance_m) if excess_m > _SLACK_M else step_m


@kernel
def _offset_to_cell_m(world: World, here_m: complex, row: float, column: float) -> complex:
    cell_m = world.rules.terrain.cell_m
    east_m = clamp(here_m.real, column * cell_m, (column + 1) * cell_m)
    return complex(east_m, clamp(here_m.imag, row * cell_m, (row + 1) * cell_m)) - here_m


@kernel
@apart
def _list_shoals(world: World, chart: Chart, ship: Ship, reach_m: float) -> None:
    """With a margin, so that the list serves for some ticks."""
    memo, here_m, look_m = ship.memo, ship.position_m, reach_m + _SHOAL_MARGIN * world.rules.terrain.cell_m
    # Shifted by a whole number of cells so that truncation rounds down beyond the map's edge too.
    first = scaled(here_m - complex(look_m, look_m), world.cells_per_m) + (64 + 64j)
    last = scaled(here_m + complex(look_m, look_m), world.cells_per_m) + (64 + 64j)
    listed = 0
    for row in range(int(first.imag) - 64, int(last.imag) - 63):
        for column in range(int(first.real) - 64, int(last.real) - 63):
            memo.shoals[2 * listed], memo.shoals[2 * listed + 1] = column, row
            is_near = squared(_offset_to_cell_m(world, here_m, row, column)) < look_m * look_m
            listed += blocks_ships(world, chart, row, column) & is_near & (listed < MAX_SHOALS - 1)
    memo.shoal_count, memo.shoals_m, memo.shoals_radius_m = listed, here_m, look_m - _ROUNDING_M


@kernel
@inlined
def _is_near_land(world: World, chart: Chart, ship: Ship, wanted_m: float) -> bool:
    """If so, the memo lists every cell within reach of the step."""
    if ship.sea_room_m >= wanted_m:
        return False
    memo, reach_m = ship.memo, world.hull_radius_m + wanted_m
    spare_m = memo.shoals_radius_m - reach_m
    if rarely(squared(ship.position_m - memo.shoals_m) >= spare_m * abs(spare_m)):
        ship.sea_room_m = sea_room_m(world, chart, ship.position_m) - world.hull_radius_m
        if ship.sea_room_m >= wanted_m:
            return False
        _list_shoals(world, chart, ship, reach_m)
    return memo.shoal_count > 0


@kernel
@inlined
def _slide_past_land(world: World, ship: Ship, step_m: complex) -> tuple[complex, int]:
    """Also how many cells are within reach of the step."""
    memo, reach_m, touching = ship.memo, world.hull_radius_m + abs(ship.speed_mps) * TICK_S, 0
    for shoal in range(memo.shoal_count):
        offset_m = _offset_to_cell_m(world, ship.position_m, memo.shoals[2 * shoal + 1], memo.shoals[2 * shoal])
        if 0 < squared(offset_m) < reach_m * reach_m:
            step_m, touching = _slide(step_m, offset_m, world.hull_radius_m, 1.0), touching + 1
    return step_m, touching


@kernel
@inlined
def _squeeze_through(world: World, ship: Ship, near_land: bool, barrier_m: complex) -> None:
    """Slide along whatever is in the way; stop if sliding off one thing keeps running into another."""
    step_m = ship.step_m
    for _ in range(3):
        tried_m, obstacles = step_m, 0
        if near_land:
            step_m, obstacles = _slide_past_land(world, ship, step_m)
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
@inlined
def keep_clear(world: World, chart: Chart, ship: Ship) -> None:
    wanted_m = abs(ship.speed_mps) * TICK_S
    ship.aground, barrier_m = False, barrier_offset_m(world, ship, world.hull_radius_m + wanted_m)
    near_land = _is_near_land(world, chart, ship, wanted_m)
    if (near_land or ship.neighbours or barrier_m != 0) and wanted_m > 0:
        _squeeze_through(world, ship, near_land, barrier_m)
    ship.sea_room_m -= wanted_m


@kernel
def has_clear_run(world: World, ship: Ship) -> bool:
    """Whether a ship without neighbours is sure to meet nothing before the next decision."""
    lies_still = (
        (ship.way == 0)
        & ship.anchored
        & ((ship.orders.anchor != 0) | (ship.anchor_ticks + DECISION_TICKS < world.scales.anchor_delay_ticks))
    )
    run_m = present_top_speed_mps(world, ship) * DECISION_S
    return lies_still | (
        (run_m <= ship.sea_room_m) & (barrier_offset_m(world, ship, world.hull_radius_m + run_m) == 0)
    )
