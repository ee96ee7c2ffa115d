"""The minimap and the whole chart. The coast is known from the start; the rest shows once it has been seen."""

import cmath
import functools
import math
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
import pygame
from numpy.typing import NDArray
from pygame import FRect, Surface

from navalrogue.expedition_state import ALL_KEYS, SiteKind
from navalrogue.kernels.bits import has, members
from navalrogue.kernels.records import Records, named
from navalrogue.play.hud.areas import paint_areas
from navalrogue.play.hud.gauges import MARGIN
from navalrogue.play.ui import theme
from navalrogue.play.ui.canvas import Canvas, Point, surface_of
from navalrogue.render import chart_picture
from navalrogue.rules.expedition.kits import kit_of
from navalrogue.rules.expedition.sites import known_sites
from navalrogue.state import SECTORS
from navalrogue.world.chart import width_m

MINIMAP_RADIUS = 88
_REACH_M = 520.0  # from the ship to the minimap's rim
_BEYOND = (11, 24, 39)
_UNSEEN_SEA, _UNSEEN_LAND = 0xFF16293E, 0xFF3D5267
_LARGEST_PIXELS = 512

SITE_LOOKS = {
    SiteKind.MINE: ("mine", theme.RED),
    SiteKind.WHIRLPOOL: ("whirlpool", theme.SKY),
    SiteKind.WRECK: ("wreck", theme.BRASS),
    SiteKind.GUIDE: ("flag", theme.SKY),
}


class Mark(NamedTuple):
    icon: str
    position_m: complex
    size: float
    colour: theme.Colour
    heading: complex | None = None
    pinned: bool = True  # it stays on the minimap's rim when it is beyond it


def _grid(rows: NDArray[Any]) -> NDArray[np.bool_]:
    return np.asarray(rows[::-1, None] >> np.arange(SECTORS) & 1, np.bool_)


def explored_sectors(world: Any, ship: Any) -> NDArray[np.bool_]:
    """North first. Land counts as explored beside explored sea."""
    seen = _grid(ship.lookout.explored) | (ship.tally.explored >= 1)
    padded = np.pad(seen, 1)
    beside = padded[:-2, 1:-1] | padded[2:, 1:-1] | padded[1:-1, :-2] | padded[1:-1, 2:]
    return np.asarray(seen | (beside & ~_grid(world.sea_sectors)))


def _expedition_marks(world: Any, ship: Any) -> Iterator[Mark]:
    expedition, charter = world.expedition, kit_of(world, ship).charter
    for index in members(known_sites(world, ship)):
        icon, colour = SITE_LOOKS[expedition.sites[index].kind]
        yield Mark(icon, expedition.sites[index].position_m, 11, colour, pinned=False)
    if expedition.barred:
        yield Mark("skull", expedition.lagoon_m, 16, theme.RED, pinned=False)
        for number in members(ALL_KEYS & ~expedition.keys):
            yield Mark("key", expedition.beacons[number].position_m, 14, theme.BEACON_COLOURS[number])
    if charter.gold:
        yield Mark("scroll", charter.goal_m, 12, theme.VIOLET)


def marks_of(world: Any, ship: Any) -> Iterator[Mark]:
    """What the ship knows of, in the order of drawing."""
    lookout = ship.lookout
    yield from _expedition_marks(world, ship)
    for index in members(lookout.ports):
        yield Mark("anchor", world.ports[index].berth_m, 15, theme.CREAM)
    if lookout.boss_seen and not lookout.ships & world.fleet:
        yield Mark("skull", lookout.boss_m, 16, theme.RED)
    for index in members(lookout.crates & world.floating):
        yield Mark("crate", world.crates[index].position_m, 10, theme.BRASS)
    for index in members(lookout.ships & world.afloat):
        other = world.ships[index]
        colour = theme.GREEN if other.team == ship.team else theme.RED
        yield Mark("ship", other.position_m, 16 if has(world.fleet, index) else 13, colour, other.heading)
    yield Mark("ship", ship.position_m, 16, theme.CREAM, ship.heading)


@functools.lru_cache(maxsize=2)
def _round_mask(pixels: int) -> Surface:
    mask = Surface((pixels, pixels), pygame.SRCALPHA)
    mask.fill((255, 255, 255, 0))
    pygame.draw.aacircle(mask, (255, 255, 255, 240), (pixels / 2, pixels / 2), pixels / 2 - 1)
    return mask


def _draw_mark(canvas: Canvas, mark: Mark, at: Point, up: complex) -> None:
    icon, _, size, colour, heading, _ = mark
    if heading is None:
        canvas.icon("disc", at, size + 7, theme.INK)
        canvas.icon(icon, at, size, colour)
    else:
        degrees = 3 * round(-math.degrees(cmath.phase(heading * up.conjugate())) / 3)
        canvas.icon(icon, at, size + 5, theme.INK, degrees)
        canvas.icon(icon, at, size, colour, degrees)


class ChartView:
    """One level's chart."""

    def __init__(self, world: Records, cells: Records) -> None:
        terrain = named(world)[0].rules.terrain
        size = int(terrain.size_cells)
        land = cells["cubes"][size - 1 :: -1, :size] >= terrain.water_height_cubes
        self._size = (min(size, _LARGEST_PIXELS),) * 2
        self._seen, self._unseen = (
            pygame.transform.smoothscale(surface_of(pixels), self._size)
            for pixels in (chart_picture(world, cells), np.where(land, _UNSEEN_LAND, _UNSEEN_SEA).astype(np.uint32))
        )
        self._fogged, self._explored = self._seen, b""
        self._scaled: Surface | None = None
        self._minimap: tuple[object, Surface, complex, complex] | None = None

    def _picture(self, world: Any, ship: Any) -> Surface:
        if (explored := ship.lookout.explored.tobytes()) != self._explored:
            sectors = explored_sectors(world, ship).repeat(4, 0).repeat(4, 1)
            fog = pygame.transform.gaussian_blur(surface_of(sectors * np.uint32(0xFF000000)), 3)
            cleared = np.minimum(pygame.surfarray.array_alpha(fog).T * np.uint32(3), 255)
            fog = pygame.transform.smoothscale(surface_of(~(cleared << 24)), self._size)
            fog.blit(self._unseen, (0, 0), special_flags=pygame.BLEND_RGBA_MULT)
            self._fogged, self._explored, self._scaled = self._seen.copy(), explored, None
            self._fogged.blit(fog, (0, 0))
        return self._fogged

    def _disc(self, pixels: int, world: Any, ship: Any, centre_m: complex, up: complex) -> Surface:
        picture = self._picture(world, ship)
        per_m = picture.width / width_m(world)
        reach = max(2, math.ceil(_REACH_M * per_m) + 2)
        x, y = centre_m.real * per_m, picture.height - centre_m.imag * per_m
        near = Surface((2 * reach, 2 * reach), pygame.SRCALPHA)
        near.fill(_BEYOND)
        near.blit(picture, (reach - int(x), reach - int(y)))
        zoom, turn_rad = pixels / (2 * _REACH_M * per_m), math.pi / 2 - cmath.phase(up)
        turned = pygame.transform.rotozoom(near, math.degrees(turn_rad), zoom)
        shift = complex(x % 1, y % 1) * cmath.rect(zoom, -turn_rad)
        disc = Surface((pixels, pixels), pygame.SRCALPHA)
        disc.blit(turned, turned.get_rect(center=(pixels / 2 - shift.real, pixels / 2 - shift.imag)))

        def spot(position_m: complex) -> Point:
            offset = (position_m - centre_m) * up.conjugate() / _REACH_M
            return (1 - offset.imag) * pixels / 2, (1 - offset.real) * pixels / 2

        if world.rules.expedition.on:
            paint_areas(disc, world, spot, pixels / (2 * _REACH_M))
        disc.blit(_round_mask(pixels), (0, 0), special_flags=pygame.BLEND_RGBA_MULT)
        return disc

    def draw_minimap(self, canvas: Canvas, world: Any, ship: Any, centre_m: complex, up: complex) -> None:
        radius = MINIMAP_RADIUS
        x, y = canvas.rect.w - MARGIN - radius, MARGIN + radius
        drawn_for = world.tick, ship.index, canvas.scale
        if self._minimap is None or self._minimap[0] != drawn_for:  # once a tick is smooth enough at this size
            self._minimap = (
                drawn_for,
                self._disc(canvas.pixels(2 * radius), world, ship, centre_m, up),
                centre_m,
                up,
            )
        _, disc, centre_m, up = self._minimap
        canvas.place(disc, (x, y))
        rim = FRect(0, 0, 2 * radius + 2, 2 * radius + 2).move_to(center=(x, y))
        canvas.panel(rim, (*theme.BRASS, 0), (*theme.BRASS, 220), radius + 1)

        def spot(position_m: complex) -> Point:
            offset = (position_m - centre_m) * up.conjugate() / _REACH_M
            offset *= radius / max(1, abs(offset))
            return x - offset.imag, y - offset.real

        north = spot(centre_m + 2j * _REACH_M)
        canvas.icon("disc", north, 18, theme.BRASS)
        canvas.text("N", north, theme.CAPTION, theme.INK, "center")
        _draw_known(canvas, world, ship, spot, up, _REACH_M)

    def draw_whole(self, canvas: Canvas, rect: FRect, world: Any, ship: Any) -> None:
        picture, pixels, per_m = self._picture(world, ship), canvas.pixels(rect.w), rect.w / width_m(world)
        if self._scaled is None or self._scaled.width != pixels:
            self._scaled = pygame.transform.smoothscale(picture, (pixels, pixels))
        canvas.panel(rect.inflate(12, 12), theme.SLATE, theme.BRASS_EDGE, 8)
        shown, scale = self._scaled.copy(), pixels / width_m(world)
        if world.rules.expedition.on:
            paint_areas(shown, world, lambda at_m: (at_m.real * scale, pixels - at_m.imag * scale), scale)
        canvas.place(shown, rect.center)

        def spot(position_m: complex) -> Point:
            return rect.x + position_m.real * per_m, rect.bottom - position_m.imag * per_m

        if ship.lookout.rumoured:
            area = FRect(0, 0, *(2 * min(world.rules.boss.rumour_m * per_m, rect.w),) * 2)
            area.center = spot(ship.lookout.boss_m)
            canvas.surface.set_clip([side * canvas.scale for side in rect])
            canvas.panel(area, (*theme.RED, 44), (*theme.RED, 170), area.w / 2)
            canvas.surface.set_clip(None)
        canvas.text("N", (rect.centerx, rect.y + 14), theme.CAPTION, theme.BRASS, "center")
        _draw_known(canvas, world, ship, spot, 1j, math.inf)


def _draw_known(
    canvas: Canvas, world: Any, ship: Any, spot: Callable[[complex], Point], up: complex, reach_m: float
) -> None:
    if ship.lookout.rumoured:
        canvas.icon("disc", spot(ship.lookout.boss_m), 20, theme.RED)
        canvas.text("?", spot(ship.lookout.boss_m), theme.SMALL_STRONG, theme.INK, "center")
    for mark in marks_of(world, ship):
        if mark.pinned or abs(mark.position_m - ship.position_m) < reach_m:
            _draw_mark(canvas, mark, spot(mark.position_m), up)
