"""A comparison's plots. Importing this module needs matplotlib."""

import io
import math
import textwrap
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import cycle
from pathlib import Path
from statistics import median_high
from typing import Any

from seatwise.models.common.errors import InputError, counted, listing, needs_extra
from seatwise.models.formats.disk import FileName, as_file_name
from seatwise.models.formats.saving import save_file
from seatwise.solvers.compare.results import CompareResult, Trial
from seatwise.solvers.compare.tables import printable, shortened

try:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from matplotlib.lines import Line2D
    from matplotlib.ticker import EngFormatter, MaxNLocator, NullFormatter
except ImportError:
    raise ImportError(needs_extra("plots need matplotlib", "plot"), name="matplotlib") from None

CREATOR = "Seatwise compare"  # marks a plot as one that the next may replace
SUFFIXES = (".png", ".svg", ".pdf")
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555")  # Okabe and Ito's
_MARKERS = "os^DvP"  # so that no line is known by its colour alone
_WARNING, _WRONG = "#9a6000", "#b3261e"
_CROSS: dict[str, Any] = {"marker": "X", "markersize": 10, "linestyle": "none", "color": _WRONG}
_BOUND: dict[str, Any] = {"color": "#777777", "linestyle": "--", "linewidth": 1}
MOST_PANELS = 8
LEGEND_WIDTH = 22  # characters


class Plot(Figure):
    """Shows itself in a notebook without pyplot, whose global state is the user's."""

    def _repr_png_(self) -> bytes:
        return _rendered(self, "png")


def scaling(result: CompareResult) -> Figure:
    """The median time at each size. A hollow mark on the time limit is a size that mostly ran out of it."""
    figure, axes = _frame(result, "size")
    for style, trials in _series(result):
        by_size = defaultdict(list)
        for trial in trials:
            if trial.status != "error" and trial.agrees is not False:
                by_size[trial.size].append((trial.seconds or 0) if trial.finished else math.inf)
        medians = {size: median_high(by_size[size]) for size in sorted(by_size)}
        axes.plot(list(medians), [t if t < math.inf else math.nan for t in medians.values()], **style)
        if result.time_limit and (late := [size for size in medians if medians[size] == math.inf]):
            style.update(label=None, linestyle="none", markerfacecolor="none", markersize=9)
            axes.plot(late, [result.time_limit] * len(late), **style)
    if wrong := [trial for trial in result.trials if trial.agrees is False and trial.seconds]:
        axes.plot([t.size for t in wrong], [t.seconds or 0 for t in wrong], label="wrong or disputed", **_CROSS)
    axes.xaxis.set_major_locator(MaxNLocator(integer=all(isinstance(t.size, int) for t in result.trials)))
    return _finished(figure, axes, result)


def cactus(result: CompareResult) -> Figure:
    """Each backend's times in ascending order. A line that ends early left problems unfinished."""
    figure, axes = _frame(result, "problems finished")
    for style, trials in _series(result):
        times = sorted(trial.seconds or 0 for trial in trials if trial.counts_as_finished)
        axes.plot(range(1, len(times) + 1), times, markevery=max(1, len(times) // 25), **style)
    axes.set_xlim(0, 1.02 * (result.planned or len(result.by_problem())) + 0.5)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    return _finished(figure, axes, result)


def progress(result: CompareResult) -> Figure:
    """A solid line for each backend's best score, and a dashed one for its bound. Where they meet, it is proved."""
    scored = [trials for trials in result.by_problem().values() if any(trial.history for trial in trials)]
    if not scored:
        raise InputError("no backend found a scored solution, so there is no progress to plot; use plot_cactus")
    shown, columns = scored[:MOST_PANELS], min(2, len(scored))
    rows = math.ceil(len(shown) / columns)
    figure = Plot(figsize=(7.6 + 2 * (columns - 1), 0.8 + 2.8 * rows), dpi=100, layout="constrained")
    styles = [style for style, _ in _series(result)]
    for number, trials in enumerate(shown, 1):
        axes = figure.add_subplot(rows, columns, number, xlabel="time", ylabel="score", xscale="log")
        axes.set_title(shortened(printable(trials[0].problem)), fontsize=10, parse_math=False)
        axes.spines[["top", "right"]].set_visible(False)
        for style, trial in zip(styles, trials, strict=False):
            _draw_history(axes, trial, style)
        axes.xaxis.set_major_formatter(EngFormatter(unit="s"))
        axes.xaxis.set_minor_formatter(NullFormatter())
        low, high = axes.get_xlim()
        axes.set_xlim(10 ** math.floor(math.log10(low)), max(high, 10 ** math.ceil(math.log10(low))))
    left_out = [f"the first {len(shown)} of {len(scored):,} problems"] if len(shown) < len(scored) else []
    _warn(figure.suptitle, result, left_out)
    _legend(figure, [*(Line2D([], [], **style) for style in styles), Line2D([], [], label="bound", **_BOUND)])
    return figure


def _draw_history(axes: Axes, trial: Trial, style: dict[str, Any]) -> None:
    if not trial.history:
        return
    times, scores, bounds = zip(*trial.history, trial.history[-1]._replace(seconds=trial.seconds or 0), strict=True)
    axes.step(times, scores, where="post", markevery=[0, -1], **style)
    bounds = tuple(math.nan if bound is None else bound for bound in bounds)
    axes.step(times, bounds, where="post", **_BOUND | {"color": style["color"]})
    if trial.agrees is False:
        axes.plot(times[-1:], scores[-1:], **_CROSS)


def saved(figure: Figure, path: FileName | None) -> Figure:
    if path is not None:
        name = as_file_name(path)
        if (suffix := Path(name).suffix.lower()) not in SUFFIXES:
            raise InputError(f"end the name in {listing(SUFFIXES, last='or')}", file=name)
        save_file(name, _rendered(figure, suffix[1:]), lambda old: CREATOR.encode() in old.read_bytes())
    return figure


def _rendered(figure: Figure, form: str) -> bytes:
    buffer = io.BytesIO()
    figure.savefig(buffer, format=form, metadata={"Creator": CREATOR})
    return buffer.getvalue()


def _series(result: CompareResult) -> Iterator[tuple[dict[str, Any], list[Trial]]]:
    for backend, colour, marker in zip(result.backends, cycle(_COLOURS), cycle(_MARKERS)):
        style = {"color": colour, "marker": marker, "markersize": 4.5, "label": backend}
        yield style, [trial for trial in result.trials if trial.backend == backend]


def _frame(result: CompareResult, across: str) -> tuple[Figure, Axes]:
    figure = Plot(figsize=(7.6, 3.6), dpi=100, layout="constrained")
    axes = figure.add_subplot(xlabel=across, ylabel=f"time to {result.ask}")
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", alpha=0.25)
    return figure, axes


def _gaps(result: CompareResult) -> Iterator[str]:
    """What the lines leave out."""
    if result.caveat:
        yield result.caveat
    marked = Counter((t.backend, "wrong" if t.fault else "disputed") for t in result.trials if t.agrees is False)
    if marked:
        said = (f"{shortened(who)} is {what} on {counted(number, 'problem')}" for (who, what), number in marked.items())
        yield f"the answers disagree: {listing(said, 3)}"
    for status, ending in (("timeout", "ran out of time"), ("error", "failed")):
        if number := sum(trial.status == status and not trial.fault for trial in result.trials):
            yield f"{number:,} of {counted(len(result.trials), 'trial')} {ending}"


def _finished(figure: Figure, axes: Axes, result: CompareResult) -> Figure:
    lines = [line for line in axes.lines if line.get_label() in (*result.backends, "wrong or disputed")]
    if result.time_limit and any(trial.status == "timeout" for trial in result.trials):
        lines.append(axes.axhline(result.time_limit, color="#777777", linestyle=":", label="time limit"))
    if axes.dataLim.y1 > 0:
        axes.set_yscale("log")
        low, high = axes.get_ylim()
        axes.set_ylim(10 ** math.floor(math.log10(low)), max(high, 10 ** math.ceil(math.log10(low))))
    axes.yaxis.set_major_formatter(EngFormatter(unit="s"))
    axes.yaxis.set_minor_formatter(NullFormatter())
    _warn(axes.set_title, result)
    _legend(figure, lines)
    return figure


def _warn(set_title: Callable[..., object], result: CompareResult, more: Sequence[str] = ()) -> None:
    if gaps := "; ".join([*more, *_gaps(result)]):
        title = textwrap.fill(printable(gaps[0].upper() + gaps[1:]), 70, max_lines=3)
        colour = _WRONG if result.status == "disagree" else _WARNING
        set_title(title, color=colour, fontsize=10, fontweight="bold", parse_math=False)


def _legend(figure: Figure, lines: Sequence[Line2D]) -> None:
    legend = figure.legend(handles=lines, loc="outside right upper", frameon=False)
    for label in legend.get_texts():
        label.set(text=textwrap.fill(shortened(printable(label.get_text())), LEGEND_WIDTH), parse_math=False)
