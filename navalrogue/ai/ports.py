"""Reads the values of a node's ports: literals, blackboard entries, senses and named places."""

from navalrogue.ai.table import Desk, Node, Place, Port, Source
from navalrogue.expedition_state import SiteKind
from navalrogue.kernels.bits import has, members
from navalrogue.kernels.hints import inlined
from navalrogue.kernels.jit import expedition_kernel, kernel
from navalrogue.kernels.records import as_floats, assign
from navalrogue.rules.expedition.kits import kit_of, leader_of
from navalrogue.senses.features import CONTACT_FEATURES
from navalrogue.senses.sightings import known_site_m, nearest_site, slot_of
from navalrogue.senses.survey import knows_of_boss, nearest_crate
from navalrogue.state import NOBODY, PLAYER, Ship, World

_USUAL_PORTS = 3


@kernel
def target_rank(ship: Ship) -> int:
    """Which contact is the target: the chosen foe while it is in sight, else the nearest, else NOBODY."""
    for rank in range(ship.lookout.foe_count):
        if ship.lookout.contacts[rank] == ship.mind.target:
            return rank
    return 0 if ship.lookout.foe_count else NOBODY


@kernel
def target_of(world: World, ship: Ship) -> Ship:
    """The target of a ship that has a foe in sight."""
    return world.ships[ship.lookout.contacts[target_rank(ship)]]


@kernel
def is_passive(world: World, foe: Ship) -> bool:
    return has(world.fleet, foe.index) and not world.roused


@expedition_kernel
def _locate_further(world: World, ship: Ship, place: int) -> complex:
    expedition, charter = world.expedition, kit_of(world, ship).charter
    if place == Place.BEACON:
        return expedition.beacons[expedition.objective].position_m if expedition.barred else 0j
    if place == Place.EYE:
        return expedition.eye_m
    if place == Place.LEADER:
        is_ally = world.rules.expedition.on and ship.team == PLAYER and leader_of(world).index != ship.index
        return leader_of(world).position_m if is_ally else 0j
    if place == Place.CONTRACT:
        return charter.goal_m if charter.gold else 0j
    kind = SiteKind.WHIRLPOOL
    if place != Place.WHIRLPOOL:
        kind = SiteKind.WRECK if place == Place.WRECK else SiteKind.GUIDE
    return known_site_m(world, ship, nearest_site(world, ship, slot_of(kind.value)))


@kernel
def locate(world: World, ship: Ship, place: int) -> complex:
    """A named place, or zero if the seat knows of none."""
    lookout = ship.lookout
    if place == Place.TARGET:
        return target_of(world, ship).position_m if lookout.foe_count else 0j
    if place == Place.LOST_FOE:
        return lookout.foe_m if lookout.foe_seen and not lookout.foe_count else 0j
    if place == Place.PORT:
        return world.ports[lookout.nearest_ports[0]].berth_m if lookout.ports else 0j
    if place == Place.BOSS:
        return lookout.boss_m if knows_of_boss(ship) else 0j
    if place == Place.CRATE:
        crate = nearest_crate(world, ship, NOBODY)
        return world.crates[crate].position_m if crate != NOBODY else 0j
    if place == Place.FRONTIER:
        return lookout.frontier_m
    if place >= Place.BEACON:
        return _locate_further(world, ship, place)
    return ship.home_m if place == Place.HOME else ship.position_m


@kernel
def read_number(ship: Ship, port: Port, desk: Desk) -> float:
    """Of a port that names a sense of the ship's own, or a blackboard entry."""
    return ship.mind.board[port.index].real if port.source == Source.BOARD else as_floats(desk.outlook)[port.index]


@kernel
@inlined
def read_ports(world: World, ship: Ship, node: Node, desk: Desk) -> bool:
    """Put the ports' values on the desk. False if one names a place that is not known."""
    for number in range(_USUAL_PORTS):
        desk.values[number] = node.literals[number]
    if node.port_count > _USUAL_PORTS:
        assign(desk.values, node.literals)
    return not node.live_ports or _read_live_ports(world, ship, node, desk)


@kernel
def _read_live_ports(world: World, ship: Ship, node: Node, desk: Desk) -> bool:
    for number in members(node.live_ports):
        port = node.ports[number] if number else node.first_port
        if port.source == Source.BOARD:
            desk.values[number] = ship.mind.board[port.index]
        elif port.source == Source.PLACE:
            desk.values[number] = locate(world, ship, port.index)
            if desk.values[number] == 0:
                return False
        else:
            rank = target_rank(ship) if port.source == Source.TARGET_SENSE else 0
            feature = port.index + rank * CONTACT_FEATURES
            desk.values[number] = as_floats(desk.outlook)[feature] if rank >= 0 else 0.0
    return True
