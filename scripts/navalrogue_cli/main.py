"""The `navalrogue` command.

A sub-command's module imports the game inside its function, so that `--help` never waits for it.
"""

import sys
from collections.abc import Sequence

import typer

from navalrogue_cli import tree

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)


@app.callback()
def navalrogue(plugin: tree.Plugins = None) -> None:
    """A naval roguelite to play, and to train agents on."""
    tree.load_plugins(plugin)


# Sub-commands, in the order that `--help` lists them: `app.command()(module.function)`.
app.add_typer(tree.app, name="tree")


def main(arguments: Sequence[str] | None = None) -> None:
    """Always ends in SystemExit. Bad input becomes one message on standard error, and status 1."""
    try:
        app(arguments, prog_name="navalrogue")
    except ValueError as error:
        from navalrogue.errors import NavalRogueError

        if not isinstance(error, NavalRogueError):
            raise
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(1)
