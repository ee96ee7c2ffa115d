"""Leaves that choose shot and abilities from their figures, so that they also use those that settings add."""

import math

from navalrogue.ai.aiming import aim_m
from navalrogue.ai.catalogue import leaf
from navalrogue.ai.leaves.combat import exposure_as_ordered
from navalrogue.ai.leaves.logic import status_of
from navalrogue.ai.ports import is_passive, target_rank
from navalrogue.ai.table import FAILURE, SUCCESS, Status
from navalrogue.kernels.bits import has, members
from navalrogue.kernels.jit import kernel
from navalrogue.kernels.vectors import from_angle, length, relative
from navalrogue.rules.expedition.abilities import can_use
from navalrogue.rules.expedition.effects import is_met, resistance
from navalrogue.rules.expedition.kits import full_energy, kit_of
from navalrogue.rules.expedition.munitions import has_shot
from navalrogue.rules.gunnery import nearest_foe, range_m
from navalrogue.senses.expedition import nearest_shell
from navalrogue.senses.expedition_features import FOES_SHOWN
from navalrogue.senses.threat import incoming_volley
from navalrogue.settings.content import Ability, Effect
from navalrogue.state import NOBODY, TICK_S, Ship, Side, World

_HITS = 3.0  # that a volley is expected to land
_PARRY_S = 0.9  # before a volley falls, by when its balls have yet to arrive


@kernel
def _lasting_worth(effect: Effect, hindrance: float) -> float:
    """In balls."""
    return effect.duration_s * (effect.damage_per_s + hindrance * (effect.reload - effect.speed - effect.turning))


@kernel
def _volley_worth(world: World, ship: Ship, foe: Ship, shot: int, hindrance: float) -> float:
    """In balls of plain shot for each that hits. One that would fall short is worth only a trace of its reach."""
    systems, felt = world.rules.expedition, 1 - resistance(world, foe, shot)
    reach_m = range_m(world, ship, 1.0) * systems.shots[shot].reach / systems.shots[kit_of(world, ship).shot].reach
    bonus, lasting = 0.0, 0.0
    for row in members(systems.shots[shot].effects):
        effect = systems.effects[row]
        if is_met(world, effect, ship, foe):
            bonus += effect.chance * effect.bonus
            if not has(kit_of(world, foe).effects, row):
                lasting += min(_HITS * effect.chance * felt, 1.0) * _lasting_worth(effect, hindrance) / _HITS
    worth = systems.shots[shot].damage * felt * (1 + bonus) + lasting
    return worth if length(foe.position_m - ship.position_m) <= reach_m else reach_m * 1e-6


@leaf("ChooseShot", expedition=True)
def choose_shot(world: World, ship: Ship, thrift: float = 0.2, hindrance: float = 0.15) -> Status:
    """Loads the shot that would harm the target most. One of limited stock counts `thrift` less, and a second of a
    foe stopped or reloading at half pace as `hindrance` balls. It leaves guns that are being held alone. Fails
    with no foe in sight."""
    if not ship.lookout.foe_count or ship.gun_side != Side.NONE:
        return status_of(ship.lookout.foe_count > 0 and world.rules.expedition.on)
    rank, best = target_rank(ship), 0.0
    foe = world.ships[ship.lookout.contacts[rank if rank < FOES_SHOWN else 0]]  # only so many are seen in detail
    for shot in members(kit_of(world, ship).shots):
        worth = _volley_worth(world, ship, foe, shot, hindrance) * has_shot(world, ship, shot)
        worth *= 1 - thrift if world.rules.expedition.shots[shot].stock else 1.0
        if worth > best:
            best, ship.mind.orders.shot = worth, shot + 1
    return status_of(best > 0)


@kernel
def _is_about_to_be_hit(world: World, ship: Ship, ability: Ability, least_share: float) -> bool:
    volley, index = incoming_volley(world, ship), nearest_shell(world, ship)
    if index != NOBODY:
        shell = world.expedition.shells[index]
        blast_m = world.rules.expedition.abilities[shell.ability].blast_m
        if (shell.land_tick - world.tick) * TICK_S < 0.5 and length(shell.target_m - ship.position_m) < blast_m:
            return True
    is_near = volley.balls > 0 and volley.fall_s < min(ability.duration_s, _PARRY_S)
    return is_near and exposure_as_ordered(world, ship, volley) >= least_share


@kernel
def _bears_all_round(world: World, ship: Ship, ability: Ability) -> bool:
    """Whether one of the ability's directions points at where the nearest foe will be."""
    lead_m = relative(aim_m(world, ship, nearest_foe(world, ship), 0.5), ship.heading)
    bears = False
    for way in range(ability.directions if length(lead_m) <= range_m(world, ship, 1.0) else 0):
        along_m = relative(lead_m, from_angle(2 * math.pi * way / ability.directions))
        bears |= along_m.real > 0 and abs(along_m.imag) < world.rules.sailing.hull_length_m / 2
    return bears


@kernel
def _is_called_for(world: World, ship: Ship, row: int, hurt_below: float, least_share: float) -> bool:
    ability, foes = world.rules.expedition.abilities[row], ship.lookout.foe_count
    if ability.evades or ability.absorbs:
        return _is_about_to_be_hit(world, ship, ability, least_share)
    if ability.repairs:
        hull = ship.durability / ship.max_durability
        return hull < hurt_below and not (foes and (ability.fragile or hull > 1 - ability.repairs))
    if not foes or is_passive(world, nearest_foe(world, ship)):
        return False
    if ability.blast_m > 0:
        return True
    return _bears_all_round(world, ship, ability) if ability.directions else ability.speed > 0


@leaf("UseAbilities", expedition=True)
def use_abilities(
    world: World, ship: Ship, hurt_below: float = 0.85, least_share: float = 0.3, reserve: float = 0.2
) -> Status:
    """Uses the first ability that is called for: to parry a shell, or a volley of which `least_share` would hit;
    to mend a hull below `hurt_below`, in a fight only if none of it can be wasted; or to attack, while that leaves
    `reserve` of the energy. Fails otherwise."""
    kit, systems = kit_of(world, ship), world.rules.expedition
    for row in members(kit.abilities):
        ability = systems.abilities[row]
        spare = kit.energy - ability.energy - reserve * full_energy(world, ship) * (ability.balls > 0)
        if spare >= 0 and can_use(world, ship, row) and _is_called_for(world, ship, row, hurt_below, least_share):
            ship.mind.orders.ability = row + 1
            return SUCCESS
    return FAILURE
