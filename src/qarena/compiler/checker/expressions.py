"""Type the expressions of one function."""

import ast
import dataclasses
from collections.abc import Sequence
from types import ModuleType
from typing import Any, TypeGuard

from qarena.compiler.checker import advice, attributes, calls, conversions, operators, sequences, texts
from qarena.compiler.checker.constants import constant, each, is_finite, known, only_value
from qarena.compiler.checker.definitions import Definition
from qarena.compiler.checker.fields import loaded
from qarena.compiler.checker.flow import CHANGING_METHODS, Flow
from qarena.compiler.checker.kinds import NUMBERS, ListOf, Maybe, OneOf, Paused, common, describe, is_array
from qarena.compiler.checker.mistakes import Mistake, at, nearest
from qarena.compiler.checker.program import Call, Choose, Constant, Expression, Keep, Local, Operation, on_line, writes
from qarena.compiler.checker.scope import Program, Scope
from qarena.compiler.checker.values import (
    all_of,
    is_simple,
    items_of,
    labelled,
    negated,
    once,
    packed,
    seen_as,
)
from qarena.compiler.source import frozen
from qarena.compiler.stand_ins import lists
from qarena.core.console import heard_print
from qarena.core.primitives import fail
from qarena.core.routines import Routine, proceed

_FUSED = {sum: "sum", any: "any", all: "all", next: "next"}
"""What takes the items of a generator expression one by one, with no list between."""


class Expressions(Scope):
    def __init__(self, definition: Definition, program: Program) -> None:
        self.definition = definition
        super().__init__(definition, program, Flow(definition, lambda node: self.is_call_of(node, fail)))
        self._lifted: dict[Any, Definition] = {}

    def is_call_of(self, node: ast.expr, function: object) -> TypeGuard[ast.Call]:
        """Whether `node` is a call of `function`, by whatever name."""
        return isinstance(node, ast.Call) and self._outside(node.func) is function

    def prints(self, node: ast.expr) -> TypeGuard[ast.Call]:
        return self.is_call_of(node, print) or self.is_call_of(node, heard_print)

    def _outside(self, node: ast.expr) -> Any:
        """What a global or a member of a module stands for. None for anything else."""
        if isinstance(node, ast.Attribute):
            return (
                getattr(owner, node.attr, None) if isinstance(owner := self._outside(node.value), ModuleType) else None
            )
        is_global = isinstance(node, ast.Name) and node.id not in self.definition.stores
        return self.definition.outside.get(node.id) if isinstance(node, ast.Name) and is_global else None

    def value(self, node: ast.expr) -> Expression:
        """The typed form of `node`, which must give something other than None."""
        value = self.value_or_none(node)
        return conversions.unwrapped(value, ast.unparse(node)) if isinstance(value.kind, Maybe) else value

    def value_or_none(self, node: ast.expr) -> Expression:
        value = self.expression(node)
        if value.kind is None:
            raise Mistake(f"{ast.unparse(node)} returns nothing, so it cannot be used as a value", node.lineno)
        if isinstance(value.kind, Paused):
            raise advice.not_waited_for(node)
        if isinstance(value.kind, OneOf) and any(isinstance(option, ModuleType) for option in value.kind.values):
            raise Mistake(f"{ast.unparse(node)} is a module. Name one of its members", node.lineno)
        return value

    def condition(self, node: ast.expr) -> Expression:
        with at(node):
            if not isinstance(node, ast.BoolOp):
                return operators.truth(self, self.value_or_none(node))
            name, tests = type(node.op).__name__.lower(), []
            for part in node.values:
                test = self.condition(part)
                if not isinstance(test, Constant) or bool(test.value) == (name == "or"):
                    tests.append(test)
                    if isinstance(test, Constant):  # what follows is never evaluated, and may make no sense
                        break
            return all_of(name, tests or [test])

    def expression(self, node: ast.expr) -> Expression:
        with at(node):
            value = loaded(self.spot(node))
        if self.is_first_version and isinstance(value, Constant) and isinstance(value.kind, tuple):
            is_written_out = isinstance(node, ast.Tuple | ast.List)
            value = value if is_written_out else constant(frozen(known(value)), value.name)
        return on_line(value, node.lineno)

    def spot(self, node: ast.expr) -> Expression:
        """As `expression`, but a field or an item comes as the place that holds it."""
        match node:
            case ast.Constant(value):
                if isinstance(value, bytes | complex) or value is ...:
                    raise advice.unsupported(node)
                return constant(value)
            case ast.Name():
                return self._name(node)
            case ast.Attribute(owner, name):
                return attributes.attribute(self, self._owner(owner), name, ast.unparse(owner))
            case ast.Subscript(owner, ast.Slice() as limits):
                return self._slice(self.value(owner), limits)
            case ast.Subscript(owner, index):
                return sequences.subscript(self, self.value(owner), self.value(index), ast.unparse(owner))
            case ast.Tuple(parts) | ast.List(parts) | ast.Set(parts):
                return self._display(node, self.listed(parts))
            case ast.Dict():
                return self._dictionary(node)
            case ast.UnaryOp(ast.Not(), operand):
                return negated(self.condition(operand))
            case ast.UnaryOp(sign, operand):
                return operators.unary(self, sign, self.value(operand))
            case ast.BinOp(left, sign, right):
                return operators.binary(self, operators.SIGNS[type(sign)], self.value(left), self.value(right))
            case ast.BoolOp():
                return self._short_circuit(type(node.op).__name__.lower(), node.values)
            case ast.Compare():
                return self._comparison(node)
            case ast.IfExp(test, then, otherwise):
                if isinstance(condition := self.condition(test), Constant):
                    return self.value_or_none(then if condition.value else otherwise)
                return self._choice(condition, self.value_or_none(then), self.value_or_none(otherwise))
            case ast.NamedExpr(target, value):
                kept, variable = self.value_or_none(value), self.flow.variables[target]
                self.give(variable, kept.kind)
                return Keep(variable.kind, variable, self.convert(kept, variable.kind))
            case ast.Call():
                return self._call(node)
            case ast.Lambda():
                return self._closure(node, node)
            case ast.ListComp() | ast.GeneratorExp():
                return self._comprehension(node, "list")
            case ast.JoinedStr(parts):
                return texts.joined([self._piece(part) for part in parts])
        raise advice.unsupported(node)

    def listed(self, nodes: Sequence[ast.expr]) -> list[Expression]:
        """The values of these nodes, with the items of those that have a star."""
        values: list[Expression] = []
        for node in nodes:
            if not isinstance(node, ast.Starred):
                values.append(self.value_or_none(node))
            elif isinstance((items := conversions.opened(sequences.as_sequence(self.value(node.value)))).kind, tuple):
                values += items_of(items)
            else:
                raise Mistake(f"* works on a tuple, not on {describe(items.kind)}. Join lists with +", node.lineno)
        return values

    def _name(self, node: ast.Name) -> Expression:
        if node.id in self.definition.inner:
            return self._closure(self.definition.inner[node.id], node)
        if node.id in self.definition.stores:
            variable = self.flow.variable_read(node)
            if variable.kind is None:  # what should have given it a value was a mistake
                raise Mistake
            return only_value(variable.kind) or Local(variable.kind, variable)
        if node.id not in self.definition.outside:
            names = [
                *self.definition.stores,
                *self.definition.python.__globals__,
                "abs",
                "min",
                "max",
                "round",
                "range",
            ]
            raise Mistake(f"{node.id!r} is not defined{nearest(node.id, names, False)}")
        return constant(self.definition.outside[node.id], node.id)

    def _owner(self, node: ast.expr) -> Expression:
        return constant(module) if isinstance(module := self._outside(node), ModuleType) else self.value(node)

    def _slice(self, items: Expression, node: ast.Slice) -> Expression:
        limits = self.limits(node)
        if all(isinstance(limit, Constant) for limit in limits):
            part = slice(*(known(limit) for limit in limits if isinstance(limit, Constant)))
            if isinstance(items.kind, tuple) and is_simple(items) and part.step != 0 and items_of(items)[part]:
                return packed(items_of(items)[part])
            if isinstance(items.kind, OneOf):
                return each(lambda option: option[part], items)
        made = self.call(lists.sliced, sequences.as_sequence(items), *limits)
        return seen_as(ListOf(made.kind.item, is_array(items.kind)), made)

    def limits(self, node: ast.Slice) -> list[Expression]:
        parts = (node.lower, node.upper, node.step)
        return [conversions.integer(self.value(part), "a slice") if part else constant(None) for part in parts]

    def _display(self, node: ast.expr, items: Sequence[Expression]) -> Expression:
        """A list that is never changed is a tuple, which costs nothing to make."""
        if isinstance(node, ast.List) and (not items or node in self.flow.changing):
            kind = ListOf(common([item.kind for item in items], "an item of this list") if items else None)
            return Operation(kind, "list", tuple(self.convert(item, kind.item) for item in items))
        if isinstance(node, ast.Set) and node not in self.flow.searched:
            raise advice.unsupported(node)
        return packed(items) if items else constant(())

    def _dictionary(self, node: ast.Dict) -> Expression:
        keys = [self.value(key) for key in node.keys if key]
        labels = [known(key) for key in keys if isinstance(key, Constant)]
        if not node.keys or len(set(map(repr, labels))) < len(node.keys):
            raise Mistake("a dictionary that is made while playing needs keys that are constants, and all different")
        return labelled(dict, labels, map(self.value_or_none, node.values))

    def _choice(self, test: Expression, then: Expression, otherwise: Expression) -> Expression:
        kind = common([then.kind, otherwise.kind], "this value")
        return Choose(kind, test, self.convert(then, kind), self.convert(otherwise, kind))

    def _short_circuit(self, name: str, nodes: Sequence[ast.expr]) -> Expression:
        """Python gives the deciding operand itself."""
        value = self.value_or_none(nodes[0])
        if len(nodes) == 1:
            return value
        first, later = once(value, "operand")
        if isinstance(test := operators.truth(self, first), Constant):
            return value if bool(test.value) == (name == "or") else self._short_circuit(name, nodes[1:])
        rest = self._short_circuit(name, nodes[1:])
        if value.kind is rest.kind is bool:
            return all_of(
                name, [value, *(rest.operands if isinstance(rest, Operation) and rest.name == name else [rest])]
            )
        if name == "or":
            return self._choice(test, conversions.unwrapped(later, "this"), rest)
        return self._choice(test, rest, later)

    def _comparison(self, node: ast.Compare) -> Expression:
        takes_none = ast.Is | ast.IsNot | ast.Eq | ast.NotEq | ast.In | ast.NotIn
        value = self.value_or_none if isinstance(node.ops[0], takes_none) else self.value
        left, *rights = map(value, (node.left, *node.comparators))
        tests = []
        for position, (sign, right) in enumerate(zip(node.ops, rights, strict=True), 1):
            is_shared = position < len(rights) and (writes(right) or isinstance(right, Call))
            first, later = once(right, "middle") if is_shared else (right, right)
            tests.append(self._compared(sign, left, first))
            left = later
        return all_of("and", tests)

    def _compared(self, sign: ast.cmpop, left: Expression, right: Expression) -> Expression:
        if isinstance(sign, ast.Is | ast.IsNot):
            test = operators.identical(left, right)
        elif isinstance(sign, ast.In | ast.NotIn):
            test = self._membership(left, conversions.unwrapped(right, "this"))
        else:
            return operators.binary(self, operators.SIGNS[type(sign)], left, right)
        return negated(test) if isinstance(sign, ast.IsNot | ast.NotIn) else test

    def _membership(self, wanted: Expression, items: Expression) -> Expression:
        if isinstance(items, Constant) and isinstance(items.kind, tuple):
            operators.check_action_names(wanted, known(items))
        is_short = isinstance(items.kind, tuple) and len(items.kind) <= 16 and is_simple(items)
        if not is_short or (is_finite(wanted, items) and wanted.kind not in NUMBERS):
            return sequences.contains(self, items, wanted)
        first, later = once(wanted, "wanted")
        candidates = enumerate(items_of(items))
        return all_of("or", [operators.binary(self, "==", later if i else first, item) for i, item in candidates])

    def _piece(self, node: ast.expr) -> texts.Piece:
        if not isinstance(node, ast.FormattedValue):
            return self.value(node), ""
        spec = self.value(node.format_spec) if node.format_spec else constant("")
        if not isinstance(spec, Constant):
            raise Mistake("the format in an f-string must be a constant")
        return self.value_or_none(node.value), known(spec) or (texts.REPR if node.conversion == ord("r") else "")

    def arguments(self, node: ast.Call) -> calls.Arguments:
        if any(keyword.arg is None for keyword in node.keywords):
            raise Mistake("** before an argument cannot be used in a robot's code; name each argument")
        positional = self.listed(node.args)
        return calls.Arguments(positional, {k.arg or "": self.value_or_none(k.value) for k in node.keywords})

    def _call(self, node: ast.Call) -> Expression:
        function = self._outside(node.func)
        if function is fail or self.prints(node):
            raise Mistake(f"{ast.unparse(node.func)}() must be a statement of its own")
        if function is proceed:
            return self._proceed(*node.args)
        match node.args, [use for taker, use in _FUSED.items() if taker is function]:
            case [ast.GeneratorExp() as items], [use] if not node.keywords:
                return self._comprehension(items, use)
            case [ast.GeneratorExp() as items, default], ["next"]:
                return self._comprehension(items, "next or else", self.value_or_none(default))
        if isinstance(node.func, ast.Attribute) and function is None:
            owner, name = self._owner(node.func.value), node.func.attr
            if name in CHANGING_METHODS and isinstance(owner.kind, tuple):
                raise advice.cannot_change(ast.unparse(node.func.value))
            arguments = self.arguments(node)
            self.line = node.lineno
            return calls.method(self, owner, name, arguments, ast.unparse(node.func.value))
        callee, arguments = self.value(node.func), self.arguments(node)
        self.line = node.lineno
        return calls.call(self, callee, arguments, ast.unparse(node.func))

    def _proceed(self, routine: ast.expr, work: ast.expr) -> Expression:
        record, call = self.value(routine), self.expression(work)
        if record.kind is not Routine or not isinstance(call, Call):
            raise Mistake("proceed() takes a Routine and a call")
        callee = dataclasses.replace(call.function, is_generator=True)  # a plain function is one that never yields
        return Operation(bool, "proceed", (record, dataclasses.replace(call, function=callee)))

    def _closure(self, inner: ast.FunctionDef | ast.Lambda, use: ast.expr) -> Expression:
        """The function together with the present values of the variables that it uses."""
        if inner not in self._lifted:
            self._lifted[inner] = self.definition.lifted(inner, self._defaults(inner))
        captured = self.flow.captured(use)
        if not captured:
            return constant(self._lifted[inner])
        return labelled(self._lifted[inner], (name.id for name in captured), map(self._name, captured))

    def _defaults(self, inner: ast.FunctionDef | ast.Lambda) -> dict[str, Any]:
        given = inner.args
        pairs = [*zip(reversed([*given.posonlyargs, *given.args]), reversed(given.defaults), strict=False)]
        defaults = {}
        for parameter, node in (*pairs, *zip(given.kwonlyargs, given.kw_defaults, strict=True)):
            names = {part.id for part in ast.walk(node) if isinstance(part, ast.Name)} if node else set()
            if node and (
                names & set(self.definition.stores) or not isinstance(value := self.expression(node), Constant)
            ):
                raise Mistake(f"the default of {parameter.arg} must be a constant", inner.lineno)
            if node:
                defaults[parameter.arg] = known(value)  # type: ignore[arg-type]
        return defaults

    def _comprehension(self, node: ast.ListComp | ast.GeneratorExp, use: str, *rest: Expression) -> Expression:
        if node not in self._lifted:
            self._lifted[node] = self.definition.of_comprehension(node, use)
        captured, items = map(self._name, self.flow.captured(node)), self.value(node.generators[0].iter)
        self.line = node.lineno
        return self.call(self._lifted[node], *captured, items, *rest)
