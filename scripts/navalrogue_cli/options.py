"""Options that several sub-commands take. Each command gives its own default: `env: Env = "Duel"`."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

_ENVIRONMENTS = "Navigate, Duel, Skirmish, BossFleet, Voyage, Campaign or Expedition."
AGENT_HELP = "random, a tree's or policy's name or file, a run folder, an SB3 zip, or module:callable."

Env = Annotated[str, Option("--env", metavar="NAME", help=_ENVIRONMENTS)]
EnvArgument = Annotated[str | None, Argument(metavar="ENV", help=_ENVIRONMENTS)]
TrainedEnv = Annotated[
    str | None, Option("--env", metavar="NAME", help=f"{_ENVIRONMENTS}  [default: a policy's own, or Duel]")
]
OPPONENT = Option(
    "--opponent", metavar="NAME", help="random, a tree or policy by name or path, or a pool: a=3,b=1."
)
Opponent = Annotated[str, OPPONENT]
Ally = Annotated[
    str | None,
    Option("--ally", metavar="AGENT", help="Sails the allies that --config asks for.  [default: admiral]"),
]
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
Ray = Annotated[
    str | None,
    Option("--ray", metavar="ADDRESS", help="Play on this Ray cluster: auto, HOST:PORT or ray://HOST:PORT."),
]
HoldOut = Annotated[
    list[str] | None,
    Option(
        "--hold-out",
        metavar="FACTOR=VALUES",
        help="Report the gap on terrain=voronoi,clusters or wind=9:12 or opponent=admiral. Repeatable.",
    ),
]
TrainedOn = Annotated[
    list[str] | None,
    Option(
        "--trained-on",
        metavar="FACTOR=VALUES",
        help="The other side of that gap. Repeatable.  [default: --config and --opponent, less what is held out]",
    ),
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


def _parse_factor(factor: str, text: str) -> Any:
    if factor == "wind":
        return [float(end) for end in text.split(":")] if ":" in text else float(text)
    if factor == "opponent" and (pool := parse_opponent(text)) != text:
        return pool
    is_one = "," not in text or os.path.exists(text)  # noqa: PTH110 (Path's raises on a name that is too long)
    return text if is_one else [name.strip() for name in text.split(",")]


def parse_factors(option: str, given: Sequence[str] | None) -> dict[str, Any]:
    """What `--hold-out` or `--trained-on` stands for."""
    from navalrogue.errors import NavalRogueError

    factors: dict[str, Any] = {}
    for item in given or ():
        factor, _, text = (part.strip() for part in item.partition("="))
        if (factor := factor.lower()) in factors:
            raise NavalRogueError(f"{option} names {factor} twice: list its values once, with commas")
        try:
            factors[factor] = _parse_factor(factor, text)
        except ValueError:
            text = ""
        if not text:
            raise NavalRogueError(
                f"{option} takes such as terrain=voronoi,clusters or wind=9:12 or opponent=admiral, not {item!r}"
            )
    return factors
