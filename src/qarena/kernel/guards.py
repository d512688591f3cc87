"""Run-time checks woven into users' functions, so that a mistake names its line and cannot corrupt memory."""

import ast
import copy
import math
from types import FunctionType
from typing import Any

from qarena.errors import CodeError
from qarena.kernel.primitives import fail
from qarena.kernel.source import definition, outside_values, place

MAX_LOOP_PASSES = 100_000_000
ROUNDERS = {"int", "round", "floor", "ceil", "trunc"}


def _index(index: int, count: int, message: str) -> int:
    if not -count <= index < count:
        fail(message, index, count)
    return index + count if index < 0 else index


def _divisor(value: float, message: str) -> float:
    if value == 0:
        fail(message)
    return value


def _roundable(value: float, message: str) -> float:
    if not math.fabs(float(value)) < 9.2e18:
        fail(message, value)
    return value


def _next_pass(passes: int, message: str) -> int:
    if passes >= MAX_LOOP_PASSES:
        fail(message, passes)
    return passes + 1


class _Weaver(ast.NodeTransformer):
    def __init__(self, function: FunctionType) -> None:
        self.function = function

    def guard(self, check: Any, at: ast.expr | ast.stmt, problem: str, *values: ast.expr) -> ast.expr:
        message = ast.Constant(f"{place(self.function, at.lineno)}: {problem}")
        return ast.Call(ast.Name(f"_guard{check.__name__}", ast.Load()), [*values, message], [])

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        if isinstance(node.slice, ast.Constant):  # the checker has compared it with the length
            return self.generic_visit(node)
        problem = f"index {{}} is out of range for {ast.unparse(node.value)}, which has {{}} items"
        count = ast.Call(ast.Name("_guard_len", ast.Load()), [self.sibling(node.value)], [])
        self.generic_visit(node)
        node.slice = self.guard(_index, node, problem, node.slice, count)
        return node

    def sibling(self, node: ast.expr) -> ast.expr:
        """A list as long as `node`, reached without working out any index a second time."""
        match node:
            case ast.Subscript(value, index):
                first = index if isinstance(index, ast.Constant) else ast.Constant(0)
                return ast.Subscript(self.sibling(value), first, ast.Load())
            case ast.Attribute(value, name):
                return ast.Attribute(self.sibling(value), name, ast.Load())
            case ast.Tuple(items):
                return ast.Tuple([ast.Constant(0) for _ in items], ast.Load())
            case ast.Name(name):
                return ast.Name(name, ast.Load())
        raise CodeError(f"{place(self.function, node.lineno)}: give this value a name before indexing it")

    def divisor(self, node: ast.BinOp | ast.AugAssign, value: ast.expr) -> ast.expr:
        constant = isinstance(value, ast.Constant) and value.value
        if constant or not isinstance(node.op, ast.Div | ast.FloorDiv | ast.Mod):
            return value
        return self.guard(_divisor, node, "division by zero", value)

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        node.right = self.divisor(node, node.right)
        return node

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST:
        self.generic_visit(node)
        node.value = self.divisor(node, node.value)
        return node

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        return (
            self.visit(ast.copy_location(ast.Assign([node.target], node.value), node))
            if node.value
            else ast.Pass()
        )  # type: ignore[no-any-return]

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        if ast.unparse(node.func).removeprefix("math.") in ROUNDERS and node.args:
            node.args[0] = self.guard(_roundable, node, "{} cannot be made a whole number", node.args[0])
        return node

    def visit_While(self, node: ast.While) -> list[ast.stmt]:
        self.generic_visit(node)
        name = f"_guard_passes_{node.lineno}"
        counted = self.guard(
            _next_pass, node, "this loop has not ended after {} passes", ast.Name(name, ast.Load())
        )
        node.body.insert(0, ast.Assign([ast.Name(name, ast.Store())], counted))
        return [ast.Assign([ast.Name(name, ast.Store())], ast.Constant(0)), node]


def guarded(function: FunctionType) -> FunctionType:
    """A copy of `function` that checks its indices, divisors, roundings and while loops."""
    node = copy.deepcopy(definition(function))
    node.decorator_list, node.returns, node.args.defaults = [], None, []
    for argument in node.args.args:
        argument.annotation = None
    module = ast.fix_missing_locations(ast.Module([_Weaver(function).visit(node)], []))
    checks = {f"_guard{check.__name__}": check for check in (_index, _divisor, _roundable, _next_pass)}
    names = outside_values(function) | checks | {"_guard_len": len, "__name__": function.__module__}
    defined: dict[str, FunctionType] = {}
    exec(compile(module, function.__code__.co_filename, "exec"), names, defined)
    defined[node.name].__defaults__ = function.__defaults__
    return defined[node.name]
