"""Works out a ship's figures from its class and the upgrades that it owns."""

from navalrogue.kernels.bits import members
from navalrogue.kernels.jit import kernel
from navalrogue.rules.expedition.kits import apply_class
from navalrogue.state import Ship, World
from navalrogue.upgrades import Stat


@kernel
def _factor(world: World, ship: Ship, stat: Stat) -> float:
    factor = 1.0
    for index in members(ship.wares):
        ware = world.rules.wares[index]
        factor += ware.gain if ware.stat == stat else 0.0
    return factor


@kernel
def outfit(world: World, ship: Ship) -> None:
    """A stronger hull adds its durability at once, and leaves the damage as it was."""
    base, had = world.rules.classes[ship.role], ship.max_durability
    ship.max_durability = base.durability * _factor(world, ship, Stat.DURABILITY)
    ship.base_speed_mps = base.base_speed_mps * _factor(world, ship, Stat.SPEED)
    ship.turn_radps = base.turn_radps * _factor(world, ship, Stat.TURNING)
    ship.sail_per_s = _factor(world, ship, Stat.SAIL_HANDLING) / world.rules.sailing.sail_change_s
    ship.range_factor = _factor(world, ship, Stat.GUN_RANGE)
    apply_class(world, ship)
    ship.durability += ship.max_durability - had
