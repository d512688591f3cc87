"""Teach Numba about records. A record or a fixed list is a bare pointer; a buffer is a pointer and a length."""

import ctypes
import functools
import operator
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.imputils import RefType, iternext_impl
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_getattr, infer_global
from numba.extending import (
    lower_builtin,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    register_model,
)

from qarena.core.records import Buffer, Record, fields, offset_of

BYTE, INT = ir.IntType(8), ir.IntType(64)
ADDRESS = BYTE.as_pointer()
STORED = {
    ctypes.c_int64: types.int64,
    ctypes.c_double: types.float64,
    ctypes.c_float: types.float32,
    ctypes.c_bool: types.boolean,
}


class Memory(types.Type):  # type: ignore[misc]
    def __init__(self, ctype: Any) -> None:
        self.ctype = ctype
        super().__init__(f"{ctype.__name__}@{id(ctype):x}")


class RecordType(Memory):
    pass


class ListIterator(types.SimpleIteratorType):  # type: ignore[misc]
    def __init__(self, items: "ListType") -> None:
        self.items = items
        super().__init__(f"iterator({items})", numba_type(items.element))


class ListType(Memory, types.IterableType):  # type: ignore[misc]
    @property
    def iterator_type(self) -> ListIterator:
        return ListIterator(self)

    @property
    def element(self) -> Any:
        return self.ctype._type_

    def address_and_length(self, builder: Any, value: Any) -> tuple[Any, Any]:
        return value, INT(self.ctype._length_)


class BufferType(ListType):
    @property
    def element(self) -> Any:
        return self.ctype.element

    def address_and_length(self, builder: Any, value: Any) -> tuple[Any, Any]:
        return builder.extract_value(value, 0), builder.extract_value(value, 1)


@register_model(RecordType)
@register_model(ListType)
class _PointerModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, ADDRESS)


@register_model(BufferType)
class _BufferModel(models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, [("data", types.voidptr), ("length", types.int64)])


@register_model(ListIterator)
class _IteratorModel(models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, [("items", kind.items), ("next", types.EphemeralPointer(types.int64))])


@functools.cache
def numba_type(ctype: Any) -> Any:
    """The type of what compiled code gets when it reads memory of this ctypes type."""
    if ctype in STORED:
        return types.float64 if ctype is ctypes.c_float else STORED[ctype]
    if issubclass(ctype, Buffer):
        return BufferType(ctype)
    return ListType(ctype) if issubclass(ctype, ctypes.Array) else RecordType(ctype)


def tagged(builder: Any, access: Any, name: str) -> Any:
    """Tell LLVM that differently named fields never overlap, so that it keeps their values in registers."""
    module = builder.module
    kind = module.add_metadata([name, module.add_metadata(["qarena"]), INT(0)])
    access.set_metadata("tbaa", module.add_metadata([kind, kind, INT(0)]))
    return access


def _load(context: Any, builder: Any, address: Any, ctype: Any, name: str) -> Any:
    def read(kind: Any, offset: int = 0) -> Any:
        pointer = builder.bitcast(builder.gep(address, [INT(offset)], inbounds=True), kind.as_pointer())
        return tagged(builder, builder.load(pointer), name)

    if ctype in STORED:
        model = context.data_model_manager[STORED[ctype]]
        value = model.from_data(builder, read(model.get_data_type()))
        return context.cast(builder, value, STORED[ctype], numba_type(ctype))
    if issubclass(ctype, Buffer):
        return cgutils.make_anonymous_struct(builder, [read(ADDRESS), read(INT, 8)])
    return address


def store(context: Any, builder: Any, address: Any, ctype: Any, name: str, value: Any, kind: Any) -> None:
    model = context.data_model_manager[STORED[ctype]]
    data = model.as_data(builder, context.cast(builder, value, kind, STORED[ctype]))
    tagged(builder, builder.store(data, builder.bitcast(address, data.type.as_pointer())), name)


def copy_fields(context: Any, builder: Any, record: RecordType, target: Any, source: Any) -> None:
    """Copy a record of plain numbers one by one. A block copy stalls until earlier writes to them have landed."""
    for name, ctype in fields(record.ctype).items():
        value = _get_field(context, builder, record, source, name)
        store(context, builder, *_field(builder, record, target, name), value, numba_type(ctype))


@infer_getattr
class _Fields(AttributeTemplate):  # type: ignore[misc]
    key = RecordType

    def generic_resolve(self, record: RecordType, name: str) -> Any:
        ctype = fields(record.ctype).get(name) if issubclass(record.ctype, Record) else None
        return ctype and numba_type(ctype)


def _field(builder: Any, record: RecordType, value: Any, name: str) -> tuple[Any, Any, str]:
    address = builder.gep(value, [INT(offset_of(record.ctype, name))], inbounds=True)
    return address, fields(record.ctype)[name], name


@lower_getattr_generic(RecordType)
def _get_field(context: Any, builder: Any, record: RecordType, value: Any, name: str) -> Any:
    return _load(context, builder, *_field(builder, record, value, name))


@lower_setattr_generic(RecordType)
def _set_field(context: Any, builder: Any, signature: Any, args: Any, name: str) -> None:
    store(context, builder, *_field(builder, signature.args[0], args[0], name), args[1], signature.args[1])


@infer_global(len)
class _Length(AbstractTemplate):  # type: ignore[misc]
    def generic(self, args: Any, keywords: Any) -> Any:
        return types.int64(*args) if isinstance(args[0], ListType) else None


@infer_global(operator.getitem)
class _GetItem(AbstractTemplate):  # type: ignore[misc]
    def generic(self, args: Any, keywords: Any) -> Any:
        if isinstance(args[0], ListType) and isinstance(args[1], types.Integer | types.Boolean):
            return numba_type(args[0].element)(args[0], types.int64)
        return None


@infer_global(operator.setitem)
class _SetItem(AbstractTemplate):  # type: ignore[misc]
    def generic(self, args: Any, keywords: Any) -> Any:
        if isinstance(args[0], ListType) and args[0].element in STORED:
            return types.none(args[0], types.int64, numba_type(args[0].element))
        return None


def _item(builder: Any, items: ListType, value: Any, index: Any) -> tuple[Any, Any, str]:
    start, _ = items.address_and_length(builder, value)
    offset = builder.mul(index, INT(ctypes.sizeof(items.element)), flags=["nsw"])
    return builder.gep(start, [offset], inbounds=True), items.element, f"{items.element.__name__} item"


@lower_builtin(len, ListType)
def _length(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return signature.args[0].address_and_length(builder, args[0])[1]


@lower_builtin(operator.getitem, ListType, types.int64)
def _get_item(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return _load(context, builder, *_item(builder, signature.args[0], *args))


@lower_builtin(operator.setitem, ListType, types.int64, types.Any)
def _set_item(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    store(context, builder, *_item(builder, signature.args[0], *args[:2]), args[2], signature.args[2])
    return context.get_dummy_value()


@lower_builtin("getiter", ListType)
def _iterate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return cgutils.make_anonymous_struct(builder, [args[0], cgutils.alloca_once_value(builder, INT(0))])


@lower_builtin("iternext", ListIterator)
@iternext_impl(RefType.UNTRACKED)
def _next_item(context: Any, builder: Any, signature: Any, args: Any, result: Any) -> None:
    items, (value, counter) = signature.args[0].items, cgutils.unpack_tuple(builder, args[0])
    index = builder.load(counter)
    remains = builder.icmp_signed("<", index, items.address_and_length(builder, value)[1])
    result.set_valid(remains)
    with builder.if_then(remains):
        result.yield_(_load(context, builder, *_item(builder, items, value, index)))
        builder.store(builder.add(index, INT(1)), counter)
