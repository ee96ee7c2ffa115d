"""Shares a step among threads. Each takes runs of worlds from its own part of the batch, and then from the others'.

The calling thread can do it all, so it never waits for a helper to wake, and a level being drawn holds nobody up.
Between steps a helper spins for a moment, as waking it would take a tenth of a step, and then goes to sleep.
"""

from concurrent.futures import Future
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from navalrogue.actions import Actions, are_valid
from navalrogue.batch.arrays import Batch
from navalrogue.batch.threads import start_thread
from navalrogue.kernels.jit import COMPILED, entry, kernel
from navalrogue.kernels.meanwhile import compile_together
from navalrogue.kernels.parcels import Parcel, unpack
from navalrogue.kernels.records import Records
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
from navalrogue_envs.episodes import BAD_ACTION, BEGUN, RUN_DUE, WAITING, Step
from navalrogue_envs.stepping import advance, begin

Observations = NDArray[np.float32]

# A job starts a new step, plays the steps that are in progress, and begins the runs that are due.
STEP, PLAY, BEGIN = 1, 2, 4

_RUN_WORLDS = 16
_SPINS = 200_000  # a few tenths of a millisecond
# The board's counters, each thread's cursor last. Those that change apart lie a cache line apart.
_JOB, _ROWS, _LEFT, _FLAGS, _CURSORS, _LINE = 0, 1, 8, 9, 16, 8


class Roll(NamedTuple):
    """What every thread knows of the work."""

    board: Counters
    edges: NDArray[np.int64]  # of each thread's part
    actions: Actions
    features: int
    advance: int  # the addresses of those entries
    begin: int


@kernel
def _do_job(roll: Roll, share: Any, job: int, observations: Observations, first: int, end: int) -> int:
    """Runs that fall due are left to Python while a tree waits for it."""
    flags = call(roll.advance, (share, first, end, observations, job & STEP != 0)) if job & PLAY else RUN_DUE
    if job & BEGIN and flags & RUN_DUE and not flags & WAITING:
        flags = flags & ~RUN_DUE | BEGUN | call(roll.begin, (share, first, end))
        new_step = job < 0  # False, but not a literal, whose type `call` would take as it is
        flags |= call(roll.advance, (share, first, end, observations, new_step))
    return flags


@kernel
def _take_runs(roll: Roll, share: Any, thread: int) -> bool:
    """Until none is left. Says if there were any."""
    board, threads, took = roll.board, len(roll.edges) - 1, False
    for turn in range(threads):
        part = thread + turn - threads * (thread + turn >= threads)
        cursor, end = _CURSORS + part * _LINE, roll.edges[part + 1]
        while read(board, cursor) < end:
            first = add(board, cursor, _RUN_WORLDS)
            if first >= end:
                break
            last, shape = min(first + _RUN_WORLDS, end), (len(roll.actions), roll.features)
            unite(board, _FLAGS, _do_job(roll, share, board[_JOB], rows_at(board[_ROWS], shape), first, last))
            add(board, _LEFT, first - last)
            took = True
    return took


@entry
def _work(orders: Parcel[Roll], share: Any, thread: int, observations: Observations, job: int) -> int:
    """Thread 0 leads a job, and returns its flags. Any other helps with whatever jobs come, until none does."""
    roll, idle = unpack(orders), 0
    board, count = roll.board, len(roll.actions)
    if not thread:
        if observations.shape != (count, roll.features):
            return RAISED
        if job & STEP and not are_valid(roll.actions):
            return BAD_ACTION
        if len(roll.edges) == 2:
            return _do_job(roll, share, job, observations, 0, count)
        board[_JOB], board[_ROWS], board[_LEFT], board[_FLAGS] = job, place_of(observations), count, 0
        for part in range(len(roll.edges) - 1):
            publish(board, _CURSORS + part * _LINE, roll.edges[part])
    while idle < _SPINS if thread else read(board, _LEFT) > 0:
        idle = 0 if _take_runs(roll, share, thread) else idle + 1
    return read(board, _FLAGS)


class Shifts:
    """For a batch's arrays as they are now."""

    def __init__(self, batch: Batch, step: Step, plans: Records) -> None:
        self.waters, features = batch.waters, len(batch.layout.features)
        shares = [
            Parcel((waters, step, shop, plans)) for waters, shop in zip(batch.waters, batch.workshops, strict=True)
        ]
        self._share, *self._helpers_shares = shares if COMPILED else shares[:1]
        self._helpers: list[Future[int] | None] = [None] * len(self._helpers_shares)
        edges = np.linspace(0, batch.count, len(self._helpers) + 2).astype(np.int64)
        board = np.full(_CURSORS + _LINE * len(shares), batch.count, np.int64)
        roll, self._none = Roll(board, edges, step.actions, features, 0, 0), np.zeros((0, 0), np.float32)
        advancing, beginning = (advance, self._share, 0, 0, self._none, False), (begin, self._share, 0, 0)
        compile_together(advancing, [beginning, (_work, Parcel(roll), self._share, 0, self._none, 0)])
        self._orders = Parcel(roll._replace(advance=address_of(*advancing), begin=address_of(*beginning)))

    def run(self, observations: Observations, job: int) -> int:
        for index, helper in enumerate(self._helpers) if self._helpers else ():
            if helper is None or helper.done():
                arguments = self._orders, self._helpers_shares[index], index + 1, self._none, 0
                self._helpers[index] = start_thread(_work, *arguments)
        return _work(self._orders, self._share, 0, observations, job)
