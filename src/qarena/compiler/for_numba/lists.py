"""Teach Numba about the lists that are made while playing. One is the address of its length, room and items."""

# Numba's extension interface has no types.
# mypy: disallow-untyped-decorators=False

import functools
import operator
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import intrinsic, lower_builtin, models, register_model

from qarena.compiler.for_numba.texts import TEXT, stop
from qarena.compiler.jit.records import ADDRESS, BYTE, INT, tagged

STACK_BYTES = 2**16
SPARE_BYTES = 2**26
FIRST_ROOM = 8
LENGTH, ROOM, ITEMS = ("list length", 0), ("list room", 8), ("list items", 16)
HEAD_BYTES = 24
TOP, END, SPARE = ("top", 0), ("end", 8), ("spare", 16)  # as in a Scratch
NO_ROOM = f"the lists of one turn take more than {SPARE_BYTES // 2**20} MB. Keep large ones in Memory"


class MadeList(types.Type):  # type: ignore[misc]
    def __init__(self, item: Any) -> None:
        self.item = item
        super().__init__(f"made_list({item})")


register_model(MadeList)(models.OpaqueModel)


def _word(builder: Any, address: Any, word: tuple[str, int]) -> Any:
    return builder.bitcast(builder.gep(address, [INT(word[1])]), INT.as_pointer())


def _get(builder: Any, address: Any, word: tuple[str, int]) -> Any:
    return tagged(builder, builder.load(_word(builder, address, word)), word[0])


def _set(builder: Any, address: Any, word: tuple[str, int], value: Any) -> None:
    tagged(builder, builder.store(value, _word(builder, address, word)), word[0])


def _library_call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)


def _free_spare(builder: Any, scratch: Any) -> None:
    spare = _get(builder, scratch, SPARE)
    with cgutils.if_unlikely(builder, builder.icmp_unsigned("!=", spare, INT(0))):
        _library_call(builder, "free", ir.VoidType(), builder.inttoptr(spare, ADDRESS))


def _spiller(module: Any) -> Any:
    """The function that moves on from the stack to the spare area. It says whether so many bytes fit there."""
    function = cgutils.get_or_insert_function(module, ir.FunctionType(ir.IntType(1), [ADDRESS, INT]), "spill")
    if function.is_declaration:
        function.linkage = "linkonce_odr"
        function.attributes.add("cold")
        builder, (scratch, size) = ir.IRBuilder(function.append_basic_block()), function.args
        with builder.if_then(builder.icmp_unsigned("==", _get(builder, scratch, SPARE), INT(0))):
            allocated = _library_call(builder, "malloc", ADDRESS, INT(SPARE_BYTES))
            _set(builder, scratch, SPARE, builder.ptrtoint(allocated, INT))
        spare = _get(builder, scratch, SPARE)
        end = builder.add(spare, INT(SPARE_BYTES))
        is_new = builder.icmp_unsigned("!=", _get(builder, scratch, END), end)
        fits = builder.and_(
            builder.icmp_unsigned("!=", spare, INT(0)), builder.icmp_unsigned("<=", size, INT(SPARE_BYTES))
        )
        with builder.if_then(builder.and_(is_new, fits)):
            _set(builder, scratch, TOP, spare)
            _set(builder, scratch, END, end)
            builder.ret(cgutils.true_bit)
        _free_spare(builder, scratch)
        builder.ret(cgutils.false_bit)
    return function


def _take(builder: Any, scratch: Any, place: Any, size: Any) -> Any:
    """The address of so many new bytes."""
    is_short = builder.icmp_unsigned(">", size, builder.sub(_get(builder, scratch, END), _get(builder, scratch, TOP)))
    with cgutils.if_unlikely(builder, is_short):
        fits = builder.call(_spiller(builder.module), [scratch, size])
        with builder.if_then(builder.not_(fits)):
            stop(builder, place, NO_ROOM)
    top = _get(builder, scratch, TOP)
    _set(builder, scratch, TOP, builder.add(top, size))
    return top


def _stride(context: Any, kind: MadeList) -> int:
    return int(context.get_abi_sizeof(context.get_data_type(kind.item)))


def _slot(context: Any, builder: Any, kind: MadeList, items: Any, index: Any) -> Any:
    start = builder.inttoptr(_get(builder, items, ITEMS), context.get_data_type(kind.item).as_pointer())
    return builder.gep(start, [index], inbounds=True)


def _load(context: Any, builder: Any, kind: MadeList, items: Any, index: Any) -> Any:
    data = tagged(builder, builder.load(_slot(context, builder, kind, items, index)), "listed item")
    return context.data_model_manager[kind.item].from_data(builder, data)


def _store(context: Any, builder: Any, kind: MadeList, items: Any, index: Any, value: Any) -> None:
    data = context.data_model_manager[kind.item].as_data(builder, value)
    tagged(builder, builder.store(data, _slot(context, builder, kind, items, index)), "listed item")


@functools.cache
def maker_of_list(kind: MadeList) -> Any:
    @intrinsic
    def make(typing: Any, scratch: Any, place: Any, given: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            room = -(-max(len(given), 1) // FIRST_ROOM) * FIRST_ROOM  # which keeps every list aligned
            start = _take(builder, args[0], args[1], INT(HEAD_BYTES + room * _stride(context, kind)))
            items = builder.inttoptr(start, ADDRESS)
            for word, value in (
                (LENGTH, INT(len(given))),
                (ROOM, INT(room)),
                (ITEMS, builder.add(start, INT(HEAD_BYTES))),
            ):
                _set(builder, items, word, value)
            for index, value in enumerate(cgutils.unpack_tuple(builder, args[2], len(given))):
                _store(context, builder, kind, items, INT(index), value)
            return items

        return kind(scratch, TEXT, types.Tuple([kind.item] * len(given))), emit

    return make


@intrinsic
def _append(typing: Any, scratch: Any, place: Any, kind: Any, item: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        items, length = args[2], _get(builder, args[2], LENGTH)
        with cgutils.if_unlikely(builder, builder.icmp_signed("==", length, _get(builder, items, ROOM))):
            size = builder.mul(length, INT(_stride(context, kind)))
            larger = _take(builder, args[0], args[1], builder.add(size, size))
            addresses = [builder.inttoptr(start, ADDRESS) for start in (larger, _get(builder, items, ITEMS))]
            cgutils.raw_memcpy(builder, *addresses, size, 1)
            _set(builder, items, ITEMS, larger)
            _set(builder, items, ROOM, builder.add(length, length))
        _store(context, builder, kind, items, length, args[3])
        _set(builder, items, LENGTH, builder.add(length, INT(1)))
        return context.get_dummy_value()

    return types.none(scratch, TEXT, kind, kind.item), emit


@intrinsic
def _pop(typing: Any, kind: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        last = builder.sub(_get(builder, args[0], LENGTH), INT(1))
        _set(builder, args[0], LENGTH, last)
        return _load(context, builder, kind, args[0], last)

    return kind.item(kind), emit


@intrinsic
def _open(typing: Any, scratch: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        with builder.goto_entry_block():
            area = builder.alloca(ir.ArrayType(BYTE, STACK_BYTES))
            area.align = 8
        start = builder.ptrtoint(area, INT)
        _set(builder, args[0], TOP, start)
        _set(builder, args[0], END, builder.add(start, INT(STACK_BYTES)))
        return context.get_dummy_value()

    return types.none(scratch), emit


@intrinsic
def _close(typing: Any, scratch: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        _free_spare(builder, args[0])
        return context.get_dummy_value()

    return types.none(scratch), emit


@infer_global(len)
class _Length(AbstractTemplate):  # type: ignore[misc]
    def generic(self, args: Any, keywords: Any) -> Any:
        return types.int64(*args) if isinstance(args[0], MadeList) else None


@infer_global(operator.getitem)
class _GetItem(AbstractTemplate):  # type: ignore[misc]
    def generic(self, args: Any, keywords: Any) -> Any:
        return args[0].item(args[0], types.int64) if isinstance(args[0], MadeList) else None


@infer_global(operator.setitem)
class _SetItem(AbstractTemplate):  # type: ignore[misc]
    def generic(self, args: Any, keywords: Any) -> Any:
        return types.none(args[0], types.int64, args[0].item) if isinstance(args[0], MadeList) else None


@lower_builtin(len, MadeList)
def _length(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return _get(builder, args[0], LENGTH)


@lower_builtin(operator.getitem, MadeList, types.int64)
def _get_item(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return _load(context, builder, signature.args[0], *args)


@lower_builtin(operator.setitem, MadeList, types.int64, types.Any)
def _set_item(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    _store(context, builder, signature.args[0], *args)
    return context.get_dummy_value()


NAMES = {"append": _append, "pop": _pop, "open": _open, "close": _close}
