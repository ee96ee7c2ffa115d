"""The ship's log: a few words for each event that matters."""

from collections import deque
from typing import Any, NamedTuple

from pygame import FRect

from navalrogue.play.hud.gauges import GAUGES_HEIGHT, MARGIN
from navalrogue.play.rumours import compass_point
from navalrogue.play.ui import theme
from navalrogue.play.ui.canvas import Canvas
from navalrogue.state import PLAYER, TICK_S, EventKind, Role
from navalrogue.upgrades import UPGRADES, WARE_COUNT

_SHOWN_S, _SHOWN_LINES = 8.0, 5
_SUNK = {
    Role.PLAYER: "Your rival is sunk",
    Role.ENEMY: "An enemy is sunk. Its gold is afloat",
    Role.ESCORT: "An escort is sunk",
    Role.FLAGSHIP: "The flagship is sunk",
}


class Line(NamedTuple):
    time_s: float
    icon: str
    colour: theme.Colour
    text: str


def ware_title(ware: int) -> str:
    permanent, row = divmod(ware % WARE_COUNT, len(UPGRADES))
    return UPGRADES[row].title + " (permanent)" * permanent


def _describe(world: Any, event: Any) -> tuple[str, theme.Colour, str] | None:
    way = compass_point(event.position_m - world.ships[PLAYER].position_m)
    match event.kind:
        case EventKind.SINKING if event.ship == PLAYER:
            return "skull", theme.RED, "Your ship is lost"
        case EventKind.SINKING:
            return "cannon", theme.CREAM, _SUNK[world.ships[event.ship].role]
        case EventKind.LOOT:
            return "coin", theme.BRASS, f"Hauled in {event.amount:.0f} gold"
        case EventKind.REPAIR:
            return "hammer", theme.GREEN, f"Hull repaired for {event.amount:.0f} gold"
        case EventKind.UPGRADE:
            return "check", theme.GREEN, f"Fitted {ware_title(int(event.amount))}"
        case EventKind.PORT_SIGHTED:
            return "anchor", theme.SKY, f"Port sighted to the {way}"
        case EventKind.BOSS_SIGHTED:
            return "skull", theme.RED, f"Black sails to the {way}: the boss fleet"
        case EventKind.RUMOUR:
            return "skull", theme.BRASS, f"The port talks of black sails to the {way}"
        case EventKind.BOSS_ROUSED:
            return "skull", theme.RED, "The boss fleet weighs anchor"
    return None


class Log:
    def __init__(self) -> None:
        self.lines: deque[Line] = deque(maxlen=50)

    def note(self, world: Any, event: Any) -> None:
        if words := _describe(world, event):
            self.lines.append(Line(event.tick * TICK_S, *words))

    def draw(self, canvas: Canvas, now_s: float) -> None:
        y = canvas.rect.h - MARGIN - GAUGES_HEIGHT - 22
        for line in list(self.lines)[: -_SHOWN_LINES - 1 : -1]:
            age_s = now_s - line.time_s
            if age_s < _SHOWN_S:
                canvas.opacity = min(0.3 + age_s * 4, _SHOWN_S - age_s)
                rect = FRect(MARGIN, y - 14, canvas.measure(line.text, theme.SMALL_STRONG)[0] + 48, 28)
                canvas.panel(rect, theme.GLASS, theme.CLEAR, 14)
                canvas.icon(line.icon, (rect.x + 18, y), 15, line.colour)
                canvas.text(line.text, (rect.x + 34, y - 1), theme.SMALL_STRONG)
                y -= 32
        canvas.opacity = 1
