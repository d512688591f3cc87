"""Replace the kinds that only the checker knows by the plain ones that hold their values."""

import dataclasses
import functools

from qarena.compiler.checker.kinds import plain
from qarena.compiler.checker.program import Cast, Count, Expression, Function, Keep, Local, Node, Variable, rewritten


def erased(function: Function) -> Function:
    @functools.cache
    def twin(variable: Variable) -> Variable:
        return dataclasses.replace(variable, kind=plain(variable.kind))

    def erase(node: Node) -> Node:
        match node:
            case Cast(_, value):
                return value
            case Local(kind, variable) | Keep(kind, variable):
                return dataclasses.replace(node, kind=plain(kind), variable=twin(variable))
            case Count(counter):
                return dataclasses.replace(node, counter=twin(counter))
            case Expression(kind) if plain(kind) != kind:
                return dataclasses.replace(node, kind=plain(kind))
        return node

    parameters, body = tuple(map(twin, function.parameters)), rewritten(function.body, erase)
    return dataclasses.replace(function, parameters=parameters, result=plain(function.result), body=body)
