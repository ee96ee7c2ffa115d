"""Holding and releasing the guns. Reads a ship's orders; adds balls to the world."""

import math

from navalrogue.kernels.bits import bit, members
from navalrogue.kernels.hints import apart, rarely
from navalrogue.kernels.jit import kernel
from navalrogue.kernels.random import draw_between
from navalrogue.kernels.vectors import clamp, length, scaled, small_turn
from navalrogue.rules.events import report
from navalrogue.rules.expedition.kits import reload_change
from navalrogue.rules.expedition.munitions import guns_are_idle, loaded_shot, spend_volley
from navalrogue.rules.sailing import port_sign, to_ticks, top_speed_mps, velocity_mps
from navalrogue.rules.vicinity import could_come_within
from navalrogue.state import MAX_BALLS, TICK_S, Ball, EventKind, Ship, Side, World

GUN_DECK = 0.7  # the share of the hull's length along which the guns stand


@kernel
def nearest_foe(world: World, ship: Ship) -> Ship:
    """Of a ship that has one in sight."""
    return world.ships[ship.lookout.contacts[0]]


@kernel
def arc(world: World, ship: Ship) -> float:
    """How far the held guns are raised, from 0 to 1."""
    held_s = (world.tick - ship.held_tick) * TICK_S * abs(port_sign(ship.gun_side))
    return clamp(held_s / world.rules.guns.charge_s, 0.0, 1.0)


@kernel
def reload_s(world: World, ship: Ship) -> float:
    return world.rules.classes[ship.role].reload_s * (1 + reload_change(world, ship))


@kernel
def reload_left_s(world: World, ship: Ship) -> float:
    return max(ship.loaded_tick - world.tick, 0) * TICK_S


@kernel
def range_m(world: World, ship: Ship, raised: float) -> float:
    """From the muzzle to the splash, as seen from the ship, at an arc from 0 to 1."""
    guns = world.rules.guns
    return (guns.min_range_m + raised * (guns.max_range_m - guns.min_range_m)) * ship.range_factor


@kernel
def launch_mps(world: World, ship: Ship, reach_m: float) -> tuple[float, float]:
    """The outward and upward speeds of the flatter trajectory that meets the sea at `reach_m`."""
    guns = world.rules.guns
    speed_squared, gravity = guns.muzzle_mps * guns.muzzle_mps * ship.range_factor, guns.gravity_mps2
    drop = gravity * (gravity * reach_m * reach_m - 2 * guns.muzzle_height_m * speed_squared)
    root = math.sqrt(clamp(speed_squared * speed_squared - drop, 0.0, math.inf))
    slope = (speed_squared - root) / (gravity * reach_m)
    outward_mps = math.sqrt(speed_squared / (1 + slope * slope))
    return outward_mps, outward_mps * slope


@kernel
def fall_s(world: World, ball: Ball) -> float:
    """Time until a ball meets the sea."""
    gravity = world.rules.guns.gravity_mps2
    return (ball.climb_mps + math.sqrt(ball.climb_mps * ball.climb_mps + 2 * gravity * ball.height_m)) / gravity


@kernel
def _foes_within_reach(world: World, ship: Ship, ball: Ball) -> int:
    """Every foe that could come near the ball before it falls, whatever either does."""
    targets, flight_s = 0, fall_s(world, ball)
    margin_m = 2 * world.hull_radius_m + world.rules.boss.near_miss_m
    reach_m = 1.5 * length(ball.velocity_mps) * flight_s + margin_m
    for index in members(
        could_come_within(world, ship.position_m, reach_m, 1.5 * flight_s) & ~world.teams[ship.team]
    ):
        foe = world.ships[index]
        closing_mps = length(ball.velocity_mps) + top_speed_mps(world, foe)
        if length(foe.position_m - ship.position_m) < 1.5 * closing_mps * flight_s + margin_m:
            targets |= bit(index)
    return targets


@kernel
def _load_ball(world: World, ship: Ship, ball: Ball, outward: complex, reach_m: float, along: float) -> None:
    """`along` is the gun's place on the gun deck, from -0.5 at the stern to 0.5 at the bow."""
    guns, sailing = world.rules.guns, world.rules.sailing
    reach_m *= 1 + guns.range_spread * draw_between(world.play, -1.0, 1.0)
    outward_mps, ball.climb_mps = launch_mps(world, ship, reach_m)
    aim = outward * small_turn(guns.aim_spread_rad * draw_between(world.play, -1.0, 1.0))
    ball.velocity_mps = velocity_mps(ship) + scaled(aim, outward_mps)
    ball.position_m = ship.position_m + scaled(outward, sailing.hull_beam_m / 2)
    ball.position_m += scaled(ship.heading, along * GUN_DECK * sailing.hull_length_m)
    ball.height_m, ball.flown_s, ball.shooter = guns.muzzle_height_m, 0.0, ship.index
    ball.free_ticks = ball.clear_ticks = 0


@kernel
def fire_balls(world: World, ship: Ship, outward: complex, reach_m: float, balls: int, shot: int) -> None:
    """Balls for which the pool has no room are not fired."""
    first = world.ball_count
    world.ball_count = first + balls if first + balls < MAX_BALLS else MAX_BALLS
    for gun in range(world.ball_count - first):
        ball = world.balls[first + gun]
        _load_ball(world, ship, ball, outward, reach_m, (gun + 0.5) / balls - 0.5)
        ball.shot, ball.targets = shot, world.balls[first].targets if gun else _foes_within_reach(world, ship, ball)
        world.plot.spared = (world.plot.spared if first + gun else -1) & ~ball.targets


@kernel
@apart
def _fire(world: World, ship: Ship) -> None:
    guns, abeam = world.rules.guns, ship.heading * complex(0.0, port_sign(ship.gun_side))
    fire_balls(world, ship, abeam, range_m(world, ship, arc(world, ship)), guns.balls, loaded_shot(world, ship))
    spend_volley(world, ship)
    ship.loaded_tick = world.tick + to_ticks(reload_s(world, ship))
    ship.volley_hits = 0
    ship.tally.volleys += 1
    report(world, EventKind.VOLLEY, ship.index, ship.position_m, guns.muzzle_height_m, ship.gun_side)


@kernel
def work_guns(world: World, ship: Ship) -> None:
    """Any change of the order is a release, which fires if the cooldown is over."""
    changes = ship.orders.guns != ship.gun_side
    is_released = changes & (ship.gun_side != Side.NONE) & (world.tick >= ship.loaded_tick)
    if rarely(is_released) and not guns_are_idle(world, ship):
        _fire(world, ship)
    ship.gun_side, ship.held_tick = ship.orders.guns, world.tick if changes else ship.held_tick
