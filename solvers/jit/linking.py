"""Compiles a step no further than LLVM's intermediate code, which the kernels that call it link in.

Numba would optimise each step, with all that it calls, and make machine code of it that nothing ever runs. So the
deepest steps would be compiled once for each level above them.
"""

from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.typed_passes import NopythonRewrites


class StepCompiler(Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Any) -> Any:
        self.state.library = _Unfinished(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)

    def define_pipelines(self) -> Any:
        """Less the search for array expressions, which a step cannot have, since they allocate."""
        [pipeline] = super().define_pipelines()
        pipeline.passes = [(kind, name) for kind, name in pipeline.passes if kind is not NopythonRewrites]
        pipeline.finalize()
        return [pipeline]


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
