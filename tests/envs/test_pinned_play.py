"""A `-v0` environment must keep playing exactly as it does: a change to these hashes needs a new version."""

import hashlib
import sys

import gymnasium
import numpy as np
import pytest

import navalrogue  # noqa: F401

WORLDS = 24
SEATS = {
    "random": {},
    "admiral": {"captain": "admiral", "opponent": ["corsair", "privateer", "admiral"]},
    "corsair": {"captain": "corsair"},
}
PINNED = {
    ("Navigate", "random"): "5083c5b3dd58ce48",
    ("Navigate", "admiral"): "13067896253c62cb",
    ("Navigate", "corsair"): "13067896253c62cb",
    ("Duel", "random"): "da19ebc2b2a9618a",
    ("Duel", "admiral"): "189da14c9e65b14a",
    ("Duel", "corsair"): "fe23be42b1a332ae",
    ("Skirmish", "random"): "f26e57d5722d66f2",
    ("Skirmish", "admiral"): "12f23d01f7e559fe",
    ("Skirmish", "corsair"): "d9c1365fcb39d943",
    ("BossFleet", "random"): "3ff8995edb355e56",
    ("BossFleet", "admiral"): "62ce742ef00758e4",
    ("BossFleet", "corsair"): "d78c81ec14b61143",
    ("Voyage", "random"): "ee9bc880312e3451",
    ("Voyage", "admiral"): "9710fe58f0f03aae",
    ("Voyage", "corsair"): "32ad85e11aa13c63",
    ("Campaign", "random"): "a3e8eb66ab9c0e2e",
    ("Campaign", "admiral"): "69f00049c746a618",
    ("Campaign", "corsair"): "6eee6e912cb91889",
}


def play_hash(env, seat, prepare=lambda envs: None):
    """Of every observation, reward and flag."""
    envs = gymnasium.make_vec(f"NavalRogue/{env}-v0", WORLDS, **SEATS[seat])
    prepare(envs)
    digest, chance = hashlib.sha256(envs.reset(seed=7)[0].tobytes()), np.random.RandomState(7)
    for _ in range(6000 if env in ("Voyage", "Campaign") else 1500):
        for part in envs.step(chance.randint(envs.single_action_space.nvec, size=(WORLDS, 5)))[:4]:
            digest.update(part.tobytes())
    return digest.hexdigest()[:16]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems' maths libraries round differently")
@pytest.mark.parametrize(("env", "seat"), PINNED)
def test_an_environment_plays_as_it_did(env, seat):
    assert play_hash(env, seat) == PINNED[env, seat]
