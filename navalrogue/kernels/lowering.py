"""Turns a kernel's commonest operations into LLVM's code directly, and leaves the rest to numba.

Numba's general way takes three times the instructions, and the first compile would wait on each of them.
"""

import functools
import operator
from collections.abc import Callable
from typing import Any

from numba.core import cgutils, ir, lowering, types

from navalrogue.kernels import memory

# Of a + bi and c + di.
_COMPLEX_OPERATIONS: dict[Any, Callable[..., Any]] = {
    operator.add: lambda do, a, b, c, d: (do.fadd(a, c), do.fadd(b, d)),
    operator.sub: lambda do, a, b, c, d: (do.fsub(a, c), do.fsub(b, d)),
    operator.mul: lambda do, a, b, c, d: (
        do.fsub(do.fmul(a, c), do.fmul(b, d)),
        do.fadd(do.fmul(a, d), do.fmul(b, c)),
    ),
}
_BY_POWER_OF_TWO: dict[Any, Callable[..., Any]] = {
    operator.mod: lambda do, number, divisor: do.and_(number, number.type(divisor - 1)),
    operator.floordiv: lambda do, number, divisor: do.ashr(number, number.type(divisor.bit_length() - 1)),
}
_PARTS = ("real", "imag")


def _struct(builder: Any, struct: Any, *members: Any) -> Any:
    value = struct(None)
    for number, member in enumerate(members):
        value = builder.insert_value(value, member, number)
    return value


def _power_of_two(divisor: Any, signature: Any) -> int:
    """Zero unless it is such a constant, in a division of integers."""
    is_constant = isinstance(divisor, types.IntegerLiteral) and signature.return_type == types.int64
    return (
        divisor.literal_value
        if is_constant and divisor.literal_value > 0 and divisor.literal_value.bit_count() == 1
        else 0
    )


@functools.cache
def _resolve(typing: Any, operation: Any, operands: tuple[Any, ...]) -> tuple[Any, Any]:
    function = typing.resolve_value_type(operation)
    return function, function.get_call_type(typing, operands, {})


class KernelLowering(lowering.Lower):  # type: ignore[misc]
    def setup_function(self, description: Any) -> None:
        """Knowing that a record can be read, LLVM may choose between its fields without a branch."""
        super().setup_function(description)
        if inlining := getattr(self.func_ir.func_id.func, "inlining", None):
            self.function.attributes.add(inlining)
        records = [
            self.context.get_value_type(kind) for kind in description.argtypes if isinstance(kind, types.Record)
        ]
        for argument in self.call_conv.get_arguments(self.function):
            if argument.type in records:
                argument.attributes.dereferenceable = argument.type.pointee.count

    def storevar(self, value: Any, name: str, argidx: int | None = None) -> None:
        """There are no counts of references to keep."""
        if name in self._singly_assigned_vars:
            self._blk_local_varmap[name] = value
        else:
            self.builder.store(value, self.getvar(name))

    def alloca(self, name: str, kind: Any) -> Any:
        with self.builder.goto_entry_block():
            return self.builder.alloca(self.context.get_value_type(kind))

    def lower_block(self, block: Any) -> None:
        for instruction in block.body:
            self.loc = instruction.loc
            self.debuginfo.mark_location(self.builder, self.loc.line)
            if isinstance(instruction, ir.Assign):
                name = instruction.target.name
                self.storevar(self.lower_assign(self.typeof(name), instruction), name)
            elif not (isinstance(instruction, ir.SetAttr) and self._set_field(instruction)):
                self.lower_inst(instruction)
        if any(self.typeof(step.value.name).name == "members" for step in block.find_exprs("iternext")):
            self.builder.block.terminator.set_weights([1, 1])  # LLVM would prepare for dozens of turns

    def lower_expr(self, wanted: Any, expression: Any) -> Any:
        shortcut = getattr(self, f"_{expression.op}", None)
        if found := shortcut and shortcut(expression):
            return self.context.cast(self.builder, *found, wanted)
        return super().lower_expr(wanted, expression)

    # Each shortcut returns a value and its type, or None to leave the expression to numba.

    def _getattr(self, expression: Any) -> Any:
        owner, name = self.typeof(expression.value.name), expression.attr
        if isinstance(owner, types.Complex) and name in _PARTS:
            part = self.builder.extract_value(self.loadvar(expression.value.name), _PARTS.index(name))
            return part, owner.underlying_float
        if not isinstance(owner, types.Record):
            return None
        place, label = memory.field_at(self.context, self.builder, owner, self.loadvar(expression.value.name), name)
        if isinstance(kind := owner.typeof(name), types.NestedArray):
            return memory.array_at(self.context, self.builder, kind, place, kind.shape), kind
        return memory.load(self.context, self.builder, kind, place, label), kind

    def _set_field(self, statement: Any) -> bool:
        owner = self.typeof(statement.target.name)
        if not isinstance(kind := owner.typeof(statement.attr), types.Number | types.Boolean):
            return False
        record = self.loadvar(statement.target.name)
        place, label = memory.field_at(self.context, self.builder, owner, record, statement.attr)
        is_flag = isinstance(self.typeof(statement.value.name), types.Boolean) and isinstance(kind, types.Float)
        value = self._zero_or_one(statement.value, kind) if is_flag else self._cast_var(statement.value, kind)
        memory.store(self.context, self.builder, kind, place, value, label)
        return True

    def _zero_or_one(self, flag: Any, kind: Any) -> Any:
        """From a table, as LLVM would convert it with a branch."""
        pair = cgutils.ir.ArrayType(self.context.get_value_type(kind), 2)([0.0, 1.0])
        table = self.context.insert_unique_const(self.module, f"zero_or_one.{kind}", pair)
        return self.builder.load(cgutils.gep_inbounds(self.builder, table, 0, self._cast_var(flag, types.intp)))

    def _item(self, array: Any, index: Any) -> Any:
        """Its address, and the axes that are left; None unless the index is whole numbers."""
        kind, indexing = self.typeof(array.name), self.typeof(index.name)
        kinds = list(indexing) if isinstance(indexing, types.BaseTuple) else [indexing]
        if not memory.is_plain_array(kind) or not all(isinstance(each, types.Integer) for each in kinds):
            return None
        value = self.loadvar(index.name)
        values = cgutils.unpack_tuple(self.builder, value) if isinstance(indexing, types.BaseTuple) else [value]
        indices = [self.context.cast(self.builder, *pair, types.intp) for pair in zip(values, kinds, strict=True)]
        place = memory.item_at(self.context, self.builder, kind, self.loadvar(array.name), indices)
        return place, range(len(indices), kind.ndim)

    def _getitem(self, expression: Any) -> Any:
        if not (item := self._item(expression.value, expression.index)):
            return None
        (place, axes), kind = item, self.fndesc.calltypes[expression].return_type
        if not axes:
            return memory.load(self.context, self.builder, kind, place), kind
        shape = memory.lengths_of(self.builder, self.loadvar(expression.value.name), axes)
        return memory.array_at(self.context, self.builder, kind, place, shape), kind

    def lower_setitem(self, array: Any, index: Any, value: Any, signature: Any) -> None:
        kind = signature.args[2]
        item = isinstance(kind, types.Number | types.Boolean) and self._item(array, index)
        if item and not item[1]:
            kind = self.typeof(array.name).dtype
            memory.store(self.context, self.builder, kind, item[0], self._cast_var(value, kind))
        else:
            super().lower_setitem(array, index, value, signature)

    def lower_binop(self, wanted: Any, expression: Any, operation: Any) -> Any:
        """Numba would first look for a version for constant operands, which only a power has."""
        context, builder, signature = self.context, self.builder, self.fndesc.calltypes[expression]
        if operation is operator.pow:
            return super().lower_binop(wanted, expression, operation)
        operands = [*map(self._cast_var, (expression.lhs, expression.rhs), signature.args)]
        if signature.return_type == types.complex128 and operation in _COMPLEX_OPERATIONS:
            parts = [part for each in operands for part in cgutils.unpack_tuple(builder, each, 2)]
            value = _struct(builder, operands[0].type, *_COMPLEX_OPERATIONS[operation](builder, *parts))
        elif operation in _BY_POWER_OF_TWO and (
            divisor := _power_of_two(self.typeof(expression.rhs.name), signature)
        ):
            value = _BY_POWER_OF_TWO[operation](builder, operands[0], divisor)
        else:
            value = context.get_function(*_resolve(context.typing_context, operation, signature.args))(
                builder, operands
            )
        return context.cast(builder, value, signature.return_type, wanted)

    def _call(self, expression: Any) -> Any:
        function, signature = self.typeof(expression.func.name), self.fndesc.calltypes[expression]
        kind, count = signature.return_type, len(expression.args)
        key = getattr(function, "typing_key", None)
        if key is complex and count == 2 and kind == types.complex128:
            parts = [self._cast_var(argument, types.float64) for argument in expression.args]
            return _struct(self.builder, self.context.get_value_type(kind), *parts), kind
        if key is range:
            bounds = [self._cast_var(argument, kind.dtype) for argument in expression.args]
            bounds = [bounds[0].type(0)] * (count == 1) + bounds + [bounds[0].type(1)] * (count < 3)
            return _struct(self.builder, self.context.get_value_type(kind), *bounds), kind
        return None

    def _getiter(self, expression: Any) -> Any:
        if not isinstance(kind := self.typeof(expression.value.name), types.RangeType):
            return None
        start, stop, step = cgutils.unpack_tuple(self.builder, self.loadvar(expression.value.name), 3)
        counter = self.alloca("counter", kind.dtype)
        self.builder.store(start, counter)
        struct = self.context.get_value_type(kind.iterator_type)
        return _struct(self.builder, struct, counter, stop, step), kind.iterator_type

    def _iternext(self, expression: Any) -> Any:
        if not isinstance(self.typeof(expression.value.name), types.RangeIteratorType):
            return None
        builder, kind = self.builder, self.fndesc.calltypes[expression].return_type
        counter, stop, step = cgutils.unpack_tuple(builder, self.loadvar(expression.value.name), 3)
        number = builder.load(counter)
        builder.store(builder.add(number, step, flags=["nsw"]), counter)
        rises = builder.icmp_signed(">", step, step.type(0))
        goes_on = builder.select(rises, *(builder.icmp_signed(sign, number, stop) for sign in "<>"))
        return _struct(builder, self.context.get_value_type(kind), number, goes_on), kind

    def _pair_first(self, expression: Any, member: int = 0) -> Any:
        pair = self.typeof(expression.value.name)
        value = self.builder.extract_value(self.loadvar(expression.value.name), member)
        return value, pair.second_type if member else pair.first_type

    def _pair_second(self, expression: Any) -> Any:
        return self._pair_first(expression, 1)
