"""`Discrete` and continuous forms of the action, for learners such as DQN and SAC, and wrappers that offer them."""

import itertools
import math
from typing import Any, Protocol

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.vector import VectorEnv, VectorWrapper
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from navalrogue.actions import BRANCHES, Actions
from navalrogue.errors import NavalRogueError, require, unknown
from navalrogue.layouts import EXPEDITION, LAYOUTS, STANDARD, Layout
from navalrogue_envs.observation import action_space

Mask = NDArray[np.bool_]

# What the low, middle and high third of each axis stands for.
_THIRDS = {
    "rudder": ("port", "straight", "starboard"),
    "sails": ("furl", "hold", "lower"),
    "anchor": ("up", "up", "down"),
    "guns": ("port", "none", "starboard"),
}
_BY_THIRD = np.array([list(map(BRANCHES[branch].index, labels)) for branch, labels in _THIRDS.items()])
_AXES = np.arange(len(_THIRDS))
_HELM = STANDARD.choices[: len(_AXES)]  # each later branch is a menu, whose first choice does nothing


class Variant(Protocol):
    """Each method takes one row or a batch of them."""

    def space(self) -> spaces.Space[Any]: ...

    def decode(self, given: ArrayLike) -> Actions:
        """As the integers that the game takes."""

    def encode(self, actions: Actions) -> NDArray[Any]: ...

    def mask(self, masks: Mask) -> Mask:
        """From the game's mask."""


def _menu_orders(layout: Layout) -> Actions:
    """Each choice of each menu but its first, as an action with no other order."""
    units = np.eye(len(layout.choices), dtype=np.int64)
    menus = range(len(_HELM), len(units))
    return np.array([units[menu] * choice for menu in menus for choice in range(1, layout.choices[menu])])


def _are_given(orders: Actions, actions: Actions) -> Mask:
    """For each of the `_menu_orders`, whether an action holds it."""
    return np.asarray(actions[..., orders.argmax(axis=1)] == orders.max(axis=1))


class Discrete:
    """Every combination of rudder, sails, anchor and guns; then each other order, alone."""

    def __init__(self, layout: Layout) -> None:
        self._orders = _menu_orders(layout)
        helms = np.array(list(itertools.product(*map(range, _HELM))))
        self._table = np.vstack([np.pad(helms, ((0, 0), (0, len(layout.choices) - len(_HELM)))), self._orders])
        self._mask_columns = self._table + np.cumsum((0, *layout.choices[:-1]))

    def space(self) -> spaces.Space[Any]:
        return spaces.Discrete(len(self._table))

    def decode(self, given: ArrayLike) -> Actions:
        numbers, count = np.asarray(given), len(self._table)
        if numbers.dtype.kind not in "iu" or ((numbers < 0) | (numbers >= count)).any():
            raise NavalRogueError(f"a discrete action is an integer from 0 to {count - 1}, not {given!r:.80}")
        return self._table.take(numbers, axis=0)

    def encode(self, actions: Actions) -> NDArray[Any]:
        """The first order from a menu, if there is one, and otherwise the helm."""
        steered = np.ravel_multi_index(tuple(np.moveaxis(actions, -1, 0)[: len(_HELM)]), _HELM)
        given = _are_given(self._orders, actions)
        return np.asarray(np.where(given.any(axis=-1), math.prod(_HELM) + given.argmax(axis=-1), steered))

    def mask(self, masks: Mask) -> Mask:
        return np.asarray(masks[..., self._mask_columns].all(axis=-1))


class Continuous:
    """An axis for each of rudder, sails, anchor and guns; then a bid for each other order.

    The highest bid in each menu counts.
    """

    def __init__(self, layout: Layout) -> None:
        self._orders = _menu_orders(layout)
        bids = (count - 1 for count in layout.choices[len(_HELM) :])
        edges = list(itertools.accumulate(bids, initial=len(_AXES)))
        self._menus, self._size = list(itertools.starmap(slice, itertools.pairwise(edges))), edges[-1]

    def space(self) -> spaces.Space[Any]:
        return spaces.Box(-1.0, 1.0, (self._size,), np.float32)

    def decode(self, given: ArrayLike) -> Actions:
        values = np.asarray(given)
        if values.dtype.kind not in "iuf" or values.shape[-1:] != (self._size,) or not np.isfinite(values).all():
            raise NavalRogueError(f"a continuous action is {self._size} finite numbers, not {given!r:.80}")
        axes = values[..., : len(_AXES)]
        orders = [
            (bids.argmax(axis=-1, keepdims=True) + 1) * (bids.max(axis=-1, keepdims=True) > 1 / 3)
            for bids in (values[..., menu] for menu in self._menus)
        ]
        return np.concatenate([_BY_THIRD[_AXES, 1 + (axes > 1 / 3) - (axes < -1 / 3)], *orders], axis=-1)

    def encode(self, actions: Actions) -> NDArray[Any]:
        axes = (actions[..., : len(_AXES), None] == _BY_THIRD).argmax(axis=-1) - 1
        bids = np.where(_are_given(self._orders, actions), 1, -1)
        return np.concatenate([axes, bids], axis=-1).astype(np.float32)

    def mask(self, masks: Mask) -> Mask:
        raise NavalRogueError("continuous actions have no mask: the observation says which trades are possible")


def _variants(layout: Layout) -> dict[str, Variant]:
    return {"discrete": Discrete(layout), "continuous": Continuous(layout)}


VARIANTS, EXPEDITION_VARIANTS = _variants(STANDARD), _variants(EXPEDITION)


def _find_variant(env: Any, kind: str) -> Variant:
    if kind not in VARIANTS:
        raise NavalRogueError(unknown("kind of action", kind, VARIANTS))
    space = getattr(env, "single_action_space", getattr(env, "action_space", env))
    for layout, variants in zip(LAYOUTS, (VARIANTS, EXPEDITION_VARIANTS), strict=True):
        if space == action_space(layout):
            return variants[kind]
    raise NavalRogueError(f"with_actions takes an environment with the game's own actions, not {space!r:.80}")


class SingleVariant(gymnasium.ActionWrapper[Any, Any, Actions], gymnasium.utils.RecordConstructorArgs):
    def __init__(self, env: gymnasium.Env[Any, Actions], kind: str) -> None:
        gymnasium.utils.RecordConstructorArgs.__init__(self, kind=kind)
        super().__init__(env)
        self.variant = _find_variant(env, kind)
        self.action_space = self.variant.space()

    def action(self, action: Any) -> Actions:
        return self.variant.decode(action)

    def action_masks(self) -> Mask:
        return self.variant.mask(self.env.get_wrapper_attr("action_masks")())

    def expert_action(self) -> NDArray[Any]:
        return self.variant.encode(self.env.get_wrapper_attr("expert_action")())


class VectorVariant(VectorWrapper):
    def __init__(self, env: VectorEnv[Any, Any, Any], kind: str) -> None:
        super().__init__(env)
        self.variant = _find_variant(env, kind)
        self._game: Any = env.unwrapped
        self.single_action_space = self.variant.space()
        self.action_space = batch_space(self.single_action_space, env.num_envs)

    def step(self, actions: Any) -> Any:
        return self.env.step(self.variant.decode(actions))

    def action_masks(self) -> Mask:
        return self.variant.mask(self._game.action_masks())

    def expert_action(self) -> NDArray[Any]:
        return self.variant.encode(self._game.expert_action())


def with_actions(env: Any, kind: str) -> Any:
    """An environment from `gym.make`, `gym.make_vec` or `make_sb3`, taking "discrete" or "continuous" actions."""
    if isinstance(env, gymnasium.Env):
        return SingleVariant(env, kind)
    if isinstance(env, VectorEnv):
        return VectorVariant(env, kind)
    variant = _find_variant(env, kind)
    return require("navalrogue_envs.sb3_variants", "train").VecVariant(env, variant)
