"""A lowered program as the Python that Numba compiles."""

import ast
import ctypes
import hashlib
import math
from collections.abc import Sequence
from types import FunctionType
from typing import Any

from qarena.compiler.checker.program import Constant, Function, Operation
from qarena.compiler.for_numba.cells import with_cells
from qarena.compiler.for_numba.intrinsics import NAMES, blank_of, cell_of, finder_of, maker_of, type_of
from qarena.compiler.for_numba.lists import maker_of_list
from qarena.compiler.for_numba.scratch import with_scratch
from qarena.compiler.for_numba.texts import Text
from qarena.compiler.jit.compiler import dispatcher_of, object_code
from qarena.compiler.jit.pipeline import LoweringOnly
from qarena.compiler.passes import Lowering
from qarena.compiler.python.functions import calling, definition, named, number, packed

_TABLES: dict[Any, Any] = {bool: ctypes.c_bool, int: ctypes.c_int64, float: ctypes.c_double}
_NEEDLESS_PASSES = (
    *("with_lifting", "inline_closure_likes", "rewrite_semantic_constants", "dead_branch_prune", "inline_inlinables"),
    *("find_literally", "literal_unroll", "inline_overloads", "nopython_rewrites"),
)
"""Numba's passes for what a lowered program never has."""
_dispatchers: dict[str, Any] = {}
"""By a digest of their code, so that the tasks of one process share the library's functions."""


def machine_code(function: FunctionType, records: Sequence[type], symbol: str) -> bytes:
    """An object file that defines `symbol`, which takes a pointer to each record. Raises CodeError for mistakes."""
    key = _Dialect({}).key(Lowering(with_scratch).entry(function, records))
    return object_code(_dispatchers[key], function, records, symbol)


class _Dialect:
    """For one function. What it needs from outside becomes a global, named by a number."""

    def __init__(self, keys: dict[Function, str]) -> None:
        self._keys = keys
        self._outside: dict[str, tuple[str, Any]] = {}  # by a text that tells it from all else

    def key(self, function: Function) -> str:
        """Where in `_dispatchers` it is."""
        node = definition(with_cells(function), "function", self, [*NAMES, "function", "RuntimeError"])
        key = hashlib.sha256(repr([ast.dump(node), list(self._outside)]).encode()).hexdigest()
        if key not in _dispatchers:
            names = {"__name__": __name__, **NAMES, **dict(self._outside.values())}
            module = ast.fix_missing_locations(_Failures().visit(ast.Module([node], [])))
            exec(compile(module, f"<{function.name}>", "exec"), names)
            _dispatchers[key] = dispatcher_of(names["function"], _Pipeline)
        return key

    def _global(self, identity: str, value: Any) -> str:
        return self._outside.setdefault(identity, (f"outside {len(self._outside)}", value))[0]

    def callee(self, function: Function) -> str:
        if function not in self._keys:
            self._keys[function] = _Dialect(self._keys).key(function)
        return self._global(self._keys[function], _dispatchers[self._keys[function]])

    def constant(self, constant: Constant, is_indexed: bool) -> ast.expr:
        value = constant.value
        if isinstance(value, int) or (isinstance(value, float) and math.isfinite(value)):
            return number(value)
        if is_indexed and type(value[0]) in _TABLES:  # Numba would index a tuple by a switch, which is slow to compile
            return named(self._global(f"table {value!r}", (_TABLES[type(value[0])] * len(value))(*value)))
        return named(self._global(repr(value), _with_texts(value)))

    def operation(self, operation: Operation, operands: list[ast.expr]) -> ast.expr | None:
        def own(make: Any, *given: ast.expr) -> ast.expr:
            return calling(self._global(f"{operation.name} {type_of(operation.kind)}", make(operation.kind)), *given)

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
