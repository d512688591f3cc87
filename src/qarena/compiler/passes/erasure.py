"""Replace the kinds that only the checker knows by the plain ones that hold their values."""

import dataclasses
import functools

from qarena.compiler.checker.kinds import NUMBERS, Kind, plain
from qarena.compiler.checker.program import (
    Cast,
    Constant,
    Count,
    Expression,
    Function,
    Keep,
    Local,
    Node,
    Operation,
    Pack,
    Variable,
    rewritten,
)


def blank_of(kind: Kind) -> Expression:
    if isinstance(kind, tuple):
        return Pack(kind, tuple(map(blank_of, kind)))
    return Constant(kind, kind()) if kind in (*NUMBERS, str) else Operation(kind, "blank", ())


def erased(function: Function) -> Function:
    @functools.cache
    def twin(variable: Variable) -> Variable:
        return dataclasses.replace(variable, kind=plain(variable.kind))

    def erase(node: Node) -> Node:
        match node:
            case Cast(_, value):
                return value
            case Operation(kind, "blank"):
                return blank_of(plain(kind))
            case Local(kind, variable) | Keep(kind, variable):
                return dataclasses.replace(node, kind=plain(kind), variable=twin(variable))
            case Count(counter):
                return dataclasses.replace(node, counter=twin(counter))
            case Expression(kind) if plain(kind) != kind:
                return dataclasses.replace(node, kind=plain(kind))
        return node

    parameters, body = tuple(map(twin, function.parameters)), rewritten(function.body, erase)
    return dataclasses.replace(function, parameters=parameters, result=plain(function.result), body=body)
