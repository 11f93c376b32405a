"""Seeded random expression trees, each with its meaning in plain Python. None stands for no value."""

import itertools
import operator
import random
from typing import Any, NamedTuple

import seatwise as sw
from seatwise import cp

DOMAINS = [range(3), range(-2, 2), range(2), range(4), [-3, 0, 2], range(1, 4), [-2, -1], [1]]
COMPARISONS = [operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge]


class Tree(NamedTuple):
    built: Any
    meaning: Any  # from the variables' values, by name


def number(build, mean, *parts):
    """It has no value if a part has none."""

    def meaning(values):
        own = [part.meaning(values) for part in parts]
        return None if None in own else mean(*own)

    return Tree(build(*(part.built for part in parts)), meaning)


def condition(build, mean, *parts):
    """It is false if a part has no value."""
    built, meaning = number(build, mean, *parts)
    return Tree(built, lambda values: bool(meaning(values)))


def item_at(items, index):
    return items[index] if index is not None and 0 <= index < len(items) else None


def is_circuit(*successors):
    orders = ((0, *rest) for rest in itertools.permutations(range(1, len(successors))))
    return any(all(successors[a] == b for a, b in itertools.pairwise((*order, 0))) for order in orders)


def is_subcircuit(*successors):
    rest = [position for position, successor in enumerate(successors) if successor != position]
    tours = itertools.permutations(rest)
    return any(all(successors[a] == b for a, b in itertools.pairwise((*tour, *tour[:1]))) for tour in tours)


def are_inverse(f, g):
    positions = list(range(len(f)))
    return sorted(f) == positions and [g[j] for j in f] == positions


def fits(starts, durations, demands, capacity):
    tasks = list(zip(starts, durations, demands, strict=True))
    moments = [moment for start, length, _ in tasks for moment in (start, start + length)]
    return all(sum(d for start, length, d in tasks if start <= t < start + length) <= capacity for t in moments)


def accepts(transitions, state, accepting, word):
    if not word:
        return state in accepting
    return any(
        accepts(transitions, to, accepting, word[1:]) for at, v, to in transitions if (at, v) == (state, word[0])
    )


class Grower:
    def __init__(self, seed):
        self.rng = rng = random.Random(seed)
        self.variables = [cp.variable(f"x{i}", rng.choice(DOMAINS)) for i in range(rng.randint(2, 4))]

    def variable(self):
        x = self.rng.choice(self.variables)
        return Tree(x, operator.itemgetter(x.name))

    def leaf(self):
        constant = self.rng.randint(-2, 3)
        return Tree(constant, lambda _: constant) if self.rng.random() < 0.25 else self.variable()

    def numbers(self, depth, size):
        return [self.number(depth) if self.rng.random() < 0.3 else self.leaf() for _ in range(size)]

    def number(self, depth):
        """Never a plain int, so that Python's own arithmetic stays out of it."""
        rng, depth = self.rng, depth - 1
        if depth < 0:
            return self.variable()
        a, (b, c, d) = self.number(depth), self.numbers(depth, 3)
        either = rng.sample([a, b], 2)
        return rng.choice(
            [
                lambda: number(operator.add, operator.add, *either),
                lambda: number(operator.sub, operator.sub, *either),
                lambda: number(operator.mul, operator.mul, *either),
                lambda: number(operator.floordiv, lambda a, b: a // b if b else None, *either),
                lambda: number(operator.mod, lambda a, b: a % b if b else None, *either),
                lambda: number(lambda a: a**2, lambda a: a**2, a),
                lambda: number(lambda a: a**3, lambda a: a**3, self.variable()),
                lambda: number(operator.pow, lambda a, b: a**b if b >= 0 else None, self.leaf(), self.variable()),
                lambda: number(abs, abs, a),
                lambda: number(operator.neg, operator.neg, a),
                lambda: number(cp.min, min, a, b, c),
                lambda: number(lambda *v: cp.max(v), max, a, b),
                lambda: number(cp.distinct, lambda *v: len(set(v)), a, b, c),
                lambda: number(lambda p: p + 0, int, self.condition(depth)),
                lambda: self.apply(a, b),
                lambda: self.element([b, c, d], a),
                lambda: self.cell([[b, c], [d, self.leaf()]], a, self.leaf()),
                lambda: self.where(self.condition(depth), *either),
            ]
        )()

    def apply(self, a, b):
        def function(a, b):
            return None if a == b + 1 else (a ^ b) % 5 - 1

        return number(lambda a, b: cp.apply(function, a, b), function, a, b)

    def element(self, items, index):
        built = cp.element([item.built for item in items], index.built)
        return Tree(built, lambda v: item_at([item.meaning(v) for item in items], index.meaning(v)))

    def cell(self, rows, i, j):
        built = cp.element([[item.built for item in row] for row in rows], i.built, j.built)
        return Tree(built, lambda v: item_at([x.meaning(v) for x in item_at(rows, i.meaning(v)) or []], j.meaning(v)))

    def where(self, p, a, b):
        return Tree(cp.where(p.built, a.built, b.built), lambda v: (a if p.meaning(v) else b).meaning(v))

    def condition(self, depth):
        rng, depth = self.rng, depth - 1
        if depth < 0 or (kind := rng.random()) < 0.35:
            compare = rng.choice(COMPARISONS)
            return condition(compare, compare, self.number(depth + 1), *self.numbers(depth, 1))
        if kind < 0.7:
            return self.global_constraint(depth)
        p, q = self.condition(depth), self.condition(depth)
        both = rng.choice([operator.and_, operator.or_, operator.xor, operator.eq, operator.ne])
        return rng.choice(
            [
                lambda: condition(both, both, p, q),
                lambda: condition(both, both, p, q),
                lambda: condition(operator.invert, operator.not_, p),
                lambda: condition(lambda p, q: p.implies(q), operator.le, p, q),
                lambda: condition(lambda *v: cp.all([*v, True]), lambda *v: all(v), p, q),
                lambda: condition(lambda *v: cp.any([*v, False]), lambda *v: any(v), p, q, self.condition(0)),
                lambda: condition(lambda p, q, r: p ^ q ^ r, lambda p, q, r: p ^ q ^ r, p, q, self.condition(0)),
            ]
        )()

    def global_constraint(self, depth):
        rng = self.rng
        n, strict = rng.randint(1, 3), rng.random() < 0.5
        before = operator.lt if strict else operator.le
        rows = [row for row in itertools.product(range(-1, 3), repeat=n) if rng.random() < 0.5]
        moves = [move for move in itertools.product("abc", range(-1, 3), "abc") if rng.random() < 0.3]

        def thirds(v):
            return v[:n], v[n : 2 * n], v[2 * n : 3 * n]

        size, build, mean = rng.choice(
            [
                (n + 1, cp.all_different, lambda v: len(set(v)) == len(v)),
                (3, lambda v: cp.all_different(v, exempt=0), lambda v: all(v.count(a) == 1 for a in v if a)),
                (n, lambda v: cp.table(v, rows), lambda v: v in rows),
                (3, lambda v: cp.count(v, [0, 1], min=1, max=2), lambda v: 1 <= v.count(0) + v.count(1) <= 2),
                (4, lambda v: cp.count(v[1:], 1, total=v[0]), lambda v: v[1:].count(1) == v[0]),
                (3, lambda v: cp.connected(v, [(0, 1), (1, 2)], 1), lambda v: v[1] == 1 or v[::2] != (1, 1)),
                (n, cp.circuit, lambda v: is_circuit(*v)),
                (n, lambda v: cp.circuit(v, optional=True), lambda v: is_subcircuit(*v)),
                (2 * n, lambda v: cp.inverse(v[:n], v[n:]), lambda v: are_inverse(v[:n], v[n:])),
                (n, lambda v: cp.regular(v, moves, "a", ["b"]), lambda v: accepts(moves, "a", ["b"], v)),
                (2 * n, lambda v: cp.no_overlap(v[:n], v[n:]), lambda v: fits(v[:n], v[n:], [1] * n, 1)),
                (3 * n + 1, lambda v: cp.cumulative(*thirds(v), v[-1]), lambda v: fits(*thirds(v), v[-1])),
                (3, lambda v: cp.increasing(v, strict), lambda v: all(map(before, v, v[1:]))),
                (2 * n, lambda v: cp.lex_less(v[:n], v[n:], strict), lambda v: before(v[:n], v[n:])),
            ]
        )
        return condition(lambda *v: build(v), lambda *v: mean(v), *self.numbers(depth, size))


def random_tree_model(seed, scored=False, is_global=False):
    """A Model, and the score of each of its solutions by their values in order."""
    grower = Grower(seed)
    rng, names = grower.rng, [x.name for x in grower.variables]
    if is_global:
        conditions = [grower.global_constraint(0)]
    else:
        conditions = [grower.condition(rng.randint(1, 3)) for _ in range(rng.choice([1, 1, 1, 2]))]
    score = grower.number(2) if scored else Tree(None, lambda _: 0)
    sense = rng.choice(["maximize", "minimize"])
    model = sw.Model(variables=grower.variables, constraints=[c.built for c in conditions], **{sense: score.built})
    rows = itertools.product(*(x.variable.domain for x in grower.variables))
    named = {row: dict(zip(names, row, strict=True)) for row in rows}
    scores = {row: score.meaning(v) for row, v in named.items() if all(c.meaning(v) for c in conditions)}
    return model, {row: found for row, found in scores.items() if found is not None}
