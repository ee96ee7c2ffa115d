"""Plays a recording back, in any order. No rule of the game is run."""

from collections import defaultdict
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from navalrogue.actions import ALL_CHOICES
from navalrogue.batch.arrays import raw
from navalrogue.errors import NavalRogueError
from navalrogue.kernels.records import zeros
from navalrogue.play.stored.archive import Arrays, read_archive, reading
from navalrogue.play.stored.charts import read_chart
from navalrogue.play.stored.fields import byte_offsets
from navalrogue.play.stored.frames import STATUSES, Frame, ReplayHeader, kept_columns
from navalrogue.play.stored.limits import Limits, check_field, check_span, limits_under
from navalrogue.play.stored.wares import with_present_wares

MAX_CHANGES = 1 << 25
_KEY_FRAMES = 512  # a whole frame is kept once in this many, so that a seek is quick


class _Changes(NamedTuple):
    """Those of every field whose numbers have one size, in order of time."""

    memory: NDArray[Any]  # the frame, as unsigned integers of that size
    starts: NDArray[np.intp]  # of each frame's changes
    places: NDArray[np.int64]
    values: NDArray[Any]


class Replay:
    """`frame` holds the tick that was last sought."""

    def __init__(self, header: ReplayHeader, arrays: Arrays) -> None:
        self.header, rules = header, header.rules()
        if sum(array.size for name, array in arrays.items() if name.endswith("/values")) > MAX_CHANGES:
            raise NavalRogueError(f"it has more than the limit of {MAX_CHANGES:,} changes")
        self.cells, arrays = read_chart(arrays, rules), with_present_wares(header, arrays)
        self.frame = zeros(Frame, 1)
        self.frame["world"]["rules"] = rules
        limits = limits_under(rules[0]) | {"statuses": (0, len(STATUSES) - 1), "action": (0, max(ALL_CHOICES) - 1)}
        tracks = defaultdict(list)
        for name, column in kept_columns(self.frame).items():
            if f"{name}/values" in arrays:
                tracks[column.itemsize].append(self._read_track(name, column, arrays, limits))
        self._changes = [self._merge(size, group) for size, group in tracks.items()]
        self.position, self._keys = -1, []
        for position in range(0, header.frames, _KEY_FRAMES):
            self._play_to(position)
            self._keys.append(raw(self.frame).copy())
        self.seek(0)

    def _read_track(self, name: str, column: NDArray[Any], arrays: Arrays, limits: Limits) -> tuple[Any, Any, Any]:
        """The frame, place and value of each change."""
        shape, elements, steps, values = (
            arrays[f"{name}/{part}"] for part in ("shape", "elements", "frame_steps", "values")
        )
        check_span(f"{name}/shape", shape, 1, max(column.shape))
        if shape.shape != (column.ndim,) or (shape > column.shape).any():
            raise NavalRogueError(f"{name} has a shape that does not fit {column.shape}")
        if not elements.shape == steps.shape == values.shape == (values.size,):
            raise NavalRogueError(f"the arrays of {name} differ in length")
        offsets = byte_offsets(self.frame, column)[tuple(map(slice, shape.tolist()))].ravel()
        check_span(f"{name}/elements", elements, 0, len(offsets) - 1)
        check_span(f"{name}/frame_steps", steps, -self.header.frames, self.header.frames)
        check_span(f"{name}/frame_steps", frames := np.cumsum(steps, dtype=np.int64), 0, self.header.frames - 1)
        check_field(name.removeprefix("world."), values, column, limits)
        return frames, offsets[elements] // column.itemsize, values.astype(column.dtype).view(f"u{column.itemsize}")

    def _merge(self, size: int, tracks: list[tuple[Any, Any, Any]]) -> _Changes:
        frames, places, values = map(np.concatenate, zip(*tracks, strict=True))
        order = np.argsort(frames, kind="stable")
        starts = np.searchsorted(frames[order], np.arange(self.header.frames + 1))
        return _Changes(raw(self.frame).view(f"u{size}"), starts, places[order], values[order])

    def _play_to(self, position: int) -> None:
        for memory, starts, places, values in self._changes:
            span = slice(starts[self.position + 1], starts[position + 1])
            memory.put(places[span], values[span])  # in order, so the latest of several changes stands
        self.position = position

    def seek(self, position: int) -> None:
        position = min(max(position, 0), self.header.frames - 1)
        if not 0 <= position - self.position < _KEY_FRAMES:
            raw(self.frame)[:] = self._keys[position // _KEY_FRAMES]
            self.position = position - position % _KEY_FRAMES
        self._play_to(position)


def load_replay(path: Path) -> Replay:
    header, arrays = read_archive(path, ReplayHeader)
    with reading(header.KIND, path):
        return Replay(header, arrays)
