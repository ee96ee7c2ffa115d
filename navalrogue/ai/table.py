"""The node table that trees compile to, and the marks in which each ship keeps its place in one."""

from enum import IntEnum
from typing import Annotated, NamedTuple

from navalrogue.kernels.records import LINE_BYTES, Array, Complex64, Float32, Int8, Int16, Int32
from navalrogue.senses.features import Outlook
from navalrogue.state import Rules

MAX_NODE_PORTS = 12
MARK_GROUP_BITS = 2  # a bit of a mind's footprint stands for four marks

# What a node returns. They are plain integers because a control node returns either one of them or a child.
IDLE, RUNNING, SUCCESS, FAILURE, SKIPPED = 0, -1, -2, -3, -4
Status = int

STATUS_PLANE, SHOWN_PLANE = 0, 1  # of a batch's `statuses`

ENTERING = -1  # in place of a child: the node is being ticked from above


class Kind(IntEnum):
    LEAF = 0
    PYTHON = 1
    SEQUENCE = 2
    FALLBACK = 3
    REACTIVE_SEQUENCE = 4
    REACTIVE_FALLBACK = 5
    ASYNC_SEQUENCE = 6
    ASYNC_FALLBACK = 7
    SEQUENCE_WITH_MEMORY = 8
    PARALLEL = 9
    PARALLEL_ALL = 10
    IF_THEN_ELSE = 11
    WHILE_DO_ELSE = 12
    SERVICE = 13
    UTILITY = 14
    OPTION = 15
    CONSIDER = 16
    SUBTREE = 17
    INVERTER = 18
    FORCE_SUCCESS = 19
    FORCE_FAILURE = 20
    KEEP_RUNNING = 21
    REPEAT = 22
    RETRY = 23
    RUN_ONCE = 24
    TIMEOUT = 25
    DELAY = 26
    COOLDOWN = 27


class Quick(IntEnum):
    """Leaves that the interpreter can pass through without a full visit. They keep nothing in their marks."""

    NO = 0
    IS = 1  # of a sense or a blackboard entry
    CHECK = 2  # of the same, between fixed bounds
    EXPEDITION = 3  # it fails while the expedition's systems are off


class Source(IntEnum):
    """Where a port's value comes from."""

    LITERAL = 0
    BOARD = 1
    SENSE = 2
    TARGET_SENSE = 3
    PLACE = 4


class Place(IntEnum):
    """Points that a seat knows by name."""

    HERE = 0
    HOME = 1
    TARGET = 2
    LOST_FOE = 3
    PORT = 4
    BOSS = 5
    CRATE = 6
    FRONTIER = 7
    BEACON = 8  # this and the rest are known only in an expedition
    EYE = 9
    LEADER = 10
    CONTRACT = 11
    WRECK = 12
    GUIDE = 13
    WHIRLPOOL = 14


class Curve(IntEnum):
    LINEAR = 0
    POLYNOMIAL = 1
    LOGISTIC = 2


class Port:
    source: Int16
    index: Int16  # of the blackboard key, the feature or the place


class Exit:
    """Where a node's success, or its failure, leads: see `navalrogue.ai.links`."""

    top: Int16  # the highest node that ends with it
    status: Int16  # that `top` returns
    onward: Int16  # the node to tick next; 0 if the parent of `top` must be asked


class Node:
    """Nodes lie in depth-first order, so a node's first child follows it and its next sibling is at `end`."""

    kind: Int8
    quick: Int8  # a Quick
    leaf: Int16  # index among the compiled leaves
    parent: Int16
    end: Int16
    last_child: Int16
    children: Int16
    parts: Int16  # of the outlook, which its ports read
    live_ports: Int16  # as bits: those that are not literals
    port_count: Int8
    per_target: bool  # an Option that is scored once for each foe in sight
    linked: bool  # the links stand for it, so that its children's results never need to visit it
    resumes: bool  # when it is ticked, all it does is tick the child at its mark's cursor, or else its first
    entry: Int16  # the node at which a tick of this one really starts
    running_top: Int16  # the highest node that is running just because this one is
    exits: Annotated[Array[Exit], 2]  # for success, and for failure
    first_port: Port  # a copy, as most visits then read one line of the processor's cache
    literals: Annotated[Array[Complex64], MAX_NODE_PORTS]
    ports: Annotated[Array[Port], MAX_NODE_PORTS]

    padded_to = LINE_BYTES


class Mark:
    """One ship's state in one node. Stopping a node zeroes `cursor`, `skips`, `count` and `timer`."""

    cursor: Int16  # the child in progress
    skips: Int16
    count: Int16
    timer: Int32
    kept: Int32  # survives a stop
    score: Float32


class Desk:
    """A thread's working space for one decision at a time."""

    outlook: Outlook
    values: Annotated[Array[Complex64], MAX_NODE_PORTS]  # of the ports of the node being visited
    rules: Rules  # of a run that is being started


class Brain(NamedTuple):
    """One ship's tree, with node 0 its root."""

    nodes: Array[Node]
    marks: Array[Mark]
    statuses: Array[Status]  # a node that is IDLE has nothing to stop
    shown: Array[Status]  # what each returned in the last decision, if it was visited to say so
    desk: Desk


class Key(int):
    """Annotates a leaf's port that names a blackboard entry, which the leaf may write."""
