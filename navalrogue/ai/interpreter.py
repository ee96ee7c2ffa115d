"""Ticks trees. It walks the table without recursion, so it can pause at a Python leaf and go on later."""

from navalrogue.ai.controls import branch, halt, in_order, parallel, service, stop
from navalrogue.ai.decorators import decorate
from navalrogue.ai.dispatch import run_leaf
from navalrogue.ai.leaves.logic import check, is_so
from navalrogue.ai.ports import read_number, read_ports
from navalrogue.ai.table import (
    ENTERING,
    FAILURE,
    IDLE,
    MARK_GROUP_BITS,
    RUNNING,
    SKIPPED,
    Brain,
    Desk,
    Kind,
    Node,
    Quick,
    Status,
)
from navalrogue.ai.utility import utility
from navalrogue.kernels.bits import bit
from navalrogue.kernels.hints import apart, rarely
from navalrogue.kernels.jit import expedition_kernel, kernel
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
    _tread(mind, index)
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
    mind.footprint |= bit(index >> MARK_GROUP_BITS & 63)


@expedition_kernel
def _has_systems(world: World) -> bool:
    return world.rules.expedition.on


@kernel
def _quick_status(world: World, ship: Ship, node: Node, desk: Desk) -> Status:
    """IDLE if the node needs a visit."""
    if node.quick == Quick.IS:
        return is_so(read_number(ship, node.first_port, desk))
    if node.quick == Quick.CHECK:
        return check(read_number(ship, node.first_port, desk), node.literals[1].real, node.literals[2].real)
    return FAILURE if node.quick == Quick.EXPEDITION and not _has_systems(world) else IDLE


@kernel
def _enter(brain: Brain, mind: Mind, index: int) -> int:
    """The first node to visit, from the `entry` of one that is ticked."""
    while brain.nodes[index].resumes:
        child = index + 1
        if brain.statuses[index] == RUNNING:
            _tread(mind, index)
            child = brain.marks[index].cursor or child
        index = brain.nodes[child].entry
    return int(index)


@kernel
@apart
def _start_running(brain: Brain, index: int) -> None:
    """Tell the nodes above. A linked one has one running child at most, so it interrupts any other."""
    top = brain.nodes[index].running_top
    brain.statuses[index] = RUNNING
    while index != top:
        child, index = index, int(brain.nodes[index].parent)
        mark = brain.marks[index]
        if brain.nodes[index].linked:
            if mark.cursor and mark.cursor != child:
                halt(brain, mark.cursor, brain.nodes[mark.cursor].end)
            mark.cursor = child
        brain.statuses[index] = brain.shown[index] = RUNNING


@kernel
def _close(brain: Brain, index: int) -> None:
    """A node that is done stops its children."""
    if brain.nodes[index].children:
        halt(brain, index + 1, brain.nodes[index].end)
    stop(brain, index)


@kernel
def _open_decision(world: World, ship: Ship, brain: Brain) -> None:
    """The anchor and the guns stay as they were ordered; the rudder, the sails and trade start neutral."""
    mind = ship.mind
    clear(mind.orders)
    mind.orders.anchor, mind.orders.guns = anchor_ordered(ship), ship.gun_side
    mind.dozing, mind.footprint = False, 0
    for node in range(brain.nodes[0].end):
        brain.shown[node] = IDLE


@kernel
def decide(world: World, chart: Chart, ship: Ship, brain: Brain) -> bool:
    """Tick the ship's tree once. False if it has paused for Python, which must set `mind.answer`."""
    mind, sensed = ship.mind, 0
    if mind.waiting_at == NOBODY:
        _open_decision(world, ship, brain)
    index = _enter(brain, mind, brain.nodes[max(mind.waiting_at, 0)].entry)
    child, status, fresh = ENTERING, IDLE, False
    while index != NOBODY:
        node = brain.nodes[index]
        if node.parts & ~sensed:
            sense(world, chart, ship, brain.desk.outlook, node.parts & ~sensed)
            sensed |= node.parts
        quick = _quick_status(world, ship, node, brain.desk)
        status = quick or _visit(world, chart, ship, brain, index, child, status, fresh)
        if status == _PAUSED:
            mind.waiting_at = index
            return False
        if status > 0:
            onward = brain.nodes[status].entry
        elif status == RUNNING:
            brain.shown[index], child, onward = status, node.running_top, 0
            if brain.statuses[index] != RUNNING:
                _start_running(brain, index)
        else:
            # A branch, which the processor guesses. By an index, each node would wait for the last one's result.
            way = node.exits[0] if rarely(status != FAILURE) else node.exits[1]
            brain.shown[index], child, onward = status, way.top, way.onward
            status, fresh = way.status if status != SKIPPED else SKIPPED, brain.statuses[child] == IDLE
            if not quick:
                _close(brain, index)
            if rarely(not fresh):
                _close(brain, child)
        if onward:
            index, child = _enter(brain, mind, onward), ENTERING
        else:
            index = brain.nodes[child].parent
            if status != RUNNING and status != SKIPPED and index != NOBODY:
                brain.statuses[child] = status
    if mind.in_command:
        assign(ship.orders, mind.orders)
    return True
