"""Run-time checks woven into users' functions, so that a mistake names its line and cannot corrupt memory.

The same pass rewrites the few things that the checker accepts and Numba would not, such as lists of constants.
"""

import ast
import copy
import math
from types import FunctionType, ModuleType
from typing import Any

from qarena.compiler.constants import fixed_index, looked_up
from qarena.compiler.lists import OVER_ITEMS
from qarena.compiler.source import definition, frozen, outside_value, outside_values, place
from qarena.core.primitives import fail

MAX_LOOP_PASSES = 100_000_000
ROUNDERS = (int, round, math.floor, math.ceil, math.trunc)


def alike(items: Any) -> Any:
    """`items`. Compiled, a tuple that mixes ints and floats becomes one of floats, so that it can be indexed."""
    return items


def from_the_end(items: Any) -> Any:
    """`items`. Compiled, a list starts where it ended, so that a negative index finds its item."""
    return items


def _index(count: int, index: int, message: str) -> int:
    if not -count <= index < count:
        fail(message, index, count)
    return index + count if index < 0 else index


def _holding(items: Any, index: int, message: str) -> Any:
    _index(len(items), index, message)
    return items


def _power(base: float, exponent: float, message: str) -> Any:
    power = base**exponent
    if exponent < 0 and isinstance(power, int):
        fail(message, exponent)
    return power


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


_HELPERS: tuple[Any, ...] = (
    *(alike, from_the_end, _index, _holding, _power, _divisor, _roundable, _next_pass),
    *(fail, len, RuntimeError, *OVER_ITEMS.values()),
)


def _calling(helper: Any, *values: ast.expr) -> ast.expr:
    return ast.Call(ast.Name(f"_guard_{helper.__name__}", ast.Load()), list(values), [])


class _Weaver(ast.NodeTransformer):
    def __init__(self, function: FunctionType) -> None:
        self.function = function
        self.constants = ModuleType("constants")  # a dotted name may stand anywhere, even in a `case`

    def visit(self, node: ast.AST) -> Any:
        if (value := looked_up(self.function, node)) is None:
            return super().visit(node)
        name = f"constant_{len(vars(self.constants))}"
        setattr(self.constants, name, value)
        return ast.copy_location(ast.Attribute(ast.Name("_guard_constants", ast.Load()), name, ast.Load()), node)

    def guard(self, check: Any, at: ast.expr | ast.stmt, problem: str, *values: ast.expr) -> ast.expr:
        return _calling(check, *values, ast.Constant(f"{place(self.function, at.lineno)}: {problem}"))

    def visit_List(self, node: ast.List) -> ast.AST:
        return self.generic_visit(ast.copy_location(ast.Tuple(node.elts, node.ctx), node))

    def visit_Set(self, node: ast.Set) -> ast.AST:
        return self.generic_visit(ast.copy_location(ast.Tuple(node.elts, ast.Load()), node))

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        problem = f"index {{}} is out of range for {ast.unparse(node.value)}, which has {{}} items"
        index = fixed_index(self.function, node)
        self.generic_visit(node)
        if index is not None:
            node.slice = ast.Constant(index)
            node.value = self.guard(_holding, node, problem, node.value, node.slice)
            node.value = _calling(from_the_end, node.value) if index < 0 else node.value
            return node
        count = _calling(len, copy.deepcopy(node.value))  # the checker sees to it that this changes nothing
        node.value = _calling(alike, node.value)
        node.slice = self.guard(_index, node, problem, count, node.slice)
        return node

    def visit_For(self, node: ast.For) -> ast.AST:
        self.generic_visit(node)
        node.iter = _calling(alike, node.iter)
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node.ops[-1], ast.In | ast.NotIn):
            node.comparators[-1] = _calling(alike, node.comparators[-1])
        return node

    def operand(self, node: ast.BinOp | ast.AugAssign, value: ast.expr) -> ast.expr:
        if isinstance(value, ast.Constant) and value.value:
            return value
        if isinstance(node.op, ast.Div | ast.FloorDiv | ast.Mod):
            return self.guard(_divisor, node, "division by zero", value)
        return value

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node.op, ast.Pow) and not isinstance(node.right, ast.Constant):
            problem = "an int to the power {} is not an int. Make the base a float"
            return self.guard(_power, node, problem, node.left, node.right)
        node.right = self.operand(node, node.right)
        return node

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST:
        if isinstance(node.op, ast.Pow):  # the checker sees to it that finding the target changes nothing
            base = copy.deepcopy(node.target)
            base.ctx = ast.Load()
            power = ast.copy_location(ast.BinOp(base, node.op, node.value), node)
            return self.generic_visit(ast.copy_location(ast.Assign([node.target], power), node))
        self.generic_visit(node)
        node.value = self.operand(node, node.value)
        return node

    def visit_Assert(self, node: ast.Assert) -> ast.AST:
        failure = self.guard(fail, node, f"{ast.unparse(node)} failed")
        return ast.copy_location(ast.If(self.visit(node.test), [ast.Pass()], [ast.Expr(failure)]), node)

    def visit_Expr(self, node: ast.Expr) -> list[ast.stmt]:
        fails = isinstance(node.value, ast.Call) and outside_value(self.function, node.value.func) is fail
        self.generic_visit(node)
        return [node, ast.Raise(ast.Name("_guard_RuntimeError", ast.Load()))] if fails else [node]

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        if node.value is None:
            return ast.Pass()
        return self.generic_visit(ast.copy_location(ast.Assign([node.target], node.value), node))

    def visit_Call(self, node: ast.Call) -> ast.AST:
        called = outside_value(self.function, node.func)
        if called is pow and len(node.args) == 2:
            return self.visit_BinOp(ast.copy_location(ast.BinOp(node.args[0], ast.Pow(), node.args[1]), node))
        self.generic_visit(node)
        if called in ROUNDERS and node.args:
            node.args[0] = self.guard(_roundable, node, "{} cannot be made a whole number", node.args[0])
        elif called is range and len(node.args) == 3:
            node.args[2] = self.guard(_divisor, node, "the step of a range cannot be 0", node.args[2])
        elif called is zip:
            node.args = [_calling(alike, argument) for argument in node.args]
        elif called is enumerate:  # Numba wants its start unnamed, and an int
            items, *start = *node.args, *(keyword.value for keyword in node.keywords)
            node.args, node.keywords = [_calling(alike, items), *(ast.UnaryOp(ast.UAdd(), s) for s in start)], []
        elif called in (sum, min, max) and len(node.args) == 1:
            return ast.copy_location(_calling(OVER_ITEMS[called], _calling(alike, node.args[0])), node)
        return node

    def visit_While(self, node: ast.While) -> list[ast.stmt]:
        self.generic_visit(node)
        name = f"_guard_passes_{node.lineno}"
        counted = self.guard(_next_pass, node, "this loop has not ended after {} passes", ast.Name(name, ast.Load()))
        node.body.insert(0, ast.Assign([ast.Name(name, ast.Store())], counted))
        return [ast.Assign([ast.Name(name, ast.Store())], ast.Constant(0)), node]


def guarded(function: FunctionType) -> FunctionType:
    """A copy of `function` that checks its indices, divisors, roundings and while loops."""
    node = copy.deepcopy(definition(function))
    node.decorator_list, node.returns, node.args.defaults = [], None, []
    for argument in (*node.args.posonlyargs, *node.args.args):
        argument.annotation = None
    weaver = _Weaver(function)
    module = ast.fix_missing_locations(ast.Module([weaver.visit(node)], []))
    helpers = {f"_guard_{helper.__name__}": helper for helper in _HELPERS}
    names = outside_values(function) | helpers | {"__name__": function.__module__, "_guard_constants": weaver.constants}
    defined: dict[str, FunctionType] = {}
    exec(compile(module, function.__code__.co_filename, "exec"), names, defined)
    defined[node.name].__defaults__ = tuple(map(frozen, function.__defaults__ or ()))
    return defined[node.name]
