"""Count the passes of all of a user's loops together, so that a turn that would never end stops within seconds."""

import dataclasses
from typing import Any

from qarena.compiler.checker.program import (
    Ambient,
    Assign,
    Block,
    Break,
    Call,
    Constant,
    Count,
    Delegate,
    Evaluate,
    Expression,
    Function,
    Local,
    Node,
    Return,
    Statement,
    While,
    Yield,
    reachable,
    rebuilt,
    walk,
)
from qarena.compiler.checker.values import temporary
from qarena.compiler.passes import guards
from qarena.compiler.passes.roles import USERS, Guards, Role
from qarena.compiler.source import is_stand_in, is_trusted

MAX_PASSES = 100_000_000
LIBRARY_PASSES = 100
"""What a pass counts for if it calls the library's own loops, such as a search, which do not count themselves."""


def counted(function: Function, role: Role, calls: Guards) -> Function:
    def spend(loop: Statement, start: Expression | int, stop: Expression | int, limit: int) -> Statement:
        return Evaluate(calls.call(guards.spend, Ambient(guards.Passes), start, stop, limit), line=loop.line)

    def visit(node: Node, is_inner: bool = False) -> Any:
        if not isinstance(node, While | Count):
            return rebuilt(node, lambda part: visit(part, is_inner)) if isinstance(node, Statement) else node
        body: Block = rebuilt(node.body, lambda part: visit(part, is_inner or isinstance(node, While)))
        # An outermost `while` is the likeliest to be endless, so it runs out first and gets the blame.
        limit = MAX_PASSES if isinstance(node, While) and not is_inner and role in USERS else 2 * MAX_PASSES
        cost = LIBRARY_PASSES if _calls_library_loops(node) else 1
        if isinstance(node, While) or cost > 1 or not _runs_to_its_end(node):
            return dataclasses.replace(node, body=(spend(node, 0, cost, limit), *body))
        # Counted all at once, the loop stays as fast as it was.
        start, holding = node.start, []
        if not isinstance(start, Constant | Local):
            start = temporary("start", int)
            holding.append(Assign(start, node.start, line=node.line))
        return *holding, spend(node, start, node.stop, limit), dataclasses.replace(node, start=start, body=body)

    return (
        dataclasses.replace(function, body=rebuilt(function.body, visit))
        if role in (*USERS, Role.STAND_IN)
        else function
    )


def _runs_to_its_end(loop: Count) -> bool:
    return loop.step == Constant(int, 1) and not any(
        isinstance(node, Break | Return | Yield | Delegate) for node in walk(loop.body)
    )


def _calls_library_loops(loop: While | Count) -> bool:
    called = reachable(*(node.function for node in walk(loop) if isinstance(node, Call)))
    own = [f for f in called if is_trusted(f.python) and not is_stand_in(f.python)]
    return any(isinstance(node, While) for function in own for node in walk(function.body))
