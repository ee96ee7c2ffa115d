"""One twentieth of a second."""

from navalrogue.kernels.bits import members
from navalrogue.kernels.jit import expedition_kernel, kernel
from navalrogue.kernels.vectors import lesser
from navalrogue.rules.collisions import keep_clear
from navalrogue.rules.damage import collect_crates, hurt, sink
from navalrogue.rules.endings import judge
from navalrogue.rules.expedition.clock import obey, pass_time
from navalrogue.rules.expedition.sites import open_crate
from navalrogue.rules.gunnery import work_guns
from navalrogue.rules.sailing import sail
from navalrogue.rules.shot import fly_balls
from navalrogue.rules.trade import trade
from navalrogue.state import ENEMY_TEAM, NOBODY, PLAYER, TICK_S, Chart, Mission, Outcome, Ship, World


@kernel
def _move(world: World, ship: Ship) -> None:
    ship.position_m += ship.step_m
    ship.tally.sailed_m += abs(ship.speed_mps) * TICK_S
    if ship.aground:
        ship.tally.aground_s += TICK_S
        ship.tally.stuck_s += TICK_S * (abs(ship.speed_mps) < ship.way * ship.base_speed_mps / 5)
        if world.rules.sailing.contact_damage_per_s:
            hurt(world, ship, world.rules.sailing.contact_damage_per_s * TICK_S, NOBODY)
    if world.floating and ship.team == PLAYER:
        for _ in range(collect_crates(world, ship)):
            open_crate(world, ship)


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
    if busy or is_watched or (world.floating and rules.ally_count) or not world.teams[ENEMY_TEAM] & world.afloat:
        return 1
    for index in range(world.ball_count):
        ball = world.balls[index]
        most = lesser(most, ball.free_ticks + 1 if ball.targets else most)
    return max(lesser(most, world.last_tick - world.tick), 1)


@kernel
def tick(world: World, chart: Chart, most: int) -> int:
    """Play one tick; or up to `most` under the same orders, if each ship can sail them alone. Returns how many.

    Once a run has ended, time stands still and only the victory choice can be made.
    """
    if world.outcome != Outcome.NONE:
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
        ship = world.ships[index]
        for now in range(first, first + ticks):
            world.tick = now
            sail(world, ship)
            keep_clear(world, chart, ship)
            if ticks > 1:
                _move(world, ship)
    for index in members(world.awake if ticks == 1 else 0):
        _move(world, world.ships[index])
    for now in range(first if world.ball_count else first + ticks - 1, first + ticks):
        world.tick = now
        fly_balls(world, chart)
    pass_time(world, chart)
    for index in members(world.holed & world.afloat):
        sink(world, world.ships[index])
    world.tick += 1
    judge(world)
    return ticks
