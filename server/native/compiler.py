"""How kernels are compiled: by shorter ways through numba, since a first start waits for them."""

import functools
import gc
from collections.abc import Callable
from typing import Any

import numba
from llvmlite import binding
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.registry import cpu_target

from . import bundles as bundles
from . import vectors as vectors
from .cache import keep_on_disk

# Our loops are short, and unrolled for any count they gain branches that cannot be foreseen. This changes no result.
binding.set_option("", "-unroll-runtime=false")

# numba describes a record's type afresh thousands of times, and the rules have hundreds of fields.
numba.types.Record.__repr__ = functools.cache(numba.types.Record.__repr__)

# Kernels allocate nothing, so they need none of numba's reference counting (_nrt).
OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
# numba's passes for Python that kernels do not use, such as closures, `with` and arithmetic on whole arrays.
_NEEDLESS = {"InlineClosureLikes", "WithLifting", "MakeFunctionToJitFunction", "InlineInlinables", "NopythonRewrites"}


class _ShortCompiler(Compiler):  # type: ignore[misc]
    def define_pipelines(self) -> Any:
        [pipeline] = super().define_pipelines()
        pipeline.passes[:] = [each for each in pipeline.passes if each[0].__name__ not in _NEEDLESS]
        return [pipeline]


class KernelCompiler(_ShortCompiler):
    """Compiling makes millions of objects that stay, and searching them for garbage meanwhile is wasted."""

    def compile_extra(self, function: Any) -> Any:
        self.state.library = _KernelLibrary(self.state.targetctx.codegen(), function.__qualname__)
        self.state.library.enable_object_caching()
        collecting = gc.isenabled()
        gc.disable()
        try:
            return super().compile_extra(function)
        finally:
            if collecting:
                gc.enable()


class _KernelLibrary(JITCodeLibrary):  # type: ignore[misc]
    """numba's passes are mostly there to prune reference counts, and kernels have none."""

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout
        passes = binding.create_new_module_pass_manager()
        passes.add_sroa_pass()
        passes.add_instruction_combine_pass()
        passes.add_simplify_cfg_pass()
        passes.run(module, self._codegen._pass_builder(opt=0))

    def _optimize_final_module(self) -> None:
        builder = self._codegen._pass_builder()
        builder.getModulePassManager().run(self._final_module, builder)


class _LinkOnlyLibrary(_KernelLibrary):
    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class LinkOnlyCompiler(_ShortCompiler):
    """For functions that only kernels call.

    numba optimises each function and makes machine code of it, and then does both again within every caller.
    This leaves them to the kernel at the top.
    """

    def compile_extra(self, function: Any) -> Any:
        context = self.state.targetctx
        self.state.flags.no_compile = True
        self.state.library = _LinkOnlyLibrary(context.codegen(), function.__qualname__)
        result = super().compile_extra(function)
        # Callers look a function up by its entry point, which may be any built-in that no other has.
        result = result._replace(entry_point=object().__sizeof__)
        context.insert_user_function(result.entry_point, result.fndesc, [result.library])
        return result


def outer(function: Callable[..., Any]) -> Any:
    dispatcher = numba.njit(pipeline_class=KernelCompiler, **OPTIONS)(function)
    keep_on_disk(dispatcher)
    return dispatcher


def inner(function: Callable[..., Any], forceinline: bool) -> Any:
    options = OPTIONS | {"forceinline": forceinline, "no_cpython_wrapper": True}
    return numba.njit(pipeline_class=LinkOnlyCompiler, **options)(function)


def type_of(function: object) -> Any:
    return cpu_target.typing_context.resolve_value_type(function)
