"""Anchor, sails and rudder. Reads a ship's orders and the wind; writes the step that it wants to take."""

from navalrogue.kernels.jit import kernel
from navalrogue.kernels.vectors import clamp, dot, either_way, scaled, small_turn, squared
from navalrogue.state import TICK_S, TICKS_PER_S, Sails, Ship, Side, World


@kernel
def to_ticks(seconds: float) -> int:
    return int(seconds * TICKS_PER_S + 0.5)


@kernel
def port_sign(side: int) -> float:
    """1 for port, -1 for starboard and 0 for neither."""
    return either_way(side == Side.PORT, side == Side.STARBOARD)


@kernel
def hauling(sails: int) -> float:
    """1 for an order to lower the sails, -1 to furl them and 0 to hold them."""
    return either_way(sails == Sails.LOWER, sails == Sails.FURL)


@kernel
def velocity_mps(ship: Ship) -> complex:
    return scaled(ship.heading, ship.speed_mps)


@kernel
def speed_under_sail_mps(world: World, ship: Ship, heading: complex, sail: float) -> float:
    return ship.base_speed_mps + dot(heading, world.wind_mps) * sail


@kernel
def turn_rate_radps(world: World, ship: Ship) -> float:
    return ship.turn_radps * (1 - world.rules.sailing.full_sail_turn_loss * ship.sail)


@kernel
def anchor_ordered(ship: Ship) -> bool:
    """The anchor order that the last tick acted on."""
    return ship.anchored != (ship.anchor_ticks != 0)


@kernel
def _work_anchor(world: World, ship: Ship) -> None:
    """An order takes effect once it has stood for the whole delay."""
    sailing = world.rules.sailing
    ship.anchor_ticks = ship.anchor_ticks + 1 if (ship.orders.anchor != 0) != ship.anchored else 0
    if ship.anchor_ticks and ship.anchor_ticks >= to_ticks(sailing.anchor_delay_s):
        ship.anchored, ship.anchor_ticks = not ship.anchored, 0
    if ship.anchored or ship.way < 1:
        ship.way = clamp(ship.way + (-TICK_S if ship.anchored else TICK_S) / sailing.anchor_stop_s, 0.0, 1.0)


@kernel
def sail(world: World, ship: Ship) -> None:
    _work_anchor(world, ship)
    ship.sail = clamp(ship.sail + hauling(ship.orders.sails) * ship.sail_per_s * TICK_S, 0.0, 1.0)
    ship.turning_radps = port_sign(ship.orders.rudder) * turn_rate_radps(world, ship)
    heading = ship.heading * small_turn(ship.turning_radps * TICK_S)
    ship.heading = scaled(heading, 1.5 - 0.5 * squared(heading))  # keeps rounding from changing its length
    ship.speed_mps = ship.way * speed_under_sail_mps(world, ship, ship.heading, ship.sail)
    ship.step_m = scaled(ship.heading, ship.speed_mps * TICK_S)
