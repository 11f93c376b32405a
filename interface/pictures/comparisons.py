"""A comparison's tables as a notebook shows them."""

from dataclasses import replace

from seatwise.pictures.contents import sheet_of
from seatwise.pictures.formats import as_output
from seatwise.pictures.markup import Markup, join, tag
from seatwise.solvers.compare import CompareResult, tables

MOST_ROWS = 24  # of trials; past this, only the totals are shown
_TROUBLE = {"timeout", "error", "NO"}


def comparison_html(result: CompareResult) -> str:
    remarks = list(tables.remarks(result))
    table = tables.of_trials(result.trials[:MOST_ROWS])
    if len(result.trials) > MOST_ROWS:
        table = tables.of_backends(result)
        remarks.append("These are totals; to_dataframe() has every trial.")
    note = "\n".join(remarks[:MOST_ROWS])
    heading = as_output(replace(sheet_of(result), note=note, sections=()))
    return join(Markup(heading), tag("div", _table(table), class_="tex2jax_ignore mathjax_ignore"))


def _table(table: tables.Table) -> Markup:
    def row(cells: list[str], kind: str) -> Markup:
        sides = ["left"] * table.words + ["right"] * len(cells)
        marked = (tag("b", cell) if cell in _TROUBLE else cell for cell in cells)
        return tag("tr", (tag(kind, c, style=f"text-align:{s}") for c, s in zip(marked, sides, strict=False)))

    titles, *rows = table.rows
    return tag("table", tag("thead", row(titles, "th")), tag("tbody", (row(cells, "td") for cells in rows)))
