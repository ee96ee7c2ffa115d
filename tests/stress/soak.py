"""Plays random valid settings with the invariants on. From tests/:

    NUMBA_BOUNDSCHECK=1 python -m stress.soak --steps 200_000_000

A trial's number fixes all of it, so `--first N --trials 1` plays one again.
Ctrl-C during a trial stops, and reports.
"""

import argparse
import gc
import itertools
import json
import random
import statistics
import sys
import time
import traceback
from collections import Counter, defaultdict

import numba
import numpy as np
import psutil

from navalrogue import ENVIRONMENTS, NavalRogueError
from navalrogue.batch.arrays import raw
from navalrogue.config import load_settings
from navalrogue.kernels.records import named
from navalrogue.state import EventKind
from navalrogue_agents.matches import ONCE
from navalrogue_envs.episodes import ENDED
from navalrogue_envs.options import check_start
from navalrogue_envs.scenarios import default_settings
from navalrogue_envs.simulation import Simulation
from stress.invariants import Inspector
from stress.random_settings import BUSY, random_settings

TREES = ["corsair", "privateer", "admiral"]
FRAME_SKIPS = [1, 1, 2, 3, 4, 4, 4, 4, 7, 20, 100]
MAX_GROWTH_MB = 50
_ACTIONS = 509  # batches of them, used in turn
_FIELD_CHECK_STEPS = 2000
_TWIN_WORLDS, _TWIN_TICKS = 8, 600
_BATCH_CELLS = 1 << 22
_PACE = 350_000  # steps a second


def env_of(number):
    return list(ENVIRONMENTS)[number % len(ENVIRONMENTS)]


class Trial:
    def __init__(self, number):
        chance, self.number = random.Random(number), number
        self.env = env_of(number)
        self.settings = random_settings(chance, self.env, self.env == "Expedition" or chance.random() < 0.5)
        if is_quest := number % 28 == 20:  # an expedition that is soon won, as one at random never opens the lagoon
            self.settings = load_settings(BUSY, default_settings(self.env))
        self.worlds = min(chance.choice([32, 64, 64, 128]), _BATCH_CELLS // self.settings.world.size_cells**2)
        self.keywords = {
            "frame_skip": chance.choice(FRAME_SKIPS),
            "threads": chance.choice([1] * 8 + [2, 3]),
            "captain": chance.choice([None, None, *TREES]),
            "ally": chance.choice([None, *TREES]),
            "opponent": chance.choice([TREES, *TREES]),
        }
        self.keywords |= {"captain": "admiral", "frame_skip": 20} if is_quest else {}
        self.hold = chance.choice([1, 3, 12])  # steps for which an action stands

    def start(self, worlds, **keywords):
        simulation = Simulation(self.env, worlds, config=self.settings, **self.keywords | keywords)
        simulation.reset(check_start(self.number, None, worlds), observations := simulation.new_observations())
        return simulation, observations

    def actions(self, simulation):
        """With the anchor mostly up, so that ships get about."""
        chance = np.random.default_rng(self.number)
        actions = chance.integers(simulation.layout.choices, size=(_ACTIONS, *simulation.actions.shape))
        actions[..., 2] &= chance.random(actions.shape[:2]) < 0.1
        return (batch for batch in itertools.cycle(actions) for _ in range(self.hold))


def play(trial, tally, most_steps, seconds):
    """For so many steps of each world, or until it is `seconds` of the processor's time behind the pace."""
    simulation, observations = trial.start(trial.worlds)
    simulation.task["restarts"] = True
    inspector, until, steps = Inspector(simulation), time.process_time() + seconds, 0
    inspector.check_step(observations)
    try:
        for step, actions in zip(range(1, most_steps + 1), trial.actions(simulation), strict=False):
            steps += trial.worlds
            if simulation.step(actions, observations) & ENDED:
                ended = np.count_nonzero(simulation.flags)
                tally["episodes"] += ended
                steps -= ended  # their next step is only a reset
            inspector.check_step(observations)
            if step % _FIELD_CHECK_STEPS == 0:
                inspector.check_every_field()
            if step % 16 == 0 and time.process_time() > until + steps / _PACE:
                break
        inspector.check_every_field()
    finally:
        tally["steps"] += steps
        tally["steps without an audit of gold"] += int(inspector.ledgers["overflows"].sum())
        tally.update({kind.name: int(inspector.ledgers["seen"][:, kind].sum()) for kind in EventKind})
    return steps


def forget(batch):
    """Blank all that is kept only to save time."""
    ships, balls = batch.worlds["ships"], batch.worlds["balls"]
    raw(ships["memo"])[...] = raw(np.zeros(1, ships["memo"].dtype))[0]
    ships["sea_room_m"] = balls["free_ticks"] = balls["clear_ticks"] = batch.fields["extent"] = 0
    batch.worlds["plot"] = np.zeros((), batch.worlds["plot"].dtype)


def compare_with_plain_twin(trial, tally):
    """The twin has one thread, plays a tick at a time, and forgets its caches before each."""
    skip = trial.keywords["frame_skip"]
    (quick, seen), (plain, twin_seen) = (
        trial.start(_TWIN_WORLDS),
        trial.start(_TWIN_WORLDS, frame_skip=1, threads=1),
    )
    for actions in itertools.islice(trial.actions(quick), _TWIN_TICKS // skip):
        quick.step(actions, seen)
        plain.actions[:] = actions
        for _ in range(skip):
            forget(plain.batch)
            plain.play(twin_seen)
            plain.actions[:, ONCE] = 0
        ours, theirs = quick.batch.worlds, plain.batch.worlds
        if (ours["run"] | theirs["run"] | ours["outcome"] & theirs["outcome"]).any():
            break
        for field in ("position_m", "durability", "gold"):
            differs = ours["ships"][field] != theirs["ships"][field]
            assert not differs.any(), f"the twin's {field} differs at tick {ours['tick'].max()}"
        tally["ticks compared with a twin"] += _TWIN_WORLDS * skip


def catch_planted_faults():
    """So that a clean run means something. Returns how many were planted."""
    faults = [
        ("HULL_ON_LAND", lambda world: setattr(world.ships[0], "position_m", world.ports[0].position_m)),
        ("HULL_ON_LAND", lambda world: setattr(world.ships[0], "position_m", np.nan)),
        ("HULLS_OVERLAP", lambda world: setattr(world.ships[0], "position_m", world.ships[1].position_m)),
        ("DURABILITY", lambda world: setattr(world.ships[0], "durability", 1e6)),
        ("GOLD", lambda world: setattr(world.ships[0], "gold", 1)),
        ("sailed_m is NaN", lambda world: setattr(world.ships[0].tally, "sailed_m", np.nan)),
        ("range_factor has a value", lambda world: setattr(world.ships[0], "range_factor", 99)),
        ("is nan", lambda world: observations.fill(np.nan)),
        *[("index", lambda world: setattr(world, "ball_count", 1 << 20))] * bool(numba.config.BOUNDSCHECK),
    ]
    for complaint, plant in faults:
        simulation = Simulation("Voyage")
        simulation.reset(check_start(0, None, 1), observations := simulation.new_observations())
        plant(named(simulation.batch.worlds)[0])
        try:
            if complaint == "index":
                simulation.play(observations)
            else:
                (inspector := Inspector(simulation)).check_step(observations)
                inspector.check_every_field()
        except (AssertionError, NavalRogueError, IndexError) as error:
            assert complaint in str(error), error
        else:
            raise AssertionError(f"nothing caught the fault {complaint!r}")
    return len(faults)


def run(numbers, total_steps, most_steps, seconds):
    tally, steps_by, memory_mb, failures = Counter(), defaultdict(Counter), [], []
    for trial in map(Trial, numbers):
        before = tally["steps"]
        try:
            trial.start(1)  # settings that leave no room are slow to fail in a whole batch
            play(trial, tally, most_steps, seconds)
            if trial.number % 4 == 0:
                compare_with_plain_twin(trial, tally)
        except KeyboardInterrupt:
            break
        except Exception as error:
            if isinstance(error, NavalRogueError) and "had room for" in str(error):
                tally["trials ended by a level with no room"] += 1
            else:
                failures.append(trial.number)
                print(
                    f"trial {trial.number}: {trial.env} {trial.keywords}", traceback.format_exc(-1), file=sys.stderr
                )
        terrain = getattr(trial.settings.terrain, "name", None) or "+".join(trial.settings.terrain)
        traits = {"env": trial.env, "terrain": terrain, "systems": trial.settings.is_expedition}
        for trait, value in (
            traits | {key: trial.keywords[key] for key in ("frame_skip", "threads", "captain")}
        ).items():
            steps_by[trait][str(value)] += int(tally["steps"] - before)
        tally["trials"] += 1
        if tally["trials"] % 10 == 0:
            gc.collect()
            memory_mb.append(psutil.Process().memory_info().rss >> 20)
            print(f"{tally['steps']:,} steps, {time.process_time():.0f} s, {memory_mb[-1]} MB", file=sys.stderr)
        if tally["steps"] >= total_steps:
            break
    return {"failures": failures, "tally": tally, "steps_by": steps_by, "memory_mb": memory_mb}


def growth_mb(memory_mb):
    """From the second quarter of a run, by when all has been loaded, to the last."""
    quarter = len(memory_mb) // 4
    return (
        statistics.median(memory_mb[-quarter:]) - statistics.median(memory_mb[quarter : 2 * quarter])
        if quarter
        else 0
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--steps", type=int, default=200_000_000, help="stop after this many in all")
    parser.add_argument("--first", type=int, default=0, help="the number of the first trial")
    parser.add_argument("--trials", type=int, default=1 << 30)
    parser.add_argument("--env", choices=ENVIRONMENTS, help="only its trials")
    parser.add_argument("--trial-steps", type=int, default=20_000, help="the most for each world of a trial")
    parser.add_argument("--trial-seconds", type=float, default=0.25, help="by which a trial may fall behind")
    given = parser.parse_args()
    report = {"checks_that_caught_a_planted_fault": catch_planted_faults()}
    numbers = (number for number in itertools.count(given.first) if given.env in (None, env_of(number)))
    report |= run(itertools.islice(numbers, given.trials), given.steps, given.trial_steps, given.trial_seconds)
    report["growth_mb"] = growth_mb(report["memory_mb"])
    print(json.dumps(report, indent=1, default=int))
    sys.exit(bool(report["failures"]) or report["growth_mb"] > MAX_GROWTH_MB)


if __name__ == "__main__":
    main()
