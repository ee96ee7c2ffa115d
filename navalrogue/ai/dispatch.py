"""`run_leaf`, the switch over every compiled leaf, written from their signatures."""

import inspect
from collections.abc import Callable
from typing import Any

import navalrogue.ai.leaves  # noqa: F401  (registers them)
from navalrogue.ai.catalogue import CONTEXT, LEAVES, NodeType
from navalrogue.ai.table import FAILURE
from navalrogue.kernels.jit import kernel


def _call(number: int, leaf: NodeType) -> str:
    """An expedition's leaf returns zero where it is left out, and so fails."""
    assert leaf.function is not None
    arguments = [name for name in inspect.signature(leaf.function).parameters if name in CONTEXT]
    for index, port in enumerate(leaf.ports):
        forms: dict[Any, str] = {complex: "{}", Any: "{}", float: "{}.real", bool: "{}.real != 0"}
        arguments.append(forms.get(port.kind, "int({}.real)").format(f"values[{index}]"))
    return f"    if leaf == {number}: return leaf_{number}({', '.join(arguments)}) or {FAILURE}\n"


def _build() -> Callable[..., int]:
    source = "def run_leaf(leaf: int, world, chart, ship, mark, desk):\n    values = desk.values\n"
    source += "".join(_call(number, leaf) for number, leaf in enumerate(LEAVES)) + f"    return {FAILURE}\n"
    namespace: dict[str, Any] = {f"leaf_{number}": leaf.function for number, leaf in enumerate(LEAVES)}
    namespace["__name__"] = __name__
    exec(source, namespace)
    switch: Callable[..., int] = namespace["run_leaf"]
    return kernel(switch)


run_leaf = _build()
