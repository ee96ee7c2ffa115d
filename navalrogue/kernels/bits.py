"""Small sets (of ships, ports or upgrades) held as the bits of an integer."""

from collections.abc import Iterator
from typing import Any

from numba.core import cgutils, imputils, types
from numba.extending import lower_builtin, models, register_model, type_callable

from navalrogue.kernels.jit import kernel
from navalrogue.kernels.memory import data_of

Bits = int


@kernel
def bit(index: int) -> Bits:
    return 1 << int(index)


@kernel
def has(bits: Bits, index: int) -> bool:
    return (bits >> index) & 1 != 0


def count(bits: Bits) -> int:
    return int(bits).bit_count()


def members(bits: Bits) -> Iterator[int]:
    """The indices in a set, rising. Compiled, each costs one instruction however sparse the set."""
    return (index for index in range(int(bits).bit_length()) if int(bits) >> index & 1)


@kernel
def nth_member(bits: Bits, place: int) -> int:
    """Counting from zero; -1 if the set has too few."""
    for index in members(bits):
        if place == 0:
            return index
        place -= 1
    return -1


class _Members(types.SimpleIteratorType):  # type: ignore[misc]
    """Numba's type for `members(...)`: a pointer to the bits that are still to come."""


@register_model(_Members)
class _MembersModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, cgutils.ir.IntType(64).as_pointer())


type_callable(members)(lambda context: lambda bits: _Members("members", types.int64))


@lower_builtin(members, types.Integer)  # type: ignore[untyped-decorator]
def _start(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return cgutils.alloca_once_value(builder, context.cast(builder, args[0], signature.args[0], types.int64))


@lower_builtin("iternext", _Members)  # type: ignore[untyped-decorator]
@imputils.iternext_impl(imputils.RefType.UNTRACKED)  # type: ignore[untyped-decorator]
def _next(context: Any, builder: Any, signature: Any, args: Any, result: Any) -> None:
    rest = builder.load(args[0])
    result.set_valid(builder.icmp_unsigned("!=", rest, rest.type(0)))
    result.yield_(builder.cttz(rest, cgutils.false_bit))
    builder.store(builder.and_(rest, builder.sub(rest, rest.type(1))), args[0])


type_callable(count)(lambda context: lambda bits: types.int64)


@lower_builtin(count, types.Integer)  # type: ignore[untyped-decorator]
def _count(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.ctpop(context.cast(builder, args[0], signature.args[0], types.int64))


def at_most(figures: Any, limit: float) -> Bits:
    """Which of the figures in a record's array of floats are no more than the limit."""
    return sum(1 << index for index, figure in enumerate(figures) if figure <= limit)


type_callable(at_most)(lambda context: lambda figures, limit: types.int64(figures, types.float64))


@lower_builtin(at_most, types.NestedArray, types.float64)  # type: ignore[untyped-decorator]
def _at_most(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    ir, length = cgutils.ir, signature.args[0].nitems
    vector = ir.VectorType(ir.DoubleType(), length)
    figures = builder.load(builder.bitcast(data_of(builder, args[0]), vector.as_pointer()), align=8)
    limit = builder.insert_element(vector(None), args[1], cgutils.int32_t(0))
    limits = builder.shuffle_vector(limit, limit, ir.VectorType(cgutils.int32_t, length)(None))
    return builder.zext(
        builder.bitcast(builder.fcmp_ordered("<=", figures, limits), ir.IntType(length)), ir.IntType(64)
    )
