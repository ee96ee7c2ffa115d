"""Draws a level: its relief, what stands on it, and a margin with the legend, wind and scale."""

import cmath
import math
from typing import Any

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from navalrogue.batch.arrays import Batch
from navalrogue.kernels.records import named
from navalrogue.state import PLAYER, Role
from navalrogue_cli.relief import LAND, SEA, paint_relief

Colour = tuple[int, ...]

_OVERSAMPLING = 2  # pillow does not smooth the edges of shapes
MAP_PX, BORDER_PX, _MARGIN_PX = 960, 24, 250
_PAPER, _INK, _GOLD = (246, 240, 224), (38, 50, 62), (255, 200, 64)
_SHIPS = {  # label, colour, and half the symbol's length
    Role.PLAYER: ("Player", (255, 255, 255), 15),
    Role.ENEMY: ("Enemy", (232, 72, 60), 12),
    Role.ESCORT: ("Boss escort", (214, 130, 240), 11),
    Role.FLAGSHIP: ("Boss flagship", (150, 50, 200), 16),
}
_HULL = (1, 0.45 + 0.36j, -0.3 + 0.42j, -0.85 + 0.3j, -0.85 - 0.3j, -0.3 - 0.42j, 0.45 - 0.36j)
_ARROW = (1, 0.45 + 0.3j, 0.5 + 0.08j, -1 + 0.08j, -1 - 0.08j, 0.5 - 0.08j, 0.45 - 0.3j)
_DIAMOND = (1, 1j, -1, -1j)
_WINDS = ("west", "south-west", "south", "south-east", "east", "north-east", "north", "north-west")


class _Pen:
    """Points are complex numbers in pixels of the finished picture, with the imaginary axis downwards."""

    def __init__(self, image: Image.Image) -> None:
        self._draw = ImageDraw.Draw(image, "RGBA")

    @staticmethod
    def _xy(*points: complex) -> list[tuple[float, float]]:
        return [(point.real * _OVERSAMPLING, point.imag * _OVERSAMPLING) for point in points]

    def shape(self, outline: tuple[complex, ...], at: complex, axis: complex, colour: Colour) -> None:
        """`axis` is a direction on the chart, as long as a unit of the outline."""
        corners = self._xy(*(at + corner * axis.conjugate() for corner in outline))
        self._draw.polygon(corners, colour)
        self._draw.line([*corners, *corners[:2]], _INK, _OVERSAMPLING + 1, "curve")

    def circle(self, at: complex, radius: float, fill: Colour | None, rim: Colour) -> None:
        self._draw.ellipse(self._xy(at - radius * (1 + 1j), at + radius * (1 + 1j)), fill, rim, _OVERSAMPLING + 1)

    def box(self, corner: complex, size: complex, fill: Colour | None, rim: Colour | None = None) -> None:
        self._draw.rectangle(self._xy(corner, corner + size), fill, rim, _OVERSAMPLING)

    def text(self, at: complex, words: str, size: int = 15, anchor: str = "lm") -> None:
        self._draw.text(self._xy(at)[0], words, _INK, ImageFont.load_default(size * _OVERSAMPLING), anchor)

    def port(self, at: complex, berth: complex, zone: float) -> None:
        self.circle(berth, zone, (*_GOLD, 70), _GOLD)
        self.shape(_DIAMOND, at, 7, _GOLD)

    def ship(self, at: complex, heading: complex, role: Role) -> None:
        _, colour, reach = _SHIPS[role]
        self.shape(_HULL, at, heading * reach, colour)


def _draw_legend(pen: _Pen, at: complex, roles: list[Role], has_ports: bool) -> complex:
    for role in sorted(set(roles)):
        pen.ship(at + 16, 1, role)
        pen.text(at + 44, _SHIPS[role][0] + (f" ({roles.count(role)})" if roles.count(role) > 1 else ""))
        at += 34j
    if has_ports:
        pen.port(at + 16, at + 16, 14)
        pen.text(at + 44, "Port and its zone")
        at += 34j
    return at


def _draw_shading_key(pen: _Pen, at: complex, heights_m: Any) -> None:
    colours = [*reversed(SEA.values()), *LAND.values()]
    width = 200 / len(colours)
    for index, colour in enumerate(colours):
        pen.box(at + index * width, complex(width, 14), colour)
    pen.box(at, 200 + 14j, None, _INK)
    pen.text(at + 28j, f"{max(0, -heights_m.min()):.0f} m deep", 13)
    pen.text(at + 200 + 28j, f"{max(30, heights_m.max()):.0f} m high", 13, "rm")


def _draw_wind(pen: _Pen, at: complex, wind_mps: complex) -> None:
    pen.circle(at, 56, None, _INK)
    for letter, side in zip("ESWN", _DIAMOND, strict=True):
        pen.text(at + 70 * side, letter, 14, "mm")
    if not wind_mps:
        pen.text(at, "No wind", anchor="mm")
        return
    pen.shape(_ARROW, at, 46 * wind_mps / abs(wind_mps), SEA[0.3])
    pen.text(at + 100j, f"Wind {abs(wind_mps):.1f} m/s", anchor="mm")
    pen.text(at + 120j, f"from the {_WINDS[round(cmath.phase(wind_mps) / (math.pi / 4)) % 8]}", anchor="mm")


def _draw_scale(pen: _Pen, at: complex, px_per_m: float) -> None:
    lengths_m = (digit * 10**power for power in range(5) for digit in (1, 2, 5))
    length_m = max(length for length in lengths_m if length * px_per_m <= 200)
    quarter = length_m * px_per_m / 4
    for part in range(4):
        pen.box(at + part * quarter, complex(quarter, 7), _PAPER if part % 2 else _INK, _INK)
    pen.text(at - 14j, f"{length_m:,} m", 14)


def draw_chart(batch: Batch, index: int, title: str) -> Image.Image:
    """One world of a batch as it stands, north up, with nothing hidden."""
    world = named(batch.worlds)[index]
    terrain, rules = world.rules.terrain, world.rules
    cubes = batch.cells["cubes"][index, : terrain.size_cells, : terrain.size_cells]
    heights_m = np.flipud(cubes + 0.5 - terrain.water_height_cubes) * terrain.layer_m
    width_m, corner = terrain.size_cells * terrain.cell_m, BORDER_PX * (1 + 1j)
    px_per_m, size = MAP_PX / width_m, (MAP_PX + _MARGIN_PX + 2 * BORDER_PX, MAP_PX + 2 * BORDER_PX)

    def place(point_m: complex) -> complex:
        return complex(corner + MAP_PX * 1j + point_m.conjugate() * px_per_m)

    image = Image.new("RGB", (size[0] * _OVERSAMPLING, size[1] * _OVERSAMPLING), _PAPER)
    inset = BORDER_PX * _OVERSAMPLING
    image.paste(paint_relief(heights_m, terrain.cell_m, MAP_PX * _OVERSAMPLING), (inset, inset))
    pen = _Pen(image)
    pen.box(corner, MAP_PX * (1 + 1j), None, _INK)
    for port in world.ports[: rules.ports.count]:
        pen.port(place(port.position_m), place(port.berth_m), rules.ports.zone_m * px_per_m)
    ships = world.ships[: rules.ship_count]
    # Both ships of a duel are of the player's class.
    roles = [Role(ship.role if ship.team == PLAYER else max(ship.role, Role.ENEMY)) for ship in ships]
    for ship, role in zip(ships, roles, strict=True):
        pen.ship(place(ship.position_m), ship.heading, role)
    margin = corner + MAP_PX + 26
    pen.text(margin + 14j, title, min(22, 440 // len(title)))
    pen.text(margin + 42j, f"{width_m:,.0f} m across, {np.mean(heights_m > 0):.0%} land", 14)
    below = _draw_legend(pen, margin + 96j, roles, rules.ports.count > 0)
    _draw_shading_key(pen, below + 6j, heights_m)
    _draw_wind(pen, margin + 100 + (MAP_PX - 220) * 1j, world.wind_mps)
    _draw_scale(pen, margin + (MAP_PX - 8) * 1j, px_per_m)
    return image.reduce(_OVERSAMPLING)
