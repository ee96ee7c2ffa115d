"""A feed-forward policy that binds the features it reads, and the choices it makes, by name."""

import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, Field

from navalrogue.actions import BRANCH_COUNT, BRANCHES, CHOICES, MASK_SIZE, Actions
from navalrogue.errors import NavalRogueError
from navalrogue.senses.features import FEATURE_COUNT, FEATURE_INDEX, FEATURES
from navalrogue_envs.policies.chance import draw_shares, pick
from navalrogue_envs.policies.storage import Arrays, read_arrays, write_arrays

POLICY_FILE = "policy.safetensors"  # its name in a run folder
PRETRAINED = Path(__file__).parent / "pretrained"

_MASKED_LOGIT = -1e30


class Description(BaseModel):
    """All that a policy file holds besides its weights."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False, defer_build=True)

    features: dict[str, Annotated[float, Field(gt=0)]]  # inputs in order, each with the scale that divides it
    branches: dict[str, Annotated[list[str], Field(min_length=1)]]  # outputs in order; other branches get 0
    frame_skip: int = Field(default=4, ge=1, le=1200)
    greedy: bool = True  # takes the likeliest choice, rather than drawing one
    masked: bool = True  # keeps to the choices that the mask allows
    activation: Literal["relu", "tanh"] = "relu"  # between the layers
    env: str = ""
    seat: Literal["player", "enemy"] = "player"  # that it trained in; it can sail in either
    imitated: str = ""  # the last tree that it learned from, if any
    steps: int = 0
    commands: list[str] = []  # that trained it, in order


class _Head(NamedTuple):
    branch: int  # its place in an action
    outputs: slice
    choices: NDArray[np.int64]  # the action's value for each output
    mask_columns: NDArray[np.int64]


def _require_known(kind: str, names: Iterable[str], known: Collection[str]) -> None:
    if missing := [name for name in names if name not in known]:
        more = f" and {len(missing) - 5} more" if len(missing) > 5 else ""
        raise NavalRogueError(f"the environment has no {kind} {', '.join(map(repr, missing[:5]))}{more}")


def _bind_heads(branches: Mapping[str, Sequence[str]]) -> list[_Head]:
    _require_known("action branch", branches, BRANCHES)
    heads, first = [], 0
    for name, labels in branches.items():
        _require_known(f"{name} choice", labels, BRANCHES[name])
        branch, choices = list(BRANCHES).index(name), np.array([BRANCHES[name].index(label) for label in labels])
        heads.append(_Head(branch, slice(first, first + len(labels)), choices, sum(CHOICES[:branch]) + choices))
        first += len(labels)
    return heads


def _chain_layers(arrays: Arrays, inputs: int, outputs: int) -> list[tuple[NDArray[Any], NDArray[Any]]]:
    """In float64: a float32 product rounds differently with the batch's size, often enough to change a choice."""
    layers = []
    for index in range(max(1, (len(arrays) + 1) // 2)):
        weight, bias = arrays.get(f"{index}.weight"), arrays.get(f"{index}.bias")
        if weight is None or bias is None:
            raise NavalRogueError(f"layer {index} needs the arrays {index}.weight and {index}.bias")
        if bias.ndim != 1 or weight.shape != (len(bias), inputs):
            raise NavalRogueError(
                f"layer {index} gets {inputs} inputs, but has weights {weight.shape} and biases {bias.shape}"
            )
        layers.append((weight.astype(np.float64), bias.astype(np.float64)[:, None]))
        inputs = len(bias)
    if inputs != outputs:
        raise NavalRogueError(f"the last layer has {inputs} outputs for {outputs} choices")
    return layers


class Policy:
    """`arrays` holds `0.weight` (outputs by inputs), `0.bias`, `1.weight` and so on."""

    memoryless = comparable = True

    def __init__(self, description: Description, arrays: Arrays) -> None:
        self.description, self.frame_skip = description, description.frame_skip
        self.arrays = {name: np.array(array, np.float32) for name, array in arrays.items()}
        _require_known("feature", description.features, FEATURE_INDEX)
        self._columns = np.array([FEATURE_INDEX[name] for name in description.features], np.int64)
        self._heads = _bind_heads(description.branches)
        self._mask_columns = np.array([column for head in self._heads for column in head.mask_columns], np.int64)
        outputs = len(self._mask_columns)
        self._layers = _chain_layers(self.arrays, len(self._columns), outputs)
        scales = np.array([FEATURES[column].figure.scale for column in self._columns])
        self._layers[0][0][:] *= scales / list(description.features.values())

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Policy) or self.description != other.description:
            return False
        ours, theirs = self.arrays, other.arrays
        return ours.keys() == theirs.keys() and all(np.array_equal(ours[name], theirs[name]) for name in ours)

    def __hash__(self) -> int:
        return hash(self.arrays["0.bias"].shape)

    def _logits(self, inputs: NDArray[np.float32]) -> NDArray[np.float64]:
        """A row for each output, so that the work on a branch runs along whole rows."""
        values = inputs.astype(np.float64).T
        for depth, (weight, bias) in enumerate(self._layers):
            if depth and self.description.activation == "tanh":
                np.tanh(values, out=values)
            elif depth:
                np.maximum(values, 0, out=values)
            values = weight @ values
            values += bias
        return values

    def act(self, obs: NDArray[np.float32], mask: Any = None, episode_start: Any = None) -> Actions:
        """An action for one observation, or for each of a batch. `mask` is what `action_masks()` returns."""
        shape = np.shape(obs)
        if shape[-1:] != (FEATURE_COUNT,):
            raise NavalRogueError(f"a policy takes observations of {FEATURE_COUNT} features, not shape {shape}")
        if mask is not None and np.shape(mask) != (*shape[:-1], MASK_SIZE):
            raise NavalRogueError(f"the mask must have shape {(*shape[:-1], MASK_SIZE)}, not {np.shape(mask)}")
        rows = np.reshape(obs, (-1, FEATURE_COUNT))
        logits, actions = (
            self._logits(rows.take(self._columns, axis=1)),
            np.zeros((len(rows), BRANCH_COUNT), np.int64),
        )
        if mask is not None and self.description.masked:
            logits = np.where(np.reshape(mask, (-1, MASK_SIZE)).T[self._mask_columns], logits, _MASKED_LOGIT)
        shares = None if self.description.greedy else draw_shares(rows, 0, BRANCH_COUNT)
        for head in self._heads:
            scores = logits[head.outputs]
            if shares is None:
                chosen = scores.argmax(axis=0)
            else:
                chosen = pick(np.exp(scores - scores.max(axis=0)), shares[head.branch])
            actions[:, head.branch] = head.choices[chosen]
        return actions.reshape(*shape[:-1], BRANCH_COUNT)

    def save(self, path: str | os.PathLike[str]) -> None:
        write_arrays(Path(path), "policy", self.description, self.arrays)


def pretrained_policies() -> dict[str, Path]:
    return {path.stem: path for path in sorted(PRETRAINED.glob("*.safetensors"))}


def load_policy(path: str | os.PathLike[str]) -> Policy:
    """From a pretrained policy's name, a policy file, or the folder of a training run."""
    path = pretrained_policies().get(path, path) if isinstance(path, str) else path
    file = Path(path) / POLICY_FILE if Path(path).is_dir() else Path(path)
    description, arrays = read_arrays(file, "policy", Description)
    try:
        return Policy(description, arrays)
    except NavalRogueError as error:
        raise NavalRogueError(f"policy {file} does not fit: {error}") from None
