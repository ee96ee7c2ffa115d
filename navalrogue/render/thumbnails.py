"""What the two pixel observations share: their size, their buffers, the ground's colours and the gauges.

All that they show of ships, crates and ports is what the player's lookout has sighted.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from navalrogue.kernels.jit import fast_kernel
from navalrogue.kernels.records import Array
from navalrogue.render.canvas import Canvas, Lens, Numbers, row_start
from navalrogue.render.colour import faded
from navalrogue.render.lanes import (
    LANES,
    Floats,
    Ints,
    centres,
    gather,
    least,
    load,
    most,
    store,
    store_rgb,
    to_floats,
    to_ints,
    where,
)
from navalrogue.senses.features import ALL_FEATURES, FEATURE_INDEX
from navalrogue.state import World
from navalrogue.world.tiles import FARTHEST_SQUARED, Bytes, place_of

SIZE = 64
SCENE_ROWS = 58  # the gauges are under these
CENTRE = complex(SIZE / 2, SCENE_ROWS / 2)
PIXEL_M = 7.0  # of the map
VIEW_M = 650.0  # how far the view reaches

PORT_COLOUR, FOE_COLOUR, CRATE_COLOUR = 0xFFE020, 0xFF2818, 0xFF9000

_DEEP, _SHOALING, _SAND, _GRASS, _UPHILL, _BEYOND = 0x0C5496, 0x020702, 0xEED9A0, 0x78B848, 0x030401, 0x1C2434
_SHALLOWS_SQUARED = 15

_FLAGS = ("own.anchor_ordered", "own.aground", "purse.in_port", "purse.can_repair", "purse.can_upgrade")
# Each line of gauges: its height in rows, and the features and colours that share its width.
_LINES = (
    (2, {"own.hull": 0x40FF40, "own.reload_s": 0xFF6040, "own.port_arc": 0xFFFF40, "own.starboard_arc": 0x40FFFF}),
    (1, {"own.sail": 0xFFFFFF, "own.speed_mps": 0x40A0FF, "purse.gold": 0xFFC000, "own.time_left": 0xC0C0C0}),
    (
        1,
        {
            "ships.0.distance_m": 0xFF40FF,
            "ships.0.durability": 0xFF2818,
            "ships.0.reload_s": 0xFF9090,
            "ports.0.distance_m": 0xFFE020,
        },
    ),
    (
        2,
        dict.fromkeys(_FLAGS, 0xFFFFFF)
        | {name: 0x40FFA0 for name in FEATURE_INDEX if name.startswith("purse.owned")}
        | {name: 0xFF80FF for name in FEATURE_INDEX if name.startswith("purse.offered")},
    ),
)
# Each bearing that is pointed out, and its colour. Later ones cover earlier ones.
_BEARINGS = {
    "frontier": 0x90A0B0,
    "lost_foe": 0xFF9090,
    "boss": 0xFF40FF,
    "ports.1": 0xA08000,
    "ports.0": PORT_COLOUR,
    "crates.0": CRATE_COLOUR,
    **{f"ships.{rank}": FOE_COLOUR for rank in (3, 2, 1, 0)},
}


def pointer_tables(bearings: Mapping[str, int]) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    """The first feature and the colour of each bearing, and the scale of its distance."""
    pointers = [(FEATURE_INDEX[f"{name}.known"], colour) for name, colour in bearings.items()]
    scales_m = [ALL_FEATURES[FEATURE_INDEX[f"{name}.distance_m"]].figure.scale for name in bearings]
    return np.array(pointers), np.array(scales_m, np.float64)


POINTERS, POINTER_SCALES_M = pointer_tables(_BEARINGS)
WIND = FEATURE_INDEX["own.wind_ahead_mps"]


def _lay_out_gauges() -> NDArray[np.int64]:
    gauges, row = [], SCENE_ROWS
    for rows, line in _LINES:
        width = SIZE // len(line)
        for place, (name, colour) in enumerate(line.items()):
            gauges += [(FEATURE_INDEX[name], row + below, place * width, width, colour) for below in range(rows)]
        row += rows
    return np.array(gauges)


_GAUGES = _lay_out_gauges()


class Sitting(NamedTuple):
    """The worlds to draw, and where their pictures go."""

    chosen: NDArray[np.int64]
    worlds: Array[World]
    shores: Bytes  # each world's soundings
    features: Numbers  # [world, feature]: the vector observations
    images: NDArray[np.uint8]  # [place in `chosen`, row, column and channel]


@fast_kernel
def sound(world: World, shore: Bytes, x: Floats, y: Floats) -> tuple[Ints, Floats]:
    """The colour, and the layers above the sea, at places given in cells."""
    last = world.rules.terrain.size_cells - 0.001
    column, row = least(most(x, 0.0), last), least(most(y, 0.0), last)
    found = gather(shore, place_of(shore.shape[1], to_ints(row), to_ints(column)))
    layers, sea = (
        found - FARTHEST_SQUARED,
        (_SHALLOWS_SQUARED - least(found, _SHALLOWS_SQUARED)) * _SHOALING + _DEEP,
    )
    land = where(layers > 1, _GRASS - least(layers, 24) * _UPHILL, _SAND)
    beyond = (column != x) | (row != y)
    return where(beyond, _BEYOND, where(found > FARTHEST_SQUARED, land, sea)), where(
        beyond, 0.0, most(to_floats(layers), 0.0)
    )


@fast_kernel
def draw_dot(canvas: Canvas, lens: Lens, centre: complex, size: int, colour: int) -> None:
    left, top = int(centre.real + SIZE + 0.5 - size / 2) - SIZE, int(centre.imag + SIZE + 0.5 - size / 2) - SIZE
    for row in range(max(top, 0), min(top + size, SCENE_ROWS)):
        for column in range(max(left, 0), min(left + size, SIZE)):
            canvas.solids[row_start(lens.stride, row) + column] = colour


@fast_kernel
def bearing_at(features: Numbers, index: int) -> complex:
    """A vector in the ship's frame, from two features."""
    return complex(features[index], features[index + 1])


@fast_kernel
def develop(canvas: Canvas, lens: Lens, features: Numbers, image: NDArray[np.uint8]) -> None:
    """Add the gauges, and copy the picture out. A bar's last pixel is as bright as it is full."""
    for gauge in range(len(_GAUGES)):
        feature = _GAUGES[gauge, 0]
        row = _GAUGES[gauge, 1]
        left = _GAUGES[gauge, 2]
        width = _GAUGES[gauge, 3]
        colour = _GAUGES[gauge, 4]
        filled = features[feature] * (256.0 * width)
        for first in range(0, width, LANES):
            shares = to_ints(least(most(filled - 256.0 * (centres() + (first - 0.5)), 0.0), 256.0))
            store(canvas.solids, row_start(lens.stride, row) + left + first, faded(colour, shares))
    for row in range(SIZE):
        for column in range(0, SIZE, LANES):
            store_rgb(image, 3 * (row * SIZE + column), load(canvas.solids, row_start(lens.stride, row) + column))
