"""The operations of a lowered program that Numba lacks, or takes long to compile."""

# Numba's extension interface has no types.
# mypy: disallow-untyped-decorators=False

import ctypes
import functools
import hashlib
import math
from dataclasses import dataclass
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.imputils import lower_constant
from numba.extending import intrinsic, models, register_model, typeof_impl

from qarena.compiler.checker.kinds import Kind
from qarena.compiler.checker.operations import RULES
from qarena.compiler.jit.primitives import COMPILED_FORMS, DOUBLE, FAILURE, as_float, return_failure
from qarena.compiler.jit.records import ADDRESS, BYTE, INT, ListType, numba_type
from qarena.core.records import SCALARS

LONGEST_TEXT = 1000
LETTER_BYTES = 4


@dataclass(frozen=True)
class Text:
    """A constant text. Compiled, it is the address of its length, which its letters follow."""

    letters: str


class _TextType(types.Type):  # type: ignore[misc]
    pass


TEXT = _TextType("text")
register_model(_TextType)(models.OpaqueModel)
typeof_impl.register(Text)(lambda value, context: TEXT)
typeof_impl.register(ctypes.Array)(lambda value, context: numba_type(value.__class__))


def type_of(kind: Kind) -> Any:
    if isinstance(kind, tuple):
        return types.Tuple(tuple(map(type_of, kind)))
    return TEXT if kind is str else numba_type(SCALARS.get(kind, kind))


def _constant_bytes(builder: Any, data: bytes) -> Any:
    """Equal bytes have one address in all of a program."""
    name = f"bytes_{hashlib.sha256(data).hexdigest()[:32]}"
    if name not in builder.module.globals:
        variable = cgutils.global_constant(builder.module, name, cgutils.make_bytearray(data), "linkonce_odr")
        variable.align = 8
    return builder.module.globals[name].bitcast(ADDRESS)


@lower_constant(_TextType)
def _text(context: Any, builder: Any, kind: Any, text: Text) -> Any:
    letters = text.letters[:LONGEST_TEXT].encode("utf-32-le", "replace")
    return _constant_bytes(builder, bytes(ctypes.c_int64(len(letters))) + letters)


@lower_constant(ListType)
def _table(context: Any, builder: Any, kind: Any, numbers: Any) -> Any:
    return _constant_bytes(builder, bytes(numbers))


@intrinsic
def _is_same_text(typing: Any, first: Any, second: Any) -> Any:
    return types.boolean(TEXT, TEXT), lambda context, builder, signature, args: builder.icmp_unsigned("==", *args)


def _describer(module: Any) -> Any:
    """The function that writes down a failure. It stays out of line, so that each check is only a few instructions."""
    kind = ir.FunctionType(FAILURE.as_pointer(), [ADDRESS, ADDRESS, DOUBLE, DOUBLE])
    function = cgutils.get_or_insert_function(module, kind, "describe_failure")
    if function.is_declaration:
        function.linkage = "linkonce_odr"
        for attribute in ("cold", "noinline", "nounwind"):
            function.attributes.add(attribute)
        builder = ir.IRBuilder(function.append_basic_block())
        room = _variable(module, ir.ArrayType(BYTE, 2 * LONGEST_TEXT * LETTER_BYTES), "failure_text").bitcast(ADDRESS)
        size = INT(0)
        for text in function.args[:2]:
            length = builder.load(builder.bitcast(text, INT.as_pointer()))
            cgutils.raw_memcpy(builder, builder.gep(room, [size]), builder.gep(text, [INT(8)]), length, 1)
            size = builder.add(size, length)
        parts = [room, builder.udiv(size, INT(LETTER_BYTES)), INT(LETTER_BYTES), *function.args[2:]]
        failure = _variable(module, FAILURE, "described_failure")
        builder.store(cgutils.make_anonymous_struct(builder, parts), failure)
        builder.ret(failure)
    return function


def _variable(module: Any, kind: Any, name: str) -> Any:
    variable = cgutils.add_global_variable(module, kind, name)
    variable.linkage, variable.initializer = "linkonce_odr", kind(None)
    return variable


@intrinsic
def _failure(typing: Any, place: Any, message: Any, first: Any, second: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return_failure(builder, builder.call(_describer(builder.module), args))
        return context.get_dummy_value()

    return types.none(TEXT, TEXT, types.float64, types.float64), emit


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


NAMES: dict[str, Any] = {
    **{function.__name__: COMPILED_FORMS.get(function, function) for function in (*RULES, range)},
    "pow": math.pow,
    "float": as_float,
    "int": _as_int,
    "min": _extreme("<"),
    "max": _extreme(">"),
    "keep": _keep,
    "failure": _failure,
    "is_same_text": _is_same_text,
}
"""What the functions of a lowered program may call."""
