"""A lowered program as the Python that Numba compiles."""

import ast
import ctypes
import math
from collections.abc import Sequence
from types import FunctionType
from typing import Any, Protocol

import llvmlite.binding as llvm

from qarena.compiler.checker.kinds import NUMBERS, Kind, ListOf
from qarena.compiler.checker.program import Constant, Function, Operation
from qarena.compiler.for_numba.cells import with_cells
from qarena.compiler.for_numba.intrinsics import (
    NAMES,
    blank_of,
    caller_of,
    cell_of,
    finder_of,
    maker_of,
    signature_of,
    type_of,
)
from qarena.compiler.for_numba.lists import maker_of_list
from qarena.compiler.for_numba.scratch import with_scratch
from qarena.compiler.for_numba.texts import Text
from qarena.compiler.jit.compiler import dispatcher_of, hide, lowered, object_code
from qarena.compiler.jit.pipeline import LoweringOnly
from qarena.compiler.passes import Lowering
from qarena.compiler.python.functions import calling, definition, named, number, packed
from qarena.compiler.syntax import collector_paused

_TABLES: dict[Any, Any] = {bool: ctypes.c_bool, int: ctypes.c_int64, float: ctypes.c_double}
_NEEDLESS_PASSES = (
    *("with_lifting", "inline_closure_likes", "rewrite_semantic_constants", "dead_branch_prune", "inline_inlinables"),
    *("find_literally", "literal_unroll", "inline_overloads", "nopython_rewrites"),
)
"""Numba's passes for what a lowered program never has."""
_SHARED = ("bytes_", "describe_failure", "described_failure", "failure_text", "spill")
"""What several functions may define, and a program needs once."""


class Parts(Protocol):
    """Where each function's code is kept between processes."""

    def name(self, facts: Any, types: Sequence[type]) -> str: ...

    def read(self, name: str) -> bytes | None: ...

    def write(self, name: str, code: bytes) -> None: ...


def machine_code(function: FunctionType, records: Sequence[type], symbol: str, parts: Parts) -> bytes:
    """An object file that defines `symbol`, which takes a pointer to each record. Raises CodeError for mistakes."""
    with collector_paused():
        entry = Lowering(with_scratch).entry(function, records)
        made: dict[Function, tuple[str, bytes]] = {}
        name = _Dialect(parts, made).part(entry)
    module, *others = map(llvm.parse_bitcode, reversed(dict(made.values()).values()))
    for other in others:
        module.link_in(other)
    module.get_function(name).name = symbol
    return object_code(module, function, symbol)


class _Dialect:
    """For one function, which Numba sees alone. What it needs from outside becomes a global, named by a number."""

    def __init__(self, parts: Parts, made: dict[Function, tuple[str, bytes]]) -> None:
        self._parts, self._made = parts, made
        self._outside: dict[str, tuple[str, Any]] = {}  # by a text that tells it from all else
        self._types: list[type] = []

    def part(self, function: Function) -> str:
        """Make the code of `function` and of all that it calls, and return its name."""
        node = definition(with_cells(function), "function", self, [*NAMES, "function", "RuntimeError"])
        kinds = self._shape((function.result, *(parameter.kind for parameter in function.parameters)))
        name = self._parts.name([ast.dump(node), list(self._outside), kinds], self._types)
        if (code := self._parts.read(name)) is None:
            names = {"__name__": __name__, **NAMES, **dict(self._outside.values())}
            exec(compile(ast.fix_missing_locations(_Failures().visit(ast.Module([node], []))), name, "exec"), names)
            module = lowered(dispatcher_of(names["function"], _Pipeline), signature_of(function), name)
            hide(module, (name, *_SHARED))
            self._parts.write(name, code := module.as_bitcode())
        self._made[function] = name, code
        return name

    def _shape(self, kind: Kind) -> Any:
        """What tells `kind` from others in every process, together with the layouts of `_types`."""
        if isinstance(kind, tuple):
            return tuple(map(self._shape, kind))
        if isinstance(kind, ListOf):
            return [self._shape(kind.item)]
        if kind in (None, str, *NUMBERS):
            return kind
        self._types.append(kind)
        return len(self._types)

    def _global(self, identity: str, value: Any) -> str:
        return self._outside.setdefault(identity, (f"outside {len(self._outside)}", value))[0]

    def call(self, function: Function, arguments: list[ast.expr]) -> ast.expr:
        name = self._made[function][0] if function in self._made else _Dialect(self._parts, self._made).part(function)
        return calling(self._global(name, caller_of(name, signature_of(function))), packed(arguments))

    def constant(self, constant: Constant, is_indexed: bool) -> ast.expr:
        value = constant.value
        if isinstance(value, int) or (isinstance(value, float) and math.isfinite(value)):
            return number(value)
        if is_indexed and type(value[0]) in _TABLES:  # Numba would index a tuple by a switch, which is slow to compile
            return named(self._global(f"table {value!r}", (_TABLES[type(value[0])] * len(value))(*value)))
        return named(self._global(repr(value), _with_texts(value)))

    def operation(self, operation: Operation, operands: list[ast.expr]) -> ast.expr | None:
        def own(make: Any, *given: ast.expr) -> ast.expr:
            return calling(
                self._global(f"{operation.name} {self._shape(operation.kind)}", make(operation.kind)), *given
            )

        match operation.name:
            case "new" | "cell" | "blank":
                return own({"new": maker_of, "cell": cell_of, "blank": blank_of}[operation.name])
            case "list":
                return own(lambda kind: maker_of_list(type_of(kind)), *operands[:2], packed(operands[2:]))
            case "hold":
                return calling("hold", operands[2], packed(operands[3:]))
            case "held":
                return own(finder_of, operands[2], packed(operands[3:]))
            case "min" | "max":
                return calling(operation.name, operands[0], packed(operands[1:]))
        return None


class _Pipeline(LoweringOnly):
    def define_pipelines(self) -> list[Any]:
        (pipeline,) = super().define_pipelines()
        pipeline.passes = [step for step in pipeline.passes if step[0].name() not in _NEEDLESS_PASSES]
        pipeline.finalize()
        return [pipeline]


class _Failures(ast.NodeTransformer):
    """Compiled, `failure` returns from the program. The `raise` after it only tells Numba that the path has ended."""

    def visit_Raise(self, node: Any) -> list[ast.stmt]:
        node.exc.args += [ast.Constant(0.0)] * (4 - len(node.exc.args))
        return [ast.Expr(node.exc), ast.Raise(named("RuntimeError"))]


def _with_texts(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(map(_with_texts, value))
    return Text(value) if isinstance(value, str) else value
