import errno
import json
import multiprocessing.pool
import os
import random
import subprocess
import sys
import time

import pytest

from navalrogue.play.stored.profile import FILES, MAX_BYTES, ProfileStore, read_profile


def store_in(folder, reports=None):
    return ProfileStore(folder, pytest.fail if reports is None else reports.append)


def buy(store, key):
    store.change(lambda profile: profile.grant([key]))


def test_a_purchase_is_there_next_time(home):
    buy(store_in(home), "aerodynamics")
    assert store_in(home).profile.upgrades == ["aerodynamics"]


def test_two_copies_keep_each_others_purchases(home):
    first, second = store_in(home), store_in(home)
    buy(first, "aerodynamics")
    buy(second, "smooth_cannons")
    first.change(lambda profile: setattr(profile.preferences, "volume", 0.2))
    assert store_in(home).profile.upgrades == ["smooth_cannons", "aerodynamics"]


def test_copies_that_write_at_once_lose_no_change(home):
    def count(store):
        for _ in range(15):
            store.change(lambda profile: setattr(profile.records, "voyages", profile.records.voyages + 1))

    with multiprocessing.pool.ThreadPool(3) as pool:
        pool.map(count, [store_in(home) for _ in range(3)])
    assert store_in(home).profile.records.voyages == 45


def test_a_kill_while_writing_loses_nothing_that_was_saved(home):
    script = (
        "import itertools, os, pathlib; from navalrogue.play.stored.profile import ProfileStore\n"
        "store = ProfileStore(pathlib.Path(os.environ['NAVALROGUE_HOME']), print)\n"
        "for n in itertools.count(len(store.profile.permanent_upgrades)):\n"
        "    store.change(lambda profile: profile.grant([str(n)])); print(n, flush=True)"
    )
    for attempt in range(3):
        with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, text=True) as child:
            first = child.stdout.readline()
            time.sleep(random.Random(attempt).uniform(0, 0.05))
            child.kill()
            confirmed = (first + child.stdout.read()).split()
        assert confirmed and set(confirmed) <= set(store_in(home).profile.permanent_upgrades)


def test_a_full_disk_keeps_the_old_profile_and_the_purchase_is_saved_later(home, monkeypatch):
    def no_room(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    store = store_in(home, reports := [])
    buy(store, "aerodynamics")
    with monkeypatch.context() as full:
        full.setattr(os, "fsync", no_room)
        buy(store, "reinforced_hull")
    assert "No space left" in reports[0]
    assert read_profile(home / FILES[0]).upgrades == ["aerodynamics"]
    assert store.profile.upgrades == ["reinforced_hull", "aerodynamics"]
    store.flush()
    assert read_profile(home / FILES[0]).upgrades == ["reinforced_hull", "aerodynamics"]


@pytest.mark.parametrize(
    ("contents", "complaint"),
    [
        (b"", "damaged"),
        (b'{"format": "navalrogue profile", "version": 1, "permanent_upg', "damaged"),
        (b"\xff\xfe\x00", "damaged"),
        (b"[" * 100_000, "damaged"),
        (b'{"format": "navalrogue profile"}', "'version' is missing"),
        (b'{"format": "navalrogue profile", "version": 1, "preferences": {"volume": 7}}', "preferences.volume"),
        (b'{"format": "navalrogue profile", "version": 2}', "newer release"),
        (b" " * (MAX_BYTES + 1), "larger than the limit"),
    ],
    ids=range(8),
)
def test_an_unreadable_file_is_kept_and_reported_and_the_spare_carries_on(home, contents, complaint):
    buy(store_in(home), "aerodynamics")
    (home / FILES[0]).write_bytes(contents)
    buy(store_in(home, reports := []), "reinforced_hull")
    assert len(reports) == 1 and complaint in reports[0] and str(home / FILES[0]) in reports[0]
    assert (home / FILES[0]).read_bytes() == contents
    assert store_in(home, []).profile.upgrades == ["reinforced_hull", "aerodynamics"]


def test_when_both_files_are_newer_neither_is_touched(home):
    home.mkdir()
    for name in FILES:
        (home / name).write_text(text := '{"format": "navalrogue profile", "version": 9}')
    buy(store_in(home, reports := []), "aerodynamics")
    assert [(home / name).read_text() for name in FILES] == [text, text]
    assert "not saved" in reports[-1]


def test_a_hand_edited_profile_with_later_fields_is_read_and_they_are_kept(home):
    home.mkdir()
    fields = {"format": "navalrogue profile", "version": 1, "parrot": "Polly", "permanent_upgrades": ["figurehead"]}
    (home / FILES[0]).write_bytes(json.dumps(fields, indent=1).replace("\n", "\r\n").encode("utf-8-sig"))
    buy(store_in(home), "aerodynamics")
    profile = read_profile(home / FILES[0])
    assert (profile.parrot, profile.permanent_upgrades) == ("Polly", ["figurehead", "aerodynamics"])
    assert profile.upgrades == ["aerodynamics"]
