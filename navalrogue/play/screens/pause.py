"""The pause menu, with what the ship owns, and the whole chart."""

from pygame import FRect

from navalrogue.kernels.bits import has
from navalrogue.play.app import App
from navalrogue.play.controls import Input
from navalrogue.play.hud.gauges import objective
from navalrogue.play.run import Run
from navalrogue.play.screens.menus import UPGRADE_ICONS, MenuScreen, draw_gold, draw_heading, draw_keys
from navalrogue.play.screens.settings import SettingsScreen
from navalrogue.play.ui import theme
from navalrogue.play.ui.canvas import Canvas
from navalrogue.play.ui.menu import Item, stack
from navalrogue.play.voyage import Voyage
from navalrogue.state import TICK_S
from navalrogue.upgrades import UPGRADES


def replay_item(app: App, run: Run) -> Item:
    return Item("Save replay", lambda: run.save_replay(app.home / "replays" / run.recorder.name))


class _Interlude(MenuScreen):
    """Over the sea as it stood, blurred."""

    def __init__(self, app: App, run: Run) -> None:
        super().__init__(app)
        self.run, canvas = run, Canvas(app.window.canvas.surface.copy())
        run.view.draw(canvas, run.offset_s, hud=False)
        self.freeze(canvas.frosted())


class Pause(_Interlude):
    caption = "Paused"

    def __init__(self, app: App, run: Run, voyage: Voyage | None) -> None:
        super().__init__(app, run)
        self._voyage, self._abandoning = voyage, False
        if voyage:
            voyage.save()

    def _sheet(self) -> FRect:
        return self.sheet(880, 480)

    def _abandon(self) -> None:
        if self._abandoning and self._voyage:
            self._voyage.finish(self.run.world)
            self.app.pop(2)
        self._abandoning = True

    def items(self) -> list[Item]:
        app = self.app
        items = [
            Item("Resume", self.back),
            Item("Settings", lambda: app.push(SettingsScreen(app, self.draw_frozen(app.window.canvas)))),
            replay_item(app, self.run),
            Item("Save and leave" if self._voyage else "Leave", lambda: app.pop(2)),
        ]
        if self._voyage:
            items.append(Item("Really abandon it?" if self._abandoning else "Abandon voyage", self._abandon))
        return stack(items, self._sheet().x + 32, self._sheet().y + 104, 290, 50)

    def handle(self, event: Input) -> None:
        super().handle(event)
        self._abandoning &= self.menu.focus == len(self.items()) - 1

    def draw(self, canvas: Canvas) -> None:
        self.draw_frozen(canvas)
        sheet, world, ship = self._sheet(), self.run.world, self.run.view.ship
        draw_heading(canvas, sheet, "Paused")
        draw_gold(canvas, ship.gold, sheet.right - 32, sheet.y + 48)
        self.draw_rows(canvas, self.items())
        canvas.text(objective(world, ship), (sheet.x + 34, sheet.bottom - 72), theme.PROSE, theme.BRASS)
        facts = (
            f"Level {world.level}  ·  {theme.clock(world.tick * TICK_S)} at sea  ·  {ship.tally.sinkings:.0f} sunk"
        )
        canvas.text(facts, (sheet.x + 34, sheet.bottom - 44), theme.SMALL, theme.MUTED)
        left, tiers = sheet.x + 364, (sheet.right - 186, sheet.right - 78)
        canvas.text("Upgrades owned", (left, sheet.y + 114), theme.CAPTION, theme.BRASS)
        for x, tier in zip(tiers, ("This voyage", "Permanent"), strict=True):
            canvas.text(tier, (x, sheet.y + 114), theme.CAPTION, theme.MUTED, "center")
        for place, row in enumerate(UPGRADES):
            y = sheet.y + 132 + (place + 0.5) * 320 / len(UPGRADES)
            owned = [has(ship.wares, place + tier * len(UPGRADES)) for tier in range(2)]
            canvas.rule(left, sheet.right - 32, y - 160 / len(UPGRADES))
            canvas.icon(UPGRADE_ICONS[row.stat], (left + 16, y), 28, theme.BRASS if any(owned) else theme.FAINT)
            canvas.text(row.title, (left + 46, y - 10), theme.STRONG, theme.CREAM if any(owned) else theme.MUTED)
            canvas.text(row.effect, (left + 46, y + 10), theme.SMALL, theme.MUTED if any(owned) else theme.FAINT)
            for x, mine in zip(tiers, owned, strict=True):
                canvas.icon(
                    "check" if mine else "minus", (x, y), 20 if mine else 12, theme.GREEN if mine else theme.FAINT
                )
        self.draw_footer(canvas, "Resume")


class ChartScreen(_Interlude):
    caption = "Chart"

    def handle(self, event: Input) -> None:
        if event.command == "chart" or event.menu in ("accept", "back") or event.click:
            self.back()

    def draw(self, canvas: Canvas) -> None:
        self.draw_frozen(canvas)
        view, chart = self.run.view, self.sheet(620, 620).move(-110, -16)
        view.chart.draw_whole(canvas, chart, view.world, view.ship)
        left = chart.right + 40
        canvas.text("Chart", (left, chart.y + 24), theme.TITLE)
        facts = f"Level {view.world.level}  ·  {view.ship.tally.explored:.0%} explored"
        canvas.text(facts, (left, chart.y + 62), theme.BODY, theme.MUTED)
        key = (
            ("ship", theme.CREAM, "Your ship"),
            ("ship", theme.RED, "An enemy in sight"),
            ("anchor", theme.CREAM, "A port"),
            ("crate", theme.BRASS, "A crate of gold"),
            ("skull", theme.RED, "The boss fleet, as last seen"),
            ("ring", theme.RED, "Where rumour puts it"),
        )
        for place, (icon, colour, meaning) in enumerate(key):
            canvas.icon(icon, (left + 9, chart.y + 116 + 34 * place), 17, colour)
            canvas.text(meaning, (left + 30, chart.y + 115 + 34 * place))
        draw_keys(canvas, f"`{self.app.window.controls.label('chart')}` Close")
