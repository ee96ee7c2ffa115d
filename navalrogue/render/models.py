"""Everything but ships that stands on the land or floats on the sea, and the tables of models."""

import cmath
import functools
import itertools
import math

from navalrogue.render.mesh import Finish, Kind, Mesh, Models, Xyz, gather_models, shaded
from navalrogue.render.shipyard import LIVERIES, build_outline, build_ship

LANTERN_M = 24.0  # the height of a lighthouse's lamp

_WHITE, _RED, _WOOD, _BARK, _SLATE, _GOLD = 0xFAF3E6, 0xDB4034, 0xA87442, 0x6E4628, 0x34343C, 0xFFCC3D


def _crate() -> Mesh:
    mesh = Mesh()
    mesh.box((0, 0, -1), (3.8, 3.8, 3.3), 0xC48A48)
    for ahead_m, port_m in itertools.product((1.75, -1.75), repeat=2):
        mesh.box((ahead_m, port_m, -1), (0.6, 0.6, 3.5), _BARK)
    mesh.box((0, 0, 0.9), (3.95, 3.95, 0.45), _BARK)
    mesh.tower((0, 0, 2.3), (0, 0, 3.5), (1.9, 0), _GOLD, 6)
    return mesh


def _buoy() -> Mesh:
    mesh = Mesh()
    rings = (
        (-0.6, 1.1, _RED),
        (0.6, 1.7, _RED),
        (1.3, 0.9, _WHITE),
        (2.7, 0.7, _RED),
        (4.1, 0.5, _GOLD),
        (5.2, 0, 0),
    )
    for (low_m, low_radius_m, colour), (high_m, high_radius_m, _) in itertools.pairwise(rings):
        mesh.tower((0, 0, low_m), (0, 0, high_m), (low_radius_m, high_radius_m), colour, 6)
    return mesh


def _lighthouse() -> Mesh:
    mesh, gallery_m = Mesh(), LANTERN_M - 1.8
    mesh.box((0, 0, -1), (8.4, 8.4, 3.6), 0xB9AFA4)
    for band in range(5):
        low_m, high_m = (2.6 + (gallery_m - 2.6) * step / 5 for step in (band, band + 1))
        mesh.tower(
            (0, 0, low_m), (0, 0, high_m), (3.7 - 0.3 * band, 3.4 - 0.3 * band), (_WHITE, _RED)[band % 2], 10
        )
    mesh.box((3.4, 0, 2.6), (0.6, 1.4, 2.4), _BARK)
    mesh.tower((0, 0, gallery_m), (0, 0, gallery_m + 0.6), (3.2, 3.3), _SLATE, 10)
    mesh.tower((0, 0, gallery_m + 0.6), (0, 0, gallery_m + 0.62), (3.3, 0), _SLATE, 10)
    mesh.tower((0, 0, gallery_m + 0.6), (0, 0, LANTERN_M + 1.5), (1.7, 1.7), 0xFFF0A8, 8, Finish.LAMP)
    mesh.tower((0, 0, LANTERN_M + 1.5), (0, 0, LANTERN_M + 4), (2.6, 0), _RED, 8)
    return mesh


def _pier() -> Mesh:
    mesh = Mesh()
    for plank in range(9):
        mesh.box((1.5 * plank, 0, 1.4), (1.45, 3.6, 0.4), shaded(_WOOD, 1.2 - 0.12 * (plank % 2)))
    for post, port_m in itertools.product(range(4), (1.9, -1.9)):
        mesh.box((4.0 * post, port_m, -0.5), (0.6, 0.6, 3.3), _BARK)
    mesh.box((3, 0.6, 1.8), (1.4, 1.4, 1.4), 0xC48A48)
    return mesh


def _house(wall: int, roof: int, eaves_m: float) -> Mesh:
    mesh, ridge_m = Mesh(), eaves_m + 2.8
    mesh.box((0, 0, -4), (7, 6, eaves_m + 4), wall)
    for side in (1, -1):
        eave = 3.6 * side, eaves_m - 0.4
        mesh.quad(((4, *eave), (-4, *eave), (-4, 0, ridge_m), (4, 0, ridge_m)), roof)
        peak = 3.5 * side, 0, ridge_m - 0.1
        mesh.quad(((3.5 * side, 3, eaves_m), (3.5 * side, -3, eaves_m), peak, peak), wall)
        mesh.box((3.5 * side, 0, 0), (0.2, 1.4, 2.5), _BARK)
        for ahead_m in (1.6, -1.6):
            mesh.box((ahead_m, 3 * side, eaves_m - 2.4), (1.2, 0.2, 1.3), 0x3E6C96)
    mesh.box((-1.8, 1.2, eaves_m + 1), (0.9, 0.9, 2.6), 0xB9AFA4)
    return mesh


def _palm() -> Mesh:
    mesh = Mesh()
    spine = [(0.14 * step**2, 0.0, 2.5 * step - 0.5) for step in range(5)]
    for step, (low, high) in enumerate(itertools.pairwise(spine)):
        mesh.tower(low, high, (0.56 - 0.05 * step, 0.48 - 0.05 * step), shaded(_WOOD, 1 - 0.12 * (step % 2)), 4)

    def edge(frond: int, step: int, side: int) -> Xyz:
        place_m = cmath.rect(1, frond * math.tau / 7) * complex(1.7 * step, side * (0.15, 0.85, 0.75, 0.0)[step])
        rise_m = (0.0, 1.2, 0.8, -1.1)[step] - 0.35 * step * (frond % 2)
        return spine[-1][0] + place_m.real, place_m.imag, spine[-1][2] + rise_m

    for frond, step in itertools.product(range(7), range(3)):
        corners = edge(frond, step, 1), edge(frond, step, -1), edge(frond, step + 1, -1), edge(frond, step + 1, 1)
        mesh.quad(corners, shaded(0x48A63C, 0.85 + 0.1 * step), Finish.CLOTH)
    return mesh


def _tree(leaves: int, trunk_m: float, *tiers_m: tuple[float, float]) -> Mesh:
    """Each tier has a width and a height."""
    mesh, up_m = Mesh(), trunk_m
    mesh.box((0, 0, -0.5), (0.9, 0.9, trunk_m + 0.5), _BARK)
    for tier, (width_m, height_m) in enumerate(tiers_m):
        mesh.box((0, 0, up_m), (width_m, width_m, height_m), shaded(leaves, 1 + 0.1 * tier))
        up_m += height_m
    return mesh


def _branched(colour: int, width_m: float) -> Mesh:
    mesh = Mesh()
    mesh.box((0, 0, -0.5), (width_m, width_m, 6), colour)
    for side, up_m in ((1, 1.8), (-1, 2.8)):
        mesh.box((0, side, up_m), (0.8 * width_m, 1.6, 0.7), colour)
        mesh.box((0, 1.6 * side, up_m), (0.8 * width_m, 0.8 * width_m, 2.2), colour)
    return mesh


def voyage_meshes() -> list[Mesh]:
    """One of each `Kind`."""
    meshes = {kind: build_ship(livery) for kind, livery in LIVERIES.items()} | {
        Kind.CRATE: _crate(),
        Kind.BUOY: _buoy(),
        Kind.LIGHTHOUSE: _lighthouse(),
        Kind.PIER: _pier(),
        Kind.HOUSE: _house(_WHITE, 0xD9623C, 4.2),
        Kind.TOWNHOUSE: _house(0xF6DFB4, 0x3F7FB8, 6.0),
        Kind.PALM: _palm(),
        Kind.OAK: _tree(0x468C3C, 2.2, (4.8, 3.2), (2.9, 1.3)),
        Kind.MAPLE: _tree(0xDD9038, 2.2, (4.4, 3.0), (2.6, 1.2)),
        Kind.PINE: _tree(0x2F7444, 1.6, (4.6, 2.2), (3.1, 2.2), (1.6, 2.0)),
        Kind.JUNGLE_TREE: _tree(0x287C48, 3.8, (6.0, 2.4), (3.6, 1.4)),
        Kind.CACTUS: _branched(0x55A055, 1.1),
        Kind.DEAD_TREE: _branched(0x463A38, 0.75),
    }
    return [meshes[kind] for kind in Kind]


@functools.cache
def voyage_models() -> Models:
    return gather_models(voyage_meshes())


@functools.cache
def outline_models() -> Models:
    """The kinds up to the lighthouse, for the "view" observation."""
    crate, lighthouse = Mesh(), Mesh()
    crate.box((0, 0, 0), (4, 4, 3), 0xFF9000, Finish.LAMP)
    for band in range(4):
        lighthouse.box((0, 0, 7 * band), (7, 7, 7), (_WHITE, _GOLD)[band % 2], Finish.LAMP)
    return gather_models([*(build_outline(livery) for livery in LIVERIES.values()), crate, lighthouse])
