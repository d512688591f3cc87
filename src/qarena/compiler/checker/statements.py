"""Type the statements of one function."""

import ast
from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace
from types import FunctionType
from typing import TypeGuard

from qarena.compiler.checker import advice, operations
from qarena.compiler.checker.expressions import Expressions, Typer, all_of, uniform
from qarena.compiler.checker.flow import is_endless, matches_all
from qarena.compiler.checker.kinds import NUMBERS, Kind, common, describe, is_record
from qarena.compiler.checker.mistakes import Mistake, at
from qarena.compiler.checker.operations import convert, temporary, whole
from qarena.compiler.checker.program import (
    Assign,
    Block,
    Break,
    Call,
    Constant,
    Continue,
    Count,
    Evaluate,
    Expression,
    Fail,
    Field,
    Function,
    If,
    Item,
    Local,
    Operation,
    Pack,
    Return,
    Statement,
    Variable,
    While,
    on_line,
    walk,
    writes,
)
from qarena.compiler.source import definition, is_trusted
from qarena.core.primitives import fail

MAX_DEPTH = 100
Steps = Iterator[Statement]


class Body:
    """One function for one set of argument kinds."""

    def __init__(self, function: FunctionType, typed: Typer) -> None:
        self._function, self._node = function, definition(function)
        _check_depth(self._node)
        self._expressions = Expressions(function, typed)
        self._flow = self._expressions.flow
        self._value, self._condition = self._expressions.value, self._expressions.condition
        self._result: Kind = None
        self._bare_return: int | None = None  # the line of one

    def typed(self, kinds: Sequence[Kind]) -> Function:
        parameters = [self._flow.variables[name] for name in (*self._node.args.posonlyargs, *self._node.args.args)]
        if len(parameters) != len(kinds):
            raise Mistake(f"{self._node.name}() must have {len(kinds)} parameters, not {len(parameters)}")
        for parameter, kind in zip(parameters, kinds, strict=True):
            parameter.kind = kind
        # Kinds only widen, as when `total = 0` later has a float added, so they soon stop changing.
        earlier = None
        while earlier != (known := [self._result, *(local.kind for local in self._flow.variables.values())]):
            earlier, body = known, self._block(self._node.body)
        if self._result is not None and (self._bare_return or self._flow.falls_off_the_end):
            cause = f"{self._node.name}() returns {describe(self._result)} on some paths and nothing on this one"
            raise Mistake(f"{cause}. End it with a return", self._bare_return or self._node.end_lineno)
        return Function(self._function, tuple(parameters), self._result, body, writes(body), self._node.name)

    def _block(self, nodes: Sequence[ast.stmt]) -> Block:
        statements: list[Statement] = []
        for node in filter(self._flow.reached.__contains__, nodes):
            with at(node):
                statements += (on_line(statement, node.lineno) for statement in self._statement(node))
        return tuple(statements)

    def _statement(self, node: ast.stmt) -> Steps:
        match node:
            case ast.Pass() | ast.Expr(ast.Constant()) | ast.AnnAssign(value=None):
                pass
            case ast.Expr(ast.Call() as call) if self._expressions.calls(call, fail):
                yield self._failure(call)
            case ast.Expr(ast.Call() as call):
                yield Evaluate(self._expressions.expression(call))
            case ast.Expr(value):
                self._value(value)
                raise Mistake(f"`{ast.unparse(value)}` does nothing. Did you mean to assign it, or return it?")
            case ast.Assign([target], value) | ast.AnnAssign(target, _, ast.expr() as value):
                yield from self._assign(target, self._value(value))
            case ast.Assign(targets, value):
                shared = yield from _held(self._value(value), "value", also_locals=True)
                for target in targets:
                    yield from self._assign(target, shared)
            case ast.AugAssign():
                yield from self._update(node)
            case ast.If(test, then, otherwise):
                yield If(self._condition(test), self._block(then), self._block(otherwise))
            case ast.Match():
                yield from self._match(node)
            case ast.For(orelse=[_, *_]) | ast.While(orelse=[_, *_]):
                raise Mistake("a loop cannot have an else in a robot's code; set a bool before the break")
            case ast.While(test, body):
                yield While(Constant(bool, True) if is_endless(node) else self._condition(test), self._block(body))
            case ast.For():
                yield from self._for(node)
            case ast.Break():
                yield Break()
            case ast.Continue():
                yield Continue()
            case ast.Return():
                yield from self._return(node)
            case ast.Assert(test, None | ast.Constant(str())):
                message = f"{ast.unparse(node)} failed"
                yield If(Operation(bool, "not", (self._condition(test),)), (Fail((Constant(str, message),)),))
            case ast.Assert():
                raise Mistake("the message of an assert must be a plain text")
            case _:
                raise advice.unsupported(node)

    def _failure(self, call: ast.Call) -> Statement:
        arguments = [self._value(argument) for argument in call.args]
        if call.keywords or not 1 <= len(arguments) <= 3 or arguments[0].kind is not str:
            raise Mistake("fail() takes a text and then up to two numbers")
        return Fail((arguments[0], *(operations.real(number, "fail()") for number in arguments[1:])))

    def _return(self, node: ast.Return) -> Steps:
        if node.value and not (isinstance(node.value, ast.Constant) and node.value.value is None):
            value = self._expressions.expression(node.value)
            if value.kind is not None:
                self._result = common([self._result or value.kind, value.kind], f"what {self._node.name}() returns")
                yield Return(convert(value, self._result))
                return
            yield Evaluate(value)
        self._bare_return = node.lineno
        yield Return()

    def _assign(self, target: ast.expr, value: Expression) -> Steps:
        if isinstance(target, ast.Name):
            variable = self._flow.variables[target]
            variable.kind = common([variable.kind or value.kind, value.kind], variable.name)
            yield Assign(Local(variable.kind, variable), convert(value, variable.kind))
        elif isinstance(target, ast.Tuple | ast.List):
            yield from self._unpack(target.elts, value)
        else:
            spot = self._spot(target)
            # Python works out the value before the place where it goes.
            if writes(spot) or (writes(value) and _has_index(spot)):
                value = yield from _held(value, "value")
            yield Assign(spot, _storable(value, spot, target))

    def _unpack(self, targets: Sequence[ast.expr], value: Expression) -> Steps:
        if starred := [target for target in targets if isinstance(target, ast.Starred)]:
            raise advice.unsupported(starred[0])
        if not isinstance(value.kind, tuple) or len(value.kind) != len(targets):
            raise Mistake(f"{len(targets)} values are needed, not {describe(value.kind)}")
        if isinstance(value, Pack):
            items = list(value.items)
            if any(_disturbs(target, items[index + 1 :]) for index, target in enumerate(targets)):
                for index, item in enumerate(value.items):
                    items[index] = yield from _held(item, "item", also_locals=True)
        else:
            is_reassigned = any(_disturbs(target, [value]) for target in targets)
            items = list(operations.items_of((yield from _held(value, "items", also_locals=is_reassigned))))
        for target, item in zip(targets, items, strict=True):
            yield from self._assign(target, item)

    def _spot(self, target: ast.expr) -> Expression:
        """The field or item that is assigned to."""
        spot = self._value(target)
        if not isinstance(spot, Field | Item):
            raise advice.cannot_change(ast.unparse(target))
        if isinstance(spot, Item) and isinstance(spot.items.kind, tuple):
            raise advice.cannot_change(ast.unparse(target))
        if (
            isinstance(spot, Field)
            and getattr(spot.record.kind, "_read_only", False)
            and not is_trusted(self._function)
        ):
            raise Mistake(f"{ast.unparse(target)} can only be read. Give commands, and keep your own notes in Memory")
        if spot.kind not in NUMBERS:
            instead = "Say copy(target, source)" if is_record(spot.kind) else "Set its items one by one"
            raise Mistake(f"{ast.unparse(target)} is {describe(spot.kind)}, which cannot be assigned. {instead}")
        return spot

    def _update(self, node: ast.AugAssign) -> Steps:
        if isinstance(node.target, ast.Name):
            variable = self._flow.variable_read(node.target)
            current = Local(variable.kind, variable)
            yield from self._assign(node.target, self._expressions.arithmetic(current, node.op, node.value))
            return
        spot = self._spot(node.target)
        is_unsteady = writes((spot, self._value(node.value)))
        if isinstance(spot, Field) and is_unsteady:
            spot = replace(spot, record=(yield from _held(spot.record, "record")))
        elif isinstance(spot, Item) and is_unsteady:
            items = yield from _held(spot.items, "items")
            spot = replace(spot, items=items, index=(yield from _held(spot.index, "index")))
        yield Assign(spot, _storable(self._expressions.arithmetic(spot, node.op, node.value), spot, node.target))

    def _match(self, node: ast.Match) -> Steps:
        subject = yield from _held(self._value(node.subject), "subject")
        branches = []
        for case in node.cases:
            tests = [] if isinstance(case.pattern, ast.MatchAs) and not case.pattern.name else [case.pattern]
            conditions = [self._pattern(test, subject) for test in tests]
            conditions += [self._condition(case.guard)] if case.guard else []
            branches.append((None if matches_all(case) else all_of("and", conditions), self._block(case.body)))
        rest: Block = ()
        for test, body in reversed(branches):
            rest = (If(test, body, rest),) if test else body
        yield from rest

    def _pattern(self, pattern: ast.pattern, subject: Expression) -> Expression:
        if isinstance(pattern, ast.MatchValue):
            return operations.comparison("==", subject, self._value(pattern.value))
        if isinstance(pattern, ast.MatchOr):
            return all_of("or", [self._pattern(option, subject) for option in pattern.patterns])
        raise Mistake("a case is a number, a text, several joined by |, or _. Otherwise use if", pattern.lineno)

    def _for(self, node: ast.For) -> Steps:
        if not self._calls(node.iter, range):
            counter = temporary("index", int)
            item, count = yield from self._sequence(node.iter, counter)
            body = (*self._assign(node.target, item), *self._block(node.body))
            yield Count(counter.variable, whole(0), count, whole(1), body)
            return
        start, stop, step = yield from self._range(node.iter)
        own = self._flow.variables.get(node.target) if isinstance(node.target, ast.Name) else None
        if own and own.assignments == 1:
            own.kind = int
            yield Count(own, start, stop, step, self._block(node.body))
        else:
            counter = temporary("count", int)
            body = (*self._assign(node.target, counter), *self._block(node.body))
            yield Count(counter.variable, start, stop, step, body)

    def _calls(self, node: ast.expr, function: object) -> TypeGuard[ast.Call]:
        return self._expressions.calls(node, function) and not node.keywords

    def _range(self, call: ast.Call) -> Generator[Statement, None, list[Expression]]:
        limits = [operations.integer(self._value(argument), "range()") for argument in call.args]
        if not 1 <= len(limits) <= 3:
            raise Mistake(f"range() takes 1 to 3 arguments, not {len(limits)}")
        start, stop, step = [whole(0)] * (len(limits) == 1) + limits + [whole(1)] * (len(limits) < 3)
        if isinstance(step, Constant) and step.value == 0:
            raise Mistake("the step of a range cannot be 0")
        if writes((start, stop, step)):
            start = yield from _held(start, "start")
        return [start, (yield from _fixed(stop, "stop")), (yield from _fixed(step, "step"))]

    def _sequence(self, node: ast.expr, index: Local) -> Generator[Statement, None, tuple[Expression, Expression]]:
        """What a loop over `node` gets at `index`, and how many items there are."""
        if self._expressions.calls(node, enumerate):
            starts = [*node.args[1:], *(keyword.value for keyword in node.keywords)]
            if not node.args or len(starts) > 1 or any(keyword.arg != "start" for keyword in node.keywords):
                raise Mistake("enumerate() takes a list or a tuple, and perhaps a start")
            item, count = yield from self._sequence(node.args[0], index)
            number: Expression = index
            for start in starts:
                first = yield from _fixed(operations.integer(self._value(start), "the start of enumerate()"), "start")
                number = operations.arithmetic("+", first, index)
            return Pack((int, item.kind), (number, item)), count
        if self._expressions.calls(node, zip):
            if node.keywords or not node.args:
                raise Mistake("zip() takes lists or tuples here, and no named arguments")
            items, counts = [], []
            for argument in node.args:
                item, count = yield from self._sequence(argument, index)
                items.append(item)
                counts.append(count)
            shortest = operations.built_in(min, counts) if len(counts) > 1 else counts[0]
            return Pack(tuple(item.kind for item in items), tuple(items)), shortest
        sequence = yield from _fixed(uniform(self._value(node)), "items")
        count = yield from _fixed(self._expressions.length(sequence), "count")
        return self._expressions.nth(sequence, index), count


def _check_depth(node: ast.AST, depth: int = 0, line: int | None = None) -> None:
    """The checker, the compiler and the translator all follow nesting by recursion, which has a limit."""
    line = getattr(node, "lineno", line)
    if depth > MAX_DEPTH:
        cause = f"this nests more than {MAX_DEPTH} deep, counting each elif, case and operator"
        raise Mistake(f"{cause}. Split it up, or look the values up in a tuple", line)
    is_chain = isinstance(node, ast.Match | ast.BoolOp)  # each part ends up inside the one before
    for position, child in enumerate(ast.iter_child_nodes(node)):
        _check_depth(child, depth + 1 + position * is_chain, line)


def _held(value: Expression, name: str, also_locals: bool = False) -> Generator[Statement, None, Expression]:
    """Evaluate `value` now, and give an expression for it."""
    if isinstance(value, Constant) or (isinstance(value, Local) and (value.variable.temporary or not also_locals)):
        return value
    holder = temporary(name, value.kind)
    yield Assign(holder, value)
    return holder


def _fixed(value: Expression, name: str) -> Generator[Statement, None, Expression]:
    """Like `_held`, but leave in place what no loop can change."""
    return value if _is_fixed(value) else (yield from _held(value, name, also_locals=True))


def _is_fixed(value: Expression) -> bool:
    match value:
        case Local(variable=Variable(assignments=1)) | Constant():
            return True
        case Field(kind, record):
            return kind not in NUMBERS and _is_fixed(record)
        case Operation(_, "len" | "+" | "-" | "negative", operands):
            return all(map(_is_fixed, operands))
    return False


def _disturbs(target: ast.expr, later: Sequence[Expression]) -> bool:
    """Whether it could matter if `target` is assigned before `later` are evaluated, and not after."""
    nodes = list(walk(tuple(later)))
    if isinstance(target, ast.Name):
        return any(isinstance(node, Local) and node.variable.name == target.id for node in nodes)
    if not isinstance(target, ast.Attribute) or any(isinstance(part, ast.Call) for part in ast.walk(target)):
        return bool(nodes)
    arguments = [argument for node in nodes if isinstance(node, Call) for argument in node.arguments]
    is_read = any(isinstance(node, Field) and node.name == target.attr for node in nodes)
    return is_read or any(argument.kind not in NUMBERS for argument in arguments)


def _has_index(spot: Expression) -> bool:
    return not all(isinstance(node, Field | Local | Constant) for node in walk(spot))


def _storable(value: Expression, spot: Expression, target: ast.expr) -> Expression:
    written = ast.unparse(target)
    if value.kind not in NUMBERS:
        raise Mistake(f"{written} holds {describe(spot.kind)}, not {describe(value.kind)}")
    if value.kind is float and spot.kind is int:
        raise Mistake(f"a float is stored in {written}, which holds an int. Say int(...) or round(...)")
    return convert(value, spot.kind)
