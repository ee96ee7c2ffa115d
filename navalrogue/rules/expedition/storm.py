"""The storm that closes in from the edges of the map."""

from navalrogue.kernels.bits import members
from navalrogue.kernels.jit import kernel
from navalrogue.kernels.vectors import clamp, length, scaled
from navalrogue.rules.damage import hurt
from navalrogue.rules.events import report
from navalrogue.rules.expedition.kits import kit_of
from navalrogue.rules.expedition.lagoon import is_barred
from navalrogue.state import NOBODY, PLAYER, TICK_S, EventKind, World
from navalrogue.world.chart import width_m
from navalrogue.world.seating import flagship_of


@kernel
def closed_share(world: World) -> float:
    storm = world.rules.expedition.storm
    return clamp((world.tick * TICK_S - storm.start_s) / (storm.end_s - storm.start_s), 0.0, 1.0)


@kernel
def calm_m(world: World, point_m: complex) -> float:
    """How far the point lies inside the calm; below zero, inside the storm."""
    return world.expedition.eye_radius_m - length(point_m - world.expedition.eye_m)


@kernel
def is_in_storm(world: World, point_m: complex) -> bool:
    return world.rules.expedition.storm.on and calm_m(world, point_m) < 0


@kernel
def place_storm(world: World) -> None:
    """The calm starts as the circle through the map's corners."""
    storm, expedition, share = world.rules.expedition.storm, world.expedition, closed_share(world)
    centre_m = complex(width_m(world) / 2, width_m(world) / 2)
    last_m = flagship_of(world).home_m if world.fleet else centre_m
    expedition.eye_m = centre_m + scaled(last_m - centre_m, share)
    expedition.eye_radius_m = length(centre_m) + share * (storm.eye_m - length(centre_m))


@kernel
def close_storm(world: World) -> None:
    """Once a second. It spares nobody, awake or asleep, but those behind the barrier."""
    storm = world.rules.expedition.storm
    if not closed_share(world):
        return
    if world.tick * TICK_S - 1 <= storm.start_s:
        report(world, EventKind.STORM_CLOSING, PLAYER, world.expedition.eye_m, 0.0, 0.0)
    place_storm(world)
    for index in members(world.afloat):
        ship = world.ships[index]
        if is_in_storm(world, ship.position_m) and not is_barred(world, ship.position_m):
            hurt(world, ship, storm.damage_per_s, NOBODY)
            kit_of(world, ship).deeds.storm_s += 1
