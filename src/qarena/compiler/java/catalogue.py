"""What everything in a program is called in Java."""

import ctypes
import math
from collections.abc import Iterable, Mapping, Sequence

from qarena.compiler.checker.kinds import Kind, ListOf, element_of, is_list
from qarena.compiler.checker.program import Constant, Function
from qarena.compiler.java.text import OBJECT_METHODS, Names, class_name
from qarena.core.links import Link

JAVA_CLASSES = (
    *("ByteBuffer", "Double", "IllegalStateException", "Math", "Object", "Runnable", "RuntimeException", "String"),
    *("Printer", "Program", "Py"),
)
_PLAIN: dict[Kind, str] = {
    **{None: "void", bool: "boolean", int: "long", float: "double", str: "String", Link: "Runnable"},
    **{ctypes.c_bool: "boolean", ctypes.c_int64: "long", ctypes.c_double: "double", ctypes.c_float: "float"},
}
_KNOWN_CONSTANTS = {("pi", math.pi): "Math.PI", ("e", math.e): "Math.E", ("tau", math.tau): "Py.TAU"}


def is_mixed(kind: Kind) -> bool:
    """Whether this is a tuple that cannot be an array."""
    return isinstance(kind, tuple) and len(set(kind)) > 1


class Module:
    """The Java class for one Python module."""

    def __init__(self, name: str, classes: Iterable[str]) -> None:
        self.name = name
        self.methods: dict[Function, str] = {}
        self.constants: dict[str, Constant] = {}  # by their names in Java
        self._method_names, self._constant_names = Names(OBJECT_METHODS), Names(classes)
        self._known: dict[tuple[str, str], str] = {}

    def add(self, function: Function) -> None:
        self.methods[function] = self._method_names.new(function.name)

    def constant(self, constant: Constant) -> str | None:
        """The field that holds `constant`, or None if it is better written out."""
        if known := _KNOWN_CONSTANTS.get((constant.name, constant.value)):
            return known
        if constant.name in ("", "inf", "nan") and not isinstance(constant.kind, tuple):
            return None
        key = (constant.name, repr(constant.value))
        if key not in self._known:
            self._known[key] = self._constant_names.new(constant.name or "ITEMS")
            self.constants[self._known[key]] = constant
        return self._known[key]


class Catalogue:
    def __init__(
        self, records: Mapping[type, Sequence[str]], functions: Sequence[Function], taken: Iterable[str]
    ) -> None:
        """`records` gives the fields of each record that matter, and `taken` the classes written by hand."""
        self._class_names = Names([*JAVA_CLASSES, *taken], fold_case=True)
        self.records = {record: self._class_names.new(class_name(record.__name__)) for record in records}
        self.tuples: dict[Kind, str] = {}
        wishes = {f.python.__module__: class_name(f.python.__module__.rpartition(".")[2]) for f in functions}
        modules = {key: self._class_names.new(wish, f"{wish}Code") for key, wish in wishes.items()}
        self.classes = [*JAVA_CLASSES, *self.records.values(), *modules.values()]
        """No variable may have one of these names, or it would hide the class."""

        self.modules = {key: Module(name, self.classes) for key, name in modules.items()}
        for function in sorted(functions, key=lambda function: function.python.__code__.co_firstlineno):
            self.module_of(function).add(function)
        self.fields: dict[type, dict[str, str]] = {}
        for record, fields in records.items():
            names = Names(self.classes)
            self.fields[record] = {field: names.new(field) for field in fields}

    def module_of(self, function: Function) -> Module:
        return self.modules[function.python.__module__]

    def method(self, function: Function, caller: Module | None = None) -> str:
        module = self.module_of(function)
        return module.methods[function] if module is caller else f"{module.name}.{module.methods[function]}"

    def type(self, kind: Kind) -> str:
        """The Java type for a kind, or for a ctypes type."""
        if isinstance(kind, ListOf):
            return "Py.Items"
        if is_mixed(kind):
            if kind not in self.tuples:
                self.tuples[kind] = self._class_names.new(f"Tuple{len(kind)}")
            return self.tuples[kind]
        if isinstance(kind, tuple) or is_list(kind):
            return self.type(kind[0] if isinstance(kind, tuple) else element_of(kind)) + "[]"
        return _PLAIN.get(kind) or self.records[kind]
