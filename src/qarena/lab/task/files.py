"""A task's source files: found, run, and kept with each run so that it can move to another machine."""

import ast
import builtins
import contextlib
import importlib.util
import io
import tokenize
import traceback
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any

from qarena import tasks
from qarena.compiler.source import run_source
from qarena.compiler.syntax import parse
from qarena.errors import CodeError, InputError, unknown
from qarena.files.disk import read_limited
from qarena.lab.task.interface import INTERFACE, import_as_first

MAX_SOURCE_BYTES = 2_000_000
BUILT_IN = Path(tasks.__file__).parent


def _imported_by(node: ast.AST) -> list[str]:
    if isinstance(node, ast.ImportFrom) and node.module:
        return [node.module]
    return [alias.name for alias in node.names] if isinstance(node, ast.Import | ast.ImportFrom) else []


@dataclass(frozen=True)
class TaskFiles:
    folder: Path  # where a debugger finds them
    main: str
    texts: dict[str, str]  # by file name: the task, and the modules beside it that it imports
    interface: int = INTERFACE

    @classmethod
    def find(cls, source: str, beside: Path) -> "TaskFiles":
        """`source` is a built-in task's name, or a .py file relative to `beside`."""
        if source.lower().endswith(".py"):
            return cls.read(beside / source)
        in_folders = (path for path in BUILT_IN.glob("*/*.py") if path.stem == path.parent.name)
        paths = {path.stem: path for path in sorted([*BUILT_IN.glob("[!_]*.py"), *in_folders])}
        if source not in paths:
            raise unknown("task", source, [*paths, *(path.name for path in beside.glob("*.py"))])
        return cls.read(paths[source])

    @classmethod
    def read(cls, path: Path, interface: int = INTERFACE) -> "TaskFiles":
        files = cls(path.parent, path.name, {}, interface)
        files._gather(path.name)
        return files

    def _gather(self, name: str) -> None:
        try:
            self.texts[name] = importlib.util.decode_source(read_limited(self.folder / name, MAX_SOURCE_BYTES))
            nodes = list(ast.walk(parse(self.texts[name], name)))
        except (SyntaxError, UnicodeError) as error:
            raise CodeError(f"{name}:{getattr(error, 'lineno', None) or 1}: {getattr(error, 'msg', error)}") from None
        for other in (f"{module}.py" for node in nodes for module in _imported_by(node)):
            if other not in self.texts and (self.folder / other).is_file():
                self._gather(other)

    def place_of(self, name: str) -> str:
        """Return the file, and the line if it is known, at which the main file defines `name`."""
        for statement in reversed(parse(self.texts.get(self.main, "")).body):
            match statement:
                case ast.FunctionDef(defined) | ast.ClassDef(defined) if defined == name:
                    return f"{self.main}:{statement.lineno}"
                case ast.Assign([ast.Name(defined), *_]) | ast.AnnAssign(ast.Name(defined)) if defined == name:
                    return f"{self.main}:{statement.lineno}"
        return self.main

    def encoded(self) -> dict[str, bytes]:
        """The content of each file, in the encoding that its first lines declare."""
        heads = {name: io.BytesIO(text.encode()).readline for name, text in self.texts.items()}
        return {name: text.encode(tokenize.detect_encoding(heads[name])[0]) for name, text in self.texts.items()}

    def run(self) -> dict[str, Any]:
        """Run the task and return its names. Its neighbours are run afresh too, so no edit is ever missed."""
        modules: dict[str, ModuleType] = {}

        def run_file(name: str, namespace: dict[str, Any]) -> dict[str, Any]:
            namespace["__builtins__"] = vars(builtins) | {"__import__": import_module}
            namespace["__interface__"] = self.interface
            return run_source(self.texts[name], str(self.folder / name), namespace)

        def neighbour(name: str) -> ModuleType:
            if f"{name}.py" not in self.texts:
                raise ModuleNotFoundError(f"there is no {name}.py beside the task")
            if name not in modules:
                modules[name] = ModuleType(name)
                # Under the first interface, setting a module's member did not reach the module's functions.
                namespace = {} if self.interface == 1 else vars(modules[name])
                vars(modules[name]).update(run_file(f"{name}.py", namespace))
            return modules[name]

        def import_module(name: str, outer: Any = None, inner: Any = None, wanted: Any = (), level: int = 0) -> Any:
            if level == 1 and not name:
                return SimpleNamespace(**{each: neighbour(each) for each in wanted})
            if level == 1 or (level == 0 and f"{name}.py" in self.texts):
                return neighbour(name)
            if self.interface == 1 and name.startswith("qarena."):
                return import_as_first(name, wanted)
            return builtins.__import__(name, outer, inner, wanted, level)

        with self.explaining_errors():
            return run_file(self.main, {})

    @contextlib.contextmanager
    def explaining_errors(self) -> Iterator[None]:
        """Turn whatever the code of these files raises into a CodeError that names its line."""
        try:
            yield
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            own = {str(self.folder / name) for name in self.texts}
            places = [f"{Path(f.filename).name}:{f.lineno}" for f in frames if f.filename in own]
            cause = error if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
            raise CodeError(f"{places[-1] if places else self.main}: {cause}") from error
