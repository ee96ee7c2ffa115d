"""The settings of sailing, guns, ports and enemies, which every environment has."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field, create_model

from navalrogue.errors import unknown
from navalrogue.settings.sections import MAX_PORTS, MAX_SHIPS, Section, figure
from navalrogue.upgrades import UPGRADES


class Wind(Section):
    min_mps: float = figure(4.0, 0, 20, "Weakest wind of a run")
    max_mps: float = figure(7.0, 0, 20, "Strongest wind of a run")


class Sailing(Section):
    full_sail_turn_loss: float = figure(0.35, 0, 0.9, "Share of the turning rate lost under full sail")
    sail_change_s: float = figure(2.0, 0.05, 30, "Time from furled to full sail")
    anchor_delay_s: float = figure(0.6, 0, 10, "Time before an anchor order takes effect")
    anchor_stop_s: float = figure(1.5, 0.05, 10, "Time to stop once anchored, and to gather way again")
    hull_length_m: float = figure(24.0, 4, 80, "Length of every hull")
    hull_beam_m: float = figure(8.0, 2, 40, "Width of every hull")
    hull_height_m: float = figure(5.0, 1, 30, "Height of every hull above the sea")
    contact_damage_per_s: float = figure(0.0, 0, 100, "Durability lost while pressing on land or a ship")
    sight_m: float = figure(400.0, 50, 1500, "Farthest that ships, crates and ports are sighted")


class Guns(Section):
    balls: int = figure(6, 1, 8, "Balls in a volley")
    muzzle_mps: float = figure(70.0, 20, 300, "Speed of a ball as it leaves the gun")
    muzzle_height_m: float = figure(2.0, 0.5, 20, "Height of the guns above the sea")
    gravity_mps2: float = figure(9.81, 1, 50, "Downward acceleration of a ball")
    min_range_m: float = figure(60.0, 10, 1000, "Range with the arc not raised")
    max_range_m: float = figure(190.0, 10, 1000, "Range with the arc fully raised")
    charge_s: float = figure(1.0, 0.05, 10, "Holding time that raises the arc fully")
    range_spread: float = figure(0.05, 0, 0.3, "Each ball's range varies by up to this share")
    aim_spread_rad: float = figure(0.02, 0, 0.1, "Each ball's direction varies by up to this angle")


class ShipClass(Section):
    durability: float = figure(100.0, 1, 10_000, "Damage that sinks the ship")
    base_speed_mps: float = figure(9.0, 0, 25, "Speed with furled sails")
    turn_radps: float = figure(0.45, 0.01, 0.65, "Turning rate with furled sails")
    reload_s: float = figure(4.0, 0.2, 60, "Cooldown after a volley from either side")
    ball_damage: float = figure(4.0, 0, 10_000, "Durability that one of its balls takes")


class Ships(Section):
    player: ShipClass = Field(ShipClass.model_construct(), description="Also both ships of a duel")
    enemy: ShipClass = ShipClass.model_construct(durability=40.0, ball_damage=2.0)
    escort: ShipClass = ShipClass.model_construct(durability=80.0, ball_damage=5.5)
    flagship: ShipClass = ShipClass.model_construct(durability=160.0, ball_damage=5.5)


class Ports(Section):
    count: int = figure(5, 0, MAX_PORTS, "Ports on the map")
    spacing_m: float = figure(400.0, 0, 20_000, "Least distance between ports")
    zone_m: float = figure(70.0, 30, 400, "Radius round a port's berth in which a ship can trade")
    known: bool = Field(False, description="Whether the player starts with every port sighted")
    repair_gold_per_point: float = figure(0.25, 0, 100, "Price of repair, rounded up to whole gold")
    blockade_factor: float = figure(4.0, 1, 100, "Repair costs this many times as much with a foe in sight")


class Enemies(Section):
    per_port: int = figure(2, 0, MAX_SHIPS - 1, "Enemies for each port")
    extra: int = figure(0, 0, MAX_SHIPS - 1, "Enemies besides those")
    spacing_m: float = figure(400.0, 0, 20_000, "Least distance from the player and from each other")
    patrol: bool = Field(False, description="Whether idle enemies patrol rather than lie at anchor")
    duel_distance_m: float = figure(260.0, 100, 2000, "Distance between the ships as a duel starts")
    duel_ships: int = figure(1, 1, 4, "Ships on each side of a duel")


class Boss(Section):
    escorts: int = figure(2, 0, 6, "Ships that guard the flagship")
    distance_m: float = figure(1100.0, 0, 20_000, "Least distance from the player's start")
    rumour_m: float = figure(200.0, 0, 2000, "Ports tell of a place within this distance of the fleet")
    near_miss_m: float = figure(40.0, 0, 200, "A ball that falls this near to one ship rouses the fleet")


class Loot(Section):
    min_gold: int = figure(80, 0, 100_000, "Least gold in a crate")
    max_gold: int = figure(160, 0, 100_000, "Most gold in a crate")
    pickup_m: float = figure(22.0, 10, 200, "Distance from a ship's centre at which it collects a crate")


class Run(Section):
    time_limit_s: float = figure(1500.0, 0.05, 86_400, "Game time after which a run times out")
    count: int = figure(1, 1, 100, "Runs in an episode; permanent upgrades carry from one to the next")
    start_gold: int = figure(0, 0, 1_000_000, "Gold at the start of each run")
    victory_offers: int = figure(3, 0, len(UPGRADES), "Permanent upgrades to choose from after a victory")


class Price(Section):
    standard_gold: int = figure(0, 0, 1_000_000, "Price of the tier that is lost with the ship")
    permanent_gold: int = figure(0, 0, 1_000_000, "Price of the tier that is kept")
    gain: float = figure(0.0, 0, 1, "Share of the base figure that each tier adds")


_PRICES: dict[str, Any] = {
    row.key: (
        Price,
        Price.model_construct(standard_gold=row.standard_gold, permanent_gold=row.permanent_gold, gain=row.gain),
    )
    for row in UPGRADES
}
Prices: Any = create_model("Prices", __base__=Section, **_PRICES)


def _upgrade_keys(given: Any) -> Any:
    if not isinstance(given, list | tuple | set | frozenset):
        raise ValueError(f"must be a list of upgrade names, not {given!r}")
    for key in given:
        if not isinstance(key, str) or key not in _PRICES:
            raise ValueError(unknown("upgrade", key, _PRICES))
    return [key for key in _PRICES if key in given]


UpgradeKeys = Annotated[list[str], BeforeValidator(_upgrade_keys)]
