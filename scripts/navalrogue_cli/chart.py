"""Draws a level: its relief, what stands on it, and a margin with the legend, wind and scale."""

import cmath
import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from navalrogue.batch.arrays import Batch
from navalrogue.expedition_state import SiteKind
from navalrogue.kernels.bits import members
from navalrogue.kernels.records import named
from navalrogue.settings.terrain import GENERATORS
from navalrogue.state import PLAYER, Role
from navalrogue.world.climate import map_biomes
from navalrogue.world.sources.choice import generator_of
from navalrogue_cli.pen import ARROW, DIAMOND, INK, OVERSAMPLING, PAPER, SHIPS, SITES, Pen
from navalrogue_cli.relief import BIOMES, LAND, SEA, paint_relief

MAP_PX, BORDER_PX, _MARGIN_PX = 960, 24, 250
_LINE = 28j
_WINDS = ("west", "south-west", "south", "south-east", "east", "north-east", "north", "north-west")


def _draw_legend(pen: Pen, at: complex, roles: list[Role], has_ports: bool) -> complex:
    for role in sorted(set(roles)):
        pen.ship(at + 16, 1, role)
        pen.text(at + 44, SHIPS[role][0] + (f" ({roles.count(role)})" if roles.count(role) > 1 else ""))
        at += _LINE
    if has_ports:
        pen.port(at + 16, at + 16, 14)
        pen.text(at + 44, "Port and its zone")
        at += _LINE
    return at


def _draw_landmarks(pen: Pen, world: Any, place: Callable[[complex], complex], px_per_m: float) -> None:
    expedition, keys = world.expedition, world.rules.expedition.keys
    if keys.on:
        pen.lagoon(place(expedition.lagoon_m), keys.lagoon_m * px_per_m)
        for beacon in expedition.beacons:
            pen.beacon(place(beacon["position_m"]), keys.zone_m * px_per_m)
    for rock_m in expedition.rocks_m[: expedition.rock_count]:
        pen.rock(place(rock_m))
    for site in expedition.sites[list(members(expedition.sites_left))]:
        pen.site(place(site["position_m"]), SiteKind(site["kind"]))


def _draw_landmark_legend(pen: Pen, at: complex, world: Any) -> complex:
    expedition, systems = world.expedition, world.rules.expedition
    kinds = sorted(map(SiteKind, set(expedition.sites["kind"][list(members(expedition.sites_left))])))
    entries: list[tuple[str, Callable[[complex], None]]] = [
        *[("Boss's lagoon", partial(pen.lagoon, radius=12))] * int(systems.keys.on),
        *[("Beacon and its zone", partial(pen.beacon, zone=12))] * int(systems.keys.on),
        *[("Rock", pen.rock)] * bool(expedition.rock_count),
        *[(SITES[kind][0], partial(pen.site, kind=kind)) for kind in kinds],
    ]
    for label, draw in entries:
        draw(at + 16)
        pen.text(at + 44, label)
        at += _LINE
    return at


def _draw_biome_key(pen: Pen, at: complex) -> None:
    for index, (biome, colour) in enumerate(BIOMES.items()):
        corner = at + complex(index % 2 * 110, index // 2 * 24)
        pen.box(corner, 16 + 14j, colour, INK)
        pen.text(corner + 24 + 7j, biome.name.capitalize(), 14)


def _biomes(batch: Batch, index: int, size: int) -> NDArray[np.uint8]:
    """With rows from the north."""
    biomes = np.zeros((size, size), np.uint8)
    map_biomes(batch.worlds[index : index + 1], batch.chart(index), biomes)
    return np.flipud(biomes)


def _draw_shading_key(pen: Pen, at: complex, heights_m: Any) -> None:
    colours = [*reversed(SEA.values()), *LAND.values()]
    width = 200 / len(colours)
    for index, colour in enumerate(colours):
        pen.box(at + index * width, complex(width, 14), colour)
    pen.box(at, 200 + 14j, None, INK)
    pen.text(at + 28j, f"{max(0, -heights_m.min()):.0f} m deep", 13)
    pen.text(at + 200 + 28j, f"{max(30, heights_m.max()):.0f} m high", 13, "rm")


def _draw_wind(pen: Pen, at: complex, wind_mps: complex) -> None:
    pen.circle(at, 56, None, INK)
    for letter, side in zip("ESWN", DIAMOND, strict=True):
        pen.text(at + 70 * side, letter, 14, "mm")
    if not wind_mps:
        pen.text(at, "No wind", anchor="mm")
        return
    pen.shape(ARROW, at, 46 * wind_mps / abs(wind_mps), SEA[0.3])
    pen.text(at + 100j, f"Wind {abs(wind_mps):.1f} m/s", anchor="mm")
    pen.text(at + 120j, f"from the {_WINDS[round(cmath.phase(wind_mps) / (math.pi / 4)) % 8]}", anchor="mm")


def _draw_scale(pen: Pen, at: complex, px_per_m: float) -> None:
    lengths_m = (digit * 10**power for power in range(5) for digit in (1, 2, 5))
    length_m = max(length for length in lengths_m if length * px_per_m <= 200)
    quarter = length_m * px_per_m / 4
    for part in range(4):
        pen.box(at + part * quarter, complex(quarter, 7), PAPER if part % 2 else INK, INK)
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

    image = Image.new("RGB", (size[0] * OVERSAMPLING, size[1] * OVERSAMPLING), PAPER)
    inset = BORDER_PX * OVERSAMPLING
    biomes = _biomes(batch, index, terrain.size_cells) if rules.expedition.biomes.on else None
    image.paste(paint_relief(heights_m, terrain.cell_m, MAP_PX * OVERSAMPLING, biomes), (inset, inset))
    pen = Pen(image)
    pen.box(corner, MAP_PX * (1 + 1j), None, INK)
    _draw_landmarks(pen, world, place, px_per_m)
    for port in world.ports[: rules.ports.count]:
        pen.port(place(port.position_m), place(port.berth_m), rules.ports.zone_m * px_per_m)
    ships = world.ships[list(members(world.afloat))]
    # Both ships of a duel are of the player's class.
    roles = [Role(ship.role if ship.team == PLAYER else max(ship.role, Role.ENEMY)) for ship in ships]
    for ship, role in zip(ships, roles, strict=True):
        pen.ship(place(ship.position_m), ship.heading, role)
    margin = corner + MAP_PX + 26
    pen.text(margin + 14j, title, min(22, 440 // len(title)))
    pen.text(margin + 42j, f"{width_m:,.0f} m across, {np.mean(heights_m > 0):.0%} land", 14)
    pen.text(
        margin + 62j, "Hand-made" if rules.source.chart_key else f"Terrain: {GENERATORS[generator_of(world)]}", 14
    )
    below = _draw_legend(pen, margin + 104j, roles, rules.ports.count > 0)
    below = _draw_landmark_legend(pen, below, world)
    if biomes is None:
        _draw_shading_key(pen, below + 6j, heights_m)
    else:
        _draw_biome_key(pen, below + 6j)
    _draw_wind(pen, margin + 100 + (MAP_PX - 220) * 1j, world.wind_mps)
    _draw_scale(pen, margin + (MAP_PX - 8) * 1j, px_per_m)
    return image.reduce(OVERSAMPLING)
