"""What the main menu can start, and the keeping of a voyage's progress on disk."""

import secrets
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from navalrogue.config import Config, load_settings
from navalrogue.errors import NavalRogueError
from navalrogue.kernels.bits import has
from navalrogue.kernels.records import Records
from navalrogue.play.app import App
from navalrogue.play.match import Match, Setup
from navalrogue.play.stored.profile import Choices, Profile
from navalrogue.play.stored.saves import SavedGame, Slot, capture
from navalrogue.settings import Settings
from navalrogue.settings.hand_made import HandMade
from navalrogue.settings.terrain import GENERATORS
from navalrogue.state import PLAYER, TICK_S, Outcome
from navalrogue.upgrades import UPGRADES, WARES

SIZES = {"Small": (176, 3), "Medium": None, "Large": (384, 8), "Vast": (512, 12)}  # cells and ports, or the default
TERRAINS = ("Usual", *GENERATORS)
DIFFICULTIES = {  # factors on the enemies' figures, and gold to start with
    "Calm": ({"ball_damage": 0.6, "reload_s": 1.25}, 100),
    "Normal": ({}, 0),
    "Savage": ({"ball_damage": 1.25, "durability": 1.3}, 0),
}
_RANDOM_LEVELS = 1_000_000
_NO_LIMIT_S = 86_400.0


def random_level() -> int:
    return secrets.randbelow(_RANDOM_LEVELS)


def unhurried() -> Settings:
    return load_settings({"run": {"time_limit_s": _NO_LIMIT_S}})


def _resized(base: Settings, cells: int, ports: int) -> dict[str, Any]:
    """On a larger sea the storm, and the time limit with it, come later in proportion."""
    changes: dict[str, Any] = {"world": {"size_cells": cells}, "ports": {"count": ports}}
    if base.storm.on and (stretch := cells / base.world.size_cells) > 1:
        times_s = base.storm.start_s, base.storm.end_s, base.run.time_limit_s
        start_s, end_s, limit_s = (time_s * min(stretch, _NO_LIMIT_S / max(times_s)) for time_s in times_s)
        changes |= {"storm": {"start_s": start_s, "end_s": end_s}, "run": {"time_limit_s": limit_s}}
    return changes


def voyage_settings(choices: Choices, upgrades: list[str], config: Config, defaults: Settings) -> dict[str, Any]:
    """The choices apply on top of `config`. A hand-made chart keeps its own size."""
    base = load_settings(config, defaults)
    if choices.terrain != TERRAINS[0]:
        base = load_settings({"terrain": choices.terrain}, base)
    if (size := SIZES.get(choices.size)) and not isinstance(base.terrain, HandMade):
        base = load_settings(_resized(base, *size), base)
    factors, gold = DIFFICULTIES.get(choices.difficulty, ({}, 0))
    changes: dict[str, Any] = {
        "ships": {
            role: {name: getattr(figures, name) * factor for name, factor in factors.items()}
            for role, figures in base.ships
            if role != "player"
        },
        "run": {"start_gold": base.run.start_gold + gold, "count": 1},
        "permanent_upgrades": [*base.permanent_upgrades, *upgrades],
    }
    if defaults.is_expedition:
        changes |= {
            "roster": {"player": choices.ship, "ally": choices.ally_ship},
            "allies": {"count": choices.allies},
        }
    return load_settings(changes, base).model_dump()


def new_setup(env: str, choices: Choices, config: dict[str, Any]) -> Setup:
    level = random_level() if choices.level is None else choices.level
    ally = choices.ally if config.get("allies", {}).get("count") else ""
    return Setup(
        env=env, level=level, seed=secrets.randbits(31), opponent=choices.opponent, ally=ally, config=config
    )


def keep_upgrades(app: App, worlds: Records) -> list[str]:
    """Put in the profile the permanent upgrades that were gained on a voyage, and return them."""
    gained = worlds["ships"]["wares"][0, PLAYER] & ~worlds["rules"]["start_wares"][0]
    keys = [row.key for row in UPGRADES if has(gained, WARES.index(f"permanent_{row.key}"))]
    if set(keys) - set(app.profile.permanent_upgrades):
        app.change(lambda profile: profile.grant(keys))
    return keys


def discard(app: App, saved: SavedGame) -> None:
    """Remove a voyage's file, unless that would lose an upgrade."""
    slot = Slot(saved.path)
    slot.claim()
    try:
        if not app.store.has_kept(keep_upgrades(app, saved.world)):
            raise NavalRogueError("that voyage holds an upgrade which the profile could not take")
        slot.discard()
    finally:
        slot.release()


class Voyage:
    """Saves are written in order by one thread, so that a slow disk does not stall the picture."""

    def __init__(self, app: App, match: Match, slot: Slot) -> None:
        self._app, self._match, self._slot = app, match, slot
        self._writer = ThreadPoolExecutor(1)
        self._written: Future[None] | None = None
        self._finished = False

    def save(self, wait: bool = True) -> None:
        """The profile goes first: a kill between the two files can then cost no upgrade."""
        if self._finished:
            return
        keep_upgrades(self._app, self._match.batch.worlds)
        self._settle()
        self._written = self._writer.submit(self._slot.write, *capture(self._match))
        if wait:
            self._settle()

    def _settle(self) -> None:
        written, self._written = self._written, None
        try:
            if written:
                written.result()
        except NavalRogueError as error:
            self._app.window.notify(f"The voyage is not saved: {error}")

    def finish(self, world: Any) -> None:
        """Enter the voyage in the records, and remove its file unless an upgrade is on disk nowhere else."""
        if self._finished:
            return
        is_safe = self._app.store.has_kept(keep_upgrades(self._app, self._match.batch.worlds))
        self._settle() if is_safe else self.save()
        self._finished, tally = True, world.ships[PLAYER].tally
        won, seconds = bool(world.outcome == Outcome.VICTORY), int(world.tick * TICK_S)
        sunk, gold = int(tally.sinkings), int(tally.gold_collected)

        def enter(profile: Profile) -> None:
            records = profile.records
            records.voyages += 1
            records.victories += won
            records.ships_sunk += max(sunk, 0)
            records.most_gold = max(records.most_gold, gold)
            if won:
                records.fastest_victory_s = min(records.fastest_victory_s or seconds, seconds)

        self._app.change(enter)
        try:
            if is_safe:
                self._slot.discard()
        except NavalRogueError as error:
            self._app.window.notify(str(error))

    def close(self) -> None:
        self.save()
        self._writer.shutdown()
        self._slot.release()
