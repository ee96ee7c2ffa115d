"""Which seat of `World.ships` holds which ship.

In order: the player, enemies that roam, the beacons' guards, reserves, the flagship, its escorts, and allies.
"""

from navalrogue.expedition_state import BEACONS
from navalrogue.kernels.jit import kernel
from navalrogue.state import Ship, World


@kernel
def flagship_seat(world: World) -> int:
    """The first after the other enemies, whether or not there is a boss fleet."""
    return 1 + world.rules.enemy_count


@kernel
def flagship_of(world: World) -> Ship:
    return world.ships[flagship_seat(world)]


@kernel
def first_reserve(world: World) -> int:
    return flagship_seat(world) - world.rules.expedition.reserve_count


@kernel
def first_guard(world: World, beacon: int) -> int:
    return first_reserve(world) - world.rules.expedition.guard_count * (BEACONS - beacon) // BEACONS
