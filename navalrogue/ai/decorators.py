"""Nodes with one child, visited as `navalrogue.ai.controls` describes."""

from navalrogue.ai.controls import halt, tick_after
from navalrogue.ai.table import ENTERING, FAILURE, RUNNING, SKIPPED, SUCCESS, Brain, Kind, Status
from navalrogue.kernels.jit import kernel


@kernel
def _loop(brain: Brain, index: int, child: int, status: Status, fresh: bool) -> int:
    """A cycle that begins and ends within a tick is that tick's last, which bounds the work."""
    mark, cycles = brain.marks[index], brain.desk.values[0].real
    again = SUCCESS if brain.nodes[index].kind == Kind.REPEAT else FAILURE
    if child != ENTERING:
        if status != again:
            return status
        mark.timer += 1  # counts the cycles
        halt(brain, child, brain.nodes[child].end)
    if mark.timer >= cycles and cycles != -1:
        return again
    return RUNNING if child != ENTERING and fresh else index + 1


@kernel
def _enter(brain: Brain, index: int, tick: int) -> int:
    mark, kind, value = brain.marks[index], brain.nodes[index].kind, brain.desk.values[0].real
    if kind == Kind.RUN_ONCE and mark.kept:
        return SKIPPED if value else mark.kept
    if kind == Kind.COOLDOWN and tick < mark.kept:
        return FAILURE
    if kind == Kind.TIMEOUT or kind == Kind.DELAY:
        if not mark.count:
            mark.count, mark.timer = 1, tick_after(tick, value / 1000)
        if kind == Kind.DELAY and tick < mark.timer:
            return RUNNING
        if kind == Kind.TIMEOUT and tick >= mark.timer and value > 0:
            return FAILURE
    return index + 1


@kernel
def decorate(brain: Brain, index: int, child: int, status: Status, fresh: bool, tick: int) -> int:
    mark, kind = brain.marks[index], brain.nodes[index].kind
    if kind == Kind.REPEAT or kind == Kind.RETRY:
        return _loop(brain, index, child, status, fresh)
    if child == ENTERING:
        return _enter(brain, index, tick)
    if kind == Kind.KEEP_RUNNING and status != FAILURE:
        if status == SUCCESS:
            halt(brain, child, brain.nodes[child].end)
        return RUNNING
    if status == RUNNING or status == SKIPPED:
        return status
    if kind == Kind.RUN_ONCE:
        mark.kept = status
    elif kind == Kind.COOLDOWN:
        mark.kept = tick_after(tick, brain.desk.values[0].real / 1000)
    elif kind == Kind.INVERTER:
        return SUCCESS if status == FAILURE else FAILURE
    return SUCCESS if kind == Kind.FORCE_SUCCESS else FAILURE if kind == Kind.FORCE_FAILURE else status
