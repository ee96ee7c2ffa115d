"""Commissions the ships of a level that has just been drawn."""

from navalrogue.kernels.bits import bit
from navalrogue.kernels.jit import kernel
from navalrogue.kernels.random import draw_word
from navalrogue.rules.expedition.commissioning import choose_class, provision, reserves
from navalrogue.rules.outfit import outfit
from navalrogue.rules.sailing import to_ticks
from navalrogue.state import ENEMY_TEAM, NOBODY, PLAYER, TICK_S, Chart, Mission, Role, Ship, World
from navalrogue.upgrades import STANDARD_WARES, WARE_COUNT
from navalrogue.world.seating import flagship_seat

LONG_AGO = -(1 << 20)


@kernel
def work_out_scales(world: World) -> None:
    scales, sailing = world.scales, world.rules.sailing
    scales.cheapest_gold = world.rules.wares[0].gold
    for ware in range(WARE_COUNT):
        scales.cheapest_gold = min(scales.cheapest_gold, world.rules.wares[ware].gold)
    scales.anchor_delay_ticks = to_ticks(sailing.anchor_delay_s)
    scales.way_per_tick = TICK_S / sailing.anchor_stop_s


@kernel
def _is_friendly(world: World, index: int) -> bool:
    return index == PLAYER or index >= world.rules.ship_count - world.rules.ally_count


@kernel
def _role(world: World, index: int) -> Role:
    flagship = flagship_seat(world)
    if _is_friendly(world, index) or world.rules.mission == Mission.DUEL:
        return Role.PLAYER
    return Role.ENEMY if index < flagship else Role.FLAGSHIP if index == flagship else Role.ESCORT


@kernel
def enlist(world: World, ship: Ship, index: int) -> None:
    ship.index, ship.role = index, _role(world, index).value
    ship.team = PLAYER if _is_friendly(world, index) else ENEMY_TEAM


@kernel
def commission(world: World, ship: Ship, wares: int) -> None:
    """For a ship that is enlisted, and has its class."""
    index, role = ship.index, ship.role
    ship.hit_by, ship.hit_tick, ship.shot_tick = NOBODY, LONG_AGO, LONG_AGO
    if role == Role.PLAYER:
        ship.wares, ship.gold, ship.way = wares, world.rules.run.start_gold, 1.0
    else:
        ship.anchored, ship.orders.anchor = True, 1
    outfit(world, ship)
    provision(world, ship)
    ship.speed_mps = ship.way * ship.base_speed_mps
    world.teams[ship.team] |= bit(index)
    world.afloat |= bit(index)
    if role == Role.FLAGSHIP or role == Role.ESCORT:
        world.fleet |= bit(index)


@kernel
def commission_ships(world: World, chart: Chart, kept_wares: int) -> None:
    """The boss fleet starts asleep: it takes no orders until it is roused."""
    wares = world.rules.start_wares | kept_wares
    if world.rules.mission == Mission.BOSS_FLEET:
        wares |= draw_word(world.layout) & STANDARD_WARES
    for index in range(world.rules.ship_count):
        ship = world.ships[index]
        enlist(world, ship, index)
        choose_class(world, chart, ship)
        commission(world, ship, wares)
    world.afloat &= ~reserves(world)
    world.awake = world.afloat & ~world.fleet
    world.must_look = True
    world.last_tick = to_ticks(world.rules.run.time_limit_s)
