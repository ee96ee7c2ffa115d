import os
import sys

import pytest

import navalrogue  # noqa: F401 (registers the environments)
from navalrogue.errors import MissingExtra

# Tests open no window and play no sound.
os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
os.environ.setdefault("SDL_AUDIODRIVER", "dummy")

# Torch's threads wait for each other by spinning, which crawls when test processes share the cores.
os.environ.setdefault("OMP_NUM_THREADS", "1")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call():
    """On Python 3.15 the `dev` extra goes without PettingZoo, Minari and Ray."""
    try:
        return (yield)
    except MissingExtra as missing:
        if sys.version_info >= (3, 15):
            pytest.skip(str(missing))
        raise
