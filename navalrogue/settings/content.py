"""The rows of the expedition's tables: ship classes, shot, effects, abilities and contracts.

A row names rows of other tables. Those fields are typed `Any`, as a kernel finds numbers in them: see `Name`.
"""

import re
from enum import IntEnum
from typing import Annotated, Any, Self

import numpy as np
from pydantic import BeforeValidator, Field, model_validator

from navalrogue.errors import is_number
from navalrogue.settings.sections import Name, Names, Section, Shares, figure, switch

MAX_CLASSES = 16
MAX_SHOTS = 8
MAX_EFFECTS = 16
MAX_ABILITIES = 8
MAX_CONTRACTS = 8
TABLES = ("classes", "shots", "effects", "abilities", "contracts")


class Biome(IntEnum):
    """The first four each have a beacon."""

    ASHLAND = 0
    FOREST = 1
    RAINFOREST = 2
    DESERT = 3
    BEACH = 4
    OCEAN = 5


class Errand(IntEnum):
    """What a contract asks."""

    BOUNTY = 0
    DELIVERY = 1
    SALVAGE = 2


def _name(given: Any) -> str:
    if not isinstance(given, str) or not re.fullmatch(r"[A-Za-z]\w{0,31}", given, re.ASCII):
        raise ValueError(f"a name is a letter and up to 31 more letters, digits or underscores, not {given!r:.80}")
    return given.lower()


def _names(given: Any) -> list[str]:
    if not isinstance(given, list | tuple):
        raise ValueError(f"must be a list of names, not {given!r:.80}")
    return list(dict.fromkeys(map(_name, given)))


def _resistances(given: Any) -> dict[str, float]:
    if not isinstance(given, dict) or not all(is_number(share, -3, 1) for share in given.values()):
        raise ValueError(f"must be a table of damage types, each with a share from -3 to 1, not {given!r:.80}")
    return {_name(name): float(share) for name, share in given.items()}


ONE, MANY = BeforeValidator(_name), BeforeValidator(_names)
RowName = Annotated[str, ONE]


def naming(default: Any, meaning: str) -> Any:
    return Field(default, description=meaning)


def _require(row: Section, needed: str, *needing: str) -> None:
    """Refuse a figure that would silently do nothing."""
    for name in needing:
        if getattr(row, name) and not getattr(row, needed):
            raise ValueError(f"{name} does nothing while {needed} is 0")


class Vessel(Section):
    """A ship class. Its figures multiply those that `ships` gives for the ship's role."""

    home: Annotated[Any, Name("biome"), ONE] = naming("ocean", "The biome in which enemies sail it")
    hull: float = figure(1.0, 0.1, 10, "Times the durability")
    speed: float = figure(1.0, 0.1, 2, "Times the base speed")
    turning: float = figure(1.0, 0.1, 2, "Times the turning rate")
    reload: float = figure(1.0, 0.1, 10, "Times the cooldown")
    reach: float = figure(1.0, 0.3, 2, "Times the range of the guns")
    min_damage: float = figure(1.0, 0, 10, "A ball's damage is drawn from this many times the usual")
    max_damage: float = figure(1.0, 0, 10, "to this many")
    shots: Annotated[Any, Names("shot"), MANY] = naming(["round"], "The shot that its guns can fire")
    abilities: Annotated[Any, Names("ability"), MANY] = naming([], "Its abilities")
    resists: Annotated[
        Any, Shares("damage type", np.dtype((np.float32, MAX_SHOTS))), BeforeValidator(_resistances)
    ] = naming({}, "Share of each type of damage that it is spared; below zero it takes more")

    @model_validator(mode="after")
    def _refuse_contradictions(self) -> Self:
        if self.min_damage > self.max_damage:
            raise ValueError("min_damage is above max_damage")
        return self


class ShotType(Section):
    damage_type: Annotated[Any, Name("damage type"), ONE] = naming("iron", "Any name, which classes may resist")
    damage: float = figure(1.0, 0, 10, "Times a ball's damage")
    reach: float = figure(1.0, 0.3, 2, "Times the range of the guns")
    stock: int = figure(0, 0, 999, "Volleys that a ship carries; 0 for no limit")
    gold: int = figure(0, 0, 10_000, "Price of a volley in port")
    effects: Annotated[Any, Names("effect"), MANY] = naming([], "Those that each hit may have")


class Effect(Section):
    """It applies to a hit that meets all its conditions, or for a power-up to the ship that finds it."""

    chance: float = figure(1.0, 0, 1, "For each ball; the target's resistance lessens that of a lasting effect")
    within_m: float = figure(10_000.0, 0, 10_000, "Only this near to the gunner")
    below_hull: float = figure(1.0, 0, 1, "Only on a ship with this share of its durability or less")
    raking: bool = switch("Only from within 40 degrees of the target's bow or stern")
    needs: Annotated[Any, Names("effect"), MANY] = naming([], "Only on a ship under one of these effects")
    bonus: float = figure(0.0, -1, 10, "Share added to the ball's damage")
    duration_s: float = figure(0.0, 0, 600, "How long the rest lasts; a new hit renews it")
    damage_per_s: float = figure(0.0, -10, 10, "Balls' worth of damage each second; below zero it mends")
    speed: float = figure(0.0, -1, 1, "Share added to the speed")
    turning: float = figure(0.0, -1, 1, "Share added to the turning rate")
    reload: float = figure(0.0, -0.9, 10, "Share added to the cooldown")
    doused: bool = switch("The rain of a squall ends it")

    @model_validator(mode="after")
    def _refuse_idle_figures(self) -> Self:
        _require(self, "duration_s", "damage_per_s", "speed", "turning", "reload", "doused")
        return self


class Ability(Section):
    """It does all that its figures say, so they can be combined. A ship uses one ability at a time."""

    energy: float = figure(0.0, 0, 1000, "Cost of one use")
    charges: int = figure(1, 1, 9, "Uses that can be held")
    cooldown_s: float = figure(30.0, 0.2, 3600, "Time to recover one")
    calm_recovery: bool = switch("It recovers only with no foe in sight")
    duration_s: float = figure(0.0, 0, 120, "How long it lasts")
    speed: float = figure(0.0, -1, 1, "Share added to the speed meanwhile")
    evades: bool = switch("Balls miss the ship meanwhile")
    absorbs: float = figure(0.0, 0, 10, "Damage absorbed meanwhile, as a share of the hull")
    repairs: float = figure(0.0, 0, 1, "Share of the hull mended by the end")
    silences: bool = switch("The guns cannot fire meanwhile")
    fragile: bool = switch("A hit ends it")
    shot: Annotated[Any, Name("shot"), ONE] = naming("round", "What it fires, at no cost to the stock")
    balls: int = figure(0, 0, 8, "Balls in each direction, and the balls' worth that a shell does")
    directions: int = figure(
        0, 0, 16, "It fires this many ways, evenly spaced from the bow, at the nearest foe's range"
    )
    blast_m: float = figure(0.0, 0, 80, "It lobs a shell at the nearest foe, which harms every foe this near")
    reach: float = figure(1.0, 0.3, 3, "The shell's range, in times that of the guns")
    flight_s: float = figure(2.5, 0.2, 10, "The shell's time in the air")

    @model_validator(mode="after")
    def _refuse_idle_figures(self) -> Self:
        _require(self, "duration_s", "speed", "evades", "absorbs", "silences", "fragile")
        _require(self, "balls", "directions", "blast_m")
        if self.balls and not (self.directions or self.blast_m):
            raise ValueError("balls does nothing while directions and blast_m are 0")
        return self


class Contract(Section):
    errand: Annotated[Any, Name("errand"), ONE] = naming("delivery", "bounty, delivery or salvage")
    gold: int = figure(100, 1, 100_000, "Reward")
    gold_per_km: int = figure(0, 0, 100_000, "Further reward for the distance from the port")
    time_s: float = figure(300.0, 1, 86_400, "Time allowed")
    weight: float = figure(1.0, 0, 1000, "How often ports offer it")
