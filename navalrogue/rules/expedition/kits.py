"""A ship's class, and the figures that its kit changes. The other rules ask these questions on every tick."""

from navalrogue.expedition_state import Business, Kit
from navalrogue.kernels.bits import bit, has, members
from navalrogue.kernels.jit import expedition_kernel, kernel
from navalrogue.kernels.vectors import clamp, dot
from navalrogue.settings.content import Ability, Vessel
from navalrogue.state import PLAYER, TOP_SPEED_MPS, TOP_TURN_RADPS, Role, Ship, World


@kernel
def kit_of(world: World, ship: Ship) -> Kit:
    return world.expedition.kits[ship.index]


@kernel
def leader_of(world: World) -> Ship:
    """The player's ship, or once that has sunk the first of its allies."""
    for index in members(world.teams[PLAYER] & world.afloat):
        return world.ships[index]
    return world.ships[PLAYER]


@kernel
def vessel_of(world: World, ship: Ship) -> Vessel:
    """Only with `roster.on`."""
    return world.rules.expedition.classes[kit_of(world, ship).vessel]


@kernel
def ability_of(world: World, ship: Ship) -> Ability:
    """The last that it used."""
    return world.rules.expedition.abilities[kit_of(world, ship).ability]


@kernel
def full_energy(world: World, ship: Ship) -> float:
    roster = world.rules.expedition.roster
    return roster.energy * (1.0 if ship.role == Role.PLAYER else roster.enemy_energy)


@expedition_kernel
def apply_class(world: World, ship: Ship) -> None:
    """To the figures that `outfit` has just worked out."""
    if world.rules.expedition.roster.on:
        vessel = vessel_of(world, ship)
        ship.max_durability *= vessel.hull
        ship.base_speed_mps = clamp(ship.base_speed_mps * vessel.speed, 0.0, TOP_SPEED_MPS)
        ship.turn_radps *= vessel.turning
        ship.range_factor *= vessel.reach * world.rules.expedition.shots[kit_of(world, ship).shot].reach


@expedition_kernel
def speed_lost_mps(world: World, ship: Ship, heading: complex, sail: float, usual_mps: float) -> float:
    kit = kit_of(world, ship)
    if not (kit.gust or kit.speed_change or abs(usual_mps) > TOP_SPEED_MPS):
        return 0.0
    gusting_mps = usual_mps + kit.gust * dot(heading, world.wind_mps) * sail
    return usual_mps - clamp(gusting_mps * (1 + kit.speed_change), -TOP_SPEED_MPS, TOP_SPEED_MPS)


@expedition_kernel
def top_speed_gain_mps(world: World, ship: Ship) -> float:
    """It holds in any weather, until `expose` is next called for the ship."""
    gustiest_mps = world.rules.wind.max_mps * (1 + world.rules.expedition.weather.gust) * world.rules.expedition.on
    boost = clamp(kit_of(world, ship).speed_change, 0.0, 1.0)
    return gustiest_mps + boost * (2 * ship.base_speed_mps + gustiest_mps)


@expedition_kernel
def turn_lost_radps(world: World, ship: Ship, usual_radps: float) -> float:
    change = kit_of(world, ship).turn_change
    if not change and usual_radps <= TOP_TURN_RADPS:
        return 0.0
    return usual_radps - clamp(usual_radps * (1 + change), 0.0, TOP_TURN_RADPS)


@expedition_kernel
def reload_change(world: World, ship: Ship) -> float:
    """The share that is added to the cooldown."""
    by_class = vessel_of(world, ship).reload if world.rules.expedition.roster.on else 1.0
    return by_class * (1 + kit_of(world, ship).reload_change) - 1


@expedition_kernel
def is_busy(world: World, ship: Ship) -> bool:
    """Whether time is still changing its kit, so that it must not sleep."""
    kit, roster = kit_of(world, ship), world.rules.expedition.roster
    return kit.acting or kit.effects | kit.recharging != 0 or (roster.on and kit.energy < full_energy(world, ship))


@kernel
def expose(world: World, ship: Ship) -> None:
    """For a ship that has moved, or can move, farther than the balls in the air were told it could."""
    world.plot.spared &= ~bit(ship.index)
    for index in range(world.ball_count):
        ball = world.balls[index]
        if world.ships[ball.shooter].team != ship.team:
            ball.targets, ball.free_ticks = ball.targets | 1 << int(ship.index), 0


@kernel
def sum_up(world: World, ship: Ship) -> None:
    """Call when a ship's effects, ability or refits have changed."""
    kit, systems = kit_of(world, ship), world.rules.expedition
    speed = ability_of(world, ship).speed if kit.acting else 0.0
    reload = -systems.business.quick_loaders if has(kit.refits, Business.QUICK_LOADERS.value) else 0.0
    turning, kit.damage_per_s = 0.0, 0.0
    for row in members(kit.effects):
        effect = systems.effects[row]
        speed, turning, reload = speed + effect.speed, turning + effect.turning, reload + effect.reload
        kit.damage_per_s += effect.damage_per_s
    if speed > kit.speed_change:
        expose(world, ship)
    kit.speed_change, kit.turn_change = clamp(speed, -1.0, 1.0), clamp(turning, -0.9, 1.0)
    kit.reload_change = clamp(reload, -0.9, 10.0)
