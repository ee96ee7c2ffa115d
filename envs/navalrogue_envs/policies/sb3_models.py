"""Users' own stable-baselines3 models as agents. A plain network is rebuilt from its weights, running no code."""

import inspect
import io
import json
import math
import os
import pickle
import re
import sys
import zipfile
import zlib
from dataclasses import dataclass, field
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from navalrogue.batch.pilots import MAX_FRAME_SKIP
from navalrogue.errors import NavalRogueError, require, whole_number
from navalrogue.layouts import EXPEDITION, LAYOUTS, STANDARD, Layout
from navalrogue.state import DECISION_TICKS
from navalrogue_envs.policies.policy import Description, Policy
from navalrogue_envs.policies.storage import MAX_FILE_BYTES

command_line = SimpleNamespace(allow_pickle=False)  # what `navalrogue --allow-pickle` sets

_MASKABLE = "sb3_contrib.common.maskable.policies"
_DEFAULT_ACTIVATIONS = {  # of the plain policies, by module
    "stable_baselines3.common.policies": "tanh",
    _MASKABLE: "tanh",
    "navalrogue_agents.training.fast.policy": "relu",
}
_PLAIN_KEYWORDS = {
    *(":type:", ":serialized:", "net_arch", "activation_fn", "ortho_init", "share_features_extractor"),
    *("optimizer_class", "optimizer_kwargs", "normalize_images", "log_std_init"),
}
_ACTIVATIONS = {f"<class 'torch.nn.modules.activation.{name}'>": name.lower() for name in ("Tanh", "ReLU")}
_DAMAGE = (zipfile.BadZipFile, zlib.error, pickle.UnpicklingError, LookupError, ValueError, TypeError)


def _fitting_layout(shape: tuple[int, ...], choices: tuple[int, ...], action_kind: str) -> Layout:
    """A model that takes images is checked when it is first shown something."""
    layouts = [layout for layout in LAYOUTS if len(shape) == 3 or shape == (len(layout.features),)]
    if not layouts:
        raise NavalRogueError(
            f"it takes observations of shape {shape}, and the environment's is {(len(STANDARD.features),)}, "
            f"or {(len(EXPEDITION.features),)} in an expedition"
        )
    for layout in layouts:
        if choices == layout.choices:
            return layout
    raise NavalRogueError(
        f"its actions are {action_kind}{list(choices) or ''}, "
        f"and the environment's MultiDiscrete{[*layouts[0].choices]}"
    )


def _resized(rows: NDArray[Any], filler: NDArray[Any]) -> NDArray[Any]:
    """As wide as `filler`, which gives any columns that are missing."""
    if rows.shape[1] >= len(filler):
        return rows[:, : len(filler)]
    return np.hstack([rows, np.tile(filler[rows.shape[1] :], (len(rows), 1))])


@dataclass
class Sb3Actor:
    """Takes a model's likeliest actions through its `predict`, with masks and memory if it has them.

    Like a `Policy`, it plays both in and outside an expedition.
    """

    model: Any
    frame_skip: int
    _state: Any = field(default=None, compare=False)
    comparable = True

    def __post_init__(self) -> None:
        model, actions = self.model, self.model.action_space
        self.name = type(model).__name__
        choices = tuple(np.ravel(getattr(actions, "nvec", ())).tolist())
        try:
            self._layout = _fitting_layout(model.observation_space.shape or (), choices, type(actions).__name__)
        except NavalRogueError as error:
            raise NavalRogueError(f"the {self.name} model does not fit: {error}") from None
        self._idle_mask = np.concatenate([np.arange(count) == 0 for count in choices])
        self.memoryless = not hasattr(getattr(model, "policy", model), "lstm_actor")
        self._takes_masks = "action_masks" in inspect.signature(model.predict).parameters

    def act(self, obs: NDArray[Any], mask: Any, episode_start: NDArray[np.bool_]) -> Any:
        shape, normaliser = self.model.observation_space.shape, getattr(self.model, "_vec_normalize_env", None)
        widths = obs.shape[1:], np.shape(mask)[1:]
        played = EXPEDITION if {(len(EXPEDITION.features),), (EXPEDITION.mask_size,)} & {*widths} else STANDARD
        if played is not self._layout:
            mask = None if mask is None else _resized(mask, self._idle_mask)
            obs = _resized(obs, np.zeros(shape, np.float32)) if obs.ndim == len(shape) + 1 == 2 else obs
        if math.prod(shape) != math.prod(obs.shape[1:]):
            raise NavalRogueError(f"the model takes observations of shape {shape}, not {obs.shape[1:]}")
        actions, self._state = self.model.predict(
            obs if normaliser is None else normaliser.normalize_obs(obs),
            None if episode_start.all() else self._state,
            episode_start,
            deterministic=True,
            **{"action_masks": mask} if self._takes_masks else {},
        )
        return _resized(actions, np.zeros(len(played.branches), actions.dtype))


def is_sb3_model(candidate: Any) -> bool:
    if "stable_baselines3" not in sys.modules:
        return False
    common = sys.modules["stable_baselines3.common"]
    return isinstance(candidate, common.base_class.BaseAlgorithm | common.policies.BasePolicy)


def adopt_sb3(model: Any) -> Sb3Actor:
    """A model that still has its `make_sb3` environment keeps that frame skip."""
    simulation = getattr(getattr(model, "env", None), "simulation", None)
    return Sb3Actor(model, DECISION_TICKS if simulation is None else int(simulation.task["frame_skip"][0]))


def _member(archive: zipfile.ZipFile, name: str) -> bytes:
    if archive.getinfo(name).file_size > MAX_FILE_BYTES:
        raise NavalRogueError(f"its {name} is larger than the limit of {MAX_FILE_BYTES:,} bytes")
    return archive.read(name)


def _check_header(data: dict[str, Any]) -> Layout:
    """Beside each pickled field, stable-baselines3 writes its attributes as text."""
    actions = data["action_space"]
    choices = tuple(map(int, re.findall(r"\d+", actions.get("nvec", ""))))
    kind = actions[":type:"].rpartition(".")[2].rstrip("'>")
    layout = _fitting_layout(tuple(data["observation_space"]["_shape"] or ()), choices, kind)
    if data.get("_last_original_obs") is not None:
        raise NavalRogueError(
            "it trained behind VecNormalize, whose statistics are not in the file: "
            "load it with that environment, and give the model itself"
        )
    return layout


def _activation(data: dict[str, Any]) -> str | None:
    """That of a plain network, which is all that its weights leave unsaid. None for any other."""
    keywords, default = data["policy_kwargs"], _DEFAULT_ACTIVATIONS.get(data["policy_class"]["__module__"])
    is_plain = default and keywords.keys() <= _PLAIN_KEYWORDS
    if not is_plain or len(data["observation_space"]["_shape"]) != 1:
        return None
    return _ACTIVATIONS.get(keywords["activation_fn"]) if "activation_fn" in keywords else default


def _from_weights(archive: zipfile.ZipFile, data: dict[str, Any], layout: Layout, frame_skip: int) -> Policy:
    torch = require("torch", "train")
    state = torch.load(io.BytesIO(_member(archive, "policy.pth")), map_location="cpu", weights_only=True)
    hidden = [name.removesuffix(".bias") for name in state if re.match(r"mlp_extractor.policy_net.*bias", name)]
    arrays = {
        f"{depth}.{part}": state[f"{layer}.{part}"].float().numpy()
        for depth, layer in enumerate([*hidden, "action_net"])
        for part in ("weight", "bias")
    }
    if not all(np.isfinite(array).all() for array in arrays.values()):
        raise NavalRogueError("its weights are not all finite")
    description = {
        "features": {feature.name: feature.figure.scale for feature in layout.features},
        "branches": layout.branches,
        "frame_skip": frame_skip,
        "masked": data["policy_class"]["__module__"] == _MASKABLE,
        "activation": _activation(data),
        "steps": data["num_timesteps"],
    }
    return Policy(Description.model_validate(description), arrays)


def _unpickled(path: Path, frame_skip: int) -> Sb3Actor:
    data, weights, _ = require("stable_baselines3.common.save_util", "train").load_from_zip_file(path, device="cpu")
    spaces = data["observation_space"], data["action_space"]
    network = data["policy_class"](*spaces, lambda _: 0.0, **data["policy_kwargs"])
    network.load_state_dict(weights["policy"])
    return Sb3Actor(network, frame_skip)


def load_sb3(
    path: str | os.PathLike[str], *, frame_skip: int = DECISION_TICKS, allow_pickle: bool = False
) -> Policy | Sb3Actor:
    """From the zip that a model's `save` wrote, which does not record the frame skip that it trained with."""
    frame_skip = whole_number("frame_skip", frame_skip, 1, MAX_FRAME_SKIP)
    try:
        with zipfile.ZipFile(path) as archive:
            layout = _check_header(data := json.loads(_member(archive, "data")))
            if _activation(data):
                return _from_weights(archive, data, layout, frame_skip)
    except OSError as error:
        raise NavalRogueError(f"cannot read model {path}: {error.strerror or error}") from None
    except NavalRogueError as error:
        raise NavalRogueError(f"cannot use model {path}: {error}") from None
    except (*_DAMAGE, AttributeError, EOFError, RuntimeError) as error:
        raise NavalRogueError(f"{path} is not a whole stable-baselines3 model: {error!s:.100}") from None
    if not (allow_pickle or command_line.allow_pickle):
        raise NavalRogueError(
            f"model {path} is more than a plain network, so loading it means unpickling, which can run any code. "
            "If you trust the file, use `navalrogue --allow-pickle COMMAND` or load_sb3(path, allow_pickle=True)"
        )
    return _unpickled(Path(path), frame_skip)
