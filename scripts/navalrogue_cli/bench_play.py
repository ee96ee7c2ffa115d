"""The window's benchmarks. They use a profile folder of their own, and SDL's dummy display unless one is named."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np

from navalrogue.actions import Actions
from navalrogue.play.match import Setup
from navalrogue.state import TICKS_PER_S
from navalrogue_agents.matches import AgentMatch

FRAME_TARGETS_MS = {"median": 12.0, "p99": 16.7}
WARM_START_TARGET_S = 3.0

_LEVEL = 100_000
_SAIL_AND_LEAVE = """
from navalrogue_cli.play import open_game
app = open_game("voyage")
while app.screens[-1].caption != "At sea":
    app.frame(app.window.wait())
print(flush=True)
app.close()
"""


class FrameTimes(NamedTuple):
    median_ms: float
    p99_ms: float
    frames: int


class _Autopilot(AgentMatch):
    def step(self, action: Actions | None) -> Actions:
        return super().step(None)


def _environment(home: str) -> dict[str, str]:
    return {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy", **os.environ, "NAVALROGUE_HOME": home}


def time_frames(frames: int = 900, threads: int = 2) -> FrameTimes:
    """Whole 1280x720 frames of the game's own loop: input, ticks, recording, scene, HUD and flip.

    `admiral` fights the boss fleet of a voyage-sized sea, from the first hit on; no ship can be sunk meanwhile.
    """
    os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
    from navalrogue.play.app import App
    from navalrogue.play.screens.sailing import Sailing
    from navalrogue.play.stage import Stage
    from navalrogue.play.window import FRAMES_PER_S
    from navalrogue.settings import Settings

    sea = Settings().world.model_dump()
    config = {"world": sea, "ports": {"count": 5}, "enemies": {"per_port": 0}, "run": {"time_limit_s": 3000.0}}
    match = _Autopilot(Setup(env="BossFleet", level=_LEVEL, agent="admiral", opponent="admiral", config=config))
    worlds = match.batch.worlds
    while not (worlds["ships"]["tally"]["damage_taken"][0, 0] or match.over):
        match.step(None)
    worlds["rules"]["classes"]["ball_damage"] = 4 * TICKS_PER_S / frames
    first_tick = int(worlds["tick"][0])
    with tempfile.TemporaryDirectory() as home:
        app = App("Benchmark", Path(home))
        app.window.stage = Stage("Full", threads)
        app.push(Sailing(app, match, None, app.quit, None))
        times_s = []
        for _ in range(FRAMES_PER_S + frames):
            started_s = time.perf_counter()
            app.frame(1 / FRAMES_PER_S)
            times_s.append(time.perf_counter() - started_s)
        app.close()
    if match.over or worlds["tick"][0] - first_tick < frames * TICKS_PER_S // FRAMES_PER_S:
        raise RuntimeError("the fight ended, or the window lost the focus and paused, before the last frame")
    median_ms, p99_ms = 1000 * np.percentile(times_s[FRAMES_PER_S:], [50, 99])
    return FrameTimes(float(median_ms), float(p99_ms), frames)


def time_video(seconds: float = 6.0, suffix: str = ".mp4") -> float:
    """Frames a second of `navalrogue replay --out` at its defaults, from reading the replay to the finished file.

    The replay is so many seconds of `admiral` on a voyage. A clip of one frame comes first, untimed, to compile.
    """
    from navalrogue.play.stored.recorder import Recorder
    from navalrogue.play.stored.replays import load_replay
    from navalrogue.play.video import Clip, write_video

    match = AgentMatch(Setup(level=_LEVEL, agent="admiral"))
    recorder, counts = Recorder(match.setup, match.batch), []
    for _ in range(round(seconds * TICKS_PER_S)):
        recorder.add(match.step(None))
    with tempfile.TemporaryDirectory() as folder:
        replay, video = recorder.save(Path(folder)), Path(folder, "video").with_suffix(suffix)
        for end_s in (0.01, seconds):
            started_s = time.perf_counter()
            write_video(load_replay(replay), video, Clip(end_s=end_s), lambda done, _: counts.append(done))
        return counts[-1] / (time.perf_counter() - started_s)


def time_warm_start(repeats: int = 3) -> float:
    """Median seconds from starting a process to the first frame of a new voyage, as in `navalrogue play --new`.

    One more start comes first, untimed, to fill the compile cache.
    """
    times_s = []
    for _ in range(1 + repeats):
        with tempfile.TemporaryDirectory() as home:
            command, started_s = [sys.executable, "-c", _SAIL_AND_LEAVE], time.perf_counter()
            with subprocess.Popen(command, env=_environment(home), stdout=subprocess.PIPE) as game:
                assert game.stdout is not None
                game.stdout.readline()
                times_s.append(time.perf_counter() - started_s)
            if game.returncode:
                raise subprocess.CalledProcessError(game.returncode, command)
    return float(np.median(times_s[1:]))
