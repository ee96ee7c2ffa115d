"""Repairs, upgrades and the victory choice. An order that is not allowed does nothing."""

import math

from navalrogue.kernels.bits import bit, has
from navalrogue.kernels.hints import apart, rarely
from navalrogue.kernels.jit import kernel
from navalrogue.kernels.vectors import lesser, squared
from navalrogue.rules.events import report
from navalrogue.rules.outfit import outfit
from navalrogue.state import NOBODY, PLAYER, EventKind, Outcome, Ship, Trade, World
from navalrogue.upgrades import PERMANENT_WARES

FIRST_WARE = int(Trade.FIRST_WARE)


@kernel
def port_at(world: World, ship: Ship) -> int:
    """The first port in whose zone the ship lies, or NOBODY."""
    zone_m, memo = world.rules.ports.zone_m, ship.memo
    if rarely(squared(ship.position_m - memo.portless_m) >= memo.portless_radius_m * memo.portless_radius_m):
        for index in range(world.rules.ports.count):
            if squared(world.ports[index].berth_m - ship.position_m) <= zone_m * zone_m:
                return index
    return NOBODY


@kernel
def in_port(world: World, ship: Ship) -> bool:
    return port_at(world, ship) != NOBODY


@kernel
def note_ports(world: World, ship: Ship) -> None:
    """How far the nearest zone is, so that `in_port` need not look."""
    least = 1e12
    for index in range(world.rules.ports.count):
        least = lesser(least, squared(world.ports[index].berth_m - ship.position_m))
    ship.memo.portless_m = ship.position_m
    ship.memo.portless_radius_m = max(math.sqrt(least) - world.rules.ports.zone_m - 1, 0.0)


@kernel
def repair_gold(world: World, ship: Ship) -> int:
    """The blockade price keeps a ship from fighting out of a port as if it could not be sunk."""
    ports = world.rules.ports
    gold_per_point = ports.repair_gold_per_point * (ports.blockade_factor if ship.lookout.foe_count else 1.0)
    return math.ceil((ship.max_durability - ship.durability) * gold_per_point - 1e-9)


@kernel
def can_afford_ware(world: World, ship: Ship, ware: int) -> bool:
    return (not has(ship.wares, ware)) & (ship.gold >= world.rules.wares[ware].gold)


@kernel
def can_afford(world: World, ship: Ship, order: int) -> bool:
    """Whether the ship has a use for a repair or a ware, and the gold."""
    if order == Trade.REPAIR:
        return (ship.durability < ship.max_durability) & (ship.gold >= repair_gold(world, ship))
    return order >= FIRST_WARE and can_afford_ware(world, ship, order - FIRST_WARE)


@kernel
def can_trade(world: World, ship: Ship, order: int) -> bool:
    if world.outcome != Outcome.NONE:
        return ship.index == PLAYER and order >= FIRST_WARE and has(world.offers, order - FIRST_WARE)
    return in_port(world, ship) and can_afford(world, ship, order)


@kernel
@apart
def _repair(world: World, ship: Ship) -> None:
    gold = repair_gold(world, ship)
    ship.gold -= gold
    ship.durability = ship.max_durability
    ship.tally.repairs += 1
    report(world, EventKind.REPAIR, ship.index, ship.position_m, 0.0, gold)


@kernel
@apart
def _acquire(world: World, ship: Ship, ware: int) -> None:
    if world.outcome == Outcome.NONE:
        ship.gold -= world.rules.wares[ware].gold
        ship.tally.permanents_bought += has(PERMANENT_WARES, ware)
    world.offers = 0
    ship.wares |= bit(ware)
    ship.tally.upgrades_bought += 1
    outfit(world, ship)
    report(world, EventKind.UPGRADE, ship.index, ship.position_m, 0.0, ware)


@kernel
def trade(world: World, ship: Ship) -> None:
    order, ship.orders.trade = int(ship.orders.trade), 0
    if order and rarely(can_trade(world, ship, order)):
        if order == Trade.REPAIR:
            _repair(world, ship)
        else:
            _acquire(world, ship, order - FIRST_WARE)
