"""Actions: a seat's orders as five small integers, and the mask of those that would do something."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from navalrogue.errors import NavalRogueError
from navalrogue.kernels.jit import kernel
from navalrogue.rules.trade import can_trade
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
_FIRST_TRADE = MASK_SIZE - CHOICES[-1]


def check_actions(given: Any, shape: tuple[int, ...]) -> Actions:
    """`given` as int64, if it has this shape and every entry is one of its branch's choices."""
    try:
        actions = np.asarray(given)
    except (ValueError, TypeError):
        actions = np.asarray(None)
    if actions.dtype.kind not in "iubf":
        raise NavalRogueError(f"an action must be integers in shape {shape}, not {given!r:.80}")
    if actions.shape != shape:
        raise NavalRogueError(f"an action must have shape {shape} ({', '.join(BRANCHES)}), not {actions.shape}")
    valid = (actions >= 0) & (actions < CHOICES) & (np.trunc(actions * 1.0) == actions)
    if not valid.all():
        place = tuple(np.argwhere(~valid)[0].tolist())
        row = f" in row {place[0]}" if len(place) > 1 else ""
        raise NavalRogueError(
            f"the action's {list(BRANCHES)[place[-1]]}{row} must be an integer "
            f"from 0 to {CHOICES[place[-1]] - 1}, not {actions[place]}"
        )
    return actions.astype(np.int64)


@kernel
def are_valid(actions: Actions) -> bool:
    valid = True
    for row in range(len(actions)):
        for branch in range(BRANCH_COUNT):
            valid &= (actions[row, branch] >= 0) & (actions[row, branch] < CHOICES[branch])
    return valid


@kernel
def give_orders(orders: Orders, action: Actions) -> None:
    orders.rudder, orders.sails, orders.anchor, orders.guns, orders.trade = (
        action[0],
        action[1],
        action[2],
        action[3],
        action[4],
    )


@kernel
def write_mask(world: World, ship: Ship, mask: NDArray[np.bool_]) -> None:
    """Only trades are ever masked."""
    for choice in range(MASK_SIZE):
        order = choice - _FIRST_TRADE
        mask[choice] = order <= Trade.NONE or can_trade(world, ship, order)
