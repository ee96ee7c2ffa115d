"""Leaves written in Python. Each is called once for all the ships that have reached it."""

import importlib
import importlib.util
import re
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

import navalrogue.ai.leaves  # noqa: F401  (their names are taken)
from navalrogue.actions import Actions, check_actions
from navalrogue.ai.catalogue import GENERIC_TAGS, NODE_TYPES, SUBTREE, NodeType, PortType
from navalrogue.ai.table import MAX_NODE_PORTS, RUNNING, SUCCESS, Key, Kind, Status
from navalrogue.ai.values import LARGEST
from navalrogue.errors import NavalRogueError, is_number, unknown
from navalrogue.layouts import Layout
from navalrogue.senses.features import FEATURE_INDEX


@dataclass(frozen=True)
class Seats:
    """What the ships that have reached a Python leaf know, with a row for each."""

    world: NDArray[np.int64]  # index in the batch
    ship: NDArray[np.int64]  # index in that world
    starting: NDArray[np.bool_]  # the leaf was not running before
    observation: NDArray[np.float32]
    mask: NDArray[np.bool_]
    inputs: dict[str, NDArray[np.float32]]
    outlook: NDArray[np.float32]  # every sense, in real units
    position_m: NDArray[np.complex128]  # on the chart: east + north * 1j
    heading: NDArray[np.complex128]
    layout: Layout  # of the observation, the mask and a helm's actions

    def sense(self, name: str) -> NDArray[np.float32]:
        if name not in FEATURE_INDEX:
            raise NavalRogueError(unknown("sense", name, FEATURE_INDEX))
        return self.outlook[:, FEATURE_INDEX[name]]


@dataclass(frozen=True)
class Reply:
    """A service's blackboard entries, by port, or a helm's actions."""

    status: Status
    outputs: dict[str, NDArray[np.complex128]]
    actions: Actions | None = None


def _register(
    name: str,
    reply: Callable[[Seats], Reply],
    about: Any,
    inputs: Mapping[str, float],
    outputs: Sequence[str],
) -> None:
    if not isinstance(inputs, Mapping):
        raise NavalRogueError(f"{name}'s inputs must map each port to its default, not {inputs!r:.80}")
    for key, default in inputs.items():
        if not is_number(default, -LARGEST, LARGEST):
            raise NavalRogueError(
                f"the default of {name}'s input {key} must be a finite number, not {default!r:.80}"
            )
    ports = (
        *(PortType(key, float, float(default)) for key, default in inputs.items()),
        *(PortType(key, Key) for key in outputs),
    )
    for word in (name, *(port.name for port in ports)):
        if not isinstance(word, str) or not re.fullmatch(r"[A-Za-z]\w*", word, re.ASCII) or word in ("name", "ID"):
            raise NavalRogueError(f"{word!r} cannot name a node or a port")
    if name in (SUBTREE.name, *GENERIC_TAGS) or (name in NODE_TYPES and NODE_TYPES[name].kind != Kind.PYTHON):
        raise NavalRogueError(f"{name!r} is the name of a built-in node")
    if len(ports) > MAX_NODE_PORTS or len({port.name for port in ports}) < len(ports):
        raise NavalRogueError(f"{name} may have up to {MAX_NODE_PORTS} ports, each with its own name")
    NODE_TYPES[name] = NodeType(
        name, Kind.PYTHON, "Action", " ".join((about.__doc__ or "").split()), ports, (0, 0), reply
    )


def _serve(
    name: str, function: Callable[[Seats], Mapping[str, Any]], outputs: Sequence[str], seats: Seats
) -> Reply:
    returned = function(seats)
    if not isinstance(returned, Mapping) or set(returned) != set(outputs):
        raise NavalRogueError(f"the service {name} must return a mapping with the keys {list(outputs)}")
    columns = {key: np.asarray(returned[key]) for key in outputs}
    for key, column in columns.items():
        fits = column.dtype.kind in "biufc" and column.shape in ((), seats.ship.shape)
        if not (fits and (np.abs(column) <= LARGEST).all()):
            raise NavalRogueError(
                f"the service {name} must give {key} a finite number for each of {len(seats.ship)} ships"
            )
    return Reply(SUCCESS, columns)


def _steer(name: str, captain: Any, seats: Seats) -> Reply:
    actions = (
        captain.act(seats.observation, seats.mask, seats.starting) if hasattr(captain, "act") else captain(seats)
    )
    try:
        return Reply(RUNNING, {}, check_actions(actions, (len(seats.ship), len(seats.layout.branches))))
    except NavalRogueError as error:
        raise NavalRogueError(f"the helm {name}: {error}") from None


def register_service(
    name: str,
    function: Callable[[Seats], Mapping[str, Any]],
    outputs: Sequence[str],
    inputs: Mapping[str, float] | None = None,
) -> None:
    """Add a leaf that writes `function(seats)[port]` to the blackboard for each output port, and succeeds.

    `inputs` gives further ports and their defaults.
    """
    if not callable(function):
        raise NavalRogueError(f"the service {name} must be a function, not {function!r:.80}")
    if not isinstance(outputs, Iterable):
        raise NavalRogueError(f"the service {name}'s outputs must be a list of port names, not {outputs!r:.80}")
    outputs = (outputs,) if isinstance(outputs, str) else tuple(outputs)
    _register(name, partial(_serve, name, function, outputs), function, inputs or {}, outputs)


def register_helm(name: str, captain: Any, inputs: Mapping[str, float] | None = None) -> None:
    """Add a leaf that gives the actions of `captain(seats)`, or of an agent's `act`, and runs until halted."""
    if not (callable(captain) or hasattr(captain, "act")):
        raise NavalRogueError(f"the helm {name} must be a function or have an act method, not {captain!r:.80}")
    _register(name, partial(_steer, name, captain), captain, inputs or {}, ())


def load_plugin(plugin: str) -> None:
    """Import a module, or run a .py file, so that it registers its leaves."""
    path = Path(plugin)
    if path.suffix.lower() != ".py":
        try:
            spec = importlib.util.find_spec(plugin)
        except (ImportError, ValueError):
            spec = None
        if spec is None:
            raise NavalRogueError(f"the plugin {plugin!r} is neither an installed module nor a .py file")
        importlib.import_module(plugin)
        return
    name = f"navalrogue_plugin_{path.stem}"
    spec = importlib.util.spec_from_file_location(name, path)
    if not (path.is_file() and spec and spec.loader):
        raise NavalRogueError(f"cannot read the plugin {plugin}: there is no such Python file")
    sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules[name])
