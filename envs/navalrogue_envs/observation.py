"""The environments' spaces, and the decoder of the vector observation."""

from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike

from navalrogue.errors import NavalRogueError
from navalrogue.layouts import EXPEDITION, LAYOUTS, STANDARD, Layout

OBSERVATIONS = ("vector", "map", "view")
IMAGE_SHAPE = (64, 64, 3)
FEATURE_NAMES = tuple(feature.name for feature in STANDARD.features)
EXPEDITION_FEATURE_NAMES = tuple(feature.name for feature in EXPEDITION.features)


def observation_space(observation: str = "vector", layout: Layout = STANDARD) -> spaces.Space[Any]:
    if observation != "vector":
        return spaces.Box(0, 255, IMAGE_SHAPE, np.uint8)
    return spaces.Box(np.array([feature.figure.low for feature in layout.features], np.float32), np.float32(1))


def action_space(layout: Layout = STANDARD) -> spaces.MultiDiscrete:
    return spaces.MultiDiscrete(list(layout.choices))


def decode(observation: ArrayLike) -> dict[str, Any]:
    """Each feature by name, in real units, from one observation or a batch of them."""
    values = np.asarray(observation, np.float32)
    for features in (layout.features for layout in LAYOUTS):
        if values.shape[-1:] == (len(features),):
            return {name: values[..., index] * figure.scale for index, (name, figure) in enumerate(features)}
    raise NavalRogueError(
        f"an observation has {len(STANDARD.features)} values along its last axis, "
        f"or {len(EXPEDITION.features)} in an expedition, not shape {values.shape}"
    )
