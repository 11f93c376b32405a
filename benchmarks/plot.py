"""The picture at the top of docs/performance.md."""

import re
import textwrap
from pathlib import Path

from benchmarks import report

# The other rows compare Seatwise with itself, or with a limit.
OTHER_SOLVERS = re.compile(r"(?<!importing )CP-SAT|CPMpy|Choco|NuCS|CaDiCaL|python-constraint|^plain ")


def plot(path: Path) -> None:
    """Every row that compares our time with another solver's, on one logarithmic scale."""
    import matplotlib as mpl
    from matplotlib.figure import Figure as Canvas

    timed = [row for row in report.rows() if row.ours.endswith((" s", " ms")) and OTHER_SOLVERS.search(row.yardstick)]
    labels = [textwrap.shorten(f"{row.work}: {row.yardstick}".replace("`", ""), 105) for row in timed]
    ratios = [row.ratio for row in timed]
    canvas = Canvas(figsize=(11, 0.9 + 0.22 * len(timed)), layout="constrained")
    axes = canvas.subplots()
    colours = ["#2b6cb0" if ratio >= 1 else "#c05621" for ratio in ratios]
    bars = axes.barh(range(len(timed)), [ratio - 1 for ratio in ratios], left=1, color=colours)
    axes.bar_label(bars, [row.advantage.strip("*") for row in timed], padding=3, fontsize=8)
    axes.set_yticks(range(len(timed)), labels, fontsize=8)
    axes.set(xscale="log", xlabel="the yardstick's time over ours (left of the line: we are slower)")
    axes.set(xlim=(min([*ratios, 1]) / 5, max([*ratios, 1]) * 8), ylim=(len(timed) - 0.3, -0.7))
    axes.axvline(1, color="black", linewidth=0.8)
    axes.spines[["top", "right"]].set_visible(False)
    with mpl.rc_context({"svg.fonttype": "none", "svg.hashsalt": "seatwise"}):
        canvas.savefig(path, metadata={"Date": None})
