"""The benchmark counts what it steps, and judges by what it measured. How fast anything is, is not tested."""

import json

import pytest

from navalrogue_cli import bench_envs, bench_peers, bench_suites
from navalrogue_cli.main import main


@pytest.mark.parametrize("sb3", [False, True])
def test_a_rate_is_the_steps_taken_over_the_time_that_they_took(monkeypatch, sb3):
    clock = iter(range(1000))
    monkeypatch.setattr(bench_peers, "time", type("Clock", (), {"perf_counter": lambda: next(clock)}))
    monkeypatch.setattr(bench_envs, "_CARTPOLE_STEPS", 5)
    # Each of the 8 turns takes a second, in which 4 worlds make 10 steps, or CartPole makes 5.
    assert bench_envs.time_batch("Duel", 4, 80, sb3=sb3) == (40, 8)


def test_a_missed_target_is_reported(monkeypatch, capsys):
    monkeypatch.setattr(bench_envs, "time_first_steps", lambda: (16.0, 1.0))
    monkeypatch.setattr(bench_envs, "time_help", lambda: 0.1)
    monkeypatch.setattr(bench_envs, "measure_memory_gb", lambda: 1.5)
    with pytest.raises(SystemExit):
        main(["bench", "start", "--json"])
    assert [row["met"] for row in json.loads(capsys.readouterr().out)] == [False, True, True, True]


def test_an_unknown_suite_is_named(capsys):
    with pytest.raises(SystemExit):
        main(["bench", "stepz"])
    message = capsys.readouterr().err
    assert "did you mean 'steps'" in message and all(name in message for name in bench_suites.SUITES)
