"""`navalrogue evaluate`."""

import contextlib
import json
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from navalrogue_cli.options import (
    AGENT_HELP,
    Ally,
    Config,
    HoldOut,
    Json,
    Levels,
    Opponent,
    Seed,
    Threads,
    TrainedEnv,
    TrainedOn,
    parse_factors,
    parse_levels,
    parse_opponent,
)

Episodes = Annotated[
    int | None, Option(metavar="N", help="For each agent.  [default: 1000, or every level from START to STOP]")
]


def _rate(summary: Mapping[str, Any], name: str) -> str:
    low, high = summary[f"{name}_rate_ci"]
    return f"{summary[f'{name}_rate']:.1%}\n{100 * low:.1f}-{100 * high:.1f}"


def _recordings(selection: str, folder: Path, limit: int, name: str) -> Any:
    from navalrogue.files import make_folder
    from navalrogue_agents.recording import Recordings

    recordings = Recordings(selection, folder, limit, name)
    make_folder(folder)  # now, so that a bad one does not cost the results
    return recordings


def _print_tables(summaries: list[dict[str, Any]], achievements: bool) -> None:
    from navalrogue_agents.arena.tables import generalisation
    from navalrogue_cli.agents import print_results
    from navalrogue_cli.terminal import out, print_table

    first, rates = summaries[0], ("win", "loss", "draw", "timeout")
    sides = "{env} against {opponent}" + ", with {ally} as allies" * bool(first["ally"])
    out.print(f"{sides}: {{episodes:,}} episodes each, on levels: {{levels}}".format_map(first))
    print_table(
        ["agent", *rates, "seconds", "score"],
        [
            [
                one["agent"],
                *(_rate(one, name) for name in rates),
                f"{one['mean_seconds']:,.0f}",
                f"{one['score']:.1f}",
            ]
            for one in summaries
        ],
    )
    out.print("Under each rate is its 95% interval. The score is over achievements, out of 100.", style="dim")
    if first["generalisation"]:
        print_results(generalisation(first["env"], summaries))
    out.print("navalrogue {version}, rules and settings {rules_hash}".format_map(first), style="dim")
    if achievements:
        print_table(
            ["achievement", *(one["agent"] for one in summaries)],
            [[name, *(f"{one['achievements'][name]:.1%}" for one in summaries)] for name in first["achievements"]],
        )


def evaluate(
    agents: Annotated[list[str], Argument(metavar="AGENT...", help=AGENT_HELP)],
    env: TrainedEnv = None,
    opponent: Opponent = "corsair",
    ally: Ally = None,
    episodes: Episodes = None,
    levels: Levels = "test",
    config: Config = None,
    hold_out: HoldOut = None,
    trained_on: TrainedOn = None,
    seed: Seed = 0,
    threads: Threads = 1,
    achievements: Annotated[bool, Option("--achievements", help="Also list each achievement's rate.")] = False,
    record: Annotated[
        str | None, Option(metavar="WHICH", help="Save replays of each agent's losses, timeouts, wins or all.")
    ] = None,
    record_to: Annotated[Path, Option(metavar="FOLDER", help="Where those replays go.")] = Path("replays"),
    record_limit: Annotated[int, Option(metavar="N", help="The most episodes to record of one agent.")] = 20,
    as_json: Json = False,
) -> None:
    """Measure how often agents win, on the same levels."""
    import navalrogue_agents
    from navalrogue_cli.agents import load_agents, trained_env
    from navalrogue_cli.terminal import progress_bar

    summaries = []
    with contextlib.redirect_stdout(sys.stderr):  # a user's agent may print
        players = load_agents(agents, seed, opponent, ally or "", *hold_out or (), *trained_on or ())
        env = env or trained_env(players)
        for name, player in zip(agents, players, strict=True):
            recordings = _recordings(record, record_to, record_limit, name) if record else None
            with progress_bar(name, hidden=as_json) as show:
                result = navalrogue_agents.evaluate(
                    player,
                    env,
                    episodes,
                    opponent=parse_opponent(opponent),
                    levels=parse_levels(levels),
                    ally=ally,
                    config=config,
                    hold_out=parse_factors("--hold-out", hold_out),
                    trained_on=parse_factors("--trained-on", trained_on),
                    seed=seed,
                    threads=threads,
                    record=recordings,
                    on_progress=lambda done, total: show(done / total, f"{done:,} of {total:,} episodes"),
                )
            summaries.append(result.summary | {"agent": name})
            if recordings:
                summaries[-1]["replays"] = list(map(str, recordings.paths))
                print(f"{name}: replays saved in {record_to}: {len(recordings.paths)}")
    if as_json:
        print(json.dumps(summaries, indent=2))
    else:
        _print_tables(summaries, achievements)
