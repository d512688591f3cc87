"""Calls of functions, methods and classes, once their arguments are typed."""

import dataclasses
import inspect
from collections.abc import Mapping, Sequence, Set
from types import FunctionType, MethodType
from typing import Any, NamedTuple

import numpy as np

from qarena.compiler.checker import advice, attributes, conversions, operations, sequences, texts
from qarena.compiler.checker.built_ins import built_in, check_arguments
from qarena.compiler.checker.constants import constant, each, is_finite, known
from qarena.compiler.checker.definitions import Definition
from qarena.compiler.checker.fields import loaded
from qarena.compiler.checker.flow import CHANGING_METHODS
from qarena.compiler.checker.kinds import (
    Labelled,
    ListOf,
    Maybe,
    OneOf,
    common,
    describe,
    is_array,
    is_made_by,
    is_numeric,
    is_record,
    labels_of,
)
from qarena.compiler.checker.mistakes import Mistake
from qarena.compiler.checker.program import Constant, Expression, Operation
from qarena.compiler.checker.scope import Scope
from qarena.compiler.checker.values import items_of, labelled, once, packed, unlabelled
from qarena.compiler.source import is_foreign, is_stand_in, is_trusted
from qarena.compiler.stand_ins import arrays, lists
from qarena.core.named import Named

_WITH_METHODS = (str, tuple, list, range, Mapping, Set, np.ndarray, Named)


class Arguments(NamedTuple):
    positional: Sequence[Expression]
    named: Mapping[str, Expression]

    def after(self, *first: Expression) -> "Arguments":
        return Arguments([*first, *self.positional], self.named)

    def each(self, change: Any) -> "Arguments":
        return Arguments([*map(change, self.positional)], {name: change(v) for name, v in self.named.items()})


def call(scope: Scope, function: Expression, arguments: Arguments, written: str) -> Expression:
    kind = function.kind
    if isinstance(kind, Labelled) and isinstance(kind.maker, Definition):
        return scope.call_with(kind.maker, *arguments.after(*items_of(function)))
    if not isinstance(kind, OneOf) or not any(map(callable, kind.values)):
        raise Mistake(f"{written} is {describe(kind)}, not a function")
    if isinstance(function, Constant):
        return _call_of(scope, known(function), arguments, written)
    return _one_of_several(scope, function, arguments)


def is_compiled(function: Any) -> bool:
    """Whether the checker reads the source of `function`."""
    return isinstance(function, Definition) or (isinstance(function, FunctionType) and not is_foreign(function))


def _call_of(scope: Scope, function: Any, arguments: Arguments, written: str) -> Expression:
    if isinstance(function, MethodType) and is_compiled(function.__func__):
        return _call_of(scope, function.__func__, arguments.after(constant(function.__self__)), written)
    if labels_of(function) and isinstance(function, type):
        return _instance(function, arguments)
    present = arguments.each(lambda value: conversions.unwrapped(value, f"an argument of {written}()"))
    takes_none = function in (str, bool, lists.present) if isinstance(function, type | FunctionType) else False
    if result := built_in(scope, function, *(arguments if takes_none else present)):
        return result  # type: ignore[no-any-return]
    if not is_compiled(function):
        owner, name = getattr(function, "__self__", None), getattr(function, "__name__", "")
        if isinstance(owner, _WITH_METHODS):  # as in key=SCORES.get
            return method(scope, constant(owner), name, arguments, written)
        raise advice.unsupported_call(written, function)
    if isinstance(function, FunctionType) and is_trusted(function) and not (is_stand_in(function) or scope.is_library):
        arguments = present.each(_plainly)
    return scope.call_with(function, *arguments)


def _plainly(value: Expression) -> Expression:
    """As the library takes it, so that its functions are typed for few kinds."""
    return conversions.number(value, "this") if is_numeric(value.kind) else value


def _one_of_several(scope: Scope, function: Expression, arguments: Arguments) -> Expression:
    """A function that calls each in its turn is written for the purpose."""
    given = [f"argument{place}" for place in range(len(arguments.positional))]
    passed = ", ".join([*given, *(f"{name}={name}" for name in arguments.named)])
    distinct = list({id(option): option for option in function.kind.values}.values())
    lines = [f" if _chosen is _all[{place}]: return _all[{place}]({passed})" for place in range(len(distinct) - 1)]
    head = f"def chosen({', '.join(['_all', '_chosen', *given, *arguments.named])}):"
    text = "\n".join([head, *lines, f" return _all[-1]({passed})"])
    chooser = scope.program.written(scope.definition.python, text, scope.line)
    return scope.call_with(chooser, *arguments.after(constant(tuple(distinct)), function))


def _instance(maker: type, arguments: Arguments) -> Expression:
    """A named tuple or a dataclass that is made while playing."""
    if hasattr(maker, "__post_init__"):
        raise Mistake(f"{maker.__name__} cannot be made while playing, since it has a __post_init__")
    try:
        given = inspect.signature(maker).bind(*arguments.positional, **arguments.named).arguments
    except TypeError as error:
        raise Mistake(f"{maker.__name__}({', '.join(labels_of(maker))}): {error}") from None
    defaults = dict(getattr(maker, "_field_defaults", {}))
    if dataclasses.is_dataclass(maker):
        defaults = {f.name: f.default for f in dataclasses.fields(maker) if f.default is not dataclasses.MISSING}
    if lacking := [label for label in labels_of(maker) if label not in (*given, *defaults)]:
        raise Mistake(f"{maker.__name__}() must be given {lacking[0]} when it is made while playing")
    operations.check_order(arguments.named, labels_of(maker))
    return labelled(maker, labels_of(maker), (given.get(n) or constant(defaults[n]) for n in labels_of(maker)))


def method(scope: Scope, owner: Expression, name: str, arguments: Arguments, written: str) -> Expression:
    """`owner.name(...)`, where the code calls the owner `written`."""
    kind, whole = owner.kind, f"{written}.{name}"
    member = attributes.member_of(kind, name)
    if isinstance(member, FunctionType) and not is_foreign(member):
        return scope.call_with(member, *arguments.after(owner))
    if isinstance(member, staticmethod | classmethod):
        return _call_of(scope, getattr(attributes.class_of(kind), name), arguments, whole)
    if name == "format" and texts.is_text(kind) and isinstance(owner, Constant):
        return texts.filled_in(known(owner), *arguments)
    if isinstance(kind, OneOf):
        if all(is_compiled(inspect.getattr_static(type(value), name, None)) for value in kind.values):
            if len(methods := {getattr(type(value), name) for value in kind.values}) == 1:
                return _call_of(scope, methods.pop(), arguments.after(owner), whole)
            first, later = once(owner, "owner")
            return call(scope, each(lambda value: getattr(type(value), name), first), arguments.after(later), whole)
        if not kind.all_are(_WITH_METHODS) or all(name in labels_of(type(value)) for value in kind.values):
            return call(scope, attributes.attribute(scope, owner, name, written), arguments, whole)
        if name in CHANGING_METHODS:
            raise advice.cannot_change(written)
        if is_finite(*arguments.positional) and not arguments.named and not (name == "get" and _has_action(arguments)):
            return each(lambda value, *rest: _result(value, name, rest), owner, *arguments.positional, written=whole)
    if result := _of_sequence(scope, owner, name, arguments):
        return result
    if is_record(kind) and name not in dir(kind):
        raise advice.missing_method(kind, name, written)
    if not attributes.class_of(kind):
        raise advice.unsupported_method(whole, name, kind)
    return call(scope, loaded(attributes.attribute(scope, owner, name, written)), arguments, whole)


def _has_action(arguments: Arguments) -> bool:
    return any(isinstance(value.kind, OneOf) and value.kind.all_are(Named) for value in arguments.positional)


def _result(value: Any, name: str, arguments: Sequence[Any]) -> Any:
    result = getattr(value, name)(*arguments)
    return list(result) if name in ("keys", "values", "items") else result


def _of_sequence(scope: Scope, owner: Expression, name: str, arguments: Arguments) -> Expression | None:
    kind = owner.kind
    if sequences.is_mapping(kind):
        if is_made_by(kind, dict) and name in ("keys", "values", "items"):
            keys, values = map(constant, kind.labels), items_of(owner)
            pairs = packed(map(packed, zip(keys, values, strict=True)))
            return pairs if name == "items" else unlabelled(owner) if name == "values" else constant(kind.labels)
        return scope.call_with(lists.get, *arguments.after(owner)) if name == "get" else None
    if isinstance(kind, ListOf) and not kind.is_array:
        if name == "append" and len(arguments.positional) == 1:
            return appended(scope, owner, *arguments.positional)
        if name == "pop" and scope.definition.python in (lists.pop, lists.clear):
            return Operation(kind.item, "pop", (owner,))
        if name in lists.CHANGING:
            return scope.call_with(lists.CHANGING[name], *arguments.after(owner))
    methods = {**lists.READING, **arrays.METHODS} if is_array(kind) else lists.READING
    is_offered = sequences.is_sequence(kind) and name in methods
    if not is_offered:
        return None
    check_arguments(name, methods[name], *arguments.after(owner))
    return scope.call_with(methods[name], *arguments.after(owner))


def appended(scope: Scope, items: Expression, item: Expression) -> Expression:
    items, item = fitted(scope, items, item)
    return Operation(None, "append", (items, item))


def fitted(scope: Scope, items: Expression, item: Expression) -> tuple[Expression, Expression]:
    """A list and what is put in it, with one kind for the items of both."""
    if items.kind.is_array and not isinstance(item.kind, Maybe) and is_numeric(item.kind):
        item = conversions.number(item, "an array")
    wider = common([items.kind.item or item.kind, item.kind], "an item of this list")
    return scope.convert(items, dataclasses.replace(items.kind, item=wider)), scope.convert(item, wider)
