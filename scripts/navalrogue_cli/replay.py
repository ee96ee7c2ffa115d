"""`navalrogue replay`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from navalrogue_cli import windowed

if TYPE_CHECKING:
    from navalrogue.play.app import App, Screen
    from navalrogue.play.stored.replays import Replay
    from navalrogue.play.video import Clip


def open_replay(recording: "Replay", clip: "Clip") -> "App":
    from navalrogue.play.screens.loading import Loading, drawing_step
    from navalrogue.play.screens.replaying import Replaying
    from navalrogue.state import TICKS_PER_S

    def replaying(app: "App") -> "Screen":
        screen = Replaying(app, recording, clip.speed)
        screen.playback.jump(round(clip.start_s * TICKS_PER_S))
        screen.view.follow(clip.ship)
        if clip.tree:
            screen.debugger.next_mode()
        return screen

    def loading(app: "App") -> "Screen":
        step = drawing_step(app.window.stage, lambda: (recording.frame["world"], recording.cells))
        return Loading(app, [step], lambda: replaying(app))

    return windowed.open_window(loading)


def replay(
    file: Annotated[Path, Argument(metavar="FILE", help="A replay from play, watch or evaluate.")],
    out: Annotated[
        Path | None, Option("--out", metavar="FILE", help="Write an .mp4 or a .gif instead of opening a window.")
    ] = None,
    start: Annotated[float, Option(metavar="SECONDS", help="Game time to start from.")] = 0.0,
    end: Annotated[float | None, Option(metavar="SECONDS", help="Game time at which a video ends.")] = None,
    speed: windowed.Speed = 1.0,
    ship: Annotated[int, Option(metavar="N", help="The ship to follow; 0 is the player's.")] = 0,
    tree: Annotated[bool, Option("--tree", help="Show that ship's tree and blackboard.")] = False,
    width: Annotated[int | None, Option(metavar="PIXELS", help="Of a video.  [default: MP4 1280, GIF 640]")] = None,
    fps: Annotated[int | None, Option(metavar="N", help="Of a video.  [default: MP4 30, GIF 20]")] = None,
    hud: Annotated[bool, Option(help="Whether a video shows the gauges.")] = True,
) -> None:
    """Scrub through a replay, or write it as a video."""
    windowed.require_window("video" if out else "play")
    from navalrogue.play.stored.replays import load_replay
    from navalrogue.play.video import Clip, write_video
    from navalrogue_cli import terminal

    windowed.check_speed(speed)
    recording = load_replay(file)
    clip = Clip(start, end, speed, ship, width, fps, hud, tree).within(recording)
    if out is None:
        open_replay(recording, clip).run()
        windowed.finish()
        return
    with terminal.progress_bar(out.name) as show:
        write_video(recording, out, clip, lambda done, total: show(done / total, f"frame {done:,} of {total:,}"))
    terminal.out.print(f"Wrote {out} ({out.stat().st_size / 1e3:,.0f} kB)", soft_wrap=True)
