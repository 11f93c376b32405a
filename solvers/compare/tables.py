"""A comparison in words and cells, for a terminal and for a notebook."""

from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import groupby
from typing import NamedTuple

from seatwise.models.common.errors import counted, listing
from seatwise.solvers.compare.results import CompareResult, Trial


class Table(NamedTuple):
    """The first row holds the titles."""

    rows: list[list[str]]
    words: int  # how many columns, from the left, hold words and not numbers


def of_trials(trials: Sequence[Trial]) -> Table:
    rows = [["problem", "backend", "status", "agree", "answer", "build ms", "search ms", "nodes"]]
    for problem, group in groupby(trials, lambda trial: trial.problem):
        for number, trial in enumerate(group):
            agrees = {True: "yes", False: "NO", None: "-"}[trial.agrees]
            label, verdict = ("", "") if number else (problem, agrees)
            times = map(_milliseconds, (trial.build_seconds, trial.search_seconds))
            rows.append([label, trial.backend, trial.status, verdict, _answer(trial), *times, _whole(trial.nodes)])
    if not any(row[4] for row in rows[1:]):
        rows = [row[:4] + row[5:] for row in rows]
    return Table(rows, 4)


def of_backends(result: CompareResult) -> Table:
    """Totals. Where a backend ran out of time, they are only what it spent."""
    rows = [["backend", "finished", "timeouts", "errors", "build ms", "search ms", "nodes"]]
    for backend in result.backends:
        own = [trial for trial in result.trials if trial.backend == backend]
        statuses = Counter(trial.status for trial in own)
        finished = sum(trial.finished for trial in own)
        more = "> " * (statuses["timeout"] > 0)
        nodes = [trial.nodes for trial in own if trial.nodes is not None]
        build = _milliseconds(sum(trial.build_seconds or 0 for trial in own))
        search = more + _milliseconds(sum(trial.search_seconds or 0 for trial in own))
        tally = map(_whole, (finished, statuses["timeout"], statuses["error"]))
        rows.append([backend, *tally, build, search, more + _whole(sum(nodes)) if nodes else ""])
    return Table(rows, 1)


def facts(result: CompareResult) -> list[str]:
    problems = len(result.trials) // len(result.backends)
    doing = "solving" if result.ask == "solve" else "counting"
    found = [result.caveat, doing] if result.caveat else [f"{doing} {counted(problems, 'problem')}"]
    if result.time_limit is not None:
        found.append(f"at most {result.time_limit:g} s a run")
    if (runs := max((trial.runs for trial in result.trials), default=0)) > 1:
        found.append(f"median of {runs} runs")
    return found


def remarks(result: CompareResult) -> Iterator[str]:
    """What went wrong, each thing once."""
    if result.reason:
        yield f"Not every problem was tried: {result.reason}."
    if disputed := dict.fromkeys(trial.problem for trial in result.trials if trial.agrees is False):
        yield f"The answers differ on {listing(disputed)}; a cross-check can show a witness."
    faults: dict[tuple[str, str], list[str]] = {}
    for trial in result.trials:
        if trial.seconds is None:
            faults.setdefault((trial.backend, trial.note or ""), []).append(trial.problem)
    for (backend, note), problems in faults.items():
        yield f"{backend} on {listing(problems, 4)}: {note}"


def as_text(result: CompareResult) -> str:
    lines = [*_aligned(of_trials(result.trials)), ""]
    if len(result.trials) > len(result.backends):
        lines += [*_aligned(of_backends(result)), ""]
    lines += map(printable, remarks(result))
    return "\n".join([*lines, f"{result.status}: {', '.join(facts(result))}"])


def _aligned(table: Table) -> Iterator[str]:
    from wcwidth import wcswidth

    rows = [list(map(printable, row)) for row in table.rows]
    widths = [max(map(wcswidth, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        gaps = [" " * (width - wcswidth(cell)) for cell, width in zip(row, widths, strict=True)]
        cells = (cell + gaps[i] if i < table.words else gaps[i] + cell for i, cell in enumerate(row))
        yield "  ".join(cells).rstrip()


def printable(text: str) -> str:
    return text if text.isprintable() else repr(text)[1:-1]


def _answer(trial: Trial) -> str:
    return _whole(trial.answer) + " so far" * (trial.answer is not None and not trial.finished)


def _whole(number: int | None) -> str:
    if number is None:
        return ""
    return f"{number:,}" if abs(number) < 10**21 else f"{Decimal(number):.6e}"


def _milliseconds(seconds: float | None) -> str:
    return "" if seconds is None else f"{1000 * seconds:,.2f}"
