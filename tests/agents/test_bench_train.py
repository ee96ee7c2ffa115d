import sys

import pytest

from navalrogue import NavalRogueError
from navalrogue_cli import bench_peers, bench_train

# Counts its turns, as `bench_puffer` counts steps.
STAND_IN = "import sys\nprint(0, flush=True)\nfor turn, _ in enumerate(sys.stdin, 1): print(turn, flush=True)"


def test_lanes_take_turns_and_each_is_charged_its_own_time(monkeypatch):
    clock = [0]
    monkeypatch.setattr(bench_peers.time, "perf_counter", lambda: clock[-1])
    lanes = [lambda seconds=seconds: clock.append(clock[-1] + seconds) or 60 for seconds in (2, 5)]
    assert bench_peers.race(*lanes, turns=2) == [30, 12]
    assert clock == [0, 2, 7, 9, 14]


def test_a_peer_works_once_for_each_turn(tmp_path, monkeypatch):
    (program := tmp_path / "peer.py").write_text(STAND_IN)
    monkeypatch.setattr(bench_peers, "_PROGRAM", program)
    with bench_peers.puffer(sys.executable, "nmmo3") as lane:
        assert [lane(), lane()] == [1, 2]


@pytest.mark.parametrize(("python", "complaint"), [(sys.executable, "pufferlib"), ("nowhere", "not a program")])
def test_a_python_without_the_peer_is_named(python, complaint):
    with pytest.raises(NavalRogueError, match=complaint), bench_peers.puffer(python, "moba"):
        pass


def test_the_training_benchmarks_run():
    assert min(bench_train.time_beside_stock({"num_envs": 4, "n_steps": 8}, steps=128, turns=1)) > 0
    assert bench_train.time_learning(seconds=0.02, episodes=4).seconds_to_target is None
