"""Models of the ship classes. The rig and the hull's colour tell the class, and the sails' colour the side."""

import itertools
import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from navalrogue.render.mesh import DYED, Finish, Mesh, Moving, Rig, Xyz, shaded
from navalrogue.render.shipyard import (
    CORD,
    DECK_M,
    IRON,
    LIVERIES,
    RAIL_M,
    SPAR,
    Livery,
    build_ship,
    fly_pennant,
    rig_frigate,
    set_jib,
    step_mast,
)
from navalrogue.settings.stock import CLASSES

Profile = tuple[float, float]  # metres ahead of a mast, and up

_PANELS = 7


def bare_mast(mesh: Mesh, livery: Livery, ahead_m: float, height_m: float) -> Xyz:
    top = ahead_m, 0.0, height_m * livery.rig
    mesh.mast_m = ahead_m
    mesh.tower((ahead_m, 0, DECK_M), top, (0.42, 0.2), shaded(SPAR, 1.2), 4)
    mesh.rope((ahead_m, 0, DECK_M), top, 0.26, SPAR)
    for side, shroud in itertools.product((1, -1), (1, 2)):
        mesh.rope((ahead_m - shroud, side * (3.7 - 0.014 * ahead_m**2), RAIL_M), top, 0.045, CORD)
    mesh.rig = Rig.FLYING
    fly_pennant(mesh, livery.pennant, top[2], 0.22 * top[2])
    mesh.rig = Rig.FIXED
    return top


def fore_and_aft(
    mesh: Mesh, livery: Livery, edges: Sequence[tuple[Profile, Profile]], spars: Sequence[int], stowed: int = -1
) -> None:
    """On the last mast. Its `edges` run from luff to leech, the head first. It furls to the edge `stowed`."""

    def place(panel: int, band: int) -> Xyz:
        (luff_m, low_m), (leech_m, high_m) = edges[band]
        up_m = low_m + (high_m - low_m) * panel / _PANELS
        return mesh.mast_m + luff_m + (leech_m - luff_m) * panel / _PANELS, 0.0, 7 + (up_m - 7) * livery.rig

    def point(panel: int, band: int) -> Moving:
        spread, bunched, down = place(panel, band), place(panel, stowed), band / (len(edges) - 1)
        belly_m = 0.16 * math.dist(*edges[band]) * math.sin(math.pi * panel / _PANELS) * math.sin(0.3 + 2.3 * down)
        furled = bunched[0], 0.5 * math.sin(math.tau * down), bunched[2] + 1.3 * (-stowed - down)
        return Moving(spread, furled, 1j * belly_m)

    mesh.rig = Rig.SHEETED
    for panel, band in itertools.product(range(_PANELS), range(len(edges) - 1)):
        corners = point(panel, band), point(panel + 1, band), point(panel + 1, band + 1), point(panel, band + 1)
        mesh.quad(corners, livery.cloth(panel, band * 4 // (len(edges) - 1)), Finish.CLOTH, frail=band > 0)
    for band in spars:
        for panel in range(_PANELS):
            mesh.rope(point(panel, band), point(panel + 1, band), 0.26, SPAR)
    mesh.rig = Rig.FIXED


def _between(head: tuple[Profile, Profile], foot: tuple[Profile, Profile]) -> list[tuple[Profile, Profile]]:
    return [(tuple(luff), tuple(leech)) for luff, leech in np.linspace(head, foot, 5).tolist()]


def gaff_sail(mesh: Mesh, livery: Livery, foot_m: float, throat_m: float, boom_m: float) -> None:
    head = (-0.3, throat_m), (-0.62 * boom_m, throat_m + 0.36 * boom_m)
    fore_and_aft(mesh, livery, _between(head, ((-0.3, foot_m), (-boom_m, foot_m + 0.8))), (0, 4))


def _sloop(mesh: Mesh, livery: Livery) -> None:
    top = bare_mast(mesh, livery, 2.5, 24.5)
    gaff_sail(mesh, livery, 6.8, 17.5, 15.5)
    set_jib(mesh, livery, top)


def _brig(mesh: Mesh, livery: Livery) -> None:
    main = step_mast(mesh, livery, -3.6, [7.4, 13.6, 18.2], 7.2)
    gaff_sail(mesh, livery, 7.8, 12.6, 9.5)
    fore = step_mast(mesh, livery, 5.0, [6.4, 12.8, 17.6], 7.0)
    mesh.rope(main, fore, 0.045, CORD)
    set_jib(mesh, livery, fore)


def _junk(mesh: Mesh, livery: Livery) -> None:
    """Its sails are fans, on battens."""
    for ahead_m, foot_m, size in ((-8.6, 9.6, 0.5), (0.2, 6.8, 1.0), (7.6, 6.4, 0.72)):
        bare_mast(mesh, livery, ahead_m, foot_m + 16.5 * size)
        battens = [
            (
                (size * (2.6 - 0.2 * rank), foot_m + size * 1.85 * rank),
                (-size * (8.4 + 1.15 * rank - 0.27 * rank**2), foot_m + size * (2.95 * rank + 0.5)),
            )
            for rank in range(6, -1, -1)
        ]
        fore_and_aft(mesh, livery, battens, range(7))


def _xebec(mesh: Mesh, livery: Livery) -> None:
    """Its sails are triangles, on long slanting yards."""
    mesh.rope((10.5, 0, 5.2), (18.5, 0, 6.6), 0.5, SPAR)
    for ahead_m, foot_m, size in ((-8.4, 7.4, 0.58), (-0.4, 6.0, 1.0), (7.6, 6.0, 0.84)):
        bare_mast(mesh, livery, ahead_m, foot_m + 11.5 * size)
        tack = 7.0 * size, foot_m
        yard, foot = (tack, (-9.5 * size, foot_m + 20 * size)), (tack, (-7.0 * size, foot_m + 0.8))
        fore_and_aft(mesh, livery, _between(yard, foot), (0,), stowed=0)


def _bombard(mesh: Mesh, livery: Livery) -> None:
    """Its masts stand aft, clear of a great mortar."""
    bare_mast(mesh, livery, -8.2, 14.5)
    gaff_sail(mesh, livery, 8.2, 11.8, 6.5)
    main = step_mast(mesh, livery, -2.6, [6.8, 12.4, 15.8], 6.0)
    mesh.rope(main, (12.2, 0, 5.6), 0.06, CORD)
    mesh.tower((5, 0, DECK_M), (5, 0, 5.4), (3.1, 2.7), 0x8A8490, 10)
    mesh.tower((5, 0, 5.4), (5, 0, 5.42), (2.7, 0), 0x8A8490, 10)
    rings = (4.4, 5.2, 1.5), (5.0, 6.6, 2.2), (6.4, 9.0, 1.9), (6.5, 9.2, 2.3), (6.9, 9.9, 2.3), (6.7, 9.6, 0)
    for (low, high), colour in zip(
        itertools.pairwise(rings), (IRON, 0x44444E, 0xC8923C, 0xC8923C, IRON), strict=True
    ):
        mesh.tower((low[0], 0, low[1]), (high[0], 0, high[1]), (low[2], high[2]), colour, 10, Finish.PLANK)


class Design(NamedTuple):
    rig: Callable[[Mesh, Livery], None]
    dye: int  # of the planking
    castle_m: float
    proportions: tuple[float, float]  # of the hull's length and beam


_BY_NAME = {
    "frigate": Design(rig_frigate, 0xAB6B3D, 2.3, (1.0, 1.0)),
    "sloop": Design(_sloop, 0xFFFCF0, 0.9, (0.84, 0.78)),
    "brig": Design(_brig, 0x3E9E5A, 1.4, (0.95, 1.0)),
    "junk": Design(_junk, 0xF07828, 4.2, (0.94, 1.0)),
    "xebec": Design(_xebec, 0xFFD95A, 1.2, (1.0, 0.72)),
    "bombard": Design(_bombard, 0x585C6C, 1.6, (0.88, 1.0)),
}
DESIGNS = [_BY_NAME[name] for name in CLASSES]

# The hull's dye for each row of the classes. One that the settings add has a colour of its own.
_ADDED_DYES = 0x30D8E8, 0xFF8CC8, 0xB4E83C, 0x7080FF, 0xC8C8D4, 0xC02858, 0x188878, 0xFFB890, 0x283078, 0x8C8830
DYES = np.array([*(design.dye for design in DESIGNS), *_ADDED_DYES])
CASTLES_M = np.array([design.castle_m for design in DESIGNS])
LENGTHS = np.array([design.proportions[0] for design in DESIGNS])
FIGURES = np.array([(row.hull, row.speed, row.turning, row.reload, row.reach) for row in CLASSES.values()])

_ALLY = Livery(0, 0x12948A, 0x12948A, 0x3CE0C0, lambda _, band: 0x2CB8A8 if band == 2 else 0xFFF8EA)
SIDES = [*LIVERIES.values(), _ALLY]  # in the order of `Kind`, and then the allies
SIDE_COUNT, ALLY = len(SIDES), len(LIVERIES)


def class_meshes() -> list[Mesh]:
    """Each design, in the livery of each side."""
    meshes = []
    for design, side in itertools.product(DESIGNS, SIDES):
        meshes.append(build_ship(side._replace(timber=DYED, castle_m=design.castle_m), design.rig))
        meshes[-1].proportions = design.proportions
    return meshes
