"""Advice to the compiler and the processor. None of it changes a result."""

from typing import Any

from numba.core import cgutils, types
from numba.extending import lower_builtin, type_callable

from navalrogue.kernels.jit import F
from navalrogue.kernels.memory import data_of
from navalrogue.kernels.records import LINE_BYTES


def inlined(function: F) -> F:
    """Beneath `@kernel`: its code is copied into each caller, however long it is."""
    vars(function)["inlining"] = "alwaysinline"
    return function


def apart(function: F) -> F:
    """Beneath `@kernel`: its code is kept out of its callers', whose usual path it would clutter."""
    vars(function)["inlining"] = "noinline"
    return function


def rarely(condition: Any) -> bool:
    """The condition. What depends on it is compiled apart, out of the way of the usual path."""
    return bool(condition)


type_callable(rarely)(lambda context: lambda condition: types.boolean)


@lower_builtin(rarely, types.Any)  # type: ignore[untyped-decorator]
def _rarely(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    prototype = cgutils.ir.FunctionType(cgutils.bool_t, [cgutils.bool_t] * 2)
    expect = cgutils.get_or_insert_function(builder.module, prototype, "llvm.expect.i1")
    return builder.call(
        expect, [context.cast(builder, args[0], signature.args[0], types.boolean), cgutils.false_bit]
    )


def prefetch(record: Any, size_bytes: int) -> None:
    """Start fetching the head of a record or an array into the processor's cache."""


type_callable(prefetch)(lambda context: lambda record, size_bytes: types.none)


@lower_builtin(prefetch, types.Record, types.Integer)  # type: ignore[untyped-decorator]
@lower_builtin(prefetch, types.Array, types.Integer)  # type: ignore[untyped-decorator]
def _prefetch(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    is_array = isinstance(signature.args[0], types.Array)
    start = builder.bitcast(data_of(builder, args[0]) if is_array else args[0], cgutils.voidptr_t)
    number, last = args[1].type, builder.sub(args[1], args[1].type(1))
    with cgutils.for_range_slice(builder, number(0), last, number(LINE_BYTES)) as (offset, _):
        _fetch_line(builder, builder.gep(start, [offset]))
    with builder.if_then(builder.icmp_signed(">=", last, number(0))):  # which may be on one more line
        _fetch_line(builder, builder.gep(start, [last]))
    return context.get_dummy_value()


def prefetch_item(array: Any, place: int) -> None:
    """The same for one item, by its place in memory. That may lie outside the array."""


type_callable(prefetch_item)(lambda context: lambda array, place: types.none)


@lower_builtin(prefetch_item, types.Array, types.Integer)  # type: ignore[untyped-decorator]
def _prefetch_item(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    _fetch_line(builder, builder.bitcast(builder.gep(data_of(builder, args[0]), [args[1]]), cgutils.voidptr_t))
    return context.get_dummy_value()


def _fetch_line(builder: Any, address: Any) -> None:
    ir, int32 = cgutils.ir, cgutils.int32_t
    prototype = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, int32, int32, int32])
    fetch = cgutils.get_or_insert_function(builder.module, prototype, "llvm.prefetch.p0")
    builder.call(fetch, [address, int32(0), int32(3), int32(1)])  # read, keep, data
