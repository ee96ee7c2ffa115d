"""What the window needs of a game in progress. The command line supplies it, with whatever agents sail in it."""

from collections.abc import Callable, Mapping
from typing import Any, Protocol

from pydantic import BaseModel, ConfigDict, Field

from navalrogue.actions import Actions
from navalrogue.ai import Tree
from navalrogue.batch.arrays import Batch
from navalrogue.state import LAST_LEVEL


class Setup(BaseModel):
    """Everything that fixes a game before the first order is given."""

    model_config = ConfigDict(frozen=True, strict=True, defer_build=True)

    env: str = Field(default="Voyage", max_length=100)
    level: int = Field(default=0, ge=0, le=LAST_LEVEL)
    seed: int = Field(default=0, ge=0)
    swap: bool = False
    opponent: str = Field(default="corsair", max_length=4096)
    ally: str = Field(default="", max_length=4096)  # sails the player's allies; empty for the environment's choice
    agent: str = Field(default="", max_length=4096)  # in the player's seat; empty for a person
    config: Mapping[str, Any] = {}


class Match(Protocol):
    """One world, played a tick at a time."""

    setup: Setup  # whose `config` holds every setting
    batch: Batch

    @property
    def over(self) -> bool:
        """Whether the episode has ended. A victory's choice can still be made."""

    def step(self, action: Actions | None) -> Actions:
        """Play a tick on a person's orders, or with None on the agent's, and return those that were given."""

    def restart(self, level: int) -> None: ...

    def replace_tree(self, root: int, tree: Tree) -> int:
        """Put `tree` in every seat that has the tree at `root`, now and in later episodes. Returns its root."""


Launcher = Callable[[Setup], Match]
