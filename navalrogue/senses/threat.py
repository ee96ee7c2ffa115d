"""The incoming volley that a seat attends to."""

from typing import NamedTuple

from navalrogue.kernels.bits import has
from navalrogue.kernels.jit import expedition_kernel, kernel
from navalrogue.kernels.vectors import clamp, dot, relative, scaled, squared
from navalrogue.rules.gunnery import fall_s
from navalrogue.rules.sailing import velocity_mps
from navalrogue.senses.sightings import is_in_range
from navalrogue.state import NOBODY, Ball, Ship, World

_SCATTER = 0.2  # tangent of the angle between two balls


class Volley(NamedTuple):
    """The mean of one ship's balls in the air, or of those that fly one way if it has fired all round."""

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


@expedition_kernel
def _fly_apart(world: World, ball: Ball, other: Ball) -> bool:
    """By more than the guns scatter."""
    course = relative(ball.velocity_mps, other.velocity_mps)
    return world.rules.expedition.roster.on and abs(course.imag) > _SCATTER * course.real


@kernel
def is_threatened(world: World, ship: Ship) -> bool:
    """If not, there is no incoming volley."""
    return (world.ball_count > 0) & (not has(world.plot.spared, ship.index))


@kernel
def incoming_volley(world: World, ship: Ship) -> Volley:
    """The hostile volley within the range of sight that will pass nearest; of no balls if there is none."""
    shooter, judged, least, latest, nearest = NOBODY, 0, 1e18, 0, 0
    for index in range(world.ball_count):
        ball = world.balls[index]
        is_new = not has(judged, ball.shooter) or _fly_apart(world, ball, world.balls[latest])
        if has(ball.targets, ship.index) and is_new:
            judged, latest = judged | 1 << int(ball.shooter), index
            miss_squared = _miss_squared(world, ship, ball)
            if miss_squared < least and is_in_range(world, ship, ball.position_m):
                shooter, least, nearest = int(ball.shooter), miss_squared, index
    balls, position_m, mean_velocity_mps, mean_fall_s = 0, 0j, 0j, 0.0
    for index in range(world.ball_count if shooter != NOBODY else 0):
        ball = world.balls[index]
        if ball.shooter == shooter and not _fly_apart(world, ball, world.balls[nearest]):
            balls += 1
            position_m += ball.position_m
            mean_velocity_mps += ball.velocity_mps
            mean_fall_s += fall_s(world, ball)
    share = 1 / balls if balls else 0.0
    return Volley(balls, scaled(position_m, share), scaled(mean_velocity_mps, share), mean_fall_s * share)
