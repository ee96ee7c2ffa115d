"""Fitting out an expedition: the ship, the allies and their captain."""

from pygame import FRect, Surface

from navalrogue.play.glossary import Glossary, title_of
from navalrogue.play.screens.classes import CLASS_HEIGHT, CLASS_WIDTH, draw_class
from navalrogue.play.screens.menus import MenuScreen, draw_heading
from navalrogue.play.screens.starts import Starts
from navalrogue.play.ui import theme
from navalrogue.play.ui.canvas import Canvas
from navalrogue.play.ui.menu import Item, stack
from navalrogue.settings.systems import MAX_ALLIES

_WIDTH = 420
_ALLIES_SHIP = "Their ship"
_BRIEFING = (
    "The boss fleet lies behind a barrier. Take the keys of four guarded beacons to open it, "
    "before the storm closes in."
)


class FittingOut(MenuScreen):
    caption = "Fitting out"

    def __init__(self, starts: Starts, backdrop: Surface) -> None:
        super().__init__(starts.app)
        self._starts, self._glossary = starts, Glossary(starts.expedition)
        self.freeze(backdrop)

    def _sheet(self) -> FRect:
        return self.sheet(_WIDTH + 16 + CLASS_WIDTH, CLASS_HEIGHT).move(0, -16).move_to(w=_WIDTH)

    def _set_sail(self) -> None:
        self.back()
        self._starts.new_expedition()

    def items(self) -> list[Item]:
        starts, sheet, classes = self._starts, self._sheet(), list(self._glossary.settings.classes)
        choosers = [
            starts.chooser("Your ship", "ship", classes, "Enemies sail these classes too.", title_of),
            starts.chooser("Allies", "allies", range(MAX_ALLIES + 1), "Each keeps the gold that it takes.", str),
            starts.chooser(_ALLIES_SHIP, "ally_ship", classes, "The class of every ally.", title_of),
            starts.chooser("Their captain", "ally", starts.captains("ally")),
        ]
        for item in choosers[2:]:
            item.enabled = bool(starts.choices.allies)
        ends = [Item("Set sail", self._set_sail), Item("Back", self.back)]
        return stack(choosers, sheet.x + 24, sheet.y + 220, _WIDTH - 48, 48) + stack(
            ends, sheet.x + 24, sheet.bottom - 120, _WIDTH - 48, 50
        )

    def draw(self, canvas: Canvas) -> None:
        self.draw_frozen(canvas)
        sheet, items, choices = self._sheet(), self.items(), self._starts.choices
        draw_heading(canvas, sheet, "Expedition")
        canvas.text(
            _BRIEFING, (sheet.x + 32, sheet.y + 98), theme.PROSE, anchor="topleft", room=_WIDTH - 64, wrap=True
        )
        self.draw_rows(canvas, items)
        focused = self.menu.focused(items)
        canvas.text(focused.note, (sheet.centerx, sheet.y + 436), theme.SMALL, theme.MUTED, "center")
        name = choices.ally_ship if focused.label == _ALLIES_SHIP else choices.ship
        vessel = self._glossary.entry("classes", list(self._glossary.settings.classes).index(name))
        draw_class(canvas, FRect(sheet.right + 16, sheet.y, CLASS_WIDTH, CLASS_HEIGHT), self._glossary, vessel)
        self.draw_footer(canvas)
