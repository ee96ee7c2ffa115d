"""Leaves that give an expedition's orders. They fail where its systems are off."""

from enum import IntEnum
from typing import Any

from navalrogue.ai.catalogue import leaf
from navalrogue.ai.leaves.logic import status_of
from navalrogue.ai.leaves.navigation import flee, route_to
from navalrogue.ai.table import FAILURE, SUCCESS, Status
from navalrogue.expedition_state import Business, Nerve
from navalrogue.rules.expedition.abilities import can_use
from navalrogue.rules.expedition.business import can_do_business
from navalrogue.rules.expedition.kits import kit_of
from navalrogue.rules.expedition.munitions import has_shot
from navalrogue.senses.expedition_features import ABILITY_NAMES, SHOT_NAMES
from navalrogue.state import Chart, Ship, World

ShotRow: Any = IntEnum("ShotRow", [*map(str.upper, SHOT_NAMES)], start=0)  # type: ignore[misc]
AbilityRow: Any = IntEnum("AbilityRow", [*map(str.upper, ABILITY_NAMES)], start=0)  # type: ignore[misc]

_OUT_OF_REACH_M = 1000.0


@leaf("OnExpedition", "Condition", expedition=True)
def on_expedition(world: World) -> Status:
    """Succeeds if any of the expedition's systems is on."""
    return status_of(world.rules.expedition.on)


@leaf("Load", expedition=True)
def load_shot(world: World, ship: Ship, shot: ShotRow) -> Status:
    """Loads a kind of shot. Fails if the ship has none."""
    if not has_shot(world, ship, shot):
        return FAILURE
    ship.mind.orders.shot = shot + 1
    return SUCCESS


@leaf("Use", expedition=True)
def use(world: World, ship: Ship, ability: AbilityRow) -> Status:
    """Uses an ability. Fails if it cannot."""
    if not can_use(world, ship, ability):
        return FAILURE
    ship.mind.orders.ability = ability + 1
    return SUCCESS


@leaf("DoBusiness", expedition=True)
def order_business(world: World, ship: Ship, order: Business) -> Status:
    """Restocks, signs the port's contract, or buys a refit. Fails if it cannot."""
    if not can_do_business(world, ship, order):
        return FAILURE
    ship.mind.orders.business = order
    return SUCCESS


@leaf("FollowNerve", expedition=True)
def follow_nerve(world: World, chart: Chart, ship: Ship, press_m: float = 140.0) -> Status:
    """While the ship's nerve says so, flees from the foe, or presses to within this distance of it or of where it
    is thought to be. Fails otherwise."""
    nerve, lookout = kit_of(world, ship).nerve, ship.lookout
    if nerve == Nerve.STEADY or not lookout.foe_seen:
        return FAILURE
    if nerve == Nerve.FLEEING:
        status = flee(world, chart, ship, lookout.foe_m, _OUT_OF_REACH_M)
    else:
        status = route_to(world, chart, ship, lookout.foe_m, press_m if lookout.foe_count else 30.0)
    return FAILURE if status == SUCCESS else status
