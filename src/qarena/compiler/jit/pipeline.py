"""Numba's pipeline, stopped once it has lowered a function.

Left alone, Numba optimises every function and makes machine code of it, again at each level of callers. Only the
entry point's code is ever run, so `compiler` does both once, for the whole.
"""

import copy
from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.typed_passes import NoPythonSupportedFeatureValidation


class _Lowered(JITCodeLibrary):  # type: ignore[misc]
    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self.codegen._data_layout

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0


class LoweringOnly(Compiler):  # type: ignore[misc]
    def __init__(self, typing: Any, target: Any, library: None, *rest: Any) -> None:
        generator = copy.copy(target.codegen())
        generator.set_env = lambda name, environment: None  # there is no machine code to hand it to
        super().__init__(typing, target, _Lowered(generator, "qarena"), *rest)

    def define_pipelines(self) -> list[Any]:
        # That pass takes a field called `view` for NumPy's method. The checker refuses all else that it looks for.
        (pipeline,) = super().define_pipelines()
        pipeline.passes = [step for step in pipeline.passes if step[0] is not NoPythonSupportedFeatureValidation]
        pipeline.finalize()
        return [pipeline]
