"""The arena's results as CSV, with one figure to a row."""

import csv
import io
import itertools
from collections.abc import Iterator
from typing import Any

from navalrogue_agents.arena.standings import Standings, Summary
from navalrogue_agents.gaps import MEASURES

COLUMNS = (
    "table",
    "env",
    "agent",
    "other",
    "measure",
    "value",
    "low",
    "high",
    "levels",
    "seed",
    "version",
    "rules_hash",
)

_NESTED = {"style": "", "achievements": "achievement.", "statistics": "mean."}  # and what their measures start with


def _as_text(cell: Any) -> Any:
    """A spreadsheet would take some text for a formula. An apostrophe tells it not to."""
    is_formula = isinstance(cell, str) and (cell[:1].isspace() or cell.startswith(("=", "+", "-", "@")))
    return f"'{cell}" if is_formula else cell


def _figures(record: Summary, prefix: str = "") -> Iterator[list[Any]]:
    """Each measure with its value and interval."""
    for name, value in record.items():
        if name in _NESTED:
            yield from _figures(value, _NESTED[name])
        elif isinstance(value, int | float) and name != "seed":
            yield [prefix + name, value, *(record.get(f"{name}_ci") or ("", ""))]


def _rows(summary: Summary) -> Iterator[list[Any]]:
    for table in ("ratings", "pairs") if summary["duel"] else ():
        for row in summary["duel"][table]:
            yield from ([table, "Duel", row["agent"], row.get("opponent", ""), *cells] for cells in _figures(row))
    for env, rows in summary["single_seat"].items():
        for row in rows:
            yield from (["single_seat", env, row["agent"], row["opponent"], *cells] for cells in _figures(row))
            for gap, measure in itertools.product(row["generalisation"], MEASURES):
                head = ["generalisation", env, row["agent"], gap["factor"]]
                yield from ([*head, *cells] for cells in _figures(gap[measure], f"{measure}."))
    for row in summary["differences"]:
        cells = [row[key] for key in ("env", "agent", "other", "measure", "difference")]
        yield ["differences", *cells, *row["difference_ci"]]
    for row in summary["methods"]:
        yield ["methods", row["env"], row["method"], "", row["measure"], row["iqm"], *row["iqm_ci"]]


def to_csv(standings: Standings) -> str:
    summary, hashes, text = standings.summary, standings.hashes(), io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(COLUMNS)
    for row in _rows(summary):
        writer.writerow(
            map(_as_text, [*row, summary["levels"], summary["seed"], summary["version"], hashes[row[1]]])
        )
    return text.getvalue()
