"""Typed expressions as Java, with only the brackets and casts that Java needs."""

import ctypes
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from qarena.compiler.checker.kinds import NUMBERS, Kind, ListOf, element_of, is_list
from qarena.compiler.checker.program import (
    Call,
    Choose,
    Constant,
    Convert,
    Expression,
    Field,
    Item,
    Keep,
    Local,
    Operation,
    Pack,
    Variable,
)
from qarena.compiler.checker.values import items_of
from qarena.compiler.java.catalogue import Catalogue, Module, is_mixed
from qarena.compiler.java.text import filled, fits_int, literal

# How tightly Java binds, from the loosest.
ASSIGNMENT, CHOICE, UNARY, ATOM = 0, 1, 12, 13
LEVELS = {
    **{"||": 2, "&&": 3, "|": 4, "^": 5, "&": 6, "==": 7, "!=": 7, "<": 8, "<=": 8, ">": 8, ">=": 8},
    **{"<<": 9, ">>": 9, ">>>": 9, "+": 10, "-": 10, "*": 11, "/": 11, "%": 11},
}
LONGEST_ARRAY = 200
"""A longer one is written as text, since the code that sets up a class may have only 64 kB."""
_OTHER_SIGNS = {"or": "||", "and": "&&", "add64": "+", "mul64": "*", "shr64": ">>>", "fmod": "%"}
_PREFIXES = {"not": "!", "negative": "-", "~": "~"}
_ROUNDINGS = {"round": "Math.rint", "floor": "Math.floor", "ceil": "Math.ceil"}
_FOR_INTS = {"//": "Math.floorDiv", "%": "Math.floorMod", "**": "Py.power"}
_OTHER_METHODS = {
    **{"//": "Py.floorDiv", "%": "Py.mod", "**": "Py.pow", "pow": "Py.pow", "min": "Py.min", "max": "Py.max"},
    **{"log2": "Py.log2", "degrees": "Py.degrees", "radians": "Py.radians"},
    **{f"{name}_overflows": f"Py.{name}Overflows" for name in ("add", "sub", "mul")},
    **{"fabs": "Math.abs", "copysign": "Math.copySign"},
    **{"isnan": "Double.isNaN", "isinf": "Double.isInfinite", "isfinite": "Double.isFinite"},
}


class Code(NamedTuple):
    text: str
    level: int = ATOM
    narrow: bool = False  # Java takes it for a 32-bit int

    def at(self, level: int) -> str:
        """The text, in brackets if it binds less tightly than `level`."""
        return self.text if self.level >= level else f"({self.text})"

    def cast(self, java_type: str) -> "Code":
        return Code(f"({java_type}) {self.at(UNARY)}", UNARY, java_type == "int")

    def wide(self) -> "Code":
        if not self.narrow:
            return self
        return Code(f"{self.text}L", self.level) if self.text.lstrip("-").isdigit() else self.cast("long")


def sign_of(operation: Operation) -> str | None:
    """Java's infix operator for `operation`, if it has one with the same meaning."""
    sign = _OTHER_SIGNS.get(operation.name, operation.name)
    return sign if sign in LEVELS and operation.name != "%" else None


def holds_singles(value: Expression) -> bool:
    return isinstance(value, Item) and is_list(value.items.kind) and element_of(value.items.kind) is ctypes.c_float


def _is_promotion(value: Expression) -> bool:
    """Whether Java would make this a double by itself, where a double is wanted."""
    return holds_singles(value) or (isinstance(value, Convert) and (value.value.kind, value.kind) == (int, float))


class Expressions:
    def __init__(self, catalogue: Catalogue, module: Module, variables: Mapping[Variable, str]) -> None:
        self._catalogue, self._module, self._variables = catalogue, module, variables

    def code(self, value: Expression) -> Code:
        match value:
            case Constant():
                name = self._module.constant(value)
                text = name or literal(value.value)
                return Code(text, UNARY if text[0] == "-" else ATOM, value.kind is int and fits_int(value.value))
            case Local(_, variable):
                return Code(self._variables[variable])
            case Keep(_, variable, kept):
                return Code(f"{self._variables[variable]} = {self.code(kept).text}", ASSIGNMENT)
            case Item(kind, items, index) if isinstance(items.kind, ListOf):
                return self._taken(kind, f"{self.code(items).at(ATOM)}.get({self.position(index)})")
            case Field() | Item():
                spot = Code(self.spot(value))
                return spot.cast("double") if holds_singles(value) else spot
            case Pack(kind, items):
                brackets = "({})" if is_mixed(kind) else " {{{}}}"
                return Code(f"new {self._catalogue.type(kind)}{brackets.format(self.listed(items))}", UNARY)
            case Convert():
                return self._conversion(value)
            case Choose(_, test, then, otherwise):
                yes, no = self.code(then), self.code(otherwise)
                text = f"{self.code(test).at(CHOICE + 1)} ? {yes.at(CHOICE + 1)} : {no.at(CHOICE)}"
                return Code(text, CHOICE, yes.narrow and no.narrow)
            case Call(_, function, arguments):
                return Code(f"{self._catalogue.method(function, self._module)}({self.listed(arguments)})")
        assert isinstance(value, Operation)
        return self._operation(value)

    def handed_over(self, value: Expression) -> Code:
        """`value` where Java knows which type is wanted, as in an assignment."""
        if not _is_promotion(value):
            return self.code(value)
        return self.code(value.value) if isinstance(value, Convert) else Code(self.spot(value))

    def listed(self, values: Iterable[Expression]) -> str:
        return ", ".join(self.handed_over(value).text for value in values)

    def written_out(self, constant: Constant) -> str:
        """The initialiser of a constant's field."""
        if not isinstance(constant.kind, tuple):
            return literal(constant.value)
        if len(constant.kind) > LONGEST_ARRAY and constant.kind[0] in NUMBERS and not is_mixed(constant.kind):
            return filled(f"new {self._catalogue.type(constant.kind[0])}[{len(constant.kind)}]", constant.value)
        items = ", ".join(self.written_out(item) for item in items_of(constant) if isinstance(item, Constant))
        java_type = self._catalogue.type(constant.kind)
        return f"new {java_type}({items})" if is_mixed(constant.kind) else f"new {java_type} {{{items}}}"

    def spot(self, value: Expression) -> str:
        """A local, field or item, as it stands to the left of an assignment."""
        match value:
            case Field(_, record, name):
                return f"{self.code(record).at(ATOM)}.{self._catalogue.fields[record.kind][name]}"
            case Item(_, items, Constant(_, position)) if is_mixed(items.kind):
                return f"{self.code(items).at(ATOM)}.item{position}"
            case Item(_, items, index):
                return f"{self.code(items).at(ATOM)}[{self.position(index)}]"
        return self.code(value).text

    def position(self, index: Expression) -> str:
        code = self.code(index)
        return (code if code.narrow else code.cast("int")).text

    def boxed(self, value: Expression) -> str:
        """`value` where Java would make an object of it, which must be of the very type."""
        return self.code(value).wide().text

    def _taken(self, kind: Kind, text: str) -> Code:
        return Code(text).cast(self._catalogue.type(kind))

    def _support(self, operation: Operation) -> Code | None:
        """The operations that are not on numbers."""
        kind, operands = operation.kind, operation.operands
        match operation.name:
            case "new":
                return Code(f"new {self._catalogue.type(kind)}()")
            case "blank":
                return self._taken(kind, "null")
            case "list":
                return Code("new Py.Items()" + "".join(f".with({self.boxed(item)})" for item in operands))
            case "append":
                return Code(f"{self.code(operands[0]).at(ATOM)}.add({self.boxed(operands[1])})")
            case "pop":
                return self._taken(kind, f"{self.code(operands[0]).at(ATOM)}.pop()")
            case "len" if isinstance(operands[0].kind, ListOf):
                return Code(f"{self.code(operands[0]).at(ATOM)}.size()", narrow=True)
            case "is_heard":
                return Code("true")
            case "say":
                return Code(f"Printer.say({self.code(operands[0]).text}, {self.code(operands[1]).text})")
            case "hold":
                return Code(f"Py.hold({self.listed(operands[:3])})")
            case "held":
                return self._taken(kind, f"Py.held({self.listed(operands[:2])})")
        return None

    def _conversion(self, conversion: Convert) -> Code:
        code = self.code(conversion.value)
        if conversion.kind is bool:
            return Code(f"{code.at(LEVELS['<<'])} != 0", LEVELS["!="])
        if conversion.value.kind is bool:
            one, zero = literal(conversion.kind(1)), literal(conversion.kind(0))
            return Code(f"{code.at(CHOICE + 1)} ? {one} : {zero}", CHOICE, conversion.kind is int)
        return code.cast(self._catalogue.type(conversion.kind))

    def _operation(self, operation: Operation) -> Code:
        if code := self._support(operation):
            return code
        if sign := sign_of(operation):
            return self._infix(sign, operation)
        name, codes = operation.name, [self.code(operand) for operand in operation.operands]
        first, is_int = codes[0], operation.operands[0].kind is int
        if name in _PREFIXES:
            return Code(_PREFIXES[name] + first.wide().at(ATOM), UNARY)
        if name in _ROUNDINGS:
            return Code(f"{_ROUNDINGS[name]}({first.text})").cast("long")
        match name:
            case "trunc":
                return first.cast("long")
            case "len":
                return Code(f"{first.at(ATOM)}.length", narrow=True)
            case "clear" | "call":
                return Code(f"{first.at(ATOM)}.{'run' if name == 'call' else name}()")
            case "copy":
                return Code(f"{first.at(ATOM)}.copyFrom({codes[1].text})")
        if all(code.narrow for code in codes):
            codes[0] = first.wide()
        methods = _OTHER_METHODS | _FOR_INTS if is_int else _OTHER_METHODS
        method = methods.get(name, f"Math.{name}")
        return Code(f"{method}({', '.join(code.text for code in codes)})")

    def _infix(self, sign: str, operation: Operation) -> Code:
        operands, level = operation.operands, LEVELS[sign]
        mixes = any(not _is_promotion(operand) for operand in operands)
        first, *rest = map(self.handed_over if mixes else self.code, operands)
        if operation.kind is int and (rest[0].narrow or level == LEVELS["<<"]):
            first = first.wide()
        # Few readers know how `&&` or the operators on bits rank, so those get brackets that Java can spare.
        least = UNARY if sign in ("|", "^", "&", "<<", ">>", ">>>") else LEVELS["|"] if sign == "||" else level
        texts = [first.at(least), *(code.at(max(least, level + 1)) for code in rest)]
        return Code(f" {sign} ".join(texts), level)
