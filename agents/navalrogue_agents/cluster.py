"""Runs jobs on a Ray cluster that is already up. A job carries all that it needs, so workers open no file."""

import collections
import contextlib
import functools
import logging
import pickle
import re
import socket
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

import cloudpickle
import ray
from ray.exceptions import RayError, RayTaskError

from navalrogue.batch.threads import MAX_THREADS
from navalrogue.errors import NavalRogueError, whole_number
from navalrogue_agents.fingerprint import PACKAGES, VERSION, file_digests
from navalrogue_agents.jobs import Progress, Result, Runner

RETRIES = 5  # of a job whose worker or node dies

_ADDRESS = re.compile(r"(?:ray://)?\[?(?P<host>[\w.:-]+?)]?:(?P<port>\d{1,5})")
_KNOCK_S = 10
_JOBS_PER_CPU = 8  # handed to Ray ahead of their results, so that one slow job leaves no CPU idle
_LEAST_AHEAD = 64  # a cluster that scales itself grows only if jobs wait


def _work(version: str, digests: dict[str, str], parcel: bytes) -> Any:
    """On a worker. The job stays packed until the code that would unpack it is known to be the driver's."""
    here, worker = file_digests(), f"the Ray worker on {socket.gethostname()}"
    if differing := sorted(name for name in here | digests if here.get(name) != digests.get(name)):
        more = f" and {len(differing) - 3} more" if len(differing) > 3 else ""
        raise NavalRogueError(
            f"{worker} has different rules: its navalrogue {VERSION} differs from this {version} "
            f"in {', '.join(differing[:3])}{more}. Install the same navalrogue on every node"
        )
    try:
        job = pickle.loads(parcel)
    except ImportError as error:
        raise NavalRogueError(f"{worker} lacks a package that an agent needs: {error}") from None
    return job()


def _is_local(name: str, module: ModuleType) -> bool:
    """Whether a module is the user's own, which a worker cannot be expected to have."""
    path = Path(getattr(module, "__dict__", {}).get("__file__") or "")
    is_ours = name.partition(".")[0] in (*PACKAGES, *sys.stdlib_module_names)
    is_installed = not {"site-packages", "dist-packages"}.isdisjoint(path.parts)
    return path.suffix == ".py" and module.__name__ == name and not (is_ours or is_installed)


@contextlib.contextmanager
def _sending_local_code() -> Iterator[None]:
    registered = cloudpickle.list_registry_pickle_by_value()
    local = [one for name, one in list(sys.modules.items()) if name not in registered and _is_local(name, one)]
    with contextlib.ExitStack() as stack:
        for module in local:
            cloudpickle.register_pickle_by_value(module)
            stack.callback(cloudpickle.unregister_pickle_by_value, module)
        yield


def _pack(job: Callable[..., Any]) -> bytes:
    try:
        return bytes(cloudpickle.dumps(job))
    except (pickle.PicklingError, TypeError) as error:
        raise NavalRogueError(f"an agent or reward cannot be sent to Ray's workers: {error}") from None


def _collect(future: Any) -> Any:
    try:
        return ray.get(future)
    except RayTaskError as error:
        if isinstance(error.cause, NavalRogueError):
            raise error.cause from None
        raise  # a fault in an agent's own code, with its traceback
    except RayError as error:
        raise NavalRogueError(f"Ray could not finish a job: {error}") from None


def _run(task: Any, jobs: Iterable[Callable[..., Result]], on_progress: Progress = None) -> Iterator[Result]:
    ahead = max(_LEAST_AHEAD, _JOBS_PER_CPU * sum(_cpus()))
    futures = collections.deque[Any]()
    try:
        for job in jobs:
            futures.append(task.remote(VERSION, file_digests(), _pack(job)))
            if len(futures) >= ahead:
                yield _collect(futures.popleft())
        while futures:
            yield _collect(futures.popleft())
    except (Exception, KeyboardInterrupt):
        for future in futures:
            ray.cancel(future)
        raise


def _cpus() -> list[float]:
    """Of each node that is alive."""
    return [node["Resources"].get("CPU", 0) for node in ray.nodes() if node["Alive"]]


def _knock(address: object) -> None:
    """Ray would retry a wrong address for minutes, and would take `local` or a blank as an order to start."""
    if not (parts := _ADDRESS.fullmatch(address) if isinstance(address, str) else None):
        raise NavalRogueError(
            f"ray takes the address of a running cluster: auto, HOST:PORT or ray://HOST:PORT, not {address!r:.80}"
        )
    try:
        socket.create_connection((parts["host"], int(parts["port"])), _KNOCK_S).close()
    except (OSError, OverflowError, UnicodeError) as error:
        raise NavalRogueError(f"no Ray cluster answers at {address}: {error}") from None


@contextlib.contextmanager
def _joined(address: str) -> Iterator[None]:
    """A connection that the caller made is used, and left open."""
    if ray.is_initialized():
        if address not in ("auto", own := ray.get_runtime_context().gcs_address):
            raise NavalRogueError(f"this process has already joined the Ray cluster at {own}: give ray='auto'")
        yield
        return
    if address != "auto":
        _knock(address)
    try:
        connection = ray.init(address, logging_level=logging.ERROR)
    except (ConnectionError, ImportError, RayError, RuntimeError, ValueError) as error:
        raise NavalRogueError(f"cannot join the Ray cluster at {address}: {error}") from None
    with connection:
        yield


@contextlib.contextmanager
def connect(address: str, threads: int) -> Iterator[Runner]:
    """Each job takes `threads` of a node's CPUs."""
    threads = whole_number("threads", threads, 1, MAX_THREADS)
    with _joined(address), _sending_local_code():
        if 0 < (most := max(_cpus())) < threads:
            raise NavalRogueError(f"threads is {threads}, and no node of the Ray cluster has over {most:g} CPUs")
        yield functools.partial(_run, ray.remote(num_cpus=threads, max_retries=RETRIES)(_work))
