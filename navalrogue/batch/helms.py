"""Calls each pilot once, for all the ships that wait for its orders."""

import contextlib

import numpy as np
from numpy.typing import NDArray

from navalrogue.actions import Actions, are_valid, check_actions, give_orders
from navalrogue.ai.table import RUNNING, SHOWN_PLANE
from navalrogue.batch.arrays import Batch
from navalrogue.batch.pilots import Pilot
from navalrogue.batch.seats import Floats, Indices, answer_python_leaves, describe_seats
from navalrogue.batch.threads import limit_blas
from navalrogue.batch.waters import Waters
from navalrogue.errors import NavalRogueError
from navalrogue.kernels.bits import bit, members
from navalrogue.kernels.jit import entry, kernel
from navalrogue.kernels.records import Records
from navalrogue.state import DECISION_TICKS, NOBODY, Role, Ship, World

Flags = NDArray[np.bool_]

_WORLD, _SHIP, _ROOT, _STARTING = range(4)  # the rows of a muster
_FEW_SHIPS = 16  # for which BLAS starts no threads, and limiting them would cost more than the product


@kernel
def keep_station(world: World, ship: Ship) -> bool:
    """An enemy that does not patrol lies at anchor until it first sights a foe or is hit. Says if it does."""
    undisturbed = ship.tally.engaged_s == 0 and ship.tally.damage_taken == 0
    ship.mind.dozing = ship.role == Role.ENEMY and not world.rules.enemies.patrol and undisturbed
    return ship.mind.dozing


@entry
def _muster(waters: Waters, frame_skips: Indices, muster: Indices) -> tuple[int, bool]:
    """List the ships whose pilots decide on this tick. Returns how many, and whether any other ship waits."""
    listed, others_wait = 0, False
    for index in range(len(waters.worlds)):
        world = waters.worlds[index]
        for seat in members(world.undecided):
            ship = world.ships[seat]
            mind = ship.mind
            if mind.waiting_at == NOBODY:
                continue
            if not frame_skips[mind.root]:
                others_wait = True
                continue
            world.undecided &= ~bit(seat)
            world.restless |= bit(seat) if frame_skips[mind.root] % DECISION_TICKS else 0
            mind.waiting_at, waters.statuses[index][seat][SHOWN_PLANE][0] = NOBODY, RUNNING
            if not keep_station(world, ship) and not world.tick % frame_skips[mind.root]:
                muster[_WORLD, listed], muster[_SHIP, listed], muster[_ROOT, listed] = index, seat, mind.root
                # A ship that is relaunched has a new mind, but the marks of the one that sank.
                muster[_STARTING, listed], mind.answer = mind.answer != RUNNING, RUNNING
                listed += 1
    return listed, others_wait


@entry
def _hand_over(worlds: Records, muster: Indices, actions: Actions) -> None:
    for row in range(len(actions)):
        give_orders(worlds[muster[_WORLD, row]].ships[muster[_SHIP, row]].orders, actions[row])


@entry
def _are_valid(actions: Actions) -> bool:
    return are_valid(actions)


def _act(batch: Batch, pilot: Pilot, observations: Floats, masks: Flags, starting: Flags) -> Actions:
    actions = pilot.actor.act(observations, masks, starting)
    shape = len(starting), len(batch.layout.branches)
    if type(actions) is np.ndarray and actions.shape == shape and actions.dtype == np.int64 and _are_valid(actions):
        return actions
    try:
        return check_actions(actions, shape)
    except NavalRogueError as error:
        raise NavalRogueError(f"the opponent {pilot.name}: {error}") from None


def _act_in_fixed_rows(batch: Batch, pilot: Pilot, muster: Indices, observations: Floats, masks: Flags) -> Actions:
    """For an actor with a memory: a row for every seat but one of every world, blank where it has no ship."""
    seats = batch.capacity.ships - 1
    rows, total = muster[_WORLD] * seats + np.maximum(muster[_SHIP] - 1, 0), batch.count * seats
    seen, allowed = np.zeros((total, observations.shape[1]), np.float32), np.ones((total, masks.shape[1]), np.bool_)
    starting = np.ones(total, np.bool_)
    seen[rows], allowed[rows], starting[rows] = observations, masks, muster[_STARTING]
    actions: Actions = _act(batch, pilot, seen, allowed, starting)[rows]
    return actions


def _steer(batch: Batch, muster: Indices) -> None:
    _, observations, masks, _ = describe_seats(batch, muster[_WORLD], muster[_SHIP])
    actions = np.empty((len(masks), len(batch.layout.branches)), np.int64)
    roots = sorted(set(muster[_ROOT].tolist()))
    for root in roots:
        pilot, rows = batch.trees[root], muster[_ROOT] == root if len(roots) > 1 else slice(None)
        assert isinstance(pilot, Pilot)
        if pilot.memoryless:
            actions[rows] = _act(batch, pilot, observations[rows], masks[rows], muster[_STARTING, rows] != 0)
        else:
            actions[rows] = _act_in_fixed_rows(batch, pilot, muster[:, rows], observations[rows], masks[rows])
    _hand_over(batch.worlds, muster, actions)


def answer_waiting_ships(batch: Batch) -> None:
    """Between a pilot's decisions its ships keep their orders."""
    others_wait = True
    if batch.has_pilots:
        muster = np.empty((4, batch.count * batch.capacity.ships), np.int64)
        listed, others_wait = _muster(batch.waters[0], batch.frame_skips, muster)
        if listed:
            with contextlib.nullcontext() if listed <= _FEW_SHIPS else limit_blas():
                _steer(batch, muster[:, :listed].copy())
    if others_wait:
        answer_python_leaves(batch)
