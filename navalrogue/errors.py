"""The error that bad input raises, and the checks that every reader of input shares."""

import difflib
import importlib
import numbers
from collections.abc import Collection
from pathlib import Path
from types import ModuleType


class NavalRogueError(ValueError):
    """Something that the caller supplied cannot be used. The message names it."""


class MissingExtra(NavalRogueError):
    """An optional dependency is not installed."""


def unknown(kind: str, name: object, valid: Collection[str]) -> str:
    """The message for a name that is not among `valid`, with the nearest that is."""
    by_lower_case = {option.lower(): option for option in valid}
    nearest = difflib.get_close_matches(str(name).lower(), by_lower_case, n=1, cutoff=0.4)
    hint = f"; did you mean {by_lower_case[nearest[0]]!r}?" if nearest else "."
    choices = f" Choose from: {', '.join(valid)}." if 0 < len(valid) <= 20 else ""
    return f"unknown {kind} {name!r:.200}{hint}{choices}"


def whole_number(name: str, value: object, low: int, high: int | None = None) -> int:
    """`value` as an int, if it is an integer of any type from `low` to `high`."""
    is_integer = isinstance(value, numbers.Integral) and not isinstance(value, bool)
    number = int(value) if is_integer else None  # type: ignore[call-overload]
    if number is not None and low <= number and (high is None or number <= high):
        return int(number)
    span = f"of at least {low}" if high is None else f"from {low} to {high}"
    raise NavalRogueError(f"{name} must be an integer {span}, not {value!r}")


def is_number(value: object, low: float, high: float) -> bool:
    """Whether `value` is a real number of any type from `low` to `high`, which NaN is not."""
    if isinstance(value, numbers.Integral):
        return low <= int(value) <= high  # it may be too large for a float
    return isinstance(value, numbers.Real) and low <= float(value) <= high


def read_limited(path: Path, kind: str, limit_bytes: int) -> bytes:
    """The contents of a user's file, which is refused unread if it is larger than any real one."""
    try:
        with path.open("rb") as file:
            contents = file.read(limit_bytes + 1)
    except OSError as error:
        raise NavalRogueError(f"cannot read {kind} {path!s:.1000}: {error.strerror}") from None
    except ValueError:
        raise NavalRogueError(f"cannot read {kind} {str(path)!r:.200}: no file can have that name") from None
    if len(contents) > limit_bytes:
        raise NavalRogueError(f"{kind} {path} is larger than the limit of {limit_bytes:,} bytes")
    return contents


def require(module: str, extra: str) -> ModuleType:
    """Import a module that an optional extra brings, or say which extra to install."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise MissingExtra(f"{error.name} is missing: pip install 'navalrogue[{extra}]'") from None
