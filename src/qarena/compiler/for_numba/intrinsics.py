"""The operations of a lowered program that Numba lacks, or takes long to compile."""

# Numba's extension interface has no types.
# mypy: disallow-untyped-decorators=False

import ctypes
import functools
import math
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.imputils import lower_constant
from numba.extending import intrinsic, typeof_impl

from qarena.compiler.checker.kinds import Kind, ListOf
from qarena.compiler.checker.operations import RULES
from qarena.compiler.checker.program import Function
from qarena.compiler.for_numba import lists, texts
from qarena.compiler.for_numba.texts import TEXT, constant_bytes
from qarena.compiler.jit.primitives import COMPILED_FORMS, as_float
from qarena.compiler.jit.records import ADDRESS, INT, ListType, numba_type
from qarena.core.records import SCALARS

typeof_impl.register(ctypes.Array)(lambda value, context: numba_type(value.__class__))


def type_of(kind: Kind) -> Any:
    if isinstance(kind, tuple):
        return types.Tuple(tuple(map(type_of, kind)))
    if isinstance(kind, ListOf):
        return lists.MadeList(type_of(kind.item))
    return TEXT if kind is str else numba_type(SCALARS.get(kind, kind))


def signature_of(function: Function) -> Any:
    result = types.none if function.result is None else type_of(function.result)
    return result(*(type_of(parameter.kind) for parameter in function.parameters))


@functools.cache
def caller_of(symbol: str, callee: Any) -> Any:
    """What calls a function that is compiled apart, with a tuple of its arguments."""

    @intrinsic
    def call(typing: Any, arguments: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            convention, result = context.call_conv, callee.return_type
            kind = convention.get_function_type(result, callee.args)
            function = cgutils.get_or_insert_function(builder.module, kind, symbol)
            given = cgutils.unpack_tuple(builder, args[0], len(callee.args))
            status, value = convention.call_function(builder, function, result, callee.args, given)
            with cgutils.if_unlikely(builder, status.is_error):
                convention.return_status_propagate(builder, status)
            return value

        return callee.return_type(types.Tuple(callee.args)), emit

    return call


@lower_constant(ListType)
def _table(context: Any, builder: Any, kind: Any, numbers: Any) -> Any:
    return constant_bytes(builder, bytes(numbers))


def _extreme(sign: str) -> Any:
    """`min` or `max`. As in Python, a later number wins only if it compares better, which NaN never does."""

    @intrinsic
    def extreme(typing: Any, first: Any, others: Any) -> Any:
        kind = types.unliteral(first)

        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            best, compare = args[0], builder.fcmp_ordered if kind == types.float64 else builder.icmp_signed
            for other in cgutils.unpack_tuple(builder, args[1]):
                best = builder.select(compare(sign, other, best), other, best)
            return best

        return kind(kind, types.UniTuple(kind, len(others))), emit

    return extreme


@intrinsic
def _as_int(typing: Any, flag: Any) -> Any:
    return types.int64(types.boolean), lambda context, builder, signature, args: builder.zext(args[0], INT)


@functools.cache
def maker_of(record: Any) -> Any:
    """What makes a record of zeros, which lasts until the function that made it returns."""

    @intrinsic
    def make(typing: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            words = ir.ArrayType(INT, math.ceil(ctypes.sizeof(record) / 8))
            return builder.bitcast(cgutils.alloca_once_value(builder, words(None)), ADDRESS)

        return numba_type(record)(), emit

    return make


@functools.cache
def cell_of(kind: Kind) -> Any:
    """What makes a place for one value, which lasts until the function that made it returns."""

    @intrinsic
    def make(typing: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return cgutils.alloca_once(builder, context.get_data_type(type_of(kind)))

        return types.CPointer(type_of(kind))(), emit

    return make


@intrinsic
def _keep(typing: Any, cell: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        context.pack_value(builder, cell.dtype, args[1], args[0])
        return args[1]

    return cell.dtype(cell, cell.dtype), emit


@intrinsic
def _kept(typing: Any, cell: Any) -> Any:
    return cell.dtype(cell), lambda context, builder, signature, args: context.unpack_value(builder, cell.dtype, *args)


@functools.cache
def blank_of(kind: Kind) -> Any:
    @intrinsic
    def make(typing: Any) -> Any:
        return type_of(kind)(), lambda context, builder, signature, args: context.get_constant_null(type_of(kind))

    return make


@intrinsic
def _hold(typing: Any, record: Any, roots: Any) -> Any:
    """Which of the roots `record` lies in and how far, which stays true if all of them are copied elsewhere."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        code, address = INT(-1), builder.ptrtoint(args[0], INT)
        for number, root in enumerate(cgutils.unpack_tuple(builder, args[1], len(roots))):
            offset = builder.sub(address, builder.ptrtoint(root, INT))
            is_inside = builder.icmp_unsigned("<", offset, INT(ctypes.sizeof(roots[number].ctype)))
            code = builder.select(is_inside, builder.add(builder.mul(offset, INT(len(roots))), INT(number)), code)
        is_lost = builder.and_(builder.icmp_signed("<", code, INT(0)), builder.icmp_unsigned("!=", address, INT(0)))
        with cgutils.if_unlikely(builder, is_lost):
            texts.stop(builder, None, "an item of a buffer cannot be used after a `yield`. Keep its index")
        return code

    return types.int64(record, roots), emit


@functools.cache
def finder_of(kind: Kind) -> Any:
    """The reverse of `hold`."""

    @intrinsic
    def find(typing: Any, code: Any, roots: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            found, count = ADDRESS(None), INT(max(len(roots), 1))
            for number, root in enumerate(cgutils.unpack_tuple(builder, args[1], len(roots))):
                is_in_it = builder.icmp_signed("==", builder.srem(args[0], count), INT(number))
                found = builder.select(is_in_it, builder.gep(root, [builder.sdiv(args[0], count)]), found)
            return builder.select(builder.icmp_signed("<", args[0], INT(0)), ADDRESS(None), found)

        return type_of(kind)(types.int64, roots), emit

    return find


NAMES: dict[str, Any] = {
    **{function.__name__: COMPILED_FORMS.get(function, function) for function in (*RULES, range, len)},
    "pow": math.pow,
    "float": as_float,
    "int": _as_int,
    "min": _extreme("<"),
    "max": _extreme(">"),
    "keep": _keep,
    "kept": _kept,
    "hold": _hold,
    **texts.NAMES,
    **lists.NAMES,
}
"""What the functions of a lowered program may call."""
