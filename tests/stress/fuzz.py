"""Feeds each reader changed copies of the fixtures. It must raise `NavalRogueError`, or give a game that plays.

From tests/:

    NUMBA_BOUNDSCHECK=1 python -m stress.fuzz --cases 1000

A reader's name and a case's number fix the file, so `READER --first N --cases 1` makes it again.
"""

import argparse
import faulthandler
import gzip
import io
import json
import random
import resource
import shutil
import sys
import tempfile
import time
import tomllib
import traceback
import warnings
import zipfile
import zlib
from collections import Counter
from functools import cache, partial
from pathlib import Path

import numpy as np
import psutil
import safetensors.numpy
from PIL import Image

from navalrogue import ENVIRONMENTS, NavalRogueError
from navalrogue.ai import load_tree
from navalrogue.play.stored.profile import FILES, ProfileStore, read_profile
from navalrogue.play.stored.replays import load_replay
from navalrogue.play.stored.saves import read_save, resume
from navalrogue.settings.hand_made import SYMBOLS
from navalrogue_agents.matches import AgentMatch
from navalrogue_envs.observation import observation_space
from navalrogue_envs.opponents import find_stored
from navalrogue_envs.options import check_start
from navalrogue_envs.simulation import Simulation
from stress import mutations
from stress.invariants import Inspector
from stress.random_settings import BUSY

FIXTURES = Path(__file__).parent.parent / "fixtures"
MAX_BYTES = 1 << 31  # of address space, beyond what is in use once everything has been imported
MAX_CASE_S = 5  # of the processor's time
_HUNG_S = 300  # by the clock, which allows for compiling

_CHUNKS = b"IHDR IHDR PLTE tRNS IDAT acTL fcTL fdAT zTXt iTXt iCCP gAMA cHRM sRGB pHYs eXIf".split()
_CROWDED = BUSY | {"world": {"size_cells": 128}, "keys": {"on": False}, "boss": {"distance_m": 300}}


def _play(env, steps, **keywords):
    simulation = Simulation(env, 2, **keywords)
    simulation.reset(check_start(0, None, 2), observations := simulation.new_observations())
    inspector = Inspector(simulation)
    for actions in np.random.default_rng(0).integers(
        simulation.layout.choices, size=(steps, *simulation.actions.shape)
    ):
        simulation.step(actions, observations)
        inspector.check_step(observations)


def change_tree(chance, contents):
    return mutations.random_tree(chance) if chance.random() < 0.5 else mutations.mutate_xml(chance, contents)


def open_tree(chance, path):
    tree, config = load_tree(path), _CROWDED | {"terrain": "perlin", "allies": {"count": 1}}
    _play(chance.choice(["Voyage", "Expedition"]), 60, captain=tree, opponent=tree, config=config)


def change_settings(chance, contents):
    return mutations.to_toml(mutations.mutate_document(chance, tomllib.loads(contents.decode()))).encode()


def open_settings(chance, path):
    _play(chance.choice(list(ENVIRONMENTS)), 30, config=path, captain="admiral")


def change_text_chart(chance, contents):
    rows = [list(row) for row in contents.decode().splitlines() if row and not row.startswith(";")]
    return "\n".join(
        map("".join, mutations.mutate_grid(chance, np.array(rows), [*SYMBOLS, *"...###~ \t?"]))
    ).encode()


def change_picture(chance, contents):
    colours = [symbol.colour for symbol in SYMBOLS.values()] + [tuple(chance.randbytes(3))]
    pixels = mutations.mutate_grid(chance, np.array(Image.open(io.BytesIO(contents)).convert("RGB")), colours)
    image = Image.fromarray(pixels).convert(chance.choice(["RGB", "RGB", "RGBA", "P", "L", "LA", "1"]))
    image.save(written := io.BytesIO(), "PNG")
    if chance.random() < 0.6:
        return written.getvalue()
    contents, kind = written.getvalue(), chance.choice(_CHUNKS)  # a further chunk, whose checksum is right
    body = kind + chance.choice(
        [mutations.mutate_bytes(chance, contents[16:29]), chance.randbytes(chance.randrange(30))]
    )
    at = chance.choice([33, len(contents) - 12])
    return contents[:at] + (len(body) - 4).to_bytes(4) + body + zlib.crc32(body).to_bytes(4) + contents[at:]


def open_chart(chance, path):
    _play(
        chance.choice(list(ENVIRONMENTS)), 30, config={"terrain": path, "world": {"attempts": 3}}, captain="admiral"
    )


def change_json(chance, contents):
    return json.dumps(mutations.mutate_document(chance, json.loads(contents))).encode()


def open_profile(chance, path):
    """What can be read can also be changed, written and read again."""
    read_profile(path)
    shutil.copy(path, path.parent / FILES[1])
    faults = []
    ProfileStore(path.parent, faults.append).change(lambda profile: profile.grant(["aerodynamics"]))
    assert not faults and "aerodynamics" in read_profile(path).upgrades, faults


def change_archive(chance, contents):
    unpacked, draw = gzip.decompress(contents), chance.random()
    if draw < 0.1:
        return gzip.compress(mutations.mutate_bytes(chance, unpacked), 0)
    arrays = dict(sorted(safetensors.numpy.load(unpacked).items()))
    if draw < 0.4:
        arrays["header"] = np.frombuffer(change_json(chance, arrays["header"].tobytes()), np.uint8)
    else:
        arrays = mutations.mutate_arrays(chance, arrays)
    return gzip.compress(safetensors.numpy.save(arrays), 0)


def open_save(chance, path):
    match = resume(read_save(path), AgentMatch, [])
    for action in np.random.default_rng(0).integers(
        match.batch.layout.choices, size=(60, len(match.batch.layout.choices))
    ):
        match.step(action)
    assert observation_space(layout=match.batch.layout).contains(match._observations[0])


def open_replay(chance, path):
    replay = load_replay(path)
    for position in (replay.header.frames, 1, chance.randrange(replay.header.frames)):
        replay.seek(position)


def change_weights(chance, contents):
    arrays = dict(sorted(safetensors.numpy.load(contents).items()))
    metadata = json.loads(contents[8 : 8 + int.from_bytes(contents[:8], "little")])["__metadata__"]
    if chance.random() < 0.6:
        metadata["header"] = change_json(chance, metadata["header"]).decode()
    else:
        arrays = mutations.mutate_arrays(chance, arrays)
    return safetensors.numpy.save(arrays, metadata)


@cache
def _seen(env):
    simulation = Simulation(env, 4)
    simulation.reset(check_start(0, None, 4), observations := simulation.new_observations())
    return simulation, observations


def open_policy(chance, path):
    policy, (simulation, observations) = find_stored(path), _seen(chance.choice(["Duel", "Expedition"]))
    masks = np.ones((4, simulation.layout.mask_size), bool)
    simulation.step(policy.act(observations, masks), simulation.new_observations())


def change_model(chance, contents):
    with zipfile.ZipFile(io.BytesIO(contents)) as model, zipfile.ZipFile(written := io.BytesIO(), "w") as changed:
        victim, change = chance.choice([("data", change_json)] * 3 + [("policy.pth", mutations.mutate_bytes)])
        for name in model.namelist():
            changed.writestr(name, change(chance, model.read(name)) if name == victim else model.read(name))
    return written.getvalue()


def open_learner(chance, path):
    from navalrogue_agents import train

    train(resume=path.parent, steps=64)


@cache
def sample(name):
    if name != "model.zip":
        return (FIXTURES / name).read_bytes()
    from stable_baselines3 import PPO

    from navalrogue_envs import make_sb3

    PPO("MlpPolicy", make_sb3("Duel", 2), policy_kwargs={"net_arch": [4]}, seed=0).save(written := io.BytesIO())
    return written.getvalue()


READERS = {  # the sample, what changes its structure, and what opens and plays it
    "tree": ("tree.xml", change_tree, open_tree),
    "settings": ("settings.toml", change_settings, open_settings),
    "text-chart": ("chart.txt", change_text_chart, open_chart),
    "png-chart": ("chart.png", change_picture, open_chart),
    "profile": ("profile.json", change_json, open_profile),
    "voyage": ("voyage.nrsave", change_archive, open_save),
    "expedition": ("expedition.nrsave", change_archive, open_save),
    "replay": ("expedition.nrreplay", change_archive, open_replay),
    "policy": ("run/policy.safetensors", change_weights, open_policy),
    "learner": ("run/learner.safetensors", change_weights, open_learner),
    "sb3-model": ("model.zip", change_model, open_policy),
}


def try_file(opener, chance, name, contents):
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / Path(name).name).write_bytes(contents)
        faulthandler.dump_traceback_later(_HUNG_S, exit=True)
        try:
            opener(chance, path)
        except NavalRogueError as error:
            assert len(str(error)) < 3000, "the message is too long to be clear"
            return "refused"
    return "played"


def fuzz(reader, numbers):
    name, change, opener = READERS[reader]
    outcomes, attempt = Counter(), partial(try_file, opener)
    warm_ups = [attempt(random.Random(seed), name, sample(name)) for seed in range(8)]  # they also compile
    assert "played" in warm_ups, f"{name} is refused as it is"
    for number in numbers:
        chance = random.Random(f"{reader} {number}")
        contents = (mutations.mutate_bytes if chance.random() < 0.15 else change)(chance, sample(name))
        started_s = time.process_time()
        try:
            outcome = attempt(chance, name, contents)
            assert time.process_time() - started_s < MAX_CASE_S, "it took too long"
        except Exception:
            outcome = "failed"
            print(f"{reader} case {number}:", traceback.format_exc(-2)[-900:], file=sys.stderr)
        outcomes[outcome] += 1
    return outcomes


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("readers", nargs="*", default=list(READERS), help=", ".join(READERS))
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--cases", type=int, default=1000, help="for each reader")
    given = parser.parse_args()
    if {"learner", "sb3-model"} & set(given.readers):
        import navalrogue_agents.training.trainer  # noqa: F401 (torch maps gigabytes)
    cap = psutil.Process().memory_info().vms + MAX_BYTES
    resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
    faulthandler.enable()
    warnings.simplefilter("error", RuntimeWarning)
    outcomes = {reader: fuzz(reader, range(given.first, given.first + given.cases)) for reader in given.readers}
    print(json.dumps(outcomes))
    sys.exit(any(counts["failed"] for counts in outcomes.values()))


if __name__ == "__main__":
    main()
