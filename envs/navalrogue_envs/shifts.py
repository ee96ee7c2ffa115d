"""Shares a step among threads. Each takes runs of worlds from its own part of the batch, and then from the others'.

The calling thread can do it all, so it never waits for a helper to wake, and a level being drawn holds nobody up.
Between steps a helper spins for a moment, as waking it would take a tenth of a step, and then goes to sleep.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from navalrogue.actions import Actions, give_orders, is_valid
from navalrogue.batch.arrays import Batch
from navalrogue.batch.threads import parts_of, start_thread
from navalrogue.kernels.jit import COMPILED, entry, kernel
from navalrogue.kernels.meanwhile import compile_together
from navalrogue.kernels.parcels import Parcel, parcel_at, unpack
from navalrogue.kernels.records import Array, Records, zeros
from navalrogue.kernels.sharing import (
    RAISED,
    Counters,
    add,
    address_of,
    call,
    place_of,
    publish,
    read,
    rows_at,
    unite,
)
from navalrogue.state import NOBODY, Orders
from navalrogue_envs.episodes import BAD_ACTION, BEGUN, RUN_DUE, WAITING, Observations, Step
from navalrogue_envs.stepping import advance, begin

# A job starts a new step, plays the steps that are in progress, and begins the runs that are due.
STEP, PLAY, BEGIN = 1, 2, 4
_REGARDLESS = 8  # of whether the helpers are awake

_SHARED_RUN, _LONE_RUN = 16, 256  # worlds that a thread takes at once, with helpers and without
_SPINS = 200_000  # a few tenths of a millisecond
_SHORT_HANDED = -1  # in place of flags: nothing was done, as a helper has gone to sleep
# The board's counters, each thread's last. Those that change apart lie two cache lines apart.
_JOB, _ROWS, _LEFT, _FLAGS, _THREADS, _LINE = 0, 1, 16, 17, 32, 16
_CURSOR, _AWAKE = range(2)  # of each thread's
_FAR_END = 1 << 32  # a cursor counts the runs taken from that end in its upper half


class Roll(NamedTuple):
    """What every thread knows of the work."""

    board: Counters
    edges: NDArray[np.int64]  # of each thread's part
    shares: NDArray[Any]  # the address of each thread's
    actions: Actions
    orders: Array[Orders]
    run_worlds: int
    features: int
    advance: int  # the addresses of those entries
    begin: int


_NO_ROWS, _NO_INTS = np.zeros((0, 0), np.float32), np.zeros(0, np.int64)
_NO_ACTIONS = np.zeros((0, 0), np.int64)
_A_ROLL = Parcel(Roll(_NO_INTS, _NO_INTS, _NO_INTS, _NO_ACTIONS, zeros(Orders, 0), 0, 0, 0, 0))


@kernel
def _do_job(roll: Roll, thread: int, job: int, observations: Observations, first: int, end: int) -> int:
    """Runs that fall due are left to Python while a tree waits for it."""
    share = roll.shares[thread]
    flags = call(roll.advance, (share, first, end, observations, job & STEP != 0)) if job & PLAY else RUN_DUE
    if job & BEGIN and flags & RUN_DUE and not flags & WAITING:
        flags = flags & ~RUN_DUE | BEGUN | call(roll.begin, (share, first, end))
        flags |= call(roll.advance, (share, first, end, observations, False))
    return flags


@kernel
def _claim(roll: Roll, part: int, is_own: bool) -> int:
    """The first world of a run, or NOBODY if the part has none left.

    Others take from its far end, so that most worlds stay in the same core's cache from step to step.
    """
    first, cursor = roll.edges[part], _THREADS + part * _LINE + _CURSOR
    runs, taken = (roll.edges[part + 1] - first + roll.run_worlds - 1) // roll.run_worlds, read(roll.board, cursor)
    if taken % _FAR_END + taken // _FAR_END < runs:
        taken = add(roll.board, cursor, 1 if is_own else _FAR_END)
    near, far = taken % _FAR_END, taken // _FAR_END
    return int(first + (near if is_own else runs - 1 - far) * roll.run_worlds) if near + far < runs else NOBODY


@kernel
def _take_runs(roll: Roll, thread: int) -> bool:
    """Until none is left. Says if there were any."""
    board, threads, flags, done = roll.board, len(roll.shares), 0, 0
    for turn in range(threads):
        part = (thread + turn) % threads
        first = _claim(roll, part, not turn)
        while first != NOBODY:
            end, shape = min(first + roll.run_worlds, roll.edges[part + 1]), (len(roll.actions), roll.features)
            flags |= _do_job(roll, thread, board[_JOB], rows_at(board[_ROWS], shape), first, end)
            done, first = done + end - first, _claim(roll, part, not turn)
    if done:
        unite(board, _FLAGS, flags)
        add(board, _LEFT, -done)
    return done > 0


@kernel
def _is_short_handed(roll: Roll) -> bool:
    awake = 1
    for helper in range(1, len(roll.shares)):
        awake &= read(roll.board, _THREADS + helper * _LINE + _AWAKE)
    return not awake


@kernel
def _take_orders(roll: Roll) -> bool:
    """False if any action is not valid."""
    valid = True
    for index in range(len(roll.actions)):
        give_orders(roll.orders[index], roll.actions[index])
        valid &= is_valid(roll.actions[index])
    return valid


@kernel
def _post(roll: Roll, job: int, observations: Observations) -> None:
    board = roll.board
    board[_JOB], board[_ROWS], board[_LEFT], board[_FLAGS] = job, place_of(observations), len(roll.actions), 0
    for part in range(len(roll.shares)):
        publish(board, _THREADS + part * _LINE + _CURSOR, 0)


@entry
def _work(address: Any, thread: int, observations: Observations, job: int) -> int:
    """Thread 0 leads a job, and returns its flags. Any other helps with whatever jobs come, until none does."""
    roll, idle = unpack(parcel_at(address, _A_ROLL)), 0
    board, count = roll.board, len(roll.actions)
    if not thread:
        if observations.shape != (count, roll.features):
            return RAISED
        if count > roll.run_worlds and not job & _REGARDLESS and _is_short_handed(roll):
            return _SHORT_HANDED
        if job & STEP and not _take_orders(roll):
            return BAD_ACTION
        if count <= roll.run_worlds:
            return _do_job(roll, 0, job, observations, 0, count)
        _post(roll, job, observations)
    while idle < _SPINS if thread else read(board, _LEFT) > 0:
        idle = 0 if _take_runs(roll, thread) else idle + 1
    publish(board, _THREADS + thread * _LINE + _AWAKE, 0)
    return read(board, _FLAGS)


class Shifts:
    """For a batch's arrays as they are now."""

    def __init__(self, batch: Batch, step: Step, plans: Records, actions: Actions) -> None:
        self.waters, features = batch.waters, len(batch.layout.features)
        pairs = zip(batch.waters, batch.workshops, strict=True)
        self._shares = [Parcel((waters, step, shop, plans)) for waters, shop in pairs][: None if COMPILED else 1]
        advancing, beginning = (advance, self._shares[0], 0, 0, _NO_ROWS, False), (begin, self._shares[0], 0, 0)
        compile_together(advancing, [beginning, (_work, 0, 0, _NO_ROWS, 0)])
        board = np.zeros(_THREADS + _LINE * len(self._shares), np.int64)
        board[_THREADS + _CURSOR :: _LINE], self._awake = batch.count, board[_THREADS + _AWAKE :: _LINE]
        edges = np.array(parts_of(batch.count, len(self._shares)))
        shares = np.array([share.address for share in self._shares])
        run_worlds = _SHARED_RUN if len(shares) > 1 else _LONE_RUN
        entries = address_of(*advancing), address_of(*beginning)
        self._roll = Parcel(Roll(board, edges, shares, actions, step.orders, run_worlds, features, *entries))
        self._address = self._roll.address

    def _help(self, thread: int) -> int:
        """A method, so that the arrays outlive the thread."""
        return _work(self._address, thread, _NO_ROWS, 0)

    def run(self, observations: Observations, job: int) -> int:
        flags = _work(self._address, 0, observations, job)
        if flags != _SHORT_HANDED:
            return flags
        for thread in range(1, len(self._shares)):
            if not self._awake[thread]:
                self._awake[thread] = 1
                start_thread(self._help, thread)
        return _work(self._address, 0, observations, job | _REGARDLESS)
