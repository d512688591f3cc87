"""Translate a robot's Python, and the live records that it works on, to Java 8 source.

Records become small classes and functions become static methods, one class to a Python module. A class
called `Program` holds the records, reads their values, and sets their links.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from importlib import resources
from pathlib import Path
from typing import Any

from qarena.compiler.checker.kinds import is_buffer
from qarena.compiler.checker.program import Operation, walk
from qarena.compiler.heap import Heap, Place, records_in
from qarena.compiler.java.catalogue import Catalogue
from qarena.compiler.java.classes import RecordClass, tuple_class
from qarena.compiler.java.methods import module_class
from qarena.compiler.java.text import Names, braced, comment, paragraphs, source_file
from qarena.core.links import Link

PACKAGE = "qarena.exported"


class Translation:
    def __init__(self, roots: Mapping[str, Any], whole: Collection[type] = (), taken: Iterable[str] = ()) -> None:
        """Translate all that the links among `roots` can reach. Raises CodeError for what cannot be.

        `roots` are records and links, which become fields of `Program` by these names. For hand-written Java
        to build on, records of the types in `whole` keep their names and all fields, and the classes in `taken`
        are not generated.
        """
        self._heap = heap = Heap(roots, whole)
        fields = {record: list(heap.fields_of(record)) for record in heap.record_types()}
        self._catalogue = Catalogue(fields, heap.functions, taken)
        names = Names([*self._catalogue.classes, "in"])
        self._roots = {root: names.new(root.partition(" ")[0]) for root in heap.roots}

    def data(self) -> bytes:
        """What `new Program(ByteBuffer)` reads."""
        return self._heap.data()

    def path_to(self, value: Any) -> str:
        """The Java, from inside `Program`, for a record or buffer that the program holds."""
        return self._path(self._heap.place_of(value))

    def sources(self) -> dict[str, str]:
        """The text of each class, by name."""
        catalogue, operations = self._catalogue, self._operations()
        classes = {"Program": self._program()}
        classes |= {module.name: module_class(catalogue, module) for module in catalogue.modules.values()}
        for record, name in catalogue.records.items():
            classes[name] = RecordClass(catalogue, record).lines(operations[record])
        while pending := [kind for kind, name in catalogue.tuples.items() if name not in classes]:
            classes |= {catalogue.type(kind): tuple_class(catalogue, kind) for kind in pending}
        texts = {name: source_file(PACKAGE, lines) for name, lines in classes.items()}
        support = ["Py", "Printer"] if any("Printer.say(" in text for text in texts.values()) else ["Py"]
        return texts | {name: resources.files(__name__).joinpath(f"{name}.java").read_text("utf-8") for name in support}

    def _operations(self) -> dict[type, set[str]]:
        """For each type of record, which of "clear" and "copy" it needs."""
        pending = [
            (node.operands[0].kind, node.name)
            for function in self._heap.functions
            for node in walk(function.body)
            if isinstance(node, Operation) and node.name in ("clear", "copy")
        ]
        needs = defaultdict(set)
        for record, name in pending:
            needs[record].add(name)
            inline = [memory for memory in self._heap.fields_of(record).values() if not is_buffer(memory)]
            pending += [(inner, name) for inner in records_in(tuple(inline))]
        return needs

    def _path(self, place: Place) -> str:
        fields = self._catalogue.fields
        steps = (f"[{step}]" if isinstance(step, int) else f".{fields[step[0]][step[1]]}" for step in place.steps)
        return self._roots[place.root] + "".join(steps)

    def _program(self) -> list[str]:
        heap, catalogue = self._heap, self._catalogue
        members, reads = [], []
        for root, value in heap.roots.items():
            java_type, name = catalogue.type(type(value)), self._roots[root]
            if isinstance(value, Link):
                members.append(f"{java_type} {name};")
            else:
                members.append(f"final {java_type} {name} = new {java_type}();")
                reads.append(f"{name}.read(in);")
        shares = [f"{self._path(place)} = {self._path(first)};" for place, first in heap.shared.items()]
        links = [
            f"{self._path(place)} = () -> {catalogue.method(function)}({', '.join(map(self.path_to, records))});"
            for place, function, records in heap.bindings
        ]
        body = paragraphs([members, braced("Program(ByteBuffer in)", reads + shares + links)])
        lines = comment("The robot's records, filled from its data and linked to its functions.")
        return paragraphs([["import java.nio.ByteBuffer;"], lines + braced("final class Program", body)])


def write_sources(sources: Mapping[str, str], folder: Path, package: str = PACKAGE) -> None:
    """Put each class in its own file, in its package's place under `folder`."""
    home = folder.joinpath(*package.split("."))
    home.mkdir(parents=True, exist_ok=True)
    for name, text in sources.items():
        (home / f"{name}.java").write_text(text, encoding="utf-8", errors="replace")
