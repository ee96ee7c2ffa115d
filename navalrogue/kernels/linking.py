"""Links an entry and its kernels into one program, and makes machine code of it.

Stock numba optimises and emits every function together with all that it calls, so the work multiplies with
the depth of the call tree. Here a kernel is only lowered, and its entry optimises the whole program once.
"""

import functools
import platform
import sys
from typing import Any

import numba
from llvmlite import binding
from numba.core import codegen

# Where `_CompactCodegen` has been tested. The llvmlite of numba 0.62 cannot do `_call_through_table`.
IS_COMPACT = (sys.platform, platform.machine()) == ("linux", "x86_64") and numba.version_info.short >= (0, 68)


class Lowered(codegen.JITCodeLibrary):  # type: ignore[misc]
    """One kernel's unoptimised code, which only remembers what it calls."""

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def finalize(self) -> None:
        self._finalized = True


class WholeProgram(codegen.JITCodeLibrary):  # type: ignore[misc]
    """An entry and every kernel that it reaches, each linked once and private, so that LLVM may inline it."""

    def finalize(self) -> None:
        self._public = {f.name for f in self._final_module.functions if not f.is_declaration}
        for library in self._linking_libraries:  # grows as it is read
            if isinstance(library, Lowered):
                self._linking_libraries += set(library._linking_libraries) - set(self._linking_libraries)
        super().finalize()

    def _get_module_for_linking(self) -> Any:
        """Nothing links to an entry, so beside its machine code the cache needs only its functions' names."""
        return binding.parse_assembly("".join(f'define void @"{name}"() {{ ret void }}' for name in self._public))

    def _optimize_final_module(self) -> None:
        for function in self._final_module.functions:
            if not function.is_declaration and function.name not in self._public:
                function.linkage = "internal"
        passes, builder = self._codegen._module_pass_manager(slp_vectorize=True)
        passes.run(self._final_module, builder)
        if IS_COMPACT:
            _call_through_table(self._final_module)


def _call_through_table(module: Any) -> None:
    """For functions outside the module. The manager reserves no memory for stubs, and would abort."""
    module.link_in(binding.parse_assembly('!llvm.module.flags = !{!0}\n!0 = !{i32 7, !"RtLibUseGOT", i32 1}'))
    for function in module.functions:
        if function.is_declaration and not function.name.startswith("llvm."):
            function.add_function_attribute("nonlazybind")


class _CompactCodegen(codegen.JITCPUCodegen):  # type: ignore[misc]
    """Code that finds its constants beside it. Numba's spends an instruction on the address of each."""

    def _init(self, module: Any) -> None:
        """Only llvmlite's own manager of memory keeps a program's parts within reach of each other."""
        usual, numba.config.USE_LLVMLITE_MEMORY_MANAGER = numba.config.USE_LLVMLITE_MEMORY_MANAGER, True
        try:
            super()._init(module)
        finally:
            numba.config.USE_LLVMLITE_MEMORY_MANAGER = usual

    def _customize_tm_options(self, options: dict[str, Any]) -> None:
        super()._customize_tm_options(options)
        options.update(reloc="pic", codemodel="small")


@functools.cache
def engine() -> Any:
    """That holds the machine code of every entry."""
    return (_CompactCodegen if IS_COMPACT else codegen.JITCPUCodegen)("navalrogue")
