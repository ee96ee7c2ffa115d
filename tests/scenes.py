"""Small scenes: a chart drawn by hand, ships placed and ordered by hand, played by the compiled step.

    scene = Scene(wind=5j, land=[(700, 0, 800, 1280)], ports=[300 + 300j])
    enemy = scene.place(1, 640 + 740j, heading=1)
    scene.order(0, guns=Side.PORT).run(seconds=1).order(0, guns=Side.NONE).run(seconds=3)
    assert enemy.durability < enemy.max_durability and scene.see()["ships.0.known"]

The sea is 1,280 m square unless `config` says otherwise. The player starts at `CENTRE` under way, heading east.
The others start at anchor along the north edge, out of its sight. They have no tree unless `opponent` is given.
"""

import numpy as np

from navalrogue.config import load_settings
from navalrogue.kernels.records import named
from navalrogue.state import MAX_EVENTS, NOBODY, PLAYER, TICKS_PER_S, Outcome
from navalrogue_envs.observation import decode
from navalrogue_envs.options import check_start
from navalrogue_envs.scenarios import default_settings
from navalrogue_envs.simulation import Simulation
from references import open_lanes

CENTRE = 640 + 640j
_OPEN_SEA = {
    "world": {"size_cells": 128, "cell_m": 10.0, "max_height_cubes": 4, "water_height_cubes": 100},
    "ports": {"count": 0, "known": False},
    "enemies": {"per_port": 0, "spacing_m": 0, "patrol": False},
    "boss": {"distance_m": 0},
}


class Scene:
    def __init__(self, scenario="Skirmish", *, enemies=1, wind=0j, land=(), ports=(), config=None, **keywords):
        """`land` is rectangles (west, south, east, north) in metres, and `ports` is their berths.

        Other keywords are those of `gym.make`. A step is one tick.
        """
        sea = _OPEN_SEA | {"enemies": _OPEN_SEA["enemies"] | {"extra": enemies}}
        self.settings = load_settings(config, load_settings(sea, default_settings(scenario)))
        self.simulation = Simulation(scenario, config=self.settings, **{"frame_skip": 1} | keywords)
        self.batch, self.observations = self.simulation.batch, self.simulation.new_observations()
        self.simulation.reset(check_start(0, {"level": 0}, 1), self.observations)
        self.world = named(self.batch.worlds)[0]
        self.ships = [self.world.ships[index] for index in range(self.world.rules.ship_count)]
        self.player, self.world.wind_mps, self.world.event_count, self.reward = self.ships[PLAYER], wind, 0, 0.0
        self._build_ports(ports)
        self._raise_land(land)
        for index, ship in enumerate(self.ships):
            self.place(index, complex(100 * index, 1230) if index else CENTRE)
            for part in ("lookout", "tally"):
                ship[part] = np.zeros((), ship.dtype[part])
            if index and "opponent" not in keywords:
                ship.mind.root, ship.mind.in_command = NOBODY, False

    def _build_ports(self, berths):
        self.world.rules.ports.count = len(berths)
        for port, berth_m in zip(self.world.ports, berths, strict=False):
            port.position_m, port.facing, port.berth_m = berth_m - 50, 1, berth_m
        self.batch.make_room(self.batch.worlds["rules"][0])

    def _raise_land(self, rectangles):
        terrain, cells = self.settings.world, self.batch.cells[0]
        land = np.zeros(cells.shape, bool)
        for rectangle in rectangles:
            west, south, east, north = (round(edge_m / terrain.cell_m) for edge_m in rectangle)
            land[south:north, west:east] = True
        self.batch.lay_chart(0, np.where(land, terrain.water_height_cubes + 9, cells["cubes"]))
        self.batch.lanes[0] = np.pad(open_lanes(land, terrain.channel_cells), 1).ravel()

    def place(self, index, position_m, heading=1, **fields):
        """Put a ship somewhere, set any other of its fields, and return its live record."""
        ship = self.ships[index]
        ship.position_m = ship.home_m = position_m
        ship.heading, ship.sea_room_m, self.world.must_look = heading / abs(heading), 0.0, True
        self.world.balls["free_ticks"] = 0
        self.world.ships["memo"], self.world.plot.moored = np.zeros((), ship.dtype["memo"]), 0
        for name, value in fields.items():
            ship[name] = value
        return ship

    def stop(self, index):
        """Have a ship lie at anchor at once."""
        ship = self.ships[index]
        ship.anchored, ship.way, ship.speed_mps = True, 0.0, 0.0
        return self.order(index, anchor=1)

    def get_under_way(self, index):
        ship = self.ships[index]
        ship.anchored, ship.way, ship.speed_mps = False, 1.0, ship.base_speed_mps
        return self.order(index, anchor=0)

    def sink(self, index):
        """Take all of a ship's durability, so that it sinks on the next tick."""
        self.ships[index].durability = 0
        self.world.holed |= 1 << index
        return self

    def order(self, index, **orders):
        """Orders stand until changed, except a trade, which is carried out once."""
        for branch, choice in orders.items():
            self.ships[index].orders[branch] = int(choice)
        return self

    def run(self, ticks=1, *, seconds=None):
        """Play, stopping early if the episode ends. `reward` is the sum so far."""
        orders = self.batch.worlds["ships"]["orders"][0, PLAYER : PLAYER + 1]
        for _ in range(ticks if seconds is None else round(seconds * TICKS_PER_S)):
            self.simulation.actions[:] = orders.tolist()[0][: self.simulation.actions.shape[1]]
            self.simulation.play(self.observations)
            self.reward += self.simulation.rewards[0]
        return self

    def fire(self, index, side, hold_s=0.05):
        """Hold and release. The balls have flown for one tick."""
        return self.order(index, guns=side).run(seconds=hold_s).order(index, guns=0).run()

    def see(self):
        """The player's last observation, by name and in real units."""
        return decode(self.observations[0])

    def events(self, kind):
        return [
            event for event in self.world.events[: min(self.world.event_count, MAX_EVENTS)] if event.kind == kind
        ]

    @property
    def balls(self):
        return self.world.balls[: self.world.ball_count]

    @property
    def outcome(self):
        return Outcome(self.world.outcome)
