"""Reads records by attribute, as `named` does, but fast enough to do hundreds of times a frame."""

from typing import Any

import numpy as np

from navalrogue.kernels.records import Records


class _Reader:
    """Numbers are read afresh, as Python's own. Arrays and inner records are views, which are made once."""

    def __init__(self, record: np.void) -> None:
        self.record = record

    def __getattr__(self, name: str) -> Any:
        value = self.record[name]
        if isinstance(value, np.void):
            value = _Reader(value)
        elif not isinstance(value, np.ndarray):
            return value.item()
        elif value.dtype.names:
            value = list(map(_Reader, value))
        setattr(self, name, value)
        return value


def reader_of(records: Records) -> Any:
    """For an array of one record. Kernels that only read can be called on it; `.record` is the record itself."""
    return _Reader(records.view(np.ndarray)[0])
