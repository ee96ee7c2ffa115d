"""How compiled code reads and writes records and arrays.

Each access is labelled with its field, or else its size, so that LLVM knows which cannot overlap and may
keep figures in registers. Numba's own accesses have no labels, and take several times the instructions to spell.
"""

from collections.abc import Sequence
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import lower_cast, lower_getattr_generic, models, register_model

ANY_WORDS = types.uint64  # an array of these has no label, so it may be a view of anything

_LENT = "lent"
_INDEX = cgutils.intp_t
_COUNT, _DATA, _SHAPE, _STRIDES = 2, 4, 5, 6  # members of numba's struct for an array


def _label(module: Any, *path: str) -> Any:
    """For LLVM's type-based alias analysis. Two accesses can overlap only if one's path begins the other's."""
    node = module.add_metadata(["navalrogue"])
    for name in path:
        node = module.add_metadata([name, node, _INDEX(0)])
    return module.add_metadata([node, node, _INDEX(0)])


def _bytes(kind: Any) -> int:
    return int(kind.size if isinstance(kind, types.Record) else getattr(kind, "bitwidth", 8) // 8)


def _labelled(builder: Any, access: Any, kind: Any, *field: str) -> Any:
    if kind != ANY_WORDS:
        access.set_metadata("tbaa", _label(builder.module, kind if kind == _LENT else str(_bytes(kind)), *field))
    return access


def load(context: Any, builder: Any, kind: Any, place: Any, *field: str) -> Any:
    """A record stands for its own address."""
    if isinstance(kind, types.Record):
        return place
    return context.data_model_manager[kind].from_data(
        builder, _labelled(builder, builder.load(place), kind, *field)
    )


def store(context: Any, builder: Any, kind: Any, place: Any, value: Any, *field: str) -> None:
    _labelled(builder, builder.store(context.data_model_manager[kind].as_data(builder, value), place), kind, *field)


def field_at(context: Any, builder: Any, record: Any, value: Any, name: str) -> tuple[Any, str]:
    """The address of a field, or of its first item, and the field's part of a label."""
    kind, offset = record.typeof(name), record.offset(name)
    item = kind.dtype if isinstance(kind, types.NestedArray) else kind
    place = builder.gep(value, [_INDEX(0), _INDEX(offset)], inbounds=True)
    return builder.bitcast(place, context.get_data_type(item).as_pointer()), f"{name} at {offset}"


def array_at(context: Any, builder: Any, kind: Any, data: Any, shape: Sequence[Any]) -> Any:
    """A C-ordered array that owns nothing. Each length is a Python int or a compiled one."""
    struct, size = context.get_value_type(kind), _bytes(kind.dtype)
    if all(isinstance(length, int) for length in shape) and len(shape) == 1:
        return builder.insert_value(struct([None, None, shape[0], size, None, [*shape], [size]]), data, _DATA)
    array, count = builder.insert_value(struct([None, None, 0, size, None, None, None]), data, _DATA), _INDEX(1)
    for axis in reversed(range(len(shape))):
        length = _INDEX(shape[axis]) if isinstance(shape[axis], int) else shape[axis]
        array = builder.insert_value(array, length, [_SHAPE, axis])
        array = builder.insert_value(array, builder.mul(count, _INDEX(size)), [_STRIDES, axis])
        count = builder.mul(count, length)
    return builder.insert_value(array, count, _COUNT)


def data_of(builder: Any, array: Any) -> Any:
    return builder.extract_value(array, _DATA)


def lengths_of(builder: Any, array: Any, axes: range) -> list[Any]:
    return [builder.extract_value(array, [_SHAPE, axis]) for axis in axes]


def item_at(context: Any, builder: Any, kind: Any, array: Any, indices: Sequence[Any]) -> Any:
    """The address of an item of a C-ordered array, or of the first in a row. No index counts from the end."""
    for axis, length in enumerate(lengths_of(builder, array, range(len(indices) * context.enable_boundscheck))):
        cgutils.do_boundscheck(context, builder, indices[axis], length, axis)
    offset = indices[0]
    for axis, length in enumerate(lengths_of(builder, array, range(1, kind.ndim)), 1):
        offset = builder.mul(offset, length, flags=["nsw"])
        offset = builder.add(offset, indices[axis], flags=["nsw"]) if axis < len(indices) else offset
    return builder.gep(data_of(builder, array), [offset], inbounds=True)


def is_plain_array(kind: Any) -> bool:
    return isinstance(kind, types.Array) and kind.layout == "C" and kind.aligned and kind.ndim > 0


class Lent(types.Type):  # type: ignore[misc]
    """A named tuple of arrays, passed by its address. Numba would pass every member of each array's struct."""

    def __init__(self, contents: Any) -> None:
        self.contents = contents
        super().__init__(f"Lent({contents.instance_class.__name__})")

    @property
    def key(self) -> Any:
        return self.contents


def lent(kind: Any) -> Any:
    """The type as which a kernel takes an argument."""
    return Lent(kind) if isinstance(kind, types.BaseNamedTuple) and any(map(is_plain_array, kind)) else kind


@register_model(Lent)
class _LentModel(models.PrimitiveModel):  # type: ignore[misc]
    """Of an array, it keeps only the address and the lengths."""

    def __init__(self, manager: Any, kind: Lent) -> None:
        structs = [(member, manager[member].get_value_type()) for member in kind.contents]
        parts = [
            [struct.elements[_DATA], *[_INDEX] * member.ndim] if is_plain_array(member) else [struct]
            for member, struct in structs
        ]
        super().__init__(manager, kind, ir.LiteralStructType([*map(ir.LiteralStructType, parts)]).as_pointer())


@infer_getattr
class _LentFields(AttributeTemplate):  # type: ignore[misc]
    key = Lent

    def generic_resolve(self, kind: Lent, name: str) -> Any:
        return dict(zip(kind.contents.fields, kind.contents, strict=True)).get(name)


@lower_cast(types.BaseNamedTuple, Lent)  # type: ignore[untyped-decorator]
def _lend(context: Any, builder: Any, contents: Any, kind: Lent, value: Any) -> Any:
    with builder.goto_entry_block():
        place = builder.alloca(context.get_value_type(kind).pointee)
    for number, member in enumerate(contents):
        parts = [builder.extract_value(value, number)]
        if is_plain_array(member):
            parts = [data_of(builder, parts[0]), *lengths_of(builder, parts[0], range(member.ndim))]
        for index, part in enumerate(parts):
            _labelled(builder, builder.store(part, cgutils.gep_inbounds(builder, place, 0, number, index)), _LENT)
    return place


@lower_getattr_generic(Lent)  # type: ignore[untyped-decorator]
def _borrow(context: Any, builder: Any, kind: Lent, place: Any, name: str) -> Any:
    number = kind.contents.fields.index(name)
    first, *shape = (
        _labelled(builder, builder.load(cgutils.gep_inbounds(builder, place, 0, number, index)), _LENT)
        for index in range(len(place.type.pointee.elements[number]))
    )
    return array_at(context, builder, kind.contents[number], first, shape) if shape else first
