"""The state of the followed ship, its purse and purpose, the wind, and the boss fleet's strength."""

import cmath
import math
from typing import Any

from pygame import FRect

from navalrogue.kernels.bits import count, members
from navalrogue.play.ui import theme
from navalrogue.play.ui.canvas import Canvas
from navalrogue.rules.expedition.munitions import guns_are_idle
from navalrogue.rules.gunnery import arc, range_m, reload_left_s, reload_s
from navalrogue.state import ENEMY_TEAM, TICK_S, Mission, Outcome, Side

MARGIN = 20
GAUGES_WIDTH, GAUGES_HEIGHT = 304, 128
KNOTS_PER_MPS = 1.94384

_CLOCK_SHOWN_S = 3600  # a longer limit is as good as none
_COMPASS_RADIUS = 54


def hull_colour(share: float) -> theme.Colour:
    return theme.GREEN if share > 0.55 else theme.BRASS if share > 0.28 else theme.RED


def _guns(world: Any, ship: Any) -> tuple[float, theme.Colour, str]:
    if guns_are_idle(world, ship):
        return 0, theme.FAINT, "Silent"
    if left_s := reload_left_s(world, ship):
        return 1 - left_s / reload_s(world, ship), theme.FAINT, f"{left_s:.1f} s"
    if ship.gun_side != Side.NONE:
        return 1, theme.CREAM, theme.distance(range_m(world, ship, arc(world, ship)))
    return 1, theme.BRASS, "Ready"


def draw_gauges(canvas: Canvas, world: Any, ship: Any) -> None:
    panel = FRect(MARGIN, canvas.rect.h - MARGIN - GAUGES_HEIGHT, GAUGES_WIDTH, GAUGES_HEIGHT)
    canvas.panel(panel)
    hull = ship.durability / max(ship.max_durability, 1)
    top_mps = max(ship.base_speed_mps + abs(world.wind_mps), 1)
    way = "Anchor" if ship.anchored else "Aground" if ship.aground else f"{ship.speed_mps * KNOTS_PER_MPS:.0f} kn"
    rows = (
        ("shield", "Hull", hull, hull_colour(hull), f"{math.ceil(ship.durability)}"),
        ("cannon", "Guns", *_guns(world, ship)),
        ("sail", "Sails", ship.sail, theme.SKY, f"{ship.sail:.0%}"),
        ("anchor" if ship.orders.anchor else "ship", "Speed", ship.speed_mps / top_mps, theme.CREAM, way),
    )
    for place, (icon, label, share, colour, reading) in enumerate(rows):
        y = panel.y + 22 + 28 * place
        canvas.icon(icon, (panel.x + 24, y), 20, colour)
        canvas.text(label, (panel.x + 42, y), theme.CAPTION, theme.MUTED)
        canvas.bar(FRect(panel.x + 92, y - 5, 128, 10), share, colour)
        canvas.text(reading, (panel.right - 14, y - 1), theme.STRONG, anchor="midright")


def objective(world: Any, ship: Any) -> str:
    mission, foes = world.rules.mission, count(world.afloat & world.teams[ENEMY_TEAM])
    if ship.team == ENEMY_TEAM:
        return "Sink the player"
    if mission == Mission.NAVIGATE:
        return "Reach any port"
    if world.expedition.barred:
        return "Take the beacons' keys"
    if world.fleet:
        return "Sink the boss fleet" if ship.lookout.boss_seen or world.roused else "Find the boss fleet"
    return "Sink your rival" if mission == Mission.DUEL else f"Sink every enemy: {foes} left"


def draw_purse(canvas: Canvas, world: Any, ship: Any, aim: str) -> None:
    rules = world.rules
    if rules.run.count > 1:
        aim += f"  ·  run {world.run + 1} of {rules.run.count}"
    if rules.run.time_limit_s < _CLOCK_SHOWN_S:
        aim += f"  ·  {theme.clock(max(0, world.last_tick - world.tick) * TICK_S)}"
    purse = FRect(MARGIN, MARGIN, 56 + canvas.measure(str(ship.gold), theme.FIGURE)[0], 40)
    canvas.panel(purse, radius=20)
    canvas.icon("coin", (purse.x + 21, purse.centery), 22, theme.BRASS)
    canvas.text(str(ship.gold), (purse.x + 39, purse.centery - 1), theme.FIGURE)
    goal = FRect(purse.right + 8, MARGIN, 32 + round(canvas.measure(aim, theme.STRONG)[0] + 4, -1), 40)
    canvas.panel(goal, radius=20)
    canvas.text(aim, (goal.x + 18, goal.centery - 1), theme.STRONG)


def draw_fleet(canvas: Canvas, world: Any) -> None:
    """One bar for each ship of a roused boss fleet, as long as it is strong."""
    if not (world.roused and world.fleet & world.afloat):
        return
    ships = [world.ships[index] for index in members(world.fleet)]
    total, panel = max(1, sum(ship.max_durability for ship in ships)), FRect(0, 0, 360, 52)
    panel.midtop = canvas.rect.centerx, MARGIN
    canvas.panel(panel)
    title = canvas.text("The boss fleet", (panel.centerx + 10, panel.y + 17), theme.CAPTION, anchor="center")
    canvas.icon("skull", (title.x - 14, title.centery), 15, theme.RED)
    x, room = panel.x + 16, panel.w - 32 - 4 * (len(ships) - 1)
    for ship in ships:
        bar = FRect(x, panel.y + 31, room * ship.max_durability / total, 9)
        canvas.bar(bar, ship.durability / max(ship.max_durability, 1), theme.RED)
        x = bar.right + 4


def draw_compass(canvas: Canvas, world: Any, heading: complex) -> None:
    """The bow is up. The arrow flies with the wind: green if lowered sails would gain, red if they would lose."""
    x, y = canvas.rect.w - MARGIN - _COMPASS_RADIUS, canvas.rect.h - MARGIN - _COMPASS_RADIUS - 34
    dial = FRect(0, 0, 2 * _COMPASS_RADIUS, 2 * _COMPASS_RADIUS).move_to(center=(x, y))
    canvas.panel(dial, theme.GLASS, theme.BRASS_EDGE, _COMPASS_RADIUS)
    for point, letter in enumerate("ENWS"):
        way = 1j**point * heading.conjugate() * (_COMPASS_RADIUS - 12)
        colour = theme.BRASS if letter == "N" else theme.MUTED
        canvas.text(letter, (x - way.imag, y - way.real), theme.CAPTION, colour, "center")
    canvas.icon("ship", (x, dial.y), 13)
    wind = world.wind_mps * heading.conjugate()
    fair = math.cos(cmath.phase(wind))
    colour = theme.GREEN if fair > 0.2 else theme.RED if fair < -0.2 else theme.CREAM
    canvas.icon("arrow", (x, y), 62, colour, -math.degrees(cmath.phase(wind)))
    plate = FRect(0, 0, 2 * _COMPASS_RADIUS, 28).move_to(midtop=(x, dial.bottom + 6))
    canvas.panel(plate, radius=14)
    canvas.icon("wind", (plate.x + 26, plate.centery), 16, colour)
    canvas.text(f"{abs(wind) * KNOTS_PER_MPS:.0f} knots", (plate.x + 40, plate.centery - 1), theme.SMALL_STRONG)


def draw_outcome(canvas: Canvas, world: Any) -> None:
    """For a viewer that has no screen for an ending."""
    if world.outcome != Outcome.NONE:
        title, colour = theme.OUTCOMES[world.outcome]
        plate = FRect(0, 0, canvas.measure(title, theme.BANNER)[0] + 80, 88).move_to(
            center=(canvas.rect.centerx, 150)
        )
        canvas.panel(plate, theme.GLASS, theme.BRASS_EDGE, 14)
        canvas.text(title, plate.center, theme.BANNER, colour, "center")
