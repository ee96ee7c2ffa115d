"""The arena's results as tables of text, which the terminal and the report both show."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

from navalrogue_agents.arena.standings import Standings, Summary

STYLES = {
    "accuracy": "accuracy",
    "range_m": "range, m",
    "upwind_share": "time upwind",
    "volleys_per_min": "volleys a minute",
    "stuck_share": "time stuck",
}
_PATTERNS = {"rating": ".0f", "range_m": ".0f", "volleys_per_min": ".1f", "mean_runs_won": ".2f"}  # or a percentage
_PATTERNS |= {"achievement_score": ".1f", "mean_reward": ".2f"}
_FEW_LEVELS = 30


class Cell(NamedTuple):
    text: str
    detail: str = ""  # shown beneath
    share: float | None = None  # from 0 to 1, where the cell is to be shaded


class Table(NamedTuple):
    title: str
    note: str
    headings: Sequence[str]
    rows: list[list[Cell]]


def written(measure: str, value: float, sign: str = "") -> str:
    return format(value, f"{sign or '-'}z{_PATTERNS.get(measure, '.1%')}")


def _figure(record: Summary, key: str, measure: str = "", sign: str = "") -> Cell:
    """With its interval. `measure` says how it is written, if `key` does not."""
    if record[key] is None:
        return Cell("none")
    ends = [written(measure or key, end, sign).removesuffix("%") for end in record.get(f"{key}_ci") or ()]
    return Cell(
        written(measure or key, record[key], sign), (" to " if sign or "-" in "".join(ends) else "-").join(ends)
    )


def protocol(standings: Standings) -> str:
    summary = standings.summary
    hashes = ", ".join(f"{env} {digits}" for env, digits in standings.hashes().items())
    return "navalrogue {version}; levels: {levels}; seed {seed}; rules and settings: ".format_map(summary) + hashes


def ratings(duel: Summary) -> Table:
    games, counts = duel["games_per_pair"], ("wins", "losses", "draws", "timeouts")
    note = (
        f"Each pair plays {games:,} duels: {games // 2:,} from each side. Ratings are Bradley-Terry, with a mean "
        "of 1000; a lead of 400 is odds of ten to one. A draw or a timeout scores half. Intervals are 95%."
    )
    warning = f" On under {_FEW_LEVELS} levels they are too narrow to trust." * (games // 2 < _FEW_LEVELS)
    rows = [
        [Cell(row["agent"]), _figure(row, "rating"), _figure(row, "score"), *(Cell(f"{row[n]:,}") for n in counts)]
        for row in duel["ratings"]
    ]
    return Table("Ratings", note + warning, ["agent", "rating", "score", *counts], rows)


def pairwise(duel: Summary) -> Table:
    names, cells = [row["agent"] for row in duel["ratings"]], {}
    for pair in duel["pairs"]:
        text, interval, _ = _figure(pair, "score")
        timeouts = f"\n{pair['timeouts']:,} timed out" * (pair["timeouts"] > 0)
        cells[pair["agent"], pair["opponent"]] = Cell(text, interval + timeouts, pair["score"])
    rows = [[Cell(name), *(cells.get((name, other), Cell("")) for other in names)] for name in names]
    return Table("Pair by pair", "The score of the row's agent against the column's.", ["agent", *names], rows)


def style(duel: Summary) -> Table:
    note = "Over all of an agent's duels, in both seats. Range and time upwind count while the foe is in sight."
    rows = [[Cell(row["agent"]), *(_figure(row["style"], name) for name in STYLES)] for row in duel["ratings"]]
    return Table("Style", note, ["agent", *STYLES.values()], rows)


def single_seat(env: str, results: list[Summary]) -> Table:
    note = "Each agent plays the same {episodes:,} episodes against {opponent}. The score is over achievements."
    note += " The allies are {ally}." * bool(results[0]["ally"])
    rows = [
        [
            Cell(row["agent"]),
            *(_figure(row, key) for key in ("win_rate", "loss_rate", "timeout_rate", "mean_runs_won")),
            Cell(f"{row['mean_seconds']:,.0f}"),
            Cell(f"{row['score']:.1f}"),
        ]
        for row in results
    ]
    headings = ["agent", "win", "loss", "timeout", "runs won", "seconds", "score"]
    return Table(env, note.format_map(results[0]), headings, rows)


def gap_title(env: str) -> str:
    return f"Generalisation in {env}"


def _listed(conditions: Summary) -> str:
    return "; ".join(f"{factor} {text}" for factor, text in conditions.items())


def generalisation(env: str, results: list[Summary]) -> Table:
    whole = results[0]["generalisation"][-1]
    note = (
        f"Trained on: {_listed(whole['trained_on'])}. Held out: {_listed(whole['hold_out'])}. Both sides play the "
        f"same {results[0]['episodes']:,} episodes, by level and seed. A gap is the figure on what was trained on, "
        "less that on what was held out, and is clear when its 95% interval leaves out zero."
    )
    rows = [
        [
            Cell(row["agent"]),
            Cell(gap["factor"]),
            *(_figure(gap["win_rate"], side) for side in ("seen", "held_out")),
            _figure(gap["win_rate"], "gap", sign="+"),
            _figure(gap["score"], "gap", "achievement_score", "+"),
            _figure(gap["mean_reward"], "gap", "mean_reward", "+"),
        ]
        for row in results
        for gap in row["generalisation"]
    ]
    headings = ["agent", "held out", "win, trained on", "win, held out", "win gap", "score gap", "reward gap"]
    return Table(gap_title(env), note, headings, rows)


def _measure_headings(records: list[Summary]) -> list[str]:
    return list(dict.fromkeys(f"{record['env']} {record['measure'].replace('_', ' ')}" for record in records))


def differences(standings: Standings, pairs: Sequence[tuple[str, str]] = ()) -> Table:
    """Of `pairs`, or of each agent and the next in the ranking."""
    found = [standings.difference(*pair) for pair in pairs or itertools.pairwise(standings.ranking())]
    rows = [
        [
            Cell("{agent} over {other}".format_map(leads[0])),
            *(_figure(x, "difference", x["measure"], "+") for x in leads),
        ]
        for leads in found
    ]
    note = "The two agents are compared level by level. A lead is clear when its interval leaves out zero."
    return Table("Paired differences", note, ["lead", *_measure_headings(found[0])], rows)


def methods(records: list[Summary]) -> Table:
    rows = []
    for name, group in itertools.groupby(records, lambda record: record["method"]):
        own = list(group)
        rows.append([Cell(name, f"{len(own[0]['runs'])} runs"), *(_figure(x, "iqm", x["measure"]) for x in own)])
    note = "The interquartile mean of each method's runs. The interval resamples both runs and levels."
    return Table("Training runs", note, ["method", *_measure_headings(records)], rows)


def achievements(env: str, results: list[Summary]) -> Table:
    rates = {name: [row["achievements"][name] for row in results] for name in results[0]["achievements"]}
    rows = [
        [Cell(name), *(Cell(f"{rate:.0%}", "", rate) for rate in row)] for name, row in rates.items() if any(row)
    ]
    note = "The share of episodes in which each was earned. Those that nobody earned are left out."
    return Table(f"Achievements in {env}", note, ["achievement", *(row["agent"] for row in results)], rows)


def main_tables(standings: Standings, pairs: Sequence[tuple[str, str]] = ()) -> list[Table]:
    summary = standings.summary
    return [
        *(table(summary["duel"]) for table in (ratings, pairwise, style) if summary["duel"]),
        *itertools.starmap(single_seat, summary["single_seat"].items()),
        *(generalisation(env, rows) for env, rows in summary["single_seat"].items() if rows[0]["generalisation"]),
        *([differences(standings, pairs)] if summary["differences"] else []),
        *([methods(summary["methods"])] if summary["methods"] else []),
    ]


def achievement_tables(standings: Standings) -> list[Table]:
    summary = standings.summary
    duel = {"Duel": summary["duel"]["ratings"]} if summary["duel"] else {}
    return list(itertools.starmap(achievements, (duel | summary["single_seat"] | duel).items()))
