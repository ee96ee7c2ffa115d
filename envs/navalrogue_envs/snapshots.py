"""Snapshots. Kernels trust what is in one, so only a simulation makes one, and no other version unpickles it."""

import functools
import hashlib
import importlib.metadata
from typing import Any

from navalrogue.ai.catalogue import LEAVES
from navalrogue.ai.table import Mark, Node
from navalrogue.batch.arrays import Batch, copy_of, raw
from navalrogue.errors import NavalRogueError
from navalrogue.kernels.records import Records, dtype_of
from navalrogue.senses.features import FEATURE_INDEX
from navalrogue.state import PLAYER, Cell, World
from navalrogue_envs.episodes import Episode, Phase, Plan, Task


@functools.cache
def edition() -> str:
    """The version, and a hash of what raw records and compiled trees mean in it."""
    layouts = [dtype_of(record).descr for record in (World, Cell, Mark, Node, Episode, Plan, Task)]
    leaves = [(leaf.name, [port.name for port in leaf.ports]) for leaf in LEAVES]
    digest = hashlib.sha256(repr((layouts, leaves, list(FEATURE_INDEX))).encode()).hexdigest()
    return f"{importlib.metadata.version('navalrogue')} ({digest[:8]})"


class Stamp:
    """A pickle that holds one can be loaded only by the edition that wrote it."""

    def __getstate__(self) -> str:
        return edition()

    def __setstate__(self, written_by: str) -> None:
        if written_by != edition():
            raise NavalRogueError(f"this was pickled by navalrogue {written_by}, and cannot play in {edition()}")


class Snapshot:
    """One world in mid-episode. It is opaque and never changes, so it can be restored any number of times."""

    __slots__ = ("_episode", "_saved", "_scenario", "_stamp")

    def __init__(self, scenario: str, batch: Batch, episodes: Records, index: int) -> None:
        self._stamp, self._scenario = Stamp(), scenario
        self._saved, self._episode = batch.save(index), copy_of(episodes[index : index + 1])

    @property
    def scenario(self) -> str:
        return self._scenario

    @property
    def level(self) -> int:
        return int(self._saved.world["level"][0])

    @property
    def ended(self) -> bool:
        return bool(self._episode["phase"][0] == Phase.IDLE.value)

    def write(self, batch: Batch, episodes: Records, index: int) -> None:
        batch.load(index, self._saved)
        raw(episodes)[index] = raw(self._episode)[0]


def settle_command(batch: Batch, index: int, task: Any) -> None:
    """The environment's captain, or else its actions, sail the player's ship, whatever did so in a snapshot."""
    minds, world = batch.worlds["ships"]["mind"][index], batch.worlds[index]
    root, in_command = task["player_root"], task["player_in_command"]
    if minds["in_command"][PLAYER] == in_command and (not in_command or minds["root"][PLAYER] == root):
        return
    batch.seat(index, PLAYER, root, in_command)
    world["awake"] |= world["afloat"] & 1 << PLAYER  # the last captain may have been dozing
