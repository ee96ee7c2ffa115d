"""One twentieth of a second."""

from navalrogue.kernels.bits import members
from navalrogue.kernels.jit import kernel
from navalrogue.rules.collisions import keep_clear
from navalrogue.rules.damage import collect_crates, hurt, sink
from navalrogue.rules.endings import judge
from navalrogue.rules.expedition.clock import obey, pass_time
from navalrogue.rules.expedition.sites import open_crate
from navalrogue.rules.gunnery import work_guns
from navalrogue.rules.sailing import sail
from navalrogue.rules.shot import fly_balls
from navalrogue.rules.trade import trade
from navalrogue.state import NOBODY, PLAYER, TICK_S, Chart, Outcome, Ship, World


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


@kernel
def tick(world: World, chart: Chart) -> None:
    """Once a run has ended, time stands still and only the victory choice can be made."""
    if world.outcome != Outcome.NONE:
        trade(world, world.ships[PLAYER])
        return
    # Every ship fires and plans its step before any moves, so their order gives none an advantage.
    for index in members(world.awake):
        ship = world.ships[index]
        trade(world, ship)
        obey(world, ship)
        work_guns(world, ship)
        sail(world, ship)
        keep_clear(world, chart, ship)
    for index in members(world.awake):
        _move(world, world.ships[index])
    fly_balls(world, chart)
    pass_time(world, chart)
    for index in members(world.holed & world.afloat):
        sink(world, world.ships[index])
    world.tick += 1
    judge(world)
