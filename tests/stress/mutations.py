"""Seeded changes to a file's bytes, its structure and its values."""

import copy
import json
import math
from enum import IntEnum
from xml.etree import ElementTree

import numpy as np

from navalrogue.ai.catalogue import NODE_TYPES, REQUIRED
from navalrogue.ai.table import Key, Kind
from navalrogue.ai.values import PLACES, SENSES

NUMBERS = [
    0,
    1,
    -1,
    2,
    3,
    64,
    255,
    0.5,
    1e-9,
    1e-320,
    -1e9,
    1e9,
    2**31,
    2**63,
    10**30,
    10**400,
    1e308,
    math.inf,
    math.nan,
]
WORDS = [
    "",
    " ",
    "x",
    "\0",
    "a\nb",
    "é😀",
    "\ud800",
    "x" * 5000,
    "..",
    "a.txt",
    "\0.txt",
    "\0.xml",
    "%s{0}",
    "1",
    "Duel",
    "Expedition",
]
SHAPES = [None, True, False, [], {}, [[]], [None], {"": {}}, {"x": 1}, json.loads("[" * 300 + "]" * 300)]
_PORT_NUMBERS = ["0", "1", "-1", "2", "7", "90", "1000", "1e9", "-1e9", "0.5", "1e-300"]


def mutate_bytes(chance, contents):
    contents = bytearray(contents)
    for _ in range(chance.choice([1, 1, 2, 8])):
        at, other = chance.randrange(len(contents) + 1), chance.randrange(len(contents) + 1)
        piece = contents[other : other + chance.choice([1, 8, 200])]
        contents[at : at + chance.choice([0, 1, 1, 20, len(contents)])] = chance.choice(
            [b"", chance.randbytes(1), b"\xff" * 4, b"\0", piece, piece * 300, b"[" * 3000]
        )
    return bytes(contents)


def _copy(document):
    return json.loads(json.dumps(document))


def _places(document):
    keys = list(document) if isinstance(document, dict) else range(len(document))
    for key in keys:
        yield document, key
        if isinstance(document[key], dict | list):
            yield from _places(document[key])


def mutate_document(chance, document):
    """Of dicts, lists and scalars. Most changes keep a value's type, so that they get past the first checks."""
    document = _copy(document)
    for _ in range(chance.choice([1, 1, 2, 4])):
        places = list(_places(document)) or [(document, "x")]
        shallow = [place for place in places if place[0] is document]
        holder, key = chance.choice(shallow if chance.random() < 0.15 else places)
        old, draw = holder[key] if document else None, chance.random()
        if draw < 0.12 and document:
            del holder[key]
        elif draw < 0.2 and isinstance(holder, dict):
            holder[chance.choice([key.upper(), *WORDS])] = _copy(old)
        elif draw < 0.3 and document:
            other, other_key = chance.choice(places)
            holder[key] = _copy(other[other_key])
        elif draw < 0.45:
            holder[key] = _copy(chance.choice(NUMBERS + WORDS + SHAPES))
        elif isinstance(old, bool):
            holder[key] = not old
        elif isinstance(old, int | float) and abs(old) < 1e30:
            holder[key] = chance.choice([chance.choice(NUMBERS), type(old)(old * 2 ** chance.uniform(-3, 3))])
        elif isinstance(old, list):
            holder[key] = chance.choice([old[::-1], old[:1], [*old, *_copy(old)]])
        else:
            holder[key] = chance.choice(
                WORDS + [there[at] for there, at in places if isinstance(there[at], str)][:20]
            )
    return document


def _toml_value(value):
    if isinstance(value, dict):
        return f"{{{', '.join(f'{_toml_value(key)} = {_toml_value(item)}' for key, item in value.items())}}}"
    if isinstance(value, list):
        return f"[{', '.join(map(_toml_value, value))}]"
    return "1979-05-27" if value is None else repr(value) if isinstance(value, float) else json.dumps(value)


def to_toml(document):
    return "".join(f"{_toml_value(key)} = {_toml_value(value)}\n" for key, value in document.items())


def mutate_arrays(chance, arrays):
    arrays = dict(arrays)
    for _ in range(chance.choice([1, 1, 2, 6])):
        name, draw = chance.choice(list(arrays)), chance.random()
        array = arrays[name].copy()
        if draw < 0.1 and len(arrays) > 1:
            del arrays[name]
        elif draw < 0.2:
            arrays[name] = arrays[chance.choice(list(arrays))]
        elif draw < 0.3:
            shapes = [
                array.ravel(),
                array[None],
                array.T,
                np.zeros((), array.dtype),
                np.zeros((0, 1 << 30), array.dtype),
            ]
            arrays[name] = chance.choice([*shapes, array[..., :1], array[..., :0]] if array.ndim else shapes)
        else:
            with np.errstate(all="ignore"):
                if draw < 0.4:
                    array = array.astype(chance.choice(["?", "i1", "u1", "i8", "u8", "f2", "f4", "f8"]))
                elif array.size:
                    values = [
                        0,
                        0,
                        1,
                        1,
                        -1,
                        2,
                        31,
                        255,
                        1e-30,
                        1e9,
                        -1e9,
                        3e38,
                        math.nan,
                        array.max(),
                        array.max() * 1.0 + 1,
                    ]
                    at = chance.choice([slice(None), 0, chance.randrange(array.size)])
                    array.flat[at] = np.array(float(chance.choice(values))).astype(array.dtype)
            arrays[name] = array
    return {name: np.array(array, order="C") for name, array in arrays.items()}


def _port_text(chance, port):
    if port.kind is Key or chance.random() < 0.1:
        return chance.choice(["{odd}", "{@odd}"])
    if isinstance(port.kind, type) and issubclass(port.kind, IntEnum):
        return chance.choice(list(port.kind)).name
    if port.kind is complex:
        return chance.choice([*PLACES, *(f"{chance.choice(_PORT_NUMBERS)};{north}" for north in _PORT_NUMBERS)])
    if chance.random() < 0.2:
        return chance.choice(list(SENSES))
    return chance.choice(_PORT_NUMBERS[: {bool: 2, int: 9}.get(port.kind)])


def _random_node(chance, depth, kind=None):
    """Well formed, with values that are allowed and absurd."""
    anywhere = [node for node in NODE_TYPES.values() if node.kind not in (Kind.OPTION, Kind.CONSIDER, Kind.PYTHON)]
    is_leaf = not depth or chance.random() < 0.5
    node = (
        NODE_TYPES[kind]
        if kind
        else chance.choice([node for node in anywhere if is_leaf == (node.kind == Kind.LEAF)])
    )
    ports = [port for port in node.ports if port.default is REQUIRED or chance.random() < 0.6]
    element = ElementTree.Element(node.name, {port.name: _port_text(chance, port) for port in ports})
    least, most = node.children
    kinds = ["Option" if node.kind == Kind.UTILITY else None] * chance.randint(least, min(most, least + 2))
    if node.kind == Kind.OPTION:
        kinds[:-1] = ["Consider"] * (len(kinds) - 1)
    element.extend([_random_node(chance, max(depth - 1, 0), kind) for kind in kinds])
    return element


def random_tree(chance):
    """Each branch is ticked in every decision, whatever the others return."""
    root = ElementTree.Element("root")
    top = ElementTree.SubElement(ElementTree.SubElement(root, "BehaviorTree", ID="main"), "ParallelAll")
    value = chance.choice([*_PORT_NUMBERS, *PLACES, "1e9;-1e9"])
    ElementTree.SubElement(top, "SetBlackboard", output_key="odd", value=value)
    for _ in range(6):
        branch = ElementTree.SubElement(ElementTree.SubElement(top, "KeepRunningUntilFailure"), "ForceSuccess")
        branch.append(_random_node(chance, 2))
    return ElementTree.tostring(root)


def mutate_xml(chance, contents):
    root = ElementTree.fromstring(contents)
    for _ in range(chance.choice([1, 1, 3])):
        elements, draw = list(root.iter()), chance.random()
        element, other = chance.choice(elements), chance.choice(elements)
        if draw < 0.2:
            element.tag = chance.choice([*NODE_TYPES, "SubTree", "include", "Action", "BehaviorTree"])
        elif draw < 0.6:
            name = chance.choice([*element.attrib, *element.attrib, *other.attrib, "ID", "path", "_autoremap"])
            element.set(
                name, str(chance.choice([*NUMBERS, *WORDS, "{=}", "{}", "{@}", ";", "1;", *other.attrib.values()]))
            )
        elif draw < 0.7:
            element[chance.randint(0, len(element)) :] = []
        else:
            element.insert(0, chance.choice([copy.deepcopy(other), _random_node(chance, 2)]))
    return ElementTree.tostring(root)


def mutate_grid(chance, grid, values):
    """Paint dots and blocks on a chart's symbols or pixels, and crop or stretch it."""
    grid = grid.copy()
    for _ in range(chance.choice([1, 2, 5])):
        row, column = (chance.choice([0, size - 1, *chance.choices(range(size), k=6)]) for size in grid.shape[:2])
        high, wide = (chance.choice([1, 1, 1, 1, 3, 12, 2000]) for _ in range(2))
        grid[row : row + high, column : column + wide] = chance.choice(values)
    crop = chance.choice([1, 2, 20])
    return chance.choice(
        [*[grid] * 6, grid[:crop], grid[:, :crop], grid[:crop, :crop], grid.repeat(2, 0), grid[::2, ::2]]
    )
