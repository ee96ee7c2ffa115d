"""What must hold after every step. It is compiled, so that checking costs less than playing."""

import math
from enum import IntEnum
from typing import Annotated

import numpy as np

from navalrogue.expedition_state import Business
from navalrogue.kernels.bits import has, members
from navalrogue.kernels.jit import entry, kernel
from navalrogue.kernels.records import Array, zeros
from navalrogue.kernels.vectors import clamp, squared
from navalrogue.play.stored.fields import columns
from navalrogue.play.stored.limits import check_field, limits_under
from navalrogue.play.stored.saves import saved_columns
from navalrogue.state import MAX_EVENTS, MAX_SHIPS, TOP_SPEED_MPS, EventKind, Role
from navalrogue_envs.observation import observation_space

_SLACK = 1e-4
_ALL_SHIPS_STEPS = 16  # ships that are asleep do not move, so they are checked once in this many steps
_EVENT_KINDS = max(EventKind) + 1


class Breach(IntEnum):
    NONE = 0
    HULL_ON_LAND = 1
    HULLS_OVERLAP = 2
    BARRIER_CROSSED = 3
    HEADING = 4
    SPEED = 5
    DURABILITY = 6
    BALL = 7
    GOLD = 8
    LOOT = 9
    SLEEPER_OR_WRECK = 10


class Ledger:
    """A world's gold, as its events account for it."""

    run_key: int
    events: int  # that have been entered
    gold: Annotated[Array[int], MAX_SHIPS]
    restocked: int  # ships that have bought shot since their gold was last compared
    crates: int  # that could be afloat
    breach: int
    ship: int
    audits: int
    overflows: int  # steps with more events than the ring holds, after which the ledger starts afresh
    seen: Annotated[Array[int], _EVENT_KINDS]


@kernel
def _touches_land(world, cells, here_m: complex) -> bool:
    terrain, radius_m = world.rules.terrain, world.hull_radius_m - _SLACK
    cell_m, width_m = terrain.cell_m, terrain.size_cells * terrain.cell_m
    if not (radius_m <= here_m.real <= width_m - radius_m and radius_m <= here_m.imag <= width_m - radius_m):
        return True
    for row in range(int((here_m.imag - radius_m) / cell_m), int((here_m.imag + radius_m) / cell_m) + 1):
        for column in range(int((here_m.real - radius_m) / cell_m), int((here_m.real + radius_m) / cell_m) + 1):
            if cells[row, column].cubes >= terrain.water_height_cubes:
                east_m = clamp(here_m.real, column * cell_m, (column + 1) * cell_m)
                north_m = clamp(here_m.imag, row * cell_m, (row + 1) * cell_m)
                if squared(complex(east_m, north_m) - here_m) < radius_m * radius_m:
                    return True
    return False


@kernel
def _check_ship(world, cells, ship) -> Breach:
    """Every comparison is one that NaN fails."""
    if _touches_land(world, cells, ship.position_m):
        return Breach.HULL_ON_LAND
    apart_m = 2 * world.hull_radius_m - _SLACK
    for other in members(world.afloat):
        if other != ship.index and squared(world.ships[other].position_m - ship.position_m) < apart_m * apart_m:
            return Breach.HULLS_OVERLAP
    if world.expedition.barred:
        inside = squared(ship.position_m - world.expedition.lagoon_m) < world.rules.expedition.keys.lagoon_m**2
        if inside != has(world.fleet, ship.index):
            return Breach.BARRIER_CROSSED
    if not abs(squared(ship.heading) - 1) < 1e-6:
        return Breach.HEADING
    if not abs(ship.speed_mps) <= TOP_SPEED_MPS + _SLACK:
        return Breach.SPEED
    return Breach.NONE if 0 < ship.durability <= ship.max_durability + _SLACK else Breach.DURABILITY


@kernel
def _enter(world, ledger, event) -> bool:
    """False for a crate that no sinking left, or that held more or less than a crate can."""
    kind, amount, loot = event.kind, int(event.amount), world.rules.loot
    ledger.seen[kind] += 1
    if kind == EventKind.LOOT or kind == EventKind.WRECK or kind == EventKind.CONTRACT_ENDED:
        ledger.gold[event.ship] += amount
    elif kind == EventKind.REPAIR:
        ledger.gold[event.ship] -= amount
    elif kind == EventKind.UPGRADE and event.tick < world.tick:  # the victory's choice is free
        ledger.gold[event.ship] -= world.rules.wares[amount].gold
    elif kind == EventKind.BUSINESS and amount == Business.RESTOCK:
        ledger.restocked |= 1 << int(event.ship)
    elif kind == EventKind.BUSINESS and amount != Business.CONTRACT:
        ledger.gold[event.ship] -= world.rules.expedition.business.refit_gold
    ledger.crates += int(kind == EventKind.SINKING) - int(kind == EventKind.LOOT)
    return kind != EventKind.LOOT or (loot.min_gold <= amount <= loot.max_gold and ledger.crates >= 0)


@kernel
def _audit(world, ledger, ships: int) -> Breach:
    """A restock's event has no price, so that is only known not to be negative."""
    if ledger.run_key != world.play.key:
        ledger.run_key, ledger.events, ledger.crates = world.play.key, 0, 0
        for index in range(world.rules.ship_count):
            ledger.gold[index] = world.rules.run.start_gold * (world.ships[index].role == Role.PLAYER)
    first, ledger.events, ledger.restocked = ledger.events, world.event_count, 0
    if world.event_count - first > MAX_EVENTS:
        ledger.overflows, ledger.crates = ledger.overflows + 1, MAX_SHIPS
        for index in range(world.rules.ship_count):
            ledger.gold[index] = world.ships[index].gold
        return Breach.NONE
    for number in range(first, world.event_count):
        if not _enter(world, ledger, world.events[number % MAX_EVENTS]):
            return Breach.LOOT
    ledger.audits += 1
    for index in members(ships | ledger.restocked):
        gold, ledger.ship = world.ships[index].gold, index
        if has(ledger.restocked, index) and gold <= ledger.gold[index]:
            ledger.gold[index] = gold
        if gold != ledger.gold[index] or gold < 0:
            return Breach.GOLD
    return Breach.NONE


@kernel
def _check_world(world, cells, ledger, all_ships: bool) -> Breach:
    if world.awake & ~world.afloat or world.holed & world.afloat:
        return Breach.SLEEPER_OR_WRECK
    ships = world.afloat if all_ships else world.awake
    for index in members(ships):
        ledger.ship, breach = index, _check_ship(world, cells, world.ships[index])
        if breach != Breach.NONE:
            return breach
    for index in range(world.ball_count):
        ball = world.balls[index]
        if not (ball.height_m > -_SLACK and math.isfinite(squared(ball.position_m) + ball.climb_mps)):
            return Breach.BALL
    return _audit(world, ledger, ships)


@entry
def _first_breach(worlds, cells, ledgers, all_ships: bool) -> int:
    for index in range(len(worlds)):
        ledgers[index].breach = _check_world(worlds[index], cells[index], ledgers[index], all_ships).value
        if ledgers[index].breach:
            return index
    return -1


class Inspector:
    """Make one just after a reset, and call `check_step` after every step."""

    def __init__(self, simulation):
        self.simulation, self.ledgers, self._steps = simulation, zeros(Ledger, simulation.count), 0
        self._low = np.tile(observation_space(layout=simulation.layout).low, (simulation.count, 1))

    def check_step(self, observations):
        simulation, batch = self.simulation, self.simulation.batch
        index = _first_breach(batch.worlds, batch.cells, self.ledgers, self._steps % _ALL_SHIPS_STEPS == 0)
        self._steps += 1
        if index >= 0:
            ledger, tick = self.ledgers[index], batch.worlds["tick"][index]
            raise AssertionError(
                f"{Breach(ledger['breach']).name}: world {index}, ship {ledger['ship']}, tick {tick}"
            )
        if not (observations.max() <= 1 and (observations >= self._low).all()):
            index, column = np.argwhere(~((observations <= 1) & (observations >= self._low)))[0]
            raise AssertionError(f"{simulation.layout.features[column].name} is {observations[index, column]}")
        assert math.isfinite(simulation.rewards.sum()), "a reward is not finite"

    def check_every_field(self):
        """No field is NaN, and a game that was saved now could be opened again."""
        worlds = self.simulation.batch.worlds
        for name, column in columns(worlds).items():
            assert column.dtype.kind != "f" or not np.isnan(column.max()), f"{name} is NaN"
        limits = limits_under(worlds["rules"][0])
        for name, column in saved_columns(worlds).items():
            check_field(name, column, column, limits)
