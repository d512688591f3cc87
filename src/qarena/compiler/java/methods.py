"""Typed functions as static Java methods."""

import inspect
from collections import Counter
from collections.abc import Iterator

from qarena.compiler.checker.kinds import NUMBERS, ListOf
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
    Function,
    If,
    Item,
    Keep,
    Local,
    Node,
    Operation,
    Return,
    Statement,
    Variable,
    While,
    walk,
)
from qarena.compiler.java.catalogue import Catalogue, Module
from qarena.compiler.java.expressions import ATOM, LEVELS, Expressions, holds_singles, sign_of
from qarena.compiler.java.text import Names, braced, comment, fits_int, literal, paragraphs

Scope = tuple[Variable, ...]
"""The variables that Java can see at some point."""


def module_class(catalogue: Catalogue, module: Module) -> list[str]:
    methods = [_Method(catalogue, function).lines() for function in module.methods]
    expressions = Expressions(catalogue, module, {})
    constants = [
        f"static final {_constant_type(catalogue, constant)} {name} = {expressions.written_out(constant)};"
        for name, constant in module.constants.items()
    ]
    summary = inspect.cleandoc(next(iter(module.methods)).python.__globals__.get("__doc__") or "")
    return comment(summary) + braced(f"final class {module.name}", paragraphs([constants, *methods]))


def _constant_type(catalogue: Catalogue, constant: Constant) -> str:
    return "int" if constant.kind is int and fits_int(constant.value) else catalogue.type(constant.kind)


def _mentions(code: Node | Block) -> Counter[Variable]:
    return Counter(node.variable for node in walk(code) if isinstance(node, Local | Keep))


def _inner_blocks(statement: Statement) -> list[Block]:
    if isinstance(statement, If):
        return [statement.then, statement.otherwise]
    return [statement.body] if isinstance(statement, While | Count) else []


class _Method:
    def __init__(self, catalogue: Catalogue, function: Function) -> None:
        self._catalogue, self._function = catalogue, function
        self._module = catalogue.module_of(function)
        self._names: dict[Variable, str] = {}
        self._expressions = Expressions(catalogue, self._module, self._names)
        self._pinned: Scope = ()  # what the enclosing for loops count on not to change
        self._total = _mentions(function.body)
        self._counters = {node.counter for node in walk(function.body) if isinstance(node, Count)}
        constants = [self._module.constant(node) for node in walk(function.body) if isinstance(node, Constant)]
        self._taken = [*catalogue.classes, *filter(None, constants)]

    def lines(self) -> list[str]:
        function = self._function
        parameters = [self._declared(p, function.parameters[:i]) for i, p in enumerate(function.parameters)]
        name = self._module.methods[function]
        head = f"static {self._catalogue.type(function.result)} {name}({', '.join(parameters)})"
        body = self._block(function.body, function.parameters)
        return comment(
            inspect.getdoc(function.python) or "" if function.name == function.python.__name__ else ""
        ) + braced(head, body)

    def _declared(self, variable: Variable, scope: Scope) -> str:
        """Give `variable` its name, and return its declaration."""
        self._names[variable] = Names([*self._taken, *map(self._names.__getitem__, scope)]).new(variable.name)
        return f"{self._catalogue.type(variable.kind)} {self._names[variable]}"

    def _block(self, block: Block, scope: Scope) -> list[str]:
        """Each variable is declared as late, and in as small a block, as holds all of its uses."""
        lines: list[str] = []
        for statement in block:
            prefix = ""
            for variable in self._first_needed(statement):
                if twin := next((seen for seen in scope if self._can_share(seen, variable)), None):
                    self._names[variable] = self._names[twin]
                    continue
                declaration, scope = self._declared(variable, scope), (*scope, variable)
                if isinstance(statement, Assign) and statement.target == Local(variable.kind, variable):
                    prefix = f"{self._catalogue.type(variable.kind)} "
                else:  # Java's proof that it gets a value is weaker than the checker's
                    lines.append(f"{declaration} = {literal(variable.kind()) if variable.kind in NUMBERS else 'null'};")
            first, *rest = self._statement(statement, scope)
            lines += [prefix + first, *rest]
        return lines

    def _can_share(self, seen: Variable, new: Variable) -> bool:
        """Whether the two are one variable in Python, and can be one in Java."""
        is_same = (seen.name, seen.kind) == (new.name, new.kind)
        return is_same and not (seen.temporary or new.temporary or seen in self._pinned)

    def _first_needed(self, statement: Statement) -> Iterator[Variable]:
        inner = [_mentions(block) for block in _inner_blocks(statement)]
        for variable in _mentions(statement):
            is_inner = any(mentions[variable] == self._total[variable] for mentions in inner)
            if variable not in self._names and variable not in self._counters and not is_inner:
                yield variable

    def _statement(self, statement: Statement, scope: Scope) -> list[str]:
        code = self._expressions.code
        match statement:
            case Assign():
                return [self._assignment(statement)]
            case Evaluate(value):
                is_call = isinstance(value, Call) or value.kind is None
                return [f"{code(value).text};" if is_call else f"Py.ignore({code(value).text});"]
            case If():
                return self._if(statement, scope)
            case While(test, body):
                if test != Constant(bool, True) and not _mentions(test) and _is_constant(test):
                    # javac would work out the test, and refuse the code that it makes unreachable.
                    test, body = Constant(bool, True), (If(Operation(bool, "not", (test,)), (Break(),)), *body)
                return braced(f"while ({code(test).text})", self._block(body, scope))
            case Count(counter, body=body):
                outer, self._pinned = self._pinned, (*scope, counter)
                lines = braced(self._for(statement, scope), self._block(body, (*scope, counter)))
                self._pinned = outer
                return lines
            case Return(Expression() as value):
                return [f"return {self._expressions.handed_over(value).text};"]
            case Fail(arguments):
                return [f"throw Py.failure({self._expressions.listed(arguments)});"]
        return [{Return: "return;", Break: "break;", Continue: "continue;"}[type(statement)]]

    def _assignment(self, assignment: Assign) -> str:
        target, value = assignment.target, assignment.value
        if isinstance(target, Item) and isinstance(target.items.kind, ListOf):
            items, index = self._expressions.code(target.items).at(ATOM), self._expressions.position(target.index)
            return f"{items}.set({index}, {self._expressions.boxed(value)});"
        spot = self._expressions.spot(target)
        if holds_singles(target):
            return f"{spot} = {self._expressions.code(value).cast('float').text};"
        if isinstance(value, Operation) and value.name in tuple("+-*/") and value.operands[0] == target:
            return f"{spot} {sign_of(value)}= {self._expressions.handed_over(value.operands[1]).text};"
        return f"{spot} = {self._expressions.handed_over(value).text};"

    def _if(self, statement: If, scope: Scope) -> list[str]:
        lines = braced(f"if ({self._expressions.code(statement.test).text})", self._block(statement.then, scope))
        otherwise = self._block(statement.otherwise, scope)
        if len(statement.otherwise) == 1 and otherwise[0].startswith("if ("):
            return [*lines[:-1], f"}} else {otherwise[0]}", *otherwise[1:]]
        return [*lines[:-1], *braced("} else", otherwise)] if otherwise else lines

    def _for(self, loop: Count, scope: Scope) -> str:
        start, stop, step = map(self._expressions.code, (loop.start, loop.stop, loop.step))
        declaration, name = self._declared(loop.counter, scope), self._names[loop.counter]
        rising, falling = (f"{name} {sign} {stop.at(LEVELS['<<'])}" for sign in "<>")
        if isinstance(loop.step, Constant):
            test = rising if loop.step.value > 0 else falling
        else:
            test = f"{step.at(LEVELS['<<'])} > 0 ? {rising} : {falling}"
        advance = {"1": "++", "-1": "--"}.get(step.text, f" += {step.text}")
        return f"for ({declaration} = {start.text}; {test}; {name}{advance})"


def _is_constant(test: Expression) -> bool:
    return not any(isinstance(node, Call) for node in walk(test))
