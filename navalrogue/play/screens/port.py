"""In port: repair, rumours and upgrades. Time stands still but for the tick that a trade takes."""

import cmath
import math
from functools import partial

from pygame import FRect

from navalrogue.kernels.bits import has
from navalrogue.play.app import App
from navalrogue.play.hud.gauges import hull_colour
from navalrogue.play.rumours import tale
from navalrogue.play.run import Run
from navalrogue.play.screens.menus import UPGRADE_ICONS, MenuScreen, draw_gold, draw_heading
from navalrogue.play.ui import theme
from navalrogue.play.ui.canvas import Canvas
from navalrogue.play.ui.menu import Item, draw_tile, stack
from navalrogue.play.voyage import Voyage
from navalrogue.render import orbit
from navalrogue.rules.trade import can_trade, repair_gold
from navalrogue.state import TICK_S, Trade
from navalrogue.upgrades import UPGRADES, WARE_COUNT

_NAMES = (
    *("Gull's Rest", "Saltmarsh", "Port Amber", "Coral Haven", "Tern Point", "Lantern Bay"),
    *("Kelp Harbour", "Old Wharf", "Pelican Quay", "Cinder Cove", "Rum Landing", "Fair Haven"),
)


class _Ashore(MenuScreen):
    def __init__(self, app: App, run: Run, voyage: Voyage) -> None:
        super().__init__(app)
        self.run, self.voyage, self.world, self.ship = run, voyage, run.world, run.view.ship

    def trade_item(self, label: str, order: int) -> Item:
        return Item(label, partial(self._trade, order), enabled=bool(can_trade(self.world, self.ship, order)))

    def _trade(self, order: int) -> None:
        self.run.trade(order)
        self.voyage.save()


class Port(_Ashore):
    caption = "In port"

    def __init__(self, app: App, run: Run, voyage: Voyage) -> None:
        super().__init__(app, run, voyage)
        ports = self.world.record["ports"][: self.world.rules.ports.count]
        self._index = int(abs(ports["berth_m"] - self.ship.position_m).argmin())
        self._elapsed_s = 0.0
        self.menu.focus = int(not self.items()[0].enabled)
        voyage.save()

    def _sheet(self) -> FRect:
        return self.sheet(440, 530).move_to(x=48)

    def items(self) -> list[Item]:
        repair, price = self.trade_item("Repair hull", Trade.REPAIR), repair_gold(self.world, self.ship)
        repair.value = f"{price} gold" if self.ship.durability < self.ship.max_durability else "No damage"
        if self.ship.lookout.foe_count and self.world.rules.ports.blockade_factor > 1:
            repair.note = "With an enemy in sight, repairs are at blockade prices."
        items = [repair, Item("Upgrades", self._upgrades), Item("Set sail", self.back)]
        return stack(items, self._sheet().x + 32, self._sheet().y + 160, 376, 52)

    def _upgrades(self) -> None:
        canvas = Canvas(self.app.window.canvas.surface.copy())
        self._draw_harbour(canvas)
        upgrades = Upgrades(self.app, self.run, self.voyage)
        upgrades.freeze(canvas.frosted())
        self.app.push(upgrades)

    def update(self, seconds: float) -> None:
        self._elapsed_s += seconds

    def _draw_harbour(self, canvas: Canvas) -> None:
        port, view = self.world.ports[self._index], self.run.view
        angle_rad = (
            cmath.phase(port.position_m - self.ship.position_m) + 0.42 + 0.12 * math.sin(self._elapsed_s / 7)
        )
        camera = orbit(self.ship.position_m + cmath.rect(7, angle_rad + math.pi / 2), angle_rad, 68, 28)
        view.stage.draw(canvas, view.records, view.cells, camera, TICK_S + self._elapsed_s)

    def draw(self, canvas: Canvas) -> None:
        self._draw_harbour(canvas)
        sheet, ship = self._sheet(), self.ship
        draw_heading(canvas, sheet, _NAMES[(self.world.level + self._index) % len(_NAMES)])
        draw_gold(canvas, ship.gold, sheet.right - 32, sheet.y + 48)
        hull, y = ship.durability / ship.max_durability, sheet.y + 120
        canvas.icon("shield", (sheet.x + 44, y), 22, hull_colour(hull))
        canvas.bar(FRect(sheet.x + 68, y - 5, 250, 10), hull, hull_colour(hull))
        reading = f"{math.ceil(ship.durability)} / {ship.max_durability:.0f}"
        canvas.text(reading, (sheet.right - 32, y - 1), theme.STRONG, anchor="midright")
        self.draw_rows(canvas, items := self.items())
        canvas.text(items[0].note, (sheet.centerx, sheet.y + 328), theme.SMALL, theme.RED, "center")
        canvas.rule(sheet.x + 32, sheet.right - 32, sheet.y + 346)
        canvas.text("Heard in the tavern", (sheet.x + 32, sheet.y + 374), theme.CAPTION, theme.BRASS)
        words = tale(self.world, self._index)
        canvas.text(f"“{words}”", (sheet.x + 32, sheet.y + 394), theme.PROSE, anchor="topleft", room=376, wrap=True)
        if not ship.lookout.boss_seen:
            note = "The navigator will mark it on your chart."
            canvas.text(note, (sheet.x + 32, sheet.bottom - 38), theme.SMALL, theme.MUTED)
        self.draw_footer(canvas, "Set sail")


class Upgrades(_Ashore):
    caption = "Upgrades"

    def _sheet(self) -> FRect:
        return self.sheet(900, 580)

    def items(self) -> list[Item]:
        """In the order of the wares, then the way out."""
        sheet, rows = self._sheet(), len(UPGRADES)
        items = [self.trade_item("", Trade.FIRST_WARE + ware) for ware in range(WARE_COUNT)]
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
            canvas.icon(UPGRADE_ICONS[row.stat], (sheet.x + 54, y), 36, theme.BRASS)
            canvas.text(row.title, (sheet.x + 92, y - 11), theme.HEADING)
            canvas.text(f"{row.effect}: +{gain:.0%}", (sheet.x + 92, y + 15), theme.BODY, theme.MUTED)
        for ware, item in enumerate(items[:WARE_COUNT]):
            draw_tile(canvas, item.rect, item is self.menu.focused(items))
            x, y = item.rect.center
            if has(self.ship.wares, ware):
                canvas.icon("check", (x - 34, y), 16, theme.FAINT)
                canvas.text("Owned", (x - 20, y - 1), theme.BUTTON, theme.FAINT)
            else:
                price = self.world.rules.wares[ware].gold
                right = x + 12 + canvas.measure(str(price), theme.FIGURE)[0] / 2
                draw_gold(canvas, price, right, y, theme.BRASS if item.enabled else theme.DIM_RED)
        canvas.text(
            "The two tiers of an upgrade add up.", (sheet.x + 36, items[-1].rect.centery), theme.SMALL, theme.MUTED
        )
        self.draw_rows(canvas, items, WARE_COUNT)
        self.draw_footer(canvas)
