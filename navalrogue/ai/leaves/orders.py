"""Leaves that give one order each. Where two give the same order in a decision, the later stands."""

from navalrogue.ai.catalogue import leaf
from navalrogue.ai.steering import sail_for_wind, set_sail
from navalrogue.ai.table import RUNNING, SUCCESS, Status
from navalrogue.state import Ship, Side, World


@leaf("SetRudder")
def set_rudder(ship: Ship, side: Side) -> Status:
    """Puts the rudder over for this decision."""
    ship.mind.orders.rudder = side
    return SUCCESS


@leaf("SetSails")
def set_sails(ship: Ship, level: float) -> Status:
    """Moves the sails towards a level, from 0 (furled) to 1, for this decision."""
    set_sail(ship, level)
    return SUCCESS


@leaf("TrimSails")
def trim_sails(world: World, ship: Ship) -> Status:
    """Lowers the sails with the wind astern of the beam, and furls them otherwise."""
    set_sail(ship, sail_for_wind(world, ship))
    return SUCCESS


@leaf("SetAnchor")
def set_anchor(ship: Ship, down: bool) -> Status:
    """Drops or weighs the anchor. The order stands until changed."""
    ship.mind.orders.anchor = down
    return SUCCESS


@leaf("HoldGuns")
def hold_guns(ship: Ship, side: Side) -> Status:
    """Holds one side's guns, or with none releases them. The order stands until changed."""
    ship.mind.orders.guns = side
    return SUCCESS


@leaf("Doze")
def doze(ship: Ship) -> Status:
    """Drops anchor. Once the ship lies still with no foe in sight, its tree rests until one is or it is hit."""
    ship.mind.orders.anchor, ship.mind.dozing = 1, True
    return RUNNING
