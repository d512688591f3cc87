"""Translate a robot's Python, and the live records that it works on, to one module that needs no other package.

Records become small classes. A class called `Program` holds the records, reads their values, and sets their links,
which are functions without parameters.
"""

import ast
import builtins
import math
from collections.abc import Collection, Iterable, Mapping
from importlib import resources
from typing import Any

from qarena.compiler.checker.program import Constant, Function, Operation, walk
from qarena.compiler.heap import Heap, Place
from qarena.compiler.python import runtime
from qarena.compiler.python.classes import RecordClasses, indented, literal
from qarena.compiler.python.functions import Names, calling, definition, named, number
from qarena.core.links import Link


class Translation:
    def __init__(self, roots: Mapping[str, Any], whole: Collection[type] = (), taken: Iterable[str] = ()) -> None:
        """Translate all that the links among `roots` can reach. Raises CodeError for what cannot be.

        `roots` are records and links, which become attributes of `Program` by these names. Records of the types in
        `whole` keep all of their fields, and others only those that the code uses. No name in `taken` is defined.
        """
        self._heap = heap = Heap(roots, whole)
        names = Names([*vars(builtins), *vars(runtime), "Program", "self", "source", *taken])
        self._classes = {record: names.new(record.__name__) for record in heap.record_types()}
        self._functions = {function: names.new(f"_{function.name.lstrip('_')}") for function in heap.functions}
        nodes = (node for function in heap.functions for node in walk(function.body))
        tuples = {literal(n.value): n.name for n in nodes if isinstance(n, Constant) and isinstance(n.value, tuple)}
        self._constants = {text: names.new(name or "ITEMS") for text, name in tuples.items()}
        self._taken = names.taken
        attributes = Names()
        self._roots = {root: attributes.new(root.partition(" ")[0]) for root in heap.roots}

    def data(self) -> bytes:
        """What `Program(data)` reads."""
        return self._heap.data()

    def path_to(self, value: Any) -> str:
        """The attributes and indices that lead from a `Program` to a record or buffer that it holds."""
        return self._path(self._heap.place_of(value))

    def source(self) -> str:
        """The text of the module."""
        classes = RecordClasses(self._classes)
        parts = [
            resources.files(__name__).joinpath("runtime.py").read_text("utf-8").strip(),
            "\n".join(f"{name} = {text}" for text, name in self._constants.items()),
            *("\n".join(classes.lines(record, self._heap.fields_of(record))) for record in self._classes),
            *(ast.unparse(definition(function, name, self, self._taken)) for function, name in self._functions.items()),
            "\n".join(self._program()),
        ]
        return "\n\n\n".join(filter(None, parts)) + "\n"

    def call(self, function: Function, arguments: list[ast.expr]) -> ast.expr:
        return calling(self._functions[function], *arguments)

    def constant(self, constant: Constant, is_indexed: bool) -> ast.expr:
        if isinstance(constant.value, tuple):
            return named(self._constants[literal(constant.value)])
        if constant.kind is float and not math.isfinite(constant.value):
            return calling("float", ast.Constant(repr(constant.value)))
        return number(constant.value)

    def operation(self, operation: Operation, operands: list[ast.expr]) -> ast.expr | None:
        match operation.name:
            case "**" | "pow" if operation.kind is float:
                return calling("power", *operands)
            case "clear" | "copy":
                return ast.Call(ast.Attribute(operands[0], f"_{operation.name}", ast.Load()), operands[1:], [])
            case "call":
                return ast.Call(operands[0], [], [])
            case "list":
                return ast.List(operands, ast.Load())
            case "append" | "pop":
                return ast.Call(ast.Attribute(operands[0], operation.name, ast.Load()), operands[1:], [])
            case "blank" | "is_heard":
                return ast.Constant(None if operation.name == "blank" else True)
            case "hold" | "held":
                return calling(operation.name, *operands[: 3 if operation.name == "hold" else 2])
            case "new":
                return calling(self._classes[operation.kind])
        return None

    def _path(self, place: Place) -> str:
        steps = (f"[{step}]" if isinstance(step, int) else f".{step[1]}" for step in place.steps)
        return self._roots[place.root] + "".join(steps)

    def _program(self) -> list[str]:
        heap, lines = self._heap, ["stream = io.BytesIO(data)"]
        for root, value in heap.roots.items():
            made = "None" if isinstance(value, Link) else f"read(stream, {self._classes[type(value)]})"
            lines.append(f"self.{self._roots[root]} = {made}")
        lines += [f"self.{self._path(place)} = self.{self._path(first)}" for place, first in heap.shared.items()]
        for place, function, records in heap.bindings:
            arguments = ", ".join(f"self.{self.path_to(record)}" for record in records)
            lines.append(f"self.{self._path(place)} = lambda: {self._functions[function]}({arguments})")
        summary = '''"""The robot's records, filled from its data and linked to its functions."""'''
        return indented("class Program:", [summary, "", *indented("def __init__(self, data):", lines)])
