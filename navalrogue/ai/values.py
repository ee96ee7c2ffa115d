"""Turns the text of a port into where its value comes from."""

import math
import re
from collections.abc import Callable
from enum import IntEnum
from typing import Any, NamedTuple

from navalrogue.ai.catalogue import PortType
from navalrogue.ai.table import Key, Place, Source
from navalrogue.errors import NavalRogueError, unknown
from navalrogue.senses.features import FEATURE_INDEX

LARGEST = 1e9

PLACES = {place.name.lower(): place for place in Place}
SENSES = {name: (Source.SENSE, index) for name, index in FEATURE_INDEX.items()} | {
    name.replace("ships.0.", "target."): (Source.TARGET_SENSE, index)
    for name, index in FEATURE_INDEX.items()
    if name.startswith("ships.0.")
}
TRUTHS = {"true": 1, "false": 0, "1": 1, "0": 0}


class Value(NamedTuple):
    """A port's literal, or else where to find its value."""

    literal: complex
    source: Source = Source.LITERAL
    slot: int = 0


def key_in(text: str) -> str | None:
    """The key that `{key}` refers to."""
    match = re.fullmatch(r"\s*\{\s*([^{}\s]+)\s*\}\s*", text)
    return match[1] if match else None


def _number(text: str) -> float | None:
    try:
        number = float(text)
    except ValueError:
        return None
    if not (math.isfinite(number) and abs(number) <= LARGEST):
        raise NavalRogueError(f"{text!r} is not a number between -{LARGEST:,.0f} and {LARGEST:,.0f}")
    return number


def _named(kind: str, word: str, options: dict[str, Any]) -> Any:
    if word not in options:
        raise NavalRogueError(unknown(kind, word, options))
    return options[word]


def parse_value(port: PortType, text: str, slot_of: Callable[[str], int]) -> Value:
    """`slot_of` gives the blackboard slot of a key."""
    key, word = key_in(text), text.strip().lower()
    if port.kind is Key:
        if not (key := key or key_in(f"{{{text}}}")):
            raise NavalRogueError(f"{text!r} is not a blackboard key, such as {{goal}}")
        return Value(slot_of(key))
    if port.kind is not Any and issubclass(port.kind, IntEnum):
        return Value(_named("choice", word, {choice.name.lower(): choice.value for choice in port.kind}))
    if key:
        return Value(0, Source.BOARD, slot_of(key))
    if port.kind in (complex, Any):
        east, separator, north = word.partition(";")
        if separator and (x := _number(east)) is not None and (y := _number(north)) is not None:
            return Value(complex(x, y))
        if port.kind is complex or word in PLACES:
            return Value(0, Source.PLACE, _named("place", word, PLACES))
    if word in TRUTHS:
        return Value(TRUTHS[word])
    if (number := _number(word)) is None:
        if word[0] in "0123456789+-.{":
            raise NavalRogueError(f"{text!r} is not a number, such as 1.5, or a key, such as {{goal}}")
        if port.kind is Any and word not in SENSES:
            raise NavalRogueError(unknown("sense or place", word, [*SENSES, *PLACES]))
        return Value(0, *_named("sense", word, SENSES))
    if port.kind in (int, bool) and (port.kind is bool or not number.is_integer()):
        raise NavalRogueError(f"{text!r} is not {'true or false' if port.kind is bool else 'a whole number'}")
    return Value(number)
