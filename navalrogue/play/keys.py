"""The commands that a person can give, their default keys, and the action that a set of them makes."""

import itertools
from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from navalrogue.actions import CHOICES, Actions
from navalrogue.state import Sails, Side, Trade


class Command(NamedTuple):
    title: str
    scancode: int  # a USB usage number, which names a place on the keyboard whatever its layout
    character: str  # what is printed there on a US keyboard


COMMANDS = {
    "steer_port": Command("Steer to port", 4, "a"),
    "steer_starboard": Command("Steer to starboard", 7, "d"),
    "lower_sails": Command("Lower sails", 26, "w"),
    "furl_sails": Command("Furl sails", 22, "s"),
    "guns_port": Command("Port guns", 20, "q"),
    "guns_starboard": Command("Starboard guns", 8, "e"),
    "anchor": Command("Anchor", 44, " "),
    "trade": Command("Enter port", 9, "f"),
    "chart": Command("Chart", 16, "m"),
}
TRADE_CHARACTERS = "r1234567890"[: CHOICES[-1] - Trade.REPAIR]  # repair, then each ware

_BRANCHES = (("steer_port", "steer_starboard"), ("lower_sails", "furl_sails"), ("guns_port", "guns_starboard"))


def action_of(held: Collection[str], anchor: bool, trade: int = Trade.NONE) -> Actions:
    """`held` is in order of pressing: of two opposite commands, the later wins."""
    rudder, sails, guns = (
        next((pair.index(name) + 1 for name in reversed(list(held)) if name in pair), 0) for pair in _BRANCHES
    )
    return np.array([Side(rudder), Sails(sails), anchor, Side(guns), trade], np.int64)


def keys_to_action() -> dict[tuple[int, ...], Actions]:
    """Every combination of keys, for `gymnasium.utils.play`. The anchor is down while its key is held."""
    mapping = {}
    for *names, trade in itertools.product(
        *(("", *pair) for pair in (*_BRANCHES, ("anchor",))), range(len(TRADE_CHARACTERS) + 1)
    ):
        held = [str(name) for name in names if name]
        characters = [COMMANDS[name].character for name in held] + [*("", *TRADE_CHARACTERS)[int(trade)]]
        if characters:
            mapping[tuple(sorted(map(ord, characters)))] = action_of(held, "anchor" in held, int(trade))
    return mapping
