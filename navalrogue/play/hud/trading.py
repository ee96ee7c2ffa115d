"""Trade under way, as agents do it: a key for each choice of the action's trade and business branches."""

from typing import Any

import pygame
from pygame import FRect

from navalrogue.actions import CHOICES
from navalrogue.expedition_state import REFITS, Business
from navalrogue.kernels.bits import has
from navalrogue.play.controls import Controls, Input, key_label
from navalrogue.play.glossary import title_of
from navalrogue.play.hud.log import ware_title
from navalrogue.play.keys import TRADE_CHARACTERS, Deal
from navalrogue.play.ui import theme
from navalrogue.play.ui.canvas import Canvas
from navalrogue.rules.expedition.business import can_do_business, price_gold
from navalrogue.rules.expedition.kits import kit_of
from navalrogue.rules.trade import can_trade, in_port, port_at, repair_gold
from navalrogue.state import PLAYER, Outcome, Trade

_DEALS = (*map(Deal, range(Trade.REPAIR, CHOICES[-1])), *(Deal(business=order) for order in Business if order))
_SCANCODES = {
    **{Deal(order): getattr(pygame, f"KSCAN_{key.upper()}") for order, key in enumerate(TRADE_CHARACTERS, 1)},
    **{Deal(business=order): getattr(pygame, f"KSCAN_F{order.value}") for order in Business if order},
}
_ROW, _ROOM = 29, 400  # rows are closer if they would be taller than that in all


def is_allowed(world: Any, ship: Any, deal: Deal) -> bool:
    return bool(
        can_do_business(world, ship, deal.business) if deal.business else can_trade(world, ship, deal.trade)
    )


def deal_gold(world: Any, ship: Any, deal: Deal) -> int:
    if deal.business:
        return price_gold(world, ship, deal.business)
    if deal.trade == Trade.REPAIR:
        return repair_gold(world, ship)
    return int(world.rules.wares[deal.trade - Trade.FIRST_WARE].gold)


def is_sold(world: Any, ship: Any, deal: Deal) -> bool:
    """Whether ports have it at all for this ship, whatever its gold and its needs."""
    systems = world.rules.expedition
    if deal.business in REFITS:
        return bool(systems.business.refits) and not has(kit_of(world, ship).refits, deal.business)
    if deal.business:
        return bool(systems.business.contracts if deal.business == Business.CONTRACT else systems.roster.on)
    return not has(ship.wares << Trade.FIRST_WARE, deal.trade)


def _title(deal: Deal) -> str:
    if deal.business:
        return title_of(Business(deal.business).name)
    return "Repair" if deal.trade == Trade.REPAIR else ware_title(deal.trade - Trade.FIRST_WARE)


def _cost(world: Any, ship: Any, deal: Deal) -> str:
    if world.outcome != Outcome.NONE:
        return "Free"
    if deal.business == Business.CONTRACT:
        return f"+{world.expedition.offers[port_at(world, ship)].gold}"
    return str(deal_gold(world, ship, deal))


class TradeKeys:
    """A click on a row trades too. On a gamepad, Y moves through the rows and A trades."""

    def __init__(self) -> None:
        self.pending = self._focus = Deal()
        self._rows: dict[Deal, FRect] = {}  # as last drawn

    def handle(self, event: Input, controls: Controls) -> None:
        rows = list(self._rows)
        if event.scancode and not event.command:
            self.pending = next((deal for deal, code in _SCANCODES.items() if code == event.scancode), self.pending)
        elif event.button == "Y" and rows:
            self._focus = rows[(rows.index(self._focus) + 1) % len(rows) if self._focus in rows else 0]
        elif event.button == "A" and self._focus in rows:
            self.pending = self._focus
        for deal, rect in self._rows.items():
            if event.click and event.pointer and rect.collidepoint(event.pointer):
                self.pending = deal
                controls.forget()

    def take(self) -> Deal:
        deal, self.pending = self.pending, Deal()
        return deal

    def draw(self, canvas: Canvas, world: Any) -> None:
        ship, choosing = world.ships[PLAYER], world.outcome != Outcome.NONE
        if choosing:
            goes_on = world.run + 1 < world.rules.run.count
            offered = [deal for deal in _DEALS if goes_on and is_allowed(world, ship, deal)]
        else:
            offered = [deal for deal in _DEALS if is_sold(world, ship, deal)] if in_port(world, ship) else []
        row = min(_ROW, _ROOM // max(len(offered), 1))
        panel = FRect(canvas.rect.w - 546, 76, 330, 46 + row * len(offered))
        self._rows = {deal: FRect(panel.x + 8, panel.y + 38 + row * n, 314, row) for n, deal in enumerate(offered)}
        if not offered:
            return
        canvas.panel(panel)
        canvas.text(
            "Choose a prize" if choosing else "In port", (panel.x + 16, panel.y + 21), theme.CAPTION, theme.BRASS
        )
        for deal, rect in self._rows.items():
            if deal == self._focus:
                canvas.panel(rect, theme.LIT_TILE, theme.CLEAR, 6)
            canvas.opacity = 1 if is_allowed(world, ship, deal) else 0.5
            if deal in _SCANCODES:  # there may be more wares than digits
                canvas.keycap(key_label(_SCANCODES[deal]), (rect.x + 8, rect.centery))
            canvas.text(_title(deal), (rect.x + 46, rect.centery), theme.SMALL_STRONG)
            cost = _cost(world, ship, deal)
            canvas.text(cost, (rect.right - 8, rect.centery), theme.SMALL_STRONG, theme.BRASS, "midright")
            canvas.opacity = 1
