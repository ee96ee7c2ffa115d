"""Sighting places on the sea, and remembering an expedition's sites."""

from navalrogue.expedition_state import MINES_SHOWN, SiteKind
from navalrogue.kernels.bits import bit, has, members
from navalrogue.kernels.jit import expedition_kernel, kernel
from navalrogue.kernels.vectors import squared
from navalrogue.rules.expedition.kits import kit_of
from navalrogue.rules.expedition.sites import known_sites
from navalrogue.rules.expedition.weather import is_veiled
from navalrogue.state import NOBODY, PLAYER, Chart, Ship, World
from navalrogue.world.chart import is_in_view


@kernel
def can_see(world: World, chart: Chart, ship: Ship, point_m: complex, lit: bool) -> bool:
    sight_m = world.rules.sailing.sight_m
    in_range = squared(point_m - ship.position_m) <= sight_m * sight_m
    return (
        in_range
        and not is_veiled(world, ship.position_m, point_m, lit)
        and is_in_view(world, chart, ship.position_m, point_m)
    )


@kernel
def slot_of(kind: int) -> int:
    """Where in `Kit.nearest_sites` the nearest of a kind is kept."""
    return kind + MINES_SHOWN - 1 if kind != SiteKind.MINE else 0


@kernel
def nearest_site(world: World, ship: Ship, slot: int) -> int:
    return int(kit_of(world, ship).nearest_sites[slot]) - 1


@kernel
def known_site_m(world: World, ship: Ship, index: int) -> complex:
    """Zero for NOBODY, or for a site that is gone or that the ship does not know of."""
    is_known = index != NOBODY and has(known_sites(world, ship), index)
    return complex(world.expedition.sites[index].position_m) if is_known else 0j


@kernel
def _is_nearer(world: World, ship: Ship, index: int, slot: int) -> bool:
    held, sites = nearest_site(world, ship, slot), world.expedition.sites
    return held == NOBODY or squared(sites[index].position_m - ship.position_m) < squared(
        sites[held].position_m - ship.position_m
    )


@expedition_kernel
def watch_for_sites(world: World, chart: Chart, ship: Ship) -> None:
    """What one ship of the player's side sights, all of it knows."""
    expedition, nearest = world.expedition, kit_of(world, ship).nearest_sites
    mine_sight_m = world.rules.expedition.sites.mine_sight_m
    for index in members(expedition.sites_left & ~expedition.sites_known if ship.team == PLAYER else 0):
        site = expedition.sites[index]
        is_hidden = site.kind == SiteKind.MINE and squared(site.position_m - ship.position_m) > mine_sight_m**2
        if not is_hidden and can_see(world, chart, ship, site.position_m, site.kind == SiteKind.GUIDE):
            expedition.sites_known |= bit(index)
    for slot in range(len(nearest)):
        nearest[slot] = 0
    for index in members(known_sites(world, ship)):
        slot = slot_of(expedition.sites[index].kind)
        if _is_nearer(world, ship, index, slot):
            nearest[1] = nearest[0] if slot == 0 else nearest[1]
            nearest[slot] = index + 1
        elif slot == 0 and _is_nearer(world, ship, index, 1):
            nearest[1] = index + 1
