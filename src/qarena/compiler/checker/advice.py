"""What to write instead of the Python that robots cannot use."""

import ast
import inspect
import sys
from types import ModuleType
from typing import Any

from qarena.compiler.checker.kinds import Kind, Paused, describe, is_record
from qarena.compiler.checker.mistakes import Mistake, nearest

_LOOP = "write a for loop"
_STORAGE = "keep it in Memory, as in `seen: Annotated[list[float], 8]` or `seen: deque[float] = deque(maxlen=8)`"
_MEMORY = "keep what changes in a field of Memory"
_TOP = "move it to the top level of the file"
_RANDOM = "use random, uniform, randint, randrange, choice, choices, sample, shuffle or gauss. qarena sets the seed"
_DEBUG = "run with --debug, which runs your code as ordinary Python"
_WAITING = "write it on a line of its own, as `yield`, `yield from f()` or `x = yield from f()`"

_CONSTRUCTS: dict[type[ast.AST], tuple[str, str]] = {
    ast.SetComp: ("a set", "make a list"),
    ast.DictComp: ("a dictionary comprehension", f"{_TOP}, or make a list"),
    ast.Set: ("a set", "use a tuple"),
    ast.Slice: ("a slice with several dimensions", "write a comprehension, such as [row[0] for row in rows]"),
    ast.Starred: ("`*` before a name", "name each item, or take a slice"),
    ast.Yield: ("`yield` inside an expression", _WAITING),
    ast.YieldFrom: ("`yield from` inside an expression", _WAITING),
    ast.Await: ("await", "write `yield` to wait for a turn"),
    ast.Global: ("global", _MEMORY),
    ast.Nonlocal: ("nonlocal", "return the new value"),
    ast.FunctionDef: ("an inner function that is decorated, or whose name is used again", _TOP),
    ast.ClassDef: ("a class inside a function", _TOP),
    ast.Import: ("an import inside a function", _TOP),
    ast.ImportFrom: ("an import inside a function", _TOP),
    ast.Try: ("try", "test for the case with an if"),
    ast.With: ("with", "a robot has no files. Use print to see values"),
    ast.Delete: ("del", "use pop on a list"),
}
_FUNCTIONS = {
    "breakpoint": _DEBUG,
    "input": _DEBUG,
    "open": "read the file at the top level of your own file, into a constant",
    "isinstance": "test for None with `is None`, or pass a bool",
    "iter": _LOOP,
    "next": "give it a generator expression directly",
    **dict.fromkeys(("attrgetter", "itemgetter"), "write a lambda"),
    "sleep": "write `yield` to wait for a turn",
    **dict.fromkeys(("dict", "set", "deque", "defaultdict", "Counter"), f"use a list, or {_STORAGE}"),
}
_MODULES = {
    "random": _RANDOM,
    "numpy.random": _RANDOM,
    "numpy": "write a comprehension or a for loop. The manual's page on the Python subset lists what NumPy offers here",
    "copy": "list(items) copies a list, and copy(target, source) from qarena a record",
    "itertools": "write a comprehension or a for loop",
    "functools": "write a lambda or a for loop",
    "logging": "use print",
    "time": "the game's own clock is a field of the robot",
}
_MEMBERS = {
    "normal_relative_angle": "Use relative_angle from qarena",
    "normal_absolute_angle": "Use absolute_angle from qarena",
    "execute": "Write `yield` to wait for the next turn",
    **dict.fromkeys(("set_colors", "set_body_color", "set_all_colors"), "Colours cannot be set, so leave this out"),
}


def unsupported(node: ast.AST) -> Mistake:
    return _refusal(*_CONSTRUCTS.get(type(node)) or (f"`{ast.unparse(node).splitlines()[0]}`", "leave it out"))


def unsupported_call(written: str, function: Any) -> Mistake:
    """`written` is how the code names `function`."""
    owner = getattr(function, "__self__", function)  # as for random.seed and NumPy's ufuncs
    module = getattr(function, "__module__", None) or type(owner).__module__
    instead = next((text for name, text in _MODULES.items() if f"{module}.".startswith(f"{name}.")), "")
    if is_record(function):
        instead = "records cannot be made while playing. Declare it as a field of Memory, or make it a NamedTuple"
    elif isinstance(function, type) and module != "builtins":
        instead = instead or "make it a NamedTuple or a dataclass, or declare it as a field of Memory"
    instead = _FUNCTIONS.get(getattr(function, "__name__", ""), instead)
    return _refusal(f"{written}()", instead or "call it at the top level of the file, or write it as a function")


def unsupported_method(written: str, name: str, kind: Kind) -> Mistake:
    instead = "Write a for loop, or use a function such as len, sum, min or max"
    if name in ("append", "pop", "extend", "insert", "remove", "clear"):
        instead = "Its length is fixed. In Memory, a `deque[float] = deque(maxlen=8)` can grow"
    elif name in ("format", "join"):
        instead = "Write an f-string"
    return Mistake(f"{written}() cannot be used on {describe(kind)}. {instead}")


def missing_member(module: ModuleType, name: str) -> Mistake:
    hint = f". {_MEMBERS[name]}" if name in _MEMBERS else nearest(name, dir(module), False)
    return Mistake(f"{module.__name__} has no {name!r}{hint}")


def missing_method(record: Any, name: str, written: str) -> Mistake:
    """The commands of a game are functions, where people expect methods."""
    own = [member for member in dir(record) if inspect.isfunction(getattr(record, member))]
    wanted = "".join(f"_{letter.lower()}" if letter.isupper() else letter for letter in name)
    for module in (sys.modules[known] for known in list(sys.modules) if known.rpartition(".")[0] == _PACKAGE):
        if record in vars(module).values() and inspect.isfunction(function := vars(module).get(wanted)):
            call = f"{module.__name__.rpartition('.')[2]}.{wanted}({written}, ...)"
            call = f"yield from {call}" if inspect.isgeneratorfunction(function) else call
            return Mistake(f"{written} has no method {name!r}. Write `{call}`")
    hint = nearest(name, own) or f". Call a function, as in {wanted}({written}, ...)"
    return Mistake(f"{written} has no method {name!r}{hint}")


_PACKAGE = __name__.partition(".")[0]


def not_waited_for(node: ast.expr) -> Mistake:
    written = ast.unparse(node)
    cause = f"{written} waits for later turns, so it does nothing by itself. Write `yield from {written}`"
    return Mistake(f"{cause}, or give an order that does not wait, such as set_ahead", node.lineno)


def yields_value(node: ast.Yield, kind: Kind) -> Mistake:
    if isinstance(kind, Paused) and node.value:
        return Mistake(f"write `yield from {ast.unparse(node.value)}`, since that waits for later turns itself")
    return Mistake("`yield` waits for a turn, and gives no value. To make several values, return a list")


def cannot_change(written: str) -> Mistake:
    return Mistake(
        f"{written} cannot be changed, as it is a constant or a tuple. Change a copy made with list(...), or {_STORAGE}"
    )


def _refusal(what: str, instead: str) -> Mistake:
    return Mistake(f"{what} cannot be used in a robot's code; {instead}")
