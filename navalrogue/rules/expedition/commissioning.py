"""Gives each ship its class and a full kit."""

from navalrogue.kernels.bits import bit
from navalrogue.kernels.jit import expedition_kernel, kernel
from navalrogue.kernels.random import draw_member
from navalrogue.rules.expedition.kits import full_energy, kit_of, vessel_of
from navalrogue.rules.expedition.munitions import fill_magazine
from navalrogue.state import PLAYER, Chart, Role, Ship, World
from navalrogue.world.climate import region_at, waters_at
from navalrogue.world.seating import first_guard, first_reserve, flagship_seat


@kernel
def draw_native(world: World, biome: int) -> int:
    """One of the classes that are at home in a biome, or any if none is."""
    systems, natives = world.rules.expedition, 0
    for row in range(systems.class_count):
        natives |= bit(row) if systems.classes[row].home == biome else 0
    return draw_member(world.layout, natives or bit(systems.class_count) - 1)


@kernel
def _class_for(world: World, chart: Chart, ship: Ship) -> int:
    roster = world.rules.expedition.roster
    if ship.role == Role.PLAYER:
        return int(roster.ally if ship.team == PLAYER and ship.index != PLAYER else roster.player)
    if ship.role == Role.FLAGSHIP:
        return int(roster.flagship)
    if first_guard(world, 0) <= ship.index < first_reserve(world):
        beacon = (ship.index - first_guard(world, 0)) // world.rules.expedition.keys.guards
        return draw_native(world, region_at(world, world.expedition.beacons[beacon].position_m, 0.0))
    if ship.role == Role.ESCORT:
        return draw_native(world, region_at(world, ship.position_m, 0.0))
    return draw_native(world, waters_at(world, chart, ship.position_m))


@expedition_kernel
def choose_class(world: World, chart: Chart, ship: Ship) -> None:
    """By its role, and for an enemy by the waters that it starts in."""
    if world.rules.expedition.roster.on:
        kit_of(world, ship).vessel = _class_for(world, chart, ship)


@expedition_kernel
def provision(world: World, ship: Ship) -> None:
    kit, roster = kit_of(world, ship), world.rules.expedition.roster
    if roster.on:
        vessel, is_friendly = vessel_of(world, ship), ship.team == PLAYER
        kit.shots = vessel.shots & ~(roster.withheld_shots if is_friendly else 0)
        kit.abilities = vessel.abilities & ~(roster.withheld_abilities if is_friendly else 0)
        kit.energy = full_energy(world, ship)
        fill_magazine(world, ship)


@expedition_kernel
def reserves(world: World) -> int:
    """The ships that start off the map, as bits."""
    return bit(flagship_seat(world)) - bit(first_reserve(world))
