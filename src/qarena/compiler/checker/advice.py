"""What to write instead of the Python that robots cannot use."""

import ast
import enum
from typing import Any

from qarena.compiler.checker.mistakes import Mistake, nearest
from qarena.compiler.constants import is_record_or_its_class

_LOOP = "write a for loop"
_STORAGE = "keep numbers in a record's list, such as `seen: Annotated[list[float], 8]` in Memory"
_MEMORY = "keep what changes in a field of Memory"
_TOP = "move it to the top level of the file"
_RANDOM = "add a parameter `rng`, and call uniform(rng), below(rng, n) or normal(rng) from qarena"

_CONSTRUCTS: dict[type[ast.AST], tuple[str, str]] = {
    ast.ListComp: ("a comprehension", _LOOP),
    ast.SetComp: ("a comprehension", _LOOP),
    ast.DictComp: ("a comprehension", _LOOP),
    ast.GeneratorExp: ("a comprehension", _LOOP),
    ast.Dict: ("a dict", "define it at the top level of the file, or use the fields of a record"),
    ast.Set: ("a set", "use a tuple"),
    ast.Slice: ("a slice", "loop over range(start, stop)"),
    ast.JoinedStr: ("an f-string", 'fail("... {} ...", number) fills in numbers'),
    ast.Lambda: ("lambda", "write a def at the top level of the file"),
    ast.NamedExpr: ("`:=`", "assign on a line of its own"),
    ast.Starred: ("`*` before a value", "name each item"),
    ast.Yield: ("yield", _MEMORY),
    ast.Global: ("global", _MEMORY),
    ast.Nonlocal: ("nonlocal", _MEMORY),
    ast.FunctionDef: ("a def inside a function", _TOP),
    ast.ClassDef: ("a class inside a function", _TOP),
    ast.Import: ("an import inside a function", _TOP),
    ast.ImportFrom: ("an import inside a function", _TOP),
    ast.Try: ("try", "test for the case with an if"),
    ast.Raise: ("raise", 'call fail("why") from qarena, or use assert'),
    ast.Is: ("`is`", "compare numbers with =="),
    ast.IsNot: ("`is not`", "compare numbers with !="),
    ast.MatMult: ("`@`", _LOOP),
}
_FUNCTIONS = {
    "print": "run with --debug, which runs your code as ordinary Python",
    "breakpoint": "run with --debug, which runs your code as ordinary Python",
    "divmod": "use // and %",
    "reversed": "loop over range(len(items) - 1, -1, -1)",
    "dist": "use math.hypot(x2 - x1, y2 - y1)",
    "isclose": "write abs(a - b) < 1e-9",
    "range": "write `for i in range(...)` with nothing around it, or test a number with low <= x < high",
    "enumerate": "enumerate belongs directly in a for statement",
    "zip": "zip belongs directly in a for statement",
    **dict.fromkeys(("bisect_left", "bisect_right", "any", "all", "sorted", "map", "filter"), _LOOP),
    **dict.fromkeys(("list", "dict", "set", "tuple", "deque"), _STORAGE),
}
_MODULES = {
    "random": _RANDOM,
    "numpy.random": _RANDOM,
    "numpy": "use math, min, max and for loops, and " + _STORAGE,
    "copy": "copy(target, source) from qarena copies a record",
    "statistics": "write sum(items) / len(items), or a for loop",
    "time": "the game's own clock is a field of the robot",
}


def unsupported(node: ast.AST) -> Mistake:
    return _refusal(*_CONSTRUCTS.get(type(node)) or (f"`{ast.unparse(node).splitlines()[0]}`", ""))


def unsupported_call(written: str, function: Any) -> Mistake:
    """`written` is how the code names `function`."""
    module = module_of(function)
    instead = next((text for name, text in _MODULES.items() if f"{module}.".startswith(f"{name}.")), "")
    if isinstance(function, type) and hasattr(function, "_types"):
        instead = "records cannot be made while playing, so declare it as a field of Memory"
    return _refusal(f"{written}()", instead or _FUNCTIONS.get(getattr(function, "__name__", ""), ""))


def unsupported_constant(written: str, value: Any) -> Mistake:
    if value is None:
        what = written if written == "None" else f"{written}, which is None,"
        return _refusal(what, "use a bool, or a number that stands for nothing, such as -1")
    instead = "constants are numbers, texts, and tuples or lists of them"
    if is_record_or_its_class(value):
        instead = "a record must come in as a parameter, such as `settings` or `memory`"
    elif isinstance(value, type):
        instead = "only the constants in it can be read, and its functions belong at the top level of the file"
    elif callable(value):
        return Mistake(f"{written} is a function. Call it by its name, with brackets after it")
    elif isinstance(value, dict):
        instead = 'it can be read only as NAME["key"], with a constant key. To pick by a number, use a tuple'
    elif isinstance(value, enum.Enum):
        instead = f"make {type(value).__name__} an IntEnum, whose members are numbers"
    elif hasattr(value, "tolist"):
        instead = "convert it with .tolist() where it is defined"
    kind = "a class" if isinstance(value, type) else f"of type {type(value).__name__}"
    return _refusal(f"{written}, which is {kind},", instead)


def failed_look_up(node: ast.expr, error: Exception) -> Mistake:
    hint = nearest(error.name, dir(error.obj), False) if isinstance(error, AttributeError) and error.name else ""
    return Mistake(f"{ast.unparse(node)} fails with {type(error).__name__}: {error}{hint}")


def cannot_change(written: str) -> Mistake:
    return Mistake(f"{written} cannot be changed, since only records can: {_STORAGE}")


def module_of(function: Any) -> str:
    """The module that `function` comes from, also for methods such as random.random and NumPy's ufuncs."""
    owner = getattr(function, "__self__", function)
    return getattr(function, "__module__", None) or type(owner).__module__


def _refusal(what: str, instead: str) -> Mistake:
    return Mistake(f"{what} cannot be used in a robot's code{'; ' * bool(instead)}{instead}")
