"""Compile a plain function, and all that it calls, to one self-contained piece of machine code."""

from collections.abc import Sequence
from types import BuiltinFunctionType, CellType, FunctionType, ModuleType
from typing import Any

import llvmlite.binding as llvm
import numpy as np
from numba.core import errors, types
from numba.core.registry import CPUDispatcher

from qarena.compiler.fingerprint import Fingerprints, is_foreign
from qarena.compiler.guards import guarded
from qarena.compiler.jit.pipeline import LoweringOnly
from qarena.compiler.jit.primitives import COMPILED_FORMS, as_float
from qarena.compiler.jit.records import numba_type
from qarena.compiler.loader import object_file, target_machine
from qarena.compiler.source import frozen, is_trusted, members_used, outside_values, place
from qarena.errors import CodeError

OPTIONS = {
    "nopython": True,
    "_nrt": False,  # nothing is allocated, so there is nothing to count references to
    "error_model": "numpy",  # guards check users' divisions, and can name the line
    "no_cpython_wrapper": True,
    "no_cfunc_wrapper": True,
    "forceinline": True,
}
LONGEST_TUPLE = 100
"""Numba indexes a tuple by a switch, which is slow to compile, so the library's long ones become arrays."""
NUMBA_RUNTIME = ("numba_", "NRT_", "Py", "_Py")


class _Function(CPUDispatcher):  # type: ignore[misc]
    def get_call_template(self, args: Any, keywords: Any) -> Any:
        # Left alone, Numba compiles a function again for each literal that it is called with.
        return super().get_call_template(tuple(map(types.unliteral, args)), keywords)

    def compile(self, signature: Any) -> Any:
        try:
            return super().compile(signature)
        except errors.NumbaError as error:
            if is_trusted(self.py_func):
                raise
            line = error.loc.line if getattr(error, "loc", None) else None
            cause = next((text for text in str(error).splitlines() if text and "Failed in" not in text), "")
            raise CodeError(f"{place(self.py_func, line)}: this cannot be compiled: {cause}") from error


_functions: dict[str, _Function] = {}


def _compiled_form(value: Any, reader: FunctionType, prints: Fingerprints) -> Any:
    if isinstance(value, FunctionType | BuiltinFunctionType):
        value = COMPILED_FORMS.get(value, value)
    if isinstance(value, FunctionType) and not is_foreign(value):
        return _dispatcher(value, prints)
    if isinstance(value, ModuleType) and value.__name__ != "numpy":
        module = ModuleType(value.__name__)
        members = members_used(value, reader).items()
        vars(module).update({name: _compiled_form(item, reader, prints) for name, item in members if item is not value})
        return module
    is_table = is_trusted(reader) and isinstance(value, tuple) and len(value) > LONGEST_TUPLE
    return np.array(value) if is_table else frozen(value)


def _dispatcher(function: FunctionType, prints: Fingerprints) -> _Function:
    """Numba gets a twin of `function` that calls other twins, so nobody's own functions need decorators."""
    key = prints.of(function)
    if key not in _functions:
        source = function if is_trusted(function) else guarded(function)
        code, names = source.__code__, {"__name__": function.__module__, "float": as_float}
        cells = tuple(CellType() for _ in code.co_freevars)
        twin = FunctionType(code, names, code.co_name, source.__defaults__, cells)
        _functions[key] = _Function(twin, targetoptions=OPTIONS, pipeline_class=LoweringOnly)
        values = {name: _compiled_form(item, source, prints) for name, item in outside_values(source).items()}
        names.update(values)
        for name, cell in zip(code.co_freevars, cells, strict=True):
            cell.cell_contents = values[name]
    return _functions[key]


def machine_code(function: FunctionType, records: Sequence[type], symbol: str, prints: Fingerprints) -> bytes:
    """An object file that defines `symbol`, which takes a pointer to each record."""
    dispatcher, signature = _dispatcher(function, prints), tuple(map(numba_type, records))
    dispatcher.compile(signature)
    result = dispatcher.overloads[signature]
    module = llvm.parse_assembly(result.library.get_llvm_str())
    for value in (*module.functions, *module.global_variables):
        if value.name == result.fndesc.llvm_func_name:
            value.name, value.linkage = symbol, "external"
        elif not value.is_declaration and not value.name.startswith("llvm."):
            value.linkage = "internal"
    machine = target_machine()
    tuning = llvm.create_pipeline_tuning_options(speed_level=3)
    tuning.loop_interleaving = False  # most loops make too few passes to gain
    passes = llvm.create_pass_builder(machine, tuning)
    passes.getModulePassManager().run(module, passes)
    # Cached code runs without Numba, so it may lean on the C library alone.
    if needs := [f.name for f in module.functions if f.is_declaration and f.name.startswith(NUMBA_RUNTIME)]:
        raise CodeError(f"{place(function)}: this cannot be compiled: it needs Numba's {needs[0]} at run time")
    return object_file(module, machine)
