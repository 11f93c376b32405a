"""Advice at ten times the size.

`auto` on one thread, with a limit of 2 s, from the problem to a checked answer. The colouring has five colours and two
random edges for each vertex. The wedding has open tables of 10 with one to spare, parties of 1 to 4, 500 pairs to keep
apart, and affinities; a repair spends what time is left on those. Each swap exchanges two guests at different tables.
A hint starts from a random half of a valid plan, and spends what time is left on candidates.

The wedding of 150 comes from a sheet. It has a top table and 15 tables of 10, parties of 1 to 5 who sit together, and
no child alone at a table. Then three guests cancel, one of them a child who leaves another alone. Its figure is the
worst of five such weddings.

The banquet has 1,500 guests in parties at round tables, with children near adults and 100 pairs apart. Three more rules
chain two guests together who must also sit apart. Its times include making the problem, and are the least of three.
"""

import csv
import json
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

import seatwise as sw
from benchmarks.generators import wedding
from benchmarks.harness import Figure, expect, timed
from benchmarks.suites.scaling import colouring, exam_hall

LIMIT = 2.0
TOP_TABLE = 8
RULES = [
    {"rule": "together", "by": "party"},
    {"rule": "place", "who": {"role": "top"}, "at": {"table": "Top"}},
    {"rule": "quota", "who": {"age": "child"}, "per": "table", "min": 2, "or_empty": True},
]


def guest_rows(rng: Random, size: int) -> list[tuple[str, ...]]:
    rows = [(f"top {number // 2}", "adult", "top") for number in range(TOP_TABLE)]
    while len(rows) < size:
        adults = rng.choices([1, 2], [1, 3])[0]
        ages = ["adult"] * adults + ["child"] * rng.choices([0, 1, 2, 3], [12, 3, 3, 1])[0]
        rows += [(f"party {len(rows)}", age, "") for age in ages]
    return [(f"G{number}", *row) for number, row in enumerate(rows[:size])]


def write_wedding(folder: Path, rng: Random, shape: str, size: int = 150) -> Path:
    with (folder / "guests.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("name", "party", "age", "role"), *guest_rows(rng, size)])
    tables = [{"name": "Top", "seats": TOP_TABLE, "shape": shape}, {"seats": 10, "shape": shape, "count": size // 10}]
    document = {"kind": "seating", "layout": {"tables": tables}, "guests": {"file": "guests.csv"}, "rules": RULES}
    (path := folder / "wedding.json").write_text(json.dumps(document), encoding="utf-8")
    return path


def table_of(seat: str) -> str:
    return seat.split(".")[0]


def cancellations(rng: Random, problem: Any, plan: Any) -> list[str]:
    children = {guest.name for guest in problem.guests if guest.age == "child"}
    at_table = Counter(table_of(seat) for seat, name in plan.items() if name in children)
    child = rng.choice([name for seat, name in plan.items() if name in children and at_table[table_of(seat)] == 2])
    return [child, *rng.sample([name for name in plan.values() if name != child], 2)]


def after_cancellations(seed: int, shape: str) -> tuple[float, float, sw.Repair]:
    """The times of the first solve and of the repair, each from the files."""
    with TemporaryDirectory() as folder:
        path = write_wedding(Path(folder), rng := Random(seed), shape)
        solving, first = timed(lambda: sw.solve(sw.load(path), workers=1, seed=seed), repeats=2)
        absent = cancellations(rng, first.problem, first.solution)
        path.write_text(json.dumps(json.loads(path.read_text("utf-8")) | {"absent": absent}), encoding="utf-8")
        repairing, mended = timed(lambda: sw.repair(sw.load(path), first.solution, workers=1, time_limit=10), repeats=2)
    expect(sw.check(mended.problem, mended.solution).ok, True, "the mended wedding")
    return solving, repairing, mended


def swapped(rng: Random, plan: Any, swaps: int) -> dict[str, str]:
    plan = dict(plan)
    while swaps:
        a, b = rng.sample(list(plan), 2)
        if table_of(a) != table_of(b):
            plan[a], plan[b], swaps = plan[b], plan[a], swaps - 1
    return plan


def half_of(rng: Random, plan: Any) -> dict[str, str]:
    return dict(rng.sample(list(plan.items()), len(plan) // 2))


def any_plan(problem: Any) -> Any:
    if isinstance(problem, sw.Seating):
        problem = problem.replace(rules=[rule for rule in problem.rules if rule.hard])
    return sw.solve(problem, workers=1).solution


def miscoloured(model: sw.Model) -> dict[str, int]:
    colours = dict(any_plan(model))
    a, b = model.constraints[0].scope
    return colours | {a.name: colours[b.name]}


def within_limit(work: str, call: Callable[..., Any], judge: Callable[[Any], tuple[str, bool]], target: str) -> Figure:
    seconds, answer = timed(partial(call, time_limit=LIMIT, workers=1, seed=0))
    outcome, is_answered = judge(answer)
    met = is_answered and seconds <= LIMIT + 1
    return Figure(f"{work}: {outcome}", seconds, "the limit and a second", LIMIT + 1, target, met)


def repaired(most: int, mended: sw.Repair) -> tuple[str, bool]:
    if mended.solution is None:
        return mended.status, False
    expect(sw.check(mended.problem, mended.solution).ok, True, "the repair")
    proof = "proved fewest" if mended.status == "optimal" else "not proved fewest"
    return f"{len(mended.moves)} moved, {proof}", len(mended.moves) <= most


def hinted(advice: sw.Hint) -> tuple[str, bool]:
    if advice.move is None:
        return advice.status, False
    expect(sw.check(advice.problem, advice.solution).ok, True, "the completion")
    expect(advice.solution.items() >= {*advice.seated.items(), advice.move}, True, "the safe move")
    return f"a safe move and {'all' if advice.exact else 'some'} candidates", True


def sampled(drawn: sw.Sample) -> tuple[str, bool]:
    expect(all(sw.check(drawn.problem, solution).ok for solution in drawn.solutions), True, "the sample")
    different = len({frozenset(solution.items()) for solution in drawn.solutions})
    return f"{different} different, {'uniform' if drawn.uniform else 'said not to be uniform'}", different == 3


def figures() -> Iterator[Figure]:
    for shape in ("open", "round"):
        tries = [after_cancellations(seed, shape) for seed in range(5)]
        solving, repairing, mended = max(tries, key=lambda times: times[1] / (10 * times[0] + 1))
        met = all(each.status == "optimal" for _, _, each in tries) and repairing < 10 * solving + 1
        work = f"repair 150 at {shape} tables after three cancellations: {len(mended.moves)} moved"
        yield Figure(work, repairing, "10 first solves and a second", 10 * solving + 1, "proved, under it", met)

    rng, queens, graph = Random(0), sw.Queens(n=1000), colouring(10_000)
    feast, hall = sw.parse(wedding(rng, 1500)), sw.Seating(**exam_hall(2000, ["paper"]))
    board, plan = list(any_plan(queens)), any_plan(feast)
    board[500] = board[0]
    for work, problem, old, most in (
        ("1,000 queens with one moved", queens, board, 1),
        ("a colouring of 10,000 with one wrong", graph, miscoloured(graph), 1),
        ("a wedding of 1,500 after ten swaps", feast, swapped(rng, plan, 10), 20),
    ):
        call, target = partial(sw.repair, problem, old), "one move" if most == 1 else f"at most {most} moves"
        yield within_limit(f"repair {work}", call, partial(repaired, most), f"{target}, within it")
    for work, room, valid in (("an exam hall of 2,000", hall, any_plan(hall)), ("that wedding", feast, plan)):
        call = partial(sw.hint, room, half_of(rng, valid))
        yield within_limit(f"hint from half of {work}", call, hinted, "answered within it")
    for work, problem in (("that wedding", feast), ("that colouring", graph)):
        yield within_limit(f"sample 3 of {work}", partial(sw.sample, problem, 3), sampled, "answered within it")
    yield from at_a_banquet()


def banquet() -> dict[str, Any]:
    rng, guests = Random(0), list[dict[str, Any]]()
    for party in range(650):
        size = rng.choice([1, 2, 2, 2, 3, 4])
        guests += ({"name": f"{party}.{i}", "party": party, "age": "child" if i > 1 else "adult"} for i in range(size))
    rules = [sw.Together(by="party"), sw.Near(who={"age": "child"}, others={"age": "adult"}, via="table")]
    rules += (sw.Apart(who=[f"{party}.0" for party in rng.sample(range(3, 650), 2)], via="table") for _ in range(100))
    return {"layout": {"tables": [{"seats": 10, "count": 170}]}, "guests": guests, "rules": rules}


def at_a_banquet() -> Iterator[Figure]:
    room = banquet()
    chain = [sw.Together(who=["1.0", other], via="table") for other in ("0.0", "2.0")]
    knotted = room | {"rules": [*room["rules"], *chain, sw.Apart(who=["0.0", "2.0"], via="table")]}
    solving, result = timed(lambda: sw.solve(sw.Seating(**room), workers=1), 3)
    half = half_of(Random(0), result.solution)
    explaining, why = timed(lambda: sw.explain(sw.Seating(**knotted), workers=1), 3)
    hinting, advice = timed(lambda: sw.hint(sw.Seating(**room), half, workers=1), 3)
    expect((why.rules, advice.status), ((102, 103, 104), "solved"), "the banquet's conflict and hint")
    for work, seconds in ("explain the banquet's conflict", explaining), ("hint from half of the banquet", hinting):
        yield Figure(work, seconds, "solving it", solving, "at most 3 times", seconds <= 3 * solving)
