"""What a hit does beyond its plain damage: resistances, conditional and lasting effects, and parrying."""

from navalrogue.kernels.bits import bit, has, members
from navalrogue.kernels.jit import expedition_kernel, kernel
from navalrogue.kernels.random import draw_between
from navalrogue.kernels.vectors import clamp, dot, length
from navalrogue.rules.damage import hurt
from navalrogue.rules.events import report
from navalrogue.rules.expedition.kits import ability_of, kit_of, sum_up, vessel_of
from navalrogue.rules.sailing import to_ticks
from navalrogue.settings.content import Effect
from navalrogue.state import DECISION_S, NOBODY, Ball, EventKind, Role, Ship, World

_RAKING = 0.766  # cosine of 40 degrees


@kernel
def resistance(world: World, ship: Ship, shot: int) -> float:
    return float(vessel_of(world, ship).resists[world.rules.expedition.shots[shot].damage_type])


@kernel
def mean_damage(world: World, ship: Ship, shot: int) -> float:
    """Of one of its balls, before resistances and effects."""
    usual, vessel = world.rules.classes[ship.role].ball_damage, vessel_of(world, ship)
    if not world.rules.expedition.roster.on:
        return usual
    return usual * (vessel.min_damage + vessel.max_damage) / 2 * world.rules.expedition.shots[shot].damage


@kernel
def is_met(world: World, effect: Effect, shooter: Ship, victim: Ship) -> bool:
    """Whether an effect's conditions hold, its chance apart."""
    offset_m = victim.position_m - shooter.position_m
    return (
        length(offset_m) <= effect.within_m
        and victim.durability <= effect.below_hull * victim.max_durability
        and (not effect.raking or abs(dot(offset_m, victim.heading)) >= _RAKING * length(offset_m))
        and (not effect.needs or effect.needs & kit_of(world, victim).effects != 0)
    )


@kernel
def afflict(world: World, ship: Ship, row: int) -> bool:
    """Start or renew a lasting effect, and say if it is new."""
    kit = kit_of(world, ship)
    is_new = not has(kit.effects, row)
    kit.effects |= bit(row)
    kit.effect_ticks[row] = world.tick + to_ticks(world.rules.expedition.effects[row].duration_s)
    sum_up(world, ship)
    return is_new


@kernel
def _take_effect(world: World, shooter: Ship, victim: Ship, shot: int) -> float:
    """Returns the share that the shot's effects add to its damage."""
    bonus, systems = 0.0, world.rules.expedition
    for row in members(systems.shots[shot].effects):
        effect = systems.effects[row]
        chance = effect.chance * (1 - resistance(world, victim, shot) if effect.duration_s else 1.0)
        if is_met(world, effect, shooter, victim) and draw_between(world.play, 0.0, 1.0) < chance:
            bonus += effect.bonus
            if effect.duration_s and afflict(world, victim, row):
                kit_of(world, shooter).deeds.effects_caused += 1
                report(world, EventKind.EFFECT, victim.index, victim.position_m, 0.0, row)
    return bonus


@kernel
def end_ability(world: World, ship: Ship) -> None:
    kit = kit_of(world, ship)
    kit.acting, kit.shield = False, 0.0
    world.expedition.evading &= ~bit(ship.index)
    sum_up(world, ship)


@kernel
def parry(world: World, ship: Ship, damage: float) -> float:
    """What is left of a blow once the ship's ability has absorbed what it can."""
    kit = kit_of(world, ship)
    absorbed = clamp(damage, 0.0, kit.shield)
    if absorbed:
        kit.shield -= absorbed
        kit.deeds.damage_absorbed += absorbed
        report(world, EventKind.PARRY, ship.index, ship.position_m, 0.0, absorbed)
    if kit.acting and ability_of(world, ship).fragile:
        end_ability(world, ship)
    return damage - absorbed


@expedition_kernel
def is_evaded(world: World, ball: Ball, ship: Ship) -> bool:
    """For a ball that would strike the ship. One that is evaded flies on, and is no longer a threat to it."""
    if not has(world.expedition.evading, ship.index):
        return False
    ball.targets &= ~bit(ship.index)
    kit_of(world, ship).deeds.balls_evaded += 1
    report(world, EventKind.PARRY, ship.index, ball.position_m, ball.height_m, 0.0)
    return True


@expedition_kernel
def damage_spared(world: World, shooter: Ship, victim: Ship, shot: int, usual: float) -> float:
    """Land one ball's effects, and return by how much its damage falls short of the usual."""
    if not world.rules.expedition.roster.on:
        return 0.0
    vessel, kind = vessel_of(world, shooter), world.rules.expedition.shots[shot]
    damage = usual * draw_between(world.play, vessel.min_damage, vessel.max_damage) * kind.damage
    damage *= (1 - resistance(world, victim, shot)) * max(1 + _take_effect(world, shooter, victim, shot), 0.0)
    kit_of(world, shooter).deeds.special_hits += kind.stock > 0
    return usual - parry(world, victim, damage)


@kernel
def mend(world: World, ship: Ship, durability: float) -> None:
    """A ship that is out of durability is past mending."""
    durability = clamp(durability, 0.0, ship.max_durability - ship.durability) * (ship.durability > 0)
    ship.durability += durability
    kit_of(world, ship).deeds.damage_mended += durability


@kernel
def _burn(world: World, ship: Ship, balls: float) -> None:
    """Harm is in the balls of whoever last hit the ship, who has the credit. Mending is in the player's."""
    by_foe = balls > 0 and ship.hit_by != NOBODY
    damage = balls * world.rules.classes[world.ships[ship.hit_by].role if by_foe else Role.PLAYER.value].ball_damage
    if damage < 0:
        mend(world, ship, -damage)
        return
    damage = hurt(world, ship, damage, NOBODY)
    if by_foe:
        world.ships[ship.hit_by].tally.damage_dealt += damage


@kernel
def wear_effects(world: World, ship: Ship) -> None:
    """Once in each decision."""
    kit, lasting = kit_of(world, ship), 0
    if kit.damage_per_s:
        _burn(world, ship, kit.damage_per_s * DECISION_S)
    for row in members(kit.effects):
        is_doused = kit.gust > 0 and world.rules.expedition.effects[row].doused
        lasting |= bit(row) if world.tick + 1 < kit.effect_ticks[row] and not is_doused else 0
    if lasting != kit.effects:
        kit.effects = lasting
        sum_up(world, ship)
