"""Kinds of shot: which a ship carries, which is loaded, and how many volleys of each are left."""

from navalrogue.expedition_state import Business
from navalrogue.kernels.bits import has, members
from navalrogue.kernels.jit import expedition_kernel, kernel
from navalrogue.rules.expedition.kits import ability_of, kit_of
from navalrogue.rules.outfit import outfit
from navalrogue.state import Ship, World


@kernel
def full_stock(world: World, ship: Ship, shot: int) -> int:
    systems = world.rules.expedition
    deeper = systems.business.deep_magazine * has(kit_of(world, ship).refits, Business.DEEP_MAGAZINE.value)
    return int(systems.shots[shot].stock * (1 + deeper) + 0.5)


@kernel
def has_shot(world: World, ship: Ship, shot: int) -> bool:
    kit = kit_of(world, ship)
    return has(kit.shots, shot) and (kit.stock[shot] > 0 or world.rules.expedition.shots[shot].stock == 0)


@kernel
def load(world: World, ship: Ship, shot: int) -> None:
    if has_shot(world, ship, shot) and shot != kit_of(world, ship).shot:
        kit_of(world, ship).shot = shot
        outfit(world, ship)  # for its reach


@kernel
def _load_any(world: World, ship: Ship) -> None:
    """The first that it has, if what was loaded has run out."""
    for shot in members(kit_of(world, ship).shots):
        if not has_shot(world, ship, kit_of(world, ship).shot):
            load(world, ship, shot)


@kernel
def fill_magazine(world: World, ship: Ship) -> None:
    kit = kit_of(world, ship)
    for shot in members(kit.shots):
        kit.stock[shot] = full_stock(world, ship, shot)
    _load_any(world, ship)


@kernel
def restock_gold(world: World, ship: Ship) -> int:
    kit, gold = kit_of(world, ship), 0
    for shot in members(kit.shots):
        gold += (full_stock(world, ship, shot) - int(kit.stock[shot])) * world.rules.expedition.shots[shot].gold
    return gold


@kernel
def stock_share(world: World, ship: Ship) -> float:
    """Of all the limited shot that it can carry; 1 if it carries none."""
    kit, left, full = kit_of(world, ship), 0, 0
    for shot in members(kit.shots):
        left, full = left + int(kit.stock[shot]), full + full_stock(world, ship, shot)
    return left / full if full else 1.0


@expedition_kernel
def loaded_shot(world: World, ship: Ship) -> int:
    return int(kit_of(world, ship).shot)


@expedition_kernel
def guns_are_idle(world: World, ship: Ship) -> bool:
    """For want of shot, or while an ability keeps the crew from them."""
    kit = kit_of(world, ship)
    is_silenced = kit.acting and ability_of(world, ship).silences
    return world.rules.expedition.roster.on and (is_silenced or not has_shot(world, ship, kit.shot))


@expedition_kernel
def spend_volley(world: World, ship: Ship) -> None:
    kit = kit_of(world, ship)
    if kit.stock[kit.shot]:
        kit.stock[kit.shot] -= 1
        _load_any(world, ship)
