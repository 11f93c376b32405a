"""The problems of each suite: read from a folder of cases if there is one, and otherwise generated."""

import json
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from random import Random
from typing import Any

import seatwise as sw
from benchmarks import generators
from benchmarks.generators import LEVELS, Document
from benchmarks.harness import expect

FOLDER = Path(os.environ.get("SEATWISE_CASES", Path(__file__).parents[2] / "shared" / "cases"))


@dataclass
class Case:
    """A problem and its answer. A generated one has none until a solver gives it, and the others must then agree."""

    id: str
    model: Document = field(repr=False)
    answer: Any = None
    scale: int | None = None  # of a published score, which its gaps are shares of

    def seating(self) -> sw.Seating:
        """A new parse, with nothing cached on it."""
        problem = sw.parse(self.model)
        assert isinstance(problem, sw.Seating)
        return problem

    def confirm(self, found: object) -> None:
        if found == "unknown":
            return
        if self.answer is None:
            self.answer = found
        expect(found, self.answer, self.id)


@dataclass(frozen=True)
class Family:
    """Problems of one kind: some lines of a file of cases, or what a generator makes in their place."""

    file: str
    generate: Callable[[Random], Iterator[Case]]
    wanted: Callable[[Document], bool] = lambda line: True

    @property
    def on_file(self) -> bool:
        return (FOLDER / self.file).exists()

    def generated(self) -> Iterator[Case]:
        return self.generate(Random(0))

    def load(self) -> list[Case]:
        if not self.on_file:
            return list(self.generated())
        lines = map(json.loads, (FOLDER / self.file).read_text(encoding="utf-8").splitlines())
        return [
            Case(line["id"], line["model"], line["expect"], line.get("scale")) for line in lines if self.wanted(line)
        ]


def origin(*families: Family) -> str:
    """A note for the page."""
    sources = (f"from `{family.file}`" if family.on_file else "generated" for family in families)
    return f"Problems: {' and '.join(dict.fromkeys(sources))}."


def _game_crews(rng: Random) -> Iterator[Case]:
    for number in range(300):
        level = 3 + number % 2
        yield Case(f"level{level}-{number}", generators.crew(rng, LEVELS[level]))


def _impossible_crews(rng: Random) -> Iterator[Case]:
    """Few game crews are impossible, so look among those with few compatible pairs. CP-SAT confirms them later."""
    crews = generators.crews_by_pairs(rng, LEVELS[3], range(62))
    sparse = (Case(f"level3-{number}", crew) for number, crew in enumerate(crews))
    return islice((case for case in sparse if _is_impossible(case)), 19)


def _is_impossible(case: Case) -> bool:
    return sw.solve(case.seating(), backend="backtracker", workers=1).status == "impossible"


def _hard_crews(rng: Random) -> Iterator[Case]:
    """Square boats, with about as many values to a trait as leave a seating in doubt."""
    for number in range(30):
        side, values = [(5, 12), (6, 13), (6, 15), (7, 13), (7, 15)][number // 6]
        yield Case(f"{side}x{side}-{number}", generators.crew(rng, {"grid": [side, side]}, values))


def _crews_to_count(rng: Random) -> Iterator[Case]:
    """Crews near the mean of 71 compatible pairs. Plain ferry needs minutes for one far above it."""
    for number, level in enumerate([1] * 10 + [2] * 3 + [3] * 10 + [4] * 3):
        yield Case(f"level{level}-{number}", next(generators.crews_by_pairs(rng, LEVELS[level], range(67, 75))))


def _blocked_boards(rng: Random) -> Iterator[Case]:
    for number, n in enumerate([48] * 4 + [50] * 2 + [56] * 4):
        yield Case(f"blocked-{n}-{number}", generators.blocked_queens(rng, n, free_per_row=7.15))


def _dinner(rng: Random) -> Iterator[Case]:
    yield Case("dinner-144", generators.dinner(rng), "solved")


def _small_scored(rng: Random) -> Iterator[Case]:
    yield Case("bench-7", generators.bench_with_wishes(rng, 7))
    yield Case("ring-19", generators.scored_ring(rng, 19))
    rooms = [(2, 10, 1, 0), (5, 4, 0, 0), (5, 4, 1, 0), (5, 4, 2, 0), (5, 10, 0, 3)]
    for number, (tables, seats, known, least) in enumerate(rooms):
        yield Case(f"families-17-{number}", generators.two_families(rng, 17, tables, seats, known, least))


def _scored(rng: Random) -> Iterator[Case]:
    for size in (30, 60, 120):
        yield Case(f"ring-{size}", generators.travellers(rng, size))
    for size in (40, 60, 80):
        yield Case(f"tables-{size}", generators.likes_and_dislikes(rng, size))
    for rows, columns in ((3, 5), (4, 6), (6, 7)):
        yield Case(f"grid-{rows * columns}", generators.colleagues(rng, rows, columns))


def _wedding(rng: Random) -> Iterator[Case]:
    yield Case("wedding-200", generators.wedding(rng))


GAME_CREWS = Family("ferry-solve.jsonl", _game_crews)
IMPOSSIBLE_CREWS = Family("ferry-solve.jsonl", _impossible_crews, lambda line: line["expect"] == "impossible")
HARD_CREWS = Family("ferry-hard.jsonl", _hard_crews)
CREWS_TO_COUNT = Family("ferry-count.jsonl", _crews_to_count)
BLOCKED_BOARDS = Family("queens-hard.jsonl", _blocked_boards)
DINNER = Family("seating-large.jsonl", _dinner, lambda line: line["id"] == "dinner-144")
SCORED = Family("scored.jsonl", _scored)
SMALL_SCORED = Family("seating.jsonl", _small_scored, lambda line: line["ask"] == "optimum")
WEDDING = Family("seating-large.jsonl", _wedding, lambda line: line["id"] == "wedding-200")
