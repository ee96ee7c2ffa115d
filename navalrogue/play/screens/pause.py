"""The pause menu, with what the ship owns, and the whole chart."""

from typing import Any

from pygame import FRect

from navalrogue.expedition_state import REFITS, SiteKind
from navalrogue.kernels.bits import has
from navalrogue.play.app import App
from navalrogue.play.controls import Input
from navalrogue.play.glossary import title_of
from navalrogue.play.hud import areas
from navalrogue.play.hud.chart import SITE_LOOKS
from navalrogue.play.hud.gauges import objective
from navalrogue.play.hud.quest import beacon_name
from navalrogue.play.run import Run
from navalrogue.play.screens.classes import ClassScreen
from navalrogue.play.screens.menus import UPGRADE_ICONS, Interlude, draw_gold, draw_heading, draw_keys
from navalrogue.play.screens.settings import SettingsScreen
from navalrogue.play.ui import theme
from navalrogue.play.ui.canvas import Canvas
from navalrogue.play.ui.menu import Item, stack
from navalrogue.play.voyage import Voyage
from navalrogue.rules.expedition.kits import kit_of
from navalrogue.state import TICK_S
from navalrogue.upgrades import UPGRADES


def replay_item(app: App, run: Run) -> Item:
    return Item("Save replay", lambda: run.save_replay(app.home / "replays" / run.recorder.name))


class Pause(Interlude):
    caption = "Paused"

    def __init__(self, app: App, run: Run, voyage: Voyage | None) -> None:
        super().__init__(app, run)
        self._voyage, self._abandoning = voyage, False
        if voyage:
            voyage.save()

    def _sheet(self) -> FRect:
        return self.sheet(880, 480 + 30 * self.run.world.rules.expedition.on)

    def _abandon(self) -> None:
        if self._abandoning and self._voyage:
            self._voyage.finish(self.run.world)
            self.app.pop(2)
        self._abandoning = True

    def items(self) -> list[Item]:
        app = self.app
        items = [
            Item("Resume", self.back),
            *[Item("Your ship", lambda: app.push(ClassScreen(app, self.run)))]
            * self.run.world.rules.expedition.roster.on,
            Item("Settings", lambda: app.push(SettingsScreen(app, self.draw_frozen(app.window.canvas)))),
            replay_item(app, self.run),
            Item("Save and leave" if self._voyage else "Leave", lambda: app.pop(2)),
        ]
        if self._voyage:
            items.append(Item("Really abandon it?" if self._abandoning else "Abandon voyage", self._abandon))
        return stack(items, self._sheet().x + 32, self._sheet().y + 100, 290, 48)

    def handle(self, event: Input) -> None:
        super().handle(event)
        self._abandoning &= self.menu.focus == len(self.items()) - 1

    def draw(self, canvas: Canvas) -> None:
        self.draw_frozen(canvas)
        sheet, world, ship = self._sheet(), self.run.world, self.run.view.ship
        draw_heading(canvas, sheet, "Paused")
        draw_gold(canvas, ship.gold, sheet.right - 32, sheet.y + 48)
        self.draw_rows(canvas, self.items())
        canvas.text(
            self.run.view.aim or objective(world, ship), (sheet.x + 34, sheet.bottom - 72), theme.PROSE, theme.BRASS
        )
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
        if world.rules.expedition.business.refits:
            refits = [title_of(refit.name) for refit in REFITS if has(kit_of(world, ship).refits, refit)]
            canvas.rule(left, sheet.right - 32, sheet.y + 452)
            text = f"Refits: {', '.join(refits).lower() or 'none'}"
            canvas.text(text, (left + 4, sheet.y + 476), theme.STRONG, theme.CREAM if refits else theme.MUTED)
        self.draw_footer(canvas, "Resume")


def _legend(world: Any) -> list[tuple[str, theme.Colour, str]]:
    """Of what this game's chart can show."""
    systems, sites = world.rules.expedition, world.rules.expedition.sites
    beacons = (
        ("key", colour, f"The {beacon_name(n).lower()} beacon") for n, colour in enumerate(theme.BEACON_COLOURS)
    )
    rows = (
        (True, ("ship", theme.CREAM, "Your ship")),
        (True, ("ship", theme.RED, "An enemy in sight")),
        (world.rules.ally_count, ("ship", theme.GREEN, "An ally in sight")),
        (True, ("anchor", theme.CREAM, "A port")),
        (True, ("crate", theme.BRASS, "A crate of gold")),
        (True, ("skull", theme.RED, "The boss fleet" if systems.keys.on else "The boss fleet, as last seen")),
        (True, ("ring", theme.RED, "Its barrier" if systems.keys.on else "Where rumour puts it")),
        *((systems.keys.on, beacon) for beacon in beacons),
        (systems.business.contracts, ("scroll", theme.VIOLET, "Your contract")),
        (sites.wrecks, (*SITE_LOOKS[SiteKind.WRECK], "A wreck: gold and shot")),
        (sites.guides, (*SITE_LOOKS[SiteKind.GUIDE], "A pilot, who marks the chart")),
        (sites.whirlpools, (*SITE_LOOKS[SiteKind.WHIRLPOOL], "A whirlpool: it leads to its twin")),
        (sites.mines, (*SITE_LOOKS[SiteKind.MINE], "A mine")),
        (systems.weather.squalls, ("disc", areas.SQUALL, "A squall")),
        (systems.weather.fogs, ("disc", areas.FOG, "Fog")),
        (systems.storm.on, ("disc", areas.STORM, "The storm")),
    )
    return [row for is_shown, row in rows if is_shown]


class ChartScreen(Interlude):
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
        legend = _legend(view.world)
        for place, (icon, colour, meaning) in enumerate(legend):
            y = chart.y + 106 + min(34, 520 // len(legend)) * place
            canvas.icon(icon, (left + 9, y), 17, colour)
            canvas.text(meaning, (left + 30, y - 1))
        draw_keys(canvas, f"`{self.app.window.controls.label('chart')}` Close")
