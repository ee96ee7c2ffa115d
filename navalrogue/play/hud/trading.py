"""Trade under way, as agents do it: a key for each choice of the action's trade branch."""

from typing import Any

import pygame
from pygame import FRect

from navalrogue.kernels.bits import has
from navalrogue.play.controls import Controls, Input, key_label
from navalrogue.play.hud.log import ware_title
from navalrogue.play.keys import TRADE_CHARACTERS
from navalrogue.play.ui import theme
from navalrogue.play.ui.canvas import Canvas
from navalrogue.rules.trade import can_trade, in_port, repair_gold
from navalrogue.state import PLAYER, Outcome, Trade

_SCANCODES = [getattr(pygame, f"KSCAN_{character.upper()}") for character in TRADE_CHARACTERS]
_ROW = 29


class TradeKeys:
    """A click on a row trades too. On a gamepad, Y moves through the rows and A trades."""

    def __init__(self) -> None:
        self.pending = int(Trade.NONE)
        self._rows: dict[int, FRect] = {}  # by order, as last drawn
        self._focus = -1

    def handle(self, event: Input, controls: Controls) -> None:
        if event.scancode in _SCANCODES and not event.command:
            self.pending = Trade.REPAIR + _SCANCODES.index(event.scancode)
        elif event.button == "Y" and self._rows:
            self._focus = next((order for order in self._rows if order > self._focus), min(self._rows))
        elif event.button == "A" and self._focus in self._rows:
            self.pending = self._focus
        for order, rect in self._rows.items():
            if event.click and event.pointer and rect.collidepoint(event.pointer):
                self.pending = order
                controls.forget()

    def take(self) -> int:
        order, self.pending = self.pending, Trade.NONE
        return order

    def draw(self, canvas: Canvas, world: Any) -> None:
        ship, choosing = world.ships[PLAYER], world.outcome != Outcome.NONE
        orders = range(Trade.REPAIR, Trade.REPAIR + len(_SCANCODES))
        if choosing:
            offered = [
                order for order in orders if can_trade(world, ship, order) and world.run + 1 < world.rules.run.count
            ]
        else:
            owned = ship.wares << Trade.FIRST_WARE
            offered = [order for order in orders if not has(owned, order)] if in_port(world, ship) else []
        panel = FRect(canvas.rect.w - 470, 210, 330, 46 + _ROW * len(offered))
        self._rows = {
            order: FRect(panel.x + 8, panel.y + 38 + _ROW * place, 314, _ROW) for place, order in enumerate(offered)
        }
        if not offered:
            return
        canvas.panel(panel)
        canvas.text(
            "Choose a prize" if choosing else "In port", (panel.x + 16, panel.y + 21), theme.CAPTION, theme.BRASS
        )
        for order, rect in self._rows.items():
            ware, allowed = order - Trade.FIRST_WARE, can_trade(world, ship, order)
            price = repair_gold(world, ship) if order == Trade.REPAIR else world.rules.wares[ware].gold
            if order == self._focus:
                canvas.panel(rect, theme.LIT_TILE, theme.CLEAR, 6)
            canvas.opacity = 1 if allowed else 0.5
            canvas.keycap(key_label(_SCANCODES[order - Trade.REPAIR]), (rect.x + 8, rect.centery))
            canvas.text("Repair" if ware < 0 else ware_title(ware), (rect.x + 42, rect.centery), theme.SMALL_STRONG)
            cost = "Free" if choosing else str(price)
            canvas.text(cost, (rect.right - 8, rect.centery), theme.SMALL_STRONG, theme.BRASS, "midright")
            canvas.opacity = 1
