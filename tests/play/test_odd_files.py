"""Files whose every number is allowed, but which no game could have written. Try with `NUMBA_BOUNDSCHECK=1`."""

import numpy as np
import pygame
import pytest

from expeditions import eventful_expedition
from navalrogue.play.match import Setup
from navalrogue.play.playback import Playback
from navalrogue.play.stage import Stage
from navalrogue.play.stored.archive import write_archive
from navalrogue.play.stored.limits import limits_under
from navalrogue.play.stored.recorder import Recorder
from navalrogue.play.stored.replays import Replay
from navalrogue.play.stored.saves import capture, read_save, resume
from navalrogue.play.ui.canvas import Canvas
from navalrogue.play.view import SeaView
from navalrogue_agents.matches import AgentMatch

TRIALS = 24


@pytest.fixture(scope="module", params=["Voyage", "Expedition"])
def voyage(request):
    if request.param == "Expedition":
        return eventful_expedition()
    config = {"world": {"size_cells": 96}, "ports": {"count": 2}}
    match = AgentMatch(Setup(level=200_001, agent="admiral", opponent="admiral", config=config))
    recorder = Recorder(match.setup, match.batch)
    while not (match.batch.worlds["ships"]["tally"]["damage_taken"].any() or match.over):
        recorder.add(match.step(None))
    return match, recorder


def scrambled(arrays, limits, chance):
    """A third of the fields take values at their limits, at zero, and anywhere between."""
    changed = dict(arrays)
    for name, array in arrays.items():
        if chance.random() < 0.3 and ("/" not in name or name.endswith("/values")):
            field = name.removeprefix("world.").removesuffix("/values")
            most = {"f": 1e9, "i": 1 << 30}.get(array.dtype.kind, 255 if "cells" in name else 1)
            low, high = np.clip(limits.get(field, (-most * (array.dtype.kind != "u"), most)), -(2.0**52), 2.0**52)
            low, high = (low * 0.999, high * 0.999) if array.dtype == np.float32 else (low, high)
            share = chance.choice([0, 1, -low / (high - low or 1), chance.random()], array.shape)
            changed[name] = np.clip(low + share * (high - low), low, high).astype(array.dtype)
    return changed


def look(view, canvas):
    view.update(0.05, 0.0)
    view.draw(canvas, -0.02)
    view.chart.draw_whole(canvas, pygame.FRect(0, 0, 300, 300), view.world, view.ship)


def test_a_scrambled_saved_game_plays_and_draws(voyage, tmp_path):
    (header, arrays), limits = capture(voyage[0]), limits_under(voyage[0].batch.worlds["rules"][0])
    whole = ("lanes", "world.ships.heading", "world.ships.max_durability", "world.ships.range_factor")
    stage, canvas = Stage(), Canvas(pygame.Surface((160, 90), depth=32))
    for trial in range(TRIALS):
        chance = np.random.default_rng(trial)
        changed = scrambled(arrays, limits, chance) | {name: arrays[name] for name in whole}
        changed["lanes"] = arrays["lanes"] * (chance.random(arrays["lanes"].shape) < 0.9)
        write_archive(path := tmp_path / "odd.nrsave", header, changed)
        match = resume(read_save(path), AgentMatch, [])
        view = SeaView(match.batch.worlds, match.batch.cells[0], header.settings(), stage)
        look(view, canvas)
        for _ in range(30):
            match.step(chance.integers(match.batch.layout.choices))
        look(view, canvas)
        assert np.isfinite(match.batch.worlds["ships"]["position_m"]).all()


def test_a_scrambled_replay_draws(voyage):
    (header, arrays), limits = voyage[1].contents(), limits_under(voyage[0].batch.worlds["rules"][0])
    stage, canvas = Stage(), Canvas(pygame.Surface((160, 90), depth=32))
    for trial in range(TRIALS):
        replay = Replay(header, scrambled(arrays, limits, np.random.default_rng(trial)))
        playback = Playback(replay, stage, lambda *sound: None)
        for seconds in (0, 3, 600):
            playback.advance(seconds)
            look(playback.view, canvas)
        assert playback.played_out
