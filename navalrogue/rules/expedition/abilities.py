"""Abilities: their energy, charges and cooldowns, and what they fire."""

import math

from navalrogue.expedition_state import MAX_SHELLS, Business, Shell
from navalrogue.kernels.bits import bit, has, members
from navalrogue.kernels.jit import kernel
from navalrogue.kernels.records import assign
from navalrogue.kernels.vectors import clamp, from_angle, length, scaled, turned
from navalrogue.rules.events import report
from navalrogue.rules.expedition.effects import end_ability, mend
from navalrogue.rules.expedition.kits import ability_of, full_energy, kit_of, sum_up
from navalrogue.rules.expedition.lagoon import is_barred
from navalrogue.rules.gunnery import fire_balls, nearest_foe, range_m
from navalrogue.rules.sailing import to_ticks, velocity_mps
from navalrogue.rules.shot import land_ball
from navalrogue.settings.content import Ability
from navalrogue.state import DECISION_S, EventKind, Ship, World


@kernel
def shell_range_m(world: World, ship: Ship, ability: Ability) -> float:
    return ability.reach * range_m(world, ship, 1.0)


@kernel
def has_charge(world: World, ship: Ship, row: int) -> bool:
    """Whether the ship has the ability, a charge of it and the energy."""
    kit, ability = kit_of(world, ship), world.rules.expedition.abilities[row]
    return has(kit.abilities, row) and kit.spent[row] < ability.charges and kit.energy >= ability.energy


@kernel
def can_use(world: World, ship: Ship, row: int) -> bool:
    """A shell needs a foe in its range, and a repair some damage."""
    ability = world.rules.expedition.abilities[row]
    is_whole = ship.durability >= ship.max_durability
    if kit_of(world, ship).acting or not has_charge(world, ship, row) or (ability.repairs > 0 and is_whole):
        return False
    if not ability.blast_m:
        return True
    return (
        ship.lookout.foe_count > 0
        and world.expedition.shell_count < MAX_SHELLS
        and length(nearest_foe(world, ship).position_m - ship.position_m) <= shell_range_m(world, ship, ability)
    )


@kernel
def _fire_all_round(world: World, ship: Ship, ability: Ability) -> None:
    reach_m = range_m(world, ship, 1.0)
    if ship.lookout.foe_count:
        distance_m = length(nearest_foe(world, ship).position_m - ship.position_m)
        reach_m = clamp(distance_m, range_m(world, ship, 0.0), reach_m)
    ship.volley_hits = 0
    ship.tally.volleys += 1
    for way in range(ability.directions):
        outward = turned(ship.heading, from_angle(2 * math.pi * way / ability.directions))
        fire_balls(world, ship, outward, reach_m, ability.balls, ability.shot)


@kernel
def _lob_shell(world: World, ship: Ship, row: int) -> None:
    """At where the foe will be if it holds its course."""
    flight_s, foe = world.rules.expedition.abilities[row].flight_s, nearest_foe(world, ship)
    shell = world.expedition.shells[world.expedition.shell_count]
    world.expedition.shell_count += 1
    shell.start_m, shell.target_m = ship.position_m, foe.position_m + scaled(velocity_mps(foe), flight_s)
    shell.fired_tick, shell.land_tick = world.tick, world.tick + to_ticks(flight_s)
    shell.shooter, shell.ability = ship.index, row


@kernel
def use_ability(world: World, ship: Ship, row: int) -> None:
    if not can_use(world, ship, row):
        return
    kit, ability = kit_of(world, ship), world.rules.expedition.abilities[row]
    kit.energy -= ability.energy
    kit.spent[row] += 1
    kit.recharging |= bit(row)
    kit.deeds.abilities_used += 1
    report(world, EventKind.ABILITY, ship.index, ship.position_m, 0.0, row)
    if ability.directions:
        _fire_all_round(world, ship, ability)
    if ability.blast_m:
        _lob_shell(world, ship, row)
    if ability.duration_s:
        kit.acting, kit.ability, kit.acting_tick = True, row, world.tick + to_ticks(ability.duration_s)
        kit.shield = ability.absorbs * ship.max_durability
        world.expedition.evading |= bit(ship.index) if ability.evades else 0
        sum_up(world, ship)
    else:
        mend(world, ship, ability.repairs * ship.max_durability)


@kernel
def _recharge(world: World, ship: Ship, row: int) -> None:
    kit, ability = kit_of(world, ship), world.rules.expedition.abilities[row]
    if ability.calm_recovery and ship.lookout.foe_count:
        return
    kit.recharged_s[row] += DECISION_S
    if kit.recharged_s[row] >= ability.cooldown_s - DECISION_S / 2:
        kit.spent[row], kit.recharged_s[row] = kit.spent[row] - 1, 0.0
        kit.recharging &= ~bit(row) if not kit.spent[row] else -1


@kernel
def tend_abilities(world: World, ship: Ship) -> None:
    """Once in each decision."""
    kit, systems = kit_of(world, ship), world.rules.expedition
    hardier = systems.business.hardy_crew * has(kit.refits, Business.HARDY_CREW.value)
    share = systems.roster.energy_per_s / systems.roster.energy * (1 + hardier) * DECISION_S
    kit.energy = clamp(kit.energy + share * full_energy(world, ship), 0.0, full_energy(world, ship))
    for row in members(kit.recharging):
        _recharge(world, ship, row)
    if kit.acting:
        ability = ability_of(world, ship)
        share = DECISION_S / max(ability.duration_s, DECISION_S)
        if world.tick < kit.acting_tick or share == 1:  # one begun between decisions outlasts its time a little
            mend(world, ship, share * ability.repairs * ship.max_durability)
        if world.tick + 1 >= kit.acting_tick:
            end_ability(world, ship)


@kernel
def _burst(world: World, shell: Shell) -> None:
    shooter, ability = world.ships[shell.shooter], world.rules.expedition.abilities[shell.ability]
    report(world, EventKind.SHELL_BURST, shooter.index, shell.target_m, 0.0, ability.blast_m)
    for index in members(world.afloat & ~world.teams[shooter.team] & ~world.expedition.evading):
        foe = world.ships[index]
        if length(foe.position_m - shell.target_m) <= ability.blast_m and not is_barred(world, foe.position_m):
            kit_of(world, shooter).deeds.shell_hits += 1
            damage = 0.0
            for _ in range(ability.balls):
                damage += land_ball(world, shooter, foe, ability.shot)
            report(world, EventKind.HIT, index, foe.position_m, world.rules.sailing.hull_height_m, damage)


@kernel
def land_shells(world: World) -> None:
    expedition = world.expedition
    for index in range(expedition.shell_count - 1, -1, -1):
        if world.tick + 1 >= expedition.shells[index].land_tick:
            _burst(world, expedition.shells[index])
            expedition.shell_count -= 1
            assign(expedition.shells[index], expedition.shells[expedition.shell_count])
