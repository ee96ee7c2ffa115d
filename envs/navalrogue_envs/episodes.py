"""The records that turn runs of the game into episodes."""

from enum import IntEnum
from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from navalrogue.expedition_state import Deeds
from navalrogue.kernels.random import Stream
from navalrogue.kernels.records import Array
from navalrogue.state import Orders, Outcome, Rules, Tally
from navalrogue_envs.rewards import Terms

Observations = NDArray[np.float32]

MAX_OPPONENTS = 32

# What a kernel tells Python about the worlds that it went through.
TERMINATED, TRUNCATED, RUN_DUE, WAITING, BAD_ACTION, UNPLAYABLE, BEGUN = (1 << flag for flag in range(7))
ENDED = TERMINATED | TRUNCATED


class Phase(IntEnum):
    IDLE = 0  # never reset, or its episode has ended
    DUE = 1  # a new episode is to be drawn
    NEXT_RUN_DUE = 2
    FRESH = 3  # drawn, but not yet observed
    READY = 4
    STEPPING = 5
    ADVISING = 6


class Span:
    """A range of levels."""

    start: int
    step: int
    count: int


class Plan:
    """What a world's next episode is drawn from."""

    rules: Rules
    levels: Span
    opponent_roots: Annotated[Array[int], MAX_OPPONENTS]
    opponent_bounds: Annotated[Array[float], MAX_OPPONENTS]  # cumulative shares, of which the last is 1


class Summary:
    """An episode so far."""

    priced: Terms
    career: Tally  # of the runs that are over
    deeds: Deeds
    runs_won: float
    steps: float
    reward: float


class Episode:
    phase: Phase
    run_over: bool
    stock: Terms  # as of the last step
    terms: Terms  # of the last step
    summary: Summary
    outcome: Outcome  # once it has ended
    fault: int
    first_level: int  # set before the episode is drawn, it forces the level; otherwise NOBODY
    swap: bool
    stream: Stream  # draws levels, opponents and the keys of play
    levels: Span


class Task:
    """What all the worlds of an environment have in common."""

    frame_skip: int
    max_steps: int
    gamma: float
    weights: Terms
    player_root: int
    ally_root: int
    player_in_command: bool
    pool_sails_player: bool  # and the enemies take their orders from outside
    restarts: bool  # a step gives an idle world a new episode in place of its action
    advises: bool  # the player's tree is ticked beside the actions, so that its memory keeps up


class Step(NamedTuple):
    """The arrays that a step reads and writes besides the worlds, with a row for each."""

    episodes: Array[Episode]
    task: Array[Task]
    orders: Array[Orders]  # the actions, in a fifth of the space for other threads to fetch
    rewards: NDArray[np.float64]
    flags: NDArray[np.uint8]
    levels: NDArray[np.int64]
