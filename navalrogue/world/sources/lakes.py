"""Joins all the water of a sketch, whose border must be water. Tiles are numbered along rows."""

import numpy as np
from numpy.typing import NDArray

from navalrogue.kernels.jit import kernel
from navalrogue.world.sources.sketch import SEA, Sketch
from navalrogue.world.tiles import Bytes

Numbers = NDArray[np.int32]

_DRY, _UNNUMBERED = -1, 0
_LENGTH, _START, _STEP = range(3)  # of a cut


@kernel
def _number_bodies(bodies: Numbers, land: Bytes, pending: Numbers, tiles: int) -> int:
    """From 1, in the order of their first tiles. Returns how many there are."""
    for tile in range(len(land)):
        bodies[tile] = _UNNUMBERED if land[tile] == SEA else _DRY
    count = 0
    for first in range(len(land)):
        if bodies[first] == _UNNUMBERED:
            count += 1
            bodies[first], pending[0], top = count, first, 1
            while top:
                top -= 1
                tile = pending[top]
                for other in (tile - tiles, tile + tiles, tile - 1, tile + 1):
                    if 0 <= other < len(land) and bodies[other] == _UNNUMBERED:
                        bodies[other], pending[top] = count, other
                        top += 1
    return count


@kernel
def _note_cuts(cuts: Numbers, bodies: Numbers, first: int, step: int, tiles: int) -> None:
    """Along one row or column, keep for each body the shortest way over land to a body of a lower number."""
    shore = first
    for tile in range(first, first + step * tiles, step):
        if bodies[tile] != _DRY:
            if bodies[tile] != bodies[shore]:
                cut, length = cuts[max(bodies[tile], bodies[shore])], (tile - shore) // step
                if length < cut[_LENGTH]:
                    cut[_LENGTH], cut[_START], cut[_STEP] = length, shore, step
            shore = tile


@kernel
def open_lakes(sketch: Sketch) -> None:
    """Cut a line of tiles from each lake. South of its first tile lies an earlier body, so all reach the sea."""
    tiles, area = len(sketch.land), sketch.land.size
    land, numbers = sketch.land.reshape(area), sketch.layers.reshape(sketch.layers.size).view(np.int32)
    bodies = numbers[:area]
    count = _number_bodies(bodies, land, numbers[area:], tiles)
    cuts = numbers[area : area + 3 * (count + 1)].reshape((count + 1, 3))
    for body in range(count + 1):
        cuts[body, _LENGTH] = tiles
    for line in range(tiles):
        _note_cuts(cuts, bodies, line * tiles, 1, tiles)
        _note_cuts(cuts, bodies, line, tiles, tiles)
    for lake in range(2, count + 1):
        for along in range(cuts[lake, _LENGTH]):
            land[cuts[lake, _START] + along * cuts[lake, _STEP]] = SEA
