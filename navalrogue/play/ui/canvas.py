"""Draws text, panels and icons in the units of a 1280 by 720 window, at whatever size the window is."""

import functools
import math

import numpy as np
import pygame
from numpy.typing import NDArray
from pygame import FRect, Surface

from navalrogue.play.ui import theme
from navalrogue.play.ui.icons import icon_picture
from navalrogue.play.ui.theme import Colour, Style

Point = tuple[float, float]

WIDTH, HEIGHT = 1280, 720
_LONGEST_TEXT = 600
_LEAST_SCALE = 0.2  # any smaller and a space would have no width, which SDL refuses to draw
_OVERSAMPLING = 3
_SMALL_TYPE_PIXELS = 24  # smaller type is oversampled, or whole pixels would space its letters unevenly


@functools.lru_cache(maxsize=64)
def _font(file: str, pixels: int) -> pygame.Font:
    pygame.font.init()
    pygame.register_quit(_font.cache_clear)  # the user's program may quit pygame, which spoils every font
    return pygame.Font(file, pixels)


def _spaced(font: pygame.Font, text: str, colour: Colour, gap: float) -> Surface:
    lefts = [font.size(text[: n + 1])[0] - font.size(text[n])[0] + round(n * gap) for n in range(len(text))]
    line = Surface((font.size(text)[0] + round((len(text) - 1) * gap), font.get_height()), pygame.SRCALPHA)
    line.fill((*colour[:3], 0))
    line.fblits([(font.render(letter, True, colour), (left, 0)) for letter, left in zip(text, lefts, strict=True)])
    return line


def _shadowed(picture: Surface, spread: int) -> Surface:
    margin = 3 * spread
    shadow = Surface(picture.get_rect().inflate(2 * margin, 2 * margin).size, pygame.SRCALPHA)
    shadow.fblits([(picture, (margin + dx, margin + spread // 2)) for dx in (-1, 0, 1)])
    shadow = pygame.transform.box_blur(shadow, spread)
    shadow.fill((0, 0, 0, 200), special_flags=pygame.BLEND_RGBA_MULT)
    shadow.blit(picture, (margin, margin))
    return shadow


@functools.lru_cache(maxsize=1024)
def _lettering(
    text: str, style: Style, colour: Colour, scale: float, room: int, wrap: int | None, shadow: bool
) -> Surface:
    """`room` limits the width: text is wrapped if `wrap` gives an alignment, and otherwise cut short.

    Letters with no width are left out, as SDL refuses to draw one alone.
    """
    fine = _OVERSAMPLING if style.size * scale < _SMALL_TYPE_PIXELS else 1
    font, room = _font(style.file, round(style.size * scale * fine)), room * fine
    letters = (letter if letter.isprintable() else " " for letter in text[:_LONGEST_TEXT])
    text = "".join(letter for letter in letters if letter.isascii() or font.size(letter)[0]) or " "
    if wrap is not None:
        font.align = wrap
        line = font.render(text, True, colour, wraplength=room)
    else:
        while room and len(text) > 1 and (width := font.size(text)[0]) > room:
            text = text[: min(len(text) - 2, len(text) * room // width)] + "…"
        gap = style.tracking * scale * fine
        line = _spaced(font, text.upper(), colour, gap) if gap else font.render(text, True, colour)
    if fine > 1:
        line = pygame.transform.smoothscale(line, [math.ceil(side / fine) for side in line.size])
    return _shadowed(line, _spread(scale)) if shadow else line


def _spread(scale: float) -> int:
    return max(1, round(2 * scale))


@functools.lru_cache(maxsize=256)
def _plate(size: tuple[int, int], radius: int, fill: Colour, edge: Colour, line: int) -> Surface:
    """Only the corners are oversampled; the straight parts between them are stretched."""
    small = tuple(min(side, 2 * radius + 2) for side in size)
    large = Surface([side * _OVERSAMPLING for side in small], pygame.SRCALPHA)
    rim = pygame.Color(*fill).lerp((*edge[:3], 255), edge[3] / 255) if fill[3:] > (127,) or not edge[3] else edge
    large.fill((*rim[:3], 0))
    pygame.draw.rect(large, rim, large.get_rect(), border_radius=radius * _OVERSAMPLING)
    inside = large.get_rect().inflate(-2 * line * _OVERSAMPLING, -2 * line * _OVERSAMPLING)
    pygame.draw.rect(large, fill, inside, border_radius=max(0, radius - line) * _OVERSAMPLING)
    pixels = np.frombuffer(pygame.transform.smoothscale(large, small).get_buffer().raw, np.uint32)
    pixels = pixels.reshape(small[::-1])
    for axis, (have, want) in enumerate(zip(small[::-1], size[::-1], strict=True)):
        pixels = pixels.repeat(1 + (np.arange(have) == have // 2) * (want - have), axis)
    return surface_of(pixels)


@functools.lru_cache(maxsize=8)
def _shade(size: tuple[int, int], alphas: tuple[int, ...]) -> Surface:
    along, last = np.linspace(0, 1, size[0]), len(alphas) - 1
    curve = sum(alpha * math.comb(last, n) * along**n * (1 - along) ** (last - n) for n, alpha in enumerate(alphas))
    ramp = np.round(curve).astype(np.uint32)
    return surface_of(np.tile(ramp << 24 | int.from_bytes(bytes(theme.INK)), (size[1], 1)))


def surface_of(pixels: NDArray[np.uint32]) -> Surface:
    """A surface that shares the memory of rows of 0xAARRGGBB."""
    return pygame.image.frombuffer(np.ascontiguousarray(pixels).data, pixels.shape[::-1], "BGRA")


class Canvas:
    """Positions are anchored by the name of a rectangle's point, such as "midleft"."""

    def __init__(self, surface: Surface) -> None:
        self.surface = surface
        self.scale = max(min(surface.width / WIDTH, surface.height / HEIGHT), _LEAST_SCALE)
        self.rect = FRect(0, 0, surface.width / self.scale, surface.height / self.scale)
        self.opacity = 1.0  # of whatever is drawn next

    def pixels(self, units: float) -> int:
        return max(1, round(units * self.scale))

    def place(self, picture: Surface, at: Point, anchor: str = "center", margin: int = 0) -> FRect:
        """Draw a picture that is in pixels. A margin round it does not count towards its position."""
        scale, rect = self.scale, picture.get_rect().inflate(-2 * margin, -2 * margin)
        setattr(rect, anchor, (round(at[0] * scale), round(at[1] * scale)))
        picture.set_alpha(255 if self.opacity >= 1 else max(0, int(255 * self.opacity)))
        self.surface.blit(picture, (rect.x - margin, rect.y - margin))
        return FRect(rect.x / scale, rect.y / scale, rect.w / scale, rect.h / scale)

    def text(
        self,
        text: str,
        at: Point,
        style: Style = theme.BODY,
        colour: Colour = theme.CREAM,
        anchor: str = "midleft",
        *,
        room: float = 0,
        wrap: bool = False,
        shadow: bool = False,
    ) -> FRect:
        align = (pygame.FONT_LEFT if "left" in anchor else pygame.FONT_CENTER) if wrap else None
        picture = _lettering(text, style, colour, self.scale, round(room * self.scale), align, shadow)
        return self.place(picture, at, anchor, 3 * _spread(self.scale) * shadow)

    def measure(self, text: str, style: Style, wrap_at: float = 0) -> Point:
        align = pygame.FONT_LEFT if wrap_at else None
        picture = _lettering(text, style, theme.CREAM, self.scale, round(wrap_at * self.scale), align, False)
        return picture.width / self.scale, picture.height / self.scale

    def panel(self, rect: FRect, fill: Colour = theme.GLASS, edge: Colour = theme.EDGE, radius: float = 10) -> None:
        size = self.pixels(rect.w), self.pixels(rect.h)
        self.place(_plate(size, self.pixels(radius), fill, edge, self.pixels(1)), rect.topleft, "topleft")

    def bar(self, rect: FRect, share: float, colour: Colour, trough: Colour = theme.TROUGH) -> None:
        self.panel(rect, trough, theme.CLEAR, rect.h / 2)
        if share > 0:
            whole = _plate(
                (self.pixels(rect.w), self.pixels(rect.h)), self.pixels(rect.h / 2), colour, theme.CLEAR, 1
            )
            part = whole.subsurface(0, 0, max(1, round(whole.width * min(share, 1))), whole.height)
            self.place(part, rect.topleft, "topleft")

    def rule(self, left: float, right: float, y: float, colour: Colour = theme.EDGE) -> None:
        line = Surface((self.pixels(right - left), self.pixels(1)), pygame.SRCALPHA)
        line.fill(colour)
        self.place(line, (left, y), "topleft")

    def shade(self, rect: FRect, *alphas: int) -> None:
        """Darken by amounts that run smoothly from left to right: they are a Bezier curve's control points."""
        self.place(_shade((self.pixels(rect.w), self.pixels(rect.h)), alphas), rect.topleft, "topleft")

    def icon(self, name: str, at: Point, size: float, colour: Colour = theme.CREAM, degrees: float = 0) -> None:
        self.place(icon_picture(name, self.pixels(size), colour, round(degrees / 2) * 2 % 360), at)

    def keycap(self, label: str, at: Point, fill: Colour = theme.CREAM, ink: Colour = theme.INK) -> FRect:
        """`at` is the middle of its left side."""
        cap = FRect(at[0], at[1] - 12, self.keycap_width(label), 24)
        self.panel(cap, fill, theme.CLEAR, 5)
        self.text(label, cap.center, theme.SMALL_STRONG, ink, "center")
        return cap

    def keycap_width(self, label: str) -> float:
        return max(24, self.measure(label, theme.SMALL_STRONG)[0] + 12)

    def prompt_width(self, text: str, style: Style = theme.STRONG) -> float:
        return sum(
            self.keycap_width(part) + 4 if place % 2 else self.measure(part, style)[0]
            for place, part in enumerate(text.split("`"))
            if part
        )

    def prompt(self, text: str, centre: Point, style: Style = theme.STRONG, colour: Colour = theme.CREAM) -> None:
        """A line in which each `key` between backquotes is drawn as a key."""
        x = centre[0] - self.prompt_width(text, style) / 2
        for place, part in enumerate(text.split("`")):
            if place % 2:
                x = self.keycap(part, (x + 2, centre[1])).right + 2
            elif part:
                x = self.text(part, (x, centre[1]), style, colour).right

    def pill(self, text: str, centre: Point) -> FRect:
        """A prompt on a panel of its own."""
        rect = FRect(0, 0, round(self.prompt_width(text)) + 40, 44).move_to(center=centre)
        self.panel(rect, theme.GLASS, theme.BRASS_EDGE, 22)
        self.prompt(text, centre)
        return rect

    def chip(self, icon: str, colour: Colour, text: str, at: Point, anchor: str = "midleft") -> FRect:
        """An icon and a few words on a small panel."""
        rect = FRect(0, 0, self.measure(text, theme.SMALL_STRONG)[0] + 48, 28).move_to(**{anchor: at})
        self.panel(rect, theme.GLASS, theme.CLEAR, 14)
        self.icon(icon, (rect.x + 18, rect.centery), 15, colour)
        self.text(text, (rect.x + 34, rect.centery - 1), theme.SMALL_STRONG)
        return rect

    def frosted(self) -> Surface:
        """What has been drawn, blurred and dimmed, to go behind a menu."""
        small = pygame.transform.gaussian_blur(pygame.transform.smoothscale(self.surface, (256, 144)), 3)
        small.fill((120, 135, 155), special_flags=pygame.BLEND_RGB_MULT)
        return pygame.transform.smoothscale(small, self.surface.size)
