"""Labels that stand in the scene: health bars, damage numbers, ports, crates, and foes out of the picture."""

import cmath
import math
from collections import defaultdict
from typing import Any

import numpy as np
from pygame import FRect

from navalrogue.kernels.bits import has, members
from navalrogue.play.stage import Stage
from navalrogue.play.ui import theme
from navalrogue.play.ui.canvas import Canvas
from navalrogue.render import Camera
from navalrogue.state import MAX_EVENTS, TICK_S, EventKind

_NUMBER_S = 1.6  # for which a number floats
_PORT_LABEL_M = 700.0
_ABOVE_MASTS = 1.12  # hull lengths


def events_since(world: Any, first: int) -> list[Any]:
    """From event number `first`, or from the oldest that the world still holds."""
    events, end = world.events, int(world.event_count)
    return [events[number % MAX_EVENTS] for number in range(max(first, end - MAX_EVENTS, 0), end)]


def _draw_pointer(canvas: Canvas, camera: Camera, offset_m: complex, colour: theme.Colour) -> None:
    """At the side of the window, towards something that is not in the picture: the lower, the farther behind."""
    turn_rad = cmath.phase(offset_m * camera.facing.conjugate())
    at = 38 if turn_rad > 0 else canvas.rect.w - 38, canvas.rect.h * (0.3 + 0.24 * abs(turn_rad) / math.pi)
    canvas.icon("disc", at, 38, theme.GLASS)
    canvas.icon("ship", at, 22, colour, 4 * round(-math.degrees(turn_rad) / 4))


def draw_ships(
    canvas: Canvas, stage: Stage, camera: Camera, world: Any, ship: Any, places_m: list[complex]
) -> None:
    hull_m = world.rules.sailing.hull_length_m
    for index in members(ship.lookout.ships & world.afloat):
        other, boss = world.ships[index], has(world.fleet, index)
        colour = theme.GREEN if other.team == ship.team else theme.RED
        spot = stage.project(places_m[index], hull_m * (_ABOVE_MASTS + 0.2 * boss))
        if spot and 0 <= spot[0] <= canvas.rect.w:
            bar = FRect(0, 0, 76 if boss else 56, 7).move_to(center=(spot[0], max(spot[1] - 8, 84)))
            canvas.panel(bar.inflate(4, 4), theme.GLASS, theme.CLEAR, 5)
            canvas.bar(bar, other.durability / max(other.max_durability, 1), colour)
            if boss:
                canvas.icon("disc", (bar.x - 12, bar.centery), 21, theme.INK)
                canvas.icon("skull", (bar.x - 12, bar.centery), 14)
        elif other.team != ship.team:
            _draw_pointer(canvas, camera, places_m[index] - places_m[ship.index], colour)


def draw_places(canvas: Canvas, stage: Stage, world: Any, ship: Any) -> None:
    for index in members(ship.lookout.ports):
        berth_m = world.ports[index].berth_m
        far_m = abs(berth_m - ship.position_m)
        if world.rules.ports.zone_m < far_m < _PORT_LABEL_M and (spot := stage.project(berth_m, 34)):
            label = FRect(0, 0, 84, 26).move_to(center=spot)
            canvas.panel(label, theme.GLASS, theme.CLEAR, 13)
            canvas.icon("anchor", (label.x + 16, label.centery), 15)
            canvas.text(theme.distance(far_m), (label.x + 30, label.centery), theme.SMALL_STRONG)
    for index in members(ship.lookout.crates & world.floating):
        if spot := stage.project(world.crates[index].position_m, 5):
            canvas.icon("disc", (spot[0], spot[1] - 16), 24, theme.GLASS)
            canvas.icon("coin", (spot[0], spot[1] - 16), 18, theme.BRASS)


def draw_numbers(
    canvas: Canvas, stage: Stage, world: Any, ship: Any, places_m: list[complex], offset_s: float
) -> None:
    """The hits of a volley add up to one number, which rises from the last of them."""
    events, now_s = world.record["events"], world.tick * TICK_S + offset_s
    recent = np.flatnonzero((events["tick"] > (now_s - _NUMBER_S) / TICK_S) & (events["amount"] > 0))
    totals: dict[tuple[int, int], tuple[float, int]] = defaultdict(lambda: (0.0, 0))
    for kind, index, tick, amount in zip(
        *(events[name][recent].tolist() for name in ("kind", "ship", "tick", "amount")), strict=True
    ):
        if kind in (EventKind.HIT, EventKind.LOOT):
            totals[kind, index] = totals[kind, index][0] + amount, max(totals[kind, index][1], tick)
    for (kind, index), (amount, tick) in totals.items():
        age = min(max((now_s - tick * TICK_S) / _NUMBER_S, 0), 1)
        if round(amount) and (spot := stage.project(places_m[index], 9)):
            looted, own = kind == EventKind.LOOT, index == ship.index
            canvas.opacity = 3 * (1 - age)
            at = spot[0] + (-70 if looted else 70 if own else 34), spot[1] - 16 - 52 * math.sqrt(age)
            colour = theme.BRASS if looted else theme.RED if own else theme.CREAM
            canvas.text(f"{'+' if looted else '-'}{amount:.0f}", at, theme.NUMBER, colour, "center", shadow=True)
    canvas.opacity = 1
