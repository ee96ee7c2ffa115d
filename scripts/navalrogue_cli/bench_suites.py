"""The benchmarks and their targets. Each suite yields its rows as it measures them."""

import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import navalrogue_agents
from navalrogue.errors import require
from navalrogue_cli import bench_arena, bench_envs, bench_render, bench_seats

_VOYAGE_STEPS = 8000  # more than an episode can last, so that every world draws fresh levels
_PIXEL_TARGETS = {"map": 76_000, "view": 10_800}  # twice Procgen Plunder, and twice ViZDoom at 160x120


class Row(NamedTuple):
    work: str
    value: float
    unit: str
    times_cartpole: float | None = None
    target: str = ""
    met: bool | None = None


def _steps(work: str, rate: bench_envs.Rate, least_times: float | None = None) -> Row:
    if least_times is None:
        return Row(work, rate.steps_per_s, "steps/s", rate.times_cartpole)
    return Row(
        work,
        rate.steps_per_s,
        "steps/s",
        rate.times_cartpole,
        f"{least_times:g}x CartPole",
        rate.times_cartpole >= least_times,
    )


def _at_most(work: str, value: float, unit: str, most: float) -> Row:
    return Row(work, value, unit, None, f"{most:g} or less", value <= most)


def _at_least(work: str, value: float, unit: str, least: float) -> Row:
    return Row(work, value, unit, None, f"{least:,g} or more", value >= least)


def steps() -> Iterator[Row]:
    yield _steps("Duel, make_vec, 256 worlds", bench_envs.time_batch("Duel", 256, _VOYAGE_STEPS), 7)
    voyage = bench_envs.time_batch("Voyage", 256, _VOYAGE_STEPS)
    yield _steps("Voyage, make_vec, 256 worlds", voyage, 4)
    admirals = bench_envs.time_batch("Voyage", 256, _VOYAGE_STEPS, opponent="admiral")
    half = voyage.times_cartpole / 2
    yield _steps("Voyage, admiral opponents", admirals, half)._replace(target="half of the above")
    yield _steps("Voyage, one gym.make", bench_envs.time_single("Voyage", 10 * _VOYAGE_STEPS), 1)
    yield _steps("Voyage, make_sb3, 256 worlds", bench_envs.time_batch("Voyage", 256, _VOYAGE_STEPS, sb3=True))


def variety() -> Iterator[Row]:
    for env in ("Navigate", "Skirmish", "BossFleet"):
        yield _steps(f"{env}, make_vec, 256 worlds", bench_envs.time_batch(env, 256, 2400))
    yield _steps("Campaign, make_vec, 256 worlds", bench_envs.time_batch("Campaign", 256, _VOYAGE_STEPS))
    yield _steps(
        "Voyage, admiral as captain", bench_envs.time_batch("Voyage", 256, _VOYAGE_STEPS, captain="admiral")
    )
    yield _steps("Voyage, 16 worlds", bench_envs.time_batch("Voyage", 16, 2 * _VOYAGE_STEPS))
    yield _steps(
        "Voyage, 1,024 worlds, two threads", bench_envs.time_batch("Voyage", 1024, _VOYAGE_STEPS, threads=2)
    )
    yield Row("Voyage, snapshot and restore", bench_envs.time_snapshots(), "pairs/s")


def start() -> Iterator[Row]:
    cold_s, warm_s = bench_envs.time_first_steps()
    yield _at_most("First step, empty compile cache", cold_s, "s", 25)
    yield _at_most("First step, full compile cache", warm_s, "s", 1.5)
    yield _at_most("Memory for 4,096 voyages", bench_envs.measure_memory_gb(), "GB", 1.5)


def agents() -> Iterator[Row]:
    against_policy = bench_seats.time_policy_opponent().steps_per_s
    yield _at_least("Duel against a policy", against_policy, "steps/s", bench_seats.POLICY_TARGET_STEPS_PER_S)
    yield _at_most("Arena of six, 1,000 games a pair", bench_arena.time_arena(), "s", bench_arena.ARENA_TARGET_S)
    navalrogue_agents.evaluate("admiral", episodes=1)
    started_s = time.perf_counter()
    navalrogue_agents.evaluate("admiral", "Duel", 2000, levels="validation")
    yield Row("evaluate admiral on Duel", 2000 / (time.perf_counter() - started_s), "episodes/s")
    trainer_type = require("navalrogue_agents.training.trainer", "train").Trainer
    with tempfile.TemporaryDirectory() as folder:
        trainer = trainer_type("Duel", seconds=5, out=Path(folder) / "run")
        started_s = time.perf_counter()
        trainer.learn()
        yield Row("train Duel", trainer.run.steps / (time.perf_counter() - started_s), "steps/s")


def pixels() -> Iterator[Row]:
    for observation, least in _PIXEL_TARGETS.items():
        yield _at_least(
            f"Voyage, {observation} pixels", bench_render.time_pixel_steps(observation), "steps/s", least
        )


def window() -> Iterator[Row]:
    require("pygame", "play")
    from navalrogue_cli import bench_play

    frames = bench_play.time_frames()
    yield _at_most(
        "1280x720 frame in a boss fight, median", frames.median_ms, "ms", bench_play.FRAME_TARGETS_MS["median"]
    )
    yield _at_most("The same, 99th percentile", frames.p99_ms, "ms", bench_play.FRAME_TARGETS_MS["p99"])
    yield _at_most("Warm start to the sea", bench_play.time_warm_start(), "s", bench_play.WARM_START_TARGET_S)


SUITES: dict[str, Callable[[], Iterator[Row]]] = {
    suite.__name__: suite for suite in (steps, variety, start, agents, pixels, window)
}
