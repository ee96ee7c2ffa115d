"""An expedition that a person has the helm of, brought by hand to where every system has left its mark."""

import numpy as np

from navalrogue.actions import ALL_BRANCHES
from navalrogue.expedition_state import Business, SiteKind
from navalrogue.kernels.bits import members
from navalrogue.kernels.records import named
from navalrogue.play.match import Setup
from navalrogue.play.stored.recorder import Recorder
from navalrogue.rules.expedition.effects import afflict
from navalrogue_agents.matches import AgentMatch

CONTENT = {
    "effects": {"frozen": {"duration_s": 60.0, "speed": -0.5}},
    "shots": {"ice": {"damage_type": "cold", "stock": 5, "gold": 4, "effects": ["frozen"]}},
    "classes": {
        "galleon": {
            "hull": 9.0,
            "shots": ["round", "ice"],
            "abilities": ["oar_burst", "brace", "mortar"],
            "resists": {"cold": 0.5},
        }
    },
}
CONFIG = CONTENT | {
    "roster": {"player": "galleon"},
    "abilities": {"mortar": {"reach": 3.0, "energy": 10.0}, "brace": {"energy": 10.0, "duration_s": 2.0}},
    "allies": {"count": 2},
    "keys": {"take_s": 3.0, "guards": 1},
    "storm": {"start_s": 1.0},
    "night": {"day_s": 20.0, "sight": 1.0},
    "weather": {"fog_sight": 1.0},
    "run": {"start_gold": 1000},
}


def orders(**given):
    return np.array([given.get(branch, 0) for branch in ALL_BRANCHES], np.int64)


def carry(world, position_m):
    ship = world.ships[0]
    ship.position_m, ship.sea_room_m, ship.anchored, ship.way = position_m, 0.0, True, 0.0


def eventful_expedition():
    """The match, and a recording of it."""
    match = AgentMatch(Setup(env="Expedition", level=200_001, ally="privateer", config=CONFIG))
    world, recorder = named(match.batch.worlds)[0], Recorder(match.setup, match.batch)
    row_of = {name: list(match.setup.config[table]).index(name) for table, name in _ROWS}

    def play(ticks, **given):
        for _ in range(ticks):
            recorder.add(match.step(orders(anchor=1, **given)))

    carry(world, world.ports[0].berth_m)
    play(40, business=Business.CONTRACT)
    play(1, business=Business.HARDY_CREW, shot=1 + row_of["ice"])
    sites = world.expedition.sites
    carry(
        world,
        next(sites[i].position_m for i in members(world.expedition.sites_left) if sites[i].kind == SiteKind.WRECK),
    )
    play(30)
    carry(world, world.expedition.beacons[0].position_m)
    play(80)
    carry(world, world.expedition.beacons[1].position_m)
    play(24, guns=1)
    play(1, ability=1 + row_of["mortar"])
    afflict(world, world.ships[0], row_of["frozen"])
    play(1, ability=1 + row_of["brace"])
    return match, recorder


_ROWS = (("shots", "ice"), ("effects", "frozen"), ("abilities", "mortar"), ("abilities", "brace"))
