"""Which assignments each use of a local can see, and which statements can be reached.

Assignments that reach a common use become one variable with one kind. Others stay apart, so that
`distance = int(distance)` is allowed.
"""

import ast
from collections.abc import Callable, Iterable, Iterator

from qarena.compiler.checker.definitions import Definition, Inner, outer_parts
from qarena.compiler.checker.mistakes import Mistake
from qarena.compiler.checker.program import Variable

CHANGING_METHODS = frozenset(
    (*("append", "appendleft", "extend", "insert", "pop", "popleft", "remove", "clear"), "sort", "reverse", "update")
)
Site = ast.Name | ast.arg
Reaching = dict[str, frozenset[Site | None]]
"""For each local, the assignments that may be its latest. None stands for no assignment at all."""


def is_endless(loop: ast.While) -> bool:
    return isinstance(loop.test, ast.Constant) and bool(loop.test.value)


def matches_all(case: ast.match_case) -> bool:
    return isinstance(case.pattern, ast.MatchAs) and not (case.pattern.name or case.guard)


def _merged(paths: Iterable[Reaching | None]) -> Reaching | None:
    live = [path for path in paths if path is not None]
    return {name: frozenset().union(*(path[name] for path in live)) for name in live[0]} if live else None


class Flow:
    def __init__(self, definition: Definition, fails: Callable[[ast.expr], bool]) -> None:
        """`fails` tells a call that never returns."""
        self.variables: dict[Site, Variable] = {}
        self.reached: set[ast.stmt] = set()
        self._fails = fails
        self._seen: dict[ast.Name, frozenset[Site | None]] = {}
        self._assignments: dict[Site, None] = {}
        self._exits: list[dict[type, list[Reaching]]] = []  # for each open loop, its breaks and continues

        self._definition = definition
        self._captured: dict[ast.AST, list[ast.Name]] = {}
        self._opened: list[ast.AST] = []

        start: Reaching = dict.fromkeys(definition.stores.keys() - definition.inner.keys(), frozenset([None]))
        for parameter in definition.parameters:
            start = self._assigned(parameter.arg, parameter, start)
        self._block(definition.node.body, start)
        self._unite()
        self.changing = set(_changing_lists(definition))
        """The lists that are written out, and may be changed later."""
        self.searched = {node.comparators[-1] for node in definition.nodes if isinstance(node, ast.Compare)}

    def captured(self, use: ast.AST) -> list[ast.Name]:
        """The locals that are read where an inner function or a comprehension is written or named."""
        return self._captured[use]

    def variable_read(self, use: ast.Name) -> Variable:
        if None in self._seen[use]:
            if len(self._seen[use]) == 1:
                raise Mistake(f"{use.id} is used before it is given a value. Lasting values belong in Memory")
            raise Mistake(f"{use.id} may have no value here. Give it one before the if or the loop that sets it")
        return self.variables[use]

    def _unite(self) -> None:
        groups = {site: frozenset([site]) for site in self._assignments}
        for use, seen in self._seen.items():
            # `x += 1` is a use and an assignment at once.
            united = frozenset().union(*(groups[site] for site in (*seen, use) if site in groups))
            groups |= dict.fromkeys(united, united)
        for group in set(groups.values()):
            one = next(iter(group))
            name = one.arg if isinstance(one, ast.arg) else one.id
            self.variables |= dict.fromkeys(group, Variable(name, assignments=len(group)))
        for use, seen in self._seen.items():
            if site := next(filter(None, seen), None):
                self.variables[use] = self.variables[site]

    def _assigned(self, name: str, site: Site, state: Reaching) -> Reaching:
        self._assignments[site] = None
        return state | {name: frozenset([site])}

    def _use(self, name: ast.Name, state: Reaching) -> None:
        self._seen[name] = self._seen.get(name, frozenset()) | state[name.id]

    def _visit(self, state: Reaching, *parts: ast.AST | None) -> Reaching:
        """Note the uses and assignments in `parts`, in that order."""
        for part in filter(None, parts):
            if isinstance(part, Inner) or (isinstance(part, ast.Name) and part.id in self._definition.inner):
                state = self._capture(part, state)
            elif isinstance(part, ast.NamedExpr):  # it may be skipped, so earlier values still count
                state = self._visit(state, part.value)
                self._assignments[part.target] = None
                state = state | {part.target.id: state[part.target.id] - {None} | {part.target}}
            elif isinstance(part, ast.Name) and part.id in state:
                if isinstance(part.ctx, ast.Store):
                    state = self._assigned(part.id, part, state)
                else:
                    self._use(part, state)
            else:
                state = self._visit(state, *ast.iter_child_nodes(part))
        return state

    def _capture(self, use: Inner | ast.Name, state: Reaching) -> Reaching:
        inner = self._definition.inner[use.id] if isinstance(use, ast.Name) else use
        if inner in self._opened:
            raise Mistake("a function cannot call itself. Write a loop", inner.lineno)
        names = [ast.copy_location(ast.Name(name, ast.Load()), use) for name in self._definition.captured_by(inner)]
        self._opened.append(inner)
        state = self._visit(state, *outer_parts(inner), *self._captured.setdefault(use, names))
        self._opened.pop()
        return state

    def _block(self, statements: list[ast.stmt], state: Reaching | None) -> Reaching | None:
        for statement in statements:
            if state is not None:
                self.reached.add(statement)
                state = self._statement(statement, state)
        return state

    def _statement(self, node: ast.stmt, state: Reaching) -> Reaching | None:
        match node:
            case ast.FunctionDef():
                return state
            case ast.Assign([ast.Name(name)]) if name in self._definition.inner:
                return state
            case ast.Assign(targets, value):
                return self._visit(state, value, *targets)
            case ast.AnnAssign(target, _, value):
                return self._visit(state, value, target) if value else state
            case ast.AugAssign(target, _, value):
                if isinstance(target, ast.Name) and target.id in state:
                    self._use(target, state)
                return self._visit(state, value, target)
            case ast.If(test, then, otherwise):
                state = self._visit(state, test)
                return _merged(self._block(branch, state) for branch in (then, otherwise))
            case ast.Match(subject, cases):
                state = self._visit(state, subject, *(case.guard for case in cases))
                unmatched = None if any(map(matches_all, cases)) else state
                return _merged([unmatched, *(self._block(case.body, state) for case in cases)])
            case ast.For() | ast.While():
                return self._loop(node, state)
            case ast.Break() | ast.Continue():
                self._exits[-1][type(node)].append(state)
                return None
        state = self._visit(state, node)
        ends = isinstance(node, ast.Return | ast.Raise) or (isinstance(node, ast.Expr) and self._fails(node.value))
        return None if ends else state

    def _loop(self, loop: ast.For | ast.While, state: Reaching) -> Reaching | None:
        if isinstance(loop, ast.For):
            state = self._visit(state, loop.iter)
        self._exits.append({ast.Break: [], ast.Continue: []})
        for _ in range(2):  # the second pass sees what the first has assigned
            entry = self._visit(state, loop.target if isinstance(loop, ast.For) else loop.test)
            end = self._block(loop.body, entry)
            state = _merged([state, end, *self._exits[-1][ast.Continue]]) or state
        if isinstance(loop, ast.While):
            state = self._visit(state, loop.test)
        endless = isinstance(loop, ast.While) and is_endless(loop)
        return _merged([None if endless else state, *self._exits.pop()[ast.Break]])


def _changing_lists(definition: Definition) -> Iterator[ast.AST]:
    changed, values = set(), []
    for node in ast.walk(definition.node):
        match node:
            case ast.Subscript(owner, _, ast.Store()) | ast.AugAssign(ast.Name() as owner):
                changed.add(_root(owner))
            case ast.Call(ast.Attribute(owner, name), arguments) if name in CHANGING_METHODS:
                changed.add(_root(owner))
                values += [(_root(owner), argument) for argument in arguments]
            case ast.Call(ast.Attribute(_, "shuffle") | ast.Name("shuffle"), [owner]):
                changed.add(_root(owner))
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, ast.expr() as value):
                values.append((name, value))
    pending = [value for name, value in values if name in changed]
    for value in pending:
        yield value
        pending += value.elts if isinstance(value, ast.List) else []
        pending += [value.body, value.orelse] if isinstance(value, ast.IfExp) else []


def _root(node: ast.expr) -> str:
    return _root(node.value) if isinstance(node, ast.Subscript) else getattr(node, "id", "")
