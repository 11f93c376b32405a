"""A comparison in words and cells, for a terminal and for a notebook."""

from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from seatwise.models.common.errors import counted, listing
from seatwise.solvers.compare.results import SHIFT, CompareResult, Trial, fastest

MOST_IN_FULL = 24  # trials; with more, a problem has one row
LONGEST_LABEL = 40  # characters
FASTEST = "*"


class Table(NamedTuple):
    """The first row holds the titles."""

    rows: list[list[str]]
    words: int  # how many columns, from the left, hold words and not numbers


def of_problems(result: CompareResult) -> Table:
    """Each problem's times, with the fastest marked."""
    problems = result.by_problem().values()
    if len(result.trials) <= MOST_IN_FULL:
        titles = ["problem", "backend", "status", "agree", "answer", "build ms", "search ms", "total ms", "nodes"]
        return _table([titles, *(row for trials in problems for row in _trial_rows(trials))], 4)
    titles = ["problem", "answer", *(f"{shortened(backend)} ms" for backend in result.backends)]
    return _table([titles, *(_problem_row(trials, len(titles)) for trials in problems)], 1)


def of_backends(result: CompareResult) -> Table:
    rows = [["backend", "finished", "fastest", "timeouts", "errors", "wrong", "mean ms"]]
    for own in result.summary:
        troubles = (_whole(number or None) for number in (own.timeouts, own.errors, own.wrong))
        finished, mean = f"{own.finished:,} of {own.problems:,}", _milliseconds(own.mean_seconds) or "-"
        rows.append([shortened(own.backend), finished, _whole(own.fastest), *troubles, mean])
    return _table(rows, 1)


def _table(rows: list[list[str]], words: int) -> Table:
    kept = [column for column in zip(*rows, strict=True) if any(column[1:]) or len(rows) == 1]
    return Table([list(row) for row in zip(*kept, strict=True)], words)


def _trial_rows(trials: Sequence[Trial]) -> Iterator[list[str]]:
    best = fastest(trials)
    for trial in trials:
        label = shortened(trial.problem) if trial is trials[0] else ""
        agrees = "WRONG" if trial.fault else {True: "yes", False: "DISPUTED", None: "-"}[trial.agrees]
        answer = _whole(trial.answer) + (" so far" if trial.answer is not None and not trial.finished else "")
        times = *map(_milliseconds, (trial.build_seconds, trial.search_seconds)), _total(trial, best)
        yield [label, shortened(trial.backend), trial.status, agrees, answer, *times, _whole(trial.nodes)]


def _problem_row(trials: Sequence[Trial], columns: int) -> list[str]:
    def cell(trial: Trial) -> str:
        if trial.agrees is False:
            return "WRONG" if trial.fault else "DISPUTED"
        return _total(trial, best) if trial.finished else trial.status

    best = fastest(trials)
    answer = next((_whole(trial.answer) or trial.status for trial in trials if trial.counts_as_finished), "")
    row = [shortened(trials[0].problem), answer, *map(cell, trials)]
    return row + ["not run"] * (columns - len(row))


def _total(trial: Trial, best: Trial | None) -> str:
    return f"{FASTEST} {_milliseconds(trial.seconds)}" if trial is best else _milliseconds(trial.seconds)


def has_summary(result: CompareResult) -> bool:
    return len(result.trials) > len(result.backends)


def key(result: CompareResult) -> str:
    """How to read the tables."""
    words = [f"{FASTEST} is the fastest."] if len(result.backends) > 1 else []
    if has_summary(result):
        penalty = "the time limit" if result.time_limit else "the longest time of any"
        words.append(f"The mean is geometric, shifted by {1000 * SHIFT:g} ms; an unfinished trial takes {penalty}.")
    return " ".join(words)


def facts(result: CompareResult) -> list[str]:
    doing = "solving" if result.ask == "solve" else "counting"
    found = [result.caveat, doing] if result.caveat else [f"{doing} {counted(len(result.by_problem()), 'problem')}"]
    if result.time_limit is not None:
        found.append(f"at most {result.time_limit:g} s a run")
    if (runs := max((trial.runs for trial in result.trials), default=0)) > 1:
        found.append(f"median of {runs} runs")
    return found


def remarks(result: CompareResult) -> Iterator[str]:
    """What went wrong, each thing once."""
    if disputed := _problems(trial for trial in result.trials if trial.agrees is False and not trial.fault):
        yield f"The answers differ on {disputed}; a cross-check can show a witness."
    troubles: dict[tuple[str, str], list[Trial]] = {}
    for trial in sorted(result.trials, key=lambda trial: not trial.fault):
        if trial.fault:
            troubles.setdefault((f"{trial.backend} is wrong", trial.fault), []).append(trial)
        elif trial.seconds is None:
            troubles.setdefault((trial.backend, trial.note or ""), []).append(trial)
    for (who, what), trials in troubles.items():
        yield f"{who} on {_problems(trials)}: {what}"


def _problems(trials: Iterable[Trial]) -> str:
    return listing(dict.fromkeys(trial.problem for trial in trials), 4)


def as_text(result: CompareResult) -> str:
    lines = [*aligned(of_problems(result)), ""]
    if has_summary(result):
        lines += [*aligned(of_backends(result)), ""]
    lines += filter(None, [key(result), *map(printable, remarks(result))])
    return "\n".join([*lines, f"{result.status}: {', '.join(facts(result))}"])


def aligned(table: Table) -> Iterator[str]:
    from wcwidth import wcswidth

    rows = [list(map(printable, row)) for row in table.rows]
    widths = [max(map(wcswidth, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        gaps = [" " * (width - wcswidth(cell)) for cell, width in zip(row, widths, strict=True)]
        cells = (cell + gaps[i] if i < table.words else gaps[i] + cell for i, cell in enumerate(row))
        yield "  ".join(cells).rstrip()


def printable(text: str) -> str:
    return text if text.isprintable() else repr(text)[1:-1]


def shortened(label: str) -> str:
    """Cut in the middle, as long labels often differ only in a last option or a file's name."""
    half = LONGEST_LABEL // 2
    return label if len(label) <= LONGEST_LABEL else f"{label[: half - 1]}…{label[-half:]}"


def _whole(number: int | None) -> str:
    if number is None:
        return ""
    return f"{number:,}" if abs(number) < 10**21 else f"{Decimal(number):.6e}"


def _milliseconds(seconds: float | None) -> str:
    return "" if seconds is None else f"{1000 * seconds:,.2f}"
