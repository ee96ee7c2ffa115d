"""The features that an expedition appends to the outlook. A system that is off leaves its own unchanging."""

from typing import Annotated

from navalrogue.expedition_state import BEACONS, MINES_SHOWN, REFITS
from navalrogue.kernels.records import Array
from navalrogue.senses.figures import Far, Near, Signed, Upto
from navalrogue.settings.content import MAX_ABILITIES, MAX_SHOTS, Biome, Errand
from navalrogue.settings.stock import ABILITIES, SHOTS

FOES_SHOWN = 2

# The rows that come with the game keep their names, and those that settings add take the numbered places.
SHOT_NAMES = (*SHOTS, *(f"shot_{row + 1}" for row in range(len(SHOTS), MAX_SHOTS)))
ABILITY_NAMES = (*ABILITIES, *(f"ability_{row + 1}" for row in range(len(ABILITIES), MAX_ABILITIES)))


class Condition:
    speed_change: Annotated[float, Signed(1, "Share that effects and abilities add to the speed")]
    turn_change: Annotated[float, Signed(1, "The same for the turning rate")]
    reload_change: Annotated[float, Signed(1, "The same for the cooldown, with refits")]
    burning: Annotated[float, Signed(1, "Balls' worth of damage that effects do each second; below zero, mend")]
    acting_s: Annotated[float, Upto(10, "Time left of the ability in use")]
    evading: Annotated[float, Upto(1, "Balls miss it")]
    shield: Annotated[float, Upto(50, "Damage that it can still absorb")]
    nerve: Annotated[float, Signed(1, "-1 while it would flee, 1 while it would press")]
    ball_damage: Annotated[float, Upto(10, "Mean damage of one of its balls, as loaded")]
    reach_m: Annotated[float, Upto(400, "Greatest range of its guns, as loaded")]
    base_speed_mps: Annotated[float, Upto(25, "Its speed with furled sails")]


class Foe(Condition):
    hull: Annotated[float, Upto(1, "Share of its durability that is left")]
    resists: Annotated[
        Array[Annotated[float, Signed(1, "Share of this shot that it is spared")]], MAX_SHOTS, SHOT_NAMES
    ]


class Outfit(Condition):
    energy: Annotated[float, Upto(1, "Share of energy left")]
    boldness: Annotated[float, Signed(2, "An enemy's boldness")]
    stock_left: Annotated[float, Upto(1, "Share left of all its limited shot")]
    can_restock: Annotated[float, Upto(1, "Short of shot, with the gold for it")]
    can_refit: Annotated[float, Upto(1, "Has the gold for a refit not yet owned")]
    loaded: Annotated[Array[Annotated[float, Upto(1, "This shot is loaded")]], MAX_SHOTS, SHOT_NAMES]
    stock: Annotated[
        Array[Annotated[float, Upto(16, "Volleys left of this shot; 16 if it has no limit")]], MAX_SHOTS, SHOT_NAMES
    ]
    charges: Annotated[
        Array[Annotated[float, Upto(3, "Charges of this ability, if it has the energy for one")]],
        MAX_ABILITIES,
        ABILITY_NAMES,
    ]
    refits: Annotated[
        Array[Annotated[float, Upto(1, "Owns this refit")]], len(REFITS), [refit.name.lower() for refit in REFITS]
    ]


class Falling(Near):
    """Where the nearest hostile shell will land."""

    fall_s: Annotated[float, Upto(4, "Time until it does")]
    blast_m: Annotated[float, Upto(80, "Radius of its blast")]


class Quest:
    left: Annotated[float, Upto(BEACONS, "Keys still to take")]
    held: Annotated[float, Upto(1, "How nearly the next beacon is taken")]
    in_zone: Annotated[float, Upto(1, "Near enough to it to be taking it")]
    next: Far  # along the sea route to that beacon
    beacons: Annotated[Array[Far], BEACONS, [biome.name.lower() for biome in Biome][:BEACONS]]  # those left
    barrier: Far  # its nearest point


class Sites:
    """The nearest that are known."""

    mines: Annotated[Array[Near], MINES_SHOWN]
    whirlpool: Far
    wreck: Far
    guide: Far
    twin: Far  # of that whirlpool, if it is known
    waters: Annotated[
        Array[Annotated[float, Upto(1, "The ship is in this biome's waters")]],
        len(Biome),
        [biome.name.lower() for biome in Biome],
    ]


class Sky:
    sight: Annotated[float, Upto(1, "Share of the sight that fog or night takes from here")]
    darkness: Annotated[float, Upto(1, "0 by day, 1 at night")]
    gust: Annotated[float, Upto(1, "Share that a squall adds to the wind here")]
    coming_ahead_mps: Annotated[float, Signed(10, "The wind that is setting in, towards the bow")]
    coming_port_mps: Annotated[float, Signed(10, "The same towards the port side")]
    squall: Far  # towards the centre of the nearest; the distance is to its edge
    fog: Far


class Storm:
    closed: Annotated[float, Upto(1, "How far it has closed")]
    calm_m: Annotated[float, Signed(500, "Distance to it; below zero, how deep in it the ship is")]
    eye: Far
    lull: Annotated[float, Upto(1, "The director sends a reinforcement at 1")]


class Errands:
    goal: Far  # of the contract signed
    gold: Annotated[float, Upto(400, "Its reward")]
    left_s: Annotated[float, Upto(300, "Time left for it")]
    errand: Annotated[
        Array[Annotated[float, Upto(1, "It is of this kind")]], len(Errand), [kind.name.lower() for kind in Errand]
    ]
    offer: Far  # the goal of the contract that this port offers
    offer_gold: Annotated[float, Upto(400, "The reward for that")]
