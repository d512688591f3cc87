"""A checksum for each statement of a stored task. It shows whether the code is still the one that was trained."""

import ast
import zlib

from qarena.compiler.syntax import parse
from qarena.errors import InputError
from qarena.lab.task.files import TaskFiles

Seal = dict[str, dict[str, int]]
"""By file, and then by what a statement defines."""


def _label(statement: ast.stmt) -> str:
    match statement:
        case ast.FunctionDef(name) | ast.ClassDef(name):
            return name
        case ast.Assign([target, *_]) | ast.AnnAssign(target):
            return ", ".join(node.id for node in ast.walk(target) if isinstance(node, ast.Name))
    return "an import" if isinstance(statement, ast.Import | ast.ImportFrom) else "a statement outside the functions"


def _checksums(text: str) -> dict[str, int]:
    lines, checksums = text.split("\n"), dict[str, int]()
    for statement in parse(text).body:
        first = min(node.lineno for node in (statement, *getattr(statement, "decorator_list", ())))
        source, label = "\n".join(lines[first - 1 : statement.end_lineno]), _label(statement)
        checksums[label] = zlib.crc32(source.encode(), checksums.get(label, 0))
    return checksums


def seal_of(files: TaskFiles) -> Seal:
    return {name: _checksums(text) for name, text in files.texts.items()}


def check_seal(files: TaskFiles, seal: Seal) -> None:
    """Raises an InputError that names what has changed."""
    present = seal_of(files)
    for name in present | seal:
        now, then = present.get(name, {}), seal.get(name, {})
        if list(now.items()) != list(then.items()):
            changed = [label for label in then | now if now.get(label) != then.get(label)]
            what = ", ".join(changed) if now and then else "the whole file"
            raise InputError(
                f"{files.folder / name} is no longer the code that was trained: {what or 'the order'} has changed. "
                "Undo the change, or train the changed task as a new run."
            )
