"""The benchmarks and their targets. Each suite yields its rows as it measures them."""

import contextlib
from collections.abc import Callable, Iterator
from typing import NamedTuple

from navalrogue.errors import require
from navalrogue_cli import bench_arena, bench_envs, bench_render, bench_seats
from navalrogue_cli.bench_envs import TURNS, batch_lane, cartpole_lane, single_lane
from navalrogue_cli.bench_peers import Lane, puffer, race

Peer = str | None  # a Python that has PufferLib

_VOYAGE_STEPS = 8000 // TURNS  # in all, more than an episode can last, so that every world draws fresh levels
_VAST = {"world": {"size_cells": 1024}, "ports": {"count": 12}}
_CARTPOLE = "CartPole-v1, one gym.make"
_PIXEL_TARGETS = {"map": 76_000, "view": 10_800}  # twice Procgen Plunder, and twice ViZDoom at 160x120


class Row(NamedTuple):
    work: str
    value: float
    unit: str
    times_cartpole: float | None = None
    target: str = ""
    met: bool | None = None


def _at_most(work: str, value: float, unit: str, most: float) -> Row:
    return Row(work, value, unit, None, f"{most:g} or less", value <= most)


def _at_least(work: str, value: float, unit: str, least: float) -> Row:
    return Row(work, value, unit, None, f"{least:,g} or more", value >= least)


def _ratio(work: str, rate: float, other: float, least: float) -> Row:
    return _at_least(work, rate / other, "times", least)


def _race(lanes: dict[str, Lane], rates: list[float], unit: str = "steps/s") -> Iterator[Row]:
    """A row for each lane, raced with CartPole. The rates are also added to the list, and CartPole's last."""
    rates += race(*lanes.values(), cartpole_lane(), turns=TURNS)
    return (Row(work, rate, unit, rate / rates[-1]) for work, rate in zip(lanes, rates, strict=False))


def steps(peer: Peer) -> Iterator[Row]:
    lanes = {
        "Voyage, make_vec, 256 worlds": batch_lane("Voyage", 256, _VOYAGE_STEPS),
        "Voyage, admiral as captain": batch_lane("Voyage", 256, _VOYAGE_STEPS, captain="admiral"),
        "Voyage, admiral opponents": batch_lane("Voyage", 256, _VOYAGE_STEPS, opponent="admiral"),
        "Voyage, make_sb3": batch_lane("Voyage", 256, _VOYAGE_STEPS, sb3=True),
        "Expedition, make_vec": batch_lane("Expedition", 256, _VOYAGE_STEPS),
        "Duel, make_vec": batch_lane("Duel", 256, _VOYAGE_STEPS),
        "Voyage, one gym.make": single_lane("NavalRogue/Voyage-v0", 10 * _VOYAGE_STEPS),
    }
    rates: list[float] = []
    with contextlib.ExitStack() as peers:
        for work in ("nmmo3", "moba") if peer else ():
            lanes[f"PufferLib {work.upper()}"] = peers.enter_context(puffer(str(peer), work))
        yield from _race(lanes, rates)
    voyage, captained, opposed, sb3, expedition, duel, single, *others, cartpole = rates
    yield Row(_CARTPOLE, cartpole, "steps/s", 1.0)
    if others:
        yield _ratio("Voyage to NMMO3", voyage, others[0], 2)
    yield _ratio("Voyage to CartPole", voyage, cartpole, 14)
    yield _ratio("admiral as captain to Voyage", captained, voyage, 0.6)
    yield _ratio("admiral opponents to Voyage", opposed, voyage, 0.5)
    yield _ratio("make_sb3 to make_vec", sb3, voyage, 0.8)
    yield _ratio("Expedition to Voyage", expedition, voyage, 0.5)
    yield _ratio("Duel to CartPole", duel, cartpole, 7)
    yield _ratio("One gym.make to CartPole", single, cartpole, 2)


def _compare(work: str, least: float, lanes: dict[str, Lane]) -> Iterator[Row]:
    """The second lane against the first. Both play the same stretch of their voyages."""
    rates: list[float] = []
    yield from _race(lanes, rates)
    yield _ratio(work, rates[1], rates[0], least)


def scale(_: Peer) -> Iterator[Row]:
    threads = {f"Voyage, 1,024 worlds, threads={n}": batch_lane("Voyage", 1024, 500, threads=n) for n in (1, 2)}
    yield from _compare("Two threads to one", 1.8, threads)
    worlds = {f"Voyage, first 1,600 steps, {n:,} worlds": batch_lane("Voyage", n, 200) for n in (256, 8192)}
    yield from _compare("8,192 worlds to 256", 0.7, worlds)
    del threads, worlds
    maps = {"256 cells": None, "1,024 cells, 12 ports": _VAST}
    lanes = {f"Voyage, {name}": batch_lane("Voyage", 256, 250, config=config) for name, config in maps.items()}
    yield from _compare("1,024 cells to 256", 0.7, lanes)
    small, vast = race(bench_envs.drawing_lane(256, None), bench_envs.drawing_lane(16, _VAST), turns=3)
    yield Row("Drawing a level of 256 cells", 256**2 / small * 1e3, "ms")
    yield Row("Drawing a level of 1,024 cells", 1024**2 / vast * 1e3, "ms")
    yield _at_most("Time for each cell, 1,024 cells to 256", small / vast, "times", 1.25)


def variety(_: Peer) -> Iterator[Row]:
    lanes = {
        f"{env}, make_vec, 256 worlds": batch_lane(env, 256, 300) for env in ("Navigate", "Skirmish", "BossFleet")
    }
    lanes["Campaign, make_vec, 256 worlds"] = batch_lane("Campaign", 256, _VOYAGE_STEPS)
    lanes["Voyage, 16 worlds"] = batch_lane("Voyage", 16, 2 * _VOYAGE_STEPS)
    lanes["Expedition, admiral as captain"] = batch_lane("Expedition", 256, 300, captain="admiral")
    yield from _race(lanes, [])


def start(_: Peer) -> Iterator[Row]:
    cold_s, warm_s = bench_envs.time_first_steps()
    yield _at_most("First step, empty compile cache", cold_s, "s", 15)
    yield _at_most("First step, full compile cache", warm_s, "s", 1)
    yield _at_most("navalrogue --help", bench_envs.time_help(), "s", 0.3)
    yield _at_most("Memory for 4,096 voyages", bench_envs.measure_memory_gb(), "GB", 1.5)


def training(peer: Peer) -> Iterator[Row]:
    train = require("navalrogue_cli.bench_train", "train")
    ours, stock = train.time_beside_stock()
    yield Row("train Duel", ours, "steps/s")
    yield Row("Stock SB3 PPO, the same network and epochs", stock, "steps/s")
    yield _ratio("train to stock SB3", ours, stock, train.TARGET_TIMES_STOCK)
    if peer:
        ours, theirs = train.time_beside_puffer(peer)
        yield Row("train Duel, with PufferLib's batches", ours, "steps/s")
        yield Row("PufferLib's trainer", theirs, "steps/s")
        yield _ratio("train to PufferLib's trainer", ours, theirs, 1)
    learning = train.time_learning()
    yield _at_least("Wins against corsair after 30 s of training", learning.win_rate, "", train.TARGET_WIN_RATE)


def tools(_: Peer) -> Iterator[Row]:
    """Each at its usual size, and at ten times that."""
    policy = bench_seats.time_policy_opponent().steps_per_s
    yield _at_least("Duel against a policy, 256 worlds", policy, "steps/s", bench_seats.POLICY_TARGET_STEPS_PER_S)
    yield Row("The same, 2,560 worlds", bench_seats.time_policy_opponent(2560, 480).steps_per_s, "steps/s")
    for worlds in (1, 10, 100):
        rate = race(bench_envs.snapshot_lane(worlds, 500 // worlds), turns=2)[0]
        yield Row(f"Snapshot and restore, {worlds} at a time", rate, "worlds/s")
    yield _at_most("Arena of six, 1,000 games a pair", bench_arena.time_arena(), "s", bench_arena.ARENA_TARGET_S)
    for times in (1, 10):
        rate = bench_arena.time_evaluate(episodes=1000 * times)
        yield Row(f"evaluate admiral, {1000 * times:,} duels", rate, "episodes/s")
    crowd = {"enemies": {"extra": 19, "spacing_m": 100}}
    for agents, lane in (
        (2, bench_envs.parallel_lane("Duel", 4000)),
        (20, bench_envs.parallel_lane("Skirmish", 1000, config=crowd)),
    ):
        yield Row(f"PettingZoo, {agents} agents", race(lane, turns=2)[0], "agent-steps/s")
    for times in (1, 10):
        yield Row(
            f"tune, {100 * times:,} episodes a candidate", bench_arena.time_tune(100 * times, 1), "episodes/s"
        )
    for times in (1, 10):
        yield Row(f"dataset, {100 * times:,} duels", bench_arena.time_dataset("Duel", 100 * times), "steps/s")


def pixels(_: Peer) -> Iterator[Row]:
    for observation, least in _PIXEL_TARGETS.items():
        rate = bench_render.time_pixel_steps(observation)
        yield _at_least(f"Voyage, {observation} pixels, 64 worlds", rate, "steps/s", least)
        yield Row("The same, 640 worlds", bench_render.time_pixel_steps(observation, num_envs=640), "steps/s")
    for worlds in (4, 40):
        yield Row(f"rgb_array at 640x360, {worlds} worlds", bench_render.time_rgb_frames("Voyage", worlds, 5), "ms")


def window(_: Peer) -> Iterator[Row]:
    require("pygame", "play")
    from navalrogue_cli import bench_play

    frames = bench_play.time_frames()
    yield _at_most(
        "1280x720 frame in a boss fight, median", frames.median_ms, "ms", bench_play.FRAME_TARGETS_MS["median"]
    )
    yield _at_most("The same, 99th percentile", frames.p99_ms, "ms", bench_play.FRAME_TARGETS_MS["p99"])
    median_ms, p99_ms = bench_render.time_expedition_frames()
    yield Row("An expedition's fight, without the HUD, median", median_ms, "ms")
    yield Row("The same, 99th percentile", p99_ms, "ms")
    yield _at_most("Warm start to the sea", bench_play.time_warm_start(), "s", bench_play.WARM_START_TARGET_S)
    for seconds in (2, 20):
        yield Row(f"Video of {seconds} s", bench_play.time_video(seconds), "frames/s")


SUITES: dict[str, Callable[[Peer], Iterator[Row]]] = {
    suite.__name__: suite for suite in (steps, scale, variety, start, training, tools, pixels, window)
}
