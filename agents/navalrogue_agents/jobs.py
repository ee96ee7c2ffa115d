"""Runs evaluations that do not depend on each other, in this process or on a Ray cluster."""

import contextlib
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Protocol, TypeVar

from navalrogue.errors import require

Result = TypeVar("Result")
Progress = Callable[[int, int], None] | None


class Runner(Protocol):
    def __call__(self, jobs: Iterable[Callable[..., Result]], on_progress: Progress = None) -> Iterator[Result]:
        """Results in the order of the jobs. A job may run twice, and gets `on_progress` only if it runs here."""


def run_here(jobs: Iterable[Callable[..., Result]], on_progress: Progress = None) -> Iterator[Result]:
    return (job(on_progress=on_progress) for job in jobs)


def open_runner(ray: str | None, threads: Any) -> contextlib.AbstractContextManager[Runner]:
    """`ray` is a cluster's address, or None for this process."""
    if ray is None:
        return contextlib.nullcontext(run_here)
    cluster = require("navalrogue_agents.cluster", "ray")
    runner: contextlib.AbstractContextManager[Runner] = cluster.connect(ray, threads)
    return runner
