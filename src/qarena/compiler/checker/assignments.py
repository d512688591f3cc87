"""Type the statements that give a variable, a field or an item a value."""

import ast
import dataclasses
from collections.abc import Iterator, Sequence

from qarena.compiler.checker import advice, calls, conversions, operators, sequences
from qarena.compiler.checker.definitions import Definition
from qarena.compiler.checker.expressions import Expressions
from qarena.compiler.checker.fields import loaded, stored
from qarena.compiler.checker.kinds import (
    NUMBERS,
    Labelled,
    ListOf,
    OneOf,
    describe,
    is_array,
    is_list,
    is_record,
    length_of,
)
from qarena.compiler.checker.mistakes import Mistake
from qarena.compiler.checker.program import (
    Assign,
    Call,
    Constant,
    Evaluate,
    Expression,
    Field,
    Item,
    Local,
    Pack,
    Statement,
    walk,
    writes,
)
from qarena.compiler.checker.values import Holding, held, items_of, packed, required, whole
from qarena.compiler.stand_ins import lists

Steps = Iterator[Statement]


def assign(scope: Expressions, target: ast.expr, value: Expression) -> Steps:
    match target:
        case ast.Name():
            _check_is_not_stale(scope, value)
            variable = scope.flow.variables[target]
            scope.give(variable, value.kind)
            yield Assign(Local(variable.kind, variable), scope.convert(value, variable.kind))
        case ast.Tuple(targets) | ast.List(targets):
            yield from _unpack(scope, targets, conversions.unwrapped(value, "what is unpacked"))
        case ast.Subscript(owner, ast.Slice() as limits):
            value = yield from held(value, "value")
            yield Evaluate(scope.call(lists.set_slice, _changeable(scope, owner), value, *scope.limits(limits)))
        case ast.Subscript(owner, index) if is_record(kind := scope.value(owner).kind) and hasattr(kind, "__setitem__"):
            value, items = (yield from held(value, "value")), scope.value(owner)
            yield Evaluate(scope.call(items.kind.__setitem__, items, scope.value(index), value))
        case _:
            spot = _spot(scope, target)
            if is_list(spot.kind):
                _check_has_no_other_name(scope, ast.unparse(target))
            # Python works out the value before the place where it goes.
            if writes(spot) or (writes(value) and _has_index(spot)):
                value = yield from held(value, "value", also_locals=True)
            yield from _store(scope, spot, value, target)


def _check_has_no_other_name(scope: Expressions, written: str) -> None:
    """A list is stored by copying its items over the old ones, which in Python another name would still have."""
    for node in scope.definition.nodes:
        match node:
            case ast.Assign([ast.Name()], value) | ast.Assign([ast.Tuple()], ast.Tuple() as value):
                if written in map(ast.unparse, getattr(value, "elts", [value])):
                    raise Mistake(f"this overwrites what line {node.lineno} names. There, write {written}.copy()")


def _check_is_not_stale(scope: Expressions, value: Expression) -> None:
    """An inner function holds the values of the variables that it uses, where Python's would see them change."""
    for node in walk(value):
        if isinstance(kind := getattr(node, "kind", None), Labelled) and isinstance(kind.maker, Definition):
            is_kept = kind == value.kind or (isinstance(value.kind, tuple) and kind in value.kind)
            for name in kind.labels if is_kept else ():
                if scope.definition.stores[name] > 1:
                    raise Mistake(f"this function uses {name}, which changes. Give {name} to it as an argument")


def _store(scope: Expressions, spot: Expression, value: Expression, target: ast.expr) -> Steps:
    if not (isinstance(spot, Item) and isinstance(spot.items.kind, ListOf)):
        yield from stored(scope, spot, value, ast.unparse(target))
    elif is_array(spot.kind):
        yield Evaluate(scope.call(lists.overwrite, spot, value))
    else:
        items, value = calls.fitted(scope, spot.items, value)
        yield Assign(Item(value.kind, items, spot.index), value)


def _unpack(scope: Expressions, targets: Sequence[ast.expr], value: Expression) -> Steps:
    if starred := [target for target in targets if isinstance(target, ast.Starred)]:
        raise advice.unsupported(starred[0])
    value = yield from _as_tuple(scope, value, len(targets))
    if isinstance(value, Pack):
        items = list(value.items)
        if any(_disturbs(target, items[index + 1 :]) for index, target in enumerate(targets)):
            for index, item in enumerate(value.items):
                items[index] = yield from held(item, "item", also_locals=True)
    else:
        is_reassigned = any(_disturbs(target, [value]) for target in targets)
        items = list(items_of((yield from held(value, "items", also_locals=is_reassigned))))
    for target, item in zip(targets, items, strict=True):
        yield from assign(scope, target, item)


def _as_tuple(scope: Expressions, value: Expression, count: int) -> Holding:
    if sequences.is_sequence(value.kind):
        value = conversions.opened(sequences.as_sequence(value))
    if not count or not sequences.is_sequence(value.kind) or length_of(value.kind) not in (None, count):
        raise Mistake(f"{count} values are needed, not {describe(value.kind)}")
    if isinstance(value.kind, tuple):
        return value
    items = yield from held(value, "items", also_locals=True)
    fits = operators.binary(scope, "==", sequences.length(scope, items), whole(count))
    yield Evaluate(required(whole(0), fits, f"{count} values are needed, and there are more or fewer"))
    parts = []
    for rank in range(count):
        parts.append((yield from held(sequences.nth(scope, items, whole(rank)), "item")))
    return packed(parts)


def _changeable(scope: Expressions, node: ast.expr) -> Expression:
    owner = scope.value(node)
    if isinstance(owner.kind, tuple | OneOf | Labelled):
        raise advice.cannot_change(ast.unparse(node))
    return owner


def _spot(scope: Expressions, target: ast.expr) -> Expression:
    """The field or item that is assigned to."""
    if isinstance(target, ast.Attribute | ast.Subscript):
        _changeable(scope, target.value)
    spot = scope.spot(target)
    if not isinstance(spot, Field | Item):
        raise advice.cannot_change(ast.unparse(target))
    if isinstance(spot, Field) and getattr(spot.record.kind, "_read_only", False) and not scope.is_library:
        raise Mistake(f"{ast.unparse(target)} can only be read. Give commands, and keep your own notes in Memory")
    return spot


def update(scope: Expressions, node: ast.AugAssign) -> Steps:
    target, sign = node.target, operators.SIGNS[type(node.op)]
    current, operand = scope.value(target), scope.value(node.value)
    if is_array(current.kind) or (isinstance(current.kind, ListOf) and sign == "+"):  # Python changes these in place
        items = yield from held(_changeable(scope, target), "items")
        if is_array(items.kind):
            yield Evaluate(scope.call(lists.overwrite, items, operators.binary(scope, sign, items, operand)))
            if isinstance(target, ast.Subscript) and isinstance(target.slice, ast.Slice):  # which was a copy
                yield from assign(scope, target, items)
        else:
            yield Evaluate(scope.call(lists.extend, items, operand))
    elif isinstance(target, ast.Name) or isinstance(current, Call) or is_list(current.kind):
        if writes(current):
            raise Mistake("this target cannot be picked by a call that changes a record. Give the index a name first")
        yield from assign(scope, target, operators.binary(scope, sign, current, operand))
    else:
        spot = _spot(scope, target)
        if isinstance(spot, Field) and writes((spot, operand)):
            spot = dataclasses.replace(spot, record=(yield from held(spot.record, "record")))
        elif isinstance(spot, Item) and writes((spot, operand)):
            items = yield from held(spot.items, "items")
            spot = dataclasses.replace(spot, items=items, index=(yield from held(spot.index, "index")))
        current = conversions.unwrapped(loaded(spot), ast.unparse(target))
        yield from _store(scope, spot, operators.binary(scope, sign, current, operand), target)


def _disturbs(target: ast.expr, later: Sequence[Expression]) -> bool:
    """Whether it could matter if `target` is assigned before `later` are evaluated, and not after."""
    nodes = list(walk(tuple(later)))
    if isinstance(target, ast.Name):
        return any(isinstance(node, Local) and node.variable.name == target.id for node in nodes)
    if not isinstance(target, ast.Attribute) or any(isinstance(part, ast.Call) for part in ast.walk(target)):
        return bool(nodes)
    arguments = [argument for node in nodes if isinstance(node, Call) for argument in node.arguments]
    is_read = any(isinstance(node, Field) and node.name == target.attr for node in nodes)
    return is_read or any(argument.kind not in NUMBERS for argument in arguments)


def _has_index(spot: Expression) -> bool:
    return not all(isinstance(node, Field | Local | Constant) for node in walk(spot))
