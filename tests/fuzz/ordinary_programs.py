"""Random programs in ordinary Python. Each kind of construct has a grammar, and a program draws on all of them."""

# ruff: noqa: E501

import re

from fuzz.programs import pick

# <I> stands for an int, <F> a float, <B> a bool, <N> a number, <S> a sequence of numbers, <V> a vector of three,
# <T> a text and <E> a Move; <a|b> is a choice of words. The names are those of tests/compiler/ordinary.py.
LEAVES = {
    "I": "n; i; i; <0|1|2|-3|7>; m.count; m.bump(); len(m.trail)",
    "F": "x; u; u; <0.5|-2.0|0.25>; m.row[<0|-1|n % 4>]",
    "S": "m.row; m.row; (x, u); RAGGED[n % 3]; range(n); m.trail",
    "V": "W[n % 2]; m.w[<0|1>]",
    "T": "NAMES[n % 3]; '<ahead|fire>'",
    "E": "MOVES[n % 3]; Move.<AHEAD|FIRE>; m.last",
    "B": "(x > 0); (i < n); m.is_full",
}
BRANCHES = {
    "I": "(<I> <+|-> <I>); (<I> * <I> % 11); len(<S>); <E>.value; BY_NAME[<T>]; (<I> if <B> else <I>)",
    "F": "(<F> <+|-> <N>); <min|max>(<F>, <N>); sum(<S>); <E>.reach(<F>); (<F> if <B> else <F>)",
    "S": "[k + <N> for k in <S>]; list(<S>)[<1:|:-1|::2>]",
    "V": "np.array([<F>, <N>, <B>]); (<V> <+|-> <V>)",
    "T": "NAMES[<I> % 3]; (<T> if <B> else <T>)",
    "E": "MOVES[<I> % 3]; (<E> if <B> else <E>)",
    "B": "(<N> <C> <N>); (<B> <and|or> <B>); (not <B>); (<T> == <T>); (<E> is <E>)",
}
CONSTRUCTS = {
    "dataclass memory and methods": """
        u = m.half(m.bump(<I> % 5)); i = m.waves[<I> % 3].grow(<I> % 3); m.where = (<F>, <I>); m.seen = <F> if <B> else None
        u = m.where[0] + (m.seen or <F>)
    """,
    "enums": "m.last = <E>; i = <E>.value + <E>.drives; u = ORDERS.get(<E>, (0, 1))[<0|1>]; i = LEVELS[<I> % 2] + <I>",
    "texts": """
        m.mode = <T>; i = BY_NAME.get(m.mode, <I>); i = <T>.startswith('back') + (m.mode == <T>)
        i = (named(<I> % 3, NAMES) <==|!=> '<ahead|fire>') + <I>
    """,
    "dictionaries": "u = BY_NUMBER.get(<I>, <F>); i = NESTED['near' if <B> else 'far']['edges'][<I> % 2]; i += <I> in BY_NUMBER",
    "named tuples": "u = STEPS[<I> % 2].<distance|turn>; m.spot = Spot(<F>, <F>); u, _ = Spot(<F>); u = m.spot.y - <F>",
    "lists of functions": "(inc, dec)[<I> % 2](m); u = (double, abs)[<B>](<F>)",
    "constant arrays": "u = W[<I> % 2, <I> % 3]; u = LONG[<I> % 4500]; u = W[<I> % 2][-1] + B[<B> * 1]",
    "lambdas": "u = clip(<F>, -1, <N>); u = (lambda v: v - i)(<F>); u = max(m.row, key=lambda v: abs(v - <F>))",
    "inner functions": "u = inner(<F>); i += inner(<I>) > 0",
    "comprehensions": "print([k * <N> for k in <S> if k <C> <N>]); i = len([(a, b) for a in <S> for b in range(2)])",
    "generator expressions": "u = sum(k for k in <S> if k <C> <N>); u = next((k for k in m.row if k <C> <N>), <F>)",
    "slices": "print(m.row[<I>:]); print(m.row[:<I>]); print(m.row[<I>:<I>:<2|-1>]); m.row[:2] = m.row[2:]",
    "any and all": "i += <any|all>(k <C> <N> for k in <S>); i -= <any|all>(<S>)",
    "deques": "m.trail.<append|appendleft>(<F>); m.trail.append(<N>); u = m.trail.<pop|popleft>() if m.trail else <F>",
    "states": """
        print(numbers_of([<F>, <B>], ('a', 'b'))); print(numbers_of({'b': <N>, 'a': <E>}, ('a', 'b')))
        print(numbers_of(<V>, ('a', 'b', 'c')))
    """,
    "NumPy": "u = np.<sign|abs|floor|tanh>(<F>); u = np.clip(<F>, -1, 2); u = np.dot(<V>, <V>); u = (W @ <V>)[<I> % 2]",
    "random": "u = random.uniform(<N>, 3); i = random.randint(0, <I> % 5); m.last = choice(MOVES); u = np.random.rand()",
    "yield": "yield; yield; yield inc(m)",
    "yield from": "yield from wait(<I> % 2); u = yield from wait(1); yield from age(m.waves[<I> % 3], 2)",
    "print": "print(f'!{float(<F>):+.3f}|{int(<I>):4d}|{<E>.name:>6}'); print(<T>, <B>, <N>, sep=', ')",
}
AROUND = ("if <B>:", "for _ in range(<I> % 3):", "while (passes := passes + 1) <= 2:")
SIGNS = ("<", "<=", "!=", ">=", ">")


def _filled(form, draws, depth):
    def part(found):
        if "|" in found[1] or found[1] == "C":
            return draws.choice(SIGNS if found[1] == "C" else found[1].split("|"))
        symbol = draws.choice("IF") if found[1] == "N" else found[1]
        forms = BRANCHES if depth > 0 and draws.random() < 0.3 else LEAVES
        return _filled(pick(forms[symbol], draws), draws, depth - 1)

    return re.sub(r"<(\w|[^<>]+\|[^<>]+)>", part, form)


def program(draws):
    """A body for `back_ends.Programs` that has every construct once, in a random order and partly in branches."""
    lines, depth = ["i, u, passes = n + 1, x / 2, 0", "def inner(value): return value + i - m.count"], 0
    for forms in draws.sample(list(CONSTRUCTS.values()), len(CONSTRUCTS)):
        if depth < 2 and draws.random() < 0.15:
            lines.append("    " * depth + _filled(draws.choice(AROUND), draws, 1))
            depth += 1
        lines.append("    " * depth + _filled(pick(forms, draws), draws, 2))
        if draws.random() < 0.5:
            lines.append("    " * depth + "print(i, u)")
            depth = max(depth - 1, 0)
    return "\n".join([*lines, "print(i, u, m.count, m.mode, m.last, m.where, m.spot, m.seen, m.row, list(m.trail))"])
