"""The README's table of headline figures, made from the rows of docs/performance.md."""

import re
from pathlib import Path

from benchmarks import report
from seatwise.models.formats.disk import write_atomically

README = Path(__file__).parents[1] / "README.md"
HEADER = "| Work | Time | Against |\n|---|--:|---|\n"
# A pattern for the first such row on the page, then the README's words for the work and for the yardstick.
HEADLINES = [
    (r"(\d+) (?:generated )?game crews, backtracker.*", "Seat {} ferry crews", "tuned CP-SAT"),
    (r"\d+ hard crews, backtracker \((\d+) decided\)", "Decide {} hard crews of up to 49 guests", "tuned CP-SAT"),
    (r"count 16 queens, one thread", "Count the 14,772,512 solutions of 16 queens", "a compiled bitmask counter"),
    (r"count ferry level 3, (\d+) crews", "Count the seatings of {} ferry crews", "compiled backtracking"),
    (r"1,000 queens, `backtracker`", "Place 1,000 queens", "CP-SAT on 100 queens"),
]


def table() -> str:
    rows, lines = report.rows(), []
    for pattern, work, yardstick in HEADLINES:
        row, found = next((row, found) for row in rows if (found := re.fullmatch(pattern, row.work)))
        lead = f"{row.advantage} faster" if row.ratio >= 1 else f"{1 / row.ratio:.3g}× slower"
        lines.append(f"| {work.format(*found.groups())} | {row.ours} | {lead} than {yardstick} |\n")
    return HEADER + "".join(lines)


def write() -> None:
    text = re.sub(re.escape(HEADER) + r"(\|.*\n)*", lambda _: table(), README.read_text(encoding="utf-8"))
    write_atomically(README, text.encode())
