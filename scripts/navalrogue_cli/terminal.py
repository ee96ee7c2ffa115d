"""Terminal output. Names and paths come from users, so nothing printed here is read as markup."""

import contextlib
from collections.abc import Callable, Iterable, Iterator, Sequence

from rich import box
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn
from rich.table import Table
from rich.text import Text

out = Console(markup=False, emoji=False, highlight=False)
err = Console(markup=False, emoji=False, highlight=False, stderr=True)


def print_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """The first column holds names, and the others figures."""
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False)
    for column, heading in enumerate(headings):
        table.add_column(Text(heading), justify="right" if column else "left", overflow="fold")
    for row in rows:
        table.add_row(*map(Text, row))
    out.print(table)


@contextlib.contextmanager
def progress_bar(label: str, hidden: bool = False, logged: bool = False) -> Iterator[Callable[[float, str], None]]:
    """Gives a function of the share done and a note. Off a terminal, `logged` prints a line at each tenth."""
    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeRemainingColumn(),
        TextColumn("{task.fields[note]}", markup=False),
    )
    with Progress(*columns, console=err, transient=not logged, disable=hidden or not err.is_terminal) as progress:
        task = progress.add_task(label, total=1, note="")

        def show(share: float, note: str) -> None:
            tenths = int(10 * share)
            if logged and not err.is_terminal and tenths > int(10 * progress.tasks[0].completed):
                err.print(f"{label} [{'#' * tenths:.<10}] {share:4.0%} {note}", soft_wrap=True)
            progress.update(task, completed=share, note=note)

        yield show


def verdict(met: bool | None) -> str:
    return "" if met is None else "yes" if met else "NO"
