"""Compile a plain function, and all that it calls, to one self-contained piece of machine code.

The library's own code goes to Numba as it stands. A user's comes by way of the checker and `for_numba`.
"""

from collections.abc import Sequence
from types import BuiltinFunctionType, CellType, FunctionType, ModuleType
from typing import Any

import llvmlite.binding as llvm
import numpy as np
from numba.core import types
from numba.core.registry import CPUDispatcher

from qarena.compiler.fingerprint import Fingerprints
from qarena.compiler.jit.pipeline import LoweringOnly
from qarena.compiler.jit.primitives import COMPILED_FORMS, as_float
from qarena.compiler.jit.records import numba_type
from qarena.compiler.loader import object_file, target_machine
from qarena.compiler.source import frozen, is_foreign, members_used, outside_values, place
from qarena.compiler.syntax import collector_paused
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


def dispatcher_of(function: FunctionType, pipeline: type = LoweringOnly) -> _Function:
    return _Function(function, targetoptions=OPTIONS, pipeline_class=pipeline)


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
    is_table = isinstance(value, tuple) and len(value) > LONGEST_TUPLE
    return np.array(value) if is_table else frozen(value)


def _dispatcher(function: FunctionType, prints: Fingerprints) -> _Function:
    """Numba gets a twin of `function` that calls other twins, so nobody's own functions need decorators."""
    key = prints.of(function)
    if key not in _functions:
        code, names = function.__code__, {"__name__": function.__module__, "float": as_float}
        cells = tuple(CellType() for _ in code.co_freevars)
        twin = FunctionType(code, names, code.co_name, function.__defaults__, cells)
        _functions[key] = dispatcher_of(twin)
        values = {name: _compiled_form(item, function, prints) for name, item in outside_values(function).items()}
        names.update(values)
        for name, cell in zip(code.co_freevars, cells, strict=True):
            cell.cell_contents = values[name]
    return _functions[key]


def machine_code(function: FunctionType, records: Sequence[type], symbol: str, prints: Fingerprints) -> bytes:
    """An object file that defines `symbol`, which takes a pointer to each record."""
    module = lowered(_dispatcher(function, prints), tuple(map(numba_type, records)), symbol)
    return object_code(module, function, symbol)


def lowered(dispatcher: _Function, signature: Any, symbol: str) -> Any:
    """The LLVM module that Numba makes of a function, which is called `symbol` in it."""
    with collector_paused():  # Numba makes many objects and frees few, so a fifth of its time went to looking for them
        dispatcher.compile(signature)
    result = dispatcher.overloads[getattr(signature, "args", signature)]
    module = llvm.parse_assembly(result.library.get_llvm_str())
    own = module.get_function(result.fndesc.llvm_func_name)
    own.name, own.linkage = symbol, "external"
    return module


def hide(module: Any, shown: tuple[str, ...]) -> None:
    """Let nothing outside `module` see what it defines, but for the names that start like these."""
    for value in (*module.functions, *module.global_variables):
        if not value.is_declaration and not value.name.startswith(("llvm.", *shown)):
            value.linkage = "internal"


def object_code(module: Any, function: FunctionType, symbol: str) -> bytes:
    """Optimise the module of `function`, and make an object file of it."""
    hide(module, (symbol,))
    machine = target_machine()
    tuning = llvm.create_pipeline_tuning_options(speed_level=3)
    tuning.loop_interleaving = False  # most loops make too few passes to gain
    passes = llvm.create_pass_builder(machine, tuning)
    passes.getModulePassManager().run(module, passes)
    # Cached code runs without Numba, so it may lean on the C library alone.
    if needs := [f.name for f in module.functions if f.is_declaration and f.name.startswith(NUMBA_RUNTIME)]:
        raise CodeError(f"{place(function)}: this cannot be compiled: it needs Numba's {needs[0]} at run time")
    return object_file(module, machine)
