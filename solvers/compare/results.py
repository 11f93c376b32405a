"""What `compare` returns."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from decimal import Decimal
from statistics import geometric_mean
from typing import TYPE_CHECKING, Any, Literal

from seatwise.models.common.display import Displayable
from seatwise.models.common.errors import counted
from seatwise.models.formats.disk import FileName
from seatwise.models.formats.saving import save_file
from seatwise.models.problem.base import FORMAT
from seatwise.solvers.solve.results import Improvement

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame

Ask = Literal["solve", "count"]
Status = Literal["solved", "optimal", "impossible", "counted", "timeout", "error"]

SHIFT = 0.01  # seconds added to each time in a geometric mean, so that the noise in the shortest cannot decide it


@dataclass(frozen=True, kw_only=True)
class Trial:
    """One backend on one problem. Of several repeats, the times and nodes are the median run's."""

    problem: str
    size: int | float  # n for queens, else guests or variables; or the problem's label, if that is a number
    backend: str
    status: Status
    answer: int | None = None  # the count or the score; after a timeout, as far as it got
    agrees: bool | None = None  # another backend confirms this answer; False if it is wrong or disputed
    build_seconds: float | None = None
    search_seconds: float | None = None
    seconds: float | None = None
    nodes: int | None = None
    runs: int = 0
    note: str | None = None  # the error, or the method
    fault: str | None = None  # why this answer is the wrong one
    history: tuple[Improvement, ...] = ()  # of the score and the bound

    @property
    def finished(self) -> bool:
        return self.status not in ("timeout", "error")

    @property
    def counts_as_finished(self) -> bool:
        """A wrong or disputed answer earns nothing, however fast it came."""
        return self.finished and self.agrees is not False


def fastest(trials: Sequence[Trial]) -> Trial | None:
    """Of one problem's trials, if it has two or more."""
    finishers = [trial for trial in trials if trial.counts_as_finished]
    return min(finishers, key=lambda trial: trial.seconds or 0) if finishers and len(trials) > 1 else None


@dataclass(frozen=True, kw_only=True)
class Summary:
    """How one backend did on the problems that every backend tried."""

    backend: str
    problems: int
    finished: int
    fastest: int
    timeouts: int
    errors: int
    wrong: int  # or disputed
    mean_seconds: float | None  # the shifted geometric mean; None if it finished nothing


@dataclass(frozen=True, kw_only=True, repr=False)
class CompareResult(Displayable):
    """The trials, problem by problem. `print` it for a table."""

    ask: Ask
    backends: tuple[str, ...]
    trials: tuple[Trial, ...]
    time_limit: float | None
    reason: str | None = None  # why some problems were not tried
    planned: int | None = None  # how many problems were given; None if they came from a generator

    @property
    def status(self) -> Literal["agree", "disagree", "inconclusive"]:
        """`agree` means that every problem was answered by two backends or more, and alike."""
        if any(trial.agrees is False for trial in self.trials):
            return "disagree"
        confirmed = all(any(trial.agrees for trial in trials) for trials in self.by_problem().values())
        return "agree" if confirmed and self.reason is None else "inconclusive"

    @property
    def summary(self) -> tuple[Summary, ...]:
        """For each backend. In the mean, an unfinished trial takes the time limit, or else the longest time of any."""
        problems = self._fully_tried()
        winners = [winner.backend for winner in map(fastest, problems) if winner]
        penalty = self.time_limit or max((trial.seconds or 0 for trial in self.trials), default=0)

        def of(backend: str, own: list[Trial]) -> Summary:
            times = [(trial.seconds or 0) if trial.counts_as_finished else penalty for trial in own]
            finished = sum(trial.counts_as_finished for trial in own)
            statuses = ["wrong" if trial.agrees is False else trial.status for trial in own]
            return Summary(
                backend=backend,
                problems=len(own),
                finished=finished,
                fastest=winners.count(backend),
                timeouts=statuses.count("timeout"),
                errors=statuses.count("error"),
                wrong=statuses.count("wrong"),
                mean_seconds=geometric_mean(time + SHIFT for time in times) - SHIFT if finished else None,
            )

        return tuple(of(backend, [trials[i] for trials in problems]) for i, backend in enumerate(self.backends))

    def by_problem(self) -> dict[str, list[Trial]]:
        """The trials under each problem's label."""
        groups: dict[str, list[Trial]] = {}
        for trial in self.trials:
            groups.setdefault(trial.problem, []).append(trial)
        return groups

    def _fully_tried(self) -> list[list[Trial]]:
        return [trials for trials in self.by_problem().values() if len(trials) == len(self.backends)]

    def __bool__(self) -> bool:
        return self.status == "agree"

    @property
    def caveat(self) -> str | None:
        """What every table and plot of a partial comparison says; None if every problem was tried."""
        if self.reason is None:
            return None
        done = len(self._fully_tried())
        tried = counted(done, "problem") if self.planned is None else f"{done:,} of {counted(self.planned, 'problem')}"
        begun = ", and part of another" if len(self.trials) > done * len(self.backends) else ""
        return f"partial: only {tried} tried{begun}, as {self.reason}"

    def __repr__(self) -> str:
        return f"CompareResult({self.status}, {len(self.trials)} trials{f'; {self.caveat}' if self.caveat else ''})"

    def __str__(self) -> str:
        from seatwise.solvers.compare.tables import as_text

        return as_text(self)

    def to_dataframe(self) -> "DataFrame":
        """A pandas DataFrame with a row per trial. Counts stay exact. A last column marks a partial result."""
        import pandas  # OR-Tools brings it

        frame = pandas.DataFrame(map(_row, self.trials), columns=_COLUMNS)
        for column, kind in (("answer", "Int64"), ("nodes", "Int64"), ("agrees", "boolean")):
            cells = [getattr(trial, column) for trial in self.trials]
            fits = all(abs(cell or 0) < 2**63 for cell in cells)
            frame[column] = pandas.Series(cells, dtype=kind if fits else object)
        if self.caveat:
            frame["partial"] = frame.attrs["partial"] = self.caveat
        return frame

    def to_csv(self, path: FileName) -> None:
        """Write a row per trial."""
        from seatwise.models.readers.sheets.writing import holds_just, sheet_bytes

        last: dict[str, str | int] = {"format": FORMAT, "partial": self.caveat} if self.caveat else {"format": FORMAT}
        rows = ([*map(_cell, _row(trial)), *last.values()] for trial in self.trials)
        headers = (*_COLUMNS, "format"), (*_COLUMNS, "format", "partial")
        save_file(path, sheet_bytes([[*_COLUMNS, *last], *rows], path), lambda old: holds_just(old, headers))

    def plot_scaling(self, path: FileName | None = None) -> "Figure":
        """Time against the problems' size. `path` also saves it, as PNG, SVG or PDF."""
        from seatwise.solvers.compare import plots

        return plots.saved(plots.scaling(self), path)

    def plot_cactus(self, path: FileName | None = None) -> "Figure":
        """How many problems each backend finishes within a given time each."""
        from seatwise.solvers.compare import plots

        return plots.saved(plots.cactus(self), path)

    def plot_progress(self, path: FileName | None = None) -> "Figure":
        """Each backend's score and bound over time, with a panel for each problem that has a score."""
        from seatwise.solvers.compare import plots

        return plots.saved(plots.progress(self), path)


_COLUMNS = [field.name for field in fields(Trial) if field.name != "history"]


def _row(trial: Trial) -> list[Any]:
    return [getattr(trial, column) for column in _COLUMNS]


def _cell(value: str | float | None) -> str | int | None:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return f"{value:.6f}"
    if isinstance(value, int) and value > 0:
        return f"{Decimal(value):f}"  # which, unlike int, is written out at any length
    return value
