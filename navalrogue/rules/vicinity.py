"""Which ships are near each other, so that lookouts and collisions need not try every pair."""

from navalrogue.kernels.bits import bit, members
from navalrogue.kernels.jit import kernel
from navalrogue.kernels.vectors import squared
from navalrogue.state import DECISION_S, TOP_SPEED_MPS, Ship, World

_ROAM_M = 50.0  # how far a ship sails before it draws up its vicinity again


@kernel
def _touching_m(world: World) -> float:
    return 2 * (world.hull_radius_m + TOP_SPEED_MPS * DECISION_S)


@kernel
def draw_up_vicinity(world: World, ship: Ship) -> None:
    """Until one of two ships does so again, it sails `_ROAM_M` at most and the other twice that."""
    memo = ship.memo
    if memo.vicinity and squared(ship.position_m - memo.vicinity_m) < _ROAM_M * _ROAM_M:
        return
    radius_m = max(world.rules.sailing.sight_m, _touching_m(world)) + 3 * _ROAM_M + 1
    memo.vicinity, memo.vicinity_m = 0, ship.position_m
    for index in members(world.afloat):
        other = world.ships[index]
        if squared(other.position_m - ship.position_m) < radius_m * radius_m:
            memo.vicinity |= bit(index)
            other.memo.vicinity |= bit(ship.index) if other.memo.vicinity else 0


@kernel
def find_neighbours(world: World, ship: Ship) -> None:
    """Sort the other ships by whether this one might see them, or touch them before the next decision."""
    reach_m = _touching_m(world)
    sight_m, nearby, neighbours = world.rules.sailing.sight_m, 0, 0
    for index in members(ship.memo.vicinity & world.afloat & ~bit(ship.index)):
        other = world.ships[index]
        distance_squared = squared(other.position_m - ship.position_m)
        nearby |= int(distance_squared <= sight_m * sight_m) << index
        if distance_squared < reach_m * reach_m:
            neighbours |= bit(index)
            other.neighbours |= bit(ship.index)  # it may be asleep, and wake before it next looks
    ship.nearby, ship.neighbours = nearby, neighbours
