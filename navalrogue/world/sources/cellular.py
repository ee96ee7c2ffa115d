"""A cellular automaton: random tiles of water and land, smoothed by their neighbours' vote into coves and lagoons.

The vote leaves more land than water, in lakes. So each lake is joined to the sea where the land is thinnest, and
then the coast is worn back, which makes every passage wide enough to sail.
"""

import numpy as np

from navalrogue.kernels.jit import kernel
from navalrogue.kernels.random import WORD, Stream, draw_below, draw_word, mix
from navalrogue.settings.terrain import Cellular
from navalrogue.world.sources.lakes import open_lakes
from navalrogue.world.sources.sketch import Sketch, flood_border
from navalrogue.world.tiles import Bytes

_EROSION_THRESHOLD = 1


@kernel
def cellular_tiles(size_cells: int, cellular: Cellular) -> int:
    return int(size_cells / cellular.tile_cells + 0.5)


@kernel
def smooth(land: Bytes, spare: Bytes, threshold: int) -> None:
    """A tile becomes water if more than `threshold` of its eight neighbours are, and land if fewer are."""
    tiles, most_land = len(land), np.uint8(8 - threshold)
    flat, sums = land.reshape(land.size), spare.reshape(land.size)
    middle, east, threes = flat[1:], flat[2:], sums[1:]
    for place in range(land.size - 2):
        threes[place] = flat[place] + middle[place] + east[place]
    sums[0] = sums[land.size - 1] = 0
    inner, beside, north = flat[tiles:], sums[tiles:], sums[2 * tiles :]
    for place in range(land.size - 2 * tiles):
        inner[place] = np.uint8(sums[place] + beside[place] + north[place]) > most_land  # its own vote breaks a tie
    flood_border(land)


@kernel
def sketch_cellular(sketch: Sketch, stream: Stream, cellular: Cellular) -> None:
    flat, water_below = sketch.land.reshape(sketch.land.size), int(cellular.water_share * (WORD + 1))
    first, second = draw_word(stream), draw_word(stream)
    for place in range(len(flat)):
        flat[place] = mix(mix(first + place) ^ second) >= water_below
    flood_border(sketch.land)
    for _ in range(cellular.min_passes + draw_below(stream, cellular.max_passes - cellular.min_passes + 1)):
        smooth(sketch.land, sketch.spare, cellular.threshold)
    open_lakes(sketch)
    for _ in range(cellular.erosion_passes):
        smooth(sketch.land, sketch.spare, _EROSION_THRESHOLD)
