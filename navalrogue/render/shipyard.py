"""The model of a ship, in each livery. It is built for the default hull, and scaled to others."""

import itertools
import math
from collections.abc import Callable
from typing import NamedTuple

from navalrogue.render.mesh import Finish, Kind, Mesh, Moving, Rig, Xyz, shaded

LENGTH_M, BEAM_M = 24.0, 8.0

_GOLD, _DECK, SPAR, CORD, IRON, _LIGHT = 0xE2B04A, 0xDDA463, 0x5E3A1E, 0x33261C, 0x26262C, 0xFFE9A0
_PANELS, _BANDS = 7, 4  # of a square sail, across and down


class Livery(NamedTuple):
    timber: int
    band: int
    castle: int
    pennant: int
    cloth: Callable[[int, int], int]  # the colour of a sail's panel in a band
    rig: float = 1.0  # the height of the masts, against the player's
    castle_m: float = 2.3


def _flagship_cloth(panel: int, band: int) -> int:
    return 0xF2BE3C if abs(panel - 3) + abs(band - 1.5) < 2 else 0x2A2730 + 0x060606 * (panel % 2)


LIVERIES = {
    Kind.PLAYER: Livery(0x80502E, 0x1F5CAE, 0x1F5CAE, 0xFFB82E, lambda panel, _: (0xFFF8EA, 0xF7ECD9)[panel % 2]),
    Kind.ENEMY: Livery(
        0x6A432A, 0xC42E26, 0x3A2A2A, 0xF03A2E, lambda panel, _: (0xE2382E, 0x4A2E33)[panel % 2], 0.94
    ),
    Kind.ESCORT: Livery(
        0x4A3634, 0x7A38C0, 0x7A38C0, 0xC77DFF, lambda _, band: 0xEBDDF5 if band == 2 else 0x8140C8, 1.04
    ),
    Kind.FLAGSHIP: Livery(0x2F282C, 0x1C1A20, 0xE8B030, 0x1C1A20, _flagship_cloth, 1.28, 3.6),
}

# Along the hull from the stern: metres ahead, half the beam, and the rise of the sheer.
_STATIONS = (
    *((-11.8, 2.9, 0.7), (-9.0, 3.5, 0.35), (-5.5, 3.9, 0.1), (-2.0, 4.0, 0.0), (1.5, 4.0, 0.0)),
    *((5.0, 3.7, 0.15), (7.8, 3.0, 0.5), (10.3, 1.8, 1.0), (12.4, 0.1, 1.6)),
)
_CASTLE_STATIONS = 3
DECK_M, RAIL_M = 3.3, 4.1


def _on_hull(station: int, up_m: float, side: float) -> Xyz:
    """`side` runs from -1 on the starboard planking to 1 on the port."""
    ahead_m, half_m, sheer_m = _STATIONS[station]
    tuck = max(2.2 - up_m, 0.0)
    bulge = 1 - 0.035 * tuck**2 - 0.03 * max(up_m - 2.2, 0.0)
    return ahead_m * (1 - 0.04 * tuck), side * half_m * bulge, up_m + sheer_m * min(max(up_m, 0.0) / 3, 1.0)


def _strake(mesh: Mesh, stations: int, low_m: float, high_m: float, colour: int) -> None:
    for station, side in itertools.product(range(stations - 1), (1, -1)):
        ends = (station, low_m), (station + 1, low_m), (station + 1, high_m), (station, high_m)
        mesh.quad([_on_hull(*end, side) for end in ends], colour, frail=colour != _GOLD)
    _bulkhead(mesh, 0, low_m, high_m, colour)


def _bulkhead(mesh: Mesh, station: int, low_m: float, high_m: float, colour: int) -> None:
    mesh.quad([_on_hull(station, *at) for at in ((low_m, 1), (low_m, -1), (high_m, -1), (high_m, 1))], colour)


def _deck(mesh: Mesh, stations: range, up_m: float) -> None:
    for station, plank in itertools.product(stations, range(6)):
        near, far = plank / 3 - 1, (plank + 1) / 3 - 1
        ends = (station, near), (station + 1, near), (station + 1, far), (station, far)
        mesh.quad(
            [_on_hull(at, up_m, side) for at, side in ends], shaded(_DECK, 1 - 0.08 * (plank % 2)), frail=True
        )


def _rail(mesh: Mesh, stations: range, up_m: float, colour: int) -> None:
    for station, side in itertools.product(stations, (1, -1)):
        ends = (station, 1.03), (station + 1, 1.03), (station + 1, 0.9), (station, 0.9)
        mesh.quad([_on_hull(at, up_m, side * out) for at, out in ends], colour)


def build_hull(mesh: Mesh, livery: Livery) -> None:
    timber, top_m = livery.timber, RAIL_M + livery.castle_m
    lower = (-1.2, shaded(timber, 0.55)), (0.6, shaded(timber, 0.88)), (1.3, timber), (2.0, _GOLD)
    upper = (2.3, livery.band), (3.35, _GOLD), (3.6, timber), (RAIL_M, 0)
    for (low_m, colour), (high_m, _) in itertools.pairwise(lower + upper):
        _strake(mesh, len(_STATIONS), low_m, high_m, colour)
    castle = (RAIL_M, livery.castle), (top_m - 0.85, _GOLD), (top_m - 0.6, timber), (top_m, 0)
    for (low_m, colour), (high_m, _) in itertools.pairwise(castle):
        _strake(mesh, _CASTLE_STATIONS, low_m, high_m, colour)
    _bulkhead(mesh, _CASTLE_STATIONS - 1, DECK_M, top_m - 0.6, shaded(timber, 1.15))
    _deck(mesh, range(_CASTLE_STATIONS - 1), top_m - 0.6)
    _deck(mesh, range(_CASTLE_STATIONS - 1, len(_STATIONS) - 1), DECK_M)
    _rail(mesh, range(_CASTLE_STATIONS - 1), top_m, shaded(timber, 1.3))
    _rail(mesh, range(_CASTLE_STATIONS - 1, len(_STATIONS) - 1), RAIL_M, shaded(timber, 1.3))


def fit_out(mesh: Mesh, livery: Livery) -> None:
    poop_m = RAIL_M + livery.castle_m
    for port_m in (-1.74, -0.58, 0.58, 1.74):
        mesh.box((-11.8, port_m, poop_m - 1.35), (0.16, 0.82, 1.0), _LIGHT, Finish.LAMP)
    mesh.box((-11.4, 0, -1), (1.3, 0.3, 3.4), shaded(livery.timber, 0.7))
    for side in (1, -1):
        mesh.box((-11.6, 2.4 * side, poop_m + 0.5), (0.2, 0.2, 0.8), IRON)
        mesh.box((-11.6, 2.4 * side, poop_m + 1.3), (0.6, 0.6, 0.75), _LIGHT, Finish.LAMP)
        mesh.tower((-11.6, 2.4 * side, poop_m + 2.05), (-11.6, 2.4 * side, poop_m + 2.6), (0.65, 0), IRON, 4)
        for gun in range(6):
            ahead_m = 2.8 * gun - 7
            mesh.box(
                (ahead_m, side * (4.1 - 0.016 * ahead_m**2), 2.6 + 0.005 * ahead_m**2), (0.55, 1.7, 0.55), IRON
            )
    mesh.box((3.2, 0, DECK_M), (2.2, 2.2, 0.35), SPAR)
    mesh.tower((-3.4, 1.9, DECK_M), (-3.4, 1.9, DECK_M + 1.2), (0.6, 0.55), 0x9A6532, 6, Finish.PLANK)
    helm = -9.8, 0.9
    mesh.box((*helm, poop_m - 0.2), (0.6, 0.9, 1.4), 0xC4302B)
    mesh.box((*helm, poop_m + 1.2), (0.55, 0.55, 0.5), 0xF0C39A)
    mesh.box((*helm, poop_m + 1.7), (0.85, 1.05, 0.3), IRON)


def _square_sail(mesh: Mesh, livery: Livery, head_m: float, foot_m: float, halves_m: tuple[float, float]) -> None:
    ahead_m, drop_m = mesh.mast_m + 0.45, head_m - foot_m

    def point(panel: int, band: int) -> Moving:
        across, down = 2 * panel / _PANELS - 1, band / _BANDS
        half_m = halves_m[0] + (halves_m[1] - halves_m[0]) * down
        spread = ahead_m, across * half_m, head_m - drop_m * down * (1 - 0.13 * (1 - across**2))
        bunched = (
            ahead_m + 0.8 * math.sin(math.pi * down),
            across * halves_m[0],
            head_m - down * (1.45 - 0.35 * (panel % 2)),
        )
        return Moving(spread, bunched, 0.42 * drop_m * math.sin(2.3 * down) * (1 - 0.6 * across**2))

    for panel, band in itertools.product(range(_PANELS), range(_BANDS)):
        corners = point(panel, band), point(panel + 1, band), point(panel + 1, band + 1), point(panel, band + 1)
        mesh.quad(corners, livery.cloth(panel, band), Finish.CLOTH, frail=band > 0)
    mesh.rope((ahead_m - 0.2, -halves_m[0] - 0.6, head_m), (ahead_m - 0.2, halves_m[0] + 0.6, head_m), 0.3, SPAR)


def fly_pennant(mesh: Mesh, colour: int, top_m: float, length_m: float) -> None:
    def edge(step: int, side: int) -> Moving:
        place = mesh.mast_m + length_m * step / 5, 0.0, top_m - 0.85 + side * 0.85 * (1 - step / 5.3)
        return Moving(place, place, 0.16j * step)

    for step in range(5):
        mesh.quad((edge(step, -1), edge(step + 1, -1), edge(step + 1, 1), edge(step, 1)), colour, Finish.CLOTH)


def step_mast(mesh: Mesh, livery: Livery, ahead_m: float, yards_m: list[float], half_m: float) -> Xyz:
    """`yards_m` rises from the foot of the lowest sail to the head of the highest. Returns the masthead."""
    yards_m = [yards_m[0] + (up_m - yards_m[0]) * (1 + 1.5 * (livery.rig - 1)) for up_m in yards_m]
    top = ahead_m, 0.0, yards_m[-1] + 2.2
    mesh.rig, mesh.mast_m = Rig.FIXED, ahead_m
    mesh.tower((ahead_m, 0, DECK_M), top, (0.42, 0.2), shaded(SPAR, 1.2), 4)
    mesh.rope((ahead_m, 0, DECK_M), top, 0.26, SPAR)
    mesh.box((ahead_m, 0, yards_m[1] + 0.2), (1.2, 1.5, 0.35), SPAR)
    for side, shroud in itertools.product((1, -1), range(3)):
        foot = (
            ahead_m - 0.9 * (shroud + 1),
            side * (3.7 - 0.008 * ahead_m**2),
            RAIL_M + (livery.castle_m + 0.3) * (ahead_m < -5),
        )
        mesh.rope(foot, (ahead_m, 0, yards_m[1 if shroud < 2 else -1]), 0.045, CORD)
    mesh.rig = Rig.BRACED
    for foot_m, head_m in itertools.pairwise(yards_m):
        _square_sail(mesh, livery, head_m, foot_m + 0.35, (0.8 * half_m * livery.rig, half_m * livery.rig))
        half_m *= 0.76
    mesh.rig = Rig.FLYING
    fly_pennant(mesh, livery.pennant, top[2], 0.25 * top[2])
    mesh.rig = Rig.FIXED
    return top


def set_jib(mesh: Mesh, livery: Livery, masthead: Xyz) -> None:
    tack, head = (17.0, 0.0, 8.0), (masthead[0] + 1.6, 0.0, masthead[2] - 3.2)
    mesh.rope((10.5, 0, 5.0), (17.6, 0, 8.2), 0.4, SPAR)
    mesh.rope(tack, masthead, 0.06, CORD)
    mesh.rig = Rig.STAYED

    def point(step: int, aft: float) -> Moving:
        up = step / 3
        luff = tack[0] + (head[0] - tack[0]) * up, 0.0, tack[2] + (head[2] - tack[2]) * up
        reach = aft * (1 - up)
        spread = luff[0] - 7.5 * reach, 0.0, luff[2] - 0.8 * reach
        return Moving(spread, (luff[0] - 0.5 * aft, 0.0, luff[2] - 0.3 * aft), 1.3j * math.sin(2.4 * reach))

    for step, part in itertools.product(range(3), range(2)):
        near, far = part / 2, (part + 1) / 2
        corners = point(step, near), point(step, far), point(step + 1, far), point(step + 1, near)
        mesh.quad(corners, livery.cloth(0, 0), Finish.CLOTH)


def rig_frigate(mesh: Mesh, livery: Livery) -> None:
    mizzen = step_mast(mesh, livery, -6.8, [8.0 + livery.castle_m, 12.4 + livery.castle_m], 3.7)
    main = step_mast(mesh, livery, -0.4, [6.3, 12.6, 17.4, 20.6], 6.3)
    fore = step_mast(mesh, livery, 6.4, [6.4, 11.8, 16.2], 5.3)
    mesh.rope(mizzen, (main[0], 0, main[2] - 4), 0.045, CORD)
    mesh.rope(main, fore, 0.045, CORD)
    set_jib(mesh, livery, fore)


def build_ship(livery: Livery, rig: Callable[[Mesh, Livery], None] = rig_frigate) -> Mesh:
    mesh = Mesh()
    build_hull(mesh, livery)
    fit_out(mesh, livery)
    rig(mesh, livery)
    return mesh


def build_outline(livery: Livery) -> Mesh:
    """A ship in a dozen faces, for a picture of a few pixels. Furled sails still show its colour."""
    mesh, half_m = Mesh(), BEAM_M / 2
    plan = (-12, half_m), (-12, -half_m), (4, -half_m), (13, 0), (4, half_m)
    low, high = ([(ahead_m, port_m, up_m) for ahead_m, port_m in plan] for up_m in (0.0, RAIL_M))
    mesh.skin(low, high, livery.band)
    mesh.quad((*high[:3], high[4]), _DECK)
    mesh.quad((*high[2:], high[4]), _DECK)
    top_m = 19 * livery.rig
    for rig, foot in ((Rig.BRACED, (0, 5.5)), (Rig.FIXED, (9, 0))):
        mesh.rig = rig
        corners = [
            Moving((foot[0] * reach, foot[1] * reach, up_m), (foot[0] * reach / 2, foot[1] * reach / 2, up_m), 0j)
            for reach, up_m in ((1, 6), (-1, 6), (-0.5, top_m), (0.5, top_m))
        ]
        mesh.quad(corners, livery.cloth(0, 0), Finish.CLOTH)
    return mesh
