"""The choice that a victory earns, and the summing up of any run."""

import cmath
from collections.abc import Callable
from functools import partial

from pygame import FRect

from navalrogue.expedition_state import BEACONS
from navalrogue.kernels.bits import count, members
from navalrogue.play.app import App
from navalrogue.play.keys import Deal
from navalrogue.play.run import Run
from navalrogue.play.screens.menus import UPGRADE_ICONS, MenuScreen, draw_ornament
from navalrogue.play.screens.pause import replay_item
from navalrogue.play.screens.replaying import Replaying
from navalrogue.play.stored.replays import Replay
from navalrogue.play.ui import theme
from navalrogue.play.ui.canvas import Canvas
from navalrogue.play.ui.menu import Item, draw_tile
from navalrogue.play.voyage import Voyage
from navalrogue.render import orbit
from navalrogue.state import TICK_S, Outcome, Trade
from navalrogue.upgrades import UPGRADES

_CARD = 250


class _Aftermath(MenuScreen):
    """Over the scene of the last fight."""

    def __init__(self, app: App, run: Run) -> None:
        super().__init__(app)
        self.run, self.world, self.ship = run, run.world, run.view.ship

    def update(self, seconds: float) -> None:
        self.run.offset_s += seconds

    def draw_banner(self, canvas: Canvas, top: float, line: str) -> None:
        view, x = self.run.view, canvas.rect.centerx
        camera = orbit(self.ship.position_m, cmath.phase(self.ship.heading) + 0.07 * self.run.offset_s, 90, 34)
        view.stage.draw(canvas, view.records, view.cells, camera, self.run.offset_s)
        canvas.shade(canvas.rect, 90, 200, 220, 200, 90)
        title, colour = theme.OUTCOMES[self.world.outcome]
        canvas.text(title, (x, top), theme.BANNER, colour, "center")
        draw_ornament(canvas, x, top + 46, 260)
        canvas.text(line, (x, top + 78), theme.PROSE, anchor="center")


class Spoils(_Aftermath):
    caption = "Choose a prize"

    def __init__(self, app: App, run: Run, voyage: Voyage, then: MenuScreen) -> None:
        super().__init__(app, run)
        self._voyage, self._then = voyage, then
        self._wares = list(members(self.world.offers))

    def back(self) -> None:
        """There is no way out but to choose. If the window is closed, the choice waits under Continue."""

    def _take(self, ware: int) -> None:
        self.run.trade(Deal(Trade.FIRST_WARE + ware))
        self._voyage.finish(self.world)
        self.app.replace(self._then)

    def items(self) -> list[Item]:
        row = self.sheet(_CARD * len(self._wares), 260).move(0, 70)
        return [
            Item("", partial(self._take, ware), rect=FRect(row.x + _CARD * place + 10, row.y, _CARD - 20, row.h))
            for place, ware in enumerate(self._wares)
        ]

    def draw(self, canvas: Canvas) -> None:
        self.draw_banner(
            canvas, canvas.rect.centery - 200, "The boss fleet is sunk. Choose one prize, to keep for good."
        )
        items = self.items()
        for item, ware in zip(items, self._wares, strict=True):
            row, focused = UPGRADES[ware % len(UPGRADES)], item is self.menu.focused(items)
            card = item.rect.move(0, -8 * focused)
            canvas.panel(card, theme.SLATE, theme.CLEAR, 8)
            draw_tile(canvas, card, focused)
            canvas.icon(UPGRADE_ICONS[row.stat], (card.centerx, card.y + 72), 76, theme.BRASS)
            canvas.text(row.title, (card.centerx, card.y + 146), theme.HEADING, anchor="center")
            canvas.text(
                row.effect, (card.centerx, card.y + 178), theme.BODY, theme.MUTED, "center", room=card.w - 16
            )
            gain = f"+{self.world.rules.wares[ware].gain:.0%}  ·  permanent"
            canvas.text(gain, (card.centerx, card.bottom - 34), theme.CAPTION, theme.BRASS, "center")
        self.draw_footer(canvas, "")


class Ending(_Aftermath):
    def __init__(self, app: App, run: Run, voyage: Voyage | None, label: str, again: Callable[[], None]) -> None:
        """`label` is that of `again`."""
        super().__init__(app, run)
        self._is_voyage, self._label, self._again = voyage is not None, label, again
        self.caption = theme.OUTCOMES[self.world.outcome][0]

    def back(self) -> None:
        self.app.pop(2)

    def _start_again(self) -> None:
        self.back()
        self._again()

    def _watch(self) -> None:
        self.app.push(Replaying(self.app, Replay(*self.run.recorder.contents())))

    def items(self) -> list[Item]:
        items = [
            Item(self._label, self._start_again),
            Item("Watch replay", self._watch),
            replay_item(self.app, self.run),
            Item("Main menu", self.back),
        ]
        row = self.sheet(180 * len(items), 48).move(0, 170)
        for place, item in enumerate(items):
            item.rect, item.centred = FRect(row.x + 180 * place + 5, row.y, 170, row.h), True
        return items

    def _epitaph(self) -> str:
        if self.world.outcome == Outcome.VICTORY:
            return (
                "The sea is yours, until the next tide."
                if self._is_voyage
                else "Your rival has gone to the bottom."
            )
        if self.world.outcome == Outcome.TIMEOUT:
            return "Night falls with the fight undecided."
        if self._is_voyage:
            return "Gold and standard upgrades are lost. Permanent upgrades are kept."
        return "Both ships have gone down." if self.world.outcome == Outcome.DRAW else "Your rival sails on."

    def draw(self, canvas: Canvas) -> None:
        self.draw_banner(canvas, canvas.rect.centery - 180, self._epitaph())
        tally, card = self.ship.tally, self.sheet(710, 110).move(0, 30)
        fired = tally.volleys * self.world.rules.guns.balls
        figures = {
            "At sea": theme.clock(self.world.tick * TICK_S),
            "Ships sunk": f"{tally.sinkings:.0f}",
            "Shots on target": f"{min(tally.balls_hit / fired, 1):.0%}" if fired else "—",
            "Gold taken": f"{tally.gold_collected:.0f}",
            "Sailed": theme.distance(tally.sailed_m),
        }
        if self.world.rules.expedition.keys.on:
            figures["Keys"] = f"{count(self.world.expedition.keys)} of {BEACONS}"
            card.inflate_ip(140, 0)
        canvas.panel(card, theme.SLATE, theme.BRASS_EDGE, 12)
        for place, (label, figure) in enumerate(figures.items()):
            x = card.x + (place + 0.5) * card.w / len(figures)
            canvas.text(figure, (x, card.y + 42), theme.NUMBER, anchor="center")
            canvas.text(label, (x, card.y + 78), theme.CAPTION, theme.MUTED, "center")
        kept = ", ".join(row.title for row in UPGRADES if row.key in self.app.profile.upgrades)
        if self._is_voyage and kept:
            canvas.text(
                f"Yours for good: {kept}", (card.centerx, card.bottom + 28), theme.STRONG, theme.BRASS, "center"
            )
        self.draw_rows(canvas, self.items())
        self.draw_footer(canvas, "Main menu")
