"""Turn a generator into a plain function that is called once a turn.

It is given a routine, the step at which it waits or else 0, and where its own slots in the routine start. It returns
its next step, or 0 when it has ended. To go on, it loads its variables and skips all that lies before that step.
"""

import dataclasses
import itertools
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any

from qarena.compiler.checker.fields import field_of
from qarena.compiler.checker.kinds import NUMBERS, Kind, ListOf, is_buffer, leaves
from qarena.compiler.checker.program import (
    Assign,
    Block,
    Break,
    Call,
    Choose,
    Convert,
    Count,
    Delegate,
    Expression,
    Function,
    If,
    Item,
    Keep,
    Local,
    Node,
    Operation,
    Pack,
    Return,
    Statement,
    Variable,
    While,
    Yield,
    rewritten,
    walk,
)
from qarena.compiler.checker.values import TRUE, all_of, is_simple, items_of, negated, temporary, whole
from qarena.compiler.passes import guards
from qarena.compiler.passes.erasure import blank_of
from qarena.compiler.source import place
from qarena.core.routines import SLOTS, Routine
from qarena.errors import CodeError


def stepped(function: Function, guard: Callable[..., Expression]) -> Function:
    """The functions that it calls must be lowered already, and so is what `guard` calls."""
    if not (function.is_generator or any(_is_proceed(node) for node in walk(function.body))):
        return function

    def proceeding(node: Any) -> Any:
        if not _is_proceed(node):
            return node
        routine, call = node.operands
        if call.function.slots > SLOTS:
            where = place(call.function.python)
            raise CodeError(f"{where}: at most {SLOTS} values can be kept across a `yield`. Keep some in Memory")
        step = _step_of(_resumed(call, routine, field_of(routine, "step"), whole(0)))
        return guard(guards.waits, routine, step)

    function = dataclasses.replace(function, body=rewritten(function.body, proceeding))
    return _Machine(function).function() if function.is_generator else function


def _is_proceed(node: Node) -> bool:
    return isinstance(node, Operation) and node.name == "proceed"


def _resumed(call: Call, routine: Expression, step: Expression, base: Expression) -> Call:
    return Call(call.function.result, call.function, (routine, step, base, *call.arguments), line=call.line)


def _step_of(answer: Expression) -> Expression:
    return answer if answer.kind is int else Item(int, answer, whole(0))


def _waits(code: Node | Block) -> bool:
    return any(isinstance(node, Yield | Delegate) for node in walk(code))


def _test(sign: str, left: Expression, right: Expression | int) -> Expression:
    return Operation(bool, sign, (left, whole(right) if isinstance(right, int) else right))


def _plus(left: Expression, right: Expression) -> Expression:
    return Operation(int, "add64", (left, right))


class _Machine:
    def __init__(self, function: Function) -> None:
        self._function = function
        self._routine, self._step = temporary("routine", Routine), temporary("step", int)
        self._base, self._above = temporary("base", int), temporary("above", int)
        self._is_running = _test("==", self._step, 0)
        self._steps = 0
        self._saving: Block = ()

    def function(self) -> Function:
        old = self._function
        body = rewritten(old.body, self._simplified)
        given = {parameter: temporary(parameter.name, parameter.kind) for parameter in old.parameters}
        roots = tuple(leaf for value in given.values() for leaf in _leaves_of(value) if _is_place(leaf.kind))
        kept = [Local(variable.kind, variable) for variable in self._kept(body)]
        slots = {int: itertools.count(), float: itertools.count()}
        saving: list[Statement] = []
        loading = tuple(Assign(local, self._slotted(local, slots, roots, saving)) for local in kept)
        self._saving = tuple(saving)
        own = max(map(next, slots.values()))
        start = (
            *(Assign(Local(variable.kind, variable), value) for variable, value in given.items()),
            *(Assign(local, blank_of(local.kind)) for local in kept if local.variable not in given),
            Assign(self._above, _plus(self._base, whole(own))),
            If(negated(self._is_running), loading),
        )
        inner = max((node.call.function.slots for node in walk(old.body) if isinstance(node, Delegate)), default=0)
        parameters = tuple(local.variable for local in (self._routine, self._step, self._base, *given.values()))
        body = (*start, *self._block(body), self._answer(whole(0)))
        result = int if old.result is None else (int, old.result)
        return dataclasses.replace(old, parameters=parameters, result=result, body=body, slots=own + inner, writes=True)

    def _answer(self, step: Expression, value: Expression | None = None) -> Statement:
        if (kind := self._function.result) is None:
            return Return(step)
        return Return(Pack((int, kind), (step, value or blank_of(kind))))

    def _simplified(self, node: Node) -> Any:
        """Leave only `while` loops and plain yields."""
        match node:
            case Return(value):
                return self._answer(whole(0), value)
            case Count(counter, start, stop, step, body) if _waits(body):
                count = Local(int, counter)
                is_over = Choose(bool, _test(">", step, 0), _test(">=", count, stop), _test("<=", count, stop))
                first = Assign(count, _plus(start, Operation(int, "negative", (step,))))
                return first, While(TRUE, (Assign(count, _plus(count, step)), If(is_over, (Break(),)), *body))
            case Delegate(call, result):
                arguments = [
                    value if is_simple(value) else temporary("argument", value.kind) for value in call.arguments
                ]
                holding = [
                    Assign(new, old) for new, old in zip(arguments, call.arguments, strict=True) if new is not old
                ]
                step, answer = temporary("inner_step", int), temporary("answer", call.function.result)
                again = _resumed(
                    dataclasses.replace(call, arguments=tuple(arguments)), self._routine, step, self._above
                )
                end = (Assign(result, Item(result.kind, answer, whole(1))), Break()) if result else (Break(),)
                loop = (Assign(answer, again), Assign(step, _step_of(answer)), If(_test("==", step, 0), end), Yield())
                return *holding, Assign(step, whole(0)), While(TRUE, loop, line=node.line)
        return node

    def _kept(self, body: Block) -> Iterator[Variable]:
        """The variables whose values may be needed after a yield."""
        stretches = defaultdict(set)
        for number, stretch in enumerate(_stretches(body)):
            for node in walk(stretch):
                if isinstance(node, Local | Keep | Count):
                    stretches[node.counter if isinstance(node, Count) else node.variable].add(number)
        assigned = {n.target.variable for n in walk(body) if isinstance(n, Assign) and isinstance(n.target, Local)}
        for variable, numbers in stretches.items():
            if variable in self._function.parameters:
                if variable in assigned or all(leaf in NUMBERS for leaf in leaves(variable.kind)):
                    yield variable  # those with records in them are handed in anew
            elif len(numbers) > 1 and variable not in (self._routine.variable, self._above.variable):
                yield variable

    def _slotted(self, value: Expression, slots: dict[Any, Any], roots: Any, saving: list[Statement]) -> Expression:
        """Add to `saving` what stores `value`, and return what loads it."""
        kind = value.kind
        if isinstance(kind, tuple):
            return Pack(kind, tuple(self._slotted(item, slots, roots, saving) for item in items_of(value)))
        if kind not in NUMBERS and not _is_place(kind):
            name = next(node.variable.name for node in walk(value) if isinstance(node, Local))
            raise CodeError(
                f"{place(self._function.python)}: a list ({name}) lasts only for its turn, so it cannot be used after "
                "a `yield`. Make it a tuple, or keep it in Memory"
            )
        stored = float if kind is float else int
        slot = _plus(self._base, whole(next(slots[stored])))
        spot = Item(stored, field_of(self._routine, "floats" if kind is float else "ints"), slot)
        if kind in NUMBERS:
            saving.append(Assign(spot, value if kind is stored else Convert(int, value)))
            return spot if kind is stored else Convert(bool, spot)
        saving.append(Assign(spot, Operation(int, "hold", (self._routine, slot, value, *roots))))
        return Operation(kind, "held", (self._routine, slot, spot, *roots))

    def _block(self, block: Block) -> Block:
        statements: list[Statement] = []
        for waits, group in itertools.groupby(block, _waits):
            stretch = tuple(group)
            statements += map(self._waiting, stretch) if waits else [If(self._is_running, stretch)]
        return tuple(statements)

    def _waiting(self, statement: Statement) -> Statement:
        before = self._steps
        match statement:
            case If(test, then, otherwise):
                then = self._block(then)
                is_chosen = all_of("or", [all_of("and", [self._is_running, test]), self._is_since(before)])
                statement = If(is_chosen, then, self._block(otherwise), line=statement.line)
            case While(test, body):
                test = TRUE if test == TRUE else all_of("or", [negated(self._is_running), test])
                statement = While(test, self._block(body), line=statement.line)
            case _:
                self._steps += 1
                leaving = (*self._saving, self._answer(whole(self._steps)))
                statement = If(self._is_running, leaving, (Assign(self._step, whole(0)),))
        return If(all_of("or", [self._is_running, self._is_since(before)]), (statement,))

    def _is_since(self, before: int) -> Expression:
        """Whether it waits at one of the steps that have been numbered since `before`."""
        if self._steps == before + 1:
            return _test("==", self._step, self._steps)
        return Operation(bool, "&", (_test(">", self._step, before), _test("<=", self._step, self._steps)))


def _stretches(block: Block) -> Iterator[Node | Block]:
    """The parts of `block` that have no yield in them."""
    for waits, group in itertools.groupby(block, _waits):
        if not waits:
            yield tuple(group)
        for statement in group if waits else ():
            if isinstance(statement, If | While):
                yield statement.test
                inner = (statement.then, statement.otherwise) if isinstance(statement, If) else (statement.body,)
                for part in inner:
                    yield from _stretches(part)


def _leaves_of(value: Expression) -> Iterator[Expression]:
    if isinstance(value.kind, tuple):
        for item in items_of(value):
            yield from _leaves_of(item)
    else:
        yield value


def _is_place(kind: Kind) -> bool:
    """Whether this is a record or a record's list, which stays where it is from turn to turn."""
    return kind not in (*NUMBERS, str) and not (is_buffer(kind) or isinstance(kind, ListOf))
