"""Things to choose from, by keys, mouse or gamepad. A screen lists its items afresh whenever it needs them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from pygame import FRect

from navalrogue.play.controls import Input
from navalrogue.play.ui import theme
from navalrogue.play.ui.canvas import Canvas, Point

T = TypeVar("T")

ROW = 44
_WAYS = {"up": -1j, "down": 1j, "left": -1, "right": 1}
_CHOOSER = 190  # the width of a row's value with its arrows


@dataclass
class Item:
    label: str
    act: Callable[[], object] | None = None
    value: str = ""
    adjust: Callable[[int], object] | None = None  # by 1 or -1
    share: float | None = None  # makes it a slider
    slide: Callable[[float], object] | None = None
    enabled: bool = True
    note: str = ""
    centred: bool = False
    rect: FRect = field(default_factory=FRect)

    @property
    def chooser(self) -> FRect:
        return FRect(self.rect.right - _CHOOSER - 8, self.rect.y, _CHOOSER, self.rect.h)

    @property
    def track(self) -> FRect:
        return self.chooser.inflate(-64, 6 - self.rect.h)


def stack(items: list[Item], left: float, top: float, width: float, row: float = ROW) -> list[Item]:
    for place, item in enumerate(items):
        item.rect = FRect(left, top + place * row, width, row - 4)
    return items


def side_by_side(items: list[Item], rect: FRect) -> list[Item]:
    for place, item in enumerate(items):
        width = (rect.w + 4) / len(items)
        item.rect = FRect(rect.x + place * width, rect.y, width - 4, rect.h)
    return items


def next_of(choices: Sequence[T], current: T, step: int) -> T:
    return choices[(choices.index(current) + step) % len(choices)] if current in choices else choices[0]


class Menu:
    def __init__(self, play: Callable[[str], None]) -> None:
        self.focus = 0
        self._play = play

    def focused(self, items: list[Item]) -> Item:
        return items[min(self.focus, len(items) - 1)]

    def handle(self, event: Input, items: list[Item]) -> None:
        item = self.focused(items)
        if event.pointer:
            self._point(event, event.pointer, items)
        elif event.menu == "accept":
            self._choose(item, 0)
        elif event.menu in ("left", "right") and item.adjust:
            self._choose(item, int(_WAYS[event.menu].real))
        elif event.menu in _WAYS:
            self._move_to(_neighbour(items, item, _WAYS[event.menu]))

    def _move_to(self, place: int) -> None:
        if place != self.focus:
            self.focus = place
            self._play("move")

    def _point(self, event: Input, pointer: Point, items: list[Item]) -> None:
        for place, item in enumerate(items):
            if not item.rect.collidepoint(pointer):
                continue
            self._move_to(place)
            if item.slide and item.track.inflate(16, item.rect.h).collidepoint(pointer):
                if event.click or event.dragging:
                    item.slide(min(max((pointer[0] - item.track.x) / item.track.w, 0), 1))
            elif event.click:
                on_chooser = item.adjust and item.chooser.collidepoint(pointer)
                self._choose(item, (-1 if pointer[0] < item.chooser.x + 48 else 1) if on_chooser else 0)
            elif event.wheel and item.adjust:
                self._choose(item, event.wheel)

    def _choose(self, item: Item, step: int) -> None:
        self._play("refuse" if not item.enabled else "move" if step else "accept")
        if item.enabled and item.act and not step:
            item.act()
        elif item.enabled and item.adjust:
            item.adjust(step or 1)


def _neighbour(items: list[Item], item: Item, way: complex) -> int:
    """The nearest item that lies that way or, at the edge, the farthest that lies the other way."""

    def cost(place: int) -> tuple[bool, float]:
        offset = (complex(*items[place].rect.center) - complex(*item.rect.center)) / way
        length = item.rect.h if way.imag else item.rect.w
        return offset.real < length / 2, offset.real + abs(offset.imag) * (0.1 if way.imag else 3)

    return min(range(len(items)), key=cost)


def draw_tile(canvas: Canvas, rect: FRect, focused: bool) -> None:
    canvas.panel(
        rect, theme.LIT_TILE if focused else theme.TILE, (*theme.BRASS, 255) if focused else theme.CLEAR, 8
    )


def draw_row(canvas: Canvas, item: Item, focused: bool) -> None:
    rect, solid = item.rect, focused and item.enabled and not item.adjust
    if item.centred:  # it stands alone, with no sheet under it
        canvas.panel(rect, theme.SLATE, theme.CLEAR, 8)
    if solid:
        canvas.panel(rect, theme.BRASS, theme.CLEAR, 8)
    else:
        draw_tile(canvas, rect, focused)
    colour = theme.INK if solid else theme.CREAM if item.enabled else theme.FAINT
    if item.centred:
        canvas.text(item.label, rect.center, theme.BUTTON, colour, "center")
        return
    canvas.text(item.label, (rect.x + 16, rect.centery), theme.BUTTON if item.act else theme.STRONG, colour)
    if not item.adjust:
        canvas.text(item.value, (rect.right - 16, rect.centery), theme.STRONG, colour, "midright", room=rect.w / 2)
        return
    chooser, arrows = item.chooser, theme.BRASS if focused else theme.FAINT
    canvas.icon("chevron", (chooser.x + 14, rect.centery), 14, arrows, 180)
    canvas.icon("chevron", (chooser.right - 14, rect.centery), 14, arrows)
    if item.share is None:
        ink = theme.BRASS if item.enabled else theme.FAINT
        canvas.text(item.value, chooser.center, theme.STRONG, ink, "center", room=chooser.w - 48)
    else:
        canvas.bar(item.track, item.share, theme.BRASS)
        canvas.icon("disc", (item.track.x + item.share * item.track.w, rect.centery), 14)
