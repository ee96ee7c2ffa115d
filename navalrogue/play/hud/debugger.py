"""A ship's behaviour tree as it last decided, and its blackboard."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from pygame import FRect

from navalrogue.play.hud.chart import MINIMAP_RADIUS
from navalrogue.play.hud.gauges import GAUGES_HEIGHT, MARGIN
from navalrogue.play.stored.frames import STATUSES, Outline
from navalrogue.play.ui import theme
from navalrogue.play.ui.canvas import Canvas

MODES = ("hidden", "ticked nodes", "every node")

_WIDTH, _BOARD_WIDTH = 440, 230
_ROW, _INDENT, _DEEPEST = 18, 10, 18
_MARKS = {
    "inactive": ("ring", theme.FAINT),
    "running": ("play", theme.BRASS),
    "success": ("check", theme.GREEN),
    "failure": ("cross", theme.RED),
}


class Row(NamedTuple):
    node: int
    status: str
    folded: int  # how many nodes under it are not shown


def rows_of(outline: Outline, codes: list[int], fold: bool) -> list[Row]:
    """When folded, nothing shows under a node that was not ticked."""
    rows: list[Row] = []
    for index, node in enumerate(outline.nodes):
        if fold and rows and rows[-1].status == "inactive" and node.depth > outline.nodes[rows[-1].node].depth:
            rows[-1] = rows[-1]._replace(folded=rows[-1].folded + 1)
        else:
            rows.append(Row(index, STATUSES[codes[index]], 0))
    return rows


def _figure(value: complex) -> str:
    digits = 0 if abs(value) > 10 else 2
    return f"{value.real:.{digits}f}, {value.imag:.{digits}f}" if value.imag else f"{value.real:.4g}"


def board_lines(outline: Outline, board: list[complex], open_nodes: set[int]) -> list[tuple[str, str]]:
    """Keys and values, under a heading for each subtree that has its own. A folded subtree's are left out."""
    scopes = defaultdict(list)
    for key, value in zip(outline.keys, board, strict=False):
        scope, _, name = key.rpartition("/")
        scopes[scope].append((name, _figure(value)))
    lines, shown = scopes.pop("", []), set(map(str, open_nodes))
    for scope, entries in scopes.items():
        name, _, node = scope.rpartition("#")
        lines += [(name, ""), *entries] if node in shown else []
    return lines


class Debugger:
    def __init__(self, mode: str) -> None:
        self.mode = mode
        self._first = 0  # row
        self._outline: Outline | None = None
        self._height = 0  # in rows: it only grows while one tree is shown, so that the panel keeps still
        self._scrolled = False  # until then it keeps the last running node in view

    @property
    def shown(self) -> bool:
        return self.mode != "hidden"

    def next_mode(self) -> None:
        self.mode, self._scrolled = MODES[(MODES.index(self.mode) + 1) % len(MODES)], False

    def scroll(self, rows: int) -> None:
        self._first, self._scrolled = self._first + rows, True

    def draw(
        self, canvas: Canvas, outline: Outline | None, codes: list[int], ship: Any, scores: Sequence[float] = ()
    ) -> None:
        if not self.shown:
            return
        if outline is None:
            canvas.panel(note := FRect(MARGIN, 76, _WIDTH, 44))
            canvas.text("No tree sails this ship. Follow another to see one.", note.center, anchor="center")
            return
        rows = rows_of(outline, codes, self.mode == "ticked nodes")
        room = int((canvas.rect.h - GAUGES_HEIGHT - MARGIN - 76 - 10 - 72) // _ROW)
        running = max((place for place, row in enumerate(rows) if row.status == "running"), default=0)
        if not self._scrolled and not self._first + 2 <= running < self._first + room - 1:
            self._first = running - room + 5
        self._first = max(0, min(self._first, len(rows) - room))
        self._height = min(room, max(len(rows), self._height * (outline is self._outline)))
        self._outline = outline
        panel = FRect(MARGIN, 76, _WIDTH, 72 + self._height * _ROW)
        canvas.panel(panel, (*theme.INK, 228))
        canvas.text(outline.name, (panel.x + 14, panel.y + 19), theme.STRONG, theme.BRASS, room=200)
        state = self.mode if ship.mind.in_command else "advising only"
        canvas.text(state, (panel.right - 14, panel.y + 20), theme.CAPTION, theme.MUTED, "midright")
        for place, row in enumerate(rows[self._first : self._first + room]):
            _draw_row(canvas, outline, row, panel, panel.y + 48 + place * _ROW, score_of(outline, row, scores))
        if len(rows) > room:
            share = room * _ROW / len(rows)
            thumb = FRect(panel.right - 7, panel.y + 40 + self._first * share, 3, room * share)
            canvas.panel(thumb, theme.FAINT, theme.CLEAR, 1)
        x = panel.x + 20
        for status, (icon, colour) in _MARKS.items():
            canvas.icon(icon, (x, panel.bottom - 17), 10, colour)
            x = canvas.text(status, (x + 10, panel.bottom - 18), theme.SMALL, theme.MUTED).right + 22
        _draw_board(
            canvas, board_lines(outline, ship.mind.board.tolist(), {row.node for row in rows if not row.folded})
        )


def score_of(outline: Outline, row: Row, scores: Sequence[float]) -> str:
    is_scored = outline.nodes[row.node].type == "Option" and row.node < len(scores)
    return f"{scores[row.node]:.2f}" if is_scored else ""


def _draw_row(canvas: Canvas, outline: Outline, row: Row, panel: FRect, y: float, score: str) -> None:
    node, (icon, colour) = outline.nodes[row.node], _MARKS[row.status]
    x, right = panel.x + 20 + _INDENT * min(node.depth, _DEEPEST), panel.right - 14
    if score:
        right = canvas.text(score, (right, y), theme.SMALL_STRONG, theme.SKY, "midright").x - 6
    canvas.icon(icon, (x, y + 1), 10, colour)
    ink = {"inactive": theme.FAINT, "running": theme.BRASS}.get(row.status, theme.CREAM)
    x = canvas.text(node.type, (x + 10, y), theme.SMALL_STRONG, ink, room=right - x - 10).right + 6
    detail = "  ".join(filter(None, (node.label, node.ports, f"+{row.folded}" * bool(row.folded))))
    if detail and right - x > 24:
        canvas.text(
            detail, (x, y), theme.SMALL, theme.FAINT if row.status == "inactive" else theme.MUTED, room=right - x
        )


def _draw_board(canvas: Canvas, lines: list[tuple[str, str]]) -> None:
    """In as many columns as it takes."""
    top = 2 * (MARGIN + MINIMAP_RADIUS)
    room, lines = int((canvas.rect.h - top - 220) // _ROW), lines or [("No keys in use", "")]
    for column, first in enumerate(range(0, len(lines), room)):
        part = lines[first : first + room]
        panel = FRect(0, top, _BOARD_WIDTH, 44 + _ROW * len(part))
        panel.right = canvas.rect.w - MARGIN - column * (_BOARD_WIDTH + 8)
        canvas.panel(panel, (*theme.INK, 228))
        canvas.text("Blackboard", (panel.x + 14, panel.y + 19), theme.CAPTION, theme.BRASS)
        for place, (key, value) in enumerate(part):
            y = panel.y + 42 + place * _ROW
            shown = canvas.text(value, (panel.right - 14, y), theme.SMALL_STRONG, anchor="midright")
            colour = theme.MUTED if value else theme.SKY
            canvas.text(key, (panel.x + 14, y), theme.SMALL, colour, room=max(shown.x - panel.x - 20, 20))
