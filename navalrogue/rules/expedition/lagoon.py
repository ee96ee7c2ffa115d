"""The barrier round the boss fleet. While it stands, no ship, ball or glance crosses it."""

from navalrogue.kernels.jit import expedition_kernel
from navalrogue.kernels.vectors import length, squared
from navalrogue.state import Ship, World


@expedition_kernel
def is_shut(world: World) -> bool:
    return world.expedition.barred


@expedition_kernel
def is_barred(world: World, point_m: complex) -> bool:
    radius_m = world.rules.expedition.keys.lagoon_m
    return world.expedition.barred and squared(point_m - world.expedition.lagoon_m) < radius_m * radius_m


@expedition_kernel
def barrier_offset_m(world: World, ship: Ship, within_m: float) -> complex:
    """To the nearest point of the barrier, if that is so near; otherwise zero."""
    offset_m, radius_m = world.expedition.lagoon_m - ship.position_m, world.rules.expedition.keys.lagoon_m
    if not world.expedition.barred or not radius_m * radius_m < squared(offset_m) < (radius_m + within_m) ** 2:
        return 0j
    return offset_m * (1 - radius_m / length(offset_m))


@expedition_kernel
def barrier_nearness(world: World, point_m: complex) -> float:
    """One over the metres to the barrier from outside it."""
    gap_m = length(point_m - world.expedition.lagoon_m) - world.rules.expedition.keys.lagoon_m
    return 1 / max(gap_m, 1e-9) if world.expedition.barred else 0.0
