"""The tables and the plot of docs/performance.md. The page is the only store of results."""

import importlib
import os
import platform
import re
import textwrap
from pathlib import Path

from benchmarks.harness import Figure
from seatwise.models.formats.disk import write_atomically

PAGE = Path(__file__).parents[1] / "docs" / "performance.md"
HEADER = "| work | Seatwise | yardstick | its result | advantage | target |\n|---|--:|---|--:|--:|---|"


def _amount(value: float, unit: str) -> str:
    if unit == "s" and value < 0.1:
        return f"{value * 1000:.3g} ms"
    return f"{value:,.0f} {unit}" if value >= 100 else f"{value:.3g} {unit}"


def row(figure: Figure) -> str:
    ours, theirs = figure.ours, figure.theirs
    advantage = ours / theirs if figure.unit == "points" else theirs / ours
    times = f"{advantage:,.0f}×" if advantage >= 100 else f"{advantage:.3g}×"
    verdict = {True: ": met", False: ": **missed**", None: ""}[figure.met]
    if figure.aim:
        verdict += f"; aim of {figure.aim}: {'met' if advantage >= figure.aim else 'not reached'}"
    cells = [figure.work, _amount(ours, figure.unit), figure.yardstick, _amount(theirs, figure.unit)]
    return f"| {' | '.join(cells)} | {times if advantage >= 1 else f'**{times}**'} | {figure.target}{verdict} |"


def measure(name: str) -> tuple[str, list[Figure | str]]:
    """Run a suite. Returns its method and its results."""
    suite = importlib.import_module(f"benchmarks.suites.{name}")
    results = []
    for result in suite.figures():
        print(row(result) if isinstance(result, Figure) else result, flush=True)
        results.append(result)
    return suite.__doc__ or name, results


def _machine() -> str:
    info = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    return f"{model[1] if model else platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}"


def write(name: str, docstring: str, results: list[Figure | str]) -> None:
    """Replace a suite's section, or add it at the end."""
    title, _, method = docstring.strip().partition("\n\n")
    table = "\n".join([HEADER, *(row(result) for result in results if isinstance(result, Figure))])
    notes = [result for result in results if isinstance(result, str)]
    how = f"`make bench SUITES={name}` on {_machine()}."
    parts = [f"## {title.rstrip('.')}", textwrap.dedent(method).strip(), table, *notes, how]
    section = f"<!-- {name} -->\n" + "\n\n".join(filter(None, parts)) + "\n<!-- end -->"
    page = PAGE.read_text(encoding="utf-8")
    page, replaced = re.subn(f"<!-- {name} -->.*?<!-- end -->", lambda _: section, page, flags=re.DOTALL)
    write_atomically(PAGE, (page if replaced else f"{page}\n{section}\n").encode())


def plot() -> None:
    """Every row that compares times, on one logarithmic scale."""
    import matplotlib as mpl
    from matplotlib.figure import Figure as Canvas

    rows = [line.split(" | ") for line in PAGE.read_text(encoding="utf-8").splitlines() if "×" in line]
    timed = [cells for cells in rows if len(cells) >= 6 and cells[1].endswith((" s", " ms"))]
    labels = [textwrap.shorten(f"{cells[0][2:]}: {cells[2]}".replace("`", ""), 105) for cells in timed]
    ratios = [float(cells[4].strip("*×").replace(",", "")) for cells in timed]
    canvas = Canvas(figsize=(11, 0.9 + 0.22 * len(timed)), layout="constrained")
    axes = canvas.subplots()
    colours = ["#2b6cb0" if ratio >= 1 else "#c05621" for ratio in ratios]
    bars = axes.barh(range(len(timed)), [ratio - 1 for ratio in ratios], left=1, color=colours)
    axes.bar_label(bars, [cells[4].strip("*") for cells in timed], padding=3, fontsize=8)
    axes.set_yticks(range(len(timed)), labels, fontsize=8)
    axes.set(xscale="log", xlabel="the yardstick's time over ours (left of the line: we are slower)")
    axes.set(xlim=(min([*ratios, 1]) / 5, max([*ratios, 1]) * 8), ylim=(len(timed) - 0.3, -0.7))
    axes.axvline(1, color="black", linewidth=0.8)
    axes.spines[["top", "right"]].set_visible(False)
    with mpl.rc_context({"svg.fonttype": "none", "svg.hashsalt": "seatwise"}):
        canvas.savefig(PAGE.with_suffix(".svg"), metadata={"Date": None})
