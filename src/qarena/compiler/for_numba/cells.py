"""Numba loses the value of a `:=` expression. So a variable that is assigned inside an expression lives in a cell."""

import dataclasses

from qarena.compiler.checker.program import Assign, Evaluate, Function, Keep, Local, Node, Operation, rewritten, walk
from qarena.compiler.checker.values import temporary


def with_cells(function: Function) -> Function:
    kept = dict.fromkeys(node.variable for node in walk(function.body) if isinstance(node, Keep))
    cells = {variable: temporary(variable.name, variable.kind) for variable in kept}

    def through_cell(node: Node) -> Node:
        match node:
            case Keep(kind, variable, value):
                return Operation(kind, "keep", (cells[variable], value))
            case Local(kind, variable) if variable in cells:
                return Operation(kind, "kept", (cells[variable],))
            case Assign(Operation(kind, "kept", (cell,)), value):
                return Evaluate(Operation(kind, "keep", (cell, value)))
        return node

    made = [Assign(cell, Operation(cell.kind, "cell", ())) for cell in cells.values()]
    given = [Local(parameter.kind, parameter) for parameter in function.parameters if parameter in cells]
    filled = [Evaluate(Operation(local.kind, "keep", (cells[local.variable], local))) for local in given]
    return dataclasses.replace(function, body=(*made, *filled, *rewritten(function.body, through_cell)))
