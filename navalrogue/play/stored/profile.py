"""What a person keeps between voyages: permanent upgrades, preferences and records."""

import contextlib
import json
import os
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Annotated

import filelock
import platformdirs
from pydantic import BaseModel, ConfigDict, Field

from navalrogue.errors import NavalRogueError, read_limited
from navalrogue.files import write_atomically
from navalrogue.play.stored.archive import reading, stamped, unstamped
from navalrogue.render import BRIGHTNESS
from navalrogue.settings.systems import MAX_ALLIES
from navalrogue.state import LAST_LEVEL
from navalrogue.upgrades import UPGRADES

MAX_BYTES = 1 << 20
FILES = ("profile.json", "profile.spare.json")
_KIND = "profile"
_LOCK_WAIT_S = 3

Share = Annotated[float, Field(ge=0, le=1)]
Count = Annotated[int, Field(ge=0, le=10**12)]


class _Part(BaseModel):
    """Keeps the fields that it does not know, which are a later release's."""

    model_config = ConfigDict(extra="allow", strict=True, allow_inf_nan=False, defer_build=True)


class Preferences(_Part):
    volume: Share = 0.7
    music: Share = 0.6
    brightness: Share = BRIGHTNESS
    fullscreen: bool = False
    picture: str = "Automatic"
    mouse_steering: bool = False
    hints: bool = True
    keys: dict[str, Annotated[int, Field(ge=1, le=511)]] = {}  # scancodes, where they are not the default


class Choices(_Part):
    """The main menu as it was left."""

    level: Annotated[int, Field(ge=0, le=LAST_LEVEL)] | None = None
    size: str = "Medium"
    difficulty: str = "Normal"
    opponent: str = "corsair"
    terrain: str = "Usual"
    ship: str = "frigate"
    allies: Annotated[int, Field(ge=0, le=MAX_ALLIES)] = 0
    ally_ship: str = "frigate"
    ally: str = "admiral"


class Records(_Part):
    voyages: Count = 0
    victories: Count = 0
    ships_sunk: Count = 0
    most_gold: Count = 0
    fastest_victory_s: Count | None = None


class Profile(_Part):
    permanent_upgrades: list[str] = []
    hints_learned: list[str] = []
    preferences: Preferences = Field(default_factory=Preferences)
    choices: Choices = Field(default_factory=Choices)
    records: Records = Field(default_factory=Records)

    @property
    def upgrades(self) -> list[str]:
        """The permanent upgrades that this release has."""
        return [row.key for row in UPGRADES if row.key in self.permanent_upgrades]

    def grant(self, keys: list[str]) -> None:
        self.permanent_upgrades = list(dict.fromkeys([*self.permanent_upgrades, *keys]))


def home_folder() -> Path:
    return Path(os.environ.get("NAVALROGUE_HOME") or platformdirs.user_data_dir("navalrogue", appauthor=False))


def read_profile(path: Path) -> Profile:
    contents = read_limited(path, _KIND, MAX_BYTES)
    with reading(_KIND, path):
        profile = Profile.model_validate(unstamped(_KIND, contents))
        profile.model_dump(mode="json")  # an unknown field that could not be written back is damage too
        return profile


class ProfileStore:
    """The profile, in two identical files so that damage to one loses nothing.

    A change is applied to what is on disk at that moment, under a lock, so copies of the game share a profile.
    While neither file can be written, each upgrade is kept as an empty file, for which even a full disk has room.
    """

    def __init__(self, folder: Path, report: Callable[[str], None]) -> None:
        self.folder = folder
        self._report = report
        self._unsaved: list[Callable[[Profile], object]] = []
        self._faults: set[str] = set()
        self.profile = self._read()[0]

    def _read(self) -> tuple[Profile, list[Path]]:
        """The profile, and the files that may be written."""
        found, writable = [], []
        for path in (self.folder / name for name in FILES):
            try:
                found += [read_profile(path)] if os.path.lexists(path) else []
                writable.append(path)
            except NavalRogueError as error:
                if str(error) not in self._faults:
                    self._faults.add(str(error))
                    self._report(f"{error}. It has been left as it is.")
        profile = found[0] if found else Profile()
        profile.grant([key for other in found for key in other.permanent_upgrades])
        profile.grant([row.key for row in UPGRADES if os.path.lexists(self._token(row.key))])
        return profile, writable

    def _token(self, key: str) -> Path:
        return self.folder / f"{key}.upgrade"

    def has_kept(self, keys: Collection[str]) -> bool:
        """Whether these upgrades are on disk."""
        return set(keys) <= set(self._read()[0].upgrades)

    def refresh(self) -> None:
        """Take in what another copy of the game has saved."""
        if not self._unsaved:
            self.profile = self._read()[0]

    def change(self, edit: Callable[[Profile], object], at_once: bool = True) -> None:
        """A change that is not written at once, or cannot be, holds in memory and is written with the next."""
        self._unsaved.append(edit)
        edit(self.profile)
        if at_once:
            self.flush()

    def flush(self) -> None:
        if not self._unsaved:
            return
        try:
            with filelock.FileLock(self.folder / "profile.lock", timeout=_LOCK_WAIT_S):
                self._write()
        except (NavalRogueError, OSError) as error:
            self._report(f"Progress is not saved yet: {error}")
            with contextlib.suppress(OSError):
                for key in self.profile.upgrades:
                    self._token(key).touch()

    def _write(self) -> None:
        profile, writable = self._read()
        if not writable:
            raise NavalRogueError(f"move the unreadable profile files out of {self.folder}")
        for edit in self._unsaved:
            edit(profile)
        text = json.dumps(stamped(_KIND, profile.model_dump(mode="json")), indent=2)
        for path in writable:
            write_atomically(path, text)
            self.profile, self._unsaved = profile, []
        for key in profile.upgrades:
            self._token(key).unlink(missing_ok=True)
