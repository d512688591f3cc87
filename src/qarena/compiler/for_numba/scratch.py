"""Where compiled code keeps the lists that it makes. Other back ends leave that to their garbage collectors.

Lists are taken one after another from scratch memory, which is all given up when the turn ends. A function or a
loop's pass gives up its own part sooner, if none of its lists can outlive it.
"""

import dataclasses
from collections.abc import Iterator
from typing import Any

from qarena.compiler.checker.fields import field_of
from qarena.compiler.checker.kinds import Kind, ListOf, leaves
from qarena.compiler.checker.program import (
    Ambient,
    Assign,
    Block,
    Call,
    Count,
    Evaluate,
    Function,
    Item,
    Keep,
    Local,
    Node,
    Operation,
    Return,
    Statement,
    Variable,
    While,
    ends,
    rewritten,
    walk,
)
from qarena.compiler.checker.values import temporary
from qarena.compiler.passes.ambient import PLACE
from qarena.core.console import Console
from qarena.core.records import Record


class Scratch(Record):
    """Addresses. The first lists are on the stack, and a larger area is allocated only if they outgrow it."""

    top: int
    end: int
    spare: int


_NEEDS = {"list": (Scratch, PLACE), "append": (Scratch, PLACE), "say": (Console,), "is_heard": (Console,)}


def with_scratch(function: Function, is_entry: bool) -> Function:
    """Also gives `print` its console. The functions that it calls must be lowered already."""
    if not (_makes_lists(function.body) or any(_name(node) in _NEEDS for node in walk(function.body))):
        return function
    everywhere = list(_variables(function.body))

    def provided(node: Node) -> Any:
        if isinstance(node, Operation) and node.name in _NEEDS:
            return dataclasses.replace(node, operands=(*map(Ambient, _NEEDS[node.name]), *node.operands))
        if isinstance(node, While | Count) and _makes_lists(node.body) and _keeps_no_list(node.body, everywhere):
            mark, release = _marked()
            return *mark, dataclasses.replace(node, body=(*release, *node.body))
        return node

    body = rewritten(function.body, provided)
    if is_entry and _makes_lists(body):
        opening, closing = (Evaluate(Operation(None, name, (Ambient(Scratch),))) for name in ("open", "close"))
        body = (opening, *_finally(body, (closing,)))
    elif _makes_lists(body) and not _has_list(function.result) and not _grows_others(function.body):
        mark, release = _marked()
        body = (*mark, *_finally(body, release))
    return dataclasses.replace(function, body=body)


def _name(node: Node) -> str:
    return node.name if isinstance(node, Operation) else ""


def _has_list(kind: Kind) -> bool:
    return any(isinstance(leaf, ListOf) for leaf in leaves(kind))


def _makes_lists(block: Block) -> bool:
    nodes = list(walk(block))
    is_called = any(isinstance(node, Call) and Scratch in node.function.ambient for node in nodes)
    return is_called or any(_name(node) in ("list", "append") for node in nodes)


def _variables(block: Block) -> Iterator[Variable]:
    return (node.variable for node in walk(block) if isinstance(node, Local | Keep) and _has_list(node.kind))


def _assignments(block: Block) -> Iterator[tuple[Variable, Node]]:
    for node in walk(block):
        match node:
            case Assign(Local(kind, variable), value) | Keep(kind, variable, value) if _has_list(kind):
                yield variable, value


def _grows_others(block: Block) -> bool:
    """Whether this code may put new memory in a list that it has not made itself."""
    assignments = list(_assignments(block))
    own = {variable for variable, _ in assignments} - {v for v, value in assignments if _name(value) != "list"}
    for node in walk(block):
        match node:
            case Operation(_, "append", (*_, items, _)):
                grown = [items]
            case Assign(Item(kind, items), _) if _has_list(kind):
                grown = [items]
            case Call(_, callee, arguments) if any(_has_list(p.kind) for p in callee.parameters):
                grown = [value for value in arguments if _has_list(value.kind)] if _grows_others(callee.body) else []
            case _:
                grown = []
        if any(not (isinstance(items, Local) and items.variable in own) for items in grown):
            return True
    return False


def _keeps_no_list(body: Block, everywhere: list[Variable]) -> bool:
    inside = list(_variables(body))
    is_inner = all(inside.count(variable) == everywhere.count(variable) for variable, _ in _assignments(body))
    return is_inner and not _grows_others(body)


def _marked() -> tuple[Block, Block]:
    """What notes how much is in use, and what goes back to that."""
    pairs = [(temporary(name, int), field_of(Ambient(Scratch), name)) for name in ("top", "end")]
    return tuple(Assign(mark, field) for mark, field in pairs), tuple(Assign(field, mark) for mark, field in pairs)


def _finally(body: Block, last: Block) -> Block:
    def leaving(node: Node) -> Any:
        if not isinstance(node, Return):
            return node
        result = node.value and temporary("result", node.value.kind)
        holding: list[Statement] = [Assign(result, node.value)] if result and node.value else []
        return *holding, *last, Return(result)

    return (*rewritten(body, leaving), *(() if ends(body) else last))
