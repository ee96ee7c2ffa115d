"""Draws a duel from above: the islands, the wind, and each ship's track with the hits that it took."""

import cmath
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from navalrogue_agents.arena.legs import Fight
from navalrogue_agents.plots import FAINT_INK, element, label, points, svg

_SIZE_PX = 320
_MARGIN_M = 70.0
_SCALE_M = 100
_HULL = "M9 0L3 -3.5H-7V3.5H3Z"
_CROSS = "M-5 -5L5 5M-5 5L5 -5"


def _land_path(land: NDArray[np.bool_]) -> str:
    """In cells, with a rectangle for each run of land along a row."""
    edges = np.diff(land.astype(np.int8), axis=1, prepend=0, append=0)
    (rows, starts), ends = np.nonzero(edges == 1), np.nonzero(edges == -1)[1]
    return "".join(f"M{a} {row}H{b}v1H{a}z" for row, a, b in zip(rows, starts, ends, strict=True))


def _placed(outline: str, at: complex, towards: complex = 1, **attributes: Any) -> str:
    transform = f"translate({at.real:.1f} {at.imag:.1f}) rotate({math.degrees(cmath.phase(towards)):.0f})"
    return element("path", d=outline, transform=transform, **attributes)


def _track(path: NDArray[Any], durability: NDArray[np.float64], colour: str) -> str:
    """`path` is in pixels."""
    line, hits = np.append(path[::2], path[-1]), path[1:][np.diff(durability) < 0]
    moves = np.diff(path)
    course = next(iter(moves[moves != 0][::-1]), 1)
    return "".join(
        [
            element("polyline", points=points(line.real, line.imag), fill="none", stroke=colour, stroke_width=1.7),
            element("circle", cx=path[0].real, cy=path[0].imag, r=4, fill="#fff", stroke=colour, stroke_width=2),
            *(element("circle", cx=hit.real, cy=hit.imag, r=2.8, fill=colour) for hit in hits),
            _placed(_HULL, path[-1], course, fill=colour, stroke="#fff")
            if durability[-1] > 0
            else _placed(_CROSS, path[-1], stroke=colour, stroke_width=3),
        ]
    )


def draw_fight(fight: Fight, colours: Sequence[str], title: str) -> str:
    """North is up, and the picture is framed on the tracks."""
    east_m, north_m = fight.positions_m.real, fight.positions_m.imag
    side_m = max(np.ptp(east_m), np.ptp(north_m)) + 2 * _MARGIN_M
    corner_m = complex(east_m.min() + east_m.max() - side_m, north_m.min() + north_m.max() + side_m) / 2
    zoom, cells = _SIZE_PX / side_m, len(fight.land)
    paths, cell_px = np.conj(fight.positions_m - corner_m) * zoom, fight.cell_m * zoom
    in_cells = f"matrix({cell_px:.4f} 0 0 {-cell_px:.4f} {-corner_m.real * zoom:.1f} {corner_m.imag * zoom:.1f})"
    pen: dict[str, Any] = {"stroke": FAINT_INK, "stroke_width": 1.5, "fill": "none"}
    return svg(
        _SIZE_PX,
        _SIZE_PX,
        title,
        element("rect", width=_SIZE_PX, height=_SIZE_PX, fill="#dde3e8"),
        element(
            "g",
            element("rect", width=cells, height=cells, fill="#e6f3fa"),
            element("path", d=_land_path(fight.land), fill="#cdbf8f"),
            transform=in_cells,
        ),
        *(_track(paths[:, seat], fight.durability[:, seat], colour) for seat, colour in enumerate(colours)),
        _placed("M-12 0H12M6 -4L12 0L6 4", complex(_SIZE_PX - 24, 22), fight.wind_mps.conjugate(), **pen),
        label(_SIZE_PX - 42, 26, "wind", "end", fill=FAINT_INK, font_size=11),
        _placed(f"M0 -4V0H{_SCALE_M * zoom:.1f}V-4", complex(12, _SIZE_PX - 10), **pen),
        label(16, _SIZE_PX - 15, f"{_SCALE_M} m", fill=FAINT_INK, font_size=11),
    )
