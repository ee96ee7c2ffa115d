"""Draws the symbols and lettering of a sea chart."""

import cmath
import math

from PIL import Image, ImageDraw, ImageFont

from navalrogue.expedition_state import SiteKind
from navalrogue.state import Role

Colour = tuple[int, ...]

OVERSAMPLING = 2  # pillow does not smooth the edges of shapes
PAPER, INK, _GOLD = (246, 240, 224), (38, 50, 62), (255, 200, 64)
SHIPS = {  # label, colour, and half the symbol's length
    Role.PLAYER: ("Player", (255, 255, 255), 15),
    Role.ENEMY: ("Enemy", (232, 72, 60), 12),
    Role.ESCORT: ("Boss escort", (214, 130, 240), 11),
    Role.FLAGSHIP: ("Boss flagship", (150, 50, 200), 16),
}
_HULL = (1, 0.45 + 0.36j, -0.3 + 0.42j, -0.85 + 0.3j, -0.85 - 0.3j, -0.3 - 0.42j, 0.45 - 0.36j)
ARROW = (1, 0.45 + 0.3j, 0.5 + 0.08j, -1 + 0.08j, -1 - 0.08j, 0.5 - 0.08j, 0.45 - 0.3j)
DIAMOND = (1, 1j, -1, -1j)
_STAR = tuple(cmath.rect(0.45 if point % 2 else 1, math.pi * (0.5 + point / 5)) for point in range(10))
_PEAK = (1j, -0.9 - 0.6j, 0.9 - 0.6j)
SITES = {  # label, outline and colour
    SiteKind.MINE: (
        "Mine",
        tuple(cmath.rect(1 - point % 2 / 2.5, point * math.pi / 8) for point in range(16)),
        INK,
    ),
    SiteKind.WHIRLPOOL: (
        "Whirlpool",
        tuple(cmath.rect(1.3 - point % 3 * 0.4, (point - point % 3 * 1.3) * math.pi / 7.5) for point in range(15)),
        (190, 245, 255),
    ),
    SiteKind.WRECK: (
        "Wreck",
        (-1.1 + 0.1j, -0.6 - 0.6j, 1.1 - 0.6j, 0.1 - 0.2j, 0.5 + 1j, -0.2 - 0.1j),
        (170, 112, 60),
    ),
    SiteKind.GUIDE: (
        "Pilot boat",
        (1.1j, -0.2j, -0.9 - 0.2j, -0.5 - 0.8j, 0.6 - 0.8j, 0.9 - 0.2j),
        (110, 235, 150),
    ),
}
BEACON = (255, 130, 30)


class Pen:
    """Points are complex numbers in pixels of the finished picture, with the imaginary axis downwards."""

    def __init__(self, image: Image.Image) -> None:
        self._draw = ImageDraw.Draw(image, "RGBA")

    @staticmethod
    def _xy(*points: complex) -> list[tuple[float, float]]:
        return [(point.real * OVERSAMPLING, point.imag * OVERSAMPLING) for point in points]

    def shape(self, outline: tuple[complex, ...], at: complex, axis: complex, colour: Colour) -> None:
        """`axis` is a direction on the chart, as long as a unit of the outline."""
        corners = self._xy(*(at + (corner * axis).conjugate() for corner in outline))
        self._draw.polygon(corners, colour)
        self._draw.line([*corners, *corners[:2]], INK, OVERSAMPLING + 1, "curve")

    def circle(self, at: complex, radius: float, fill: Colour | None, rim: Colour) -> None:
        self._draw.ellipse(self._xy(at - radius * (1 + 1j), at + radius * (1 + 1j)), fill, rim, OVERSAMPLING + 1)

    def box(self, corner: complex, size: complex, fill: Colour | None, rim: Colour | None = None) -> None:
        self._draw.rectangle(self._xy(corner, corner + size), fill, rim, OVERSAMPLING)

    def text(self, at: complex, words: str, size: int = 15, anchor: str = "lm") -> None:
        self._draw.text(self._xy(at)[0], words, INK, ImageFont.load_default(size * OVERSAMPLING), anchor)

    def port(self, at: complex, berth: complex, zone: float) -> None:
        self.circle(berth, zone, (*_GOLD, 70), _GOLD)
        self.shape(DIAMOND, at, 7, _GOLD)

    def ship(self, at: complex, heading: complex, role: Role) -> None:
        _, colour, reach = SHIPS[role]
        self.shape(_HULL, at, heading * reach, colour)

    def beacon(self, at: complex, zone: float) -> None:
        self.circle(at, zone, (*BEACON, 60), BEACON)
        self.shape(_STAR, at, 12, BEACON)

    def lagoon(self, at: complex, radius: float) -> None:
        colour = SHIPS[Role.FLAGSHIP][1]
        self.circle(at, radius, (*colour, 40), colour)

    def rock(self, at: complex) -> None:
        self.shape(_PEAK, at, 6, (170, 166, 160))

    def site(self, at: complex, kind: SiteKind) -> None:
        self.shape(SITES[kind][1], at, 8, SITES[kind][2])
