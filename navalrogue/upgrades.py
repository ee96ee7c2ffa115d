"""The upgrades that ports sell. A new one is one row of `UPGRADES`."""

from enum import IntEnum
from typing import NamedTuple


class Stat(IntEnum):
    """What an upgrade can improve."""

    DURABILITY = 0
    TURNING = 1
    SAIL_HANDLING = 2
    GUN_RANGE = 3
    SPEED = 4


class Upgrade(NamedTuple):
    key: str
    title: str
    stat: Stat
    standard_gold: int
    permanent_gold: int
    effect: str
    gain: float = 0.25  # the share of the base figure that each tier adds


UPGRADES = (
    Upgrade("reinforced_hull", "Reinforced Hull", Stat.DURABILITY, 100, 300, "More durability", gain=0.5),
    Upgrade("steering_speed", "Steering Speed", Stat.TURNING, 80, 240, "Faster turning"),
    Upgrade("sail_pulley_oil", "Sail Pulley Oil", Stat.SAIL_HANDLING, 60, 180, "Faster sail changes"),
    Upgrade("smooth_cannons", "Smooth Cannons", Stat.GUN_RANGE, 120, 360, "Balls fly faster and farther"),
    Upgrade("aerodynamics", "Aerodynamics", Stat.SPEED, 90, 270, "Higher base speed"),
)

# A ware is one tier of one upgrade: every standard tier in table order, then every permanent tier.
WARES = tuple(f"{tier}_{upgrade.key}" for tier in ("standard", "permanent") for upgrade in UPGRADES)
WARE_COUNT = len(WARES)
STANDARD_WARES = (1 << len(UPGRADES)) - 1
PERMANENT_WARES = STANDARD_WARES << len(UPGRADES)
