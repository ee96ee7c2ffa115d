"""`navalrogue bench`."""

import json
from typing import Annotated

from typer import Argument, Option

from navalrogue_cli.options import Json

_SUITES_HELP = "Any of steps, scale, variety, start, training, tools, pixels and window.  [default: all]"


def bench(
    suites: Annotated[list[str] | None, Argument(metavar="[SUITE...]", help=_SUITES_HELP)] = None,
    peer_python: Annotated[
        str | None, Option("--peer-python", metavar="PATH", help="A Python that has PufferLib 3.0, to time it too.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Time every interface, beside CartPole-v1 and against the targets. Keep the machine otherwise idle."""
    from navalrogue.errors import MissingExtra, NavalRogueError, unknown
    from navalrogue_cli import terminal
    from navalrogue_cli.bench_suites import SUITES

    for name in suites or ():
        if name not in SUITES:
            raise NavalRogueError(unknown("suite", name, SUITES))
    rows = []
    for name in suites or SUITES:
        try:
            with terminal.err.status(f"Timing {name}"):
                for row in SUITES[name](peer_python):
                    rows.append(row)
        except MissingExtra as error:
            terminal.err.print(f"The rest of {name} is not timed. {error}")
    if as_json:
        print(json.dumps([row._asdict() for row in rows], indent=2))
        return
    terminal.print_table(
        ["work", "measured", "x CartPole", "target", "met"],
        [
            [
                row.work,
                f"{row.value:,.{0 if row.value >= 100 else 2}f} {row.unit}",
                f"{row.times_cartpole:.1f}" if row.times_cartpole else "",
                row.target,
                terminal.verdict(row.met),
            ]
            for row in rows
        ],
    )
