"""Small policies whose choices can be worked out by hand, and a way to run the command line."""

import numpy as np
import pytest

from navalrogue_cli.main import main
from navalrogue_envs.policies import Description, Policy


def linear_policy(features, branches, weight, bias, **details):
    description = Description(features=features, branches=branches, **details)
    return Policy(description, {"0.weight": np.array(weight), "0.bias": np.array(bias)})


def chaser(**details):
    """Steers at the nearest ship, and fires at random."""
    branches = {"rudder": ["port", "starboard"], "guns": ["none", "port", "starboard"]}
    weight = [[9], [-9], [0], [2], [-2]]
    return linear_policy({"ships.0.port": 1}, branches, weight, [0] * 5, **{"greedy": False} | details)


def command(*words):
    """The exit status."""
    with pytest.raises(SystemExit) as stop:
        main([str(word) for word in words])
    return stop.value.code
