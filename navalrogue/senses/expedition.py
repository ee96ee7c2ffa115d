"""Fills in the expedition's part of a seat's outlook."""

from typing import Any

from navalrogue.expedition_state import ALL_KEYS, REFITS, Business, Nerve, SiteKind
from navalrogue.kernels.bits import count, has, members
from navalrogue.kernels.jit import expedition_kernel, kernel
from navalrogue.kernels.records import Array, as_floats
from navalrogue.kernels.vectors import either_way, relative, squared
from navalrogue.rules.expedition.abilities import has_charge
from navalrogue.rules.expedition.business import can_afford_business
from navalrogue.rules.expedition.contracts import errand_of
from navalrogue.rules.expedition.effects import mean_damage, resistance
from navalrogue.rules.expedition.kits import full_energy, kit_of, leader_of
from navalrogue.rules.expedition.munitions import stock_share
from navalrogue.rules.expedition.storm import calm_m, closed_share
from navalrogue.rules.expedition.weather import is_in_fog, nearest_cloud_m, sight_share
from navalrogue.rules.gunnery import range_m
from navalrogue.rules.trade import port_at
from navalrogue.senses.bearings import point_along, point_at
from navalrogue.senses.expedition_features import (
    FOES_SHOWN,
    Errands,
    Falling,
    Foe,
    Outfit,
    Quest,
    Sites,
    Sky,
    Storm,
)
from navalrogue.senses.features import ALL_FEATURE_COUNT, FEATURE_COUNT, Outlook
from navalrogue.senses.figures import Far
from navalrogue.senses.sightings import known_site_m, nearest_site, slot_of
from navalrogue.state import NOBODY, PLAYER, TICK_S, Chart, Ship, World
from navalrogue.world.climate import waters_at

_UNLIMITED = 16.0  # volleys
_FIRST_REFIT, _REFIT_COUNT = int(REFITS[0]), len(REFITS)


@kernel
def _condition(world: World, ship: Ship, seen: Any) -> None:
    kit = kit_of(world, ship)
    seen.speed_change, seen.turn_change, seen.reload_change = kit.speed_change, kit.turn_change, kit.reload_change
    seen.burning, seen.acting_s = kit.damage_per_s, (kit.acting_tick - world.tick) * TICK_S * kit.acting
    seen.evading, seen.shield = has(world.expedition.evading, ship.index), kit.shield
    seen.nerve = either_way(kit.nerve == Nerve.PRESSING, kit.nerve == Nerve.FLEEING)
    seen.reach_m, seen.base_speed_mps = range_m(world, ship, 1.0), ship.base_speed_mps
    seen.ball_damage = mean_damage(world, ship, kit.shot)


@kernel
def _outfit(world: World, ship: Ship, seen: Outfit) -> None:
    kit, systems, can_refit = kit_of(world, ship), world.rules.expedition, False
    _condition(world, ship, seen)
    seen.energy, seen.boldness = kit.energy / full_energy(world, ship), kit.boldness
    seen.stock_left = stock_share(world, ship)
    seen.can_restock = seen.stock_left < 1 and can_afford_business(world, ship, Business.RESTOCK.value)
    seen.loaded[kit.shot] = has(kit.shots, kit.shot)
    for shot in members(kit.shots):
        seen.stock[shot] = kit.stock[shot] if systems.shots[shot].stock else _UNLIMITED
    for row in members(kit.abilities):
        seen.charges[row] = (systems.abilities[row].charges - kit.spent[row]) * has_charge(world, ship, row)
    for refit in range(_REFIT_COUNT):
        seen.refits[refit] = has(kit.refits, _FIRST_REFIT + refit)
        can_refit |= can_afford_business(world, ship, _FIRST_REFIT + refit)
    seen.can_refit = can_refit


@kernel
def _foe(world: World, foe: Ship, seen: Foe) -> None:
    _condition(world, foe, seen)
    seen.hull = foe.durability / foe.max_durability
    for shot in range(world.rules.expedition.shot_count if world.rules.expedition.roster.on else 0):
        seen.resists[shot] = resistance(world, foe, shot)


@kernel
def nearest_shell(world: World, ship: Ship) -> int:
    """The hostile shell that will land nearest, within the range of sight; or NOBODY."""
    nearest, least = NOBODY, world.rules.sailing.sight_m**2
    for index in range(world.expedition.shell_count):
        shell = world.expedition.shells[index]
        if world.ships[shell.shooter].team != ship.team and squared(shell.target_m - ship.position_m) < least:
            nearest, least = index, squared(shell.target_m - ship.position_m)
    return nearest


@kernel
def _shell(world: World, ship: Ship, seen: Falling) -> None:
    index = nearest_shell(world, ship)
    if index != NOBODY:
        shell = world.expedition.shells[index]
        point_at(seen, ship, shell.target_m)
        seen.fall_s = (shell.land_tick - world.tick) * TICK_S
        seen.blast_m = world.rules.expedition.abilities[shell.ability].blast_m


@kernel
def _quest(world: World, chart: Chart, ship: Ship, seen: Quest) -> None:
    """The route to the boss is not needed while the barrier stands, so the next beacon's takes its place."""
    expedition, keys = world.expedition, world.rules.expedition.keys
    beacon, seen.left = expedition.beacons[expedition.objective], count(ALL_KEYS & ~expedition.keys)
    for number in members(ALL_KEYS & ~expedition.keys):
        point_at(seen.beacons[number], ship, expedition.beacons[number].position_m)
    point_at(seen.barrier, ship, expedition.lagoon_m)
    seen.barrier.distance_m = abs(seen.barrier.distance_m - keys.lagoon_m)
    if ship.team == PLAYER:
        point_along(world, chart, ship, ship.lookout.boss_route, beacon.position_m, False, seen.next)
        seen.held = beacon.held_s / keys.take_s
        seen.in_zone = seen.beacons[expedition.objective].distance_m <= keys.zone_m


@kernel
def _point_if_known(seen: Any, ship: Ship, point_m: complex) -> None:
    if point_m != 0:
        point_at(seen, ship, point_m)


@kernel
def _sites(world: World, ship: Ship, seen: Sites) -> None:
    for rank in range(len(seen.mines)):
        _point_if_known(seen.mines[rank], ship, known_site_m(world, ship, nearest_site(world, ship, rank)))
    whirlpool = nearest_site(world, ship, slot_of(SiteKind.WHIRLPOOL.value))
    if whirlpool != NOBODY:
        _point_if_known(seen.whirlpool, ship, known_site_m(world, ship, whirlpool))
        _point_if_known(seen.twin, ship, known_site_m(world, ship, world.expedition.sites[whirlpool].twin))
    for kind, bearing in ((SiteKind.WRECK.value, seen.wreck), (SiteKind.GUIDE.value, seen.guide)):
        _point_if_known(bearing, ship, known_site_m(world, ship, nearest_site(world, ship, slot_of(kind))))


@kernel
def _cloud(ship: Ship, centres_m: Array[complex], clouds: int, radius_m: float, seen: Far) -> None:
    if clouds:
        point_at(seen, ship, ship.position_m + nearest_cloud_m(centres_m, clouds, ship.position_m))
        seen.distance_m = max(seen.distance_m - radius_m, 0.0)


@kernel
def _sky(world: World, ship: Ship, seen: Sky) -> None:
    weather, expedition = world.rules.expedition.weather, world.expedition
    coming_mps = relative(expedition.coming_wind_mps, ship.heading)
    seen.sight = 1 - sight_share(world, is_in_fog(world, ship.position_m), False)
    seen.darkness, seen.gust = expedition.darkness, kit_of(world, ship).gust
    seen.coming_ahead_mps, seen.coming_port_mps = coming_mps.real, coming_mps.imag
    _cloud(ship, expedition.squalls_m, weather.squalls, weather.squall_m, seen.squall)
    _cloud(ship, expedition.fogs_m, weather.fogs, weather.fog_m, seen.fog)


@kernel
def _storm(world: World, ship: Ship, seen: Storm) -> None:
    seen.lull = world.expedition.lull
    if world.rules.expedition.storm.on:
        seen.closed, seen.calm_m = closed_share(world), calm_m(world, ship.position_m)
        point_at(seen.eye, ship, world.expedition.eye_m)


@kernel
def _errands(world: World, ship: Ship, seen: Errands) -> None:
    charter, port = kit_of(world, ship).charter, port_at(world, ship)
    if charter.gold:
        point_at(seen.goal, ship, charter.goal_m)
        seen.gold, seen.left_s = charter.gold, (charter.due_tick - world.tick) * TICK_S
        seen.errand[errand_of(world, charter)] = 1.0
    if port != NOBODY and world.expedition.offers[port].gold:
        point_at(seen.offer, ship, world.expedition.offers[port].goal_m)
        seen.offer_gold = world.expedition.offers[port].gold


@expedition_kernel
def sense_expedition(world: World, chart: Chart, ship: Ship, outlook: Outlook) -> None:
    figures = as_floats(outlook)
    for index in range(FEATURE_COUNT, ALL_FEATURE_COUNT):
        figures[index] = 0.0
    if not world.rules.expedition.on:
        return
    _outfit(world, ship, outlook.kit)
    for rank in range(min(ship.lookout.foe_count, FOES_SHOWN)):
        if has(world.afloat, ship.lookout.contacts[rank]):
            _foe(world, world.ships[ship.lookout.contacts[rank]], outlook.foes[rank])
    _shell(world, ship, outlook.shell)
    if world.expedition.barred:
        _quest(world, chart, ship, outlook.keys)
    _sites(world, ship, outlook.sites)
    if world.rules.expedition.biomes.on:
        outlook.sites.waters[waters_at(world, chart, ship.position_m)] = 1.0
    _sky(world, ship, outlook.weather)
    _storm(world, ship, outlook.storm)
    if ship.team == PLAYER:
        _errands(world, ship, outlook.contract)
        if leader_of(world).index != ship.index:
            point_at(outlook.leader, ship, leader_of(world).position_m)
