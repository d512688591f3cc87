"""Whether a task's files alone decide what the robot is. Such files are stored as they were written.

The test is cautious. Code that runs as the files load may use only what is known to give the same result everywhere:
no file, no environment, no random number and no set, whose order changes from one process to the next.
"""

import ast
import builtins
import importlib
from collections.abc import Iterator

from qarena import _HOMES
from qarena.compiler.syntax import parse
from qarena.lab.task.files import TaskFiles

PUBLIC_MODULES = ("qarena", "qarena.tanks", "qarena.duel", "qarena.soccer", "qarena.grid", "qarena.neighbours")
STEADY_MODULES = {"__future__", "collections", "collections.abc", "dataclasses", "enum", "itertools", "math", "typing"}
OTHER_MODULES = {"numpy", "random"}
"""A task's functions may use these. Code that runs at loading may use only `STEADY_NUMPY`."""
STEADY_NUMPY = {"arange", "array", "asarray", "float64", "full", "int64", "linspace", "ndarray", "ones", "pi", "zeros"}
STEADY_BUILT_INS = {
    *("abs", "all", "any", "bool", "classmethod", "dict", "divmod", "enumerate", "float", "int", "len", "list", "map"),
    *("max", "min", "pow", "property", "range", "reversed", "round", "sorted", "staticmethod", "str", "sum", "tuple"),
    "zip",
}
VERBS = {
    name for home, names in _HOMES.items() if home.startswith(("api.", "lab.", "views.")) for name in names.split()
}
"""The public names that read or write files."""
UNSTEADY_BUILT_INS = {"__file__", *vars(builtins)} - STEADY_BUILT_INS


def is_self_contained(files: TaskFiles) -> bool:
    statements = [node for text in files.texts.values() for node in parse(text).body if not _is_main_guard(node)]
    nodes = [node for statement in statements for node in ast.walk(statement)]
    unsteady, numpy_names = set(VERBS), set[str]()
    for module, member, bound in _imports(nodes):
        if module in OTHER_MODULES and member == "*":
            return False
        if module in OTHER_MODULES and member not in STEADY_NUMPY:
            (numpy_names if module == "numpy" and member is None else unsteady).add(bound)
        elif not _is_steady(module, member, files):
            return False

    at_loading = _run_at_loading(statements)
    attributes = [node for node in at_loading if isinstance(node, ast.Attribute)]
    steady_uses = {id(node.value) for node in attributes if node.attr in STEADY_NUMPY}
    read = (node for node in at_loading if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load))
    names = {node.id for node in read if node.id not in numpy_names or id(node) not in steady_uses}
    return not (
        names & (UNSTEADY_BUILT_INS | unsteady | numpy_names)
        or any(node.attr in unsteady | numpy_names or node.attr.startswith("__") for node in attributes)
        or any(map(_makes_a_set, at_loading))
    )


def _is_main_guard(statement: ast.stmt) -> bool:
    match statement:
        case ast.If(ast.Compare(ast.Name("__name__"), [ast.Eq()], [ast.Constant("__main__")]), _, []):
            return True
    return False


def _makes_a_set(node: ast.AST) -> bool:
    match node:
        case ast.BinOp(ast.Call(ast.Attribute(_, "keys" | "items"))):
            return True
        case ast.BinOp(_, _, ast.Call(ast.Attribute(_, "keys" | "items"))):
            return True
    return isinstance(node, ast.Set | ast.SetComp)


def _imports(nodes: list[ast.AST]) -> Iterator[tuple[str, str | None, str]]:
    """The module, the member if any, and the name that each import binds. A relative import starts with a dot."""
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from ((alias.name, None, alias.asname or alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = "." * node.level + (node.module or "")
            yield from ((module, alias.name, alias.asname or alias.name) for alias in node.names)


def _is_steady(module: str, member: str | None, files: TaskFiles) -> bool:
    if module.startswith(".") or f"{module}.py" in files.texts:
        return True
    if module in PUBLIC_MODULES:
        public = {None, "*", *importlib.import_module(module).__all__} - VERBS
        return member in public or f"{module}.{member}" in PUBLIC_MODULES
    return module in STEADY_MODULES or module == "numpy"


def _run_at_loading(statements: list[ast.stmt]) -> list[ast.AST]:
    """All nodes outside the bodies of functions, and those inside any function that such a node names."""
    found: list[ast.AST] = []
    bodies: dict[str, list[ast.stmt]] = {}
    named: set[str] = set()
    pending: list[ast.AST] = list(statements)
    while pending:
        found.append(node := pending.pop())
        if isinstance(node, ast.FunctionDef):
            bodies.setdefault(node.name, []).extend(node.body)
            pending += [*node.decorator_list, *node.args.defaults, *filter(None, node.args.kw_defaults)]
            named |= {node.name} if node.decorator_list or node.name.startswith("__") else set()
        else:
            pending += ast.iter_child_nodes(node)
            match node:
                case ast.Name(name) | ast.Attribute(_, name) | ast.alias(name, str()):
                    named.add(name)
        if not pending:
            pending += [statement for name in named & bodies.keys() for statement in bodies.pop(name)]
    return found
