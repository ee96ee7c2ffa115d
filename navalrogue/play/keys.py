"""The commands that a person can give, their default keys, and the action that a set of them makes."""

import itertools
from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from navalrogue.actions import ALL_BRANCHES, BRANCH_COUNT, CHOICES, Actions
from navalrogue.expedition_state import Business
from navalrogue.state import Trade


class Command(NamedTuple):
    title: str
    scancode: int  # a USB usage number, which names a place on the keyboard whatever its layout
    character: str  # what is printed there on a US keyboard


class Deal(NamedTuple):
    """An order in port."""

    trade: int = Trade.NONE
    business: int = Business.NONE


HELM_COMMANDS = {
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
KIT_COMMANDS = {
    "next_shot": Command("Next shot", 43, "\t"),
    "ability_1": Command("First ability", 29, "z"),
    "ability_2": Command("Second ability", 27, "x"),
    "ability_3": Command("Third ability", 6, "c"),
    "ability_4": Command("Fourth ability", 25, "v"),
    "ability_5": Command("Fifth ability", 5, "b"),
    "next_ability": Command("Choose the next ability", 10, "g"),
    "use_ability": Command("Use the chosen ability", 23, "t"),
}
COMMANDS = HELM_COMMANDS | KIT_COMMANDS
ABILITY_COMMANDS = [name for name in KIT_COMMANDS if name.startswith("ability_")]
TRADE_CHARACTERS = "r1234567890"[: CHOICES[-1] - Trade.REPAIR]  # repair, then each ware

_BRANCHES = (("steer_port", "steer_starboard"), ("lower_sails", "furl_sails"), ("guns_port", "guns_starboard"))
_ROW_CHARACTERS = {"trade": TRADE_CHARACTERS, "shot": "yuio", "ability": "zxcvb", "business": "ghjkl"}


def action_of(held: Collection[str], anchor: bool, **once: int) -> Actions:
    """Every branch. `held` is in order of pressing: of two opposite commands, the later wins."""
    rudder, sails, guns = (
        next((pair.index(name) + 1 for name in reversed(list(held)) if name in pair), 0) for pair in _BRANCHES
    )
    given = {"rudder": rudder, "sails": sails, "anchor": anchor, "guns": guns} | once
    return np.array([given.get(branch, 0) for branch in ALL_BRANCHES], np.int64)


def keys_to_action(width: int = BRANCH_COUNT) -> dict[tuple[int, ...], Actions]:
    """Every combination of keys, for `gymnasium.utils.play`, as actions of so many branches.

    The anchor is down while its key is held, and one order at a time is given of those that are carried out once.
    """
    orders: dict[str, dict[str, int]] = {"": {}}
    for branch in list(ALL_BRANCHES)[:width]:
        orders |= {key: {branch: choice} for choice, key in enumerate(_ROW_CHARACTERS.get(branch, ""), 1)}
    mapping = {}
    for *names, key in itertools.product(*(("", *pair) for pair in (*_BRANCHES, ("anchor",))), orders):
        held = [name for name in names if name]
        if characters := [*(COMMANDS[name].character for name in held), *key]:
            mapping[tuple(sorted(map(ord, characters)))] = action_of(held, "anchor" in held, **orders[key])[:width]
    return mapping
