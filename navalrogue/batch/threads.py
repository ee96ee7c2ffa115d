"""Runs `nogil` kernels side by side. Numba's own `prange` dies in forked children and loses exceptions."""

import functools
import os
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager
from typing import Any

from threadpoolctl import ThreadpoolController

MAX_THREADS = 256


@functools.cache
def _pool(process_id: int) -> ThreadPoolExecutor:
    """One for each process, as threads do not survive a fork. It starts threads only as they are needed."""
    return ThreadPoolExecutor(MAX_THREADS, "navalrogue")


@functools.cache
def _blas() -> ThreadpoolController:
    """Finding it takes longer than a small evaluation."""
    return ThreadpoolController().select(user_api="blas")


def limit_blas(threads: int = 1) -> AbstractContextManager[Any]:
    """Between small products the threads of BLAS spin, on cores that the game needs."""
    limit: AbstractContextManager[Any] = _blas().limit(limits=threads)
    return limit


def parts_of(count: int, threads: int) -> list[int]:
    """Where each thread's part of the work starts, and then where the last ends."""
    return [count * thread // threads for thread in range(threads + 1)]


def start_thread(kernel: Callable[..., int], *arguments: Any) -> Future[int]:
    return _pool(os.getpid()).submit(kernel, *arguments)


def run_shares(kernel: Callable[..., int], shares: Sequence[tuple[Any, ...]], *arguments: Any) -> int:
    """Call `kernel(*share, *arguments)` for each share at once, and return the union of their flags."""
    if len(shares) == 1:
        return kernel(*shares[0], *arguments)
    others = [start_thread(kernel, *share, *arguments) for share in shares[1:]]
    try:
        flags = kernel(*shares[0], *arguments)
    finally:
        results = [other.result() for other in others]
    return functools.reduce(int.__or__, results, flags)
