"""One twentieth of a second."""

from navalrogue.kernels.bits import members
from navalrogue.kernels.hints import apart, inlined, rarely
from navalrogue.kernels.jit import expedition_kernel, kernel
from navalrogue.kernels.records import spare
from navalrogue.kernels.vectors import lesser
from navalrogue.rules.collisions import has_clear_run, keep_clear
from navalrogue.rules.damage import collect_crates, hurt, is_crate_in_reach, sink
from navalrogue.rules.endings import judge
from navalrogue.rules.expedition.clock import obey, pass_time
from navalrogue.rules.expedition.sites import open_crate
from navalrogue.rules.gunnery import work_guns
from navalrogue.rules.sailing import LEGS, plan_legs, take_leg, work_anchor
from navalrogue.rules.shot import fly_balls
from navalrogue.rules.trade import trade
from navalrogue.state import (
    DECISION_TICKS,
    ENEMY_TEAM,
    NOBODY,
    PLAYER,
    TICK_S,
    Chart,
    Mission,
    Outcome,
    Ship,
    World,
)


@kernel
@inlined
def _move(world: World, ship: Ship) -> None:
    ship.position_m += ship.step_m
    ship.tally.sailed_m += abs(ship.speed_mps) * TICK_S
    if ship.aground:
        ship.tally.aground_s += TICK_S
        ship.tally.stuck_s += TICK_S * (abs(ship.speed_mps) < ship.way * ship.base_speed_mps / 5)
        if rarely(world.rules.sailing.contact_damage_per_s):
            hurt(world, ship, world.rules.sailing.contact_damage_per_s * TICK_S, NOBODY)


@kernel
@apart
def _plan_step(world: World, chart: Chart, ship: Ship) -> None:
    legs = spare(LEGS)
    plan_legs(world, ship, legs, 1)
    work_anchor(world, ship, 1)
    take_leg(ship, legs, 0)
    keep_clear(world, chart, ship)


@kernel
def _sail_alone(world: World, chart: Chart, ship: Ship, ticks: int) -> None:
    """Plan and move for several ticks. A fixed number of legs is quicker to plan than just those needed."""
    legs, is_clear = spare(LEGS), has_clear_run(world, ship)
    plan_legs(world, ship, legs, DECISION_TICKS)
    work_anchor(world, ship, ticks)
    if is_clear:
        for leg in range(ticks):
            run_m = abs(legs.speed_mps[leg]) * TICK_S
            ship.position_m += legs.step_m[leg]
            ship.tally.sailed_m, ship.sea_room_m = ship.tally.sailed_m + run_m, ship.sea_room_m - run_m
        take_leg(ship, legs, ticks - 1)
        ship.aground = False
        return
    for leg in range(ticks):
        take_leg(ship, legs, leg)
        keep_clear(world, chart, ship)
        _move(world, ship)


@expedition_kernel
def _has_shells(world: World) -> bool:
    return world.expedition.shell_count > 0


@kernel
def _quiet_ticks(world: World, most: int) -> int:
    """How many ticks can be played before anything that one ship does could matter to another, or end the run."""
    rules, busy = world.rules, world.holed & world.afloat
    for index in members(world.awake):
        busy |= world.ships[index].neighbours
    is_watched = rules.mission == Mission.NAVIGATE or rules.sailing.contact_damage_per_s > 0 or _has_shells(world)
    if rarely(busy or is_watched or not world.teams[ENEMY_TEAM] & world.afloat):
        return 1
    if rarely(world.floating) and is_crate_in_reach(world):
        return 1
    for index in range(world.ball_count if ~world.plot.spared else 0):
        ball = world.balls[index]
        most = lesser(most, ball.free_ticks + 1 if ball.targets else most)
    return max(lesser(most, world.last_tick - world.tick), 1)


@kernel
def tick(world: World, chart: Chart, most: int) -> int:
    """Play one tick; or up to `most` under the same orders, if each ship can sail them alone. Returns how many.

    Once a run has ended, time stands still and only the victory choice can be made.
    """
    if rarely(world.outcome != Outcome.NONE):
        trade(world, world.ships[PLAYER])
        return 1
    for index in members(world.awake):
        ship = world.ships[index]
        trade(world, ship)
        obey(world, ship)
        work_guns(world, ship)
    first, ticks = world.tick, _quiet_ticks(world, most) if most > 1 else 1
    # Every ship fires and plans its step before any moves, so their order gives none an advantage.
    for index in members(world.awake):
        if ticks > 1:
            _sail_alone(world, chart, world.ships[index], ticks)
        else:
            _plan_step(world, chart, world.ships[index])
    for index in members(world.awake if ticks == 1 else 0):
        _move(world, world.ships[index])
        for _ in range(collect_crates(world, world.ships[index]) if rarely(world.floating) else 0):
            open_crate(world, world.ships[index])
    fly_balls(world, chart, first, first + ticks)
    world.tick = first + ticks - 1
    pass_time(world, chart)
    for index in members(world.holed & world.afloat):
        sink(world, world.ships[index])
    world.tick += 1
    judge(world)
    return ticks
