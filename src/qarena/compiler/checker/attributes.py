"""`owner.name`: a record's field, a member of a constant, a property, or a part of a named tuple."""

import inspect
from types import FunctionType, ModuleType
from typing import Any

from qarena.compiler.checker import advice, sequences
from qarena.compiler.checker.constants import constant, each, known
from qarena.compiler.checker.fields import field_of
from qarena.compiler.checker.kinds import Filled, Kind, Labelled, OneOf, describe, is_array, is_record, labels_of
from qarena.compiler.checker.mistakes import Mistake, nearest
from qarena.compiler.checker.program import Constant, Expression
from qarena.compiler.checker.scope import Scope
from qarena.compiler.checker.values import item_of, packed, seen_as
from qarena.compiler.stand_ins import arrays
from qarena.core.records import Record, fields

MISSING = object()


def class_of(kind: Kind) -> Any:
    """The class whose methods a value of this kind has, if it is a record, a named tuple or a dataclass."""
    return kind if is_record(kind) else kind.maker if isinstance(kind, Labelled) and labels_of(kind.maker) else None


def member_of(kind: Kind, name: str) -> Any:
    """What that class itself holds under `name`, or MISSING."""
    is_field = name in (fields(kind) if is_record(kind) else labels_of(class_of(kind)))
    return MISSING if is_field or not class_of(kind) else inspect.getattr_static(class_of(kind), name, MISSING)


def attribute(scope: Scope, owner: Expression, name: str, written: str) -> Expression:
    """A field comes as the place that holds it, so that it can be assigned to."""
    kind = owner.kind
    if isinstance(kind, OneOf):
        return _of_constants(owner, name, written)
    if is_record(kind) and name in fields(kind):
        if name in kind._partly_filled and not (scope.is_library or scope.is_first_version):
            return seen_as(Filled(kind, name), owner)
        return field_of(owner, name)
    if isinstance(kind, Labelled) and name in labels_of(kind.maker):
        return item_of(owner, kind.labels.index(name))
    if is_array(kind) and name == "T":
        return scope.call(arrays.transpose, owner)
    if is_array(kind) and name == "shape":
        return (
            scope.call(arrays.shape, owner)
            if sequences.rank(scope, owner) > 1
            else packed([sequences.length(scope, owner)])
        )
    member = member_of(kind, name)
    if isinstance(member, property):
        return scope.call(member.fget, owner)
    if isinstance(member, FunctionType | staticmethod | classmethod) and not name.startswith("_"):
        raise Mistake(f"{written}.{name} is a method. Call it, with brackets after it")
    if member is not MISSING and not name.startswith("_"):
        return constant(member, name)
    if not class_of(kind):
        raise Mistake(f"{written} is {describe(kind)}, which has no field {name!r}")
    raise Mistake(f"{written} has no field {name!r}{nearest(name, fields(kind) if is_record(kind) else kind.labels)}")


def _of_constants(owner: Expression, name: str, written: str) -> Expression:
    holder = known(owner) if isinstance(owner, Constant) else None
    if isinstance(holder, ModuleType) and not hasattr(holder, name):
        raise advice.missing_member(holder, name)
    for value in owner.kind.values:
        if isinstance(value, Record) or (is_record(value) and name in fields(value)):
            raise Mistake(f"{written} cannot be used here; a record must come in as a parameter, such as `memory`")
    member = each(lambda value: getattr(value, name), owner, written=f"{written}.{name}")
    is_nameable = isinstance(member, Constant) and not isinstance(member.kind, OneOf)
    return constant(known(member), name) if isinstance(member, Constant) and is_nameable else member
