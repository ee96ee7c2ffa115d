"""Anchor, sails and rudder. Reads a ship's orders and the wind; writes the steps that it wants to take."""

from typing import Annotated

import numpy as np

from navalrogue.kernels.hints import inlined, rarely
from navalrogue.kernels.jit import kernel
from navalrogue.kernels.records import Array, dtype_of
from navalrogue.kernels.vectors import clamp, dot, scaled, small_turn, turned
from navalrogue.rules.expedition.kits import speed_lost_mps, top_speed_gain_mps, turn_lost_radps
from navalrogue.state import DECISION_TICKS, TICK_S, TICKS_PER_S, Ship, World

# Tables, as the processor cannot guess a branch on an order.
_SIGNS = np.array([0.0, 1.0, -1.0, 0.0])  # by Side, and by Sails
_GATHERS_WAY = np.array([1.0, -1.0])  # by whether the anchor holds

_ForEachTick = Annotated[Array[float], DECISION_TICKS]


class Legs:
    """How a ship would sail the next few ticks, if nothing were in the way. All are worked out side by side."""

    sail_before: _ForEachTick
    sail: _ForEachTick
    way: _ForEachTick
    turning_radps: _ForEachTick
    turn_cos: _ForEachTick
    turn_sin: _ForEachTick
    heading_east: _ForEachTick
    heading_north: _ForEachTick
    speed_mps: _ForEachTick
    step_m: Annotated[Array[complex], DECISION_TICKS]


LEGS = dtype_of(Legs)


@kernel
def to_ticks(seconds: float) -> int:
    return int(seconds * TICKS_PER_S + 0.5)


@kernel
def port_sign(side: int) -> float:
    """1 for port, -1 for starboard and 0 for neither."""
    return float(_SIGNS[side & 3])  # an event's amount may be any number


@kernel
def hauling(sails: int) -> float:
    """1 for an order to lower the sails, -1 to furl them and 0 to hold them."""
    return float(_SIGNS[sails])


@kernel
def velocity_mps(ship: Ship) -> complex:
    return scaled(ship.heading, ship.speed_mps)


@kernel
def speed_under_sail_mps(world: World, ship: Ship, heading: complex, sail: float) -> float:
    usual_mps = ship.base_speed_mps + dot(heading, world.wind_mps) * sail
    return usual_mps - speed_lost_mps(world, ship, heading, sail, usual_mps)


@kernel
def present_top_speed_mps(world: World, ship: Ship) -> float:
    """No less than the ship can make as it is."""
    wind_mps = world.wind_mps
    return ship.base_speed_mps + abs(wind_mps.real) + abs(wind_mps.imag) + top_speed_gain_mps(world, ship)


@kernel
def top_speed_mps(world: World, ship: Ship) -> float:
    """More than the ship can make, even if it buys an upgrade."""
    wind_mps = world.wind_mps
    return 2 * ship.base_speed_mps + abs(wind_mps.real) + abs(wind_mps.imag) + top_speed_gain_mps(world, ship)


@kernel
def _turn_rate_radps(world: World, ship: Ship, sail: float) -> float:
    usual_radps = ship.turn_radps * (1 - world.rules.sailing.full_sail_turn_loss * sail)
    return usual_radps - turn_lost_radps(world, ship, usual_radps)


@kernel
def turn_rate_radps(world: World, ship: Ship) -> float:
    return _turn_rate_radps(world, ship, ship.sail)


@kernel
def anchor_ordered(ship: Ship) -> bool:
    """The anchor order that the last tick acted on."""
    return ship.anchored != (ship.anchor_ticks != 0)


@kernel
def _ticks_to_anchor_change(world: World, ship: Ship) -> int:
    """Before the one in which an order takes effect, which is once it has stood for the whole delay."""
    waiting = max(world.scales.anchor_delay_ticks - ship.anchor_ticks - 1, 0)
    return waiting + DECISION_TICKS * ((ship.orders.anchor != 0) == ship.anchored)


@kernel
def work_anchor(world: World, ship: Ship, ticks: int) -> None:
    if rarely(_ticks_to_anchor_change(world, ship) < ticks):
        ship.anchored = not ship.anchored
    ship.anchor_ticks = (ship.anchor_ticks + ticks) * ((ship.orders.anchor != 0) != ship.anchored)


@kernel
@inlined
def _plan_rigging(world: World, ship: Ship, legs: Legs, ticks: int) -> None:
    sail, way, hauled = ship.sail, ship.way, hauling(ship.orders.sails) * ship.sail_per_s * TICK_S
    change_tick = _ticks_to_anchor_change(world, ship)
    for leg in range(ticks):
        legs.sail_before[leg], sail = clamp(sail, 0.0, 1.0), sail + hauled  # once past a limit, it stays so
        gathered = _GATHERS_WAY[int(ship.anchored) ^ int(leg >= change_tick)] * world.scales.way_per_tick
        way = clamp(way + gathered, 0.0, 1.0)
        legs.sail[leg], legs.way[leg] = clamp(sail, 0.0, 1.0), way


@kernel
@inlined
def plan_legs(world: World, ship: Ship, legs: Legs, ticks: int) -> None:
    _plan_rigging(world, ship, legs, ticks)
    for leg in range(ticks):
        turning_radps = port_sign(ship.orders.rudder) * _turn_rate_radps(world, ship, legs.sail_before[leg])
        turn = small_turn(turning_radps * TICK_S)
        legs.turning_radps[leg], legs.turn_cos[leg], legs.turn_sin[leg] = turning_radps, turn.real, turn.imag
    heading = ship.heading
    for leg in range(ticks):
        heading = turned(heading, complex(legs.turn_cos[leg], legs.turn_sin[leg]))
        legs.heading_east[leg], legs.heading_north[leg] = heading.real, heading.imag
    for leg in range(ticks):
        heading = complex(legs.heading_east[leg], legs.heading_north[leg])
        speed_mps = legs.way[leg] * speed_under_sail_mps(world, ship, heading, legs.sail[leg])
        legs.speed_mps[leg], legs.step_m[leg] = speed_mps, scaled(heading, speed_mps * TICK_S)


@kernel
def take_leg(ship: Ship, legs: Legs, leg: int) -> None:
    """Set the ship on it. It has yet to move."""
    ship.sail, ship.way, ship.turning_radps = legs.sail[leg], legs.way[leg], legs.turning_radps[leg]
    ship.heading, ship.speed_mps = complex(legs.heading_east[leg], legs.heading_north[leg]), legs.speed_mps[leg]
    ship.step_m = legs.step_m[leg]
