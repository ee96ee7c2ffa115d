"""Times a duel against a policy."""

import numpy as np

from navalrogue.actions import BRANCHES, MASK_SIZE
from navalrogue.senses.features import FEATURE_COUNT, FEATURES
from navalrogue_cli.bench_envs import Rate, time_batch
from navalrogue_envs.policies import Description, Policy

POLICY_TARGET_STEPS_PER_S = 200_000

_SIZES = (FEATURE_COUNT, 64, 64, MASK_SIZE)


def untrained_policy() -> Policy:
    """It reads every feature and chooses in every branch, which is the most work that its shape allows."""
    random, arrays = np.random.default_rng(0), {}
    for depth in range(len(_SIZES) - 1):
        inputs, outputs = _SIZES[depth : depth + 2]
        arrays[f"{depth}.weight"] = random.normal(0, inputs**-0.5, (outputs, inputs))
        arrays[f"{depth}.bias"] = np.zeros(outputs)
    features = {feature.name: feature.figure.scale for feature in FEATURES}
    branches = {name: list(choices) for name, choices in BRANCHES.items()}
    return Policy(Description(features=features, branches=branches), arrays)


def time_policy_opponent(worlds: int = 256, steps: int = 2400) -> Rate:
    """Duel through `make_vec` on one thread, against a 64x64 network that decides on every step."""
    return time_batch("Duel", worlds, steps, opponent=untrained_policy())
