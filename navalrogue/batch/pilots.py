"""An agent in a ship's seat, as a tree of one node, so that whatever takes a tree also takes an agent."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from navalrogue.ai.catalogue import NodeType
from navalrogue.ai.compiler import NodeInfo, Tree
from navalrogue.ai.table import Kind, Node
from navalrogue.errors import whole_number
from navalrogue.kernels.records import zeros
from navalrogue.state import DECISION_TICKS, NOBODY

MAX_FRAME_SKIP = 1200

_AGENT = NodeType("Agent", Kind.PYTHON, "Action", "Gives the actions of an agent.")


@dataclass(frozen=True, eq=False)
class Pilot(Tree):
    actor: Any  # has `act(obs, mask, episode_start)`
    frame_skip: int
    memoryless: bool


def make_pilot(name: str, actor: Any) -> Pilot:
    given = getattr(actor, "frame_skip", None)
    frame_skip = whole_number(f"{name}'s frame_skip", DECISION_TICKS if given is None else given, 1, MAX_FRAME_SKIP)
    table = zeros(Node, 1)
    table["kind"], table["parent"], table["end"] = Kind.PYTHON, NOBODY, 1
    node = NodeInfo(_AGENT, name, {"frame_skip": str(frame_skip)}, 0, Path(), 0)
    return Pilot(name, table, (node,), (), (), actor, frame_skip, bool(getattr(actor, "memoryless", False)))


def are_alike(one: Tree, other: Tree) -> bool:
    """A user's agent is compared by identity, as its `==` may not give a truth value.

    Tables count too, as tuning sets numbers in a table and leaves the text as it was.
    """
    actor, other_actor = getattr(one, "actor", None), getattr(other, "actor", None)
    same_actor = actor is other_actor or (getattr(actor, "comparable", False) and actor == other_actor)
    same_text = one.name == other.name and one.nodes == other.nodes
    return same_text and same_actor and np.array_equal(one.table, other.table)
