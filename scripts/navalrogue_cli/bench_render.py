"""Times the picture of a boss fight, and the pixel observations."""

import itertools
import time
from collections.abc import Callable, Iterator
from typing import NamedTuple

import gymnasium
import numpy as np

from navalrogue.errors import require
from navalrogue.kernels.records import Records
from navalrogue.render import Renderer, chase
from navalrogue.state import TICK_S
from navalrogue_envs.levels import level_range
from navalrogue_envs.options import check_start
from navalrogue_envs.scenarios import find_scenario
from navalrogue_envs.simulation import Simulation

_FRAMES_PER_TICK = 3
_WARM_UP_FRAMES = 10

Painter = Callable[[float], object]  # draws the frame at an offset from the tick


class FrameTimes(NamedTuple):
    median_ms: float
    p99_ms: float


def _painter(world: Records, cells: Records, size: tuple[int, int], threads: int, hud: bool) -> Painter:
    if not hud:
        renderer = Renderer(*size, threads)
        return lambda offset_s: renderer.draw(world, cells, chase(world, offset_s=offset_s), offset_s)
    surface = require("pygame", "play").Surface(size, depth=32)
    require("pygame.font", "play").init()
    from navalrogue.play.stage import Stage
    from navalrogue.play.ui.canvas import Canvas
    from navalrogue.play.view import SeaView

    view, canvas = SeaView(world, cells, Stage("Full", threads)), Canvas(surface)

    def paint(offset_s: float) -> None:
        view.update(TICK_S / _FRAMES_PER_TICK, offset_s)
        view.draw(canvas, offset_s)

    return paint


def _fight_frames_s(level: int, size: tuple[int, int], threads: int, hud: bool) -> Iterator[float]:
    """The time of each frame of one fight, from its first volley."""
    simulation = Simulation("BossFleet", captain="admiral", frame_skip=1)
    observations, world = simulation.new_observations(), simulation.batch.worlds
    simulation.reset(check_start(0, {"level": level}, 1), observations)
    while not (world["ball_count"][0] or simulation.idle()[0]):
        simulation.play(observations)
    paint = _painter(world, simulation.batch.cells[0], size, threads, hud)
    for _ in range(_WARM_UP_FRAMES):
        paint(0.0)
    while not simulation.idle()[0]:
        simulation.play(observations)
        for frame in range(1 - _FRAMES_PER_TICK, 1):
            started_s = time.perf_counter()
            paint(frame * TICK_S / _FRAMES_PER_TICK)
            yield time.perf_counter() - started_s


def time_frames(
    frames: int = 1200, size: tuple[int, int] = (1280, 720), threads: int = 2, hud: bool = True
) -> FrameTimes:
    """Over the openings of four boss fights, at 60 frames to a second of the game. The HUD needs pygame."""
    fights = (_fight_frames_s(level, size, threads, hud) for level in level_range("validation")[:4])
    times_s = [seconds for fight in fights for seconds in itertools.islice(fight, frames // 4)]
    return FrameTimes(*(1000 * np.percentile(times_s, (50, 99))).tolist())


def time_pixel_steps(observation: str, env: str = "Voyage", num_envs: int = 64, seconds: float = 2.0) -> float:
    """Steps a second on one thread through `gym.make_vec`, with random actions and with resets included.

    Episodes are cut at 500 steps, so that even a short timing holds its share of resets.
    """
    envs = gymnasium.make_vec(find_scenario(env).env_id, num_envs, observation=observation, max_episode_steps=500)
    envs.action_space.seed(0)
    actions = itertools.cycle([envs.action_space.sample() for _ in range(64)])
    envs.reset(seed=0)
    envs.step(next(actions))
    steps, started_s = 0, time.perf_counter()
    envs.reset(seed=0)
    while (elapsed_s := time.perf_counter() - started_s) < seconds:
        envs.step(next(actions))
        steps += num_envs
    return steps / elapsed_s
