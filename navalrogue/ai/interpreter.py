"""Ticks trees. It walks the table without recursion, so it can pause at a Python leaf and go on later."""

from navalrogue.ai.controls import branch, halt, in_order, parallel, service, stop
from navalrogue.ai.decorators import decorate
from navalrogue.ai.dispatch import run_leaf
from navalrogue.ai.ports import read_ports
from navalrogue.ai.table import ENTERING, FAILURE, IDLE, RUNNING, SKIPPED, Brain, Kind, Status
from navalrogue.ai.utility import utility
from navalrogue.kernels.bits import has
from navalrogue.kernels.jit import kernel
from navalrogue.kernels.records import assign, clear
from navalrogue.rules.sailing import anchor_ordered
from navalrogue.senses.outlook import sense
from navalrogue.state import NOBODY, Chart, Ship, World

_PAUSED = IDLE
# Most nodes are running if their child is, and need no visit to say so.
_RELAYS = ~sum(
    1 << kind
    for kind in (Kind.REACTIVE_SEQUENCE, Kind.REACTIVE_FALLBACK, Kind.PARALLEL, Kind.PARALLEL_ALL, Kind.SERVICE)
)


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
        return FAILURE
    kind = node.kind
    if kind == Kind.LEAF:
        return run_leaf(node.leaf, world, chart, ship, brain.marks[index], brain.desk)
    if kind == Kind.PYTHON:
        return mind.answer if mind.waiting_at == index else _PAUSED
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
    if kind == Kind.OPTION:
        return node.last_child if child == ENTERING else status
    return decorate(brain, index, child, status, fresh, world.tick)


@kernel
def _conclude(brain: Brain, index: int, status: Status, tick: int) -> bool:
    """Record what a node returned, and say whether it was idle before. One that is done stops its children."""
    mark = brain.marks[index]
    was_idle = mark.status == IDLE
    mark.shown, mark.shown_tick = status, tick + 1
    if status == RUNNING:
        mark.status = RUNNING
    else:
        if brain.nodes[index].children:
            halt(brain, index + 1, brain.nodes[index].end)
        stop(mark, IDLE if status == SKIPPED else status)
    return was_idle


@kernel
def _open_decision(world: World, ship: Ship) -> None:
    """The anchor and the guns stay as they were ordered; the rudder, the sails and trade start neutral."""
    mind = ship.mind
    clear(mind.orders)
    mind.orders.anchor, mind.orders.guns = anchor_ordered(ship), ship.gun_side
    mind.dozing, mind.decided_tick = False, world.tick


@kernel
def decide(world: World, chart: Chart, ship: Ship, brain: Brain) -> bool:
    """Tick the ship's tree once. False if it has paused for Python, which must set `mind.answer`."""
    mind = ship.mind
    if mind.waiting_at == NOBODY:
        _open_decision(world, ship)
    mind.sensed = 0
    index, child, status, fresh = max(mind.waiting_at, 0), ENTERING, IDLE, False
    while index != NOBODY:
        relays = child != ENTERING and status == RUNNING and has(_RELAYS, brain.nodes[index].kind)
        answer = RUNNING if relays else _visit(world, chart, ship, brain, index, child, status, fresh)
        if answer == _PAUSED:
            mind.waiting_at = index
            return False
        mind.waiting_at = NOBODY
        if answer > 0:
            index, child = answer, ENTERING
        else:
            fresh = _conclude(brain, index, answer, world.tick)
            index, child, status = brain.nodes[index].parent, index, answer
    if status != RUNNING:
        stop(brain.marks[0], IDLE)
    if mind.in_command:
        assign(ship.orders, mind.orders)
    return True
