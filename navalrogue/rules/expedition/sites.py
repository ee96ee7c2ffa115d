"""What a ship comes upon at sea: mines, whirlpools, wrecks, pilots, and the surprises in crates."""

from navalrogue.expedition_state import Site, SiteKind
from navalrogue.kernels.bits import bit, members
from navalrogue.kernels.jit import expedition_kernel, kernel
from navalrogue.kernels.random import draw_between, draw_member
from navalrogue.kernels.vectors import squared
from navalrogue.rules.damage import hurt, take_gold
from navalrogue.rules.events import report
from navalrogue.rules.expedition.effects import afflict, parry
from navalrogue.rules.expedition.kits import expose, kit_of
from navalrogue.rules.expedition.munitions import fill_magazine
from navalrogue.rules.expedition.reinforcements import has_berth
from navalrogue.state import NOBODY, PLAYER, TICKS_PER_S, TOP_SPEED_MPS, EventKind, Ship, World

NEAR_M = TOP_SPEED_MPS + 50  # farther than a ship sails in a second, plus the widest site


@kernel
def site_radius_m(world: World, site: Site) -> float:
    sites = world.rules.expedition.sites
    if site.kind == SiteKind.MINE:
        return sites.mine_m
    return sites.whirlpool_m if site.kind == SiteKind.WHIRLPOOL else sites.hail_m


@kernel
def known_sites(world: World, ship: Ship) -> int:
    return world.expedition.sites_left & (world.expedition.sites_known if ship.team == PLAYER else -1)


@kernel
def find_near_sites(world: World, ship: Ship) -> None:
    """Once a second."""
    near = 0
    for index in members(world.expedition.sites_left):
        near |= int(squared(world.expedition.sites[index].position_m - ship.position_m) < NEAR_M * NEAR_M) << index
    kit_of(world, ship).near_sites = near


@kernel
def _strike_mine(world: World, ship: Ship, site: Site) -> None:
    kit_of(world, ship).deeds.mines += 1
    damage = hurt(world, ship, parry(world, ship, world.rules.expedition.sites.mine_damage), NOBODY)
    report(world, EventKind.MINE, ship.index, site.position_m, 0.0, damage)


@kernel
def _whirl(world: World, ship: Ship, index: int) -> bool:
    """It waits while another ship lies at the twin. True if the ship is now where a whirlpool left it."""
    site, kit = world.expedition.sites[index], kit_of(world, ship)
    twin_m = complex(world.expedition.sites[site.twin].position_m)
    if kit.whirled or not has_berth(world, twin_m):
        return kit.whirled
    report(world, EventKind.WHIRLPOOL, ship.index, ship.position_m, 0.0, 0.0)
    report(world, EventKind.WHIRLPOOL, ship.index, twin_m, 0.0, 1.0)
    ship.position_m, ship.step_m, ship.sea_room_m, ship.mind.path_tick = twin_m, 0j, 0.0, 0
    kit.deeds.whirlpools += 1
    world.expedition.sites_known |= bit(index) | bit(site.twin) if ship.team == PLAYER else 0
    find_near_sites(world, ship)
    expose(world, ship)
    return True


@kernel
def _salvage(world: World, ship: Ship, site: Site) -> None:
    take_gold(ship, world.rules.expedition.sites.wreck_gold)
    fill_magazine(world, ship)
    kit_of(world, ship).deeds.wrecks += 1
    report(world, EventKind.WRECK, ship.index, site.position_m, 0.0, world.rules.expedition.sites.wreck_gold)


@kernel
def _hail_guide(world: World, ship: Ship) -> None:
    """The pilot marks the nearest port, wreck or whirlpool that the ship does not know of."""
    expedition, port, site, least = world.expedition, NOBODY, NOBODY, 1e18
    kit_of(world, ship).deeds.guides += 1
    for index in members(bit(world.rules.ports.count) - 1 & ~ship.lookout.ports):
        if squared(world.ports[index].berth_m - ship.position_m) < least:
            port, least = index, squared(world.ports[index].berth_m - ship.position_m)
    for index in members(expedition.sites_left & ~expedition.sites_known):
        kind, offset_m = expedition.sites[index].kind, expedition.sites[index].position_m - ship.position_m
        if (kind == SiteKind.WRECK or kind == SiteKind.WHIRLPOOL) and squared(offset_m) < least:
            site, least = index, squared(offset_m)
    if site != NOBODY:
        expedition.sites_known |= bit(site)
        marked = expedition.sites[site]
        report(world, EventKind.GUIDE, ship.index, marked.position_m, 0.0, marked.kind)
    elif port != NOBODY:
        ship.lookout.ports |= bit(port)
        report(world, EventKind.GUIDE, ship.index, world.ports[port].berth_m, 0.0, NOBODY)


@kernel
def meet_sites(world: World, ship: Ship) -> None:
    """Once in each decision. Wrecks and pilots are for the player's side. A pilot waits for the turn of the second,
    when the lookouts rank the ports that they know."""
    kit, whirling = kit_of(world, ship), False
    for index in members(kit.near_sites & world.expedition.sites_left):
        site = world.expedition.sites[index]
        if squared(site.position_m - ship.position_m) > site_radius_m(world, site) ** 2:
            continue
        if site.kind == SiteKind.WHIRLPOOL:
            whirling = _whirl(world, ship, index)
            break
        if site.kind == SiteKind.MINE:
            _strike_mine(world, ship, site)
        elif ship.team != PLAYER or (site.kind == SiteKind.GUIDE and (world.tick + 1) % TICKS_PER_S):
            continue
        elif site.kind == SiteKind.WRECK:
            _salvage(world, ship, site)
        else:
            _hail_guide(world, ship)
        world.expedition.sites_left &= ~bit(index)
    kit.whirled = whirling


@expedition_kernel
def open_crate(world: World, ship: Ship) -> None:
    surprises, deeds = world.rules.expedition.surprises, kit_of(world, ship).deeds
    if surprises.power_up and surprises.power_ups and draw_between(world.play, 0.0, 1.0) < surprises.power_up:
        row = draw_member(world.play, surprises.power_ups)
        afflict(world, ship, row)
        deeds.power_ups += 1
        report(world, EventKind.POWER_UP, ship.index, ship.position_m, 0.0, row)
    if surprises.ambush and draw_between(world.play, 0.0, 1.0) < surprises.ambush:
        world.expedition.ambush_m = ship.position_m
        deeds.ambushes += 1
