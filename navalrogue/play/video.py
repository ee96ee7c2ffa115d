"""Writes a replay as MP4 or GIF, with no window."""

import contextlib
import math
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pygame

from navalrogue.errors import NavalRogueError, require, unknown, whole_number
from navalrogue.files import write_atomically
from navalrogue.play.hud.debugger import Debugger
from navalrogue.play.hud.gauges import draw_outcome
from navalrogue.play.playback import AFTERMATH_S, Playback
from navalrogue.play.stage import Stage
from navalrogue.play.stored.replays import Replay
from navalrogue.play.ui.canvas import HEIGHT, WIDTH, Canvas
from navalrogue.state import TICK_S

# Fitting a palette costs time for each distinct colour, so it is fitted to a sample, in six bits a channel.
_SIX_BITS = ":".join(f"{channel}='bitand(val,252)+2'" for channel in "rgb")
_PALETTE = (
    f"format=bgra,lutrgb={_SIX_BITS},split[a][b];[a]scale=iw/4:-1:flags=neighbor,palettegen=max_colors=128[p];"
    "[b][p]paletteuse=dither=none:diff_mode=rectangle"
)
_FORMATS = {  # the default width and rate, the most pixels in all frames together, and ffmpeg's options
    ".mp4": (WIDTH, 30, math.inf, ["-c:v", "libx264", "-preset", "veryfast", "-crf", "21", "-pix_fmt", "yuv420p"]),
    ".gif": (640, 20, 5e8, ["-filter_complex", _PALETTE]),  # ffmpeg holds every frame until it has the palette
}
_SETTLE_S = 3.0  # played unseen before the clip, so that the camera and the log are as they would have been


class Clip(NamedTuple):
    start_s: float = 0.0
    end_s: float | None = None
    speed: float = 1.0
    ship: int = 0
    width: int | None = None
    fps: int | None = None
    hud: bool = True
    tree: bool = False

    def within(self, replay: Replay) -> "Clip":
        """Checked against a replay, and ending where that does at the latest."""
        whole_number("ship", self.ship, 0, int(replay.frame["world"]["rules"]["ship_count"][0]) - 1)
        length_s = (replay.header.frames - 1) * TICK_S + AFTERMATH_S
        end_s = length_s if self.end_s is None else min(self.end_s, length_s)
        if not 0 <= self.start_s < end_s:
            raise NavalRogueError(f"a clip must start before it ends, within the replay's {length_s:.1f} seconds")
        return self._replace(end_s=end_s)


def _frames(replay: Replay, clip: Clip, size: tuple[int, int], step_s: float) -> Iterator[pygame.Surface]:
    """The same surface each time. A small picture is drawn at twice its size, which smooths its edges."""
    playback, debugger = Playback(replay, Stage()), Debugger("ticked nodes" if clip.tree else "hidden")
    factor = 2 if size[0] <= WIDTH * 0.75 else 1
    canvas, view = Canvas(pygame.Surface((size[0] * factor, size[1] * factor), depth=32)), playback.view
    view.follow(clip.ship)
    playback.jump(int(max(clip.start_s - _SETTLE_S, 0) / TICK_S))
    for _ in range(round(clip.start_s / TICK_S) - replay.position):
        playback.advance(TICK_S)
    while True:
        view.draw(canvas, playback.offset_s, clip.hud, crowded=clip.tree)
        outline = replay.header.trees.get(str(view.ship.mind.root))
        debugger.draw(canvas, outline, replay.frame["statuses"][0, clip.ship].tolist(), view.ship)
        if clip.hud:
            draw_outcome(canvas, view.world)
        yield pygame.transform.smoothscale(canvas.surface, size) if factor > 1 else canvas.surface
        playback.advance(step_s)


def write_video(replay: Replay, path: Path, clip: Clip, on_progress: Callable[[int, int], None]) -> None:
    if path.suffix.lower() not in _FORMATS:
        raise NavalRogueError(unknown("video format", path.suffix, _FORMATS))
    width, fps, most_pixels, options = _FORMATS[path.suffix.lower()]
    width = whole_number("width", width if clip.width is None else clip.width, 160, 3840) // 2 * 2
    fps = whole_number("fps", fps if clip.fps is None else clip.fps, 1, 120)
    clip = clip.within(replay)
    assert clip.end_s is not None
    size = width, width * HEIGHT // WIDTH // 2 * 2
    count = math.ceil((clip.end_s - clip.start_s) / clip.speed * fps)
    if count * size[0] * size[1] > most_pixels:
        most_s = most_pixels / (size[0] * size[1]) / fps
        raise NavalRogueError(f"a GIF of this size holds {most_s:.0f} seconds: choose a part, or write MP4")
    ffmpeg = require("imageio_ffmpeg", "video").get_ffmpeg_exe()
    source = ["-f", "rawvideo", "-pix_fmt", "bgr0", "-s", f"{size[0]}x{size[1]}", "-r", str(fps), "-i", "-"]
    with tempfile.TemporaryDirectory() as folder, (Path(folder) / "log").open("w+") as log:
        draft = Path(folder) / f"draft{path.suffix.lower()}"
        encoder = subprocess.Popen(
            [ffmpeg, "-v", "error", *source, *options, draft], stdin=subprocess.PIPE, stderr=log
        )
        assert encoder.stdin is not None
        with contextlib.suppress(BrokenPipeError), encoder:
            for number, frame in zip(range(count), _frames(replay, clip, size, clip.speed / fps), strict=False):
                encoder.stdin.write(np.asarray(frame.get_buffer()).data)
                on_progress(number + 1, count)
        if encoder.wait():
            log.seek(0)
            raise NavalRogueError(f"cannot write {path}: {log.read().strip():.300}")
        write_atomically(path, draft.read_bytes())
