"""The arena's results as one HTML page, with no script and nothing to fetch."""

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from navalrogue.state import TICK_S, Outcome
from navalrogue_agents.arena import tables
from navalrogue_agents.arena.standings import Standings, Summary
from navalrogue_agents.arena.tables import Cell, Table
from navalrogue_agents.arena.tracks import draw_fight
from navalrogue_agents.plots import COLOURS, Format, Interval, compact, element, escape, interval_plot, percent

MAX_FIGHTS = 15

_HEAD = """<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>navalrogue arena</title>"""
_ENDINGS = {
    Outcome.VICTORY: "{0} sinks {1}",
    Outcome.SUNK: "{1} sinks {0}",
    Outcome.DRAW: "{0} and {1} both sink",
    Outcome.TIMEOUT: "{0} and {1} run out of time",
}
_FIGHTS_NOTE = (
    "One of the rated games of each pair, chosen before it was played. A ring is a start, a dot a hit taken, "
    "and a cross a sinking. Grey is off the map."
)

Palette = Mapping[str, str]


def _swatch(colour: str) -> str:
    return element("span", class_="swatch", style=f"background:{colour}")


def _cell(tag: str, cell: Cell, prefix: str = "", middle: float = 0.0) -> str:
    """Shares above `middle` are shaded blue, and those below it orange."""
    contents = prefix + escape(cell.text) + (element("small", escape(cell.detail)) if cell.detail else "")
    if cell.share is None:
        return element(tag, contents)
    tint, depth = COLOURS[cell.share < middle], abs(cell.share - middle) / (1 - middle)
    return element(tag, contents, style=f"background:{tint}{round(90 * depth):02x}")


def _table(table: Table, palette: Palette) -> str:
    of_agents = table.headings[0] == "agent"
    rows = [
        element(
            "tr",
            _cell("th", name, _swatch(palette[name.text]) if of_agents else ""),
            *(_cell("td", cell, middle=0.5 * of_agents) for cell in cells),
        )
        for name, *cells in table.rows
    ]
    head = element("thead", element("tr", *(element("th", escape(heading)) for heading in table.headings)))
    return element("div", element("table", head, element("tbody", *rows)), class_="scroll")


def _note(text: str) -> str:
    return element("p", escape(text), class_="note")


def _section(title: str, note: str, pictures: Iterable[str], table: str = "") -> str:
    plots = element("div", *pictures, class_="plots")
    return element("section", element("h2", escape(title)), _note(note), plots, table)


def _plot(records: Mapping[str, Summary], key: str, title: str, ticks: Format, width: int, palette: Palette) -> str:
    rows = [
        Interval(name, record[key], *record[f"{key}_ci"], colour=palette[name])  # type: ignore[misc]
        for name, record in records.items()
        if record[f"{key}_ci"]
    ]
    return interval_plot(rows, title, ticks, width) if rows else ""


def _gap_plot(results: list[Summary], palette: Palette) -> str:
    rows = [
        Interval(f"{row['agent']}, {gap['factor']}", wins["gap"], *wins["gap_ci"], colour=palette[row["agent"]])  # type: ignore[misc]
        for row in results
        for gap in row["generalisation"]
        for wins in [gap["win_rate"]]
    ]
    return interval_plot(rows, "gap in win rate", percent, 1010) if rows else ""


def _plots(summary: Summary, palette: Palette) -> dict[str, list[str]]:
    """By the title of the table that they go with."""
    plots = {
        env: [_plot({row["agent"]: row for row in rows}, "win_rate", "win rate", percent, 1010, palette)]
        for env, rows in summary["single_seat"].items()
    }
    for env, rows in summary["single_seat"].items():
        plots[tables.gap_title(env)] = [_gap_plot(rows, palette)]
    if summary["duel"]:
        rated = {row["agent"]: row for row in summary["duel"]["ratings"]}
        styles = {name: row["style"] for name, row in rated.items()}
        plots["Ratings"] = [_plot(rated, "rating", "rating", compact, 1010, palette)]
        plots["Style"] = [
            _plot(styles, key, tables.STYLES[key], ticks, 350, palette)
            for key, ticks in (("accuracy", percent), ("range_m", compact), ("upwind_share", percent))
        ]
    return plots


def _fights(standings: Standings, palette: Palette) -> Iterator[str]:
    """Of the pairs among the best agents first."""
    ranking = standings.ranking()
    pairs = ((better, name) for place, name in enumerate(ranking) for better in ranking[:place])
    for pair in itertools.islice(pairs, MAX_FIGHTS):
        fight, colours = standings.legs[pair].sample, [palette[name] for name in pair]
        ending = _ENDINGS[fight.outcome]
        names = (_swatch(colour) + element("b", escape(name)) for name, colour in zip(pair, colours, strict=True))
        detail = element("small", f"level {fight.level}, {fight.ticks * TICK_S:.0f} s")
        caption = element("figcaption", ending.format(*names), detail)
        yield element("figure", draw_fight(fight, colours, ending.format(*pair)), caption)


def _verdict(standings: Standings) -> str:
    best, *others = standings.ranking()
    if not others:
        return best
    lead = standings.difference(best, others[0])[0]
    measure = f"{lead['env']} {lead['measure'].replace('_', ' ')}"
    if lead["difference_ci"][0] < 1e-6:
        return f"{best} and {others[0]} have the best {measure}, and these games do not separate them."
    margin = tables.written(lead["measure"], lead["difference"], "+")
    return f"{best} has the best {measure}, {margin} over {others[0]}."


def to_html(standings: Standings, pairs: Sequence[tuple[str, str]] = (), command: str = "") -> str:
    """`pairs` are those whose paired differences to show. `command` is quoted as what made the page."""
    palette = dict(zip(standings.ranking(), itertools.cycle(COLOURS)))
    plots = _plots(standings.summary, palette)
    sections = [
        _section(table.title, table.note, plots.get(table.title, ()), _table(table, palette))
        for table in tables.main_tables(standings, pairs)
    ]
    if standings.legs:
        sections.append(_section("Sample fights", _FIGHTS_NOTE, _fights(standings, palette)))
    for table in tables.achievement_tables(standings):
        title = element("summary", element("h2", escape(table.title)))
        sections.append(
            element("section", element("details", title, _note(table.note), _table(table, palette), open=""))
        )
    header = element(
        "header",
        element("h1", "navalrogue arena"),
        element("p", escape(_verdict(standings))),
        *map(_note, filter(None, (tables.protocol(standings), command))),
    )
    css = element("style", Path(__file__).with_suffix(".css").read_text("utf-8"))
    return f"{_HEAD}{css}</head>{element('body', header, element('main', *sections))}</html>\n"
