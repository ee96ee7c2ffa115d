"""The classic enemy: one service that reads the situation on to the blackboard, and one task that acts on it."""

from navalrogue.ai.aiming import hold_s
from navalrogue.ai.catalogue import leaf
from navalrogue.ai.ports import target_of
from navalrogue.ai.steering import helm_for, sail_for_wind, set_sail, side_of
from navalrogue.ai.table import FAILURE, RUNNING, SUCCESS, Key, Status
from navalrogue.kernels.jit import kernel
from navalrogue.kernels.vectors import TO_PORT, direction, length, relative, scaled, turned
from navalrogue.rules.gunnery import reload_left_s
from navalrogue.rules.sailing import port_sign
from navalrogue.state import TICK_S, Chart, Ship, Side, World
from navalrogue.world.chart import open_water_m, safe_berth_m, shore_m

IDLE_MODE, CHASE_MODE, FIGHT_MODE = 0, 1, 2

_FORGET_S = 20.0  # a foe that is out of sight is taken to hold its course for this long
_RAY_SPREAD = complex(0.906307787, 0.422618262)  # 25 degrees
_FAR_M = 1e6


@kernel
def _offset_to_foe_m(world: World, ship: Ship) -> complex:
    lookout = ship.lookout
    if lookout.foe_count:
        return target_of(world, ship).position_m - ship.position_m
    lost_s = (world.tick - lookout.foe_tick) * TICK_S
    if lookout.foe_seen and lost_s < _FORGET_S:
        return lookout.foe_m + scaled(lookout.foe_velocity_mps, lost_s) - ship.position_m
    return complex(_FAR_M, 0.0)


@kernel
def next_mode(mode: int, distance_m: float, fight_m: float, chase_m: float, escape_m: float) -> int:
    if distance_m < fight_m:
        return FIGHT_MODE
    return CHASE_MODE if distance_m < (chase_m if mode == IDLE_MODE else escape_m) else IDLE_MODE


@kernel
def _helm_off_land(world: World, chart: Chart, ship: Ship, ray_m: float) -> float:
    """Away from the side on which land is nearer; 0 if all three rays are clear."""
    start_m, berth_m = ship.position_m + scaled(ship.heading, world.hull_radius_m), safe_berth_m(world)
    if shore_m(world, chart, ship.position_m) > ray_m + 2 * berth_m:
        return 0.0
    ahead_m = open_water_m(world, chart, start_m, ship.heading, ray_m, berth_m)
    port_m = open_water_m(world, chart, start_m, ship.heading * _RAY_SPREAD, 0.6 * ray_m, berth_m)
    starboard_m = open_water_m(world, chart, start_m, ship.heading * _RAY_SPREAD.conjugate(), 0.6 * ray_m, berth_m)
    if ahead_m >= ray_m and min(port_m, starboard_m) >= 0.6 * ray_m:
        return 0.0
    if port_m == starboard_m or (ship.turning_radps != 0 and ahead_m < ray_m / 2):
        return -1.0 if ship.turning_radps < 0 else 1.0  # a turn out of a corner is seen through
    return 1.0 if port_m > starboard_m else -1.0


@leaf("ClassicMode")
def classic_mode(
    world: World,
    ship: Ship,
    mode: Key,
    held_until: Key,
    anchor: Key,
    heading: Key,
    distance: Key,
    fight_m: float = 130.0,
    chase_m: float = 350.0,
    escape_m: float = 450.0,
    least_s: float = 2.0,
) -> Status:
    """Writes the mode (0 Idle, 1 Chase, 2 Fight), which lasts `least_s` or more, the anchor for that mode,
    and the heading and distance to the target."""
    board, offset_m, now_s = ship.mind.board, _offset_to_foe_m(world, ship), world.tick * TICK_S
    wanted = next_mode(int(board[mode].real), length(offset_m), fight_m, chase_m, escape_m)
    if wanted != board[mode].real and now_s + TICK_S / 2 >= board[held_until].real:
        board[mode], board[held_until] = wanted, now_s + least_s
    board[anchor] = board[mode].real == IDLE_MODE
    board[heading], board[distance] = direction(offset_m), length(offset_m)
    return SUCCESS


@leaf("ClassicCourse")
def classic_course(
    world: World,
    chart: Chart,
    ship: Ship,
    mode: float,
    heading: complex,
    steering: Key,
    sail: Key,
    ray_m: float = 40.0,
) -> Status:
    """Writes the steering (at the target to chase, the nearer broadside to fight) and the sail for the wind.
    Rays ahead and to each side override both near land."""
    if mode == IDLE_MODE:
        return SUCCESS
    if mode == FIGHT_MODE:
        heading = turned(heading, -TO_PORT if relative(heading, ship.heading).imag > 0 else TO_PORT)
    avoiding = _helm_off_land(world, chart, ship, ray_m)
    ship.mind.board[steering] = avoiding or helm_for(world, ship, heading)
    ship.mind.board[sail] = 0.0 if avoiding else sail_for_wind(world, ship)
    return SUCCESS


@leaf("ClassicTask")
def classic_task(
    world: World,
    ship: Ship,
    mode: float,
    anchor: bool,
    heading: complex,
    distance: float,
    steering: float,
    sail: float,
    abeam: float = 0.4,
) -> Status:
    """Gives the orders on the blackboard, and in Fight fires when the cosine of the target's bearing is within
    `abeam`, with the arc for its distance and no lead. Fails in Idle."""
    orders, bearing = ship.mind.orders, relative(heading, ship.heading)
    orders.anchor = anchor
    if mode == IDLE_MODE:
        return FAILURE
    orders.rudder = side_of(steering)
    set_sail(ship, sail)
    if mode == FIGHT_MODE and abs(bearing.real) < abeam:
        wait_s = hold_s(world, ship, distance)
        if ship.gun_side == Side.NONE:
            orders.guns = side_of(bearing.imag if reload_left_s(world, ship) <= wait_s else 0.0)
        elif (world.tick - ship.held_tick + 0.5) * TICK_S >= wait_s or bearing.imag * port_sign(ship.gun_side) < 0:
            orders.guns = Side.NONE.value
    return RUNNING
