"""Type the expressions of one function."""

import ast
import builtins
import inspect
import re
import sys
from collections.abc import Callable, Sequence
from types import FunctionType, ModuleType
from typing import Any, TypeGuard

from qarena.compiler.checker import advice, operations
from qarena.compiler.checker.flow import Flow
from qarena.compiler.checker.kinds import (
    NUMBERS,
    Filled,
    Kind,
    common,
    describe,
    element_of,
    is_list,
    is_record,
    kind_in,
    length_of,
)
from qarena.compiler.checker.lists import OVER_ITEMS
from qarena.compiler.checker.mistakes import Mistake, at, nearest
from qarena.compiler.checker.operations import convert, once, truth, whole
from qarena.compiler.checker.program import (
    Call,
    Cast,
    Choose,
    Constant,
    Expression,
    Field,
    Function,
    Item,
    Local,
    Operation,
    Pack,
    on_line,
    writes,
)
from qarena.compiler.constants import fixed_index, looked_up
from qarena.compiler.source import definition, frozen, is_foreign, is_trusted, outside_values
from qarena.core.partial_lists import has_first_meaning
from qarena.core.primitives import alike, fail
from qarena.core.records import fields

MAX_TUPLE = 1000
MAX_IN_A_ROW = 50  # tests without brackets: a thousand would overflow the stack of Java's compiler
Typer = Callable[[FunctionType, tuple[Kind, ...]], Function]


def constant(value: Any, written: str, name: str = "") -> Constant:
    value = frozen(value)
    return Constant(_kind_of(value, written), value, name)


def _kind_of(value: Any, written: str) -> Kind:
    if isinstance(value, float):  # NumPy's float64 too
        return float
    if type(value) is int and not -(2**63) <= value < 2**63:
        raise Mistake(f"{written} does not fit in 64 bits, as a robot's ints must")
    if type(value) in (bool, int, str):
        return type(value)
    if type(value) is not tuple:
        raise advice.unsupported_constant(written, value)
    return _tuple_kind([_kind_of(item, f"an item of {written}") for item in value], written)


def _tuple_kind(kinds: Sequence[Kind], written: str) -> Kind:
    if not kinds:
        raise advice.cannot_change(f"{written} is empty and")
    if (count := _leaves(tuple(kinds))) > MAX_TUPLE:
        raise Mistake(f"a tuple or list of constants has at most {MAX_TUPLE:,} numbers, not {count:,}")
    return tuple(kinds)


def _leaves(kind: Kind) -> int:
    return sum(map(_leaves, kind)) if isinstance(kind, tuple) else 1


def all_of(name: str, tests: Sequence[Expression]) -> Expression:
    """`tests` joined by "and" or "or"."""
    if len(tests) > MAX_IN_A_ROW:
        tests = [all_of(name, tests[start : start + MAX_IN_A_ROW]) for start in range(0, len(tests), MAX_IN_A_ROW)]
    return tests[0] if len(tests) == 1 else Operation(bool, name, tuple(tests))


def uniform(items: Expression) -> Expression:
    """A list as it is, or a tuple with its items brought to one kind, so that any index gives that kind."""
    if isinstance(items.kind, tuple):
        return convert(items, (common(items.kind, "an item of this tuple"),) * len(items.kind))
    if not (is_list(items.kind) or isinstance(items.kind, Filled)):
        raise Mistake(f"{describe(items.kind)} has no items")
    return items


def _whole_list(filled: Expression) -> Expression:
    kind = filled.kind
    return Field(fields(kind.record)[kind.field], Cast(kind.record, filled), kind.field)


def whole_kind(items: Kind) -> Kind:
    return fields(items.record)[items.field] if isinstance(items, Filled) else items


def item_kind(items: Kind) -> Kind:
    return items[0] if isinstance(items, tuple) else kind_in(element_of(whole_kind(items)))


def _is_pythons_own(function: FunctionType) -> bool:
    """A user's file may have the name of one of Python's modules, such as wave.py."""
    return function.__module__ in sys.stdlib_module_names and "__source__" not in function.__globals__


class Expressions:
    def __init__(self, function: FunctionType, typed: Typer) -> None:
        self.function, self._typed = function, typed
        self._locals = {*function.__code__.co_varnames, *function.__code__.co_cellvars}
        # The globals come in too, since Python's compiler forgets those that only dead code uses.
        self._names = vars(builtins) | function.__globals__ | outside_values(function)
        self.flow = Flow(definition(function), self._locals, lambda node: self.calls(node, fail))
        self._sees_whole_lists = is_trusted(function) or has_first_meaning(function.__globals__)

    def calls(self, node: ast.expr, function: object) -> TypeGuard[ast.Call]:
        """Whether `node` is a call of `function`, by whatever name."""
        with at(node):
            return isinstance(node, ast.Call) and self._is_outside(node.func) and self._outside(node.func) is function

    def value(self, node: ast.expr) -> Expression:
        """The typed form of `node`, which must give something."""
        value = self.expression(node)
        if value.kind is None:
            raise Mistake(f"{ast.unparse(node)} returns nothing, so it cannot be used as a value", node.lineno)
        return value

    def condition(self, node: ast.expr) -> Expression:
        with at(node):
            if isinstance(node, ast.BoolOp):
                return all_of(type(node.op).__name__.lower(), [self.condition(part) for part in node.values])
            return truth(self.value(node))

    def expression(self, node: ast.expr) -> Expression:
        return on_line(self._expression(node), node.lineno)

    def call(self, function: Any, *arguments: Expression) -> Expression:
        callee = self._typed(function, tuple(argument.kind for argument in arguments))
        wanted = [parameter.kind for parameter in callee.parameters]
        return Call(callee.result, callee, tuple(map(convert, arguments, wanted)))

    def length(self, items: Expression) -> Expression:
        if isinstance(kind := items.kind, Filled):
            return self.call(kind.record._partly_filled[kind.field].count, Cast(kind.record, items))
        return operations.length(items)

    def nth(self, items: Expression, rank: Expression) -> Expression:
        """What a loop over `items` gets in this pass."""
        if isinstance(kind := items.kind, Filled):
            place = kind.record._partly_filled[kind.field].place
            items, rank = _whole_list(items), self.call(place, Cast(kind.record, items), rank) if place else rank
        return Item(item_kind(items.kind), items, rank)

    def _expression(self, node: ast.expr) -> Expression:
        with at(node):
            if (found := self._looked_up(node)) is not None:
                return constant(found, ast.unparse(node), "_".join(re.findall(r"\w+", ast.unparse(node))))
            match node:
                case ast.Constant(value):
                    return constant(value, ast.unparse(node))
                case ast.Name(name) if name in self._locals:
                    variable = self.flow.variable_read(node)
                    return Local(variable.kind, variable)
                case ast.Name(name) | ast.Attribute(_, name) if self._is_outside(node):
                    return constant(self._outside(node), ast.unparse(node), name)
                case ast.Attribute(record, name):
                    return self._field(self.value(record), name, ast.unparse(record))
                case ast.Subscript():
                    return self._item(node)
                case ast.Tuple(parts) | ast.List(parts):
                    items = tuple(map(self.value, parts))
                    return Pack(_tuple_kind([item.kind for item in items], ast.unparse(node)), items)
                case ast.UnaryOp():
                    return self._unary(node)
                case ast.BinOp(left, operator, right):
                    return self.arithmetic(self.value(left), operator, right)
                case ast.BoolOp():
                    return self._short_circuit(node)
                case ast.Compare():
                    return self._comparison(node)
                case ast.IfExp(test, then, otherwise):
                    parts_ = self.condition(test), self.value(then), self.value(otherwise)
                    kind = common([part.kind for part in parts_[1:]], "this value")
                    return Choose(kind, parts_[0], convert(parts_[1], kind), convert(parts_[2], kind))
                case ast.Call():
                    return self._call(node)
            raise advice.unsupported(node)

    def arithmetic(self, left: Expression, operator: ast.operator, right: ast.expr) -> Expression:
        if type(operator) not in operations.ARITHMETIC:
            raise advice.unsupported(operator)
        return operations.arithmetic(operations.ARITHMETIC[type(operator)], left, self.value(right))

    def _looked_up(self, node: ast.expr) -> Any:
        try:
            return looked_up(self.function, node)
        except Exception as error:  # it may be any, from a property of the user's
            raise advice.failed_look_up(node, error) from None

    def _is_outside(self, node: ast.expr) -> bool:
        """Whether `node` names a global, an enclosing variable, a built-in, or a member of a module."""
        if isinstance(node, ast.Attribute):
            return self._is_outside(node.value) and isinstance(self._outside(node.value), ModuleType)
        return isinstance(node, ast.Name) and node.id not in self._locals

    def _outside(self, node: ast.expr) -> Any:
        if isinstance(node, ast.Attribute):
            module = self._outside(node.value)
            if not hasattr(module, node.attr):
                raise Mistake(f"{module.__name__} has no {node.attr!r}{nearest(node.attr, dir(module), False)}")
            return getattr(module, node.attr)
        if (name := ast.unparse(node)) not in self._names:
            names = [*self._locals, *self.function.__globals__, "abs", "min", "max", "round", "range"]
            raise Mistake(f"{name!r} is not defined{nearest(name, names, False)}")
        return self._names[name]

    def _field(self, record: Expression, name: str, written: str) -> Expression:
        if not is_record(record.kind):
            raise Mistake(f"{written} is {describe(record.kind)}, which has no field {name!r}")
        known = fields(record.kind)
        if name not in known:
            raise Mistake(f"{written} has no field {name!r}{nearest(name, known)}")
        if name in getattr(record.kind, "_partly_filled", ()) and not self._sees_whole_lists:
            return Cast(Filled(record.kind, name), record)
        return Field(kind_in(known[name]), record, name)

    def _item(self, node: ast.Subscript) -> Expression:
        if isinstance(node.slice, ast.Constant) and isinstance(node.slice.value, bool):
            raise Mistake(f"write the index {node.slice.value} as {node.slice.value:d}")
        items, index = self.value(node.value), operations.integer(self.value(node.slice), "an index")
        fixed = fixed_index(self.function, node)
        if fixed is not None and not isinstance(index, Constant):
            index = whole(fixed)
        written = ast.unparse(node.value)
        if isinstance(kind := items.kind, Filled):
            if not kind.record._partly_filled[kind.field].place:
                first, later = once(items, "items") if writes((items, index)) else (items, items)
                return Item(item_kind(kind), _whole_list(first), index, written, self.length(later))
            items = _whole_list(items)
        if fixed is None or not isinstance(items.kind, tuple):
            items = uniform(items)
        count = length_of(items.kind)
        if isinstance(index, Constant) and count:
            if not -count <= index.value < count:
                raise Mistake(f"index {index.value} is out of range for {written}, which has {count} items")
            position = index.value % count
            kind = items.kind[position] if isinstance(items.kind, tuple) else item_kind(items.kind)
            return Item(kind, items, index if index.value >= 0 else whole(position))
        return Item(item_kind(items.kind), items, index, written)

    def _unary(self, node: ast.UnaryOp) -> Expression:
        if isinstance(node.op, ast.Not):
            return Operation(bool, "not", (self.condition(node.operand),))
        value = self.value(node.operand)
        if isinstance(node.op, ast.USub):
            return operations.negative(value)
        if isinstance(node.op, ast.UAdd):
            return convert(value, common([int, operations.number(value, "+").kind], "+"))
        if value.kind is bool:
            raise Mistake("~ does not negate a bool. Say `not`")
        return Operation(int, "~", (operations.integer(value, "~"),))

    def _short_circuit(self, node: ast.BoolOp) -> Expression:
        name = type(node.op).__name__.lower()
        values = [operations.number(self.value(part), f"`{name}`") for part in node.values]
        kind = common([value.kind for value in values], name)
        if kind is bool:
            return all_of(name, values)
        result = convert(values.pop(), kind)
        for value in reversed(values):  # Python gives the deciding operand itself
            first, later = once(convert(value, kind), "operand")
            then, otherwise = (later, result) if name == "or" else (result, later)
            result = Choose(kind, truth(first), then, otherwise)
        return result

    def _comparison(self, node: ast.Compare) -> Expression:
        if len(node.ops) == 1 and isinstance(node.ops[0], ast.In | ast.NotIn):
            items = node.comparators[0]
            items = ast.copy_location(ast.Tuple(items.elts), items) if isinstance(items, ast.Set) else items
            found = self._membership(self.value(node.left), self.value(items))
            return found if isinstance(node.ops[0], ast.In) else Operation(bool, "not", (found,))
        if odd := [operator for operator in node.ops if type(operator) not in operations.COMPARISONS]:
            raise advice.unsupported(odd[0] if isinstance(odd[0], ast.Is | ast.IsNot) else node)
        left, *rights = map(self.value, (node.left, *node.comparators))
        tests = []
        for position, (operator, right) in enumerate(zip(node.ops, rights, strict=True), 1):
            is_shared = position < len(rights) and (writes(right) or isinstance(right, Call))
            first, later = once(right, "middle") if is_shared else (right, right)
            tests.append(operations.comparison(operations.COMPARISONS[type(operator)], left, first))
            left = later
        return all_of("and", tests)

    def _membership(self, wanted: Expression, items: Expression) -> Expression:
        if not isinstance(items.kind, tuple):
            raise Mistake(f"`in` looks in a tuple, not in {describe(items.kind)}. Write a for loop")
        if isinstance(items, Pack) and writes(items):
            raise Mistake("give this tuple a name before looking in it, since making it changes a record")
        first, later = once(wanted, "wanted") if writes((wanted, items)) else (wanted, wanted)
        candidates = enumerate(operations.items_of(uniform(items)))
        return all_of("or", [operations.comparison("==", later if i else first, item) for i, item in candidates])

    def _call(self, node: ast.Call) -> Expression:
        written = ast.unparse(node.func)
        if not self._is_outside(node.func):
            owner = self.value(node.func.value if isinstance(node.func, ast.Attribute) else node.func)
            if isinstance(node.func, ast.Attribute) and not is_record(owner.kind):
                hint = ". index() can find only a constant among constants" * (node.func.attr == "index")
                raise Mistake(f"{written}() cannot be used: {describe(owner.kind)} has no methods here{hint}")
            if isinstance(node.func, ast.Attribute) and node.func.attr not in fields(owner.kind):
                call = f"{node.func.attr}({ast.unparse(node.func.value)}, ...)"
                raise Mistake(f"{written}() cannot be used: a record has no methods. Call a function, as in {call}")
            raise Mistake(f"{written} is {describe(self.value(node.func).kind)}, not a function")
        function = self._outside(node.func)
        if function is fail:
            raise Mistake("fail() must be a statement of its own")
        if any(function is known for known in (*operations.RULES, *OVER_ITEMS, alike)):
            if node.keywords:
                raise Mistake(f"{written}() takes no named arguments here")
            return self._built_in(function, [self.value(argument) for argument in node.args])
        if not isinstance(function, FunctionType) or is_foreign(function) or _is_pythons_own(function):
            raise advice.unsupported_call(written, function)
        return self.call(function, *self._arguments(node, function))

    def _built_in(self, function: Any, arguments: Sequence[Expression]) -> Expression:
        is_of_list = function in OVER_ITEMS and len(arguments) == 1 and is_list(whole_kind(arguments[0].kind))
        if function is alike:
            return uniform(*arguments)
        if function is len and len(arguments) == 1:
            return self.length(*arguments)
        if function is not sum and not is_of_list:
            return operations.built_in(function, arguments)
        if len(arguments) != 1 or item_kind((items := uniform(arguments[0])).kind) not in NUMBERS:
            raise Mistake(f"{function.__name__}() takes one list or tuple of numbers here")
        return self.call(OVER_ITEMS[function], items)

    def _arguments(self, node: ast.Call, function: FunctionType) -> list[Expression]:
        """A value for each of the function's parameters."""
        positional = [self.value(argument) for argument in node.args]
        named = {keyword.arg or "**": self.value(keyword.value) for keyword in node.keywords}
        signature = inspect.signature(function, follow_wrapped=False)
        try:
            given = signature.bind(*positional, **named).arguments
        except TypeError as error:
            raise Mistake(f"{function.__name__}({', '.join(signature.parameters)}): {error}") from None
        if list(named) != [name for name in given if name in named] and writes(tuple(named.values())):
            raise Mistake("give these arguments in the order of the parameters, since one changes a record")
        arguments = []
        for name, parameter in signature.parameters.items():
            if parameter.kind > parameter.POSITIONAL_OR_KEYWORD:
                raise Mistake(f"{function.__name__}() has a * among its parameters, which robots cannot use")
            arguments.append(given.get(name) or constant(parameter.default, f"the default of {name}"))
        return arguments
