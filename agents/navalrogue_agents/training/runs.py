"""A training run: what it was asked to do, how far it has come, and the folder that it keeps."""

import itertools
import os
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from navalrogue.errors import NavalRogueError
from navalrogue_agents.training.recipes import Recipe

LEARNER_FILE = "learner.safetensors"
CHECKPOINTS = "checkpoints"
DEFAULT_PARENT = Path("runs")


class Budget(BaseModel):
    """Training stops at whichever limit comes first."""

    model_config = ConfigDict(allow_inf_nan=False)

    steps: int | None = Field(default=None, ge=1, le=1 << 60)
    seconds: float | None = Field(default=None, gt=0)
    steps_spent: int = Field(default=0, ge=0)
    seconds_spent: float = Field(default=0.0, ge=0)

    @property
    def share_spent(self) -> float:
        by_steps = self.steps_spent / self.steps if self.steps else 0.0
        return min(1.0, max(by_steps, self.seconds_spent / self.seconds if self.seconds else 0.0))


class Run(BaseModel):
    """The header of the learner's file: with its arrays, all that is needed to go on."""

    env: str
    seat: Literal["player", "enemy"] = "player"
    self_play: bool = False
    opponent: str | dict[str, float]
    reward: dict[str, float] | None  # None for a function, which no file can hold
    config: dict[str, Any]
    levels: str | tuple[int, int, int]
    seed: int = Field(ge=0)
    recipe: Recipe
    features: list[str]
    budget: Budget
    steps: int = Field(default=0, ge=0)
    commands: list[str] = []
    imitate: str | None = None  # the tree that advises it
    imitated: str = ""  # the name of the last tree that advised it, or advised the policy that it started from
    seeded: bool = False  # it started from a policy's weights
    curriculum: dict[str, float] = {}
    stage: float = Field(default=0.0, ge=0, le=1)  # the most of a budget ever spent, so a warm-up is not repeated


def _claim(folder: Path) -> bool:
    """Making the inner folder fails for all but one of several runs that start at once."""
    try:
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            return False
        (folder / CHECKPOINTS).mkdir(parents=True)
    except OSError as error:
        if (folder / CHECKPOINTS).is_dir():
            return False
        raise NavalRogueError(f"cannot make the run folder {folder}: {error.strerror}") from None
    return True


def claim_folder(out: str | os.PathLike[str] | None, env: str) -> Path:
    """`out` if it is new or empty. Without one, the first that is free of runs/duel, runs/duel-2 and so on."""
    if out is None:
        names = itertools.chain([env.lower()], (f"{env.lower()}-{number}" for number in itertools.count(2)))
        return next(filter(_claim, (DEFAULT_PARENT / name for name in names)))
    if not _claim(Path(out)):
        hint = f", or go on with its run by --resume {out}" * os.path.lexists(Path(out) / LEARNER_FILE)
        raise NavalRogueError(f"{out} is in use: choose another folder{hint}")
    return Path(out)
