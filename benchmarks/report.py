"""The tables of docs/performance.md. The page is the only store of results."""

import importlib
import os
import platform
import re
import textwrap
from pathlib import Path
from statistics import mode
from typing import NamedTuple

from benchmarks.harness import Figure
from seatwise.models.formats.disk import write_atomically

PAGE = Path(__file__).parents[1] / "docs" / "performance.md"
HEADER = "| work | Seatwise | yardstick | its result | advantage |\n|---|--:|---|--:|--:|"
SECTION = re.compile(r"<!-- (\w+) -->\n(.*?)(?:\n\nUnlike the rest, measured on ([^\n]*)\.)?\n<!-- end -->", re.DOTALL)
MACHINE = re.compile(r"^Measured on (.*)\.$", re.MULTILINE)


class Row(NamedTuple):
    """A figure as the page shows it."""

    work: str
    ours: str
    yardstick: str
    theirs: str
    advantage: str

    @property
    def ratio(self) -> float:
        return float(self.advantage.strip("*×").replace(",", ""))


def rows() -> list[Row]:
    lines = PAGE.read_text(encoding="utf-8").splitlines()
    return [Row(*line[2:-2].split(" | ")) for line in lines if line.endswith(("× |", "×** |"))]


def _amount(value: float, unit: str) -> str:
    unit = "points" if unit == "bound" else unit
    if unit == "s" and value < 0.1:
        return f"{value * 1000:.3g} ms"
    return f"{value:,.0f} {unit}" if value >= 100 else f"{value:.3g} {unit}"


def _advantage(figure: Figure) -> float:
    return figure.ours / figure.theirs if figure.unit in ("points", "runs") else figure.theirs / figure.ours


def _line(figure: Figure) -> str:
    advantage = _advantage(figure)
    times = f"{advantage:,.0f}×" if advantage >= 100 else f"{advantage:.3g}×"
    cells = [figure.work, _amount(figure.ours, figure.unit), figure.yardstick, _amount(figure.theirs, figure.unit)]
    return f"| {' | '.join(cells)} | {times if advantage >= 1 else f'**{times}**'} |"


def judged(figure: Figure) -> str:
    """A figure with its target, for whoever runs the suite."""
    verdict = figure.target + {True: ": met", False: ": MISSED", None: ""}[figure.met]
    if figure.aim:
        verdict += f"; aim of {figure.aim}: {'met' if _advantage(figure) >= figure.aim else 'not reached'}"
    return f"{_line(figure)} {verdict}".rstrip()


def _last_time(figure: Figure) -> str:
    """What the page says of the same row, if it has it."""
    same = (row for row in rows() if (row.work, row.yardstick) == (figure.work, figure.yardstick))
    return next((f" (was {row.ours}, {row.advantage.strip('*')})" for row in same), "")


def measure(name: str) -> tuple[str, list[Figure | str]]:
    """Run a suite. Returns its method and its results."""
    suite = importlib.import_module(f"benchmarks.suites.{name}")
    results = []
    for result in suite.figures():
        print(judged(result) + _last_time(result) if isinstance(result, Figure) else result, flush=True)
        results.append(result)
    return suite.__doc__ or name, results


def _machine() -> str:
    info = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    return f"{model[1] if model else platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}"


def write(name: str, docstring: str, results: list[Figure | str]) -> None:
    """Replace a suite's section, or add it at the end."""
    title, _, method = docstring.strip().partition("\n\n")
    lines = [_line(result) for result in results if isinstance(result, Figure)]
    table = "\n".join([HEADER, *lines]) if lines else ""
    notes = [result for result in results if isinstance(result, str)]
    parts = [f"## {title.rstrip('.')} (`{name}`)", textwrap.dedent(method).strip(), table, *notes]
    page = _with_section(PAGE.read_text(encoding="utf-8"), name, "\n\n".join(filter(None, parts)), _machine())
    write_atomically(PAGE, page.encode())


def _with_section(page: str, name: str, text: str, machine: str) -> str:
    """The page names the machine that measured most sections, and any other section names its own."""
    introduction = page.partition("<!--")[0]
    (usual,) = MACHINE.findall(introduction)
    sections = {suite: (body, other or usual) for suite, body, other in SECTION.findall(page)}
    sections[name] = text, machine
    usual = mode(where for _, where in sections.values())
    parts = [MACHINE.sub(lambda _: f"Measured on {usual}.", introduction).rstrip()]
    for suite, (body, where) in sections.items():
        exception = "" if where == usual else f"\n\nUnlike the rest, measured on {where}."
        parts.append(f"<!-- {suite} -->\n{body}{exception}\n<!-- end -->")
    return "\n\n".join(parts) + "\n"
