"""Balls in flight. Each tick's path is swept against hulls and land, so that nothing tunnels."""

from navalrogue.kernels.bits import members
from navalrogue.kernels.hints import apart
from navalrogue.kernels.jit import kernel
from navalrogue.kernels.records import assign
from navalrogue.kernels.vectors import clamp, length, lesser, relative, scaled, squared
from navalrogue.rules.damage import hurt, rouse_fleet
from navalrogue.rules.events import report
from navalrogue.rules.expedition.effects import damage_spared, is_evaded
from navalrogue.rules.expedition.lagoon import barrier_nearness, is_barred
from navalrogue.rules.gunnery import fall_s
from navalrogue.rules.sailing import top_speed_mps
from navalrogue.state import NOBODY, TICK_S, TICKS_PER_S, TOP_SPEED_MPS, Ball, Chart, EventKind, Ship, World
from navalrogue.world.chart import cell_at, land_height_m, sounding
from navalrogue.world.tiles import FARTHEST_SQUARED, SHORE_CELLS

LONG_FLIGHT_S = 2.3
_LOOK_AHEAD_TICKS = 200
_OFFSHORE_SQUARED = 9  # from this far off, in cells, it pays to skip ahead
_ROUNDING = 1e-6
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
def _samples(world: World, step_m: complex) -> int:
    return 1 + int(1.5 * (abs(step_m.real) + abs(step_m.imag)) * world.cells_per_m)


@kernel
def _meets_land(
    world: World, chart: Chart, start_m: complex, start_height_m: float, step_m: complex, rise_m: float
) -> float:
    """The same for land, sampled at least twice a cell."""
    samples = _samples(world, step_m)
    for sample in range(1, samples + 1):
        share = sample / samples if sample < samples else 1.0
        height_m = land_height_m(world, chart, start_m + scaled(step_m, share))
        if height_m > 0 and height_m >= start_height_m + share * rise_m:
            return share
    return MISS


@kernel
def land_ball(world: World, shooter: Ship, victim: Ship, shot: int) -> float:
    """Returns the durability that it takes."""
    usual = world.rules.classes[shooter.role].ball_damage
    damage = hurt(world, victim, usual - damage_spared(world, shooter, victim, shot, usual), shooter.index)
    shooter.tally.damage_dealt += damage
    return damage


@kernel
def _strike(world: World, ball: Ball, victim: Ship) -> None:
    shooter = world.ships[ball.shooter]
    damage = land_ball(world, shooter, victim, ball.shot)
    shooter.volley_hits += 1
    tally = shooter.tally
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
def _move(world: World, ball: Ball, share: float) -> None:
    ball.position_m += scaled(ball.velocity_mps, share * TICK_S)
    ball.height_m += share * _rise_m(world, ball.climb_mps)
    ball.climb_mps -= world.rules.guns.gravity_mps2 * TICK_S
    ball.flown_s += TICK_S


@kernel
def _rise_m(world: World, climb_mps: float) -> float:
    return (climb_mps - world.rules.guns.gravity_mps2 * TICK_S / 2) * TICK_S


@kernel
def _may_strike_land(world: World, chart: Chart, ball: Ball, seconds: float) -> bool:
    """A tick's path is straight, and so lies a little below the parabola."""
    gravity = world.rules.guns.gravity_mps2
    height_m = ball.height_m + seconds * (ball.climb_mps - gravity * seconds / 2) - gravity * TICK_S * TICK_S / 4
    return land_height_m(world, chart, ball.position_m + scaled(ball.velocity_mps, seconds)) >= height_m


@kernel
def _clear_ticks(world: World, chart: Chart, ball: Ball) -> int:
    """Before the first tick in which the sea, land or the barrier could stop the ball."""
    speed_mps = length(ball.velocity_mps) + _ROUNDING
    seconds = lesser(fall_s(world, ball), 1 / (speed_mps * barrier_nearness(world, ball.position_m) + _ROUNDING))
    ticks = int(clamp(seconds * TICKS_PER_S - _ROUNDING, 0.0, _LOOK_AHEAD_TICKS))
    samples, sample = _samples(world, scaled(ball.velocity_mps, TICK_S)), 1
    sample_s = TICK_S / samples
    samples_per_cell = world.rules.terrain.cell_m / (speed_mps * sample_s)
    while sample <= ticks * samples:
        row, column = cell_at(world, ball.position_m + scaled(ball.velocity_mps, sample * sample_s))
        found = sounding(chart, row, column)
        if found > FARTHEST_SQUARED:
            if _may_strike_land(world, chart, ball, sample * sample_s):
                return (sample - 1) // samples
        elif found >= _OFFSHORE_SQUARED:
            sample += int((SHORE_CELLS[found] - 1.42) * samples_per_cell)
        sample += 1
    return ticks


@kernel
def _free_ticks(world: World, ball: Ball) -> int:
    """Whole ticks in which the ball can meet neither sea, land nor hull, and so needs no tests."""
    clear_ticks = max(ball.clear_ticks, 1) - 1
    if not ball.targets & world.afloat:
        return clear_ticks
    speed_mps = length(ball.velocity_mps) + 1e-9
    course, free_s = scaled(ball.velocity_mps, 1 / speed_mps), (clear_ticks + 0.5) * TICK_S
    for index in members(ball.targets & world.afloat):
        ship = world.ships[index]
        place_m, ship_mps = relative(ship.position_m - ball.position_m, course), top_speed_mps(world, ship)
        if place_m.real > -world.hull_radius_m or ship_mps > speed_mps:  # or the ball has gone by for good
            along_s = (abs(place_m.real) - world.hull_radius_m) / (speed_mps + ship_mps)
            across_s = (abs(place_m.imag) - world.hull_radius_m) / (ship_mps + 1e-9)
            free_s = clamp(along_s if along_s > across_s else across_s, 0.0, free_s)
    return int(free_s * TICKS_PER_S)


@kernel
@apart
def _fly(world: World, chart: Chart, ball: Ball) -> bool:
    """Move a ball by one tick, or to whatever stops it. True if it flies on."""
    step_m, rise_m = scaled(ball.velocity_mps, TICK_S), _rise_m(world, ball.climb_mps)
    ball.clear_ticks = ball.clear_ticks - 1 if ball.clear_ticks else _clear_ticks(world, chart, ball)
    is_clear = ball.clear_ticks > 0
    if not is_clear and is_barred(world, ball.position_m):
        _miss(world, ball, EventKind.LAND_HIT)
        return False
    stop = MISS if is_clear else _meets_land(world, chart, ball.position_m, ball.height_m, step_m, rise_m)
    victim = NOBODY
    reach_m = world.hull_radius_m + abs(step_m.real) + abs(step_m.imag) + TOP_SPEED_MPS * TICK_S
    for index in members(ball.targets & world.afloat):
        if squared(world.ships[index].position_m - ball.position_m) < reach_m * reach_m:
            share = meets_hull(world, world.ships[index], ball, step_m, rise_m)
            if share < stop and not is_evaded(world, ball, world.ships[index]):
                stop, victim = share, index
    splashes = stop == MISS and ball.height_m + rise_m <= 0
    _move(world, ball, -ball.height_m / rise_m if splashes else 1.0 if stop == MISS else stop)
    if victim != NOBODY:
        _strike(world, ball, world.ships[victim])
    elif splashes or stop != MISS:
        _miss(world, ball, EventKind.SPLASH if splashes else EventKind.LAND_HIT)
    else:
        ball.free_ticks = _free_ticks(world, ball)
    return stop == MISS and not splashes


@kernel
def _coast(world: World, ball: Ball, ticks: int) -> None:
    ball.free_ticks, ball.clear_ticks = ball.free_ticks - ticks, ball.clear_ticks - ticks
    for _ in range(ticks):
        _move(world, ball, 1.0)


@kernel
def _fly_one_tick(world: World, chart: Chart) -> None:
    for index in range(world.ball_count - 1, -1, -1):
        ball = world.balls[index]
        if ball.free_ticks > 0:
            _coast(world, ball, 1)
        elif not _fly(world, chart, ball):
            world.ball_count -= 1
            assign(ball, world.balls[world.ball_count])


@kernel
def fly_balls(world: World, chart: Chart, first: int, end: int) -> None:
    """Through the ticks from `first` to `end`."""
    while first < end and world.ball_count:
        free_ticks = end - first
        for index in range(world.ball_count):
            free_ticks = lesser(free_ticks, int(world.balls[index].free_ticks))
        for index in range(world.ball_count if free_ticks else 0):
            _coast(world, world.balls[index], free_ticks)
        world.tick, first = first + free_ticks, first + free_ticks + 1
        if world.tick < end:
            _fly_one_tick(world, chart)
