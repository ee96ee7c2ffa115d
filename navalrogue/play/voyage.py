"""Keeps a voyage's progress on disk."""

from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from navalrogue.errors import NavalRogueError
from navalrogue.kernels.bits import has
from navalrogue.kernels.records import Records
from navalrogue.play.app import App
from navalrogue.play.match import Match
from navalrogue.play.stored.profile import Profile
from navalrogue.play.stored.saves import SavedGame, Slot, capture
from navalrogue.state import PLAYER, TICK_S, Outcome
from navalrogue.upgrades import UPGRADES, WARES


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
