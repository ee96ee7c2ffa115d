"""Ticks trees. It walks the table without recursion, so it can pause at a Python leaf and go on later."""

from navalrogue.ai.controls import branch, halt, in_order, parallel, service, stop
from navalrogue.ai.decorators import decorate
from navalrogue.ai.dispatch import run_leaf
from navalrogue.ai.ports import read_ports
from navalrogue.ai.table import ENTERING, FAILURE, IDLE, MARK_GROUP_BITS, RUNNING, SKIPPED, Brain, Kind, Status
from navalrogue.ai.utility import utility
from navalrogue.kernels.bits import bit
from navalrogue.kernels.jit import kernel
from navalrogue.kernels.records import assign, clear
from navalrogue.rules.sailing import anchor_ordered
from navalrogue.senses.outlook import sense
from navalrogue.state import NOBODY, Chart, Mind, Ship, World

_PAUSED = IDLE


@kernel
def _visit(
    world: World, chart: Chart, ship: Ship, brain: Brain, index: int, child: int, status: Status, fresh: bool
) -> int:
    """The child that the node ticks next, or its status."""
    node, mind = brain.nodes[index], ship.mind
    if node.parts & ~mind.sensed:
        sense(world, chart, ship, brain.desk.outlook, node.parts & ~mind.sensed)
        mind.sensed |= node.parts
    if node.port_count and not read_ports(world, ship, node, brain.desk):
        mind.waiting_at = NOBODY
        return FAILURE
    kind = node.kind
    if kind == Kind.LEAF:
        return run_leaf(node.leaf, world, chart, ship, brain.marks[index], brain.desk)
    if kind == Kind.PYTHON:
        is_answered, mind.waiting_at = mind.waiting_at == index, NOBODY
        return mind.answer if is_answered else _PAUSED
    if kind <= Kind.SEQUENCE_WITH_MEMORY:
        return in_order(brain, index, child, status, fresh)
    if kind <= Kind.PARALLEL_ALL:
        return parallel(brain, index, child, status)
    if kind <= Kind.WHILE_DO_ELSE:
        return branch(brain, index, child, status)
    if kind == Kind.SERVICE:
        return service(brain, index, child, status, world.tick)
    if kind == Kind.UTILITY:
        return utility(world, ship, brain, index, child, status)
    return decorate(brain, index, child, status, fresh, world.tick)


@kernel
def _tread(mind: Mind, index: int) -> None:
    mind.footprint |= bit(index >> MARK_GROUP_BITS if index < 63 << MARK_GROUP_BITS else 0)


@kernel
def _enter(brain: Brain, mind: Mind, index: int) -> int:
    """The first node to visit, from the `entry` of one that is ticked."""
    while brain.nodes[index].resumes:
        _tread(mind, index)
        index = brain.nodes[brain.marks[index].cursor or index + 1].entry
    return int(index)


@kernel
def _start_running(brain: Brain, index: int) -> None:
    """Tell the nodes above. A linked one has one running child at most, so it interrupts any other."""
    top = brain.nodes[index].running_top
    brain.marks[index].status = RUNNING
    while index != top:
        child, index = index, int(brain.nodes[index].parent)
        mark = brain.marks[index]
        if brain.nodes[index].linked:
            if mark.cursor and mark.cursor != child:
                halt(brain, mark.cursor, brain.nodes[mark.cursor].end)
            mark.cursor = child
        mark.status = mark.shown = RUNNING


@kernel
def _close(brain: Brain, index: int) -> None:
    """A node that is done stops its children."""
    if brain.nodes[index].children:
        halt(brain, index + 1, brain.nodes[index].end)
    stop(brain.marks[index], IDLE)


@kernel
def _finish(brain: Brain, index: int, top: int) -> bool:
    """Close a node, and those up to `top` that end with it. Says whether `top` was idle before."""
    was_idle = brain.marks[top].status == IDLE
    _close(brain, index)
    if not was_idle:
        _close(brain, top)
    return was_idle


@kernel
def _open_decision(world: World, ship: Ship) -> None:
    """The anchor and the guns stay as they were ordered; the rudder, the sails and trade start neutral."""
    mind = ship.mind
    clear(mind.orders)
    mind.orders.anchor, mind.orders.guns = anchor_ordered(ship), ship.gun_side
    mind.dozing, mind.decided_tick, mind.footprint = False, world.tick, 0


@kernel
def decide(world: World, chart: Chart, ship: Ship, brain: Brain) -> bool:
    """Tick the ship's tree once. False if it has paused for Python, which must set `mind.answer`."""
    mind = ship.mind
    if mind.waiting_at == NOBODY:
        _open_decision(world, ship)
    mind.sensed = 0
    index = _enter(brain, mind, brain.nodes[max(mind.waiting_at, 0)].entry)
    child, status, fresh = ENTERING, IDLE, False
    while index != NOBODY:
        node, mark = brain.nodes[index], brain.marks[index]
        _tread(mind, index)
        status = _visit(world, chart, ship, brain, index, child, status, fresh)
        if status == _PAUSED:
            mind.waiting_at = index
            return False
        if status > 0:
            onward = brain.nodes[status].entry
        else:
            mark.shown, mark.shown_tick, child, onward = status, world.tick + 1, index, 0
            if status == RUNNING:
                if mark.status != RUNNING:
                    _start_running(brain, index)
                child = node.running_top
            else:
                way = node.exits[int(status == FAILURE)]
                child, status, onward = way.top, way.status if status != SKIPPED else SKIPPED, way.onward
                _tread(mind, child)
                fresh = _finish(brain, index, child)
        if onward:
            index, child = _enter(brain, mind, onward), ENTERING
        else:
            index = brain.nodes[child].parent
            if status != RUNNING and status != SKIPPED and index != NOBODY:
                brain.marks[child].status = status
    if mind.in_command:
        assign(ship.orders, mind.orders)
    return True
