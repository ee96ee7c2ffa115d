"""Times PufferLib in turns with our own work. It needs numpy 1, so it runs in a Python of its own."""

import contextlib
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from navalrogue.errors import NavalRogueError

Lane = Callable[[], int]  # works for a turn, and returns the steps that it made

_PROGRAM = Path(__file__).with_name("bench_puffer.py")


def race(*lanes: Lane, turns: int = 8) -> list[float]:
    """The steps a second of each lane. They take turns, so that all meet the same machine."""
    steps, spent_s = [0] * len(lanes), [0.0] * len(lanes)
    for _ in range(turns):
        for index, lane in enumerate(lanes):
            started_s = time.perf_counter()
            steps[index] += lane()
            spent_s[index] += time.perf_counter() - started_s
    return [count / seconds for count, seconds in zip(steps, spent_s, strict=True)]


@contextlib.contextmanager
def puffer(python: str | os.PathLike[str], work: str) -> Iterator[Lane]:
    """A lane of "nmmo3", "moba" or "trainer" on one thread, warmed up. Its process sleeps between its turns."""
    if (found := shutil.which(python)) is None:
        raise NavalRogueError(f"--peer-python: {python} is not a program")
    with (
        tempfile.TemporaryDirectory() as folder,  # PufferLib writes where it stands
        tempfile.TemporaryFile("w+", errors="replace") as log,
        subprocess.Popen(
            [Path(found).absolute(), "-I", _PROGRAM, work],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=log,
            cwd=folder,
            env=os.environ | {"OMP_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"},
        ) as process,
    ):

        def answer() -> int:
            assert process.stdout is not None
            if (line := process.stdout.readline().strip()).isdigit():
                return int(line)
            log.seek(0)
            complaint = log.read().strip().rpartition("\n")[2] or "it gave no answer"
            raise NavalRogueError(f"{python} cannot run PufferLib's {work}: {complaint:.300}")

        def turn() -> int:
            assert process.stdin is not None
            process.stdin.write(b"\n")
            return answer()

        try:
            answer()
            yield turn
        finally:
            process.kill()
