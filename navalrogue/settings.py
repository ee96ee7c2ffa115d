"""Every tunable figure of the game, with its limits. Kernels read these same classes as records."""

import math
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, create_model, model_validator

from navalrogue.errors import unknown
from navalrogue.upgrades import UPGRADES

MAX_SHIPS = 32
MAX_PORTS = 12


def figure(default: Any, low: float, high: float, meaning: str) -> Any:
    return Field(default, ge=low, le=high, description=meaning)


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, strict=True, allow_inf_nan=False, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, given: Any) -> Any:
        for key in given if isinstance(given, dict) else ():
            if key not in cls.model_fields:
                raise ValueError(unknown("setting", key, cls.model_fields))
        return given


class Terrain(Section):
    size_cells: int = figure(256, 64, 1024, "Cells along each side of the square map")
    cell_m: float = figure(10.0, 5, 40, "Width of a cell")
    octaves: int = figure(3, 1, 8, "Layers of Perlin noise")
    frequency: float = figure(0.032, 0.002, 0.25, "Noise cycles per cell in the first octave")
    lacunarity: float = figure(2.0, 1, 4, "Ratio of each octave's frequency to the one before")
    persistence: float = figure(0.4, 0, 1, "Ratio of each octave's amplitude to the one before")
    falloff_a: float = figure(3.0, 0.5, 10, "Steepness of the fall into the sea at the map's edge")
    falloff_b: float = figure(6.0, 0.5, 50, "How near to the edge that fall begins")
    max_height_cubes: int = figure(64, 4, 250, "Cubes in a column of height 1, less one")
    water_height_cubes: int = figure(35, 2, 252, "Columns with fewer cubes than this are sea")
    layer_m: float = figure(3.0, 0.5, 20, "Height of one cube")
    channel_cells: int = figure(3, 3, 9, "Width of the narrowest channel that counts as a way through")
    attempts: int = figure(40, 1, 200, "Charts drawn for a level before giving up")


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


class Settings(Section):
    """A complete, consistent set of figures. `navalrogue.config.load_settings` makes one from user input."""

    world: Terrain = Terrain.model_construct()
    wind: Wind = Wind.model_construct()
    sailing: Sailing = Sailing.model_construct()
    guns: Guns = Guns.model_construct()
    ships: Ships = Ships.model_construct()
    ports: Ports = Ports.model_construct()
    enemies: Enemies = Enemies.model_construct()
    boss: Boss = Boss.model_construct()
    loot: Loot = Loot.model_construct()
    run: Run = Run.model_construct()
    upgrades: Prices = Prices.model_construct()
    standard_upgrades: UpgradeKeys = Field(
        default=[], description="Standard upgrades owned at the start of each run"
    )
    permanent_upgrades: UpgradeKeys = Field(default=[], description="Permanent upgrades owned at the start")

    @model_validator(mode="after")
    def _refuse_contradictions(self) -> Self:
        guns, world = self.guns, self.world
        turning_circle_m = math.hypot(self.sailing.hull_length_m, self.sailing.hull_beam_m)
        level_shot_m = guns.muzzle_mps**2 / guns.gravity_mps2
        for holds, complaint in (
            (self.wind.min_mps <= self.wind.max_mps, "wind.min_mps is above wind.max_mps"),
            (self.loot.min_gold <= self.loot.max_gold, "loot.min_gold is above loot.max_gold"),
            (guns.min_range_m <= guns.max_range_m, "guns.min_range_m is above guns.max_range_m"),
            (
                guns.max_range_m * (1 + guns.range_spread) <= level_shot_m,
                f"guns.muzzle_mps carries a ball {level_shot_m:.0f} m at most, short of guns.max_range_m",
            ),
            (
                turning_circle_m < world.channel_cells * world.cell_m,
                f"a hull of sailing.hull_length_m and sailing.hull_beam_m needs {turning_circle_m:.1f} m "
                "to turn in, more than world.channel_cells of world.cell_m",
            ),
        ):
            if not holds:
                raise ValueError(complaint)
        return self
