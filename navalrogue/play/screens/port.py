"""In port: what it sells, its contract and its rumours. Time stands still but for the tick that a deal takes."""

import cmath
import math
from functools import partial
from typing import Any

from pygame import FRect

from navalrogue.expedition_state import Business
from navalrogue.play.app import App
from navalrogue.play.glossary import REFIT_LOOKS, title_of
from navalrogue.play.hud.gauges import hull_colour
from navalrogue.play.hud.trading import deal_gold, is_allowed, is_sold
from navalrogue.play.keys import Deal
from navalrogue.play.rumours import port_name, tale, whereabouts
from navalrogue.play.run import Run
from navalrogue.play.screens.menus import UPGRADE_ICONS, MenuScreen, draw_gold, draw_heading
from navalrogue.play.ui import theme
from navalrogue.play.ui.canvas import Canvas
from navalrogue.play.ui.menu import Item, draw_tile, stack
from navalrogue.play.voyage import Voyage
from navalrogue.render import orbit
from navalrogue.rules.expedition.contracts import errand_of
from navalrogue.rules.expedition.kits import kit_of
from navalrogue.rules.expedition.munitions import stock_share
from navalrogue.rules.trade import port_at
from navalrogue.settings.content import Errand
from navalrogue.state import TICK_S, Trade
from navalrogue.upgrades import UPGRADES, WARE_COUNT

_ROW = 46
_ERRANDS = {
    Errand.BOUNTY: "Sink a ship that was last seen {place}.",
    Errand.DELIVERY: "Carry a cargo to {port}, {place}.",
    Errand.SALVAGE: "Pick up a lost cargo, {place}.",
}


class _Ashore(MenuScreen):
    def __init__(self, app: App, run: Run, voyage: Voyage | None) -> None:
        super().__init__(app)
        self.run, self.voyage, self.world, self.ship = run, voyage, run.world, run.view.ship

    def deal_item(self, label: str, deal: Deal) -> Item:
        return Item(label, partial(self._trade, deal), enabled=is_allowed(self.world, self.ship, deal))

    def _trade(self, deal: Deal) -> None:
        self.run.trade(deal)
        self.save()

    def save(self) -> None:
        if self.voyage:
            self.voyage.save()

    def draw_price(self, canvas: Canvas, item: Item, focused: bool, deal: Deal) -> None:
        draw_tile(canvas, item.rect, focused)
        x, y = item.rect.center
        if is_sold(self.world, self.ship, deal):
            price = deal_gold(self.world, self.ship, deal)
            right = x + 12 + canvas.measure(str(price), theme.FIGURE)[0] / 2
            draw_gold(canvas, price, right, y, theme.BRASS if item.enabled else theme.DIM_RED)
        else:
            canvas.icon("check", (x - 34, y), 16, theme.FAINT)
            canvas.text("Owned", (x - 20, y - 1), theme.BUTTON, theme.FAINT)


class Port(_Ashore):
    caption = "In port"

    def __init__(self, app: App, run: Run, voyage: Voyage | None) -> None:
        super().__init__(app, run, voyage)
        self._index, self._elapsed_s = port_at(self.world, self.ship), 0.0
        self.menu.focus = next(place for place, item in enumerate(self.items()) if item.enabled)
        self.save()

    def _priced(self, label: str, deal: Deal, needless: str) -> Item:
        item = self.deal_item(label, deal)
        item.value = needless or f"{deal_gold(self.world, self.ship, deal)} gold"
        return item

    def _contract_item(self) -> Item:
        item, offer = self.deal_item("Sign contract", Deal(business=Business.CONTRACT)), self._offer()
        is_bound = kit_of(self.world, self.ship).charter.gold
        item.value = "One at a time" if is_bound else f"Pays {offer.gold}" if offer.gold else "None on offer"
        return item

    def _offer(self) -> Any:
        return self.world.expedition.offers[self._index]

    def items(self) -> list[Item]:
        world, ship, systems = self.world, self.ship, self.world.rules.expedition
        repair = self._priced(
            "Repair hull", Deal(Trade.REPAIR), "No damage" * (ship.durability >= ship.max_durability)
        )
        if ship.lookout.foe_count and world.rules.ports.blockade_factor > 1:
            repair.note = "With an enemy in sight, repairs are at blockade prices."
        is_full = bool(stock_share(world, ship) >= 1)
        items = [
            repair,
            *[self._priced("Restock shot", Deal(business=Business.RESTOCK), "Full" * is_full)] * systems.roster.on,
            Item("Upgrades", partial(self._open, Upgrades)),
            *[Item("Refits", partial(self._open, Refits))] * systems.business.refits,
            *[self._contract_item()] * systems.business.contracts,
            Item("Set sail", self.back),
        ]
        sheet = self._sheet(len(items))
        return stack(items, sheet.x + 32, sheet.y + 152, 376, _ROW)

    def _sheet(self, rows: int) -> FRect:
        return self.sheet(440, 366 + _ROW * rows).move_to(x=48)

    def _open(self, shop: type[_Ashore]) -> None:
        canvas = Canvas(self.app.window.canvas.surface.copy())
        self._draw_harbour(canvas)
        screen = shop(self.app, self.run, self.voyage)
        screen.freeze(canvas.frosted())
        self.app.push(screen)

    def update(self, seconds: float) -> None:
        self._elapsed_s += seconds

    def _draw_harbour(self, canvas: Canvas) -> None:
        port, view = self.world.ports[self._index], self.run.view
        angle_rad = (
            cmath.phase(port.position_m - self.ship.position_m) + 0.42 + 0.12 * math.sin(self._elapsed_s / 7)
        )
        camera = orbit(self.ship.position_m + cmath.rect(7, angle_rad + math.pi / 2), angle_rad, 68, 28)
        view.stage.draw(canvas, view.records, view.cells, camera, TICK_S + self._elapsed_s)

    def _draw_contract(self, canvas: Canvas) -> None:
        """The one that is signed, or else the one on offer."""
        world, signed = self.world, kit_of(self.world, self.ship).charter
        charter = signed if signed.gold else self._offer()
        if not charter.gold:
            return
        terms = self.run.view.glossary.entry("contracts", charter.contract)
        card = FRect(0, 0, 400, 168).move_to(bottomright=(canvas.rect.w - 48, canvas.rect.h - 72))
        canvas.panel(card, theme.SLATE, theme.BRASS_EDGE, 14)
        heading = "Your contract" if signed.gold else "Contract on offer"
        canvas.text(heading, (card.x + 24, card.y + 26), theme.CAPTION, theme.VIOLET)
        canvas.text(terms.title, (card.x + 24, card.y + 55), theme.HEADING, room=240)
        draw_gold(canvas, charter.gold, card.right - 24, card.y + 55)
        place = whereabouts(charter.goal_m - self.ship.position_m)
        errand = _ERRANDS[Errand(errand_of(world, charter))].format(
            place=place, port=port_name(world, charter.mark)
        )
        canvas.text(errand, (card.x + 24, card.y + 78), anchor="topleft", room=352, wrap=True)
        left_s = max(charter.due_tick - world.tick, 0) * TICK_S if signed.gold else terms.row.time_s
        note = f"{theme.clock(left_s)} {'left' if signed.gold else 'allowed'}. Failing costs nothing."
        canvas.text(note, (card.x + 24, card.bottom - 26), theme.SMALL, theme.MUTED)

    def draw(self, canvas: Canvas) -> None:
        self._draw_harbour(canvas)
        self._draw_contract(canvas)
        ship, items = self.ship, self.items()
        sheet = self._sheet(len(items))
        draw_heading(canvas, sheet, port_name(self.world, self._index))
        draw_gold(canvas, ship.gold, sheet.right - 32, sheet.y + 48)
        hull, y = ship.durability / ship.max_durability, sheet.y + 116
        canvas.icon("shield", (sheet.x + 44, y), 22, hull_colour(hull))
        canvas.bar(FRect(sheet.x + 68, y - 5, 250, 10), hull, hull_colour(hull))
        reading = f"{math.ceil(ship.durability)} / {ship.max_durability:.0f}"
        canvas.text(reading, (sheet.right - 32, y - 1), theme.STRONG, anchor="midright")
        self.draw_rows(canvas, items)
        canvas.text(items[0].note, (sheet.centerx, sheet.bottom - 204), theme.SMALL, theme.RED, "center")
        canvas.rule(sheet.x + 32, sheet.right - 32, sheet.bottom - 186)
        canvas.text("Heard in the tavern", (sheet.x + 32, sheet.bottom - 160), theme.CAPTION, theme.BRASS)
        words = tale(self.world, self._index)
        canvas.text(
            f"“{words}”", (sheet.x + 32, sheet.bottom - 142), theme.PROSE, anchor="topleft", room=376, wrap=True
        )
        if not (ship.lookout.boss_seen or self.world.expedition.barred):
            note = "The navigator will mark it on your chart."
            canvas.text(note, (sheet.x + 32, sheet.bottom - 38), theme.SMALL, theme.MUTED)
        self.draw_footer(canvas, "Set sail")


def _draw_ware(canvas: Canvas, left: float, y: float, icon: str, title: str, effect: str) -> None:
    canvas.icon(icon, (left + 54, y), 36, theme.BRASS)
    canvas.text(title, (left + 92, y - 11), theme.HEADING)
    canvas.text(effect, (left + 92, y + 15), theme.BODY, theme.MUTED)


class Refits(_Ashore):
    caption = "Refits"

    def _sheet(self) -> FRect:
        return self.sheet(680, 410)

    def items(self) -> list[Item]:
        sheet, items = self._sheet(), [self.deal_item("", Deal(business=refit)) for refit in REFIT_LOOKS]
        stack(items, sheet.right - 222, sheet.y + 104, 190, 72)
        return items + stack([Item("Back", self.back)], sheet.right - 222, sheet.bottom - 72, 190, 48)

    def draw(self, canvas: Canvas) -> None:
        self.draw_frozen(canvas)
        sheet, items = self._sheet(), self.items()
        draw_heading(canvas, sheet, "Refits")
        draw_gold(canvas, self.ship.gold, sheet.right - 32, sheet.y + 48)
        for item, (refit, (icon, effect)) in zip(items, REFIT_LOOKS.items(), strict=False):
            share = getattr(self.world.rules.expedition.business, refit.name.lower())
            _draw_ware(canvas, sheet.x, item.rect.centery, icon, title_of(refit.name).title(), effect.format(share))
            self.draw_price(canvas, item, item is self.menu.focused(items), Deal(business=refit))
        canvas.text(
            "A refit is lost with the ship.", (sheet.x + 36, items[-1].rect.centery), theme.SMALL, theme.MUTED
        )
        self.draw_rows(canvas, items, len(REFIT_LOOKS))
        self.draw_footer(canvas)


class Upgrades(_Ashore):
    caption = "Upgrades"

    def _sheet(self) -> FRect:
        return self.sheet(900, 580)

    def items(self) -> list[Item]:
        """In the order of the wares, then the way out."""
        sheet, rows = self._sheet(), len(UPGRADES)
        items = [self.deal_item("", Deal(Trade.FIRST_WARE + ware)) for ware in range(WARE_COUNT)]
        for tier in range(2):
            stack(items[tier * rows :][:rows], sheet.right - 420 + 198 * tier, sheet.y + 150, 190, 350 / rows)
        return items + stack([Item("Back", self.back)], sheet.right - 420, sheet.bottom - 68, 388, 48)

    def draw(self, canvas: Canvas) -> None:
        self.draw_frozen(canvas)
        sheet, items = self._sheet(), self.items()
        draw_heading(canvas, sheet, "Upgrades")
        draw_gold(canvas, self.ship.gold, sheet.right - 32, sheet.y + 48)
        for tier, (name, fate) in enumerate(
            (("Standard", "Lost with the ship"), ("Permanent", "Yours on every voyage"))
        ):
            x = items[tier * len(UPGRADES)].rect.centerx
            canvas.text(name, (x, sheet.y + 108), theme.CAPTION, theme.BRASS, "center")
            canvas.text(fate, (x, sheet.y + 127), theme.SMALL, theme.MUTED, "center")
        for ware, row in enumerate(UPGRADES):
            y, gain = items[ware].rect.centery, self.world.rules.wares[ware].gain
            _draw_ware(canvas, sheet.x, y, UPGRADE_ICONS[row.stat], row.title, f"{row.effect}: +{gain:.0%}")
        for ware, item in enumerate(items[:WARE_COUNT]):
            self.draw_price(canvas, item, item is self.menu.focused(items), Deal(Trade.FIRST_WARE + ware))
        canvas.text(
            "The two tiers of an upgrade add up.", (sheet.x + 36, items[-1].rect.centery), theme.SMALL, theme.MUTED
        )
        self.draw_rows(canvas, items, WARE_COUNT)
        self.draw_footer(canvas)
