"""Commissions the ships of a level that has just been drawn."""

from navalrogue.kernels.bits import bit
from navalrogue.kernels.jit import kernel
from navalrogue.kernels.random import draw_word
from navalrogue.rules.outfit import outfit
from navalrogue.rules.sailing import to_ticks
from navalrogue.state import ENEMY_TEAM, NOBODY, PLAYER, Mission, Role, Ship, World
from navalrogue.upgrades import STANDARD_WARES

LONG_AGO = -(1 << 20)


@kernel
def _is_friendly(world: World, index: int) -> bool:
    return index == PLAYER or index >= world.rules.ship_count - world.rules.ally_count


@kernel
def _role(world: World, index: int) -> Role:
    flagship = 1 + world.rules.enemy_count
    if _is_friendly(world, index) or world.rules.mission == Mission.DUEL:
        return Role.PLAYER
    return Role.ENEMY if index < flagship else Role.FLAGSHIP if index == flagship else Role.ESCORT


@kernel
def _commission(world: World, ship: Ship, index: int, wares: int) -> None:
    role = _role(world, index)
    ship.index, ship.team, ship.role = index, PLAYER if _is_friendly(world, index) else ENEMY_TEAM, role.value
    ship.hit_by, ship.hit_tick, ship.shot_tick = NOBODY, LONG_AGO, LONG_AGO
    if role == Role.PLAYER:
        ship.wares, ship.gold, ship.way = wares, world.rules.run.start_gold, 1.0
    else:
        ship.anchored, ship.orders.anchor = True, 1
    outfit(world, ship)
    ship.speed_mps = ship.way * ship.base_speed_mps
    world.teams[ship.team] |= bit(index)
    world.afloat |= bit(index)
    if role == Role.FLAGSHIP or role == Role.ESCORT:
        world.fleet |= bit(index)


@kernel
def commission_ships(world: World, kept_wares: int) -> None:
    """The boss fleet starts asleep: it takes no orders until it is roused."""
    wares = world.rules.start_wares | kept_wares
    if world.rules.mission == Mission.BOSS_FLEET:
        wares |= draw_word(world.layout) & STANDARD_WARES
    for index in range(world.rules.ship_count):
        _commission(world, world.ships[index], index, wares)
    world.awake = world.afloat & ~world.fleet
    world.must_look = True
    world.last_tick = to_ticks(world.rules.run.time_limit_s)
