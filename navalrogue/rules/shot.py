"""Balls in flight. Each tick's path is swept against hulls and land, so that nothing tunnels."""

from navalrogue.kernels.bits import members
from navalrogue.kernels.jit import kernel
from navalrogue.kernels.records import assign
from navalrogue.kernels.vectors import length, relative, scaled, squared
from navalrogue.rules.damage import hurt, rouse_fleet
from navalrogue.rules.events import report
from navalrogue.state import NOBODY, TICK_S, Ball, Chart, EventKind, Ship, World
from navalrogue.world.chart import land_height_m

LONG_FLIGHT_S = 2.3
MISS = 2.0  # later than any share of a tick


@kernel
def _clip(enter: float, leave: float, start: float, step: float, half: float) -> tuple[float, float]:
    """Narrow a span of the tick to the part in which `start + share * step` is within `half` of zero."""
    if step == 0:
        return (enter, leave) if abs(start) <= half else (MISS, leave)
    first, last = -start / step - half / abs(step), -start / step + half / abs(step)
    return first if first > enter else enter, last if last < leave else leave


@kernel
def meets_hull(world: World, ship: Ship, ball: Ball, step_m: complex, rise_m: float) -> float:
    """The share of the tick at which the ball enters the hull's box, or MISS. The ship has already moved."""
    sailing = world.rules.sailing
    start_m = relative(ball.position_m - ship.position_m + ship.step_m, ship.heading)
    travel_m, half_height_m = relative(step_m - ship.step_m, ship.heading), sailing.hull_height_m / 2
    enter, leave = _clip(0.0, 1.0, start_m.real, travel_m.real, sailing.hull_length_m / 2)
    enter, leave = _clip(enter, leave, start_m.imag, travel_m.imag, sailing.hull_beam_m / 2)
    enter, leave = _clip(enter, leave, ball.height_m - half_height_m, rise_m, half_height_m)
    return enter if enter <= leave else MISS


@kernel
def _meets_land(world: World, chart: Chart, ball: Ball, step_m: complex, rise_m: float) -> float:
    """The same for land, sampled at least twice a cell."""
    samples = 1 + int(1.5 * (abs(step_m.real) + abs(step_m.imag)) * world.cells_per_m)
    for sample in range(1, samples + 1):
        share = sample / samples
        height_m = land_height_m(world, chart, ball.position_m + scaled(step_m, share))
        if height_m > 0 and height_m >= ball.height_m + share * rise_m:
            return share
    return MISS


@kernel
def _strike(world: World, ball: Ball, victim: Ship) -> None:
    shooter = world.ships[ball.shooter]
    damage = hurt(world, victim, world.rules.classes[shooter.role].ball_damage, shooter.index)
    shooter.volley_hits += 1
    tally = shooter.tally
    tally.damage_dealt += damage
    tally.balls_hit += 1
    tally.long_hits += ball.flown_s >= LONG_FLIGHT_S
    if shooter.volley_hits > tally.best_volley:
        tally.best_volley = shooter.volley_hits
    report(world, EventKind.HIT, victim.index, ball.position_m, ball.height_m, damage)


@kernel
def _miss(world: World, ball: Ball, kind: EventKind) -> None:
    report(world, kind, ball.shooter, ball.position_m, ball.height_m, 0.0)
    for index in members(ball.targets & world.fleet & world.afloat):
        if length(world.ships[index].position_m - ball.position_m) <= world.rules.boss.near_miss_m:
            rouse_fleet(world)


@kernel
def _fly(world: World, chart: Chart, ball: Ball) -> bool:
    """Move a ball by one tick, or to whatever stops it. True if it flies on."""
    slowing_mps = world.rules.guns.gravity_mps2 * TICK_S
    step_m, rise_m = scaled(ball.velocity_mps, TICK_S), (ball.climb_mps - slowing_mps / 2) * TICK_S
    stop, victim = _meets_land(world, chart, ball, step_m, rise_m), NOBODY
    reach_m = world.hull_radius_m + abs(step_m.real) + abs(step_m.imag) + 5.0  # a ship's own step is under 5 m
    for index in members(ball.targets & world.afloat):
        if squared(world.ships[index].position_m - ball.position_m) < reach_m * reach_m:
            share = meets_hull(world, world.ships[index], ball, step_m, rise_m)
            if share < stop:
                stop, victim = share, index
    splashes = stop == MISS and ball.height_m + rise_m <= 0
    share = -ball.height_m / rise_m if splashes else 1.0 if stop == MISS else stop
    ball.position_m += scaled(step_m, share)
    ball.height_m += rise_m * share
    ball.climb_mps -= slowing_mps
    ball.flown_s += TICK_S
    if victim != NOBODY:
        _strike(world, ball, world.ships[victim])
    elif splashes or stop != MISS:
        _miss(world, ball, EventKind.SPLASH if splashes else EventKind.LAND_HIT)
    return stop == MISS and not splashes


@kernel
def fly_balls(world: World, chart: Chart) -> None:
    for index in range(world.ball_count - 1, -1, -1):
        if not _fly(world, chart, world.balls[index]):
            world.ball_count -= 1
            assign(world.balls[index], world.balls[world.ball_count])
