"""Control nodes, with the behaviour of BehaviorTree.CPP 4 under `tickExactlyOnce`.

Each is visited when it is ticked (`child` is ENTERING) and again as each child returns. It answers with the
child to tick next, or with its own status. `fresh` says that the child was idle before this tick.
"""

from navalrogue.ai.table import ENTERING, FAILURE, IDLE, RUNNING, SKIPPED, SUCCESS, Brain, Kind, Status
from navalrogue.kernels.jit import kernel
from navalrogue.state import TICKS_PER_S


@kernel
def stop(brain: Brain, index: int) -> None:
    mark = brain.marks[index]
    brain.statuses[index], mark.cursor, mark.skips, mark.count, mark.timer = IDLE, 0, 0, 0, 0


@kernel
def halt(brain: Brain, first: int, end: int) -> None:
    """Make idle the sibling subtrees from `first` to `end`, interrupting whatever runs in them."""
    while first < end:
        status = brain.statuses[first]
        if status != IDLE:
            stop(brain, first)
        first = first + 1 if status == RUNNING else brain.nodes[first].end


@kernel
def tick_after(tick: int, seconds: float) -> int:
    """Game time is all that timers know. The longest wait is longer than any run."""
    return tick + int((0.0 if seconds < 0 else seconds if seconds < 1e6 else 1e6) * TICKS_PER_S + 0.5)


@kernel
def in_order(brain: Brain, index: int, child: int, status: Status, fresh: bool) -> int:
    """Every sequence and fallback."""
    node, mark, kind = brain.nodes[index], brain.marks[index], brain.nodes[index].kind
    reactive = kind == Kind.REACTIVE_SEQUENCE or kind == Kind.REACTIVE_FALLBACK
    remembers = kind == Kind.SEQUENCE_WITH_MEMORY
    if child == ENTERING:
        mark.skips = 0 if reactive else mark.skips
        return (mark.kept if remembers else mark.cursor) or index + 1
    following = brain.nodes[child].end
    if status == RUNNING:
        if reactive:
            halt(brain, index + 1, child)
            halt(brain, following, node.end)
        return RUNNING
    falls_back = kind == Kind.FALLBACK or kind == Kind.REACTIVE_FALLBACK or kind == Kind.ASYNC_FALLBACK
    carry_on = FAILURE if falls_back else SUCCESS
    if status != carry_on and status != SKIPPED:
        return status
    mark.skips += status == SKIPPED
    if following == node.end:
        mark.kept = 0
        return SKIPPED if mark.skips == node.children else carry_on
    if not reactive:
        mark.cursor = mark.kept = following
    elif status == SKIPPED:
        halt(brain, child, following)
    pauses = remembers or kind == Kind.ASYNC_SEQUENCE or kind == Kind.ASYNC_FALLBACK
    return RUNNING if pauses and fresh and status != SKIPPED else following


@kernel
def _threshold(value: float, children: int) -> int:
    """A negative count is taken from the end: -1 is all."""
    return int(value) if value >= 0 else max(children + int(value) + 1, 0)


@kernel
def parallel(brain: Brain, index: int, child: int, status: Status) -> int:
    """`count` holds the successes and `timer` the failures."""
    node, mark, values = brain.nodes[index], brain.marks[index], brain.desk.values
    if child == ENTERING:
        mark.skips = 0
    else:
        mark.count += status == SUCCESS
        mark.timer += status == FAILURE
        mark.skips += status == SKIPPED
    if child != ENTERING and node.kind == Kind.PARALLEL:
        needed = _threshold(values[0].real, node.children)
        if mark.count + (mark.skips if values[0].real < 0 else 0) >= needed:
            return SUCCESS
        if node.children - mark.timer < needed or mark.timer == _threshold(values[1].real, node.children):
            return FAILURE
    following = index + 1 if child == ENTERING else brain.nodes[child].end
    while following < node.end:
        if brain.statuses[following] != SUCCESS and brain.statuses[following] != FAILURE:
            return following
        following = brain.nodes[following].end
    if mark.skips == node.children:
        return SKIPPED
    if node.kind == Kind.PARALLEL_ALL and mark.skips + mark.count + mark.timer == node.children:
        return FAILURE if mark.timer >= _threshold(values[0].real, node.children) else SUCCESS
    return RUNNING


@kernel
def _switch(brain: Brain, index: int) -> int:
    node, values, chosen, case = brain.nodes[index], brain.desk.values, index + 1, 1
    while chosen != node.last_child and values[case].real != values[0].real:
        chosen, case = int(brain.nodes[chosen].end), case + 1
    halt(brain, index + 1, chosen)
    halt(brain, brain.nodes[chosen].end, node.end)
    return chosen


@kernel
def branch(brain: Brain, index: int, child: int, status: Status) -> int:
    """IfThenElse; WhileDoElse, which tests its condition on every tick; and a Switch, which has ports."""
    node, mark = brain.nodes[index], brain.marks[index]
    if node.port_count:
        return _switch(brain, index) if child == ENTERING else status
    if child == ENTERING:
        return mark.cursor or index + 1
    if child != index + 1 or status == RUNNING or status == SKIPPED:
        return status
    then = brain.nodes[child].end
    otherwise = brain.nodes[then].end
    chosen, other = (then, otherwise) if status == SUCCESS else (otherwise, then)
    if chosen == node.end:
        return FAILURE
    if node.kind == Kind.IF_THEN_ELSE:
        mark.cursor = chosen
    elif other != node.end:
        halt(brain, other, brain.nodes[other].end)
    return chosen


@kernel
def service(brain: Brain, index: int, child: int, status: Status, tick: int) -> int:
    """When due, runs all but the last child once and ignores their results; then ticks the last."""
    node, mark = brain.nodes[index], brain.marks[index]
    if child == ENTERING:
        if tick < mark.timer:
            return node.last_child
        mark.timer = tick_after(tick, brain.desk.values[0].real)
        return index + 1
    if child == node.last_child:
        return status
    halt(brain, child, brain.nodes[child].end)
    return brain.nodes[child].end
