"""Calls the expedition's systems: on every tick, in every decision, or once a second."""

from navalrogue.kernels.bits import members
from navalrogue.kernels.jit import expedition_kernel, kernel
from navalrogue.rules.expedition.abilities import land_shells, tend_abilities, use_ability
from navalrogue.rules.expedition.business import do_business
from navalrogue.rules.expedition.contracts import tend_contracts
from navalrogue.rules.expedition.effects import wear_effects
from navalrogue.rules.expedition.keys import choose_objective, tend_beacons
from navalrogue.rules.expedition.morale import take_heart
from navalrogue.rules.expedition.munitions import load
from navalrogue.rules.expedition.reinforcements import direct, spring_ambush
from navalrogue.rules.expedition.sites import find_near_sites, meet_sites
from navalrogue.rules.expedition.storm import close_storm, place_storm
from navalrogue.rules.expedition.weather import blow, weather_squall
from navalrogue.state import DECISION_TICKS, TICKS_PER_S, Chart, Role, Ship, World


@expedition_kernel
def obey(world: World, ship: Ship) -> None:
    """Carry out the orders for shot, abilities and business. One that is not allowed does nothing."""
    orders = ship.orders
    if orders.shot | orders.ability | orders.business:
        if orders.shot:
            load(world, ship, orders.shot - 1)
        if orders.ability:
            use_ability(world, ship, orders.ability - 1)
        if orders.business:
            do_business(world, ship, orders.business)
        orders.shot = orders.ability = orders.business = 0


@expedition_kernel
def set_out(world: World) -> None:
    """Once the ships are commissioned."""
    if world.rules.expedition.storm.on:
        place_storm(world)
    if world.expedition.barred:
        choose_objective(world)
    for index in members(world.awake):
        find_near_sites(world, world.ships[index])


@kernel
def _pass_second(world: World, chart: Chart) -> None:
    systems = world.rules.expedition
    blow(world)
    if systems.storm.on:
        close_storm(world)
    if systems.keys.on:
        tend_beacons(world, chart)
    if systems.director.on:
        direct(world, chart)
    if world.expedition.ambush_m != 0:
        spring_ambush(world, chart)
    if systems.business.contracts:
        tend_contracts(world, chart)
    for index in members(world.awake):
        ship = world.ships[index]
        weather_squall(world, ship)
        find_near_sites(world, ship)
        if ship.role == Role.ENEMY:
            take_heart(world, ship)


@expedition_kernel
def pass_time(world: World, chart: Chart) -> None:
    """At the end of a tick. Ships appear and jump only on one after which the lookouts report."""
    land_shells(world)
    if (world.tick + 1) % DECISION_TICKS or not world.rules.expedition.on:
        return
    for index in members(world.awake):
        ship = world.ships[index]
        wear_effects(world, ship)
        if world.rules.expedition.roster.on:
            tend_abilities(world, ship)
        meet_sites(world, ship)
    if (world.tick + 1) % TICKS_PER_S == 0:
        _pass_second(world, chart)
