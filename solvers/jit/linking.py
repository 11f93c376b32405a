"""Compiles a step no further than LLVM's intermediate code, which the kernels that call it link in.

Numba would optimise each step, with all that it calls, and make machine code of it that nothing ever runs. So the
deepest steps would be compiled once for each level above them.
"""

from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.compiler_machinery import register_pass
from numba.core.typed_passes import NopythonRewrites, NopythonTypeInference


class StepCompiler(Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Any) -> Any:
        self.state.library = _Unfinished(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)

    def define_pipelines(self) -> Any:
        """Less the search for array expressions, which a step cannot have, since they allocate."""
        [pipeline] = super().define_pipelines()
        passes = ((kind, name) for kind, name in pipeline.passes if kind is not NopythonRewrites)
        pipeline.passes = [(_WithSlices if kind is NopythonTypeInference else kind, name) for kind, name in passes]
        pipeline.finalize()
        return [pipeline]


@register_pass(mutates_CFG=True, analysis_only=False)
class _WithSlices(NopythonTypeInference):  # type: ignore[misc]
    """Lets a step return part of an array. Without reference counts Numba forbids that, lest the array be new."""

    _name = "type_inference_with_slices"

    def run_pass(self, state: Any) -> Any:
        context, state.targetctx = state.targetctx, state.targetctx.subtarget(enable_nrt=True)
        try:
            return super().run_pass(state)
        finally:
            state.targetctx = context


class _Unfinished(JITCodeLibrary):  # type: ignore[misc]
    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True

    @property
    def codegen(self) -> "_Unfinished":
        """Numba asks for this only to call `set_env`."""
        return self

    def set_env(self, *_: object) -> None:
        """There is no machine code to hold an environment, and a step has no Python objects to keep in one."""
