"""An exam in several rooms.

`auto`, from the files to a checked plan, the best of five in turns. Twelve rooms of unequal size, each a sheet of desks
with an aisle, have about 5% of their seats to spare. A sheet of candidates gives each one of 4 papers, and no two of
one paper sit beside or behind each other. One in 50 needs the front row, an aisle, a socket, or two of those. The
yardsticks are the same exam of 200, and the exam hall with one trait from the section on scaling. Memory is that of a
whole process.
"""

import csv
import json
import math
import random
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import seatwise as sw
from benchmarks.harness import Figure, expect, in_a_fresh_process, in_turns, peak_megabytes, timed
from benchmarks.suites.scaling import exam_hall

SHARES = (16, 14, 12, 10, 9, 8, 7, 6, 6, 5, 4, 3)  # of the seats, in percent
NEEDS = ("front", "aisle", "socket", "front;aisle", "aisle;socket")
RULES = [{"rule": "apart", "same": "paper", "via": ["beside", "behind"]}, {"rule": "place", "needs": "needs"}]
Rows = Iterator[tuple[object, ...]]


def desks(seats: int) -> Rows:
    yield "seat", "x", "y", "needs"
    across = math.isqrt(seats) + 1
    for seat in range(seats):
        row, column = divmod(seat, across)
        has = {"front": row == 0, "aisle": column in (across // 2 - 1, across // 2), "socket": row % 3 == 2}
        yield seat + 1, column + (column >= across // 2), row, ";".join(filter(has.get, has))


def candidates(size: int) -> Rows:
    rng = random.Random(size)
    needy = set(rng.sample(range(size), size // 50))
    yield "name", "paper", "needs"
    for number in range(size):
        yield f"S{number}", rng.randrange(4), rng.choice(NEEDS) if number in needy else ""


def write_exam(folder: Path, size: int) -> Path:
    def sheet(name: str, rows: Rows) -> dict[str, str]:
        with (folder / f"{name}-{size}.csv").open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows(rows)
        return {"file": f"{name}-{size}.csv", "lists": "needs"}

    sizes = (round(1.05 * size * share / 100) for share in SHARES)
    rooms = {f"Room {n}": {"seats": sheet(f"room-{n}", desks(seats))} for n, seats in enumerate(sizes, 1)}
    exam = {"kind": "seating", "layout": {"rooms": rooms}, "guests": sheet("names", candidates(size)), "rules": RULES}
    (path := folder / f"exam-{size}.json").write_text(json.dumps(exam), encoding="utf-8")
    return path


def from_files(path: Path) -> float:
    seconds, result = timed(lambda: sw.solve(sw.load(path)))
    expect(result.status, "solved", path.name)
    return seconds


def one_hall() -> float:
    hall = exam_hall(2000, ["paper"])
    seconds, result = timed(lambda: sw.solve(sw.Seating(**hall)))
    expect(result.status, "solved", "the exam hall")
    return seconds


def megabytes(path: Path) -> float:
    from_files(path)
    return peak_megabytes()


def figures() -> Iterator[Figure]:
    with TemporaryDirectory() as folder:
        large, small = (write_exam(Path(folder), size) for size in (2000, 200))
        memory = in_a_fresh_process(megabytes, large)
        ours, fewer, hall = in_turns(5, partial(from_files, large), partial(from_files, small), one_hall)
    work = "an exam of 2,000 in 12 rooms"
    yield Figure(work, ours, "our exam hall of 2,000", hall, "at most 3 times", ours <= 3 * hall)
    yield Figure(work, ours, "the same exam of 200", fewer, "at most 15 times", ours <= 15 * fewer)
    yield Figure("its memory", memory, "the limit", 500, "under it", memory < 500, unit="MB")
