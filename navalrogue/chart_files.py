"""Reads a hand-made chart from a text file or a PNG. `docs/terrain.md` describes both."""

import io
import os
import string
import struct
import textwrap
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from navalrogue.errors import NavalRogueError, read_limited
from navalrogue.settings.hand_made import (
    MAX_CELLS,
    PORT,
    SEA,
    SYMBOLS,
    TEXT_CELLS,
    ChartFault,
    HandMade,
    check_rows,
)

SHIPPED = {path.stem: path for path in (Path(__file__).parent / "charts").glob("*.txt")}

MAX_TEXT_BYTES = 1 << 18
MAX_PICTURE_BYTES = 1 << 23
MAX_DOT_PX = 24  # across a mark in a picture

_COMMENT = ";"
_SPELLINGS = str.maketrans(string.ascii_lowercase + "~", string.ascii_uppercase + SEA)
_PNG_START = b"\x89PNG\r\n\x1a\n"
_TOLERANCE = 120  # the farthest that a pixel may be from a symbol's colour, in RGB


class ChartFile(NamedTuple):
    chart: HandMade
    explain: Callable[[ChartFault], NavalRogueError]  # names the fault's place in the file


def read_chart(path: str | os.PathLike[str]) -> ChartFile:
    path = Path(path)
    return _read_picture(path) if path.suffix.lower() == ".png" else _read_text(path)


def _checked(
    path: Path, draw_rows: Callable[[], list[str]], cells_per_symbol: int, locate: Callable[[int, int], str]
) -> ChartFile:
    def explain(fault: ChartFault) -> NavalRogueError:
        return NavalRogueError(f"chart {path}, {locate(fault.row, fault.column)}: {fault.reason}")

    try:
        rows = draw_rows()
        check_rows(rows, cells_per_symbol)
    except ChartFault as fault:
        raise explain(fault) from None
    return ChartFile(HandMade(name=path.stem, rows=rows, cells_per_symbol=cells_per_symbol), explain)


def _read_text(path: Path) -> ChartFile:
    contents = read_limited(path, "chart", MAX_TEXT_BYTES)
    try:
        text = contents.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = contents.count(b"\n", 0, error.start) + 1
        raise NavalRogueError(
            f"chart {path}, line {line}: not UTF-8 text. Save it as UTF-8, or as a .png"
        ) from None
    stripped = (line.partition(_COMMENT)[0].rstrip() for line in io.StringIO(text, newline=None))
    lines = {number: line for number, line in enumerate(stripped, 1) if line}
    if not lines:
        raise NavalRogueError(f"chart {path} has no rows of symbols")
    rows, numbers = textwrap.dedent("\n".join(lines.values())).translate(_SPELLINGS).split("\n"), list(lines)
    indent = len(lines[numbers[0]]) - len(rows[0])
    return _checked(
        path, lambda: rows, TEXT_CELLS, lambda row, column: f"line {numbers[row]}, column {indent + column + 1}"
    )


def _read_picture(path: Path) -> ChartFile:
    from PIL.PngImagePlugin import PngImageFile

    contents = read_limited(path, "chart", MAX_PICTURE_BYTES)
    if not contents.startswith(_PNG_START):
        raise NavalRogueError(f"chart {path} is not a PNG file")
    try:
        with PngImageFile(io.BytesIO(contents)) as image:
            if max(image.size) > MAX_CELLS:
                size = f"{image.width:,} by {image.height:,} pixels"
                raise NavalRogueError(f"chart {path} is too large: {size}; the limit is {MAX_CELLS:,} a side")
            pixels = np.asarray(image.convert("RGBA"))
    except NavalRogueError:
        raise
    except (OSError, SyntaxError, ValueError, EOFError, IndexError, struct.error):
        raise NavalRogueError(f"chart {path} is a damaged PNG file") from None
    return _checked(path, lambda: _rows_of(pixels), 1, lambda row, column: f"pixel x={column}, y={row}")


def _hex(colour: Any) -> str:
    return f"#{bytes(colour).hex()}"


def _rows_of(pixels: NDArray[np.uint8]) -> list[str]:
    """Each pixel is the symbol of the nearest colour, or sea if it is transparent."""
    colours = np.where(pixels[..., 3:] < 128, SYMBOLS[SEA].colour, pixels[..., :3]).astype(np.float32)
    palette = np.array([symbol.colour for symbol in SYMBOLS.values()], np.float32)
    nearest = ((palette**2).sum(-1) - 2 * colours @ palette.T).argmin(-1)
    strays = np.argwhere(((colours - palette[nearest]) ** 2).sum(-1) > _TOLERANCE**2)
    if len(strays):
        row, column = strays[0].tolist()
        legend = ", ".join(f"{_hex(symbol.colour)} {symbol.name}" for symbol in SYMBOLS.values())
        raise ChartFault(row, column, f"unknown colour {_hex(pixels[row, column, :3])}. Choose from: {legend}")
    keys = np.array(list(SYMBOLS))[nearest]
    for key, symbol in SYMBOLS.items():
        if symbol.most:
            _shrink_dots(keys, key)
    return list(keys.view(f"U{keys.shape[1]}")[:, 0].tolist())


def _shrink_dots(keys: NDArray[np.str_], key: str) -> None:
    """Touching pixels of a mark's colour are one mark, at their centre."""
    left, symbol, centres = keys == key, SYMBOLS[key], list[tuple[int, int]]()
    keys[left] = "#" if key == PORT else SEA
    while left.any() and len(centres) <= symbol.most:
        top, start = divmod(int(left.argmax()), left.shape[1])
        dot, left[top, start] = [(top, start)], False
        for row, column in dot:  # grows as it is read
            if max(row - top, abs(column - start)) >= MAX_DOT_PX:
                colour = f"{_hex(symbol.colour)} marks the {symbol.name}"
                raise ChartFault(top, start, f"{colour}, and a mark is a dot of at most {MAX_DOT_PX} pixels across")
            first_row, first_column = max(row - 1, 0), max(column - 1, 0)
            around = left[first_row : row + 2, first_column : column + 2]
            dot += [(first_row + down, first_column + across) for down, across in np.argwhere(around).tolist()]
            around[:] = False
        centres.append((sum(row for row, _ in dot) // len(dot), sum(column for _, column in dot) // len(dot)))
    for centre in centres:
        keys[centre] = key
