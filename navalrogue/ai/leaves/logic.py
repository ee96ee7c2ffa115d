"""Conditions, timers and the blackboard."""

import math
from typing import Any

from navalrogue.ai.catalogue import leaf
from navalrogue.ai.controls import tick_after
from navalrogue.ai.table import FAILURE, RUNNING, SUCCESS, Key, Mark, Status
from navalrogue.kernels.jit import kernel
from navalrogue.kernels.vectors import length
from navalrogue.state import Chart, Ship, World
from navalrogue.world.chart import can_sail_between


@kernel
def status_of(holds: bool) -> Status:
    return SUCCESS if holds else FAILURE


@leaf("AlwaysSuccess", standard=True)
def always_success() -> Status:
    """Succeeds."""
    return SUCCESS


@leaf("AlwaysFailure", standard=True)
def always_failure() -> Status:
    """Fails."""
    return FAILURE


@leaf("Sleep", standard=True)
def sleep(world: World, mark: Mark, msec: float) -> Status:
    """Runs for this much game time."""
    if not mark.count:
        mark.count, mark.timer = 1, tick_after(world.tick, msec / 1000)
    return RUNNING if world.tick < mark.timer else SUCCESS


@leaf("SetBlackboard", standard=True, instant=True)
def set_blackboard(ship: Ship, value: Any, output_key: Key) -> Status:
    """Stores a number, a sense or a place."""
    ship.mind.board[output_key] = value
    return SUCCESS


@leaf("Check", "Condition")
def check(value: float, above: float = -math.inf, below: float = math.inf) -> Status:
    """Succeeds if the value lies strictly between the bounds."""
    return status_of(above < value < below)


@leaf("Is", "Condition")
def is_so(value: float) -> Status:
    """Succeeds if the value is not zero."""
    return status_of(value != 0)


@leaf("IsNear", "Condition")
def is_near(ship: Ship, point: complex, within_m: float) -> Status:
    """Succeeds if the point is within this straight distance."""
    return status_of(length(point - ship.position_m) <= within_m)


@leaf("IsClear", "Condition")
def is_clear(world: World, chart: Chart, ship: Ship, point: complex) -> Status:
    """Succeeds if a straight course to the point keeps off the shore."""
    return status_of(can_sail_between(world, chart, ship.position_m, point))
