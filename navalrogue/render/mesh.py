"""Models as records, and the tools that build them. A model's axes are ahead, to port and up, in metres."""

import itertools
import math
import random
from collections.abc import Sequence
from enum import IntEnum
from typing import Annotated, Any, NamedTuple

import numpy as np

from navalrogue.kernels.records import Array, Byte, Complex64, Float32, Int32, Records, dtype_of, for_kernels

Xyz = tuple[float, float, float]

UNBREAKABLE = 2.0
DYED = 0x1C0C0C0  # a face of this colour, or a shade of it, takes its actor's dye


class Kind(IntEnum):
    """Models by their places in `Models.spans`. An expedition's follow these."""

    PLAYER = 0
    ENEMY = 1
    ESCORT = 2
    FLAGSHIP = 3
    CRATE = 4
    LIGHTHOUSE = 5
    BUOY = 6
    PIER = 7
    HOUSE = 8
    TOWNHOUSE = 9
    PALM = 10
    OAK = 11
    MAPLE = 12
    PINE = 13
    JUNGLE_TREE = 14
    CACTUS = 15
    DEAD_TREE = 16


class Finish(IntEnum):
    SOLID = 0  # seen only from outside
    PLANK = 1  # seen from both sides; chars when damaged
    CLOTH = 2  # the sun shines through it; tears when damaged
    LAMP = 3  # its own light


class Rig(IntEnum):
    FIXED = 0
    BRACED = 1  # turns about its mast with the yards
    FLYING = 2  # streams from its mast down the wind
    STAYED = 3  # fills, but does not turn
    SHEETED = 4  # swings to leeward from its mast


class Vertex:
    place_m: Complex64
    up_m: Float32
    furled_m: Complex64  # where it is with the sails furled
    furled_up_m: Float32
    belly_m: Complex64  # how far a full wind moves it


class Face:
    corners: Annotated[Array[Vertex], 4]
    colour: Int32
    finish: Byte
    rig: Byte
    mast_m: Float32
    size_m: Float32  # it is left out once this is too small to see
    frailty: Float32  # the share of damage that spoils it


class Rope:
    ends: Annotated[Array[Vertex], 2]
    colour: Int32
    rig: Byte
    mast_m: Float32
    width_m: Float32


class Span:
    first_face: int
    end_face: int
    first_rope: int
    end_rope: int
    radius_m: float  # of its plan
    height_m: float


class Models(NamedTuple):
    spans: Array[Span]
    faces: Array[Face]  # each model's, from the largest down
    ropes: Array[Rope]


class Moving(NamedTuple):
    """A vertex of cloth."""

    spread: Xyz
    furled: Xyz
    belly_m: complex


def _vertex(point: Xyz | Moving) -> tuple[Any, ...]:
    spread, furled, belly_m = point if isinstance(point, Moving) else (point, point, 0j)
    return complex(*spread[:2]), spread[2], complex(*furled[:2]), furled[2], belly_m


def shaded(colour: int, factor: float) -> int:
    channels = sum(min(int((colour >> shift & 255) * factor), 255) << shift for shift in (16, 8, 0))
    return colour >> 24 << 24 | channels


class Mesh:
    """Collects one model. `rig` and `mast_m` apply to whatever is added while they are set."""

    def __init__(self) -> None:
        self.faces: list[tuple[Any, ...]] = []
        self.ropes: list[tuple[Any, ...]] = []
        self.rig, self.mast_m = Rig.FIXED, 0.0
        self.proportions = 1.0, 1.0  # its length and its beam are multiplied by these at the end
        self.random = random.Random(1)

    def quad(
        self, corners: Sequence[Xyz | Moving], colour: int, finish: Finish = Finish.PLANK, frail: bool = False
    ) -> None:
        """Four corners, anticlockwise from outside. Only what leaves no hole is left out at a distance."""
        a, b, c, d = (corner.spread if isinstance(corner, Moving) else corner for corner in corners)
        sides_m = max(math.dist(a, b), math.dist(c, d)), max(math.dist(b, c), math.dist(d, a))
        size_m = math.inf if finish in (Finish.CLOTH, Finish.LAMP) or frail else min(sides_m)
        frailty = self.random.uniform(0.15, 3.2) if frail else UNBREAKABLE
        self.faces.append(([*map(_vertex, corners)], colour, finish, self.rig, self.mast_m, size_m, frailty))

    def skin(self, low: Sequence[Xyz], high: Sequence[Xyz], colour: int, finish: Finish = Finish.SOLID) -> None:
        """The wall between two loops that run anticlockwise."""
        for one, other in itertools.pairwise([*range(len(low)), 0]):
            self.quad((low[one], low[other], high[other], high[one]), colour, finish)

    def box(self, base: Xyz, size: Xyz, colour: int, finish: Finish = Finish.SOLID) -> None:
        """`base` is the middle of its underside."""
        plan = [
            (base[0] + x * size[0] / 2, base[1] + y * size[1] / 2) for x, y in ((1, 1), (-1, 1), (-1, -1), (1, -1))
        ]
        low, high = ([(x, y, up) for x, y in plan] for up in (base[2], base[2] + size[2]))
        self.skin(low, high, colour, finish)
        self.quad(high, colour, finish)

    def tower(
        self,
        low: Xyz,
        high: Xyz,
        radii_m: tuple[float, float],
        colour: int,
        sides: int = 8,
        finish: Finish = Finish.SOLID,
    ) -> None:
        """An open cone between two level rings."""
        turns = [(side + 0.5) * math.tau / sides for side in range(sides)]
        rings = [
            [(x + radius_m * math.cos(turn), y + radius_m * math.sin(turn), up) for turn in turns]
            for (x, y, up), radius_m in zip((low, high), radii_m, strict=True)
        ]
        self.skin(rings[0], rings[1], colour, finish)

    def rope(self, start: Xyz | Moving, end: Xyz | Moving, width_m: float, colour: int) -> None:
        self.ropes.append(([_vertex(start), _vertex(end)], colour, self.rig, self.mast_m, width_m))


def _proportioned(mesh: Mesh, parts: list[tuple[Any, ...]], record: type, vertices: str) -> Records:
    records, (along, across) = np.array(parts, dtype_of(record)), mesh.proportions
    records["mast_m"] *= along
    for field in ("place_m", "furled_m"):
        records[vertices][field].real *= along
        records[vertices][field].imag *= across
    return records


def gather_models(meshes: Sequence[Mesh]) -> Models:
    spans, faces, ropes, first_face, first_rope = [], [], [], 0, 0
    for mesh in meshes:
        own = _proportioned(mesh, mesh.faces, Face, "corners")
        faces.append(own[np.argsort(-own["size_m"], kind="stable")])
        ropes.append(_proportioned(mesh, mesh.ropes, Rope, "ends"))
        radius_m, height_m = abs(own["corners"]["place_m"]).max(), own["corners"]["up_m"].max()
        end_face, end_rope = first_face + len(own), first_rope + len(mesh.ropes)
        spans.append((first_face, end_face, first_rope, end_rope, radius_m, height_m))
        first_face, first_rope = end_face, end_rope
    tables = (
        np.array(spans, dtype_of(Span)),
        np.concatenate(faces, dtype=dtype_of(Face)),
        np.concatenate(ropes, dtype=dtype_of(Rope)),
    )
    return Models(*map(for_kernels, tables))
