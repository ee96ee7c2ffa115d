"""Sixteen pixels at once. Ordinary arithmetic on these values compiles to vector instructions.

Plain numbers are spread over the lanes, so float32 needs no casts. Uncompiled, the values are numpy arrays.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.typing import templates
from numba.extending import lower_builtin, models, register_model

from navalrogue.kernels.jit import F, fast_kernel
from navalrogue.kernels.records import T

LANES = 16

Floats = Any  # of 32 bits
Ints = Any  # of 32 bits; `>>` brings in zeros
Mask = Any


class _Lanes(types.Type):  # type: ignore[misc]
    """Numba's type for each of the three."""


_FLOATS, _INTS, _MASK = _Lanes("Floats"), _Lanes("Ints"), _Lanes("Mask")
_INT = ir.IntType(32)
_VECTORS = {
    lanes: ir.VectorType(item, LANES)
    for lanes, item in ((_FLOATS, ir.FloatType()), (_INTS, _INT), (_MASK, ir.IntType(1)))
}
_FAST = ("fast",)


@register_model(_Lanes)
class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _VECTORS[numba_type])


def _teach(function: Any, result: Callable[..., Any], lower: Callable[..., Any], *patterns: Any) -> None:
    """`result` maps the arguments' types to that of the result, or to None where this does not apply."""

    class Typing(templates.AbstractTemplate):  # type: ignore[misc]
        key = function

        def generic(self, args: tuple[Any, ...], kws: dict[str, Any]) -> Any:
            returned = result(*args)
            return None if returned is None else templates.signature(returned, *map(types.unliteral, args))

    templates.infer_global(function, types.Function(Typing))
    for pattern in patterns:
        lower_builtin(function, *pattern)(lower)


def _compiled_as(result: Callable[..., Any], lower: Callable[..., Any]) -> Callable[[F], F]:
    def register(function: F) -> F:
        _teach(function, result, lower, [types.VarArg(types.Any)])
        return function

    return register


def _kind(*given: Any) -> Any:
    return next((one for one in given if isinstance(one, _Lanes)), None)


def _spread(context: Any, builder: Any, given: Any, values: Any) -> list[Any]:
    """The values as vectors, with each plain number in every lane."""
    kind = _kind(*given)
    blank, first = _VECTORS[kind](ir.Undefined), _VECTORS[_INTS](None)

    def spread(one: Any, value: Any) -> Any:
        item = context.cast(builder, value, one, types.float32 if kind == _FLOATS else types.uint32)
        return builder.shuffle_vector(builder.insert_element(blank, item, _INT(0)), blank, first)

    return [value if one == kind else spread(one, value) for one, value in zip(given, values, strict=True)]


def _teach_operator(name: str, on_floats: str, on_ints: str) -> None:
    compares = not on_ints.rstrip("_").isalpha()

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        a, b = _spread(context, builder, signature.args, args)
        if _kind(*signature.args) == _FLOATS:
            return (
                builder.fcmp_ordered(on_floats, a, b, flags=_FAST)
                if compares
                else getattr(builder, on_floats)(a, b, flags=_FAST)
            )
        return builder.icmp_unsigned(on_ints, a, b) if compares else getattr(builder, on_ints)(a, b)

    def result(*given: Any) -> Any:
        return _MASK if compares and _kind(*given) is not None else _kind(*given)

    for spelling in [name] if compares else [name, "i" + name.rstrip("_")]:
        patterns = (_Lanes, _Lanes), (_Lanes, types.Number), (types.Number, _Lanes)
        _teach(getattr(operator, spelling), result, lower, *patterns)


for _row in (
    *(("add", "fadd", "add"), ("sub", "fsub", "sub"), ("mul", "fmul", "mul"), ("truediv", "fdiv", "udiv")),
    *(("and_", "", "and_"), ("or_", "", "or_"), ("xor", "", "xor"), ("lshift", "", "shl"), ("rshift", "", "lshr")),
    *(("lt", "<", "<"), ("gt", ">", ">"), ("ne", "!=", "!=")),
):
    _teach_operator(*_row)


def _intrinsic(name: str) -> Callable[..., Any]:
    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        shape = ir.FunctionType(args[0].type, [args[0].type])
        return builder.call(cgutils.get_or_insert_function(builder.module, shape, f"llvm.{name}.v{LANES}f32"), args)

    return lower


_teach(abs, _kind, _intrinsic("fabs"), [_Lanes])


@_compiled_as(_kind, _intrinsic("floor"))
def floor(value: Floats) -> Floats:
    return np.floor(value)


@_compiled_as(_kind, _intrinsic("sqrt"))
def root(value: Floats) -> Floats:
    return np.sqrt(value)


@_compiled_as(lambda: _FLOATS, lambda *_: _VECTORS[_FLOATS]([lane + 0.5 for lane in range(LANES)]))
def centres() -> Floats:
    """The middle of each lane's pixel, from the left edge of the first."""
    return np.arange(LANES) + 0.5


@_compiled_as(lambda _: _INTS, lambda _, builder, __, args: builder.fptosi(args[0], _VECTORS[_INTS]))
def to_ints(value: Floats) -> Ints:
    return value.astype(np.int64)


@_compiled_as(lambda _: _FLOATS, lambda _, builder, __, args: builder.sitofp(args[0], _VECTORS[_FLOATS]))
def to_floats(value: Ints) -> Floats:
    return value.astype(np.float64)


def _where(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.select(args[0], *_spread(context, builder, signature.args[1:], args[1:]))


@_compiled_as(lambda _, yes, no: _kind(yes, no), _where)
def where(mask: Mask, yes: Any, no: Any) -> Any:
    return np.where(mask, yes, no)


def _anywhere(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return cgutils.is_not_null(builder, builder.bitcast(args[0], ir.IntType(LANES)))


@_compiled_as(lambda _: types.boolean, _anywhere)
def anywhere(mask: Mask) -> bool:
    return bool(mask.any())


def _held_by(array: Any, *_: Any) -> Any:
    return _FLOATS if array.dtype == types.float32 else _INTS


def _address(context: Any, builder: Any, signature: Any, array: Any, index: Any) -> Any:
    return builder.gep(context.make_array(signature.args[0])(context, builder, array).data, [index])


def _load(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    vector = _VECTORS[signature.return_type]
    address = builder.bitcast(_address(context, builder, signature, *args), vector.as_pointer())
    return builder.load(address, align=4, typ=vector)


@_compiled_as(_held_by, _load)
def load(array: Any, index: int) -> Any:
    """A run of items of a flat float32 or uint32 array."""
    return gather(array, index + np.arange(LANES))


def _write(context: Any, builder: Any, signature: Any, args: Any, vector: Any) -> Any:
    address = _address(context, builder, signature, *args[:2])
    builder.store(vector, builder.bitcast(address, vector.type.as_pointer()), align=1)
    return context.get_dummy_value()


def _store(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    _, vector = _spread(context, builder, (_held_by(*signature.args), signature.args[2]), (None, args[2]))
    return _write(context, builder, signature, args, vector)


@_compiled_as(lambda *_: types.none, _store)
def store(array: Any, index: int, value: Any) -> None:
    array[index + np.arange(LANES)] = value


_RGB_BYTES = [4 * lane + channel for lane in range(LANES) for channel in (2, 1, 0)]


def _store_rgb(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    octets = builder.bitcast(args[2], ir.VectorType(ir.IntType(8), 4 * LANES))
    order = ir.VectorType(_INT, len(_RGB_BYTES))(_RGB_BYTES)
    return _write(context, builder, signature, args, builder.shuffle_vector(octets, octets, order))


@_compiled_as(lambda *_: types.none, _store_rgb)
def store_rgb(octets: Any, index: int, colours: Ints) -> None:
    """Packed colours, as three bytes each."""
    octets[index + np.arange(3 * LANES)] = colours.astype(np.uint32).view(np.uint8)[_RGB_BYTES]


def _stretch(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    halves = ([(lane + late) // 2 for lane in range(LANES)] for late in (0, 1))
    pair = [builder.shuffle_vector(args[0], args[0], _VECTORS[_INTS](order)) for order in halves]
    return context.make_tuple(builder, signature.return_type, pair)


@_compiled_as(lambda _: types.UniTuple(_INTS, 2), _stretch)
def stretch(value: Ints) -> tuple[Ints, Ints]:
    """The first half of the lanes at twice the width: for each new lane, the old ones on either side of it."""
    return value[np.arange(LANES) // 2], value[(np.arange(LANES) + 1) // 2]


def _gather(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    vector = _VECTORS[signature.return_type](ir.Undefined)
    for lane in map(_INT, range(LANES)):
        index = builder.zext(builder.extract_element(args[1], lane), ir.IntType(64))
        item = builder.load(_address(context, builder, signature, args[0], index))
        vector = builder.insert_element(
            vector, builder.zext(item, _INT) if signature.return_type == _INTS else item, lane
        )
    return vector


@_compiled_as(_held_by, _gather)
def gather(array: Any, indices: Ints) -> Any:
    """Items of a contiguous array, by their places in memory."""
    return array.reshape(-1)[indices].astype(np.float64 if array.dtype.kind == "f" else np.int64)


def _local(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    copy = cgutils.alloca_once(builder, args[0].type.pointee)
    copy.align = 16
    cgutils.raw_memcpy(builder, copy, args[0], context.get_constant(types.intp, signature.args[0].size), 1)
    return copy


@_compiled_as(lambda record: record, _local)
def local(record: T) -> T:
    """A copy for the caller alone to read. No pixel can overwrite it, so sums on its fields move out of loops."""
    return record


@fast_kernel
def least(a: Any, b: Any) -> Floats:
    return where(a < b, a, b)


@fast_kernel
def most(a: Any, b: Any) -> Floats:
    return where(a > b, a, b)


@fast_kernel
def unit(value: Floats) -> Floats:
    """Clamped between 0 and 1."""
    return least(most(value, 0.0), 1.0)


@fast_kernel
def wave(cycles: Floats) -> Floats:
    """Two parabolas that pass for a sine."""
    phase = cycles - floor(cycles) - 0.5
    return phase * (8.0 - 16.0 * abs(phase))
