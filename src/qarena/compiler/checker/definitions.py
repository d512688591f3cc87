"""A function's source as the checker takes it. Inner functions and comprehensions become functions of their own.

Each of those gets the variables that it uses from around it as its first parameters.
"""

import ast
import builtins
import copy
import functools
import inspect
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from types import FunctionType
from typing import Any

from qarena.compiler.source import as_def, cells_of, definition
from qarena.compiler.syntax import parse

Comprehension = ast.ListComp | ast.GeneratorExp | ast.SetComp | ast.DictComp
Inner = ast.FunctionDef | ast.Lambda | Comprehension

# What is made of a comprehension: the lines before its loops, in them, and after them.
_USES = {
    "list": ("_all = []", "_all.append(ITEM)", "return _all"),
    "sum": ("_total = 0", "_total += ITEM", "return _total"),
    "any": ("", "if ITEM: return True", "return False"),
    "all": ("", "if not ITEM: return False", "return True"),
    "next": ("", "return ITEM", "raise StopIteration('next() has found nothing. Give it a default')"),
    "next or else": ("", "return ITEM", "return _default"),
}


@dataclass(eq=False)
class Definition:
    python: FunctionType  # the function that this is, or that it stands in
    node: ast.FunctionDef
    defaults: Mapping[str, Any] = field(default_factory=dict)
    is_made_up: bool = False  # the user wrote no `def` for it

    def __call__(self) -> None:
        """It counts as a function among constants, though only the checker can call it."""

    @functools.cached_property
    def parameters(self) -> list[ast.arg]:
        given = self.node.args
        return [*given.posonlyargs, *given.args, *filter(None, [given.vararg]), *given.kwonlyargs]

    @functools.cached_property
    def signature(self) -> inspect.Signature:
        given, empty = self.node.args, inspect.Parameter.empty
        kinds = {given.vararg: inspect.Parameter.VAR_POSITIONAL}
        kinds |= dict.fromkeys(given.kwonlyargs, inspect.Parameter.KEYWORD_ONLY)  # type: ignore[arg-type]
        usual = inspect.Parameter.POSITIONAL_OR_KEYWORD
        return inspect.Signature(
            [
                inspect.Parameter(p.arg, kinds.get(p, usual), default=self.defaults.get(p.arg, empty))
                for p in self.parameters
            ]
        )

    @functools.cached_property
    def nodes(self) -> list[ast.AST]:
        return list(own_nodes(self.node.body))

    @functools.cached_property
    def stores(self) -> Counter[str]:
        """How many places give each local a value."""
        return Counter([*(parameter.arg for parameter in self.parameters), *_stored(self.nodes)])

    @functools.cached_property
    def inner(self) -> dict[str, ast.FunctionDef | ast.Lambda]:
        """The locals that only ever name one function. It takes in the variables that it uses when it is named."""
        found: dict[str, ast.FunctionDef | ast.Lambda] = {}
        for node in self.nodes:
            match node:
                case (ast.FunctionDef(name) as function) | ast.Assign([ast.Name(name)], ast.Lambda() as function):
                    found[name] = function
        return {name: function for name, function in found.items() if self.stores[name] == 1}

    @functools.cached_property
    def outside(self) -> dict[str, Any]:
        """What the names that are not local stand for."""
        return vars(builtins) | self.python.__globals__ | cells_of(self.python)

    def captured_by(self, inner: Inner) -> list[str]:
        """The locals that an inner function or a comprehension uses."""
        return [name for name in dict.fromkeys(_free_names(inner)) if name in self.stores]

    def lifted(self, inner: ast.FunctionDef | ast.Lambda, defaults: Mapping[str, Any]) -> "Definition":
        node = copy.copy(as_def(inner))
        node.args = copy.copy(node.args)
        node.args.posonlyargs = [*map(ast.arg, self.captured_by(inner)), *node.args.posonlyargs]
        return Definition(self.python, node, defaults, isinstance(inner, ast.Lambda))

    def of_comprehension(self, inner: ast.ListComp | ast.GeneratorExp, use: str) -> "Definition":
        """It takes the captured variables, what the first loop goes over, and for "next or else" the default."""
        before, inside, after = _USES[use]
        parameters = [*self.captured_by(inner), "_items", *(["_default"] if use == "next or else" else [])]
        text = f"def comprehension({', '.join(parameters)}):\n {before}\n for _ in _items:\n  {inside}\n {after}"
        made = written(self.python, text, inner.lineno)
        outermost = next(statement for statement in made.node.body if isinstance(statement, ast.For))
        body = [_WithItem(inner.elt).visit(statement) for statement in outermost.body]
        for loop in reversed(inner.generators):
            for test in reversed(loop.ifs):
                body = [ast.copy_location(ast.If(test, body, []), test)]
            body = [ast.copy_location(ast.For(loop.target, loop.iter, body, []), loop.iter)]
        outermost.target, outermost.body = body[0].target, body[0].body
        return made


class _WithItem(ast.NodeTransformer):
    def __init__(self, item: ast.expr) -> None:
        self._item = item

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return self._item if node.id == "ITEM" else node


def of_function(function: FunctionType) -> Definition:
    code, given = function.__code__, function.__defaults__ or ()
    defaults = dict(zip(reversed(code.co_varnames[: code.co_argcount]), reversed(given), strict=False))
    is_lambda = not code.co_name.isidentifier()
    return Definition(function, definition(function), defaults | (function.__kwdefaults__ or {}), is_lambda)


def written(owner: FunctionType, text: str, line: int) -> Definition:
    """A function that the checker has written, and that counts as standing on this line of `owner`."""
    (node,) = parse(text).body
    assert isinstance(node, ast.FunctionDef)
    for part in ast.walk(node):
        vars(part).update(lineno=line, end_lineno=line)
    return Definition(owner, node, is_made_up=True)


def own_nodes(nodes: Sequence[ast.AST]) -> Iterator[ast.AST]:
    """These and all in them, but of inner functions and comprehensions only what is evaluated outside them."""
    pending = list(reversed(nodes))
    while pending:
        yield (node := pending.pop())
        pending += reversed(outer_parts(node) if isinstance(node, Inner) else list(ast.iter_child_nodes(node)))


def outer_parts(inner: Inner) -> list[ast.expr]:
    return [inner.generators[0].iter] if isinstance(inner, Comprehension) else []


def _stored(nodes: Sequence[ast.AST]) -> Iterator[str]:
    for node in nodes:
        match node:
            case ast.Name(name, ast.Store() | ast.Del()) | ast.FunctionDef(name):
                yield name


def _free_names(inner: Inner) -> Iterator[str]:
    bound: set[str] = set()
    if isinstance(inner, Comprehension):
        first, *others = inner.generators
        results = [inner.key, inner.value] if isinstance(inner, ast.DictComp) else [inner.elt]
        nodes = list(own_nodes([first.target, *first.ifs, *others, *results]))
    else:
        nodes = list(own_nodes(as_def(inner).body))
        bound = {node.arg for node in ast.walk(inner.args) if isinstance(node, ast.arg)}
    bound.update(_stored(nodes))
    for node in nodes:
        names = _free_names(node) if isinstance(node, Inner) else [node.id] if isinstance(node, ast.Name) else []
        yield from (name for name in names if name not in bound)
