"""Lists the partial solutions of half of a network, a variable at a time."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import accumulate, pairwise

import numpy as np

from seatwise.models.common.bits import mask_of
from seatwise.solvers.counting.frontier.halves_kernels import (
    KEY_BITS,
    TOKENS,
    WEIGHT_SHIFT,
    Cut,
    Groups,
    Turn,
    extend,
    group,
)
from seatwise.solvers.counting.frontier.network import Network, Supports
from seatwise.solvers.counting.race import spend
from seatwise.solvers.jit.bitops import Ints
from seatwise.solvers.runtime.run import Run

SAMPLE = 256  # rows kept at each depth when estimating
ROW_COST = 12  # rough nanoseconds
PIVOT = 0  # the token of the value that symmetry confines


class Tokens:
    """A token for each use of a value. Values are renumbered: as given, or those that are used once first."""

    def __init__(self, network: Network, values: Sequence[int] = ()) -> None:
        cardinalities = network.cardinalities or []
        values = values or network.singles + [choice for choice, number in enumerate(cardinalities) if number > 1]
        self.cardinalities = [cardinalities[choice] for choice in values]
        self.choices = [choice for choice in values for _ in range(cardinalities[choice])]  # by token
        self.of = [range(*ends) for ends in pairwise(accumulate(self.cardinalities, initial=0))]
        self.repeats = mask_of(token for tokens in self.of for token in tokens[1:])
        # In how many ways the halves can share the first few values.
        self.ways = [*accumulate((n + 1 for n in self.cardinalities), int.__mul__, initial=1)]
        self.table, self.keys = cache(self._table), cache(self._keys)

    def among(self, choices: int) -> int:
        return mask_of(token for token, choice in enumerate(self.choices) if choices >> choice & 1)

    def first(self, shares: Sequence[int]) -> int:
        """So many tokens of each of the first values."""
        return mask_of(t for tokens, share in zip(self.of, shares, strict=False) for t in tokens[:share])

    def _table(self, supports: Supports) -> Ints:
        """For each token, the tokens that go with it."""
        masks = [self.among(supports[choice]) for choice in self.choices]
        return np.array(masks + [0] * (TOKENS - len(masks)), np.int64)

    def _keys(self, decided: int) -> tuple[int, list[Ints]]:
        """The number of groups, and for each half the tables that turn its free tokens into a group's key.

        A key is the first half's shares of the undecided values, as the digits of one number.
        """
        groups, worth = self.ways[-1] // self.ways[decided], np.zeros(2 * KEY_BITS, np.int64)
        for value in range(decided, len(self.cardinalities)):
            worth[self.of[value]] = self.ways[value] // self.ways[decided]
        keys = np.zeros((2, 1), np.int64)
        for bit in worth.reshape(2, KEY_BITS).T:
            keys = np.hstack([keys, keys + bit[:, None]])
        return groups, [np.array([[groups - 1], [0]]) - keys, keys]


class Workspace:
    """Arrays that one piece after another can use."""

    def __init__(self, most_rows: int) -> None:
        self.most_rows = most_rows
        self._memory: dict[str, Ints] = {}

    def array(self, name: str, rows: int, columns: int) -> Ints:
        if len(self._memory.get(name, ())) < rows * columns or name not in self._memory:
            self._memory[name] = np.empty(rows * columns * 3 // 2, np.int64)
        return self._memory[name][: rows * columns].reshape(rows, columns)

    def grouped(self, name: str, rows: Ints, keys: Ints, groups: int, weigh: bool) -> Groups:
        """The rows sorted by key. Unless `weigh` is set, the groups' weights are not filled in."""
        tokens, weights = self.array(name, 2, len(rows))
        starts = np.zeros(groups + 1, np.int64)
        group(rows, keys, starts, tokens, weights if weigh else weights[:0])
        return Groups(tokens, weights, starts)


class Half:
    def __init__(
        self, network: Network, tokens: Tokens, variables: list[int], leaders: Mapping[int, int] | None = None
    ) -> None:
        """If `leaders` is given, the pivot may take only those variables, with the weights given there."""
        self.network, self.tokens, self.variables = network, tokens, variables
        self._turns: list[Turn] = []
        self._cut: Cut | None = None
        later = 0  # the tokens that some later variable can take
        for depth, variable in reversed(list(enumerate(variables))):
            allowed, changes = tokens.among(network.choices[variable]), -(1 << np.arange(TOKENS))
            if leaders is not None:
                allowed &= ~((variable not in leaders) << PIVOT)
                changes[PIVOT] += leaders.get(variable, 1) - 1 << WEIGHT_SHIFT
            earlier = [i for i in range(depth) if variables[i] in network.tables[variable]]
            tables = [tokens.table(network.tables[variables[i]][variable]) & allowed for i in earlier]
            turn = Turn(
                depth=depth,
                to_go=len(variables) - depth,
                repeats=tokens.repeats,
                last_chance=~later,
                changes=changes,
                earlier=np.array(earlier or [0], np.int64),
                supports=np.array(tables or [np.full(TOKENS, allowed)], np.int64),
            )
            self._turns.insert(0, turn)
            later |= allowed

    def rows(self, required: int, optional: int, space: Workspace, run: Run) -> Iterator[Ints]:
        """Every partial solution that uses all the required tokens, and otherwise only optional ones.

        They come in one batch if that fits the workspace. A batch lasts until the workspace is next used.
        """
        pending = [(0, _start(required | optional))]
        while pending:
            depth, rows = pending.pop()
            spend(run, len(rows) * ROW_COST * max(1, depth))
            if depth == len(self.variables):
                yield rows
                continue
            longer, made = self._extend(rows, depth, required, space)
            if made < 0:
                pending += [(depth, rows[len(rows) // 2 :].copy()), (depth, rows[: len(rows) // 2])]
            elif made:
                pending.append((depth + 1, longer[:made]))

    def estimate(self, run: Run) -> list[float]:
        """About how many partial solutions there are at each depth, from a sample of the depth before."""
        rows, scale, sizes = _start((1 << len(self.network)) - 1), 1.0, []
        space, random = Workspace(SAMPLE * TOKENS), np.random.RandomState(0)  # a stream that NumPy keeps
        for depth in range(len(self.variables)):
            run.check()
            if len(rows) > SAMPLE:
                rows, scale = rows[random.randint(len(rows), size=SAMPLE)], scale * len(rows) / SAMPLE
            longer, made = self._extend(rows, depth, 0, space)
            rows = longer[:made]
            sizes.append(scale * len(rows))
        return sizes

    def _extend(self, rows: Ints, depth: int, required: int, space: Workspace) -> tuple[Ints, int]:
        room = min(space.most_rows, len(rows) * (len(self.network) - depth))
        longer = space.array(f"rows {depth % 2}", room + TOKENS, 2)
        return longer, extend(rows, self._turns[depth], required, longer)

    def cut(self, far: "Half") -> Cut:
        if self._cut is None:
            tables = [self.network.tables[variable] for variable in self.variables]
            edges = [(i, j) for i, own in enumerate(tables) for j, v in enumerate(far.variables) if v in own]
            border = sorted({i for i, _ in edges})
            masks = np.array([self.tokens.table(tables[i][far.variables[j]]) for i, j in edges], np.int64)
            self._cut = Cut(
                np.array(border, np.int64),
                np.array([(border.index(i), j) for i, j in edges], np.int64).reshape(-1, 2),
                -(masks.reshape(-1, TOKENS, 1) >> np.arange(TOKENS) & 1),
            )
        return self._cut


def _start(free: int) -> Ints:
    return np.array([[0, free | 1 << WEIGHT_SHIFT]], np.int64)
