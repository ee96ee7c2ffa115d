"""Anchor, sails and rudder. Reads a ship's orders and the wind; writes the step that it wants to take."""

from navalrogue.kernels.jit import kernel
from navalrogue.kernels.vectors import clamp, dot, either_way, scaled, small_turn, turned
from navalrogue.rules.expedition.kits import speed_lost_mps, top_speed_gain_mps, turn_lost_radps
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
    usual_mps = ship.base_speed_mps + dot(heading, world.wind_mps) * sail
    return usual_mps - speed_lost_mps(world, ship, heading, sail, usual_mps)


@kernel
def top_speed_mps(world: World, ship: Ship) -> float:
    """More than the ship can make, even if it buys an upgrade."""
    wind_mps = world.wind_mps
    return 2 * ship.base_speed_mps + abs(wind_mps.real) + abs(wind_mps.imag) + top_speed_gain_mps(world, ship)


@kernel
def turn_rate_radps(world: World, ship: Ship) -> float:
    usual_radps = ship.turn_radps * (1 - world.rules.sailing.full_sail_turn_loss * ship.sail)
    return usual_radps - turn_lost_radps(world, ship, usual_radps)


@kernel
def anchor_ordered(ship: Ship) -> bool:
    """The anchor order that the last tick acted on."""
    return ship.anchored != (ship.anchor_ticks != 0)


@kernel
def _work_anchor(world: World, ship: Ship) -> None:
    """An order takes effect once it has stood for the whole delay. Arithmetic here is quicker than branches."""
    ticks = (ship.anchor_ticks + 1) * ((ship.orders.anchor != 0) != ship.anchored)
    takes_effect = (ticks != 0) & (ticks >= world.scales.anchor_delay_ticks)
    ship.anchored, ship.anchor_ticks = ship.anchored != takes_effect, ticks * (not takes_effect)
    ship.way = clamp(ship.way + (1 - 2 * ship.anchored) * world.scales.way_per_tick, 0.0, 1.0)


@kernel
def sail(world: World, ship: Ship) -> None:
    _work_anchor(world, ship)
    ship.turning_radps = port_sign(ship.orders.rudder) * turn_rate_radps(world, ship)
    ship.heading = turned(ship.heading, small_turn(ship.turning_radps * TICK_S))
    ship.sail = clamp(ship.sail + hauling(ship.orders.sails) * ship.sail_per_s * TICK_S, 0.0, 1.0)
    ship.speed_mps = ship.way * speed_under_sail_mps(world, ship, ship.heading, ship.sail)
    ship.step_m = scaled(ship.heading, ship.speed_mps * TICK_S)
