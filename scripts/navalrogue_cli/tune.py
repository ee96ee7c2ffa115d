"""`navalrogue tune`."""

import contextlib
import json
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from navalrogue_cli.options import Ally, Config, Env, Json, Opponent, Ray, Seed, Threads, parse_opponent
from navalrogue_cli.train import parse_reward

Ports = Annotated[
    list[str] | None,
    Option(
        "--port",
        metavar="NAME[=LOW:HIGH]",
        help="A port to tune, or a pattern of them. Repeatable.  [default: the numbers in the tree's own file]",
    ),
]
Out = Annotated[Path | None, Option(metavar="FILE", help="The new tree.  [default: TREE-tuned.xml]")]


def _parse_ports(options: Sequence[str]) -> dict[str, Any]:
    parts = (option.partition("=") for option in options)
    return {name: span.split(":") if equals else None for name, equals, span in parts}


def _list_ports(tree: str, as_json: bool) -> None:
    from navalrogue_agents.tuning import list_knobs
    from navalrogue_cli.terminal import print_table

    knobs = list_knobs(tree)
    if as_json:
        listed = {k.name: {"value": k.value, "range": [k.low, k.high], "by_default": k.usual} for k in knobs}
        print(json.dumps(listed, indent=2))
    else:
        rows = ([k.name, f"{k.value:g}", f"{k.low:g} to {k.high:g}", "yes" * k.usual] for k in knobs)
        print_table(["port", "value", "range", "tuned by default"], rows)


def _print_summary(summary: Mapping[str, Any]) -> None:
    from navalrogue_cli.terminal import out, print_table

    scores = summary["validation"].values()
    print_table(
        ["", "before", "after", "range"],
        [
            *(
                [name, f"{port['before']:g}", f"{port['after']:g}", "{:g} to {:g}".format(*port["range"])]
                for name, port in summary["ports"].items()
            ),
            ["reward on validation levels", *(f"{score['mean_reward']:.3f}" for score in scores)],
            ["wins on validation levels", *(f"{score['win_rate']:.1%}" for score in scores)],
        ],
    )
    if summary["without_effect"]:
        out.print(f"Left alone, as they had no effect: {', '.join(summary['without_effect'])}", style="dim")
    if not summary["improved"]:
        out.print("Nothing beat the original, so its values are kept. Try more --episodes or --generations.")
    out.print("Wrote {path} after {episodes:,} episodes, {steps:,} steps.".format_map(summary), soft_wrap=True)


def tune(
    tree: Annotated[str, Argument(metavar="TREE", help="A shipped tree's name, or an XML file.")],
    env: Env = "Duel",
    reward: Annotated[str, Option(metavar="PRESET", help="The reward to maximise, as in train.")] = "shaped",
    opponent: Opponent = "corsair",
    ally: Ally = None,
    ports: Ports = None,
    list_ports: Annotated[
        bool, Option("--list", help="Only list the ports, with their values and ranges.")
    ] = False,
    out: Out = None,
    generations: Annotated[int, Option(metavar="N", help="Of CMA-ES.")] = 30,
    population: Annotated[
        int | None, Option(metavar="N", help="Candidates in a generation.  [default: by the number of ports]")
    ] = None,
    episodes: Annotated[int, Option(metavar="N", help="For each candidate.")] = 100,
    config: Config = None,
    seed: Seed = 0,
    threads: Threads = 1,
    ray: Ray = None,
    as_json: Json = False,
) -> None:
    """Set a tree's numeric ports for a reward, and write a new tree file."""
    from navalrogue_agents import tuning
    from navalrogue_cli.agents import look_in_working_directory
    from navalrogue_cli.terminal import progress_bar

    if list_ports:
        _list_ports(tree, as_json)
        return
    look_in_working_directory(opponent, ally or "")
    with (
        contextlib.redirect_stdout(sys.stderr),  # an opponent may print, and so may Ray
        progress_bar("tuning", hidden=as_json, logged=not as_json) as show,
    ):
        result = tuning.tune(
            tree,
            env,
            reward=reward if reward.isidentifier() else parse_reward(reward),
            ports=_parse_ports(ports or ()),
            out=out,
            generations=generations,
            population=population,
            episodes=episodes,
            seed=seed,
            on_progress=show,
            opponent=parse_opponent(opponent),
            ally=ally,
            config=config,
            threads=threads,
            ray=ray,
        )
    if as_json:
        print(json.dumps(result.summary, indent=2))
    else:
        _print_summary(result.summary)
