"""Arguments that stay the same from call to call, packed once. Numba would spend microseconds on them each time."""

import hashlib
from collections.abc import Iterator
from typing import Any, Generic, TypeVar

import numba
import numpy as np
from numba.core import cgutils, types
from numba.core.imputils import lower_constant
from numba.extending import lower_builtin, models, register_model, type_callable

from navalrogue.kernels.jit import COMPILED

T = TypeVar("T")


class _ParcelType(types.Type):  # type: ignore[misc]
    def __init__(self, contents: Any) -> None:
        self.contents = contents
        super().__init__(
            f"Parcel({hashlib.sha256(contents.name.encode()).hexdigest()[:32]})"
        )  # in full, many pages


register_model(_ParcelType)(models.OpaqueModel)


def _words(value: Any) -> Iterator[int]:
    """As numba lays the value out. An array is its owner and parent, size, item size, data, shape and strides."""
    if isinstance(value, np.ndarray):
        yield from (0, 0, value.size, value.itemsize, value.ctypes.data, *value.shape, *value.strides)
    elif isinstance(value, tuple):
        for part in value:
            yield from _words(part)
    else:
        yield value.__index__()


class Parcel(Generic[T]):
    """Of integers and arrays, in tuples to any depth. Compiled code is given its `address`, which lasts as it does.

    An entry that is compiled for the parcel itself can be reached by `sharing.call`, and calls `unpack`.
    """

    def __init__(self, contents: T) -> None:
        self.contents, self._words = contents, np.array(list(_words(contents)), np.int64)
        self.address: Any = self._words.ctypes.data if COMPILED else self
        self._numba_type_ = _ParcelType(numba.typeof(contents if COMPILED else None))

    def __reduce__(self) -> tuple[Any, ...]:
        return Parcel, (self.contents,)


def unpack(parcel: Parcel[T]) -> T:
    return parcel.contents


def parcel_at(address: Any, like: Parcel[T]) -> Parcel[T]:
    """The one with that address. `like` is a constant whose contents have the same types."""
    parcel: Parcel[T] = address
    return parcel


type_callable(unpack)(lambda context: lambda parcel: parcel.contents)
type_callable(parcel_at)(lambda context: lambda address, like: like)
lower_constant(_ParcelType)(lambda context, builder, parcel_type, parcel: context.get_dummy_value())


@lower_builtin(parcel_at, types.Integer, _ParcelType)  # type: ignore[untyped-decorator]
def _parcel_at(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.inttoptr(args[0], cgutils.voidptr_t)


@lower_builtin(unpack, _ParcelType)  # type: ignore[untyped-decorator]
def _unpack(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.load(builder.bitcast(args[0], context.get_value_type(signature.return_type).as_pointer()))
