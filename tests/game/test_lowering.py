"""What the project lowers for itself must mean what it does in Python."""

import pickle
import struct
from typing import Annotated, NamedTuple

import numpy as np
import pytest

from navalrogue.kernels.bits import at_most
from navalrogue.kernels.jit import entry, kernel
from navalrogue.kernels.linking import IS_COMPACT
from navalrogue.kernels.records import Array, Float32, as_floats, dtype_of, flat, spare, zeros
from navalrogue_envs.stepping import advance, begin
from playing import make


class Pair:
    first: Float32
    second: Float32


class Figures:
    items: Annotated[Array[float], 4]


class Grids(NamedTuple):
    cube: np.ndarray
    number: int
    row: np.ndarray


FIGURES = dtype_of(Figures)


@kernel
def _sums(number: int, a: complex, b: complex):
    total = 0
    for step in (3, -2):
        for item in range(number, 1, step):
            total = 2 * total + item
    return number // 4, number % 8, number // 6, number % 6, total, a * b - b + a * 2.0


@entry
def sums(number, a, b):
    return _sums(number, a, b)


@kernel
def _overlap(pair, index: int) -> float:
    pair.second = False
    as_floats(pair)[index] = 5
    before = pair.second
    pair.second = True
    return 10 * before + as_floats(pair)[index]


@entry
def overlap(pairs, index):
    return _overlap(pairs[0], index)


@kernel
def _pick(grids, limit: float):
    figures = spare(FIGURES)
    for place in range(4):
        figures.items[place] = grids.cube[1][2, place]
    grids.row[1:][0] = flat(grids.cube[1])[5] + grids.number
    return at_most(figures.items, limit), grids.cube[1].shape


@entry
def pick(grids, limit):
    return _pick(grids, limit)


@pytest.mark.parametrize("number", [-13, -8, -1, 0, 1, 7, 16])
def test_division_ranges_and_complex_numbers_are_pythons(number):
    assert sums(number, 1 + 2j, 3 - 0.5j) == _sums(number, 1 + 2j, 3 - 0.5j)


@pytest.mark.parametrize(("index", "expected"), [(0, 5), (1, 51)])
def test_a_field_and_a_view_of_it_see_each_others_writes(index, expected):
    assert overlap(zeros(Pair, 1), index) == expected


def test_arrays_in_a_named_tuple_keep_their_shapes_and_their_memory():
    grids = Grids(np.arange(24.0).reshape(2, 3, 4), 100, np.zeros(3))
    assert pick(grids, 21.0) == (0b0011, (3, 4))
    assert grids.row.tolist() == [0, 117, 0]


def stubs_needed(code):
    """Calls in an ELF object that reach a function outside it through a stub."""
    start, count = struct.unpack_from("<Q", code, 0x28)[0], struct.unpack_from("<H", code, 0x3C)[0]
    sections = [struct.unpack_from("<IIQQQQIIQQ", code, start + 64 * number) for number in range(count)]
    calls = []
    for _, kind, _, _, offset, size, symbols, *_ in sections:
        for _, way, symbol, _ in struct.iter_unpack("<QIIq", code[offset : offset + size] if kind == 4 else b""):
            if not struct.unpack_from("<H", code, sections[symbols][4] + 24 * symbol + 6)[0]:
                calls.append(way == 4)
    assert calls
    return sum(calls)


@pytest.mark.skipif(not IS_COMPACT, reason="numba's own code model needs no table")
@pytest.mark.parametrize("compiled", [advance, begin])
def test_machine_code_needs_no_stubs_for_which_the_loader_has_no_room(compiled):
    make("Duel").reset()
    stored = compiled._cache.path(compiled.signatures[0], compiled.targetctx).read_bytes()
    assert stubs_needed(pickle.loads(stored)[0][2][0]) == 0
