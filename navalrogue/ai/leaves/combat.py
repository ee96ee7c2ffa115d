"""Leaves for a fight. They act on the target, and fail if no foe is in sight."""

from enum import IntEnum

from navalrogue.ai.aiming import aim_m, flies_over, hold_s, run_on_m
from navalrogue.ai.catalogue import leaf
from navalrogue.ai.leaves.logic import status_of
from navalrogue.ai.leaves.navigation import route_to
from navalrogue.ai.ports import is_passive, target_of
from navalrogue.ai.steering import make_way, set_sail, side_of
from navalrogue.ai.table import FAILURE, RUNNING, SUCCESS, Status
from navalrogue.kernels.jit import kernel
from navalrogue.kernels.vectors import clamp, direction, dot, from_angle, length, relative, scaled
from navalrogue.rules.gunnery import GUN_DECK, arc, range_m, reload_left_s
from navalrogue.rules.sailing import hauling, port_sign, speed_under_sail_mps, turn_rate_radps, velocity_mps
from navalrogue.senses.threat import Volley, incoming_volley
from navalrogue.state import DECISION_S, NOBODY, TICK_S, Chart, Ship, Side, World

_QUARTER_TURN = 1.5707963267948966
_SHORT_M = 4.0  # a volley is laid this far beyond the near side of the hull, so that short balls still strike


class Preference(IntEnum):
    NEAREST = 0
    WEAKEST = 1


@leaf("PickTarget", "Condition")
def pick_target(world: World, ship: Ship, prefer: Preference = Preference.NEAREST, provoke: bool = True) -> Status:
    """Makes a foe in sight the target. Unless `provoke` is set, it passes over a boss fleet that is passive."""
    chosen = NOBODY
    for rank in range(ship.lookout.foe_count):
        foe = world.ships[ship.lookout.contacts[rank]]
        better = chosen == NOBODY or (
            prefer == Preference.WEAKEST and foe.durability < world.ships[chosen].durability
        )
        if better and (provoke or not is_passive(world, foe)):
            chosen = int(foe.index)
    ship.mind.target = chosen
    return status_of(chosen != NOBODY)


@leaf("Engage")
def engage(world: World, chart: Chart, ship: Ship, distance_m: float = 130.0, turn_lead: float = 0.0) -> Status:
    """Works towards this distance while reloading, and has a broadside on the lead point when loaded."""
    if not ship.lookout.foe_count:
        return FAILURE
    lead_m = aim_m(world, ship, target_of(world, ship), turn_lead)
    reach_m, towards = length(lead_m), direction(lead_m)
    beyond_m = reach_m - min(range_m(world, ship, 1.0) - 5, distance_m + 40)
    spare_s = reload_left_s(world, ship) - hold_s(world, ship, reach_m) / 2
    # The bow may swing only as far off the beam as it can swing back before the guns can bear.
    swing = max(turn_rate_radps(world, ship) * spare_s, 0.0) + max(beyond_m, 0.0) / 25
    closing = clamp(clamp((reach_m - distance_m) / 30, -swing, swing), -_QUARTER_TURN, _QUARTER_TURN)
    sign = 1.0 if relative(towards, ship.heading).imag > 0 else -1.0
    make_way(world, chart, ship, towards * from_angle(-sign * (_QUARTER_TURN - closing)), 1e3)
    return RUNNING


@kernel
def _should_release(world: World, ship: Ship, offset_m: complex, reach_m: float, tolerance_m: float) -> bool:
    """An arc cannot be lowered, so the last decision at which it is low enough takes a worse shot."""
    guns, raised = world.rules.guns, arc(world, ship)
    on_side, held_s = offset_m.imag * port_sign(ship.gun_side) > 0, (world.tick - ship.held_tick) * TICK_S
    if world.tick < ship.loaded_tick:  # letting go is free
        return not on_side or held_s + reload_left_s(world, ship) > hold_s(world, ship, reach_m) + DECISION_S * 1.5
    next_range_m = range_m(world, ship, min(raised + DECISION_S / guns.charge_s, 1.0))
    carries = range_m(world, ship, raised) >= reach_m or (raised == 1 and next_range_m >= reach_m - 3 * _SHORT_M)
    if on_side and carries and not flies_over(world, ship, range_m(world, ship, raised), reach_m):
        return abs(offset_m.real) < tolerance_m * (3 if flies_over(world, ship, next_range_m, reach_m) else 1)
    return held_s > 2 * guns.charge_s and length(offset_m) < 0.8 * next_range_m


@leaf("Fire")
def fire(
    world: World, ship: Ship, tolerance_m: float = 12.0, turn_lead: float = 0.0, within_m: float = 1000.0
) -> Status:
    """Holds the guns for the lead point's range, and succeeds as it releases them. It does not steer."""
    if not ship.lookout.foe_count:
        return FAILURE
    offset_m = relative(aim_m(world, ship, target_of(world, ship), turn_lead), ship.heading)
    reach_m, orders = length(offset_m) - world.rules.sailing.hull_beam_m + _SHORT_M, ship.mind.orders
    if ship.gun_side != Side.NONE:
        if _should_release(world, ship, offset_m, reach_m, tolerance_m):
            orders.guns = Side.NONE.value
            return SUCCESS if world.tick >= ship.loaded_tick else RUNNING
        return RUNNING
    wait_s = hold_s(world, ship, reach_m)
    bears = abs(offset_m.real) < tolerance_m + 0.5 * reach_m * turn_rate_radps(world, ship) * wait_s
    if bears and reach_m <= min(within_m, range_m(world, ship, 1.0)) and reload_left_s(world, ship) <= wait_s:
        orders.guns = side_of(offset_m.imag)
    return RUNNING


@kernel
def _exposure(world: World, ship: Ship, volley: Volley, helm: float, haul: float, anchor: bool) -> float:
    """The share of a volley that would strike if these orders stood until it arrived."""
    sailing, course = world.rules.sailing, direction(volley.velocity_mps)
    offset_m = ship.position_m - volley.position_m
    closing_mps = dot(volley.velocity_mps - velocity_mps(ship), course)
    seconds = clamp(dot(offset_m, course) / closing_mps, 0.0, volley.fall_s)
    turning_radps = helm * turn_rate_radps(world, ship)
    mean_sail = clamp(ship.sail + haul * ship.sail_per_s * seconds / 2, 0.0, 1.0)
    acting_s = seconds - sailing.anchor_delay_s + ship.anchor_ticks * TICK_S if anchor != ship.anchored else seconds
    change = max(acting_s, 0.0) * max(acting_s, 0.0) / (2 * sailing.anchor_stop_s * max(seconds, TICK_S))
    way = clamp(ship.way + (-change if anchor else change), 0.0, 1.0)
    speed_mps = way * speed_under_sail_mps(world, ship, ship.heading, mean_sail)
    place_m = relative(offset_m + run_on_m(ship, speed_mps, turning_radps, seconds), course)
    lie = relative(ship.heading * from_angle(turning_radps * seconds), course)
    across_m = (abs(lie.imag) * sailing.hull_length_m + abs(lie.real) * sailing.hull_beam_m) / 2
    along_m = (abs(lie.real) * sailing.hull_length_m + abs(lie.imag) * sailing.hull_beam_m) / 2
    spread_m = GUN_DECK * sailing.hull_length_m / 2 + 1
    covered_m = min(place_m.imag + across_m, spread_m) - max(place_m.imag - across_m, -spread_m)
    overshoot_m = length(volley.velocity_mps) * volley.fall_s - place_m.real + along_m
    return max(covered_m, 0.0) / (2 * spread_m) * clamp(0.5 + overshoot_m / 16, 0.0, 1.0) * (place_m.real > 0)


@kernel
def exposure_as_ordered(world: World, ship: Ship, volley: Volley) -> float:
    orders = ship.mind.orders
    return _exposure(world, ship, volley, port_sign(orders.rudder), hauling(orders.sails), orders.anchor != 0)


@leaf("Dodge")
def dodge(world: World, ship: Ship, gain: float = 0.03, aim_cost: float = 1.0) -> Status:
    """Overrides the orders given so far with those that best slip an incoming volley, if that saves `gain` of
    its balls, and `aim_cost` more for a turn that leaves no time to aim again. Fails otherwise."""
    volley, orders = incoming_volley(world, ship), ship.mind.orders
    if not volley.balls:
        return FAILURE
    planned, dodged = port_sign(orders.rudder), False
    least = exposure_as_ordered(world, ship, volley) - gain
    turn_cost = aim_cost * clamp(2 * volley.fall_s - reload_left_s(world, ship), 0.0, 1.0)
    for manoeuvre in range(12 if least > 0 else 0):
        helm, lower, anchor = manoeuvre % 3 - 1.0, manoeuvre // 3 & 1, manoeuvre >= 6
        cost = _exposure(world, ship, volley, helm, 2.0 * lower - 1, anchor) + turn_cost * (helm != planned)
        if cost < least:
            least, dodged = cost, True
            orders.rudder, orders.anchor = side_of(helm), anchor
            set_sail(ship, lower)
    return status_of(dodged)


@leaf("TakeWind")
def take_wind(world: World, chart: Chart, ship: Ship, distance_m: float = 170.0) -> Status:
    """Closes on the target by way of its windward side, and succeeds at this distance."""
    if not ship.lookout.foe_count:
        return FAILURE
    foe_m = target_of(world, ship).position_m
    if length(foe_m - ship.position_m) <= distance_m:
        return SUCCESS
    bearing = direction(direction(ship.position_m - foe_m) - scaled(direction(world.wind_mps), 0.7))
    route_to(world, chart, ship, foe_m + scaled(bearing, 0.8 * distance_m), 0.0)
    return RUNNING
