"""A record as a flat set of named arrays of real numbers, which is how files hold one."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from navalrogue.kernels.records import Records


def _walk(array: NDArray[Any], name: str) -> Iterator[tuple[str, NDArray[Any]]]:
    if array.dtype.names:
        for field in array.dtype.names:
            yield from _walk(array[field], f"{name}.{field}" if name else field)
    elif array.dtype.kind == "c":
        yield name, array[..., None].view(array.real.dtype)
    else:
        yield name, array.view(np.uint8) if array.dtype == bool else array


def columns(record: Records) -> dict[str, NDArray[Any]]:
    """A writable view of every field of an array of one record, by dotted name such as "ships.gold".

    A point gains a last axis of east and north, and a flag becomes a byte.
    """
    return dict(_walk(record.view(np.ndarray), ""))


def byte_offsets(record: Records, column: NDArray[Any]) -> NDArray[np.int64]:
    """Where in the record each number of one of its columns lies, in the column's shape."""
    first = column.ctypes.data - record.ctypes.data
    offsets: NDArray[np.int64] = first + np.tensordot(column.strides, np.indices(column.shape), 1)
    return offsets


def is_under(name: str, groups: tuple[str, ...]) -> bool:
    """Whether a field is one of `groups`, or inside one."""
    return any(name == group or name.startswith(f"{group}.") for group in groups)
