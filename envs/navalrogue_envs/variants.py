"""`Discrete` and continuous forms of the action, for learners such as DQN and SAC, and wrappers that offer them."""

import itertools
from typing import Any, Protocol

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.vector import VectorEnv, VectorWrapper
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from navalrogue.actions import BRANCHES, CHOICES, Actions
from navalrogue.errors import NavalRogueError, require, unknown
from navalrogue_envs.observation import action_space

Mask = NDArray[np.bool_]

_HELM = CHOICES[:-1]  # the branches other than trade, which is the last
_TRADES = CHOICES[-1] - 1
_HELM_ORDERS = int(np.prod(_HELM))
_TABLE = np.array(
    [(*helm, 0) for helm in itertools.product(*map(range, _HELM))]
    + [(*[0] * len(_HELM), trade + 1) for trade in range(_TRADES)]
)
_MASK_COLUMNS = _TABLE + np.cumsum((0, *_HELM))

# What the low, middle and high third of each axis stands for.
_THIRDS = {
    "rudder": ("port", "straight", "starboard"),
    "sails": ("furl", "hold", "lower"),
    "anchor": ("up", "up", "down"),
    "guns": ("port", "none", "starboard"),
}
_BY_THIRD = np.array([list(map(BRANCHES[branch].index, labels)) for branch, labels in _THIRDS.items()])
_AXES = np.arange(len(_THIRDS))


class Variant(Protocol):
    """Each method takes one row or a batch of them."""

    def space(self) -> spaces.Space[Any]: ...

    def decode(self, given: ArrayLike) -> Actions:
        """As the five integers that the game takes."""

    def encode(self, actions: Actions) -> NDArray[Any]: ...

    def mask(self, masks: Mask) -> Mask:
        """From the game's mask."""


class Discrete:
    """Every combination of rudder, sails, anchor and guns; then each trade, with no other order."""

    def space(self) -> spaces.Space[Any]:
        return spaces.Discrete(len(_TABLE))

    def decode(self, given: ArrayLike) -> Actions:
        numbers = np.asarray(given)
        if numbers.dtype.kind not in "iu" or ((numbers < 0) | (numbers >= len(_TABLE))).any():
            raise NavalRogueError(f"a discrete action is an integer from 0 to {len(_TABLE) - 1}, not {given!r:.80}")
        return _TABLE.take(numbers, axis=0)

    def encode(self, actions: Actions) -> NDArray[Any]:
        *helm, trade = np.moveaxis(actions, -1, 0)
        steered = np.ravel_multi_index(tuple(helm), _HELM)
        return np.asarray(np.where(trade > 0, _HELM_ORDERS + trade - 1, steered))

    def mask(self, masks: Mask) -> Mask:
        return np.asarray(masks[..., _MASK_COLUMNS].all(axis=-1))


class Continuous:
    """An axis for each of rudder, sails, anchor and guns; then a bid for each trade. The highest bid counts."""

    _size = len(_AXES) + _TRADES

    def space(self) -> spaces.Space[Any]:
        return spaces.Box(-1.0, 1.0, (self._size,), np.float32)

    def decode(self, given: ArrayLike) -> Actions:
        values = np.asarray(given)
        if values.dtype.kind not in "iuf" or values.shape[-1:] != (self._size,) or not np.isfinite(values).all():
            raise NavalRogueError(f"a continuous action is {self._size} finite numbers, not {given!r:.80}")
        axes, bids = values[..., : len(_AXES)], values[..., len(_AXES) :]
        trade = (bids.argmax(axis=-1, keepdims=True) + 1) * (bids.max(axis=-1, keepdims=True) > 1 / 3)
        return np.concatenate([_BY_THIRD[_AXES, 1 + (axes > 1 / 3) - (axes < -1 / 3)], trade], axis=-1)

    def encode(self, actions: Actions) -> NDArray[Any]:
        axes = (actions[..., :-1, None] == _BY_THIRD).argmax(axis=-1) - 1
        bids = np.where(actions[..., -1:] == np.arange(1, _TRADES + 1), 1, -1)
        return np.concatenate([axes, bids], axis=-1).astype(np.float32)

    def mask(self, masks: Mask) -> Mask:
        raise NavalRogueError("continuous actions have no mask: the observation says which trades are possible")


VARIANTS: dict[str, Variant] = {"discrete": Discrete(), "continuous": Continuous()}


class SingleVariant(gymnasium.ActionWrapper[Any, Any, Actions], gymnasium.utils.RecordConstructorArgs):
    def __init__(self, env: gymnasium.Env[Any, Actions], kind: str) -> None:
        gymnasium.utils.RecordConstructorArgs.__init__(self, kind=kind)
        super().__init__(env)
        self.variant = VARIANTS[kind]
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
        self.variant = VARIANTS[kind]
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
    if kind not in VARIANTS:
        raise NavalRogueError(unknown("kind of action", kind, VARIANTS))
    if (space := getattr(env, "single_action_space", getattr(env, "action_space", env))) != action_space():
        raise NavalRogueError(f"with_actions takes an environment with the game's own actions, not {space!r:.80}")
    if isinstance(env, gymnasium.Env):
        return SingleVariant(env, kind)
    if isinstance(env, VectorEnv):
        return VectorVariant(env, kind)
    return require("navalrogue_envs.sb3_variants", "train").VecVariant(env, VARIANTS[kind])
