"""Labels that stand in the scene: health bars, classes, damage numbers, places, and foes out of the picture."""

import cmath
import math
from collections import defaultdict
from typing import Any

import numpy as np
from pygame import FRect

from navalrogue.expedition_state import ALL_KEYS, Nerve
from navalrogue.kernels.bits import has, members
from navalrogue.play.glossary import Glossary
from navalrogue.play.hud.chart import SITE_LOOKS
from navalrogue.play.stage import Stage
from navalrogue.play.ui import theme
from navalrogue.play.ui.canvas import Canvas, Point
from navalrogue.render import Camera
from navalrogue.rules.expedition.kits import kit_of
from navalrogue.rules.expedition.sites import known_sites
from navalrogue.state import MAX_EVENTS, TICK_S, EventKind

_NUMBER_S = 1.6  # for which a number floats
_PLACE_LABEL_M, _SITE_LABEL_M = 700.0, 330.0
_NERVES = {Nerve.FLEEING: ("  ·  fleeing", theme.SKY), Nerve.PRESSING: ("  ·  pressing", theme.AMBER)}
_NUMBERS = {  # the kind that each adds up with
    **dict.fromkeys((EventKind.HIT, EventKind.MINE), EventKind.HIT),
    **dict.fromkeys((EventKind.LOOT, EventKind.WRECK, EventKind.CONTRACT_ENDED), EventKind.LOOT),
    EventKind.PARRY: EventKind.PARRY,
}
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


def _draw_condition(canvas: Canvas, world: Any, other: Any, glossary: Glossary, bar: FRect, in_full: bool) -> None:
    """Round a ship's bar: its class and nerve, its ability and effects, and in full the shot to load for it."""
    kit, is_classed = kit_of(world, other), world.rules.expedition.roster.on
    vessel = glossary.entry("classes", kit.vessel)
    nerve, colour = _NERVES.get(Nerve(kit.nerve), ("", theme.CREAM))
    lines = [((vessel.title if is_classed else "Enemy") + nerve, colour)] if is_classed or nerve else []
    if is_classed and in_full and (weakness := glossary.shots_against(vessel.row, weak=True)):
        lines.append((f"weak to {weakness:.40}", theme.MUTED))
    if lines:
        plate = FRect(0, 0, max(canvas.measure(text, theme.TINY)[0] for text, _ in lines) + 12, 14 * len(lines) + 5)
        canvas.panel(plate := plate.move_to(midbottom=(bar.centerx, bar.y - 3)), theme.GLASS, theme.CLEAR, 6)
        for place, (text, ink) in enumerate(lines):
            canvas.text(text, (plate.centerx, plate.y + 9 + 14 * place), theme.TINY, ink, "center")
    badges = [glossary.entry("abilities", kit.ability)._replace(colour=theme.SKY)] * kit.acting
    for place, badge in enumerate(badges + [glossary.entry("effects", row) for row in members(kit.effects)]):
        _draw_badge(canvas, badge.icon, (bar.right + 14 + 21 * place, bar.centery), 13, badge.colour)


def _draw_badge(canvas: Canvas, icon: str, at: Point, size: float, colour: theme.Colour) -> None:
    canvas.icon("disc", at, size + 7, theme.GLASS)
    canvas.icon(icon, at, size, colour)


def draw_ships(
    canvas: Canvas, stage: Stage, camera: Camera, world: Any, ship: Any, places_m: list[complex], glossary: Glossary
) -> None:
    hull_m = world.rules.sailing.hull_length_m
    nearest_foe = ship.lookout.contacts[0] if ship.lookout.foe_count else None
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
            if world.rules.expedition.on:
                _draw_condition(canvas, world, other, glossary, bar, index == nearest_foe)
        elif other.team != ship.team:
            _draw_pointer(canvas, camera, places_m[index] - places_m[ship.index], colour)


def _draw_place(
    canvas: Canvas, stage: Stage, ship: Any, place_m: complex, zone_m: float, icon: str, colour: theme.Colour
) -> None:
    far_m = abs(place_m - ship.position_m)
    if zone_m < far_m < _PLACE_LABEL_M and (spot := stage.project(place_m, 34)):
        canvas.chip(icon, colour, theme.distance(far_m), spot, "center")


def draw_places(canvas: Canvas, stage: Stage, world: Any, ship: Any) -> None:
    expedition, systems, charter = world.expedition, world.rules.expedition, kit_of(world, ship).charter
    for index in members(ship.lookout.ports):
        _draw_place(
            canvas, stage, ship, world.ports[index].berth_m, world.rules.ports.zone_m, "anchor", theme.CREAM
        )
    for number in members(ALL_KEYS & ~expedition.keys if expedition.barred else 0):
        beacon_m, colour = expedition.beacons[number].position_m, theme.BEACON_COLOURS[number]
        _draw_place(canvas, stage, ship, beacon_m, systems.keys.zone_m, "key", colour)
    if charter.gold and (spot := stage.project(charter.goal_m, 34)):
        _draw_badge(canvas, "scroll", (spot[0], spot[1] - 30), 17, theme.VIOLET)
    for site in (expedition.sites[index] for index in members(known_sites(world, ship))):
        if abs(site.position_m - ship.position_m) < _SITE_LABEL_M and (spot := stage.project(site.position_m, 8)):
            icon, colour = SITE_LOOKS[site.kind]
            _draw_badge(canvas, icon, (spot[0], spot[1] - 18), 16, colour)
    for index in members(ship.lookout.crates & world.floating):
        if spot := stage.project(world.crates[index].position_m, 5):
            _draw_badge(canvas, "coin", (spot[0], spot[1] - 16), 18, theme.BRASS)


def _recent_totals(world: Any, now_s: float) -> dict[tuple[int, int], tuple[float, int]]:
    """By kind and ship: the sum, and the tick of the last."""
    events = world.record["events"]
    recent = np.flatnonzero(events["tick"] > (now_s - _NUMBER_S) / TICK_S)
    totals: dict[tuple[int, int], tuple[float, int]] = defaultdict(lambda: (0.0, 0))
    for kind, index, tick, amount in zip(
        *(events[name][recent].tolist() for name in ("kind", "ship", "tick", "amount")), strict=True
    ):
        if kind in _NUMBERS:
            key = _NUMBERS[kind], index
            totals[key] = totals[key][0] + amount, max(totals[key][1], tick)
    return totals


def draw_numbers(
    canvas: Canvas, stage: Stage, world: Any, ship: Any, places_m: list[complex], offset_s: float
) -> None:
    """The hits of a volley add up to one number, which rises from the last of them."""
    now_s = world.tick * TICK_S + offset_s
    for (kind, index), (amount, tick) in _recent_totals(world, now_s).items():
        own, is_near = index == ship.index, abs(places_m[index] - ship.position_m) < world.rules.sailing.sight_m
        is_seen = own or has(ship.lookout.ships, index) or (is_near and not has(world.afloat, index))
        if not (is_seen and (spot := stage.project(places_m[index], 9))):
            continue
        age = min(max((now_s - tick * TICK_S) / _NUMBER_S, 0), 1)
        canvas.opacity, y = 3 * (1 - age), spot[1] - 16 - 52 * math.sqrt(age)
        if kind == EventKind.PARRY:
            word = "Absorbed" if amount else "Evaded"
            canvas.text(word, (spot[0] - (80 if own else 44), y), theme.FIGURE, theme.SKY, "center", shadow=True)
        elif round(amount) > 0:
            looted = kind == EventKind.LOOT
            at = spot[0] + (-70 if looted else 70 if own else 34), y
            colour = theme.BRASS if looted else theme.RED if own else theme.CREAM
            canvas.text(f"{'+' if looted else '-'}{amount:.0f}", at, theme.NUMBER, colour, "center", shadow=True)
    canvas.opacity = 1
