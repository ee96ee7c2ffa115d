"""The `navalrogue` command.

A sub-command's module imports the game inside its function, so that `--help` never waits for it.
"""

import io
import shlex
import sys
from collections.abc import Sequence

import typer

from navalrogue_cli import tree
from navalrogue_cli.arena import arena
from navalrogue_cli.balance import balance
from navalrogue_cli.bench import bench
from navalrogue_cli.dataset import dataset
from navalrogue_cli.evaluate import evaluate
from navalrogue_cli.map import map_level
from navalrogue_cli.options import AllowPickle
from navalrogue_cli.play import play
from navalrogue_cli.replay import replay
from navalrogue_cli.train import train
from navalrogue_cli.tune import tune
from navalrogue_cli.watch import watch

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)


@app.callback()
def navalrogue(plugin: tree.Plugins = None, allow_pickle: AllowPickle = False) -> None:
    """A naval roguelite to play, and to train agents on."""
    tree.load_plugins(plugin)
    if allow_pickle:
        from navalrogue_envs.policies.sb3_models import command_line

        command_line.allow_pickle = True


# Sub-commands, in the order that `--help` lists them.
app.command()(play)
app.command()(watch)
app.command()(replay)
app.command()(train)
app.command()(evaluate)
app.command()(arena)
app.command()(tune)
app.command()(dataset)
app.command("map")(map_level)
app.add_typer(tree.app, name="tree")
app.command()(balance)
app.command()(bench)


def main(arguments: Sequence[str] | None = None) -> None:
    """Always ends in SystemExit. Bad input becomes one message on standard error, and status 1."""
    words = sys.argv[1:] if arguments is None else arguments
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # users' names may be outside its encoding
    try:
        app(words, prog_name="navalrogue", obj=shlex.join(["navalrogue", *words]))  # for commands that record it
    except (ValueError, OSError, MemoryError) as error:
        from navalrogue.errors import NavalRogueError

        if not isinstance(error, NavalRogueError | OSError | MemoryError):
            raise
        print(f"Error: {str(error) or type(error).__name__}", file=sys.stderr)
        sys.exit(1)
