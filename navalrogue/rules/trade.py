"""Repairs, upgrades and the victory choice. An order that is not allowed does nothing."""

import math

from navalrogue.kernels.bits import bit, has
from navalrogue.kernels.jit import kernel
from navalrogue.kernels.vectors import lesser, squared
from navalrogue.rules.events import report
from navalrogue.rules.outfit import outfit
from navalrogue.state import PLAYER, EventKind, Outcome, Ship, Trade, World
from navalrogue.upgrades import PERMANENT_WARES

FIRST_WARE = int(Trade.FIRST_WARE)


@kernel
def in_port(world: World, ship: Ship) -> bool:
    inside, zone_m, memo = False, world.rules.ports.zone_m, ship.memo
    if squared(ship.position_m - memo.portless_m) < memo.portless_radius_m * memo.portless_radius_m:
        return False
    for index in range(world.rules.ports.count):
        inside |= squared(world.ports[index].berth_m - ship.position_m) <= zone_m * zone_m
    return inside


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
def can_afford(world: World, ship: Ship, order: int) -> bool:
    """Whether the ship has a use for a repair or a ware, and the gold."""
    if order == Trade.REPAIR:
        return ship.durability < ship.max_durability and ship.gold >= repair_gold(world, ship)
    ware = order - FIRST_WARE
    return ware >= 0 and not has(ship.wares, ware) and ship.gold >= world.rules.wares[ware].gold


@kernel
def can_trade(world: World, ship: Ship, order: int) -> bool:
    if world.outcome != Outcome.NONE:
        return ship.index == PLAYER and order >= FIRST_WARE and has(world.offers, order - FIRST_WARE)
    return in_port(world, ship) and can_afford(world, ship, order)


@kernel
def _repair(world: World, ship: Ship) -> None:
    gold = repair_gold(world, ship)
    ship.gold -= gold
    ship.durability = ship.max_durability
    ship.tally.repairs += 1
    report(world, EventKind.REPAIR, ship.index, ship.position_m, 0.0, gold)


@kernel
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
def _carry_out(world: World, ship: Ship) -> None:
    order, ship.orders.trade = int(ship.orders.trade), 0
    if not can_trade(world, ship, order):
        return
    if order == Trade.REPAIR:
        _repair(world, ship)
    else:
        _acquire(world, ship, order - FIRST_WARE)


@kernel
def trade(world: World, ship: Ship) -> None:
    if ship.orders.trade:
        _carry_out(world, ship)
