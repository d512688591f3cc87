"""Texts in compiled code. All are constants, and they serve only to fail with and to print."""

# Numba's extension interface has no types.
# mypy: disallow-untyped-decorators=False

import ctypes
import hashlib
from dataclasses import dataclass
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.imputils import lower_constant
from numba.extending import intrinsic, models, register_model, typeof_impl

from qarena.compiler.jit.primitives import DOUBLE, FAILURE, return_failure
from qarena.compiler.jit.records import ADDRESS, BYTE, INT
from qarena.core import console
from qarena.core.codings import TEXT_WORDS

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


def constant_bytes(builder: Any, data: bytes) -> Any:
    """Equal bytes have one address in all of a program."""
    name = f"bytes_{hashlib.sha256(data).hexdigest()[:32]}"
    if name not in builder.module.globals:
        variable = cgutils.global_constant(builder.module, name, cgutils.make_bytearray(data), "linkonce_odr")
        variable.align = 8
    return builder.module.globals[name].bitcast(ADDRESS)


@lower_constant(_TextType)
def _text(context: Any, builder: Any, kind: Any, text: Text) -> Any:
    letters = text.letters[:LONGEST_TEXT].encode("utf-32-le", "replace")
    return constant_bytes(builder, bytes(ctypes.c_int64(len(letters))) + letters)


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


def stop(builder: Any, place: Any, message: str) -> None:
    """Fail from inside an intrinsic."""
    start, text = (_text(None, builder, TEXT, Text(letters)) for letters in ("", message))
    return_failure(builder, builder.call(_describer(builder.module), [place or start, text, DOUBLE(0), DOUBLE(0)]))


def _listener(builder: Any, record: Any) -> Any:
    return builder.load(builder.bitcast(record, INT.as_pointer()))


@intrinsic
def _is_heard(typing: Any, record: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.icmp_unsigned("!=", _listener(builder, args[0]), INT(0))

    return types.boolean(record), emit


_SAID = {types.boolean: console.BOOL, types.int64: console.INT, types.float64: console.FLOAT, TEXT: console.MESSAGE}


@intrinsic
def _say(typing: Any, record: Any, value: Any, spec: Any) -> Any:
    kind = types.UniTuple(types.int64, TEXT_WORDS) if isinstance(value, types.BaseTuple) else types.unliteral(value)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        words = cgutils.alloca_once_value(builder, builder.zext(args[1], INT) if kind == types.boolean else args[1])
        listener = ir.FunctionType(ir.VoidType(), [INT, ADDRESS, ADDRESS]).as_pointer()
        given = [INT(_SAID.get(kind, console.TEXT)), builder.bitcast(words, ADDRESS), args[2]]
        builder.call(builder.inttoptr(_listener(builder, args[0]), listener), given)
        return context.get_dummy_value()

    return types.none(record, kind, TEXT), emit


NAMES = {"failure": _failure, "is_heard": _is_heard, "say": _say}
