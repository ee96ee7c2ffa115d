"""The rules with bounds checked and without the compiler, and the cache of compiled code."""

import importlib
import inspect
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from numba.core.dispatcher import Dispatcher

import navalrogue
import navalrogue_agents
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


@pytest.mark.parametrize("name", ["Voyage", "Expedition"])
def test_plain_python_plays_the_same_game(name, tmp_path):
    run_workout("NUMBA_DISABLE_JIT", name, tmp_path / "seen.npy")
    assert np.load(tmp_path / "seen.npy") == pytest.approx(workout.brief(name), abs=1e-4)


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


def reached_from(function, seen):
    """The functions of this project that one names, directly or through a module, and so on down."""
    names = function.__code__.co_names
    named = [function.__globals__.get(name) for name in names]
    named += [getattr(module, name, None) for module in named if inspect.ismodule(module) for name in names]
    for other in named:
        if inspect.isfunction(other) and other.__module__.startswith("navalrogue") and other not in seen:
            seen.add(other)
            reached_from(other, seen)
    return seen


def test_an_entry_calls_only_kernels_whose_source_names_its_cache_folder():
    packages = [Path(package.__file__).parent for package in (navalrogue, navalrogue_envs, navalrogue_agents)]
    modules = [
        importlib.import_module(".".join(path.relative_to(package.parent).with_suffix("").parts))
        for package in packages
        for path in package.rglob("*.py")
        if "\n@entry\n" in path.read_text("utf-8")
    ]
    entries = {value for module in modules for value in vars(module).values() if isinstance(value, Dispatcher)}
    assert advance in entries and len(reached_from(advance.py_func, set())) > 200
    for entry in entries:
        for function in reached_from(entry.py_func, set()):
            path = Path(sys.modules[function.__module__].__file__)
            is_game = path.is_relative_to(cache._GAME) and not any(map(path.is_relative_to, cache._VIEWERS))
            assert is_game or path.is_relative_to(entry._cache._home), f"{entry.__name__} calls {function.__name__}"


def test_processes_that_start_together_compile_once_between_them(tmp_path):
    (tmp_path / "tiny.py").write_text(
        "from navalrogue.kernels.jit import entry\n@entry\ndef twice(x): return 2 * x\n"
    )
    program = "import tiny; print(flush=True); input(); print(tiny.twice(4), len(tiny.twice.stats.cache_misses))"
    keywords = {"cwd": tmp_path, "env": os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}, "text": True}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    processes = [subprocess.Popen([sys.executable, "-c", program], **keywords, **pipes) for _ in range(3)]
    for process in processes:
        process.stdout.readline()
    for process in processes:
        print(file=process.stdin, flush=True)
    assert sorted(process.communicate()[0].strip() for process in processes) == ["8 0", "8 0", "8 1"]
