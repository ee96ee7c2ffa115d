"""The followed ship's shot, abilities and energy, and the effects that it is under."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

from pygame import FRect

from navalrogue.kernels.bits import members
from navalrogue.play.glossary import Entry, Glossary
from navalrogue.play.keys import ABILITY_COMMANDS
from navalrogue.play.ui import theme
from navalrogue.play.ui.canvas import Canvas
from navalrogue.rules.expedition.abilities import can_use
from navalrogue.rules.expedition.kits import full_energy, kit_of
from navalrogue.rules.expedition.munitions import has_shot
from navalrogue.state import TICK_S

KIT_HEIGHT = 94

_SLOT_HEIGHT, _NARROWEST, _WIDEST = 54, 54, 104
_PAD, _GAP = 8, 14


class Helm(NamedTuple):
    """What the bar shows of a person's controls."""

    label: Callable[[str], str]  # of a command's key or button; empty if the device has none
    chosen: int  # the place of the ability that "use_ability" stands for


class _Slot(NamedTuple):
    branch: str
    row: int
    entry: Entry
    left: str  # volleys or charges
    ready: bool
    lit: bool
    share: float = 0.0  # of the next charge


def _shot_slot(world: Any, ship: Any, glossary: Glossary, row: int) -> _Slot:
    kit, entry = kit_of(world, ship), glossary.entry("shots", row)
    count = str(kit.stock[row]) if entry.row.stock else ""
    return _Slot("shot", row, entry, count, bool(has_shot(world, ship, row)), row == kit.shot)


def _ability_slot(world: Any, ship: Any, glossary: Glossary, row: int) -> _Slot:
    kit, entry = kit_of(world, ship), glossary.entry("abilities", row)
    count = str(entry.row.charges - int(kit.spent[row])) if entry.row.charges > 1 else ""
    share = float(kit.recharged_s[row]) / entry.row.cooldown_s
    is_acting = kit.acting and kit.ability == row
    return _Slot("ability", row, entry, count, bool(can_use(world, ship, row)), is_acting, share)


def _draw_slot(canvas: Canvas, slot: _Slot, rect: FRect, key: str) -> None:
    colour = theme.BRASS if slot.lit else theme.CREAM if slot.ready else theme.FAINT
    canvas.panel(rect, *((theme.LIT_TILE, theme.BRASS_EDGE) if slot.lit else (theme.TILE, theme.CLEAR)), 7)
    canvas.icon(slot.entry.icon, (rect.centerx, rect.y + 19), 22, colour)
    canvas.text(slot.entry.title, (rect.centerx, rect.y + 41), theme.TINY, colour, "center", room=rect.w - 2)
    canvas.text(slot.left, (rect.right - 5, rect.y + 10), theme.TINY, colour, "midright")
    canvas.text(key, (rect.x + 5, rect.y + 10), theme.TINY, theme.SKY, room=rect.w / 2 - 10)
    if slot.share > 0:
        canvas.bar(FRect(rect.x + 6, rect.bottom - 4, rect.w - 12, 3), slot.share, theme.SKY)


def _ability_key(helm: Helm | None, place: int) -> str:
    if helm is None:
        return ""
    own = helm.label(ABILITY_COMMANDS[place]) if place < len(ABILITY_COMMANDS) else ""
    return own or helm.label("use_ability") * (place == helm.chosen)


def _draw_caption(canvas: Canvas, text: str, key: str, left: float, y: float) -> None:
    right = canvas.text(text, (left + 2, y), theme.CAPTION, theme.MUTED).right
    canvas.text(key, (right + 6, y), theme.TINY, theme.SKY)


def _draw_effects(canvas: Canvas, world: Any, ship: Any, glossary: Glossary, left: float, y: float) -> None:
    kit = kit_of(world, ship)
    for row in members(kit.effects):
        entry, left_s = glossary.entry("effects", row), (int(kit.effect_ticks[row]) - world.tick) * TICK_S
        text = f"{entry.title}  {max(math.ceil(left_s), 0)} s"
        left = canvas.chip(entry.icon, entry.colour, text, (left, y)).right + 6


def _lay_out(canvas: Canvas, slots: list[_Slot], shot_count: int, area: FRect) -> tuple[FRect, list[FRect]]:
    """The panel, as near to the middle of the window as the area allows, and its slots."""
    gap = _GAP * (0 < shot_count < len(slots))
    widths = [min(max(canvas.measure(slot.entry.title, theme.TINY)[0] + 14, _NARROWEST), _WIDEST) for slot in slots]
    widths = [round(width * min(1, (area.w - 2 * _PAD - gap) / sum(widths))) for width in widths]
    panel = (
        FRect(0, area.y, sum(widths) + 2 * _PAD + gap - 4, area.h).move_to(centerx=canvas.rect.centerx).clamp(area)
    )
    lefts = (panel.x + _PAD + sum(widths[:place]) + gap * (place >= shot_count) for place in range(len(slots)))
    return panel, [FRect(x, panel.y + 32, width - 4, _SLOT_HEIGHT) for x, width in zip(lefts, widths, strict=True)]


def draw_kit(
    canvas: Canvas, world: Any, ship: Any, glossary: Glossary, helm: Helm | None, area: FRect
) -> dict[tuple[str, int], FRect]:
    """The effects go on the side of the bar that is nearer to the middle of the window.

    Returns where each slot is, by the branch and the choice that it stands for.
    """
    kit = kit_of(world, ship)
    shots = [_shot_slot(world, ship, glossary, row) for row in members(kit.shots)]
    slots = shots + [_ability_slot(world, ship, glossary, row) for row in members(kit.abilities)]
    if not slots:
        _draw_effects(canvas, world, ship, glossary, area.x, area.centery)
        return {}
    panel, rects = _lay_out(canvas, slots, len(shots), area)
    keys = [_ability_key(helm, place) for place in range(len(slots) - len(shots))]
    canvas.panel(panel)
    if shots:
        _draw_caption(
            canvas, "Shot", helm.label("next_shot") if helm and shots[1:] else "", rects[0].x, panel.y + 17
        )
    if keys:
        left = rects[len(shots)].x
        _draw_energy(
            canvas, world, ship, FRect(left, panel.y + 13, rects[-1].right - left, 8), _chooser(helm, keys)
        )
    for slot, rect, key in zip(slots, rects, [""] * len(shots) + keys, strict=True):
        _draw_slot(canvas, slot, rect, key)
    y = panel.y - 20 if panel.y > canvas.rect.centery else panel.bottom + 20
    _draw_effects(canvas, world, ship, glossary, panel.x, y)
    return {(slot.branch, slot.row + 1): rect for slot, rect in zip(slots, rects, strict=True)}


def _chooser(helm: Helm | None, keys: list[str]) -> str:
    """The key that chooses an ability, if some have none of their own."""
    is_needed = helm and (len(keys) > len(ABILITY_COMMANDS) or not all(keys))
    return helm.label("next_ability") if helm and is_needed else ""


def _draw_energy(canvas: Canvas, world: Any, ship: Any, rect: FRect, chooser: str) -> None:
    energy = kit_of(world, ship).energy
    canvas.icon("bolt", (rect.x + 7, rect.centery), 14, theme.SKY)
    canvas.text(f"{energy:.0f}", (rect.x + 17, rect.centery), theme.SMALL_STRONG)
    right = rect.right
    if chooser and rect.w > 120:
        right = canvas.text(f"Next: {chooser}", (right, rect.centery), theme.TINY, theme.SKY, "midright").x - 8
    bar = FRect(rect.x + 46, rect.y, max(right - rect.x - 46, 4), rect.h)
    canvas.bar(bar, energy / full_energy(world, ship), theme.SKY)
