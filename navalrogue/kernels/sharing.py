"""What compiled code on several threads needs: atomic counters, and calls to an entry that is compiled apart."""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from numba.core import cgutils, types
from numba.extending import lower_builtin, type_callable
from numpy.typing import NDArray

from navalrogue.kernels.jit import COMPILED
from navalrogue.kernels.memory import array_at

Counters = NDArray[np.int64]


def add(counters: Counters, index: int, amount: int) -> int:
    """Returns what the counter held before. Uncompiled, it is not atomic, and neither are the next three."""
    counters[index] += amount
    return int(counters[index]) - amount


def unite(counters: Counters, index: int, bits: int) -> None:
    counters[index] |= bits


def publish(counters: Counters, index: int, value: int) -> None:
    counters[index] = value


def read(counters: Counters, index: int) -> int:
    return int(counters[index])


def _make_atomic(function: Callable[..., Any], operation: str) -> None:
    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        data = context.make_array(signature.args[0])(context, builder, args[0]).data
        index, *value = (
            context.cast(builder, *pair, types.int64) for pair in zip(args[1:], signature.args[1:], strict=True)
        )
        place = builder.gep(data, [index])
        return (
            builder.atomic_rmw(operation, place, *value, "seq_cst")
            if value
            else builder.load_atomic(place, "seq_cst", 8)
        )

    typer = (lambda counters, index, value: types.int64) if operation else (lambda counters, index: types.int64)
    type_callable(function)(lambda context: typer)
    lower_builtin(function, types.Array, types.VarArg(types.Integer))(lower)


for _function, _operation in ((add, "add"), (unite, "or"), (publish, "xchg"), (read, "")):
    _make_atomic(_function, _operation)

RAISED = 1 << 62  # what `call` returns if the entry raised an error, which only bounds checks can make it do

_uncompiled: list[Callable[..., int]] = []


def address_of(entry: Any, *arguments: Any) -> int:
    """Of an entry that returns an int, compiled for such arguments."""
    if not COMPILED:
        _uncompiled.extend([entry] * (entry not in _uncompiled))
        return _uncompiled.index(entry)
    signature = tuple(map(numba.typeof, arguments))
    entry.compile(signature)
    compiled = entry.overloads[signature]
    return int(compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name))


def call(address: int, arguments: tuple[Any, ...]) -> int:
    """The arguments must have the types that `address_of` was given, but a parcel is passed by its address."""
    return _uncompiled[address](*arguments)


type_callable(call)(lambda context: lambda address, arguments: types.int64)


@lower_builtin(call, types.Integer, types.BaseTuple)  # type: ignore[untyped-decorator]
def _call(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    kinds, convention = tuple(map(types.unliteral, signature.args[1])), context.call_conv
    function = builder.inttoptr(args[0], convention.get_function_type(types.int64, kinds).as_pointer())
    status, result = convention.call_function(
        builder, function, types.int64, kinds, cgutils.unpack_tuple(builder, args[1])
    )
    return builder.select(status.is_error, result.type(RAISED), result)


def place_of(rows: NDArray[np.float32]) -> int:
    """A number by which another thread can find an array, with `rows_at`, for as long as the array lasts."""
    return int(rows.ctypes.data)


def rows_at(place: int, shape: tuple[int, int]) -> NDArray[np.float32]:
    floats = (np.ctypeslib.as_ctypes_type(np.float32) * (shape[0] * shape[1])).from_address(int(place))
    return np.asarray(floats, np.float32).reshape(shape)


type_callable(place_of)(lambda context: lambda rows: types.int64 if rows.layout == "C" else None)
type_callable(rows_at)(lambda context: lambda place, shape: types.Array(types.float32, 2, "C"))


@lower_builtin(place_of, types.Array)  # type: ignore[untyped-decorator]
def _place_of(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.ptrtoint(context.make_array(signature.args[0])(context, builder, args[0]).data, cgutils.intp_t)


@lower_builtin(rows_at, types.Integer, types.UniTuple)  # type: ignore[untyped-decorator]
def _rows_at(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    data = builder.inttoptr(args[0], context.get_data_type(types.float32).as_pointer())
    return array_at(context, builder, signature.return_type, data, cgutils.unpack_tuple(builder, args[1]))
