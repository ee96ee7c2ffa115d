"""Kills `train`, `play` and `dataset` at random moments, or fills their disk. From tests/:

    python -m stress.mishaps --rounds 40
    unshare -Urm sh -c 'mount -t tmpfs -o size=16m none /mnt && python -m stress.mishaps --small-disk /mnt'

Each round is a fork of this process, so that the mishap falls in the work and not in starting up.
"""

import argparse
import contextlib
import json
import multiprocessing
import os
import random
import shutil
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import minari

from driving import Driver
from navalrogue.play.screens import sailing
from navalrogue.play.stage import PICTURES
from navalrogue.play.stored.profile import ProfileStore
from navalrogue.play.stored.saves import list_saves
from navalrogue.upgrades import UPGRADES, WARES
from navalrogue_agents.training.runs import LEARNER_FILE, Run
from navalrogue_cli.main import main as navalrogue
from navalrogue_cli.play import open_game
from navalrogue_envs.policies import load_policy
from navalrogue_envs.policies.storage import read_arrays

_FORK = multiprocessing.get_context("fork")
_PATIENCE_S = 300
_LARGEST_DISK_BYTES = 1 << 26


class Train:
    """Saves take much of the time of so short a run."""

    STEPS = 640

    def __init__(self, folder):
        self.folder, self.steps, self.checkpoints = folder / "run", 0, set()

    def work(self):
        sizes = [f"--set={size}" for size in ("num_envs=4", "n_steps=8", "minibatches=2", "width=32")]
        afresh = ["Duel", f"--steps={self.STEPS}", *sizes, "--out"]
        navalrogue(
            ["train", *(["--resume"] if (self.folder / LEARNER_FILE).exists() else afresh), str(self.folder)]
        )

    def check(self):
        """Whether the work is finished."""
        checkpoints = set(self.folder.glob("checkpoints/*.safetensors"))
        assert checkpoints >= self.checkpoints
        for path in [*checkpoints, *self.folder.glob("policy.safetensors")]:
            load_policy(path)
        learner = self.folder / LEARNER_FILE
        steps = read_arrays(learner, "learner", Run)[0].steps if learner.exists() else 0
        if not learner.exists():  # the mishap came as the folder was being made, and it holds nothing
            assert not checkpoints
            shutil.rmtree(self.folder, ignore_errors=True)
        assert steps >= self.steps and (not steps or load_policy(self.folder).description.steps >= steps)
        self.steps, self.checkpoints = steps, checkpoints
        return steps == self.STEPS


class Dataset:
    EPISODES = 12

    def __init__(self, folder):
        self.folder = folder

    def work(self):
        navalrogue(
            ["dataset", "admiral", "--env=Duel", f"--episodes={self.EPISODES}", "--id=a-v0", f"--out={self.folder}"]
        )

    def check(self):
        os.environ["MINARI_DATASETS_PATH"] = str(self.folder)
        listed = list(minari.list_local_datasets())
        assert listed == ["a-v0"] * (self.folder / "a-v0").exists()
        if listed:
            assert sum(len(episode) > 0 for episode in minari.load_dataset("a-v0")) == self.EPISODES
        return bool(listed)


class Play:
    """Sails, and buys each permanent upgrade in turn. What the game has not said is unsaved must be on disk."""

    CONFIG = {  # noqa: RUF012
        "world": {"size_cells": 96},
        "ports": {"count": 2},
        "enemies": {"per_port": 0},
        "boss": {"distance_m": 600},
        "ships": {"player": {"durability": 10_000}},
    }

    def __init__(self, folder):
        self.folder, self.saved = folder, _FORK.Array("q", 2, lock=False)  # the tick, and the upgrades bought

    def work(self):
        os.environ["NAVALROGUE_HOME"] = str(self.folder)
        PICTURES["Automatic"], sailing._AUTOSAVE_S = 0.125, 0.5
        game = Driver(open_game(config=self.CONFIG, level=200_001)).press("return")
        for number, row in enumerate(UPGRADES, 1):
            if not game.ship.wares >> WARES.index(f"permanent_{row.key}") & 1:
                game.wait(1).dock(gold=row.permanent_gold)
                game.screen._trade(sailing.Deal(trade=2 + WARES.index(f"permanent_{row.key}")))
                if "not saved" not in game.notices:
                    self.saved[:] = game.world.tick, number
                game.press("escape")
        game.app.close()

    def check(self):
        (games, faults), (tick, bought) = list_saves(self.folder / "saves"), self.saved
        upgrades = ProfileStore(self.folder, faults.append).profile.upgrades
        assert not faults, faults
        assert len(upgrades) >= bought and (not tick or games[0].world["tick"][0] >= tick)
        return len(upgrades) == len(UPGRADES) and bool(games)


def _logged(work, log):
    for stream in (sys.stdout, sys.stderr):
        os.dup2(log.fileno(), stream.fileno())
    work()


def attempt(job, mishap=None, after_s=None):
    """Returns the exit status. However it ends, it must not hang or show a traceback."""
    with tempfile.TemporaryFile("w+") as log:
        child = _FORK.Process(target=_logged, args=(job.work, log))
        child.start()
        child.join(after_s)
        if mishap and child.is_alive():
            mishap(child)
        child.join(_PATIENCE_S)
        status = child.exitcode
        child.kill()
        log.seek(0)
        said = log.read()
        assert status in (0, 1, -9) and "Traceback" not in said, f"status {status}: {said}"
        assert status != 1 or "No space left" in said, said
    return status


def run(kind, rounds, small_disk=None):
    chance, outcomes = random.Random(0), Counter()

    def fill(_):
        room = chance.randrange(11 << 20) if kind is Dataset else chance.choice([0, 0, 20_000, 200_000])
        with contextlib.suppress(OSError), (small_disk / "ballast").open("wb", buffering=0) as ballast:
            ballast.write(bytes(max(shutil.disk_usage(small_disk).free - room, 0)))

    with (
        tempfile.TemporaryDirectory() as folder,
        contextlib.suppress(SystemExit),
        contextlib.redirect_stdout(sys.stderr),
    ):
        kind(Path(folder)).work()  # loads the compiled code
    with tempfile.TemporaryDirectory() as folder:
        started_s = time.monotonic()
        assert attempt(job := kind(Path(folder))) == 0 and job.check()
        whole_s = time.monotonic() - started_s
    while outcomes["mishaps"] < rounds:
        with tempfile.TemporaryDirectory(dir=small_disk) as folder:
            job = kind(Path(folder))
            for mishap in [fill if small_disk else _FORK.Process.kill] * 3 + [None]:
                if mishap is fill and kind is Dataset:  # it fills the rest: HDF5 cannot bear a sudden shortage
                    fill(mishap := None)
                status = attempt(job, mishap, mishap and chance.uniform(0, whole_s) * chance.random())
                if small_disk and (small_disk / "ballast").exists():
                    (small_disk / "ballast").unlink()
                    outcomes["mishaps"] += 1
                outcomes["mishaps"] += status == -9
                outcomes[f"status {status}"] += 1
                if job.check():
                    break
            else:
                raise AssertionError(f"{kind.__name__} did not finish when it was left alone")
            outcomes["finished"] += 1
    return outcomes


def main():
    jobs = {kind.__name__.lower(): kind for kind in (Train, Dataset, Play)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("jobs", nargs="*", default=list(jobs), help=", ".join(jobs))
    parser.add_argument("--rounds", type=int, default=40, help="mishaps for each job")
    parser.add_argument("--small-disk", type=Path, help="a folder on a disk of its own, to fill instead of killing")
    given = parser.parse_args()
    if given.small_disk and shutil.disk_usage(given.small_disk).total > _LARGEST_DISK_BYTES:
        parser.error(f"--small-disk is filled, so it must hold at most {_LARGEST_DISK_BYTES >> 20} MiB")
    os.environ.update(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="none-such", OMP_NUM_THREADS="1")
    print(json.dumps({name: run(jobs[name], given.rounds, given.small_disk) for name in given.jobs}))


if __name__ == "__main__":
    main()
