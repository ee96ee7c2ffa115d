"""Compiles entries at once, some of them in a second process, which leaves them in the cache."""

import os
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numba

from navalrogue.kernels.jit import COMPILED

_PROGRAM = """
import pickle, sys
sys.path[:], cache_dir = pickle.load(sys.stdin.buffer)
import importlib, numba
numba.config.CACHE_DIR = cache_dir
for module, name, signature in pickle.load(sys.stdin.buffer):
    getattr(importlib.import_module(module), name).compile(signature)
"""


def _missing_signature(entry: Any, *arguments: Any) -> Any:
    """None if the entry is in memory or on disk for such arguments."""
    signature = tuple(map(numba.typeof, arguments))
    return (
        None
        if signature in entry.overloads or entry._cache.path(signature, entry.targetctx).exists()
        else signature
    )


def compile_together(here: tuple[Any, ...], apart: list[tuple[Any, ...]]) -> None:
    """Each is an entry and its arguments. Should the second process fail, its entries compile when called."""
    if not COMPILED or (os.cpu_count() or 1) < 2 or getattr(sys, "frozen", False):
        return
    own = _missing_signature(*here)
    others = [(call[0].__module__, call[0].__name__, _missing_signature(*call)) for call in apart if own]
    if not (others := [other for other in others if other[-1]]):
        return
    request = pickle.dumps((sys.path, numba.config.CACHE_DIR))
    request += pickle.dumps(others)
    quiet = subprocess.DEVNULL
    helper = subprocess.Popen(
        [sys.executable, "-P", "-c", _PROGRAM], stdin=subprocess.PIPE, stdout=quiet, stderr=quiet
    )
    with ThreadPoolExecutor(1) as waiter:
        answered = waiter.submit(helper.communicate, request)
        try:
            here[0].compile(own)
            answered.result()
        finally:
            helper.kill()
