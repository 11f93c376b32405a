"""What `compare` returns."""

from dataclasses import astuple, dataclass, fields
from decimal import Decimal
from typing import TYPE_CHECKING, Literal

from seatwise.models.common.display import Displayable
from seatwise.models.common.errors import counted
from seatwise.models.formats.disk import FileName, as_file_name, write_atomically
from seatwise.models.problem.base import FORMAT

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame

Ask = Literal["solve", "count"]
Status = Literal["solved", "optimal", "impossible", "counted", "timeout", "error"]


@dataclass(frozen=True, kw_only=True)
class Trial:
    """One backend on one problem. Of several repeats, the times and nodes are the median run's."""

    problem: str
    size: int | float  # n for queens, else guests or variables; or the problem's label, if that is a number
    backend: str
    status: Status
    answer: int | None = None  # the count or the score; after a timeout, as far as it got
    agrees: bool | None = None  # whether the answers to this problem agree; None if too few finished
    build_seconds: float | None = None
    search_seconds: float | None = None
    seconds: float | None = None
    nodes: int | None = None
    runs: int = 0
    note: str | None = None  # the error, or the method

    @property
    def finished(self) -> bool:
        return self.status not in ("timeout", "error")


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
        verdicts = {trial.agrees for trial in self.trials}
        if False in verdicts:
            return "disagree"
        return "agree" if verdicts == {True} and self.reason is None else "inconclusive"

    def __bool__(self) -> bool:
        return self.status == "agree"

    @property
    def caveat(self) -> str | None:
        """What every table and plot of a partial comparison says; None if every problem was tried."""
        if self.reason is None:
            return None
        done = len(self.trials) // len(self.backends)
        tried = counted(done, "problem") if self.planned is None else f"{done:,} of {counted(self.planned, 'problem')}"
        return f"partial: only {tried} tried, as {self.reason}"

    def __repr__(self) -> str:
        return f"CompareResult({self.status}, {len(self.trials)} trials{f'; {self.caveat}' if self.caveat else ''})"

    def __str__(self) -> str:
        from seatwise.solvers.compare.tables import as_text

        return as_text(self)

    def to_dataframe(self) -> "DataFrame":
        """A pandas DataFrame with a row per trial. Counts stay exact. A last column marks a partial result."""
        import pandas

        frame = pandas.DataFrame(map(astuple, self.trials), columns=_COLUMNS)
        for column, kind in (("answer", "Int64"), ("nodes", "Int64"), ("agrees", "boolean")):
            cells = [getattr(trial, column) for trial in self.trials]
            fits = all(abs(cell or 0) < 2**63 for cell in cells)
            frame[column] = pandas.Series(cells, dtype=kind if fits else object)
        if self.caveat:
            frame["partial"] = frame.attrs["partial"] = self.caveat
        return frame

    def to_csv(self, path: FileName) -> None:
        """Write a row per trial."""
        from seatwise.models.readers.sheets.delimited import delimited_bytes

        last: dict[str, str | int] = {"format": FORMAT, "partial": self.caveat} if self.caveat else {"format": FORMAT}
        rows = ([*map(_cell, astuple(trial)), *last.values()] for trial in self.trials)
        write_atomically(as_file_name(path), delimited_bytes([[*_COLUMNS, *last], *rows], ","))

    def plot_scaling(self, path: FileName | None = None) -> "Figure":
        """Time against the problems' size. `path` also saves it, as PNG, SVG or PDF."""
        from seatwise.solvers.compare import plots

        return plots.saved(plots.scaling(self), path)

    def plot_cactus(self, path: FileName | None = None) -> "Figure":
        """How many problems each backend finishes within a given time each."""
        from seatwise.solvers.compare import plots

        return plots.saved(plots.cactus(self), path)


_COLUMNS = [field.name for field in fields(Trial)]


def _cell(value: str | float | None) -> str | int | None:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return f"{value:.6f}"
    if isinstance(value, int) and value > 0:
        return f"{Decimal(value):f}"  # which, unlike int, is written out at any length
    return value
