"""Users' programs and stored tasks rely on these names and fields, so none may go or change by accident.

public_names.txt lists them. To add to it, run `python tests/test_public_names.py`, and check that its lines only grow.
"""

import ctypes
import importlib
import inspect
from pathlib import Path

from qarena.core.records import SCALARS, Record, fields
from qarena.lab.task.interface import DECLARATIONS

LISTED = Path(__file__).with_name("data") / "public_names.txt"
MODULES = (
    "qarena",
    *(f"qarena.{name}" for name in ("tanks", "duel", "soccer", "grid", "neighbours", "learn", "games")),
)
KINDS = {ctype: kind.__name__ for kind, ctype in SCALARS.items()}


def fields_of(prefix, kind, public):
    """Each number or public record within a record, by the path that leads to it."""
    if issubclass(kind, ctypes.Array):
        yield from fields_of(f"{prefix}[]", kind._type_, public)
    elif not issubclass(kind, Record):
        yield f"{prefix}: {KINDS.get(kind, kind.__name__)}"
    else:
        for name, member in fields(kind).items():
            item = member._type_ if issubclass(member, ctypes.Array) else member
            if item in public:
                yield f"{prefix}.{name}{'' if item is member else '[]'}: {item.__name__}"
            else:
                yield from fields_of(f"{prefix}.{name}", member, public)


def lines_for(name, value, public):
    if isinstance(value, type) and issubclass(value, Record):
        return [name, *fields_of(name, value, public)]
    if inspect.isfunction(value):
        parameters = inspect.signature(value).parameters.values()
        named = [parameter.name for parameter in parameters if parameter.kind is parameter.KEYWORD_ONLY]
        placed = [parameter.name for parameter in parameters if parameter.name not in named]
        return [f"{name}({', '.join(placed)})", *(f"{name}({keyword}=)" for keyword in named)]
    return [f"{name} = {value!r}" if isinstance(value, int | float) else name]


def public_names():
    modules = {name: importlib.import_module(name) for name in MODULES}
    values = {f"{home}.{name}": getattr(module, name) for home, module in modules.items() for name in module.__all__}
    public = {value for value in values.values() if isinstance(value, type)}
    lines = [line for name, value in values.items() for line in lines_for(name, value, public)]
    return sorted(lines + [f"interface {number}: {name}" for number, names in DECLARATIONS.items() for name in names])


def test_the_public_names_and_fields_are_those_that_are_listed():
    assert public_names() == LISTED.read_text("utf-8").splitlines()


if __name__ == "__main__":
    LISTED.write_bytes("".join(f"{line}\n" for line in public_names()).encode())
