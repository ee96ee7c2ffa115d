"""What the expedition's systems add to a world's rules and state. With every system off, all of it is zero."""

from enum import IntEnum
from typing import Annotated

from navalrogue.kernels.bits import Bits
from navalrogue.kernels.records import Array, Byte, Complex64, Float32, Int16, Int32
from navalrogue.settings import MAX_PORTS, MAX_SHIPS, content, systems
from navalrogue.settings.content import MAX_ABILITIES, MAX_EFFECTS, MAX_SHOTS

BEACONS = 4  # one in each of the first four biomes
ALL_KEYS = (1 << BEACONS) - 1
MAX_SITES = 60
MAX_SHELLS = 16
RESERVES = 3  # the ships that the director and ambushes can have at sea at once
MINES_SHOWN = 2


class Business(IntEnum):
    """An order in port, beside `Trade`."""

    NONE = 0
    RESTOCK = 1
    CONTRACT = 2
    QUICK_LOADERS = 3
    DEEP_MAGAZINE = 4
    HARDY_CREW = 5


REFITS = (Business.QUICK_LOADERS, Business.DEEP_MAGAZINE, Business.HARDY_CREW)


class SiteKind(IntEnum):
    MINE = 0
    WHIRLPOOL = 1
    WRECK = 2
    GUIDE = 3


class Nerve(IntEnum):
    STEADY = 0
    FLEEING = 1
    PRESSING = 2


class Systems:
    """The settings, with names turned into indices."""

    on: bool  # any of them
    guard_count: int  # among the enemies, the guards follow those that roam
    reserve_count: int  # and the reserves follow the guards
    roster: systems.Roster
    biomes: systems.Biomes
    keys: systems.Keys
    sites: systems.Sites
    surprises: systems.Surprises
    morale: systems.Morale
    director: systems.Director
    storm: systems.Storm
    weather: systems.Weather
    night: systems.Night
    business: systems.Business
    allies: systems.Allies
    class_count: int
    shot_count: int
    classes: Annotated[Array[content.Vessel], content.MAX_CLASSES]
    shots: Annotated[Array[content.ShotType], MAX_SHOTS]
    effects: Annotated[Array[content.Effect], MAX_EFFECTS]
    abilities: Annotated[Array[content.Ability], MAX_ABILITIES]
    contracts: Annotated[Array[content.Contract], content.MAX_CONTRACTS]


class Deeds:
    """What a ship has done with the expedition's systems, beside its `Tally`."""

    keys: float  # taken by its side
    special_hits: float  # with shot of a limited stock
    effects_caused: float  # lasting ones
    abilities_used: float
    balls_evaded: float
    damage_absorbed: float
    damage_mended: float  # at sea
    shell_hits: float
    restocks: float
    refits: float
    contracts: float
    wrecks: float
    guides: float
    whirlpools: float
    mines: float
    power_ups: float
    ambushes: float
    squall_s: float
    storm_s: float


class Charter:
    """A contract that is offered or signed. There is none while `gold` is zero."""

    goal_m: complex
    gold: Int32
    due_tick: Int32  # once signed
    contract: Byte  # its row in the table
    mark: Byte  # the ship of a bounty, or the port of a delivery


class Kit:
    """One ship's share. The first five figures sum up its effects, its ability, its refits and the weather."""

    speed_change: float
    turn_change: float
    gust: float
    reload_change: float
    damage_per_s: float
    vessel: Byte  # its row among the classes
    shot: Byte  # the row of the shot that is loaded
    ability: Byte  # the row of the last that it used
    acting: bool  # that ability is in force
    whirled: bool  # it has yet to leave the whirlpool that it was carried to
    nerve: Byte  # a Nerve
    acting_tick: int  # when the ability ends
    shield: float  # damage that it can still absorb
    energy: float
    shots: Bits  # that it carries
    abilities: Bits
    recharging: Bits
    effects: Bits
    refits: Bits  # by their Business
    near_sites: Bits  # that it could reach within a second or so
    boldness: float
    rally_tick: int  # when its last flight ends
    hunt_tick: int  # until when it is told where the player is
    nearest_sites: Annotated[Array[Byte], MINES_SHOWN + len(SiteKind) - 1]  # one more than the index; mines first
    stock: Annotated[Array[Int16], MAX_SHOTS]  # volleys left
    spent: Annotated[Array[Byte], MAX_ABILITIES]  # charges
    recharged_s: Annotated[Array[Float32], MAX_ABILITIES]  # towards the next charge
    effect_ticks: Annotated[Array[Int32], MAX_EFFECTS]  # when each ends
    charter: Charter
    deeds: Deeds


class Beacon:
    position_m: complex
    held_s: float


class Site:
    position_m: Complex64
    kind: Byte  # a SiteKind
    twin: Byte  # of a whirlpool


class Shell:
    start_m: complex
    target_m: complex
    fired_tick: Int32
    land_tick: Int32
    shooter: Byte
    ability: Byte


class Expedition:
    barred: bool  # the lagoon's barrier stands
    lagoon_m: complex
    keys: Bits  # the beacons that have been taken
    objective: int  # of the rest, the one to take next
    evading: Bits  # ships that balls miss
    shell_count: int
    sites_left: Bits
    sites_known: Bits  # to the player's side; the enemies know them all
    darkness: float  # 0 by day to 1 at night
    coming_wind_mps: complex  # what the wind is shifting to
    eye_m: complex  # the centre of the calm inside the storm
    eye_radius_m: float
    lull: float  # the director sends a reinforcement at 1
    ambush_m: complex  # where bait was taken within the last second
    climate_key: int
    squalls_m: Annotated[Array[complex], systems.MAX_CLOUDS]
    fogs_m: Annotated[Array[complex], systems.MAX_CLOUDS]
    beacons: Annotated[Array[Beacon], BEACONS]
    sites: Annotated[Array[Site], MAX_SITES]
    shells: Annotated[Array[Shell], MAX_SHELLS]
    offers: Annotated[Array[Charter], MAX_PORTS]
    rock_count: int
    rocks_m: Annotated[Array[Complex64], systems.MAX_ROCKS]
    kits: Annotated[Array[Kit], MAX_SHIPS]
