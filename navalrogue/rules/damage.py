"""Damage, sinking and crates. Ships sink only after every ball has flown, so fatal volleys can cross."""

from navalrogue.kernels.bits import bit, has, members
from navalrogue.kernels.hints import apart
from navalrogue.kernels.jit import kernel
from navalrogue.kernels.random import draw_below
from navalrogue.kernels.vectors import squared
from navalrogue.rules.events import report
from navalrogue.rules.expedition.lagoon import is_shut
from navalrogue.state import DECISION_S, ENEMY_TEAM, NOBODY, PLAYER, TOP_SPEED_MPS, EventKind, Role, Ship, World
from navalrogue.world.seating import flagship_of


@kernel
def rouse_fleet(world: World) -> None:
    if is_shut(world):
        return
    world.awake |= world.fleet & world.afloat
    if not world.roused:
        world.roused = True
        flagship = flagship_of(world)
        report(world, EventKind.BOSS_ROUSED, flagship.index, flagship.position_m, 0.0, 0.0)


@kernel
def hurt(world: World, ship: Ship, damage: float, by: int) -> float:
    """Take durability from a ship, which wakes it, and return how much there was to take."""
    damage = damage if damage < ship.durability else ship.durability
    ship.durability -= damage
    ship.tally.damage_taken += damage
    ship.hit_tick, ship.mind.dozing = world.tick, False
    if by != NOBODY:
        ship.hit_by, ship.shot_tick = by, world.tick
    world.awake |= bit(ship.index)
    world.holed |= bit(ship.index) if ship.durability <= 0 else 0
    if has(world.fleet, ship.index):
        rouse_fleet(world)
    return damage


@kernel
@apart
def sink(world: World, ship: Ship) -> None:
    world.afloat &= ~bit(ship.index)
    world.awake &= ~bit(ship.index)
    report(world, EventKind.SINKING, ship.index, ship.position_m, 0.0, 0.0)
    if ship.hit_by != NOBODY:
        tally = world.ships[ship.hit_by].tally
        tally.sinkings += 1
        tally.escorts_sunk += ship.role == Role.ESCORT
        tally.flagships_sunk += ship.role == Role.FLAGSHIP
    if ship.team == ENEMY_TEAM:
        loot, crate = world.rules.loot, world.crates[ship.index]
        crate.position_m = ship.position_m
        crate.gold = loot.min_gold + draw_below(world.play, loot.max_gold - loot.min_gold + 1)
        world.floating |= bit(ship.index)


@kernel
def take_gold(ship: Ship, gold: int) -> None:
    ship.gold += gold
    ship.tally.gold_collected += gold


@kernel
@apart
def is_crate_in_reach(world: World) -> bool:
    """Whether any ship could collect one before the next decision."""
    reach_m = world.rules.loot.pickup_m + TOP_SPEED_MPS * DECISION_S
    for seat in members(world.awake & world.teams[PLAYER]):
        for index in members(world.floating):
            if squared(world.crates[index].position_m - world.ships[seat].position_m) <= reach_m * reach_m:
                return True
    return False


@kernel
@apart
def collect_crates(world: World, ship: Ship) -> int:
    """Returns how many."""
    pickup_m, collected = world.rules.loot.pickup_m, 0
    for index in members(world.floating if ship.team == PLAYER else 0):
        crate = world.crates[index]
        if squared(crate.position_m - ship.position_m) <= pickup_m * pickup_m:
            world.floating &= ~bit(index)
            take_gold(ship, crate.gold)
            collected += 1
            ship.tally.crates += 1
            report(world, EventKind.LOOT, ship.index, crate.position_m, 0.0, crate.gold)
    return collected
