"""A hand-made chart as settings hold it: rows of symbols, whatever file they were read from."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self

from pydantic import Field, model_validator

from navalrogue.errors import NavalRogueError
from navalrogue.settings.sections import MAX_PORTS, MAX_SHIPS, Section, figure

MIN_CELLS, MAX_CELLS = 64, 1024
TEXT_CELLS = 4


class Symbol(NamedTuple):
    name: str
    colour: tuple[int, int, int]  # in a picture
    steepness: float | None = None  # of land; None for water
    most: int = 0  # marks of this kind that a chart may have; 0 for mere ground


SEA, PLAYER, PORT, ENEMY, BOSS, BEACON = ".@PEB*"
SYMBOLS = {
    SEA: Symbol("sea", (0, 80, 240)),
    "#": Symbol("land", (20, 190, 40), 1.0),
    ":": Symbol("sand", (240, 230, 90), 0.0),
    "^": Symbol("mountain", (130, 80, 30), 3.0),
    PLAYER: Symbol("player", (255, 255, 255), most=1),
    PORT: Symbol("port", (255, 128, 0), 0.5, MAX_PORTS),
    ENEMY: Symbol("enemy", (255, 0, 0), most=MAX_SHIPS - 1),
    BOSS: Symbol("boss", (0, 0, 0), most=1),
    BEACON: Symbol("beacon", (255, 0, 255), most=4),
}
_UNKNOWN = re.compile(f"[^{re.escape(''.join(SYMBOLS))}]")


class ChartFault(NavalRogueError):
    """What is wrong at one symbol. Rows and columns count from zero, at the north-west corner."""

    def __init__(self, row: int, column: int, reason: str) -> None:
        super().__init__(row, column, reason)
        self.row, self.column, self.reason = row, column, reason

    def __str__(self) -> str:
        return f"row {self.row + 1}, column {self.column + 1}: {self.reason}"


def find_marks(rows: Sequence[str], symbol: str) -> Iterator[tuple[int, int]]:
    """The row and column of each, in reading order."""
    for row, text in enumerate(rows):
        for match in re.finditer(re.escape(symbol), text) if symbol in text else ():
            yield row, match.start()


def check_rows(rows: list[str], cells_per_symbol: int) -> None:
    most = MAX_CELLS // cells_per_symbol
    if len(rows) > most:
        raise ChartFault(most, 0, f"the chart is too large: it has {len(rows):,} rows, and the limit is {most:,}")
    for row, text in enumerate(rows):
        if len(text) > most:
            raise ChartFault(row, most, f"the chart is too large: the limit is {most:,} symbols in a row")
        if stray := _UNKNOWN.search(text):
            legend = ", ".join(f"{key} {symbol.name}" for key, symbol in SYMBOLS.items())
            raise ChartFault(row, stray.start(), f"unknown symbol {stray[0]!r}. Choose from: {legend}")
    lengths = [len(text) for text in rows]
    usual = max(dict.fromkeys(lengths), key=lengths.count)
    for row, length in enumerate(lengths):
        if length != usual:
            reason = f"the rows are ragged: this one has {length} symbols, and others have {usual}"
            raise ChartFault(row, min(length, usual), reason)
    if min(len(rows), usual) < 2:
        raise ChartFault(0, 0, "the chart is too small: it needs at least two rows of two symbols")
    for key, symbol in SYMBOLS.items():
        for count, (row, column) in enumerate(find_marks(rows, key) if symbol.most else ()):
            if count == symbol.most:
                raise ChartFault(row, column, f"one {symbol.name} mark too many: the limit is {symbol.most}")


class HandMade(Section):
    name: str = Field("chart", max_length=255, description="What to call the chart")
    rows: list[str] = Field(min_length=1, description="Its symbols, from the north-west corner")
    cells_per_symbol: int = figure(TEXT_CELLS, 1, 16, "Width of a symbol, unless `world.size_cells` is given")

    @model_validator(mode="after")
    def _check(self) -> Self:
        check_rows(self.rows, self.cells_per_symbol)
        return self

    @property
    def side(self) -> int:
        """In symbols. Sea is added round a chart that is not square."""
        return max(len(self.rows), len(self.rows[0]))

    @property
    def size_cells(self) -> int:
        return max(self.side * self.cells_per_symbol, MIN_CELLS)

    def count(self, symbol: str) -> int:
        return sum(text.count(symbol) for text in self.rows)
