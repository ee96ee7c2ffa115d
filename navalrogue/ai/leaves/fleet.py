"""Leaves for ships that sail together. They use only the allies among a seat's contacts."""

from navalrogue.ai.catalogue import leaf
from navalrogue.ai.leaves.navigation import route_to
from navalrogue.ai.ports import target_of
from navalrogue.ai.steering import make_way
from navalrogue.ai.table import FAILURE, RUNNING, SUCCESS, Status
from navalrogue.kernels.vectors import direction, dot, length, relative, scaled
from navalrogue.state import Chart, Role, Ship, World

_FLANKED = 0.5  # cosine of the angle, at the target, between two ships that have it between their fires


@leaf("KeepStation")
def keep_station(world: World, chart: Chart, ship: Ship, abeam_m: float = 70.0, astern_m: float = 30.0) -> Status:
    """Sails on the nearer quarter of the flagship. Fails if it is not an ally in sight."""
    for rank in range(ship.lookout.foe_count, ship.lookout.contact_count):
        leader = world.ships[ship.lookout.contacts[rank]]
        if leader.role == Role.FLAGSHIP:
            to_port = relative(ship.position_m - leader.position_m, leader.heading).imag > 0
            station_m = leader.position_m + leader.heading * complex(-astern_m, abeam_m if to_port else -abeam_m)
            offset_m = station_m - ship.position_m
            if length(offset_m) > 2 * abeam_m:
                route_to(world, chart, ship, station_m, 0.0)
            else:
                make_way(world, chart, ship, direction(offset_m + scaled(leader.heading, 2 * abeam_m)), 1e3)
            return RUNNING
    return FAILURE


@leaf("Flank")
def flank(world: World, chart: Chart, ship: Ship, distance_m: float = 170.0) -> Status:
    """Closes on the target from the side away from an ally that is nearer to it, and succeeds at this
    distance. Fails if there is no such ally, or the two already have it between them."""
    if not ship.lookout.foe_count:
        return FAILURE
    foe_m = target_of(world, ship).position_m
    own_m = ship.position_m - foe_m
    if length(own_m) <= distance_m:
        return SUCCESS
    for rank in range(ship.lookout.foe_count, ship.lookout.contact_count):
        ally_m = world.ships[ship.lookout.contacts[rank]].position_m - foe_m
        if length(ally_m) < length(own_m) and dot(direction(ally_m), direction(own_m)) > _FLANKED:
            to_port = relative(own_m, direction(ally_m)).imag > 0
            bearing = direction(ally_m) * complex(0.3, 0.95 if to_port else -0.95)
            route_to(world, chart, ship, foe_m + scaled(bearing, 0.8 * distance_m), 0.0)
            return RUNNING
    return FAILURE
