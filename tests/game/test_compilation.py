"""The rules with bounds checked and without the compiler, and the cache of compiled code."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import navalrogue_envs
from game import workout
from navalrogue.kernels import cache
from navalrogue_envs.stepping import advance


def run_workout(variable, *arguments):
    result = subprocess.run(
        [sys.executable, "-W", "error", "-m", "game.workout", *arguments],
        cwd=Path(__file__).parent.parent,
        env=os.environ | {variable: "1"},
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stderr


def test_no_index_leaves_its_array():
    run_workout("NUMBA_BOUNDSCHECK")


def test_plain_python_plays_the_same_game(tmp_path):
    run_workout("NUMBA_DISABLE_JIT", tmp_path / "seen.npy")
    assert np.load(tmp_path / "seen.npy") == pytest.approx(workout.brief(), abs=1e-4)


def test_editing_any_file_with_a_kernel_changes_the_cache_folder(tmp_path, monkeypatch):
    envs, find_folder = Path(navalrogue_envs.__file__).parent, cache.cache_folder.__wrapped__
    assert advance._cache._home == envs
    viewers = shutil.ignore_patterns("__pycache__", *(viewer.name for viewer in cache._VIEWERS))
    monkeypatch.setattr(cache, "_GAME", shutil.copytree(cache._GAME, tmp_path / "game", ignore=viewers))
    envs = shutil.copytree(envs, tmp_path / "envs", ignore=viewers)
    folders, sources = {find_folder(envs)}, list(tmp_path.rglob("*.py"))
    for source in sources:
        source.write_bytes(source.read_bytes() + b"\n")
        folders.add(find_folder(envs))
    assert len(folders) == len(sources) + 1 > 50
