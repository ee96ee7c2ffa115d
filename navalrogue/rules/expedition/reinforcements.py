"""Ships that put to sea during a run: returning guards, ambushes, and those that the director sends."""

from navalrogue.kernels.bits import bit, members
from navalrogue.kernels.jit import kernel
from navalrogue.kernels.random import draw_direction
from navalrogue.kernels.records import clear
from navalrogue.kernels.vectors import clamp, scaled, squared
from navalrogue.rules.events import report
from navalrogue.rules.expedition.commissioning import choose_class, reserves
from navalrogue.rules.expedition.kits import expose, kit_of, leader_of
from navalrogue.rules.expedition.morale import set_hunting
from navalrogue.rules.start import commission, enlist
from navalrogue.state import NOBODY, PLAYER, TICKS_PER_S, Chart, EventKind, Ship, World
from navalrogue.world.placement import has_room

_DRAWS = 24
_SUNK_TICKS = 15 * TICKS_PER_S  # by which a sunk ship's shot has all fallen, and it is out of view


@kernel
def has_berth(world: World, point_m: complex) -> bool:
    """Whether no ship is near enough to be touched by one put there."""
    free = True
    for index in members(world.afloat):
        free &= squared(world.ships[index].position_m - point_m) >= 9 * world.hull_radius_m * world.hull_radius_m
    return free


@kernel
def relaunch(world: World, ship: Ship, position_m: complex, heading: complex) -> None:
    """A new ship of the same class in a sunk one's seat, under the same captain."""
    kit, index, root, in_command = kit_of(world, ship), ship.index, ship.mind.root, ship.mind.in_command
    vessel = kit.vessel
    clear(ship)
    clear(kit)
    kit.vessel, ship.position_m, ship.home_m, ship.heading = vessel, position_m, position_m, heading
    ship.mind.root, ship.mind.in_command, ship.mind.target, ship.mind.waiting_at = root, in_command, NOBODY, NOBODY
    ship.mind.is_new = True
    enlist(world, ship, index)
    commission(world, ship, 0)
    world.holed &= ~bit(index)
    world.expedition.evading &= ~bit(index)
    world.awake |= bit(index)
    for other in members(world.afloat):  # a sleeper may still have the old ship in sight
        world.ships[other].lookout.ships &= ~bit(index)
    expose(world, ship)


@kernel
def _is_out_of_mind(world: World, ship: Ship) -> bool:
    far_m, is_far = 2 * world.rules.sailing.sight_m, True
    for index in members(world.teams[PLAYER] & world.afloat):
        is_far &= squared(world.ships[index].position_m - ship.position_m) > far_m * far_m
    return is_far


@kernel
def _free_reserve(world: World) -> int:
    """One that is off the map, or else asleep far from the player's side; NOBODY if there is none."""
    for index in members(reserves(world) & ~world.afloat & ~world.floating):
        if world.tick > world.ships[index].hit_tick + _SUNK_TICKS:
            return index
    for index in members(reserves(world) & ~world.awake):
        if _is_out_of_mind(world, world.ships[index]):
            return index
    return NOBODY


@kernel
def _send(world: World, chart: Chart, quarry_m: complex, distance_m: float, kind: EventKind) -> bool:
    """Put a reserve to sea at a distance from its quarry, and making for it."""
    index = _free_reserve(world)
    for _ in range(_DRAWS if index != NOBODY else 0):
        heading = draw_direction(world.play)
        point_m = quarry_m - scaled(heading, distance_m)
        if has_room(world, chart, point_m) and has_berth(world, point_m):
            ship = world.ships[index]
            ship.position_m = point_m
            choose_class(world, chart, ship)
            relaunch(world, ship, point_m, heading)
            ship.anchored, ship.orders.anchor, ship.way = False, 0, 1.0
            set_hunting(world, ship, world.rules.expedition.director.hunt_s)
            report(world, kind, index, point_m, 0.0, 0.0)
            return True
    return False


@kernel
def spring_ambush(world: World, chart: Chart) -> None:
    surprises, bait_m = world.rules.expedition.surprises, world.expedition.ambush_m
    world.expedition.ambush_m = 0j
    for _ in range(surprises.ambushers):
        _send(world, chart, bait_m, surprises.ambush_m, EventKind.AMBUSH)


@kernel
def direct(world: World, chart: Chart) -> None:
    """Once a second. The lull grows with the player's durability, and starts again in any fight."""
    director, expedition, player = world.rules.expedition.director, world.expedition, leader_of(world)
    vigour = (player.durability / player.max_durability - director.mercy_hull) / (1 - director.mercy_hull)
    expedition.lull = 0.0 if player.lookout.foe_count else expedition.lull + max(vigour, 0.0) / director.lull_s
    expedition.lull = clamp(expedition.lull, 0.0, 1.0)
    out_of_sight_m = 1.1 * world.rules.sailing.sight_m
    is_due = expedition.lull > 1 - 1e-9
    if is_due and _send(world, chart, player.position_m, out_of_sight_m, EventKind.REINFORCEMENT):
        expedition.lull = 0.0
