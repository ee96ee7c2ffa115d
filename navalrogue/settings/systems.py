"""The settings of the expedition's systems. Each is off unless turned on, in any environment."""

from typing import Annotated, Any, ClassVar

from navalrogue.settings.content import MANY, ONE, naming
from navalrogue.settings.sections import Name, Names, Section, figure, switch

MAX_ALLIES = 4
MAX_CLOUDS = 3
MAX_ROCKS = 48


class System(Section):
    SWITCHES: ClassVar[tuple[str, ...]] = ("on",)  # it is in use if any of these is not zero

    @property
    def in_use(self) -> bool:
        return any(getattr(self, name) for name in self.SWITCHES)


class Roster(System):
    on: bool = switch("Ships have a class, and with it shot, abilities and resistances")
    player: Annotated[Any, Name("class"), ONE] = naming("frigate", "The player's class, and that of both duellists")
    ally: Annotated[Any, Name("class"), ONE] = naming("frigate", "The class of the player's allies")
    flagship: Annotated[Any, Name("class"), ONE] = naming("frigate", "The class of the boss's flagship")
    withheld_shots: Annotated[Any, Names("shot"), MANY] = naming([], "Shot that the player's side sails without")
    withheld_abilities: Annotated[Any, Names("ability"), MANY] = naming([], "The same for abilities")
    energy: float = figure(100.0, 1, 1000, "Energy that a ship can hold")
    energy_per_s: float = figure(3.0, 0, 1000, "Energy that it regains")
    enemy_energy: float = figure(
        0.35, 0.01, 10, "Times both of those for enemies and the boss fleet, but not in a duel"
    )


class Biomes(System):
    on: bool = switch("Land and sea have biomes, in which enemies sail their home's class")
    moisture_cycles: float = figure(2.2, 1, 16, "Cycles of the moisture's noise across the map")
    chill_per_m: float = figure(0.006, 0, 0.1, "Heat, from 0 in the north to 1 in the south, lost with height")
    beach_m: float = figure(3.0, 0, 100, "Land up to this height is beach")


class Keys(System):
    on: bool = switch("The boss fleet lies behind a barrier, which the keys of four beacons open")
    guards: int = figure(2, 0, 3, "Enemies at each beacon")
    zone_m: float = figure(70.0, 30, 400, "How near to a beacon a ship must stay")
    take_s: float = figure(15.0, 1, 600, "For how long; the count runs back while no ship is there")
    return_s: float = figure(90.0, 10, 86_400, "A sunk guard returns after this, unless its beacon is taken")
    lagoon_m: float = figure(200.0, 150, 1000, "Radius of the barrier")


class Sites(System):
    SWITCHES = ("rocks", "mines", "whirlpools", "wrecks", "guides")

    rocks: int = figure(0, 0, MAX_ROCKS, "Rocks in the sea, or as many as fit")
    mines: int = figure(0, 0, 32, "Mines, likewise")
    whirlpools: int = figure(0, 0, 4, "Pairs of whirlpools")
    wrecks: int = figure(0, 0, 10, "Wrecks, which hold gold and shot")
    guides: int = figure(0, 0, 10, "Pilot boats, each of which marks one thing on the chart")
    spacing_m: float = figure(170.0, 80, 5000, "Least distance between rocks, and between any two of the others")
    mine_m: float = figure(16.0, 10, 40, "A mine goes off when a ship's centre comes this near")
    mine_damage: float = figure(15.0, 0, 10_000, "Durability that it takes")
    mine_sight_m: float = figure(130.0, 0, 1500, "Farthest that the player's side sights a mine")
    whirlpool_m: float = figure(22.0, 10, 40, "A ship this near to a whirlpool is carried to its twin")
    hail_m: float = figure(40.0, 10, 40, "A wreck, a pilot or a contract's salvage is reached from this far")
    wreck_gold: int = figure(70, 0, 100_000, "Gold in a wreck")


class Surprises(System):
    SWITCHES = ("power_up", "ambush")

    power_up: float = figure(0.0, 0, 1, "Chance that a crate holds a power-up")
    power_ups: Annotated[Any, Names("effect"), MANY] = naming(
        ["second_wind", "keen_gunners", "carpenter"], "The effects that it may be"
    )
    ambush: float = figure(0.0, 0, 1, "Chance that a crate is bait")
    ambushers: int = figure(2, 1, 3, "Ships that then appear")
    ambush_m: float = figure(220.0, 80, 1500, "How far off")


class Morale(System):
    on: bool = switch("Enemies flee or press by their boldness, which starts at zero")
    hurt: float = figure(1.5, 0, 10, "Boldness lost with the whole hull")
    pack: float = figure(0.35, 0, 10, "Boldness gained for each ally in sight")
    time: float = figure(0.6, 0, 10, "Boldness gained over the whole time limit")
    prey: float = figure(
        1.0, 0, 10, "Boldness gained as the nearest foe's hull runs out; half as much for its shot"
    )
    flee_below: float = figure(-0.7, -20, 20, "An enemy flees below this boldness")
    press_above: float = figure(0.6, -20, 20, "It presses above this")
    flee_s: float = figure(10.0, 1, 600, "How long it flees; it then stands for three times as long")
    call_s: float = figure(15.0, 0, 600, "For how long an enemy hunts once it sees another that has a foe in sight")


class Director(System):
    on: bool = switch("Reinforcements seek out a player who has had a quiet time")
    lull_s: float = figure(100.0, 5, 86_400, "Time with no foe in sight that brings one, at full durability")
    mercy_hull: float = figure(0.5, 0, 0.99, "With this share of durability or less, that time stands still")
    hunt_s: float = figure(45.0, 1, 600, "For how long a reinforcement is told where the player is")


class Storm(System):
    on: bool = switch("A storm closes in from the edges, upon the boss's anchorage or else the map's centre")
    start_s: float = figure(900.0, 0, 86_400, "When it begins to close")
    end_s: float = figure(1700.0, 1, 86_400, "When it stops")
    eye_m: float = figure(380.0, 50, 5000, "Radius of the calm that is then left")
    damage_per_s: float = figure(0.8, 0, 1000, "Durability lost inside it")


class Weather(System):
    SWITCHES = ("veer_rad", "squalls", "fogs")

    veer_rad: float = figure(
        0.0, 0, 2, "At each shift the wind turns by up to this angle, and draws a new strength"
    )
    shift_s: float = figure(60.0, 5, 86_400, "Time between shifts")
    squalls: int = figure(0, 0, MAX_CLOUDS, "Squalls, which drift downwind")
    squall_m: float = figure(200.0, 20, 5000, "Their radius")
    gust: float = figure(0.9, 0, 2, "Share that a squall adds to the wind")
    strain_per_s: float = figure(0.5, 0, 1000, "Durability lost in one under full sail; none at half sail or less")
    fogs: int = figure(0, 0, MAX_CLOUDS, "Banks of fog, which drift at half the pace")
    fog_m: float = figure(260.0, 20, 5000, "Their radius")
    fog_sight: float = figure(0.35, 0.05, 1, "Share of the sight that is left into and out of one")


class Night(System):
    on: bool = switch("Night falls; the lanterns of ports are seen as far as by day")
    day_s: float = figure(480.0, 10, 86_400, "Time from noon to noon; a run starts at noon")
    sight: float = figure(0.6, 0.05, 1, "Share of the sight that is left at night")


class Business(System):
    SWITCHES = ("contracts", "refits")

    contracts: bool = switch("Each port offers a contract")
    refits: bool = switch("Ports sell the three further upgrades, which last for the run")
    refit_gold: int = figure(140, 0, 1_000_000, "Price of each")
    quick_loaders: float = figure(0.2, 0, 0.9, "Share that Quick Loaders take off the cooldown")
    deep_magazine: float = figure(0.75, 0, 10, "Share that the Deep Magazine adds to the stock of shot")
    hardy_crew: float = figure(0.6, 0, 10, "Share that a Hardy Crew adds to the energy regained")


class Allies(System):
    SWITCHES = ("count",)

    count: int = figure(0, 0, MAX_ALLIES, "Ships that sail with the player")
    carry_on: bool = switch("The run goes on until all of them have sunk, and not only the player")
