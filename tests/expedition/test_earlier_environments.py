"""With every system off, the expedition's kernels change nothing."""

import sys

import pytest

from envs.test_pinned_play import PINNED, play_hash


def compile_in_the_expedition(envs):
    """A batch keeps the kernels that it has once needed."""
    envs.configure(config={"night": {"on": True}})
    envs.configure(config={})
    assert envs.simulation.batch.capacity.extended


@pytest.mark.skipif(sys.platform != "linux", reason="other systems' maths libraries round differently")
@pytest.mark.parametrize(("env", "seat"), PINNED)
def test_an_earlier_environment_plays_as_it_did(env, seat):
    assert play_hash(env, seat, compile_in_the_expedition) == PINNED[env, seat]
