"""Actions: a seat's orders as a few small integers, and the mask of those that would do something."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from navalrogue.errors import NavalRogueError
from navalrogue.expedition_state import Business
from navalrogue.kernels.jit import expedition_kernel, kernel
from navalrogue.rules.expedition.abilities import can_use
from navalrogue.rules.expedition.business import can_do_business
from navalrogue.rules.expedition.munitions import has_shot
from navalrogue.rules.trade import can_trade
from navalrogue.senses.expedition_features import ABILITY_NAMES, SHOT_NAMES
from navalrogue.state import Orders, Ship, Trade, World
from navalrogue.upgrades import WARES

Actions = NDArray[np.int64]

BRANCHES = {
    "rudder": ("straight", "port", "starboard"),
    "sails": ("hold", "lower", "furl"),
    "anchor": ("up", "down"),
    "guns": ("none", "port", "starboard"),
    "trade": ("none", "repair", *WARES),
}
CHOICES = tuple(map(len, BRANCHES.values()))
BRANCH_COUNT = len(CHOICES)
MASK_SIZE = sum(CHOICES)

ALL_BRANCHES = BRANCHES | {
    "shot": ("keep", *SHOT_NAMES),
    "ability": ("none", *ABILITY_NAMES),
    "business": tuple(order.name.lower() for order in Business),
}
ALL_CHOICES = tuple(map(len, ALL_BRANCHES.values()))
_FIRST_TRADE, _FIRST_SHOT, _FIRST_ABILITY, _FIRST_BUSINESS, _MASK_END = (
    sum(ALL_CHOICES[:end]) for end in range(4, 9)
)
_LIMITS, _ALL_BRANCH_COUNT = np.array(ALL_CHOICES), len(ALL_CHOICES)
_INT64 = np.dtype(np.int64)


def check_actions(given: Any, shape: tuple[int, ...]) -> Actions:
    """`given` as int64, if it has this shape and every entry is one of its branch's choices."""
    branches, choices = list(ALL_BRANCHES)[: shape[-1]], ALL_CHOICES[: shape[-1]]
    try:
        actions = np.asarray(given)
    except (ValueError, TypeError):
        actions = np.asarray(None)
    if actions.dtype.kind not in "iubf":
        raise NavalRogueError(f"an action must be integers in shape {shape}, not {given!r:.80}")
    if actions.shape != shape:
        raise NavalRogueError(f"an action must have shape {shape} ({', '.join(branches)}), not {actions.shape}")
    valid = (actions >= 0) & (actions < choices) & (np.trunc(actions * 1.0) == actions)
    if not valid.all():
        place = tuple(np.argwhere(~valid)[0].tolist())
        row = f" in row {place[0]}" if len(place) > 1 else ""
        raise NavalRogueError(
            f"the action's {branches[place[-1]]}{row} must be an integer "
            f"from 0 to {choices[place[-1]] - 1}, not {actions[place]}"
        )
    return actions.astype(np.int64)


def as_integers(given: Any, shape: tuple[int, ...]) -> Actions:
    """`check_actions`, but an array of integers is left for `are_valid`, which is far quicker."""
    is_plain = (
        type(given) is np.ndarray and given.shape == shape and (given.dtype is _INT64 or given.dtype.kind in "iu")
    )
    return given if is_plain else check_actions(given, shape)


@kernel
def _are_choices(action: Actions, first: int, end: int) -> bool:
    valid = True
    for branch in range(first, end):
        valid &= (action[branch] >= 0) & (action[branch] < _LIMITS[branch])
    return valid


@kernel
def is_valid(action: Actions) -> bool:
    valid = _are_choices(action, 0, BRANCH_COUNT)
    return valid & (len(action) == BRANCH_COUNT or _are_choices(action, BRANCH_COUNT, _ALL_BRANCH_COUNT))


@kernel
def are_valid(actions: Actions) -> bool:
    valid = True
    for row in range(len(actions)):
        valid &= is_valid(actions[row])
    return valid


@kernel
def give_orders(orders: Orders, action: Actions) -> None:
    orders.rudder, orders.sails, orders.anchor = action[0], action[1], action[2]
    orders.guns, orders.trade = action[3], action[4]
    if len(action) > BRANCH_COUNT:
        orders.shot, orders.ability, orders.business = action[5], action[6], action[7]


@expedition_kernel
def _write_further_mask(world: World, ship: Ship, mask: NDArray[np.bool_]) -> None:
    mask[_FIRST_SHOT] = mask[_FIRST_ABILITY] = mask[_FIRST_BUSINESS] = True
    for choice in range(_FIRST_SHOT + 1, _FIRST_ABILITY):
        mask[choice] = has_shot(world, ship, choice - _FIRST_SHOT - 1)
    for choice in range(_FIRST_ABILITY + 1, _FIRST_BUSINESS):
        mask[choice] = can_use(world, ship, choice - _FIRST_ABILITY - 1)
    for choice in range(_FIRST_BUSINESS + 1, _MASK_END):
        mask[choice] = can_do_business(world, ship, choice - _FIRST_BUSINESS)


@kernel
def write_mask(world: World, ship: Ship, mask: NDArray[np.bool_]) -> None:
    """The helm and the guns are never masked. The mask may be standard, or an expedition's."""
    for choice in range(MASK_SIZE):
        order = choice - _FIRST_TRADE
        mask[choice] = order <= Trade.NONE or can_trade(world, ship, order)
    if len(mask) > MASK_SIZE:
        _write_further_mask(world, ship, mask)
