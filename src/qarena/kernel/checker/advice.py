"""What to write instead of the Python that robots cannot use."""

import ast
from typing import Any

from qarena.kernel.checker.mistakes import Mistake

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
    ast.Dict: ("a dict", "use a tuple, or the fields of a record"),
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
    ast.Raise: ("raise", 'call fail("why") from qarena.kernel.primitives, or use assert'),
    ast.Is: ("`is`", "compare numbers with =="),
    ast.IsNot: ("`is not`", "compare numbers with !="),
    ast.MatMult: ("`@`", _LOOP),
}
_FUNCTIONS = {
    "print": "run with --debug, which runs your code as ordinary Python",
    "breakpoint": "run with --debug, which runs your code as ordinary Python",
    "divmod": "use // and %",
    "reversed": "loop over range(len(items) - 1, -1, -1)",
    "range": "range belongs directly in a for statement; to test a number, write low <= x < high",
    "enumerate": "enumerate belongs directly in a for statement",
    "zip": "zip belongs directly in a for statement",
    **dict.fromkeys(("sum", "any", "all", "sorted", "map", "filter"), _LOOP),
    **dict.fromkeys(("list", "dict", "set", "tuple", "deque"), _STORAGE),
}
_MODULES = {
    "random": _RANDOM,
    "numpy.random": _RANDOM,
    "numpy": "use math, min, max and for loops, and " + _STORAGE,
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
        return _refusal("None", "use a bool, or a number that stands for nothing, such as -1")
    if callable(value):
        return Mistake(f"{written} is a function. Call it: {written}(...)")
    instead = "constants are numbers, texts, and tuples or lists of them"
    if hasattr(value, "tolist"):
        instead = "make it a list with .tolist() where it is defined"
    elif hasattr(value, "_types"):
        instead = "a record must come in as a parameter"
    return _refusal(f"{written}, which is a {type(value).__name__},", instead)


def cannot_change(written: str) -> Mistake:
    return Mistake(f"{written} cannot be changed, since only records can: {_STORAGE}")


def module_of(function: Any) -> str:
    """The module that `function` comes from, also for methods such as random.random and NumPy's ufuncs."""
    owner = getattr(function, "__self__", function)
    return getattr(function, "__module__", None) or type(owner).__module__


def _refusal(what: str, instead: str) -> Mistake:
    return Mistake(f"{what} cannot be used in a robot's code{'; ' * bool(instead)}{instead}")
