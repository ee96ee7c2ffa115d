"""Short, seeded runs of the three stress scripts, and proof that their checks can fail."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the scripts fork, and cap their memory")


def report_of(*words, bounds_checked=True):
    done = subprocess.run(
        [sys.executable, "-m", *words],
        cwd=Path(__file__).parent.parent,
        env=os.environ | {"NUMBA_BOUNDSCHECK": "1"} if bounds_checked else None,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr[-4000:]
    return json.loads(done.stdout)


def test_the_invariants_hold_under_random_settings():
    report = report_of("stress.soak", "--trials=14", "--trial-steps=100", "--trial-seconds=inf")
    assert report["checks_that_caught_a_planted_fault"] == 9 and len(report["steps_by"]["env"]) == 7
    assert all(report["tally"][name] for name in ("HIT", "LOOT", "ABILITY", "ticks compared with a twin"))


def test_every_reader_refuses_a_changed_file_or_plays_it():
    readers = ("tree", "settings", "text-chart", "png-chart", "profile", "voyage", "expedition", "replay", "policy")
    report = report_of("stress.fuzz", *readers, "--cases=15")
    assert all(report[reader]["refused"] for reader in readers)
    assert sum(outcomes.get("played", 0) for outcomes in report.values()) > 15


def test_a_kill_loses_nothing_that_was_saved():
    report = report_of("stress.mishaps", "--rounds=3", bounds_checked=False)
    assert all(report[job]["mishaps"] >= 3 and report[job]["finished"] for job in ("train", "dataset", "play"))
