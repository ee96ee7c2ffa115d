"""Gunnery that leads its target, from what a seat can see of it."""

import math

from navalrogue.kernels.jit import kernel
from navalrogue.kernels.vectors import clamp, length, scaled
from navalrogue.rules.gunnery import launch_mps
from navalrogue.rules.sailing import velocity_mps
from navalrogue.state import DECISION_S, Ship, World


@kernel
def run_on_m(ship: Ship, speed_mps: float, turning_radps: float, seconds: float) -> complex:
    """How far a ship moves along a steady turn, by the first terms of the arc's series."""
    angle = turning_radps * seconds
    bend = complex(1 - angle * angle / 6, angle * (1 / 2 - angle * angle / 24))
    return scaled(ship.heading * bend, speed_mps * seconds)


@kernel
def aim_m(world: World, ship: Ship, foe: Ship, turn_lead: float) -> complex:
    """Where the foe will be when a volley arrives, from where the balls' inherited motion takes the ship."""
    offset_m = foe.position_m - ship.position_m
    ball_mps, lead_m = world.rules.guns.muzzle_mps * math.sqrt(ship.range_factor), offset_m
    for _ in range(2):
        flight_s = clamp(length(lead_m) / ball_mps, 0.0, 4.0)
        lead_m = offset_m + run_on_m(foe, foe.speed_mps, turn_lead * foe.turning_radps, flight_s)
        lead_m -= scaled(velocity_mps(ship), flight_s)
    return lead_m


@kernel
def hold_s(world: World, ship: Ship, reach_m: float) -> float:
    """The whole decisions for which the guns must be held to carry this far."""
    guns = world.rules.guns
    raised = (reach_m / ship.range_factor - guns.min_range_m) / (guns.max_range_m - guns.min_range_m + 1e-9)
    return DECISION_S * math.ceil(clamp(raised, 1e-3, 1.0) * guns.charge_s / DECISION_S - 1e-9)


@kernel
def flies_over(world: World, ship: Ship, range_m: float, reach_m: float) -> bool:
    """Whether a volley of this range clears a hull that lies at `reach_m`."""
    outward_mps, climb_mps = launch_mps(world, ship, range_m)
    guns, flight_s = world.rules.guns, reach_m / outward_mps
    height_m = guns.muzzle_height_m + flight_s * (climb_mps - guns.gravity_mps2 * flight_s / 2)
    return height_m > world.rules.sailing.hull_height_m
