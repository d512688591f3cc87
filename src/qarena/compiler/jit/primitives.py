"""The compiled form of each primitive."""

import ctypes
import math
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

from qarena.compiler.jit.product import add_product
from qarena.compiler.jit.records import ADDRESS, INT, STORED, ListType, RecordType, copy_fields, numba_type
from qarena.compiler.loader import FAILED
from qarena.core import arithmetic, links, primitives, records

DOUBLE = ir.DoubleType()
FAILURE = ir.LiteralStructType([ADDRESS, INT, INT, DOUBLE, DOUBLE])  # native.Failure


def _instruction(name: str, kind: Any, **options: Any) -> Any:
    @intrinsic
    def operation(typing: Any, a: Any, b: Any) -> Any:
        return kind(kind, kind), lambda context, builder, signature, args: getattr(builder, name)(*args, **options)

    return operation


@intrinsic
def _clear(typing: Any, record: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        cgutils.memset(builder, args[0], INT(ctypes.sizeof(record.ctype)), 0)
        for ctype, offset, value in records.defaults(record.ctype):
            constant = context.get_constant(numba_type(ctype), ctype(value).value)
            data = context.data_model_manager[STORED[ctype]].as_data(builder, constant)
            builder.store(data, builder.bitcast(builder.gep(args[0], [INT(offset)]), data.type.as_pointer()))
        return context.get_dummy_value()

    return (types.none(record), emit) if isinstance(record, RecordType) else None


@intrinsic
def _copy(typing: Any, target: Any, source: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        if all(ctype in STORED for ctype in records.fields(target.ctype).values()):
            copy_fields(context, builder, target, *args)
        else:
            cgutils.raw_memmove(builder, *args, INT(ctypes.sizeof(target.ctype)), 1)
        return context.get_dummy_value()

    return (types.none(target, source), emit) if isinstance(target, RecordType) and source == target else None


@intrinsic
def _swap(typing: Any, flags: Any, index: Any, new: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        first = builder.bitcast(flags.address_and_length(builder, args[0])[0], INT.as_pointer())
        return builder.atomic_rmw("xchg", builder.gep(first, [args[1]]), args[2], "seq_cst")

    return types.int64(flags, types.int64, types.int64), emit


@intrinsic
def _as_array(typing: Any, numbers: Any) -> Any:
    kind = types.Array(STORED[numbers.element], 1, "C") if isinstance(numbers, ListType) else None

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        address, length = numbers.address_and_length(builder, args[0])
        array = context.make_array(kind)(context, builder)
        size = INT(ctypes.sizeof(numbers.element))
        data = builder.bitcast(address, array.data.type)
        context.populate_array(array, data=data, shape=[length], strides=[size], itemsize=size, meminfo=None)
        return array._getvalue()

    return kind and (kind(numbers), emit)


@intrinsic
def as_float(typing: Any, number: Any) -> Any:
    """`float`, since Numba's own refuses a bool."""
    return types.float64(types.float64), lambda context, builder, signature, args: args[0]


@intrinsic
def _alike(typing: Any, items: Any) -> Any:
    kind = items
    if isinstance(items, types.BaseAnonymousTuple):
        kind = types.UniTuple(typing.unify_types(*map(types.unliteral, items)), len(items))
    return kind(items), lambda context, builder, signature, args: context.cast(builder, args[0], items, kind)


def _overflow_test(name: str) -> Any:
    @intrinsic
    def overflows(typing: Any, a: Any, b: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return builder.extract_value(getattr(builder, f"s{name}_with_overflow")(*args), 1)

        return types.boolean(types.int64, types.int64), emit

    return overflows


@intrinsic
def _expect(typing: Any, test: Any, message: Any, number: Any) -> Any:
    return types.none(test, message, number), lambda context, builder, signature, args: context.get_dummy_value()


def return_failure(builder: Any, failure: Any) -> None:
    # Numba's calling convention: the second argument receives the error, and the result is a status.
    slot = builder.function.args[1]
    builder.store(builder.bitcast(failure, slot.type.pointee), slot)
    builder.ret(ir.IntType(32)(FAILED))
    builder.position_at_end(builder.append_basic_block("unreachable"))


@intrinsic
def _raise(typing: Any, message: Any, first: Any, second: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        text = cgutils.create_struct_proxy(types.unicode_type)(context, builder, value=args[0])
        failure = cgutils.add_global_variable(builder.module, FAILURE, builder.module.get_unique_name("failure"))
        failure.linkage, failure.initializer = "internal", FAILURE(None)
        parts = [text.data, text.length, builder.sext(text.kind, INT), *args[1:]]
        builder.store(cgutils.make_anonymous_struct(builder, parts), failure)
        return_failure(builder, failure)
        return context.get_dummy_value()

    return types.none(types.unicode_type, types.float64, types.float64), emit


def _fail(message: str, first: float = 0.0, second: float = 0.0) -> None:
    _raise(message, first, second)


@intrinsic
def _call(typing: Any, link: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        words = builder.bitcast(args[0], ADDRESS.as_pointer())
        code, *bound = (builder.load(builder.gep(words, [INT(i)])) for i in range(1 + links.MAX_RECORDS))
        kinds = [types.voidptr] * links.MAX_RECORDS
        function = builder.bitcast(code, context.call_conv.get_function_type(types.none, kinds).as_pointer())
        status, _ = context.call_conv.call_function(builder, function, types.none, kinds, bound)
        with cgutils.if_unlikely(builder, status.is_error):
            context.call_conv.return_status_propagate(builder, status)
        return context.get_dummy_value()

    return types.none(link), emit


COMPILED_FORMS: dict[Any, Any] = {
    primitives.add64: _instruction("add", types.int64),
    primitives.mul64: _instruction("mul", types.int64),
    primitives.shr64: _instruction("lshr", types.int64),
    arithmetic.add_in_any_order: _instruction("fadd", types.float64, flags=["reassoc"]),
    arithmetic.add_product: add_product,
    primitives.swap: _swap,
    primitives.clear: _clear,
    primitives.copy: _copy,
    primitives.fail: _fail,
    records.as_array: _as_array,
    primitives.alike: _alike,
    primitives.expect: _expect,
    **{test: _overflow_test(test.__name__.partition("_")[0]) for test in primitives.OVERFLOW_TESTS},
    links.call: _call,
    math.fmod: _instruction("frem", types.float64),
}
