"""A user's own module, which only the driver has. On a Ray worker its agent also carries out the test's orders."""

import os
import signal
import time
from pathlib import Path

import numpy as np

from navalrogue.ai import register_service

register_service("Reckon", lambda seats: {"range_m": 90 + seats.sense("own.speed_mps")}, ["range_m"])


def obey(node, orders):
    """The second node's worker kills the processes listed and itself. Others wait for that, so it must happen."""
    assert not Path(__file__).exists(), "this worker shares the driver's disk"
    while orders.exists() and node != "second":
        time.sleep(0.05)
    if orders.exists():
        victims = [*map(int, orders.read_text().split()), os.getpid()]
        orders.unlink()
        for victim in victims:
            os.kill(victim, signal.SIGKILL)


class Circler:
    memoryless, calls = True, 0

    def act(self, obs, mask, episode_start):
        self.calls += 1
        if "TEST_NODE" in os.environ and self.calls == 3:
            obey(os.environ["TEST_NODE"], Path.home() / "orders")
        return np.tile([1, 2, 0, 0, 0], (len(obs), 1))
