"""`navalrogue arena`."""

import contextlib
import glob
import json
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

from navalrogue_cli.options import (
    AGENT_HELP,
    Ally,
    Config,
    HoldOut,
    Json,
    Levels,
    Ray,
    Seed,
    Threads,
    TrainedOn,
    parse_factors,
    parse_levels,
    parse_opponent,
)

_INPUT_SUFFIXES = (".xml", ".safetensors", ".zip", ".py", ".toml")

Agents = Annotated[
    list[str] | None, Argument(metavar="AGENT...", help=f"{AGENT_HELP}  [default: random and the trees]")
]
Envs = Annotated[
    list[str] | None,
    Option(
        "--env",
        metavar="NAME",
        help="Duel for the round robin, or another for single-seat results. Repeatable.  "
        "[default: Duel, Voyage and Campaign]",
    ),
]
Runs = Annotated[
    list[str] | None,
    Option(metavar="NAME=RUN,RUN", help="Enter training runs, or a pattern of them, for their interquartile mean."),
]
Compare = Annotated[
    tuple[str, str] | None,
    Option(metavar="A B", help="Show the paired differences of these two.  [default: of neighbours in rank]"),
]


def _parse_runs(options: Sequence[str]) -> dict[str, list[str]]:
    from navalrogue.errors import NavalRogueError

    runs: dict[str, list[str]] = {}
    for option in options:
        method, _, listed = option.partition("=")
        if not method or not listed:
            raise NavalRogueError(
                f"--runs takes NAME=RUN,RUN or NAME=PATTERN, such as 'ppo=runs/duel-*', not {option!r}"
            )
        for part in listed.split(","):
            runs.setdefault(method, []).extend(sorted(glob.glob(part)) or [part])  # noqa: PTH207 (may be absolute)
    return runs


def _check_outputs(*paths: Path | None) -> None:
    """Before the games, so that a slip costs none of them."""
    from navalrogue.errors import NavalRogueError

    given = [path.resolve() for path in paths if path]
    for path in given:
        is_folder = os.path.isdir(path)  # noqa: PTH112 (Path's own tests raise on a name that is too long)
        if is_folder or any(map(os.path.isfile, path.parents)) or given.count(path) > 1:
            raise NavalRogueError(f"cannot write {path}: each output needs a file name of its own, in a folder")
        if path.suffix.lower() in _INPUT_SUFFIXES:
            raise NavalRogueError(
                f"{path} is named like an agent or settings: --report and --csv take a file to write"
            )


def arena(
    context: Context,
    agents: Agents = None,
    env: Envs = None,
    games: Annotated[int, Option(metavar="N", help="Duels for each pair, two on each level.")] = 1000,
    episodes: Annotated[int, Option(metavar="N", help="For each agent in each single-seat environment.")] = 100,
    runs: Runs = None,
    compare: Compare = None,
    opponent: Annotated[str, Option(metavar="AGENT", help="The enemies in single-seat environments.")] = "corsair",
    ally: Ally = None,
    levels: Levels = "test",
    config: Config = None,
    hold_out: HoldOut = None,
    trained_on: TrainedOn = None,
    seed: Seed = 0,
    threads: Threads = 1,
    ray: Ray = None,
    achievements: Annotated[bool, Option("--achievements", help="Also list each achievement's rate.")] = False,
    report: Annotated[Path | None, Option(metavar="FILE", help="Write a self-contained HTML page.")] = None,
    csv: Annotated[Path | None, Option(metavar="FILE", help="Write every figure as CSV.")] = None,
    as_json: Json = False,
) -> None:
    """Rate agents by a round robin of duels, and compare them on voyages."""
    from navalrogue.ai import shipped_trees
    from navalrogue.errors import NavalRogueError, unknown
    from navalrogue.files import write_atomically
    from navalrogue_agents.arena import run_arena, tables, to_csv, to_html
    from navalrogue_agents.arena.tournament import DEFAULT_ENVS, name_agents
    from navalrogue_cli.agents import load_agents, print_results
    from navalrogue_cli.terminal import out, progress_bar

    methods, listed = _parse_runs(runs or ()), agents or ["random", *shipped_trees()]
    members = dict.fromkeys(run for group in methods.values() for run in group if run not in listed)
    named, pairs = name_agents([*listed, *members]), [compare] if compare else []
    for name in compare or ():
        if name not in named:
            raise NavalRogueError(f"--compare: {unknown('agent', name, named)}")
    _check_outputs(report, csv)
    with (
        contextlib.redirect_stdout(sys.stderr),
        progress_bar("arena", hidden=as_json) as show,
    ):  # an agent may print
        standings = run_arena(
            dict(
                zip(
                    named,
                    load_agents(
                        list(named.values()), seed, opponent, ally or "", *hold_out or (), *trained_on or ()
                    ),
                    strict=True,
                )
            ),
            env or DEFAULT_ENVS,
            games=games,
            episodes=episodes,
            runs=methods,
            opponent=parse_opponent(opponent),
            levels=parse_levels(levels),
            ally=ally,
            config=config,
            hold_out=parse_factors("--hold-out", hold_out),
            trained_on=parse_factors("--trained-on", trained_on),
            seed=seed,
            threads=threads,
            ray=ray,
            on_progress=show,
        )
    if as_json:
        print(json.dumps(standings.summary, indent=2))
    else:
        for table in tables.main_tables(standings, pairs) + tables.achievement_tables(standings) * achievements:
            print_results(table)
        out.print(tables.protocol(standings), style="dim")
    if csv:
        write_atomically(csv, to_csv(standings).encode("utf-8-sig", "replace"))  # the mark tells Excel the encoding
    if report:
        write_atomically(report, to_html(standings, pairs, context.obj))
