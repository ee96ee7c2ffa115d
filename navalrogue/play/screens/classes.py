"""A ship class on a sheet: its figures, its shot and its abilities."""

from pygame import FRect

from navalrogue.play.app import App
from navalrogue.play.controls import Input
from navalrogue.play.glossary import Entry, Glossary, ability_terms, ability_text, shot_terms
from navalrogue.play.hud.gauges import KNOTS_PER_MPS
from navalrogue.play.run import Run
from navalrogue.play.screens.menus import Interlude, draw_keys
from navalrogue.play.ui import theme
from navalrogue.play.ui.canvas import Canvas
from navalrogue.rules.expedition.kits import kit_of
from navalrogue.settings import Settings
from navalrogue.settings.content import Vessel

CLASS_WIDTH, CLASS_HEIGHT = 760, 620

_DEGREES_PER_RAD = 57.2958


def _figures(settings: Settings, vessel: Vessel) -> dict[str, tuple[float, str]]:
    """In the player's hands, before upgrades: how good each is, and its reading."""
    base = settings.ships.player
    least, most = base.ball_damage * vessel.min_damage, base.ball_damage * vessel.max_damage
    return {
        "Hull": (vessel.hull, f"{base.durability * vessel.hull:.0f}"),
        "Speed": (vessel.speed, f"{base.base_speed_mps * vessel.speed * KNOTS_PER_MPS:.0f} kn"),
        "Turning": (vessel.turning, f"{base.turn_radps * vessel.turning * _DEGREES_PER_RAD:.0f}°/s"),
        "Damage": (least + most, f"{least:.1f}\N{EN DASH}{most:.1f}"),
        "Cooldown": (1 / vessel.reload, f"{base.reload_s * vessel.reload:.1f} s"),
        "Range": (vessel.reach, theme.distance(settings.guns.max_range_m * vessel.reach)),
    }


def _draw_figures(canvas: Canvas, sheet: FRect, settings: Settings, vessel: Vessel) -> None:
    """A full bar is the best of any class."""
    others = [_figures(settings, other) for other in settings.classes.values()]
    for place, (label, (merit, reading)) in enumerate(_figures(settings, vessel).items()):
        x, y = sheet.x + 32 + 364 * (place // 3), sheet.y + 106 + 26 * (place % 3)
        canvas.text(label, (x, y), theme.CAPTION, theme.MUTED)
        canvas.bar(
            FRect(x + 88, y - 4, 170, 8), merit / (max(other[label][0] for other in others) or 1), theme.BRASS
        )
        canvas.text(reading, (x + 332, y - 1), theme.STRONG, anchor="midright", room=72)


def draw_class(canvas: Canvas, sheet: FRect, glossary: Glossary, vessel: Entry) -> None:
    canvas.panel(sheet, theme.SLATE, theme.BRASS_EDGE, 14)
    canvas.text(vessel.title, (sheet.x + 32, sheet.y + 46), theme.TITLE, room=420)
    canvas.rule(sheet.x + 32, sheet.right - 32, sheet.y + 80, theme.BRASS_EDGE)
    for down, label, colour, weak in ((36, "Resists", theme.GREEN, False), (57, "Weak to", theme.AMBER, True)):
        text = f"{label} {shots}" if (shots := glossary.shots_against(vessel.row, weak)) else ""
        canvas.text(text, (sheet.right - 32, sheet.y + down), theme.SMALL_STRONG, colour, "midright", room=260)
    _draw_figures(canvas, sheet, glossary.settings, vessel.row)
    groups = {
        "Shot": [
            (it, glossary.shot_text(it.row), shot_terms(it.row)) for it in glossary.carried(vessel.row, "shots")
        ],
        "Abilities": [
            (it, ability_text(it.row), ability_terms(it.row)) for it in glossary.carried(vessel.row, "abilities")
        ],
    }
    y, step = sheet.y + 180, min(42, 352 / max(sum(map(len, groups.values())), 1))
    for heading, rows in groups.items():
        canvas.rule(sheet.x + 32, sheet.right - 32, y + 2)
        canvas.text(heading if rows else f"No {heading}", (sheet.x + 32, y + 20), theme.CAPTION, theme.BRASS)
        y += 32
        for entry, text, terms in rows:
            _draw_row(canvas, FRect(sheet.x + 32, y, sheet.w - 64, step), entry, text, terms)
            y += step
        y += 6


def _draw_row(canvas: Canvas, rect: FRect, entry: Entry, text: str, terms: str) -> None:
    """On two lines if there is room for them."""
    rise, left = 9 * (rect.h >= 34), rect.x + 36
    canvas.icon(entry.icon, (rect.x + 12, rect.centery), min(24, rect.h - 4))
    title = canvas.text(entry.title, (left, rect.centery - rise), theme.SMALL_STRONG, room=300 if rise else 120)
    right = canvas.text(terms, (rect.right, title.centery), theme.SMALL, theme.SKY, "midright", room=260).x
    left, right = (left, rect.right) if rise else (left + 128, right - 10)
    canvas.text(text, (left, rect.centery + rise), theme.SMALL, theme.MUTED, room=right - left)


class ClassScreen(Interlude):
    caption = "Your ship"

    def __init__(self, app: App, run: Run) -> None:
        super().__init__(app, run)
        self._vessel = run.view.glossary.entry("classes", kit_of(run.world, run.view.ship).vessel)

    def handle(self, event: Input) -> None:
        if event.menu in ("accept", "back") or event.click:
            self.back()

    def draw(self, canvas: Canvas) -> None:
        self.draw_frozen(canvas)
        draw_class(canvas, self.sheet(CLASS_WIDTH, CLASS_HEIGHT).move(0, -16), self.run.view.glossary, self._vessel)
        draw_keys(canvas, f"`{self.app.window.controls.label('back')}` Back")
