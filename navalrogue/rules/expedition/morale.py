"""An enemy's nerve. The rules only say how bold it is: to flee or to press is up to its captain."""

from navalrogue.expedition_state import Nerve
from navalrogue.kernels.bits import bit, count, members
from navalrogue.kernels.jit import kernel
from navalrogue.rules.events import report
from navalrogue.rules.expedition.kits import kit_of, leader_of
from navalrogue.rules.expedition.munitions import stock_share
from navalrogue.rules.gunnery import nearest_foe
from navalrogue.rules.sailing import to_ticks, velocity_mps
from navalrogue.state import DECISION_S, EventKind, Ship, World

_STAND = 3  # times as long as its flight, for which a ship that has fled will not flee again


@kernel
def _boldness(world: World, ship: Ship) -> float:
    morale = world.rules.expedition.morale
    boldness = morale.pack * count(ship.lookout.ships & world.teams[ship.team] & world.afloat)
    boldness += morale.time * world.tick / world.last_tick
    boldness -= morale.hurt * (1 - ship.durability / ship.max_durability)
    if ship.lookout.foe_count:
        foe = nearest_foe(world, ship)
        boldness += morale.prey * (1 - foe.durability / foe.max_durability + (1 - stock_share(world, foe)) / 2)
    return boldness


@kernel
def _nerve(world: World, ship: Ship) -> Nerve:
    morale, kit = world.rules.expedition.morale, kit_of(world, ship)
    flee_ticks = to_ticks(morale.flee_s)
    is_rested = not kit.rally_tick or world.tick >= kit.rally_tick + _STAND * flee_ticks
    if morale.on and kit.boldness < morale.flee_below and ship.lookout.foe_count and is_rested:
        kit.rally_tick, kit.hunt_tick = world.tick + flee_ticks, 0
    if world.tick < kit.rally_tick:
        return Nerve.FLEEING
    is_bold = morale.on and kit.boldness > morale.press_above and ship.lookout.foe_seen
    return Nerve.PRESSING if is_bold or world.tick < kit.hunt_tick else Nerve.STEADY


@kernel
def _resolve(world: World, ship: Ship) -> None:
    kit, lookout, quarry = kit_of(world, ship), ship.lookout, leader_of(world)
    if world.tick < kit.hunt_tick and not lookout.foe_count:
        lookout.foe_seen, lookout.foe_tick = True, world.tick
        lookout.foe_m, lookout.foe_velocity_mps = quarry.position_m, velocity_mps(quarry)
    nerve = _nerve(world, ship).value
    if nerve != kit.nerve:
        kit.nerve = nerve
        report(world, EventKind.NERVE, ship.index, ship.position_m, 0.0, nerve)


@kernel
def set_hunting(world: World, ship: Ship, seconds: float) -> None:
    """For so long it is told where the leader of the player's side is."""
    kit = kit_of(world, ship)
    kit.hunt_tick = max(kit.hunt_tick, world.tick + to_ticks(seconds))
    ship.tally.engaged_s = max(ship.tally.engaged_s, DECISION_S)  # or a policy would lie at anchor
    ship.mind.dozing = False
    world.awake |= bit(ship.index)
    _resolve(world, ship)


@kernel
def _call_pack(world: World, ship: Ship) -> None:
    """Those in sight of it that have no foe in theirs."""
    for index in members(ship.lookout.ships & world.teams[ship.team] & world.afloat & ~world.fleet):
        if not world.ships[index].lookout.foe_count:
            set_hunting(world, world.ships[index], world.rules.expedition.morale.call_s)


@kernel
def take_heart(world: World, ship: Ship) -> None:
    """Once a second, for an enemy outside the boss fleet."""
    morale = world.rules.expedition.morale
    if morale.on:
        kit_of(world, ship).boldness = _boldness(world, ship)
        if ship.lookout.foe_count and morale.call_s:
            _call_pack(world, ship)
    _resolve(world, ship)
