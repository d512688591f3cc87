"""Type the statements of one function."""

import ast
from collections.abc import Callable, Generator, Sequence

from qarena.compiler.checker import advice, conversions, operators, sequences, texts
from qarena.compiler.checker.assignments import Steps, assign, update
from qarena.compiler.checker.definitions import Definition
from qarena.compiler.checker.expressions import Expressions
from qarena.compiler.checker.flow import is_endless
from qarena.compiler.checker.kinds import NONE, NUMBERS, Filled, Kind, Paused, describe, is_made_by
from qarena.compiler.checker.mistakes import Finding, Mistake, Step, at
from qarena.compiler.checker.program import (
    Assign,
    Block,
    Break,
    Call,
    Cast,
    Constant,
    Continue,
    Count,
    Delegate,
    Evaluate,
    Expression,
    Fail,
    Field,
    Function,
    If,
    Keep,
    Local,
    Operation,
    Pack,
    Return,
    Statement,
    Variable,
    While,
    Yield,
    ends,
    on_line,
    walk,
    writes,
)
from qarena.compiler.checker.scope import Program
from qarena.compiler.checker.values import FALSE, TRUE, Holding, all_of, held, items_of, negated, temporary, whole
from qarena.core.primitives import fail

MAX_DEPTH = 100
MAX_WIDENINGS = 30
UNKNOWN = Operation(bool, "blank", ())
"""In place of a test with a mistake in it, so that the code that it guards is still checked."""


def typed_function(definition: Definition, kinds: Sequence[Kind], program: Program) -> Function:
    """Its mistakes are in its `findings`."""
    try:
        _check_depth(definition.node)
        return _Body(definition, program).typed(kinds)
    except Mistake as mistake:
        finding = Finding(mistake.cause, (Step(definition.python, definition.node.name, mistake.line),))
        return Function(definition.python, (), None, (), False, definition.node.name, findings=(finding,))


class _Body:
    """One function for one set of argument kinds."""

    def __init__(self, definition: Definition, program: Program) -> None:
        self._definition, self._node = definition, definition.node
        self._scope = Expressions(definition, program)
        self._result = Variable(f"what {self._node.name}() returns")
        self._is_generator = any(isinstance(node, ast.Yield | ast.YieldFrom) for node in definition.nodes)
        self._bare_return: int | None = None  # the line of one
        self._has_failed = False

    def typed(self, kinds: Sequence[Kind]) -> Function:
        scope, name = self._scope, self._node.name
        parameters = [scope.flow.variables[parameter] for parameter in self._definition.parameters]
        if len(parameters) != len(kinds):
            raise Mistake(f"{name}() must have {len(kinds)} parameters, not {len(parameters)}")
        for parameter, kind in zip(parameters, kinds, strict=True):
            parameter.kind = kind
        body, result = self._settled_body(), self._result.kind
        if result is not None and not self._has_failed and (self._bare_return or not ends(body)):
            cause = f"{name}() returns {describe(result)} on some paths and nothing on this one"
            scope.note(Mistake(f"{cause}. End it with a return", self._bare_return or self._node.end_lineno))
        if self._has_failed and not scope.findings:
            raise Mistake(f"{name}() uses a variable before the kind of its value is known. Give it a value earlier")
        python, findings = self._definition.python, tuple(dict.fromkeys(scope.findings))
        return Function(python, tuple(parameters), result, body, writes(body), name, self._is_generator, findings)

    def _settled_body(self) -> Block:
        """Kinds only widen, as when `total = 0` later has a float added, so they soon stop changing."""
        scope, variables = self._scope, [self._result, *self._scope.flow.variables.values()]
        for _ in range(MAX_WIDENINGS):
            scope.findings, scope.has_widened, self._has_failed, self._bare_return = [], False, False, None
            before = [variable.kind for variable in variables]
            body = self._block(self._node.body)
            has_changed = before != [variable.kind for variable in variables]
            if not scope.has_widened and not (has_changed and (self._has_failed or self._bare_return)):
                return body
        raise Mistake("a text or a list in this function keeps growing in kind. Build it in one expression")

    def _block(self, nodes: Sequence[ast.stmt]) -> Block:
        statements: list[Statement] = []
        for node in filter(self._scope.flow.reached.__contains__, nodes):
            self._scope.line = node.lineno
            try:
                with at(node):
                    statements += [on_line(statement, node.lineno) for statement in self._statement(node)]
            except Mistake as mistake:
                self._note(mistake)
            if ends(tuple(statements[-1:])):  # as after a test that constants decide
                break
        return tuple(statements)

    def _note(self, mistake: Mistake) -> None:
        self._has_failed = True
        self._scope.note(mistake)

    def _test(self, make: Callable[[], Expression]) -> Expression:
        try:
            return make()
        except Mistake as mistake:
            self._note(mistake)
            return UNKNOWN

    def _statement(self, node: ast.stmt) -> Steps:
        scope = self._scope
        match node:
            case ast.Pass() | ast.Expr(ast.Constant()) | ast.AnnAssign(value=None):
                pass
            case ast.FunctionDef(name, decorator_list=[]) | ast.Assign([ast.Name(name)]) if (
                name in self._definition.inner
            ):
                pass
            case ast.Expr(value):
                yield from self._effect(value)
            case ast.Assign([target], value) | ast.AnnAssign(target, _, ast.expr() as value):
                yield from assign(scope, target, (yield from self._given(value)))
            case ast.Assign(targets, value):
                shared = yield from held((yield from self._given(value)), "value", also_locals=True)
                for target in targets:
                    yield from assign(scope, target, shared)
            case ast.AugAssign():
                yield from update(scope, node)
            case ast.If(test, then, otherwise):
                condition = self._test(lambda: scope.condition(test))
                yield from self._branch(condition, lambda: self._block(then), lambda: self._block(otherwise))
            case ast.Match(subject, cases):
                yield from self._cases((yield from held(scope.value_or_none(subject), "subject")), cases)
            case ast.For(orelse=[_, *_]) | ast.While(orelse=[_, *_]):
                raise Mistake("a loop cannot have an else in a robot's code; set a bool before the break")
            case ast.While():
                yield from self._while(node)
            case ast.For():
                yield from self._for(node)
            case ast.Break():
                yield Break()
            case ast.Continue():
                yield Continue()
            case ast.Return():
                yield from self._return(node)
            case ast.Assert(test, message):
                is_plain = message is None or isinstance(message, ast.Constant)
                text = (Constant(str, f"{ast.unparse(node)} failed"),) if is_plain else self._message(message)
                yield If(negated(scope.condition(test)), (Fail(text),))
            case ast.Raise(ast.Call(_, [message], [])):
                yield Fail(self._message(message))
            case ast.Raise(ast.expr()):
                yield Fail((Constant(str, ast.unparse(node)),))
            case _:
                raise advice.unsupported(node)

    def _branch(self, test: Expression, then: Callable[[], Block], otherwise: Callable[[], Block]) -> Block:
        """A branch that constants rule out is not typed, since it may be meant for other kinds."""
        if isinstance(test, Constant):
            return then() if test.value else otherwise()
        return (If(test, then(), otherwise()),)

    def _message(self, node: ast.expr | None) -> tuple[Expression, ...]:
        assert node
        if not texts.is_text((text := self._scope.value(node)).kind) and text.kind is not str:
            raise Mistake(f"a message is a text, not {describe(text.kind)}")
        return texts.as_message(text)

    def _effect(self, node: ast.expr) -> Steps:
        scope = self._scope
        if scope.is_call_of(node, fail):
            if node.keywords or not 1 <= len(node.args) <= 3:
                raise Mistake("fail() takes a text and then up to two numbers")
            numbers = [conversions.real(scope.value(number), "fail()") for number in node.args[1:]]
            yield Fail((*self._message(node.args[0]), *numbers)[:3])
        elif scope.prints(node):
            yield from texts.printed(scope, *scope.arguments(node))
        elif isinstance(node, ast.Yield):
            value = scope.expression(node.value) if node.value else None
            if value and value.kind not in (None, NONE):
                raise advice.yields_value(node, value.kind)
            yield from [Evaluate(value)] if value and not isinstance(value, Constant) else []
            yield Yield()
        elif isinstance(node, ast.YieldFrom):
            yield from self._delegate(scope.expression(node.value), node.value)
        elif isinstance(node, ast.Call | ast.NamedExpr | ast.ListComp):
            value = scope.expression(node)
            if isinstance(value.kind, Paused):
                raise advice.not_waited_for(node)
            yield Evaluate(value)
        else:
            scope.value(node)
            raise Mistake(f"`{ast.unparse(node)}` does nothing. Did you mean to assign it, or return it?")

    def _delegate(self, call: Expression, node: ast.expr) -> Generator[Statement, None, Local | None]:
        if not (isinstance(call, Call) and isinstance(call.kind, Paused)):
            raise Mistake(f"{ast.unparse(node)} does not wait, so call it without `yield from`")
        result = call.kind.result and temporary("result", call.kind.result)
        yield Delegate(call, result)
        return result

    def _given(self, node: ast.expr) -> Holding:
        """What is assigned, which may be what a generator returns."""
        if not isinstance(node, ast.YieldFrom):
            return self._scope.value_or_none(node)
        if not (result := (yield from self._delegate(self._scope.expression(node.value), node.value))):
            raise Mistake(f"{ast.unparse(node.value)} returns nothing, so it cannot be used as a value")
        return result

    def _return(self, node: ast.Return) -> Steps:
        scope = self._scope
        value: Expression | None = None
        if node.value and (scope.prints(node.value) or scope.is_call_of(node.value, fail)):
            yield from self._effect(node.value)
        elif isinstance(node.value, ast.YieldFrom):
            value = yield from self._delegate(scope.expression(node.value.value), node.value.value)
        elif node.value:
            value = scope.expression(node.value)
            if isinstance(value.kind, Paused):
                if not self._definition.is_made_up:
                    raise advice.not_waited_for(node.value)
                self._is_generator = True
                value = yield from self._delegate(value, node.value)
        is_bare_none = isinstance(value, Constant) and value.kind == NONE and not self._gives_values()
        if value and value.kind is not None and not is_bare_none:
            scope.give(self._result, value.kind)
            yield Return(scope.convert(value, self._result.kind))
        elif not (node.value and scope.is_call_of(node.value, fail)):
            yield from [Evaluate(value)] if value and not is_bare_none else []
            self._bare_return = node.lineno
            yield Return()

    def _gives_values(self) -> bool:
        """Whether `return None` is one answer among others, and not only a way to leave."""
        values = [node.value for node in self._definition.nodes if isinstance(node, ast.Return) and node.value]
        is_certain = any(not isinstance(value, ast.Call) and ast.unparse(value) != "None" for value in values)
        return is_certain or self._result.kind is not None

    def _cases(self, subject: Expression, cases: Sequence[ast.match_case]) -> Block:
        if not cases:
            return ()
        case, *others = cases
        test = self._test(lambda: self._pattern(case.pattern, subject))
        if (guard := case.guard) and test != FALSE:
            condition = self._test(lambda: self._scope.condition(guard))
            test = condition if test == TRUE else all_of("and", [test, condition])
        return self._branch(test, lambda: self._block(case.body), lambda: self._cases(subject, others))

    def _pattern(self, pattern: ast.pattern, subject: Expression) -> Expression:
        with at(pattern):  # type: ignore[arg-type]
            match pattern:
                case ast.MatchAs(None, None):
                    return TRUE
                case ast.MatchValue(value):
                    return operators.binary(self._scope, "==", subject, self._scope.value(value))
                case ast.MatchSingleton(value):
                    return operators.identical(subject, self._scope.value(ast.Constant(value, lineno=pattern.lineno)))
                case ast.MatchOr(options):
                    return all_of("or", [self._pattern(option, subject) for option in options])
                case ast.MatchSequence(parts) if isinstance(subject.kind, tuple) and len(parts) == len(subject.kind):
                    return all_of("and", list(map(self._pattern, parts, items_of(subject))))
            raise Mistake("a case is a constant, a tuple of them, several joined by |, or _. Otherwise use if")

    def _while(self, node: ast.While) -> Steps:
        test = TRUE if is_endless(node) else self._test(lambda: self._scope.condition(node.test))
        if isinstance(test, Constant) and not test.value:
            return
        loop = While(TRUE if isinstance(test, Constant) else test, self._block(node.body))
        if not (self._has_failed or self._scope.is_first_version) and _only_waits(loop):
            raise Mistake("nothing in this loop can end it. To wait for the next turn, put `yield` in it")
        yield loop

    def _for(self, node: ast.For) -> Steps:
        scope = self._scope
        try:
            items = yield from _fixed(sequences.uniform(scope.value(node.iter)), "items")
            count = sequences.length(scope, items) if not is_made_by(items.kind, range) else None
            rank = temporary("index", int)
            if count == whole(0) or (getattr(items.kind, "item", True) is None):
                return
            start = tuple(assign(scope, node.target, sequences.nth(scope, items, rank))) if count else ()
        except Mistake as mistake:
            self._note(mistake)
            self._block(node.body)
            return
        if count is None:
            yield from self._count(node, *items_of(items))
            return
        body = (*start, *self._block(node.body))
        if sequences.can_shrink_or_grow(items.kind) and writes(body):
            yield Assign(rank, whole(-1))
            advance = Assign(rank, Operation(int, "add64", (rank, whole(1))))
            yield While(TRUE, (advance, If(Operation(bool, ">=", (rank, count)), (Break(),)), *body))
        else:
            yield Count(rank.variable, whole(0), (yield from _fixed(count, "count")), whole(1), body)

    def _count(self, node: ast.For, start: Expression, stop: Expression, step: Expression | None = None) -> Steps:
        scope, step = self._scope, step or whole(1)
        _check_is_not_by_place(scope, node)
        own = scope.flow.variables.get(node.target) if isinstance(node.target, ast.Name) else None
        if own and own.assignments == 1:
            scope.give(own, int)
            yield Count(own, start, stop, step, self._block(node.body))
        else:
            counter = temporary("count", int)
            body = (*assign(scope, node.target, counter), *self._block(node.body))
            yield Count(counter.variable, start, stop, step, body)


def _check_is_not_by_place(scope: Expressions, node: ast.For) -> None:
    """In a list with gaps, `len` counts the items and an index means a place, so the two do not go together."""
    match node.iter:
        case ast.Call(_, [ast.Call(_, [items]) as counted]) if scope.is_call_of(counted, len):
            kind, written = scope.value(items).kind, ast.unparse(items)
            is_indexed = f"{written}[{ast.unparse(node.target)}]" in ast.unparse(node)
            if isinstance(kind, Filled) and kind.record._partly_filled[kind.field].place and is_indexed:
                raise Mistake(f"{written} is indexed by number, and has gaps. Write `for item in {written}`")


def _only_waits(loop: While) -> bool:
    """Whether a loop that has begun can never end, since it changes nothing that its test reads."""
    inside = list(walk(loop.body))
    assigned = {node.target.variable for node in inside if isinstance(node, Assign) and isinstance(node.target, Local)}
    tested = {node.variable for node in walk(loop.test) if isinstance(node, Local | Keep)}
    leaves = any(isinstance(node, Break | Return | Fail | Yield | Delegate | Count) for node in inside)
    return not (leaves or assigned & tested or writes(loop))


def _check_depth(node: ast.AST, depth: int = 0, line: int | None = None) -> None:
    """The checker, the compiler and the translator all follow nesting by recursion, which has a limit."""
    line = getattr(node, "lineno", line)
    if depth > MAX_DEPTH:
        cause = f"this nests more than {MAX_DEPTH} deep, counting each elif, case and operator"
        raise Mistake(f"{cause}. Split it up, or look the values up in a tuple", line)
    is_chain = isinstance(node, ast.Match | ast.BoolOp)  # each part ends up inside the one before
    for position, child in enumerate(ast.iter_child_nodes(node)):
        _check_depth(child, depth + 1 + position * is_chain, line)


def _fixed(value: Expression, name: str) -> Holding:
    """Like `held`, but leave in place what no loop can change."""
    if isinstance(value, Cast) and isinstance(value.value, Pack):  # such as a range, whose parts stay apart
        parts, is_unsteady = [], writes(value)
        for part, label in zip(value.value.items, getattr(value.kind, "labels", ()), strict=False):
            parts.append((yield from _fixed(part, str(label)) if not is_unsteady else held(part, str(label), True)))
        return Cast(value.kind, Pack(value.value.kind, tuple(parts)))
    return value if _is_fixed(value) else (yield from held(value, name, also_locals=True))


def _is_fixed(value: Expression) -> bool:
    match value:
        case Local(variable=Variable(assignments=1)) | Constant():
            return True
        case Field(kind, record):
            return kind not in NUMBERS and _is_fixed(record)
        case Cast(_, inner):
            return _is_fixed(inner)
        case Operation(_, "+" | "-" | "negative", operands):
            return all(map(_is_fixed, operands))
    return False
