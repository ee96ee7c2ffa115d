"""The incoming volley that a seat attends to."""

from typing import NamedTuple

from navalrogue.kernels.bits import has
from navalrogue.kernels.jit import kernel
from navalrogue.kernels.vectors import clamp, dot, scaled, squared
from navalrogue.rules.gunnery import fall_s
from navalrogue.rules.sailing import velocity_mps
from navalrogue.state import NOBODY, Ball, Ship, World


class Volley(NamedTuple):
    """The mean of one ship's balls in the air."""

    balls: int
    position_m: complex
    velocity_mps: complex
    fall_s: float


@kernel
def _miss_squared(world: World, ship: Ship, ball: Ball) -> float:
    """How near the ball comes before it falls, if the ship holds its course."""
    offset_m, closing_mps = ball.position_m - ship.position_m, ball.velocity_mps - velocity_mps(ship)
    nearest_s = clamp(-dot(offset_m, closing_mps) / (squared(closing_mps) + 1e-9), 0.0, fall_s(world, ball))
    return squared(offset_m + scaled(closing_mps, nearest_s))


@kernel
def incoming_volley(world: World, ship: Ship) -> Volley:
    """The hostile volley within the range of sight that will pass nearest; of no balls if there is none."""
    sight_m = world.rules.sailing.sight_m
    shooter, judged, least = NOBODY, 0, 1e18
    for index in range(world.ball_count):
        ball = world.balls[index]
        if has(ball.targets, ship.index) and not has(judged, ball.shooter):
            judged |= 1 << int(ball.shooter)
            miss_squared = _miss_squared(world, ship, ball)
            if miss_squared < least and squared(ball.position_m - ship.position_m) <= sight_m * sight_m:
                shooter, least = int(ball.shooter), miss_squared
    balls, position_m, mean_velocity_mps, mean_fall_s = 0, 0j, 0j, 0.0
    for index in range(world.ball_count if shooter != NOBODY else 0):
        ball = world.balls[index]
        if ball.shooter == shooter:
            balls += 1
            position_m += ball.position_m
            mean_velocity_mps += ball.velocity_mps
            mean_fall_s += fall_s(world, ball)
    share = 1 / balls if balls else 0.0
    return Volley(balls, scaled(position_m, share), scaled(mean_velocity_mps, share), mean_fall_s * share)
