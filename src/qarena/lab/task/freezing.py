"""Writing a task out as one file, with the present value of every constant that it reads.

This is how a run stores a task from a script or a notebook, and one whose files read something outside themselves.
"""

import ast
import builtins
import collections
import dataclasses
import itertools
import keyword
import textwrap
from collections.abc import Callable, Iterator, Mapping
from types import FunctionType
from typing import Any

from qarena.compiler.source import definition, module_source, outside_values, place
from qarena.errors import CodeError
from qarena.lab.task.files import MAX_SOURCE_BYTES, TaskFiles
from qarena.lab.task.literals import NotStorableError, class_source, import_of, literal, object_source
from qarena.lab.task.lookups import names_in, without_lookups
from qarena.lab.task.self_contained import is_self_contained

HEADING = '"""A task as it was trained. qarena wrote this file from its functions and the values of their constants."""'


def storable(files: TaskFiles, declarations: Mapping[str, Any], reserved: tuple[str, ...]) -> TaskFiles:
    """Return `files` if they alone decide their `declarations`, and otherwise one file that does."""
    if files.texts and is_self_contained(files):
        return files
    source = frozen_source(declarations, reserved)
    if len(source.encode()) > MAX_SOURCE_BYTES:
        raise CodeError(f"{files.main}: with its constants, the code is over {MAX_SOURCE_BYTES:,} bytes long.")
    frozen = dataclasses.replace(files, texts={files.main: source})
    frozen.run()  # should it fail, then better now than after training
    return frozen


def frozen_source(declarations: Mapping[str, Any], reserved: tuple[str, ...]) -> str:
    """The text of a module that defines `declarations`. It gives none of the other `reserved` names a meaning."""
    writer = _Writer(dict.fromkeys(reserved, _Writer) | dict(declarations))
    for name, value in declarations.items():
        writer.bind(name, value, "The task")
    return writer.finish()


class _Writer:
    """A function looks up its outside names only when it runs, so their values may be written after it."""

    def __init__(self, reserved: dict[str, Any]) -> None:
        self._meanings = reserved
        """What each name in the file stands for."""
        self._bound: set[str] = set()
        self._defined: dict[int, tuple[str, Any]] = {}  # by id; the value is kept so that no other gets that id
        self._pending: collections.deque[tuple[str, Callable[[], None]]] = collections.deque()
        self._imports: list[str] = []
        self._statements: dict[str, None] = {}

    def finish(self) -> str:
        while self._pending:
            reading, write = self._pending.popleft()
            try:
                write()
            except NotStorableError as error:
                raise CodeError(f"{reading}, which cannot be stored with a run: {error}.") from None
            except RecursionError:
                raise CodeError(f"{reading}, which cannot be stored with a run: it contains itself.") from None
        return "\n\n\n".join(filter(None, [HEADING, "\n".join(sorted(self._imports)), *self._statements])) + "\n"

    def bind(self, name: str, value: Any, reader: str, lookup: str = "") -> bool:
        """Let `name` stand for `value` in the file. Returns False if it stands for something else."""
        if self._meanings.setdefault(name, value) is not value:
            return False
        if name not in self._bound and getattr(builtins, name, _Writer) is not value:
            self._bound.add(name)
            self._pending.append((f"{reader} reads {lookup or name}", lambda: self._assign(name, value)))
        return True

    def _assign(self, target: str, value: Any) -> None:
        if (expression := self.expression(value)) != target:
            self._statements[f"{target} = {expression}"] = None

    def expression(self, value: Any) -> str:
        """Source that gives `value`. What that needs is written first."""
        if id(value) not in self._defined:
            if (text := literal(value, self.expression)) is not None:
                return text
            self._define(value)
        return self._defined[id(value)][0]

    def _name_for(self, value: Any, wish: str) -> str:
        """A name that already stands for `value`, or else a free one."""
        held = [name for name, meaning in self._meanings.items() if meaning is value]
        free = filter(self._is_free, _variants(wish))
        name = wish if wish in held else held[0] if held else next(free)
        self._meanings[name] = value
        return name

    def _is_free(self, name: str) -> bool:
        return name not in self._meanings and not hasattr(builtins, name)

    def _define(self, value: Any) -> None:
        if origin := import_of(value):
            module, member = origin
            name = self._name_for(value, member or module)
            statement = f"from {module} import {member}" if member else f"import {module}"
            self._imports.append(statement if name == (member or module) else f"{statement} as {name}")
        else:
            name = self._name_for(value, getattr(value, "__name__", type(value).__name__.lower()).rpartition(".")[2])
            self._statements[self._definition(name, value)] = None
        self._defined[id(value)] = name, value

    def _definition(self, name: str, value: Any) -> str:
        if isinstance(value, FunctionType):
            return self._function(name, value)
        if isinstance(value, type) and (source := class_source(name, value, self.expression)):
            return source
        if callable(value) and not isinstance(value, type):
            raise NotStorableError(f"a {type(value).__name__} is not a plain function")
        if not isinstance(value, type) and (source := object_source(name, value, self.expression)):
            return source
        raise NotStorableError(f"a {type(value).__name__} is not stored whole. Read its members by their names")

    def _function(self, name: str, function: FunctionType) -> str:
        reader, (written, local) = f"{place(function)}: {function.__name__}", names_in(function)
        added: set[str] = set()

        def name_for(wish: str, value: Any, lookup: str) -> str:
            names = (each for each in _variants(wish) if each not in written | local and not hasattr(builtins, each))
            added.add(found := next(each for each in names if self.bind(each, value, reader, lookup)))
            return found

        node = without_lookups(function, name_for)
        nodes = [part for statement in node.body for part in ast.walk(statement)]
        visible = vars(builtins) | function.__globals__ | outside_values(function)
        hidden = {*function.__code__.co_varnames, *function.__code__.co_cellvars, *added}
        used = dict.fromkeys(part.id for part in nodes if isinstance(part, ast.Name))
        outside = {word: visible[word] for word in used if word in visible and word not in hidden}
        taken = {word: value for word, value in outside.items() if not self.bind(word, value, reader)}

        own_name = node.name if node.name.isidentifier() else name
        source = f"def {own_name}({self._parameters(function)}):\n{_body(function, node)}"
        if not taken and own_name == name:
            return source
        # Its names mean something else in this file, so it gets a scope of its own.
        maker = self._name_for(object(), f"_make_{name}")
        arguments = ", ".join(map(self.expression, taken.values()))
        scope = f"def {maker}({', '.join(taken)}):\n{textwrap.indent(source, '    ')}\n\n    return {own_name}"
        return f"{scope}\n\n\n{name} = {maker}({arguments})"

    def _parameters(self, function: FunctionType) -> str:
        code, defaults = function.__code__, function.__defaults__ or ()
        positional = list(code.co_varnames[: code.co_argcount])
        for number, default in enumerate(defaults, len(positional) - len(defaults)):
            positional[number] += f"={self.expression(default)}"
        node, named = definition(function).args, function.__kwdefaults__ or {}
        rest = [f"*{node.vararg.arg}"] if node.vararg else ["*"] if node.kwonlyargs else []
        rest += [f"{a.arg}={self.expression(named[a.arg])}" if a.arg in named else a.arg for a in node.kwonlyargs]
        return ", ".join([*positional, *rest, *([f"**{node.kwarg.arg}"] if node.kwarg else [])])


def _variants(wish: str) -> Iterator[str]:
    wish = wish.strip("_") if wish.startswith("__") else wish  # inside a class, Python would change such a name
    wish = wish if wish.isidentifier() and not keyword.iskeyword(wish) else "unnamed"
    return (f"{wish}_{number}" if number > 1 else wish for number in itertools.count(1))


def _body(function: FunctionType, node: ast.FunctionDef) -> str:
    """As it was written, with its comments, unless `node` differs from that or shares a line with its heading."""
    lines, first = module_source(function).split("\n"), node.body[0]
    start = min(part.lineno for part in (first, *getattr(first, "decorator_list", ()))) - 1
    if ast.dump(node) != ast.dump(definition(function)) or lines[start].encode()[: first.col_offset].strip():
        return textwrap.indent("\n".join(map(ast.unparse, node.body)), "    ")
    while lines[start - 1].lstrip().startswith("#"):
        start -= 1
    margin = lines[node.lineno - 1][: node.col_offset]
    return "\n".join(line.removeprefix(margin) for line in lines[start : node.end_lineno])
