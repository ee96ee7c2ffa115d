"""`navalrogue tree`: copy, check and draw behaviour trees, and write the editors' palette."""

import contextlib
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from navalrogue_cli.options import Config, Env, Level, Opponent, parse_opponent

if TYPE_CHECKING:
    from navalrogue.ai import Tree

app = Typer(no_args_is_help=True, rich_markup_mode=None, help="Copy, check and draw behaviour trees.")

_TREE_HELP = "corsair, privateer, admiral or an XML file."
_DRAWINGS = (".svg", ".txt")

Plugins = Annotated[
    list[str] | None,
    Option(
        "--plugin", metavar="MODULE", help="A module or .py file to run first, which registers leaves for trees."
    ),
]


def load_plugins(plugins: list[str] | None) -> None:
    for plugin in plugins or ():
        from navalrogue.ai.plugins import load_plugin

        with contextlib.redirect_stdout(sys.stderr):  # what it prints is no part of a command's JSON
            load_plugin(plugin)


def _deliver(text: str, out: Path | None) -> None:
    from navalrogue.files import write_atomically

    if out is None:
        print(text)
    else:
        write_atomically(out, f"{text}\n")
        print(f"Wrote {out}")


@app.command()
def copy(
    name: Annotated[str, Argument(metavar="NAME", help="corsair, privateer or admiral.")],
    file: Annotated[Path, Argument(metavar="FILE", help="A new XML file.")],
) -> None:
    """Copy a shipped tree, with the files that it includes. Nothing is overwritten."""
    from navalrogue.ai import load_tree, shipped_trees
    from navalrogue.errors import NavalRogueError, unknown

    if name not in shipped_trees():
        raise NavalRogueError(unknown("tree", name, shipped_trees()))
    main, *included = load_tree(name).files
    if file.suffix.lower() != ".xml":
        raise NavalRogueError(f"{file} must end in .xml")
    if file.name.lower() in (path.name for path in included):
        raise NavalRogueError(f"{name} includes a file called {file.name}: choose another name")
    if file.exists():
        raise NavalRogueError(f"{file} exists already: choose another name")
    for source, target in ((main, file), *((path, file.with_name(path.name)) for path in included)):
        if target.exists():
            print(f"Kept {target}, which {file} includes")
        else:
            _deliver(source.read_text("utf-8").rstrip(), target)


@app.command()
def check(trees: Annotated[list[str], Argument(metavar="TREE...", help=_TREE_HELP)]) -> None:
    """Load each tree as an environment would, and stop at the first fault."""
    from navalrogue.ai import load_tree

    for name in trees:
        tree = load_tree(name)
        print(f"{name} is valid. Nodes: {len(tree.nodes)}, keys: {len(tree.keys)}, files: {len(tree.files)}.")


def _statuses(tree: "Tree", steps: int, env: str, level: int, opponent: str, config: Path | None) -> list[str]:
    from navalrogue.state import PLAYER
    from navalrogue_envs.single import NavalRogueEnv

    game = NavalRogueEnv(env, captain=tree, opponent=parse_opponent(opponent), config=config)
    game.reset(seed=0, options={"level": level})
    for _ in range(steps):
        _, _, terminated, truncated, _ = game.step(game.action_space.sample())  # the captain ignores it
        if terminated or truncated:
            break
    return game.node_statuses(PLAYER)


@app.command()
def show(
    name: Annotated[str, Argument(metavar="TREE", help=_TREE_HELP)],
    out: Annotated[Path | None, Option("--out", metavar="FILE", help="Write an .svg or .txt file.")] = None,
    after: Annotated[
        int | None,
        Option(min=1, metavar="STEPS", help="Sail the player's ship this long, and show each node's last status."),
    ] = None,
    env: Env = "Duel",
    level: Level = 100_000,
    opponent: Opponent = "corsair",
    config: Config = None,
) -> None:
    """Draw a tree, with its subtrees in place."""
    from navalrogue.ai import load_tree
    from navalrogue.ai.diagrams import as_svg, as_text
    from navalrogue.errors import NavalRogueError

    if out and out.suffix.lower() not in _DRAWINGS:
        raise NavalRogueError(f"--out must end in {' or '.join(_DRAWINGS)}, unlike {out}")
    tree = load_tree(name)
    statuses = _statuses(tree, after, env, level, opponent, config) if after else None
    _deliver((as_svg if out and out.suffix.lower() == ".svg" else as_text)(tree, statuses), out)


@app.command()
def palette(
    out: Annotated[
        Path | None, Option("--out", metavar="FILE", help="Write a new file, or an older palette.")
    ] = None,
) -> None:
    """Print the nodes and their ports as the TreeNodesModel that Groot2 imports."""
    from navalrogue.ai.palette import HEADING, palette_xml
    from navalrogue.errors import NavalRogueError

    if out and out.is_file():
        with out.open(encoding="utf-8", errors="replace") as file:
            if file.read(len(HEADING)) != HEADING:
                raise NavalRogueError(f"{out} exists and is not a palette: choose another name")
    _deliver(palette_xml(), out)
