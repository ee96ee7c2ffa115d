"""Scenes with the expedition's systems on, and content whose figures are fixed here so that answers are too.

Every ship is a frigate that multiplies nothing. The player's balls do 4 and fly true; the others' do 2.
"""

import itertools

import numpy as np

from navalrogue.actions import ALL_BRANCHES
from navalrogue.batch.seats import describe_seats
from navalrogue.settings.content import MAX_ABILITIES, MAX_SHOTS, Ability, Effect, ShotType, Vessel
from navalrogue.settings.stock import ABILITIES, CLASSES, SHOTS
from navalrogue.state import PLAYER, Side
from navalrogue_envs.observation import decode
from scenes import CENTRE, Scene

ABEAM = CENTRE + 65j  # where all of the player's lowest port volley strikes a ship that heads east or west


def merged(base, *changes):
    for change in changes:
        base = base | {
            key: merged(base.get(key, {}), value) if isinstance(value, dict) else value
            for key, value in change.items()
        }
    return base


def _rows(kind, **rows):
    return {name: kind().model_dump() | figures for name, figures in rows.items()}


_SHOTS = _rows(
    ShotType,
    round={},
    chain={"damage_type": "rigging", "damage": 0.5, "stock": 2, "gold": 3, "effects": ["torn_sails"]},
    grape={"damage_type": "crew", "reach": 0.5, "stock": 4, "gold": 5, "effects": ["short_handed"]},
    fire={"damage_type": "fire", "damage": 0.0, "stock": 2, "gold": 7, "effects": ["burning"]},
)
_ABILITIES = _rows(
    Ability,
    oar_burst={"energy": 20, "charges": 2, "cooldown_s": 10, "duration_s": 2, "speed": 0.5, "evades": True},
    brace={"cooldown_s": 5, "calm_recovery": True, "duration_s": 2, "speed": -1, "absorbs": 0.1},
    field_repair={"energy": 70, "duration_s": 10, "repairs": 0.2, "silences": True, "fragile": True},
    all_round_volley={"directions": 8, "balls": 2},
    mortar={"balls": 3, "blast_m": 30, "reach": 1.5, "flight_s": 2},
)
ARMED = {
    "roster": {"on": True, "energy": 100, "energy_per_s": 1, "enemy_energy": 1},
    "classes": _rows(
        Vessel,
        frigate={
            "shots": list(_SHOTS),
            "abilities": list(_ABILITIES),
            "resists": dict.fromkeys(("iron", "rigging", "crew", "fire"), 0),
        },
    ),
    "shots": _SHOTS,
    "abilities": _ABILITIES,
    "effects": _rows(
        Effect,
        torn_sails={"duration_s": 5, "speed": -0.5, "turning": -0.25},
        short_handed={"duration_s": 10, "reload": 1},
        burning={"duration_s": 4, "damage_per_s": 0.5, "doused": True},
    ),
}
_TRUE_GUNS = {
    "guns": {"range_spread": 0, "aim_spread_rad": 0},
    "ships": {"enemy": {"durability": 100, "ball_damage": 2}},
}
KEYS = {
    "biomes": {"on": True},
    "keys": {"on": True, "guards": 0, "zone_m": 70, "take_s": 5, "return_s": 20, "lagoon_m": 150},
}


class Trial(Scene):
    """A scene that is given several changes of settings, and the player's orders by name."""

    def __init__(self, *changes, scenario="Skirmish", **keywords):
        super().__init__(scenario, config=merged(_TRUE_GUNS, *changes), **keywords)
        self.expedition, self.kits = self.world.expedition, self.world.expedition.kits
        self.expedition.sites_known = 0

    def act(self, **choices):
        """For one tick, through the action."""
        return self.order(PLAYER, **{key: ALL_BRANCHES[key].index(name) for key, name in choices.items()}).run()

    def allowed(self, branch):
        """The choices, after the first, that the mask leaves the player."""
        names = [(key, name) for key, choices in ALL_BRANCHES.items() for name in choices]
        left = itertools.compress(names, self.simulation.action_masks()[0])
        return [name for key, name in left if key == branch][1:]

    def seen_by(self, index):
        return decode(describe_seats(self.batch, np.array([0]), np.array([index]))[1][0])

    def alongside(self, heading=1):
        """Have the player and ship 1 lie still, with that one at ABEAM."""
        self.place(1, ABEAM, heading)
        return self.stop(PLAYER).stop(1).run(4)

    def broadside(self, index=PLAYER):
        """Between the ships of `alongside`. It has landed a second after it is ordered."""
        return self.fire(index, Side.STARBOARD if index else Side.PORT).run(18)

    def put_sites(self, *sites):
        """In place of those that were drawn: each a kind and a point. Whirlpools come first, in pairs."""
        for index, (kind, point_m) in enumerate(sites):
            site = self.expedition.sites[index]
            site.kind, site.position_m, site.twin = kind, point_m, index ^ 1
        self.expedition.sites_left = (1 << len(sites)) - 1
        return self

    def lost(self, index):
        return self.ships[index].max_durability - self.ships[index].durability


def with_full_tables():
    """Changes that fill the tables of shot and abilities with rows that every class carries and resists."""
    shots = {f"s{row}": {"stock": 3, "damage_type": f"s{row}"} for row in range(len(SHOTS), MAX_SHOTS)}
    abilities = {f"a{row}": {"duration_s": 1, "speed": 0.2} for row in range(len(ABILITIES), MAX_ABILITIES)}
    classes = {
        name: {
            "shots": [*row.shots, *shots],
            "abilities": [*row.abilities, *abilities],
            "resists": dict.fromkeys(shots, 0.1),
        }
        for name, row in CLASSES.items()
    }
    return {"shots": shots, "abilities": abilities, "classes": classes}
