"""Options that several sub-commands take. Each command gives its own default: `env: Env = "Duel"`."""

import re
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

_ENVIRONMENTS = "Navigate, Duel, Skirmish, BossFleet, Voyage or Campaign."
AGENT_HELP = "random, a tree's or policy's name or file, a run folder, an SB3 zip, or module:callable."

Env = Annotated[str, Option("--env", metavar="NAME", help=_ENVIRONMENTS)]
EnvArgument = Annotated[str | None, Argument(metavar="ENV", help=_ENVIRONMENTS)]
TrainedEnv = Annotated[
    str | None, Option("--env", metavar="NAME", help=f"{_ENVIRONMENTS}  [default: a policy's own, or Duel]")
]
OPPONENT = Option("--opponent", metavar="NAME", help="A tree or policy by name or path, or a pool: a=3,b=1.")
Opponent = Annotated[str, OPPONENT]
Config = Annotated[Path | None, Option("--config", metavar="FILE", help="A TOML file of game settings.")]
Level = Annotated[int, Option("--level", metavar="N", help="The level, which fixes chart, wind and spawns.")]
LEVELS = Option("--levels", metavar="SPLIT", help="test, validation, train, or START:STOP without STOP itself.")
Levels = Annotated[str, LEVELS]
SEED = Option("--seed", metavar="N", help="Fixes everything that is drawn at random.")
Seed = Annotated[int, SEED]
Threads = Annotated[int, Option("--threads", metavar="N", help="Threads to work on.")]
AllowPickle = Annotated[
    bool, Option("--allow-pickle", help="Load SB3 zips that need unpickling. Such a file can run any code.")
]
Json = Annotated[bool, Option("--json", help="Print only JSON.")]


def parse_levels(text: str) -> str | range:
    """What `--levels` stands for, as the environments take it."""
    ends = re.fullmatch(r"\s*(\d{1,30})\s*:\s*(\d{1,30})\s*", text.replace("_", ""))
    return range(int(ends[1]), int(ends[2])) if ends else text


def parse_opponent(text: str) -> str | dict[str, float]:
    """What `--opponent` stands for: one name, or a pool such as admiral=3,corsair=1."""
    members = [re.fullmatch(r"\s*(.+?)\s*=\s*(\d+\.?\d*|\.\d+)\s*", item) for item in text.split(",")]
    pool: dict[str, float] = {}
    for member in filter(None, members):
        pool[member[1]] = pool.get(member[1], 0) + float(member[2])
    return pool if all(members) else text
