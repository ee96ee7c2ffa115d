"""An expedition's aims and dangers: the beacons, the contract, the allies, the weather and the storm."""

import cmath
import math
from collections.abc import Iterator
from typing import Any

from pygame import FRect

from navalrogue.expedition_state import ALL_KEYS, BEACONS
from navalrogue.kernels.bits import has, members
from navalrogue.play.glossary import Glossary, title_of
from navalrogue.play.hud.gauges import MARGIN, hull_colour
from navalrogue.play.rumours import compass_point
from navalrogue.play.ui import theme
from navalrogue.play.ui.canvas import Canvas, Point
from navalrogue.rules.expedition.kits import kit_of
from navalrogue.rules.expedition.storm import calm_m
from navalrogue.rules.expedition.weather import SAFE_SAIL, is_in_fog
from navalrogue.settings.content import Biome
from navalrogue.state import PLAYER, TICK_S

_WIDTH, _ROW = 300, 32
_STORM_NOTICE_S, _STORM_NEAR_M = 120, 250


def beacon_name(number: float) -> str:
    return title_of(Biome(int(number) % BEACONS).name)


def draw_bearing(canvas: Canvas, at: Point, offset_m: complex, up: complex, colour: theme.Colour) -> None:
    """An arrow, with `up` at the top, and the distance beside it."""
    degrees = -math.degrees(cmath.phase(offset_m * up.conjugate()))
    canvas.icon("pointer", at, 19, colour, 6 * round(degrees / 6))
    canvas.text(theme.distance(abs(offset_m)), (at[0] + 13, at[1]), theme.SMALL_STRONG)


def _draw_keys(canvas: Canvas, world: Any, ship: Any, up: complex, y: float) -> None:
    for number, colour in enumerate(theme.BEACON_COLOURS):
        x = MARGIN + 20 + 72 * number
        if has(world.expedition.keys, number):
            canvas.icon("key", (x, y), 20, colour)
            canvas.text("Taken", (x + 13, y), theme.SMALL, theme.MUTED)
        else:
            draw_bearing(canvas, (x, y), world.expedition.beacons[number].position_m - ship.position_m, up, colour)


def _draw_contract(canvas: Canvas, world: Any, ship: Any, glossary: Glossary, up: complex, y: float) -> None:
    charter = kit_of(world, ship).charter
    draw_bearing(canvas, (MARGIN + 20, y), charter.goal_m - ship.position_m, up, theme.VIOLET)
    canvas.icon("scroll", (MARGIN + 92, y), 16, theme.VIOLET)
    left_s, right = max(charter.due_tick - world.tick, 0) * TICK_S, MARGIN + _WIDTH - 12
    terms = f"{charter.gold} gold  ·  {theme.clock(left_s)}"
    colour = theme.RED if left_s < 30 else theme.MUTED
    room = canvas.text(terms, (right, y), theme.SMALL, colour, "midright").x - MARGIN - 111
    title = glossary.entry("contracts", charter.contract).title
    canvas.text(title, (MARGIN + 105, y), theme.SMALL_STRONG, room=max(room, 10))


def _draw_allies(canvas: Canvas, world: Any, ship: Any, allies: int, y: float) -> None:
    """An ally's hull shows only while it is in sight."""
    for place, index in enumerate(members(allies)):
        ally, x = world.ships[index], MARGIN + 20 + 72 * place
        is_afloat, in_sight = has(world.afloat, index), has(ship.lookout.ships, index)
        canvas.icon("ship" if is_afloat else "cross", (x, y), 15, theme.GREEN if is_afloat else theme.FAINT)
        if is_afloat and in_sight:
            share = ally.durability / max(ally.max_durability, 1)
            canvas.bar(FRect(x + 13, y - 3, 42, 7), share, hull_colour(share))
        else:
            canvas.text("Away" if is_afloat else "Sunk", (x + 13, y), theme.SMALL, theme.MUTED)


def draw_aims(canvas: Canvas, world: Any, ship: Any, glossary: Glossary, up: complex) -> None:
    """A row for each of the beacons, the contract and the allies, if there are any."""
    barred, signed = world.expedition.barred, kit_of(world, ship).charter.gold > 0
    allies = world.teams[PLAYER] & ~(1 << ship.index)
    if ship.team != PLAYER or not (rows := barred + signed + bool(allies)):
        return
    canvas.panel(FRect(MARGIN, MARGIN + 48, _WIDTH, 6 + _ROW * rows), radius=14)
    ys = (MARGIN + 51 + _ROW * (row + 0.5) for row in range(rows))
    if barred:
        _draw_keys(canvas, world, ship, up, next(ys))
    if signed:
        _draw_contract(canvas, world, ship, glossary, up, next(ys))
    if allies:
        _draw_allies(canvas, world, ship, allies, next(ys))


def draw_beacon_progress(canvas: Canvas, world: Any, ship: Any) -> None:
    keys, beacons = world.rules.expedition.keys, world.expedition.beacons
    if not world.expedition.barred or ship.team != PLAYER:
        return
    number = max(members(ALL_KEYS & ~world.expedition.keys), key=lambda n: beacons[n].held_s, default=None)
    if number is None or not beacons[number].held_s:
        return
    beacon, panel = beacons[number], FRect(0, 0, 300, 52).move_to(midtop=(canvas.rect.centerx, MARGIN))
    is_there = abs(beacon.position_m - ship.position_m) <= keys.zone_m
    canvas.panel(panel)
    text = f"{beacon_name(number)} key" + ": stay close" * is_there
    title = canvas.text(text, (panel.centerx + 10, panel.y + 17), theme.CAPTION, anchor="center")
    canvas.icon("key", (title.x - 14, title.centery), 16, theme.BEACON_COLOURS[number])
    bar = FRect(panel.x + 16, panel.y + 31, panel.w - 32, 9)
    canvas.bar(bar, beacon.held_s / keys.take_s, theme.BEACON_COLOURS[number])


def warnings(world: Any, ship: Any) -> Iterator[tuple[str, theme.Colour, str]]:
    """Icon, colour and words, the gravest first."""
    storm = world.rules.expedition.storm
    if storm.on:
        due_s, inside_m = storm.start_s - world.tick * TICK_S, calm_m(world, ship.position_m)
        if 0 < due_s < _STORM_NOTICE_S:
            yield "storm", theme.AMBER, f"A storm closes in {theme.clock(due_s)}"
        elif due_s <= 0 and inside_m < 0:
            way = compass_point(world.expedition.eye_m - ship.position_m)
            yield "storm", theme.RED, f"In the storm: sail {theme.distance(-inside_m)} {way}"
        elif due_s <= 0 and inside_m < _STORM_NEAR_M:
            yield "storm", theme.AMBER, f"The storm is {theme.distance(inside_m)} off"
    if kit_of(world, ship).gust:
        is_straining = ship.sail > SAFE_SAIL and world.rules.expedition.weather.strain_per_s
        yield ("cloud", theme.RED, "Squall: furl to half sail") if is_straining else ("cloud", theme.SKY, "Squall")
    if is_in_fog(world, ship.position_m):
        yield "fog", theme.MUTED, "Fog: sight is short"
    if world.expedition.darkness > 0.5:
        yield "moon", theme.MUTED, "Night: sight is short"


def draw_warnings(canvas: Canvas, world: Any, ship: Any) -> None:
    """Above the compass."""
    for place, (icon, colour, text) in enumerate(warnings(world, ship)):
        canvas.chip(icon, colour, text, (canvas.rect.w - MARGIN, canvas.rect.h - 184 - 32 * place), "midright")
