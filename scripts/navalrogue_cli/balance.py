"""`navalrogue balance`."""

import json
from typing import Annotated

from typer import Option

from navalrogue_cli.options import Config, Json, Levels, Threads, parse_levels


def balance(
    count: Annotated[int, Option(metavar="N", help="Levels for each row.")] = 1000,
    expedition: Annotated[bool, Option("--expedition", help="Check Expedition, not duels and voyages.")] = False,
    levels: Levels = "test",
    config: Config = None,
    threads: Threads = 2,
    as_json: Json = False,
) -> None:
    """Check the balance of the game, or of your own settings, with the shipped trees."""
    from navalrogue_agents.balance import check_balance, check_expedition
    from navalrogue_cli import terminal

    checks = []
    with terminal.err.status("Playing") as status:
        for check in (check_expedition if expedition else check_balance)(
            count, parse_levels(levels), config, threads
        ):
            checks.append(check)
            status.update(f"Playing: {len(checks)} rows done")
    if as_json:
        print(json.dumps([check._asdict() for check in checks], indent=2))
    else:
        terminal.print_table(
            ["check", "measured", "target", "met"], [[*check[:3], terminal.verdict(check.met)] for check in checks]
        )
