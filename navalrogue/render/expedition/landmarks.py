"""The models of what an expedition comes upon, and the table of all its models."""

import cmath
import functools
import itertools
import math
from enum import IntEnum

from navalrogue.render.expedition.rigs import bare_mast, class_meshes, gaff_sail
from navalrogue.render.mesh import DYED, Finish, Kind, Mesh, Models, Moving, Rig, Xyz, gather_models, shaded
from navalrogue.render.models import voyage_meshes
from navalrogue.render.shipyard import DECK_M, IRON, SPAR, Livery, build_hull, set_jib

BRAZIER_M = 21.0
PILLAR_M = 30.0
FLAG_M = 9.0  # the height of its top on its staff

_STONE, _WOOD, _WHITE, _BRIGHT = 0x77708A, 0xA87442, 0xFAF3E6, shaded(DYED, 1.32)


class Landmark(IntEnum):
    """Places in `Models.spans`."""

    BEACON = len(Kind)
    PILLAR = len(Kind) + 1
    MINE = len(Kind) + 2
    WHIRLPOOL = len(Kind) + 3
    WRECK = len(Kind) + 4
    PILOT = len(Kind) + 5
    SALVAGE = len(Kind) + 6
    FLAG = len(Kind) + 7


FIRST_SHIP = len(Kind) + len(Landmark)


def _lathe(mesh: Mesh, sides: int, *rings: tuple[float, float, int], at_m: complex = 0j) -> None:
    """Each ring has a height, a radius and the colour above it."""
    for (low_m, low_radius_m, colour), (high_m, high_radius_m, _) in itertools.pairwise(rings):
        low, high = (at_m.real, at_m.imag, low_m), (at_m.real, at_m.imag, high_m)
        mesh.tower(low, high, (low_radius_m, high_radius_m), colour, sides, Finish.PLANK)


def _beacon() -> Mesh:
    """A brazier on a moored float."""
    mesh, top_m = Mesh(), BRAZIER_M
    _lathe(mesh, 8, (-1, 4.2, IRON), (0.6, 5.2, _BRIGHT), (1.9, 5.2, _WOOD), (2.0, 0, 0))
    for leg in range(4):
        foot = cmath.rect(3.9, math.tau * leg / 4)
        mesh.tower((foot.real, foot.imag, 2), (foot.real / 4, foot.imag / 4, top_m - 3), (0.55, 0.4), SPAR, 4)
    _lathe(mesh, 4, (7.0, 4.6, _BRIGHT), (10.0, 3.8, _WHITE), (11.6, 3.35, _BRIGHT), (14.0, 2.7, 0))
    _lathe(mesh, 8, (top_m - 3.6, 0.9, IRON), (top_m - 1, 3.2, 0xE2B04A), (top_m, 3.4, IRON), (top_m - 0.5, 0, 0))
    return mesh


def _pillar() -> Mesh:
    mesh, top_m = Mesh(), PILLAR_M
    dark = shaded(_STONE, 0.7)
    _lathe(mesh, 4, (-1, 4.6, dark), (3, 4.2, dark), (3.1, 3, _STONE), (top_m - 8, 1.9, dark), (top_m - 6, 3, dark))
    for low_m, high_m, radii_m in ((top_m - 5, top_m, (0, 2.2)), (top_m, top_m + 5, (2.2, 0))):
        mesh.tower((0, 0, low_m), (0, 0, high_m), radii_m, shaded(0xF0C0FF, high_m / (top_m + 5)), 4, Finish.LAMP)
    return mesh


def _mine() -> Mesh:
    mesh = Mesh()
    _lathe(
        mesh, 8, (-0.8, 2.3, IRON), (0.7, 2.7, 0xC4302B), (1.5, 2.5, 0x3C3C46), (2.7, 1.5, 0x3C3C46), (3.2, 0, 0)
    )
    for horn in range(7):
        root, tip = (cmath.rect(radius_m, math.tau * horn / 7) for radius_m in (1.8, 3.4))
        mesh.tower((root.real, root.imag, 1.7), (tip.real, tip.imag, 3.9), (0.55, 0.12), 0xB8B0A8, 4)
    mesh.box((0, 0, 3.1), (0.7, 0.7, 0.8), 0xFF4030, Finish.LAMP)
    return mesh


def _whirlpool() -> Mesh:
    """Arms that wind in to a dark eye. It lies flat, and its radius is 1."""
    mesh, arms, rings = Mesh(), 5, 12

    def point(spoke: int, ring: int) -> Xyz:
        place = cmath.rect(ring / rings, math.tau * spoke / (6 * arms) + 5.5 * math.sqrt(ring / rings))
        return place.real, place.imag, 0.004

    for spoke, ring in itertools.product(range(6 * arms), range(rings)):
        tone = (0xD8F0FA, 0x4AA4D0, 0x14609C, 0x0C4884, 0x0C4884, 0x1870B0)[spoke % 6]
        if ring < rings - (0, 1, 2, 3, 3, 2)[spoke % 6]:
            corners = point(spoke, ring), point(spoke, ring + 1), point(spoke + 1, ring + 1), point(spoke + 1, ring)
            mesh.quad(corners, shaded(tone, min(0.12 + 1.5 * ring / rings, 1.0)), Finish.LAMP)
    return mesh


def _wreck() -> Mesh:
    mesh = Mesh()
    build_hull(mesh, Livery(0x6E6A5C, 0x4C6250, 0x5A5448, 0, lambda *_: 0))
    mesh.tower((6, 0, DECK_M), (6.6, 0.5, 8.5), (0.5, 0.4), SPAR, 4)
    mesh.tower((-1, 0, DECK_M), (-3, 0, 18), (0.5, 0.3), SPAR, 4)
    mesh.rope((-2.4, -5, 12.5), (-2.6, 5, 16), 0.35, SPAR)
    for rag, drop_m in enumerate((2.5, 5.5, 3.4, 6.5, 2.0)):
        near, far = ((-2.2, 1.7 * edge - 4.2, 12.8 + 0.6 * edge) for edge in (rag, rag + 1))
        tip = -1.6, near[1] + 0.6, near[2] - drop_m
        mesh.quad((near, far, (*far[:2], far[2] - drop_m / 2), tip), 0xC8C2AC, Finish.CLOTH)
    return mesh


def _pilot() -> Mesh:
    """It is built as long as a ship, and drawn smaller."""
    mesh = Mesh()
    livery = Livery(
        0x2E2E38, 0xFFD030, _WHITE, 0xF03A2E, lambda _, band: 0x1F5CAE if band == 1 else 0xFFD84A, 1, 0.9
    )
    build_hull(mesh, livery)
    top = bare_mast(mesh, livery, 3.0, 26.0)
    gaff_sail(mesh, livery, 7.0, 18.5, 14.0)
    set_jib(mesh, livery, top)
    return mesh


def _salvage() -> Mesh:
    mesh = Mesh()
    for log in range(6):
        mesh.box((0, 1.4 * log - 3.5, -0.5), (10 + log % 2, 1.3, 1.2), shaded(_WOOD, 1 - 0.15 * (log % 2)))
    mesh.box((-2, 1, 0.7), (3.6, 3.6, 3.2), 0xC48A48)
    mesh.box((-2, 1, 2), (3.75, 3.75, 0.6), 0x2C7CD0)
    for at_m in (2.4 + 1.8j, 2.8 - 1.2j, -1 - 2.6j):
        _lathe(
            mesh,
            8,
            (0.7, 1, 0x9A6532),
            (1.7, 1.3, IRON),
            (2.1, 1.3, 0x9A6532),
            (3.2, 1, _WOOD),
            (3.22, 0, 0),
            at_m=at_m,
        )
    return mesh


def _flag() -> Mesh:
    mesh = Mesh()
    mesh.tower((0, 0, 0), (0, 0, FLAG_M + 0.3), (0.2, 0.16), SPAR, 4)
    mesh.rig = Rig.FLYING

    def point(step: int, down: int) -> Moving:
        place = 1.3 * step, 0.0, FLAG_M - 5.0 * down - 0.1 * step
        return Moving(place, place, 0.2j * step)

    for step in range(6):
        mesh.quad((point(step, 1), point(step + 1, 1), point(step + 1, 0), point(step, 0)), _BRIGHT, Finish.CLOTH)
    return mesh


@functools.cache
def expedition_models() -> Models:
    landmarks = [build() for build in (_beacon, _pillar, _mine, _whirlpool, _wreck, _pilot, _salvage, _flag)]
    return gather_models([*voyage_meshes(), *landmarks, *class_meshes()])
