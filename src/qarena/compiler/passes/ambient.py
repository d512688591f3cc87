"""Hand down, as extra parameters, what code uses without being given it.

That is the count of its loops' passes, the stream for `random`, and for the library's functions the user's file and
line to blame a failure on. The entry point makes each record that nothing has provided.
"""

import dataclasses
from typing import Any

from qarena.compiler.checker.kinds import Kind
from qarena.compiler.checker.program import (
    Ambient,
    Assign,
    Call,
    Constant,
    Evaluate,
    Expression,
    Fail,
    Function,
    Local,
    Node,
    Operation,
    rewritten,
)
from qarena.compiler.checker.values import temporary
from qarena.compiler.passes.roles import USERS, Role
from qarena.compiler.source import place
from qarena.core.random import Rng
from qarena.errors import CodeError

PLACE = str
"""The kind of the text with which the message of a failure starts."""


def threaded(function: Function, role: Role, is_entry: bool) -> Function:
    used: dict[Kind, Local] = {}

    def ambient(kind: Kind, line: int) -> Expression:
        if kind is PLACE and role in USERS:
            return Constant(str, f"{place(function.python, line)}: ")
        if kind is PLACE and role is Role.LIBRARY:
            return Constant(str, "")
        return used.setdefault(kind, temporary("place" if kind is PLACE else kind.__name__.lower(), kind))

    def thread(node: Node) -> Node:
        match node:
            case Ambient(kind):
                return ambient(kind, node.line)
            case Call(_, callee, arguments) if callee.ambient:
                extra = (ambient(kind, node.line) for kind in callee.ambient)
                return dataclasses.replace(node, arguments=(*arguments, *extra))
            case Fail(arguments):
                return Fail((ambient(PLACE, node.line), *arguments))
        return node

    def provide(node: Node) -> Any:
        match node:
            case Evaluate(Operation(_, "provide", (record,))):
                return Assign(used.pop(record.kind), record) if record.kind in used else ()
        return node

    body = rewritten(rewritten(function.body, thread), provide)
    if is_entry:
        if Rng in used:
            raise CodeError(f"{place(function.python)}: `random` has no stream here. Use uniform(rng) from qarena")
        made = (Assign(local, Operation(kind, "new", ())) for kind, local in used.items())
        return dataclasses.replace(function, body=(*made, *body))
    parameters = (*function.parameters, *(local.variable for local in used.values()))
    return dataclasses.replace(function, parameters=parameters, body=body, ambient=tuple(used))
