"""What can sit in the player's seat, and the names by which commands and functions take it."""

import inspect
import os
import pkgutil
import re
from collections.abc import Mapping
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any, NamedTuple, Protocol, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from navalrogue.ai import Tree
from navalrogue.errors import NavalRogueError, unknown
from navalrogue_envs.opponents import (
    agent_name,
    checked_actor,
    find_stored,
    lasting_name,
    load_opponent,
    shipped_names,
)
from navalrogue_envs.plans import load_pool
from navalrogue_envs.random_agent import RandomAgent

__all__ = ["Actor", "Agent", "Opponents", "RandomAgent", "agent_name", "load_agent", "load_opponents"]

_IMPORT_PATH = re.compile(r"\w+(\.\w+)*:\w+(\.\w+)*")


class Actor(Protocol):
    """Row i is the same world in every call, so an actor may keep a memory for each row.

    Two attributes are optional: `frame_skip`, the ticks in its step, and `memoryless`, which if true lets
    the caller leave out the worlds that have finished.
    """

    def act(
        self, obs: NDArray[np.float32], mask: NDArray[np.bool_], episode_start: NDArray[np.bool_], /
    ) -> ArrayLike:
        """A row of integers for each observation."""


Agent = Tree | Actor


def _as_actor(candidate: Any) -> Actor:
    """An actor as it is; a class or a function of no arguments makes one; any other function is an `act`."""
    if callable(candidate) and (inspect.isclass(candidate) or not hasattr(candidate, "act")):
        try:
            inspect.signature(candidate).bind()
        except (TypeError, ValueError):
            candidate = SimpleNamespace(act=candidate)
        else:
            candidate = candidate()
    return cast(Actor, checked_actor(candidate))


def _import(name: str) -> Any:
    try:
        return pkgutil.resolve_name(name)
    except (ImportError, AttributeError, ValueError) as error:
        raise NavalRogueError(f"cannot import agent {name!r}: {error}") from None


def load_agent(agent: Any, seed: int = 0) -> Agent:
    """From `random`, a shipped name, an XML, policy or SB3 file, a run folder, `module:callable`, or an object."""
    if isinstance(agent, Tree):
        return agent
    if not isinstance(agent, str | os.PathLike):
        return _as_actor(agent)
    if agent == "random":
        return RandomAgent(seed)
    name = os.fspath(agent)
    if (stored := find_stored(agent)) is not None:
        return cast(Agent, stored)
    if _IMPORT_PATH.fullmatch(name):
        return _as_actor(_import(name))
    raise NavalRogueError(
        f"{unknown('agent', name, shipped_names())} "
        "Or give an XML file, a run folder or policy file that exists, or module:callable."
    )


class _Member(NamedTuple):
    name: str
    identity: str | int  # the same for one file under two paths
    tree: Tree
    weight: float


@dataclass(frozen=True)
class Opponents:
    """A pool that has been loaded, so that it can be played again, and elsewhere, without its files."""

    members: tuple[_Member, ...]

    @property
    def name(self) -> str:
        """A pool's weights are part of what was played."""
        uneven = len({member.weight for member in self.members}) > 1
        return ", ".join(member.name + f"={member.weight:g}" * uneven for member in self.members)

    @property
    def pool(self) -> dict[Tree, float]:
        """As environments take it."""
        pool = dict.fromkeys((member.tree for member in self.members), 0.0)
        for member in self.members:
            pool[member.tree] += member.weight
        return pool

    def without(self, others: "Opponents") -> "Opponents | None":
        """Itself if the two share no member, and None if no member with any weight is left."""
        gone = {member.identity for member in others.members}
        left = tuple(member for member in self.members if member.identity not in gone)
        if len(left) == len(self.members):
            return self
        return Opponents(left) if any(member.weight for member in left) else None


def load_opponents(opponent: Any) -> Opponents:
    """From what environments take as `opponent`, in which `module:callable` may also stand."""
    if isinstance(opponent, Opponents):
        return opponent
    given = list(opponent) if isinstance(opponent, list | tuple | Mapping) else [opponent]
    loaded = [load_opponent(load_agent(one) if isinstance(one, str) and ":" in one else one) for one in given]
    pool = load_pool(dict(zip(loaded, opponent.values(), strict=True)) if isinstance(opponent, Mapping) else loaded)
    identities = (lasting_name(one) if isinstance(one, str | os.PathLike) else id(one) for one in given)
    return Opponents(tuple(map(_Member, map(agent_name, given), identities, *pool)))
