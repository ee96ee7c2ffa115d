"""Every node that a tree file may name, with its ports. The compiler and the editors' palette read this."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from navalrogue.ai.table import MAX_NODE_PORTS, Curve, Kind
from navalrogue.kernels.jit import expedition_kernel, kernel

F = TypeVar("F", bound=Callable[..., int])

REQUIRED = inspect.Parameter.empty
CONTEXT = ("world", "chart", "ship", "mark")  # what a leaf may ask for besides its ports
MANY = 1 << 15
GENERIC_TAGS = ("Action", "Condition", "Control", "Decorator")  # the categories, as in <Action ID="Fire"/>


@dataclass(frozen=True)
class PortType:
    """`kind` is float, int, bool, complex (a point), an IntEnum (a choice), Key, or Any (number or point)."""

    name: str
    kind: Any
    default: Any = REQUIRED


@dataclass(frozen=True)
class NodeType:
    name: str
    kind: Kind
    category: str  # as editors know it: Action, Condition, Control or Decorator
    description: str
    ports: tuple[PortType, ...] = ()
    children: tuple[int, int] = (0, 0)  # least and most
    function: Callable[..., Any] | None = None
    instant: bool = False  # a leaf that never returns RUNNING
    standard: bool = False  # built into BehaviorTree.CPP, so editors have it already
    expedition: bool = False


NODE_TYPES: dict[str, NodeType] = {}
LEAVES: list[NodeType] = []


def leaf(
    name: str, category: str = "Action", *, standard: bool = False, expedition: bool = False, instant: bool = False
) -> Callable[[F], F]:
    """Register a kernel as a leaf. Parameters not in CONTEXT are its ports, and its docstring describes it.

    A Condition must never return RUNNING, and `instant` promises the same of an Action.
    """

    def register(function: F) -> F:
        parameters = inspect.signature(function).parameters.values()
        ports = tuple(PortType(p.name, p.annotation, p.default) for p in parameters if p.name not in CONTEXT)
        assert len(ports) <= MAX_NODE_PORTS and name not in NODE_TYPES
        description = " ".join((function.__doc__ or "").split())
        traits = instant or category == "Condition", standard, expedition
        NODE_TYPES[name] = NodeType(name, Kind.LEAF, category, description, ports, (0, 0), function, *traits)
        LEAVES.append(NODE_TYPES[name])
        return (expedition_kernel if expedition else kernel)(function)

    return register


def _control(
    name: str, kind: Kind, description: str, *ports: PortType, children: tuple[int, int] = (1, MANY)
) -> None:
    category = {0: "Condition", 1: "Decorator"}.get(children[1], "Control")
    standard = kind not in (Kind.SERVICE, Kind.UTILITY, Kind.OPTION, Kind.CONSIDER, Kind.COOLDOWN)
    NODE_TYPES[name] = NodeType(name, kind, category, description, ports, children, standard=standard)


def _decorator(name: str, kind: Kind, description: str, *ports: PortType) -> None:
    _control(name, kind, description, *ports, children=(1, 1))


_control("Sequence", Kind.SEQUENCE, "Ticks children until one fails, resuming at one that was running.")
_control("Fallback", Kind.FALLBACK, "Ticks children until one succeeds, resuming at one that was running.")
_control("ReactiveSequence", Kind.REACTIVE_SEQUENCE, "A Sequence that starts from its first child on every tick.")
_control("ReactiveFallback", Kind.REACTIVE_FALLBACK, "A Fallback that starts from its first child on every tick.")
_control("AsyncSequence", Kind.ASYNC_SEQUENCE, "A Sequence that waits a tick after a child that succeeds at once.")
_control("AsyncFallback", Kind.ASYNC_FALLBACK, "A Fallback that waits a tick after a child that fails at once.")
_control(
    "SequenceWithMemory",
    Kind.SEQUENCE_WITH_MEMORY,
    "An AsyncSequence that keeps its place after a failure or a halt.",
)
_control(
    "Parallel",
    Kind.PARALLEL,
    "Ticks every unfinished child until enough have succeeded or failed; -1 is all.",
    PortType("success_count", int, -1),
    PortType("failure_count", int, 1),
)
_control(
    "ParallelAll",
    Kind.PARALLEL_ALL,
    "Runs every child to its end; fails if this many did.",
    PortType("max_failures", int, 1),
)
_control(
    "IfThenElse",
    Kind.IF_THEN_ELSE,
    "Runs its second child if the first succeeds, else its third.",
    children=(2, 3),
)
_control(
    "WhileDoElse",
    Kind.WHILE_DO_ELSE,
    "An IfThenElse that tests its first child on every tick.",
    children=(2, 3),
)
for _cases in range(2, 7):
    _control(
        f"Switch{_cases}",
        Kind.WHILE_DO_ELSE,  # with ports in place of the condition
        "On every tick, runs the child of the first case that equals the variable, or else its last child.",
        PortType("variable", float),
        *(PortType(f"case_{case + 1}", float) for case in range(_cases)),
        children=(_cases + 1, _cases + 1),
    )
_control(
    "Service",
    Kind.SERVICE,
    "Runs all but its last child as services: on entry and then at the interval, ignoring their results.",
    PortType("interval_s", float, 0.0),
    children=(2, MANY),
)
_control(
    "Utility",
    Kind.UTILITY,
    "Runs the Option and target that score best, choosing again at the interval or when the Option fails.",
    PortType("interval_s", float, 0.6),
    PortType("inertia", float, 0.1),
)
_control(
    "Option",
    Kind.OPTION,
    "In a Utility: any number of Consider, then the node to run.",
    PortType("score", float, 1.0),
)
_control(
    "Consider",
    Kind.CONSIDER,
    "In an Option: maps the input from zero_at..one_at to 0..1, then through the curve.",
    PortType("input", float),
    PortType("zero_at", float, 0.0),
    PortType("one_at", float, 1.0),
    PortType("curve", Curve, Curve.LINEAR),
    PortType("shape", float, 2.0),
    PortType("midpoint", float, 0.5),
    children=(0, 0),
)
_decorator("Inverter", Kind.INVERTER, "Exchanges success and failure.")
_decorator("ForceSuccess", Kind.FORCE_SUCCESS, "Succeeds when its child ends.")
_decorator("ForceFailure", Kind.FORCE_FAILURE, "Fails when its child ends.")
_decorator("KeepRunningUntilFailure", Kind.KEEP_RUNNING, "Starts its child again each time that it succeeds.")
_decorator(
    "Repeat",
    Kind.REPEAT,
    "Succeeds once its child has this many times; -1 is forever.",
    PortType("num_cycles", int),
)
_decorator(
    "RetryUntilSuccessful",
    Kind.RETRY,
    "Fails once its child has this many times; -1 is never.",
    PortType("num_attempts", int),
)
_decorator(
    "RunOnce",
    Kind.RUN_ONCE,
    "Runs its child once in a run, then skips or repeats the result.",
    PortType("then_skip", bool, True),
)
_decorator("Timeout", Kind.TIMEOUT, "Halts its child and fails after this much game time.", PortType("msec", float))
_decorator(
    "Delay", Kind.DELAY, "Waits this much game time before ticking its child.", PortType("delay_msec", float)
)
_decorator(
    "Cooldown", Kind.COOLDOWN, "Fails for this much game time after its child ends.", PortType("msec", float)
)

SUBTREE = NodeType("SubTree", Kind.SUBTREE, "SubTree", "Runs another tree.", standard=True)
