"""Records a run as what changes from tick to tick."""

import itertools
import os
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from navalrogue.actions import Actions
from navalrogue.batch.arrays import Batch, raw
from navalrogue.kernels.bits import members
from navalrogue.kernels.records import zeros
from navalrogue.play.match import Setup
from navalrogue.play.stored.archive import Arrays, write_archive
from navalrogue.play.stored.charts import chart_arrays
from navalrogue.play.stored.fields import byte_offsets
from navalrogue.play.stored.frames import (
    MAX_FRAMES,
    SUFFIX,
    Frame,
    ReplayHeader,
    kept_columns,
    outline_of,
    status_codes,
)
from navalrogue.state import DECISION_TICKS, Mission

_WORD = 8  # bytes: records are aligned, so no number lies across two words
_MAX_WORDS = 1 << 24  # which keeps a file within what can be read back


class Recorder:
    """Call `add` after every tick. `frame` always holds the latest, whether or not there is room to keep it."""

    def __init__(self, setup: Setup, batch: Batch) -> None:
        self.setup, self.batch = setup, batch
        self.frame = zeros(Frame, 1)
        self._chart = chart_arrays(self.batch.worlds, self.batch.cells[0])
        self._columns = kept_columns(self.frame)
        self._offsets = {name: byte_offsets(self.frame, column).ravel() for name, column in self._columns.items()}
        self._watched = np.zeros(self.frame.itemsize // _WORD, np.bool_)
        self._watched[np.concatenate(list(self._offsets.values())) // _WORD] = True
        self._words = raw(self.frame).view(np.uint64)
        self._before = np.zeros_like(self._words)
        self._places, self._values, self._counts = bytearray(), bytearray(), list[int]()
        self.add(np.zeros_like(self.frame["action"][0], np.int64))

    def add(self, action: Actions) -> bool:
        """False, and nothing is kept, if the world has gone on to a campaign's next run."""
        frame, worlds = self.frame, self.batch.worlds
        if self._counts and worlds["run"][0] != frame["world"]["run"][0]:
            return False
        raw(frame["world"])[:], frame["action"][0, : len(action)] = raw(worlds), action
        if worlds["tick"][0] % DECISION_TICKS == 1:  # the trees have just decided
            for ship in members(worlds["awake"][0]):
                codes = status_codes(self.batch.node_statuses(0, ship))
                frame["statuses"][0, ship, : len(codes)] = codes
        if len(self._counts) < MAX_FRAMES and len(self._values) < _MAX_WORDS * _WORD:
            changed = np.flatnonzero((self._words != self._before) & self._watched)
            self._before[changed] = values = self._words[changed]
            self._places += changed.astype(np.int32).tobytes()
            self._values += values.tobytes()
            self._counts.append(len(changed))
        return True

    def contents(self) -> tuple[ReplayHeader, Arrays]:
        places = np.frombuffer(bytes(self._places), np.int32)
        order = np.argsort(places, kind="stable")
        starts = np.searchsorted(places[order], np.arange(len(self._words) + 1))
        frames = np.repeat(np.arange(len(self._counts), dtype=np.int32), self._counts)[order]
        words = np.frombuffer(bytes(self._values), np.uint64)[order]
        arrays = dict(self._chart)
        for name, column in self._columns.items():
            track = _track(column, self._offsets[name], starts, frames, words)
            arrays |= {f"{name}/{part}": array for part, array in track.items() if track["values"].size}
        header = ReplayHeader(
            setup=self.setup,
            mission=Mission(self.frame["world"]["rules"]["mission"][0]).name,
            frames=len(self._counts),
            trees={str(root): outline_of(tree) for root, tree in self.batch.trees.items()},
        )
        return header, arrays

    @property
    def name(self) -> str:
        return f"{self.setup.env.lower()}-level-{self.frame['world']['level'][0]}"

    def save(self, path: Path) -> Path:
        """Write to `path`, or in it if it is a folder. A name that is in use gets a number."""
        if os.path.isdir(path):  # noqa: PTH112 (Path's own tests raise on a name that is too long)
            path /= self.name
        path = path if path.suffix else path.with_suffix(SUFFIX)
        numbered = (path.with_stem(f"{path.stem}-{number}") for number in itertools.count(2))
        free = next(name for name in itertools.chain([path], numbered) if not os.path.lexists(name))
        write_archive(free, *self.contents())
        return free


def _track(
    column: NDArray[Any],
    offsets: NDArray[np.int64],
    starts: NDArray[Any],
    frames: NDArray[Any],
    words: NDArray[Any],
) -> Arrays:
    """The changes of one field, element by element, out of the changes of the words that hold it."""
    first, counts = starts[offsets // _WORD], np.diff(starts)[offsets // _WORD]
    elements = np.repeat(np.arange(len(offsets), dtype=np.int32), counts)
    rows = np.arange(counts.sum()) + (first - np.cumsum(counts) + counts)[elements]
    values = words.view(column.dtype)[(rows * _WORD + offsets[elements] % _WORD) // column.itemsize]
    if column.dtype.kind == "f":
        values = values.astype(np.float32)
    before = np.where(np.diff(elements, prepend=-1) == 0, np.roll(values, 1), 0)
    differs = values != before
    return {
        "shape": np.array(column.shape, np.int32),
        "elements": elements[differs],
        "frame_steps": np.diff(frames[rows][differs], prepend=np.int32(0)),
        "values": values[differs],
    }
