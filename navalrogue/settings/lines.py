"""Finds the line of a TOML file on which a setting stands, which `tomllib` does not report."""

import re
import tomllib
from typing import Any

_TAG = "__line_"


def _search(table: Any, place: tuple[str, ...]) -> int | None:
    for tagged, value in table.items() if isinstance(table, dict) else ():
        key, _, line = tagged.partition(_TAG)
        if key.lower() == place[0].lower() and (
            found := _search(value, place[1:]) if place[1:] else int(line or 0)
        ):
            return found
    return None


def line_of(text: str, place: tuple[str, ...]) -> int | None:
    """Of the setting with these keys, or else of the nearest table round it.

    The file is parsed again with its line's number added to every use of the key.
    """
    for length in range(len(place), 0, -1):
        key = re.compile(rf"(?<![\w-]){re.escape(place[length - 1])}(?=[\"']?\s*[=.\]])", re.IGNORECASE)
        lines = (key.sub(rf"\g<0>{_TAG}{number}", line) for number, line in enumerate(text.split("\n"), 1))
        try:
            if line := _search(tomllib.loads("\n".join(lines)), place[:length]):
                return line
        except ValueError:  # the key is also part of a value, such as the 1 of 1.5
            continue
    return None
