"""The decorators that turn Python into machine code.

An `@entry` is called from Python and cached on disk. A `@kernel` is compiled into the entries that call it,
and stays a plain function when Python calls it. Neither may allocate, and a kernel's array indices may not
be negative.
"""

import functools
import gc
import inspect
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import compiler, cpu, ir_utils, ssa, targetconfig, typed_passes, types, untyped_passes
from numba.core.registry import cpu_target
from numba.core.typing import templates
from numba.extending import lower_builtin

from navalrogue.kernels.cache import EntryCache
from navalrogue.kernels.linking import Lowered, WholeProgram, engine
from navalrogue.kernels.lowering import KernelLowering
from navalrogue.kernels.memory import lent

F = TypeVar("F", bound=Callable[..., Any])

COMPILED: bool = not numba.config.DISABLE_JIT

_SCALARS = {int: types.int64, float: types.float64, complex: types.complex128, bool: types.boolean}


class _LoweringPass(typed_passes.NativeLowering):  # type: ignore[misc]
    lowering_class = KernelLowering


class _KernelCompiler(compiler.CompilerBase):  # type: ignore[misc]
    """Only the passes that code without closures, exceptions or allocation needs: a third of numba's time."""

    def _compile_core(self) -> Any:
        state = self.state
        with targetconfig.ConfigStack().enter(state.flags.copy()):
            untyped_passes.TranslateByteCode().run_pass(state)
            untyped_passes.FixupArgs().run_pass(state)
            state.func_ir = ssa.reconstruct_ssa(state.func_ir)
            state.func_ir._definitions = ir_utils.build_definitions(state.func_ir.blocks)
            typed_passes.NopythonTypeInference().run_pass(state)
            state.func_ir = typed_passes.PreLowerStripPhis()._strip_phi_nodes(state.func_ir)
            _LoweringPass().run_pass(state)
            typed_passes.NoPythonBackend().run_pass(state)
        return state.cr


class _EntryCompiler(compiler.Compiler):  # type: ignore[misc]
    def define_pipelines(self) -> Any:
        self.state.library = WholeProgram(engine(), self.state.func_id.func_qualname)
        self.state.library.enable_object_caching()
        return super().define_pipelines()

    def compile_extra(self, function: Any) -> Any:
        """The garbage collector would spend a tenth of the time searching objects that are all still in use."""
        collecting = gc.isenabled()
        gc.disable()
        try:
            return super().compile_extra(function)
        finally:
            if collecting:
                gc.enable()


class _Remembering:
    """Numba's typing context, remembering its answers: it is asked the same few questions many thousand times."""

    def __init__(self, context: Any) -> None:
        self._context, self._calls = context, dict[Any, Any]()
        self.resolve_getattr = functools.cache(context.resolve_getattr)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._context, name)

    def refresh(self) -> None:
        """The entry's compiler has done so."""

    def resolve_function_type(self, function: Any, args: Any, kws: Any) -> Any:
        question = (function, tuple(args), tuple(dict(kws).items()))
        if question not in self._calls:
            self._calls[question] = self._context.resolve_function_type(function, args, kws)
        return self._calls[question]


def _brief_name(name: str, arguments: Any, abi_tags: Any = (), uid: int | None = None) -> str:
    """For a compiled function. Numba's would spell out every field of every record that it takes."""
    return f"{name}.{arguments if uid is None else uid}"


@functools.cache
def _contexts(fastmath: bool) -> tuple[Any, Any, Any]:
    """The typing context, target context and flags that all kernels share."""
    flags = compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    flags.nrt = False
    flags.error_model = "numpy"
    flags.fastmath = cpu.FastMathOptions(fastmath)
    target = cpu_target.target_context.subtarget()
    target.refresh = lambda: None
    target.get_getattr = functools.cache(target.get_getattr)
    target.get_setattr = functools.cache(target.get_setattr)
    target.mangler = _brief_name
    return _Remembering(cpu_target.typing_context), target, flags


@functools.cache
def _lower(function: Callable[..., Any], arguments: tuple[Any, ...], fastmath: bool) -> Any:
    typing, target, flags = _contexts(fastmath)
    library = Lowered(target.codegen(), function.__qualname__)
    pipeline = _KernelCompiler(typing, target, library, arguments, None, flags, {})
    return pipeline.compile_extra(function)


class _Call(templates.Signature):  # type: ignore[misc]
    def __repr__(self) -> str:
        """Numba formats each call's signature as it lowers it, and a record's type runs to many pages."""
        return f"(...) -> {type(self.return_type).__name__}"


def _call_without_errors(context: Any, builder: Any, description: Any, args: Any) -> Any:
    """Only a bounds check can make a kernel raise."""
    function = context.declare_function(builder.module, description)
    returned, error = function.function_type.args[:2]
    with builder.goto_entry_block():
        place = builder.alloca(returned.pointee)
    builder.call(
        function, [place, error(None), *context.get_arg_packer(description.argtypes).as_arguments(builder, args)]
    )
    return context.get_returned_value(builder, description.restype, builder.load(place))


def _widening(function: F) -> F:
    """Uncompiled, a byte or a float32 that was read from a record would keep its width through the arithmetic."""
    kinds = [parameter.annotation for parameter in inspect.signature(function).parameters.values()]
    widths = [np.dtype(kind).type if kind in _SCALARS else None for kind in kinds]

    @functools.wraps(function)
    def widened(*args: Any, **keywords: Any) -> Any:
        pairs = zip(widths, args, strict=False)
        return function(*(wide(x) if wide and isinstance(x, np.number) else x for wide, x in pairs), **keywords)

    return cast(F, widened)


def _register(function: F, fastmath: bool, needs_field: str = "") -> F:
    if not COMPILED:
        return _widening(function)

    def is_left_out(arguments: tuple[Any, ...]) -> bool:
        return bool(needs_field) and needs_field not in arguments[0].fields

    class Typing(templates.AbstractTemplate):  # type: ignore[misc]
        key = function

        def generic(self, args: tuple[Any, ...], kws: dict[str, Any]) -> Any:
            signature = inspect.signature(function)
            declared = [_SCALARS.get(parameter.annotation) for parameter in signature.parameters.values()]
            given = signature.bind(*args, **kws).args
            # Scalars are converted to their annotation, so a kernel compiles once whatever its callers hold.
            arguments = tuple(d or lent(types.unliteral(g)) for d, g in zip(declared, given, strict=True))
            if is_left_out(arguments):
                returned = (
                    types.none if signature.return_annotation is None else _SCALARS[signature.return_annotation]
                )
                return _Call(returned, arguments, None, signature)
            return _Call(_lower(function, arguments, fastmath).signature.return_type, arguments, None, signature)

    def call(context: Any, builder: Any, called: Any, args: Any) -> Any:
        if is_left_out(called.args):
            return context.get_constant_null(called.return_type)
        lowered = _lower(function, called.args, fastmath)
        context.add_linking_libs([lowered.library])
        if context.enable_boundscheck:
            return context.call_internal(builder, lowered.fndesc, called, args)
        return _call_without_errors(context, builder, lowered.fndesc, args)

    templates.infer_global(function, types.Function(Typing))
    lower_builtin(function, types.VarArg(types.Any))(call)
    return function


def kernel(function: F) -> F:
    """Make `function` callable from compiled code. Callers pass every argument: there are no defaults."""
    return _register(function, fastmath=False)


def expedition_kernel(function: F) -> F:
    """A kernel of the expedition's systems, or of terrain other than Perlin's.

    It takes the world first, and returns nothing or one scalar. While its system is off it must change nothing
    and return zero. That is what it compiles to for a world that is viewed without its field `expedition`, so the
    other environments neither compile it nor call it.
    """
    return _register(function, fastmath=False, needs_field="expedition")


def fast_kernel(function: F) -> F:
    """A kernel whose floating-point arithmetic may be reordered. For drawing only, never for rules."""
    return _register(function, fastmath=True)


def entry(function: F) -> F:
    """Compile `function` on its first call from Python. It releases the GIL."""
    if not COMPILED:
        return function
    dispatcher = numba.njit(
        nogil=True, error_model="numpy", no_cfunc_wrapper=True, _nrt=False, pipeline_class=_EntryCompiler
    )(function)
    dispatcher._cache = EntryCache(function)
    dispatcher.compile = functools.partial(dispatcher._cache.compile_once, dispatcher.compile, dispatcher.targetctx)
    return cast(F, dispatcher)
