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

_NO_SITE = 1 << 60


@kernel
def is_in_range(world: World, ship: Ship, point_m: complex) -> bool:
    """Of sight. That is all it takes to notice shot in the air."""
    return squared(point_m - ship.position_m) <= world.rules.sailing.sight_m * world.rules.sailing.sight_m


@kernel
def can_see(world: World, chart: Chart, ship: Ship, point_m: complex, lit: bool) -> bool:
    return (
        is_in_range(world, ship, point_m)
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
def _rank_sites(world: World, ship: Ship) -> None:
    """A site's rank is its squared distance above its number, so that the least of them names the nearest."""
    mine = second_mine = whirlpool = wreck = guide = _NO_SITE
    for index in members(known_sites(world, ship)):
        site = world.expedition.sites[index]
        rank = int(squared(site.position_m - ship.position_m)) << 8 | index + 1
        as_mine = rank if site.kind == SiteKind.MINE else _NO_SITE
        mine, second_mine = min(mine, as_mine), min(second_mine, max(mine, as_mine))
        whirlpool = min(whirlpool, rank if site.kind == SiteKind.WHIRLPOOL else _NO_SITE)
        wreck = min(wreck, rank if site.kind == SiteKind.WRECK else _NO_SITE)
        guide = min(guide, rank if site.kind == SiteKind.GUIDE else _NO_SITE)
    for slot, rank in enumerate((mine, second_mine, whirlpool, wreck, guide)):
        kit_of(world, ship).nearest_sites[slot] = rank & 0xFF


@expedition_kernel
def watch_for_sites(world: World, chart: Chart, ship: Ship) -> None:
    """What one ship of the player's side sights, all of it knows."""
    expedition, mine_sight_m = world.expedition, world.rules.expedition.sites.mine_sight_m
    for index in members(expedition.sites_left & ~expedition.sites_known if ship.team == PLAYER else 0):
        site = expedition.sites[index]
        is_hidden = site.kind == SiteKind.MINE and squared(site.position_m - ship.position_m) > mine_sight_m**2
        if not is_hidden and can_see(world, chart, ship, site.position_m, site.kind == SiteKind.GUIDE):
            expedition.sites_known |= bit(index)
    _rank_sites(world, ship)
