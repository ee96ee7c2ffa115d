"""Arguments that stay the same from call to call, packed once. Numba would spend microseconds on them each time."""

from collections.abc import Iterator
from typing import Any, Generic, TypeVar

import numba
import numpy as np
from numba.core import cgutils, types
from numba.extending import NativeValue, lower_builtin, models, register_model, type_callable, unbox

T = TypeVar("T")


class _ParcelType(types.Type):  # type: ignore[misc]
    def __init__(self, contents: Any) -> None:
        self.contents = contents
        super().__init__(f"Parcel({contents})")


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
    """Of integers and arrays, in tuples to any depth. An entry is passed it, and calls `unpack`."""

    def __init__(self, contents: T) -> None:
        self.contents, self._words = contents, np.array(list(_words(contents)), np.int64)
        self.address, self._numba_type_ = self._words.ctypes.data, _ParcelType(numba.typeof(contents))

    def __reduce__(self) -> tuple[Any, ...]:
        return Parcel, (self.contents,)


def unpack(parcel: Parcel[T]) -> T:
    return parcel.contents


type_callable(unpack)(lambda context: lambda parcel: parcel.contents)


@unbox(_ParcelType)  # type: ignore[untyped-decorator]
def _unbox(parcel_type: Any, parcel: Any, context: Any) -> Any:
    address = context.pyapi.object_getattr_string(parcel, "address")
    pointer = context.pyapi.long_as_voidptr(address)
    context.pyapi.decref(address)
    return NativeValue(pointer, is_error=cgutils.is_null(context.builder, pointer))


@lower_builtin(unpack, _ParcelType)  # type: ignore[untyped-decorator]
def _unpack(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.load(builder.bitcast(args[0], context.get_value_type(signature.return_type).as_pointer()))
