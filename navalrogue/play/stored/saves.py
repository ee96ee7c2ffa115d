"""Voyages in progress. Each has a file of its own, which one copy of the game holds at a time."""

import secrets
from collections.abc import Collection
from pathlib import Path
from typing import Any, NamedTuple, Self

import filelock

from navalrogue.errors import NavalRogueError
from navalrogue.kernels.bits import bit
from navalrogue.kernels.records import Records, dtype_of, named, zeros
from navalrogue.play.match import Launcher, Match
from navalrogue.play.stored.archive import Arrays, Header, read_archive, reading, write_archive
from navalrogue.play.stored.charts import chart_arrays, read_chart
from navalrogue.play.stored.fields import columns, is_under
from navalrogue.play.stored.limits import check_field, check_span, limits_under
from navalrogue.play.stored.wares import with_present_wares
from navalrogue.rules.outfit import outfit
from navalrogue.state import PLAYER, Lookout, Mission, Route, World
from navalrogue.upgrades import WARES
from navalrogue.world.lanes import BARRED, CLOSED, lanes_across

SUFFIX = ".nrsave"
MAX_LISTED = 12
_LEAST = 0.05  # below any hull, and any factor on the range, that the settings allow

_ROUTES = [name for name, field in (dtype_of(Lookout).fields or {}).items() if field[0].base == dtype_of(Route)]
_CACHES = ("plot", "ships.memo", "ships.sea_room_m", *(f"ships.lookout.{name}" for name in _ROUTES))
# These come from the settings, or are worked out again as play goes on. Every tree starts from its root.
_REBUILT = (
    *("rules", "scales", "cells_per_m", "hull_radius_m", "ticks_due", "undecided", "restless", "must_look"),
    *("balls.free_ticks", "balls.clear_ticks", "ships.index", "ships.mind", *_CACHES),
)


class SaveHeader(Header):
    KIND = "saved game"
    MAX_BYTES = 1 << 24


class SavedGame(NamedTuple):
    """A file's contents, checked."""

    path: Path
    header: SaveHeader
    world: Records  # blank in the fields that the file lacks
    fields: tuple[str, ...]  # those that it has
    cells: Records
    lanes: Records


def saved_columns(world: Records) -> Arrays:
    """Those of the expedition only if the world's rules use it."""
    left_out = _REBUILT if world["rules"]["expedition"]["on"][0] else (*_REBUILT, "expedition")
    return {name: column for name, column in columns(world).items() if not is_under(name, left_out)}


def _lanes_shape(rules: Records) -> tuple[int, int]:
    terrain = rules["terrain"][0]
    across = lanes_across(int(terrain["size_cells"]), int(terrain["channel_cells"]))
    return across, across


def capture(match: Match) -> tuple[SaveHeader, Arrays]:
    """What `write_archive` takes. It shares nothing with the game, so it can be written as play goes on."""
    world, shape = match.batch.worlds, _lanes_shape(match.batch.worlds["rules"])
    arrays = {f"world.{name}": column.copy() for name, column in saved_columns(world).items()}
    arrays["lanes"] = match.batch.lanes[0, : shape[0] * shape[1]].reshape(shape).copy()
    mission = Mission(world["rules"]["mission"][0]).name
    header = SaveHeader(setup=match.setup, mission=mission)
    return header, arrays | chart_arrays(world, match.batch.cells[0])


def _read_lanes(lanes: Records, rules: Records) -> Records:
    check_span("lanes", lanes, CLOSED, BARRED)
    if lanes.shape != _lanes_shape(rules) or lanes[[0, -1]].any() or lanes[:, [0, -1]].any():
        raise NavalRogueError("lanes must fit the map, and be closed all round")
    return lanes.ravel()


def _check_fleet(world: Any) -> None:
    ships = world.ships[: world.rules.ship_count]
    if (abs(abs(ships["heading"]) - 1) > 1e-3).any() or (ships["max_durability"] < _LEAST).any():
        raise NavalRogueError("a ship has no heading or no hull")
    if (ships["range_factor"] < _LEAST).any():
        raise NavalRogueError("a ship's guns have no range")


def read_save(path: Path) -> SavedGame:
    header, arrays = read_archive(path, SaveHeader)
    with reading(header.KIND, path):
        world, rules, arrays = zeros(World, 1), header.rules(), with_present_wares(header, arrays)
        world["rules"], limits = rules, limits_under(rules[0])
        present = {name: column for name, column in saved_columns(world).items() if f"world.{name}" in arrays}
        for name, column in present.items():
            values = arrays[f"world.{name}"]
            if values.ndim != column.ndim or any(map(int.__gt__, values.shape, column.shape)):
                raise NavalRogueError(f"{name} has shape {values.shape}, which does not fit {column.shape}")
            check_field(name, values, column, limits)
            column[tuple(map(slice, values.shape))] = values
        _check_fleet(named(world)[0])
        return SavedGame(
            path, header, world, tuple(present), read_chart(arrays, rules), _read_lanes(arrays["lanes"], rules)
        )


def resume(saved: SavedGame, launch: Launcher, permanent_upgrades: Collection[str]) -> Match:
    """Draw the level afresh, and lay the file over it. Upgrades bought on other voyages since come aboard."""
    setup = saved.header.setup
    match = launch(setup.model_copy(update={"config": saved.header.settings().model_dump(), "agent": ""}))
    batch = match.batch
    if batch.worlds["rules"]["mission"][0] != saved.world["rules"]["mission"][0]:
        raise NavalRogueError(f"saved game {saved.path} is damaged: {setup.env} has another mission")
    target, source = columns(batch.worlds), columns(saved.world)
    for name in saved.fields:
        target[name][...] = source[name]
    batch.lay_chart(0, saved.cells["cubes"])
    batch.lanes[0] = saved.lanes
    batch.forget_routes(0)
    world = named(batch.worlds)[0]
    for name, column in target.items():
        if is_under(name, _CACHES):
            column[...] = 0
    world.ships[PLAYER].wares |= sum(bit(WARES.index(f"permanent_{key}")) for key in set(permanent_upgrades))
    world.offers &= ~world.ships[PLAYER].wares
    world.undecided = world.awake
    outfit(world, world.ships[PLAYER])
    return match


def list_saves(folder: Path) -> tuple[list[SavedGame], list[str]]:
    """The latest voyages that can be continued, and what is wrong with those that cannot."""
    games, faults = [], []
    for path in sorted(folder.glob(f"*{SUFFIX}"), key=_written_ns, reverse=True)[:MAX_LISTED]:
        try:
            games.append(read_save(path))
        except NavalRogueError as error:
            faults.append(f"{error}. It has been left as it is.")
    return games, faults


def _written_ns(path: Path) -> int:
    try:
        return path.stat().st_mtime_ns
    except OSError:  # another copy of the game has just finished that voyage
        return 0


class Slot:
    """The right to write one voyage's file. The system takes it back if the game is killed."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = filelock.FileLock(path.with_suffix(".lock"), timeout=0, thread_local=False)

    @classmethod
    def new(cls, folder: Path) -> Self:
        return cls(folder / f"voyage-{secrets.token_hex(6)}{SUFFIX}")

    def claim(self) -> None:
        try:
            if not self._lock.is_locked:
                self._lock.acquire()
        except filelock.Timeout:
            raise NavalRogueError("that voyage is open in another copy of the game") from None
        except OSError as error:
            raise NavalRogueError(f"cannot write {self.path}: {error.strerror}") from None

    def write(self, header: SaveHeader, arrays: Arrays) -> None:
        self.claim()
        write_archive(self.path, header, arrays)

    def release(self) -> None:
        self._lock.release()

    def discard(self) -> None:
        try:
            self.path.unlink(missing_ok=True)
            self.release()
            Path(self._lock.lock_file).unlink(missing_ok=True)
        except OSError as error:
            raise NavalRogueError(f"cannot remove {self.path}: {error.strerror}") from None
