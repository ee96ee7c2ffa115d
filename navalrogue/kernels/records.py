"""Annotated classes as numpy records: kernels read `ship.gold`, and mypy checks the field's name."""

import functools
from enum import IntEnum
from typing import Annotated, Any, Protocol, TypeVar, get_args, get_origin, get_type_hints, overload

import numpy as np
from numba.core import cgutils, types
from numba.extending import lower_builtin, type_callable
from numpy.typing import NDArray

from navalrogue.kernels.jit import COMPILED, kernel
from navalrogue.kernels.memory import ANY_WORDS, array_at, data_of, is_plain_array, lengths_of

T = TypeVar("T")

Records = NDArray[Any]

LINE_BYTES, PAGE_BYTES = 64, 4096  # the units in which a processor fetches memory, and finds it
_BLOCK_WORDS = 128

Byte = Annotated[int, np.uint8]
Int8 = Annotated[int, np.int8]
Int16 = Annotated[int, np.int16]
Int32 = Annotated[int, np.int32]
Float32 = Annotated[float, np.float32]
Complex64 = Annotated[complex, np.complex64]


class Array(Protocol[T]):
    """An array as kernels see it. Inside a record, write `Annotated[Array[Item], length]`."""

    @property
    def shape(self) -> tuple[int, ...]: ...
    def __len__(self) -> int: ...
    @overload
    def __getitem__(self, index: int | tuple[int, ...], /) -> T: ...
    @overload
    def __getitem__(self, index: slice, /) -> "Array[T]": ...
    def __setitem__(self, index: int | tuple[int, ...], value: T, /) -> None: ...


def _field_dtype(annotation: Any) -> np.dtype[Any]:
    if get_origin(annotation) is Annotated:
        base, detail = get_args(annotation)[:2]
        if get_origin(base) is Array:
            return np.dtype((_field_dtype(get_args(base)[0]), (detail,)))
        scalar: np.dtype[Any] = np.dtype(detail)  # from a numpy type, or anything with a `dtype`
        return scalar
    if annotation is int or issubclass(annotation, IntEnum):
        return np.dtype(np.int64)
    return np.dtype(annotation) if annotation in (bool, float, complex) else dtype_of(annotation)


def fields_of(record: type) -> dict[str, Any]:
    """The annotation of each field, in order."""
    hints = get_type_hints(record, include_extras=True)
    return {name: hints[name] for name in getattr(record, "model_fields", hints)}


@functools.cache
def dtype_of(record: type) -> np.dtype[np.void]:
    """The aligned structured dtype of an annotated class or a pydantic model.

    A class with the attribute `padded_to` takes up a multiple of so many bytes.
    """
    fields = {name: _field_dtype(hint) for name, hint in fields_of(record).items()}
    size, unit = np.dtype(list(fields.items()), align=True).itemsize, getattr(record, "padded_to", 1)
    return np.dtype(
        {"names": [*fields], "formats": [*fields.values()], "itemsize": size + -size % unit}, align=True
    )


def offset_of(record: type, field: str) -> int:
    fields: Any = dtype_of(record).fields
    return int(fields[field][1])


def without(dtype: np.dtype[Any], field: str) -> np.dtype[Any]:
    """A dtype by which the same records can be viewed, with one field hidden."""
    fields: Any = dtype.fields
    names = [name for name in dtype.names or () if name != field]
    formats, offsets = zip(*(fields[name] for name in names), strict=True)
    return np.dtype(
        {"names": names, "formats": formats, "offsets": offsets, "itemsize": dtype.itemsize}, align=True
    )


def zeros(record: type, shape: int | tuple[int, ...]) -> Records:
    """Blank records to hand to an entry. Python reads them as `array["field"]`, or through `named`."""
    return for_kernels(np.zeros(shape, dtype_of(record)))


def for_kernels(records: Records) -> Records:
    """`records` in the form that entries take: uncompiled kernels need fields to be attributes."""
    return records if COMPILED else named(records)


def named(records: Records) -> Any:
    """A view whose fields are attributes, for Python code that calls a kernel or reads like one."""
    return records.view(np.recarray)


def clear(record: Any) -> None:
    """Set every field of a record, or of the records in a record's array, to zero."""
    for name in record.dtype.names:
        record[name] = np.zeros((), record.dtype[name])


def assign(target: Any, source: Any) -> None:
    """Copy every field of a record, or every item of a record's array, into another of the same type."""
    for name in target.dtype.names or [slice(None)]:
        target[name] = source[name]


# Numba copies a record as one LLVM value, which takes minutes to compile for a large one.
type_callable(clear)(lambda context: lambda record: types.none)
type_callable(assign)(lambda context: lambda target, source: types.none if target == source else None)


@lower_builtin(clear, types.Record)  # type: ignore[untyped-decorator]
def _clear(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    cgutils.memset(builder, args[0], context.get_constant(types.intp, signature.args[0].size), 0)
    return context.get_dummy_value()


@lower_builtin(clear, types.NestedArray)  # type: ignore[untyped-decorator]
def _clear_items(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    size = signature.args[0].nitems * signature.args[0].dtype.size
    cgutils.memset(builder, data_of(builder, args[0]), context.get_constant(types.intp, size), 0)
    return context.get_dummy_value()


@lower_builtin(assign, types.Record, types.Record)  # type: ignore[untyped-decorator]
def _assign(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    cgutils.raw_memmove(builder, *args, context.get_constant(types.intp, signature.args[0].size), 1)
    return context.get_dummy_value()


@lower_builtin(assign, types.NestedArray, types.NestedArray)  # type: ignore[untyped-decorator]
def _assign_items(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    array = signature.args[0]
    target, source = (context.make_array(array)(context, builder, value).data for value in args)
    size = array.nitems * array.dtype.bitwidth // 8
    cgutils.raw_memmove(builder, target, source, context.get_constant(types.intp, size), 1)
    return context.get_dummy_value()


def _view(record: Any, scalar: type) -> Any:
    return np.void.getfield(record, np.dtype((scalar, record.itemsize // np.dtype(scalar).itemsize)), 0)


def as_floats(record: Any) -> NDArray[np.float32]:
    """A record whose fields are all float32, as one array that shares its memory."""
    floats: NDArray[np.float32] = _view(record, np.float32)
    return floats


def as_doubles(record: Any) -> NDArray[np.float64]:
    """The same for float64."""
    doubles: NDArray[np.float64] = _view(record, np.float64)
    return doubles


def _as_words(record: Any) -> NDArray[np.uint64]:
    words: NDArray[np.uint64] = _view(record, np.uint64)
    return words


@kernel
def clear_sparingly(record: Any) -> None:
    """`clear` without writing to the parts that are blank already, which then need take up no memory."""
    words = _as_words(record)
    for first in range(0, len(words), _BLOCK_WORDS):
        block, bits = words[first : first + _BLOCK_WORDS], np.uint64(0)
        for place in range(len(block)):
            bits |= block[place]
        for place in range(len(block) if bits else 0):
            block[place] = 0


def _flat_view(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    array = signature.return_type
    data = builder.bitcast(args[0], context.get_data_type(array.dtype).as_pointer())
    return array_at(context, builder, array, data, [8 * signature.args[0].size // array.dtype.bitwidth])


type_callable(as_floats)(lambda context: lambda record: types.Array(types.float32, 1, "C"))
type_callable(as_doubles)(lambda context: lambda record: types.Array(types.float64, 1, "C"))
type_callable(_as_words)(lambda context: lambda record: types.Array(ANY_WORDS, 1, "C"))
lower_builtin(_as_words, types.Record)(_flat_view)
lower_builtin(as_floats, types.Record)(_flat_view)
lower_builtin(as_doubles, types.Record)(_flat_view)


def spare(dtype: Any) -> Any:
    """A record to work in, which lasts until the kernel returns. It starts full of junk."""
    return named(np.zeros(1, dtype))[0]


type_callable(spare)(lambda context: lambda dtype: dtype.dtype)


@lower_builtin(spare, types.DType)  # type: ignore[untyped-decorator]
def _spare(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    with builder.goto_entry_block():
        record = builder.alloca(context.get_data_type(signature.return_type))
    record.align = 32
    return record


def flat(array: Any) -> Any:
    """A C-ordered array's items in one row that shares their memory."""
    return array.reshape(-1)


type_callable(flat)(lambda context: lambda array: array.copy(ndim=1) if is_plain_array(array) else None)


@lower_builtin(flat, types.Array)  # type: ignore[untyped-decorator]
def _in_one_row(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    count = functools.reduce(builder.mul, lengths_of(builder, args[0], range(signature.args[0].ndim)))
    return array_at(context, builder, signature.return_type, data_of(builder, args[0]), [count])
