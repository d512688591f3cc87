"""What is known inside the one function that is being typed, and how it calls others."""

import ast
import dataclasses
from collections.abc import Mapping, Sequence
from types import FunctionType
from typing import Any, Protocol

from qarena.compiler.checker import conversions, operations
from qarena.compiler.checker.constants import constant
from qarena.compiler.checker.definitions import Definition
from qarena.compiler.checker.flow import Flow
from qarena.compiler.checker.kinds import Kind, ListOf, Paused, common, describe
from qarena.compiler.checker.mistakes import Finding, Mistake, Step
from qarena.compiler.checker.program import Call, Expression, Function, Item, Local, Operation, Variable
from qarena.compiler.checker.values import packed, seen_as
from qarena.compiler.source import is_stand_in, is_trusted
from qarena.compiler.stand_ins import lists
from qarena.core.partial_lists import has_first_meaning


class Program(Protocol):
    """What all functions of a program share."""

    def typed(self, definition: Definition, kinds: tuple[Kind, ...]) -> Function: ...

    def definition(self, function: FunctionType) -> Definition: ...

    def written(self, owner: FunctionType, text: str, line: int) -> Definition: ...


class Scope:
    def __init__(self, definition: Definition, program: Program, flow: Flow) -> None:
        self.definition, self.program, self.flow = definition, program, flow
        self.is_library = is_trusted(definition.python)
        self.is_first_version = has_first_meaning(definition.python.__globals__)
        self.line = definition.node.lineno
        self.findings: list[Finding] = []
        self.has_widened = False
        """Whether a kind that code may have relied on has changed, so that the function must be typed again."""
        self.latest_of_users: Function | None = None
        """Among the functions that this one has called."""

    def note(self, mistake: Mistake) -> None:
        if mistake.cause:
            self._add(Finding(mistake.cause, ()), mistake.line or self.line)

    def _add(self, finding: Finding, line: int) -> None:
        is_adapter = self.is_library and not is_stand_in(self.definition.python)
        if is_adapter and not finding.users_steps and (blamed := self.latest_of_users):
            # The library could not use what the user's function gave.
            cause = f"{blamed.name}() returns {describe(blamed.result)}, but {finding.cause}"
            finding = Finding(cause, (Step(blamed.python, blamed.name, None),))
        step = Step(self.definition.python, self.definition.node.name, line)
        self.findings.append(Finding(finding.cause, (*finding.steps, step)))

    def give(self, variable: Variable, kind: Kind) -> None:
        """Let `variable` hold values of `kind` too."""
        wider = common([variable.kind or kind, kind], variable.name)
        self.has_widened |= variable.kind not in (None, wider)
        variable.kind = wider

    def widen(self, items: Expression, kind: ListOf) -> bool:
        """Make a list one of `kind` from its start, if it is a local or in one."""
        match items:
            case Local(_, variable) if not variable.temporary:
                self.give(variable, kind)
                return True
            case Item(_, outer) if isinstance(outer.kind, ListOf):
                return self.widen(outer, dataclasses.replace(outer.kind, item=kind))
        return False

    def convert(self, value: Expression, kind: Kind) -> Expression:
        """As in `conversions`, and for lists too. A list that has other names cannot simply be copied."""
        if value.kind == kind or not (isinstance(value.kind, ListOf) and isinstance(kind, ListOf)):
            return conversions.convert(value, kind)
        if isinstance(value, Operation) and value.name == "list":
            return Operation(kind, "list", tuple(self.convert(item, kind.item) for item in value.operands))
        is_new = isinstance(value, Call) and (is_stand_in(value.function.python) or not _takes_lists(value))
        if is_new or self.definition.python is lists.refilled:
            return self.call(lists.refilled, Operation(kind, "list", ()), value)
        if not value.kind.is_array and self.widen(value, kind):
            return seen_as(kind, value)
        raise Mistake(f"{describe(value.kind)} of ints cannot take floats. Make it of floats from the start")

    def call(self, function: Any, *arguments: Expression, **named: Expression) -> Expression:
        """`function` is a Python function or a definition."""
        return self.call_with(function, arguments, named)

    def call_with(self, function: Any, positional: Sequence[Expression], named: Mapping[str, Expression]) -> Expression:
        definition = function if isinstance(function, Definition) else self.program.definition(function)
        arguments = _bound(definition, positional, named)
        callee = self.program.typed(definition, tuple(argument.kind for argument in arguments))
        for finding in callee.findings:
            self._add(finding, self.line)
        if not is_trusted(callee.python):
            self.latest_of_users = callee
        if callee.findings and callee.result is None:
            raise Mistake
        wanted = [parameter.kind for parameter in callee.parameters]
        result = Paused(callee.result) if callee.is_generator else callee.result
        return Call(result, callee, tuple(map(self.convert, arguments, wanted)))


def _takes_lists(call: Call) -> bool:
    is_comprehension = call.function.name == "comprehension"
    return not is_comprehension and any(isinstance(argument.kind, ListOf) for argument in call.arguments)


def _bound(definition: Definition, positional: Sequence[Expression], named: Mapping[str, Expression]) -> list[Any]:
    """A value for each of the function's parameters."""
    signature, name = definition.signature, definition.node.name
    if definition.node.args.kwarg:
        raise Mistake(f"{name}() has ** among its parameters, which robots cannot use. Name each of them")
    try:
        given = signature.bind(*positional, **named).arguments
    except TypeError as error:
        raise Mistake(f"{name}({', '.join(signature.parameters)}): {error}") from None
    operations.check_order(named, list(given))
    arguments = []
    for node, parameter in zip(definition.parameters, signature.parameters.values(), strict=True):
        if parameter.kind is parameter.VAR_POSITIONAL:
            argument = packed(given[node.arg]) if node.arg in given else constant(())
        else:
            argument = given.get(node.arg) or constant(parameter.default)
        # The library's messages are passed along, so that it is not typed again for each.
        is_message = isinstance(node.annotation, ast.Name) and node.annotation.id == "str"
        arguments.append(
            conversions.convert(argument, str) if is_message and is_trusted(definition.python) else argument
        )
    return arguments
