"""Leaves for port and for the victory choice. A ship makes one trade in a decision."""

from enum import IntEnum
from typing import Any

from navalrogue.ai.catalogue import leaf
from navalrogue.ai.leaves.logic import status_of
from navalrogue.ai.table import FAILURE, SUCCESS, Status
from navalrogue.rules.trade import can_afford, can_trade
from navalrogue.state import Ship, Trade, World
from navalrogue.upgrades import WARES

Item: Any = IntEnum("Item", ["REPAIR", *map(str.upper, WARES)], start=Trade.REPAIR)  # type: ignore[misc]


@leaf("CanAfford", "Condition")
def has_gold_for(world: World, ship: Ship, item: Item) -> Status:
    """Succeeds if the ship has a use for a repair or an upgrade, and the gold."""
    return status_of(can_afford(world, ship, item))


@leaf("Buy", instant=True)
def buy(world: World, ship: Ship, item: Item) -> Status:
    """Buys a repair or an upgrade in port, or takes an upgrade that a victory offers. Fails if it cannot."""
    if not can_trade(world, ship, item):
        return FAILURE
    ship.mind.orders.trade = item
    return SUCCESS
