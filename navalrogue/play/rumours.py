"""Directions in words, the names of ports, and what they tell of the boss fleet."""

import cmath
import math
from typing import Any

from navalrogue.play.ui.theme import distance
from navalrogue.state import PLAYER

_POINTS = ("east", "north-east", "north", "north-west", "west", "south-west", "south", "south-east")
_NAMES = (
    *("Gull's Rest", "Saltmarsh", "Port Amber", "Coral Haven", "Tern Point", "Lantern Bay"),
    *("Kelp Harbour", "Old Wharf", "Pelican Quay", "Cinder Cove", "Rum Landing", "Fair Haven"),
)
_TALES = (
    "A fisherman cut his nets and ran from black sails, {far} to the {way}.",
    "The harbourmaster swears that a fleet lies at anchor, {far} to the {way}.",
    "No trader who sailed {way} has come home. They say the wrecks begin {far} out.",
    "The lighthouse keeper has seen strange lanterns, {far} to the {way}.",
)


def compass_point(offset_m: complex) -> str:
    return _POINTS[round(cmath.phase(offset_m) / math.tau * len(_POINTS)) % len(_POINTS)]


def whereabouts(offset_m: complex) -> str:
    return f"{distance(abs(offset_m))} to the {compass_point(offset_m)}"


def port_name(world: Any, port: int) -> str:
    return _NAMES[(int(world.level) + port) % len(_NAMES)]


def tale(world: Any, port: int) -> str:
    if world.expedition.barred:
        lagoon = whereabouts(world.expedition.lagoon_m - world.ports[port].berth_m)
        return f"Black sails lie in the lagoon, {lagoon}. Only the keys of all four beacons will open it."
    if world.ships[PLAYER].lookout.boss_seen:
        return "So you have seen the black sails yourself. Rouse one, and the whole fleet will answer."
    offset_m = world.rumour_m - world.ports[port].berth_m
    far = f"some {distance(max(100, round(abs(offset_m), -2)))}"
    return _TALES[(world.level + port) % len(_TALES)].format(far=far, way=compass_point(offset_m))
