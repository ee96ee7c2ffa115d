"""What every table of settings is made of. Kernels read these same classes as records."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, model_validator

from navalrogue.errors import unknown

MAX_SHIPS = 32
MAX_PORTS = 12

_INDEX = np.dtype(np.int64)


def figure(default: Any, low: float, high: float, meaning: str) -> Any:
    return Field(default, ge=low, le=high, description=meaning)


def switch(meaning: str, default: bool = False) -> Any:
    return Field(default, description=meaning)


@dataclass(frozen=True)
class Name:
    """Annotates a setting that names a row of a table. A kernel reads the row's index."""

    table: str
    dtype: Any = _INDEX


class Names(Name):
    """The same for a list of names, which a kernel reads as bits."""


class Shares(Name):
    """The same for a mapping from names to figures, which a kernel reads as an array."""


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, strict=True, allow_inf_nan=False, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, given: Any) -> Any:
        for key in given if isinstance(given, dict) else ():
            if key not in cls.model_fields:
                raise ValueError(unknown("setting", key, cls.model_fields))
        return given
