"""The spaces that every environment shares, and the decoder of the vector observation."""

from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike

from navalrogue.actions import CHOICES
from navalrogue.errors import NavalRogueError
from navalrogue.senses.features import FEATURE_COUNT, FEATURES

OBSERVATIONS = ("vector", "map", "view")
IMAGE_SHAPE = (64, 64, 3)
FEATURE_NAMES = tuple(feature.name for feature in FEATURES)


def observation_space(observation: str = "vector") -> spaces.Space[Any]:
    if observation != "vector":
        return spaces.Box(0, 255, IMAGE_SHAPE, np.uint8)
    return spaces.Box(np.array([feature.figure.low for feature in FEATURES], np.float32), np.float32(1))


def action_space() -> spaces.MultiDiscrete:
    return spaces.MultiDiscrete(list(CHOICES))


def decode(observation: ArrayLike) -> dict[str, Any]:
    """Each feature by name, in real units, from one observation or a batch of them."""
    values = np.asarray(observation, np.float32)
    if values.shape[-1:] != (FEATURE_COUNT,):
        raise NavalRogueError(
            f"an observation has {FEATURE_COUNT} values along its last axis, not shape {values.shape}"
        )
    return {feature.name: values[..., index] * feature.figure.scale for index, feature in enumerate(FEATURES)}
