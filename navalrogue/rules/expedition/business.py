"""What ports sell an expedition besides trade: shot, refits, and the signing of a contract."""

from navalrogue.expedition_state import Business
from navalrogue.kernels.bits import bit, has
from navalrogue.kernels.jit import kernel
from navalrogue.kernels.records import assign
from navalrogue.rules.events import report
from navalrogue.rules.expedition.kits import kit_of, sum_up
from navalrogue.rules.expedition.munitions import fill_magazine, restock_gold, stock_share
from navalrogue.rules.sailing import to_ticks
from navalrogue.rules.trade import port_at
from navalrogue.state import NOBODY, PLAYER, EventKind, Outcome, Ship, World


@kernel
def price_gold(world: World, ship: Ship, order: int) -> int:
    if order == Business.RESTOCK:
        return restock_gold(world, ship)
    return 0 if order == Business.CONTRACT else world.rules.expedition.business.refit_gold


@kernel
def can_afford_business(world: World, ship: Ship, order: int) -> bool:
    """Whether the ship has a use for it, and the gold."""
    kit, business = kit_of(world, ship), world.rules.expedition.business
    if order == Business.RESTOCK:
        has_use = stock_share(world, ship) < 1
    elif order == Business.CONTRACT:
        has_use = business.contracts and not kit.charter.gold
    else:
        has_use = business.refits and order != Business.NONE and not has(kit.refits, order)
    return has_use and ship.team == PLAYER and ship.gold >= price_gold(world, ship, order)


@kernel
def can_do_business(world: World, ship: Ship, order: int) -> bool:
    port = port_at(world, ship)
    if port == NOBODY or world.outcome != Outcome.NONE or not can_afford_business(world, ship, order):
        return False
    return order != Business.CONTRACT or world.expedition.offers[port].gold > 0


@kernel
def do_business(world: World, ship: Ship, order: int) -> None:
    if not can_do_business(world, ship, order):
        return
    kit = kit_of(world, ship)
    ship.gold -= price_gold(world, ship, order)
    if order == Business.RESTOCK:
        fill_magazine(world, ship)
        kit.deeds.restocks += 1
    elif order == Business.CONTRACT:
        offer = world.expedition.offers[port_at(world, ship)]
        assign(kit.charter, offer)
        kit.charter.due_tick = world.tick + to_ticks(world.rules.expedition.contracts[offer.contract].time_s)
        offer.gold = 0
    else:
        kit.refits |= bit(order)
        kit.deeds.refits += 1
        sum_up(world, ship)
    report(world, EventKind.BUSINESS, ship.index, ship.position_m, 0.0, order)
