"""A feed-forward policy that binds the features it reads, and the choices it makes, by name."""

import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, Field

from navalrogue.actions import ALL_BRANCHES, ALL_CHOICES, Actions
from navalrogue.errors import NavalRogueError
from navalrogue.kernels.records import Records, zeros
from navalrogue.layouts import EXPEDITION, LAYOUTS, STANDARD
from navalrogue.senses.features import ALL_FEATURES, FEATURE_INDEX
from navalrogue_envs.policies.chance import draw_shares
from navalrogue_envs.policies.kernels import Floats, Integers, Output, apply_layer, choose, scratch_for
from navalrogue_envs.policies.storage import Arrays, read_arrays, write_arrays

POLICY_FILE = "policy.safetensors"  # its name in a run folder
PRETRAINED = Path(__file__).parent / "pretrained"
MAX_WIDTH = 1 << 14  # of a layer

_LAYOUT_OF = {(len(layout.features),): layout for layout in LAYOUTS}
_NO_MASKS, _NO_SHARES = np.ones((0, 0), np.bool_), np.ones((0, 0))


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


class _Layer(NamedTuple):
    columns: Integers  # of its input, in order
    weight: Floats  # a row for each of those
    bias: Floats


def _require_known(kind: str, names: Iterable[str], known: Collection[str]) -> None:
    if missing := [name for name in names if name not in known]:
        more = f" and {len(missing) - 5} more" if len(missing) > 5 else ""
        raise NavalRogueError(f"the environment has no {kind} {', '.join(map(repr, missing[:5])):.400}{more}")


def _bind_outputs(branches: Mapping[str, Sequence[str]]) -> Records:
    _require_known("action branch", branches, ALL_BRANCHES)
    rows: list[tuple[int, ...]] = []
    for name, labels in branches.items():
        _require_known(f"{name} choice", labels, ALL_BRANCHES[name])
        branch, end = list(ALL_BRANCHES).index(name), len(rows) + len(labels)
        choices = map(ALL_BRANCHES[name].index, labels)
        rows += [(branch, choice, sum(ALL_CHOICES[:branch]) + choice, end) for choice in choices]
    outputs = zeros(Output, len(rows))
    outputs[:] = rows
    return outputs


def _chain_layers(arrays: Arrays, inputs: int, outputs: int) -> list[_Layer]:
    layers = []
    for index in range(max(1, (len(arrays) + 1) // 2)):
        weight, bias = arrays.get(f"{index}.weight"), arrays.get(f"{index}.bias")
        if weight is None or bias is None:
            raise NavalRogueError(f"layer {index} needs the arrays {index}.weight and {index}.bias")
        if bias.ndim != 1 or weight.shape != (len(bias), inputs):
            raise NavalRogueError(
                f"layer {index} gets {inputs} inputs, but has weights {weight.shape} and biases {bias.shape}"
            )
        if len(bias) > MAX_WIDTH:
            raise NavalRogueError(f"layer {index} has {len(bias):,} units; the limit is {MAX_WIDTH:,}")
        layers.append(_Layer(np.arange(inputs, dtype=np.int64), weight.T.copy(), bias))
        inputs = len(bias)
    if inputs != outputs:
        raise NavalRogueError(f"the last layer has {inputs} outputs for {outputs} choices")
    return layers


class Policy:
    """`arrays` holds `0.weight` (outputs by inputs), `0.bias`, `1.weight` and so on.

    Outside an expedition, the expedition's features read as zero and its branches are left out.
    """

    memoryless = comparable = True

    def __init__(self, description: Description, arrays: Arrays) -> None:
        self.description, self.frame_skip = description, description.frame_skip
        self.arrays = {name: np.array(array, np.float32) for name, array in arrays.items()}
        _require_known("feature", description.features, FEATURE_INDEX)
        self._outputs = _bind_outputs(description.branches)
        first, *later = _chain_layers(self.arrays, len(description.features), len(self._outputs))
        columns = np.array([FEATURE_INDEX[name] for name in description.features], np.int64)
        scales = np.array([ALL_FEATURES[column].figure.scale for column in columns])
        with np.errstate(all="ignore"):
            weight = (first.weight * (scales / list(description.features.values()))[:, None]).astype(np.float32)
        if np.isfinite(first.weight).all() and not np.isfinite(weight).all():
            raise NavalRogueError("the scale of a feature is too small for its weights")
        self._layers = {}
        for layout in LAYOUTS:
            present = columns < len(layout.features)
            self._layers[layout] = [_Layer(columns[present], weight[present], first.bias), *later]
        self._widest = max(len(layer.columns) for layer in (first, *later))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Policy) or self.description != other.description:
            return False
        ours, theirs = self.arrays, other.arrays
        return ours.keys() == theirs.keys() and all(np.array_equal(ours[name], theirs[name]) for name in ours)

    def __hash__(self) -> int:
        return hash(self.arrays["0.bias"].shape)

    def _logits(self, values: Floats, layers: Sequence[_Layer]) -> Floats:
        scratch, relu = scratch_for(self._widest), self.description.activation == "relu"
        for depth, layer in enumerate(layers):
            if depth and not relu:
                np.tanh(values, out=values)
            inputs, values = values, np.empty((len(values), len(layer.bias)), np.float32)
            apply_layer(inputs, *layer, relu and depth > 0, *scratch, values)
        return values

    def act(self, obs: NDArray[np.float32], mask: Any = None, episode_start: Any = None) -> Actions:
        """An action for one observation, or for each of a batch. `mask` is what `action_masks()` returns."""
        rows, masks = np.ascontiguousarray(obs, np.float32), _NO_MASKS
        if (layout := _LAYOUT_OF.get(rows.shape[-1:])) is None:
            raise NavalRogueError(
                f"a policy takes observations of {len(STANDARD.features)} features, "
                f"or {len(EXPEDITION.features)} in an expedition, not shape {np.shape(obs)}"
            )
        batch, rows = rows.shape[:-1], rows.reshape(-1, rows.shape[-1])
        if mask is not None and np.shape(mask) != (*batch, layout.mask_size):
            raise NavalRogueError(f"the mask must have shape {(*batch, layout.mask_size)}, not {np.shape(mask)}")
        if mask is not None and self.description.masked:
            masks = np.ascontiguousarray(mask, np.bool_).reshape(-1, layout.mask_size)
        actions = np.zeros((len(rows), len(layout.branches)), np.int64)
        shares = _NO_SHARES if self.description.greedy else draw_shares(rows, 0, len(layout.branches))
        choose(self._logits(rows, self._layers[layout]), self._outputs, masks, shares, actions)
        return actions.reshape(*batch, len(layout.branches))

    def save(self, path: str | os.PathLike[str]) -> None:
        write_arrays(Path(path), "policy", self.description, self.arrays)


def pretrained_policies() -> dict[str, Path]:
    return {path.stem: path for path in sorted(PRETRAINED.glob("*.safetensors"))}


def load_policy(path: str | os.PathLike[str]) -> Policy:
    """From a pretrained policy's name, a policy file, or the folder of a training run."""
    path = pretrained_policies().get(path, path) if isinstance(path, str) else path
    is_folder = os.path.isdir(path)  # noqa: PTH112 (Path's raises on a name that is too long)
    file = Path(path) / POLICY_FILE if is_folder else Path(path)
    description, arrays = read_arrays(file, "policy", Description)
    try:
        return Policy(description, arrays)
    except NavalRogueError as error:
        raise NavalRogueError(f"policy {file} does not fit: {error}") from None
